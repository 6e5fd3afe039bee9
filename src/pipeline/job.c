#include "pipeline/job.h"

#include "bakers/output.h"
#include "base/clock.h"
#include "checks/checks.h"
#include "passes/schedule.h"
#include "pipeline/loader.h"
#include "plugin/plugins.h"
#include "scene/prefab.h"
#include "watch/live.h"

// What a scene's files define.
typedef struct Definitions {
    Schema schema;
    Bakers bakers;
    Schedule schedule;
    Checks checks;
    Archetypes *archetypes;
    BakerCache *reuse;
} Definitions;

Job *job_create(Heap *parent, const JobOptions *options) {
    Heap *heap = heap_create(parent);
    Job *job = HEAP_NEW(heap, Job, 1);
    Pool *pool = pool_create(heap, options->threads);
    job->heap = job->sources.heap = heap;
    job->options = *options;
    Strings *strings = options->live ? live_strings(options->live, pool_size(pool))
                                     : strings_create(heap, pool_size(pool));
    job->workers = workers_create(heap, pool, strings, &job->diags);
    if (!options->import.cache) {
        job->options.import.cache = import_cache_create(heap);
    }
    job->diags.arena = &job->workers.arenas[0];
    return job;
}

void job_phase(Job *job, const char *phase) {
    double now = clock_seconds();
    if (job->phase_start > 0) {
        job->timings.items[job->timings.count - 1].seconds = now - job->phase_start;
    }
    job->phase_start = phase ? now : 0;
    if (phase) {
        array_push(job->heap, &job->timings, (Timing){phase, 0});
    }
    if (phase && job->options.on_phase) {
        job->options.on_phase(job->options.context, phase);
    }
}

Status job_status(const Job *job) {
    if (diags_reach(&job->diags, 0, KIND_SYSTEM)) {
        return STATUS_SYSTEM;
    }
    return diags_count(&job->diags, SEVERITY_ERROR) ? STATUS_CONTENT : STATUS_DONE;
}

static Definitions *read_definitions(Job *job, Plugins *plugins) {
    const Library *library = &job->library;
    Definitions *all = HEAP_NEW(job->heap, Definitions, 1);
    Workers workers = job->options.live ? live_begin_bakers(job, &all->reuse) : job->workers;
    Worker main_worker = workers_main(&workers);
    all->archetypes = archetypes_create(workers.heap, pool_size(workers.pool));
    all->schema.by_name.heap = all->bakers.by_name.heap = all->bakers.by_authoring.heap =
        workers.heap;
    for (size_t i = 0; i < library->documents.count; i++) {
        schema_declare(&all->schema, library->documents.items[i]->types, false, &main_worker);
    }
    plugins_declare_types(plugins, &all->schema, &main_worker);
    schema_declare(&all->schema, built_in_types(&job->sources, &main_worker), true, &main_worker);
    schema_finish(&all->schema, &main_worker);
    all->schedule = schedule_create(&main_worker);
    for (size_t i = 0; i < library->documents.count; i++) {
        bakers_declare(&all->bakers, library->documents.items[i]->bakers, &all->schema,
                       &main_worker);
        schedule_declare(&all->schedule, library->documents.items[i]->systems, &all->schema,
                         &main_worker);
    }
    plugins_declare(plugins, &all->schema, &all->bakers, &all->schedule, &main_worker);
    bakers_add_built_in(&all->bakers, &all->schema, &main_worker);
    schedule_sort(&all->schedule, &main_worker);
    all->checks = checks_read(library, &all->schema, &main_worker);
    return all;
}

// It goes on after errors for as long as it can, so that one run reports them all.
static void bake_library(Job *job, const Definitions *definitions) {
    const JobOptions *options = &job->options;
    job_phase(job, "expand");
    const Node *top = prefabs_expand(&job->library, &job->workers);
    if (!top) {
        return;
    }
    Baking *baking = HEAP_NEW(job->heap, Baking, 1);
    *baking =
        (Baking){.workers = &job->workers,
                 .sources = &job->sources,
                 .cache = definitions->reuse,
                 .traced = options->traced,
                 .scene = scene_create(top, &job->library, &job->workers),
                 .world = {.schema = &definitions->schema, .archetypes = definitions->archetypes}};
    baking->result =
        (BakeResult){.scene = baking->scene,
                     .world = &baking->world,
                     .diags = &job->diags,
                     .rules = options->has_rules ? options->rules : job->library.main->rules,
                     .pose_tolerance = definitions->checks.pose_tolerance};
    job_phase(job, "bakers");
    schedule_run(&definitions->schedule, baking, GROUP_PRE, GROUP_PRE);
    job->has_world = bakers_make_world(baking, &definitions->bakers);
    if (job->has_world) {
        job_phase(job, "systems");
        schedule_run(&definitions->schedule, baking, GROUP_TRANSFORM, GROUP_FINISH);
    }
    job->result = baking->result;
    job->references_faulty = baking->references_faulty;
    if (!job->has_world) {
        return;
    }
    if (diags_reach(&job->diags, 0, KIND_FATAL)) {
        return;
    }
    job_phase(job, "blob");
    if (options->blob_only && definitions->checks.rules.count == 0) { // a rule points at objects
        scene_drop_nodes(baking->scene);
    }
    if (blob_write(&job->result, !options->strip_names, &job->workers, &job->blob)) {
        checks_run(&definitions->checks, &job->result, &job->blob, &job->workers);
    } else {
        job->blob = (Blob){0};
    }
}

// `main` is null if it could not be read.
static Status bake_document(Job *job, Loader loader, const Document *main) {
    Worker main_worker = workers_main(&job->workers);
    const Checks *checks = &(Checks){0};
    Plugins *plugins = plugins_load(job->options.plugins.items, job->options.plugins.count,
                                    &job->sources, &main_worker);
    if (main &&
        library_gather(&job->library, main, job->options.with.items, job->options.with.count,
                       loader, &main_worker) &&
        plugins) {
        const Definitions *definitions = read_definitions(job, plugins);
        checks = &definitions->checks;
        job->schema = &definitions->schema;
        if (!job->options.definitions_only) {
            bake_library(job, definitions);
        }
    }
    checks_set_severities(checks, job->options.strict, &job->diags);
    job_phase(job, NULL);
    return job_status(job);
}

Status job_bake_source(Job *job, Source *source) {
    job_phase(job, "read");
    Loader loader = loader_create(job);
    return bake_document(job, loader, loader_read_main(loader, source));
}

Status job_bake(Job *job, const char *path) {
    job_phase(job, "read");
    Loader loader = loader_create(job);
    return bake_document(job, loader, loader_load_main(loader, path));
}
