// An explanation as a page of text.
#include "diag/render.h"
#include "review/explain/render.h"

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
    const BakeResult *result = lines->bake->result;
    text_format(lines->out, "\nRequests:%s\n", requests.count ? "" : " none");
    for (uint32_t i = 0; i < requests.count; i++) {
        const Request *request = &result->requests.items[requests.items[i]];
        text_put(&lines->line, "  ");
        usage_add_text(&lines->line, request->usage);
        text_put(&lines->line, ", from ");
        phrase_request(result, request, &lines->line);
        end_line(lines, request->place);
    }
}

static void put_outcome(Lines *lines, const Explanation *explanation) {
    const BakeResult *result = lines->bake->result;
    tree_add_path(&result->world->tree, explanation->entity, &lines->line);
    end_line(lines, result_node(result, explanation->entity)->place);
    for (const InstanceChain *instance_chain =
             result_subject(result, explanation->entity).instance_chain;
         instance_chain; instance_chain = instance_chain->outer) {
        text_format(&lines->line, "  through an instance of %s", instance_chain->prefab->text);
        end_line(lines, instance_chain->place);
    }
    text_format(lines->out, "\nOutcome: %s (%s)\n", outcome_names[explanation->outcome],
                outcome_meanings[explanation->outcome]);
    text_put(&lines->line, "  because ");
    phrase_reason(result, explanation, &lines->line);
    end_line(lines, has_another_decider(explanation)
                        ? result_node(result, explanation->decider)->place
                        : (Place){0});
}

static void put_components(Lines *lines, uint32_t entity) {
    BlobRow row = explained_row(lines->bake, entity);
    Text value = {.heap = lines->line.heap};
    text_format(lines->out, "\nComponents:%s\n", row.column_count ? "" : " none");
    for (uint32_t i = 0; i < row.column_count; i++) {
        value.length = 0;
        text_format(&lines->line, "  %s", explained_component(lines->bake, &row, i, &value));
        if (row.columns[i].stride) {
            text_format(&lines->line, " %s", text_string(&value));
        }
        end_line(lines, (Place){0});
    }
}

void explanation_text(const Explained *bake, const Explanation *explanation, Text *text) {
    const BakeResult *result = bake->result;
    Lines lines = {bake, {.heap = heap_create(text->heap)}, text};
    put_outcome(&lines, explanation);
    put_requests(&lines, explanation->requests);
    put_components(&lines, explanation->entity);
    text_put(text, explanation->entity_changes.count ? "\nSystems that changed it:" : "");
    for (uint32_t i = 0; i < explanation->entity_changes.count; i++) {
        text_format(&lines.line, "%s %s", i ? "," : "",
                    change_pass_name(result, explanation->entity_changes.items[i])->text);
    }
    if (explanation->entity_changes.count) {
        end_line(&lines, (Place){0});
    }
    text_put(text, explanation->diagnostics.count ? "\nFindings:\n" : "");
    for (uint32_t i = 0; i < explanation->diagnostics.count; i++) {
        const Diag *diag = &result->diags->list.items[explanation->diagnostics.items[i]];
        text_format(&lines.line, "  %s: %s [%s]", severity_names[diag->severity], diag->message,
                    diag_code_name(diag));
        end_line(&lines, diag->place);
    }
    text_put(text, explanation->remedy_count ? "\nTo change the outcome:\n" : "");
    for (uint32_t i = 0; i < explanation->remedy_count; i++) {
        text_format(&lines.line, "  to %s: ", outcome_names[explanation->remedies[i].outcome]);
        phrase_remedy(result, explanation->entity, &explanation->remedies[i], &lines.line);
        end_line(&lines, (Place){0});
    }
    heap_destroy(lines.line.heap);
}
