// The changes that a plugin's system asks for. They wait until no visit is under way, and are then
// made a type at a time, so that each page is rebuilt once for each type.
#ifndef BAKE_PLUGIN_EDITS_H
#define BAKE_PLUGIN_EDITS_H

#include "plugin/host.h"

// An entity with this bit is in Plugins.made.
#define MADE_BIT 0x80000000U

typedef enum EditKind { EDIT_SET = 1, EDIT_REMOVE, EDIT_DESTROY, EDIT_DEPEND } EditKind;

typedef struct Edit {
    EditKind kind;
    const Type *type;
    const bake_entity *entities;
    size_t count;
    const void *values; // one for each entity, or null; for EDIT_DEPEND, the path's Str
    size_t order;
} Edit;

typedef ARRAY(Edit) Edits;

// One run of a plugin's system.
typedef struct Turn {
    const Hook *hook;
    Baking *baking;
    Heap *scratch;
    Arena *arenas;       // one a thread, in `scratch`
    uint8_t *touched;    // by the scene's entities
    uint32_t made_count; // with those that are not in their world yet
    Edits edits;
} Turn;

// The world that has a table for an entity, and its number there. Null if there is none.
static inline World *turn_locate(const Turn *turn, bake_entity entity, uint32_t *number) {
    World *world = entity & MADE_BIT ? &turn->hook->plugins->made : &turn->baking->world;
    *number = entity & ~MADE_BIT;
    return *number < world->count && world_table(world, *number) ? world : NULL;
}

// Makes the changes, and empties the list.
void turn_apply_edits(Turn *turn);

#endif
