#include "base/arena.h"

#include <stdio.h>

#include "os/os.h"

enum { FIRST_CHUNK_SIZE = 8192, ROOM_FOR_BLOCK_HEADER = 4096 };

void *arena_refill(Arena *arena, size_t size) {
    size_t chunk_size = arena->chunk_size ? arena->chunk_size * 4 : FIRST_CHUNK_SIZE;
    chunk_size = MIN(chunk_size, HUGE_PAGE_SIZE);
    // Under the sanitizer each block stands alone, so that overruns show.
    if (UNDER_ADDRESS_SANITIZER || size > HUGE_PAGE_SIZE / 8) {
        return heap_alloc(arena->heap, size);
    }
    while (chunk_size < size * 2 + ROOM_FOR_BLOCK_HEADER) {
        chunk_size *= 2;
    }
    size_t rounded = align_up(size, 8);
    char *chunk = heap_alloc(arena->heap, chunk_size - ROOM_FOR_BLOCK_HEADER);
    arena->chunk_size = chunk_size;
    arena->cursor = chunk + rounded;
    arena->room = chunk_size - ROOM_FOR_BLOCK_HEADER - rounded;
    return chunk;
}

char *arena_text(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    if (length) {
        memcpy(copy, text, length);
    }
    copy[length] = '\0';
    return copy;
}

char *arena_string(Arena *arena, const char *string) {
    return string ? arena_text(arena, string, strlen(string)) : NULL;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    char first_try[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(first_try, sizeof first_try, format, again);
    va_end(again);
    if (length < 0) {
        heap_exhausted();
    }
    if ((size_t)length < sizeof first_try) {
        return arena_text(arena, first_try, (size_t)length);
    }
    char *text = arena_alloc(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

Arena *arenas_create(Heap *heap, unsigned count) {
    Arena *arenas = HEAP_NEW(heap, Arena, count);
    for (unsigned i = 0; i < count; i++) {
        arenas[i].heap = heap;
    }
    return arenas;
}
