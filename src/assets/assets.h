// What the asset fields of one bake name. Each distinct value and each file is looked up once, on
// one thread; after that any thread may read the answer.
#ifndef BAKE_ASSETS_ASSETS_H
#define BAKE_ASSETS_ASSETS_H

#include "import/model.h"
#include "scene/library.h"

// What is wrong with a value. All zeros is nothing.
typedef struct AssetFault {
    Code code;
    const char *problem; // it follows `the asset "NAME"` in the message
    const char *hint;
} AssetFault;

typedef struct AssetFile {
    const char *name; // from the assets folder, with no "." step and no ".." after its start
    uint32_t index;   // in Assets.files
    const char *path; // to open it by; null if it does not exist
    AssetFault fault;
    const Model *model; // null until it is needed, and for what is not glTF
    bool is_read;       // `model` is from the file, and so has the scene's bounds
    const ModelTriangles *mesh_triangles, *scene_triangles; // each is null until it is needed
} AssetFile;

typedef struct AssetValue {
    const Str *text;
    uint32_t number;      // its index in Assets.values, plus one
    AssetFile *file;      // null if the text cannot be the name of a file in the project
    const char *fragment; // after the #; null if there is none
    AssetFault fault;
    bool is_mesh; // its size has been looked for
    Box bounds;   // empty if that is unknown
} AssetValue;

typedef struct AssetOptions {
    const char *folder; // as a prefix
    bool may_leave;     // a path that leaves the folder is no error, so other faults come first
    bool unity_rules;
} AssetOptions;

typedef struct Assets {
    AssetOptions options;
    Input *input;
    const Workers *workers;
    ARRAY(AssetFile *) files;
    ARRAY(AssetValue *) values;
    Indices value_of; // by Str.id: the number of its AssetValue, or 0
    Map files_by_name, listings;
    unsigned searches; // for a near name, so far
} Assets;

// It lasts as long as the workers' heap. The library's glTF files need not be read again.
Assets *assets_create(AssetOptions options, const Library *library, Input *input,
                      const Workers *workers);
// Looks a value up, unless that has been done. With `is_mesh` it looks for its bounds too.
const AssetValue *assets_look_up(Assets *assets, const Str *text, bool is_mesh);

// The triangles of a value that has been looked up as a mesh. No bake needs them.
Triangles assets_triangles(Assets *assets, const AssetValue *value);
// Whether the value is Unity's cube, which is all of its bounds.
bool asset_is_cube(const AssetValue *value);

// Null for an empty field, and for a value that has not been looked up.
static inline const AssetValue *assets_get(const Assets *assets, const Str *text) {
    uint32_t number =
        text && text->id < assets->value_of.count ? assets->value_of.items[text->id] : 0;
    return number ? assets->values.items[number - 1] : NULL;
}

// ---- For the files of this folder

// Sets the file's `path` and `fault`, from the names that its folders list.
void asset_find_file(Assets *assets, AssetFile *file);
// Checks the fragment of a value whose file exists, and sets its bounds if it is a mesh.
void asset_read_model(Assets *assets, AssetValue *value);
// Whether the text is Unity's name for an asset that is in no file of the project. If that is one
// of its primitives, sets `bounds`.
bool asset_is_unity_guid(const char *text, Box *bounds);
// Unknown unless the text names one of Unity's primitives other than the cube.
Triangles primitive_triangles(const char *text, Arena *arena);

#endif
