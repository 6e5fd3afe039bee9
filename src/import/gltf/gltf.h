// The state and the steps of one glTF import, shared by the importer's files. A step that finds an
// error reports it and carries on without that part of the file.
#ifndef BAKE_IMPORT_GLTF_GLTF_H
#define BAKE_IMPORT_GLTF_GLTF_H

#include "import/model.h"
#include "scene/properties.h"
#include "json/expect.h"

// The hint for a fault that no author can have meant.
#define GLTF_DAMAGED "the file is damaged; export it again"

typedef struct Bytes {
    const unsigned char *data; // null if there are no bytes to be had
    size_t size;
} Bytes;

// One of the file's top-level lists, such as "meshes", which the rest of the file refers to by
// index.
typedef struct GltfCollection {
    const char *noun; // what one item is called in messages
    const Value *items;
    uint32_t count;
    const void **made; // caches what each item was converted to; null until it is first needed
} GltfCollection;

// What is known of a node before it becomes an object.
typedef struct NodeFacts {
    uint32_t instance_count;
    uint32_t next_of_name; // in the list that starts in Gltf.first_of_name
    bool animated, visibility_animated, is_joint, in_scene;
    bool hidden;            // for good, by itself or by an ancestor
    bool tops_collection;   // its parent is one of a collection's instances
    bool holds_repeated_id; // it or a descendant shares its name and id with another node
} NodeFacts;

typedef struct Gltf {
    const Import *import;
    Source *source;
    Arena *arena;  // for the document
    Arena scratch; // for the file's JSON, and all else that ends with the import
    Interner *interner;
    Diags *diags;
    const char *asset_name;      // the start of its meshes' names; null if they go by their own
    bool meshes_only;            // a node gets a MeshRenderer and a Skin, and nothing else
    bool imports_editor_meaning; // as in the Edition
    const Value *root;
    Bytes binary_chunk;
    GltfCollection scenes, nodes, meshes, materials, cameras, lights, skins, animations;
    GltfCollection accessors, views, buffers;
    NodeFacts *facts;                   // one for each of `nodes`
    Map files_read;                     // buffers' bytes, by URI
    uint64_t decoded_bytes;             // of compressed views
    const Tree *tree;                   // parents and labels by node index
    Map first_of_name, nearest_of_name; // nodes, for following pointers
    bool has_lists_by_name;
    Map noted;                  // the notes that are given only once, and have been
    IgnoredKeys other_extras;   // those that have none of bake's keys, in edition 1
    IgnoredKeys foreign_extras; // those that have bake's keys, and another application's values
    Document *document;
    ARRAY(Value) components; // of the node that is being converted
} Gltf;

// ---- lookup.c

// The member with this key, which is case-sensitive. Returns a null pointer if the member is absent
// or is JSON's null, or if `object` is not an object.
const Value *gltf_get(const Value *object, const char *key);
// The member of the object's "extensions" that has this name, found as by gltf_get.
const Value *gltf_extension(const Value *object, const char *name);
// As gltf_get, but a member that is not an object is reported and counts as absent.
const Value *gltf_object(Gltf *gltf, const Value *object, const char *key);
// As gltf_object, for a list. An absent list comes back as an empty one.
Value gltf_list(Gltf *gltf, const Value *object, const char *key);
// As gltf_get, but reports an absent member. `what` names the object in the message.
const Value *gltf_require(Gltf *gltf, const Value *object, const char *what, const char *key);
// Reads the list under `key`, and reports each item that is not an object.
GltfCollection gltf_catalogue(Gltf *gltf, const Value *object, const char *key, const char *noun);
// Reads an index into a collection. Returns NONE if `index` is absent, or after a diagnostic.
uint32_t gltf_index(Gltf *gltf, const Value *index, const GltfCollection *collection);
// The item's own name or, if it has none, a name such as `mesh_3`.
const Str *gltf_name(Gltf *gltf, const GltfCollection *collection, uint32_t index);
// Reports that the file breaks glTF's rules. `hint` must outlast the import.
PRINTF_LIKE(4) void gltf_fault(Gltf *gltf, Place place, const char *hint, const char *format, ...);
// Notes that something is not imported. Each distinct message is given only once.
PRINTF_LIKE(3) void gltf_skip(Gltf *gltf, Place place, const char *format, ...);
// Whether the edition does `action`, such as "hide this node". If not, it notes so, only once.
bool gltf_edition_would(Gltf *gltf, Place place, const char *action);

// ---- container.c

// Sets `root` and `binary_chunk`. Returns false after a diagnostic.
bool gltf_open(Gltf *gltf);
uint32_t gltf_little_endian(const unsigned char *bytes, size_t size);

// ---- buffer.c

void gltf_protect_files(Gltf *gltf, const Value *value);
// The content of a buffer. Its `data` is null after a diagnostic.
Bytes gltf_buffer(Gltf *gltf, uint32_t index);
// Whether there is any content to read. It reports nothing.
bool gltf_buffer_exists(Gltf *gltf, uint32_t index);

// ---- view.c

// Reads an optional size or offset, leaving `*size` alone if it is absent. Returns false after a
// diagnostic.
bool gltf_read_size(Gltf *gltf, const Value *object, const char *key, uint64_t *size);
// The bytes that an object's "buffer", "byteOffset" and "byteLength" name. As gltf_buffer.
Bytes gltf_buffer_range(Gltf *gltf, const Value *range);
// The content of a buffer view, decoded if it is compressed. As gltf_buffer.
Bytes gltf_view(Gltf *gltf, uint32_t index);

// ---- meshopt.c

// What a view says about its compression. Null if it has none.
const Value *gltf_meshopt_extension(const Value *view);
// The decoded content of such a view. As gltf_buffer.
Bytes gltf_meshopt_decode(Gltf *gltf, const Value *extension);

// ---- accessor.c

// How many elements the accessor has, or 0 after a diagnostic.
uint32_t gltf_accessor_count(Gltf *gltf, const Value *accessor);
// Decodes `count` elements of 1, 3 or 4 numbers each, where `count` is from gltf_accessor_count.
// The caller frees the result from the scratch heap. Returns null after a diagnostic.
double *gltf_accessor_read(Gltf *gltf, const Value *accessor, uint32_t count, uint32_t width);

// ---- instances.c

// How many GPU instances the node has. 0 if it is not instanced, or after a diagnostic.
uint32_t gltf_count_instances(Gltf *gltf, const Value *node);
// Appends a child for each of the node's `count` instances to `parent`, which has room for them.
// Each gets `components`, an object.
void gltf_add_instances(Gltf *gltf, const Value *node, uint32_t count, const Value *components,
                        Node *parent);

// ---- animation.c

// Sets NodeFacts.animated, `visibility_animated` and `is_joint`.
void gltf_find_animated(Gltf *gltf);

// ---- references.c

// The path of a node that is in the scene.
const Str *gltf_path(Gltf *gltf, uint32_t index);
// The name in a pointer as Blender exports it, if `value` is one to this type of data. Else null.
const Value *gltf_pointer_name(const Value *value, const char *type);
// A reference to the object of that name, for the node `from`.
Value gltf_follow_pointer(Gltf *gltf, uint32_t from, const Value *name);

// ---- extras.c

// Two objects, whose members must be copied to outlast the import.
typedef struct GltfExtras {
    Value components, properties;
} GltfExtras;

// Gives `object` the settings in the node's extras, such as `static`, and returns the rest.
GltfExtras gltf_read_extras(Gltf *gltf, uint32_t node, Node *object);
// The id in the node's extras, or null. It reports nothing.
const Str *gltf_node_id(Gltf *gltf, uint32_t node);
// Notes all the extras that were passed over. `scene` may be null.
void gltf_note_extras(Gltf *gltf, const Value *scene);

// ---- collections.c

// Sets NodeFacts.tops_collection and `holds_repeated_id`.
void gltf_find_collections(Gltf *gltf);
// If the node is an instance of a collection with ids, makes those its own. `object` has an object
// for each of `children`.
void gltf_scope_collection(Gltf *gltf, uint32_t index, Indices children, Node *object);

// ---- components.c

// Gives `object` the components and extras of node `index`. If the node is instanced, the
// components that come from its mesh belong to the instances, so they are returned instead.
Value gltf_add_components(Gltf *gltf, uint32_t index, Node *object);
// Checks the indices in a node that is not imported.
void gltf_check_node(Gltf *gltf, const Value *node);

// ---- model.c

// The file's parts and meshes, in `arena`. It reports nothing.
Model *gltf_describe(Gltf *gltf, Arena *arena);
// Calls `visit` for each use of a mesh in a tree that was built with `meshes_only`, until that
// returns false. Returns whether it never did.
typedef bool MeshVisitor(void *context, uint32_t mesh, const Affine *pose);
bool gltf_visit_meshes(const Node *node, const Affine *above, MeshVisitor *visit, void *context);
// The bounds of such a tree. Empty if they are unknown.
Box gltf_measure_tree(const Model *model, const Node *top);

// ---- triangles.c

// The triangles of each mesh or, if `top` is not null, of that tree as one item.
ModelTriangles gltf_triangles(Gltf *gltf, const Node *top, Arena *arena);

// ---- nodes.c

// Returns a node whose children are the roots of `scene` or, if `scene` is null, all nodes that
// have no parent. Returns null, after a diagnostic, if the tree is too deep or too large.
const Node *gltf_build_tree(Gltf *gltf, const Value *scene);

#endif
