// A remedy is found by trying edits on outcome_decide. The facts that it needs about other entities
// are worked out beforehand, in one pass down the tree and one pass up.
#include "review/explain/explain.h"

#include "world/outcome.h"

// The entities at or above one that set an inherited tag themselves.
typedef struct TagSetters {
    uint32_t nearest, count;
} TagSetters;

// The ancestors and the child that bear on one entity's outcome. Each may be NONE.
typedef struct Relatives {
    TagSetters statics, baking_only;
    uint32_t destroyed;       // the highest entity at or above it that a system destroyed
    uint32_t dropped;         // the same for the target
    uint32_t carry_decider;   // the nearest ancestor for which usage_decides_carrying
    uint32_t promoting_child; // the first child that would promote it, if it were carried
    uint32_t promoted_for;    // that child or, if that is only promoted too, its `promoted_for`
    bool promoted_for_many;   // some other descendant would promote it as well
} Relatives;

// A list's indices, sorted by entity. An entity's are from items[starts[entity]] up to the next's.
typedef struct EntityIndex {
    uint32_t *starts, *items;
} EntityIndex;

struct Explainer {
    const BakeResult *result;
    const World *world;
    Relatives *relatives; // by entity
    EntityIndex requests, entity_changes, diagnostics;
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

// A counting sort, which puts the items that are about no entity last.
static EntityIndex group_by_entity(const BakeResult *result, size_t count, EntityOf *entity_of,
                                   Heap *heap) {
    uint32_t entities = result->world->count;
    EntityIndex index = {HEAP_NEW(heap, uint32_t, entities + 1), HEAP_NEW(heap, uint32_t, count)};
    for (size_t i = 0; i < count; i++) {
        index.starts[MIN(entity_of(result, i), entities)]++;
    }
    for (uint32_t entity = 1; entity <= entities; entity++) {
        index.starts[entity] += index.starts[entity - 1];
    }
    for (size_t i = count; i-- > 0;) {
        index.items[--index.starts[MIN(entity_of(result, i), entities)]] = (uint32_t)i;
    }
    return index;
}

static Selection select_for(EntityIndex index, uint32_t entity) {
    return (Selection){index.items + index.starts[entity],
                       index.starts[entity + 1] - index.starts[entity]};
}

static bool has_authored_component(const Node *node, const Type *type) {
    for (uint32_t i = 0; type && i < node->component_count; i++) {
        if (node->components[i].key == type->name) {
            return node->components[i].kind != VALUE_NULL;
        }
    }
    return false;
}

// The highest entity with a tag counts as a setter even if it is not authored there, since a baker
// or a system must then have added it.
static TagSetters setters_of(uint32_t entity, TagSetters above, bool has_tag, bool authored) {
    return has_tag && (authored || above.count == 0) ? (TagSetters){entity, above.count + 1}
                                                     : above;
}

// Fills in all but what note_promotion does. The parent's entry must be ready.
static Relatives inherit(const Explainer *explainer, uint32_t entity) {
    static const Relatives none = {.statics.nearest = NONE,
                                   .baking_only.nearest = NONE,
                                   .destroyed = NONE,
                                   .dropped = NONE,
                                   .carry_decider = NONE,
                                   .promoting_child = NONE};
    const BakeResult *result = explainer->result;
    const World *world = explainer->world;
    uint32_t parent = world->tree.parents[entity];
    assert(parent == NONE || parent < entity);
    Relatives above = parent == NONE ? none : explainer->relatives[parent];
    const Node *node = result_is_additional(result, entity) ? NULL : result_node(result, entity);
    bool is_destroyed = world->reasons[entity] == REASON_DESTROYED;
    bool parent_decides = parent != NONE && usage_decides_carrying(world->usage[parent]);
    return (Relatives){
        .statics = setters_of(entity, above.statics, world->tags[entity] & CORE_BIT(CORE_STATIC),
                              node && node->is_static),
        .baking_only =
            setters_of(entity, above.baking_only, world->outcomes[entity] == OUTCOME_BAKING_ONLY,
                       node && has_authored_component(node, world->schema->core[CORE_BAKING_ONLY])),
        .destroyed = is_destroyed ? MIN(above.destroyed, entity) : above.destroyed,
        .dropped = world->tags[entity] & TAG_DROPPED ? MIN(above.dropped, entity) : NONE,
        .carry_decider = parent_decides ? parent : above.carry_decider,
        .promoting_child = NONE,
    };
}

// Whether the entity would promote its parent, if it were carried and inherited no tag.
static bool would_promote(const Explainer *explainer, uint32_t entity) {
    const Relatives *relatives = &explainer->relatives[entity];
    OutcomeFacts facts = {.rules = explainer->result->rules,
                          .usage = explainer->world->usage[entity],
                          .is_static = relatives->statics.nearest == entity,
                          .is_baking_only = relatives->baking_only.nearest == entity,
                          .is_carried = true,
                          .has_promoting_child = relatives->promoting_child != NONE};
    return outcome_decide(facts).promotes_parent;
}

// Call it for the children of one parent from the last to the first.
static void note_promotion(Explainer *explainer, uint32_t child) {
    const Relatives *own = &explainer->relatives[child];
    Relatives *parent = &explainer->relatives[explainer->world->tree.parents[child]];
    bool is_promoted =
        !(explainer->world->usage[child] & USAGE_FLAGS) && own->promoting_child != NONE;
    parent->promoted_for_many =
        parent->promoting_child != NONE || (is_promoted && own->promoted_for_many);
    parent->promoted_for = is_promoted ? own->promoted_for : child;
    parent->promoting_child = child;
}

Explainer *explainer_create(const BakeResult *result, Heap *heap) {
    const World *world = result->world;
    Explainer *explainer = HEAP_NEW(heap, Explainer, 1);
    *explainer = (Explainer){
        .result = result,
        .world = world,
        .relatives = HEAP_NEW(heap, Relatives, world->count),
        .requests = group_by_entity(result, result->requests.count, entity_of_request, heap),
        .entity_changes =
            group_by_entity(result, result->entity_changes.count, entity_of_change, heap),
        .diagnostics =
            group_by_entity(result, result->diags->list.count, entity_of_diagnostic, heap),
    };
    for (uint32_t entity = 0; entity < world->count; entity++) {
        explainer->relatives[entity] = inherit(explainer, entity);
    }
    for (uint32_t entity = world->count; entity-- > 0;) {
        if (world->tree.parents[entity] != NONE && would_promote(explainer, entity)) {
            note_promotion(explainer, entity);
        }
    }
    return explainer;
}

static unsigned usage_after(const Explainer *explainer, const Remedy *remedy, uint32_t entity) {
    unsigned usage = explainer->world->usage[entity];
    for (const RemedyEdit *edit = remedy->edits; edit < remedy->edits + remedy->edit_count;
         edit++) {
        if (edit->entity == entity && edit->kind == REMEDY_REQUEST) {
            usage |= USAGE_REQUESTED | edit->usage;
        } else if (edit->entity == entity && edit->kind == REMEDY_WITHDRAW) {
            usage &= ~(unsigned)edit->usage;
            usage |= usage & USAGE_FLAGS ? 0 : USAGE_RENDERABLE;
        }
    }
    return usage;
}

// A remedy edits no ancestor but the parent and its `carry_decider`, so the others can be skipped.
static bool carried_after(const Explainer *explainer, const Remedy *remedy, uint32_t entity) {
    for (uint32_t at = explainer->world->tree.parents[entity]; at != NONE;
         at = explainer->relatives[at].carry_decider) {
        unsigned usage = usage_after(explainer, remedy, at);
        if (usage_decides_carrying(usage)) {
            return usage_carries_children(explainer->result->rules, usage);
        }
    }
    return false;
}

// An edit that removes a tag is always a remedy's first.
static Outcome outcome_after(const Explainer *explainer, const Remedy *remedy, uint32_t entity) {
    const Relatives *relatives = &explainer->relatives[entity];
    RemedyEditKind first_edit = remedy->edits[0].kind;
    OutcomeFacts facts = {
        .rules = explainer->result->rules,
        .usage = usage_after(explainer, remedy, entity),
        .is_static = relatives->statics.count && first_edit != REMEDY_CLEAR_STATIC,
        .is_baking_only = relatives->baking_only.count && first_edit != REMEDY_REMOVE_BAKING_ONLY,
        .is_carried = carried_after(explainer, remedy, entity),
    };
    // The promoting child was chosen as if it were carried and inherited no tag. It still promotes
    // if a plain child would, with what this entity passes down.
    OutcomeFacts plain_child = facts;
    plain_child.usage = USAGE_RENDERABLE;
    // The only edit to a descendant is one that stops it from being carried.
    bool edits_descendant = remedy->edit_count && remedy->edits[0].entity > entity;
    facts.has_promoting_child = relatives->promoting_child != NONE && !edits_descendant &&
                                outcome_decide(plain_child).promotes_parent;
    return outcome_decide(facts).outcome;
}

static Remedy one_edit(RemedyEdit edit) {
    return (Remedy){.edits = {edit}, .edit_count = 1};
}

// Keeps the remedy if neither the entity nor an earlier remedy has its outcome.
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
        try_remedy(
            explainer, explanation,
            one_edit((RemedyEdit){.kind = REMEDY_REQUEST, .entity = entity, .usage = usage}));
    }
}

// Tries without the first of ManualOverride, Dynamic and WorldSpace that the entity has and that is
// in `among`.
static void try_withdrawal(const Explainer *explainer, Explanation *explanation, uint32_t entity,
                           unsigned among) {
    unsigned usage = entity == NONE ? 0 : explainer->world->usage[entity] & among;
    Usage flag = usage & USAGE_MANUAL_OVERRIDE ? USAGE_MANUAL_OVERRIDE
                 : usage & USAGE_DYNAMIC       ? USAGE_DYNAMIC
                                               : usage & USAGE_WORLD_SPACE;
    // The root of a prefab entity is Dynamic whatever its author requests.
    bool is_implied =
        flag == USAGE_DYNAMIC && explainer->world->tree.labels[entity].mark == MARK_PREFAB;
    if (flag && !is_implied) {
        try_remedy(
            explainer, explanation,
            one_edit((RemedyEdit){.kind = REMEDY_WITHDRAW, .entity = entity, .usage = flag}));
    }
}

static RemedyEdit tag_removal(RemedyEditKind kind, TagSetters setters) {
    assert(setters.count > 0);
    return (RemedyEdit){
        .kind = kind, .entity = setters.nearest, .ancestor_count = setters.count - 1};
}

// A promotion ends if either end of its chain lets go.
static void try_ending_promotion(const Explainer *explainer, Explanation *explanation) {
    try_withdrawal(explainer, explanation, explanation->carrier, USAGE_FLAGS);
    if (explanation->carried != NONE &&
        !explainer->relatives[explanation->entity].promoted_for_many &&
        explainer->world->reasons[explanation->carried] == REASON_CARRIED) {
        try_request(explainer, explanation, explanation->carried, USAGE_WORLD_SPACE);
    }
}

static void find_remedies(const Explainer *explainer, Explanation *explanation) {
    uint32_t entity = explanation->entity;
    const Relatives *relatives = &explainer->relatives[entity];
    if (relatives->baking_only.count) {
        try_remedy(explainer, explanation,
                   one_edit(tag_removal(REMEDY_REMOVE_BAKING_ONLY, relatives->baking_only)));
        return;
    }
    if (explanation->outcome == OUTCOME_STRIPPED || explanation->outcome == OUTCOME_NO_TRANSFORM) {
        try_request(explainer, explanation, entity, USAGE_NONE);
        try_request(explainer, explanation, entity, USAGE_RENDERABLE);
        return;
    }
    if (relatives->statics.count && explanation->outcome == OUTCOME_IMMOBILE) {
        RemedyEdit clear = tag_removal(REMEDY_CLEAR_STATIC, relatives->statics);
        RemedyEdit request = {.kind = REMEDY_REQUEST, .entity = entity, .usage = USAGE_DYNAMIC};
        try_remedy(explainer, explanation, one_edit(clear));
        try_remedy(explainer, explanation, (Remedy){.edits = {clear, request}, .edit_count = 2});
        return;
    }
    if (explanation->reason == REASON_PROMOTED) {
        try_ending_promotion(explainer, explanation);
    }
    try_withdrawal(explainer, explanation, entity, USAGE_MANUAL_OVERRIDE | USAGE_WORLD_SPACE);
    try_request(explainer, explanation, entity, USAGE_DYNAMIC);
    try_request(explainer, explanation, entity, USAGE_WORLD_SPACE);
    try_withdrawal(explainer, explanation, relatives->carry_decider, USAGE_FLAGS);
    try_request(explainer, explanation, explainer->world->tree.parents[entity], USAGE_DYNAMIC);
    try_withdrawal(explainer, explanation, entity, USAGE_DYNAMIC);
}

static uint32_t decider_of(const Relatives *relatives, Reason reason) {
    switch (reason) {
    case REASON_BAKING_ONLY:
        return relatives->baking_only.nearest;
    case REASON_STATIC:
        return relatives->statics.nearest;
    case REASON_DESTROYED:
        return relatives->destroyed;
    case REASON_DROPPED:
        return relatives->dropped;
    case REASON_PROMOTED:
        return relatives->promoting_child;
    case REASON_CARRIED:
    case REASON_WORLD_SPACE:
    case REASON_DYNAMIC:
    case REASON_NOT_CARRIED:
        return relatives->carry_decider;
    default:
        return NONE;
    }
}

Explanation explain(const Explainer *explainer, uint32_t entity) {
    const World *world = explainer->world;
    assert(entity < world->count);
    const Relatives *relatives = &explainer->relatives[entity];
    bool is_promoted =
        world->reasons[entity] == REASON_PROMOTED && relatives->promoting_child != NONE;
    Explanation explanation = {.entity = entity,
                               .outcome = world->outcomes[entity],
                               .reason = world->reasons[entity],
                               .decider = decider_of(relatives, world->reasons[entity]),
                               .carrier = is_promoted ? relatives->carry_decider : NONE,
                               .carried = is_promoted ? relatives->promoted_for : NONE,
                               .requests = select_for(explainer->requests, entity),
                               .entity_changes = select_for(explainer->entity_changes, entity),
                               .diagnostics = select_for(explainer->diagnostics, entity)};
    // Where a system or the target has overruled the table, the table cannot say what an edit would
    // do.
    if (relatives->destroyed == NONE && relatives->dropped == NONE &&
        outcome_after(explainer, &(Remedy){0}, entity) == explanation.outcome) {
        find_remedies(explainer, &explanation);
    }
    return explanation;
}
