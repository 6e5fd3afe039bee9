// Writes the effects of bakers as definitions.
// - write_types.c turns structs into types.
// - write_values.c writes a component's value, as literals, "from" and "expr".
// - write_bakers.c groups a baker's effects by their conditions, and lists its doubts.
#ifndef BAKE_IMPORT_DRAFT_WRITER_H
#define BAKE_IMPORT_DRAFT_WRITER_H

#include "import/draft/evaluator.h"
#include "threads/workers.h"

typedef struct DraftField {
    const char *name;
    Form form;                // FORM_NONE if a scene has none for it
    struct DraftType *record; // for FORM_RECORD
    Usage usage;              // for FORM_ENTITY: what every baker that fills it requests
    bool is_filled;
} DraftField;

typedef struct DraftType {
    const char *name;
    const Declaration *declaration;
    ARRAY(DraftField) fields;
    struct DraftType *element; // if it is a buffer, which has just a list of these
    struct DraftType *buffer;  // the other way round
    bool is_element;           // so its buffer has the plain name
} DraftType;

typedef struct DraftWriter {
    const Declarations *declarations;
    Worker *worker;
    Arena *arena;
    const Map *defined; // by Str.id: the types whose names are taken
    ARRAY(DraftType *) types;
    Map by_declaration, type_names, baker_names;
} DraftWriter;

// One baker class, for one authoring component.
typedef struct DraftBaker {
    const char *name, *component;
    const char *guid; // may be null
    const char *source;
    Evaluator evaluator; // which has run
} DraftBaker;

#define BUFFER_FIELD "items"

// Keeps the names of scripts from being given to types. Call it before draft_type.
void draft_types_reserve_names(DraftWriter *writer);
// Null if the type is not a struct or a class of the project's own, or is generic.
DraftType *draft_type(DraftWriter *writer, const CodeType *type, bool is_buffer);
// False for a type that has no plain field, and for null.
bool draft_type_holds_data(const DraftType *type);
void draft_types_write(const DraftWriter *writer, cJSON *parent);

// The JSON of a component's fields. It narrows the `usage` of entity fields, so write every value
// once before keeping any.
const char *draft_value(DraftBaker *baker, const DraftComponent *component, DraftType *type);

// `"key": "text"`, with the text escaped.
const char *draft_member(Arena *arena, const char *key, const char *text);
// The flags as a JSON list of their names.
const char *draft_usage(Arena *arena, Usage usage);

// Adds the baker's entries to a list. With no list it only gathers types, usages and doubts.
void draft_baker_write(DraftWriter *draft, DraftBaker *baker, cJSON *list);
// Warns of its doubts, and returns whether it has any.
bool draft_baker_report(const DraftWriter *writer, const DraftBaker *baker);

#endif
