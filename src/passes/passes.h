// The built-in passes, in the order in which they run. Each has its own file.
#ifndef BAKE_PASSES_PASSES_H
#define BAKE_PASSES_PASSES_H

#include "passes/system.h"

void inherit_tags(bake_system *system, void *user);
void resolve_usage(bake_system *system, void *user);
void collapse_to_world(bake_system *system, void *user);
void measure_meshes(bake_system *system, void *user);
void link_groups(bake_system *system, void *user);
void check_assets(bake_system *system, void *user);
void assign_cells(bake_system *system, void *user);
void strip(bake_system *system, void *user);
void check_poses(bake_system *system, void *user);

// The part of Strip that waits for the rules, if Baking.has_rules is set.
void strip_baking_only_types(Baking *baking);

// What an entity's ancestors do to it.
typedef enum CarryFlags {
    CARRY_CARRIED = 1, // it is carried, as bake-rules(7) defines that
    CARRY_MOVES = 2,   // an ancestor that carries it is not static, and so really moves
    CARRY_UNDER_MANUAL =
        4, // its nearest ancestor with a transform has ManualOverride, and does not carry it
} CarryFlags;

// ---- warnings.c

// Whether such a warning is of no use for a file that is never baked.
bool warning_is_about_baking(Code code);
// Warns of an entity that will not move as its author expects.
void warn_of_outcome(const Baking *baking, uint32_t entity, unsigned carry_flags, Diags *diags);
// Warns of an entity with ManualOverride that lacks components which its other flags ask for.
void warn_of_ignored_flags(const Baking *baking, uint32_t entity, Diags *diags);
// Warns of each Persistent entity whose key an edit could give to another.
void warn_of_unstable_keys(const Baking *baking, Diags *diags);
// Warns of unused prefabs and, unless `any_entity` is in the blob, of an empty scene.
void warn_of_waste(const Baking *baking, bool any_entity, Diags *diags);

// ---- Used by several passes

// Looks up the values of all asset fields or, if `renderers_only`, of MeshRenderer's.
void find_assets(const Baking *baking, bool renderers_only);
// Makes each RenderBounds that came from a mesh match the entity's mesh, which has been looked up.
void update_render_bounds(bake_system *system);
// Takes out of the blob, with their descendants, the entities that systems have destroyed or made
// BakingOnly since ResolveUsage.
void drop_late_removals(Baking *baking);

#endif
