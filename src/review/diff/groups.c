#include "review/diff/groups.h"

#include "base/hash.h"

enum { FEWEST_FOLDED = 4 };

Side cause_side(const Cause *cause) {
    return cause->kind == CAUSE_REMOVED || cause->kind == CAUSE_RENAMED ||
                   cause->kind == CAUSE_REPARENTED || cause->kind == CAUSE_RENUMBERED
               ? OLD
               : NEW;
}

static void list_append(IndexList *list, uint32_t *next, uint32_t member) {
    if (list->count++ == 0) {
        list->first = member;
    } else {
        next[list->last] = member;
    }
    list->last = member;
    next[member] = NONE;
}

// The rules come first and removals next; the rest go by their place in the new scene.
static uint32_t rank_of(const Cause *cause) {
    return cause->items[NEW] == NONE ? 0 : cause->items[NEW] + 1;
}

// The indices of the causes, sorted by rank with a counting sort, which is stable.
static uint32_t *causes_in_order(const Diff *diff, Heap *heap) {
    size_t ranks = diff->matching.sides[NEW]->items.count + 1;
    uint32_t *starts = HEAP_NEW(heap, uint32_t, ranks + 1);
    uint32_t *order = HEAP_NEW(heap, uint32_t, diff->causes.count);
    for (size_t i = 0; i < diff->causes.count; i++) {
        starts[rank_of(&diff->causes.items[i]) + 1]++;
    }
    for (size_t rank = 1; rank < ranks; rank++) {
        starts[rank] += starts[rank - 1];
    }
    for (uint32_t i = 0; i < diff->causes.count; i++) {
        order[starts[rank_of(&diff->causes.items[i])]++] = i;
    }
    heap_free(heap, starts);
    return order;
}

static uint64_t fold_key(const Cause *cause) {
    return hash_text(cause->phrase, cause->kind);
}

// Makes the headings, and returns the index of the heading of each cause.
static uint32_t *make_headings(Outline *outline, const Diff *diff, bool fold, Heap *heap) {
    const uint32_t *order = causes_in_order(diff, heap);
    uint32_t *heading_of = HEAP_NEW(heap, uint32_t, diff->causes.count);
    array_reserve(heap, &outline->headings, 1);
    Map counts = {.heap = heap};
    Map headings = {.heap = heap};
    for (size_t i = 0; fold && i < diff->causes.count; i++) {
        map_insert(&counts, fold_key(&diff->causes.items[i]), NULL)->index++;
    }
    for (size_t i = 0; i < diff->causes.count; i++) {
        uint64_t key = fold_key(&diff->causes.items[order[i]]);
        bool added = true;
        uint64_t own = 0;
        uint64_t *heading = fold && map_index(&counts, key) >= FEWEST_FOLDED
                                ? &map_insert(&headings, key, &added)->index
                                : &own;
        if (added) {
            *heading = outline->headings.count;
            array_push(heap, &outline->headings, (Heading){.first_group = NONE});
        }
        heading_of[order[i]] = (uint32_t)*heading;
        list_append(&outline->headings.items[*heading].causes, outline->next_cause, order[i]);
    }
    return heading_of;
}

// Inserts a group into its heading's list. A linear search will do, since a heading has only as
// many groups as there are distinct consequences.
static void insert_by_size(Outline *outline, uint32_t heading, uint32_t group) {
    EffectGroup *groups = outline->groups.items;
    uint32_t *link = &outline->headings.items[heading].first_group;
    while (
        *link != NONE && !groups[*link].on_itself &&
        (groups[group].on_itself || groups[*link].effects.count >= groups[group].effects.count)) {
        link = &groups[*link].next;
    }
    groups[group].next = *link;
    *link = group;
}

Outline diff_outline(const Diff *diff, bool fold, Heap *heap) {
    Outline outline = {.next_cause = HEAP_NEW(heap, uint32_t, diff->causes.count),
                       .next_effect = HEAP_NEW(heap, uint32_t, diff->effects.count)};
    const uint32_t *heading_of = make_headings(&outline, diff, fold, heap);
    Map groups = {.heap = heap};
    Indices owners = {0}; // the heading of each group
    array_reserve(heap, &outline.groups, 1);
    for (uint32_t i = 0; i < diff->effects.count; i++) {
        const Effect *effect = &diff->effects.items[i];
        uint32_t heading = heading_of[effect->cause];
        bool on_itself = effect->what.kind != EFFECT_REMOVED &&
                         diff->causes.items[effect->cause].items[NEW] == effect->item;
        bool added = false;
        MapValue *group = map_insert(
            &groups, hash_bytes(&effect->what, sizeof effect->what, map_pair(heading, on_itself)),
            &added);
        if (added) {
            group->index = outline.groups.count;
            array_push(heap, &outline.groups,
                       (EffectGroup){.what = effect->what, .on_itself = on_itself, .next = NONE});
            array_push(heap, &owners, heading);
        }
        list_append(&outline.groups.items[group->index].effects, outline.next_effect, i);
    }
    for (uint32_t group = 0; group < owners.count; group++) {
        insert_by_size(&outline, owners.items[group], group);
    }
    return outline;
}

void put_core_names(unsigned bits, const char *between, const char *last, Text *text) {
    static const CoreType order[] = {
        CORE_PARENT,         CORE_LOCAL_TRANSFORM, CORE_POST_TRANSFORM_MATRIX,
        CORE_LOCAL_TO_WORLD, CORE_STATIC,          CORE_DISABLED,
        CORE_PREFAB};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (bits & CORE_BIT(order[i])) {
            bits &= ~CORE_BIT(order[i]);
            text_put(text, core_names[order[i]]);
            text_put(text, !bits ? "" : bits & (bits - 1) ? between : last);
        }
    }
}

void consequence_describe(Consequence what, bool many, Text *text) {
    const char *s = many ? "" : "s";
    const char *is = many ? "are" : "is";
    if (what.kind == EFFECT_FOLLOWS) {
        text_format(text, "follow%s", s);
    } else if (what.kind == EFFECT_ADDED || what.kind == EFFECT_REMOVED) {
        text_format(text, "%s %s", is, what.kind == EFFECT_ADDED ? "added" : "removed");
    } else if (what.kind == EFFECT_SECTION) {
        text_format(text, "change%s section", s);
    } else if (what.gained || what.lost) {
        if (what.lost) {
            text_format(text, "lose%s ", s);
            put_core_names(what.lost, ", ", " and ", text);
        }
        if (what.gained) {
            text_format(text, "%sgain%s ", what.lost ? ", and " : "", s);
            put_core_names(what.gained, ", ", " and ", text);
        }
    } else if (!outcome_in_blob(what.outcomes[OLD]) && outcome_in_blob(what.outcomes[NEW])) {
        text_format(text, "%s now in the blob, as %s", is, outcome_names[what.outcomes[NEW]]);
    } else {
        text_format(text, "%s now %s", is, outcome_names[what.outcomes[NEW]]);
    }
}
