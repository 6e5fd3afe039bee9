// All the types of one bake.
#ifndef BAKE_WORLD_SCHEMA_H
#define BAKE_WORLD_SCHEMA_H

#include "threads/workers.h"
#include "world/type.h"

// Start with `(Schema){.by_name.heap = heap}`.
typedef struct Schema {
    Map by_name;
    ARRAY(Type *) types;              // by name, once finished
    const Type *core[CORE_COUNT];     // null for one that the scene has replaced
    ARRAY(const Value *) definitions; // until finished, one for each of `types`
    bool required_refuses_null;       // as in the Edition
    size_t longest_name;
    unsigned holds; // what any of its types holds
} Schema;

// Declares each member of a "types" object, which may be null. Built-in ones go last, and give way
// to a type of the same name.
void schema_declare(Schema *schema, const Value *types, bool built_in, Worker *worker);
// Reads the definitions and lays the types out.
void schema_finish(Schema *schema, Worker *worker);

// The type of this name. Null if there is none.
static inline const Type *schema_find(const Schema *schema, const Str *name) {
    return map_pointer(&schema->by_name, name->id);
}

// The built-in type of this name, once the schema is finished. Null if the edition lacks it, or the
// scene has its own.
const Type *schema_built_in(const Schema *schema, const char *name);
// As schema_find, but it reports an unknown type.
const Type *schema_expect(const Schema *schema, const Str *name, Place place, Diags *diags);

// Fills in a declared type's fields from its definition, for schema_finish.
void type_read(Type *type, const Value *definition, const Schema *schema, Worker *worker);

#endif
