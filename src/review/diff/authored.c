// Compares what two scenes' authors wrote, and tells what does not reach the blob.
#include "review/diff/authored.h"

#include "base/hash.h"
#include "inspect/values.h"
#include "json/print.h"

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
