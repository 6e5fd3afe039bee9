// The files that `bake check` looks at.
#ifndef BAKE_REVIEW_CHECK_SURVEY_H
#define BAKE_REVIEW_CHECK_SURVEY_H

#include "pipeline/job.h"

typedef struct Candidate {
    const char *path;
    const char *key; // from baseline_file_key
    bool named;      // by the user, not found in a folder
} Candidate;

typedef ARRAY(Candidate) Candidates;

// Each file once: the operands in their order, and within a folder by name, byte by byte. A folder
// that cannot be read is reported.
Candidates survey(Input *input, Paths operands, Arena *arena, Diags *diags);

#endif
