#!/bin/sh
# Install the last commit from a wheel, from its git URL and with environment.yml, and run the demo
# with each, outside the checkout. It needs micromamba. `make installs` runs it.
set -eu

checkout=$(realpath "$(dirname "$0")/..")
uv=$checkout/.venv/bin/uv
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
git clone --quiet "$checkout" clone

demo() {
    env -u DISPLAY -u WAYLAND_DISPLAY -u BROWSER "$1/bin/regmetrics" demo "$1-class" >/dev/null
    test -s "$1-class/moodle/feedback.zip"
    echo "The demo ran from $1."
}

# With no pins, as for a user who has no checkout.
install() {
    "$uv" venv --quiet --python "$checkout/.venv/bin/python" "$1"
    "$uv" pip install --quiet --python "$1" --compile-bytecode "$2"
}

"$uv" build --quiet --wheel --out-dir . clone
install wheel "$(echo ./*.whl)[site]"
demo wheel
wheel/bin/regmetrics new one-lesson --only 01-mae >/dev/null
wheel/bin/regmetrics site one-lesson >/dev/null
grep -q 'class="notes"' one-lesson/site/slides/01-mae.html
echo "The site was made from wheel."

install git-url "git+file://$scratch/clone"
demo git-url

(cd clone && micromamba create --quiet --yes --prefix "$scratch/conda" --file environment.yml >/dev/null)
demo conda
