#include "scene/library_index.h"

#include "scene/prefab.h"

// The fewest files and prefabs, together, that are worth an index.
enum { FEWEST_ENTRIES = 16 };

struct LibraryIndex {
    Library whole;
    // What no scene may leave out, in the order of `whole`.
    ARRAY(const Document *) required_documents;
    ARRAY(const Prefab *) required_prefabs;
    Map sources;    // has the number of each document's source
    uint32_t depth; // of the longest chain of files
    uint64_t objects;
};

// An index that a library has drawn on.
typedef struct IndexUse {
    const LibraryIndex *index;
    const Document *included; // the job's own copy of the indexed file
    uint32_t first_rank;
} IndexUse;

// Passes each request on to another loader, and notes which files had findings.
typedef struct NotingLoader {
    Loader inner;
    const Diags *diags;
    Map with_findings; // documents, by address
} NotingLoader;

typedef struct PrefabAdder {
    Library *library;
    Loader loader;
    Worker *worker;
    Text scratch;
} PrefabAdder;

// ---- Making an index

static const Document *load_and_note(void *context, const char *path, Place named_at) {
    NotingLoader *loader = context;
    size_t before = loader->diags->list.count;
    const Document *document = loader->inner.load(loader->inner.context, path, named_at);
    if (loader->diags->list.count > before) {
        map_insert(&loader->with_findings, (uintptr_t)document, NULL);
    }
    return document;
}

static bool has_definitions(const Document *document) {
    return document->types || document->bakers || document->systems || document->checks ||
           document->targets || document->streaming || document->profiles || document->is_script;
}

// Whether expanding the prefab can lead to a note, used or not: about properties that name no
// component, or about the meshes of a model that it holds. `known` has the answers so far.
static bool may_cause_note(const Prefab *prefab, Map *known) {
    const MapValue *answer = map_find(known, prefab->rank);
    if (answer) {
        return answer->index;
    }
    bool may = (prefab->definition.root->below | (prefab->file ? prefab->file->top->below : 0)) &
               BELOW_PROPERTIES;
    for (size_t i = 0; i < prefab->holds.count && !may; i++) {
        const Prefab *held = prefab->holds.items[i];
        may = (held->file && held->file->mesh_names.count) || may_cause_note(held, known);
    }
    map_insert(known, prefab->rank, NULL)->index = may;
    return may;
}

// False if a Unity file is among them: such files define one another's prefabs.
static bool list_documents(LibraryIndex *index, const Map *with_findings, Heap *heap) {
    const Library *whole = &index->whole;
    for (size_t i = 0; i < whole->documents.count; i++) {
        const Document *document = whole->documents.items[i];
        const FileChain *chain = library_chain(whole, document);
        if (document->is_unity) {
            return false;
        }
        map_insert(&index->sources, document->source->number, NULL);
        index->depth = MAX(index->depth, MAX(chain->include_depth, chain->prefab_depth));
        if (document == whole->main || has_definitions(document) ||
            map_find(with_findings, (uintptr_t)document)) {
            array_push(heap, &index->required_documents, document);
        }
    }
    return true;
}

static void list_prefabs(LibraryIndex *index, Heap *heap) {
    Map known = {.heap = heap};
    for (size_t i = 0; i < index->whole.prefabs.count; i++) {
        const Prefab *prefab = index->whole.prefabs.items[i];
        index->objects += prefab->root->size;
        if (prefab_is_exported(prefab) || may_cause_note(prefab, &known)) {
            array_push(heap, &index->required_prefabs, prefab);
        }
    }
    map_clear(&known);
}

const LibraryIndex *library_index_create(const Document *included, const Edition *edition,
                                         Loader loader, const Workers *workers) {
    Heap *heap = workers->heap;
    LibraryIndex *index = HEAP_NEW(heap, LibraryIndex, 1);
    index->sources.heap = heap;
    Library *whole = &index->whole;
    NotingLoader noting = {loader, workers->diags, {.heap = heap}};
    Diags faults = {.arena = workers->diags->arena};
    Workers alone = *workers;
    alone.diags = &faults;
    Worker worker = workers_main(&alone);
    bool is_complete = library_gather(whole, included, edition, NULL, 0,
                                      (Loader){.load = load_and_note, .context = &noting}, &worker);
    if (!is_complete || whole->documents.count + whole->prefabs.count < FEWEST_ENTRIES ||
        !list_documents(index, &noting.with_findings, heap)) {
        return NULL;
    }
    PropertyReader properties = properties_start(worker);
    if (!prefabs_expand(whole, &properties, &alone) || faults.list.count) {
        return NULL;
    }
    list_prefabs(index, heap);
    return index;
}

// ---- Using one

// The job's own copy of a file of the index, reached by the same names. Null if it has gone since.
static const Document *load_by_chain(const PrefabAdder *adder, const IndexUse *use,
                                     const FileChain *chain) {
    if (!chain->outer) {
        return use->included;
    }
    const Document *outer = load_by_chain(adder, use, chain->outer);
    if (!outer) {
        return NULL;
    }
    const char *path = file_beside(adder->worker->arena, outer->source->path, chain->name->text);
    return adder->loader.load(adder->loader.context, path, (Place){0});
}

static const Document *add_document(const PrefabAdder *adder, const IndexUse *use,
                                    const Document *indexed) {
    Library *library = adder->library;
    const Document *own = load_by_chain(adder, use, library_chain(&use->index->whole, indexed));
    bool is_new = false;
    if (own && own->source->number == indexed->source->number) {
        map_insert(&library->visited, (uintptr_t)own, &is_new);
    } else {
        *library->lacks_prefab = true;
    }
    if (is_new) {
        array_push(library->visited.heap, &library->documents, own);
    }
    return own;
}

// A prefab that the scene has reached by another way is there already.
static void add_prefab(const PrefabAdder *adder, const IndexUse *use, const Prefab *indexed) {
    Library *library = adder->library;
    if (map_find(&library->prefabs_by_name, indexed->definition.name->id)) {
        return;
    }
    Prefab *prefab = NEW(adder->worker->arena, Prefab);
    *prefab = (Prefab){.definition = indexed->definition,
                       .home = add_document(adder, use, indexed->home),
                       .rank = use->first_rank + indexed->rank};
    prefab->file = indexed->file ? add_document(adder, use, indexed->file) : NULL;
    library->objects_left_out -= indexed->root->size;
    library_add_prefab(library, prefab);
}

// A prefab's file may include the library that it is part of. The library is then gathered in
// another order than it was on its own, which matters if that file brings anything else.
static bool changes_order(const LibraryIndex *index, const FileChain *outer) {
    for (; outer; outer = outer->outer) {
        const Document *document = outer->document;
        bool has_more_includes = document->include && document->include->kind == VALUE_ARRAY &&
                                 document->include->count > 1;
        if (document->source && map_find(&index->sources, document->source->number) &&
            (document->prefabs.count || has_more_includes || has_definitions(document))) {
            return true;
        }
    }
    return false;
}

bool library_add_indexed(Library *library, const LibraryIndex *index, const FileChain *chain,
                         Loader loader, Worker *worker) {
    if (MAX(chain->include_depth, chain->prefab_depth) + index->depth >= MAX_FILE_NESTING ||
        changes_order(index, chain->outer)) {
        return false;
    }
    if (!library->lacks_prefab) {
        library->lacks_prefab = HEAP_NEW(library->visited.heap, atomic_bool, 1);
    }
    IndexUse use = {index, chain->document, library->next_rank};
    array_push(library->visited.heap, &library->index_uses, use);
    library->next_rank += (uint32_t)index->whole.prefabs.count;
    library->has_prefab_files |= index->whole.has_prefab_files;
    library->objects_left_out += index->objects;
    PrefabAdder adder = {.library = library, .loader = loader, .worker = worker};
    for (size_t i = 0; i < index->required_documents.count; i++) {
        add_document(&adder, &use, index->required_documents.items[i]);
    }
    for (size_t i = 0; i < index->required_prefabs.count; i++) {
        add_prefab(&adder, &use, index->required_prefabs.items[i]);
    }
    return true;
}

void library_note_absent_prefab(const Library *library, const Str *name) {
    for (size_t i = 0; i < library->index_uses.count; i++) {
        if (library_prefab(&library->index_uses.items[i].index->whole, name)) {
            *library->lacks_prefab = true;
        }
    }
}

// ---- Finding the prefabs that a scene names

static void add_by_name(const PrefabAdder *adder, const Str *name) {
    for (size_t i = 0; i < adder->library->index_uses.count; i++) {
        const IndexUse *use = &adder->library->index_uses.items[i];
        const Prefab *indexed = library_prefab(&use->index->whole, name);
        if (indexed) {
            add_prefab(adder, use, indexed);
        }
    }
}

// Which strings are references depends on the types, so any that starts with @ is taken for one.
static void add_named_in_value(PrefabAdder *adder, const Value *value) {
    if (value && value->kind == VALUE_STRING && value->string->text[0] == '@') {
        const char *path = value->string->text;
        add_by_name(adder, intern_text(adder->worker->interner, path + 1));
        PathStep step;
        if (path_next(&path, adder->worker->interner, &adder->scratch, &step)) {
            add_by_name(adder, step.label.name);
        }
    }
    for (uint32_t i = 0; value && value_has_items(value) && i < value->count; i++) {
        add_named_in_value(adder, &value->items[i]);
    }
}

static void add_named_in_tree(PrefabAdder *adder, const Node *node) {
    const NodeExtra *extra = node_extra(node);
    if (extra->prefab) {
        add_by_name(adder, extra->prefab);
    }
    add_named_in_value(adder, extra->properties);
    for (uint32_t i = 0; i < node->component_count; i++) {
        add_named_in_value(adder, &node->components[i]);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        add_named_in_tree(adder, node->children[i]);
    }
    for (uint32_t i = 0; i < extra->override_count; i++) {
        if (extra->overrides[i].patch) {
            add_named_in_tree(adder, extra->overrides[i].patch);
        }
    }
}

// Whether they give one name to two prefabs. One of the two may be left out, and go unreported.
static bool have_clashing_names(const Library *a, const Library *b) {
    if (a->prefabs.count > b->prefabs.count) {
        return have_clashing_names(b, a);
    }
    for (size_t i = 0; i < a->prefabs.count; i++) {
        const PrefabDefinition *one = &a->prefabs.items[i]->definition;
        const Prefab *other = map_pointer(&b->prefabs_by_name, one->name->id);
        if (other && other->definition.root != one->root) {
            return true;
        }
    }
    return false;
}

static int by_rank(const void *a, const void *b) {
    return compare_u64((*(Prefab *const *)a)->rank, (*(Prefab *const *)b)->rank);
}

void library_add_named_prefabs(Library *library, Loader loader, Worker *worker) {
    if (library->index_uses.count == 0) {
        return;
    }
    for (size_t i = 0; i < library->index_uses.count; i++) {
        const Library *whole = &library->index_uses.items[i].index->whole;
        bool clashes = have_clashing_names(library, whole);
        for (size_t j = 0; j < i; j++) {
            clashes |= have_clashing_names(&library->index_uses.items[j].index->whole, whole);
        }
        *library->lacks_prefab = *library->lacks_prefab || clashes;
    }
    PrefabAdder adder = {library, loader, worker, {.heap = worker->arena->heap}};
    add_named_in_tree(&adder, library->main->top);
    for (size_t i = 0; i < library->documents.count; i++) {
        const Document *document = library->documents.items[i];
        add_named_in_value(&adder, document->types);
        add_named_in_value(&adder, document->bakers);
        add_named_in_value(&adder, document->systems);
    }
    for (size_t i = 0; i < library->prefabs.count; i++) { // which grows on the way
        const Prefab *prefab = library->prefabs.items[i];
        add_named_in_tree(&adder, prefab->definition.root);
        if (prefab->file) {
            add_named_in_tree(&adder, prefab->file->top);
        }
    }
    array_sort(&library->prefabs, by_rank);
    text_free(&adder.scratch);
}
