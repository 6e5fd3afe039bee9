// Bakes a scene from a program. libbake(3) has an example.
//
// Nothing here prints, exits or writes a file, and any number of bakes may run at once.
#ifndef BAKE_BAKE_H
#define BAKE_BAKE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "blob.h"

#ifdef __cplusplus
extern "C" {
#endif

// Zero is the default for all but `size`, which lets later releases add to the end:
// `bake_options options = {.size = sizeof options, .strict = true};`
typedef struct bake_options {
    size_t size;
    const char *const *with;    // files of definitions, ending in null
    const char *const *plugins; // ending in null
    const char *rules;          // "documented" or "unity", in place of the scene's
    const char *project;        // the folder of bake.json, or a Unity project's root
    uint32_t scene;             // which scene of a glTF file, plus one
    uint32_t threads;           // 0: one for each core
    bool strict;                // warnings are errors
    bool strip_names;
    bool report;      // make the report too
    char reserved[5]; // zeros
    // Since 1.1.
    const char *target; // one of the "targets"
    uint32_t edition;   // in place of the scene's and the project's
    bool no_project;    // use no bake.json
    char reserved_2[3]; // zeros
} bake_options;

// The same as the program's exit codes.
typedef enum bake_status {
    BAKE_OK,
    BAKE_BAD_CONTENT,
    BAKE_BAD_OPTIONS,
    BAKE_SYSTEM_ERROR // a file could not be read, or memory ran out
} bake_status;

typedef enum bake_severity { BAKE_NOTE, BAKE_WARNING, BAKE_ERROR } bake_severity;

// No text is null: what does not apply is "" or 0.
typedef struct bake_diagnostic {
    bake_severity severity;
    uint32_t line, column;
    const char *code, *message, *hint, *file;
    const char *path; // of the object
} bake_diagnostic;

// Only the library makes one, so later releases may add to its end. It owns all that it points to.
typedef struct bake_result {
    bake_status status;
    const void *blob; // null unless BAKE_OK; aligned to 64 bytes, for bake_blob_open
    size_t blob_size;
    const char *report;                        // null unless asked for, and BAKE_OK
    const char *messages;                      // the diagnostics as the program prints them
    const bake_diagnostic *const *diagnostics; // ending in null
    const char *const *inputs;                 // the files that were read, ending in null
} bake_result;

// bake_file and bake_memory never return null. `options` may be null, and is not kept.
BAKE_API const bake_result *bake_file(const char *path, const bake_options *options);
// `name` stands for a path: it decides the format, shows in diagnostics, and is what the files that
// the scene names are relative to.
BAKE_API const bake_result *bake_memory(const char *name, const void *data, size_t size,
                                        const bake_options *options);
// Accepts null.
BAKE_API void bake_result_free(const bake_result *result);

// The library's release, such as "1.1.0".
BAKE_API const char *bake_version(void);

#ifdef __cplusplus
}
#endif

#endif
