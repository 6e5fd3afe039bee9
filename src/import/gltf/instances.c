// EXT_mesh_gpu_instancing: one child for each instance.
#include <stdio.h>

#include "import/gltf/gltf.h"

enum { TRANSLATION, ROTATION, SCALE, POSE_PARTS };
static const char *const part_names[POSE_PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};

static const char extension_name[] = "EXT_mesh_gpu_instancing";

uint32_t gltf_count_instances(Gltf *gltf, const Value *node) {
    const Value *extension = gltf_object(gltf, gltf_get(node, "extensions"), extension_name);
    const Value *attributes = gltf_require(gltf, extension, extension_name, "attributes");
    if (!expect_object(attributes, "attributes", gltf->diags)) {
        return 0;
    }
    if (!gltf_get(node, "mesh")) {
        gltf_skip(gltf, extension->place, "instances of a node that has no mesh");
        return 0;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < attributes->count; i++) {
        const Value *attribute = &attributes->items[i];
        uint32_t index = gltf_index(gltf, attribute, &gltf->accessors);
        uint32_t own_count =
            index == NONE ? 0 : gltf_accessor_count(gltf, &gltf->accessors.items[index]);
        if (own_count == 0) {
            return 0;
        }
        if (i > 0 && own_count != count) {
            gltf_fault(gltf, attribute->place, "each attribute has one element an instance",
                       "%s has %u element%s, and %s has %u", BRIEF(attribute->key), own_count,
                       plural(own_count), BRIEF(attributes->items[0].key), count);
            return 0;
        }
        if (!str_is(attribute->key, part_names[TRANSLATION]) &&
            !str_is(attribute->key, part_names[ROTATION]) &&
            !str_is(attribute->key, part_names[SCALE])) {
            gltf_skip(gltf, value_key_place(attribute), "custom attributes of instances");
        }
        count = own_count;
    }
    return count;
}

static Node *make_instance(Gltf *gltf, size_t index, double *const *parts, Place place) {
    char name[32];
    Node *instance = node_create(gltf->arena, place);
    instance->name =
        intern(gltf->interner, name, (size_t)snprintf(name, sizeof name, "instance_%zu", index));
    instance->given = GIVEN_NAME;
    if (parts[TRANSLATION]) {
        node_set_position(instance, parts[TRANSLATION] + 3 * index, place, gltf->diags);
    }
    if (parts[ROTATION]) {
        node_set_rotation(instance, parts[ROTATION] + 4 * index, place, gltf->diags);
    }
    if (parts[SCALE]) {
        node_set_scale(instance, parts[SCALE] + 3 * index, gltf->arena, place, gltf->diags);
    }
    return instance;
}

void gltf_add_instances(Gltf *gltf, const Value *node, uint32_t count, const Value *components,
                        Node *parent) {
    const Value *attributes = gltf_get(gltf_extension(node, extension_name), "attributes");
    double *parts[POSE_PARTS] = {0};
    for (size_t part = 0; part < POSE_PARTS; part++) {
        uint32_t index = gltf_index(gltf, gltf_get(attributes, part_names[part]), &gltf->accessors);
        if (index != NONE) {
            parts[part] = gltf_accessor_read(gltf, &gltf->accessors.items[index], count,
                                             part == ROTATION ? 4 : 3);
        }
    }
    // All instances have the same place in the file, so only the first bad pose is reported.
    size_t diags_before = gltf->diags->list.count;
    for (size_t i = 0; i < count && gltf->diags->list.count == diags_before; i++) {
        Node *instance = make_instance(gltf, i, parts, attributes->place);
        instance->components = components->items;
        instance->component_count = components->count;
        node_total(instance);
        parent->children[parent->child_count++] = instance;
    }
    for (size_t part = 0; part < POSE_PARTS; part++) {
        heap_free(gltf->scratch.heap, parts[part]);
    }
}
