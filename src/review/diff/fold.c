// A newer editor adds and drops fields on every component of a class. Each such field is one cause.
#include "base/hash.h"
#include "review/diff/builder.h"

typedef struct FoldedField {
    uint32_t count;
    uint32_t cause;    // NONE until it is made
    const char *value; // null unless all that have the field have the same in it
} FoldedField;

static Side side_with_field(const Cause *cause) {
    return cause->values[NEW] ? NEW : OLD;
}

static uint64_t key_of_field(const DiffBuilder *builder, const OneSidedField *field) {
    return hash_text(field->name, side_with_field(cause_at(builder, field->cause)));
}

// A new field that only some components have, with several values, is more likely someone's edits.
// Then only those with the same value are folded. Returns the group of each field.
static FoldedField **find_groups(DiffBuilder *builder, const OneSidedField *fields, size_t count,
                                 const Map *component_counts) {
    Map totals = {.heap = builder->heap};
    for (size_t i = 0; i < count; i++) {
        map_insert(&totals, key_of_field(builder, &fields[i]), NULL)->index++;
    }
    Map by_key = {.heap = builder->heap};
    Arena arena = {.heap = builder->heap};
    FoldedField **groups = HEAP_NEW(builder->heap, FoldedField *, count);
    for (size_t i = 0; i < count; i++) {
        const Cause *cause = cause_at(builder, fields[i].cause);
        const char *value = cause->values[side_with_field(cause)];
        uint64_t key = key_of_field(builder, &fields[i]);
        bool folds_whole =
            side_with_field(cause) == OLD ||
            map_index(&totals, key) >= map_index(component_counts, fields[i].component);
        MapValue *slot = map_insert(&by_key, folds_whole ? key : hash_text(value, key), NULL);
        if (!slot->pointer) {
            slot->pointer = arena_copy(&arena, &(FoldedField){0, NONE, value}, sizeof(FoldedField));
        }
        FoldedField *group = groups[i] = slot->pointer;
        group->count++;
        group->value = group->value && strcmp(group->value, value) == 0 ? value : NULL;
    }
    return groups;
}

static const char *describe_field(DiffBuilder *builder, const char *name, Side side,
                                  const char *value) {
    phrase_quote(&builder->phrase, name);
    text_put(&builder->phrase, side == NEW ? " added" : " removed");
    if (side == NEW && value) {
        text_put(&builder->phrase, " as ");
        phrase_quote(&builder->phrase, value);
    }
    return diff_keep_text(builder, &builder->phrase);
}

static uint32_t add_folded_cause(DiffBuilder *builder, const OneSidedField *first,
                                 const char *value) {
    Cause member = *cause_at(builder, first->cause);
    builder->pair[OLD] = builder->pair[NEW] = NONE;
    uint32_t index = diff_add_cause(builder, CAUSE_FIELD, false);
    Cause *cause = cause_at(builder, index);
    cause->items[NEW] = member.items[NEW];
    cause->field = first->name;
    cause->values[side_with_field(&member)] = value;
    cause->phrase = cause->field_phrase = member.field_phrase;
    return index;
}

void fold_one_sided_fields(DiffBuilder *builder, const OneSidedField *fields, size_t count,
                           const Map *component_counts) {
    FoldedField **groups = find_groups(builder, fields, count, component_counts);
    for (size_t i = 0; i < count; i++) {
        FoldedField *group = groups[i];
        Cause *member = cause_at(builder, fields[i].cause);
        uint32_t item = member->items[NEW];
        if (group->cause == NONE) {
            member->field_phrase =
                describe_field(builder, fields[i].name, side_with_field(member), group->value);
        }
        if (group->count == 1) {
            continue;
        }
        if (group->cause == NONE) {
            group->cause = add_folded_cause(builder, &fields[i], group->value);
        }
        builder->causes.items[fields[i].cause].only_if_baked = true;
        const Effect *last = builder->causes.items[group->cause].last_effect;
        // An object with the field in each item of a list counts once.
        if (item != NONE && (!last || last->path != item_path(builder, NEW, item))) {
            select_pair(builder, item);
            diff_add_effect(builder, group->cause, (Consequence){.kind = EFFECT_FIELD});
        }
    }
}
