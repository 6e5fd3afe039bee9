// In edition 1 a glTF mesh is baked as its name alone.
#ifndef BAKE_ASSETS_MESH_NAMES_H
#define BAKE_ASSETS_MESH_NAMES_H

#include "scene/library.h"

// Notes each name that different meshes share, among those of the scene and the prefabs that it
// uses.
void note_ambiguous_meshes(const Library *library, Diags *diags);

#endif
