// The authoring tree. Once a file is read its nodes never change, so a prefab's are shared by all
// of its instances, and an override copies only the nodes on the way to its target.
#ifndef BAKE_SCENE_NODE_H
#define BAKE_SCENE_NODE_H

#include "base/pose.h"
#include "scene/saved.h"
#include "world/usage.h"

typedef struct Node Node;

// The unit of Node.path_bound, in bytes.
#define PATH_BOUND_UNIT 256

// The bits of Node.given: the keys that the author wrote. An instance or an override replaces only
// those keys of the prefab's object.
enum {
    GIVEN_NAME = 1 << 0,
    GIVEN_POSITION = 1 << 1,
    GIVEN_ROTATION = 1 << 2,
    GIVEN_SCALE = 1 << 3,
    GIVEN_USAGE = 1 << 4,
    GIVEN_STATIC = 1 << 5,
    GIVEN_ACTIVE = 1 << 6,
    GIVEN_SECTION = 1 << 7,
};

// The bits of Node.below: what the node or one of its descendants has. A walk that looks for one of
// these can skip the subtrees that lack it.
enum {
    BELOW_ID = 1 << 0,
    BELOW_INSTANCE = 1 << 1, // a prefab instance that is not expanded yet
    BELOW_CONTEXT = 1 << 2,  // an expanded instance, an appended child or a section
    BELOW_PROPERTIES = 1 << 3,
};

// Whether a prefab instance has been replaced by the prefab's objects.
typedef enum Expansion {
    EXPANSION_PENDING,
    EXPANSION_DONE,
    // The importer expanded it. It is marked only so that diagnostics can name the instance, and it
    // is not a scope for ids.
    EXPANSION_BY_IMPORTER,
} Expansion;

typedef struct Override {
    const Str *target; // a path or an #id, from below the instance's root
    Place place;
    const Node *patch; // null removes the target
} Override;

// A list of the ids by which an instance's root is known inside its prefabs.
typedef struct InnerId {
    const struct InnerId *next;
    const Str *id;
    Place place;
} InnerId;

// An object's physics that an importer has left out, and that a simulation must allow for. Each
// text names something as a message would, as in "a TerrainCollider", or is null.
typedef struct UnimportedPhysics {
    const char *collider;  // something solid, whose shape is unknown
    const char *restraint; // what limits the way that its Rigidbody moves
    bool is_swept;         // its Rigidbody collides between ticks too
} UnimportedPhysics;

// The keys that few nodes have, kept apart so that Node stays small.
typedef struct NodeExtra {
    const Str *id, *parent_id;
    const Str *prefab; // the prefab that the node is an instance of
    const Str *file;   // in a prefab's definition: the file that holds its objects
    Place id_place, parent_place, prefab_place, usage_place;
    // The "matrix" key, or null. Node.rotation and Node.scale are derived from it.
    const Mat3 *matrix;
    const Value *properties; // an object; prefabs_expand turns it into components
    const Override *overrides;
    uint32_t override_count;
    uint32_t section;
    const InnerId *inner_ids; // the ids that an instance's root has inside the prefab
    Expansion expansion;
    bool exported; // it means something only on the root of a prefab's definition
    // With EXPANSION_BY_IMPORTER: every instance that the node came through.
    const InstanceChain *instance_chain;
    uint32_t scopes_out; // an appended child's ids belong this many instances further out
    // Of what an importer has left out that may tell the object from a copy of it.
    uint64_t unimported_digest;
    const UnimportedPhysics *unimported_physics; // or null
    const SavedComponents *saved;                // null unless an importer was asked to keep them
} NodeExtra;

struct Node {
    Vec3 position;
    Quat rotation;     // as written: not zero, but perhaps not unit
    const Vec3 *scale; // null means (1, 1, 1)
    NodeExtra *extra;  // may be null; read it through node_extra
    const Str *name;   // null means "Object"
    // The members of "components". Each is an object, a list of objects, or null to remove a
    // prefab's component. Nodes with the same text may share this array, so where places matter,
    // read it through node_components.
    const Value *components;
    const Node **children;
    Place place;
    uint32_t component_count, child_count;
    uint32_t components_shift; // to add to the places of shared components
    uint8_t given;             // GIVEN_ bits
    Usage usage;
    bool is_static, inactive;

    // Totals over the node and its descendants, set by node_update_totals. Each saturates at the
    // largest value of its type.
    uint32_t size;      // in nodes
    uint16_t height;    // 1 for a leaf
    uint8_t path_bound; // no path from here down is longer, in units of PATH_BOUND_UNIT
    uint8_t below;      // BELOW_ bits
};

// A node with an identity pose and no keys given.
static inline Node *node_create(Arena *arena, Place place) {
    static const Node blank = {.rotation = {0, 0, 0, 1}};
    Node *node = arena_copy(arena, &blank, sizeof blank);
    node->place = place;
    return node;
}

// The node's NodeExtra, for writing. It is created if the node has none.
NodeExtra *node_edit_extra(Node *node, Arena *arena);
// Sets the node's totals from those of its children. Call it once the children are complete.
void node_total(Node *node);
// A copy that may be changed, with its own NodeExtra and with its components at their true places.
// The list of children is still shared.
Node *node_copy(const Node *node, Arena *arena);

extern const NodeExtra node_no_extra;

static inline const NodeExtra *node_extra(const Node *node) {
    return node->extra ? node->extra : &node_no_extra;
}

// The four pose setters report a value that is not a valid pose or does not fit a float, and then
// leave the node alone.
void node_set_position(Node *node, const double xyz[3], Place place, Diags *diags);
void node_set_rotation(Node *node, const double xyzw[4], Place place, Diags *diags);
void node_set_scale(Node *node, const double xyz[3], Arena *arena, Place place, Diags *diags);
void node_set_matrix(Node *node, const double matrix[16], Arena *arena, Place place, Diags *diags);
// Checks an object of authoring components, and gives the node those that are well formed.
void node_set_components(Node *node, const Value *components, Arena *arena, Diags *diags);
// Reads flags as expect_usage does.
void node_set_usage(Node *node, const Value *usage, Arena *arena, Diags *diags);

// The node's `component_count` components, with the places at which this node has them. Components
// that are shared with another node are copied into `arena` for that.
const Value *node_components(const Node *node, Arena *arena);

// False for a member of "components" that is null, or is a list that has nothing else.
bool component_is_present(const Value *component);
// The first string in the node's components that is `text`. Null if there is none.
const Value *node_find_string(const Node *node, const Str *text, Arena *arena);

static inline void node_prefetch(const Node *node) {
    __builtin_prefetch(node);
    __builtin_prefetch((const char *)node + 64);
    __builtin_prefetch((const char *)node + sizeof *node - 1);
}

static inline Vec3 node_scale(const Node *node) {
    return node->scale ? *node->scale : (Vec3){1, 1, 1};
}

// The node's local matrix: translation * rotation * scale.
static inline Affine node_matrix(const Node *node) {
    // A node with a matrix always has a scale. Testing that first spares a load of the NodeExtra.
    if (node->scale && node_extra(node)->matrix) {
        return (Affine){*node->extra->matrix, node->position};
    }
    Mat3 basis = quat_matrix(node->rotation);
    if (node->scale) {
        basis = (Mat3){vec3_scale(basis.x, node->scale->x), vec3_scale(basis.y, node->scale->y),
                       vec3_scale(basis.z, node->scale->z)};
    }
    return (Affine){basis, node->position};
}

void report_too_deep(Place place, Diags *diags);
// For a renderer without its mesh or else one of its materials.
Diag *report_empty_slot(bool lacks_mesh, Place place, Diags *diags);

// Fills in a label for each of the node's children. A child with no name is called `unnamed`.
// `seen` is as for labels_number.
void node_label_children(const Node *node, const Str *unnamed, Label *labels, Map *seen);

#endif
