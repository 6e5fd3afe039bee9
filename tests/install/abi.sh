#!/bin/sh
# Usage: abi.sh LIBRARY INCLUDE_FOLDER
#
# Fails if a program or plugin that was built against the first release could break with this
# libbake.so and these headers. Additions pass. The library needs debug information.
set -eu

library=$1
headers=$2
here=$(dirname "$0")
release=$here/../../testdata/v1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "abi: $1" >&2
    exit 1
}

# Compares the descriptions release.abi and today.abi in the work folder.
compare() {
    awk -f "$here/abi_appended.awk" "$work/release.abi" "$work/today.abi" >"$work/trimmed.abi"
    abidiff --no-default-suppression --no-added-syms "$work/release.abi" "$work/trimmed.abi"
}

# ---- The functions, and the types that they reach

# testdata/v1/libbake.abi is what this command wrote for the release's library.
abidw --headers-dir "$headers/bake" --drop-private-types --exported-interfaces-only \
    --no-corpus-path --no-comp-dir-path --short-locs --no-architecture --no-elf-needed \
    --type-id-style hash "$library" >"$work/today.abi"
grep -q '<function-decl' "$work/today.abi" || fail "$library has no debug information: build it with -g"

# The release's symbols have no version, and abidiff passes a function that has gained one without
# comparing it. So they are given the version that stands for them in libbake.map.
sed -E "s/(<elf-symbol name='[^']*')/\1 version='BAKE_1.0' is-default-version='yes'/
        s/(elf-symbol-id='[^']*)/\1@@BAKE_1.0/" "$release/libbake.abi" >"$work/release.abi"
compare || fail "a function or a type differs from the release's"

for side in release today; do
    sed -n "s/.*<elf-symbol name='\([^']*\)' version='BAKE_1.0'.*/\1/p" "$work/$side.abi" >"$work/$side.symbols"
done
diff "$work/release.symbols" "$work/today.symbols" || fail "a new function is in the release's node of libbake.map"

# ---- The types and constants that no function's signature reaches, such as bake_matrix

preprocess_release() {
    echo '#include <bake/plugin.h>' | ${CC:-cc} -I"$release/include" -E -P "$@" -
}

# A program with a pointer to each of the release's types, which prints each of its constants.
{
    printf '#include <bake/plugin.h>\n#include <stdio.h>\n'
    preprocess_release | sed -n 's/.*} \(bake_[a-z_]*\);$/\1 *a_\1;/p'
    echo 'int main(void) {'
    {
        preprocess_release | grep -o 'BAKE_[A-Z0-9_]*'
        preprocess_release -dM | sed -n '/_VERSION /d; s/^#define \(BAKE_[A-Z0-9_]*\) [0-9].*/\1/p'
    } | sort -u | sed 's/.*/printf("& %lld\\n", (long long)&);/'
    echo '}'
} >"$work/names.c"

${CC:-cc} -g -rdynamic -I"$release/include" "$work/names.c" -o "$work/release"
${CC:-cc} -g -rdynamic -I"$headers" "$work/names.c" -o "$work/today" || fail "a type or a constant is gone"
abidw "$work/release" >"$work/release.abi"
abidw "$work/today" >"$work/today.abi"
compare || fail "a type differs from the release's"
"$work/release" >"$work/release.constants"
"$work/today" | diff "$work/release.constants" - || fail "a constant differs from the release's"

echo "abi: $library is compatible with the first release"
