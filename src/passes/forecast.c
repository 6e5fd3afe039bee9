#include "passes/forecast.h"

#include "bakers/output.h"

// So that the forecast costs little beside the bake, it looks at one node for this many objects,
// and at no more than MOST_NODES. A scene with more distinct nodes is counted in part.
enum { OBJECTS_PER_NODE = 64, MOST_NODES = 8192, FEWEST_OBJECTS = 1024 };

// Lower bounds for a part of the tree.
typedef struct ForecastTotals {
    uint64_t entities;
    uint64_t in_blob;     // of those entities
    uint64_t elements;    // of the lists and linked groups in the blob
    uint64_t group_spans; // the entities under each group's root, which LinkGroups limits too
} ForecastTotals;

// All that the forecast knows of an entity beside its components.
typedef struct Surroundings {
    unsigned possible_tags; // CORE_BITs; BakingOnly also stands for bakers that cannot be tried
    Usage usage;
    bool in_group; // an ancestor's LinkedEntityGroup requests it
} Surroundings;

// The forecast for an entity with its additional entities, or for the children of a node.
typedef struct Forecast {
    ForecastTotals totals;
    Surroundings below; // of the entity's children
    bool in_blob, has_group;
} Forecast;

// A Forecast, kept for the other nodes that share an array of components or of children.
typedef struct KeptForecast {
    uint32_t count; // of the array
    Surroundings surroundings;
    Forecast forecast;
    const struct KeptForecast *next; // for the same array
} KeptForecast;

typedef struct Forecaster {
    const ForecastInput *input;
    Worker main_worker;
    Arena scratch;
    bake_baker *baker;
    Finder finder; // has a library but no objects
    bool systems_predictable, references_make_manual;
    uint64_t nodes_left;
    Map by_components, by_children; // from an array's address to a KeptForecast
    Map seen_prefabs;
    ARRAY(const Prefab *) prefabs; // those that certainly get an entity
    bool over_limit;
} Forecaster;

enum {
    BAKING_ONLY_BIT = CORE_BIT(CORE_BAKING_ONLY),
    INHERITED_BITS =
        CORE_BIT(CORE_STATIC) | CORE_BIT(CORE_DISABLED) | CORE_BIT(CORE_PREFAB) | BAKING_ONLY_BIT,
};

static void add_totals(ForecastTotals *sum, ForecastTotals extra) {
    sum->entities += extra.entities;
    sum->in_blob += extra.in_blob;
    sum->elements += extra.elements;
    sum->group_spans += extra.group_spans;
}

// Every sum is checked, so none comes near to overflowing.
static void check_totals(Forecaster *forecaster, ForecastTotals totals, Place place) {
    if (forecaster->over_limit) {
        return;
    }
    if (totals.entities > MAX_ENTITIES) {
        report_too_many_entities(place, forecaster->main_worker.diags);
        forecaster->over_limit = true;
    } else if (MAX(totals.elements, totals.group_spans) > MAX_LIST_ELEMENTS) {
        report_too_many_elements_at(place, forecaster->main_worker.diags);
        forecaster->over_limit = true;
    }
}

static const Forecast *find_kept(const Map *kept, const void *array, uint32_t count,
                                 Surroundings wanted) {
    for (const KeptForecast *at = map_pointer(kept, (uintptr_t)array); at; at = at->next) {
        if (at->count == count && at->surroundings.possible_tags == wanted.possible_tags &&
            at->surroundings.usage == wanted.usage &&
            at->surroundings.in_group == wanted.in_group) {
            return &at->forecast;
        }
    }
    return NULL;
}

static void keep(Forecaster *forecaster, Map *kept, const void *array, KeptForecast entry) {
    entry.next = map_pointer(kept, (uintptr_t)array);
    const KeptForecast *copy = arena_copy(&forecaster->scratch, &entry, sizeof entry);
    map_insert(kept, (uintptr_t)array, NULL)->constant = copy;
}

// Completes an entity's totals, which so far are those of the entities under it and its own.
static void add_group(ForecastTotals *totals) {
    totals->elements += totals->in_blob;
    totals->group_spans += totals->entities;
}

// Takes one entity from its bakers' output through the systems.
static Forecast forecast_entity(const Forecaster *forecaster, const ObjectOutput *baked,
                                Surroundings surroundings, Worker *worker) {
    const ForecastInput *input = forecaster->input;
    PredictedEntity entity = {.schema = input->schema,
                              .worker = worker,
                              .usage = surroundings.usage | baked->usage,
                              .may_become_manual = forecaster->references_make_manual,
                              .possible_core_bits = surroundings.possible_tags};
    for (uint32_t i = 0; i < baked->archetype->count; i++) {
        predicted_set(&entity, baked->archetype->types[i], CERTAINLY, baked->values[i]);
    }
    for (size_t i = 0; forecaster->systems_predictable && i < input->schedule->systems.count; i++) {
        const System *system = &input->schedule->systems.items[i];
        if (system->group != GROUP_PRE) {
            system->predict(&entity, system->user);
        }
    }
    Forecast forecast = {
        .totals.entities = 1,
        .below = {.possible_tags = entity.possible_core_bits & INHERITED_BITS,
                  .in_group = surroundings.in_group || entity.requests_descendants},
        .in_blob = forecaster->systems_predictable && (entity.usage || surroundings.in_group) &&
                   !(entity.possible_core_bits & BAKING_ONLY_BIT)};
    forecast.totals.in_blob = forecast.in_blob;
    Map counted = {.heap = worker->arena->heap};
    for (size_t i = 0; forecast.in_blob && i < entity.components.count; i++) {
        PredictedComponent component = entity.components.items[i];
        if (component.type->core_bit == CORE_BIT(CORE_LINKED_ENTITY_GROUP)) {
            forecast.has_group = component.present == CERTAINLY;
        } else if (component.value && !component.type->baking_only) {
            forecast.totals.elements +=
                type_count_elements(component.type, component.value, &counted);
        }
    }
    map_clear(&counted);
    heap_free(worker->arena->heap, entity.components.items);
    return forecast;
}

static bool is_same_output(const ObjectOutput *a, const ObjectOutput *b) {
    bool same = a->archetype == b->archetype && a->usage == b->usage;
    for (uint32_t i = 0; same && i < a->archetype->count; i++) {
        same = memcmp(a->values[i], b->values[i], a->archetype->types[i]->size) == 0;
    }
    return same;
}

static ForecastTotals forecast_additional(const Forecaster *forecaster,
                                          const ObjectOutputExtra *extra, Surroundings surroundings,
                                          Worker *worker) {
    ForecastTotals sum = {0};
    Forecast latest = {0};
    for (uint32_t i = 0; i < extra->additional_count; i++) {
        const ObjectOutput *baked = extra->additional[i].baked;
        if (i == 0 || !is_same_output(baked, extra->additional[i - 1].baked)) {
            latest = forecast_entity(forecaster, baked, surroundings, worker);
            if (latest.has_group) {
                add_group(&latest.totals);
            }
        }
        add_totals(&sum, latest.totals);
    }
    return sum;
}

static void note_prefab(Forecaster *forecaster, const Prefab *prefab) {
    if (prefab && prefab->root &&
        !map_insert(&forecaster->seen_prefabs, prefab->definition.name->id, NULL)->index++) {
        array_push(forecaster->scratch.heap, &forecaster->prefabs, prefab);
    }
}

static void note_referenced_prefabs(Forecaster *forecaster, const ObjectOutputExtra *extra) {
    for (uint32_t i = 0; i < extra->reference_count; i++) {
        const Str *name =
            reference_prefab(&forecaster->finder, extra->references[i].text->string->text);
        note_prefab(forecaster, name ? library_prefab(forecaster->input->library, name) : NULL);
    }
}

// A node's own entity and its additional ones, without its children.
static Forecast forecast_object(Forecaster *forecaster, const Node *node,
                                Surroundings surroundings) {
    const Forecast *kept = find_kept(&forecaster->by_components, node->components,
                                     node->component_count, surroundings);
    if (kept) {
        return *kept;
    }
    Arena arena = {.heap = heap_create(forecaster->scratch.heap)};
    Diags discarded = {.arena = &arena};
    Worker worker = {
        .arena = &arena, .interner = forecaster->main_worker.interner, .diags = &discarded};
    bool is_whole = false;
    const ObjectOutput *baked = baker_run_trial(forecaster->baker, node, &worker, &is_whole);
    Surroundings own = surroundings;
    own.possible_tags |= is_whole ? 0 : BAKING_ONLY_BIT;
    Forecast forecast = forecast_entity(forecaster, baked, own, &worker);
    if (baked->extra) {
        add_totals(&forecast.totals,
                   forecast_additional(forecaster, baked->extra, forecast.below, &worker));
        if (!(forecast.below.possible_tags & BAKING_ONLY_BIT)) {
            note_referenced_prefabs(forecaster, baked->extra);
        }
    }
    heap_destroy(arena.heap);
    keep(forecaster, &forecaster->by_components, node->components,
         (KeptForecast){
             .count = node->component_count, .surroundings = surroundings, .forecast = forecast});
    return forecast;
}

static ForecastTotals forecast_tree(Forecaster *forecaster, const Node *node,
                                    Surroundings surroundings, bool is_prefab_root);

static ForecastTotals forecast_children(Forecaster *forecaster, const Node *node,
                                        Surroundings surroundings) {
    const Forecast *kept = find_kept(&forecaster->by_children, (const void *)node->children,
                                     node->child_count, surroundings);
    if (kept) {
        return kept->totals;
    }
    ForecastTotals sum = {0};
    for (uint32_t i = 0; i < node->child_count && forecaster->nodes_left && !forecaster->over_limit;
         i++) {
        forecaster->nodes_left--;
        add_totals(&sum, forecast_tree(forecaster, node->children[i], surroundings, false));
        check_totals(forecaster, sum, node->children[i]->place);
    }
    keep(forecaster, &forecaster->by_children, (const void *)node->children,
         (KeptForecast){
             .count = node->child_count, .surroundings = surroundings, .forecast.totals = sum});
    return sum;
}

static ForecastTotals forecast_tree(Forecaster *forecaster, const Node *node,
                                    Surroundings surroundings, bool is_prefab_root) {
    if (target_drops(forecaster->input->targets->chosen, node)) {
        return (ForecastTotals){.entities = node->size};
    }
    surroundings.possible_tags |= (node->is_static ? CORE_BIT(CORE_STATIC) : 0) |
                                  (node->inactive ? CORE_BIT(CORE_DISABLED) : 0) |
                                  (is_prefab_root ? CORE_BIT(CORE_PREFAB) : 0);
    surroundings.usage = (Usage)((node->given & GIVEN_USAGE ? USAGE_REQUESTED | node->usage : 0) |
                                 (is_prefab_root ? USAGE_REQUESTED | USAGE_DYNAMIC : 0));
    Forecast own = forecast_object(forecaster, node, surroundings);
    if (node->child_count) {
        add_totals(&own.totals, forecast_children(forecaster, node, own.below));
    }
    if (own.has_group || (is_prefab_root && own.in_blob)) {
        add_group(&own.totals);
    }
    return own.totals;
}

// How many nodes to look at: none, unless prefabs or defaults could multiply a small input.
static uint64_t affordable_nodes(const ForecastInput *input) {
    for (size_t i = 0; i < input->schema->types.count; i++) {
        if (input->schema->types.items[i]->default_elements > MANY_DEFAULT_ELEMENTS) {
            return MOST_NODES;
        }
    }
    uint64_t objects = input->library->objects_left_out;
    objects += objects || input->library->prefabs.count ? input->top->size : 0;
    for (size_t i = 0; i < input->library->prefabs.count; i++) {
        const Prefab *prefab = input->library->prefabs.items[i];
        objects += prefab->root ? prefab->root->size : 0;
    }
    return objects < FEWEST_OBJECTS ? 0 : MIN(objects / OBJECTS_PER_NODE, MOST_NODES);
}

static bool systems_are_predictable(const Schedule *schedule) {
    bool all = true;
    for (size_t i = 0; i < schedule->systems.count; i++) {
        all &= schedule->systems.items[i].predict || schedule->systems.items[i].group == GROUP_PRE;
    }
    return all;
}

static bool references_may_make_manual(const ForecastInput *input) {
    bool may = false;
    for (size_t i = 0; i < input->bakers->all.count; i++) {
        may |= !input->bakers->all.items[i]->repeatable;
    }
    for (size_t i = 0; i < input->schema->types.count; i++) {
        const Type *type = input->schema->types.items[i];
        for (uint32_t j = 0; j < type->field_count; j++) {
            may |= (type->fields[j].usage & USAGE_MANUAL_OVERRIDE) != 0;
        }
    }
    return may;
}

bool forecast_within_limits(const ForecastInput *input, const Workers *workers) {
    uint64_t nodes = affordable_nodes(input);
    if (nodes == 0) {
        return true;
    }
    Heap *heap = heap_create(workers->heap);
    Worker main_worker = workers_main(workers);
    Scene no_objects = {.library = input->library};
    Baking trial = {.workers = workers,
                    .input = input->files,
                    .targets = input->targets,
                    .world = {.schema = input->schema, .archetypes = archetypes_create(heap, 1)}};
    Forecaster forecaster = {.input = input,
                             .main_worker = main_worker,
                             .scratch.heap = heap,
                             .baker = baker_start(&trial, input->bakers, heap),
                             .finder = finder_start(&no_objects, main_worker.interner, heap),
                             .systems_predictable = systems_are_predictable(input->schedule),
                             .references_make_manual = references_may_make_manual(input),
                             .nodes_left = nodes,
                             .by_components.heap = heap,
                             .by_children.heap = heap,
                             .seen_prefabs.heap = heap};
    ForecastTotals totals = forecast_children(&forecaster, input->top, (Surroundings){0});
    for (size_t i = 0; i < input->library->prefabs.count; i++) {
        if (prefab_is_exported(input->library->prefabs.items[i])) {
            note_prefab(&forecaster, input->library->prefabs.items[i]);
        }
    }
    // Counting one prefab entity may find references to more.
    for (size_t i = 0; i < forecaster.prefabs.count && !forecaster.over_limit; i++) {
        const Prefab *prefab = forecaster.prefabs.items[i];
        add_totals(&totals, forecast_tree(&forecaster, prefab->root, (Surroundings){0}, true));
        check_totals(&forecaster, totals, prefab->definition.place);
    }
    heap_destroy(heap);
    return !forecaster.over_limit;
}
