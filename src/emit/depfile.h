// The files that a bake read, as a rule for a build tool.
#ifndef BAKE_EMIT_DEPFILE_H
#define BAKE_EMIT_DEPFILE_H

#include "input/input.h"

// Who will read a depfile. CMake reads it and writes it again for its generator.
typedef enum BuildTool {
    BUILD_TOOL_MAKE,
    BUILD_TOOL_NINJA,
    BUILD_TOOL_CMAKE_MAKE,
    BUILD_TOOL_CMAKE_NINJA
} BuildTool;

// By BuildTool, and ending in null.
extern const char *const build_tool_names[];

// False, after a diagnostic, if a name cannot be written in one.
bool depfile_write(const char *target, const Input *input, BuildTool tool, Text *text,
                   Diags *diags);

#endif
