// The built-in passes, in the order in which they run. Each has its own file.
#ifndef BAKE_PASSES_PASSES_H
#define BAKE_PASSES_PASSES_H

#include "passes/system.h"

void inherit_tags(bake_system *system, void *user);
void resolve_usage(bake_system *system, void *user);
void collapse_to_world(bake_system *system, void *user);
void link_groups(bake_system *system, void *user);
void strip(bake_system *system, void *user);
void check_poses(bake_system *system, void *user);

// Whether a walk up from an object's parent carries it, and what ended the walk.
typedef enum CarryFlags {
    CARRY_CARRIED = 1,
    CARRY_MOVES = 2,        // by something that really moves, static ancestors or not
    CARRY_UNDER_MANUAL = 4, // and nothing with a transform lies between
} CarryFlags;

// The warnings of findings.c: for any entity, for a manual one, and for the scene as a whole.
void warn_of_outcome(const Baking *baking, uint32_t entity, unsigned carriage, Diags *diags);
void warn_of_ignored_flags(const Baking *baking, uint32_t entity, Diags *diags);
void warn_of_waste(const Baking *baking, bool any_entity, Diags *diags);

// Takes out of the blob, with their descendants, the entities that systems have destroyed or made
// BakingOnly since ResolveUsage.
void drop_late_removals(Baking *baking);

#endif
