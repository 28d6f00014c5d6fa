# Each target makes the environment that it needs, with the versions in constraints.txt.
PYTHON ?= python3
HUB_ENV ?= /opt/regmetrics-hub
HUB_CLASS ?= /srv/regmetrics-sample
HUB_PORT ?= 8000
AXE_VERSION := 4.14.1

BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
	--constraint constraints.txt --editable

# Stock nbgrader, which the tests and benchmarks run, looks for its helper programs on PATH.
ACTIVATE := . $(BIN)/activate &&

# The last versions of these for Python 3.11 would have to be compiled for 3.15.
WITH_WHEELS_FOR_3_15 := "contourpy>=1.4" "numpy>=2.6" "scipy>=1.18"

.PHONY: demo test quick axe-core test-windows test-kubernetes test-systemd wheels installs lint bench hub constraints

demo: .venv/installed
	$(BIN)/regmetrics demo

test: .venv/installed-for-tests axe-core
	$(ACTIVATE) pytest --numprocesses auto --maxprocesses 4 -ra

quick: .venv/installed-for-tests
	$(ACTIVATE) pytest --numprocesses auto --maxprocesses 4 -m quick

# The browser tests audit our pages with it. Without npm they skip.
axe-core:
	@! command -v npm >/dev/null || \
		grep -qs '"version": "$(AXE_VERSION)"' node_modules/axe-core/package.json || \
		npm install --prefix . --no-save --ignore-scripts --no-audit --loglevel=error axe-core@$(AXE_VERSION)

# Needs Wine and micromamba; see scripts/wine.sh. It is slow beside other work, so it runs alone.
test-windows: .venv/installed-for-tests
	sh scripts/wine.sh install
	$(ACTIVATE) pytest -ra tests/windows/test_on_windows.py

wheels: $(BIN)/uv
	$(BIN)/python scripts/check_wheels.py

installs: $(BIN)/uv
	sh scripts/check_installs.sh

# Needs root and micromamba. It starts a real cluster; see docs/kubernetes.md.
test-kubernetes: .venv/installed-for-tests axe-core
	$(ACTIVATE) pytest -ra tests/kubernetes/test_cluster.py

# Needs root and Debian. It starts a virtual machine; see docs/hub.md.
test-systemd:
	sh scripts/systemd_vm.sh /var/tmp/regmetrics-systemd

lint: .venv/installed-for-tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: .venv/installed-for-tests
	$(ACTIVATE) python benchmarks/run.py

# Needs root. The Hub has an environment of its own, where students can run it.
hub:
	sh scripts/hub_environment.sh "$(HUB_ENV)"
	test -d "$(HUB_CLASS)" || "$(HUB_ENV)/bin/regmetrics" new "$(HUB_CLASS)"
	exec "$(HUB_ENV)/bin/regmetrics" hub "$(HUB_CLASS)" --roster docs/sample-roster.csv --port $(HUB_PORT)

# After a change to the dependencies in pyproject.toml. It keeps the pins that still fit. A pin
# keeps its condition only where computers need different versions.
constraints: $(BIN)/uv
	printf '%s; python_version >= "3.15"\n' $(WITH_WHEELS_FOR_3_15) | \
		$(BIN)/uv pip compile --quiet pyproject.toml - --all-extras --universal --python-version 3.11 \
		--fork-strategy fewest --no-header --no-annotate --output-file constraints.txt
	awk -F == 'NR == FNR { pins[$$1]++; next } pins[$$1] == 1 { sub(/ ;.*/, "") } { print }' \
		constraints.txt constraints.txt > .venv/pins
	mv .venv/pins constraints.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; name one, as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing into .venv. This is slow only the first time."
	$(INSTALL) .
	@touch $@

.venv/installed-for-tests: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing into .venv, with the test tools. This is slow only the first time."
	$(INSTALL) ".[hub,site,test]"
	@touch $@ .venv/installed
