// What a folder holds, as the keys of a project file for it.
#ifndef BAKE_REVIEW_SURVEY_H
#define BAKE_REVIEW_SURVEY_H

#include "pipeline/job.h"

// Paths are from the folder.
typedef struct Survey {
    size_t scene_count;
    PathList
        scenes; // as few patterns as take in those scenes and no other file that would be baked
    PathList include;              // files of definitions that nothing includes
    const char *assets, *baseline; // each may be null
    bool has_unity_files;
} Survey;

// `folder` is a prefix. A folder that cannot be read is reported, but what is wrong in a file is
// left for `bake check`. The result is in the job's memory.
Survey survey_folder(Job *job, const char *folder);

#endif
