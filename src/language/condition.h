// The comparisons of a query's "where" and a baker's "when".
#ifndef BAKE_LANGUAGE_CONDITION_H
#define BAKE_LANGUAGE_CONDITION_H

#include "diag/diag.h"
#include "json/value.h"

// The orders that satisfy a comparison, as bits.
enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_UNRELATED = 8 };

typedef struct Comparison {
    unsigned accepts;
    Value operand;
} Comparison;

typedef ARRAY(Comparison) Comparisons;

// Reads `{">": 0, "<=": 9}`, or a bare value, which means `==`.
Comparisons comparisons_read(const Value *value, Heap *heap, Diags *diags);
// Numbers compare by value however they are spelled, and booleans as 0 and 1.
bool comparisons_hold(const Comparisons *comparisons, const Value *value);

static inline bool comparison_is_ordering(const Comparison *comparison) {
    return !(comparison->accepts & ORDER_LESS) != !(comparison->accepts & ORDER_GREATER);
}

#endif
