// Compares what two scenes' authors wrote, and tells what does not reach the blob.
//
// Data that no baker reads is always told. Data that one reads has been told already if the
// object's entities changed. If they did not, the two values are either two spellings of one, or
// were lost on the way: to a condition, a system, or a type or an object that is only for baking.
#include "bakers/baker.h"
#include "base/hash.h"
#include "inspect/values.h"
#include "review/diff/builder.h"
#include "scene/reference.h"
#include "json/print.h"

typedef struct AuthoredSide {
    Job *job;
    Map unread; // by the places of their keys: the fields that bakers passed over
    Finder finder;
    ARRAY(SavedComponent) written; // the current object's, if it has no `saved` ones
} AuthoredSide;

typedef struct AuthoredComparer {
    DiffBuilder *builder;
    Comparer values;
    Arena arena;
    AuthoredSide sides[2];
    uint16_t *told; // for each new item, a bit for each CauseKind that it has already

    bool is_saved;                       // the current components are as an editor saved them
    const SavedComponent *components[2]; // either may be null
    const char *encoded_field;           // of those, that is_stored_alike last looked at
    bool encodes_alike;                  // and its answer

    ARRAY(OneSidedField) one_sided;
    Map component_counts;
} AuthoredComparer;

#define KIND_BIT(kind) (1U << ((kind)-CAUSE_ADDED))

static uint64_t place_key(Place place) {
    return map_pair(place.source, place.offset);
}

static bool was_told(const AuthoredComparer *comparer, unsigned kinds) {
    return comparer->told[comparer->builder->pair[NEW]] & kinds;
}

// What happens to an additional entity comes from its owner's components.
static uint16_t *find_told(const DiffBuilder *builder) {
    uint16_t *told = HEAP_NEW(builder->heap, uint16_t, side_snapshot(builder, NEW)->items.count);
    for (uint32_t i = 0; i < builder->causes.count; i++) {
        const Cause *cause = cause_at(builder, i);
        Side side = cause->items[NEW] == NONE ? OLD : NEW;
        if (cause->items[side] == NONE) {
            continue;
        }
        const Item *item = matching_item(&builder->matching, side, cause->items[side]);
        uint32_t owner = item->label[0] != MARK_ADDITIONAL ? NONE
                         : side == NEW                     ? item->parent
                                       : builder->matching.partners[OLD][item->parent];
        if (owner != NONE && cause->kind != CAUSE_MOVED) {
            told[owner] |= KIND_BIT(CAUSE_COMPONENT);
        } else if (side == NEW) {
            told[cause->items[NEW]] |= (uint16_t)KIND_BIT(cause->kind);
        }
    }
    return told;
}

// ---- What becomes of a value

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
    if (!field || field->holds & HOLDS_ENTITY) {
        return false;
    }
    const Value *written = datum_json(member->sides[side]);
    Value object = value_from_items(VALUE_OBJECT, written, written != NULL, (Place){0});
    worker.diags = &(Diags){.arena = worker.arena};
    const char *bytes = encode_over(&(Encoder){.worker = &worker}, type, written ? &object : NULL,
                                    type->defaults, worker.arena);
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

static bool are_one_float(const Value *was, const Value *is) {
    if (was->kind == VALUE_ARRAY && is->kind == VALUE_ARRAY) {
        bool same = was->count == is->count;
        for (uint32_t i = 0; same && i < was->count; i++) {
            same = are_one_float(&was->items[i], &is->items[i]);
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
    if (!pair->outer || is_stored_alike(comparer, pair)) {
        return pair->outer != NULL;
    }
    if (pair_is_one_sided(pair)) {
        return reaches_blob;
    }
    const Value *was = datum_json(pair->sides[OLD]);
    const Value *is = datum_json(pair->sides[NEW]);
    if (are_one_float(was, is)) {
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
static bool has_baked_sign(const AuthoredComparer *comparer, const DatumPair *pair) {
    bool is_entity = outcome_in_blob(current_item(comparer->builder, OLD)->outcome) ||
                     outcome_in_blob(current_item(comparer->builder, NEW)->outcome);
    return was_told(comparer, KIND_BIT(CAUSE_COMPONENT) | KIND_BIT(CAUSE_VALUE) |
                                  (is_entity ? KIND_BIT(CAUSE_USAGE) : 0) |
                                  (pair->outer ? 0 : KIND_BIT(CAUSE_OUTCOME)));
}

static bool is_to_be_told(AuthoredComparer *comparer, const DatumPair *pair) {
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
    return !has_baked_sign(comparer, pair) &&
           !is_only_spelling(comparer, pair, in_both_blobs(comparer->builder));
}

// ---- Telling

static void put_written_text(void *context, Datum datum, Text *text) {
    (void)context;
    json_string(text, datum_text(datum), strlen(datum_text(datum)));
}

// An editor's ids mean nothing to a reader, so a reference is shown as a path.
static void put_saved_text(void *context, Datum datum, Text *text) {
    const DatumOwner *owner = context;
    const Snapshot *snapshot = side_snapshot(owner->builder, owner->side);
    const char *written = datum_text(datum);
    size_t length = strcspn(written, " ");
    uint32_t object = written[0] == '#'
                          ? scene_find_id(snapshot->job->result.scene, 0,
                                          intern(workers_main(&snapshot->job->workers).interner,
                                                 written + 1, length - 1))
                          : NONE;
    if (object == NONE) {
        put_written_text(context, datum, text);
        return;
    }
    size_t start = text->length;
    snapshot_add_path(snapshot, snapshot->job->result.world->entities[object], text);
    if (written[length]) {
        text_format(text, " (%s)", written + length + 1);
    }
    quote_from(text, start);
}

static void tell_difference(void *context, const DatumPair *pair) {
    AuthoredComparer *comparer = context;
    DiffBuilder *builder = comparer->builder;
    if (!is_to_be_told(comparer, pair)) {
        return;
    }
    uint32_t cause = diff_add_pair_cause(builder, pair, false,
                                         comparer->is_saved ? put_saved_text : put_written_text);
    const SavedComponent *component = comparer->components[comparer->components[NEW] ? NEW : OLD];
    if (comparer->is_saved && pair->outer && pair_is_one_sided(pair) && !component->is_overrides) {
        pair_add_name(pair, false, &builder->scratch);
        OneSidedField field = {cause, hash_text(component->name->text, 0),
                               diff_keep_text(builder, &builder->scratch)};
        array_push(builder->heap, &comparer->one_sided, field);
    }
}

// ---- Pairing components

// `ordinal` counts the object's components of this name from 1.
static void compare_component(AuthoredComparer *comparer, const SavedComponent *was,
                              const SavedComponent *is, uint32_t ordinal) {
    const SavedComponent *either = is ? is : was;
    const SavedComponent no_overrides = {
        .name = either->name, .fields.kind = VALUE_OBJECT, .is_overrides = true};
    comparer->components[OLD] = was || !either->is_overrides ? was : &no_overrides;
    comparer->components[NEW] = is || !either->is_overrides ? is : &no_overrides;
    DatumPair pair = {
        .key = ordinal == 1 ? either->name->text
                            : arena_format(&comparer->arena, "%s#%u", either->name->text, ordinal)};
    for (Side side = OLD; side <= NEW; side++) {
        const SavedComponent *component = comparer->components[side];
        pair.sides[side] = datum_of_json(component ? &component->fields : NULL);
    }
    if (comparer->is_saved && was && is) {
        map_insert(&comparer->component_counts, hash_text(is->name->text, 0), NULL)->index++;
    }
    comparer->encoded_field = NULL;
    pair_find_differences(&comparer->values, &pair, tell_difference);
}

// The n-th component of a name is paired with the n-th of that name.
static void compare_lists(AuthoredComparer *comparer, SavedComponents old, SavedComponents new) {
    Heap *heap = comparer->builder->heap;
    Map counts[] = {{.heap = heap}, {.heap = heap}}; // by name
    Map unpaired = {.heap = heap};                   // the new ones, by name and ordinal
    uint32_t *ordinals = HEAP_NEW(heap, uint32_t, new.count);
    for (uint32_t i = 0; i < new.count; i++) {
        const char *name = new.items[i].name->text;
        ordinals[i] = (uint32_t)++map_insert(&counts[NEW], hash_text(name, 0), NULL)->index;
        map_insert(&unpaired, hash_text(name, ordinals[i]), NULL)->constant = &new.items[i];
    }
    for (uint32_t i = 0; i < old.count; i++) {
        const char *name = old.items[i].name->text;
        uint32_t ordinal = (uint32_t)++map_insert(&counts[OLD], hash_text(name, 0), NULL)->index;
        const SavedComponent *partner = map_pointer(&unpaired, hash_text(name, ordinal));
        if (partner) {
            ordinals[partner - new.items] = 0;
        }
        compare_component(comparer, &old.items[i], partner, ordinal);
    }
    for (uint32_t i = 0; i < new.count; i++) {
        if (ordinals[i]) {
            compare_component(comparer, NULL, &new.items[i], ordinals[i]);
        }
    }
    heap_free(heap, ordinals);
    map_clear(&counts[OLD]);
    map_clear(&counts[NEW]);
    map_clear(&unpaired);
}

// The components of a scene file's object, in the form that an editor's have.
static SavedComponents list_written(AuthoredComparer *comparer, Side side, const Node *node) {
    AuthoredSide *own = &comparer->sides[side];
    const Value *components = node_components(node, &comparer->arena);
    own->written.count = 0;
    for (uint32_t i = 0; i < node->component_count; i++) {
        const Value *component = &components[i];
        bool is_list = component->kind == VALUE_ARRAY;
        for (uint32_t j = 0; j < (is_list ? component->count : 1); j++) {
            Value fields = is_list ? component->items[j] : *component;
            if (fields.kind == VALUE_OBJECT) {
                array_push(
                    comparer->builder->heap, &own->written,
                    (SavedComponent){component->key, fields, fields.count, component->key, false});
            }
        }
    }
    return (SavedComponents){own->written.items, (uint32_t)own->written.count};
}

static bool have_same_components(const AuthoredComparer *comparer, const Node *const nodes[2]) {
    Value objects[2];
    for (Side side = OLD; side <= NEW; side++) {
        objects[side] = value_from_items(VALUE_OBJECT, nodes[side]->components,
                                         nodes[side]->component_count, (Place){0});
    }
    return pair_is_same(&comparer->values, &(DatumPair){.sides = {datum_of_json(&objects[OLD]),
                                                                  datum_of_json(&objects[NEW])}});
}

// An object may be in an editor's file on one side and in a scene file on the other, and may also
// have been given more components by a scene file that uses the editor's as a prefab.
static void compare_node_components(AuthoredComparer *comparer, const Node *const nodes[2]) {
    const SavedComponents *was = node_extra(nodes[OLD])->saved;
    const SavedComponents *is = node_extra(nodes[NEW])->saved;
    size_t causes_before = comparer->builder->causes.count;
    if (was && is) {
        comparer->is_saved = true;
        compare_lists(comparer, *was, *is);
    }
    bool may_be_overridden = comparer->sides[NEW].job->library.main->settings == NULL;
    if (may_be_overridden || !was) {
        comparer->is_saved = false;
        if (comparer->builder->causes.count == causes_before &&
            !have_same_components(comparer, nodes)) {
            compare_lists(comparer, list_written(comparer, OLD, nodes[OLD]),
                          list_written(comparer, NEW, nodes[NEW]));
        }
    }
}

// ---- An object's own keys, which an ancestor's or a baker's may hide

static void tell_key(AuthoredComparer *comparer, const char *key, const Value values[2]) {
    DatumPair pair = {.key = key,
                      .sides = {datum_of_json(&values[OLD]), datum_of_json(&values[NEW])}};
    if (!pair_is_same(&comparer->values, &pair)) {
        diff_add_pair_cause(comparer->builder, &pair, false, put_written_text);
    }
}

static Value spell_usage(AuthoredComparer *comparer, Side side, const Node *node) {
    Text *scratch = &comparer->builder->scratch;
    if (!(node->given & GIVEN_USAGE)) {
        text_put(scratch, "(no request)");
    } else {
        usage_add_text(scratch, node->usage);
    }
    const Str *spelled = intern(workers_main(&comparer->sides[side].job->workers).interner,
                                scratch->data, scratch->length);
    scratch->length = 0;
    return value_from_string(spelled, node->place);
}

static void compare_own_keys(AuthoredComparer *comparer, const Node *const nodes[2]) {
    const DiffBuilder *builder = comparer->builder;
    const CandidateCauses *candidates = current_candidates(builder);
    bool has_own[INHERITED_COUNT];
    for (InheritedProperty property = 0; property < INHERITED_COUNT; property++) {
        uint32_t cause = candidates->inherited[property];
        has_own[property] = cause != NONE && cause_at(builder, cause)->kind != CAUSE_REPARENTED &&
                            cause_at(builder, cause)->items[NEW] == builder->pair[NEW];
    }
    Value statics[2];
    Value actives[2];
    Value sections[2];
    for (Side side = OLD; side <= NEW; side++) {
        const Node *node = nodes[side];
        statics[side] = value_from_bool(node->is_static, node->place);
        actives[side] = value_from_bool(!node->inactive, node->place);
        sections[side] = value_from_integer(node_extra(node)->section, node->place);
    }
    if (!has_own[INHERITED_STATIC] && !node_extra(nodes[NEW])->saved) { // which has the flags
        tell_key(comparer, "static", statics);
    }
    if (!has_own[INHERITED_DISABLED]) {
        tell_key(comparer, "active", actives);
    }
    if (!has_own[INHERITED_SECTION]) {
        tell_key(comparer, "section", sections);
    }
    bool usage_differs = nodes[OLD]->usage != nodes[NEW]->usage ||
                         ((nodes[OLD]->given ^ nodes[NEW]->given) & GIVEN_USAGE);
    if (usage_differs && !was_told(comparer, KIND_BIT(CAUSE_USAGE) | KIND_BIT(CAUSE_COMPONENT))) {
        tell_key(comparer, "usage",
                 (Value[]){spell_usage(comparer, OLD, nodes[OLD]),
                           spell_usage(comparer, NEW, nodes[NEW])});
    }
}

// ---- The whole

static bool never_same(void *context, const DatumPair *pair) {
    (void)context;
    (void)pair;
    return false;
}

static AuthoredSide start_side(const DiffBuilder *builder, Side side) {
    Job *job = side_snapshot(builder, side)->job;
    AuthoredSide own = {
        .job = job,
        .unread.heap = builder->heap,
        .finder =
            finder_start(job->result.scene, workers_main(&job->workers).interner, builder->heap)};
    for (size_t i = 0; i < job->diags.list.count; i++) {
        if (job->diags.list.items[i].code == CODE_UNUSED_FIELD) {
            map_insert(&own.unread, place_key(job->diags.list.items[i].place), NULL);
        }
    }
    return own;
}

void compare_authored(DiffBuilder *builder) {
    AuthoredComparer comparer = {
        .builder = builder,
        .values = {builder->options.tolerance, never_same, &comparer, builder->heap},
        .arena.heap = builder->heap,
        .sides = {start_side(builder, OLD), start_side(builder, NEW)},
        .told = find_told(builder),
        .is_saved = true,
        .component_counts.heap = builder->heap};
    const Job *old = comparer.sides[OLD].job;
    const Job *new = comparer.sides[NEW].job;
    builder->pair[OLD] = builder->pair[NEW] = NONE;
    if (old->library.main->settings && new->library.main->settings) {
        compare_lists(&comparer, *old->library.main->settings, *new->library.main->settings);
    }
    for (uint32_t i = 0; i < side_snapshot(builder, NEW)->items.count; i++) {
        if (select_pair(builder, i) && !result_is_additional(&new->result, i) &&
            !result_is_additional(&old->result, builder->pair[OLD])) {
            const Node *nodes[] = {result_node(&old->result, builder->pair[OLD]),
                                   result_node(&new->result, i)};
            compare_own_keys(&comparer, nodes);
            compare_node_components(&comparer, nodes);
        }
    }
    fold_one_sided_fields(builder, comparer.one_sided.items, comparer.one_sided.count,
                          &comparer.component_counts);
}

bool has_unbaked_data(const Snapshot *scene) {
    const Diags *diags = &scene->job->diags;
    bool found = scene->job->library.main->settings != NULL;
    for (size_t i = 0; !found && i < diags->list.count; i++) {
        Code code = diags->list.items[i].code;
        found = code == CODE_NO_BAKER || code == CODE_UNUSED_FIELD;
    }
    return found;
}
