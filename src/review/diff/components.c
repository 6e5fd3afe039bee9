// Compares the components that two entities have in their blobs.
#include "inspect/values.h"
#include "review/diff/builder.h"
#include "json/print.h"
#include "json/scan.h"

enum { PARSED_PER_HEAP = 1024, RELEASES_PER_REPORT = 64 };

typedef struct ComponentComparer {
    DiffBuilder *builder;
    Comparer values;
    bool reparented;
    bool met_reference;
} ComponentComparer;

// ---- References

// The item that a reference names, or NONE.
static uint32_t target_of(const Snapshot *snapshot, Datum reference) {
    return datum_json(reference) ? snapshot_find(snapshot, datum_text(reference))
                                 : snapshot->item_of_entity[datum_entity(reference)];
}

static bool same_target(void *context, const DatumPair *pair) {
    ComponentComparer *comparer = context;
    const Matching *matching = &comparer->builder->matching;
    comparer->met_reference = true;
    uint32_t old = target_of(matching->sides[OLD], pair->sides[OLD]);
    uint32_t new = target_of(matching->sides[NEW], pair->sides[NEW]);
    if (old == NONE && new == NONE && datum_json(pair->sides[OLD]) &&
        datum_json(pair->sides[NEW])) {
        return strcmp(datum_text(pair->sides[OLD]), datum_text(pair->sides[NEW])) == 0;
    }
    return old == NONE ? new == NONE : new != NONE && matching->partners[OLD][old] == new;
}

static void put_text(void *context, Datum datum, Text *text) {
    const DatumOwner *owner = context;
    if (datum_kind(datum) == VALUE_ENTITY && !datum_json(datum)) {
        print_entity(&side_snapshot(owner->builder, owner->side)->blob, datum_entity(datum), text);
    } else {
        json_string(text, datum_text(datum), strlen(datum_text(datum)));
    }
}

// ---- Values

static bool is_blank(Datum datum) {
    ValueKind kind = datum_kind(datum);
    if (kind == VALUE_OBJECT || datum.form == DATUM_VECTOR) {
        bool blank = true;
        for (uint32_t i = 0; kind >= VALUE_ARRAY && blank && i < datum_count(datum); i++) {
            blank = is_blank(datum_item(datum, i));
        }
        return blank;
    }
    Value number = kind == VALUE_REAL ? datum_number(datum) : (Value){0};
    return kind == VALUE_NULL || (kind == VALUE_BOOL && !datum_bool(datum)) ||
           (kind == VALUE_REAL && value_double(&number) == 0) ||
           (kind == VALUE_STRING && !*datum_text(datum)) ||
           (kind == VALUE_ARRAY && !datum_count(datum));
}

// A field that a type has lost or gained is told once, with the type. Of an entity there is more to
// tell only if it has something in the new field.
static void add_value_cause(void *context, const DatumPair *pair) {
    DiffBuilder *builder = ((ComponentComparer *)context)->builder;
    bool is_of_type = pair->outer && pair_is_one_sided(pair) &&
                      pair->outer->sides[OLD].form == DATUM_RECORD &&
                      pair->outer->sides[NEW].form == DATUM_RECORD &&
                      !(type_layout_field(pair->outer->sides[OLD].record, pair->key, 0) &&
                        type_layout_field(pair->outer->sides[NEW].record, pair->key, 0));
    if (!is_of_type || (!datum_is_absent(pair->sides[NEW]) && !is_blank(pair->sides[NEW]))) {
        diff_add_pair_cause(builder, pair, true, put_text);
    }
}

// ---- Inherited tags

// The inherited tag that a component is, or INHERITED_COUNT for any other.
static InheritedProperty tag_named(const char *name) {
    InheritedProperty tag = 0;
    while (tag < INHERITED_SECTION && strcmp(name, core_names[CORE_STATIC + tag]) != 0) {
        tag++;
    }
    return tag < INHERITED_SECTION ? tag : INHERITED_COUNT;
}

static void tell_tag(DiffBuilder *builder, const DatumPair *pair, InheritedProperty tag) {
    CandidateCauses *candidates = current_candidates(builder);
    bool gained = datum_is_absent(pair->sides[OLD]);
    uint8_t bit = (uint8_t)CORE_BIT(CORE_STATIC + tag);
    if (candidates->inherited[tag] != NONE) {
        diff_add_effect(builder, candidates->inherited[tag],
                        (Consequence){.kind = EFFECT_TAG,
                                      .gained = gained ? bit : 0,
                                      .lost = gained ? 0 : bit,
                                      .is_below = true});
        return;
    }
    uint32_t cause = candidates->inherited[tag] =
        diff_add_pair_cause(builder, pair, true, put_text);
    cause_at(builder, cause)->phrase =
        arena_format(builder->result, ": %s " QUOTE_OPEN "%s" QUOTE_CLOSE,
                     gained ? "now" : "no longer", core_names[CORE_STATIC + tag]);
    if (tag == INHERITED_STATIC) {
        candidates->own = candidates->carrying = cause;
    }
}

// ---- Components that bake computes

// Whether a LinkedEntityGroup differs only in the order of its members, which is that of siblings.
static bool is_reordered_group(ComponentComparer *comparer, const DatumPair *pair) {
    const Matching *matching = &comparer->builder->matching;
    comparer->met_reference = true;
    Datum lists[2];
    for (Side side = OLD; side <= NEW; side++) {
        Datum group = pair->sides[side];
        if (datum_kind(group) != VALUE_OBJECT || datum_count(group) != 1 ||
            datum_kind(datum_item(group, 0)) != VALUE_ARRAY) {
            return false;
        }
        lists[side] = datum_item(group, 0);
    }
    Map members = {.heap = comparer->values.heap};
    bool same = datum_count(lists[OLD]) == datum_count(lists[NEW]);
    for (Side side = OLD; side <= NEW; side++) {
        for (uint32_t i = 0; same && i < datum_count(lists[side]); i++) {
            Datum member = datum_item(lists[side], i);
            bool is_reference = datum_kind(member) == VALUE_ENTITY ||
                                (datum_kind(member) == VALUE_STRING && datum_json(member));
            uint32_t item = is_reference ? target_of(matching->sides[side], member) : NONE;
            item = side == OLD && item != NONE ? matching->partners[OLD][item] : item;
            same = item != NONE && map_insert(&members, item, NULL)->index++ == side;
        }
    }
    map_clear(&members);
    return same;
}

// Whether the move that carries the current entity, if there is one, accounts for a change in this
// transform component. An ancestor's move does not change what is relative to a Parent.
static bool move_explains(const DiffBuilder *builder, unsigned component) {
    uint32_t move = current_candidates(builder)->pose;
    return move != NONE && (cause_at(builder, move)->items[NEW] == builder->pair[NEW] ||
                            component == CORE_BIT(CORE_LOCAL_TO_WORLD) ||
                            current_item(builder, NEW)->outcome != OUTCOME_CHILD);
}

static void compare_transform(ComponentComparer *comparer, const DatumPair *pair,
                              unsigned component) {
    DiffBuilder *builder = comparer->builder;
    bool is_manual = has_manual_transforms(builder);
    bool have_parents = current_item(builder, OLD)->parent_key &&
                        current_item(builder, NEW)->parent_key; // which diff.c has compared
    if ((component == CORE_BIT(CORE_PARENT) && have_parents) ||
        (pair_is_one_sided(pair) && !is_manual) || pair_is_same(&comparer->values, pair)) {
        return;
    }
    if (!is_manual && move_explains(builder, component)) {
        diff_mark_move_baked(builder, current_candidates(builder)->pose);
    } else if (is_manual || !(comparer->reparented || outcome_differs(outcome_change(builder)))) {
        pair_find_differences(&comparer->values, pair, add_value_cause);
    }
}

static void compare_component(void *context, const DatumPair *pair) {
    ComponentComparer *comparer = context;
    DiffBuilder *builder = comparer->builder;
    unsigned transform = transform_bit(pair->key);
    InheritedProperty tag = pair_is_one_sided(pair) ? tag_named(pair->key) : INHERITED_COUNT;
    if (transform || tag != INHERITED_COUNT) {
        // Of an object that enters or leaves the blob, these go without saying.
        if (transform && in_both_blobs(builder) && both_have_types(builder)) {
            compare_transform(comparer, pair, transform);
        } else if (!transform && in_both_blobs(builder)) {
            tell_tag(builder, pair, tag);
        }
    } else if (pair_is_one_sided(pair) ||
               strcmp(pair->key, core_names[CORE_LINKED_ENTITY_GROUP]) != 0 ||
               !is_reordered_group(comparer, pair)) {
        pair_find_differences(&comparer->values, pair, add_value_cause);
    }
}

// ---- Loading

// An object in a report. It was only skimmed before, and so may hold what the scanner refuses, such
// as a repeated key. What could be read of it is compared.
static Value parse_object(DiffBuilder *builder, const Source *report, uint64_t offset) {
    Diags ignored = {.arena = &builder->parse_arena};
    Scanner scanner = scanner_start(report, &builder->parse_arena, builder->interner,
                                    builder->parse_heap, &ignored);
    scanner.at += offset;
    Value value = offset ? scan_value(&scanner) : (Value){0};
    return value.kind == VALUE_OBJECT ? value : (Value){.kind = VALUE_OBJECT};
}

static const Value *parse_components(DiffBuilder *builder, const Source *report, const Item *item) {
    Value parts[] = {
        parse_object(builder, report, item->components_at),
        parse_object(builder, report, item->transforms_text ? item->transforms_text->offset : 0)};
    Value *members = NEW_ARRAY(&builder->parse_arena, Value, parts[0].count + parts[1].count + 1);
    uint32_t count = 0;
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        for (uint32_t i = 0; i < parts[part].count; i++) {
            members[count++] = parts[part].items[i];
        }
    }
    members[count] = value_from_items(VALUE_OBJECT, members, count, (Place){0});
    return &members[count];
}

static Datum load_components(DiffBuilder *builder, Side side, ComponentSet *set) {
    const Snapshot *snapshot = side_snapshot(builder, side);
    const Item *item = current_item(builder, side);
    *set = (ComponentSet){.types = snapshot->has_types ? &snapshot->types : NULL};
    if (!snapshot_has_blob(snapshot)) {
        set->json = parse_components(builder, &snapshot->report, item);
    } else if (item->entity != NONE) {
        set->row = blob_row(&snapshot->blob, item->entity);
    }
    return datum_of_components(set);
}

static uint64_t transforms_digest(const Item *item) {
    return item->transforms_text ? item->transforms_text->digest : 0;
}

// Whether two reports spell the pair's components and transforms alike. Then only a reference can
// differ, by naming another object. A manual entity's transforms may hold one.
static bool have_same_text(const DiffBuilder *builder) {
    const Item *was = current_item(builder, OLD);
    const Item *is = current_item(builder, NEW);
    return count_sides(builder, SNAPSHOT_REPORT) == 2 && was->content == is->content &&
           transforms_digest(was) == transforms_digest(is) &&
           (!is->transforms_text ||
            (was->outcome != OUTCOME_MANUAL && is->outcome != OUTCOME_MANUAL));
}

static uint64_t *self_contained_slot(DiffBuilder *builder) {
    return &builder->self_contained[current_item(builder, NEW)->content % SELF_CONTAINED_DIGESTS];
}

// Parsing is most of the work with reports, and most objects have not changed.
static bool reports_show_no_change(DiffBuilder *builder) {
    uint64_t content = current_item(builder, NEW)->content;
    bool is_plain = builder->paths_keep_objects;
    for (Side side = OLD; side <= NEW; side++) {
        const Item *item = current_item(builder, side);
        is_plain &= item->content == content && item->outcome != OUTCOME_MANUAL &&
                    !(item->transforms & CORE_BIT(CORE_POST_TRANSFORM_MATRIX));
    }
    return is_plain || (have_same_text(builder) && *self_contained_slot(builder) == content);
}

// Keeps what is parsed, and the pages of the reports that it came from, from piling up.
static void prepare_to_parse(DiffBuilder *builder) {
    if (builder->parsed++ % PARSED_PER_HEAP == 0) {
        heap_destroy(builder->parse_heap);
        builder->parse_heap = heap_create(builder->heap);
        builder->parse_arena = (Arena){.heap = builder->parse_heap};
        builder->interner = strings_interner(strings_create(builder->parse_heap, 1), 0);
    }
    Side followed = side_snapshot(builder, NEW)->kind == SNAPSHOT_REPORT ? NEW : OLD;
    uint64_t offset = current_item(builder, followed)->components_at;
    if (offset > builder->released_at +
                     side_snapshot(builder, followed)->report.size / RELEASES_PER_REPORT) {
        builder->released_at = offset;
        for (Side side = OLD; side <= NEW; side++) {
            file_done_with(&side_snapshot(builder, side)->report.file, 0, SIZE_MAX);
        }
    }
}

void compare_components(DiffBuilder *builder, bool reparented, bool usage_changed) {
    // The components of an object that enters or leaves the blob are told only if its usage changed
    // too, since they may then be the reason.
    if ((!in_both_blobs(builder) && !usage_changed) ||
        (!both_have_blobs(builder) && reports_show_no_change(builder))) {
        return;
    }
    if (!both_have_blobs(builder)) {
        prepare_to_parse(builder);
    }
    size_t causes_before = builder->causes.count;
    ComponentComparer comparer = {
        .builder = builder,
        .values = {builder->options.tolerance, same_target, &comparer, builder->heap},
        .reparented = reparented};
    ComponentSet sets[2];
    DatumPair both = {.sides = {load_components(builder, OLD, &sets[OLD]),
                                load_components(builder, NEW, &sets[NEW])}};
    pair_members(&both, builder->heap, compare_component, &comparer);
    if (have_same_text(builder) && !comparer.met_reference &&
        builder->causes.count == causes_before) {
        *self_contained_slot(builder) = current_item(builder, NEW)->content;
    }
}
