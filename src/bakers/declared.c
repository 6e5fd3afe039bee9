// Bakers that a scene declares in JSON.
#include "bakers/declared.h"

#include "language/condition.h"
#include "language/template.h"
#include "json/expect.h"

// "field.subfield" in an authoring component.
typedef struct AuthoringPath {
    const Str *whole; // a field's own name may have dots
    const Str **steps;
    size_t step_count;
} AuthoringPath;

typedef struct WhenCondition {
    const AuthoringPath *lookup;
    Comparisons comparisons;
    const Field *as_enum; // if the authoring component is a type in which this field is an enum
} WhenCondition;

// The baker's own entity, or an additional one.
typedef struct EntityTemplate {
    const Str *name;
    Usage usage;
    ComponentTemplates components;
} EntityTemplate;

typedef struct DeclaredBaker {
    ARRAY(WhenCondition) when;
    ARRAY(EntityTemplate) entities; // the baker's own entity is first
    bool broken;
} DeclaredBaker;

static const AuthoringPath *make_lookup(const Str *path, Worker *worker) {
    AuthoringPath *lookup = NEW(worker->arena, AuthoringPath);
    *lookup = (AuthoringPath){path, NEW_ARRAY(worker->arena, const Str *, path->length + 1), 0};
    const char *at = path->text;
    do {
        size_t length = strcspn(at, ".");
        lookup->steps[lookup->step_count++] = intern(worker->interner, at, length);
        at += length;
    } while (*at++);
    return lookup;
}

static const void *prepare_lookup(const Schema *schema, const Value *from, const Field *target,
                                  Worker *worker) {
    (void)schema;
    (void)target;
    return make_lookup(from->string, worker);
}

// A vector has its x, y and z however it is spelled, and a list has 0, 1, 2.
static const Value *step_into(bake_baker *baker, const Value *holder, const Str *step) {
    uint32_t axis = vector_axis(step);
    if (holder->kind == VALUE_ARRAY) {
        char *end = NULL;
        unsigned long index = axis != NONE ? axis : strtoul(step->text, &end, 10);
        return (axis != NONE || (is_digit(step->text[0]) && !*end)) && index < holder->count
                   ? &holder->items[index]
                   : NULL;
    }
    if (holder->kind != VALUE_OBJECT || axis == NONE || holder->count > 4) {
        return baker_read(baker, holder, step);
    }
    for (uint32_t i = 0; i < holder->count; i++) {
        if (vector_axis(holder->items[i].key) == NONE) {
            return baker_read(baker, holder, step);
        }
    }
    for (uint32_t i = 0; i < holder->count; i++) {
        if (keyword_is(step->text, step->length, holder->items[i].key->text)) {
            return &holder->items[i];
        }
    }
    return NULL;
}

static const Value *find_field(void *context, const void *prepared, Value *space) {
    bake_baker *baker = context;
    const AuthoringPath *lookup = prepared;
    const Value *value = baker_read(baker, baker_data(baker), lookup->whole);
    (void)space;
    if (value || lookup->step_count == 1) {
        return value;
    }
    value = baker_read(baker, baker_data(baker), lookup->steps[0]);
    for (size_t i = 1; value && i < lookup->step_count; i++) {
        value = step_into(baker, value, lookup->steps[i]);
    }
    return value;
}

static const FromLookup authoring_fields = {prepare_lookup, find_field, true};

// An enum is compared by index, whichever way it is written.
static Value comparable(const WhenCondition *when, const Value *value) {
    uint32_t index = when->as_enum ? field_enum_index(when->as_enum, value) : NONE;
    return index == NONE ? *value : value_from_integer(index, value->place);
}

static bool when_holds(bake_baker *baker, const WhenCondition *when) {
    const Value *written = find_field(baker, when->lookup, NULL);
    if (value_absent(written)) {
        return false;
    }
    Value value = comparable(when, written);
    return comparisons_hold(&when->comparisons, &value);
}

static void run_declared(bake_baker *baker, void *user) {
    const DeclaredBaker *declared = user;
    const Value *data = baker_data(baker);
    bool matches = !declared->broken;
    for (uint32_t i = 0; declared->broken && i < data->count; i++) {
        baker_read(baker, data, data->items[i].key); // spares a warning for each unused field
    }
    for (size_t i = 0; i < declared->when.count; i++) {
        matches &= when_holds(baker, &declared->when.items[i]);
    }
    for (size_t i = 0; i < declared->entities.count && !declared->broken; i++) {
        const EntityTemplate *made = &declared->entities.items[i];
        EntityHandle entity = !matches ? NONE
                              : i == 0 ? baker_request(baker, made->usage)
                                       : baker_create(baker, made->name, made->usage);
        // The fields are looked up even with no match, so that they count as read.
        for (size_t j = 0; j < made->components.count; j++) {
            Value values[32];
            Worker *worker = baker_worker(baker);
            Diags unwanted = {.arena = worker->arena};
            TemplateSpace space = {.arena = worker->arena,
                                   .free = values,
                                   .free_count = COUNT_OF(values),
                                   .diags = matches ? worker->diags : &unwanted,
                                   .interner = worker->interner};
            const Value *fields =
                template_fill(&made->components.items[j], &authoring_fields, baker, &space);
            if (matches) {
                baker_add(baker, entity, made->components.items[j].type, fields);
            }
        }
    }
}

bool declared_baker_adds(const Baker *baker, const Type *type) {
    const DeclaredBaker *declared = baker->run == run_declared ? baker->user : NULL;
    return declared && templates_make(&declared->entities.items[0].components, type);
}

static void add_entity_template(DeclaredBaker *declared, const Str *name, const Value *usage,
                                const Value *add, const Schema *schema, Worker *worker) {
    EntityTemplate made = {.name = name,
                           .components = templates_read(schema, add, &authoring_fields, worker)};
    expect_usage(usage, &made.usage, worker->diags);
    declared->broken |= value_is(add, VALUE_OBJECT) && made.components.count != add->count;
    array_push(worker->arena->heap, &declared->entities, made);
}

static void read_additional(DeclaredBaker *declared, const Value *definition, const Schema *schema,
                            Worker *worker) {
    enum { NAME, USAGE, ADD, KEY_COUNT };
    static const char *const keys[] = {"name", "usage", "add", NULL};
    const Value *found[KEY_COUNT];
    const Str *name = NULL;
    if (expect_keys(definition, "an additional entity", keys, found, worker->diags)) {
        expect_string(found[NAME], "name", &name, worker->diags);
        name = name && name->length ? name : intern_text(worker->interner, "Object");
        add_entity_template(declared, name, found[USAGE], found[ADD], schema, worker);
    }
}

// `type` is the authoring component's, and may be null.
static WhenCondition read_when(const Value *member, const Type *type, Worker *worker) {
    const Field *field = type ? type_field(type, member->key) : NULL;
    WhenCondition when = {make_lookup(member->key, worker),
                          comparisons_read(member, worker->arena->heap, worker->diags),
                          field && field->names ? field : NULL};
    for (size_t i = 0; i < when.comparisons.count; i++) {
        Comparison *comparison = &when.comparisons.items[i];
        Value *operand = &comparison->operand;
        if (comparison_is_ordering(comparison) &&
            (value_has_items(operand) || operand->kind == VALUE_NULL)) {
            expect_failed(operand, "a bound", "a number or text", worker->diags);
        }
        *operand = comparable(&when, operand);
    }
    return when;
}

static void declare(Bakers *bakers, const Value *definition, bool from_target, const Schema *schema,
                    Worker *worker) {
    enum { NAME, AUTHORING, WHEN, USAGE, ADD, ENTITIES, KEY_COUNT };
    static const char *const keys[] = {"name", "authoring", "when", "usage",
                                       "add",  "entities",  NULL};
    Diags *diags = worker->diags;
    size_t faults_before = diags->list.count;
    const Value *found[KEY_COUNT];
    if (!expect_keys(definition, "a baker", keys, found, diags)) {
        return;
    }
    DeclaredBaker *declared = NEW(worker->arena, DeclaredBaker);
    Baker baker = {.place = found[NAME] ? found[NAME]->place : definition->place,
                   .run = run_declared,
                   .user = declared,
                   .repeatable = true,
                   .from_target = from_target};
    expect_present(found[NAME], definition, "a baker", "name", diags);
    expect_present(found[AUTHORING], definition, "a baker", "authoring", diags);
    expect_string(found[NAME], "name", &baker.name, diags);
    expect_string(found[AUTHORING], "authoring", &baker.authoring, diags);
    if (expect_object(found[WHEN], "\"when\"", diags)) {
        const Type *type = baker.authoring ? schema_find(schema, baker.authoring) : NULL;
        for (uint32_t i = 0; i < found[WHEN]->count; i++) {
            array_push(worker->arena->heap, &declared->when,
                       read_when(&found[WHEN]->items[i], type, worker));
        }
    }
    add_entity_template(declared, NULL, found[USAGE], found[ADD], schema, worker);
    bool has_entities = expect_array(found[ENTITIES], "\"entities\"", diags);
    for (uint32_t i = 0; has_entities && i < found[ENTITIES]->count; i++) {
        read_additional(declared, &found[ENTITIES]->items[i], schema, worker);
    }
    declared->broken |= diags->list.count > faults_before;
    if (baker.name && baker.authoring) {
        bakers_add(bakers, baker, worker);
    } else if (baker.authoring) {
        baker.name = baker.authoring;
        bakers_add_unnamed(bakers, baker, worker);
    }
}

void bakers_declare(Bakers *bakers, const Value *list, bool from_target, const Schema *schema,
                    Worker *worker) {
    uint32_t count = expect_array(list, "\"bakers\"", worker->diags) ? list->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        declare(bakers, &list->items[i], from_target, schema, worker);
    }
}
