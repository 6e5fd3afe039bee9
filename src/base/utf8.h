// Single characters: for checking text, and for the \u escapes of JSON and YAML.
#ifndef BAKE_BASE_UTF8_H
#define BAKE_BASE_UTF8_H

#include "base/common.h"

// The size of the character at `bytes`, or 0 if it is not valid UTF-8. `available` is at least 1.
size_t utf8_decode(const char *bytes, size_t available, uint32_t *point);
// Writes up to four bytes and returns how many.
size_t utf8_encode(uint32_t point, char *bytes);

static inline bool utf8_continues(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static inline bool utf16_is_high(uint32_t unit) {
    return unit >= 0xD800 && unit < 0xDC00;
}

static inline bool utf16_is_low(uint32_t unit) {
    return unit >= 0xDC00 && unit < 0xE000;
}

static inline uint32_t utf16_join(uint32_t high, uint32_t low) {
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

#endif
