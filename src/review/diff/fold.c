// A newer editor adds and drops fields on every component of a class. Each such field is one cause.
#include "base/hash.h"
#include "review/diff/builder.h"

typedef struct FoldedField {
    uint32_t count;
    uint32_t cause; // NONE until it is made
    bool one_value; // all that have the field have the same in it
    const char *value;
} FoldedField;

static const char *value_of(const Cause *cause) {
    return cause->values[NEW] ? cause->values[NEW] : cause->values[OLD];
}

static uint64_t key_of_field(const DiffBuilder *builder, const OneSidedField *field) {
    return hash_text(field->name, cause_at(builder, field->cause)->values[NEW] != NULL);
}

static uint32_t add_folded_cause(DiffBuilder *builder, const OneSidedField *first,
                                 const FoldedField *folded) {
    Side side = cause_at(builder, first->cause)->values[NEW] ? NEW : OLD;
    phrase_quote(&builder->phrase, first->name);
    text_put(&builder->phrase, side == NEW ? " added" : " removed");
    if (side == NEW && folded->one_value) {
        text_put(&builder->phrase, " as ");
        phrase_quote(&builder->phrase, folded->value);
    }
    builder->pair[OLD] = builder->pair[NEW] = NONE;
    uint32_t index = diff_add_cause(builder, CAUSE_FIELD, false);
    cause_at(builder, index)->items[NEW] = cause_at(builder, first->cause)->items[NEW];
    cause_at(builder, index)->field = first->name;
    cause_at(builder, index)->values[side] = folded->one_value ? folded->value : NULL;
    return index;
}

void fold_one_sided_fields(DiffBuilder *builder, const OneSidedField *fields, size_t count,
                           const Map *component_counts) {
    Map totals = {.heap = builder->heap};
    for (size_t i = 0; i < count; i++) {
        map_insert(&totals, key_of_field(builder, &fields[i]), NULL)->index++;
    }
    // A new field that only some components have, with several values, is more likely someone's
    // edits. Then only those with the same value are folded.
    Map by_key = {.heap = builder->heap};
    FoldedField **groups = HEAP_NEW(builder->heap, FoldedField *, count);
    Arena arena = {.heap = builder->heap};
    for (size_t i = 0; i < count; i++) {
        const Cause *cause = cause_at(builder, fields[i].cause);
        uint64_t key = key_of_field(builder, &fields[i]);
        bool folds_whole =
            !cause->values[NEW] ||
            map_index(&totals, key) >= map_index(component_counts, fields[i].component);
        MapValue *slot =
            map_insert(&by_key, folds_whole ? key : hash_text(value_of(cause), key), NULL);
        if (!slot->pointer) {
            FoldedField first = {.cause = NONE, .one_value = true, .value = value_of(cause)};
            slot->pointer = arena_copy(&arena, &first, sizeof first);
        }
        groups[i] = slot->pointer;
        groups[i]->count++;
        groups[i]->one_value &= strcmp(groups[i]->value, value_of(cause)) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (groups[i]->count == 1) {
            continue;
        }
        if (groups[i]->cause == NONE) {
            groups[i]->cause = add_folded_cause(builder, &fields[i], groups[i]);
        }
        builder->causes.items[fields[i].cause].only_if_baked = true;
        uint32_t item = cause_at(builder, fields[i].cause)->items[NEW];
        const Effect *last = builder->causes.items[groups[i]->cause].last_effect;
        // An object with the field in each item of a list counts once.
        if (item != NONE && (!last || last->path != item_path(builder, NEW, item))) {
            select_pair(builder, item);
            diff_add_effect(builder, groups[i]->cause, (Consequence){.kind = EFFECT_FIELD});
        }
    }
}
