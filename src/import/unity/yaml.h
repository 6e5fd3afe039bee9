// The body of one object of a Unity file, as a tree. Scalars stay text: YAML does not say whether
// `12` is a number or a name.
#ifndef BAKE_IMPORT_UNITY_YAML_H
#define BAKE_IMPORT_UNITY_YAML_H

#include "diag/diag.h"

// Leaves room, within MAX_JSON_DEPTH, for what a scene file puts around a component.
#define MAX_YAML_DEPTH 120

#define DAMAGE_HINT "was the file cut short, merged or edited by hand?"

typedef enum Shape { SHAPE_ABSENT, SHAPE_TEXT, SHAPE_LIST, SHAPE_MAP } Shape;

typedef struct Yaml {
    const char *key; // in a map; else null
    union {
        const char *text; // ends in a NUL, and may hold more
        struct Yaml *items;
    };
    Place place;
    uint32_t count;    // of bytes or items
    uint32_t capacity; // 0 while the items are shared with others, and so must not change
    uint16_t key_gap;  // how far before the value its key starts
    uint8_t kind;
    bool quoted;
} Yaml;

// Parses bytes `start` to `end` of a source. False after a diagnostic. Maps and lists more than
// `kept_depth` levels down are checked, but come out empty.
bool yaml_read(const Source *source, size_t start, size_t end, uint32_t kept_depth, Arena *arena,
               Diags *diags, Yaml *result);

// The functions below accept null, and take a value of the wrong kind as absent.

static inline bool yaml_is(const Yaml *value, Shape kind) {
    return value && value->kind == kind;
}

static inline uint32_t yaml_length(const Yaml *list) {
    return yaml_is(list, SHAPE_LIST) ? list->count : 0;
}

// "" if it is not text.
static inline const char *yaml_text(const Yaml *value) {
    return yaml_is(value, SHAPE_TEXT) ? value->text : "";
}

const Yaml *yaml_get(const Yaml *map, const char *key);
// For a key that Unity has renamed.
const Yaml *yaml_get_either(const Yaml *map, const char *key, const char *older_key);
bool yaml_integer(const Yaml *value, int64_t *result);
int64_t yaml_integer_or(const Yaml *value, int64_t fallback);
// Reads a signed 64-bit decimal and returns its end. Null if there is none.
const char *scan_integer(const char *text, int64_t *result);

// `{fileID: 400000, guid: ..., type: 3}`
typedef struct Link {
    int64_t id;       // 0 is null
    const char *guid; // null within one file
} Link;

// False, with a null link, if it is not one.
bool yaml_link(const Yaml *value, Link *link);

static inline int64_t yaml_link_id(const Yaml *value) {
    Link link;
    yaml_link(value, &link);
    return link.id;
}

#endif
