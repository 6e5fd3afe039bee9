// Reading an entity's baked components from the blob.
#include "world/components.h"
#include "sim/world/world.h"

const char *const sim_component_names[SIM_COMPONENT_COUNT] = {
    [SIM_DISABLED] = "Disabled",
    [SIM_LOCAL_TO_WORLD] = "LocalToWorld",
    [SIM_LOCAL_TRANSFORM] = "LocalTransform",
    [SIM_MOTION] = "Motion",
    [SIM_PARENT] = "Parent",
    [SIM_POST_TRANSFORM] = "PostTransformMatrix",
    [SIM_PREFAB] = "Prefab",
    [SIM_STATIC] = "Static",
    [SIM_CUSTOM_LOCAL_TO_WORLD] = "CustomLocalToWorld",
    [SIM_PERSISTENT] = "Persistent",
    [SIM_LINKED_GROUP] = "LinkedEntityGroup",
    [SIM_RIGIDBODY] = "Rigidbody",
    [SIM_BOX_COLLIDER] = "BoxCollider",
    [SIM_SPHERE_COLLIDER] = "SphereCollider",
    [SIM_CAPSULE_COLLIDER] = "CapsuleCollider",
    [SIM_CONTAINER] = "Container",
    [SIM_FRAME_ATTACHMENT] = "FrameAttachment",
    [SIM_MESH_COLLIDER] = "MeshCollider",
    [SIM_RENDER_BOUNDS] = "RenderBounds",
};

static const size_t component_sizes[SIM_COMPONENT_COUNT] = {
    [SIM_LOCAL_TO_WORLD] = sizeof(bake_matrix),
    [SIM_LOCAL_TRANSFORM] = sizeof(bake_local_transform),
    [SIM_MOTION] = sizeof(Motion),
    [SIM_PARENT] = sizeof(bake_entity),
    [SIM_POST_TRANSFORM] = sizeof(bake_matrix),
    [SIM_LINKED_GROUP] = sizeof(bake_list),
    [SIM_RIGIDBODY] = sizeof(Rigidbody),
    [SIM_BOX_COLLIDER] = sizeof(BoxCollider),
    [SIM_SPHERE_COLLIDER] = sizeof(SphereCollider),
    [SIM_CAPSULE_COLLIDER] = sizeof(CapsuleCollider),
    [SIM_CONTAINER] = sizeof(Container),
    [SIM_FRAME_ATTACHMENT] = sizeof(FrameAttachment),
    [SIM_MESH_COLLIDER] = sizeof(MeshCollider),
    [SIM_RENDER_BOUNDS] = sizeof(RenderBounds),
};

// The blob reader validates a list or a string only if the type declares a field as one. So before
// the simulator follows such a field, it checks that the type does.
static bool starts_with_field(const bake_blob *blob, const bake_blob_type *type, bake_kind kind,
                              bool is_list) {
    const bake_blob_field *field = bake_blob_fields(blob, type);
    return type->field_count && field->offset == 0 && field->kind == kind &&
           !field->is_list == !is_list;
}

uint32_t sim_component_type(const bake_blob *blob, SimComponent component) {
    uint32_t index = bake_blob_find_type(blob, sim_component_names[component]);
    const bake_blob_type *type = bake_blob_type_at(blob, index);
    bool is_ours =
        type && type->flags & BAKE_TYPE_BUILT_IN && type->size == component_sizes[component] &&
        (component != SIM_LINKED_GROUP || starts_with_field(blob, type, BAKE_KIND_ENTITY, true)) &&
        ((component != SIM_CONTAINER && component != SIM_MESH_COLLIDER) ||
         starts_with_field(blob, type, BAKE_KIND_STRING, false));
    return is_ours ? index : BAKE_NONE;
}

const bake_section *entity_section(const SimWorld *world, uint32_t entity) {
    return bake_blob_section(world->blob,
                             bake_blob_section_of(world->blob, world->entities[entity].source));
}

const void *entity_baked_component(const SimWorld *world, uint32_t entity, SimComponent component) {
    return bake_section_component(entity_section(world, entity), world->entities[entity].source,
                                  world->types[component]);
}

uint32_t entity_resolve_reference(const SimWorld *world, uint32_t holder, bake_entity reference) {
    if (reference >= world->blob->header->entity_count) {
        return NONE;
    }
    uint32_t instance = world->entities[holder].instance;
    uint32_t copy =
        instance == NONE ? NONE : map_index(&world->copies, map_pair(instance, reference));
    return copy == NONE ? world->by_source[reference] : copy;
}

void entity_linked_group(const SimWorld *world, uint32_t entity, Indices *group) {
    const bake_list *list = entity_baked_component(world, entity, SIM_LINKED_GROUP);
    size_t count = 0;
    const bake_entity *members =
        list ? bake_section_list(entity_section(world, entity), *list, &count) : NULL;
    array_push(world->heap, group, entity);
    for (size_t i = 0; i < count; i++) {
        uint32_t member = entity_resolve_reference(world, entity, members[i]);
        if (member != NONE && member != entity) {
            array_push(world->heap, group, member);
        }
    }
}
