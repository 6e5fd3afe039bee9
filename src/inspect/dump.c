#include "inspect/dump.h"

#include "inspect/census.h"
#include "json/print.h"

static void put_entity(const bake_blob *blob, bake_entity entity, Text *text) {
    BlobRow row = blob_row(blob, entity);
    ValuePrinter printer = {.blob = blob, .section = row.section};
    text_put(text, " {\"path\": ");
    print_entity(blob, entity, text);
    text_put(text, ", \"section\": ");
    text_unsigned(text, row.section->id);
    text_put(text, ", \"components\": {");
    for (uint32_t i = 0; i < row.column_count; i++) {
        text_put(text, i ? ", " : "");
        print_named_component(&printer, row.columns[i].type, row_value(&row, i), text);
    }
    text_put(text, "}}");
}

bool dump_write(const bake_blob *blob, bake_entity only, Heap *heap, Sink sink) {
    const bake_entity *order = only == BAKE_NONE ? blob_authored_order(blob, heap) : &only;
    uint32_t count = only == BAKE_NONE ? blob->header->entity_count : 1;
    Text text = {.heap = heap};
    text_put(&text, "{\"entities\": [");
    for (uint32_t i = 0; i < count; i++) {
        text_put(&text, i ? ",\n" : "\n");
        put_entity(blob, order[i], &text);
        if (!text_spill(&text, sink)) {
            return false;
        }
    }
    text_put(&text, "\n]}\n");
    return text_flush(&text, sink);
}

void dump_asset(const bake_asset *asset, Text *text) {
    json_string_after(text, "{\"path\": ", asset->path);
    text_put(text, ", \"sections\": [");
    for (uint32_t i = 0; i < asset->section_count; i++) {
        text_put(text, i ? ", " : "");
        text_unsigned(text, asset->sections[i]);
    }
    text_put(text, "]}");
}

void dump_assets(const bake_blob *blob, Text *text) {
    bake_asset asset;
    text_put(text, "{\"assets\": [");
    for (uint32_t i = 0; bake_blob_asset(blob, i, &asset); i++) {
        text_put(text, i ? ",\n " : "\n ");
        dump_asset(&asset, text);
    }
    text_put(text, "\n]}\n");
}
