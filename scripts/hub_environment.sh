#!/bin/sh
# Install the course, JupyterHub and its proxy in the folder given, where students can run them.
# It uses the system's Python, because one in a private home is out of their reach.
set -eu
umask 022

environment=$(realpath -m "${1:?name a folder, such as /opt/regmetrics-hub}")
cd "$(dirname "$0")/.."
python=${HUB_PYTHON:-/usr/bin/python3}

missing() {
    echo "$1" >&2
    exit 1
}
[ "$(id -u)" = 0 ] || missing "The Hub manages accounts, so it needs root: run this with sudo."
"$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
    missing "$python is not Python 3.11 or later with venv: apt install python3-venv, or set HUB_PYTHON."
command -v configurable-http-proxy >/dev/null || command -v npm >/dev/null ||
    missing "The Hub's proxy needs Node.js: apt install nodejs npm"

[ -x "$environment/bin/pip" ] || "$python" -m venv "$environment"
[ -x "$environment/bin/uv" ] || "$environment/bin/pip" install --quiet --constraint constraints.txt uv
# Students cannot write bytecode here, so without this each of their imports would compile anew.
"$environment/bin/uv" pip install --quiet --python "$environment/bin/python" --compile-bytecode \
    --link-mode copy --reinstall-package regmetrics --constraint constraints.txt ".[hub]"
PATH="$environment/bin:$PATH" command -v configurable-http-proxy >/dev/null ||
    npm install --loglevel=error --global --prefix "$environment" configurable-http-proxy@5
