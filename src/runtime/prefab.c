// A prefab's entities are those that the LinkedEntityGroup of its root lists.
#include "runtime/prefab.h"

#include "runtime/loader.h"

// The reader vouches for each type's own fields, but not that this type is bake's.
static bool is_list_of_entities(const bake_blob *blob, uint32_t type_index) {
    const bake_blob_type *type = bake_blob_type_at(blob, type_index);
    const bake_blob_field *field = bake_blob_fields(blob, type);
    return type->size == sizeof(bake_list) && field->is_list && field->kind == BAKE_KIND_ENTITY;
}

// A game indexes its arrays by these entities, and runtime_prefab_index needs them to rise.
static bool rises_from_root(const bake_section *section, bake_entity root,
                            const bake_entity *entities, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (entities[i] <= entities[i - 1] || !bake_section_entity(section, entities[i])) {
            return false;
        }
    }
    return count > 0 && entities[0] == root;
}

bake_prefab bake_prefab_of(const bake_loader *loader, bake_entity root) {
    const bake_blob *blob = loader->blob;
    const bake_section *section = loader_section_of(loader, root);
    bake_prefab prefab = {NULL, 0};
    if (!section || !bake_section_component(section, root, bake_blob_find_type(blob, "Prefab"))) {
        return prefab;
    }
    uint32_t group_type = bake_blob_find_type(blob, "LinkedEntityGroup");
    const void *group = bake_section_component(section, root, group_type);
    if (!group || !is_list_of_entities(blob, group_type)) {
        return prefab;
    }
    size_t count = 0;
    const bake_entity *entities =
        (const bake_entity *)bake_section_list(section, *(const bake_list *)group, &count);
    if (rises_from_root(section, root, entities, count)) {
        prefab.entities = entities;
        prefab.count = (uint32_t)count;
    }
    return prefab;
}

uint32_t runtime_prefab_index(bake_prefab prefab, bake_entity entity) {
    for (uint32_t low = 0, high = prefab.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (prefab.entities[middle] == entity) {
            return middle;
        }
        if (prefab.entities[middle] < entity) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return BAKE_NONE;
}
