// What `bake check` keeps of one file's bake, once the baseline has been applied.
#include "base/hash.h"
#include "checks/checks.h"
#include "review/check/runner.h"

// Appends what a baseline knows an object by. That is its id, after the identity of the instance
// that the id is local to. An object without an id goes by its path.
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

const char *diag_object(const Job *job, const Diag *diag, Text *text) {
    const BakeResult *result = &job->result;
    const Subject *subject = &diag->subject;
    text->length = 0;
    if (subject->id && result->world && subject->tree == &result->world->tree) {
        add_identity(result->scene, result->world->objects[subject->index], text);
    } else if (subject->id && result->scene && subject->tree == &result->scene->tree) {
        add_identity(result->scene, subject->index, text);
    } else if (diag->code != CODE_BUDGET) { // a budget's object is only an example
        diag_add_path(diag, text);
    }
    return text_string(text);
}

// The note that counts unknown GUIDs is about the machine that runs the check.
static bool can_be_accepted(const Diag *diag) {
    return diag->severity != SEVERITY_OFF &&
           (diag->code != CODE_UNKNOWN_GUID || diag->severity > SEVERITY_NOTE) &&
           code_info(diag->code)->kind < KIND_FATAL;
}

// Switches off the findings that the baseline excuses. A new baseline excuses all that it can.
static void accept_known(CheckedFile *checked, Job *job, const Baseline *baseline, bool is_new,
                         Arena *arena) {
    Arena *memory = is_new ? arena : job->diags.arena;
    Text scratch = {.heap = job->heap};
    Baseline entries = {0};
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        if (can_be_accepted(diag)) {
            array_push(
                job->heap, &entries,
                (BaselineEntry){.file = checked->key,
                                .code = arena_string(memory, diag_code_name(diag)),
                                .object = arena_string(memory, diag_object(job, diag, &scratch)),
                                .message = arena_string(memory, diag->message)});
        }
    }
    baseline_match(baseline, &entries, job->heap);
    for (size_t i = 0, next = 0; next < entries.count; i++) {
        assert(i < job->diags.list.count); // `entries` is in the order of the diagnostics
        Diag *diag = &job->diags.list.items[i];
        if (can_be_accepted(diag) && (entries.items[next++].matched || is_new)) {
            diag->severity = SEVERITY_OFF;
            checked->counts.known++;
        }
    }
    for (size_t i = 0; is_new && i < entries.count; i++) {
        array_push(arena->heap, &checked->entries, entries.items[i]);
    }
}

// The copy of a source's name in `arena`, made once. `copies` goes by Source.number.
static const char *keep_file_name(const char *name, Place place, Map *copies, Arena *arena) {
    MapValue *copy = map_insert(copies, place.source, NULL);
    if (!copy->constant) {
        copy->constant = arena_string(arena, name);
    }
    return copy->constant;
}

// Copies the findings to `arena`, since they outlive the job.
static void keep_findings(CheckedFile *checked, Job *job, Arena *arena) {
    Map *files = &(Map){.heap = job->heap};
    Text scratch = {.heap = job->heap};
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        if (diag->severity == SEVERITY_OFF) {
            continue;
        }
        Finding finding = finding_from_diag(diag, &job->sources, &scratch);
        finding.code_name =
            diag->own_code ? arena_string(arena, diag->own_code) : finding.code_name;
        finding.message = arena_string(arena, finding.message);
        finding.hint = arena_string(arena, finding.hint);
        finding.path = arena_string(arena, finding.path);
        finding.scene = checked->kind == CHECKED_UNITY_PROJECT ? NULL : checked->file;
        finding.location.file =
            finding.location.file ? keep_file_name(finding.location.file, diag->place, files, arena)
                                  : finding.scene;
        finding.related.file = keep_file_name(finding.related.file, diag->related, files, arena);
        finding.target = arena_string(arena, job->options.target);
        finding.object = arena_string(arena, diag_object(job, diag, &scratch));
        array_push(arena->heap, &checked->findings, finding);
    }
}

// The same by whatever path a scene reaches the file.
static uint64_t file_digest(const Source *source) {
    const FileStatus *status = source ? &source->file.status : NULL;
    return !source                        ? 0
           : status->kind != FILE_MISSING ? hash_bytes(&status->id, sizeof status->id, 0)
                                          : hash_text(source->path, 0);
}

static void keep_rendered(CheckedFile *checked, Job *job, RenderOptions options, Arena *arena) {
    Folds folds = diags_fold(&job->diags, options, job->heap);
    Text text = {.heap = job->heap};
    for (size_t i = 0; i < folds.count; i++) {
        const Diag *diag = folds.items[i].first;
        RenderedFinding finding = {
            .code = diag->code,
            .code_name = arena_string(arena, diag_code_name(diag)),
            .severity = diag->severity,
            .is_lowered = diag->is_new_finding && diag->severity < code_severity(diag->code) &&
                          !(job->checks && job->checks->overridden[diag->code]),
            .count = folds.items[i].repeat_count + 1,
            .cause = hash_text(diag->message, hash_text(diag_code_name(diag), 0)),
            .file = file_digest(sources_at(&job->sources, diag->place))};
        uint64_t origin[] = {finding.cause, finding.file, diag->place.offset};
        finding.origin = hash_bytes(origin, sizeof origin, 0);
        text.length = 0;
        fold_render_first(&folds.items[i], &job->sources, options, &text);
        finding.first = arena_text(arena, text.data, text.length);
        text.length = 0;
        fold_render_repeats(&folds.items[i], &job->sources, options, &text);
        finding.repeats = arena_text(arena, text.data, text.length);
        array_push(arena->heap, &checked->rendered, finding);
    }
}

void checked_file_record(CheckedFile *checked, Job *job, const CheckRunner *runner, Arena *arena) {
    const CheckOptions *options = runner->options;
    const Baseline *baseline = &runner->baseline;
    checked->has_project |= job->project.path != NULL;
    checked->cut_short |= diags_reach(&job->diags, 0, KIND_FATAL);
    if (checked->key && (baseline->count || options->new_baseline)) {
        accept_known(checked, job, baseline, options->new_baseline, arena);
    }
    checked->status = MAX(checked->status, job_status(job));
    checked->counts.errors += diags_count(&job->diags, SEVERITY_ERROR);
    checked->counts.warnings += diags_count(&job->diags, SEVERITY_WARNING);
    checked->counts.notes += diags_count(&job->diags, SEVERITY_NOTE);
    if (options->render) {
        keep_rendered(checked, job, *options->render, arena);
    } else {
        keep_findings(checked, job, arena);
    }
}
