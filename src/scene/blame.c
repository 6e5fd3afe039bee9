// An object's path is not known while it is being read: its name, or its parent's, may come later.
// So the reader notes which object each diagnostic is about, and paths are filled in at the end.
#include "scene/reader.h"

// A tree of just the objects that have faults, and their ancestors.
typedef struct Faulty {
    Arena *arena;
    const Str *unnamed;
    Map seen, index_of;
    Indices parents;
    ARRAY(Label) labels;
} Faulty;

void reader_blame(Reader *reader, Node *node) {
    if (reader->scanner.guessing) {
        scan_stop(&reader->scanner);
        return;
    }
    while (reader->first_diag + reader->blamed.count < reader->scanner.diags->list.count) {
        array_push(reader->scratch, &reader->blamed, node);
    }
    if (node) {
        node->below |= BELOW_FAULT;
    }
}

static void add_family(Faulty *faulty, const Node *parent, uint32_t parent_index);

static void add_node(Faulty *faulty, const Node *node, Label label, uint32_t parent_index) {
    uint32_t index = (uint32_t)faulty->parents.count;
    array_push(faulty->arena->heap, &faulty->parents, parent_index);
    array_push(faulty->arena->heap, &faulty->labels, label);
    map_insert(&faulty->index_of, (uintptr_t)node, NULL)->index = index;
    add_family(faulty, node, index);
}

static void add_family(Faulty *faulty, const Node *parent, uint32_t parent_index) {
    Label *labels = HEAP_NEW(faulty->seen.heap, Label, parent->child_count);
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const Node *child = parent->children[i];
        const Str *prefab = node_extra(child)->prefab;
        labels[i].name = child->name ? child->name : prefab ? prefab : faulty->unnamed;
    }
    labels_number(labels, parent->child_count, &faulty->seen);
    for (uint32_t i = 0; i < parent->child_count; i++) {
        if (parent->children[i]->below & BELOW_FAULT) {
            add_node(faulty, parent->children[i], labels[i], parent_index);
        }
    }
    heap_free(faulty->seen.heap, labels);
}

void reader_add_paths(Reader *reader, const Document *document) {
    if (reader->blamed.count == 0) {
        return;
    }
    Diags *diags = reader->scanner.diags;
    Faulty faulty = {.arena = diags->arena,
                     .unnamed = intern_text(reader->scanner.interner, "Object"),
                     .seen.heap = reader->scratch,
                     .index_of.heap = reader->scratch};
    add_family(&faulty, document->top, NONE);
    for (size_t i = 0; i < document->prefabs.count; i++) {
        const PrefabDefinition *prefab = &document->prefabs.items[i];
        if (prefab->root->below & BELOW_FAULT) {
            add_node(&faulty, prefab->root, (Label){prefab->name, 1, MARK_PREFAB}, NONE);
        }
    }
    Tree *tree = NEW(diags->arena, Tree);
    *tree = (Tree){.count = (uint32_t)faulty.parents.count,
                   .parents = faulty.parents.items,
                   .labels = faulty.labels.items};
    for (size_t i = 0; i < reader->blamed.count; i++) {
        uint32_t index = map_index(&faulty.index_of, (uintptr_t)reader->blamed.items[i]);
        if (index != NONE) {
            diags->list.items[reader->first_diag + i].subject =
                (Subject){.tree = tree, .index = index};
        }
    }
}
