// libbake-plugin.a, which a plugin for Windows links. Each of bake's functions is a jump through a
// table, which os/windows/library.c fills when it loads the plugin.

.macro function name
    .text
    .globl \name
\name:
    jmp *.Laddress_\name(%rip)
    .section .rdata, "dr"
.Lname_\name:
    .asciz "\name"
    .data
    .quad .Lname_\name
.Laddress_\name:
    .quad 0
.endm

    .data
    .balign 8
    .globl bake_plugin_imports
bake_plugin_imports:
#include "install/functions.inc"
    .quad 0, 0

    .section .drectve
    .ascii " -export:bake_plugin_imports,data"
