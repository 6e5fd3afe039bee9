// Opening an input as people save it, with a diagnostic for each way that can fail.
#ifndef BAKE_INPUT_DECODE_H
#define BAKE_INPUT_DECODE_H

#include "diag/diag.h"

// Null after a diagnostic. `named_at` is where another file names this one, which makes its
// absence the content's fault; it is nowhere for a file from the command line.
Source *input_open(Sources *sources, const char *path, Place named_at, Diags *diags);
void input_report_too_large(const char *path, Place named_at, Diags *diags);

// Sets `text` from the file's bytes: drops a byte-order mark and converts UTF-16. False after a
// diagnostic, which an empty file and a Git LFS pointer also get. New memory comes from `heap`.
bool input_decode(Source *source, Heap *heap, Diags *diags);

// If a line at or after `offset` is a merge-conflict marker, reports it and returns true. Call it
// on a syntax error, of which the marker is then the real cause.
bool input_report_conflict(const Source *source, size_t offset, Diags *diags);

#endif
