// Compares two snapshots. It goes down the new tree, noting each object's own changes as causes.
// Outcomes are compared last, when it is known what changed above and below each object.
#include "review/diff/builder.h"
#include "json/print.h"

static const CandidateCauses no_candidates = {.anchor = NONE,
                                              .pose = NONE,
                                              .carrying = NONE,
                                              .inherited = {NONE, NONE, NONE, NONE},
                                              .own = NONE,
                                              .below = NONE};

void phrase_quote(Text *phrase, const char *text, size_t length) {
    text_put(phrase, QUOTE_OPEN);
    text_printable(phrase, text, length);
    text_put(phrase, QUOTE_CLOSE);
}

const char *diff_keep_text(DiffBuilder *builder, Text *text) {
    const char *kept = arena_text(&builder->arena, text_string(text), text->length);
    text->length = 0;
    return kept;
}

uint32_t diff_add_cause(DiffBuilder *builder, CauseKind kind) {
    array_push(builder->arena.heap, &builder->diff.causes,
               (Cause){.kind = kind,
                       .items = {builder->pair[OLD], builder->pair[NEW]},
                       .phrase = diff_keep_text(builder, &builder->phrase)});
    return (uint32_t)builder->diff.causes.count - 1;
}

void diff_add_effect(DiffBuilder *builder, uint32_t cause, Consequence what) {
    assert(cause < builder->diff.causes.count && builder->pair[effect_side(what)] != NONE);
    array_push(builder->arena.heap, &builder->diff.effects,
               (Effect){.cause = cause, .what = what, .item = builder->pair[effect_side(what)]});
}

// Sets one of the cause's values to `text` as a JSON string. Does nothing if `text` is null.
static void set_text_value(DiffBuilder *builder, uint32_t cause, Side side, const char *text) {
    if (text) {
        json_string(&builder->scratch, text, strlen(text));
        builder->diff.causes.items[cause].values[side] = diff_keep_text(builder, &builder->scratch);
    }
}

static void quote_path(DiffBuilder *builder, Side side, uint32_t item) {
    snapshot_add_path(builder->diff.matching.sides[side], item, &builder->scratch);
    phrase_quote(&builder->phrase, builder->scratch.data, builder->scratch.length);
    builder->scratch.length = 0;
}

static bool either_is_blob(const DiffBuilder *builder) {
    return builder->diff.matching.sides[OLD]->is_blob || builder->diff.matching.sides[NEW]->is_blob;
}

static bool either_is_nameless(const DiffBuilder *builder) {
    return builder->diff.matching.sides[OLD]->nameless ||
           builder->diff.matching.sides[NEW]->nameless;
}

// The current object has left its old parent, which may change that parent's outcome. This records
// `cause` as the likely reason.
static void note_cause_on_old_parent(DiffBuilder *builder, uint32_t cause) {
    uint32_t parent = current_item(builder, OLD)->parent;
    parent = parent == NONE ? NONE : builder->diff.matching.partners[OLD][parent];
    if (parent != NONE) {
        builder->candidates[parent].below = MIN(builder->candidates[parent].below, cause);
    }
}

// Reports the objects that only `side` has, as added or removed. The root of such a subtree is a
// cause, and its descendants are effects. Returns the cause for each item of the side, or NONE.
static uint32_t *find_unpaired(DiffBuilder *builder, Side side) {
    const Snapshot *snapshot = builder->diff.matching.sides[side];
    const uint32_t *partners = builder->diff.matching.partners[side];
    uint32_t *causes = HEAP_NEW(builder->arena.heap, uint32_t, snapshot->items.count);
    // Which items can be reported. A blob does not show an object that is not an entity, unless the
    // object is part of an entity's path.
    bool *reportable = HEAP_NEW(builder->arena.heap, bool, snapshot->items.count);
    for (size_t i = snapshot->items.count; i-- > 0;) {
        const Item *item = &snapshot->items.items[i];
        reportable[i] |= outcome_in_blob(item->outcome) || !either_is_blob(builder);
        if (reportable[i] && item->parent != NONE && !either_is_nameless(builder)) {
            reportable[item->parent] = true;
        }
    }
    builder->pair[!side] = NONE;
    for (uint32_t i = 0; i < snapshot->items.count; i++) {
        uint32_t parent = snapshot->items.items[i].parent;
        builder->pair[side] = i;
        causes[i] = partners[i] != NONE || parent == NONE ? NONE : causes[parent];
        if (partners[i] != NONE || !reportable[i]) {
            continue;
        }
        if (causes[i] != NONE) {
            diff_add_effect(builder, causes[i],
                            (Consequence){.kind = side == OLD ? EFFECT_REMOVED : EFFECT_ADDED,
                                          .is_below = true});
            continue;
        }
        text_put(&builder->phrase, side == OLD ? " removed" : " added");
        causes[i] = diff_add_cause(builder, side == OLD ? CAUSE_REMOVED : CAUSE_ADDED);
        if (side == OLD) {
            note_cause_on_old_parent(builder, causes[i]);
        }
    }
    heap_free(builder->arena.heap, reportable);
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
                          : builder->diff.matching.partners[OLD][was->parent] != is->parent;
    if (!same_name || (!reparented && strcmp(was->label, is->label) != 0)) {
        text_put(&builder->phrase, same_name ? " renumbered" : " renamed to ");
        if (!same_name) {
            phrase_quote(&builder->phrase, is->label, strlen(is->label));
        }
        diff_add_cause(builder, same_name ? CAUSE_RENUMBERED : CAUSE_RENAMED);
    }
    if (reparented) {
        text_put(&builder->phrase,
                 is->parent == NONE ? " reparented to the top" : " reparented to ");
        if (is->parent != NONE) {
            quote_path(builder, NEW, is->parent);
        }
        uint32_t cause = diff_add_cause(builder, CAUSE_REPARENTED);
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
        phrase_quote(&builder->phrase, id, strlen(id));
    } else {
        text_put(&builder->phrase, "(none)");
    }
}

// An id matters because the entity's key is made from it. A blob shows only the key.
static void compare_ids(DiffBuilder *builder) {
    const Item *was = current_item(builder, OLD);
    const Item *is = current_item(builder, NEW);
    if (either_is_blob(builder)) {
        if (was->listed && is->listed && was->path_key == is->path_key && was->key != is->key) {
            text_put(&builder->phrase, ": its key changed");
            diff_add_cause(builder, CAUSE_ID);
        }
    } else if (was->id && is->id ? strcmp(was->id, is->id) != 0 : was->id != is->id) {
        text_put(&builder->phrase, ": id ");
        quote_id(builder, was->id);
        text_put(&builder->phrase, " -> ");
        quote_id(builder, is->id);
        uint32_t cause = diff_add_cause(builder, CAUSE_ID);
        set_text_value(builder, cause, OLD, was->id);
        set_text_value(builder, cause, NEW, is->id);
    }
}

// Returns whether the usage changed.
static bool compare_usage(DiffBuilder *builder) {
    Usage usages[] = {current_item(builder, OLD)->usage, current_item(builder, NEW)->usage};
    if (either_is_blob(builder) || usages[OLD] == usages[NEW]) {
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
    uint32_t cause = current_candidates(builder)->own = diff_add_cause(builder, CAUSE_USAGE);
    if (changed & (USAGE_DYNAMIC | USAGE_WORLD_SPACE | USAGE_MANUAL_OVERRIDE)) {
        current_candidates(builder)->carrying = cause;
    }
    for (Side side = OLD; side <= NEW; side++) {
        if (usages[side]) {
            usage_add_json(&builder->scratch, usages[side]);
            builder->diff.causes.items[cause].values[side] =
                diff_keep_text(builder, &builder->scratch);
        }
    }
    return true;
}

static void compare_sections(DiffBuilder *builder) {
    uint32_t sections[] = {current_item(builder, OLD)->section,
                           current_item(builder, NEW)->section};
    uint32_t *cause = &current_candidates(builder)->inherited[INHERITED_SECTION];
    const Cause *above = *cause == NONE ? NULL : &builder->diff.causes.items[*cause];
    if (sections[OLD] == sections[NEW]) {
        *cause = NONE;
    } else if (above && matching_item(&builder->diff.matching, NEW, above->items[NEW])->section ==
                            sections[NEW]) {
        diff_add_effect(builder, *cause, (Consequence){.kind = EFFECT_SECTION, .is_below = true});
    } else {
        text_format(&builder->phrase, ": section %u -> %u", sections[OLD], sections[NEW]);
        *cause = diff_add_cause(builder, CAUSE_SECTION);
        for (Side side = OLD; side <= NEW; side++) {
            builder->diff.causes.items[*cause].values[side] =
                arena_format(&builder->arena, "%u", sections[side]);
        }
    }
}

// Only a manual entity can have a Parent that is not its parent in the tree.
static void compare_parents(DiffBuilder *builder, bool reparented) {
    const Matching *matching = &builder->diff.matching;
    uint32_t parents[2];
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
    }
    if (!reparented && parents[OLD] != NONE && parents[NEW] != NONE &&
        matching->partners[OLD][parents[OLD]] != parents[NEW]) {
        text_put(&builder->phrase, ": Parent ");
        quote_path(builder, OLD, parents[OLD]);
        text_put(&builder->phrase, " -> ");
        quote_path(builder, NEW, parents[NEW]);
        diff_add_cause(builder, CAUSE_REPARENTED);
    }
}

static void compare_pair(DiffBuilder *builder) {
    bool reparented = !either_is_nameless(builder) && compare_places(builder);
    compare_ids(builder);
    bool usage_changed = compare_usage(builder);
    compare_poses(builder, reparented);
    bool in_both = outcome_in_blob(current_item(builder, OLD)->outcome) &&
                   outcome_in_blob(current_item(builder, NEW)->outcome);
    if (in_both) {
        compare_sections(builder);
        compare_parents(builder, reparented);
    }
    // If the object enters or leaves the blob, its components are reported only when its usage
    // changed too, since they may then be the reason.
    if (in_both || usage_changed) {
        compare_components(builder, in_both);
    }
}

static void compare_items(DiffBuilder *builder, const uint32_t *additions) {
    const Snapshot *new = builder->diff.matching.sides[NEW];
    for (uint32_t i = 0; i < new->items.count; i++) {
        uint32_t parent = new->items.items[i].parent;
        assert(parent == NONE || parent < i);
        uint32_t below = builder->candidates[i].below;
        builder->candidates[i] = parent == NONE ? no_candidates : builder->candidates[parent];
        builder->candidates[i].own = additions[i];
        builder->candidates[i].below = below;
        // Compare_outcomes passes this down, once all causes are known.
        builder->candidates[i].carrying = NONE;
        builder->pair[OLD] = builder->diff.matching.partners[NEW][i];
        builder->pair[NEW] = i;
        if (builder->pair[OLD] != NONE) {
            compare_pair(builder);
        }
    }
}

Diff diff_snapshots(const Snapshot *old, const Snapshot *new, double tolerance, Heap *heap) {
    DiffBuilder builder = {.diff.matching = match_snapshots(old, new, heap),
                           .arena.heap = heap,
                           .tolerance = tolerance,
                           .candidates = HEAP_NEW(heap, CandidateCauses, new->items.count),
                           .pair = {NONE, NONE},
                           .phrase.heap = heap,
                           .field.heap = heap,
                           .scratch.heap = heap};
    for (size_t i = 0; i < new->items.count; i++) {
        builder.candidates[i] = no_candidates;
    }
    uint32_t rules = NONE;
    if (old->rules != new->rules && !old->is_empty_side && !new->is_empty_side) {
        text_format(&builder.phrase, "Rules: %s -> %s", rules_names[old->rules],
                    rules_names[new->rules]);
        rules = diff_add_cause(&builder, CAUSE_RULES);
        set_text_value(&builder, rules, OLD, rules_names[old->rules]);
        set_text_value(&builder, rules, NEW, rules_names[new->rules]);
    }
    if (either_is_blob(&builder)) {
        find_posed_descendants(&builder);
    }
    heap_free(heap, find_unpaired(&builder, OLD));
    uint32_t *additions = find_unpaired(&builder, NEW);
    compare_items(&builder, additions);
    compare_outcomes(&builder, rules);
    heap_free(heap, additions);
    heap_free(heap, builder.candidates);
    heap_free(heap, builder.posed_descendants);
    heap_destroy(builder.values_heap);
    return builder.diff;
}
