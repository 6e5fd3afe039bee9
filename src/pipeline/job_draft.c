// Drafting a Unity project's bakers, beside the definitions that it has already.
#include "bakers/baker.h"
#include "pipeline/job.h"

DraftTotals job_draft_bakers(Job *job, const char *folder, Paths definitions, Text *json) {
    static const char empty_scene[] = "{}";
    // What is wrong in those definitions is left for `bake check` to say.
    Job *existing = job_create(job->heap, &(JobOptions){.threads = 1,
                                                        .edition = NEWEST_EDITION,
                                                        .no_project = true,
                                                        .definitions_only = true,
                                                        .with = definitions});
    job_bake_source(existing, sources_add_text(&existing->sources, "<draft>", empty_scene,
                                               sizeof empty_scene - 1));
    if (!existing->schema) {
        assert(definitions.count > 0);
        return job_draft_bakers(job, folder, (Paths){0}, json);
    }
    // The other job has its own names.
    Interner *interner = workers_main(&job->workers).interner;
    Map types = {.heap = job->heap};
    Map baked = {.heap = job->heap};
    for (size_t i = 0; i < existing->schema->types.count; i++) {
        const Type *type = existing->schema->types.items[i];
        map_insert(&types, intern_text(interner, type->name->text)->id, NULL)->index =
            type->built_in;
    }
    for (size_t i = 0; i < existing->bakers->all.count; i++) {
        const Baker *baker = existing->bakers->all.items[i];
        const Type *type = schema_find(existing->schema, baker->authoring);
        if (!type || !type->built_in || map_pointer(&existing->bakers->by_name, baker->name->id)) {
            map_insert(&baked, intern_text(interner, baker->authoring->text)->id, NULL);
        }
    }
    Import import = job_import(job);
    return draft_bakers(folder, (DraftContext){&types, &baked}, &import, json);
}
