// Which entities a system or a rule is about.
#ifndef BAKE_LANGUAGE_QUERY_H
#define BAKE_LANGUAGE_QUERY_H

#include "language/condition.h"
#include "script/script.h"
#include "world/world.h"

// "Type.field.subfield", down to one part of a vector.
typedef struct FieldPath {
    const Type *type;
    Field field; // with its offset from the start of `type`
} FieldPath;

typedef struct FieldFilter {
    FieldPath path;
    Comparisons comparisons;
} FieldFilter;

typedef struct Query {
    TypeList all, any, none;
    ARRAY(FieldFilter) where;
    const Expression *condition; // the "if"; may be null
} Query;

// Resolves "Type.field". False after a diagnostic.
bool field_path_read(const Schema *schema, const Str *text, Place place, FieldPath *path,
                     Worker *worker);
// A list of type names, or one name. A null pointer is an empty list.
TypeList type_list_read(const Schema *schema, const Value *names, Worker *worker);
// A null pointer matches everything. Faults show in the diagnostics.
Query query_read(const Schema *schema, Scripts *scripts, const Value *definition, Worker *worker);

// `component` is a value of the filter's type.
bool filter_holds(const FieldFilter *filter, const void *component, Worker *worker);
// Whether the table has the types that the query asks for.
bool query_takes_table(const Query *query, const Table *table);
// Whether a row passes the "where" and then the "if". The query must take the table. The row's
// entity becomes the scope's `self`.
bool query_takes_row(const Query *query, const Table *table, uint32_t row, ScriptScope *scope);

#endif
