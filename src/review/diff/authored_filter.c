// Decides which differences in what was authored are told.
//
// Data that no baker reads is always told. Data that one reads has been told already if the
// object's entities changed. If they did not, the two values are either two spellings of one, or
// were lost on the way: to a condition, a system, or a type or an object that is only for baking.
#include "bakers/baker.h"
#include "review/diff/authored.h"

static bool has_no_baker(const AuthoredComparer *comparer, Side side) {
    const Str *authoring = comparer->components[side]->authoring;
    return authoring && !map_find(&comparer->sides[side].job->bakers->by_authoring, authoring->id);
}

static bool is_unread_on(const AuthoredComparer *comparer, const DatumPair *pair, Side side) {
    const SavedComponent *component = comparer->components[side];
    if (!pair->outer) {
        return !component->authoring || has_no_baker(comparer, side);
    }
    bool is_unread = has_no_baker(comparer, side);
    for (; pair->outer && !is_unread; pair = pair->outer) {
        const Value *value = datum_json(pair->sides[side]);
        is_unread = map_find(&comparer->sides[side].unread, place_key(value_key_place(value))) ||
                    (!pair->outer->outer && value - component->fields.items >= component->imported);
    }
    return is_unread;
}

static bool is_unread(const AuthoredComparer *comparer, const DatumPair *pair) {
    return (!datum_is_absent(pair->sides[OLD]) && is_unread_on(comparer, pair, OLD)) ||
           (!datum_is_absent(pair->sides[NEW]) && is_unread_on(comparer, pair, NEW));
}

// The type that the current component is baked as, if it is baked as it stands. Else null.
static const Type *authoring_type(const AuthoredComparer *comparer, Side side) {
    const SavedComponent *component = comparer->components[side];
    const Type *type = component && component->authoring
                           ? schema_find(comparer->sides[side].job->schema, component->authoring)
                           : NULL;
    return type && type->is_authoring ? type : NULL;
}

static bool is_for_baking_only(const AuthoredComparer *comparer) {
    const Type *type = authoring_type(comparer, comparer->components[NEW] ? NEW : OLD);
    return type && type->baking_only && !type->core_bit;
}

// One of a component's own fields as its type would store it, with the default if it is left out.
// False if the component is not baked as it stands, or the field holds a reference.
static bool as_stored(AuthoredComparer *comparer, const DatumPair *member, Side side,
                      Value *stored) {
    const Type *type = authoring_type(comparer, side);
    Worker worker = workers_main(&comparer->sides[side].job->workers);
    const Field *field = type ? type_field(type, intern_text(worker.interner, member->key)) : NULL;
    if (!field || !type->defaults || field->holds & HOLDS_REFERENCE) {
        return false;
    }
    const Value *written = datum_json(member->sides[side]);
    Value object = value_from_items(VALUE_OBJECT, written, written != NULL, (Place){0});
    worker.diags = &(Diags){.arena = worker.arena};
    array_reserve(comparer->builder->heap, &comparer->encoded, type->size);
    char *bytes = comparer->encoded.items;
    memcpy(bytes + field->offset, (const char *)type->defaults + field->offset,
           field->is_list ? sizeof(const List *) : field->element_size);
    encode_update(&(Encoder){.worker = &worker}, type, written ? &object : NULL, bytes);
    *stored =
        decode_field(field, bytes + field->offset, true, (Place){0}, worker.arena, worker.interner);
    return true;
}

// Whether the component's own field that holds the pair is stored alike on both sides.
static bool is_stored_alike(AuthoredComparer *comparer, const DatumPair *pair) {
    while (pair->outer->outer) {
        pair = pair->outer;
    }
    Value stored[2];
    if (comparer->encoded_field != pair->key) { // a long list may have many differences
        comparer->encoded_field = pair->key;
        comparer->encodes_alike =
            as_stored(comparer, pair, OLD, &stored[OLD]) &&
            as_stored(comparer, pair, NEW, &stored[NEW]) &&
            pair_is_same(&comparer->values, &(DatumPair){.sides = {datum_of_json(&stored[OLD]),
                                                                   datum_of_json(&stored[NEW])}});
    }
    return comparer->encodes_alike;
}

static bool name_one_object(AuthoredComparer *comparer, const DatumPair *pair) {
    const DiffBuilder *builder = comparer->builder;
    uint32_t targets[2];
    for (Side side = OLD; side <= NEW; side++) {
        const World *world = comparer->sides[side].job->result.world;
        Found found =
            finder_find(&comparer->sides[side].finder, world->objects[builder->pair[side]],
                        datum_text(pair->sides[side]));
        targets[side] = found.object == NONE ? NONE : world->entities[found.object];
    }
    return targets[OLD] != NONE && targets[NEW] != NONE &&
           builder->matching.partners[OLD][targets[OLD]] == targets[NEW];
}

static bool are_equal_as_floats(const Value *was, const Value *is) {
    if (was->kind == VALUE_ARRAY && is->kind == VALUE_ARRAY) {
        bool same = was->count == is->count;
        for (uint32_t i = 0; same && i < was->count; i++) {
            same = are_equal_as_floats(&was->items[i], &is->items[i]);
        }
        return same;
    }
    Value from;
    Value to;
    return value_as_number(was, &from) && value_as_number(is, &to) &&
           (from.kind == VALUE_INTEGER && to.kind == VALUE_INTEGER
                ? value_compare_numbers(&from, &to) == 0
                : (float)value_double(&from) == (float)value_double(&to));
}

// For two values that a baker has read. With `reaches_blob`, the blob would most likely have shown
// a real change, so what is written in another form, or left to a default, is taken to be the same.
static bool is_only_spelling(AuthoredComparer *comparer, const DatumPair *pair, bool reaches_blob) {
    if (!pair->outer) { // a whole component has come or gone
        return false;
    }
    if (is_stored_alike(comparer, pair)) {
        return true;
    }
    if (pair_is_one_sided(pair)) {
        return reaches_blob;
    }
    const Value *was = datum_json(pair->sides[OLD]);
    const Value *is = datum_json(pair->sides[NEW]);
    if (are_equal_as_floats(was, is)) {
        return true;
    }
    if (was->kind == VALUE_STRING && is->kind == VALUE_STRING) {
        return !comparer->is_saved &&
               ((reaches_blob &&
                 keyword_is(was->string->text, was->string->length, is->string->text)) ||
                name_one_object(comparer, pair));
    }
    return reaches_blob && datum_kind(pair->sides[OLD]) != datum_kind(pair->sides[NEW]);
}

// Whether the object has a cause already that this difference may be the reason for.
static bool shows_in_a_cause(const AuthoredComparer *comparer, const DatumPair *pair) {
    bool is_entity = outcome_in_blob(current_item(comparer->builder, OLD)->outcome) ||
                     outcome_in_blob(current_item(comparer->builder, NEW)->outcome);
    return was_told(comparer, KIND_BIT(CAUSE_COMPONENT) | KIND_BIT(CAUSE_VALUE) |
                                  (is_entity ? KIND_BIT(CAUSE_USAGE) : 0) |
                                  (pair->outer ? 0 : KIND_BIT(CAUSE_OUTCOME)));
}

bool is_to_be_told(AuthoredComparer *comparer, const DatumPair *pair) {
    // In a scene file, a null is the same as leaving the key out.
    if (!comparer->is_saved && value_absent(datum_json(pair->sides[OLD])) &&
        value_absent(datum_json(pair->sides[NEW]))) {
        return false;
    }
    if (is_unread(comparer, pair)) {
        return true;
    }
    if (is_for_baking_only(comparer)) {
        return !is_only_spelling(comparer, pair, false);
    }
    return !shows_in_a_cause(comparer, pair) &&
           !is_only_spelling(comparer, pair, in_both_blobs(comparer->builder));
}
