#include "scene/library.h"

#include "diag/suggest.h"
#include "json/expect.h"

typedef struct Gatherer {
    Library *library;
    Loader loader;
    Worker *worker;
    Map visited, refused;
    bool complete;
} Gatherer;

// The files that led here, innermost first.
typedef struct Chain {
    const struct Chain *outer;
    const Document *document;
    bool included; // by `outer`, not named as a prefab's file
    uint32_t include_depth, prefab_depth;
} Chain;

static void gather(Gatherer *gatherer, const Chain *chain);

static const Document *load(Gatherer *gatherer, const Chain *chain, const Str *name, Place place,
                            uint32_t depth) {
    const Document *document = NULL;
    if (depth >= MAX_FILE_NESTING) {
        diag_add(gatherer->worker->diags, CODE_LIMIT, place,
                 "files name one another more than %d deep", MAX_FILE_NESTING);
        diag_hint(gatherer->worker->diags, "name more of them from the scene itself");
    } else {
        const char *path =
            file_beside(gatherer->worker->arena, chain->document->source->path, name->text);
        document = gatherer->loader.load(gatherer->loader.context, path, place);
    }
    gatherer->complete &= document != NULL;
    return document;
}

static void add_chain(Text *text, const Chain *chain, const Chain *first) {
    if (chain != first) {
        add_chain(text, chain->outer, first);
    }
    text_format(text, "%s -> ", file_base_name(chain->document->source->path));
}

// A prefab's file may include the file that defines the prefab, so only includes make a cycle.
static bool closes_cycle(Gatherer *gatherer, const Chain *chain, const Document *included,
                         Place place) {
    const Chain *first = chain;
    while (first->document != included && first->included) {
        first = first->outer;
    }
    if (first->document == included) {
        Text text = {.heap = gatherer->visited.heap};
        add_chain(&text, chain, first);
        diag_add(gatherer->worker->diags, CODE_INCLUDE_CYCLE, place,
                 "the includes form a cycle: %s%s", text_string(&text),
                 file_base_name(included->source->path));
        diag_hint(gatherer->worker->diags,
                  "remove one: every definition is visible everywhere, whoever includes it");
    }
    return first->document == included;
}

static void refuse_objects(Gatherer *gatherer, const Document *included, Place named_at) {
    if (included->top->child_count &&
        !map_insert(&gatherer->refused, (uintptr_t)included, NULL)->index++) {
        diag_add(gatherer->worker->diags, CODE_MISPLACED_KEY, included->top->children[0]->place,
                 "an included file cannot have objects")
            ->related = named_at;
        diag_hint(gatherer->worker->diags,
                  "use it as a prefab: \"prefabs\": {\"Name\": {\"file\": ...}}");
    }
}

static void gather_includes(Gatherer *gatherer, const Chain *chain) {
    const Value *include = chain->document->include;
    bool single = value_is(include, VALUE_STRING);
    uint32_t count = single ? 1
                     : expect_array(include, "\"include\"", gatherer->worker->diags)
                         ? include->count
                         : 0;
    for (uint32_t i = 0; i < count; i++) {
        const Value *item = single ? include : &include->items[i];
        const Str *name = NULL;
        if (!expect_string(item, "an included file", &name, gatherer->worker->diags)) {
            continue;
        }
        if (name->length == 0) {
            diag_add(gatherer->worker->diags, CODE_WRONG_TYPE, item->place,
                     "the name of an included file is empty")
                ->hint = "name a file, or remove it";
            continue;
        }
        const Document *included = load(gatherer, chain, name, item->place, chain->include_depth);
        if (included && !closes_cycle(gatherer, chain, included, item->place)) {
            refuse_objects(gatherer, included, item->place);
            gather(gatherer,
                   &(Chain){chain, included, true, chain->include_depth + 1, chain->prefab_depth});
        }
    }
}

static void add_prefab(Gatherer *gatherer, const Chain *chain, const PrefabDefinition *definition) {
    Library *library = gatherer->library;
    Prefab *prefab = NEW(gatherer->worker->arena, Prefab);
    *prefab = (Prefab){.definition = *definition, .home = chain->document};
    const NodeExtra *extra = node_extra(definition->root);
    prefab->file =
        extra->file ? load(gatherer, chain, extra->file, extra->prefab_place, chain->prefab_depth)
                    : NULL;
    if (prefab->file) {
        gather(gatherer,
               &(Chain){chain, prefab->file, false, chain->include_depth, chain->prefab_depth + 1});
    }
    const Prefab *earlier = library_prefab(library, definition->name);
    if (!earlier) {
        map_insert(&library->prefabs_by_name, definition->name->id, NULL)->pointer = prefab;
        array_push(library->prefabs_by_name.heap, &library->prefabs, prefab);
    } else if (!earlier->definition.imported || !definition->imported) {
        diag_add(gatherer->worker->diags, CODE_DUPLICATE_DEFINITION, definition->place,
                 "the prefab \"%s\" is defined twice", BRIEF(definition->name))
            ->related = earlier->definition.place;
        diag_hint(gatherer->worker->diags, "rename one, or define it in a file that both include");
    }
}

static void gather(Gatherer *gatherer, const Chain *chain) {
    const Document *document = chain->document;
    if (map_insert(&gatherer->visited, (uintptr_t)document, NULL)->index++) {
        return;
    }
    gather_includes(gatherer, chain);
    for (size_t i = 0; i < document->prefabs.count; i++) {
        add_prefab(gatherer, chain, &document->prefabs.items[i]);
    }
    array_push(gatherer->visited.heap, &gatherer->library->documents, document);
}

bool library_gather(Library *library, const Document *main, const char *const *with,
                    size_t with_count, Loader loader, Worker *worker) {
    Heap *heap = worker->arena->heap;
    *library = (Library){.main = main, .prefabs_by_name.heap = heap};
    Gatherer gatherer = {library, loader, worker, {.heap = heap}, {.heap = heap}, true};
    gather(&gatherer, &(Chain){.document = main});
    for (size_t i = 0; i < with_count; i++) {
        const Document *document = loader.load(loader.context, with[i], (Place){0});
        gatherer.complete &= document != NULL;
        if (document) {
            refuse_objects(&gatherer, document, (Place){0});
            gather(&gatherer, &(Chain){.document = document});
        }
    }
    return gatherer.complete;
}

const Str *library_nearest_prefab(const Library *library, const Str *name) {
    Suggestion suggestion = {.wanted = name->text};
    const Str *nearest = NULL;
    for (size_t i = 0; i < library->prefabs.count; i++) {
        const Str *other = library->prefabs.items[i]->definition.name;
        nearest = suggest_offer(&suggestion, other->text) ? other : nearest;
    }
    return nearest;
}
