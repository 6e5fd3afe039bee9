// What the files of the glTF importer share. A step that meets a fault reports it and carries on
// without that part.
#ifndef BAKE_IMPORT_GLTF_GLTF_H
#define BAKE_IMPORT_GLTF_GLTF_H

#include "import/import.h"
#include "json/expect.h"

typedef struct Bytes {
    const unsigned char *data; // null for none
    size_t size;
} Bytes;

// One of the file's top-level lists, which the rest of it points into by index.
typedef struct Catalogue {
    const char *noun;
    const Value *items;
    uint32_t count;
    const void **made; // what each item has been turned into, once it was needed
} Catalogue;

// What is known of a node before it becomes an object.
typedef struct NodeFacts {
    uint32_t instance_count;
    bool animated, in_scene;
} NodeFacts;

typedef struct Gltf {
    const Import *import;
    Source *source;
    Arena *arena;  // for the document
    Arena scratch; // for the file's JSON, and all else that ends with the import
    Interner *interner;
    Diags *diags;
    const Value *root;
    Bytes binary_chunk;
    Catalogue scenes, nodes, meshes, materials, cameras, lights, skins, animations;
    Catalogue accessors, views, buffers;
    NodeFacts *facts;
    Map files_read;          // buffers' bytes, by URI
    Map noted;               // the messages of the notes so far
    ARRAY(Value) components; // of the node in hand
} Gltf;

// lookup.c. Keys are case-sensitive, and a null is as good as absent. `object` may be anything.
const Value *gltf_get(const Value *object, const char *key);
const Value *gltf_extension(const Value *object, const char *name);
// The same as gltf_get, but a value of the wrong kind is reported and counts as absent.
const Value *gltf_object(Gltf *gltf, const Value *object, const char *key);
// An absent list has no items.
Value gltf_list(Gltf *gltf, const Value *object, const char *key);
// As gltf_get, and reports a key that an object lacks.
const Value *gltf_require(Gltf *gltf, const Value *object, const char *what, const char *key);
Catalogue gltf_catalogue(Gltf *gltf, const Value *object, const char *key, const char *noun);
// NONE if `index` is absent, or after a diagnostic.
uint32_t gltf_index(Gltf *gltf, const Value *index, const Catalogue *catalogue);
// The item's own name, else one such as `mesh_3`.
const Str *gltf_name(Gltf *gltf, const Catalogue *catalogue, uint32_t index);
PRINTF_LIKE(4) void gltf_fault(Gltf *gltf, Place place, const char *hint, const char *format, ...);
// Notes that something is left out, unless the same has been said already.
PRINTF_LIKE(3) void gltf_skip(Gltf *gltf, Place place, const char *format, ...);

// container.c: sets `root` and `binary_chunk`. False after a diagnostic.
bool gltf_open(Gltf *gltf);
uint32_t gltf_little_endian(const unsigned char *bytes, size_t size);

// buffer.c
void gltf_protect_files(Gltf *gltf, const Value *value);
// None after a diagnostic.
Bytes gltf_buffer(Gltf *gltf, uint32_t index);

// accessor.c: 0 after a diagnostic.
uint32_t gltf_accessor_count(Gltf *gltf, const Value *accessor);
// `count` vectors of `width` numbers, to be freed from the scratch heap. Null after a diagnostic.
double *gltf_accessor_read(Gltf *gltf, const Value *accessor, uint32_t count, uint32_t width);

// instances.c
uint32_t gltf_count_instances(Gltf *gltf, const Value *node);
// Appends `count` children, for which `parent` has room.
void gltf_add_instances(Gltf *gltf, const Value *node, uint32_t count, const Value *renderer,
                        Node *parent);

// animation.c: sets `animated` in the facts.
void gltf_find_animated(Gltf *gltf);

// components.c: gives `object` its components, usage and `static`. An instanced node's
// MeshRenderer belongs to its instances, and is returned instead.
const Value *gltf_add_components(Gltf *gltf, uint32_t index, Node *object);
// Checks the indices in a node that is not imported.
void gltf_check_node(Gltf *gltf, const Value *node);

// nodes.c: the objects of `scene`, or of every parentless node if it is null. Null if they are
// past a limit.
const Node *gltf_build_tree(Gltf *gltf, const Value *scene);

#endif
