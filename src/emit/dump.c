#include "emit/dump.h"

#include "emit/census.h"

enum { FLUSH_BYTES = 1 << 20 };

static void put_entity(const bake_blob *blob, bake_entity entity, Text *text) {
    const bake_section *section = bake_blob_section(blob, bake_blob_section_of(blob, entity));
    const bake_table *table =
        &bake_section_tables(section)[bake_section_entity(section, entity)->table];
    const bake_column *columns = bake_table_columns(section, table);
    ValuePrinter printer = {.blob = blob, .section = section};
    text_put(text, " {\"path\": ");
    print_entity(blob, entity, text);
    text_put(text, ", \"section\": ");
    text_unsigned(text, section->id);
    text_put(text, ", \"components\": {");
    for (uint32_t i = 0; i < table->column_count; i++) {
        text_put(text, i ? ", " : "");
        print_named_component(&printer, columns[i].type,
                              bake_section_component(section, entity, columns[i].type), text);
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
        if (text.length > FLUSH_BYTES && !text_flush(&text, sink)) {
            return false;
        }
    }
    text_put(&text, "\n]}\n");
    return text_flush(&text, sink);
}
