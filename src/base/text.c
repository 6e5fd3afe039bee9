#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"

void text_grow(Text *text, size_t more) {
    size_t capacity = MAX(MAX(text->length + more + 1, text->capacity * 2), 128);
    text->data = heap_resize(text->heap, text->data, capacity);
    text->capacity = capacity;
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) {
        heap_exhausted();
    }
    char *room = text_room(text, (size_t)length);
    va_start(arguments, format);
    vsnprintf(room, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

void text_unsigned(Text *text, uint64_t number) {
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    text_add(text, digits + first, sizeof digits - first);
}

// C1 controls start escape sequences too, and the others reorder or break a line.
static bool disturbs_terminal(uint32_t point) {
    return (point >= 0x80 && point < 0xA0) || (point >= 0x2028 && point <= 0x202E) ||
           (point >= 0x2066 && point <= 0x2069);
}

void text_printable(Text *text, const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        uint32_t point = 0;
        size_t size = utf8_decode(bytes + at, length - at, &point);
        if (size && (point == '\n' || point == '\r' || point == '\t')) {
            text_put(text, point == '\n' ? "\\n" : point == '\r' ? "\\r" : "\\t");
        } else if (!size || point < 0x20 || point == 0x7F) {
            text_format(text, "\\x%02x", (unsigned char)bytes[at]);
        } else if (disturbs_terminal(point)) {
            text_format(text, "\\u%04x", point);
        } else {
            text_add(text, bytes + at, size);
        }
        at += MAX(size, 1);
    }
}

const char *text_string(Text *text) {
    *text_room(text, 0) = '\0';
    return text->data;
}

void text_free(Text *text) {
    heap_free(text->heap, text->data);
    *text = (Text){.heap = text->heap};
}

const char *text_keep(Text *text, Arena *arena) {
    const char *kept = arena_text(arena, text->data, text->length);
    text_free(text);
    return kept;
}

static bool append(void *text, const void *data, size_t size) {
    text_add(text, data, size);
    return true;
}

Sink text_sink(Text *text) {
    return (Sink){append, text};
}

bool text_flush(Text *text, Sink sink) {
    size_t length = text->length;
    text->length = 0;
    return length == 0 || sink.write(sink.context, text->data, length);
}
