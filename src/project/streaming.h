// The "streaming" key of a scene, a project or a file of definitions.
#ifndef BAKE_PROJECT_STREAMING_H
#define BAKE_PROJECT_STREAMING_H

#include "project/targets.h"

// The side of a cell in metres, or 0 if nothing asks for cells. The target's files come first, then
// the scene, and then the other definitions from the last.
double streaming_read_cell_size(const Library *library, const Targets *targets, Diags *diags);

#endif
