#include "emit/report.h"

#include "inspect/census.h"
#include "inspect/lookup.h"
#include "json/print.h"
#include "json/tree.h"

// While one batch of pages is being printed, the one before it is being written.
enum { PAGES_PER_THREAD = 4 };

typedef struct Report {
    const BakeResult *result;
    const Workers *workers;
    const Blob *blob;
    Heap *scratch;
    Sink sink;
    uint64_t size;
    bool failed;

    ObjectPrinter **printers; // one a thread
    Text *printing, *writing; // one for each page of a batch
    size_t batch_size;
    uint32_t first_page;
} Report;

static void flush(Report *report, Text *text) {
    report->size += text->length;
    report->failed =
        report->failed || report->size > MAX_REPORT_BYTES || !text_flush(text, report->sink);
    text->length = 0;
}

// Each entry is a document of its own, so that it stands on one line.
static cJSON *begin_entry(Report *report, Heap **heap) {
    *heap = heap_create(report->scratch);
    return json_document(*heap);
}

static void end_entry(Report *report, const cJSON *entry, Heap *heap, bool first, Text *text) {
    text_put(text, first ? "\n  " : ",\n  ");
    json_print(text, entry, JSON_ONE_LINE);
    heap_destroy(heap);
    if (text_is_ample(text)) {
        flush(report, text);
    }
}

uint64_t unflagged_transform_bytes(const World *world) {
    size_t each = sizeof(bake_matrix) + sizeof(bake_local_transform) + sizeof(bake_entity);
    uint64_t bytes = (uint64_t)world->count * each;
    for (uint32_t top = 0; top < world->count; top = world->tree.ends[top]) {
        bytes -= sizeof(bake_entity);
    }
    return bytes;
}

static void put_summary(Report *report, const Census *census, Text *text) {
    const World *world = report->result->world;
    uint32_t entities = report->blob->view.header->entity_count;
    uint64_t unflagged = unflagged_transform_bytes(world);
    cJSON *summary = json_document(report->scratch);
    json_add_integer(summary, "objects", world->count);
    json_add_integer(summary, "entities", entities);
    json_add_integer(summary, "stripped", world->count - entities);
    json_add_integer(summary, "archetypes", (int64_t)census->archetypes.count);
    json_add_integer(summary, "blobBytes", (int64_t)report->blob->size);
    json_add_integer(summary, "transformBytes", (int64_t)census->transform_bytes);
    json_add_integer(summary, "transformBytesSaved",
                     (int64_t)unflagged - (int64_t)census->transform_bytes);
    Arena arena = {.heap = report->scratch};
    json_add_raw(summary, "maxPoseError", number_brief(&arena, report->result->max_pose_error));
    text_put(text, ",\n \"summary\": ");
    json_print(text, summary, JSON_ONE_LINE);
}

static void put_systems(Report *report, Text *text) {
    text_put(text, ",\n \"systems\": [");
    for (size_t i = 0; i < report->result->passes.count; i++) {
        const PassRun *pass = &report->result->passes.items[i];
        Heap *heap = NULL;
        cJSON *entry = begin_entry(report, &heap);
        json_add_string(heap, entry, "name", pass->name->text);
        json_add_string(heap, entry, "group", pass->group);
        json_add_integer(entry, "changed", pass->changed);
        end_entry(report, entry, heap, i == 0, text);
    }
    text_put(text, "\n ]");
}

static void put_archetypes(Report *report, const Census *census, Text *text) {
    const bake_blob *blob = &report->blob->view;
    text_put(text, ",\n \"archetypes\": [");
    for (size_t i = 0; i < census->archetypes.count; i++) {
        const CensusArchetype *archetype = &census->archetypes.items[i];
        Heap *heap = NULL;
        cJSON *entry = begin_entry(report, &heap);
        cJSON *types = json_add_array(entry, "components");
        for (uint32_t j = 0; j < archetype->column_count; j++) {
            json_add_string(heap, types, NULL, blob_type_name(blob, archetype->columns[j].type));
        }
        json_add_integer(entry, "entities", archetype->entities);
        json_add_integer(entry, "bytes", (int64_t)archetype->bytes);
        end_entry(report, entry, heap, i == 0, text);
    }
    text_put(text, "\n ]");
}

static void put_diagnostics(Report *report, Text *text) {
    const Diags *diags = report->result->diags;
    bool first = true;
    text_put(text, ",\n \"diagnostics\": [");
    for (size_t i = 0; i < diags->list.count && !report->failed; i++) {
        const Diag *diag = &diags->list.items[i];
        if (diag->severity == SEVERITY_OFF) {
            continue;
        }
        Heap *heap = NULL;
        cJSON *entry = begin_entry(report, &heap);
        Text path = {.heap = heap};
        json_add_string(heap, entry, "code", diag_code_name(diag));
        json_add_string(heap, entry, "severity", severity_names[diag->severity]);
        json_add_string(heap, entry, "message", diag->message);
        if (diag_add_path(diag, &path)) {
            json_add_string(heap, entry, "path", text_string(&path));
        }
        end_entry(report, entry, heap, first, text);
        first = false;
    }
    text_put(text, "\n ]");
}

static void work_on_batch(void *context, size_t index, unsigned thread) {
    Report *report = context;
    const World *world = report->result->world;
    if (index == 0) {
        for (size_t i = 0; i < report->batch_size; i++) {
            flush(report, &report->writing[i]);
        }
        return;
    }
    if (!report->printers[thread]) {
        report->printers[thread] =
            object_printer_create(report->result, report->blob, report->scratch);
    }
    size_t page = report->first_page + index - 1;
    Text text = report->printing[index - 1]; // a copy, since its neighbours are other threads'
    for (uint32_t entity = page_first(page); entity < page_end(world, page); entity++) {
        if (entity) {
            text_char(&text, ',');
        }
        text_put(&text, "\n  ");
        print_object(report->printers[thread], entity, &text);
    }
    report->printing[index - 1] = text;
}

static void put_objects(Report *report) {
    Pool *pool = report->workers->pool;
    uint32_t page_count = report->result->world->page_count;
    report->batch_size = MIN((size_t)pool_size(pool) * PAGES_PER_THREAD, page_count);
    report->printers = HEAP_NEW(report->scratch, ObjectPrinter *, pool_size(pool));
    report->printing = HEAP_NEW(report->scratch, Text, 2 * report->batch_size);
    report->writing = report->printing + report->batch_size;
    for (size_t i = 0; i < 2 * report->batch_size; i++) {
        report->printing[i].heap = report->scratch;
    }
    for (size_t pages = 1; pages && !report->failed; report->first_page += (uint32_t)pages) {
        pages = MIN(report->batch_size, page_count - report->first_page);
        pool_run(pool, pages + 1, work_on_batch, report);
        Text *printed = report->printing;
        report->printing = report->writing;
        report->writing = printed;
    }
}

bool report_write(const BakeResult *result, const Blob *blob, const Workers *workers, Sink sink) {
    Report report = {.result = result,
                     .workers = workers,
                     .blob = blob,
                     .scratch = heap_create(workers->heap),
                     .sink = sink};
    Text text = {.heap = report.scratch};
    const Str *name = result->scene->library->main->name;
    Census census = blob_census(&blob->view, report.scratch);
    text_format(&text,
                "{\"format\": \"bake-report\", \"version\": %d, \"scene\": ", REPORT_VERSION);
    json_string(&text, name ? name->text : "", name ? name->length : 0);
    text_format(&text, ", \"rules\": \"%s\"", rules_names[result->rules]);
    put_summary(&report, &census, &text);
    put_systems(&report, &text);
    put_archetypes(&report, &census, &text);
    put_diagnostics(&report, &text);
    text_put(&text, ",\n \"objects\": [");
    flush(&report, &text);
    put_objects(&report);
    text_put(&text, "\n ]}\n");
    flush(&report, &text);
    if (report.size > MAX_REPORT_BYTES) {
        diag_add(workers->diags, CODE_LIMIT, source_whole(result->scene->library->main->source),
                 "the report would be larger than 8 GiB")
            ->hint = "use --no-report";
    }
    heap_destroy(report.scratch);
    return !report.failed;
}
