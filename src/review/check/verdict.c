#include "review/check/audit.h"

// Its id, after that of the instance that the id is local to, or else its path.
static void add_identity(const Scene *scene, uint32_t object, Text *text) {
    const Str *id = node_extra(scene->nodes[object])->id;
    if (!id) {
        tree_add_path(&scene->tree, object, text);
        return;
    }
    uint32_t instance = scene->scopes.items[scene_id_scope(scene, object)].root;
    if (instance != NONE) {
        add_identity(scene, instance, text);
        text_char(text, '/');
    }
    text_char(text, '#');
    path_add_name(text, id->text, id->length);
}

static const char *object_of(const Job *job, const Diag *diag, Text *text) {
    const BakeResult *result = &job->result;
    const Subject *subject = &diag->subject;
    text->length = 0;
    if (subject->id && result->world && subject->tree == &result->world->tree) {
        add_identity(result->scene, result->world->objects[subject->index], text);
    } else if (subject->id && result->scene && subject->tree == &result->scene->tree) {
        add_identity(result->scene, subject->index, text);
    } else if (diag->code != CODE_BUDGET) { // whose object is only an example
        diag_add_path(diag, text);
    }
    return text_string(text);
}

static bool can_be_accepted(const Diag *diag) {
    return diag->severity != SEVERITY_OFF && code_info(diag->code)->kind < KIND_FATAL;
}

// Switches off the findings that the baseline knows, which for a new baseline is all.
static void accept_known(Verdict *verdict, Job *job, const Baseline *baseline, bool is_new,
                         Arena *arena) {
    Arena *memory = is_new ? arena : job->diags.arena;
    Text scratch = {.heap = job->heap};
    Baseline entries = {0};
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        if (can_be_accepted(diag)) {
            array_push(
                memory->heap, &entries,
                (BaselineEntry){.file = verdict->key,
                                .code = arena_string(memory, diag_code_name(diag)),
                                .object = arena_string(memory, object_of(job, diag, &scratch)),
                                .message = arena_string(memory, diag->message)});
        }
    }
    baseline_match(baseline, &entries, job->heap);
    for (size_t i = 0, next = 0; next < entries.count; i++) {
        Diag *diag = &job->diags.list.items[i];
        if (can_be_accepted(diag) && (entries.items[next++].matched || is_new)) {
            diag->severity = SEVERITY_OFF;
            verdict->tally.known++;
        }
    }
    verdict->entries = is_new ? entries : (Baseline){0};
}

// `files` has the copies of the sources' names so far.
static Spot spot_of(Job *job, Place place, const char **files, Arena *arena) {
    const Source *source = sources_at(&job->sources, place);
    if (source && !files[place.source]) {
        files[place.source] = arena_string(arena, source->path);
    }
    return (Spot){files[place.source], sources_locate(&job->sources, place)};
}

static void keep_findings(Verdict *verdict, Job *job, Arena *arena) {
    const char **files = HEAP_NEW(job->heap, const char *, job->sources.all.count + 1);
    Text scratch = {.heap = job->heap};
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        if (diag->severity == SEVERITY_OFF) {
            continue;
        }
        Finding finding = {.code = diag->code,
                           .severity = diag->severity,
                           .name =
                               diag->rule ? arena_string(arena, diag->rule) : diag_code_name(diag),
                           .message = arena_string(arena, diag->message),
                           .hint = arena_string(arena, diag->hint),
                           .object = arena_string(arena, object_of(job, diag, &scratch)),
                           .spot = spot_of(job, diag->place, files, arena),
                           .related = spot_of(job, diag->related, files, arena)};
        scratch.length = 0;
        finding.path =
            diag_add_path(diag, &scratch) ? arena_string(arena, text_string(&scratch)) : NULL;
        finding.spot.file = finding.spot.file ? finding.spot.file : verdict->file;
        array_push(arena->heap, &verdict->findings, finding);
    }
}

void verdict_take(Verdict *verdict, Job *job, const Baseline *baseline, const AuditOptions *options,
                  Arena *arena) {
    verdict->complete = !diags_reach(&job->diags, 0, KIND_FATAL);
    if (verdict->key && (baseline->count || options->new_baseline)) {
        accept_known(verdict, job, baseline, options->new_baseline, arena);
    }
    verdict->status = job_status(job);
    verdict->tally.errors = diags_count(&job->diags, SEVERITY_ERROR);
    verdict->tally.warnings = diags_count(&job->diags, SEVERITY_WARNING);
    verdict->tally.notes = diags_count(&job->diags, SEVERITY_NOTE);
    verdict->rendered.heap = arena->heap;
    if (options->render) {
        diags_render(&job->diags, &job->sources, *options->render, &verdict->rendered);
    } else {
        keep_findings(verdict, job, arena);
    }
}
