// Which entities a system or a rule is about.
#ifndef BAKE_LANGUAGE_QUERY_H
#define BAKE_LANGUAGE_QUERY_H

#include "language/condition.h"
#include "world/world.h"

// "Type.field.subfield", down to one part of a vector.
typedef struct FieldPath {
    const Type *type;
    Field field; // with its offset from the start of `type`
} FieldPath;

typedef struct Filter {
    FieldPath path;
    Comparisons comparisons;
} Filter;

typedef struct Query {
    TypeList all, any, none;
    ARRAY(Filter) where;
} Query;

// False after a diagnostic.
bool field_path_read(const Schema *schema, const Str *text, Place place, FieldPath *path,
                     Worker *worker);
// A list of type names, or one name. A null pointer is an empty list.
TypeList type_list_read(const Schema *schema, const Value *names, Worker *worker);
// A null pointer matches everything. Faults show in the diagnostics.
Query query_read(const Schema *schema, const Value *definition, Worker *worker);

// `component` is a value of the filter's type.
bool filter_holds(const Filter *filter, const void *component, Worker *worker);
// Whether the table's types suit it. Then each row that query_takes_row matches.
bool query_takes_table(const Query *query, const Table *table);
bool query_takes_row(const Query *query, const Table *table, uint32_t row, Worker *worker);

#endif
