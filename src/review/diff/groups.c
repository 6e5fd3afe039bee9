#include "review/diff/groups.h"

#include "base/hash.h"

enum { FEWEST_FOLDED = 4 };

static uint64_t fold_key(const Cause *cause) {
    bool has_object = cause->paths[cause_side(cause)] != NULL;
    return has_object ? hash_text(cause->phrase, map_pair(cause->kind, cause->baked))
                      : (uintptr_t)cause;
}

static int by_size(const void *left, const void *right) {
    const EffectGroup *a = left;
    const EffectGroup *b = right;
    int order = a->what.on_itself - b->what.on_itself;
    order = order ? order : compare_u64(b->objects.count, a->objects.count);
    return order ? order : compare_u64(a->order, b->order);
}

// A linear search will do, since a heading has only as many groups as there are consequences.
static void add_effects(Heading *heading, const Cause *cause, Heap *heap) {
    for (const Effect *effect = cause->effects; effect; effect = effect->next) {
        uint32_t group = 0;
        while (group < heading->groups.count && memcmp(&heading->groups.items[group].what,
                                                       &effect->what, sizeof effect->what) != 0) {
            group++;
        }
        if (group == heading->groups.count) {
            array_push(heap, &heading->groups, (EffectGroup){.what = effect->what, .order = group});
        }
        array_push(heap, &heading->groups.items[group].objects, effect->path);
    }
}

Headings causes_outline(const Causes *causes, bool fold, Heap *heap) {
    Headings headings = {0};
    Map counts = {.heap = heap};
    Map folded = {.heap = heap};
    for (size_t i = 0; fold && i < causes->count; i++) {
        map_insert(&counts, fold_key(&causes->items[i]), NULL)->index++;
    }
    for (size_t i = 0; i < causes->count; i++) {
        const Cause *cause = &causes->items[i];
        bool added = true;
        uint64_t own = 0;
        uint64_t *index = fold && map_index(&counts, fold_key(cause)) >= FEWEST_FOLDED
                              ? &map_insert(&folded, fold_key(cause), &added)->index
                              : &own;
        if (added) {
            *index = headings.count;
            array_push(heap, &headings, (Heading){.cause = cause});
        }
        assert(*index < headings.count);
        Heading *heading = &headings.items[*index];
        array_push(heap, &heading->objects, cause->paths[cause_side(cause)]);
        add_effects(heading, cause, heap);
    }
    for (size_t i = 0; i < headings.count; i++) {
        array_sort(&headings.items[i].groups, by_size);
    }
    return headings;
}

void cause_add_predicate(const Cause *cause, Text *text) {
    text_put(text, cause->phrase);
    if (cause->kind == CAUSE_TYPE) {
        text_format(text, "; %u %s it, and games must be rebuilt", cause->entities,
                    cause->entities == 1 ? "entity has" : "entities have");
    }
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
    } else if (what.kind == EFFECT_FIELD) {
        text_format(text, "%s one of them", is);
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
