// ResolveUsage: from requests to outcomes, by the table in bake-rules(7). One pass down finds who
// is carried, and one pass up promotes the parents of children.
#include "passes/passes.h"

// Beside an entity's CarryFlags: a child of it needs it as a Parent.
enum { HAS_ATTACHED_CHILD = 8 };

typedef struct Resolution {
    World *world;
    bool unity;
    uint8_t *carriage;
} Resolution;

// An authored LinkedEntityGroup requests everything that it will list.
static void request_linked_groups(Baking *baking) {
    const World *world = &baking->world;
    uint32_t covered = 0;
    for (uint32_t page = 0; page < world->page_count; page++) {
        unsigned core_bits = 0;
        for (uint32_t i = 0; i < world->pages[page].table_count; i++) {
            core_bits |= world->pages[page].tables[i].archetype->core_bits;
        }
        for (uint32_t root = page_first(page);
             (core_bits & CORE_BIT(CORE_LINKED_ENTITY_GROUP)) && root < page_end(world, page);
             root++) {
            if (root < covered ||
                !(world_core_bits(world, root) & CORE_BIT(CORE_LINKED_ENTITY_GROUP))) {
                continue;
            }
            covered = world->tree.ends[root];
            for (uint32_t entity = root + 1; entity < covered; entity++) {
                baking_request(baking, (Request){entity, root, REQUEST_LINKED_GROUP, USAGE_NONE,
                                                 NULL, result_node(&baking->result, root)->place});
            }
        }
    }
}

static unsigned effective_usage(const Resolution *resolution, uint32_t entity) {
    bool as_dynamic =
        resolution->unity && (resolution->world->traits[entity] & CORE_BIT(CORE_BAKING_ONLY));
    return resolution->world->usage[entity] | (as_dynamic ? USAGE_DYNAMIC : 0);
}

// The carriage of the entity's children.
static unsigned carriage_below(const Resolution *resolution, uint32_t entity) {
    unsigned usage = effective_usage(resolution, entity);
    unsigned above = resolution->carriage[entity];
    bool is_static = resolution->world->traits[entity] & CORE_BIT(CORE_STATIC);
    if (usage & USAGE_MANUAL_OVERRIDE) {
        return resolution->unity ? CARRY_CARRIED : CARRY_UNDER_MANUAL;
    }
    unsigned moves = usage & USAGE_WORLD_SPACE ? 0 : above & CARRY_MOVES;
    if (usage & USAGE_DYNAMIC) {
        return CARRY_CARRIED | (is_static ? moves : CARRY_MOVES);
    }
    if (usage & USAGE_WORLD_SPACE) {
        return 0;
    }
    return usage & USAGE_FLAGS ? above & ~(unsigned)CARRY_UNDER_MANUAL : above;
}

static void decide(World *world, uint32_t entity, Outcome outcome, Reason reason) {
    world->outcomes[entity] = (uint8_t)outcome;
    world->reasons[entity] = (uint8_t)reason;
}

// The rows below `baking-only`. True if the entity promotes its parent.
static bool resolve(const Resolution *resolution, uint32_t entity) {
    World *world = resolution->world;
    unsigned usage = effective_usage(resolution, entity);
    bool carried = resolution->carriage[entity] & CARRY_CARRIED;
    bool promoted = !(usage & USAGE_FLAGS) && (resolution->carriage[entity] & HAS_ATTACHED_CHILD);
    bool attached = promoted || (carried && !(usage & USAGE_WORLD_SPACE));
    if (usage & USAGE_MANUAL_OVERRIDE) {
        decide(world, entity, OUTCOME_MANUAL, REASON_MANUAL_OVERRIDE);
        return resolution->unity && carried;
    }
    if (!promoted && !(usage & USAGE_FLAGS)) {
        decide(world, entity, usage ? OUTCOME_NO_TRANSFORM : OUTCOME_STRIPPED,
               usage ? REASON_NONE : REASON_UNREQUESTED);
        return false;
    }
    if (world->traits[entity] & CORE_BIT(CORE_STATIC)) {
        decide(world, entity, OUTCOME_IMMOBILE, promoted ? REASON_PROMOTED : REASON_STATIC);
        return resolution->unity && attached;
    }
    if (attached) {
        decide(world, entity, OUTCOME_CHILD, promoted ? REASON_PROMOTED : REASON_CARRIED);
    } else if (usage & USAGE_DYNAMIC) {
        decide(world, entity, OUTCOME_ROOT, carried ? REASON_WORLD_SPACE : REASON_DYNAMIC);
    } else {
        decide(world, entity, OUTCOME_IMMOBILE, carried ? REASON_WORLD_SPACE : REASON_NOT_CARRIED);
    }
    return attached;
}

// Top-level objects are independent, so a page resolves the whole trees that start in it.
static void resolve_trees(void *context, size_t page, unsigned thread) {
    const Resolution *resolution = context;
    World *world = resolution->world;
    const uint32_t *parents = world->tree.parents;
    (void)thread;
    uint32_t first = page_first(page);
    while (first < page_end(world, page) && parents[first] != NONE) {
        first = world->tree.ends[first];
    }
    uint32_t end = first;
    while (end < page_end(world, page)) {
        end = world->tree.ends[end];
    }
    for (uint32_t entity = first; entity < end; entity++) {
        resolution->carriage[entity] =
            (uint8_t)(parents[entity] == NONE ? 0 : carriage_below(resolution, parents[entity]));
    }
    for (uint32_t entity = end; entity-- > first;) {
        bool promotes = resolve(resolution, entity);
        if (world->traits[entity] & CORE_BIT(CORE_BAKING_ONLY)) {
            decide(world, entity, OUTCOME_BAKING_ONLY, REASON_BAKING_ONLY);
            promotes &= resolution->unity;
        }
        if (promotes) {
            resolution->carriage[parents[entity]] |= HAS_ATTACHED_CHILD;
        }
    }
}

static void review_page(Visit *visit, void *context) {
    const Resolution *resolution = context;
    const World *world = visit->world;
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        unsigned carriage = resolution->carriage[entity];
        visit->choices[entity - visit->first] = world->reasons[entity] == REASON_PROMOTED;
        if (world->reasons[entity] == REASON_STATIC || (carriage & CARRY_UNDER_MANUAL)) {
            warn_of_outcome(visit->baking, entity, carriage, visit->worker->diags);
        }
    }
}

void resolve_usage(bake_system *system, void *user) {
    Baking *baking = system->baking;
    World *world = &baking->world;
    (void)user;
    request_linked_groups(baking);
    Resolution resolution = {world, baking->result.rules == RULES_UNITY,
                             heap_alloc(baking->workers->heap, world->count)};
    pool_run(baking->workers->pool, world->page_count, resolve_trees, &resolution);
    system_visit(system, review_page, &resolution);
    heap_free(baking->workers->heap, resolution.carriage);
}
