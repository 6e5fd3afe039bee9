#include "scene/properties.h"

#include "diag/suggest.h"
#include "scene/merge.h"

// Bounds on the work that other applications' keys can cause.
enum { MOST_DOTS = 32, MOST_NAMES_COMPARED = 256 };

void ignored_keys_add(IgnoredKeys *keys, const Value *member) {
    size_t count = keys->seen.count;
    bool is_new = false;
    map_insert(&keys->seen, member->key->id, &is_new);
    if (is_new && count < COUNT_OF(keys->first)) {
        keys->first[count] = member->key;
        keys->place = count ? keys->place : value_key_place(member);
    }
}

void ignored_keys_note(const IgnoredKeys *keys, const char *what, const char *hint, Diags *diags) {
    size_t shown = MIN(keys->seen.count, COUNT_OF(keys->first));
    Text list = {.heap = keys->seen.heap};
    for (size_t i = 0; i < shown; i++) {
        text_format(&list, "%s\"%s\"", i ? ", " : "", BRIEF(keys->first[i]));
    }
    if (shown < keys->seen.count) {
        text_format(&list, " and %zu more", keys->seen.count - shown);
    }
    if (shown) {
        diag_add(diags, CODE_NOT_IMPORTED, keys->place, "not imported: %s: %s", what,
                 text_string(&list))
            ->hint = hint;
    }
    text_free(&list);
}

bool property_as_switch(const Value *property, bool *is_on) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    uint64_t state = NONE;
    Value number;
    if (property->kind == VALUE_BOOL) {
        state = property->boolean;
    } else if (value_as_number(property, &number)) {
        bool is_bit = number.kind == VALUE_INTEGER && !number.negative && number.magnitude <= 1;
        state = is_bit ? number.magnitude : NONE;
    } else if (property->kind == VALUE_STRING) {
        state = keyword_find(property->string->text, property->string->length, words);
    }
    *is_on = state == NONE ? *is_on : state % 2;
    return state != NONE;
}

PropertyReader properties_start(Worker worker) {
    Heap *heap = worker.arena->heap;
    return (PropertyReader){.worker = worker,
                            .is_tag.heap = heap,
                            .is_near_miss.heap = heap,
                            .ignored.seen.heap = heap};
}

void properties_allow(PropertyReader *reader, const Str *component, bool is_tag) {
    bool is_new = false;
    map_insert(&reader->is_tag, component->id, &is_new)->index |= is_tag;
    if (is_new) {
        array_push(reader->is_tag.heap, &reader->components, component);
    }
}

// Stricter than a "did you mean", which would take "height" for "Light".
static bool is_near_miss(PropertyReader *reader, const Str *name) {
    bool is_new = false;
    MapValue *is_near = map_insert(&reader->is_near_miss, name->id, &is_new);
    if (is_new && reader->is_near_miss.count <= MOST_NAMES_COMPARED) {
        Suggestion suggestion = {.wanted = name->text};
        for (size_t i = 0; i < reader->components.count; i++) {
            const char *other = reader->components.items[i]->text;
            if (ascii_lower(other[0]) == ascii_lower(name->text[0])) {
                suggest_offer(&suggestion, other);
            }
        }
        is_near->index = suggestion.best && suggestion.distance <= 1;
    }
    return is_near->index;
}

// The component that a key starts with, whose own name may have dots. Null if there is none. A
// misspelt one is returned too, so that the bakers warn of it.
static const Str *find_component(PropertyReader *reader, const Str *key) {
    const Str *first_word = NULL;
    const Str *longest = NULL;
    size_t dots = 0;
    for (size_t end = 0; end <= key->length && dots <= MOST_DOTS; end++) {
        if (end == key->length || key->text[end] == '.') {
            const Str *start = intern(reader->worker.interner, key->text, end);
            first_word = first_word ? first_word : start;
            longest = map_find(&reader->is_tag, start->id) ? start : longest;
            dots += end < key->length;
        }
    }
    if (dots > MOST_DOTS) {
        return NULL;
    }
    return longest ? longest : is_near_miss(reader, first_word) ? first_word : NULL;
}

// Puts a property's value inside an object for each step of `path`, such as ".size.x".
static Value nest(PropertyReader *reader, const char *path, const Value *property) {
    if (!*path) {
        return *property;
    }
    size_t length = strcspn(path + 1, ".");
    Value member = value_with_key(intern(reader->worker.interner, path + 1, length),
                                  nest(reader, path + 1 + length, property));
    return value_keep_items(VALUE_OBJECT, &member, 1, value_key_place(property),
                            reader->worker.arena);
}

// Makes the component that a property gives, or a null for one that it switches off. Returns false
// if the property is not about a component.
static bool read_property(PropertyReader *reader, const Value *property, Value *component) {
    const Str *name = find_component(reader, property->key);
    if (!name) {
        return false;
    }
    const MapValue *is_tag = map_find(&reader->is_tag, name->id);
    bool is_on = true;
    if (name != property->key || (is_tag && property->kind == VALUE_OBJECT)) {
        *component = nest(reader, property->key->text + name->length, property);
    } else if (property_as_switch(property, &is_on) || (is_tag && is_tag->index)) {
        *component =
            (Value){.kind = is_on ? VALUE_OBJECT : VALUE_NULL, .place = value_key_place(property)};
    } else {
        return false;
    }
    component->key = name;
    return true;
}

// Merges in halves, since each merge copies all that it has so far.
static void merge_components(Node *node, const Value *components, uint32_t count, Arena *arena) {
    Node patch = {.components = components, .component_count = count};
    if (count > 1) {
        patch.component_count = 0;
        merge_components(&patch, components, count / 2, arena);
        merge_components(&patch, components + count / 2, count - count / 2, arena);
    }
    node_merge(node, &patch, arena);
}

// Takes away the node's own components that are switched off. One that only the prefab has stays
// as a null, which removes it from there.
static void switch_off(Node *node, const Node *base, Map *off, Arena *arena) {
    uint32_t inherited = base ? base->component_count : 0;
    Value *kept = NEW_ARRAY(arena, Value, node->component_count + off->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->component_count; i++) {
        MapValue *removal = map_find(off, node->components[i].key->id);
        if (removal) {
            removal->constant = NULL;
        } else {
            kept[count++] = node->components[i];
        }
    }
    for (uint32_t i = 0; i < inherited; i++) {
        const Value *removal = map_pointer(off, base->components[i].key->id);
        if (removal) {
            kept[count++] = *removal;
        }
    }
    node->components = kept;
    node->component_count = count;
}

Node *properties_apply(PropertyReader *reader, const Node *node, const Node *base) {
    Arena *arena = reader->worker.arena;
    const Value *properties = node->extra->properties;
    Value *given = NEW_ARRAY(arena, Value, properties->count);
    uint32_t count = 0;
    Map off = {.heap = arena->heap};
    for (uint32_t i = 0; i < properties->count; i++) {
        const Value *property = &properties->items[i];
        Value component;
        if (property->kind == VALUE_NULL) {
            continue;
        }
        if (!read_property(reader, property, &component)) {
            ignored_keys_add(&reader->ignored, property);
        } else if (component.kind == VALUE_NULL) {
            map_insert(&off, component.key->id, NULL)->constant =
                arena_copy(arena, &component, sizeof component);
        } else {
            given[count++] = component;
        }
    }
    Node *copy = node_copy(node, arena);
    copy->extra->properties = NULL;
    merge_components(copy, given, count, arena);
    if (off.count) {
        switch_off(copy, base, &off, arena);
    }
    map_clear(&off);
    return copy;
}

void properties_finish(const PropertyReader *reader) {
    ignored_keys_note(&reader->ignored, "custom properties (extras) that give no component",
                      "NAME = 1 adds a component that is defined, and NAME.FIELD sets its field",
                      reader->worker.diags);
}
