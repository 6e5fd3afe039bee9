// A remedy is found by trying edits against the table of outcomes in bake-rules(7). All that the
// table asks about other entities is worked out beforehand, in one pass down and one pass up.
#include "review/explain/explain.h"

// The entities at or above one that set an inherited tag themselves.
typedef struct Setters {
    uint32_t nearest, count;
} Setters;

typedef struct Lineage {
    Setters statics, baking_only;
    uint32_t destroyed; // the highest entity at or above it that a system destroyed
    uint32_t walk_end;  // the nearest ancestor with ManualOverride, Dynamic or WorldSpace
    uint32_t promoter;  // the first child that would want it as a Parent, if it were carried
} Lineage;

// A list's indices, sorted by entity.
typedef struct Grouping {
    uint32_t *starts, *items;
} Grouping;

struct Explainer {
    const BakeResult *result;
    const World *world;
    bool unity;
    Lineage *lineages;
    Grouping requests, entity_changes, diagnostics;
};

// NONE if the item is about no entity.
typedef uint32_t EntityOf(const BakeResult *result, size_t index);

static uint32_t entity_of_request(const BakeResult *result, size_t index) {
    return result->requests.items[index].entity;
}

static uint32_t entity_of_change(const BakeResult *result, size_t index) {
    return result->entity_changes.items[index].entity;
}

static uint32_t entity_of_diagnostic(const BakeResult *result, size_t index) {
    const Diag *diag = &result->diags->list.items[index];
    if (diag->severity == SEVERITY_OFF) {
        return NONE;
    }
    if (diag->subject.tree == &result->scene->tree) {
        return result->world->entities[diag->subject.index];
    }
    return diag->subject.tree == &result->world->tree ? diag->subject.index : NONE;
}

static Grouping group(const BakeResult *result, size_t count, EntityOf *entity_of, Heap *heap) {
    uint32_t entities = result->world->count;
    Grouping grouping = {HEAP_NEW(heap, uint32_t, entities + 1), HEAP_NEW(heap, uint32_t, count)};
    for (size_t i = 0; i < count; i++) {
        grouping.starts[MIN(entity_of(result, i), entities)]++;
    }
    for (uint32_t entity = 1; entity <= entities; entity++) {
        grouping.starts[entity] += grouping.starts[entity - 1];
    }
    for (size_t i = count; i-- > 0;) {
        grouping.items[--grouping.starts[MIN(entity_of(result, i), entities)]] = (uint32_t)i;
    }
    return grouping;
}

static Selection select_for(Grouping grouping, uint32_t entity) {
    return (Selection){grouping.items + grouping.starts[entity],
                       grouping.starts[entity + 1] - grouping.starts[entity]};
}

static bool authors(const Node *node, const Type *type) {
    for (uint32_t i = 0; type && i < node->component_count; i++) {
        if (node->components[i].key == type->name) {
            return node->components[i].kind != VALUE_NULL;
        }
    }
    return false;
}

// The first in a chain to have a tag has set it, if only through a baker or a system.
static Setters setters_of(uint32_t entity, Setters above, bool has_tag, bool authored) {
    return has_tag && (authored || above.count == 0) ? (Setters){entity, above.count + 1} : above;
}

static bool ends_walk(unsigned usage) {
    return usage & (USAGE_MANUAL_OVERRIDE | USAGE_DYNAMIC | USAGE_WORLD_SPACE);
}

static Lineage inherit(const Explainer *explainer, uint32_t entity) {
    const BakeResult *result = explainer->result;
    const World *world = explainer->world;
    uint32_t parent = world->tree.parents[entity];
    Lineage above = parent == NONE ? (Lineage){{NONE, 0}, {NONE, 0}, NONE, NONE, NONE}
                                   : explainer->lineages[parent];
    const Node *node = result_is_additional(result, entity) ? NULL : result_node(result, entity);
    return (Lineage){
        setters_of(entity, above.statics, world->traits[entity] & CORE_BIT(CORE_STATIC),
                   node && node->is_static),
        setters_of(entity, above.baking_only, world->outcomes[entity] == OUTCOME_BAKING_ONLY,
                   node && authors(node, world->schema->core[CORE_BAKING_ONLY])),
        world->reasons[entity] == REASON_DESTROYED ? MIN(above.destroyed, entity) : above.destroyed,
        parent != NONE && ends_walk(world->usage[parent]) ? parent : above.walk_end, NONE};
}

// Supposing that it is carried, and that its parent passes no tag down.
static bool would_promote(const Explainer *explainer, uint32_t entity) {
    const Lineage *lineage = &explainer->lineages[entity];
    unsigned flags = explainer->world->usage[entity] & USAGE_FLAGS;
    bool baking_only = lineage->baking_only.nearest == entity;
    if (!explainer->unity && (baking_only || lineage->statics.nearest == entity)) {
        return false;
    }
    if (flags & USAGE_MANUAL_OVERRIDE) {
        return explainer->unity;
    }
    return flags || baking_only ? !(flags & USAGE_WORLD_SPACE) : lineage->promoter != NONE;
}

Explainer *explainer_create(const BakeResult *result, Heap *heap) {
    const World *world = result->world;
    Explainer *explainer = HEAP_NEW(heap, Explainer, 1);
    *explainer = (Explainer){result,
                             world,
                             result->rules == RULES_UNITY,
                             HEAP_NEW(heap, Lineage, world->count),
                             group(result, result->requests.count, entity_of_request, heap),
                             group(result, result->entity_changes.count, entity_of_change, heap),
                             group(result, result->diags->list.count, entity_of_diagnostic, heap)};
    for (uint32_t entity = 0; entity < world->count; entity++) {
        explainer->lineages[entity] = inherit(explainer, entity);
    }
    for (uint32_t entity = world->count; entity-- > 0;) {
        if (world->tree.parents[entity] != NONE && would_promote(explainer, entity)) {
            explainer->lineages[world->tree.parents[entity]].promoter = entity;
        }
    }
    return explainer;
}

static unsigned usage_after(const Explainer *explainer, const Remedy *remedy, uint32_t entity) {
    unsigned usage = explainer->world->usage[entity];
    for (const Edit *edit = remedy->edits; edit < remedy->edits + remedy->edit_count; edit++) {
        if (edit->entity == entity && edit->kind == EDIT_REQUEST) {
            usage |= USAGE_REQUESTED | edit->usage;
        } else if (edit->entity == entity && edit->kind == EDIT_WITHDRAW) {
            usage &= ~(unsigned)edit->usage;
            usage |= usage & USAGE_FLAGS ? 0 : USAGE_RENDERABLE;
        }
    }
    return usage;
}

// Of the ancestors, only the parent and the end of the walk are ever edited.
static bool carried_after(const Explainer *explainer, const Remedy *remedy, uint32_t entity) {
    for (uint32_t at = explainer->world->tree.parents[entity]; at != NONE;
         at = explainer->lineages[at].walk_end) {
        unsigned usage = usage_after(explainer, remedy, at);
        if (ends_walk(usage)) {
            return usage & USAGE_MANUAL_OVERRIDE ? explainer->unity : usage & USAGE_DYNAMIC;
        }
    }
    return false;
}

static Outcome outcome_after(const Explainer *explainer, const Remedy *remedy, uint32_t entity) {
    const Lineage *lineage = &explainer->lineages[entity];
    unsigned usage = usage_after(explainer, remedy, entity);
    bool is_static = lineage->statics.count && remedy->edits[0].kind != EDIT_CLEAR_STATIC;
    bool carried = carried_after(explainer, remedy, entity);
    if (lineage->baking_only.count && remedy->edits[0].kind != EDIT_REMOVE_BAKING_ONLY) {
        return OUTCOME_BAKING_ONLY;
    }
    if (usage & USAGE_MANUAL_OVERRIDE) {
        return OUTCOME_MANUAL;
    }
    bool promoted = carried && lineage->promoter != NONE && (explainer->unity || !is_static);
    if (!(usage & USAGE_FLAGS) && !promoted) {
        return usage ? OUTCOME_NO_TRANSFORM : OUTCOME_STRIPPED;
    }
    if (is_static) {
        return OUTCOME_IMMOBILE;
    }
    if (carried && !(usage & USAGE_WORLD_SPACE)) {
        return OUTCOME_CHILD;
    }
    return usage & USAGE_DYNAMIC ? OUTCOME_ROOT : OUTCOME_IMMOBILE;
}

// Keeps it if it leads somewhere new.
static void try_remedy(const Explainer *explainer, Explanation *explanation, Remedy remedy) {
    remedy.outcome = outcome_after(explainer, &remedy, explanation->entity);
    bool known = remedy.outcome == explanation->outcome;
    for (uint32_t i = 0; i < explanation->remedy_count; i++) {
        known |= explanation->remedies[i].outcome == remedy.outcome;
    }
    if (!known && explanation->remedy_count < COUNT_OF(explanation->remedies)) {
        explanation->remedies[explanation->remedy_count++] = remedy;
    }
}

static void try_request(const Explainer *explainer, Explanation *explanation, uint32_t entity,
                        Usage usage) {
    if (entity != NONE) {
        try_remedy(explainer, explanation, (Remedy){{{EDIT_REQUEST, entity, usage, 0}}, 1, 0});
    }
}

// Of the flags in `among` that end a walk, withdraws the one that counts most.
static void try_withdrawal(const Explainer *explainer, Explanation *explanation, uint32_t entity,
                           unsigned among) {
    unsigned usage = entity == NONE ? 0 : explainer->world->usage[entity] & among;
    Usage flag = usage & USAGE_MANUAL_OVERRIDE ? USAGE_MANUAL_OVERRIDE
                 : usage & USAGE_DYNAMIC       ? USAGE_DYNAMIC
                                               : usage & USAGE_WORLD_SPACE;
    bool cannot =
        flag == USAGE_DYNAMIC && explainer->world->tree.labels[entity].mark == MARK_PREFAB;
    if (flag && !cannot) {
        try_remedy(explainer, explanation, (Remedy){{{EDIT_WITHDRAW, entity, flag, 0}}, 1, 0});
    }
}

static Edit untag(EditKind kind, Setters setters) {
    return (Edit){kind, setters.nearest, USAGE_NONE, setters.count - 1};
}

static void find_remedies(const Explainer *explainer, Explanation *explanation) {
    uint32_t entity = explanation->entity;
    const Lineage *lineage = &explainer->lineages[entity];
    if (lineage->baking_only.count) {
        try_remedy(explainer, explanation,
                   (Remedy){{untag(EDIT_REMOVE_BAKING_ONLY, lineage->baking_only)}, 1, 0});
        return;
    }
    if (explanation->outcome == OUTCOME_STRIPPED || explanation->outcome == OUTCOME_NO_TRANSFORM) {
        try_request(explainer, explanation, entity, USAGE_NONE);
        try_request(explainer, explanation, entity, USAGE_RENDERABLE);
        return;
    }
    if (lineage->statics.count && explanation->outcome == OUTCOME_IMMOBILE) {
        Edit clear = untag(EDIT_CLEAR_STATIC, lineage->statics);
        try_remedy(explainer, explanation, (Remedy){{clear}, 1, 0});
        try_remedy(explainer, explanation,
                   (Remedy){{clear, {EDIT_REQUEST, entity, USAGE_DYNAMIC, 0}}, 2, 0});
        return;
    }
    try_withdrawal(explainer, explanation, entity, USAGE_MANUAL_OVERRIDE | USAGE_WORLD_SPACE);
    try_request(explainer, explanation, entity, USAGE_DYNAMIC);
    try_request(explainer, explanation, entity, USAGE_WORLD_SPACE);
    if (explanation->reason != REASON_PROMOTED) {
        try_withdrawal(explainer, explanation, lineage->walk_end, USAGE_FLAGS);
    }
    try_request(explainer, explanation, explainer->world->tree.parents[entity], USAGE_DYNAMIC);
    try_withdrawal(explainer, explanation, entity, USAGE_DYNAMIC);
}

static uint32_t decider_of(const Lineage *lineage, Reason reason) {
    switch (reason) {
    case REASON_BAKING_ONLY:
        return lineage->baking_only.nearest;
    case REASON_STATIC:
        return lineage->statics.nearest;
    case REASON_DESTROYED:
        return lineage->destroyed;
    case REASON_PROMOTED:
        return lineage->promoter;
    case REASON_CARRIED:
    case REASON_WORLD_SPACE:
    case REASON_DYNAMIC:
    case REASON_NOT_CARRIED:
        return lineage->walk_end;
    default:
        return NONE;
    }
}

Explanation explain(const Explainer *explainer, uint32_t entity) {
    const World *world = explainer->world;
    Explanation explanation = {.entity = entity,
                               .outcome = world->outcomes[entity],
                               .reason = world->reasons[entity],
                               .decider =
                                   decider_of(&explainer->lineages[entity], world->reasons[entity]),
                               .requests = select_for(explainer->requests, entity),
                               .entity_changes = select_for(explainer->entity_changes, entity),
                               .diagnostics = select_for(explainer->diagnostics, entity)};
    // Where a system has overruled the table, the table cannot say what an edit would do.
    if (explainer->lineages[entity].destroyed == NONE &&
        outcome_after(explainer, &(Remedy){0}, entity) == explanation.outcome) {
        find_remedies(explainer, &explanation);
    }
    return explanation;
}
