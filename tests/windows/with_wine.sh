#!/bin/sh
# with_wine.sh FOLDER COMMAND...
# Runs the command with a new Windows of its own, which has the folder on its PATH.
set -eu

# Wine needs one fixed address, and exits with 1 if Linux has happened to put the heap there: about
# one start in 8,000. So addresses are not randomised, where the system allows that.
if [ -z "${BAKE_FIXED_ADDRESSES:-}" ] && setarch --addr-no-randomize true 2>/dev/null; then
    BAKE_FIXED_ADDRESSES=1 exec setarch --addr-no-randomize "$0" "$@"
fi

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
