// The one way to an input file. It reads through a FileSystem, shares what it can through the
// cache, and records every file that was read or looked for: for the depfile, for `bake watch`,
// and so that no output replaces an input.
#ifndef BAKE_INPUT_INPUT_H
#define BAKE_INPUT_INPUT_H

#include "diag/diag.h"
#include "input/cache.h"

typedef enum DependencyKind {
    DEPENDENCY_USED,    // the result depends on its content
    DEPENDENCY_MISSING, // it was wanted, and could not be read
    DEPENDENCY_NAMED,   // an input names it, as a model does its textures, but it was not read
    DEPENDENCY_ASSET,   // an asset field names it, and it exists
} DependencyKind;

typedef struct Dependency {
    const char *path;
    DependencyKind kind;
} Dependency;

// The input of one job, or of one parse that the cache keeps. It is for one thread at a time.
typedef struct Input {
    const FileSystem *files;
    InputCache *cache;
    bool never_map; // for a host program, which a mapped file that is cut short would kill
    Sources *sources;
    ARRAY(Dependency) dependencies; // in the order met, with repeats
    CacheEntries *held;             // what the sources and the parsed results point into
} Input;

// For a job whose sources are still empty. It holds cache entries until the sources' heap ends,
// which must be before the cache does.
Input input_start(const FileSystem *files, InputCache *cache, Sources *sources);

// ---- Reading

// Null after a diagnostic. `named_at` is where another file names this one, which makes its
// absence the content's fault; it is nowhere for a file from the command line.
Source *input_open(Input *input, const char *path, Place named_at, Diags *diags);
// The same for a blob or a report, to which MAX_INPUT_BYTES does not apply.
Source *input_open_any_size(Input *input, const char *path, Diags *diags);
// For a file that need not exist: null, with no diagnostic, if it cannot be read.
Source *input_try_open(Input *input, const char *path);
// Reports why a file could not be read, unless `error` is 0.
void input_report_failure(int error, const char *path, Place named_at, Diags *diags);
void input_report_too_large(const char *path, Place named_at, Diags *diags);

// Copies the start of a file, with a NUL after it, and returns its size: 0 if it cannot be read.
size_t input_read_start(Input *input, const char *path, char start[FILE_START_BYTES + 1]);
// All zeros if there is nothing at the path. Only `kind` counts as a dependency.
FileStatus input_status(Input *input, const char *path);
// A map key for the file or folder at `path`, the same by whatever path it is reached.
uint64_t input_identity(Input *input, const char *path);
// As list_folder.
int input_list(Input *input, const char *path, const char *ending, Arena *arena,
               FolderEntries *entries);

// Records a file that other code reads during this round, such as a plugin.
void input_declare(Input *input, const char *path);
// The first round in which a declared file was as it is now; NONE if that is not known. Unlike the
// rest, this may be called on many threads at once.
uint32_t input_unchanged_since(const Input *input, const char *path);
// Records a file as DEPENDENCY_NAMED.
void input_name(Input *input, const char *path);

// Records a file that an asset field names, as DEPENDENCY_ASSET or DEPENDENCY_MISSING.
void input_declare_asset(Input *input, const char *path, bool exists);

// ---- Afterwards

// Whether the mapped files are still as they were when they were opened. If not, anything made
// from them may be part old and part new, so all the diagnostics give way to one that says so.
bool input_verify(Input *input, Diags *diags);
// The same for the sources from index `first` on.
bool input_verify_from(Input *input, size_t first, Diags *diags);

typedef ARRAY(const char *) PathList;

// The DEPENDENCY_USED and DEPENDENCY_ASSET files, each once, in the order that they were met.
PathList input_files_used(const Input *input, Heap *heap);

#endif
