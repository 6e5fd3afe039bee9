#include "scene/reference.h"

Finder finder_start(const Scene *scene, Interner *interner, Heap *heap) {
    return (Finder){scene, interner, {.index.heap = heap}, {.heap = heap}, false};
}

static uint32_t find_id_outwards(const Scene *scene, uint32_t from, const Str *id) {
    for (uint32_t scope = from == NONE ? 0 : scene_context(scene, from)->nearest;;
         scope = scene->scopes.items[scope].enclosing) {
        uint32_t object = scene_find_id(scene, scope, id);
        if (object != NONE || scope == 0) {
            return object;
        }
    }
}

static uint32_t find_id_inside(const Scene *scene, uint32_t holder, const Str *id) {
    return scene_find_id(scene, holder == NONE ? 0 : scene_context(scene, holder)->scope, id);
}

// `at` is where the path starts: NONE for the top.
static Found follow(Finder *finder, uint32_t from, uint32_t at, const char *path) {
    const Scene *scene = finder->scene;
    Found found = {.object = NONE, .from = from, .start = at, .within = at};
    const char *rest = path;
    for (PathStep step; found.missing_at = (size_t)(rest - path),
                        path_next(&rest, finder->interner, &finder->scratch, &step);) {
        bool leads = found.missing_at == 0;
        found.missing = step;
        found.within = at = leads && (step.kind == STEP_HERE || step.kind == STEP_UP) ? from : at;
        if (step.kind == STEP_HERE || step.kind == STEP_UP) {
            if (at == NONE) {
                return found;
            }
            at = step.kind == STEP_UP ? scene->tree.parents[at] : at;
            continue;
        }
        if (step.kind == STEP_ID) {
            at = leads && at == NONE ? find_id_outwards(scene, from, step.label.name)
                                     : find_id_inside(scene, at, step.label.name);
        } else if (step.label.mark == MARK_PREFAB) {
            at = at == NONE && step.label.ordinal == 1
                     ? map_index(&scene->prefabs, step.label.name->id)
                     : NONE;
        } else if (step.label.mark == MARK_ADDITIONAL) {
            found.additional = step.label;
            at = *rest ? NONE : at;
        } else {
            at = tree_find_child(&scene->tree, &finder->children, at, step.label);
        }
        if (at == NONE) {
            return found;
        }
    }
    found.object = at;
    return found;
}

Found finder_find(Finder *finder, uint32_t from, const char *reference) {
    Found found = follow(finder, from, NONE, reference);
    if (found.object == NONE && reference[0] == '#') { // an id with a slash that nobody escaped
        found.object =
            find_id_outwards(finder->scene, from, intern_text(finder->interner, reference + 1));
    }
    if (found.object == NONE && reference[0] == '@') { // an asset path, likewise
        found.object =
            map_index(&finder->scene->prefabs, intern_text(finder->interner, reference + 1)->id);
    }
    return found;
}

Found finder_find_below(Finder *finder, uint32_t root, const char *path) {
    return follow(finder, root, root, path);
}

const Str *reference_prefab(Finder *finder, const char *reference) {
    PathStep step;
    const char *rest = reference;
    if (reference[0] != '@' || !path_next(&rest, finder->interner, &finder->scratch, &step)) {
        return NULL;
    }
    bool known = library_prefab(finder->scene->library, step.label.name) != NULL;
    const Str *whole = intern_text(finder->interner, reference + 1);
    return !known && library_prefab(finder->scene->library, whole) ? whole : step.label.name;
}
