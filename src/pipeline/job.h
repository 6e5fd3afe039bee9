// One bake, from a file to a blob in memory. Call these under a heap_guard.
#ifndef BAKE_PIPELINE_JOB_H
#define BAKE_PIPELINE_JOB_H

#include "emit/blob.h"
#include "emit/depfile.h"
#include "import/draft/draft.h"
#include "import/import.h"
#include "output/output.h"
#include "project/project.h"

// The same as the program's exit codes.
typedef enum Status { STATUS_DONE, STATUS_CONTENT, STATUS_USAGE, STATUS_SYSTEM } Status;

typedef struct Paths {
    const char *const *items;
    size_t count;
} Paths;

// All zeros is the default. The strings must outlast the job.
typedef struct JobOptions {
    Paths with, plugins;
    bool has_rules;
    Rules rules;
    uint32_t edition;   // in place of the scene's and the project's; 0 for none
    const char *target; // may be null
    bool no_project;
    unsigned threads;
    bool strict;
    bool full_severities; // the edition lowers no finding
    bool strip_names;
    BuildTool build_tool;  // that a depfile is for
    bool blob_only;        // nothing will look at the authored objects afterwards, as a report does
    bool definitions_only; // stop once Job.schema is set
    bool traced;           // keep the requests and changes of BakeResult
    ImportOptions import;  // its edition and assets folder are the job's to set
    const FileSystem *files;        // null for the disk
    bool never_map;                 // as in Input
    InputCache *input_cache;        // shared with other jobs; null for one of its own
    struct BakerCache *baker_cache; // shared with earlier bakes of the scene; may be null
    // Called on the job's thread as each phase begins. May be null.
    void (*on_phase)(void *context, const char *phase);
    void *context;
} JobOptions;

typedef struct Timing {
    const char *phase;
    double seconds;
} Timing;

typedef struct Job {
    Heap *heap; // has everything, the job itself included: destroy it to end the job
    JobOptions options;
    Sources sources;
    Input input;
    Diags diags;
    Workers workers;

    const Source *source; // of the scene
    Project project;
    const Edition *edition;
    Library library;
    Targets targets;
    const Schema *schema;        // null if a file could not be read
    const struct Bakers *bakers; // set with `schema`
    const struct Checks *checks; // likewise, or by job_read_checks
    struct Scripts *scripts;     // likewise, or by job_read_scripts
    BakeResult result;           // its world is complete if `has_world`
    bool references_faulty;      // as in Baking
    bool has_world;
    Blob blob; // `data` is set unless a fatal error prevented it; other errors leave it

    ARRAY(Timing) timings;
    double phase_start;
} Job;

Job *job_create(Heap *parent, const JobOptions *options);
// Reads and bakes a scene, which may be any file that the importers take.
Status job_bake(Job *job, const char *path);
// The same, for a source in `job->sources`.
Status job_bake_source(Job *job, Source *source);
// Bakes the scene of `first`, which has read it, for another target or for none. Nothing is read
// twice, and the new job ends with `first` at the latest.
Job *job_bake_for_target(const Job *first, const char *target);
// What an importer needs in order to read files for this job.
static inline Import job_import(Job *job) {
    return (Import){&job->input, &job->workers, job->options.import};
}

// A loader that reads files for this job.
Loader job_loader(Job *job);
// Sets `project` to that of a file in the folder of `beside`, and `edition` to what that gives.
void job_read_project(Job *job, Loader loader, const char *beside);
// Reads the scene's project and then the scene, and sets `edition`. Null after a diagnostic.
const Document *job_read_main(Job *job, Loader loader, Source *source);
// Fills `library` from `main`, the project and the --with files. False after a diagnostic.
bool job_gather(Job *job, Loader loader, const Document *main);
// Sets `scripts` from the .lua files of `library` or, for a job that has baked nothing, of --with.
void job_read_scripts(Job *job);
// For a job that bakes nothing: sets `checks` from its project and the --with files, for their
// severities alone. A bake judges the rest.
void job_read_checks(Job *job, Loader loader);
// Gives a diagnostic its severity, by the edition, the checks and --strict. With `full_severities`
// the edition does not lower it.
void job_set_severity(const Job *job, Diag *diag, bool full_severities);
// The same for the job's diagnostics from index `first` on, as its options say.
void job_set_severities(Job *job, size_t first);
// What the diagnostics so far amount to.
Status job_status(const Job *job);
// Ends the phase under way and, unless `phase` is null, starts another.
void job_phase(Job *job, const char *phase);

// Each is a path, or null for none.
typedef struct JobFiles {
    const char *blob, *report, *depfile;
} JobFiles;

// Writes them all or none. An output that would replace an input or another output is STATUS_USAGE.
Status job_write(Job *job, JobFiles files, Outputs *outputs);

// Reports it, and returns true, if writing `path` would replace one of the job's inputs.
bool job_would_overwrite(Job *job, const char *path);
// Commits the outputs, and reports a failure.
Status job_commit(Job *job, Outputs *outputs);

// Reads a file that may be a blob, to which the limit on inputs does not apply. Null after a
// diagnostic.
Source *job_read_blob_or_scene(Job *job, const char *path);
// Whether the file starts as a blob does. One that cannot be read does not.
bool job_file_is_blob(Job *job, const char *path);
// Opens a blob that has been read, and reports what is wrong with it if it does not open.
bool job_open_blob(Job *job, const Source *source, bake_blob *blob);

// ---- job_draft.c

// Appends a definitions file for the Unity project in `folder`, which repeats nothing that is in
// the files of `definitions`.
DraftTotals job_draft_bakers(Job *job, const char *folder, Paths definitions, Text *json);

#endif
