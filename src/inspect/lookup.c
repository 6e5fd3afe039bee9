#include "inspect/lookup.h"

#include "world/cells.h"

#include <inttypes.h>

#include "world/type.h"

unsigned transform_bit(const char *type_name) {
    CoreType core = 0;
    while (core < CORE_STATIC && strcmp(type_name, core_names[core]) != 0) {
        core++;
    }
    return CORE_BIT(core) & TRANSFORM_BITS;
}

void blob_add_name(const bake_blob *blob, bake_entity entity, Text *text) {
    char *room = text_room(text, 256);
    size_t available = text->capacity - text->length;
    size_t length = bake_blob_path(blob, entity, room, available);
    if (length >= available) {
        bake_blob_path(blob, entity, text_room(text, length), length + 1);
    }
    text->length += length;
    if (length == 0) {
        text_format(text, "#%016" PRIx64, blob_row(blob, entity).record->key);
    }
}

bake_entity blob_find_spelled_key(const bake_blob *blob, const char *name) {
    const char *digits = name + (name[0] == '#');
    bool is_key = strlen(digits) == 16 && strspn(digits, "0123456789abcdef") == 16;
    return is_key ? bake_blob_find_key(blob, strtoull(digits, NULL, 16)) : BAKE_NONE;
}

void section_add_name(uint32_t id, Text *text) {
    text_format(text, "section %u", id);
    if ((id & CELL_BIT) && cell_x(id) < CELL_REACH) {
        text_format(text, " (cell %d, %d)", cell_x(id), cell_z(id));
    }
}
