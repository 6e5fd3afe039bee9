#!/bin/sh
# with_wine.sh FOLDER COMMAND...
# Runs the command with a new Windows of its own, which has the folder on its PATH.
set -eu

WINEPATH=Z:$1
WINEPREFIX=$(mktemp -d)
# The two DLLs would offer to download .NET and a browser engine.
export WINEPATH WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
unset DISPLAY
shift

trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
trap 'exit 130' INT TERM
# Started here, Wine's services outlive each program, and hold none of the tests' pipes open.
# Every program waits while the server syncs a file, so eatmydata has it skip that.
eatmydata wineserver --persistent
wineboot --init </dev/null >"$WINEPREFIX/log" 2>&1 || { cat "$WINEPREFIX/log" >&2; exit 1; }
"$@"
