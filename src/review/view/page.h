// The page of `bake view`: page.html, with one bake in it as JSON. data.js describes that JSON.
#ifndef BAKE_REVIEW_VIEW_PAGE_H
#define BAKE_REVIEW_VIEW_PAGE_H

#include "pipeline/job.h"

typedef struct View View;

// Takes in a traced job that has made its blob. The result belongs to the job.
View *view_create(Job *job);
// Runs a replay and records it. What goes wrong joins the job's diagnostics. False if the replay
// cannot be run at all.
bool view_add_replay(View *view, Source *source);
// Takes in the job's diagnostics. False, after one more, if no browser could open the page.
bool view_finish(View *view);
// Writes a finished view. The sink keeps any failure.
void view_write(const View *view, Sink sink);

#endif
