// An explanation as JSON.
#include "findings/json.h"
#include "review/explain/render.h"
#include "json/print.h"

typedef struct ExplanationWriter {
    const FinishedBake *bake;
    Heap *heap;
    Text draft; // a string that is being put together
} ExplanationWriter;

// Adds the draft as a string, and empties it.
static void add_draft(ExplanationWriter *writer, cJSON *object, const char *key) {
    json_add_string(writer->heap, object, key, text_string(&writer->draft));
    writer->draft.length = 0;
}

static void add_path(ExplanationWriter *writer, cJSON *object, const char *key, uint32_t entity) {
    if (entity != NONE) {
        tree_add_path(&writer->bake->result->world->tree, entity, &writer->draft);
        add_draft(writer, object, key);
    }
}

static void add_place(ExplanationWriter *writer, cJSON *object, Place place) {
    json_add_location(writer->heap, object, file_location(writer->bake->sources, place), false);
}

// The keys are users' type names, and the values have floats and 64-bit integers. cJSON would print
// neither exactly, so the object is added as text.
static void add_components(ExplanationWriter *writer, cJSON *object, uint32_t entity) {
    BlobRow row = explained_row(writer->bake, entity);
    Text value = {.heap = writer->heap};
    Text json = {.heap = writer->heap};
    text_char(&json, '{');
    for (uint32_t i = 0; i < row.column_count; i++) {
        value.length = 0;
        const char *name = explained_component(writer->bake, &row, i, &value);
        text_put(&json, i ? ", " : "");
        json_string(&json, name, strlen(name));
        text_format(&json, ": %s", text_string(&value));
    }
    text_char(&json, '}');
    json_add_raw(object, "components", text_string(&json));
}

static void add_requests(ExplanationWriter *writer, cJSON *list, Selection requests) {
    static const char *const sources[] = {[REQUEST_OWN_USAGE] = "usage",
                                          [REQUEST_BAKER] = "baker",
                                          [REQUEST_REFERENCE] = "reference",
                                          [REQUEST_PREFAB_ROOT] = "prefab-root",
                                          [REQUEST_LINKED_GROUP] = "linked-group"};
    for (uint32_t i = 0; i < requests.count; i++) {
        const Request *request = &writer->bake->result->requests.items[requests.items[i]];
        cJSON *entry = json_add_object(list, NULL);
        json_add_usage(writer->heap, entry, "usage", request->usage);
        json_add_string(writer->heap, entry, "source", sources[request->kind]);
        if (request->baker) {
            json_add_string(writer->heap, entry, "baker", request->baker->text);
        }
        add_path(writer, entry, "from", request->from);
        add_place(writer, entry, request->place);
    }
}

static void add_diagnostics(ExplanationWriter *writer, cJSON *list, Selection diagnostics) {
    Text path = {.heap = writer->heap};
    for (uint32_t i = 0; i < diagnostics.count; i++) {
        const Diag *diag = &writer->bake->result->diags->list.items[diagnostics.items[i]];
        Finding finding = finding_from_diag(diag, writer->bake->sources, &path);
        json_add_finding(writer->heap, json_add_object(list, NULL), &finding,
                         (FindingKeys){.location = true});
    }
}

static void add_remedy(ExplanationWriter *writer, cJSON *entry, uint32_t entity,
                       const Remedy *remedy) {
    static const char *const actions[] = {[REMEDY_REQUEST] = "request",
                                          [REMEDY_WITHDRAW] = "withdraw",
                                          [REMEDY_CLEAR_STATIC] = "clear-static",
                                          [REMEDY_REMOVE_BAKING_ONLY] = "remove-baking-only"};
    json_add_string(writer->heap, entry, "outcome", outcome_names[remedy->outcome]);
    phrase_remedy(writer->bake->result, entity, remedy, &writer->draft);
    add_draft(writer, entry, "text");
    cJSON *edits = json_add_array(entry, "edits");
    for (const RemedyEdit *edit = remedy->edits; edit < remedy->edits + remedy->edit_count;
         edit++) {
        cJSON *item = json_add_object(edits, NULL);
        json_add_string(writer->heap, item, "action", actions[edit->kind]);
        add_path(writer, item, "path", edit->entity);
        if (edit->kind == REMEDY_REQUEST || edit->kind == REMEDY_WITHDRAW) {
            json_add_usage(writer->heap, item, "usage", edit->usage);
        }
    }
}

void explanation_json(const FinishedBake *bake, const Explanation *explanation, Text *text) {
    const BakeResult *result = bake->result;
    uint32_t entity = explanation->entity;
    Heap *heap = heap_create(text->heap);
    ExplanationWriter writer = {.bake = bake, .heap = heap, .draft.heap = heap};
    cJSON *root = json_document(heap);
    const Str *id = result_subject(result, entity).id;
    add_path(&writer, root, "path", entity);
    if (id) {
        json_add_string(heap, root, "id", id->text);
    }
    add_place(&writer, root, result_node(result, entity)->place);
    json_add_string(heap, root, "outcome", outcome_names[explanation->outcome]);
    json_add_string(heap, root, "reason", reason_names[explanation->reason]);
    phrase_reason(result, explanation, &writer.draft);
    add_draft(&writer, root, "because");
    add_path(&writer, root, "decidedBy", explanation->decider);
    add_path(&writer, root, "carriedBy", explanation->carrier);
    add_path(&writer, root, "promotedFor", explanation->carried);
    if (bake->untargeted_outcome) {
        json_add_string(heap, root, "target", result->target->name->text);
        json_add_string(heap, root, "outcomeWithoutTarget", bake->untargeted_outcome);
    }
    if (section_is_worth_telling(result, entity)) {
        json_add_integer(root, "section", world_section(result->world, entity));
        phrase_section(result, entity, &writer.draft);
        add_draft(&writer, root, "sectionBecause");
    }
    if (result->world->usage[entity]) {
        json_add_usage(heap, root, "usage", result->world->usage[entity]);
    }
    add_requests(&writer, json_add_array(root, "requests"), explanation->requests);
    add_components(&writer, root, entity);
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
    heap_destroy(heap);
}
