// What an entity has in the blob.
#include "bakers/components.h"
#include "sim/stage/stage.h"

const char *const part_names[PART_COUNT] = {
    [PART_DISABLED] = "Disabled",
    [PART_MATRIX] = "LocalToWorld",
    [PART_LOCAL] = "LocalTransform",
    [PART_MOTION] = "Motion",
    [PART_PARENT] = "Parent",
    [PART_POST] = "PostTransformMatrix",
    [PART_PREFAB] = "Prefab",
    [PART_STATIC] = "Static",
    [PART_CUSTOM] = "CustomLocalToWorld",
    [PART_PERSISTENT] = "Persistent",
    [PART_GROUP] = "LinkedEntityGroup",
    [PART_BODY] = "Rigidbody",
    [PART_BOX] = "BoxCollider",
    [PART_SPHERE] = "SphereCollider",
    [PART_CAPSULE] = "CapsuleCollider",
    [PART_CONTAINER] = "Container",
    [PART_ATTACHMENT] = "FrameAttachment",
};

static const size_t part_sizes[PART_COUNT] = {
    [PART_MATRIX] = sizeof(bake_matrix),    [PART_LOCAL] = sizeof(bake_local_transform),
    [PART_MOTION] = sizeof(Motion),         [PART_PARENT] = sizeof(bake_entity),
    [PART_POST] = sizeof(bake_matrix),      [PART_GROUP] = sizeof(bake_list),
    [PART_BODY] = sizeof(Rigidbody),        [PART_BOX] = sizeof(BoxCollider),
    [PART_SPHERE] = sizeof(SphereCollider), [PART_CAPSULE] = sizeof(CapsuleCollider),
    [PART_CONTAINER] = sizeof(Container),   [PART_ATTACHMENT] = sizeof(FrameAttachment),
};

// The reader has checked a handle only if the blob says that it is one.
static bool starts_with_field(const bake_blob *blob, const bake_blob_type *type, bake_kind kind,
                              bool is_list) {
    const bake_blob_field *field = bake_blob_fields(blob, type);
    return type->field_count && field->offset == 0 && field->kind == kind &&
           !field->is_list == !is_list;
}

uint32_t part_type(const bake_blob *blob, Part part) {
    uint32_t index = bake_blob_find_type(blob, part_names[part]);
    const bake_blob_type *type = bake_blob_type_at(blob, index);
    bool is_ours =
        type && type->flags & BAKE_TYPE_BUILT_IN && type->size == part_sizes[part] &&
        (part != PART_GROUP || starts_with_field(blob, type, BAKE_KIND_ENTITY, true)) &&
        (part != PART_CONTAINER || starts_with_field(blob, type, BAKE_KIND_STRING, false));
    return is_ours ? index : BAKE_NONE;
}

const bake_section *stage_section(const Stage *stage, uint32_t entity) {
    return bake_blob_section(stage->blob,
                             bake_blob_section_of(stage->blob, stage->entities[entity].source));
}

const void *stage_part(const Stage *stage, uint32_t entity, Part part) {
    return bake_section_component(stage_section(stage, entity), stage->entities[entity].source,
                                  stage->types[part]);
}

uint32_t stage_resolve(const Stage *stage, uint32_t holder, bake_entity reference) {
    if (reference >= stage->blob->header->entity_count) {
        return NONE;
    }
    uint32_t instance = stage->entities[holder].instance;
    uint32_t copy =
        instance == NONE ? NONE : map_index(&stage->copies, map_pair(instance, reference));
    return copy == NONE ? stage->by_source[reference] : copy;
}

void stage_group(const Stage *stage, uint32_t entity, Indices *group) {
    const bake_list *list = stage_part(stage, entity, PART_GROUP);
    size_t count = 0;
    const bake_entity *members =
        list ? bake_section_list(stage_section(stage, entity), *list, &count) : NULL;
    array_push(stage->heap, group, entity);
    for (size_t i = 0; i < count; i++) {
        uint32_t member = stage_resolve(stage, entity, members[i]);
        if (member != NONE && member != entity) {
            array_push(stage->heap, group, member);
        }
    }
}
