// What the page says of the bake as a whole: its name and its sizes.
#include <inttypes.h>

#include "emit/report.h"
#include "inspect/census.h"
#include "inspect/lookup.h"
#include "inspect/owned_bytes.h"
#include "review/explain/render.h"
#include "review/view/view.h"

static void add_tables(View *view, const Census *totals) {
    const bake_blob *blob = &view->job->blob.view;
    Text items = {.heap = view->heap};
    uint64_t *const *owned = census_owned_bytes(totals, blob, view->heap);
    uint64_t *owned_by_type = HEAP_NEW(view->heap, uint64_t, blob->type_count);
    for (size_t i = 0; i < totals->archetypes.count; i++) {
        const CensusArchetype *archetype = &totals->archetypes.items[i];
        uint64_t bytes = archetype->bytes;
        for (uint32_t j = 0; j < archetype->column_count; j++) {
            bytes += owned[i][j];
            owned_by_type[archetype->columns[j].type] += owned[i][j];
        }
        text_format(&items, "[%u,%u,%" PRIu64 "],",
                    view_intern_archetype(view, archetype->columns, archetype->column_count),
                    archetype->entities, bytes);
    }
    view_add_column(view, "census", &items);
    for (uint32_t type = 0; type < blob->type_count; type++) {
        text_char(&items, '[');
        item_string(&items, blob_type_name(blob, type));
        text_format(&items, "%u,%" PRIu64 "],", bake_blob_type_at(blob, type)->size,
                    owned_by_type[type]);
    }
    view_add_column(view, "types", &items);
}

void view_add_summary(View *view) {
    const Job *job = view->job;
    const Str *name = job->library.main->name;
    const char *file = file_base_name(job->library.main->source->path);
    Census totals = blob_census(&job->blob.view, view->heap);
    text_put(&view->members, "\"scene\":");
    item_string(&view->members, name && name->length ? name->text : file);
    text_format(&view->members,
                "\"rules\":\"%s\",\"blobBytes\":%zu,\"transformBytes\":%" PRIu64
                ",\"unflaggedBytes\":%" PRIu64 ",",
                rules_names[job->result.rules], job->blob.size, totals.transform_bytes,
                unflagged_transform_bytes(job->result.world));
    Text items = {.heap = view->heap};
    for (size_t i = 0; outcome_names[i]; i++) {
        text_format(&items, "[\"%s\",\"%s\"],", outcome_names[i], outcome_meanings[i]);
    }
    view_add_column(view, "outcomeWords", &items);
    add_tables(view, &totals);
}
