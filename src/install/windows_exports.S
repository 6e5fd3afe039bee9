// Has the program or DLL that it is linked into export bake's functions, for plugins to call.

.macro function name
    .globl \name // takes the function in from a static library
    .ascii " -export:\name"
.endm

    .section .drectve
#include "install/functions.inc"
