// Bakers that a scene declares in JSON.
#include "bakers/declared.h"

#include "bakers/requests.h"
#include "bakers/script_scope.h"
#include "import/unity/project.h"
#include "language/condition.h"
#include "language/template.h"
#include "world/data_path.h"
#include "json/expect.h"

typedef struct WhenCondition {
    const DataPath *lookup;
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
    const Expression *condition; // the "if"; may be null
    const Type *data_type;       // the type that has the name of its component; may be null
    bool has_expression;
    ARRAY(EntityTemplate) entities; // the baker's own entity is first
    bool skips_own;                 // its "usage" is false
    DeclaredRequests requests;
    bool broken;
} DeclaredBaker;

static const void *prepare_lookup(const Schema *schema, const Value *from, const Field *target,
                                  Worker *worker) {
    (void)schema;
    (void)target;
    return data_path_parse(from->string, worker);
}

static const Value *find_field(void *baker, const void *path, Value *space) {
    (void)space;
    return data_path_read(path, baker_read_log(baker));
}

static const FromLookup authoring_fields = {prepare_lookup, find_field, true, IN_BAKER};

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

// It spares a warning for each field, when there is no telling which ones the baker would read.
static void count_all_as_read(bake_baker *baker) {
    const Value *data = baker_data(baker);
    for (uint32_t i = 0; i < data->count; i++) {
        baker_read(baker, data, data->items[i].key);
    }
}

// A Unity file keeps the old value of a field whose type has changed, until it is saved again.
static void excuse_stale_fields(Diags *diags, size_t first) {
    for (size_t i = first; i < diags->list.count; i++) {
        Diag *diag = &diags->list.items[i];
        if (diag->code == CODE_WRONG_TYPE || diag->code == CODE_MISSING_KEY ||
            diag->code == CODE_UNKNOWN_KEY) {
            diag->code = CODE_STALE_FIELD;
            diag->severity = code_severity(diag->code);
            diag->hint = "the field keeps its default; save the file again in the editor";
        }
    }
}

// The fields are looked up even with no `entity` to add to, so that they count as read.
static void add_component(bake_baker *baker, EntityHandle entity,
                          const ComponentTemplate *component, const ScriptScope *scope) {
    Value values[32];
    Worker *worker = baker_worker(baker);
    Diags unwanted = {.arena = worker->arena};
    TemplateSpace space = {.arena = worker->arena,
                           .free = values,
                           .free_count = COUNT_OF(values),
                           .diags = entity != NONE ? worker->diags : &unwanted,
                           .interner = worker->interner,
                           .scope = entity != NONE ? scope : NULL};
    const Value *fields = template_fill(component, &authoring_fields, baker, &space);
    if (space.is_incomplete) {
        count_all_as_read(baker);
    } else if (entity != NONE) {
        size_t faults_before = worker->diags->list.count;
        baker_add(baker, entity, component->type, fields);
        if (baker_current(baker)->script) {
            excuse_stale_fields(worker->diags, faults_before);
        }
    }
}

// NONE if it is not requested, or takes no components.
static EntityHandle request_own(bake_baker *baker, const DeclaredBaker *declared) {
    const EntityTemplate *own = &declared->entities.items[0];
    if (declared->skips_own) {
        return NONE;
    }
    // In Unity a repeated component has no entity of its own, so it gets one only to hold data.
    if (baker_current(baker)->follows_unity && own->components.count == 0) {
        baker_request_object(baker, own->usage);
        return NONE;
    }
    return baker_request(baker, own->usage);
}

static void run_declared(bake_baker *baker, void *user) {
    const DeclaredBaker *declared = user;
    if (declared->broken) {
        count_all_as_read(baker);
        return;
    }
    ScriptScope scope = baker_script_scope(baker, declared->data_type);
    bool matches = true;
    for (size_t i = 0; i < declared->when.count; i++) {
        matches &= when_holds(baker, &declared->when.items[i]);
    }
    if (declared->condition && !(matches && expression_holds(declared->condition, &scope))) {
        matches = false;
        count_all_as_read(baker);
    }
    for (size_t i = 0; i < declared->entities.count; i++) {
        const EntityTemplate *made = &declared->entities.items[i];
        EntityHandle entity = !matches ? NONE
                              : i == 0 ? request_own(baker, declared)
                                       : baker_create(baker, made->name, made->usage);
        for (size_t j = 0; j < made->components.count; j++) {
            add_component(baker, entity, &made->components.items[j], &scope);
        }
    }
    if (matches) {
        requests_make(&declared->requests, baker, &scope);
    }
    if (declared->skips_own || baker_current(baker)->follows_unity) {
        count_all_as_read(baker); // in Unity, a field that no baker reads is no fault
    }
}

bool declared_baker_adds(const Baker *baker, const Type *type) {
    const DeclaredBaker *declared = baker->run == run_declared ? baker->user : NULL;
    return declared && templates_make(&declared->entities.items[0].components, type);
}

static void add_entity_template(DeclaredBaker *declared, const Str *name, const Value *usage,
                                const Value *add, const Schema *schema, Scripts *scripts,
                                Worker *worker) {
    EntityTemplate made = {.name = name,
                           .components =
                               templates_read(schema, scripts, add, &authoring_fields, worker)};
    declared->has_expression |= templates_have_expression(&made.components);
    expect_usage(usage, &made.usage, worker->diags);
    declared->broken |= value_is(add, VALUE_OBJECT) && made.components.count != add->count;
    array_push(worker->arena->heap, &declared->entities, made);
}

static void read_additional(DeclaredBaker *declared, const Value *definition, const Schema *schema,
                            Scripts *scripts, Worker *worker) {
    enum { NAME, USAGE, ADD, KEY_COUNT };
    static const char *const keys[] = {"name", "usage", "add", NULL};
    const Value *found[KEY_COUNT];
    const Str *name = NULL;
    if (expect_keys(definition, "an additional entity", keys, found, worker->diags)) {
        expect_string(found[NAME], "name", &name, worker->diags);
        name = name && name->length ? name : intern_text(worker->interner, "Object");
        add_entity_template(declared, name, found[USAGE], found[ADD], schema, scripts, worker);
    }
}

// `type` is the authoring component's, and may be null.
static WhenCondition read_when(const Value *member, const Type *type, Worker *worker) {
    const Field *field = type ? type_field(type, member->key) : NULL;
    WhenCondition when = {data_path_parse(member->key, worker),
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

// Null if `script` is a null pointer, and after a diagnostic.
static const Str *read_script(const Value *script, Worker *worker) {
    const Str *guid = NULL;
    if (!expect_string(script, "\"script\"", &guid, worker->diags)) {
        return NULL;
    }
    const Str *plain =
        guid->length == GUID_LENGTH ? unity_guid_intern(guid->text, worker->interner) : NULL;
    if (!plain) {
        expect_failed(script, "\"script\"", "the 32 digits of the GUID in a script's .meta file",
                      worker->diags);
    }
    return plain;
}

static void read_own_entity(DeclaredBaker *declared, const Value *usage, const Value *add,
                            const Schema *schema, Scripts *scripts, Worker *worker) {
    declared->skips_own = value_is(usage, VALUE_BOOL) && !usage->boolean;
    if (declared->skips_own && add) {
        diag_add(worker->diags, CODE_MISPLACED_KEY, value_key_place(add),
                 "a baker whose \"usage\" is false has no entity to add to")
            ->hint = "to keep the entity without a transform, request \"None\"";
    }
    add_entity_template(declared, NULL, declared->skips_own ? NULL : usage, add, schema, scripts,
                        worker);
}

static void declare(Bakers *bakers, const Value *definition, BakerOrigin origin,
                    const Schema *schema, Scripts *scripts, Worker *worker) {
    enum { NAME, AUTHORING, SCRIPT, WHEN, IF, USAGE, ADD, ENTITIES, REQUESTS, KEY_COUNT };
    static const char *const keys[] = {"name",  "authoring", "script",   "when",     "if",
                                       "usage", "add",       "entities", "requests", NULL};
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
                   .from_target = origin == ORIGIN_TARGET};
    expect_present(found[NAME], definition, "a baker", "name", diags);
    expect_present(found[AUTHORING], definition, "a baker", "authoring", diags);
    expect_string(found[NAME], "name", &baker.name, diags);
    expect_string(found[AUTHORING], "authoring", &baker.authoring, diags);
    baker.script = read_script(found[SCRIPT], worker);
    baker.follows_unity = baker.script || origin == ORIGIN_PROFILE;
    declared->data_type = baker.authoring ? schema_find(schema, baker.authoring) : NULL;
    declared->condition = expression_read(scripts, found[IF], "\"if\"", IN_BAKER, worker);
    if (expect_object(found[WHEN], "\"when\"", diags)) {
        for (uint32_t i = 0; i < found[WHEN]->count; i++) {
            array_push(worker->arena->heap, &declared->when,
                       read_when(&found[WHEN]->items[i], declared->data_type, worker));
        }
    }
    read_own_entity(declared, found[USAGE], found[ADD], schema, scripts, worker);
    if (origin == ORIGIN_PROFILE && (declared->entities.items[0].usage & USAGE_DYNAMIC)) {
        declared->entities.items[0].usage |= USAGE_FROM_PROFILE;
    }
    declared->requests = requests_read(found[REQUESTS], scripts, worker);
    declared->has_expression |= declared->requests.has_expression;
    bool has_entities = expect_array(found[ENTITIES], "\"entities\"", diags);
    for (uint32_t i = 0; has_entities && i < found[ENTITIES]->count; i++) {
        read_additional(declared, &found[ENTITIES]->items[i], schema, scripts, worker);
    }
    declared->broken |= diags->list.count > faults_before;
    // An expression may read the scene, so it cannot be run on a component alone.
    baker.repeatable = !declared->condition && !declared->has_expression;
    if (baker.name && baker.authoring) {
        bakers_add(bakers, baker, worker);
    } else if (baker.authoring) {
        baker.name = baker.authoring;
        bakers_add_unnamed(bakers, baker, worker);
    }
}

void bakers_declare(Bakers *bakers, const Value *list, BakerOrigin origin, const Schema *schema,
                    Scripts *scripts, Worker *worker) {
    uint32_t count = expect_array(list, "\"bakers\"", worker->diags) ? list->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        declare(bakers, &list->items[i], origin, schema, scripts, worker);
    }
}
