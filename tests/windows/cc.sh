#!/bin/sh
# What the tests find on the PATH as `cc` and `c++`: the plugins that they compile must be for Windows.
name=${0##*/}
case " $* " in
*" -shared "*) exec "${MINGW}$(echo "$name" | sed 's/^cc/gcc/; s/^c++/g++/')" -I"$BAKE_WINDOWS_PREFIX/include" "$@" -L"$BAKE_WINDOWS_PREFIX/lib" -lbake-plugin ;;
*) PATH=${PATH#*:} exec "$name" "$@" ;;
esac
