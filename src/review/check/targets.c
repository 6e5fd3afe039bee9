// Checking a scene for each of its targets, with a finding that they share told once.
#include "base/hash.h"
#include "review/check/runner.h"

// The same for one finding in any bake of the scene.
static uint64_t finding_key(const Job *job, const Diag *diag, Text *scratch) {
    const Source *source = sources_at(&job->sources, diag->place);
    bool has_amount = diag->code == CODE_BUDGET || diag->code == CODE_UNMEASURED_MESH;
    scratch->length = 0;
    text_format(scratch, "%s\n%s\n%u\n", diag_code_name(diag), source ? source->path : "",
                diag->place.offset);
    if (!has_amount) { // which differs between targets, as does the object that is its example
        text_format(scratch, "%s\n", diag->message);
        diag_add_path(diag, scratch);
    }
    return hash_bytes(scratch->data, scratch->length, 0);
}

// Switches off the job's findings that an earlier bake has told as gravely, and adds the others to
// `told`, which has their severities.
static void keep_new_findings(Job *job, Map *told) {
    Text scratch = {.heap = job->heap};
    uint64_t *keys = HEAP_NEW(job->heap, uint64_t, job->diags.list.count);
    for (size_t i = 0; i < job->diags.list.count; i++) {
        Diag *diag = &job->diags.list.items[i];
        keys[i] = finding_key(job, diag, &scratch);
        const MapValue *earlier = map_find(told, keys[i]);
        diag->severity =
            earlier && earlier->index >= diag->severity ? SEVERITY_OFF : diag->severity;
    }
    for (size_t i = 0; i < job->diags.list.count; i++) {
        MapValue *severity = map_insert(told, keys[i], NULL);
        severity->index = MAX(severity->index, job->diags.list.items[i].severity);
    }
}

static void name_target(Job *job) {
    for (size_t i = 0; i < job->diags.list.count; i++) {
        Diag *diag = &job->diags.list.items[i];
        if (diag->severity != SEVERITY_OFF) {
            diag->message = arena_format(job->diags.arena, "%s (target %s)", diag->message,
                                         BRIEF_TEXT(job->options.target));
        }
    }
}

void visit_bakes_for_targets(Job *first, BakeVisitor *visit, void *context) {
    size_t count = first->options.target ? 0 : first->targets.all.count;
    Map told = {.heap = first->heap};
    if (count) {
        keep_new_findings(first, &told);
    }
    visit(context, first);
    for (size_t i = 0; i < count; i++) {
        Job *job = job_bake_for_target(first, first->targets.all.items[i].name->text);
        keep_new_findings(job, &told);
        name_target(job);
        visit(context, job);
        heap_destroy(job->heap);
    }
}
