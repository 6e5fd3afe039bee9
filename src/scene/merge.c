#include "scene/merge.h"

// Up to this many members in a patch, searching for each beats building a map.
enum { FEW_MEMBERS = 16 };

// Merges the two values of a key that both the base and the patch have.
typedef Value Combine(const Value *base, const Value *patch, Arena *arena);

// The members of `base` in their order, changed by `patch`, and then those that are new.
static Value merge_members(const Value *base, const Value *patch, Combine *combine, Arena *arena) {
    assert(base->kind == VALUE_OBJECT && patch->kind == VALUE_OBJECT);
    Value *members = NEW_ARRAY(arena, Value, (size_t)base->count + patch->count);
    Map index = {.heap = arena->heap};
    bool many = patch->count > FEW_MEMBERS;
    for (uint32_t i = 0; i < base->count; i++) {
        members[i] = base->items[i];
        if (many) {
            map_insert(&index, members[i].key->id, NULL)->constant = &base->items[i];
        }
    }
    size_t count = base->count;
    for (uint32_t i = 0; i < patch->count; i++) {
        const Value *given = &patch->items[i];
        const Value *old =
            many ? map_pointer(&index, given->key->id) : value_member(base, given->key);
        if (old) {
            members[old - base->items] = combine(old, given, arena);
        } else {
            members[count++] = *given;
        }
    }
    map_clear(&index);
    Value merged = *patch;
    merged.items = members;
    merged.count = (uint32_t)count;
    return merged;
}

// If every key of the object names an axis of a vector, returns the set of those letters, one bit
// for each and ignoring case. Otherwise returns 0.
static uint32_t vector_letters(const Value *value) {
    uint32_t letters = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        const Str *key = value->items[i].key;
        if (vector_axis(key) == NONE) {
            return 0;
        }
        letters |= 1U << (key->text[0] & 31);
    }
    return letters;
}

// Two objects are merged key by key, unless they are vectors with the same axes: {"X": 3, "Y": 4}
// replaces {"x": 1, "y": 2}, just as one list replaces another.
static Value merge_field(const Value *base, const Value *patch, Arena *arena) {
    bool records = base->kind == VALUE_OBJECT && patch->kind == VALUE_OBJECT;
    bool replaced = records && base->count > 1 && vector_letters(base) &&
                    vector_letters(base) == vector_letters(patch);
    return records && !replaced ? merge_members(base, patch, merge_field, arena) : *patch;
}

static Value merge_one_component(const Value *base, const Value *patch, Arena *arena) {
    bool both = base->kind == VALUE_OBJECT && patch->kind == VALUE_OBJECT;
    return both ? merge_members(base, patch, merge_field, arena) : *patch;
}

// Lists of components of one type are merged by index, and a single component counts as a list of
// one. A null in the patch's list removes the component at that index.
static Value merge_component(const Value *base, const Value *patch, Arena *arena) {
    if (base->kind == VALUE_NULL || patch->kind == VALUE_NULL ||
        (base->kind != VALUE_ARRAY && patch->kind != VALUE_ARRAY)) {
        return merge_one_component(base, patch, arena);
    }
    uint32_t base_count = base->kind == VALUE_ARRAY ? base->count : 1;
    uint32_t patch_count = patch->kind == VALUE_ARRAY ? patch->count : 1;
    const Value *base_items = base->kind == VALUE_ARRAY ? base->items : base;
    const Value *patch_items = patch->kind == VALUE_ARRAY ? patch->items : patch;
    Value *items = NEW_ARRAY(arena, Value, MAX(base_count, patch_count));
    Value merged = *patch;
    merged.kind = VALUE_ARRAY;
    merged.items = items;
    merged.count = 0;
    for (uint32_t i = 0; i < MAX(base_count, patch_count); i++) {
        Value item = i >= patch_count ? base_items[i]
                     : i >= base_count
                         ? patch_items[i]
                         : merge_one_component(&base_items[i], &patch_items[i], arena);
        if (item.kind != VALUE_NULL) {
            items[merged.count++] = value_with_key(NULL, item);
        }
    }
    return merged;
}

static void merge_pose(Node *node, const Node *patch, Arena *arena) {
    const Mat3 *matrix = node_extra(node)->matrix;
    if (patch->given & GIVEN_SCALE) {
        node->scale = patch->scale;
        matrix = node_extra(patch)->matrix;
        // The matrix is given the new rotation, and keeps its scale and shear.
    } else if (matrix && (patch->given & GIVEN_ROTATION)) {
        Mat3 stretch = mat3_stretch(node->rotation, matrix);
        Mat3 rotation = quat_matrix(patch->rotation);
        Mat3 rotated = mat3_mul(&rotation, &stretch);
        matrix = arena_copy(arena, &rotated, sizeof rotated);
    }
    if (matrix != node_extra(node)->matrix) {
        node_edit_extra(node, arena)->matrix = matrix;
    }
    node->position = patch->given & GIVEN_POSITION ? patch->position : node->position;
    node->rotation = patch->given & GIVEN_ROTATION ? patch->rotation : node->rotation;
}

void node_merge(Node *node, const Node *patch, Arena *arena) {
    assert(node->components_shift == 0);
    const NodeExtra *given = node_extra(patch);
    merge_pose(node, patch, arena);
    node->name = patch->given & GIVEN_NAME ? patch->name : node->name;
    node->is_static = patch->given & GIVEN_STATIC ? patch->is_static : node->is_static;
    node->inactive = patch->given & GIVEN_ACTIVE ? patch->inactive : node->inactive;
    if (patch->given & GIVEN_USAGE) {
        node->usage = patch->usage;
        node_edit_extra(node, arena)->usage_place = given->usage_place;
    }
    if (patch->given & GIVEN_SECTION) {
        node_edit_extra(node, arena)->section = given->section;
    }
    if (given->id) {
        NodeExtra *extra = node_edit_extra(node, arena);
        extra->id = given->id;
        extra->id_place = given->id_place;
    }
    node->given |= patch->given;
    if (patch->component_count) {
        Value base_items =
            value_from_items(VALUE_OBJECT, node->components, node->component_count, node->place);
        Value patch_items = value_from_items(VALUE_OBJECT, node_components(patch, arena),
                                             patch->component_count, patch->place);
        Value merged = merge_members(&base_items, &patch_items, merge_component, arena);
        node->components = merged.items;
        node->component_count = merged.count;
    }
}
