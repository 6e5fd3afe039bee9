// What a bake needs to know of a glTF file that is an asset: its parts, and the sizes and
// triangles of its meshes.
#ifndef BAKE_IMPORT_MODEL_H
#define BAKE_IMPORT_MODEL_H

#include "base/box.h"
#include "import/import.h"

typedef struct ModelMesh {
    const char *name; // may be null
    Box bounds;       // empty if the file does not say
} ModelMesh;

// One of the file's top-level keys, such as "materials".
typedef struct ModelPart {
    const char *key;
    uint32_t count; // of its items; NONE if it is not a list
} ModelPart;

// It holds no interned strings.
typedef struct Model {
    const char *asset_name; // set by the importer: its path from the assets folder
    const char *damage;     // if it cannot be read as glTF, why not; then nothing else is set
    const ModelMesh *meshes;
    const ModelPart *parts;
    uint32_t mesh_count, part_count;
    Box scene_bounds; // of the default scene; set only by gltf_measure, and empty if it is unknown
} Model;

// It reports nothing. The result is in the workers' memory.
const Model *gltf_measure(Source *source, Input *input, const Workers *workers);

typedef struct Triangles {
    const float *corners; // nine numbers for each; null if they are unknown
    uint32_t count;
} Triangles;

typedef struct ModelTriangles {
    const Triangles *items;
    uint32_t count;
} ModelTriangles;

// The triangles of each mesh or, with `of_scene`, one item with those of the default scene. It
// reports nothing. The result is in the workers' memory.
const ModelTriangles *gltf_read_triangles(Source *source, Input *input, const Workers *workers,
                                          bool of_scene);

#endif
