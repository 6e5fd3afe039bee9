// A view of an entity's components, or of any value in them, that is the same whether they lie in a
// blob or were written as JSON.
#ifndef BAKE_COMPARE_DATUM_H
#define BAKE_COMPARE_DATUM_H

#include "compare/type_table.h"
#include "inspect/lookup.h"

// Where the components of one entity are. Datums point at it, so it must outlast them.
typedef struct ComponentSet {
    const TypeTable *types; // null for JSON whose types are unknown
    const Value *json;      // an object of components; if it is null, they are in `row`
    BlobRow row;
} ComponentSet;

typedef enum DatumForm {
    DATUM_ABSENT,
    DATUM_COMPONENTS,
    DATUM_RECORD, // a component, or a record in one
    DATUM_LIST,
    DATUM_VECTOR, // a list of floats of a fixed length
    DATUM_SCALAR,
    DATUM_UNTYPED, // JSON of which no more is known
} DatumForm;

// All zeros is absent.
typedef struct Datum {
    const ComponentSet *set;
    union {
        const Value *json; // if `set->json` is not null
        const char *bytes;
    };
    union {
        const TypeLayout *record; // for DATUM_RECORD
        const FieldLayout *field; // for a list, a vector or a scalar
    };
    DatumForm form;
} Datum;

static inline Datum datum_of_components(const ComponentSet *set) {
    return (Datum){.set = set, .json = set->json, .form = DATUM_COMPONENTS};
}

// JSON with no types. A null pointer gives an absent datum.
Datum datum_of_json(const Value *json);

static inline bool datum_is_absent(Datum datum) {
    return datum.form == DATUM_ABSENT;
}

// The JSON behind the datum. Null if it is absent or lies in a blob.
static inline const Value *datum_json(Datum datum) {
    return datum.set && datum.set->json ? datum.json : NULL;
}

// What the datum would be in JSON, except that every number is a VALUE_REAL, and a reference that
// is not null is a VALUE_ENTITY. An enum's value is its name.
ValueKind datum_kind(Datum datum);

// For an array or an object.
uint32_t datum_count(Datum datum);
Datum datum_item(Datum datum, uint32_t index);
// For an object.
const char *datum_key(Datum datum, uint32_t index);

bool datum_bool(Datum datum);
// A VALUE_INTEGER or a VALUE_REAL.
Value datum_number(Datum datum);
// Whether the number is stored in 32 bits, so that other digits may spell the same value.
bool datum_is_float(Datum datum);
// For a string, or for a reference in JSON.
const char *datum_text(Datum datum);
// For a reference in a blob.
bake_entity datum_entity(Datum datum);

// Appends a string or a reference as JSON.
typedef void DatumTextPrinter(void *context, Datum datum, Text *text);
// Appends the datum as JSON on one line.
void datum_print(Datum datum, DatumTextPrinter *put_text, void *context, Text *text);

#endif
