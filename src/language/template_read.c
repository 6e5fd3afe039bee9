// Reading and checking templates.
#include "blob/format.h"
#include "language/value_source.h"
#include "json/expect.h"

typedef struct TemplateReader {
    const Schema *schema;
    Scripts *scripts;
    const FromLookup *from_lookup;
    Worker *worker;
    bool *has_expression;
} TemplateReader;

// Whether the value has the keyword as a key, and that is not the name of one of its fields.
static bool has_keyword(const Value *value, const char *keyword, ValueType target) {
    for (uint32_t i = 0; value->kind == VALUE_OBJECT && i < value->count; i++) {
        const Str *key = value->items[i].key;
        if (keyword_is(key->text, key->length, keyword)) {
            return target.is_list || !target.record || !type_field(target.record, key);
        }
    }
    return false;
}

// Checking a literal here reports a mistake once, even if no object uses the template.
static void check_literal(const TemplateReader *reader, const Value *value, ValueType target) {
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

static void read_lookup(const TemplateReader *reader, ValueSource *source, ValueType target) {
    enum { FROM, SCALE, DEFAULT, AS_TEXT, KEY_COUNT };
    static const char *const keys[] = {"from", "scale", "default", "asText", NULL};
    Diags *diags = reader->worker->diags;
    const Value *found[KEY_COUNT];
    const Str *from = NULL;
    double scale = 0;
    expect_keys(source->written, "a \"from\" value", keys, found, diags);
    if (expect_present(found[FROM], source->written, "this value", "from", diags) &&
        expect_string(found[FROM], "\"from\"", &from, diags)) {
        source->lookup =
            reader->from_lookup->prepare(reader->schema, found[FROM], target.field, reader->worker);
    }
    if (expect_number(found[SCALE], "\"scale\"", &scale, diags)) {
        Value *number = NEW(reader->worker->arena, Value);
        value_as_number(found[SCALE], number);
        source->scale = number;
    }
    expect_bool(found[AS_TEXT], "\"asText\"", &source->as_text, diags);
    source->fallback = found[DEFAULT];
    source->null_is_a_value = value_type_is_reference(target);
    if (reader->from_lookup->unpacks && target.field && target.is_list && !target.field->is_key &&
        (target.field->kind == BAKE_KIND_BOOL || blob_kind_is_integer(target.field->kind))) {
        source->packed = target.field;
    }
    if (found[DEFAULT]) {
        TemplateSpace space = {.arena = reader->worker->arena, .diags = diags};
        Value value =
            source->scale ? template_scale(found[DEFAULT], source->scale, &space) : *found[DEFAULT];
        check_literal(reader, &value, target);
    }
}

static void give_parts_defaults(const TemplateReader *reader, const ValueSource *vector,
                                ValueType target) {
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

// True if the value has a "from" or an "expr" anywhere in it.
static bool read_source(const TemplateReader *reader, ValueSource *source, const Value *value,
                        ValueType target) {
    *source = (ValueSource){.written = value};
    if (has_keyword(value, "from", target)) {
        read_lookup(reader, source, target);
        return true;
    }
    if (has_keyword(value, "expr", target)) {
        source->expression = expression_read_object(reader->scripts, value,
                                                    reader->from_lookup->home, reader->worker);
        source->type = target;
        *reader->has_expression = true;
        return true;
    }
    bool varies = false;
    if (value_has_items(value)) {
        ValueSource *items = NEW_ARRAY(reader->worker->arena, ValueSource, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            const Value *item = &value->items[i];
            varies |= read_source(
                reader, &items[i], item,
                value_type_expect(target, item->key, value_key_place(item), reader->worker->diags));
        }
        if (varies) {
            source->items = items;
            give_parts_defaults(reader, source, target);
        }
    }
    if (!varies || target.is_list || target.record) {
        check_literal(reader, value, target);
    }
    return varies;
}

ComponentTemplates templates_read(const Schema *schema, Scripts *scripts, const Value *add,
                                  const FromLookup *from_lookup, Worker *worker) {
    ComponentTemplates templates = {0};
    uint32_t count = expect_object(add, "\"add\"", worker->diags) ? add->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        const Value *member = &add->items[i];
        const Type *type =
            schema_expect(schema, member->key, value_key_place(member), worker->diags);
        size_t faults_before = worker->diags->list.count;
        if (!type || type->broken) {
            continue;
        }
        ValueSource *source = NEW(worker->arena, ValueSource);
        ComponentTemplate made = {type, value_key_place(member), source, false};
        read_source(&(TemplateReader){schema, scripts, from_lookup, worker, &made.has_expression},
                    source, member, value_type_of(type));
        if (worker->diags->list.count == faults_before) {
            array_push(worker->arena->heap, &templates, made);
        }
    }
    return templates;
}

bool templates_make(const ComponentTemplates *templates, const Type *type) {
    bool makes = false;
    for (size_t i = 0; i < templates->count; i++) {
        makes |= templates->items[i].type == type;
    }
    return makes;
}

bool templates_have_expression(const ComponentTemplates *templates) {
    bool has = false;
    for (size_t i = 0; i < templates->count; i++) {
        has |= templates->items[i].has_expression;
    }
    return has;
}
