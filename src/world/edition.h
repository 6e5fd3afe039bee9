// Everything that differs between editions. The table in bake-project(5) says the same in words.
#ifndef BAKE_WORLD_EDITION_H
#define BAKE_WORLD_EDITION_H

#include "diag/code.h"

#define NEWEST_EDITION 2

typedef struct Edition {
    uint32_t number;
    // MeshRenderer.mesh is an asset, which is how an importer names a mesh; and MeshCollider,
    // RenderBounds and Skin are built in.
    bool meshes_are_assets;
    bool section_bounds_enclose_shapes; // and not just the entities' origins
    bool keys_start_at_ids;             // an entity with no id is keyed from its parent's key
    bool paths_start_in_prefab_file;    // where they name something there
    bool required_refuses_null;         // for an entity or a key
    bool unity_needs_no_bakers; // a script, a field or a scene that nothing bakes is no finding
    // What an editor's file says beyond poses: Unity's tags, layers, marker scripts and other
    // classes, and glTF's visibility, skins and further custom properties.
    bool imports_editor_meaning;
    bool frames_carry_all;          // and not just dynamic bodies and what was detached there
    bool simulates_until_rest;      // when there is no replay
    double hysteresis;              // the default of a replay's, in metres
    Severity most_for_new_findings; // those that release 1.0 would not have made
} Edition;

// `number` is at most NEWEST_EDITION. 0 gives the first.
const Edition *edition_get(uint32_t number);

#endif
