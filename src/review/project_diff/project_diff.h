// What changed in all the scenes of two versions of a project.
#ifndef BAKE_REVIEW_PROJECT_DIFF_PROJECT_DIFF_H
#define BAKE_REVIEW_PROJECT_DIFF_PROJECT_DIFF_H

#include "findings/finding.h"
#include "review/diff/render.h"
#include "review/versions/affected.h"

typedef enum SceneStatus {
    SCENE_SAME,
    SCENE_CHANGED,
    SCENE_ADDED,
    SCENE_REMOVED,
    SCENE_FAILED,
    SCENE_STATUS_COUNT
} SceneStatus;

// A changed file that a cause may have come from: a prefab that its object is part of, or the file
// that defines its type.
typedef struct Origin {
    const struct Origin *outer;
    const char *file;
    const char *prefab; // the prefab's name; null for a type
    uint32_t depth;     // of the object, below the root of the prefab's instance
} Origin;

// All files are given by their names, as in Versions.
typedef struct SceneDiff {
    const char *names[2]; // by Side; null if that version lacks it
    SceneStatus status;
    Diff diff;
    PathList inputs; // the changed files that it reads on either side, sorted

    // For SCENE_FAILED.
    Side failed_side;
    Finding error;

    // For grouping.
    const Origin **origins; // the innermost for each cause, and then for each finding; may be null
    PathList definitions;   // those of `inputs` that are neither itself nor a prefab's file
    bool has_one_root;      // so that, as a prefab, its paths start below that

    ARRAY(uint64_t)
    key_sample; // if it is added or removed: the lowest of its objects' keys, sorted
} SceneDiff;

typedef struct ProjectDiff {
    ARRAY(SceneDiff) scenes; // those that differ, by name
    size_t scene_count;      // of all, whether they differ or not
    size_t counts[SCENE_STATUS_COUNT];
    uint64_t entities[2], bytes[2]; // of the scenes that differ
    Phrases notes;
    const char *not_compared;
} ProjectDiff;

typedef struct ProjectDiffOptions {
    DiffOptions diff;
    Paths paths; // as versions_find_scenes takes them
    // Called now and then on the caller's thread. May be null.
    void (*on_progress)(size_t done, size_t count);
} ProjectDiffOptions;

// The result is in the memory of `own`, and does not depend on its number of threads. False after a
// diagnostic, if there is nothing to compare.
bool project_diff_run(Versions *versions, const ProjectDiffOptions *options, Job *own,
                      ProjectDiff *result);

void project_diff_write_text(const ProjectDiff *diff, DiffStyle style, Heap *heap, Sink sink);
void project_diff_write_json(const ProjectDiff *diff, Heap *heap, Sink sink);

// ---- The steps

#define LFS_NOT_COMPARED \
    "files in Git LFS whose content is not here; " QUOTE_OPEN "git lfs fetch" QUOTE_CLOSE " gets it"

extern const char *const scene_status_names[SCENE_STATUS_COUNT];

static inline const char *scene_name(const SceneDiff *scene) {
    return scene->names[scene->names[NEW] ? NEW : OLD];
}

static inline bool scene_is_renamed(const SceneDiff *scene) {
    return scene->names[OLD] && scene->names[NEW] &&
           strcmp(scene->names[OLD], scene->names[NEW]) != 0;
}

void sort_names(PathList *names);
bool has_name(const PathList *sorted, const char *name);

// What one thread needs to compare scenes.
typedef struct SceneComparer {
    ChangedFiles changed;
    DiffOptions options;
    Arena *arena; // for the results
} SceneComparer;

// Bakes and compares the two versions of a scene, whose `names` are set.
void scene_compare(SceneComparer *comparer, SceneDiff *scene);
// The same, for two versions that the jobs have loaded. A snapshot is null if its job has failed.
void scene_compare_loaded(SceneComparer *comparer, Job *const jobs[2],
                          const Snapshot *const snapshots[2], SceneDiff *scene);
// Sets the scene's fields for grouping, while its snapshots last.
void scene_find_origins(SceneComparer *comparer, const Snapshot *const snapshots[2],
                        SceneDiff *scene);

void scene_sample_keys(const Snapshot *snapshot, SceneDiff *scene, Arena *arena);
// Gives each added scene that is a removed one under a new name its old name, and takes all names
// from the removed one. Returns the indices of those added scenes.
Indices scenes_pair_renamed(SceneDiff *scenes, size_t count, Heap *heap);

#endif
