// Finding an entity among the sections that a bake_loader has.
#ifndef BAKE_RUNTIME_LOADER_H
#define BAKE_RUNTIME_LOADER_H

#include "bake/runtime.h"
#include "blob/format.h"

// Null if the entity is BAKE_NONE, or its section is not loaded.
static inline const bake_section *loader_section_of(const bake_loader *loader, bake_entity entity) {
    if (loader->section && bake_section_entity(loader->section, entity)) {
        return loader->section;
    }
    if (loader->section_0 && bake_section_entity(loader->section_0, entity)) {
        return loader->section_0;
    }
    return bake_blob_section(loader->blob, bake_blob_section_of(loader->blob, entity));
}

// 0 if the entity is BAKE_NONE, or its section is not loaded.
static inline uint64_t loader_key_of(const bake_loader *loader, bake_entity entity) {
    const bake_section *section = loader_section_of(loader, entity);
    return section ? bake_section_entity(section, entity)->key : 0;
}

#endif
