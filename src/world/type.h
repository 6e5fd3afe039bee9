// Runtime component types. A value lies in memory as it will in the blob, except that a string
// holds a `const Str *` and a list a `const List *`, both null when empty.
#ifndef BAKE_WORLD_TYPE_H
#define BAKE_WORLD_TYPE_H

#include "bake/blob.h"
#include "world/usage.h"

#define MAX_TYPE_BYTES 65536
#define MAX_LIST_ELEMENTS 256000000
// Defaults with more list elements than this can multiply a small scene past MAX_LIST_ELEMENTS.
#define MANY_DEFAULT_ELEMENTS 1024

typedef struct Type Type;

typedef struct List {
    uint64_t count;
    unsigned char elements[];
} List;

// What a value holds, at any depth, that cannot simply be copied.
enum {
    HOLDS_ENTITY = 1,
    HOLDS_STRING = 2,
    HOLDS_LIST = 4,
    HOLDS_ASSET = 8,
    HOLDS_KEY = 16,
    HOLDS_REFERENCE = HOLDS_ENTITY | HOLDS_KEY,
};

typedef struct Field {
    const Str *name;
    Place place;
    bake_kind kind; // of an element, for a list
    bool is_list;
    bool is_asset; // a string that names a file
    bool is_key;   // a u64 that is written as a reference
    Type *record;
    uint32_t offset;
    uint32_t element_size;
    unsigned holds;

    const Value *default_value;
    const Value *min, *max;  // numbers
    const Value *names;      // an enum's, as a list of strings
    const Map *name_index;   // for an enum with many names
    const Value *extensions; // those that an asset may have, as a list of strings; may be null
    bool required, refuses_null;
    Usage usage; // what a reference requests of its target
} Field;

// The types that the passes know. As bits, they say at a glance what an archetype has.
typedef enum CoreType {
    CORE_LOCAL_TO_WORLD,
    CORE_LOCAL_TRANSFORM,
    CORE_PARENT,
    CORE_POST_TRANSFORM_MATRIX,
    CORE_STATIC,
    CORE_DISABLED,
    CORE_PREFAB,
    CORE_BAKING_ONLY, // the only one that a scene may replace
    CORE_LINKED_ENTITY_GROUP,
    CORE_COUNT
} CoreType;

extern const char *const core_names[CORE_COUNT];

#define CORE_BIT(core) (1U << (core))
#define TRANSFORM_BITS (CORE_BIT(CORE_STATIC) - 1)

// The CORE_BITs that an outcome brings. A PostTransformMatrix depends on the pose as well.
static inline unsigned outcome_transforms(Outcome outcome) {
    return (outcome >= OUTCOME_IMMOBILE ? CORE_BIT(CORE_LOCAL_TO_WORLD) : 0) |
           (outcome >= OUTCOME_ROOT ? CORE_BIT(CORE_LOCAL_TRANSFORM) : 0) |
           (outcome == OUTCOME_CHILD ? CORE_BIT(CORE_PARENT) : 0);
}

struct Type {
    const Str *name;
    Place place;
    uint32_t index; // in order of name
    Field *fields;  // by offset
    uint32_t field_count;
    uint32_t size, alignment;
    uint32_t depth; // how deep records nest within it
    unsigned holds;
    const void *defaults;
    bool defaults_incomplete; // it has required fields, or default references to be looked up
    uint64_t
        default_elements; // the most list elements in its defaults or in those of a record in it
    Map field_index;      // for a type with many fields

    unsigned core_bit;
    bool built_in, baking_only;
    bool is_authoring; // it has a `usage`, so it is baked as it stands
    Usage usage;
    bool broken; // an error was reported, and its users should add no more
};

static inline bool field_is_reference(const Field *field) {
    return field->kind == BAKE_KIND_ENTITY || field->is_key;
}

// The field of this name. Null if there is none.
const Field *type_field(const Type *type, const Str *name);
// The index of one of an enum's names. NONE if the enum has no such name.
uint32_t field_enum_index(const Field *field, const Value *name);
// Reports that the type has no such field.
void report_unknown_field(const Type *type, const Str *name, Place place, Diags *diags);

// By bake_kind, up to records, and ending in null.
extern const char *const kind_names[];

// A string or a list is stored as a pointer in a field of 8 bytes, which these read and write.
static inline const void *field_pointer_read(const void *field) {
    const void *pointer = NULL;
    memcpy((void *)&pointer, field, sizeof pointer);
    return pointer;
}

static inline void field_pointer_write(void *field, const void *pointer) {
    memset(field, 0, sizeof(uint64_t));
    memcpy(field, (const void *)&pointer, sizeof pointer);
}

// A new list, with its elements uninitialised.
List *list_create(Arena *arena, uint64_t count, uint32_t element_size);

// The elements of all lists in a value, at any depth, up to MAX_LIST_ELEMENTS + 1. `counted` starts
// empty and remembers nested lists, so the time goes with the value's memory however much is
// shared.
uint64_t type_count_elements(const Type *type, const void *value, Map *counted);

typedef void ElementVisitor(void *context, const Field *field, void *element);
// Visits each element, at any depth of a value, of the fields that have one of the HOLDS_ bits in
// `wanted`. Lists may be shared, so a visitor that changes elements needs an `arena` to copy them
// to. Any other passes null.
void type_visit(const Type *type, void *value, unsigned wanted, ElementVisitor *visit,
                void *context, Arena *arena);

#endif
