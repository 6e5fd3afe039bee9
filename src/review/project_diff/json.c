// The diff of a project as JSON.
#include "findings/json.h"
#include "review/project_diff/project_diff.h"
#include "json/print.h"

static void put_error(const SceneDiff *scene, Text *text) {
    Heap *heap = heap_create(text->heap);
    cJSON *error = json_document(heap);
    json_add_string(heap, error, "side", scene->failed_side == OLD ? "old" : "new");
    json_add_finding(heap, error, &scene->error, (FindingKeys){.location = true, .path = true});
    text_put(text, ",\n\"error\": ");
    json_print(text, error, JSON_ONE_LINE);
    text->length--; // its line end
    heap_destroy(heap);
}

static void put_scene(const SceneDiff *scene, Text *text, Sink sink) {
    json_string_after(text, "{\"scene\": ", scene_name(scene));
    if (scene_is_renamed(scene)) {
        json_string_after(text, ", \"oldScene\": ", scene->names[OLD]);
    }
    text_format(text, ", \"status\": \"%s\", \"inputs\": [", scene_status_names[scene->status]);
    for (size_t i = 0; i < scene->inputs.count; i++) {
        json_string_after(text, i ? ", " : "", scene->inputs.items[i]);
    }
    text_char(text, ']');
    if (scene->status == SCENE_FAILED) {
        put_error(scene, text);
    }
    text_put(text, ",\n");
    diff_add_json_members(&scene->diff, text, sink);
    text_char(text, '}');
}

void project_diff_write_json(const ProjectDiff *diff, Heap *heap, Sink sink) {
    Text text = {.heap = heap};
    size_t changes = 0;
    text_put(&text, "{\"scenes\": [");
    for (size_t i = 0; i < diff->scenes.count; i++) {
        text_put(&text, i ? ",\n" : "\n");
        put_scene(&diff->scenes.items[i], &text, sink);
        changes += diff->scenes.items[i].diff.causes.count;
    }
    text_format(&text, "\n],\n\"summary\": {\"scenes\": %zu", diff->scene_count);
    for (SceneStatus status = SCENE_CHANGED; status < SCENE_STATUS_COUNT; status++) {
        text_format(&text, ", \"%s\": %zu", scene_status_names[status], diff->counts[status]);
    }
    text_format(&text, ", \"changes\": %zu", changes);
    diff_add_json_totals(diff->entities, diff->bytes, &text);
    text_char(&text, '}');
    diff_add_json_notes(&diff->notes, diff->not_compared, &text);
    text_put(&text, "}\n");
    text_flush(&text, sink);
}
