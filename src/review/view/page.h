// The page of `bake view`: page.html, with one bake in it as JSON. data.js describes that JSON.
#ifndef BAKE_REVIEW_VIEW_PAGE_H
#define BAKE_REVIEW_VIEW_PAGE_H

#include "review/diff/diff.h"

typedef struct View View;

// Collects the objects and sizes of a traced job that has made its blob. The view lasts as long as
// the job.
View *view_create(Job *job);
// Runs a replay, or verifies a recording with or without one, and adds its ticks to the page. Each
// is a path or null. The diagnostics are added to the job's. Returns false if it cannot be run at
// all.
bool view_add_run(View *view, const char *replay, const char *recording);

// A comparison of the view's scene, which is the new side, with an older version.
typedef struct ViewedDiff {
    const char *against; // the older version's name, for people
    const Snapshot *sides[2];
    Diff diff;
} ViewedDiff;

void view_add_changes(View *view, const ViewedDiff *viewed);
// Adds the job's diagnostics, which completes the view. Returns false, after another diagnostic, if
// the page would be too large for a browser.
bool view_finish(View *view);
// Writes the page of a finished view. A failed write is not returned, so the sink must remember it.
void view_write(const View *view, Sink sink);

#endif
