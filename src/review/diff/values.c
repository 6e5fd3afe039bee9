// Comparing two objects' components, field by field.
#include "review/diff/differ.h"
#include "json/print.h"
#include "json/scan.h"

enum { PARSED_PER_HEAP = 1024 };

// A reference is as it was if it names the same object, by whatever path.
static bool same_text(const Differ *differ, const Str *was, const Str *is) {
    const Matching *matching = &differ->diff.matching;
    uint32_t target = was == is ? NONE : snapshot_find(matching->sides[OLD], was->text);
    return was == is ||
           (target != NONE && matching->partners[OLD][target] != NONE &&
            matching->partners[OLD][target] == snapshot_find(matching->sides[NEW], is->text));
}

// Members mostly keep their order, so it tries the same place first.
static const Value *counterpart(const Value *object, uint32_t index, const Value *other) {
    return index < other->count && other->items[index].key == object->items[index].key
               ? &other->items[index]
               : value_member(other, object->items[index].key);
}

static bool same_value(const Differ *differ, const Value *was, const Value *is) {
    if (value_is_number(was) && value_is_number(is)) {
        bool whole = was->kind == VALUE_INTEGER && is->kind == VALUE_INTEGER;
        return value_compare_numbers(was, is) == 0 ||
               (!whole && fabs(value_double(was) - value_double(is)) <= differ->tolerance);
    }
    if (was->kind != is->kind) {
        return false;
    }
    if (!value_has_items(was)) {
        return was->kind == VALUE_STRING ? same_text(differ, was->string, is->string)
                                         : was->kind == VALUE_NULL || was->boolean == is->boolean;
    }
    bool same = was->count == is->count;
    for (uint32_t i = 0; same && i < was->count; i++) {
        const Value *other = was->kind == VALUE_ARRAY ? &is->items[i] : counterpart(was, i, is);
        same = other && same_value(differ, &was->items[i], other);
    }
    return same;
}

// Null for a null `value`.
static const char *keep_json(Differ *differ, const Value *value) {
    if (value) {
        json_value(&differ->scratch, value);
    }
    return value ? differ_keep(differ, &differ->scratch) : NULL;
}

static void quote_value(Differ *differ, const Value *value, const char *json) {
    if (!value) {
        text_put(&differ->phrase, "(none)");
    } else if (value->kind == VALUE_ARRAY && strlen(json) >= sizeof(Brief)) {
        text_format(&differ->phrase, "%u item%s", value->count, plural(value->count));
    } else {
        phrase_quote(&differ->phrase, json, strlen(json));
    }
}

static uint32_t add_field_cause(Differ *differ, CauseKind kind, const char *const values[2]) {
    uint32_t index = differ_add_cause(differ, kind);
    Cause *cause = &differ->diff.causes.items[index];
    cause->field = arena_text(&differ->arena, text_string(&differ->field), differ->field.length);
    cause->values[OLD] = values[OLD];
    cause->values[NEW] = values[NEW];
    return index;
}

static void add_value_cause(Differ *differ, const Value *was, const Value *is) {
    const char *values[] = {keep_json(differ, was), keep_json(differ, is)};
    text_put(&differ->phrase, ": ");
    phrase_quote(&differ->phrase, differ->field.data, differ->field.length);
    text_char(&differ->phrase, ' ');
    quote_value(differ, was, values[OLD]);
    text_put(&differ->phrase, " -> ");
    quote_value(differ, is, values[NEW]);
    add_field_cause(differ, CAUSE_VALUE, values);
}

typedef void Comparer(Differ *differ, const Value *was, const Value *is);

// Calls `compare` for each key of either, with `field` set and a null pointer for what is absent.
static void compare_members(Differ *differ, const Value *was, const Value *is, Comparer *compare) {
    size_t length = differ->field.length;
    for (uint32_t i = 0; i < was->count + is->count; i++) {
        bool is_old = i < was->count;
        const Value *member = is_old ? &was->items[i] : &is->items[i - was->count];
        const Value *other =
            is_old ? counterpart(was, i, is) : counterpart(is, i - was->count, was);
        text_add(&differ->field, ".", length > 0);
        text_add(&differ->field, member->key->text, member->key->length);
        if (is_old || !other) {
            compare(differ, is_old ? member : NULL, is_old ? other : member);
        }
        differ->field.length = length;
    }
}

static void compare_values(Differ *differ, const Value *was, const Value *is) {
    enum { LONGEST_VECTOR = 16 };
    if (!was || !is) {
        add_value_cause(differ, was, is);
        return;
    }
    if (was->kind == VALUE_OBJECT && is->kind == VALUE_OBJECT) {
        compare_members(differ, was, is, compare_values);
    } else if (was->kind == VALUE_ARRAY && is->kind == VALUE_ARRAY && was->count == is->count &&
               was->count && (was->count > LONGEST_VECTOR || !value_is_number(was->items))) {
        size_t length = differ->field.length;
        for (uint32_t i = 0; i < was->count; i++) {
            text_format(&differ->field, "[%u]", i);
            compare_values(differ, &was->items[i], &is->items[i]);
            differ->field.length = length;
        }
    } else if (!same_value(differ, was, is)) {
        add_value_cause(differ, was, is);
    }
}

static InheritedTags tag_of(const Value *component) {
    InheritedTags tag = 0;
    while (tag < HERITAGE_SECTION && !str_is(component->key, core_names[CORE_STATIC + tag])) {
        tag++;
    }
    return tag < HERITAGE_SECTION ? tag : HERITAGE_COUNT;
}

static uint32_t add_component_cause(Differ *differ, const Value *was, const Value *is) {
    bool is_tag = tag_of(was ? was : is) != HERITAGE_COUNT;
    text_put(&differ->phrase, !is_tag ? ": " : is ? ": now " : ": no longer ");
    phrase_quote(&differ->phrase, differ->field.data, differ->field.length);
    text_put(&differ->phrase, is_tag ? "" : is ? " added" : " removed");
    return add_field_cause(differ, CAUSE_COMPONENT,
                           (const char *const[]){keep_json(differ, was), keep_json(differ, is)});
}

static void compare_component(Differ *differ, const Value *was, const Value *is) {
    if (was && is) {
        compare_values(differ, was, is);
        return;
    }
    InheritedTags tag = tag_of(was ? was : is);
    Blame *blame = differ_blame(differ);
    if (tag == HERITAGE_COUNT) {
        add_component_cause(differ, was, is);
    } else if (blame->heritage[tag] != NONE) {
        uint8_t bit = (uint8_t)CORE_BIT(CORE_STATIC + tag);
        differ_add_effect(
            differ, blame->heritage[tag],
            (Consequence){EFFECT_TAG, {0}, .gained = is ? bit : 0, .lost = is ? 0 : bit, true});
    } else {
        blame->heritage[tag] = add_component_cause(differ, was, is);
        if (tag == HERITAGE_STATIC) {
            blame->own = blame->carriage = blame->heritage[tag];
        }
    }
}

// On an entity that has just come or gone, an inherited tag is no news.
static void compare_uninherited(Differ *differ, const Value *was, const Value *is) {
    if (tag_of(was ? was : is) == HERITAGE_COUNT) {
        compare_component(differ, was, is);
    }
}

// What does not parse, having been skimmed before, is at least shown as the text that it is.
static Value parse_components(Differ *differ, Side side) {
    const Item *item = differ_item(differ, side);
    const Source *source = &differ->diff.matching.sides[side]->values;
    if (item->components_size == 0) {
        return (Value){.kind = VALUE_OBJECT};
    }
    Diags ignored = {.arena = &differ->values_arena};
    Scanner scanner = scanner_start(source, &differ->values_arena, differ->interner,
                                    differ->values_heap, &ignored);
    scanner.at += item->components;
    Value value = scan_value(&scanner);
    return value.kind == VALUE_OBJECT
               ? value
               : value_from_string(intern(differ->interner, source->text + item->components,
                                          item->components_size),
                                   (Place){0});
}

void compare_components(Differ *differ, bool in_both_blobs) {
    const Snapshot *const *sides = differ->diff.matching.sides;
    const Item *old = differ_item(differ, OLD);
    const Item *new = differ_item(differ, NEW);
    if (old->components_size == new->components_size &&
        memcmp(sides[OLD]->values.text + old->components, sides[NEW]->values.text + new->components,
               old->components_size) == 0) {
        return;
    }
    if (differ->parsed++ % PARSED_PER_HEAP == 0) {
        heap_destroy(differ->values_heap);
        differ->values_heap = heap_create(differ->arena.heap);
        differ->values_arena = (Arena){.heap = differ->values_heap};
        differ->interner = strings_interner(strings_create(differ->values_heap, 1), 0);
    }
    Value was = parse_components(differ, OLD);
    Value is = parse_components(differ, NEW);
    if (was.kind == VALUE_OBJECT && is.kind == VALUE_OBJECT) {
        compare_members(differ, &was, &is, in_both_blobs ? compare_component : compare_uninherited);
    } else {
        text_put(&differ->field, "components");
        add_value_cause(differ, &was, &is);
        differ->field.length = 0;
    }
}
