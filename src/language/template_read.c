// Reading and checking templates.
#include "blob/format.h"
#include "language/value_source.h"
#include "json/expect.h"

// What a value of a template must turn out to be: a record, a field's value or one of its elements.
typedef struct TemplateTarget {
    const Type *owner;
    const Type *record;
    const Field *field;
    bool is_list;
} TemplateTarget;

typedef struct TemplateReader {
    const Schema *schema;
    const FromLookup *from_lookup;
    Worker *worker;
} TemplateReader;

static bool is_lookup(const Value *value, TemplateTarget target) {
    for (uint32_t i = 0; value->kind == VALUE_OBJECT && i < value->count; i++) {
        const Str *key = value->items[i].key;
        if (keyword_is(key->text, key->length, "from")) {
            return target.is_list || !target.record || !type_field(target.record, key);
        }
    }
    return false;
}

// Checking a literal here reports a mistake once, even if no object uses the template.
static void check_literal(const TemplateReader *reader, const Value *value, TemplateTarget target) {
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

static void read_lookup(const TemplateReader *reader, ValueSource *source, TemplateTarget target) {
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
    source->null_is_a_value = target.field && !target.is_list && field_is_reference(target.field);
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

static TemplateTarget target_within(const TemplateReader *reader, TemplateTarget target,
                                    const Value *item) {
    if (target.is_list && !item->key) {
        target.is_list = false;
        return target;
    }
    const Field *field =
        target.record && !target.is_list && item->key ? type_field(target.record, item->key) : NULL;
    if (field) {
        return (TemplateTarget){.owner = target.record,
                                .record = field->record,
                                .field = field,
                                .is_list = field->is_list};
    }
    if (target.record && !target.is_list && item->key) {
        report_unknown_field(target.record, item->key, value_key_place(item),
                             reader->worker->diags);
    }
    return (TemplateTarget){0};
}

static void give_parts_defaults(const TemplateReader *reader, const ValueSource *vector,
                                TemplateTarget target) {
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

// True if the value has a "from" anywhere in it.
static bool read_source(const TemplateReader *reader, ValueSource *source, const Value *value,
                        TemplateTarget target) {
    *source = (ValueSource){.written = value};
    if (is_lookup(value, target)) {
        read_lookup(reader, source, target);
        return true;
    }
    bool varies = false;
    if (value_has_items(value)) {
        ValueSource *items = NEW_ARRAY(reader->worker->arena, ValueSource, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            varies |= read_source(reader, &items[i], &value->items[i],
                                  target_within(reader, target, &value->items[i]));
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

ComponentTemplates templates_read(const Schema *schema, const Value *add,
                                  const FromLookup *from_lookup, Worker *worker) {
    ComponentTemplates templates = {0};
    TemplateReader reader = {schema, from_lookup, worker};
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
        read_source(&reader, source, member, (TemplateTarget){.owner = type, .record = type});
        if (worker->diags->list.count == faults_before) {
            array_push(worker->arena->heap, &templates,
                       (ComponentTemplate){type, value_key_place(member), source});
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
