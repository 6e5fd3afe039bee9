// Compares two snapshots. It goes down the new tree, noting each object's own changes as causes.
// Outcomes are compared last, when it is known what changed above and below each object.
#include "review/diff/builder.h"

static const CandidateCauses no_candidates = {.anchor = NONE,
                                              .pose = NONE,
                                              .carrying = NONE,
                                              .inherited = {NONE, NONE, NONE, NONE},
                                              .own = NONE,
                                              .below = NONE,
                                              .key = NONE};

static bool *find_paths_to_entities(const Snapshot *snapshot, Heap *heap) {
    bool *leads = HEAP_NEW(heap, bool, snapshot->items.count);
    for (size_t i = snapshot->items.count; i-- > 0;) {
        const Item *item = &snapshot->items.items[i];
        leads[i] |= outcome_in_blob(item->outcome);
        if (leads[i] && item->parent != NONE) {
            leads[item->parent] = true;
        }
    }
    return leads;
}

// Whether the current object's name is part of some entity's path, on either side.
static bool is_named_in_blob(const DiffBuilder *builder) {
    return (builder->pair[OLD] != NONE && builder->leads_to_entity[OLD][builder->pair[OLD]]) ||
           (builder->pair[NEW] != NONE && builder->leads_to_entity[NEW][builder->pair[NEW]]);
}

static bool paths_keep_objects(const Matching *matching) {
    for (uint32_t i = 0; i < matching->sides[NEW]->items.count; i++) {
        uint64_t key = matching_item(matching, NEW, i)->path_key;
        uint32_t old = matching->partners[NEW][i];
        if ((old == NONE || matching_item(matching, OLD, old)->path_key != key) &&
            map_find(&matching->sides[OLD]->by_path_key, key)) {
            return false;
        }
    }
    return true;
}

// The current object has left its old parent, which may change that parent's outcome. This records
// `cause` as the likely reason.
static void note_cause_on_old_parent(DiffBuilder *builder, uint32_t cause) {
    uint32_t parent = current_item(builder, OLD)->parent;
    parent = parent == NONE ? NONE : builder->matching.partners[OLD][parent];
    if (parent != NONE) {
        builder->candidates[parent].below = MIN(builder->candidates[parent].below, cause);
    }
}

// Reports the objects that only `side` has, as added or removed. The root of such a subtree is a
// cause, and its descendants are effects. Returns the cause for each item of the side, or NONE.
static uint32_t *find_unpaired(DiffBuilder *builder, Side side) {
    const Snapshot *snapshot = builder->matching.sides[side];
    const uint32_t *partners = builder->matching.partners[side];
    uint32_t *causes = HEAP_NEW(builder->heap, uint32_t, snapshot->items.count);
    builder->pair[!side] = NONE;
    for (uint32_t i = 0; i < snapshot->items.count; i++) {
        uint32_t parent = snapshot->items.items[i].parent;
        builder->pair[side] = i;
        causes[i] = partners[i] != NONE || parent == NONE ? NONE : causes[parent];
        // A blob does not show an object that is not an entity, unless it is in an entity's path.
        bool is_shown = either_is_nameless(builder)
                            ? outcome_in_blob(snapshot->items.items[i].outcome)
                            : !count_sides(builder, SNAPSHOT_BLOB) || is_named_in_blob(builder);
        if (partners[i] != NONE || !is_shown) {
            continue;
        }
        if (causes[i] != NONE) {
            diff_add_effect(builder, causes[i],
                            (Consequence){.kind = side == OLD ? EFFECT_REMOVED : EFFECT_ADDED,
                                          .is_below = true});
            continue;
        }
        text_put(&builder->phrase, side == OLD ? " removed" : " added");
        causes[i] = diff_add_cause(builder, side == OLD ? CAUSE_REMOVED : CAUSE_ADDED,
                                   is_named_in_blob(builder));
        if (side == OLD) {
            note_cause_on_old_parent(builder, causes[i]);
        }
    }
    return causes;
}

// Compares the pair's names and parents in the tree. Returns whether the object was reparented.
static bool compare_places(DiffBuilder *builder) {
    const Item *was = current_item(builder, OLD);
    const Item *is = current_item(builder, NEW);
    size_t length = label_name_length(is->label);
    bool same_name =
        length == label_name_length(was->label) && memcmp(was->label, is->label, length) == 0;
    bool reparented = was->parent == NONE || is->parent == NONE
                          ? was->parent != is->parent
                          : builder->matching.partners[OLD][was->parent] != is->parent;
    if (!same_name || (!reparented && strcmp(was->label, is->label) != 0)) {
        text_put(&builder->phrase, same_name ? " renumbered" : " renamed to ");
        if (!same_name) {
            phrase_quote(&builder->phrase, is->label);
        }
        diff_add_cause(builder, same_name ? CAUSE_RENUMBERED : CAUSE_RENAMED,
                       is_named_in_blob(builder));
    }
    if (reparented) {
        text_put(&builder->phrase,
                 is->parent == NONE ? " reparented to the top" : " reparented to ");
        diff_quote_path(builder, item_path(builder, NEW, is->parent));
        uint32_t cause = diff_add_cause(builder, CAUSE_REPARENTED, is_named_in_blob(builder));
        CandidateCauses *candidates = current_candidates(builder);
        candidates->own = candidates->carrying = cause;
        for (InheritedProperty property = 0; property < INHERITED_COUNT; property++) {
            candidates->inherited[property] = cause;
        }
        note_cause_on_old_parent(builder, cause);
    }
    return reparented;
}

static void quote_id(DiffBuilder *builder, const char *id) {
    if (id) {
        phrase_quote(&builder->phrase, id);
    } else {
        text_put(&builder->phrase, "(none)");
    }
}

// Whether the two ids are local to the same prefab instance, or both to none.
static bool same_id_scope(const DiffBuilder *builder, const Item *was, const Item *is) {
    return was->instance == NONE || is->instance == NONE
               ? was->instance == is->instance
               : builder->matching.partners[OLD][was->instance] == is->instance;
}

static bool is_keyed_from_parent(const DiffBuilder *builder) {
    bool is = true;
    for (Side side = OLD; side <= NEW; side++) {
        is &= current_item(builder, side)->key ==
              snapshot_key_without_id(side_snapshot(builder, side), current_item(builder, side));
    }
    return is;
}

// An entity's key is made from its id and from the key of the instance that the id is local to or,
// from edition 2, from its parent's key if it has no id. A blob shows only the key.
static void compare_ids(DiffBuilder *builder) {
    const Item *was = current_item(builder, OLD);
    const Item *is = current_item(builder, NEW);
    uint32_t *cause = &current_candidates(builder)->key;
    bool ids_known = !count_sides(builder, SNAPSHOT_BLOB);
    bool is_baked = was->key != is->key && in_both_blobs(builder);
    if (ids_known && (was->id && is->id ? strcmp(was->id, is->id) != 0 : was->id != is->id)) {
        text_put(&builder->phrase, ": id ");
        quote_id(builder, was->id);
        text_put(&builder->phrase, " -> ");
        quote_id(builder, is->id);
        *cause = diff_add_cause(builder, CAUSE_ID, is_baked);
        cause_at(builder, *cause)->values[OLD] = diff_keep_json_string(builder, was->id);
        cause_at(builder, *cause)->values[NEW] = diff_keep_json_string(builder, is->id);
    } else if (ids_known && same_id_scope(builder, was, is)) {
        uint32_t keyed_from = is->id                                                 ? is->instance
                              : is->key != is->path_key || was->key != was->path_key ? is->parent
                                                                                     : NONE;
        *cause = keyed_from == NONE ? NONE : builder->candidates[keyed_from].key;
        if (*cause != NONE && is_baked) {
            cause_at(builder, *cause)->baked = true;
        }
    } else if (!ids_known && is_keyed_from_parent(builder)) {
        return; // the change is the parent's, or the edition's
    } else if (was->key != is->key && (ids_known || (is_baked && was->path_key == is->path_key))) {
        // An object that has only moved into a prefab is no difference unless a key in the blob
        // shows it.
        text_put(&builder->phrase, ": its key changed");
        *cause = diff_add_cause(builder, CAUSE_ID, is_baked);
        builder->causes.items[*cause].only_if_baked = true;
    }
}

// Returns whether the usage changed. That is baked only if it has an effect on an outcome.
static bool compare_usage(DiffBuilder *builder) {
    Usage usages[] = {current_item(builder, OLD)->usage, current_item(builder, NEW)->usage};
    if (count_sides(builder, SNAPSHOT_BLOB) || usages[OLD] == usages[NEW]) {
        return false;
    }
    Usage changed = (usages[OLD] ^ usages[NEW]) & USAGE_FLAGS;
    const char *separator = ": ";
    for (Side side = OLD; side <= NEW; side++) {
        Usage only = usages[side] & (changed ? changed : USAGE_REQUESTED);
        if (only) {
            text_format(&builder->phrase, "%s%s", separator, side == OLD ? "no longer " : "now ");
            text_put(&builder->phrase, changed ? "" : "requested with ");
            usage_add_text(&builder->phrase, only);
            separator = ", ";
        }
    }
    uint32_t cause = current_candidates(builder)->own = diff_add_cause(builder, CAUSE_USAGE, false);
    if (changed & (USAGE_DYNAMIC | USAGE_WORLD_SPACE | USAGE_MANUAL_OVERRIDE)) {
        current_candidates(builder)->carrying = cause;
    }
    for (Side side = OLD; side <= NEW; side++) {
        if (usages[side]) {
            usage_add_json(&builder->scratch, usages[side]);
            cause_at(builder, cause)->values[side] = diff_keep_text(builder, &builder->scratch);
        }
    }
    return true;
}

static void compare_sections(DiffBuilder *builder) {
    uint32_t sections[] = {current_item(builder, OLD)->section,
                           current_item(builder, NEW)->section};
    uint32_t *cause = &current_candidates(builder)->inherited[INHERITED_SECTION];
    const Cause *above = *cause == NONE ? NULL : cause_at(builder, *cause);
    if (sections[OLD] == sections[NEW]) {
        *cause = NONE;
    } else if (above && matching_item(&builder->matching, NEW, above->items[NEW])->section ==
                            sections[NEW]) {
        diff_add_effect(builder, *cause, (Consequence){.kind = EFFECT_SECTION, .is_below = true});
    } else {
        text_format(&builder->phrase, ": section %u -> %u", sections[OLD], sections[NEW]);
        *cause = diff_add_cause(builder, CAUSE_SECTION, true);
        for (Side side = OLD; side <= NEW; side++) {
            cause_at(builder, *cause)->values[side] =
                arena_format(builder->result, "%u", sections[side]);
        }
    }
}

// Only a manual entity can have a Parent that is not its parent in the tree.
static void compare_parents(DiffBuilder *builder, bool reparented) {
    const Matching *matching = &builder->matching;
    uint32_t parents[2];
    bool is_told = reparented;
    for (Side side = OLD; side <= NEW; side++) {
        const Item *item = current_item(builder, side);
        if (!item->parent_key) {
            return;
        }
        bool as_in_tree = item->parent != NONE &&
                          matching_item(matching, side, item->parent)->path_key == item->parent_key;
        parents[side] = as_in_tree
                            ? item->parent
                            : map_index(&matching->sides[side]->by_path_key, item->parent_key);
        is_told &= as_in_tree;
    }
    if (!is_told && parents[OLD] != NONE && parents[NEW] != NONE &&
        matching->partners[OLD][parents[OLD]] != parents[NEW]) {
        text_put(&builder->phrase, ": Parent ");
        phrase_quote_path(&builder->phrase, item_path(builder, OLD, parents[OLD]));
        text_put(&builder->phrase, " -> ");
        phrase_quote_path(&builder->phrase, item_path(builder, NEW, parents[NEW]));
        diff_add_cause(builder, CAUSE_REPARENTED, true);
    }
}

static void compare_pair(DiffBuilder *builder) {
    bool reparented = !either_is_nameless(builder) && compare_places(builder);
    compare_ids(builder);
    bool usage_changed = compare_usage(builder);
    compare_poses(builder, reparented);
    if (in_both_blobs(builder)) {
        compare_sections(builder);
        compare_parents(builder, reparented);
    }
    compare_components(builder, reparented, usage_changed);
}

static void compare_items(DiffBuilder *builder, const uint32_t *additions) {
    const Snapshot *new = side_snapshot(builder, NEW);
    for (uint32_t i = 0; i < new->items.count; i++) {
        uint32_t parent = new->items.items[i].parent;
        assert(parent == NONE || parent < i);
        CandidateCauses *candidates = &builder->candidates[i];
        uint32_t below = candidates->below;
        *candidates = parent == NONE ? no_candidates : builder->candidates[parent];
        candidates->own = additions[i];
        candidates->below = below;
        candidates->key = NONE;
        // compare_outcomes passes this down, once all causes are known.
        candidates->carrying = NONE;
        if (select_pair(builder, i)) {
            compare_pair(builder);
        }
    }
}

Diff diff_snapshots(const Snapshot *old, const Snapshot *new, DiffOptions options, Arena *arena) {
    Heap *heap = heap_create(arena->heap);
    DiffBuilder builder = {
        .result = arena,
        .heap = heap,
        .options = options,
        .matching = match_snapshots(old, new, heap),
        .paths = {HEAP_NEW(heap, const ObjectPath *, old->items.count),
                  HEAP_NEW(heap, const ObjectPath *, new->items.count)},
        .leads_to_entity = {find_paths_to_entities(old, heap), find_paths_to_entities(new, heap)},
        .candidates = HEAP_NEW(heap, CandidateCauses, new->items.count),
        .quoted_paths.heap = heap,
        .quoted_text.heap = heap,
        .pair = {NONE, NONE},
        .phrase.heap = heap,
        .scratch.heap = heap};
    builder.paths_keep_objects = paths_keep_objects(&builder.matching);
    for (size_t i = 0; i < new->items.count; i++) {
        builder.candidates[i] = no_candidates;
    }
    uint32_t rules = compare_whole(&builder);
    if (count_sides(&builder, SNAPSHOT_BLOB)) {
        find_posed_descendants(&builder);
    }
    find_unpaired(&builder, OLD);
    compare_items(&builder, find_unpaired(&builder, NEW));
    compare_outcomes(&builder, rules);
    compare_derived_parts(&builder);
    if (count_sides(&builder, SNAPSHOT_SCENE) == 2 && !options.baked_only) {
        compare_authored(&builder);
    }
    Diff diff = {.causes = diff_finish_causes(&builder),
                 .entities = {old->entities, new->entities},
                 .bytes = {old->bytes, new->bytes}};
    add_notes(&builder, &diff);
    if (options.with_findings && new->kind == SNAPSHOT_SCENE) {
        diff.findings = find_new_findings(&builder);
    }
    heap_destroy(heap);
    return diff;
}
