#include "review/diff/snapshot.h"

#include "base/hash.h"
#include "blob/format.h"
#include "review/skim.h"

static const char *keep_label(Snapshot *snapshot, const char *text, size_t length) {
    const char **recent = &snapshot->recent_labels[hash_bytes(text, length, 0) % RECENT_LABELS];
    if (!*recent || strncmp(*recent, text, length) != 0 || (*recent)[length]) {
        *recent = arena_text(&snapshot->arena, text, length);
    }
    return *recent;
}

uint32_t snapshot_find_or_add(Snapshot *snapshot, uint32_t parent, uint64_t key, const char *step,
                              size_t length) {
    bool added = false;
    MapValue *index = map_insert(&snapshot->by_path_key, key, &added);
    if (added) {
        index->index = snapshot->items.count;
        array_push(snapshot->arena.heap, &snapshot->items,
                   (Item){.key = key,
                          .path_key = key,
                          .label = keep_label(snapshot, step, length),
                          .entity = snapshot_has_blob(snapshot) ? NONE : 0,
                          .parent = parent,
                          .instance = NONE,
                          .outcome = OUTCOME_STRIPPED});
    }
    return (uint32_t)index->index;
}

void snapshot_reserve(Snapshot *snapshot, size_t count) {
    array_reserve(snapshot->arena.heap, &snapshot->items, count);
    map_reserve(&snapshot->by_path_key, count);
}

void snapshot_add_path(const Snapshot *snapshot, uint32_t item, Text *text) {
    const Item *at = &snapshot->items.items[item];
    if (at->parent != NONE && !snapshot->nameless) {
        snapshot_add_path(snapshot, at->parent, text);
        text_char(text, '/');
    }
    text_put(text, at->label);
}

uint64_t snapshot_key_without_id(const Snapshot *snapshot, const Item *item) {
    // A file from a later release may have a later edition.
    bool starts_at_ids = edition_get(MIN(snapshot->edition, NEWEST_EDITION))->keys_start_at_ids;
    return starts_at_ids && item->parent != NONE
               ? blob_key_step(snapshot->items.items[item->parent].key, item->label,
                               strlen(item->label))
               : item->path_key;
}

uint32_t snapshot_find(const Snapshot *snapshot, const char *path) {
    return map_index(&snapshot->by_path_key, bake_key(path));
}

static Snapshot *create_empty(Heap *heap) {
    Snapshot *snapshot = HEAP_NEW(heap, Snapshot, 1);
    snapshot->arena.heap = snapshot->by_path_key.heap = heap;
    return snapshot;
}

static Snapshot *read_bake(Snapshot *snapshot, Job *job) {
    snapshot_read_scene(snapshot, job);
    snapshot_read_targets(snapshot, job);
    return snapshot;
}

Snapshot *snapshot_of_bake(Job *job) {
    return read_bake(create_empty(job->heap), job);
}

// Budgets and rules do not stop a comparison, so only a bake that makes no blob fails.
static bool read_scene(Snapshot *snapshot, Job *job, Source *source) {
    job_bake_source(job, source);
    if (job->blob.data) {
        read_bake(snapshot, job);
    }
    return job->blob.data != NULL;
}

static bool read_blob(Snapshot *snapshot, Job *job, const Source *source) {
    bake_blob blob;
    bool opened = job_open_blob(job, source, &blob);
    if (opened) {
        snapshot_read_blob(snapshot, &blob);
    }
    return opened;
}

static bool read_source(Snapshot *snapshot, Job *job, Source *source) {
    Worker main_worker = workers_main(&job->workers);
    if (source_is_blob(source) || file_has_extension(source->path, ".bin")) {
        return read_blob(snapshot, job, source);
    }
    JsonKind kind = format_of_source(source) != &json_format
                        ? JSON_SCENE
                        : skim_file(source, false, &main_worker);
    if (kind == JSON_REPORT) {
        snapshot_read_report(snapshot, source, &main_worker);
    } else if (kind != JSON_BROKEN && source->file.size > MAX_INPUT_BYTES) {
        input_report_too_large(source->path, (Place){0}, &job->diags);
    } else if (kind != JSON_BROKEN && !read_scene(snapshot, job, source) && kind != JSON_SCENE) {
        diag_add(&job->diags, CODE_WRONG_FILE, source_whole(source),
                 "this does not look like a report, a blob or a scene");
    }
    return snapshot->kind == SNAPSHOT_SCENE || job_status(job) == STATUS_DONE;
}

JobOptions snapshot_job_options(JobOptions given, bool baked_only) {
    given.import.keep_saved = !baked_only;
    return given;
}

Snapshot *snapshot_load(Job *job, const char *path, const char *name) {
    Snapshot *snapshot = create_empty(job->heap);
    if (strcmp(path, NO_FILE) == 0) {
        return snapshot;
    }
    Source *source = input_open_any_size(&job->input, path, &job->diags);
    if (source && name) {
        source->path = name;
    }
    bool was_read = source && read_source(snapshot, job, source);
    return input_verify(&job->input, &job->diags) && was_read ? snapshot : NULL;
}
