#include "language/query.h"

#include "blob/format.h"
#include "world/encode.h"
#include "json/expect.h"

// A type's name may have dots of its own, so the longest that is known wins.
static const Type *read_type_prefix(const Schema *schema, const Str *text, Place place,
                                    Worker *worker) {
    for (size_t length = MIN(text->length, schema->longest_name + 1); length-- > 0;) {
        const Type *type = text->text[length] == '.'
                               ? schema_find(schema, intern(worker->interner, text->text, length))
                               : NULL;
        if (type) {
            return type;
        }
    }
    const Str *first = intern(worker->interner, text->text, strcspn(text->text, "."));
    if (schema_expect(schema, first, place, worker->diags)) {
        diag_add(worker->diags, CODE_UNKNOWN_FIELD, place, "\"%s\" names no field", BRIEF(text));
        diag_hint(worker->diags, "write \"Type.field\"");
    }
    return NULL;
}

static bool step_into_vector(Field *field, const Str *name) {
    uint32_t axis = vector_axis(name);
    bool is_vector =
        field->kind >= BAKE_KIND_VEC2 && field->kind <= BAKE_KIND_QUAT && !field->is_list;
    if (!is_vector || axis >= field->element_size / sizeof(float)) {
        return false;
    }
    *field = (Field){.name = field->name,
                     .kind = BAKE_KIND_F32,
                     .offset = field->offset + axis * (uint32_t)sizeof(float),
                     .element_size = sizeof(float)};
    return true;
}

bool field_path_read(const Schema *schema, const Str *text, Place place, FieldPath *path,
                     Worker *worker) {
    *path = (FieldPath){.type = read_type_prefix(schema, text, place, worker)};
    if (!path->type) {
        return false;
    }
    const Type *holder = path->type;
    for (const char *at = text->text + holder->name->length; *at++ == '.';) {
        const Str *name = intern_text(worker->interner, at);
        if (!holder || !type_field(holder, name)) {
            name = intern(worker->interner, at, strcspn(at, "."));
        }
        at += name->length;
        const Field *field = holder ? type_field(holder, name) : NULL;
        if (field) {
            uint32_t offset = path->field.offset + field->offset;
            path->field = *field;
            path->field.offset = offset;
            holder = field->is_list ? NULL : field->record;
        } else if (holder) {
            report_unknown_field(holder, name, place, worker->diags);
            return false;
        } else if (!step_into_vector(&path->field, name)) {
            diag_add(worker->diags, CODE_UNKNOWN_FIELD, place, "%s has no part \"%s\"",
                     BRIEF(path->field.name), BRIEF(name));
            diag_hint(worker->diags, "only records and vectors have parts");
            return false;
        }
    }
    return true;
}

TypeList type_list_read(const Schema *schema, const Value *names, Worker *worker) {
    bool single = value_is(names, VALUE_STRING);
    if (!single && !expect_array(names, "a list of types", worker->diags)) {
        return (TypeList){0};
    }
    uint32_t given = single ? 1 : names->count;
    const Type **types = NEW_ARRAY(worker->arena, const Type *, given);
    uint32_t count = 0;
    for (uint32_t i = 0; i < given; i++) {
        const Value *item = single ? names : &names->items[i];
        const Str *name = NULL;
        if (expect_string(item, "a type's name", &name, worker->diags)) {
            types[count] = schema_expect(schema, name, item->place, worker->diags);
            count += types[count] != NULL;
        }
    }
    return (TypeList){types, count};
}

// Gives the operand the field's own precision and spelling, so that `== 0.1` finds a float 0.1.
static void fit_operand(const FieldPath *path, Comparison *comparison, Worker *worker) {
    Field field = path->field;
    Value *operand = &comparison->operand;
    bool is_number = field.kind <= BAKE_KIND_F64 && !field.is_key;
    Value number;
    if (field.is_list || (field_is_reference(&field) && operand->kind != VALUE_NULL) ||
        (comparison_is_ordering(comparison) && !is_number && field.kind != BAKE_KIND_STRING)) {
        diag_add(worker->diags, CODE_WRONG_TYPE, operand->place,
                 "%s.%s cannot be compared like this", BRIEF(path->type->name), BRIEF(field.name));
        diag_hint(
            worker->diags,
            "numbers and text have an order, an entity or a key compares with null, and a list with nothing");
        return;
    }
    if (blob_kind_is_integer(field.kind) && !field.names && value_as_number(operand, &number)) {
        *operand = number; // "> 0.5" and "< 1000" make sense of a u8 too
        return;
    }
    field.min = field.max = field.default_value = NULL;
    field.refuses_null = false;
    void *bytes = arena_zeroed(worker->arena, field.element_size);
    Encoder encoder = {.worker = worker, .place = operand->place};
    if (encode_element(&encoder, path->type, &field, operand, bytes)) {
        *operand =
            decode_field(&field, bytes, false, operand->place, worker->arena, worker->interner);
    }
}

Query query_read(const Schema *schema, Scripts *scripts, const Value *definition, Worker *worker) {
    enum { ALL, ANY, NOT, WHERE, IF, KEY_COUNT };
    static const char *const keys[] = {"all", "any", "none", "where", "if", NULL};
    const Value *found[KEY_COUNT];
    expect_keys(definition, "a query", keys, found, worker->diags);
    Query query = {0};
    query.all = type_list_read(schema, found[ALL], worker);
    query.any = type_list_read(schema, found[ANY], worker);
    query.none = type_list_read(schema, found[NOT], worker);
    uint32_t filter_count =
        expect_object(found[WHERE], "\"where\"", worker->diags) ? found[WHERE]->count : 0;
    for (uint32_t i = 0; i < filter_count; i++) {
        const Value *member = &found[WHERE]->items[i];
        FieldFilter filter;
        if (field_path_read(schema, member->key, value_key_place(member), &filter.path, worker)) {
            filter.comparisons = comparisons_read(member, worker->arena->heap, worker->diags);
            for (size_t j = 0; j < filter.comparisons.count; j++) {
                fit_operand(&filter.path, &filter.comparisons.items[j], worker);
            }
            array_push(worker->arena->heap, &query.where, filter);
        }
    }
    query.condition = expression_read(scripts, found[IF], "\"if\"", OUTSIDE_BAKERS, worker);
    return query;
}

static uint32_t count_present(const Archetype *archetype, TypeList list) {
    uint32_t present = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        present += archetype_has(archetype, list.types[i]);
    }
    return present;
}

static bool takes_archetype(const Query *query, const Archetype *archetype) {
    for (size_t i = 0; i < query->where.count; i++) {
        if (!archetype_has(archetype, query->where.items[i].path.type)) {
            return false;
        }
    }
    return count_present(archetype, query->all) == query->all.count &&
           count_present(archetype, query->none) == 0 &&
           (query->any.count == 0 || count_present(archetype, query->any) > 0);
}

bool query_may_match(const Query *query, const Page *page) {
    bool may = query->any.count == 0;
    for (uint32_t i = 0; i < query->any.count; i++) {
        may |= page_may_have(page, query->any.types[i]);
    }
    for (uint32_t i = 0; i < query->all.count; i++) {
        may &= page_may_have(page, query->all.types[i]);
    }
    for (size_t i = 0; i < query->where.count; i++) {
        may &= page_may_have(page, query->where.items[i].path.type);
    }
    return may;
}

// Whether an archetype with this signature may have one of the types.
static bool may_have_any(uint64_t signature, TypeList list) {
    bool may = false;
    for (uint32_t i = 0; i < list.count; i++) {
        may |= (type_signature(list.types[i]) & ~signature) == 0;
    }
    return may;
}

uint32_t query_next_table(const Query *query, const Page *page, uint32_t from) {
    uint64_t needed = 0;
    for (uint32_t i = 0; i < query->all.count; i++) {
        needed |= type_signature(query->all.types[i]);
    }
    for (size_t i = 0; i < query->where.count; i++) {
        needed |= type_signature(query->where.items[i].path.type);
    }
    for (uint32_t i = from; (i = page_next_with_bits(page, needed, i)) < page->table_count; i++) {
        if ((query->any.count == 0 || may_have_any(page->signatures[i], query->any)) &&
            takes_archetype(query, page->tables[i].archetype)) {
            return i;
        }
    }
    return page->table_count;
}

bool filter_holds(const FieldFilter *filter, const void *component, Worker *worker) {
    const Field *field = &filter->path.field;
    Value value = decode_field(field, (const char *)component + field->offset, false, (Place){0},
                               worker->arena, worker->interner);
    return comparisons_hold(&filter->comparisons, &value);
}

static bool passes_filters(const Query *query, const World *world, uint32_t entity,
                           Worker *worker) {
    for (size_t i = 0; i < query->where.count; i++) {
        const FieldFilter *filter = &query->where.items[i];
        const void *component = world_get(world, entity, filter->path.type);
        assert(component);
        if (!filter_holds(filter, component, worker)) {
            return false;
        }
    }
    return true;
}

void query_start(QueryCursor *cursor, const Query *query, const World *world, size_t index) {
    const Page *page = &world->pages[index];
    cursor->query = query;
    cursor->world = world;
    cursor->first = page_first(index);
    cursor->next = cursor->count = 0;
    if (!query_may_match(query, page)) {
        return;
    }
    PageSet candidates = {0};
    for (uint32_t i = 0; (i = query_next_table(query, page, i)) < page->table_count; i++) {
        page_set_add_rows(&candidates, &page->tables[i]);
    }
    cursor->count = page_set_list(&candidates, cursor->candidates);
}

bool query_next(QueryCursor *cursor, ScriptScope *scope) {
    while (cursor->next < cursor->count) {
        uint32_t entity = cursor->first + cursor->candidates[cursor->next++];
        if (!passes_filters(cursor->query, cursor->world, entity, scope->worker)) {
            continue;
        }
        scope->self = entity;
        if (expression_holds(cursor->query->condition, scope)) {
            return true;
        }
    }
    return false;
}
