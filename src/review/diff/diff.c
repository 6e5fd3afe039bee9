// Goes down the new tree, noting each object's own changes as causes. Outcomes are compared last,
// when it is known what changed above and below each object.
#include "review/diff/differ.h"
#include "json/print.h"

static const Blame no_blame = {NONE, NONE, NONE, {NONE, NONE, NONE, NONE}, NONE, NONE};

void phrase_quote(Text *phrase, const char *text, size_t length) {
    text_put(phrase, QUOTE_OPEN);
    text_printable(phrase, text, length);
    text_put(phrase, QUOTE_CLOSE);
}

const char *differ_keep(Differ *differ, Text *text) {
    const char *kept = arena_text(&differ->arena, text_string(text), text->length);
    text->length = 0;
    return kept;
}

uint32_t differ_add_cause(Differ *differ, CauseKind kind) {
    array_push(differ->arena.heap, &differ->diff.causes,
               (Cause){.kind = kind,
                       .items = {differ->pair[OLD], differ->pair[NEW]},
                       .phrase = differ_keep(differ, &differ->phrase)});
    return (uint32_t)differ->diff.causes.count - 1;
}

void differ_add_effect(Differ *differ, uint32_t cause, Consequence what) {
    array_push(differ->arena.heap, &differ->diff.effects,
               (Effect){cause, what, differ->pair[effect_side(what)]});
}

// `text` may be null.
static void set_text_value(Differ *differ, uint32_t cause, Side side, const char *text) {
    if (text) {
        json_string(&differ->scratch, text, strlen(text));
        differ->diff.causes.items[cause].values[side] = differ_keep(differ, &differ->scratch);
    }
}

static void quote_path(Differ *differ, Side side, uint32_t item) {
    snapshot_add_path(differ->diff.matching.sides[side], item, &differ->scratch);
    phrase_quote(&differ->phrase, differ->scratch.data, differ->scratch.length);
    differ->scratch.length = 0;
}

static bool either_is_blob(const Differ *differ) {
    return differ->diff.matching.sides[OLD]->is_blob || differ->diff.matching.sides[NEW]->is_blob;
}

static bool either_is_nameless(const Differ *differ) {
    return differ->diff.matching.sides[OLD]->nameless || differ->diff.matching.sides[NEW]->nameless;
}

// Blames a cause for what may happen to the old parent of an object that has left it.
static void blame_old_parent(Differ *differ, uint32_t cause) {
    uint32_t parent = differ_item(differ, OLD)->parent;
    parent = parent == NONE ? NONE : differ->diff.matching.partners[OLD][parent];
    if (parent != NONE) {
        differ->blames[parent].below = MIN(differ->blames[parent].below, cause);
    }
}

// The objects that are on one side only. Returns, for each item of that side, the cause.
static uint32_t *find_unpaired(Differ *differ, Side side) {
    const Snapshot *snapshot = differ->diff.matching.sides[side];
    const uint32_t *partners = differ->diff.matching.partners[side];
    uint32_t *causes = HEAP_NEW(differ->arena.heap, uint32_t, snapshot->items.count);
    // A blob cannot say whether it has an object that is no entity, unless that is part of a path.
    bool *counts = HEAP_NEW(differ->arena.heap, bool, snapshot->items.count);
    for (size_t i = snapshot->items.count; i-- > 0;) {
        const Item *item = &snapshot->items.items[i];
        counts[i] |= outcome_in_blob(item->outcome) || !either_is_blob(differ);
        if (counts[i] && item->parent != NONE && !either_is_nameless(differ)) {
            counts[item->parent] = true;
        }
    }
    differ->pair[!side] = NONE;
    for (uint32_t i = 0; i < snapshot->items.count; i++) {
        uint32_t parent = snapshot->items.items[i].parent;
        differ->pair[side] = i;
        causes[i] = partners[i] != NONE || parent == NONE ? NONE : causes[parent];
        if (partners[i] != NONE || !counts[i]) {
            continue;
        }
        if (causes[i] != NONE) {
            differ_add_effect(differ, causes[i],
                              (Consequence){.kind = side == OLD ? EFFECT_REMOVED : EFFECT_ADDED,
                                            .is_below = true});
            continue;
        }
        text_put(&differ->phrase, side == OLD ? " removed" : " added");
        causes[i] = differ_add_cause(differ, side == OLD ? CAUSE_REMOVED : CAUSE_ADDED);
        if (side == OLD) {
            blame_old_parent(differ, causes[i]);
        }
    }
    heap_free(differ->arena.heap, counts);
    return causes;
}

// True if it was reparented.
static bool compare_places(Differ *differ) {
    const Item *was = differ_item(differ, OLD);
    const Item *is = differ_item(differ, NEW);
    size_t length = label_name_length(is->label);
    bool same_name =
        length == label_name_length(was->label) && memcmp(was->label, is->label, length) == 0;
    bool reparented = was->parent == NONE || is->parent == NONE
                          ? was->parent != is->parent
                          : differ->diff.matching.partners[OLD][was->parent] != is->parent;
    if (!same_name || (!reparented && strcmp(was->label, is->label) != 0)) {
        text_put(&differ->phrase, same_name ? " renumbered" : " renamed to ");
        if (!same_name) {
            phrase_quote(&differ->phrase, is->label, strlen(is->label));
        }
        differ_add_cause(differ, same_name ? CAUSE_RENUMBERED : CAUSE_RENAMED);
    }
    if (reparented) {
        text_put(&differ->phrase,
                 is->parent == NONE ? " reparented to the top" : " reparented to ");
        if (is->parent != NONE) {
            quote_path(differ, NEW, is->parent);
        }
        uint32_t cause = differ_add_cause(differ, CAUSE_REPARENTED);
        Blame *blame = differ_blame(differ);
        blame->own = blame->carriage = cause;
        for (InheritedTags heritage = 0; heritage < HERITAGE_COUNT; heritage++) {
            blame->heritage[heritage] = cause;
        }
        blame_old_parent(differ, cause);
    }
    return reparented;
}

static void quote_id(Differ *differ, const char *id) {
    if (id) {
        phrase_quote(&differ->phrase, id, strlen(id));
    } else {
        text_put(&differ->phrase, "(none)");
    }
}

// An id matters because the entity's key is made from it. A blob shows only the key.
static void compare_ids(Differ *differ) {
    const Item *was = differ_item(differ, OLD);
    const Item *is = differ_item(differ, NEW);
    if (either_is_blob(differ)) {
        if (was->listed && is->listed && was->path_key == is->path_key && was->key != is->key) {
            text_put(&differ->phrase, ": its key changed");
            differ_add_cause(differ, CAUSE_ID);
        }
    } else if (was->id && is->id ? strcmp(was->id, is->id) != 0 : was->id != is->id) {
        text_put(&differ->phrase, ": id ");
        quote_id(differ, was->id);
        text_put(&differ->phrase, " -> ");
        quote_id(differ, is->id);
        uint32_t cause = differ_add_cause(differ, CAUSE_ID);
        set_text_value(differ, cause, OLD, was->id);
        set_text_value(differ, cause, NEW, is->id);
    }
}

// True if it changed.
static bool compare_usage(Differ *differ) {
    Usage usages[] = {differ_item(differ, OLD)->usage, differ_item(differ, NEW)->usage};
    if (either_is_blob(differ) || usages[OLD] == usages[NEW]) {
        return false;
    }
    Usage changed = (usages[OLD] ^ usages[NEW]) & USAGE_FLAGS;
    const char *separator = ": ";
    for (Side side = OLD; side <= NEW; side++) {
        Usage only = usages[side] & (changed ? changed : USAGE_REQUESTED);
        if (only) {
            text_format(&differ->phrase, "%s%s", separator, side == OLD ? "no longer " : "now ");
            text_put(&differ->phrase, changed ? "" : "requested with ");
            usage_add_text(&differ->phrase, only);
            separator = ", ";
        }
    }
    uint32_t cause = differ_blame(differ)->own = differ_add_cause(differ, CAUSE_USAGE);
    if (changed & (USAGE_DYNAMIC | USAGE_WORLD_SPACE | USAGE_MANUAL_OVERRIDE)) {
        differ_blame(differ)->carriage = cause;
    }
    for (Side side = OLD; side <= NEW; side++) {
        if (usages[side]) {
            usage_add_json(&differ->scratch, usages[side]);
            differ->diff.causes.items[cause].values[side] = differ_keep(differ, &differ->scratch);
        }
    }
    return true;
}

static void compare_sections(Differ *differ) {
    uint32_t sections[] = {differ_item(differ, OLD)->section, differ_item(differ, NEW)->section};
    uint32_t *cause = &differ_blame(differ)->heritage[HERITAGE_SECTION];
    const Cause *above = *cause == NONE ? NULL : &differ->diff.causes.items[*cause];
    if (sections[OLD] == sections[NEW]) {
        *cause = NONE;
    } else if (above && matching_item(&differ->diff.matching, NEW, above->items[NEW])->section ==
                            sections[NEW]) {
        differ_add_effect(differ, *cause, (Consequence){.kind = EFFECT_SECTION, .is_below = true});
    } else {
        text_format(&differ->phrase, ": section %u -> %u", sections[OLD], sections[NEW]);
        *cause = differ_add_cause(differ, CAUSE_SECTION);
        for (Side side = OLD; side <= NEW; side++) {
            differ->diff.causes.items[*cause].values[side] =
                arena_format(&differ->arena, "%u", sections[side]);
        }
    }
}

// Only a manual entity can have a Parent that is not its parent in the tree.
static void compare_parents(Differ *differ, bool reparented) {
    const Matching *matching = &differ->diff.matching;
    uint32_t parents[2];
    for (Side side = OLD; side <= NEW; side++) {
        const Item *item = differ_item(differ, side);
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
        text_put(&differ->phrase, ": Parent ");
        quote_path(differ, OLD, parents[OLD]);
        text_put(&differ->phrase, " -> ");
        quote_path(differ, NEW, parents[NEW]);
        differ_add_cause(differ, CAUSE_REPARENTED);
    }
}

static void compare_pair(Differ *differ) {
    bool reparented = !either_is_nameless(differ) && compare_places(differ);
    compare_ids(differ);
    bool other_usage = compare_usage(differ);
    compare_poses(differ, reparented);
    bool in_both = outcome_in_blob(differ_item(differ, OLD)->outcome) &&
                   outcome_in_blob(differ_item(differ, NEW)->outcome);
    if (in_both) {
        compare_sections(differ);
        compare_parents(differ, reparented);
    }
    // Of one that comes or goes, the components are news only if they are why.
    if (in_both || other_usage) {
        compare_components(differ, in_both);
    }
}

static void compare_items(Differ *differ, const uint32_t *additions) {
    const Snapshot *new = differ->diff.matching.sides[NEW];
    for (uint32_t i = 0; i < new->items.count; i++) {
        uint32_t parent = new->items.items[i].parent;
        uint32_t below = differ->blames[i].below;
        differ->blames[i] = parent == NONE ? no_blame : differ->blames[parent];
        differ->blames[i].own = additions[i];
        differ->blames[i].below = below;
        differ->blames[i].carriage = NONE; // inherited later, when all such causes are known
        differ->pair[OLD] = differ->diff.matching.partners[NEW][i];
        differ->pair[NEW] = i;
        if (differ->pair[OLD] != NONE) {
            compare_pair(differ);
        }
    }
}

Diff diff_snapshots(const Snapshot *old, const Snapshot *new, double tolerance, Heap *heap) {
    Differ differ = {.diff.matching = match_snapshots(old, new, heap),
                     .arena.heap = heap,
                     .tolerance = tolerance,
                     .blames = HEAP_NEW(heap, Blame, new->items.count),
                     .pair = {NONE, NONE},
                     .phrase.heap = heap,
                     .field.heap = heap,
                     .scratch.heap = heap};
    for (size_t i = 0; i < new->items.count; i++) {
        differ.blames[i] = no_blame;
    }
    uint32_t rules = NONE;
    if (old->rules != new->rules && !old->is_empty_side && !new->is_empty_side) {
        text_format(&differ.phrase, "Rules: %s -> %s", rules_names[old->rules],
                    rules_names[new->rules]);
        rules = differ_add_cause(&differ, CAUSE_RULES);
        set_text_value(&differ, rules, OLD, rules_names[old->rules]);
        set_text_value(&differ, rules, NEW, rules_names[new->rules]);
    }
    if (either_is_blob(&differ)) {
        find_witnesses(&differ);
    }
    heap_free(heap, find_unpaired(&differ, OLD));
    uint32_t *additions = find_unpaired(&differ, NEW);
    compare_items(&differ, additions);
    compare_outcomes(&differ, rules);
    heap_free(heap, additions);
    heap_free(heap, differ.blames);
    heap_free(heap, differ.witnesses);
    heap_destroy(differ.values_heap);
    return differ.diff;
}
