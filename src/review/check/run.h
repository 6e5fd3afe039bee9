// `bake check`: baking many scenes without writing, and keeping only what was found.
#ifndef BAKE_REVIEW_CHECK_RUN_H
#define BAKE_REVIEW_CHECK_RUN_H

#include "checks/baseline.h"
#include "diag/render.h"
#include "findings/finding.h"
#include "pipeline/job.h"

typedef struct FindingCounts {
    size_t errors, warnings, notes;
    // These are not counted above.
    size_t known;   // the baseline excuses them
    size_t earlier; // the earlier side of --rev has them too
} FindingCounts;

// What --simulate has run.
typedef struct SimulatedCounts {
    size_t scenes, bodies, replays;
} SimulatedCounts;

// One scene's findings of one message in one file, as text.
typedef struct RenderedFinding {
    Code code;
    const char *code_name;
    Severity severity;
    bool is_lowered; // by the edition
    size_t count;
    // Digests, which are the same in every scene: of the code and the message, of the file, and of
    // those with the place of the first.
    uint64_t cause, file, origin;
    const char *first, *repeats;
} RenderedFinding;

typedef enum CheckedKind {
    CHECKED_SCENE,
    CHECKED_OTHER_FILE,    // which was passed over
    CHECKED_UNITY_PROJECT, // its .meta files
    CHECKED_RUN,           // what is about the run as a whole
} CheckedKind;

// What came of one file.
typedef struct CheckedFile {
    CheckedKind kind;
    const char *file; // null for the run
    const char *key;  // from baseline_file_key
    bool cut_short;   // an error stopped a bake of it
    bool is_partial;  // the operands or the target leave out some of what its baseline may have
    bool has_project;
    Status status;
    FindingCounts counts;
    SimulatedCounts simulated;
    ARRAY(Finding) findings;         // without CheckOptions.render
    ARRAY(RenderedFinding) rendered; // with it
    Baseline entries;                // for a new baseline
    // The keys of the GUIDs that may be in packages, and one of the files that use them.
    ARRAY(uint64_t) unknown_guids;
    const char *user_of_unknown_guids;
} CheckedFile;

typedef struct CheckOptions {
    JobOptions job;
    const char *baseline, *new_baseline; // each may be null
    const char *range;                   // of --rev; may be null
    bool simulates;
    const RenderOptions *render; // null keeps the findings as data
    // Called now and then on the caller's thread. May be null.
    void (*on_progress)(size_t done, size_t count);
} CheckOptions;

typedef struct CheckRun {
    // The scenes in the order that they were found, then the Unity projects, then the run.
    ARRAY(CheckedFile) files;
    size_t scenes, failed, passed_over; // counts of files
    size_t unaffected;                  // scenes that the change of --rev does not reach
    size_t stale;                       // entries of the baseline that no longer apply
    size_t written;                     // entries of the new baseline
    bool wrote_baseline;
    bool is_of_change; // with --rev
    bool simulates;
    const char *fallback_file; // where SARIF puts a finding that is in no file
    FindingCounts counts;
    SimulatedCounts simulated;
    Status status;
    bool lacks_project; // there was no operand and no project, so nothing was done
} CheckRun;

// With no operand it takes the scenes and the baseline of the project that the current folder is
// in. The result belongs to `heap`, and does not depend on the number of threads. `outputs` is for
// a new baseline, which is written only if every scene could be baked to the end.
CheckRun check_run(Paths operands, const CheckOptions *options, Outputs *outputs, Heap *heap);

#endif
