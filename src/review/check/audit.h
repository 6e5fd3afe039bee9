// Baking many scenes without writing, and keeping only what was found.
#ifndef BAKE_REVIEW_CHECK_AUDIT_H
#define BAKE_REVIEW_CHECK_AUDIT_H

#include "checks/baseline.h"
#include "diag/render.h"
#include "findings/finding.h"
#include "pipeline/job.h"

typedef struct Tally {
    size_t errors, warnings, notes;
    size_t known; // to the baseline, and not counted above
} Tally;

// What came of one file.
typedef struct Verdict {
    const char *file; // null for what is about the run as a whole
    const char *key;  // from baseline_file_key
    bool passed_over;
    bool complete; // no error cut the bake short
    Status status;
    Tally tally;
    ARRAY(Finding) findings; // unless they are rendered
    Text rendered;
    Baseline entries; // for a new baseline
} Verdict;

typedef struct AuditOptions {
    JobOptions job;
    const char *baseline, *new_baseline; // each may be null
    const RenderOptions *render;         // null keeps the findings as data
    // Called now and then on the caller's thread. May be null.
    void (*on_progress)(size_t done, size_t count);
} AuditOptions;

typedef struct Audit {
    ARRAY(Verdict) verdicts; // in the survey's order; the last is for the run as a whole
    size_t scenes, failed, passed_over, stale;
    size_t written; // entries of the new baseline
    bool wrote_baseline;
    Tally tally;
    Status status;
} Audit;

// The result belongs to `heap`, and does not depend on the number of threads. `outputs` is for a
// new baseline, which is written only if every scene could be baked to the end.
Audit audit_run(Paths operands, const AuditOptions *options, Outputs *outputs, Heap *heap);

// Takes a job's diagnostics into a verdict, apart from those that the baseline knows.
void verdict_take(Verdict *verdict, Job *job, const Baseline *baseline, const AuditOptions *options,
                  Arena *arena);

#endif
