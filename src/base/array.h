// Growable arrays. All zeros is an empty one. The macros evaluate `array` more than once.
#ifndef BAKE_BASE_ARRAY_H
#define BAKE_BASE_ARRAY_H

#include <stdlib.h>

#include "base/heap.h"

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot go in parentheses
#define ARRAY(Type)             \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }
// NOLINTEND(bugprone-macro-parentheses)

typedef ARRAY(uint32_t) Indices;

static inline void *array_grow(Heap *heap, void *items, size_t *capacity, size_t wanted,
                               size_t item_size) {
    size_t grown = MAX(MAX(wanted, *capacity * 2), 8);
    items = heap_resize(heap, items, grown * item_size);
    *capacity = grown;
    return items;
}

// Makes room for `wanted` items in all.
#define array_reserve(heap, array, wanted)                                                      \
    ((!(array)->items || (wanted) > (array)->capacity)                                          \
         ? (void)((array)->items = array_grow(heap, (void *)(array)->items, &(array)->capacity, \
                                              wanted, sizeof *(array)->items))                  \
         : (void)0)

// The item must not come from a call that grows the same array.
#define array_push(heap, array, ...)                 \
    (array_reserve(heap, array, (array)->count + 1), \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

#define array_sort(array, compare)                                                        \
    ((array)->count > 1                                                                   \
         ? qsort((void *)(array)->items, (array)->count, sizeof *(array)->items, compare) \
         : (void)0)

#endif
