#include "pipeline/job.h"

#include "assets/mesh_names.h"
#include "bakers/cache.h"
#include "bakers/profiles.h"
#include "checks/checks.h"
#include "import/loader.h"
#include "input/disk.h"
#include "os/os.h"
#include "passes/forecast.h"
#include "passes/passes.h"
#include "passes/schedule.h"
#include "plugin/plugins.h"
#include "project/streaming.h"
#include "scene/library_index.h"
#include "scene/prefab.h"

// What a scene's files define.
typedef struct Definitions {
    Schema schema;
    Bakers bakers;
    Schedule schedule;
    Checks checks;
    Archetypes *archetypes;
    double cell_size;
} Definitions;

Job *job_create(Heap *parent, const JobOptions *options) {
    Heap *heap = heap_create(parent);
    Job *job = HEAP_NEW(heap, Job, 1);
    Pool *pool = pool_create(heap, options->threads);
    job->heap = job->sources.heap = heap;
    job->options = *options;
    InputCache *cache = options->input_cache ? options->input_cache
                                             : input_cache_create(heap, (InputCacheOptions){0});
    job->input = input_start(options->files ? options->files : &disk, cache, &job->sources);
    job->input.never_map = options->never_map;
    Strings *strings = strings_open(cache_shared(cache)->strings, heap, pool_size(pool));
    job->workers = workers_create(heap, pool, strings, &job->diags);
    job->diags.arena = &job->workers.arenas[0];
    return job;
}

void job_phase(Job *job, const char *phase) {
    double now = os_seconds();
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

void job_set_severity(const Job *job, Diag *diag, bool full_severities) {
    const Edition *edition = job->edition ? job->edition : edition_get(job->options.edition);
    SeverityOptions severities = {
        job->options.strict, full_severities ? SEVERITY_ERROR : edition->most_for_new_findings};
    checks_set_severity(job->checks, severities, diag);
    if (job->library.main && job->library.main->is_outside_subscenes &&
        warning_is_about_baking(diag->code)) {
        diag->severity = SEVERITY_OFF;
    }
}

void job_set_severities(Job *job, size_t first) {
    for (size_t i = first; i < job->diags.list.count; i++) {
        job_set_severity(job, &job->diags.list.items[i], job->options.full_severities);
    }
}

static bool has_assets(const Job *job, const Schema *schema) {
    return job->edition->meshes_are_assets || (schema->holds & HOLDS_ASSET);
}

static Definitions *read_definitions(Job *job, Plugins *plugins) {
    const Library *library = &job->library;
    Definitions *all = HEAP_NEW(job->heap, Definitions, 1);
    const JobOptions *options = &job->options;
    // Bakers' output points into the definitions, so a cache that keeps the one keeps the other.
    Workers workers =
        options->baker_cache
            ? baker_cache_begin(options->baker_cache, library, &job->input, options->plugins.items,
                                options->plugins.count, &job->workers)
            : job->workers;
    Worker main_worker = workers_main(&workers);
    job_read_scripts(job);
    all->schema.required_refuses_null = job->edition->required_refuses_null;
    all->archetypes = archetypes_create(workers.heap, pool_size(workers.pool));
    all->schema.by_name.heap = all->bakers.by_name.heap = all->bakers.by_authoring.heap =
        workers.heap;
    for (size_t i = 0; i < library->documents.count; i++) {
        schema_declare(&all->schema, library->documents.items[i]->types, false, &main_worker);
    }
    plugins_declare_types(plugins, &all->schema, &main_worker);
    built_in_declare_types(&all->schema, job->edition, &job->sources, &main_worker);
    schema_finish(&all->schema, &main_worker);
    all->cell_size = streaming_read_cell_size(library, &job->targets, &job->diags);
    all->schedule = schedule_create((job->edition->meshes_are_assets ? WITH_MEASURE_MESHES : 0U) |
                                        (has_assets(job, &all->schema) ? WITH_CHECK_ASSETS : 0U) |
                                        (all->cell_size > 0 ? WITH_ASSIGN_CELLS : 0U),
                                    &main_worker);
    for (size_t i = 0; i < library->documents.count; i++) {
        bakers_declare(&all->bakers, library->documents.items[i]->bakers,
                       i >= job->targets.first_added ? ORIGIN_TARGET : ORIGIN_SCENE, &all->schema,
                       job->scripts, &main_worker);
        schedule_declare(&all->schedule, library->documents.items[i]->systems, &all->schema,
                         job->scripts, &main_worker);
    }
    profiles_add_bakers(&all->bakers, library, &all->schema, job->scripts, &job->sources,
                        &main_worker);
    plugins_declare(plugins, &all->schema, &all->bakers, &all->schedule, &main_worker);
    bakers_add_built_in(&all->bakers, &all->schema, &main_worker);
    bakers_finish(&all->bakers);
    if (job->targets.chosen) {
        bakers_check_target(&all->bakers, job->targets.chosen, &job->diags);
    }
    schedule_sort(&all->schedule, &main_worker);
    all->checks = checks_read(library, &all->schema, job->scripts, &main_worker);
    return all;
}

static Rules rules_in_effect(const Job *job) {
    const Document *main = job->library.main;
    const Document *project = job->project.document;
    return job->options.has_rules        ? job->options.rules
           : main->has_rules || !project ? main->rules
                                         : project->rules;
}

static Assets *create_assets(Job *job, const Checks *checks) {
    bool may_leave =
        checks->overridden[CODE_BAD_ASSET] && checks->severities[CODE_BAD_ASSET] < SEVERITY_ERROR;
    AssetOptions options = {.folder = job->project.assets_folder,
                            .may_leave = may_leave,
                            .unity_rules = rules_in_effect(job) == RULES_UNITY};
    return assets_create(options, &job->library, &job->input, &job->workers);
}

static Baking *start_baking(Job *job, const Definitions *definitions, const Node *top) {
    const Checks *checks = &definitions->checks;
    Baking *baking = HEAP_NEW(job->heap, Baking, 1);
    *baking = (Baking){
        .workers = &job->workers,
        .input = &job->input,
        .cache = job->options.baker_cache,
        .targets = &job->targets,
        .scripts = job->scripts,
        .assets = has_assets(job, &definitions->schema) ? create_assets(job, checks) : NULL,
        .has_rules = checks->rules.count > 0,
        .traced = job->options.traced,
        .scene = scene_create(top, &job->library, &job->workers),
        .world = {.schema = &definitions->schema, .archetypes = definitions->archetypes}};
    baking->result = (BakeResult){.scene = baking->scene,
                                  .world = &baking->world,
                                  .diags = &job->diags,
                                  .target = job->targets.chosen,
                                  .assets = baking->assets,
                                  .cell_size = definitions->cell_size,
                                  .rules = rules_in_effect(job),
                                  .pose_tolerance = checks->pose_tolerance};
    return baking;
}

// False if an expression has failed.
static bool check_world(Job *job, Baking *baking, const Checks *checks) {
    shapes_check(&job->result, &job->sources, &job->workers);
    duplicates_check(&job->result, &job->workers);
    if (!baking->has_rules) {
        return true;
    }
    rules_run(checks, &job->result, &job->sources, &job->workers);
    strip_baking_only_types(baking);
    return !diags_reach(&job->diags, 0, KIND_FATAL);
}

// Properties may name what a baker takes, a tag, or what a target drops objects by.
static const Node *expand_objects(Job *job, const Definitions *definitions) {
    PropertyReader properties = properties_start(workers_main(&job->workers));
    for (size_t i = 0; i < definitions->bakers.all.count; i++) {
        properties_allow(&properties, definitions->bakers.all.items[i]->authoring, false);
    }
    for (size_t i = 0; i < definitions->schema.types.count; i++) {
        if (definitions->schema.types.items[i]->field_count == 0) {
            properties_allow(&properties, definitions->schema.types.items[i]->name, true);
        }
    }
    for (size_t i = 0; i < job->targets.all.count; i++) {
        const Value *markers = &job->targets.all.items[i].drop;
        for (uint32_t j = 0; j < markers->count; j++) {
            properties_allow(&properties, markers->items[j].string, true);
        }
    }
    const Node *top = prefabs_expand(&job->library, &properties, &job->workers);
    properties_finish(&properties);
    return top;
}

// It goes on after errors for as long as it can, so that one run reports them all.
static void bake_library(Job *job, const Definitions *definitions) {
    const JobOptions *options = &job->options;
    job_phase(job, "expand");
    const Node *top = expand_objects(job, definitions);
    ForecastInput forecast = {.files = &job->input,
                              .top = top,
                              .library = &job->library,
                              .targets = &job->targets,
                              .schema = &definitions->schema,
                              .bakers = &definitions->bakers,
                              .schedule = &definitions->schedule};
    if (!top || !forecast_within_limits(&forecast, &job->workers)) {
        return;
    }
    Baking *baking = start_baking(job, definitions, top);
    job_phase(job, "bakers");
    schedule_run(&definitions->schedule, baking, GROUP_PRE, GROUP_PRE);
    job->has_world = bakers_make_world(baking, &definitions->bakers);
    if (job->has_world) {
        note_ambiguous_meshes(&job->library, &job->diags);
        job_phase(job, "systems");
        schedule_run(&definitions->schedule, baking, GROUP_TRANSFORM, GROUP_FINISH);
    }
    job->has_world &= !scripts_are_stopped(job->scripts);
    job->result = baking->result;
    job->references_faulty = baking->references_faulty;
    if (!job->has_world || diags_reach(&job->diags, 0, KIND_FATAL) ||
        !check_world(job, baking, &definitions->checks)) {
        return;
    }
    job_phase(job, "blob");
    if (options->blob_only) {
        assert(!options->input_cache); // no other job may have the nodes
        scene_drop_nodes(baking->scene);
    }
    if (blob_write(&job->result, !options->strip_names, &job->workers, &job->blob)) {
        budgets_run(&definitions->checks, &job->result, &job->blob, &job->workers);
    } else {
        job->blob = (Blob){0};
    }
}

// `source` is null if the scene could not be read.
static Status read_and_bake(Job *job, Source *source) {
    const JobOptions *options = &job->options;
    Worker main_worker = workers_main(&job->workers);
    Loader loader = job_loader(job);
    if (options->import.is_one_of_many && options->plugins.count == 0) {
        loader = loader_with_indices(loader);
    }
    job->source = source;
    const Document *main = source ? job_read_main(job, loader, source) : NULL;
    Plugins *plugins =
        plugins_load(options->plugins.items, options->plugins.count, &job->input, &main_worker);
    bool has_all_files =
        main && job_gather(job, loader, main) &&
        targets_read(&job->targets, &job->library, options->target, loader, &main_worker);
    library_add_named_prefabs(&job->library, loader, &main_worker);
    // Nothing reads these files' bytes after this, except to quote a line in a diagnostic.
    bool is_intact = input_verify(&job->input, &job->diags);
    size_t verified = job->sources.all.count;
    if (has_all_files && is_intact && plugins) {
        const Definitions *definitions = read_definitions(job, plugins);
        job->checks = &definitions->checks;
        job->schema = &definitions->schema;
        job->bakers = &definitions->bakers;
        if (!options->definitions_only && !scripts_are_broken(job->scripts)) {
            size_t faults_before = job->diags.list.count;
            bake_library(job, definitions);
            scripts_keep_first_limit(job->scripts, &job->diags, faults_before);
        }
    }
    if (!input_verify_from(&job->input, verified, &job->diags)) { // the models that were measured
        job->blob = (Blob){0};
    }
    job_set_severities(job, 0);
    job_phase(job, NULL);
    return job_status(job);
}

// A bake that has left out a prefab that it needs starts again with all of them. What has been read
// is kept, and the findings are not.
static Status bake_completely(Job *job, Source *source) {
    size_t diags_before = job->diags.list.count;
    Status status = read_and_bake(job, source);
    if (!job->library.lacks_prefab || !*job->library.lacks_prefab) {
        return status;
    }
    *job = (Job){.heap = job->heap,
                 .options = job->options,
                 .sources = job->sources,
                 .input = job->input,
                 .diags = job->diags,
                 .workers = job->workers,
                 .timings = job->timings};
    job->diags.list.count = diags_before;
    job->options.import.is_one_of_many = false;
    return read_and_bake(job, source);
}

Status job_bake_source(Job *job, Source *source) {
    job_phase(job, "read");
    return bake_completely(job, source);
}

Status job_bake(Job *job, const char *path) {
    job_phase(job, "read");
    return bake_completely(job, input_open(&job->input, path, (Place){0}, &job->diags));
}

Job *job_bake_for_target(const Job *first, const char *target) {
    JobOptions options = first->options;
    options.target = target;
    options.input_cache = first->input.cache;
    Job *job = job_create(first->heap, &options);
    job_bake_source(job, sources_add(&job->sources, first->source));
    return job;
}
