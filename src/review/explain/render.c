// What the text and the JSON of an explanation share.
#include "review/explain/render.h"

#include "inspect/values.h"

BlobRow explained_row(const FinishedBake *bake, uint32_t entity) {
    bake_entity number = bake->blob->numbers[entity];
    return number == NONE ? (BlobRow){0} : blob_row(&bake->blob->view, number);
}

const char *explained_component(const FinishedBake *bake, const BlobRow *row, uint32_t column,
                                Text *text) {
    assert(column < row->column_count);
    ValuePrinter printer = {.blob = &bake->blob->view, .section = row->section};
    print_component(&printer, row->columns[column].type, row_value(row, column), text);
    return blob_type_name(printer.blob, row->columns[column].type);
}

const Str *change_pass_name(const BakeResult *result, uint32_t change) {
    assert(change < result->entity_changes.count);
    return result->passes.items[result->entity_changes.items[change].pass].name;
}
