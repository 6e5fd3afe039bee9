// Parsing a file once for all the jobs that share an input cache.
#ifndef BAKE_INPUT_PARSE_H
#define BAKE_INPUT_PARSE_H

#include "input/input.h"
#include "threads/workers.h"

// It takes its memory from `workers`, reports to them, and reads any other file through `input`.
// Its result must not change afterwards, since jobs on other threads may be using it.
typedef const void *ParseFunction(Source *source, Input *input, const Workers *workers,
                                  const void *arguments);

typedef struct ParseRequest {
    ParseFunction *parse;
    const void *arguments;
    uint64_t variant;       // a digest of whatever in the arguments affects the result
    bool reads_other_files; // so the result also depends on where the source is
    bool interns;           // the result holds interned strings
    // Its diagnostics, sources and dependencies are not added to the caller's.
    bool is_private;
    Retention retention;
} ParseRequest;

// Returns the result of parsing this content, from the cache if it is there. Either way, the
// diagnostics, sources and dependencies of the parse are added to the caller's, and the result
// lasts as long as the caller's sources. `source` is null for a result that comes from many files.
const void *input_parse(Input *input, Source *source, const ParseRequest *request,
                        const Workers *workers);

#endif
