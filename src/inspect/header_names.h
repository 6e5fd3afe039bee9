// Users' names as C identifiers and string literals.
#ifndef BAKE_INSPECT_HEADER_NAMES_H
#define BAKE_INSPECT_HEADER_NAMES_H

#include "base/arena.h"
#include "base/map.h"
#include "base/text.h"

// The identifiers in use in one C name space. Start with `(CNames){.arena = arena, .taken.heap =
// arena->heap}`.
typedef struct CNames {
    Arena *arena;
    Map taken;
    const struct CNames *outer; // another name space whose names are not free here; may be null
} CNames;

// Whether a name may be declared as it is, in both C and C++.
bool c_name_is_plain(const char *name);
// Returns the free identifier that is most like `wanted`, and marks it as taken.
const char *c_name_claim(CNames *names, const char *wanted);
// Appends a string literal, which is also safe in a comment.
void c_add_literal(Text *text, const char *string);

#endif
