#include "scene/reference.h"

Finder finder_start(const Scene *scene, Interner *interner, Heap *heap) {
    return (Finder){
        .scene = scene, .interner = interner, .children.index.heap = heap, .scratch.heap = heap};
}

// Looks for the id in the instance that `from` lies in, then in each instance around that one, and
// last in the scene's own scope.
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

// Follows a path step by step from the object `at`, or from the top level if that is NONE. A
// leading `.` or `..` starts at `from` instead.
static Found follow(Finder *finder, uint32_t from, uint32_t at, const char *path) {
    const Scene *scene = finder->scene;
    Found found = {.object = NONE, .from = from, .start = at, .within = at};
    const char *rest = path;
    for (;;) {
        PathStep step;
        found.missing_at = (size_t)(rest - path);
        if (!path_next(&rest, finder->interner, &finder->scratch, &step)) {
            break;
        }
        bool is_first = found.missing_at == 0;
        bool is_relative = step.kind == STEP_HERE || step.kind == STEP_UP;
        if (is_first && is_relative) {
            at = from;
        }
        found.missing = step;
        found.within = at;
        if (is_relative) {
            if (at == NONE) {
                return found;
            }
            at = step.kind == STEP_UP ? scene->tree.parents[at] : at;
            continue;
        }
        if (step.kind == STEP_ID) {
            at = is_first && at == NONE ? find_id_outwards(scene, from, step.label.name)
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
    assert(from == NONE || from < finder->scene->tree.count);
    Found found = follow(finder, from, NONE, reference);
    // The whole reference may be one id, with slashes that were not escaped.
    if (found.object == NONE && reference[0] == '#') {
        found.object =
            find_id_outwards(finder->scene, from, intern_text(finder->interner, reference + 1));
    }
    // The whole reference may also be a prefab that is named by its asset path.
    if (found.object == NONE && reference[0] == '@') {
        found.object =
            map_index(&finder->scene->prefabs, intern_text(finder->interner, reference + 1)->id);
    }
    return found;
}

Found finder_find_below(Finder *finder, uint32_t root, const char *path) {
    assert(root < finder->scene->tree.count);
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
