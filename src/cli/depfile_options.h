// The options of the commands that write a depfile.
#ifndef BAKE_CLI_DEPFILE_OPTIONS_H
#define BAKE_CLI_DEPFILE_OPTIONS_H

#include "cli/cli.h"

#define DEPFILE_OPTION \
    { "depfile", "FILE", "list the files read, for Make and Ninja", 0 }
#define BUILD_TOOL_OPTION \
    { "build-tool", "NAME", "who reads that: make, ninja, cmake-make or cmake-ninja", 0 }

// Sets the job's build tool from `given`, which may be null. False after a usage error.
static inline bool option_build_tool(Cli *cli, const char *given) {
    uint32_t tool = BUILD_TOOL_MAKE;
    bool fine = !given || option_keyword(cli, "build-tool", given, build_tool_names, &tool);
    cli->job.build_tool = (BuildTool)tool;
    return fine;
}

#endif
