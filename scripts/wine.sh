#!/bin/sh
# A Windows Python on Linux, under Wine, that runs this checkout. tests/windows/ uses it.
#
#   sh scripts/wine.sh install                     once, and after the dependencies change
#   sh scripts/wine.sh python -m regmetrics demo   any Windows program, with Python on its PATH
#   sh scripts/wine.sh stop                        end all that runs in this Windows
#
# It needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
set -eu

checkout=$(realpath "$(dirname "$0")/..")
export WINEPREFIX="$checkout/.venv/wine" WINEDEBUG=-all
drive=$WINEPREFIX/drive_c
# NumPy needs Microsoft's C runtime, which comes with Python. The rest would open windows.
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree=;mshtml=;winedbg.exe=;winemenubuilder.exe=;winebrowser.exe=;iexplore.exe='
export WINEPATH='C:\venv\Scripts;C:\python;C:\python\Library\bin'

make_windows() {
    wine wineboot --init
    wine winecfg -v win10
    # Libraries written in Rust get their random numbers from a function that Wine 8 lacks.
    printf 'LIBRARY bcryptprimitives\nEXPORTS ProcessPrng=advapi32.SystemFunction036\n' >"$drive/random.def"
    x86_64-w64-mingw32-as -o "$drive/random.o" /dev/null
    x86_64-w64-mingw32-ld --shared --entry 0 "$drive/random.o" "$drive/random.def" \
        --output "$drive/windows/system32/bcryptprimitives.dll"
}

install_python() {
    # From 3.12 on, Python asks Windows a question that stops Wine 8.
    micromamba create --quiet --yes --root-prefix "$WINEPREFIX/mamba" --prefix "$drive/python" \
        --platform win-64 --override-channels --channel conda-forge python=3.11
    # Windows could not tell this folder, which micromamba fills on Linux, from Lib.
    rm -rf "$drive/python/lib"
    wine 'C:\python\python.exe' -m venv --without-pip 'C:\venv' 2>&1 | cat
}

install_libraries() {
    libraries=$drive/venv/Lib/site-packages
    "$checkout/.venv/bin/uv" pip install --quiet --python "$checkout/.venv/bin/python" \
        --python-platform windows --python-version 3.11 --compile-bytecode \
        --constraint "$checkout/constraints.txt" --target "$libraries" --editable "$checkout"
    cp -R "$libraries/etc" "$libraries/share" "$drive/venv"
    # Windows finds the checkout on its drive Z. The old file is a hard link that .venv shares.
    rm "$libraries/_regmetrics.pth"
    printf 'Z:%s\n' "$checkout/src" >"$libraries/_regmetrics.pth"
}

case ${1:?say install, stop or a program to run} in
install)
    if [ ! -f "$drive/venv/pyvenv.cfg" ]; then
        make_windows </dev/null
        install_python </dev/null
    fi
    install_libraries
    ;;
stop) wineserver --kill || true ;;
*) exec wine "$@" ;;
esac
