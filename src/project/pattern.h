// The patterns of a project's "scenes". In one name, * stands for any characters and ? for one. A
// step that is ** stands for any number of names.
#ifndef BAKE_PROJECT_PATTERN_H
#define BAKE_PROJECT_PATTERN_H

#include "base/common.h"

#define PATTERN_WILDCARDS "*?"

bool pattern_matches(const char *pattern, const char *path);
// How many folders deep a path that matches can lie; NONE if there is no limit.
uint32_t pattern_depth(const char *pattern);

#endif
