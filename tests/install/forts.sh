#!/bin/sh
# Usage: [RUN=wine EXE=.exe] forts.sh PREFIX [CMAKE_OPTION]...
#
# Builds the example game of an installation in the current folder, and prints what it prints: while
# its level is edited, on a blob from before a field was added, and on one from the first release.
set -eu

prefix=$1
shift
first_release=$(dirname "$0")/../../testdata/v1/scene.bin
unset CFLAGS CPATH MAKEFLAGS MAKELEVEL

installed_bake() {
    exec ${RUN:-} "$prefix/bin/bake${EXE:-}" "$@"
}

forts() {
    ${RUN:-} "build/forts${EXE:-}" "$@"
}

cp -r "$prefix/share/bake/examples/forts" .
cd forts
cmake -B build -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS='-Wall -Wextra -Wpedantic -Werror' "$@" >&2
cmake --build build >&2

mkfifo passes input printed
installed_bake watch level.json -o build/level.bin --format json >passes &
watcher=$!
trap 'kill $watcher' EXIT
exec 3<passes
read -r pass <&3
forts build/level.bin <input >printed &
exec 4>input 5<printed
echo "$pass" >&4
# The game must have loaded the level before the edit.
for _ in 1 2 3 4 5; do
    read -r line <&5
    echo "$line"
done
sed -i 's/"ammo": 30/"ammo": 500/' level.json
read -r pass <&3
echo "$pass" >&4
exec 4>&-
cat <&5

mkdir older
cp level.json older
grep -v '"range"' types.json >older/types.json
(installed_bake -q older/level.json -o older.bin)
forts older.bin </dev/null
cp "$first_release" first.bin
forts first.bin </dev/null
