#include "review/explain/search.h"

#include "diag/suggest.h"
#include "scene/reference.h"

uint32_t search_exactly(const BakeResult *result, const char *name, Interner *interner,
                        Heap *heap) {
    Finder finder = finder_start(result->scene, interner, heap);
    Found found = finder_find(&finder, NONE, name);
    uint32_t entity = found.object == NONE ? NONE : result->world->entities[found.object];
    if (entity != NONE && found.additional.name) {
        return tree_find_child(&result->world->tree, &(ChildFinder){.index.heap = heap}, entity,
                               found.additional);
    }
    return entity;
}

Indices search_entities(const BakeResult *result, const char *name, Interner *interner,
                        Heap *heap) {
    const Tree *tree = &result->world->tree;
    Indices matches = {0};
    uint32_t exact = search_exactly(result, name, interner, heap);
    if (exact != NONE) {
        array_push(heap, &matches, exact);
        return matches;
    }
    // How far into the parent's path a match can start, and still overlap the entity's own name.
    size_t reach = MAX(strlen(name), 1) - 1;
    uint32_t *lengths = HEAP_NEW(heap, uint32_t, tree->count); // of paths, with a slash after
    Text path = {.heap = heap};
    for (uint32_t entity = 0; entity < tree->count; entity++) {
        size_t start = tree->parents[entity] == NONE ? 0 : lengths[tree->parents[entity]];
        path.length = start;
        path_add_label(&path, tree->labels[entity]);
        const Str *id = result_is_additional(result, entity)
                            ? NULL
                            : node_extra(result_node(result, entity))->id;
        if (strcasestr(text_string(&path) + start - MIN(start, reach), name) ||
            str_is(tree->labels[entity].name, name) || str_is(id, name + (name[0] == '#'))) {
            array_push(heap, &matches, entity);
        }
        text_char(&path, '/');
        lengths[entity] = (uint32_t)path.length;
    }
    return matches;
}

void report_no_match(const BakeResult *result, const char *name, Interner *interner, Diags *diags) {
    const Library *library = result->scene->library;
    const Tree *tree = &result->world->tree;
    diag_add(diags, CODE_UNKNOWN_REFERENCE, source_whole(library->main->source),
             "no object matches \"%s\"", BRIEF_TEXT(name))
        ->hint = "give a path, an #id or part of a name";
    const Str *prefab = intern_text(interner, name + (name[0] == '@'));
    if (library_prefab(library, prefab)) {
        diag_hint(
            diags,
            "that prefab becomes an entity only when it has \"export\": true, or a baked reference names it");
        return;
    }
    Suggestion suggestion = {.wanted = file_base_name(name)};
    uint32_t nearest = NONE;
    for (uint32_t entity = 0; entity < tree->count; entity++) {
        nearest = suggest_offer(&suggestion, tree->labels[entity].name->text) ? entity : nearest;
    }
    if (nearest != NONE) {
        diag_hint(diags, "did you mean \"%s\"?", result_path(result, nearest, diags->arena));
    }
}
