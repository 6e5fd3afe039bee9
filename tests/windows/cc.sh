#!/bin/sh
# What the tests find on the PATH as `cc`: the plugins that they compile must be for Windows.
case " $* " in
*" -shared "*) exec "${MINGW}gcc" -I"$BAKE_WINDOWS_PREFIX/include" "$@" -L"$BAKE_WINDOWS_PREFIX/lib" -lbake-plugin ;;
*) PATH=${PATH#*:} exec cc "$@" ;;
esac
