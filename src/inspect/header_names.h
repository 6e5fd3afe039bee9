// Users' names as C identifiers and string literals.
#ifndef BAKE_INSPECT_HEADER_NAMES_H
#define BAKE_INSPECT_HEADER_NAMES_H

#include "base/arena.h"
#include "base/map.h"
#include "base/text.h"

// One name space. Start with `(CNames){.arena = arena, .taken.heap = arena->heap}`.
typedef struct CNames {
    Arena *arena;
    Map taken;
    const struct CNames *outer; // whose names are taken here too; may be null
} CNames;

// Whether a name may be declared as it is, in both C and C++.
bool c_name_is_plain(const char *name);
// Takes the free identifier that is most like `wanted`.
const char *c_name_claim(CNames *names, const char *wanted);
// Appends a string literal, which is also safe in a comment.
void c_add_literal(Text *text, const char *string);

#endif
