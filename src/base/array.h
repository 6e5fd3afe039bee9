// Growable arrays of any item type. An array that is all zeros is empty. The macros evaluate
// `array` more than once.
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

// For array_sort.
static inline int compare_indices(const void *a, const void *b) {
    return compare_u64(*(const uint32_t *)a, *(const uint32_t *)b);
}

// The slow path of array_reserve. It at least doubles the capacity, and returns the moved items.
static inline void *array_grow(Heap *heap, void *items, size_t *capacity, size_t wanted,
                               size_t item_size) {
    size_t grown = MAX(MAX(wanted, *capacity * 2), 8);
    items = heap_resize(heap, items, grown * item_size);
    *capacity = grown;
    return items;
}

// Makes room for `wanted` items in all. Afterwards `items` is not null, even if `wanted` is 0.
#define array_reserve(heap, array, wanted)                                                      \
    ((!(array)->items || (wanted) > (array)->capacity)                                          \
         ? (void)((array)->items = array_grow(heap, (void *)(array)->items, &(array)->capacity, \
                                              wanted, sizeof *(array)->items))                  \
         : (void)0)

// Appends an item. The expression for the item must not grow the same array.
#define array_push(heap, array, ...)                 \
    (array_reserve(heap, array, (array)->count + 1), \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

// Sorts with qsort, which is not stable, and which must not be given the null of an empty array.
#define array_sort(array, compare)                                                        \
    ((array)->count > 1                                                                   \
         ? qsort((void *)(array)->items, (array)->count, sizeof *(array)->items, compare) \
         : (void)0)

#endif
