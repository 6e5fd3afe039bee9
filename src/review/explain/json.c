// An explanation as JSON.
#include "review/explain/render.h"
#include "json/tree.h"

typedef struct Writer {
    const Explained *bake;
    Text value;
} Writer;

// These add what has been put in `value`, and empty it.
static void add_string(Writer *writer, cJSON *object, const char *key) {
    json_add_string(writer->value.heap, object, key, text_string(&writer->value));
    writer->value.length = 0;
}

static void add_raw(Writer *writer, cJSON *object, const char *key) {
    json_add_raw(object, key, text_string(&writer->value));
    writer->value.length = 0;
}

static void add_path(Writer *writer, cJSON *object, const char *key, uint32_t entity) {
    if (entity != NONE) {
        tree_add_path(&writer->bake->result->world->tree, entity, &writer->value);
        add_string(writer, object, key);
    }
}

static void add_usage(Writer *writer, cJSON *object, Usage usage) {
    usage_add_json(&writer->value, usage);
    add_raw(writer, object, "usage");
}

static void add_place(Writer *writer, cJSON *object, Place place) {
    const Source *source = sources_at(writer->bake->sources, place);
    LineColumn at = sources_locate(writer->bake->sources, place);
    if (source) {
        json_add_string(writer->value.heap, object, "file", source->path);
    }
    if (at.line) {
        json_add_integer(object, "line", at.line);
        json_add_integer(object, "column", at.column);
    }
}

static void add_requests(Writer *writer, cJSON *list, Selection requests) {
    static const char *const sources[] = {[REQUEST_OWN_USAGE] = "usage",
                                          [REQUEST_BAKER] = "baker",
                                          [REQUEST_REFERENCE] = "reference",
                                          [REQUEST_PREFAB_ROOT] = "prefab-root",
                                          [REQUEST_LINKED_GROUP] = "linked-group"};
    for (uint32_t i = 0; i < requests.count; i++) {
        const Request *request = &writer->bake->result->requests.items[requests.items[i]];
        cJSON *entry = json_add_object(list, NULL);
        add_usage(writer, entry, request->usage);
        json_add_string(writer->value.heap, entry, "source", sources[request->kind]);
        if (request->baker) {
            json_add_string(writer->value.heap, entry, "baker", request->baker->text);
        }
        add_path(writer, entry, "from", request->from);
        add_place(writer, entry, request->place);
    }
}

static void add_diagnostics(Writer *writer, cJSON *list, Selection diagnostics) {
    Heap *heap = writer->value.heap;
    for (uint32_t i = 0; i < diagnostics.count; i++) {
        const Diag *diag = &writer->bake->result->diags->list.items[diagnostics.items[i]];
        cJSON *entry = json_add_object(list, NULL);
        json_add_string(heap, entry, "code", diag_code_name(diag));
        json_add_string(heap, entry, "severity", severity_names[diag->severity]);
        json_add_string(heap, entry, "message", diag->message);
        add_place(writer, entry, diag->place);
    }
}

static void add_remedy(Writer *writer, cJSON *entry, uint32_t entity, const Remedy *remedy) {
    static const char *const actions[] = {[EDIT_REQUEST] = "request",
                                          [EDIT_WITHDRAW] = "withdraw",
                                          [EDIT_CLEAR_STATIC] = "clear-static",
                                          [EDIT_REMOVE_BAKING_ONLY] = "remove-baking-only"};
    json_add_string(writer->value.heap, entry, "outcome", outcome_names[remedy->outcome]);
    phrase_remedy(writer->bake->result, entity, remedy, &writer->value);
    add_string(writer, entry, "text");
    cJSON *edits = json_add_array(entry, "edits");
    for (const Edit *edit = remedy->edits; edit < remedy->edits + remedy->edit_count; edit++) {
        cJSON *item = json_add_object(edits, NULL);
        json_add_string(writer->value.heap, item, "action", actions[edit->kind]);
        add_path(writer, item, "path", edit->entity);
        if (edit->kind == EDIT_REQUEST || edit->kind == EDIT_WITHDRAW) {
            add_usage(writer, item, edit->usage);
        }
    }
}

void explanation_json(const Explained *bake, const Explanation *explanation, Text *text) {
    const BakeResult *result = bake->result;
    uint32_t entity = explanation->entity;
    Heap *heap = heap_create(text->heap);
    Writer writer = {bake, {.heap = heap}};
    cJSON *root = json_document(heap);
    const Str *id = result_subject(result, entity).id;
    add_path(&writer, root, "path", entity);
    if (id) {
        json_add_string(heap, root, "id", id->text);
    }
    add_place(&writer, root, result_node(result, entity)->place);
    json_add_string(heap, root, "outcome", outcome_names[explanation->outcome]);
    json_add_string(heap, root, "reason", reason_names[explanation->reason]);
    phrase_reason(result, explanation, &writer.value);
    add_string(&writer, root, "because");
    add_path(&writer, root, "decidedBy", explanation->decider);
    if (result->world->usage[entity]) {
        add_usage(&writer, root, result->world->usage[entity]);
    }
    add_requests(&writer, json_add_array(root, "requests"), explanation->requests);
    BlobRow row = explained_row(bake, entity);
    cJSON *values = json_add_object(root, "components");
    for (uint32_t i = 0; i < row.column_count; i++) {
        add_raw(&writer, values, explained_component(bake, &row, i, &writer.value));
    }
    cJSON *systems = json_add_array(root, "systems");
    for (uint32_t i = 0; i < explanation->entity_changes.count; i++) {
        json_add_string(heap, systems, NULL,
                        change_pass_name(result, explanation->entity_changes.items[i])->text);
    }
    add_diagnostics(&writer, json_add_array(root, "diagnostics"), explanation->diagnostics);
    cJSON *changes = json_add_array(root, "changes");
    for (uint32_t i = 0; i < explanation->remedy_count; i++) {
        add_remedy(&writer, json_add_object(changes, NULL), entity, &explanation->remedies[i]);
    }
    json_print(text, root, JSON_ONE_LINE);
    text_char(text, '\n');
    heap_destroy(heap);
}
