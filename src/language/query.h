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

// The matches among the entities of one page, in authored order.
typedef struct QueryCursor {
    const Query *query;
    const World *world;
    const Page *page;
    uint32_t next, end;
    bool takes[PAGE_ENTITIES]; // by table: whether the query can match its rows
} QueryCursor;

void query_start(QueryCursor *cursor, const Query *query, const World *world, size_t page);
// Makes the next match the scope's `self`. False if there is none.
bool query_next(QueryCursor *cursor, ScriptScope *scope);

#endif
