#include "review/explain_render.h"

#include "diag/render.h"
#include "emit/values.h"
#include "json/tree.h"

// It has no columns if the entity is not in the blob.
static BlobRow row_of(const Explained *bake, uint32_t entity) {
    bake_entity number = bake->blob->numbers[entity];
    return number == NONE ? (BlobRow){0} : blob_row(&bake->blob->view, number);
}

// Appends a component's value, and returns its name.
static const char *add_component(const Explained *bake, const BlobRow *row, uint32_t column,
                                 Text *text) {
    ValuePrinter printer = {.blob = &bake->blob->view, .section = row->section};
    print_component(&printer, row->columns[column].type, row_value(row, column), text);
    return blob_type_name(printer.blob, row->columns[column].type);
}

static const Str *pass_name(const Baking *baking, uint32_t touch) {
    return baking->passes.items[baking->touches.items[touch].pass].name;
}

static bool has_another_decider(const Explanation *explanation) {
    return explanation->decider != NONE && explanation->decider != explanation->entity;
}

// A line is put together as it was written, and made safe when it ends.
typedef struct Lines {
    const Explained *bake;
    Text line;
    Text *out;
} Lines;

static void end_line(Lines *lines, Place place) {
    text_printable(lines->out, lines->line.data, lines->line.length);
    lines->line.length = 0;
    if (place.source) {
        text_put(lines->out, " (");
        place_render(lines->bake->sources, place, lines->out);
        text_char(lines->out, ')');
    }
    text_char(lines->out, '\n');
}

static void put_requests(Lines *lines, Selection requests) {
    const Baking *baking = lines->bake->baking;
    text_format(lines->out, "\nRequests:%s\n", requests.count ? "" : " none");
    for (uint32_t i = 0; i < requests.count; i++) {
        const Request *request = &baking->requests.items[requests.items[i]];
        text_put(&lines->line, "  ");
        usage_add_text(&lines->line, request->usage);
        text_put(&lines->line, ", from ");
        phrase_request(baking, request, &lines->line);
        end_line(lines, request->place);
    }
}

static void put_outcome(Lines *lines, const Explanation *explanation) {
    const Baking *baking = lines->bake->baking;
    tree_add_path(&baking->world.tree, explanation->entity, &lines->line);
    end_line(lines, baking_node(baking, explanation->entity)->place);
    for (const Trail *trail = baking_subject(baking, explanation->entity).trail; trail;
         trail = trail->outer) {
        text_format(&lines->line, "  through an instance of %s", trail->prefab->text);
        end_line(lines, trail->place);
    }
    text_format(lines->out, "\nOutcome: %s (%s)\n", outcome_names[explanation->outcome],
                outcome_meanings[explanation->outcome]);
    text_put(&lines->line, "  because ");
    phrase_reason(baking, explanation, &lines->line);
    end_line(lines, has_another_decider(explanation)
                        ? baking_node(baking, explanation->decider)->place
                        : (Place){0});
}

static void put_components(Lines *lines, uint32_t entity) {
    BlobRow row = row_of(lines->bake, entity);
    Text value = {.heap = lines->line.heap};
    text_format(lines->out, "\nComponents:%s\n", row.column_count ? "" : " none");
    for (uint32_t i = 0; i < row.column_count; i++) {
        value.length = 0;
        text_format(&lines->line, "  %s", add_component(lines->bake, &row, i, &value));
        if (row.columns[i].stride) {
            text_format(&lines->line, " %s", text_string(&value));
        }
        end_line(lines, (Place){0});
    }
}

void explanation_text(const Explained *bake, const Explanation *explanation, Text *text) {
    const Baking *baking = bake->baking;
    Lines lines = {bake, {.heap = heap_create(text->heap)}, text};
    put_outcome(&lines, explanation);
    put_requests(&lines, explanation->requests);
    put_components(&lines, explanation->entity);
    text_put(text, explanation->touches.count ? "\nSystems that changed it:" : "");
    for (uint32_t i = 0; i < explanation->touches.count; i++) {
        text_format(&lines.line, "%s %s", i ? "," : "",
                    pass_name(baking, explanation->touches.items[i])->text);
    }
    if (explanation->touches.count) {
        end_line(&lines, (Place){0});
    }
    text_put(text, explanation->diagnostics.count ? "\nFindings:\n" : "");
    for (uint32_t i = 0; i < explanation->diagnostics.count; i++) {
        const Diag *diag = &baking->crew->diags->list.items[explanation->diagnostics.items[i]];
        text_format(&lines.line, "  %s: %s [%s]", severity_names[diag->severity], diag->message,
                    diag_code_name(diag));
        end_line(&lines, diag->place);
    }
    text_put(text, explanation->remedy_count ? "\nTo change the outcome:\n" : "");
    for (uint32_t i = 0; i < explanation->remedy_count; i++) {
        text_format(&lines.line, "  to %s: ", outcome_names[explanation->remedies[i].outcome]);
        phrase_remedy(baking, explanation->entity, &explanation->remedies[i], &lines.line);
        end_line(&lines, (Place){0});
    }
    heap_destroy(lines.line.heap);
}

// These add what has been put in the line, and empty it.
static void add_string(Lines *lines, cJSON *object, const char *key) {
    json_add_string(lines->line.heap, object, key, text_string(&lines->line));
    lines->line.length = 0;
}

static void add_raw(Lines *lines, cJSON *object, const char *key) {
    json_add_raw(object, key, text_string(&lines->line));
    lines->line.length = 0;
}

static void add_path(Lines *lines, cJSON *object, const char *key, uint32_t entity) {
    if (entity != NONE) {
        tree_add_path(&lines->bake->baking->world.tree, entity, &lines->line);
        add_string(lines, object, key);
    }
}

static void add_usage(Lines *lines, cJSON *object, Usage usage) {
    usage_add_json(&lines->line, usage);
    add_raw(lines, object, "usage");
}

static void add_place(Lines *lines, cJSON *object, Place place) {
    const Source *source = sources_at(lines->bake->sources, place);
    LineColumn at = sources_locate(lines->bake->sources, place);
    if (source) {
        json_add_string(lines->line.heap, object, "file", source->path);
    }
    if (at.line) {
        json_add_integer(object, "line", at.line);
        json_add_integer(object, "column", at.column);
    }
}

static void add_requests(Lines *lines, cJSON *list, Selection requests) {
    static const char *const sources[] = {[REQUEST_OWN_USAGE] = "usage",
                                          [REQUEST_BAKER] = "baker",
                                          [REQUEST_REFERENCE] = "reference",
                                          [REQUEST_PREFAB_ROOT] = "prefab-root",
                                          [REQUEST_LINKED_GROUP] = "linked-group"};
    for (uint32_t i = 0; i < requests.count; i++) {
        const Request *request = &lines->bake->baking->requests.items[requests.items[i]];
        cJSON *entry = json_add_object(list, NULL);
        add_usage(lines, entry, request->usage);
        json_add_string(lines->line.heap, entry, "source", sources[request->kind]);
        if (request->baker) {
            json_add_string(lines->line.heap, entry, "baker", request->baker->text);
        }
        add_path(lines, entry, "from", request->from);
        add_place(lines, entry, request->place);
    }
}

static void add_diagnostics(Lines *lines, cJSON *list, Selection diagnostics) {
    Heap *heap = lines->line.heap;
    for (uint32_t i = 0; i < diagnostics.count; i++) {
        const Diag *diag = &lines->bake->baking->crew->diags->list.items[diagnostics.items[i]];
        cJSON *entry = json_add_object(list, NULL);
        json_add_string(heap, entry, "code", diag_code_name(diag));
        json_add_string(heap, entry, "severity", severity_names[diag->severity]);
        json_add_string(heap, entry, "message", diag->message);
        add_place(lines, entry, diag->place);
    }
}

static void add_remedy(Lines *lines, cJSON *entry, uint32_t entity, const Remedy *remedy) {
    static const char *const actions[] = {[EDIT_REQUEST] = "request",
                                          [EDIT_WITHDRAW] = "withdraw",
                                          [EDIT_CLEAR_STATIC] = "clear-static",
                                          [EDIT_REMOVE_BAKING_ONLY] = "remove-baking-only"};
    json_add_string(lines->line.heap, entry, "outcome", outcome_names[remedy->outcome]);
    phrase_remedy(lines->bake->baking, entity, remedy, &lines->line);
    add_string(lines, entry, "text");
    cJSON *edits = json_add_array(entry, "edits");
    for (const Edit *edit = remedy->edits; edit < remedy->edits + remedy->edit_count; edit++) {
        cJSON *item = json_add_object(edits, NULL);
        json_add_string(lines->line.heap, item, "action", actions[edit->kind]);
        add_path(lines, item, "path", edit->entity);
        if (edit->kind == EDIT_REQUEST || edit->kind == EDIT_WITHDRAW) {
            add_usage(lines, item, edit->usage);
        }
    }
}

void explanation_json(const Explained *bake, const Explanation *explanation, Text *text) {
    const Baking *baking = bake->baking;
    uint32_t entity = explanation->entity;
    Heap *heap = heap_create(text->heap);
    Lines lines = {bake, {.heap = heap}, text};
    cJSON *root = json_document(heap);
    const Str *id = baking_subject(baking, entity).id;
    add_path(&lines, root, "path", entity);
    if (id) {
        json_add_string(heap, root, "id", id->text);
    }
    add_place(&lines, root, baking_node(baking, entity)->place);
    json_add_string(heap, root, "outcome", outcome_names[explanation->outcome]);
    json_add_string(heap, root, "reason", reason_names[explanation->reason]);
    phrase_reason(baking, explanation, &lines.line);
    add_string(&lines, root, "because");
    add_path(&lines, root, "decidedBy", explanation->decider);
    if (baking->world.usage[entity]) {
        add_usage(&lines, root, baking->world.usage[entity]);
    }
    add_requests(&lines, json_add_array(root, "requests"), explanation->requests);
    BlobRow row = row_of(bake, entity);
    cJSON *values = json_add_object(root, "components");
    for (uint32_t i = 0; i < row.column_count; i++) {
        add_raw(&lines, values, add_component(bake, &row, i, &lines.line));
    }
    cJSON *systems = json_add_array(root, "systems");
    for (uint32_t i = 0; i < explanation->touches.count; i++) {
        json_add_string(heap, systems, NULL,
                        pass_name(baking, explanation->touches.items[i])->text);
    }
    add_diagnostics(&lines, json_add_array(root, "diagnostics"), explanation->diagnostics);
    cJSON *changes = json_add_array(root, "changes");
    for (uint32_t i = 0; i < explanation->remedy_count; i++) {
        add_remedy(&lines, json_add_object(changes, NULL), entity, &explanation->remedies[i]);
    }
    json_print(text, root, JSON_ONE_LINE);
    text_char(text, '\n');
    heap_destroy(heap);
}
