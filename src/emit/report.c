#include "emit/report.h"

#include <inttypes.h>

#include "compare/type_table.h"
#include "findings/json.h"
#include "inspect/census.h"
#include "inspect/dump.h"
#include "inspect/lookup.h"
#include "json/print.h"

// While one batch of pages is being printed, the one before it is being written.
enum { PAGES_PER_THREAD = 4 };

typedef struct ReportWriter {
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
} ReportWriter;

static void flush(ReportWriter *report, Text *text) {
    report->size += text->length;
    report->failed =
        report->failed || report->size > MAX_REPORT_BYTES || !text_flush(text, report->sink);
    text->length = 0;
}

// Starts the line of an entry in one of the report's lists.
static void begin_entry(ReportWriter *report, bool is_first, Text *text) {
    if (text_is_ample(text)) {
        flush(report, text);
    }
    text_put(text, is_first ? "\n  " : ",\n  ");
}

uint64_t unflagged_transform_bytes(const World *world) {
    size_t each = sizeof(bake_matrix) + sizeof(bake_local_transform) + sizeof(bake_entity);
    uint64_t bytes = (uint64_t)world->count * each;
    for (uint32_t top = 0; top < world->count; top = world->tree.ends[top]) {
        bytes -= sizeof(bake_entity);
    }
    return bytes;
}

static void put_summary(ReportWriter *report, const Census *census, Text *text) {
    const World *world = report->result->world;
    uint32_t entities = report->blob->view.header->entity_count;
    uint64_t unflagged = unflagged_transform_bytes(world);
    Arena arena = {.heap = report->scratch};
    text_format(text, ",\n \"summary\": {\"objects\": %u", world->count);
    text_format(text, ", \"entities\": %u", entities);
    text_format(text, ", \"stripped\": %u", world->count - entities);
    text_format(text, ", \"archetypes\": %zu", census->archetypes.count);
    text_format(text, ", \"blobBytes\": %zu", report->blob->size);
    text_format(text, ", \"transformBytes\": %" PRIu64, census->transform_bytes);
    text_format(text, ", \"transformBytesSaved\": %" PRId64,
                (int64_t)unflagged - (int64_t)census->transform_bytes);
    text_format(text, ", \"maxPoseError\": %s}",
                number_brief(&arena, report->result->max_pose_error));
}

static void put_systems(ReportWriter *report, Text *text) {
    text_put(text, ",\n \"systems\": [");
    for (size_t i = 0; i < report->result->passes.count; i++) {
        const PassRun *pass = &report->result->passes.items[i];
        begin_entry(report, i == 0, text);
        json_string_after(text, "{\"name\": ", pass->name->text);
        json_string_after(text, ", \"group\": ", pass->group);
        text_format(text, ", \"changed\": %u}", pass->changed);
    }
    text_put(text, "\n ]");
}

static void put_archetypes(ReportWriter *report, const Census *census, Text *text) {
    text_put(text, ",\n \"archetypes\": [");
    for (size_t i = 0; i < census->archetypes.count; i++) {
        const CensusArchetype *archetype = &census->archetypes.items[i];
        begin_entry(report, i == 0, text);
        text_put(text, "{\"components\": [");
        for (uint32_t j = 0; j < archetype->column_count; j++) {
            const char *name = blob_type_name(&report->blob->view, archetype->columns[j].type);
            json_string_after(text, j ? ", " : "", name);
        }
        text_format(text, "], \"entities\": %u, \"bytes\": %" PRIu64 "}", archetype->entities,
                    archetype->bytes);
    }
    text_put(text, "\n ]");
}

static void put_types(ReportWriter *report, Text *text) {
    TypeTable table = type_table_of_blob(&report->blob->view, &(Arena){.heap = report->scratch});
    text_put(text, ",\n \"types\": [");
    for (uint32_t i = 0; i < table.count; i++) {
        begin_entry(report, i == 0, text);
        type_layout_add_json(&table.types[i], text);
    }
    text_put(text, "\n ]");
}

static void put_assets(ReportWriter *report, Text *text) {
    bake_asset asset;
    text_put(text, ",\n \"assets\": [");
    for (uint32_t i = 0; bake_blob_asset(&report->blob->view, i, &asset); i++) {
        begin_entry(report, i == 0, text);
        dump_asset(&asset, text);
    }
    text_put(text, "\n ]");
}

static void put_unbaked(ReportWriter *report, Text *text) {
    text_put(text, ",\n \"unbaked\": [");
    for (size_t i = 0; i < report->result->unbaked.count; i++) {
        const UnbakedCount *unbaked = &report->result->unbaked.items[i];
        begin_entry(report, i == 0, text);
        json_string_after(text, "{\"name\": ", unbaked->name->text);
        text_format(text, ", \"count\": %" PRIu64 "}", unbaked->count);
    }
    text_put(text, "\n ]");
}

static void put_subscenes(ReportWriter *report, const Document *scene, Text *text) {
    text_put(text, ",\n \"subScenes\": [");
    for (size_t i = 0; i < scene->subscenes.count; i++) {
        begin_entry(report, i == 0, text);
        json_string_after(text, "", scene->subscenes.items[i]->text);
    }
    text_put(text, "\n ]");
}

// Reports are diffed line by line, so their spacing never changes: a space after each colon and
// comma, which cJSON cannot print. So the finding's members, which are all strings here, are copied
// out one by one.
static void put_finding(const Finding *finding, Text *text) {
    Heap *heap = heap_create(text->heap);
    cJSON *object = json_document(heap);
    json_add_finding(heap, object, finding, (FindingKeys){.path = true});
    for (const cJSON *member = object->child; member; member = member->next) {
        assert(cJSON_IsString(member) || cJSON_IsRaw(member));
        text_put(text, member == object->child ? "{\"" : ", \"");
        text_put(text, member->string);
        text_put(text, "\": ");
        if (cJSON_IsRaw(member)) {
            text_put(text, member->valuestring);
        } else {
            json_string(text, member->valuestring, strlen(member->valuestring));
        }
    }
    text_char(text, '}');
    heap_destroy(heap);
}

static void put_diagnostics(ReportWriter *report, Text *text) {
    const Diags *diags = report->result->diags;
    Text path = {.heap = report->scratch};
    bool is_first = true;
    text_put(text, ",\n \"diagnostics\": [");
    for (size_t i = 0; i < diags->list.count && !report->failed; i++) {
        if (diags->list.items[i].severity != SEVERITY_OFF) {
            Finding finding = finding_from_diag(&diags->list.items[i], NULL, &path);
            begin_entry(report, is_first, text);
            put_finding(&finding, text);
            is_first = false;
        }
    }
    text_put(text, "\n ]");
}

// Task 0 writes the previous batch, and each other task prints one page of this batch.
static void work_on_batch(void *context, size_t index, unsigned thread) {
    ReportWriter *report = context;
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
    Text text = report->printing[index - 1]; // a copy, so that threads share no cache line
    for (uint32_t entity = page_first(page); entity < page_end(world, page); entity++) {
        if (entity) {
            text_char(&text, ',');
        }
        text_put(&text, "\n  ");
        print_object(report->printers[thread], entity, &text);
    }
    report->printing[index - 1] = text;
}

static void put_objects(ReportWriter *report) {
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
    ReportWriter report = {.result = result,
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
    if (result_edition(result)->number > 1) {
        text_format(&text, ", \"edition\": %u", result_edition(result)->number);
    }
    if (result->target) {
        json_string_after(&text, ", \"target\": ", result->target->name->text);
    }
    if (result->pose_tolerance != DEFAULT_POSE_TOLERANCE) {
        text_put(&text, ", \"poseTolerance\": ");
        json_double(&text, result->pose_tolerance);
    }
    put_summary(&report, &census, &text);
    put_systems(&report, &text);
    put_types(&report, &text);
    put_archetypes(&report, &census, &text);
    if (result->assets) {
        put_assets(&report, &text);
    }
    if (result->unbaked.count) {
        put_unbaked(&report, &text);
    }
    if (result->scene->library->main->subscenes.count) {
        put_subscenes(&report, result->scene->library->main, &text);
    }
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
