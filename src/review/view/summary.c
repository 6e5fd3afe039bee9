// What the page says of the bake as a whole: its name and its sizes.
#include <inttypes.h>

#include "emit/report.h"
#include "inspect/census.h"
#include "inspect/lookup.h"
#include "review/explain/render.h"
#include "review/view/view.h"

static void add_tables(View *view, const Census *totals) {
    const bake_blob *blob = &view->job->blob.view;
    Text items = {.heap = view->heap};
    for (uint32_t type = 0; type < blob->type_count; type++) {
        text_char(&items, '[');
        item_string(&items, blob_type_name(blob, type));
        item_index(&items, bake_blob_type_at(blob, type)->size);
        item_close(&items);
    }
    view_add_column(view, "types", &items);
    for (size_t i = 0; i < totals->archetypes.count; i++) {
        const CensusArchetype *archetype = &totals->archetypes.items[i];
        text_format(&items, "[%u,%u,%" PRIu64 "],",
                    view_intern_archetype(view, archetype->columns, archetype->column_count),
                    archetype->entities, archetype->bytes);
    }
    view_add_column(view, "census", &items);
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
