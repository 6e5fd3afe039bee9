// Compares the components of two objects, field by field.
#include "review/diff/builder.h"
#include "json/print.h"
#include "json/scan.h"

enum { PARSED_PER_HEAP = 1024 };

// Two different texts count as equal if they are paths to the same object, which was renamed or
// moved.
static bool same_text(const DiffBuilder *builder, const Str *was, const Str *is) {
    const Matching *matching = &builder->diff.matching;
    uint32_t target = was == is ? NONE : snapshot_find(matching->sides[OLD], was->text);
    return was == is ||
           (target != NONE && matching->partners[OLD][target] != NONE &&
            matching->partners[OLD][target] == snapshot_find(matching->sides[NEW], is->text));
}

// The member of `other` with the same key as member `index` of `object`, or null. Members mostly
// keep their order, so the same index is tried first.
static const Value *counterpart(const Value *object, uint32_t index, const Value *other) {
    return index < other->count && other->items[index].key == object->items[index].key
               ? &other->items[index]
               : value_member(other, object->items[index].key);
}

static bool same_value(const DiffBuilder *builder, const Value *was, const Value *is) {
    if (value_is_number(was) && value_is_number(is)) {
        bool whole = was->kind == VALUE_INTEGER && is->kind == VALUE_INTEGER;
        return value_compare_numbers(was, is) == 0 ||
               (!whole && fabs(value_double(was) - value_double(is)) <= builder->tolerance);
    }
    if (was->kind != is->kind) {
        return false;
    }
    if (!value_has_items(was)) {
        return was->kind == VALUE_STRING ? same_text(builder, was->string, is->string)
                                         : was->kind == VALUE_NULL || was->boolean == is->boolean;
    }
    bool same = was->count == is->count;
    for (uint32_t i = 0; same && i < was->count; i++) {
        const Value *other = was->kind == VALUE_ARRAY ? &is->items[i] : counterpart(was, i, is);
        same = other && same_value(builder, &was->items[i], other);
    }
    return same;
}

// The value as JSON that lasts as long as the diff, or null if `value` is a null pointer.
static const char *keep_json(DiffBuilder *builder, const Value *value) {
    if (value) {
        json_value(&builder->scratch, value);
    }
    return value ? diff_keep_text(builder, &builder->scratch) : NULL;
}

static void quote_value(DiffBuilder *builder, const Value *value, const char *json) {
    if (!value) {
        text_put(&builder->phrase, "(none)");
    } else if (value->kind == VALUE_ARRAY && strlen(json) >= sizeof(Brief)) {
        text_format(&builder->phrase, "%u item%s", value->count, plural(value->count));
    } else {
        phrase_quote(&builder->phrase, json, strlen(json));
    }
}

static uint32_t add_field_cause(DiffBuilder *builder, CauseKind kind, const char *const values[2]) {
    uint32_t index = diff_add_cause(builder, kind);
    Cause *cause = &builder->diff.causes.items[index];
    cause->field = arena_text(&builder->arena, text_string(&builder->field), builder->field.length);
    cause->values[OLD] = values[OLD];
    cause->values[NEW] = values[NEW];
    return index;
}

static void add_value_cause(DiffBuilder *builder, const Value *was, const Value *is) {
    const char *values[] = {keep_json(builder, was), keep_json(builder, is)};
    text_put(&builder->phrase, ": ");
    phrase_quote(&builder->phrase, builder->field.data, builder->field.length);
    text_char(&builder->phrase, ' ');
    quote_value(builder, was, values[OLD]);
    text_put(&builder->phrase, " -> ");
    quote_value(builder, is, values[NEW]);
    add_field_cause(builder, CAUSE_VALUE, values);
}

typedef void MemberComparer(DiffBuilder *builder, const Value *was, const Value *is);

// Calls `compare` for each key that either object has, with the key appended to `field`. The value
// of an object that lacks the key is a null pointer.
static void compare_members(DiffBuilder *builder, const Value *was, const Value *is,
                            MemberComparer *compare) {
    size_t length = builder->field.length;
    for (uint32_t i = 0; i < was->count + is->count; i++) {
        bool is_old = i < was->count;
        const Value *member = is_old ? &was->items[i] : &is->items[i - was->count];
        const Value *other =
            is_old ? counterpart(was, i, is) : counterpart(is, i - was->count, was);
        text_add(&builder->field, ".", length > 0);
        text_add(&builder->field, member->key->text, member->key->length);
        if (is_old || !other) {
            compare(builder, is_old ? member : NULL, is_old ? other : member);
        }
        builder->field.length = length;
    }
}

static void compare_values(DiffBuilder *builder, const Value *was, const Value *is) {
    enum { LONGEST_VECTOR = 16 };
    if (!was || !is) {
        add_value_cause(builder, was, is);
        return;
    }
    if (was->kind == VALUE_OBJECT && is->kind == VALUE_OBJECT) {
        compare_members(builder, was, is, compare_values);
    } else if (was->kind == VALUE_ARRAY && is->kind == VALUE_ARRAY && was->count == is->count &&
               was->count && (was->count > LONGEST_VECTOR || !value_is_number(was->items))) {
        size_t length = builder->field.length;
        for (uint32_t i = 0; i < was->count; i++) {
            text_format(&builder->field, "[%u]", i);
            compare_values(builder, &was->items[i], &is->items[i]);
            builder->field.length = length;
        }
    } else if (!same_value(builder, was, is)) {
        add_value_cause(builder, was, is);
    }
}

// The inherited tag that the component is, or INHERITED_COUNT for any other component.
static InheritedProperty tag_of(const Value *component) {
    InheritedProperty tag = 0;
    while (tag < INHERITED_SECTION && !str_is(component->key, core_names[CORE_STATIC + tag])) {
        tag++;
    }
    return tag < INHERITED_SECTION ? tag : INHERITED_COUNT;
}

static uint32_t add_component_cause(DiffBuilder *builder, const Value *was, const Value *is) {
    bool is_tag = tag_of(was ? was : is) != INHERITED_COUNT;
    text_put(&builder->phrase, !is_tag ? ": " : is ? ": now " : ": no longer ");
    phrase_quote(&builder->phrase, builder->field.data, builder->field.length);
    text_put(&builder->phrase, is_tag ? "" : is ? " added" : " removed");
    return add_field_cause(builder, CAUSE_COMPONENT,
                           (const char *const[]){keep_json(builder, was), keep_json(builder, is)});
}

static void compare_component(DiffBuilder *builder, const Value *was, const Value *is) {
    assert(was || is);
    if (was && is) {
        compare_values(builder, was, is);
        return;
    }
    InheritedProperty tag = tag_of(was ? was : is);
    CandidateCauses *candidates = current_candidates(builder);
    if (tag == INHERITED_COUNT) {
        add_component_cause(builder, was, is);
    } else if (candidates->inherited[tag] != NONE) {
        uint8_t bit = (uint8_t)CORE_BIT(CORE_STATIC + tag);
        diff_add_effect(builder, candidates->inherited[tag],
                        (Consequence){.kind = EFFECT_TAG,
                                      .gained = is ? bit : 0,
                                      .lost = is ? 0 : bit,
                                      .is_below = true});
    } else {
        candidates->inherited[tag] = add_component_cause(builder, was, is);
        if (tag == INHERITED_STATIC) {
            candidates->own = candidates->carrying = candidates->inherited[tag];
        }
    }
}

// For an object that has entered or left the blob, whose inherited tags are not worth reporting.
static void compare_uninherited(DiffBuilder *builder, const Value *was, const Value *is) {
    if (tag_of(was ? was : is) == INHERITED_COUNT) {
        compare_component(builder, was, is);
    }
}

// Parses the current item's components. They were only skimmed before, so they may not parse, and
// then their text is returned as a string.
static Value parse_components(DiffBuilder *builder, Side side) {
    const Item *item = current_item(builder, side);
    const Source *source = &builder->diff.matching.sides[side]->values;
    if (item->components_size == 0) {
        return (Value){.kind = VALUE_OBJECT};
    }
    Diags ignored = {.arena = &builder->values_arena};
    Scanner scanner = scanner_start(source, &builder->values_arena, builder->interner,
                                    builder->values_heap, &ignored);
    scanner.at += item->components;
    Value value = scan_value(&scanner);
    return value.kind == VALUE_OBJECT
               ? value
               : value_from_string(intern(builder->interner, source->text + item->components,
                                          item->components_size),
                                   (Place){0});
}

void compare_components(DiffBuilder *builder, bool in_both_blobs) {
    const Snapshot *const *sides = builder->diff.matching.sides;
    const Item *old = current_item(builder, OLD);
    const Item *new = current_item(builder, NEW);
    if (old->components_size == new->components_size &&
        memcmp(sides[OLD]->values.text + old->components, sides[NEW]->values.text + new->components,
               old->components_size) == 0) {
        return;
    }
    if (builder->parsed++ % PARSED_PER_HEAP == 0) {
        heap_destroy(builder->values_heap);
        builder->values_heap = heap_create(builder->arena.heap);
        builder->values_arena = (Arena){.heap = builder->values_heap};
        builder->interner = strings_interner(strings_create(builder->values_heap, 1), 0);
    }
    Value was = parse_components(builder, OLD);
    Value is = parse_components(builder, NEW);
    if (was.kind == VALUE_OBJECT && is.kind == VALUE_OBJECT) {
        compare_members(builder, &was, &is,
                        in_both_blobs ? compare_component : compare_uninherited);
    } else {
        text_put(&builder->field, "components");
        add_value_cause(builder, &was, &is);
        builder->field.length = 0;
    }
}
