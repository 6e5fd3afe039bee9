// Converting a number whose field has changed its type since the blob was baked.
#ifndef BAKE_RUNTIME_NUMBER_H
#define BAKE_RUNTIME_NUMBER_H

#include "blob/format.h"

// A bool counts as a number that is 0 or 1.
static inline bool runtime_kind_is_number(uint32_t kind) {
    return kind <= BAKE_KIND_F64;
}

// False, with `to` left alone, if the number does not fit. A float takes the nearest value within
// its range, and an integer only an exact one.
bool runtime_convert_number(uint32_t from_kind, const void *from, uint32_t to_kind, void *to);

#endif
