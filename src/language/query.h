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
// False only if no entity of the page can match. It does not look at the tables.
bool query_may_match(const Query *query, const Page *page);
// The first of the page's tables from index `from` on that has the types that the query asks for.
// The page's table_count if there is none.
uint32_t query_next_table(const Query *query, const Page *page, uint32_t from);

// The matches among the entities of one page, in authored order.
typedef struct QueryCursor {
    const Query *query;
    const World *world;
    uint32_t first;                     // the page's first entity
    uint16_t candidates[PAGE_ENTITIES]; // the entities with the right types, less `first`
    uint32_t next, count;
} QueryCursor;

void query_start(QueryCursor *cursor, const Query *query, const World *world, size_t index);
// Makes the next match the scope's `self`. False if there is none.
bool query_next(QueryCursor *cursor, ScriptScope *scope);

#endif
