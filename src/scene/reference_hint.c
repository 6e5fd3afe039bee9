// What a reference that names nothing was probably meant to be.
#include "diag/suggest.h"
#include "scene/reference.h"

// How many objects one search looks at, for a near match and for an exact one.
enum { MOST_COMPARED = 50000, MOST_SCANNED = 1000000 };

typedef struct Miss {
    Finder *finder;
    const Found *found;
    const char *reference;
    const char *rest; // after the step that failed
    Text *guess;
} Miss;

// The object's path from where the reference started.
static void add_path(const Miss *miss, uint32_t object) {
    const Tree *tree = &miss->finder->scene->tree;
    if (tree->parents[object] != miss->found->start) {
        add_path(miss, tree->parents[object]);
        text_put(miss->guess, "/");
    }
    path_add_label(miss->guess, tree->labels[object]);
}

static void add_id(const Miss *miss, const Str *id) {
    text_put(miss->guess, "#");
    path_add_name(miss->guess, id->text, id->length);
}

static void add_rest(const Miss *miss) {
    text_format(miss->guess, "%s%s", *miss->rest ? "/" : "", miss->rest);
}

static bool guess_is_found(const Miss *miss) {
    const Found *found = miss->found;
    const char *guess = text_string(miss->guess);
    return (found->start == NONE ? finder_find(miss->finder, found->from, guess)
                                 : finder_find_below(miss->finder, found->start, guess))
               .object != NONE;
}

// The first object of this name, wherever it is.
static bool guess_by_name(const Miss *miss, const Str *name) {
    const Tree *tree = &miss->finder->scene->tree;
    uint32_t first = tree_first_child(miss->found->start);
    uint32_t end = MIN(tree_end(tree, miss->found->start), first + MOST_SCANNED);
    for (uint32_t object = first; object < end; object++) {
        if (tree->labels[object].name == name) {
            add_path(miss, object);
            return true;
        }
    }
    return false;
}

// A name with a slash that nobody escaped, an id with no #, or a prefab with no @.
static bool guess_unmarked(const Miss *miss) {
    const Str *whole = intern_text(miss->finder->interner, miss->reference);
    if (whole != miss->found->missing.label.name && guess_by_name(miss, whole)) {
        return true;
    }
    add_id(miss, whole);
    if (guess_is_found(miss)) {
        return true;
    }
    miss->guess->length = 0;
    return false;
}

static bool guess_prefab(const Miss *miss, const Str *name) {
    if (name) {
        path_add_label(miss->guess, (Label){name, 1, MARK_PREFAB});
        add_rest(miss);
    }
    return name != NULL;
}

static bool guess_sibling(const Miss *miss) {
    const Found *found = miss->found;
    const Tree *tree = &miss->finder->scene->tree;
    const Str *wanted = found->missing.label.name;
    Suggestion suggestion = {.wanted = wanted->text};
    uint32_t best = NONE;
    uint32_t object = tree_first_child(found->within);
    for (int tried = 0; object < tree_end(tree, found->within) && tried < MOST_COMPARED; tried++) {
        // With too high a number, the last of that name is the nearest.
        const Str *name = tree->labels[object].name;
        best = suggest_offer(&suggestion, name->text) || name == wanted ? object : best;
        object = tree->ends[object];
    }
    if (best != NONE) {
        text_add(miss->guess, miss->reference, found->missing_at);
        path_add_label(miss->guess, tree->labels[best]);
        add_rest(miss);
    }
    return best != NONE;
}

static bool guess_id(const Miss *miss) {
    const Found *found = miss->found;
    const Scene *scene = miss->finder->scene;
    Suggestion suggestion = {.wanted = found->missing.label.name->text};
    uint32_t best = NONE;
    uint32_t first = tree_first_child(found->within);
    uint32_t end = MIN(tree_end(&scene->tree, found->within), first + MOST_COMPARED);
    for (uint32_t object = first; object < end; object++) {
        const Str *id = scene_id(scene, object);
        best = id && suggest_offer(&suggestion, id->text) ? object : best;
    }
    if (best == NONE) {
        return false;
    }
    text_add(miss->guess, miss->reference, found->missing_at);
    add_id(miss, scene_id(scene, best));
    uint32_t instance = scene->scopes.items[scene_id_scope(scene, best)].root;
    if (instance != NONE && instance >= tree_first_child(found->start) && !guess_is_found(miss)) {
        miss->guess->length = 0; // an id inside an instance is reached through it
        add_path(miss, instance);
        text_put(miss->guess, "/");
        add_id(miss, scene_id(scene, best));
    }
    add_rest(miss);
    return true;
}

// People often give a name where its whole path is needed.
static bool guess_elsewhere(const Miss *miss) {
    bool guessed = guess_by_name(miss, miss->found->missing.label.name);
    if (guessed) {
        add_rest(miss);
    }
    return guessed;
}

// The key of an override that starts with the name of the root.
static bool guess_without_root(const Miss *miss) {
    const Found *found = miss->found;
    const Str *root = miss->finder->scene->tree.labels[found->start].name;
    bool guessed = found->missing_at == 0 && found->missing.label.name == root && *miss->rest;
    text_put(miss->guess, guessed ? miss->rest : "");
    return guessed;
}

static bool make_guess(const Miss *miss) {
    const Found *found = miss->found;
    const Library *library = miss->finder->scene->library;
    const Label *label = &found->missing.label;
    bool from_top = found->start == NONE && found->missing_at == 0;
    if (label->name->length == 0) { // a slash too many
        text_add(miss->guess, miss->reference, found->missing_at);
        text_put(miss->guess, miss->rest);
        return guess_is_found(miss);
    }
    if (label->mark == MARK_PREFAB && from_top) {
        return guess_prefab(miss, library_nearest_prefab(library, label->name));
    }
    return guess_unmarked(miss) || (found->start != NONE && guess_without_root(miss)) ||
           (found->missing.kind == STEP_ID ? guess_id(miss) : guess_sibling(miss)) ||
           guess_elsewhere(miss) ||
           (from_top && library_prefab(library, label->name) && guess_prefab(miss, label->name));
}

static bool hint_nearest(Finder *finder, const Found *found, const char *reference, Diags *diags) {
    bool escaped =
        found->start != NONE && (found->within < found->start || found->within == NONE ||
                                 found->within >= finder->scene->tree.ends[found->start]);
    if (finder->terse || escaped || !found->missing.label.name || found->missing.kind > STEP_ID ||
        !suggest_affordable(diags)) {
        return false;
    }
    Text guess = {.heap = finder->scratch.heap};
    Miss miss = {finder, found, reference, reference + found->missing_at, &guess};
    PathStep skipped;
    path_next(&miss.rest, finder->interner, &finder->scratch, &skipped);
    bool guessed = make_guess(&miss) && strcmp(text_string(&guess), reference) != 0;
    if (guessed) {
        diag_hint(diags, "did you mean \"%s\"?", text_string(&guess));
    }
    text_free(&guess);
    return guessed;
}

void finder_hint_below(Finder *finder, const Found *found, const char *path, Diags *diags) {
    if (found->additional.name) {
        diag_hint(diags, "an additional entity is made by a baker: override its component instead");
    } else if (found->object == found->start) {
        diag_hint(diags, "its root cannot be removed: remove the instance instead");
    } else if (!hint_nearest(finder, found, path, diags)) {
        diag_hint(diags, "write a path from below the prefab's root, or #id");
    }
}

void finder_hint(Finder *finder, const Found *found, const char *reference, Diags *diags) {
    if (!*reference) {
        diag_hint(diags, "write null for no entity");
    } else if (found->additional.name) {
        diag_hint(diags,
                  "no baker makes such an additional entity; a report lists those there are");
    } else if (!hint_nearest(finder, found, reference, diags)) {
        diag_hint(diags, "%s",
                  found->missing.label.mark == MARK_PREFAB && found->missing_at == 0
                      ? "define it under \"prefabs\", or include the file that does"
                      : "a reference is a path from the top, @Prefab, #id, ./Child or ../Sibling");
    }
}
