// The body of one object of a Unity file, as a tree. Scalars stay text: YAML does not say whether
// `12` is a number or a name.
#ifndef BAKE_IMPORT_UNITY_YAML_H
#define BAKE_IMPORT_UNITY_YAML_H

#include "diag/diag.h"

// Leaves room, within MAX_JSON_DEPTH, for what a scene file puts around a component.
#define MAX_YAML_DEPTH 120
// What is kept of a bulky object: its class, its fields, and the members of a link.
#define BULKY_KEPT_DEPTH 3

#define DAMAGE_HINT "was the file cut short, merged or edited by hand?"

typedef enum Shape { SHAPE_ABSENT, SHAPE_TEXT, SHAPE_LIST, SHAPE_MAP } Shape;

typedef struct Yaml {
    const char *key; // null unless the value is a member of a map
    union {
        const char *text; // ends in a NUL, and may have other NULs inside
        struct Yaml *items;
    };
    Place place;
    uint32_t count;   // of bytes or items
    uint16_t key_gap; // how far before the value its key starts
    uint8_t key_tag;  // from yaml_key_tag
    uint8_t kind : 2; // a Shape
    bool quoted : 1;
    bool is_edited : 1; // the items are a copy that property.c has made for an override
} Yaml;

// A byte that tells most keys apart, so that a search seldom compares their text. The compiler
// works it out for a literal.
static inline uint8_t yaml_key_tag(const char *key, size_t length) {
    return length ? (uint8_t)(length * 29 + (uint8_t)key[length / 2] * (size_t)7 +
                              (uint8_t)key[length - 1] * (size_t)2)
                  : 0;
}

static inline Yaml yaml_with_key(const char *key, Yaml value) {
    value.key = key;
    value.key_tag = key ? yaml_key_tag(key, strlen(key)) : 0;
    return value;
}

// Parses bytes `start` to `end` of a source. Returns false after a diagnostic. Maps and lists more
// than `kept_depth` levels down are checked, but come out empty.
bool yaml_read(const Source *source, size_t start, size_t end, uint32_t kept_depth, Arena *arena,
               Diags *diags, Yaml *result);

// As yaml_read, for bytes that should be one scalar. False, with no diagnostic, if they are not.
bool yaml_read_text(const Source *source, size_t start, size_t end, Arena *arena, Yaml *result);

// A faster reader for the usual case, for one thread. What it reads outlasts it, in `arena`.
typedef struct YamlScanner YamlScanner;
YamlScanner *yaml_scanner_create(const Source *source, Arena *arena);
void yaml_scanner_free(YamlScanner *scanner);
// As yaml_read. False, with no diagnostic, if the text must be left to that.
bool yaml_scan(YamlScanner *scanner, size_t start, size_t end, uint32_t kept_depth, Yaml *result);

// The functions below accept null, and take a value of the wrong kind as absent.

static inline bool yaml_is(const Yaml *value, Shape kind) {
    return value && value->kind == kind;
}

static inline uint32_t yaml_length(const Yaml *list) {
    return yaml_is(list, SHAPE_LIST) ? list->count : 0;
}

// The text of a scalar, or "" for any other value.
static inline const char *yaml_text(const Yaml *value) {
    return yaml_is(value, SHAPE_TEXT) ? value->text : "";
}

// The first member with this key, whose length is `length`. Null if there is none.
static inline const Yaml *yaml_get_sized(const Yaml *map, const char *key, size_t length) {
    uint8_t tag = yaml_key_tag(key, length);
    uint32_t count = yaml_is(map, SHAPE_MAP) ? map->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        assert(map->items);
        if (map->items[i].key_tag == tag && strcmp(map->items[i].key, key) == 0) {
            return &map->items[i];
        }
    }
    return NULL;
}

// Always inlined, so that the length of a literal is known.
__attribute__((always_inline)) static inline const Yaml *yaml_get(const Yaml *map,
                                                                  const char *key) {
    return yaml_get_sized(map, key, strlen(key));
}

// As yaml_get, for a key that Unity has renamed.
static inline const Yaml *yaml_get_either(const Yaml *map, const char *key, const char *older_key) {
    const Yaml *value = yaml_get(map, key);
    return value ? value : yaml_get(map, older_key);
}

// The value if it is a decimal integer that fits 64 bits, and else the fallback.
int64_t yaml_integer_or(const Yaml *value, int64_t fallback);
// Reads the decimal integer that `text` starts with, and returns its end. Returns null if there is
// none, or if it does not fit 64 bits.
const char *scan_integer(const char *text, int64_t *result);

// A reference to an object, which Unity writes as `{fileID: 400000, guid: ..., type: 3}`.
typedef struct Link {
    int64_t id;       // the fileID; 0 for a null reference
    const char *guid; // of the file that has the object; null if that is this file
} Link;

// Reads a reference. If the value is not one, returns false and sets `*link` to a null reference.
bool yaml_link(const Yaml *value, Link *link);

static inline int64_t yaml_link_id(const Yaml *value) {
    Link link;
    yaml_link(value, &link);
    return link.id;
}

#endif
