#include "scene/diag_paths.h"

#include "scene/reader.h"

// A walk over a document, which builds a tree of only the objects that have diagnostics and their
// ancestors. The diagnostics then point into that tree.
typedef struct PathSearch {
    const Blames *node_diags;
    const Library *library;
    Diags *diags;
    const Str *unnamed; // the name of an object that has none
    Tree *tree;
    Indices parents;
    ARRAY(Label) labels;
    Map seen;
} PathSearch;

void blame_add(Blames *node_diags, size_t diag, const Node *node) {
    NodeDiag entry = {.diag = diag,
                      .earlier = map_index(&node_diags->last_by_node, (uintptr_t)node)};
    map_insert(&node_diags->last_by_node, (uintptr_t)node, NULL)->index = node_diags->all.count;
    array_push(node_diags->last_by_node.heap, &node_diags->all, entry);
}

// Makes `index` the subject of the diagnostics about the node, its overrides and, if asked, its
// descendants. Returns whether there were any.
static bool set_subjects(PathSearch *search, const Node *node, uint32_t index, bool with_children) {
    const Blames *node_diags = search->node_diags;
    const NodeExtra *extra = node_extra(node);
    uint32_t last = map_index(&node_diags->last_by_node, (uintptr_t)node);
    bool any = last != NONE;
    for (uint32_t i = last; i != NONE; i = node_diags->all.items[i].earlier) {
        assert(node_diags->all.items[i].diag < search->diags->list.count);
        search->diags->list.items[node_diags->all.items[i].diag].subject =
            (Subject){.tree = search->tree, .index = index};
    }
    for (uint32_t i = 0; i < extra->override_count; i++) {
        const Node *patch = extra->overrides[i].patch;
        any |= patch && set_subjects(search, patch, index, true);
    }
    for (uint32_t i = 0; with_children && i < node->child_count; i++) {
        any |= set_subjects(search, node->children[i], index, true);
    }
    return any;
}

static const Str *name_of(const PathSearch *search, const Node *node) {
    const Str *key = node_extra(node)->prefab;
    if (node->name || !key) {
        return node->name ? node->name : search->unnamed;
    }
    const Prefab *prefab = search->library ? library_prefab(search->library, key) : NULL;
    return prefab && prefab->root ? prefab->root->name : key;
}

static bool search_children(PathSearch *search, const Node *parent, uint32_t parent_index);

// Adds the node to the tree, and takes it out again if there is no diagnostic at or below it.
// Returns whether it stayed.
static bool search_node(PathSearch *search, const Node *node, Label label, uint32_t parent_index) {
    uint32_t index = (uint32_t)search->parents.count;
    array_push(search->diags->arena->heap, &search->parents, parent_index);
    array_push(search->diags->arena->heap, &search->labels, label);
    bool any = set_subjects(search, node, index, false);
    any |= node->child_count && search_children(search, node, index);
    if (!any) {
        search->parents.count = search->labels.count = index;
    }
    return any;
}

static bool search_children(PathSearch *search, const Node *parent, uint32_t parent_index) {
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

void blame_give_paths(const Blames *node_diags, const Document *document, const Library *library,
                      Interner *interner, Diags *diags) {
    if (node_diags->all.count == 0) {
        return;
    }
    PathSearch search = {.node_diags = node_diags,
                         .library = library,
                         .diags = diags,
                         .unnamed = intern_text(interner, "Object"),
                         .tree = NEW(diags->arena, Tree),
                         .seen.heap = node_diags->last_by_node.heap};
    search_children(&search, document->top, NONE);
    for (size_t i = 0; i < document->prefabs.count; i++) {
        const PrefabDefinition *prefab = &document->prefabs.items[i];
        search_node(&search, prefab->root,
                    (Label){.name = prefab->name, .ordinal = 1, .mark = MARK_PREFAB}, NONE);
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
    Blames node_diags = {.last_by_node.heap = reader->scratch};
    for (size_t i = 0; i < reader->blamed.count; i++) {
        if (reader->blamed.items[i]) {
            blame_add(&node_diags, reader->first_diag + i, reader->blamed.items[i]);
        }
    }
    blame_give_paths(&node_diags, document, NULL, reader->scanner.interner, reader->scanner.diags);
}
