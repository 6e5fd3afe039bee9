#include "bakers/baking.h"

Subject baking_subject(const Baking *baking, uint32_t entity) {
    Subject subject = scene_subject(baking->scene, baking->world.objects[entity]);
    subject.tree = &baking->world.tree;
    subject.index = entity;
    subject.id = baking_is_additional(baking, entity) ? NULL : subject.id;
    return subject;
}

Diag *baking_report(const Baking *baking, Diags *diags, Code code, uint32_t entity,
                    const char *format, ...) {
    const Scene *scene = baking->scene;
    Place place = scene->nodes ? baking_node(baking, entity)->place
                               : source_whole(scene->library->main->source);
    Diag *diag = diag_add(diags, code, place, "%s", "");
    va_list arguments;
    va_start(arguments, format);
    diag->message = arena_vformat(diags->arena, format, arguments);
    va_end(arguments);
    diag->subject = baking_subject(baking, entity);
    return diag;
}

const char *baking_path(const Baking *baking, uint32_t entity, Arena *arena) {
    Text path = {.heap = arena->heap};
    tree_add_path(&baking->world.tree, entity, &path);
    const char *kept = arena_format(arena, "%s", brief(path.data, path.length).text);
    text_free(&path);
    return kept;
}

void baking_depend(Baking *baking, const Str *path) {
    baking->dependencies.heap = baking->crew->heap;
    if (!map_insert(&baking->dependencies, path->id, NULL)->index++) {
        sources_depend_on(baking->sources, path->text);
    }
}

void baking_request(Baking *baking, Request request) {
    baking->world.usage[request.entity] |= USAGE_REQUESTED | request.usage;
    if (baking->traced) {
        array_push(baking->crew->heap, &baking->requests, request);
    }
}

void report_transform_conflict(const Baking *baking, uint32_t entity, const char *who,
                               const Str *name, const Type *type, Place defined_at, Diags *diags) {
    Diag *diag = baking_report(baking, diags, CODE_TRANSFORM_CONFLICT, entity,
                               "the %s %s changes %s on an entity without ManualOverride", who,
                               BRIEF(name), type->name->text);
    diag->related = defined_at;
    diag->hint = "usage flags decide the transform components; request ManualOverride to take over";
}

void report_too_many_elements(const Baking *baking, Diags *diags) {
    diag_add(diags, CODE_LIMIT, baking->scene->library->main->top->place,
             "the lists and groups have more than 256 million elements together");
    diag_hint(diags,
              "look for nested LinkedEntityGroups, or a long list in a prefab with many instances");
}
