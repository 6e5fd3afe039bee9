#include "checks/baseline.h"

#include "output/target.h"
#include "json/expect.h"
#include "json/scan.h"
#include "json/tree.h"

// Links are resolved in the folder, but a linked file keeps its own name.
const char *baseline_file_key(Arena *arena, const char *path) {
    char resolved[OS_PATH_SIZE];
    Text key = {.heap = arena->heap};
    if (os_real_path(file_beside(arena, path, "."), resolved)) {
        file_follow(&key, resolved);
        file_follow(&key, file_base_name(path));
    } else {
        file_follow_from_here(&key, path);
    }
    return text_keep(&key, arena);
}

static int compare_keys(const BaselineEntry *a, const BaselineEntry *b) {
    int order = strcmp(a->file, b->file);
    order = order ? order : strcmp(a->code, b->code);
    return order ? order : strcmp(a->object, b->object);
}

static int compare_entries(const void *left, const void *right) {
    const BaselineEntry *a = left;
    const BaselineEntry *b = right;
    int order = compare_keys(a, b);
    order = order ? order : strcmp(a->message, b->message);
    return order ? order : compare_u64(a->place.offset, b->place.offset);
}

static void read_entry(Baseline *baseline, const Source *source, const Value *value, Map *file_keys,
                       Worker *worker) {
    enum { SCENE, CODE, OBJECT, MESSAGE, KEY_COUNT };
    static const char *const keys[] = {"file", "code", "object", "message", NULL};
    const Value *found[KEY_COUNT];
    const Str *empty = intern_text(worker->interner, "");
    const Str *texts[KEY_COUNT] = {empty, empty, empty, empty};
    if (!expect_keys(value, "a finding", keys, found, worker->diags)) {
        return;
    }
    for (size_t i = 0; i < KEY_COUNT; i++) {
        if (i > CODE || expect_present(found[i], value, "a finding", keys[i], worker->diags)) {
            expect_string(found[i], keys[i], &texts[i], worker->diags);
        }
    }
    MapValue *file = map_insert(file_keys, texts[SCENE]->id, NULL);
    if (!file->constant) {
        file->constant = baseline_file_key(
            worker->arena, file_beside(worker->arena, source->path, texts[SCENE]->text));
    }
    array_push(worker->arena->heap, baseline,
               (BaselineEntry){.file = file->constant,
                               .code = texts[CODE]->text,
                               .object = texts[OBJECT]->text,
                               .message = texts[MESSAGE]->text,
                               .place = value->place});
}

Baseline baseline_read(Source *source, Worker *worker) {
    enum { FORMAT, VERSION, FINDINGS, KEY_COUNT };
    static const char *const keys[] = {"format", "version", "findings", NULL};
    Baseline baseline = {0};
    const Value *root = json_read(source, worker->arena, worker->interner, worker->diags);
    const Value *format = value_get(root, "format");
    if (root && !(value_is(format, VALUE_STRING) && str_is(format->string, BASELINE_FORMAT))) {
        diag_add(worker->diags, CODE_WRONG_FILE, root->place, "this is not a baseline")->hint =
            "`bake check --write-baseline FILE` makes one";
        return baseline;
    }
    const Value *found[KEY_COUNT];
    if (!root ||
        !expect_version(value_get(root, "version"), "baseline", BASELINE_VERSION, worker->diags) ||
        !expect_keys(root, "a baseline", keys, found, worker->diags) ||
        !expect_array(found[FINDINGS], "\"findings\"", worker->diags)) {
        return baseline;
    }
    Map file_keys = {.heap = worker->arena->heap};
    for (uint32_t i = 0; i < found[FINDINGS]->count; i++) {
        read_entry(&baseline, source, &found[FINDINGS]->items[i], &file_keys, worker);
    }
    array_sort(&baseline, compare_entries);
    return baseline;
}

void baseline_write(Baseline *baseline, const char *path, Text *text) {
    Arena arena = {.heap = text->heap};
    const char *own_key =
        baseline_file_key(&arena, output_is_stream(text->heap, path) ? "-" : path);
    Text name = {.heap = text->heap};
    for (size_t i = 0; i < baseline->count; i++) {
        name.length = 0;
        file_add_relative(baseline->items[i].file, own_key, &name);
        baseline->items[i].file = arena_text(&arena, text_string(&name), name.length);
    }
    array_sort(baseline, compare_entries);
    Heap *heap = heap_create(text->heap);
    cJSON *document = json_document(heap);
    json_add_string(heap, document, "format", BASELINE_FORMAT);
    json_add_integer(document, "version", BASELINE_VERSION);
    cJSON *findings = json_add_array(document, "findings");
    for (size_t i = 0; i < baseline->count; i++) {
        const BaselineEntry *entry = &baseline->items[i];
        cJSON *line = json_add_object(findings, NULL);
        json_add_string(heap, line, "file", entry->file);
        json_add_string(heap, line, "code", entry->code);
        if (entry->object[0]) {
            json_add_string(heap, line, "object", entry->object);
        }
        json_add_string(heap, line, "message", entry->message);
        json_finish_line(heap, findings);
    }
    json_print(text, document, JSON_ONE_LINE);
    heap_destroy(heap);
}

static int compare_to(const BaselineEntry *a, const BaselineEntry *b, bool with_message) {
    int order = compare_keys(a, b);
    return order || !with_message ? order : strcmp(a->message, b->message);
}

// The index of the first entry that does not sort before the finding.
static size_t lower_bound(const Baseline *baseline, const BaselineEntry *finding,
                          bool with_message) {
    size_t low = 0;
    for (size_t high = baseline->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare_to(&baseline->items[middle], finding, with_message) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Gives each unmatched finding the first unmatched entry that equals it.
static void pair_off(const Baseline *baseline, Baseline *findings, bool with_message, Heap *heap) {
    // For each run of equal entries, by its first index: how many of them have been tried.
    Map taken = {.heap = heap};
    for (size_t i = 0; i < findings->count; i++) {
        BaselineEntry *finding = &findings->items[i];
        size_t first = lower_bound(baseline, finding, with_message);
        for (uint64_t *step = &map_insert(&taken, first, NULL)->index;
             !finding->matched && first + *step < baseline->count; ++*step) {
            BaselineEntry *entry = &baseline->items[first + *step];
            if (compare_to(entry, finding, with_message) != 0) {
                break;
            }
            finding->matched = !entry->matched;
            entry->matched = true;
        }
    }
    map_clear(&taken);
}

// Equal messages pair off first, so that of two findings on one object it is the new one that
// shows.
void baseline_match(const Baseline *baseline, Baseline *findings, Heap *heap) {
    pair_off(baseline, findings, true, heap);
    pair_off(baseline, findings, false, heap);
}
