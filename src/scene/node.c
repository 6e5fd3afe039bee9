#include "scene/node.h"

#include <float.h>

#include "json/expect.h"

// The most that a step adds to a path besides twice the length of its name, which allows for an
// escape before every byte. It covers a mark, an ordinal, a slash and the default name.
enum { PATH_STEP_EXTRA = 20 };

const NodeExtra node_no_extra;

// A deep copy of the values, with `shift` added to every place.
static const Value *copy_shifted(const Value *values, uint32_t count, uint32_t shift,
                                 Arena *arena) {
    Value *copies = arena_copy(arena, values, count * sizeof *values);
    for (uint32_t i = 0; i < count; i++) {
        copies[i].place.offset += shift;
        if (value_has_items(&copies[i])) {
            copies[i].items = copy_shifted(copies[i].items, copies[i].count, shift, arena);
        }
    }
    return copies;
}

const Value *node_components(const Node *node, Arena *arena) {
    return node->components_shift ? copy_shifted(node->components, node->component_count,
                                                 node->components_shift, arena)
                                  : node->components;
}

bool component_is_present(const Value *component) {
    bool present = component->kind == VALUE_OBJECT;
    for (uint32_t i = 0; component->kind == VALUE_ARRAY && i < component->count && !present; i++) {
        present = component->items[i].kind != VALUE_NULL;
    }
    return present;
}

const Value *node_find_string(const Node *node, const Str *text, Arena *arena) {
    Value components =
        value_from_items(VALUE_OBJECT, node->components, node->component_count, node->place);
    const Value *found = value_find_string(&components, text);
    return found ? copy_shifted(found, 1, node->components_shift, arena) : NULL;
}

NodeExtra *node_edit_extra(Node *node, Arena *arena) {
    if (!node->extra) {
        node->extra = NEW(arena, NodeExtra);
    }
    return node->extra;
}

Node *node_copy(const Node *node, Arena *arena) {
    Node *copy = arena_copy(arena, node, sizeof *node);
    copy->extra = node->extra ? arena_copy(arena, node->extra, sizeof *node->extra) : NULL;
    copy->components = node_components(node, arena);
    copy->components_shift = 0;
    return copy;
}

void node_total(Node *node) {
    uint64_t size = 1;
    uint32_t height = 0;
    uint64_t path_bound = 0;
    unsigned below = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const Node *child = node->children[i];
        size += child->size;
        height = MAX(height, child->height);
        path_bound = MAX(path_bound, child->path_bound);
        below |= child->below;
    }
    const NodeExtra *extra = node->extra;
    if (extra) {
        below |= extra->id || extra->inner_ids ? BELOW_ID : 0;
        below |= extra->properties ? BELOW_PROPERTIES : 0;
        if (extra->prefab) {
            below |= extra->expansion == EXPANSION_PENDING ? BELOW_INSTANCE : BELOW_CONTEXT;
        }
        below |= extra->expansion == EXPANSION_BY_IMPORTER ? BELOW_CONTEXT : 0;
        below |= extra->scopes_out || (node->given & GIVEN_SECTION) ? BELOW_CONTEXT : 0;
    }
    uint64_t step_bytes = PATH_STEP_EXTRA + (node->name ? 2 * (uint64_t)node->name->length : 0);
    path_bound += 1 + step_bytes / PATH_BOUND_UNIT;
    node->size = (uint32_t)MIN(size, UINT32_MAX);
    node->height = (uint16_t)MIN(height + 1, UINT16_MAX);
    node->path_bound = (uint8_t)MIN(path_bound, UINT8_MAX);
    node->below = (uint8_t)below;
}

static bool fits_float(const double *numbers, size_t count, const char *what, Place place,
                       Diags *diags) {
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        fits &= fabs(numbers[i]) < 0x1.ffffffp127; // the least that rounds to a float's infinity
    }
    if (!fits) {
        diag_add(diags, CODE_BAD_POSE, place, "the %s is beyond what a float holds", what);
        diag_hint(diags, "the largest is about 3.4e38");
    }
    return fits;
}

void node_set_position(Node *node, const double xyz[3], Place place, Diags *diags) {
    if (fits_float(xyz, 3, "position", place, diags)) {
        node->position = (Vec3){xyz[0], xyz[1], xyz[2]};
        node->given |= GIVEN_POSITION;
    }
}

void node_set_rotation(Node *node, const double xyzw[4], Place place, Diags *diags) {
    Quat q = {xyzw[0], xyzw[1], xyzw[2], xyzw[3]};
    double size = fabs(q.x) + fabs(q.y) + fabs(q.z) + fabs(q.w);
    if (size == 0) {
        diag_add(diags, CODE_BAD_POSE, place, "the rotation is all zeros");
        diag_hint(diags, "no rotation is [0, 0, 0, 1]");
    } else if (size < (double)FLT_MAX || fits_float(xyzw, 4, "rotation", place, diags)) {
        // A tiny quaternion is scaled up, since the squares of its parts would underflow.
        node->rotation = size < 1e-30 ? (Quat){q.x / size, q.y / size, q.z / size, q.w / size} : q;
        node->given |= GIVEN_ROTATION;
    }
}

void node_set_scale(Node *node, const double xyz[3], Arena *arena, Place place, Diags *diags) {
    if (fits_float(xyz, 3, "scale", place, diags)) {
        bool unit = xyz[0] == 1 && xyz[1] == 1 && xyz[2] == 1;
        node->scale =
            unit ? NULL : arena_copy(arena, &(Vec3){xyz[0], xyz[1], xyz[2]}, sizeof(Vec3));
        node->given |= GIVEN_SCALE;
    }
}

void node_set_matrix(Node *node, const double matrix[16], Arena *arena, Place place, Diags *diags) {
    const double *m = matrix;
    const double rounding = 1e-6; // what an exporter's float arithmetic leaves
    if (!fits_float(m, 16, "matrix", place, diags)) {
        return;
    }
    if (fabs(m[3]) > rounding || fabs(m[7]) > rounding || fabs(m[11]) > rounding ||
        fabs(m[15] - 1) > rounding) {
        diag_add(diags, CODE_BAD_POSE, place, "the matrix is not affine");
        diag_hint(diags,
                  "it is column-major: numbers 4, 8 and 12 are 0, then come the position and 1");
        return;
    }
    Mat3 basis = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    node_edit_extra(node, arena)->matrix = arena_copy(arena, &basis, sizeof basis);
    node->position = (Vec3){m[12], m[13], m[14]};
    node->rotation = quat_from_basis(&basis);
    Mat3 stretch = mat3_stretch(node->rotation, &basis);
    node->scale = arena_copy(arena, &(Vec3){stretch.x.x, stretch.y.y, stretch.z.z}, sizeof(Vec3));
    node->given |= GIVEN_POSITION | GIVEN_ROTATION | GIVEN_SCALE;
}

static bool check_component(const Value *component, Diags *diags) {
    bool is_list = component->kind == VALUE_ARRAY;
    bool valid = true;
    for (uint32_t i = 0; i < (is_list ? component->count : 1); i++) {
        const Value *one = is_list ? &component->items[i] : component;
        if (one->kind != VALUE_OBJECT && one->kind != VALUE_NULL) {
            expect_failed(one,
                          arena_format(diags->arena, "the component %s", BRIEF(component->key)),
                          "an object of fields, or {}", diags);
            valid = false;
        }
    }
    return valid;
}

void node_set_components(Node *node, const Value *components, Arena *arena, Diags *diags) {
    if (!expect_object(components, "\"components\"", diags)) {
        return;
    }
    Value *kept = NULL; // a copy, made only once a component has to be dropped
    node->components = components->items;
    node->component_count = node->components_shift = 0;
    for (uint32_t i = 0; i < components->count; i++) {
        if (!check_component(&components->items[i], diags)) {
            if (!kept) {
                kept = arena_copy(arena, components->items, components->count * sizeof *kept);
                node->components = kept;
            }
            continue;
        }
        if (kept) {
            kept[node->component_count] = components->items[i];
        }
        node->component_count++;
    }
}

void node_set_usage(Node *node, const Value *usage, Arena *arena, Diags *diags) {
    if (expect_usage(usage, &node->usage, diags)) {
        node->given |= GIVEN_USAGE;
        node_edit_extra(node, arena)->usage_place = usage->place;
    }
}

void node_label_children(const Node *node, const Str *unnamed, Label *labels, Map *seen) {
    for (uint32_t i = 0; i < node->child_count; i++) {
        const Str *name = node->children[i]->name;
        labels[i] = (Label){.name = name ? name : unnamed};
    }
    labels_number(labels, node->child_count, seen);
}

void report_too_deep(Place place, Diags *diags) {
    diag_add(diags, CODE_LIMIT, place, "the tree of objects is more than %d deep", MAX_TREE_DEPTH);
    diag_hint(diags, "flatten it");
}

Diag *report_empty_slot(bool lacks_mesh, Place place, Diags *diags) {
    Diag *diag = diag_add(diags, CODE_EMPTY_SLOT, place,
                          lacks_mesh ? "the renderer has no mesh"
                                     : "the renderer has a material slot with nothing in it");
    diag->hint = lacks_mesh ? "give it one, or remove the renderer" : "fill the slot, or remove it";
    diag->is_new_finding = true;
    return diag;
}
