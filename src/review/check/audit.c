#include "review/check/audit.h"

#include <stdatomic.h>

#include "base/hash.h"
#include "review/check/survey.h"
#include "review/skim.h"

// The scenes share one set of strings, so that they can share parsed files. Between batches the
// cache may start a new set, which bounds the memory that the names of finished scenes take.
enum { SCENES_PER_THREAD_AND_BATCH = 64, SPARE_STRINGS = 1 << 19 };

typedef struct Auditor {
    const AuditOptions *options;
    Job *own; // for what is about the run as a whole
    JobOptions each;
    Candidates candidates;
    Baseline baseline;
    Verdict *verdicts;
    Arena *arenas;
    size_t batch_start;
    atomic_size_t done;
} Auditor;

// False if the file is not for baking. One that the user has named is, unless bake itself wrote it.
static bool bake_candidate(Job *job, const Candidate *candidate) {
    Worker main_worker = workers_main(&job->workers);
    Source *source = input_open(&job->input, candidate->path, (Place){0}, &job->diags);
    JsonKind kind = !source ? JSON_BROKEN
                    : file_has_extension(candidate->path, ".json")
                        ? skim_file(source, true, &main_worker)
                        : JSON_SCENE;
    bool is_scene = kind == JSON_SCENE || (kind == JSON_OTHER && candidate->named);
    if (is_scene) {
        job_bake_source(job, source);
    }
    return is_scene || kind == JSON_BROKEN;
}

static void check_file(void *context, size_t index, unsigned thread) {
    Auditor *auditor = context;
    index += auditor->batch_start;
    const AuditOptions *options = auditor->options;
    const Candidate *candidate = &auditor->candidates.items[index];
    Verdict *verdict = &auditor->verdicts[index];
    Job *job = job_create(auditor->own->heap, &auditor->each);
    *verdict = (Verdict){.file = candidate->path,
                         .key = candidate->key,
                         .passed_over = !bake_candidate(job, candidate)};
    verdict_take(verdict, job, &auditor->baseline, options, &auditor->arenas[thread]);
    heap_destroy(job->heap);
    size_t done = ++auditor->done;
    if (thread == 0 && options->on_progress) {
        options->on_progress(done, auditor->candidates.count);
    }
}

// Many scenes get a thread each, and one scene gets them all.
static void check_files(Auditor *auditor, Heap *heap) {
    Pool *pool = auditor->own->workers.pool;
    auditor->each = auditor->options->job;
    auditor->each.threads = auditor->candidates.count > 1 ? 1 : auditor->each.threads;
    auditor->each.input_cache =
        input_cache_create(auditor->own->heap, (InputCacheOptions){.spare_strings = SPARE_STRINGS});
    auditor->arenas = arenas_create(heap, pool_size(pool));
    size_t batch_size = SCENES_PER_THREAD_AND_BATCH * (size_t)pool_size(pool);
    for (; auditor->batch_start < auditor->candidates.count; auditor->batch_start += batch_size) {
        input_cache_begin_round(auditor->each.input_cache);
        pool_run(pool, MIN(batch_size, auditor->candidates.count - auditor->batch_start),
                 check_file, auditor);
    }
}

// Reports the entries that no longer apply, and returns those about scenes that were not looked at.
static Baseline review_baseline(Auditor *auditor, Audit *audit) {
    Job *own = auditor->own;
    Map verdicts = {.heap = own->heap};
    for (size_t i = 0; i < auditor->candidates.count; i++) {
        const char *key = auditor->verdicts[i].key;
        map_insert(&verdicts, hash_text(key, 0), NULL)->pointer = &auditor->verdicts[i];
    }
    Baseline unseen = {0};
    for (size_t i = 0; i < auditor->baseline.count; i++) {
        const BaselineEntry *entry = &auditor->baseline.items[i];
        const Verdict *verdict = map_pointer(&verdicts, hash_text(entry->file, 0));
        if (verdict ? !verdict->complete
                    : input_status(&own->input, entry->file).kind != FILE_MISSING) {
            array_push(own->heap, &unseen, *entry);
        } else if (!entry->matched && !auditor->options->new_baseline) {
            Diag *diag = diag_add(&own->diags, CODE_STALE_BASELINE, entry->place,
                                  verdict ? "the baseline's %s finding no longer applies"
                                          : "the scene of the baseline's %s finding is gone",
                                  BRIEF_TEXT(entry->code));
            diag->subject.path = entry->object[0] ? entry->object : NULL;
            diag->hint = "remove the entry, or use --write-baseline";
            audit->stale++;
        }
    }
    return unseen;
}

// Only a baseline may be replaced by one: the name is often next to the scenes on a command line.
// It may well be one with merge conflicts, so it is not parsed.
static bool holds_something_else(Job *own, const char *path) {
    static const char mark[] = "\"" BASELINE_FORMAT "\"";
    enum { HEAD = 256 };
    char start[FILE_START_BYTES + 1];
    size_t size =
        output_is_stream(own->heap, path) ? 0 : input_read_start(&own->input, path, start);
    return size && !memmem(start, MIN(size, HEAD), mark, sizeof mark - 1);
}

static void write_baseline(Auditor *auditor, Audit *audit, Baseline *entries, Outputs *outputs) {
    Job *own = auditor->own;
    const char *path = auditor->options->new_baseline;
    for (size_t i = 0; i < auditor->candidates.count; i++) {
        const Verdict *verdict = &auditor->verdicts[i];
        if (!verdict->complete) {
            return;
        }
        for (size_t j = 0; j < verdict->entries.count; j++) {
            array_push(own->heap, entries, verdict->entries.items[j]);
        }
    }
    Text text = {.heap = own->heap};
    baseline_write(entries, path, &text);
    text_flush(&text, outputs_open(outputs, path));
    audit->wrote_baseline = job_commit(own, outputs) == STATUS_DONE;
    audit->written = entries->count;
}

// False if the scenes are not worth baking.
static bool prepare(Auditor *auditor, Status *status) {
    Job *own = auditor->own;
    const AuditOptions *options = auditor->options;
    Worker main_worker = workers_main(&own->workers);
    if (options->new_baseline && holds_something_else(own, options->new_baseline)) {
        diag_add(&own->diags, CODE_WOULD_OVERWRITE, (Place){0}, "%s exists and is not a baseline",
                 options->new_baseline)
            ->hint = "choose another name for --write-baseline";
        *status = STATUS_USAGE;
        return false;
    }
    Source *source = options->baseline
                         ? input_open(&own->input, options->baseline, (Place){0}, &own->diags)
                         : NULL;
    auditor->baseline = source ? baseline_read(source, &main_worker) : (Baseline){0};
    return job_status(own) == STATUS_DONE;
}

static void add_up(Audit *audit, const Verdict *verdict) {
    audit->passed_over += verdict->passed_over;
    audit->scenes += verdict->file && !verdict->passed_over;
    audit->failed += verdict->file && verdict->status != STATUS_DONE;
    audit->tally.errors += verdict->tally.errors;
    audit->tally.warnings += verdict->tally.warnings;
    audit->tally.notes += verdict->tally.notes;
    audit->tally.known += verdict->tally.known;
    audit->status = MAX(audit->status, verdict->status);
}

Audit audit_run(Paths operands, const AuditOptions *options, Outputs *outputs, Heap *heap) {
    Audit audit = {0};
    Job *own = job_create(heap, &(JobOptions){.threads = options->job.threads});
    Auditor auditor = {.options = options, .own = own};
    bool ready = prepare(&auditor, &audit.status);
    if (ready) {
        auditor.candidates = survey(&own->input, operands, own->diags.arena, &own->diags);
    }
    audit.verdicts.count = audit.verdicts.capacity = auditor.candidates.count + 1;
    audit.verdicts.items = auditor.verdicts = HEAP_NEW(heap, Verdict, audit.verdicts.count);
    check_files(&auditor, heap);
    for (size_t i = 0; i < auditor.candidates.count; i++) {
        add_up(&audit, &auditor.verdicts[i]);
    }
    if (ready && audit.scenes == 0) {
        diag_add(&own->diags, CODE_NO_SCENE, (Place){0}, "there is no scene in %s%s",
                 operands.items[0], operands.count > 1 ? " or the others" : "")
            ->hint = "a scene is a .json file with \"objects\", or a glTF or Unity file";
    }
    Baseline entries = ready ? review_baseline(&auditor, &audit) : (Baseline){0};
    if (options->new_baseline && job_status(own) == STATUS_DONE) {
        write_baseline(&auditor, &audit, &entries, outputs);
    }
    Verdict *whole = &auditor.verdicts[auditor.candidates.count];
    verdict_take(whole, own, &auditor.baseline, options, own->diags.arena);
    add_up(&audit, whole);
    return audit;
}
