#include "baking/result.h"

Subject result_subject(const BakeResult *result, uint32_t entity) {
    assert(entity < result->world->count);
    Subject subject = scene_subject(result->scene, result->world->objects[entity]);
    subject.tree = &result->world->tree;
    subject.index = entity;
    subject.id = result_is_additional(result, entity) ? NULL : subject.id;
    return subject;
}

Diag *result_report(const BakeResult *result, Diags *diags, Code code, uint32_t entity,
                    const char *format, ...) {
    const Scene *scene = result->scene;
    Place place = scene->nodes ? result_node(result, entity)->place
                               : source_whole(scene->library->main->source);
    Diag *diag = diag_add(diags, code, place, "%s", "");
    va_list arguments;
    va_start(arguments, format);
    diag->message = arena_vformat(diags->arena, format, arguments);
    va_end(arguments);
    diag->subject = result_subject(result, entity);
    return diag;
}

const char *result_path(const BakeResult *result, uint32_t entity, Arena *arena) {
    Text path = {.heap = arena->heap};
    tree_add_path(&result->world->tree, entity, &path);
    const char *kept = arena_format(arena, "%s", brief(path.data, path.length).text);
    text_free(&path);
    return kept;
}

void report_too_many_elements(const BakeResult *result, Diags *diags) {
    report_too_many_elements_at(result->scene->library->main->top->place, diags);
}

void report_too_many_elements_at(Place place, Diags *diags) {
    diag_add(diags, CODE_LIMIT, place,
             "the lists and groups have more than 256 million elements together");
    diag_hint(diags,
              "look for nested LinkedEntityGroups, or a long list in a prefab with many instances");
}
