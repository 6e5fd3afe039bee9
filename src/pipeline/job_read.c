// Reading a job's files: its project, its scene, and what those name.
#include "pipeline/job.h"

#include "checks/checks.h"

Loader job_loader(Job *job) {
    return loader_create(job_import(job));
}

// `written` is the edition that a file gives, or 0.
static void adopt_edition(Job *job, Loader loader, uint32_t written) {
    if (job->options.edition || written || !job->edition) {
        job->edition = edition_get(job->options.edition ? job->options.edition : written);
    }
    loader_options(loader)->edition = job->edition->number;
}

void job_read_project(Job *job, Loader loader, const char *beside) {
    Worker main_worker = workers_main(&job->workers);
    ProjectSearch search = {beside, job->options.import.project, job->options.no_project};
    job->project = project_read(search, &job->input, loader, &main_worker);
    loader_options(loader)->assets_folder = job->project.assets_folder;
    adopt_edition(job, loader, job->project.document ? job->project.document->edition : 0);
}

// Only an imported file is read differently in another edition, and it gives no edition itself.
const Document *job_read_main(Job *job, Loader loader, Source *source) {
    job_read_project(job, loader, source->path);
    const Document *main = loader_read_main(loader, source);
    adopt_edition(job, loader, main ? main->edition : 0);
    return job->project.broken ? NULL : main;
}

bool job_gather(Job *job, Loader loader, const Document *main) {
    Worker main_worker = workers_main(&job->workers);
    PathList with = {0};
    if (job->project.path) {
        array_push(job->heap, &with, job->project.path);
    }
    for (size_t i = 0; i < job->options.with.count; i++) {
        array_push(job->heap, &with, job->options.with.items[i]);
    }
    return library_gather(&job->library, main, job->edition, with.items, with.count, loader,
                          &main_worker);
}

static void add_if_script(Job *job, const Document *document) {
    if (document && document->is_script) {
        scripts_add_file(job->scripts, document->source);
    }
}

void job_read_scripts(Job *job) {
    const char *target =
        job->targets.chosen ? job->targets.chosen->name->text : job->options.target;
    job->scripts = scripts_create(&job->workers, target);
    for (size_t i = 0; i < job->library.documents.count; i++) {
        add_if_script(job, job->library.documents.items[i]);
    }
    for (size_t i = 0; !job->library.main && i < job->options.with.count; i++) {
        const char *path = job->options.with.items[i];
        Loader loader = job_loader(job);
        add_if_script(job,
                      path_is_script(path) ? loader.load(loader.context, path, (Place){0}) : NULL);
    }
}

void job_read_checks(Job *job, Loader loader) {
    Worker worker = workers_main(&job->workers);
    if (!job->project.broken) {
        job_gather(job, loader, NEW(worker.arena, Document));
    }
    job_read_scripts(job);
    worker.diags = &(Diags){.arena = worker.arena};
    Checks checks =
        checks_read(&job->library, &(Schema){.by_name.heap = job->heap}, job->scripts, &worker);
    job->checks = arena_copy(worker.arena, &checks, sizeof checks);
}
