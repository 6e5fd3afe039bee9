// The sizes of a file's meshes, from the "min" and "max" that glTF requires of their positions.
#include "import/gltf/gltf.h"

// For a "normalized" accessor, whose "min" and "max" are still in its own integers.
static double largest_integer(const Value *component_type) {
    enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT };
    switch (value_is(component_type, VALUE_INTEGER) ? component_type->magnitude : 0) {
    case BYTE:
        return INT8_MAX;
    case UNSIGNED_BYTE:
        return UINT8_MAX;
    case SHORT:
        return INT16_MAX;
    case UNSIGNED_SHORT:
        return UINT16_MAX;
    default:
        return 0;
    }
}

static bool read_corner(Gltf *gltf, const Value *accessor, const char *key, float corner[3]) {
    const Value *normalized = gltf_get(accessor, "normalized");
    double unit = value_is(normalized, VALUE_BOOL) && normalized->boolean
                      ? largest_integer(gltf_get(accessor, "componentType"))
                      : 0;
    double xyz[3];
    if (!expect_vector(gltf_get(accessor, key), key, 3, xyz, gltf->diags)) {
        return false;
    }
    for (size_t axis = 0; unit > 0 && axis < 3; axis++) {
        xyz[axis] = MAX(xyz[axis] / unit, -1);
    }
    return vec3_to_floats((Vec3){xyz[0], xyz[1], xyz[2]}, corner);
}

static Box measure_mesh(Gltf *gltf, const Value *mesh) {
    Value primitives = gltf_list(gltf, mesh, "primitives");
    Box bounds = BOX_EMPTY;
    for (uint32_t i = 0; i < primitives.count; i++) {
        const Value *position = gltf_get(gltf_get(&primitives.items[i], "attributes"), "POSITION");
        if (!position) {
            continue; // it draws nothing
        }
        uint32_t index = gltf_index(gltf, position, &gltf->accessors);
        Box own;
        if (index == NONE || !read_corner(gltf, &gltf->accessors.items[index], "min", own.min) ||
            !read_corner(gltf, &gltf->accessors.items[index], "max", own.max)) {
            return BOX_EMPTY;
        }
        box_add(&bounds, own.min, own.min);
        box_add(&bounds, own.max, own.max);
    }
    return bounds;
}

Model *gltf_describe(Gltf *gltf, Arena *arena) {
    Diags *diags = gltf->diags;
    gltf->diags = &(Diags){.arena = &gltf->scratch}; // a size that is badly written is unknown
    ModelMesh *meshes = NEW_ARRAY(arena, ModelMesh, gltf->meshes.count);
    for (uint32_t i = 0; i < gltf->meshes.count; i++) {
        const Value *name = gltf_get(&gltf->meshes.items[i], "name");
        meshes[i].name =
            value_is(name, VALUE_STRING) ? arena_string(arena, name->string->text) : NULL;
        meshes[i].bounds = measure_mesh(gltf, &gltf->meshes.items[i]);
    }
    gltf->diags = diags;
    ModelPart *parts = NEW_ARRAY(arena, ModelPart, gltf->root->count);
    for (uint32_t i = 0; i < gltf->root->count; i++) {
        const Value *member = &gltf->root->items[i];
        parts[i] = (ModelPart){arena_string(arena, member->key->text),
                               member->kind == VALUE_ARRAY ? member->count : NONE};
    }
    Model *model = NEW(arena, Model);
    *model = (Model){.meshes = meshes,
                     .parts = parts,
                     .mesh_count = gltf->meshes.count,
                     .part_count = gltf->root->count,
                     .scene_bounds = BOX_EMPTY};
    return model;
}

bool gltf_visit_meshes(const Node *node, const Affine *above, MeshVisitor *visit, void *context) {
    Affine local = node_matrix(node);
    Affine world = affine_mul(above, &local);
    const Value *mesh = node->component_count ? value_get(node->components, "mesh") : NULL;
    bool is_skinned = node->component_count > 1; // so its node's pose does not move it
    bool goes_on =
        !mesh || visit(context, (uint32_t)strtoul(file_base_name(mesh->string->text), NULL, 10),
                       is_skinned ? &AFFINE_IDENTITY : &world);
    for (uint32_t i = 0; goes_on && i < node->child_count; i++) {
        goes_on = gltf_visit_meshes(node->children[i], &world, visit, context);
    }
    return goes_on;
}

typedef struct TreeBounds {
    const Model *model;
    Box bounds;
} TreeBounds;

// False if the mesh's size is unknown.
static bool add_bounds(void *context, uint32_t mesh, const Affine *pose) {
    TreeBounds *tree = context;
    const Box *own = &tree->model->meshes[mesh].bounds;
    float matrix[16];
    affine_to_floats(pose, matrix);
    box_add_placed(&tree->bounds, own, matrix);
    return !box_is_empty(own);
}

Box gltf_measure_tree(const Model *model, const Node *top) {
    TreeBounds tree = {model, BOX_EMPTY};
    return gltf_visit_meshes(top, &AFFINE_IDENTITY, add_bounds, &tree) ? tree.bounds : BOX_EMPTY;
}
