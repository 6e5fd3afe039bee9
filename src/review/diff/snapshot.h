// What a report, a blob or a scene says of each object, in one compact form that can be compared.
#ifndef BAKE_REVIEW_DIFF_SNAPSHOT_H
#define BAKE_REVIEW_DIFF_SNAPSHOT_H

#include "pipeline/job.h"

// One object, with its pose in the world.
typedef struct Item {
    Vec3 position;
    float basis[9], rotation[4];
    uint64_t key;           // the entity's key, as in a blob
    uint64_t path_key;      // the key that it would have with no id
    uint64_t parent_key;    // the `path_key` of its run-time Parent, or 0
    uint64_t components;    // the offset in Snapshot.values of its components, as a JSON object
    const char *label, *id; // the last step of its path; `id` may be null
    uint32_t components_size;
    uint32_t parent;   // in the tree, and earlier in the list; NONE at the top
    uint32_t instance; // the item of the prefab instance that its id is local to, or NONE
    uint32_t section;
    uint8_t outcome;    // for a blob, what its components suggest
    uint8_t transforms; // CORE_BITs
    Usage usage;
    bool listed; // when false, it is known only from its descendants' paths, and has no pose
} Item;

typedef struct Snapshot {
    Arena arena;
    ARRAY(Item) items;
    Map by_path_key;
    Source values; // the JSON text that holds the items' components
    bool is_blob;  // a blob has no ids, usage or stripped objects
    // A blob without names: each label is a key, and the tree is that of the run-time Parents.
    bool nameless;
    bool is_empty_side; // it stands for a file that does not exist
    Rules rules;
    uint64_t entities, bytes;

    struct {
        uint64_t key;
        uint32_t item;
        // The steps of the last path that was added. Most of the next path is the same, and need
        // not be looked up.
    } chain[MAX_TREE_DEPTH + 2];
} Snapshot;

// Reads a report, a blob or a scene. "/dev/null" gives an empty snapshot. If `name` is not null,
// the file is taken to be a copy of the file of that name. Returns null after a diagnostic. The
// snapshot lasts as long as `job`.
Snapshot *snapshot_load(Job *job, const char *path, const char *name);

void snapshot_add_path(const Snapshot *snapshot, uint32_t item, Text *text);
// The item that an entity field's text names, or NONE.
uint32_t snapshot_find(const Snapshot *snapshot, const char *reference);

static inline Affine item_pose(const Item *item) {
    const float *m = item->basis;
    return (Affine){{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}}, item->position};
}

// ---- For the files that fill a snapshot

// The item with this path, which is added with its ancestors if need be. Returns NONE if the path
// is too deep.
uint32_t snapshot_reach(Snapshot *snapshot, const char *path);
void item_set_pose(Item *item, const Affine *pose, Quat rotation);
// `source` has been decoded. The only sign of failure is an error in the worker's diagnostics.
void snapshot_read_report(Snapshot *snapshot, const Source *source, Worker *worker);
void snapshot_read_blob(Snapshot *snapshot, const bake_blob *blob);

#endif
