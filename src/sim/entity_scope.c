// What the "if" of an expectation sees: the entities as they are on this tick, in the form in which
// --dump writes them.
#include "compare/datum.h"
#include "inspect/census.h"
#include "script/entity_index.h"
#include "sim/results/results.h"
#include "json/scan.h"

// An expression numbers entities in authored order, with the spawned ones last. Of those, only the
// ones that are present have numbers, which hold for one tick.
struct SimScope {
    Sim *sim;
    TypeTable types;
    Indices entities; // by number
    Indices numbers;  // by entity
    uint32_t tick;    // that `index` and the numbers of spawned entities are for
    Heap *index_heap;
    EntityIndex *index;
};

static SimWorld *world_of(const ScriptScope *scope) {
    return ((const SimScope *)scope->context)->sim->world;
}

static uint32_t entity_of(const ScriptScope *scope, uint32_t number) {
    return ((const SimScope *)scope->context)->entities.items[number];
}

// NONE for NONE, and for an entity that does not exist now.
static uint32_t number_of(const ScriptScope *scope, uint32_t entity) {
    return entity != NONE && entity_exists(world_of(scope), entity)
               ? ((const SimScope *)scope->context)->numbers.items[entity]
               : NONE;
}

// A blob keeps no ids, only the keys that were made from them.
static const Str *entity_text(const ScriptScope *scope, uint32_t number, ObjectText which) {
    Interner *interner = scope->worker->interner;
    Text text = {.heap = world_of(scope)->heap};
    entity_add_name(world_of(scope), entity_of(scope, number), &text);
    const Str *path = intern_text(interner, text_string(&text));
    PathStep step = {.label.name = path};
    for (const char *rest = path->text; which == OBJECT_NAME && *rest;) {
        path_next(&rest, interner, &text, &step);
    }
    text_free(&text);
    return which == OBJECT_ID ? NULL : step.label.name;
}

static uint32_t entity_parent(const ScriptScope *scope, uint32_t number) {
    return number_of(scope, world_of(scope)->entities[entity_of(scope, number)].parent);
}

static void add_children(const ScriptScope *scope, uint32_t number, Heap *heap, Indices *children) {
    const SimEntity *entities = world_of(scope)->entities;
    for (uint32_t child = entities[entity_of(scope, number)].first_child; child != NONE;
         child = entities[child].next_sibling) {
        if (number_of(scope, child) != NONE) {
            array_push(heap, children, number_of(scope, child));
        }
    }
    array_sort(children, compare_indices);
}

static Affine pose_now(const ScriptScope *scope, uint32_t number, Quat *rotation) {
    Affine pose = entity_matrix(world_of(scope), entity_of(scope, number));
    if (rotation) {
        *rotation = quat_from_basis(&pose.basis);
    }
    return pose;
}

static uint32_t find_entity(const ScriptScope *scope, const Value *reference) {
    return number_of(scope, sim_world_find(world_of(scope), reference->string->text));
}

// A copy in which references are entities. A blob does not mark its key fields, so a u64 that is
// some entity's key is taken to be one.
static Value with_entities(const ScriptScope *scope, Datum datum, Arena *arena) {
    const SimWorld *world = world_of(scope);
    Value value = *datum_json(datum);
    bool may_be_key = datum.form == DATUM_SCALAR && datum.field->kind == BAKE_KIND_U64 &&
                      value.kind == VALUE_INTEGER;
    bake_entity keyed = may_be_key ? bake_blob_find_key(world->blob, value.magnitude) : BAKE_NONE;
    if (keyed != BAKE_NONE || datum_kind(datum) == VALUE_ENTITY) {
        value.entity = keyed != BAKE_NONE ? number_of(scope, world->by_source[keyed])
                                          : find_entity(scope, &value);
        value.kind = VALUE_ENTITY;
    } else if (value_has_items(&value)) {
        Value *items = NEW_ARRAY(arena, Value, value.count);
        for (uint32_t i = 0; i < value.count; i++) {
            items[i] = with_entities(scope, datum_item(datum, i), arena);
        }
        value.items = items;
    }
    return value;
}

static const Value *entity_component(const ScriptScope *scope, uint32_t number, const Str *name,
                                     Arena *arena) {
    const SimScope *own = scope->context;
    Text text = {.heap = arena->heap};
    dump_components(own->sim, entity_of(scope, number), &text);
    Source *source = sources_add_text(&(Sources){.heap = arena->heap}, "", text.data, text.length);
    ComponentSet set = {
        .types = &own->types,
        .json = json_read(source, arena, scope->worker->interner, &(Diags){.arena = arena})};
    const Value *member = value_member(set.json, name);
    if (!member) {
        return NULL;
    }
    Datum datum = datum_item(datum_of_components(&set), (uint32_t)(member - set.json->items));
    Value component = with_entities(scope, datum, arena);
    return arena_copy(arena, &component, sizeof component);
}

static Colliders colliders_now(const ScriptScope *scope, uint32_t number) {
    const SimWorld *world = world_of(scope);
    uint32_t entity = entity_of(scope, number);
    if (!entity_is_active(world, entity)) {
        return (Colliders){0};
    }
    return (Colliders){world->matrices[entity].value,
                       entity_baked_component(world, entity, SIM_BOX_COLLIDER),
                       entity_baked_component(world, entity, SIM_SPHERE_COLLIDER),
                       entity_baked_component(world, entity, SIM_CAPSULE_COLLIDER)};
}

static EntityFacts entity_facts(const ScriptScope *scope, uint32_t number) {
    EntityFacts facts = {.section = entity_section(world_of(scope), entity_of(scope, number))->id,
                         .bounds = BOX_EMPTY};
    Colliders colliders = colliders_now(scope, number);
    colliders_add_bounds(&colliders, &facts.bounds);
    return facts;
}

static bool has_type(const ScriptScope *scope, uint32_t number, const Str *type) {
    uint32_t entity = entity_of(scope, number);
    return entity_exists(world_of(scope), entity) &&
           entity_has_named(world_of(scope), entity, type->text);
}

static bool is_placed(const ScriptScope *scope, uint32_t number) {
    const SimWorld *world = world_of(scope);
    uint32_t entity = entity_of(scope, number);
    return entity_exists(world, entity) && entity_has(world, entity, SIM_LOCAL_TO_WORLD) &&
           !entity_has(world, entity, SIM_PREFAB);
}

static SimScope *create(Sim *sim) {
    SimWorld *world = sim->world;
    SimScope *own = HEAP_NEW(sim->heap, SimScope, 1);
    *own = (SimScope){
        .sim = sim, .types = type_table_of_blob(world->blob, &world->arena), .tick = NONE};
    uint32_t count = world->blob->header->entity_count;
    const bake_entity *order = blob_authored_order(world->blob, sim->heap);
    array_reserve(sim->heap, &own->numbers, count);
    own->numbers.count = count;
    for (uint32_t i = 0; i < count; i++) {
        array_push(sim->heap, &own->entities, world->by_source[order[i]]);
        own->numbers.items[own->entities.items[i]] = i;
    }
    return own;
}

static void number_spawned(SimScope *own) {
    const SimWorld *world = own->sim->world;
    uint32_t baked_count = world->blob->header->entity_count;
    array_reserve(world->heap, &own->numbers, world->count);
    own->numbers.count = world->count;
    own->entities.count = baked_count;
    for (uint32_t entity = index_set_next(&world->present, baked_count); entity != NONE;
         entity = index_set_next(&world->present, entity + 1)) {
        own->numbers.items[entity] = (uint32_t)own->entities.count;
        array_push(world->heap, &own->entities, entity);
    }
}

ScriptScope sim_script_scope(Sim *sim, uint32_t entity, Worker *worker) {
    static const SceneAccess access = {.text = entity_text,
                                       .parent = entity_parent,
                                       .add_children = add_children,
                                       .pose = pose_now,
                                       .component = entity_component,
                                       .find = find_entity,
                                       .facts = entity_facts,
                                       .has = has_type,
                                       .is_placed = is_placed,
                                       .colliders = colliders_now};
    SimScope *own = sim->scope = sim->scope ? sim->scope : create(sim);
    if (own->tick != sim->tick) {
        number_spawned(own);
        heap_destroy(own->index_heap);
        own->index_heap = heap_create(sim->heap);
        own->index = entity_index_create(own->index_heap, (uint32_t)own->entities.count);
        own->tick = sim->tick;
    }
    // A process may still have a copy of an entity that is gone.
    if (sim->world->entities[entity].instance != NONE &&
        !index_set_has(&sim->world->present, entity)) {
        own->numbers.items[entity] = (uint32_t)own->entities.count;
        array_push(sim->heap, &own->entities, entity);
    }
    return (ScriptScope){.access = &access,
                         .context = own,
                         .worker = worker,
                         .self = own->numbers.items[entity],
                         .index = own->index};
}
