// Systems that a scene declares in JSON.
#include "language/query.h"
#include "language/template.h"
#include "passes/entity_scope.h"
#include "passes/schedule.h"
#include "json/expect.h"

// One bad reference fails on every page, and each search for a near match goes over the scene.
enum { PAGES_WITH_SUGGESTIONS = 2 };

typedef struct DeclaredSystem {
    Query query;
    ComponentTemplates templates;
    ArchetypeChange changes[2];        // by choice: 0 leaves an entity alone, and 1 is for a match
    unsigned added_bits, removed_bits; // CORE_BITs
    bool has_values, has_expression;
    bool broken;
} DeclaredSystem;

// "Type.field"
typedef struct FieldLookup {
    FieldPath path;
    bool enum_as_name;
} FieldLookup;

// What the system will do to one page.
typedef struct PagePlan {
    Arena arena;
    uint8_t *choices; // by entity, as PageVisit.choices
    void ***values;   // by entity and then by template; null if the system sets no values
} PagePlan;

typedef struct DeclaredRun {
    const DeclaredSystem *declared;
    bake_system *system;
    Heap *scratch;
    EntityScopes *scopes;
    Indices pages;   // those that may have a match
    PagePlan *plans; // by page
} DeclaredRun;

// A template's latest result that depended only on the component's old value. Using it again shares
// its lists among the entities of a page.
typedef struct ReusableValue {
    const void *old; // null if the entity lacked the component
    void *value;
} ReusableValue;

// One matching entity, which is the scope's `self`.
typedef struct MatchedEntity {
    const DeclaredRun *run;
    const Baking *baking;
    size_t page;
    ScriptScope scope;
    Arena *values;
    ReusableValue *reusable; // one for each template
    bool read_entity;        // the value being made has a "from", an "expr" or a reference in it
} MatchedEntity;

static const void *prepare_lookup(const Schema *schema, const Value *from, const Field *target,
                                  Worker *worker) {
    FieldLookup *lookup = NEW(worker->arena, FieldLookup);
    lookup->enum_as_name =
        !target || target->names || target->record || target->kind == BAKE_KIND_STRING;
    return field_path_read(schema, from->string, from->place, &lookup->path, worker) ? lookup
                                                                                     : NULL;
}

static const Value *find_field(void *context, const void *prepared, Value *space) {
    MatchedEntity *match = context;
    const FieldLookup *lookup = prepared;
    match->read_entity = true;
    const char *component = world_get(&match->baking->world, match->scope.self, lookup->path.type);
    if (!component) {
        return NULL;
    }
    *space = decode_field(&lookup->path.field, component + lookup->path.field.offset,
                          lookup->enum_as_name, match->run->system->definition->place,
                          match->values, match->scope.worker->interner);
    return space;
}

static const FromLookup component_fields = {prepare_lookup, find_field, false, OUTSIDE_BAKERS};

static uint64_t encode_key(void *context, uint32_t entity) {
    const MatchedEntity *match = context;
    return entity < match->baking->world.count
               ? entity_key(entity_scope_finder(&match->scope), entity)
               : 0; // else a plugin made it
}

static uint32_t encode_reference(void *context, const Value *text, Usage usage) {
    MatchedEntity *match = context;
    match->read_entity = true;
    Worker *worker = match->scope.worker;
    EntityFinder *finder = entity_scope_finder(&match->scope);
    (void)usage; // it is too late to request anything
    finder->objects.terse = match->page >= PAGES_WITH_SUGGESTIONS;
    size_t faults_before = worker->diags->list.count;
    uint64_t file = reference_file(match->baking->input->sources, text->string->text, text->place);
    uint32_t entity = entity_find(finder, match->scope.self, text, file, worker->diags);
    if (entity == NONE && worker->diags->list.count == faults_before) {
        diag_add(worker->diags, CODE_DROPPED_REFERENCE, text->place,
                 "the reference \"%s\" becomes null", BRIEF(text->string))
            ->hint = "only a baker's reference puts a prefab in the blob";
    }
    return entity;
}

static void *make_value(MatchedEntity *match, const ComponentTemplate *added, const void *old) {
    Worker *worker = match->scope.worker;
    TemplateSpace space = {.arena = match->values,
                           .diags = worker->diags,
                           .interner = worker->interner,
                           .scope = &match->scope};
    const Value *fields = template_fill(added, &component_fields, match, &space);
    if (space.is_incomplete) { // so that its required fields are not reported as well
        return arena_copy(match->values, old ? old : added->type->defaults, added->type->size);
    }
    Encoder encoder = {.worker = worker,
                       .reference = encode_reference,
                       .key_of = encode_key,
                       .context = match,
                       .place = added->place};
    return encode_over(&encoder, added->type, fields, old, match->values);
}

static bool is_same_value(const Type *type, const void *a, const void *b) {
    return a && b ? memcmp(a, b, type->size) == 0 : a == b;
}

// Makes each component's new value, from the entity as it was before the system ran.
static void **make_values(MatchedEntity *match) {
    const ComponentTemplates *templates = &match->run->declared->templates;
    Diags *diags = match->scope.worker->diags;
    void **values = NEW_ARRAY(match->values, void *, templates->count);
    diags->subject = result_subject(&match->baking->result, match->scope.self);
    for (size_t i = 0; i < templates->count; i++) {
        const ComponentTemplate *added = &templates->items[i];
        const void *old = world_get(&match->baking->world, match->scope.self, added->type);
        ReusableValue *reusable = &match->reusable[i];
        if (reusable->value && is_same_value(added->type, old, reusable->old)) {
            values[i] = reusable->value;
            continue;
        }
        size_t faults_before = diags->list.count;
        match->read_entity = added->has_expression;
        values[i] = make_value(match, added, old);
        if (!match->read_entity && diags->list.count == faults_before) {
            *reusable = (ReusableValue){old, values[i]};
        }
    }
    diags->subject = (Subject){0};
    return values;
}

static bool alters_types(const DeclaredSystem *declared, const Archetype *archetype) {
    const ArchetypeChange *change = &declared->changes[1];
    bool alters = false;
    for (uint32_t i = 0; i < change->add.count; i++) {
        alters |= !archetype_has(archetype, change->add.types[i]);
    }
    for (uint32_t i = 0; i < change->remove.count; i++) {
        alters |= archetype_has(archetype, change->remove.types[i]);
    }
    return alters;
}

// Reports a change to the transform components of an entity that is not manual.
static bool reports_transform_conflict(const MatchedEntity *match) {
    const DeclaredSystem *declared = match->run->declared;
    const World *world = &match->baking->world;
    const System *system = match->run->system->definition;
    uint32_t entity = match->scope.self;
    unsigned changed = TRANSFORM_BITS & (declared->added_bits |
                                         (declared->removed_bits & world_core_bits(world, entity)));
    if (!changed || (world->usage[entity] & USAGE_MANUAL_OVERRIDE)) {
        return false;
    }
    report_transform_conflict(match->baking, entity, "system", system->name,
                              world->schema->core[__builtin_ctz(changed)], system->place,
                              match->scope.worker->diags);
    return true;
}

static void store_values(const DeclaredSystem *declared, PageVisit *visit, uint32_t entity,
                         void *const *values) {
    for (size_t i = 0; i < declared->templates.count; i++) {
        const Type *type = declared->templates.items[i].type;
        void *component = world_get(visit->world, entity, type);
        if (component && memcmp(component, values[i], type->size) != 0) {
            memcpy(component, values[i], type->size);
            visit->choices[entity - visit->first] = 1;
        }
    }
}

static void plan_page(const DeclaredRun *run, size_t index, Worker *worker) {
    const DeclaredSystem *declared = run->declared;
    const World *world = &run->system->baking->world;
    PagePlan *plan = &run->plans[index];
    plan->arena.heap = heap_create(run->scratch);
    plan->choices = NEW_ARRAY(&plan->arena, uint8_t, PAGE_ENTITIES);
    plan->values = declared->has_values ? NEW_ARRAY(&plan->arena, void **, PAGE_ENTITIES) : NULL;
    MatchedEntity match = {.run = run,
                           .baking = run->system->baking,
                           .page = index,
                           .scope = entity_scope(run->scopes, worker, index),
                           .values = &plan->arena,
                           .reusable =
                               NEW_ARRAY(&plan->arena, ReusableValue, declared->templates.count)};
    const Table *latest = NULL;
    bool alters_latest = false;
    QueryCursor cursor;
    for (query_start(&cursor, &declared->query, world, index); query_next(&cursor, &match.scope);) {
        uint32_t at = match.scope.self - page_first(index);
        if (!reports_transform_conflict(&match)) {
            const Table *table = world_table(world, match.scope.self);
            alters_latest =
                table == latest ? alters_latest : alters_types(declared, table->archetype);
            latest = table;
            plan->choices[at] = alters_latest;
            if (plan->values) {
                plan->values[at] = make_values(&match);
            }
        }
    }
}

static void plan_listed_page(void *context, size_t index, Worker *worker) {
    const DeclaredRun *run = context;
    plan_page(run, run->pages.items[index], worker);
}

static void change_page(PageVisit *visit, void *context) {
    const DeclaredRun *run = context;
    const PagePlan *plan = &run->plans[visit->page];
    if (!run->declared->has_expression) {
        plan_page(run, visit->page, visit->worker);
    }
    memcpy(visit->choices, plan->choices, PAGE_ENTITIES);
    visit_change(visit, run->declared->changes);
    for (uint32_t entity = visit->first; plan->values && entity < visit->end; entity++) {
        if (plan->values[entity - visit->first]) {
            store_values(run->declared, visit, entity, plan->values[entity - visit->first]);
        }
    }
    heap_destroy(plan->arena.heap);
}

static void run_declared(bake_system *system, void *user) {
    Baking *baking = system->baking;
    const Workers *workers = baking->workers;
    DeclaredRun run = {.declared = user, .system = system};
    if (run.declared->broken) {
        return;
    }
    run.scratch = heap_create(workers->heap);
    run.scopes = baking_scopes(baking);
    run.plans = HEAP_NEW(run.scratch, PagePlan, baking->world.page_count);
    for (uint32_t page = 0; page < baking->world.page_count; page++) {
        if (query_may_match(&run.declared->query, &baking->world.pages[page])) {
            array_push(run.scratch, &run.pages, page);
        }
    }
    // An expression may read any entity, so no page changes until all have been planned.
    if (run.declared->has_expression) {
        workers_run(workers, run.pages.count, plan_listed_page, &run);
    }
    system_visit_pages(system, &run.pages, change_page, &run);
    heap_destroy(run.scratch);
    if (system->changed) {
        baking_update_scopes(baking, run.declared->changes[1].add);
        baking_update_scopes(baking, run.declared->changes[1].remove);
    }
}

// Where "from" looks when a system's effect is predicted.
typedef struct PredictedMatch {
    const PredictedEntity *entity;
    bool read_unknown;
} PredictedMatch;

static const Value *find_predicted_field(void *context, const void *prepared, Value *space) {
    PredictedMatch *match = context;
    const FieldLookup *lookup = prepared;
    const Worker *worker = match->entity->worker;
    PredictedComponent component = predicted_get(match->entity, lookup->path.type);
    // Decoding would expand the lists that defaults share.
    if (!component.value || component.type->default_elements > MANY_DEFAULT_ELEMENTS) {
        match->read_unknown |= component.present != CERTAINLY_NOT;
        return NULL;
    }
    const Field *field = &lookup->path.field;
    *space = decode_field(field, (const char *)component.value + field->offset,
                          lookup->enum_as_name, (Place){0}, worker->arena, worker->interner);
    return space;
}

// The component's value on an entity that certainly matches. Null if it is unknown.
static const void *predict_value(const PredictedEntity *entity, const ComponentTemplate *added) {
    static const FromLookup predicted_fields = {.find = find_predicted_field};
    Worker *worker = entity->worker;
    PredictedComponent old = predicted_get(entity, added->type);
    PredictedMatch match = {.entity = entity,
                            .read_unknown = old.present != CERTAINLY_NOT && !old.value};
    TemplateSpace space = {
        .arena = worker->arena, .diags = worker->diags, .interner = worker->interner};
    const Value *fields = template_fill(added, &predicted_fields, &match, &space);
    Encoder encoder = {.worker = worker, .place = added->place};
    return match.read_unknown || space.is_incomplete
               ? NULL
               : encode_over(&encoder, added->type, fields, old.value, worker->arena);
}

static void predict_declared(PredictedEntity *entity, void *user) {
    const DeclaredSystem *declared = user;
    const ArchetypeChange *change = &declared->changes[1];
    Certainty applies =
        declared->broken ? CERTAINLY_NOT : predicted_matches(entity, &declared->query);
    if ((declared->added_bits | declared->removed_bits) & TRANSFORM_BITS) {
        applies = MIN(applies, PERHAPS); // only a manual entity allows it
    }
    if (applies == CERTAINLY_NOT) {
        return;
    }
    const void **values = NEW_ARRAY(entity->worker->arena, const void *, change->add.count);
    for (uint32_t i = 0; applies == CERTAINLY && i < change->add.count; i++) {
        values[i] = predict_value(entity, &declared->templates.items[i]);
    }
    for (uint32_t i = 0; i < change->add.count; i++) {
        Certainty present = predicted_get(entity, change->add.types[i]).present;
        predicted_set(entity, change->add.types[i], MAX(present, applies), values[i]);
    }
    for (uint32_t i = 0; i < change->remove.count; i++) {
        Certainty present = predicted_get(entity, change->remove.types[i]).present;
        predicted_set(entity, change->remove.types[i],
                      applies == CERTAINLY ? CERTAINLY_NOT : MIN(present, PERHAPS), NULL);
    }
}

// Reads an "after" or a "before". One name serves as a list of one.
static const Value *read_names(const Value *names, Worker *worker) {
    if (value_is(names, VALUE_STRING)) {
        Value list = value_from_items(VALUE_ARRAY, names, 1, names->place);
        return arena_copy(worker->arena, &list, sizeof list);
    }
    bool fine = expect_array(names, "a list of systems", worker->diags);
    for (uint32_t i = 0; fine && i < names->count; i++) {
        const Str *name = NULL;
        fine = expect_string(&names->items[i], "a system's name", &name, worker->diags);
    }
    return fine ? names : NULL;
}

static void read_effects(DeclaredSystem *declared, const Value *add, const Value *remove,
                         const Schema *schema, Scripts *scripts, Worker *worker) {
    ArchetypeChange *change = &declared->changes[1];
    change->remove = type_list_read(schema, remove, worker);
    declared->templates = templates_read(schema, scripts, add, &component_fields, worker);
    const Type **added = NEW_ARRAY(worker->arena, const Type *, declared->templates.count);
    Map is_added = {.heap = worker->arena->heap};
    for (size_t i = 0; i < declared->templates.count; i++) {
        added[i] = declared->templates.items[i].type;
        map_insert(&is_added, added[i]->index, NULL);
        declared->has_values |= added[i]->size > 0 || declared->templates.items[i].has_expression;
        declared->added_bits |= added[i]->core_bit;
    }
    change->add = (TypeList){added, (uint32_t)declared->templates.count};
    for (uint32_t i = 0; i < change->remove.count; i++) {
        const Type *type = change->remove.types[i];
        declared->removed_bits |= type->core_bit;
        if (map_find(&is_added, type->index)) {
            diag_add(worker->diags, CODE_DUPLICATE_KEY, remove->place,
                     "the system both adds and removes %s", BRIEF(type->name))
                ->hint = "keep one of them";
        }
    }
    map_clear(&is_added);
}

static void declare(Schedule *schedule, const Value *definition, const Schema *schema,
                    Scripts *scripts, Worker *worker) {
    enum { NAME, GROUP, AFTER, BEFORE, QUERY, ADD, REMOVE, KEY_COUNT };
    static const char *const keys[] = {"name",  "group", "after",  "before",
                                       "query", "add",   "remove", NULL};
    static const char *const groups[] = {"Pre", "Transform", "Baking", "Post", NULL};
    Diags *diags = worker->diags;
    size_t faults_before = diags->list.count;
    const Value *found[KEY_COUNT];
    if (!expect_keys(definition, "a system", keys, found, diags)) {
        return;
    }
    DeclaredSystem *declared = NEW(worker->arena, DeclaredSystem);
    System system = {.place = found[NAME] ? found[NAME]->place : definition->place,
                     .run = run_declared,
                     .predict = predict_declared,
                     .user = declared,
                     .updates_scopes = true};
    uint32_t group = GROUP_BAKING;
    expect_present(found[NAME], definition, "a system", "name", diags);
    expect_string(found[NAME], "name", &system.name, diags);
    if (expect_keyword(found[GROUP], "group", groups, &group, diags) && group == GROUP_PRE) {
        diag_add(diags, CODE_SYSTEM_ORDER, found[GROUP]->place,
                 "a declared system cannot run in the group Pre")
            ->hint = "no entity exists yet; only a system in C has work there";
    }
    system.group = (SystemGroup)group;
    system.after = read_names(found[AFTER], worker);
    system.before = read_names(found[BEFORE], worker);
    declared->query = query_read(schema, scripts, found[QUERY], worker);
    read_effects(declared, found[ADD], found[REMOVE], schema, scripts, worker);
    declared->has_expression =
        declared->query.condition || templates_have_expression(&declared->templates);
    declared->broken = diags->list.count > faults_before;
    if (system.name) {
        schedule_add(schedule, system, worker);
    }
}

void schedule_declare(Schedule *schedule, const Value *list, const Schema *schema, Scripts *scripts,
                      Worker *worker) {
    uint32_t count = expect_array(list, "\"systems\"", worker->diags) ? list->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        declare(schedule, &list->items[i], schema, scripts, worker);
    }
}
