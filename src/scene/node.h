// The authoring tree. Once a file is read its nodes never change, so a prefab's are shared by all
// of its instances, and an override copies only the nodes on the way to its target.
#ifndef BAKE_SCENE_NODE_H
#define BAKE_SCENE_NODE_H

#include "base/pose.h"
#include "world/usage.h"

typedef struct Node Node;

#define PATH_BOUND_UNIT 256

// The keys that were written, which are those that an instance or an override replaces.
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

// What a node or one of its descendants has, so that walks can pass over the rest.
enum {
    BELOW_ID = 1 << 0,
    BELOW_INSTANCE = 1 << 1, // one that is not expanded yet
    BELOW_CONTEXT = 1 << 2,  // an expanded instance, an appended child or a section
};

typedef enum Expansion {
    EXPANSION_PENDING,
    EXPANSION_DONE,
    EXPANSION_BY_IMPORTER, // only for diagnostics to tell of: it has no ids of its own
} Expansion;

typedef struct Override {
    const Str *target;
    Place place;
    const Node *patch; // null removes the target
} Override;

typedef struct InnerId {
    const struct InnerId *next;
    const Str *id;
    Place place;
} InnerId;

// What few nodes have.
typedef struct NodeExtra {
    const Str *id, *parent_id;
    const Str *prefab; // it is an instance of this
    const Str *file;   // for a prefab's definition
    Place id_place, parent_place, prefab_place, usage_place;
    const Mat3 *matrix; // when given; `rotation` and `scale` are then made from it
    const Override *overrides;
    uint32_t override_count;
    uint32_t section;
    const InnerId *inner_ids; // the ids that an instance's root has inside the prefab
    Expansion expansion;
    const InstanceChain
        *instance_chain; // with EXPANSION_BY_IMPORTER: every instance that it came through
    uint32_t scopes_out; // an appended child's ids belong this many instances further out
} NodeExtra;

struct Node {
    Vec3 position;
    Quat rotation;     // as written: not zero, but perhaps not unit
    const Vec3 *scale; // null is 1
    NodeExtra *extra;  // may be null; read it through node_extra
    const Str *name;   // null is the default
    // Members, each an object, a list of them, or null to remove one. Nodes with the same text may
    // share them, so where their places matter, read them through node_components.
    const Value *components;
    const Node **children;
    Place place;
    uint32_t component_count, child_count;
    uint32_t components_shift; // to add to the places of shared components
    uint8_t given;
    Usage usage;
    bool is_static, inactive;

    // Totals that include the node itself, set by node_total. They stop at their type's largest.
    uint32_t size;
    uint16_t height;
    uint8_t path_bound; // no path from here down is longer, in units of PATH_BOUND_UNIT
    uint8_t below;
};

// With an identity pose and nothing given.
static inline Node *node_create(Arena *arena, Place place) {
    static const Node blank = {.rotation = {0, 0, 0, 1}};
    Node *node = arena_copy(arena, &blank, sizeof blank);
    node->place = place;
    return node;
}

// For setting the rare keys.
NodeExtra *node_edit_extra(Node *node, Arena *arena);
// Call it when a node and its children are complete.
void node_total(Node *node);
// A copy that may be changed, extra and all. Its components are at their own places.
Node *node_copy(const Node *node, Arena *arena);

extern const NodeExtra node_no_extra;

static inline const NodeExtra *node_extra(const Node *node) {
    return node->extra ? node->extra : &node_no_extra;
}

// The setters report a pose that is not one, or is beyond a float, and then leave the node alone.
void node_set_position(Node *node, const double xyz[3], Place place, Diags *diags);
void node_set_rotation(Node *node, const double xyzw[4], Place place, Diags *diags);
void node_set_scale(Node *node, const double xyz[3], Arena *arena, Place place, Diags *diags);
void node_set_matrix(Node *node, const double matrix[16], Arena *arena, Place place, Diags *diags);
// Checks an object of authoring components, and gives the node those that are sound.
void node_set_components(Node *node, const Value *components, Arena *arena, Diags *diags);
// Reads flags as expect_usage does.
void node_set_usage(Node *node, const Value *usage, Arena *arena, Diags *diags);

// Its `component_count` components, at the places where this node has them. Shared ones are copied.
const Value *node_components(const Node *node, Arena *arena);

static inline void node_prefetch(const Node *node) {
    __builtin_prefetch(node);
    __builtin_prefetch((const char *)node + 64);
    __builtin_prefetch((const char *)node + sizeof *node - 1);
}

static inline Vec3 node_scale(const Node *node) {
    return node->scale ? *node->scale : (Vec3){1, 1, 1};
}

// T * R * S
static inline Affine node_matrix(const Node *node) {
    if (node->scale && node_extra(node)->matrix) { // a matrix comes with a scale, which is nearer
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

// Labels for a node's children, with "Object" for the unnamed. `seen` is scratch space.
void node_label_children(const Node *node, const Str *unnamed, Label *labels, Map *seen);

#endif
