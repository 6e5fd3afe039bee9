// `bake check`: baking many scenes without writing, and keeping only what was found.
#ifndef BAKE_REVIEW_CHECK_RUN_H
#define BAKE_REVIEW_CHECK_RUN_H

#include "checks/baseline.h"
#include "diag/render.h"
#include "findings/finding.h"
#include "pipeline/job.h"

typedef struct FindingCounts {
    size_t errors, warnings, notes;
    size_t known; // findings that the baseline excuses, which are not counted above
} FindingCounts;

// What came of one file.
typedef struct CheckedFile {
    const char *file; // null for what is about the run as a whole
    const char *key;  // from baseline_file_key
    bool passed_over; // it is not a scene
    bool cut_short;   // an error stopped a bake of it
    Status status;
    FindingCounts counts;
    ARRAY(Finding) findings; // without CheckOptions.render
    Text rendered;           // the findings as text, with CheckOptions.render
    Baseline entries;        // for a new baseline
} CheckedFile;

typedef struct CheckOptions {
    JobOptions job;
    const char *baseline, *new_baseline; // each may be null
    const RenderOptions *render;         // null keeps the findings as data
    // Called now and then on the caller's thread. May be null.
    void (*on_progress)(size_t done, size_t count);
} CheckOptions;

typedef struct CheckRun {
    ARRAY(CheckedFile) files; // in the order that the files were found, then one for the whole run
    size_t scenes, failed, passed_over; // counts of files
    size_t stale;                       // entries of the baseline that no longer apply
    size_t written;                     // entries of the new baseline
    bool wrote_baseline;
    FindingCounts counts;
    Status status;
    bool lacks_project; // there was no operand and no project, so nothing was done
} CheckRun;

// With no operand it takes the scenes and the baseline of the project that the current folder is
// in. The result belongs to `heap`, and does not depend on the number of threads. `outputs` is for
// a new baseline, which is written only if every scene could be baked to the end.
CheckRun check_run(Paths operands, const CheckOptions *options, Outputs *outputs, Heap *heap);

// Adds a finished job's status and diagnostics to `checked`, apart from those that the baseline
// excuses. What must outlive the job is copied to `arena`.
void checked_file_record(CheckedFile *checked, Job *job, const Baseline *baseline,
                         const CheckOptions *options, Arena *arena);

// The same and then, unless `first` was for a target, bakes its scene for each target and adds what
// no earlier bake has found.
void checked_file_record_with_targets(CheckedFile *checked, Job *first, const Baseline *baseline,
                                      const CheckOptions *options, Arena *arena);

#endif
