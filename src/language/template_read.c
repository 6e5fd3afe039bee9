// Reading and checking recipes.
#include "blob/format.h"
#include "language/value_source.h"
#include "json/expect.h"

// What an ingredient must turn out to be: a record, a field's value or one of its elements.
typedef struct Target {
    const Type *owner;
    const Type *record;
    const Field *field;
    bool is_list;
} Target;

typedef struct TemplateReader {
    const Schema *schema;
    const FromLookup *source;
    Worker *worker;
} TemplateReader;

static bool is_lookup(const Value *value, Target target) {
    for (uint32_t i = 0; value->kind == VALUE_OBJECT && i < value->count; i++) {
        const Str *key = value->items[i].key;
        if (keyword_is(key->text, key->length, "from")) {
            return target.is_list || !target.record || !type_field(target.record, key);
        }
    }
    return false;
}

// So that a mistake is reported once, and even if no object uses the recipe.
static void check_literal(const TemplateReader *reader, const Value *value, Target target) {
    Worker *worker = reader->worker;
    if (value->kind == VALUE_NULL || !target.owner) {
        return;
    }
    if (target.is_list) {
        expect_array(value, target.field->name->text, worker->diags);
    } else if (target.record) {
        expect_object(value, target.field ? target.field->name->text : target.record->name->text,
                      worker->diags);
    } else {
        Encoder encoder = {.worker = worker, .place = value->place};
        void *bytes = arena_zeroed(worker->arena, target.field->element_size);
        if (!encode_element(&encoder, target.owner, target.field, value, bytes) &&
            value->kind == VALUE_OBJECT &&
            (value->count == 0 || vector_axis(value->items[0].key) == NONE)) {
            diag_hint(worker->diags, "write the value itself, or {\"from\": \"field\"}");
        }
    }
}

static void read_lookup(const TemplateReader *reader, ValueSource *ingredient, Target target) {
    enum { FROM, SCALE, DEFAULT, AS_TEXT, KEY_COUNT };
    static const char *const keys[] = {"from", "scale", "default", "asText", NULL};
    Diags *diags = reader->worker->diags;
    const Value *found[KEY_COUNT];
    const Str *from = NULL;
    double scale = 0;
    expect_keys(ingredient->written, "a \"from\" value", keys, found, diags);
    if (expect_present(found[FROM], ingredient->written, "this value", "from", diags) &&
        expect_string(found[FROM], "\"from\"", &from, diags)) {
        ingredient->lookup =
            reader->source->prepare(reader->schema, found[FROM], target.field, reader->worker);
    }
    if (expect_number(found[SCALE], "\"scale\"", &scale, diags)) {
        Value *number = NEW(reader->worker->arena, Value);
        value_as_number(found[SCALE], number);
        ingredient->scale = number;
    }
    expect_bool(found[AS_TEXT], "\"asText\"", &ingredient->as_text, diags);
    ingredient->fallback = found[DEFAULT];
    ingredient->null_is_a_value =
        target.field && !target.is_list && target.field->kind == BAKE_KIND_ENTITY;
    if (reader->source->unpacks && target.field && target.is_list &&
        (target.field->kind == BAKE_KIND_BOOL || blob_kind_is_integer(target.field->kind))) {
        ingredient->packed = target.field;
    }
    if (found[DEFAULT]) {
        TemplateSpace space = {.arena = reader->worker->arena, .diags = diags};
        Value value = ingredient->scale ? template_scale(found[DEFAULT], ingredient->scale, &space)
                                        : *found[DEFAULT];
        check_literal(reader, &value, target);
    }
}

static Target target_within(const TemplateReader *reader, Target target, const Value *item) {
    if (target.is_list && !item->key) {
        target.is_list = false;
        return target;
    }
    const Field *field =
        target.record && !target.is_list && item->key ? type_field(target.record, item->key) : NULL;
    if (field) {
        return (Target){target.record, field->record, field, field->is_list};
    }
    if (target.record && !target.is_list && item->key) {
        report_unknown_field(target.record, item->key, value_key_place(item),
                             reader->worker->diags);
    }
    return (Target){0};
}

static void give_parts_defaults(const TemplateReader *reader, const ValueSource *vector,
                                Target target) {
    const Field *field = target.field;
    Worker *worker = reader->worker;
    if (!field || target.is_list || field->kind < BAKE_KIND_VEC2 || field->kind > BAKE_KIND_MAT4) {
        return;
    }
    float plain[16] = {0};
    encode_plain_default(field, plain);
    const void *bytes =
        field->is_list ? (const void *)plain : (const char *)target.owner->defaults + field->offset;
    Field element = *field;
    element.is_list = false;
    Value parts = decode_field(&element, bytes, false, vector->written->place, worker->arena,
                               worker->interner);
    for (uint32_t i = 0; i < vector->written->count; i++) {
        const Str *key = vector->written->items[i].key;
        uint32_t part = key ? vector_axis(key) : i;
        vector->items[i].otherwise = part < parts.count ? &parts.items[part] : NULL;
    }
}

// True if it has a "from" in it.
static bool read_ingredient(const TemplateReader *reader, ValueSource *ingredient,
                            const Value *value, Target target) {
    *ingredient = (ValueSource){.written = value};
    if (is_lookup(value, target)) {
        read_lookup(reader, ingredient, target);
        return true;
    }
    bool varies = false;
    if (value_has_items(value)) {
        ValueSource *items = NEW_ARRAY(reader->worker->arena, ValueSource, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            varies |= read_ingredient(reader, &items[i], &value->items[i],
                                      target_within(reader, target, &value->items[i]));
        }
        if (varies) {
            ingredient->items = items;
            give_parts_defaults(reader, ingredient, target);
        }
    }
    if (!varies || target.is_list || target.record) {
        check_literal(reader, value, target);
    }
    return varies;
}

ComponentTemplates templates_read(const Schema *schema, const Value *add, const FromLookup *source,
                                  Worker *worker) {
    ComponentTemplates recipes = {0};
    TemplateReader reader = {schema, source, worker};
    uint32_t count = expect_object(add, "\"add\"", worker->diags) ? add->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        const Value *member = &add->items[i];
        const Type *type =
            schema_expect(schema, member->key, value_key_place(member), worker->diags);
        size_t faults_before = worker->diags->list.count;
        if (!type || type->broken) {
            continue;
        }
        ValueSource *ingredient = NEW(worker->arena, ValueSource);
        read_ingredient(&reader, ingredient, member, (Target){.owner = type, .record = type});
        if (worker->diags->list.count == faults_before) {
            array_push(worker->arena->heap, &recipes,
                       (ComponentTemplate){type, value_key_place(member), ingredient});
        }
    }
    return recipes;
}

bool templates_make(const ComponentTemplates *recipes, const Type *type) {
    bool makes = false;
    for (size_t i = 0; i < recipes->count; i++) {
        makes |= recipes->items[i].type == type;
    }
    return makes;
}
