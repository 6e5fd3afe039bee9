// The changes that a plugin's system asks for. They wait until no visit is under way, and are then
// made a type at a time, so that each page is rebuilt once for each type.
#ifndef BAKE_PLUGIN_EDITS_H
#define BAKE_PLUGIN_EDITS_H

#include "plugin/host.h"

// A bake_entity with this bit is in Plugins.created, and not in the scene's world.
#define PLUGIN_CREATED_BIT 0x80000000U

static_assert(MAX_ENTITIES < PLUGIN_CREATED_BIT, "no entity of the scene has the bit");

// From 1, since world_change_page takes these as choices, where 0 leaves an entity alone.
typedef enum PluginEditKind {
    PLUGIN_EDIT_SET = 1,
    PLUGIN_EDIT_REMOVE,
    PLUGIN_EDIT_DESTROY,
    PLUGIN_EDIT_DEPEND
} PluginEditKind;

typedef struct PluginEdit {
    PluginEditKind kind;
    const Type *type; // null unless it sets or removes
    const bake_entity *entities;
    size_t count;
    const void *values; // to set: one for each entity, or null for the defaults
    const Str *path;    // the file to depend on
    size_t order;       // its place in the list, which keeps the sort by type stable
} PluginEdit;

typedef ARRAY(PluginEdit) PluginEdits;

// One run of a plugin's system.
typedef struct PluginSystemRun {
    const PluginCallback *callback;
    Baking *baking;
    bool outcomes_known; // the pass ResolveUsage has run
    Heap *scratch;
    Arena *arenas;          // one for each thread, in `scratch`
    uint8_t *changed;       // for each of the scene's entities, whether this run has changed it
    uint32_t created_count; // includes the entities that are not in Plugins.created yet
    PluginEdits edits;
} PluginSystemRun;

// The world that has a table for an entity, and the entity's number there. Null if there is none.
static inline World *plugin_locate_entity(const PluginSystemRun *run, bake_entity entity,
                                          uint32_t *number) {
    World *world =
        entity & PLUGIN_CREATED_BIT ? &run->callback->plugins->created : &run->baking->world;
    *number = entity & ~PLUGIN_CREATED_BIT;
    return *number < world->count && world_table(world, *number) ? world : NULL;
}

// Creates the entities that are waiting, makes the changes in `run->edits`, and empties that list.
void plugin_apply_edits(PluginSystemRun *run);

#endif
