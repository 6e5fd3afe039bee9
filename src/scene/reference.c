#include "scene/reference.h"

#include "base/hash.h"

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

// ---- Paths in a file that is used as a prefab

static uint64_t file_number(const Source *source) {
    return hash_text(source->path, 0) | 1;
}

uint64_t reference_file(const Sources *sources, const char *reference, Place written_at) {
    bool is_from_top = !strchr("#@+.", reference[0]);
    const Source *source = is_from_top ? sources_at(sources, written_at) : NULL;
    return source ? file_number(source) : 0;
}

// The file's one top-level object, which is then the root of its instances. Else null.
static const Node *only_object(const Document *file) {
    return file->top->child_count == 1 ? file->top->children[0] : NULL;
}

// The prefab that the root of this one is an instance of. Null if there is none.
static const Prefab *base_of(const Library *library, const Prefab *prefab) {
    const Node *root = prefab->file ? only_object(prefab->file) : prefab->definition.root;
    const Str *name = root ? node_extra(root)->prefab : NULL;
    return name ? library_prefab(library, name) : NULL;
}

// The prefab that is made from `file`, among the instance's and those that it is a variant of.
static const Prefab *prefab_of_file(const Scene *scene, uint32_t instance, uint64_t file) {
    const Prefab *prefab = library_prefab(scene->library, scene->nodes[instance]->extra->prefab);
    for (int depth = 0; prefab && depth <= MAX_FILE_NESTING; depth++) { // it may be a cycle
        if (prefab->file && file_number(prefab->file->source) == file) {
            return prefab;
        }
        prefab = base_of(scene->library, prefab);
    }
    return NULL;
}

// Takes the first step off a path, if it names the file's only object as that file has it.
static bool skip_root_step(Finder *finder, const Prefab *prefab, const char **path) {
    const Node *root = only_object(prefab->file);
    const Prefab *base = base_of(finder->scene->library, prefab);
    const Str *name = root->name ? root->name : base && base->root ? base->root->name : NULL;
    PathStep step;
    return path_next(path, finder->interner, &finder->scratch, &step) && step.label.ordinal == 1 &&
           (name ? step.label.name == name : str_is(step.label.name, "Object"));
}

// Whether a path of plain names leads anywhere from below `node`.
static bool node_has_path(Finder *finder, const Node *node, const char *path) {
    PathStep step;
    while (node && path_next(&path, finder->interner, &finder->scratch, &step)) {
        const Node *parent = node;
        node = NULL;
        for (uint32_t i = 0; i < parent->child_count && !node; i++) {
            bool is_named = step.kind == STEP_LABEL && parent->children[i]->name == step.label.name;
            node = is_named && --step.label.ordinal == 0 ? parent->children[i] : NULL;
        }
    }
    return node != NULL;
}

// Whether the way from the instance's root to the object starts with one of the file's objects, and
// not with a child that was added to the instance.
static bool starts_in_file(const Scene *scene, uint32_t instance, uint32_t object,
                           const Prefab *prefab) {
    while (object > instance && scene->tree.parents[object] != instance) {
        object = scene->tree.parents[object];
    }
    return only_object(prefab->file) ||
           scene->nodes[object]->place.source == prefab->file->source->number;
}

bool finder_find_in_file(Finder *finder, uint32_t from, const char *reference, uint64_t file,
                         Found *found) {
    const Scene *scene = finder->scene;
    if (!file || from == NONE || !scene->library->has_prefab_files) {
        return false;
    }
    const Prefab *prefab = NULL;
    uint32_t instance = NONE;
    for (uint32_t scope = scene_context(scene, from)->nearest; scope && !prefab;
         scope = scene->scopes.items[scope].enclosing) {
        instance = scene->scopes.items[scope].root;
        prefab = prefab_of_file(scene, instance, file);
    }
    const char *rest = reference;
    if (!prefab || (only_object(prefab->file) && !skip_root_step(finder, prefab, &rest))) {
        return false;
    }
    *found = finder_find_below(finder, instance, rest);
    if (found->object != NONE) {
        return found->object >= instance && found->object < scene->tree.ends[instance] &&
               starts_in_file(scene, instance, found->object, prefab);
    }
    bool is_changed = scene->nodes[instance]->children != prefab->root->children;
    return is_changed && node_has_path(finder, prefab->root, rest);
}

Found finder_find_written(Finder *finder, uint32_t from, const char *reference, uint64_t file) {
    Found found;
    return finder->scene->library->edition->paths_start_in_prefab_file &&
                   finder_find_in_file(finder, from, reference, file, &found)
               ? found
               : finder_find(finder, from, reference);
}
