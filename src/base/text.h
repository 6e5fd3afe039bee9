// A growable text. Start one with `(Text){.heap = heap}`.
#ifndef BAKE_BASE_TEXT_H
#define BAKE_BASE_TEXT_H

#include <string.h>

#include "base/arena.h"

typedef struct Text {
    Heap *heap;
    char *data;
    size_t length, capacity;
} Text;

void text_grow(Text *text, size_t more);

// Where `more` bytes may be written. Add what was written to `length`.
static inline char *text_room(Text *text, size_t more) {
    if (text->capacity - text->length <= more) {
        text_grow(text, more);
    }
    return text->data + text->length;
}

static inline void text_add(Text *text, const char *bytes, size_t length) {
    if (length) {
        memcpy(text_room(text, length), bytes, length);
        text->length += length;
    }
}

static inline void text_put(Text *text, const char *string) {
    text_add(text, string, strlen(string));
}

static inline void text_char(Text *text, char character) {
    *text_room(text, 1) = character;
    text->length++;
}

// Not for floating point, which would follow the locale: see json/print.h.
PRINTF_LIKE(2) void text_format(Text *text, const char *format, ...);
void text_unsigned(Text *text, uint64_t number);
// Users' text made safe for a terminal: control characters and invalid UTF-8 become escapes.
void text_printable(Text *text, const char *bytes, size_t length);
// The content with a NUL after it. It lasts until the text next changes.
const char *text_string(Text *text);
void text_free(Text *text);
// Moves the content to `arena`, with a NUL after it, and frees the text.
const char *text_keep(Text *text, Arena *arena);

// The ending for a count of something: "" or "s".
static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

// Where a long output goes, piece by piece. `write` returns false to stop it.
typedef struct Sink {
    bool (*write)(void *context, const void *data, size_t size);
    void *context;
} Sink;

// A sink that appends to `text`.
Sink text_sink(Text *text);
// Writes the text and empties it.
bool text_flush(Text *text, Sink sink);

// Whether a long output has gathered enough for a write.
static inline bool text_is_ample(const Text *text) {
    return text->length > (size_t)1 << 18;
}

// Flushes the text if it has gathered enough for a write.
static inline bool text_spill(Text *text, Sink sink) {
    return !text_is_ample(text) || text_flush(text, sink);
}

#endif
