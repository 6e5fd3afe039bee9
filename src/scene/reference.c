#include "scene/reference.h"

#include "diag/suggest.h"

// How many objects one search for a near match looks at.
enum { MOST_CONSIDERED = 50000 };

Finder finder_start(const Scene *scene, Interner *interner, Heap *heap) {
    return (Finder){scene, interner, {.index.heap = heap}, {.heap = heap}};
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
    Found found = {.object = NONE, .within = at};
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

static bool hint_sibling(Finder *finder, const Found *found, const char *reference, Diags *diags) {
    const Scene *scene = finder->scene;
    const Tree *tree = &scene->tree;
    bool by_id = found->missing.kind == STEP_ID;
    Suggestion suggestion = {.wanted = found->missing.label.name->text};
    uint32_t best = NONE;
    uint32_t object = tree_first_child(found->within);
    for (int tried = 0; object < tree_end(tree, found->within) && tried < MOST_CONSIDERED;
         tried++) {
        const Str *name = by_id ? node_extra(scene->nodes[object])->id : tree->labels[object].name;
        best = name && suggest_offer(&suggestion, name->text) ? object : best;
        object = by_id ? object + 1 : tree->ends[object];
    }
    if (best == NONE) {
        return false;
    }
    const char *rest = reference + found->missing_at;
    PathStep skipped;
    path_next(&rest, finder->interner, &finder->scratch, &skipped);
    Text *text = &finder->scratch;
    text->length = 0;
    text_add(text, reference, found->missing_at);
    text_put(text, by_id ? "#" : "");
    path_add_label(text, by_id ? (Label){node_extra(scene->nodes[best])->id, 1, MARK_NONE}
                               : tree->labels[best]);
    text_format(text, "%s%s", *rest ? "/" : "", rest);
    if (strcmp(text_string(text), reference) == 0) {
        diag_hint(diags, "an id inside an instance is reached through it: \"#ship/#gun\"");
    } else {
        diag_hint(diags, "did you mean \"%s\"?", text->data);
    }
    return true;
}

// People often give a name where its whole path is needed.
static bool hint_elsewhere(Finder *finder, const Found *found, Diags *diags) {
    const Tree *tree = &finder->scene->tree;
    for (uint32_t object = 0; object < MIN(tree->count, 20 * MOST_CONSIDERED); object++) {
        if (tree->labels[object].name == found->missing.label.name) {
            finder->scratch.length = 0;
            tree_add_path(tree, object, &finder->scratch);
            diag_hint(diags, "did you mean \"%s\"?", text_string(&finder->scratch));
            return true;
        }
    }
    return false;
}

static bool worth_searching(const Found *found, const Diags *diags) {
    return found->missing.label.name && found->missing.kind <= STEP_ID && suggest_affordable(diags);
}

void finder_hint_below(Finder *finder, const Found *found, const char *path, Diags *diags) {
    if (!worth_searching(found, diags) || !hint_sibling(finder, found, path, diags)) {
        diag_hint(diags, "write a path from below the prefab's root, or #id");
    }
}

void finder_hint(Finder *finder, const Found *found, const char *reference, Diags *diags) {
    const Label *label = &found->missing.label;
    if (label->mark == MARK_PREFAB && found->missing_at == 0) {
        library_suggest_prefab(finder->scene->library, label->name, diags);
        return;
    }
    if (!worth_searching(found, diags) ||
        !(hint_sibling(finder, found, reference, diags) || hint_elsewhere(finder, found, diags))) {
        diag_hint(diags, "a reference is a path from the top, @Prefab, #id, ./Child or ../Sibling");
    }
}
