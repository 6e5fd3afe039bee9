// The changes of all scenes, put under the files that caused them, so that each is told once.
#ifndef BAKE_REVIEW_PROJECT_DIFF_GROUPING_H
#define BAKE_REVIEW_PROJECT_DIFF_GROUPING_H

#include "review/project_diff/project_diff.h"

typedef struct FileGroup {
    const char
        *file; // null for the last group, which has the fields that many files gained or lost
    size_t more_files;    // that may be the cause as well as `file`
    const SceneDiff *own; // if the file is itself a scene that differs
    Causes causes, findings;
    PathList scenes; // the others in which these changes show, by name
} FileGroup;

typedef ARRAY(FileGroup) FileGroups;

// By name. Without `fold`, there is no group for fields.
FileGroups group_by_file(const ProjectDiff *diff, bool fold, Arena *arena);

#endif
