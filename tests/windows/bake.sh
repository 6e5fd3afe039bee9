#!/bin/sh
# What the tests find on the PATH as `bake`. File names reach Wine as UTF-8 only in such a locale.
LC_ALL=C.UTF-8 exec wine "$BAKE_WINDOWS_PREFIX/bin/bake.exe" "$@"
