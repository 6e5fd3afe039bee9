// What the files that carry out a check share.
#ifndef BAKE_REVIEW_CHECK_RUNNER_H
#define BAKE_REVIEW_CHECK_RUNNER_H

#include "review/check/run.h"
#include "review/versions/versions.h"

typedef struct SceneFile {
    const char *path;
    const char *key; // from baseline_file_key
    bool named;      // by the user, not found in a folder
    bool is_added;   // the earlier side of --rev lacks it
} SceneFile;

// The findings of the earlier side of --rev, as counts by their digests.
typedef struct EarlierFindings {
    Map counts;
} EarlierFindings;

typedef struct CheckRunner {
    const CheckOptions *options;
    Paths operands;
    Job *own; // for what is about the run as a whole
    JobOptions each;
    ARRAY(SceneFile) scenes;
    Baseline baseline;
    PathList unity_roots; // in the order found
    Map roots_by_folder;
    OsMutex *physics_lock;
    Map replays, replay_folders; // for replays.c: a PathList for each scene, and the set of folders

    // With --rev. `each` is then for the later side.
    bool has_earlier;
    JobOptions earlier;
    Versions versions;
    Map earlier_guids;          // those that the earlier side's Unity files mention
    EarlierFindings of_removed; // of the scenes that only it has, which may have been renamed
} CheckRunner;

// ---- checked_file.c

// Appends what a baseline knows the diagnostic's object by to `text`, which it empties first.
const char *diag_object(const Job *job, const Diag *diag, Text *text);
// Adds a finished job's status and diagnostics to `checked`, apart from those that the baseline
// excuses. What must outlive the job is copied to `arena`.
void checked_file_record(CheckedFile *checked, Job *job, const CheckRunner *runner, Arena *arena);

// ---- targets.c

typedef void BakeVisitor(void *context, Job *job);
// Visits `first` and then, unless that was for a target, a bake of its scene for each target, in
// which the findings that an earlier bake has told are switched off.
void visit_bakes_for_targets(Job *first, BakeVisitor *visit, void *context);

// ---- replays.c

// Under --simulate, call this on the main thread for each scene, before it is checked.
void replays_find_beside(CheckRunner *runner, const char *scene);
// Those of the job's scene, in the order of their names.
PathList replays_of(const CheckRunner *runner, const Job *job);

// ---- simulate.c

// Under --simulate, runs the scene that the job has baked. The findings are added to the job's.
void check_simulate(const CheckRunner *runner, Job *job, SimulatedCounts *counts);
// Whether a finding with this message is one that only --simulate makes.
bool simulation_made(const char *message);

// ---- earlier.c

// A BakeVisitor, whose context is an EarlierFindings.
void earlier_add(void *earlier, Job *job);
// Switches off the job's findings that the earlier side has, and returns how many. Each earlier one
// excuses one finding.
size_t earlier_excuse(EarlierFindings *earlier, Job *job);
// The same for a scene that is new, with the findings of those that are gone. Many threads may do
// this at once.
size_t earlier_excuse_moved(const EarlierFindings *of_removed, Job *job);

// ---- unity.c

// The index in `unity_roots` of the project that a file is in, which is added if it is new. NONE if
// it is in none. For the main thread.
uint32_t unity_root_index(CheckRunner *runner, const char *path);
// Adds the GUIDs of a project's files on the earlier side to `earlier_guids`.
void unity_list_earlier_guids(CheckRunner *runner, const char *root);
// Keeps the GUIDs that the job could not confirm.
void unity_keep_unknown_guids(CheckedFile *checked, Job *job, Arena *arena);
// Under --rev, reports those of them that the earlier side had, or never mentions.
void unity_judge_unknown_guids(const CheckRunner *runner, Job *earlier, Job *job);
// Checks each project's .meta files, counts its unknown GUIDs, and appends it to the run's files.
void unity_check_projects(CheckRunner *runner, CheckRun *run, Heap *heap);

#endif
