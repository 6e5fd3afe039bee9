// What a report, a blob or a scene says of each object, in one form that can be compared.
#ifndef BAKE_REVIEW_DIFF_SNAPSHOT_H
#define BAKE_REVIEW_DIFF_SNAPSHOT_H

#include "compare/type_table.h"
#include "pipeline/job.h"

// What an Item's `pose` points at. Read it through item_pose.h.
typedef enum PoseForm {
    POSE_NONE,
    POSE_WHOLE,  // a WorldPose
    POSE_FLOATS, // the matrix in a blob
    // A report's position and rotation as integers, then its scale too, and then its shear too.
    POSE_ROUNDED,
    POSE_ROUNDED_SCALED,
    POSE_ROUNDED_SHEARED,
} PoseForm;

// The value of an object's "transforms" in a report.
typedef struct TransformsText {
    uint64_t offset, digest;
} TransformsText;

// One object.
typedef struct Item {
    const void *pose;
    uint64_t key;           // the entity's key, as in a blob
    uint64_t path_key;      // the key of its path from the top
    uint64_t parent_key;    // the `path_key` of its run-time Parent, or 0
    uint64_t content;       // a digest of its components as a report prints them; 0 if it has none
    const char *label, *id; // the last step of its path; `id` may be null
    union {
        bake_entity entity;                        // in Snapshot.blob, or NONE
        struct {                                   // in Snapshot.report
            uint64_t components_at;                // the offset of that key's value, or 0
            const TransformsText *transforms_text; // may be null
        };
    };
    uint32_t parent;   // in the tree, and earlier in the list; NONE at the top
    uint32_t instance; // the item of the prefab instance that its id is local to, or NONE
    uint32_t section;
    uint8_t outcome;    // for a blob, what its components suggest
    uint8_t transforms; // CORE_BITs
    Usage usage;
    bool listed : 1; // when false, it is known only from its descendants' paths, and has no pose
    unsigned pose_form : 3; // a PoseForm
} Item;

typedef enum SnapshotKind {
    SNAPSHOT_EMPTY, // it stands for a file that does not exist
    SNAPSHOT_REPORT,
    SNAPSHOT_BLOB, // it has no ids, usage or stripped objects
    SNAPSHOT_SCENE,
} SnapshotKind;

// A target's definition, with the files that it includes.
typedef struct TargetDigest {
    const char *name;
    uint64_t digest;
} TargetDigest;

enum { RECENT_LABELS = 512 };

typedef struct Snapshot {
    SnapshotKind kind;
    Arena arena;
    ARRAY(Item) items;
    Map by_path_key;
    const char *recent_labels[RECENT_LABELS]; // by hash, so that items share those that repeat
    Rules rules;
    uint32_t edition;
    double pose_tolerance;
    uint64_t assets; // a digest of the list of assets; 0 if it is empty
    uint64_t entities, bytes;
    // False for a report of release 1.0, which also lacks "transforms" and the pose tolerance.
    bool has_types;
    TypeTable types;

    Source report;

    bake_blob blob;           // a scene has one too
    uint32_t *item_of_entity; // by the blob's entity; NONE if its path is too deep
    // A blob without names: each label is a key, and the tree is that of the run-time Parents.
    bool nameless;

    ARRAY(TargetDigest) targets; // of a scene that was baked for none
    Map targets_by_name;
    Job *job; // that baked a scene. Each item has the index of its entity in the job's world
} Snapshot;

// What git calls the file on a side that has none.
#define NO_FILE "/dev/null"

// Reads a report, a blob or a scene. NO_FILE gives an empty snapshot. If `name` is not null,
// the file is taken to be a copy of the file of that name. Returns null after a diagnostic. The
// snapshot lasts as long as `job`.
Snapshot *snapshot_load(Job *job, const char *path, const char *name);
// For a job that has made a blob already.
Snapshot *snapshot_of_bake(Job *job);
// The options with which a job must bake a scene for a snapshot.
JobOptions snapshot_job_options(JobOptions given, bool baked_only);

static inline bool snapshot_has_blob(const Snapshot *snapshot) {
    return snapshot->kind >= SNAPSHOT_BLOB;
}

// The key of an item with no id, whose parent is in the snapshot already.
uint64_t snapshot_key_without_id(const Snapshot *snapshot, const Item *item);

// The item that has this path, or NONE.
uint32_t snapshot_find(const Snapshot *snapshot, const char *path);
void snapshot_add_path(const Snapshot *snapshot, uint32_t item, Text *text);

// ---- For the files that fill a snapshot

// A path of more steps than this gets no item.
#define MOST_PATH_STEPS (MAX_TREE_DEPTH + 2)

// The item whose path has this key and this last step, which is added if need be.
uint32_t snapshot_find_or_add(Snapshot *snapshot, uint32_t parent, uint64_t key, const char *step,
                              size_t length);
// Makes room for this many items in all.
void snapshot_reserve(Snapshot *snapshot, size_t count);

// `source` has been decoded. The only sign of failure is an error in the worker's diagnostics.
void snapshot_read_report(Snapshot *snapshot, const Source *source, Worker *worker);
void snapshot_read_blob(Snapshot *snapshot, const bake_blob *blob);
// Sets `targets`. It reads the files that they include.
void snapshot_read_targets(Snapshot *snapshot, Job *job);
// The job has made a blob.
void snapshot_read_scene(Snapshot *snapshot, Job *job);

#endif
