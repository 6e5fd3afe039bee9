// Hints for a reference that names nothing. Each guess_ function tries one likely mistake: it
// writes the corrected reference to `guess`, and returns whether it has one.
#include "diag/suggest.h"
#include "scene/reference.h"

// How many objects one search looks at, for a near match and for an exact one.
enum { MOST_COMPARED = 50000, MOST_SCANNED = 1000000 };

typedef struct FailedLookup {
    Finder *finder;
    const Found *found;
    const char *reference;
    const char *rest; // the part of the reference after the step that failed
    Text *guess;
} FailedLookup;

// Appends the object's path, from where the reference started, to the guess.
static void add_path(const FailedLookup *lookup, uint32_t object) {
    const Tree *tree = &lookup->finder->scene->tree;
    if (tree->parents[object] != lookup->found->start) {
        add_path(lookup, tree->parents[object]);
        text_put(lookup->guess, "/");
    }
    path_add_label(lookup->guess, tree->labels[object]);
}

static void add_id(const FailedLookup *lookup, const Str *id) {
    text_put(lookup->guess, "#");
    path_add_name(lookup->guess, id->text, id->length);
}

static void add_rest(const FailedLookup *lookup) {
    text_format(lookup->guess, "%s%s", *lookup->rest ? "/" : "", lookup->rest);
}

static bool guess_is_found(const FailedLookup *lookup) {
    const Found *found = lookup->found;
    const char *guess = text_string(lookup->guess);
    return (found->start == NONE ? finder_find(lookup->finder, found->from, guess)
                                 : finder_find_below(lookup->finder, found->start, guess))
               .object != NONE;
}

// Guesses the first object of this name, at any depth.
static bool guess_by_name(const FailedLookup *lookup, const Str *name) {
    const Tree *tree = &lookup->finder->scene->tree;
    uint32_t first = tree_first_child(lookup->found->start);
    uint32_t end = MIN(tree_end(tree, lookup->found->start), first + MOST_SCANNED);
    for (uint32_t object = first; object < end; object++) {
        if (tree->labels[object].name == name) {
            add_path(lookup, object);
            return true;
        }
    }
    return false;
}

// The whole reference may be a name with a slash that was not escaped, or an id without its `#`.
static bool guess_unmarked(const FailedLookup *lookup) {
    const Str *whole = intern_text(lookup->finder->interner, lookup->reference);
    if (whole != lookup->found->missing.label.name && guess_by_name(lookup, whole)) {
        return true;
    }
    add_id(lookup, whole);
    if (guess_is_found(lookup)) {
        return true;
    }
    lookup->guess->length = 0;
    return false;
}

static bool guess_prefab(const FailedLookup *lookup, const Str *name) {
    if (name) {
        path_add_label(lookup->guess, (Label){.name = name, .ordinal = 1, .mark = MARK_PREFAB});
        add_rest(lookup);
    }
    return name != NULL;
}

static bool guess_sibling(const FailedLookup *lookup) {
    const Found *found = lookup->found;
    const Tree *tree = &lookup->finder->scene->tree;
    const Str *wanted = found->missing.label.name;
    Suggestion suggestion = {.wanted = wanted->text};
    uint32_t best = NONE;
    uint32_t object = tree_first_child(found->within);
    for (int tried = 0; object < tree_end(tree, found->within) && tried < MOST_COMPARED; tried++) {
        // If only the ordinal is too high, the last sibling of that name is the nearest.
        const Str *name = tree->labels[object].name;
        best = suggest_offer(&suggestion, name->text) || name == wanted ? object : best;
        object = tree->ends[object];
    }
    if (best != NONE) {
        text_add(lookup->guess, lookup->reference, found->missing_at);
        path_add_label(lookup->guess, tree->labels[best]);
        add_rest(lookup);
    }
    return best != NONE;
}

static bool guess_id(const FailedLookup *lookup) {
    const Found *found = lookup->found;
    const Scene *scene = lookup->finder->scene;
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
    text_add(lookup->guess, lookup->reference, found->missing_at);
    add_id(lookup, scene_id(scene, best));
    uint32_t instance = scene->scopes.items[scene_id_scope(scene, best)].root;
    if (instance != NONE && instance >= tree_first_child(found->start) && !guess_is_found(lookup)) {
        // An id inside an instance can only be reached through the path of that instance.
        lookup->guess->length = 0;
        add_path(lookup, instance);
        text_put(lookup->guess, "/");
        add_id(lookup, scene_id(scene, best));
    }
    add_rest(lookup);
    return true;
}

// People often give a name where its whole path is needed.
static bool guess_elsewhere(const FailedLookup *lookup) {
    bool guessed = guess_by_name(lookup, lookup->found->missing.label.name);
    if (guessed) {
        add_rest(lookup);
    }
    return guessed;
}

// The key of an override may start with the name of the prefab's root, which it should leave out.
static bool guess_without_root(const FailedLookup *lookup) {
    assert(lookup->found->start != NONE);
    const Found *found = lookup->found;
    const Str *root = lookup->finder->scene->tree.labels[found->start].name;
    bool guessed = found->missing_at == 0 && found->missing.label.name == root && *lookup->rest;
    text_put(lookup->guess, guessed ? lookup->rest : "");
    return guessed;
}

static bool make_guess(const FailedLookup *lookup) {
    const Found *found = lookup->found;
    const Library *library = lookup->finder->scene->library;
    const Label *label = &found->missing.label;
    bool from_top = found->start == NONE && found->missing_at == 0;
    if (label->name->length == 0) { // a slash too many
        text_add(lookup->guess, lookup->reference, found->missing_at);
        text_put(lookup->guess, lookup->rest);
        return guess_is_found(lookup);
    }
    if (label->mark == MARK_PREFAB && from_top) {
        return guess_prefab(lookup, library_nearest_prefab(library, label->name));
    }
    return guess_unmarked(lookup) || (found->start != NONE && guess_without_root(lookup)) ||
           (found->missing.kind == STEP_ID ? guess_id(lookup) : guess_sibling(lookup)) ||
           guess_elsewhere(lookup) ||
           (from_top && library_prefab(library, label->name) && guess_prefab(lookup, label->name));
}

static bool hint_nearest(Finder *finder, const Found *found, const char *reference, Diags *diags) {
    // A path that has left its root through `..` gets no guess.
    bool left_root =
        found->start != NONE && (found->within < found->start || found->within == NONE ||
                                 found->within >= finder->scene->tree.ends[found->start]);
    if (finder->terse || left_root || !found->missing.label.name || found->missing.kind > STEP_ID ||
        !suggest_affordable(diags)) {
        return false;
    }
    Text guess = {.heap = finder->scratch.heap};
    FailedLookup lookup = {.finder = finder,
                           .found = found,
                           .reference = reference,
                           .rest = reference + found->missing_at,
                           .guess = &guess};
    PathStep skipped;
    path_next(&lookup.rest, finder->interner, &finder->scratch, &skipped);
    bool guessed = make_guess(&lookup) && strcmp(text_string(&guess), reference) != 0;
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
