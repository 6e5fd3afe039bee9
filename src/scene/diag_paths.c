#include "scene/diag_paths.h"

#include "scene/reader.h"

// Builds a tree of just the objects that have faults, and their ancestors.
typedef struct Search {
    const Blames *blames;
    const Library *library;
    Diags *diags;
    const Str *unnamed;
    Tree *tree;
    Indices parents;
    ARRAY(Label) labels;
    Map seen;
} Search;

void blame_add(Blames *blames, size_t diag, const Node *node) {
    Blame blame = {diag, map_index(&blames->last_by_node, (uintptr_t)node)};
    map_insert(&blames->last_by_node, (uintptr_t)node, NULL)->index = blames->all.count;
    array_push(blames->last_by_node.heap, &blames->all, blame);
}

// True if the node or one of its overrides has faults.
static bool claim_faults(Search *search, const Node *node, uint32_t index, bool with_children) {
    const Blames *blames = search->blames;
    const NodeExtra *extra = node_extra(node);
    uint32_t last = map_index(&blames->last_by_node, (uintptr_t)node);
    bool any = last != NONE;
    for (uint32_t i = last; i != NONE; i = blames->all.items[i].earlier) {
        search->diags->list.items[blames->all.items[i].diag].subject =
            (Subject){.tree = search->tree, .index = index};
    }
    for (uint32_t i = 0; i < extra->override_count; i++) {
        const Node *patch = extra->overrides[i].patch;
        any |= patch && claim_faults(search, patch, index, true);
    }
    for (uint32_t i = 0; with_children && i < node->child_count; i++) {
        any |= claim_faults(search, node->children[i], index, true);
    }
    return any;
}

static const Str *name_of(const Search *search, const Node *node) {
    const Str *key = node_extra(node)->prefab;
    if (node->name || !key) {
        return node->name ? node->name : search->unnamed;
    }
    const Prefab *prefab = search->library ? library_prefab(search->library, key) : NULL;
    return prefab && prefab->root ? prefab->root->name : key;
}

static bool search_family(Search *search, const Node *parent, uint32_t parent_index);

static bool search_node(Search *search, const Node *node, Label label, uint32_t parent_index) {
    uint32_t index = (uint32_t)search->parents.count;
    array_push(search->diags->arena->heap, &search->parents, parent_index);
    array_push(search->diags->arena->heap, &search->labels, label);
    bool any = claim_faults(search, node, index, false);
    any |= node->child_count && search_family(search, node, index);
    if (!any) {
        search->parents.count = search->labels.count = index;
    }
    return any;
}

static bool search_family(Search *search, const Node *parent, uint32_t parent_index) {
    Label *labels = HEAP_NEW(search->seen.heap, Label, parent->child_count);
    for (uint32_t i = 0; i < parent->child_count; i++) {
        labels[i].name = name_of(search, parent->children[i]);
    }
    labels_number(labels, parent->child_count, &search->seen);
    bool any = false;
    for (uint32_t i = 0; i < parent->child_count; i++) {
        any |= search_node(search, parent->children[i], labels[i], parent_index);
    }
    heap_free(search->seen.heap, labels);
    return any;
}

void blame_give_paths(const Blames *blames, const Document *document, const Library *library,
                      Interner *interner, Diags *diags) {
    if (blames->all.count == 0) {
        return;
    }
    Search search = {.blames = blames,
                     .library = library,
                     .diags = diags,
                     .unnamed = intern_text(interner, "Object"),
                     .tree = NEW(diags->arena, Tree),
                     .seen.heap = blames->last_by_node.heap};
    search_family(&search, document->top, NONE);
    for (size_t i = 0; i < document->prefabs.count; i++) {
        const PrefabDefinition *prefab = &document->prefabs.items[i];
        search_node(&search, prefab->root, (Label){prefab->name, 1, MARK_PREFAB}, NONE);
    }
    *search.tree = (Tree){.count = (uint32_t)search.parents.count,
                          .parents = search.parents.items,
                          .labels = search.labels.items};
}

void reader_blame(Reader *reader, Node *node) {
    if (reader->scanner.guessing) {
        scan_stop(&reader->scanner);
        return;
    }
    while (reader->first_diag + reader->blamed.count < reader->scanner.diags->list.count) {
        array_push(reader->scratch, &reader->blamed, node);
    }
}

void reader_add_paths(Reader *reader, const Document *document) {
    Blames blames = {.last_by_node.heap = reader->scratch};
    for (size_t i = 0; i < reader->blamed.count; i++) {
        if (reader->blamed.items[i]) {
            blame_add(&blames, reader->first_diag + i, reader->blamed.items[i]);
        }
    }
    blame_give_paths(&blames, document, NULL, reader->scanner.interner, reader->scanner.diags);
}
