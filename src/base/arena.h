// A bump allocator for one thread. Its memory lasts as long as its heap. Start one with
// `(Arena){.heap = heap}`.
#ifndef BAKE_BASE_ARENA_H
#define BAKE_BASE_ARENA_H

#include <stdarg.h>
#include <string.h>

#include "base/heap.h"

typedef struct Arena {
    Heap *heap;
    char *cursor;
    size_t room;
    size_t chunk_size;
    char padding[96]; // keeps the arenas of two threads off one cache line
} Arena;

// The slow path of arena_alloc, for when the current chunk is full.
__attribute__((returns_nonnull)) void *arena_refill(Arena *arena, size_t size);

// Uninitialised, and aligned to 8 bytes.
static inline void *arena_alloc(Arena *arena, size_t size) {
    size_t rounded = align_up(size, 8);
    if (rounded >= arena->room) {
        return arena_refill(arena, size);
    }
    void *block = arena->cursor;
    arena->cursor += rounded;
    arena->room -= rounded;
    return block;
}

static inline void *arena_zeroed(Arena *arena, size_t size) {
    return memset(arena_alloc(arena, size), 0, size);
}

// `data` may be null when `size` is 0.
static inline void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

#define NEW(arena, Type) ((Type *)arena_zeroed(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (size_t)(count)))

// A copy with a NUL after it.
char *arena_text(Arena *arena, const char *text, size_t length);
// A copy of a string, or null if `string` is null.
char *arena_string(Arena *arena, const char *string);
PRINTF_LIKE(2) char *arena_format(Arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) char *arena_vformat(Arena *arena, const char *format,
                                                          va_list arguments);

// One arena for each of `count` threads.
Arena *arenas_create(Heap *heap, unsigned count);

#endif
