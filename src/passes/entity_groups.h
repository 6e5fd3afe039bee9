// The groups of entities that a Parent or a LinkedEntityGroup joins, among those that are in the
// blob.
#ifndef BAKE_PASSES_ENTITY_GROUPS_H
#define BAKE_PASSES_ENTITY_GROUPS_H

#include "world/world.h"

typedef struct EntityGroups {
    uint32_t *group_of; // by entity; NONE for one that is joined to no other
    Indices firsts;     // by group: its first entity
} EntityGroups;

EntityGroups entity_groups_find(const World *world, Heap *heap);

#endif
