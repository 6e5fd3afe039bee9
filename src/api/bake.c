// bake/bake.h: one job, whose results are copied out so that its threads and memory can go.
#include "bake/bake.h"

#include "base/version.h"
#include "diag/render.h"
#include "emit/report.h"
#include "pipeline/job.h"

// Later releases accept this size for ever.
#define FIRST_OPTIONS_SIZE (offsetof(bake_options, reserved) + sizeof((bake_options){0}.reserved))
#define BLOB_MEMORY_ALIGNMENT 64

typedef struct Result {
    bake_result public;
    Heap *heap; // null for the constant ones
} Result;

typedef struct Call {
    Heap *heap;
    const char *name;
    const void *data; // null to read the file
    size_t size;
    JobOptions options;
    bool wants_report;
    Result *result;
} Call;

static const bake_diagnostic *const no_diagnostics[] = {NULL};
static const char *const no_inputs[] = {NULL};
static const Result out_of_memory = {{.status = BAKE_SYSTEM_ERROR,
                                      .messages = "bake: error: memory ran out [out-of-memory]\n",
                                      .diagnostics = no_diagnostics,
                                      .inputs = no_inputs},
                                     NULL};
static const Result bad_options = {
    {.status = BAKE_BAD_OPTIONS,
     .messages = "bake: error: the name is null, or the options have a wrong size, unknown rules, "
                 "too many threads, or an edition or a setting from a later release\n",
     .diagnostics = no_diagnostics,
     .inputs = no_inputs},
    NULL};

static Paths paths_of(const char *const *items) {
    Paths paths = {items, 0};
    while (items && items[paths.count]) {
        paths.count++;
    }
    return paths;
}

static Paths normalized(Paths paths, Arena *arena) {
    const char **items = NEW_ARRAY(arena, const char *, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        items[i] = file_normalized(arena, paths.items[i]);
    }
    return (Paths){items, paths.count};
}

static void normalize_paths(Call *call, Arena *arena) {
    JobOptions *options = &call->options;
    call->name = file_normalized(arena, call->name);
    options->with = normalized(options->with, arena);
    options->plugins = normalized(options->plugins, arena);
    if (options->import.project) {
        options->import.project = file_normalized(arena, options->import.project);
    }
}

static bool are_zeros(const char *bytes, size_t first, size_t end) {
    while (first < end && !bytes[first]) {
        first++;
    }
    return first >= end;
}

static bool read_options(const bake_options *caller, Call *call) {
    const char *bytes = (const char *)caller;
    if (caller->size < FIRST_OPTIONS_SIZE ||
        !are_zeros(bytes, offsetof(bake_options, reserved), FIRST_OPTIONS_SIZE) ||
        !are_zeros(bytes, offsetof(bake_options, reserved_2), caller->size)) {
        return false;
    }
    bake_options whole = {0};
    const bake_options *given = memcpy(&whole, caller, MIN(caller->size, sizeof whole));
    uint32_t rules =
        given->rules ? keyword_find(given->rules, strlen(given->rules), rules_names) : 0;
    call->wants_report = given->report;
    call->options = (JobOptions){.with = paths_of(given->with),
                                 .plugins = paths_of(given->plugins),
                                 .has_rules = given->rules != NULL,
                                 .rules = rules == NONE ? RULES_DOCUMENTED : (Rules)rules,
                                 .edition = given->edition,
                                 .target = given->target,
                                 .no_project = given->no_project,
                                 .threads = given->threads,
                                 .strict = given->strict,
                                 .strip_names = given->strip_names,
                                 .import = {.has_scene = given->scene > 0,
                                            .scene = given->scene ? given->scene - 1 : 0,
                                            .project = given->project}};
    return rules != NONE && given->threads <= MAX_THREADS && given->edition <= NEWEST_EDITION;
}

static const char *keep(Arena *arena, const char *text) {
    return text ? arena_string(arena, text) : "";
}

static const bake_diagnostic *const *copy_diagnostics(Job *job, Arena *arena) {
    const bake_diagnostic **list =
        NEW_ARRAY(arena, const bake_diagnostic *, job->diags.list.count + 1);
    size_t count = 0;
    Text path = {.heap = job->heap};
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        if (diag->severity == SEVERITY_OFF) {
            continue;
        }
        const Source *source = sources_at(&job->sources, diag->place);
        LineColumn at = sources_locate(&job->sources, diag->place);
        path.length = 0;
        diag_add_path(diag, &path);
        bake_diagnostic copy = {(bake_severity)(diag->severity - SEVERITY_NOTE),
                                at.line,
                                at.column,
                                keep(arena, diag_code_name(diag)),
                                keep(arena, diag->message),
                                keep(arena, diag->hint),
                                keep(arena, source ? source->path : NULL),
                                keep(arena, text_string(&path))};
        list[count++] = arena_copy(arena, &copy, sizeof copy);
    }
    return list;
}

static const char *const *copy_inputs(const Job *job, Arena *arena) {
    PathList inputs = input_files_used(&job->input, job->heap);
    const char **list = NEW_ARRAY(arena, const char *, inputs.count + 1);
    for (size_t i = 0; i < inputs.count; i++) {
        list[i] = keep(arena, inputs.items[i]);
    }
    return list;
}

static void copy_outputs(const Call *call, const Job *job, bake_result *result) {
    Text report = {.heap = call->heap};
    if (call->wants_report &&
        !report_write(&job->result, &job->blob, &job->workers, text_sink(&report))) {
        return;
    }
    result->report = call->wants_report ? text_string(&report) : NULL;
    char *block = heap_alloc(call->heap, job->blob.size + BLOB_MEMORY_ALIGNMENT);
    block += align_up((uintptr_t)block, BLOB_MEMORY_ALIGNMENT) - (uintptr_t)block;
    result->blob = memcpy(block, job->blob.data, job->blob.size);
    result->blob_size = job->blob.size;
}

static void run_job(void *context) {
    Call *call = context;
    Arena arena = {.heap = call->heap};
    Result *result = NEW(&arena, Result);
    normalize_paths(call, &arena);
    call->options.never_map = true; // the host has no handler for a file that is cut short
    Job *job = job_create(call->heap, &call->options);
    if (!call->data) {
        job_bake(job, call->name);
    } else if (call->size > MAX_INPUT_BYTES) {
        input_report_too_large(call->name, (Place){0}, &job->diags);
    } else {
        job_bake_source(job, sources_add_text(&job->sources, call->name, call->data, call->size));
    }
    if (job_status(job) == STATUS_DONE) {
        copy_outputs(call, job, &result->public);
    }
    Text messages = {.heap = call->heap};
    diags_render(&job->diags, &job->sources, (RenderOptions){.least = SEVERITY_NOTE}, &messages);
    result->public.status = (bake_status)job_status(job);
    result->public.messages = text_string(&messages);
    result->public.diagnostics = copy_diagnostics(job, &arena);
    result->public.inputs = copy_inputs(job, &arena);
    result->heap = call->heap;
    heap_destroy(job->heap);
    call->result = result;
}

static const bake_result *run_call(Call call, const bake_options *options) {
    if (!call.name || (options && !read_options(options, &call))) {
        return &bad_options.public;
    }
    call.heap = heap_create(NULL);
    if (call.heap && heap_guard(run_job, &call)) {
        return &call.result->public;
    }
    heap_destroy(call.heap);
    return &out_of_memory.public;
}

const bake_result *bake_file(const char *path, const bake_options *options) {
    return run_call((Call){.name = path}, options);
}

const bake_result *bake_memory(const char *name, const void *data, size_t size,
                               const bake_options *options) {
    return run_call((Call){.name = name, .data = data ? data : "", .size = data ? size : 0},
                    options);
}

void bake_result_free(const bake_result *result) {
    heap_destroy(result ? ((const Result *)result)->heap : NULL);
}

const char *bake_version(void) {
    return BAKE_VERSION;
}
