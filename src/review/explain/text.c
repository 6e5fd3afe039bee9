// An explanation as a page of text.
#include "diag/render.h"
#include "review/explain/render.h"

static bool has_another_decider(const Explanation *explanation) {
    return explanation->decider != NONE && explanation->decider != explanation->entity;
}

// `line` gathers text with users' names in it, and end_line escapes that into `out`.
typedef struct ExplanationLines {
    const FinishedBake *bake;
    Text line;
    Text *out;
} ExplanationLines;

static void end_line(ExplanationLines *writer, Place place) {
    text_printable(writer->out, writer->line.data, writer->line.length);
    writer->line.length = 0;
    if (place.source) {
        text_put(writer->out, " (");
        place_render(writer->bake->sources, place, writer->out);
        text_char(writer->out, ')');
    }
    text_char(writer->out, '\n');
}

static void put_requests(ExplanationLines *writer, Selection requests) {
    const BakeResult *result = writer->bake->result;
    text_format(writer->out, "\nRequests:%s\n", requests.count ? "" : " none");
    for (uint32_t i = 0; i < requests.count; i++) {
        const Request *request = &result->requests.items[requests.items[i]];
        text_put(&writer->line, "  ");
        usage_add_text(&writer->line, request->usage);
        text_put(&writer->line, ", from ");
        phrase_request(result, request, &writer->line);
        end_line(writer, request->place);
    }
}

static void put_outcome(ExplanationLines *writer, const Explanation *explanation) {
    const BakeResult *result = writer->bake->result;
    tree_add_path(&result->world->tree, explanation->entity, &writer->line);
    end_line(writer, result_node(result, explanation->entity)->place);
    Subject subject = result_subject(result, explanation->entity);
    for (const InstanceChain *instance = subject.instance_chain; instance;
         instance = instance->outer) {
        text_format(&writer->line, "  through an instance of %s", instance->prefab->text);
        end_line(writer, instance->place);
    }
    text_format(writer->out, "\nOutcome: %s (%s)\n", outcome_names[explanation->outcome],
                outcome_meanings[explanation->outcome]);
    text_put(&writer->line, "  because ");
    phrase_reason(result, explanation, &writer->line);
    end_line(writer, has_another_decider(explanation)
                         ? result_node(result, explanation->decider)->place
                         : (Place){0});
    if (writer->bake->untargeted_outcome) {
        text_format(&writer->line, "  the target %s is the cause: without it, the outcome is %s",
                    result->target->name->text, writer->bake->untargeted_outcome);
        end_line(writer, value_key_place(result->target->definition));
    }
}

static void put_section(ExplanationLines *writer, uint32_t entity) {
    const BakeResult *result = writer->bake->result;
    text_put(writer->out, "\nIn ");
    section_add_name(world_section(result->world, entity), writer->out);
    text_put(writer->out, "\n  because ");
    phrase_section(result, entity, &writer->line);
    end_line(writer, (Place){0});
}

static void put_components(ExplanationLines *writer, uint32_t entity) {
    BlobRow row = explained_row(writer->bake, entity);
    Text value = {.heap = writer->line.heap};
    text_format(writer->out, "\nComponents:%s\n", row.column_count ? "" : " none");
    for (uint32_t i = 0; i < row.column_count; i++) {
        value.length = 0;
        text_format(&writer->line, "  %s", explained_component(writer->bake, &row, i, &value));
        if (row.columns[i].stride) {
            text_format(&writer->line, " %s", text_string(&value));
        }
        end_line(writer, (Place){0});
    }
}

void explanation_text(const FinishedBake *bake, const Explanation *explanation, Text *text) {
    const BakeResult *result = bake->result;
    ExplanationLines writer = {.bake = bake, .line.heap = heap_create(text->heap), .out = text};
    put_outcome(&writer, explanation);
    if (section_is_worth_telling(result, explanation->entity)) {
        put_section(&writer, explanation->entity);
    }
    put_requests(&writer, explanation->requests);
    put_components(&writer, explanation->entity);
    text_put(text, explanation->entity_changes.count ? "\nSystems that changed it:" : "");
    for (uint32_t i = 0; i < explanation->entity_changes.count; i++) {
        text_format(&writer.line, "%s %s", i ? "," : "",
                    change_pass_name(result, explanation->entity_changes.items[i])->text);
    }
    if (explanation->entity_changes.count) {
        end_line(&writer, (Place){0});
    }
    text_put(text, explanation->diagnostics.count ? "\nFindings:\n" : "");
    for (uint32_t i = 0; i < explanation->diagnostics.count; i++) {
        const Diag *diag = &result->diags->list.items[explanation->diagnostics.items[i]];
        text_format(&writer.line, "  %s: %s [%s]", severity_names[diag->severity], diag->message,
                    diag_code_name(diag));
        end_line(&writer, diag->place);
    }
    text_put(text, explanation->remedy_count ? "\nTo change the outcome:\n" : "");
    for (uint32_t i = 0; i < explanation->remedy_count; i++) {
        text_format(&writer.line, "  to %s: ", outcome_names[explanation->remedies[i].outcome]);
        phrase_remedy(result, explanation->entity, &explanation->remedies[i], &writer.line);
        end_line(&writer, (Place){0});
    }
    heap_destroy(writer.line.heap);
}
