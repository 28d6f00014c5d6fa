#!/bin/sh
# Grade the demo, and the second part's model answers, on the oldest and the newest Python. Fail
# unless the marks are the same.
# Needs micromamba and uv. Usage: scripts/python_versions.sh [VERSION...]
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- 3.11 3.15
UV=${UV:-$(command -v uv || echo .venv/bin/uv)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for version in "$@"; do
    micromamba create --yes --quiet --prefix "$work/$version" --channel conda-forge "python=$version"
    # No pins: each Python gets the newest libraries that have wheels for it, as a user's would.
    "$UV" pip install --quiet --python "$work/$version/bin/python" \
        --only-binary :all: --no-binary regmetrics .
    regmetrics="$work/$version/bin/regmetrics" class="$work/class-$version"
    {
        env -u DISPLAY -u WAYLAND_DISPLAY "$regmetrics" demo "$class"
        "$regmetrics" add "$class" model-evaluation
        "$regmetrics" solutions "$class" "$class/submitted/sample" --assignment model-evaluation
        "$regmetrics" grade "$class"
    } >/dev/null
    "$work/$version/bin/python" - "$class/gradebook.db" >"$work/$version.txt" <<'PYTHON'
import sqlite3
import sys

query = """
    select student_id, base_cell.name, auto_score from grade
    join base_cell on base_cell.id = cell_id
    join submitted_notebook on submitted_notebook.id = grade.notebook_id
    join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id
    order by 1, 2
"""
marks = sqlite3.connect(sys.argv[1]).execute(query).fetchall()
assert any(score for *_names, score in marks), "the demo gave no marks"
print(*marks, sep="\n")
PYTHON
    diff "$work/$1.txt" "$work/$version.txt"
    echo "Python $version: $(wc -l <"$work/$version.txt") marks, the same as on $1."
done
