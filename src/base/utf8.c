#include "base/utf8.h"

size_t utf8_decode(const char *bytes, size_t available, uint32_t *point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)bytes[0];
    *point = lead;
    if (lead < 0x80) {
        return 1;
    }
    size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || size > available) {
        return 0;
    }
    *point = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!utf8_continues(bytes[i])) {
            return 0;
        }
        *point = *point << 6 | ((unsigned char)bytes[i] & 0x3FU);
    }
    bool surrogate = utf16_is_high(*point) || utf16_is_low(*point);
    return *point < smallest[size] || *point > 0x10FFFF || surrogate ? 0 : size;
}

size_t utf8_encode(uint32_t point, char *bytes) {
    static const uint32_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t size = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (point & 0x3F));
        point >>= 6;
    }
    bytes[0] = (char)(lead[size] | point);
    return size;
}
