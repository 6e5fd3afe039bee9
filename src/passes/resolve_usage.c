// ResolveUsage: from requests to outcomes, by the table in bake-rules(7). One pass down finds who
// is carried, and one pass up promotes the parents of children.
#include "passes/passes.h"
#include "world/outcome.h"

// A bit beside an entity's CarryFlags, for OutcomeFacts.has_promoting_child.
enum { HAS_PROMOTING_CHILD = 8 };
static_assert((int)HAS_PROMOTING_CHILD > CARRY_UNDER_MANUAL,
              "the bit is not one of the CarryFlags");

typedef struct UsageResolver {
    World *world;
    Rules rules;
    uint8_t *carry_flags; // by entity
} UsageResolver;

// An authored LinkedEntityGroup requests everything that it will list.
static void request_linked_groups(Baking *baking) {
    const World *world = &baking->world;
    uint32_t group_end = 0;
    for (uint32_t page = 0; page < world->page_count; page++) {
        unsigned core_bits = 0;
        for (uint32_t i = 0; i < world->pages[page].table_count; i++) {
            core_bits |= world->pages[page].tables[i].archetype->core_bits;
        }
        for (uint32_t root = page_first(page);
             (core_bits & CORE_BIT(CORE_LINKED_ENTITY_GROUP)) && root < page_end(world, page);
             root++) {
            if (root < group_end ||
                !(world_core_bits(world, root) & CORE_BIT(CORE_LINKED_ENTITY_GROUP))) {
                continue;
            }
            group_end = world->tree.ends[root];
            for (uint32_t entity = root + 1; entity < group_end; entity++) {
                baking_request(baking,
                               (Request){.entity = entity,
                                         .from = root,
                                         .kind = REQUEST_LINKED_GROUP,
                                         .usage = USAGE_NONE,
                                         .place = result_node(&baking->result, root)->place});
            }
        }
    }
}

// The CarryFlags that the entity gives its children.
static unsigned carry_flags_below(const UsageResolver *resolver, uint32_t entity) {
    unsigned tags = resolver->world->tags[entity];
    unsigned usage = usage_in_effect(resolver->rules, resolver->world->usage[entity],
                                     tags & CORE_BIT(CORE_BAKING_ONLY));
    unsigned above = resolver->carry_flags[entity];
    if (!usage_decides_carrying(usage)) {
        return usage & USAGE_FLAGS ? above & ~(unsigned)CARRY_UNDER_MANUAL : above;
    }
    bool is_manual = usage & USAGE_MANUAL_OVERRIDE;
    if (!usage_carries_children(resolver->rules, usage)) {
        return is_manual ? CARRY_UNDER_MANUAL : 0;
    }
    // A static entity does not move by itself, though it is Dynamic.
    bool moves =
        !(tags & CORE_BIT(CORE_STATIC)) || ((above & CARRY_MOVES) && !(usage & USAGE_WORLD_SPACE));
    return moves && !is_manual ? CARRY_CARRIED | CARRY_MOVES : CARRY_CARRIED;
}

// Top-level objects are independent, so a page resolves the whole trees that start in it.
static void resolve_trees(void *context, size_t page, unsigned thread) {
    const UsageResolver *resolver = context;
    World *world = resolver->world;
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
        resolver->carry_flags[entity] =
            (uint8_t)(parents[entity] == NONE ? 0 : carry_flags_below(resolver, parents[entity]));
    }
    for (uint32_t entity = end; entity-- > first;) {
        OutcomeDecision decision = outcome_decide((OutcomeFacts){
            .rules = resolver->rules,
            .usage = world->usage[entity],
            .is_static = world->tags[entity] & CORE_BIT(CORE_STATIC),
            .is_baking_only = world->tags[entity] & CORE_BIT(CORE_BAKING_ONLY),
            .is_carried = resolver->carry_flags[entity] & CARRY_CARRIED,
            .has_promoting_child = resolver->carry_flags[entity] & HAS_PROMOTING_CHILD,
        });
        world->outcomes[entity] = (uint8_t)decision.outcome;
        world->reasons[entity] = (uint8_t)decision.reason;
        if (decision.outcome == OUTCOME_STRIPPED && (world->tags[entity] & TAG_DROPPED)) {
            world->reasons[entity] = REASON_DROPPED;
        }
        if (decision.promotes_parent) {
            assert(parents[entity] != NONE); // only what is carried promotes
            resolver->carry_flags[parents[entity]] |= HAS_PROMOTING_CHILD;
        }
    }
}

// Counts the promoted entities as changed by this pass, and warns of unlikely outcomes.
static void review_page(PageVisit *visit, void *context) {
    const UsageResolver *resolver = context;
    const World *world = visit->world;
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        unsigned carry_flags = resolver->carry_flags[entity];
        visit->choices[entity - visit->first] = world->reasons[entity] == REASON_PROMOTED;
        if (world->reasons[entity] == REASON_STATIC || (carry_flags & CARRY_UNDER_MANUAL)) {
            warn_of_outcome(visit->baking, entity, carry_flags, visit->worker->diags);
        }
    }
}

void resolve_usage(bake_system *system, void *user) {
    Baking *baking = system->baking;
    World *world = &baking->world;
    (void)user;
    system->baking->result.has_outcomes = true;
    request_linked_groups(baking);
    UsageResolver resolver = {.world = world,
                              .rules = baking->result.rules,
                              .carry_flags = heap_alloc(baking->workers->heap, world->count)};
    pool_run(baking->workers->pool, world->page_count, resolve_trees, &resolver);
    system_visit(system, review_page, &resolver);
    heap_free(baking->workers->heap, resolver.carry_flags);
}
