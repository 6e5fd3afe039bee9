#include "scene/library.h"

#include "diag/suggest.h"
#include "scene/library_index.h"
#include "json/expect.h"

typedef struct LibraryReader {
    Library *library;
    Loader loader;
    Worker *worker;
    Map refused;
    bool complete;
} LibraryReader;

static void gather(LibraryReader *reader, const FileChain *chain);

static const Document *load(LibraryReader *reader, const FileChain *chain, const Str *name,
                            Place place, uint32_t depth) {
    const Document *document = NULL;
    if (depth >= MAX_FILE_NESTING) {
        diag_add(reader->worker->diags, CODE_LIMIT, place,
                 "files name one another more than %d deep", MAX_FILE_NESTING);
        diag_hint(reader->worker->diags, "name more of them from the scene itself");
    } else {
        const char *path =
            file_beside(reader->worker->arena, chain->document->source->path, name->text);
        document = reader->loader.load(reader->loader.context, path, place);
    }
    reader->complete &= document != NULL;
    return document;
}

static void add_chain(Text *text, const FileChain *chain, const FileChain *first) {
    if (chain != first) {
        add_chain(text, chain->outer, first);
    }
    text_format(text, "%s -> ", file_base_name(chain->document->source->path));
}

// A prefab's file may include the file that defines the prefab, so only includes make a cycle.
static bool closes_cycle(LibraryReader *reader, const FileChain *chain, const Document *included,
                         Place place) {
    const FileChain *first = chain;
    while (first->document != included && first->included) {
        first = first->outer;
    }
    if (first->document == included) {
        Text text = {.heap = reader->refused.heap};
        add_chain(&text, chain, first);
        diag_add(reader->worker->diags, CODE_INCLUDE_CYCLE, place,
                 "the includes form a cycle: %s%s", text_string(&text),
                 file_base_name(included->source->path));
        diag_hint(reader->worker->diags,
                  "remove one: every definition is visible everywhere, whoever includes it");
    }
    return first->document == included;
}

static void refuse_objects(LibraryReader *reader, const Document *included, Place named_at) {
    if (included->top->child_count &&
        !map_insert(&reader->refused, (uintptr_t)included, NULL)->index++) {
        diag_add(reader->worker->diags, CODE_MISPLACED_KEY, included->top->children[0]->place,
                 "%s cannot have objects",
                 included->project ? "a project file" : "an included file")
            ->related = named_at;
        diag_hint(reader->worker->diags,
                  "use it as a prefab: \"prefabs\": {\"Name\": {\"file\": ...}}");
    }
}

static void gather_includes(LibraryReader *reader, const FileChain *chain, const Value *include) {
    Value names = expect_names(include, "\"include\"", "an included file", reader->worker->arena,
                               reader->worker->diags);
    for (uint32_t i = 0; i < names.count; i++) {
        const Value *item = &names.items[i];
        const Document *included =
            load(reader, chain, item->string, item->place, chain->include_depth);
        if (included && !closes_cycle(reader, chain, included, item->place)) {
            refuse_objects(reader, included, item->place);
            gather(reader, &(FileChain){chain, included, item->string, true,
                                        chain->include_depth + 1, chain->prefab_depth});
        }
    }
}

void report_script_as_scene(Place place, Diags *diags) {
    diag_add(diags, CODE_SYNTAX, place, "a .lua file is not a scene")->hint =
        "name it under \"include\", or with --with";
}

void library_add_prefab(Library *library, Prefab *prefab) {
    map_insert(&library->prefabs_by_name, prefab->definition.name->id, NULL)->pointer = prefab;
    array_push(library->prefabs_by_name.heap, &library->prefabs, prefab);
}

Prefab *library_prefab(const Library *library, const Str *name) {
    Prefab *prefab = map_pointer(&library->prefabs_by_name, name->id);
    if (!prefab) {
        library_note_absent_prefab(library, name);
    }
    return prefab;
}

static void add_prefab(LibraryReader *reader, const FileChain *chain,
                       const PrefabDefinition *definition) {
    Library *library = reader->library;
    Prefab *prefab = NEW(reader->worker->arena, Prefab);
    *prefab = (Prefab){.definition = *definition, .home = chain->document};
    const NodeExtra *extra = node_extra(definition->root);
    prefab->file = extra->file
                       ? load(reader, chain, extra->file, extra->prefab_place, chain->prefab_depth)
                       : NULL;
    if (prefab->file && prefab->file->is_script) {
        report_script_as_scene(extra->prefab_place, reader->worker->diags);
        reader->complete = false;
    } else if (prefab->file) {
        library->has_prefab_files = true;
        gather(reader, &(FileChain){chain, prefab->file, extra->file, false, chain->include_depth,
                                    chain->prefab_depth + 1});
    }
    const Prefab *earlier = map_pointer(&library->prefabs_by_name, definition->name->id);
    if (!earlier) {
        prefab->rank = library->next_rank++;
        library_add_prefab(library, prefab);
    } else if (!earlier->definition.imported || !definition->imported) {
        diag_add(reader->worker->diags, CODE_DUPLICATE_DEFINITION, definition->place,
                 "the prefab \"%s\" is defined twice", BRIEF(definition->name))
            ->related = earlier->definition.place;
        diag_hint(reader->worker->diags, "rename one, or define it in a file that both include");
    }
}

static bool gather_by_index(LibraryReader *reader, const FileChain *chain) {
    const Document *document = chain->document;
    Loader loader = reader->loader;
    bool is_included = chain->included || (!chain->outer && document != reader->library->main);
    const LibraryIndex *index =
        loader.index && is_included && (document->include || document->prefabs.count)
            ? loader.index(loader.context, document)
            : NULL;
    return index && library_add_indexed(reader->library, index, chain, loader, reader->worker);
}

static void gather(LibraryReader *reader, const FileChain *chain) {
    const Document *document = chain->document;
    Map *visited = &reader->library->visited;
    if (map_find(visited, (uintptr_t)document) || gather_by_index(reader, chain)) {
        return;
    }
    chain = arena_copy(reader->worker->arena, chain, sizeof *chain);
    map_insert(visited, (uintptr_t)document, NULL)->constant = chain;
    gather_includes(reader, chain, document->include);
    for (size_t i = 0; i < document->prefabs.count; i++) {
        add_prefab(reader, chain, &document->prefabs.items[i]);
    }
    array_push(visited->heap, &reader->library->documents, document);
}

bool library_gather(Library *library, const Document *main, const Edition *edition,
                    const char *const *with, size_t with_count, Loader loader, Worker *worker) {
    Heap *heap = worker->arena->heap;
    *library = (Library){
        .main = main, .edition = edition, .prefabs_by_name.heap = heap, .visited.heap = heap};
    LibraryReader reader = {library, loader, worker, {.heap = heap}, true};
    gather(&reader, &(FileChain){.document = main});
    for (size_t i = 0; i < with_count; i++) {
        const Document *document = loader.load(loader.context, with[i], (Place){0});
        reader.complete &= document != NULL;
        if (document) {
            refuse_objects(&reader, document, (Place){0});
            gather(&reader, &(FileChain){.document = document});
        }
    }
    return reader.complete;
}

bool library_include(Library *library, const Document *home, const Value *include, Loader loader,
                     Worker *worker) {
    LibraryReader reader = {library, loader, worker, {.heap = worker->arena->heap}, true};
    gather_includes(&reader, &(FileChain){.document = home}, include);
    return reader.complete;
}

const Str *library_nearest_prefab(const Library *library, const Str *name) {
    Suggestion suggestion = {.wanted = name->text};
    const Str *nearest = NULL;
    if (library->lacks_prefab) {
        *library->lacks_prefab = true; // the nearest may be one that was left out
    }
    for (size_t i = 0; i < library->prefabs.count; i++) {
        const Str *other = library->prefabs.items[i]->definition.name;
        nearest = suggest_offer(&suggestion, other->text) ? other : nearest;
    }
    return nearest;
}
