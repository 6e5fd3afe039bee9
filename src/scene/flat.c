// Turns the flat form of a scene, in which top-level objects name their parents by id, into a tree.
#include "diag/suggest.h"
#include "scene/reader.h"

enum { CYCLE_STEPS_SHOWN = 8, TREES_PER_BATCH = 16 };

// An object that takes part in linking: it is at the top level, has an id, or is above one with an
// id.
typedef struct LinkedObject {
    Node *node;            // just read and not yet shared, so it may still change
    uint32_t parent;       // an entry, or NONE
    uint32_t depth;        // 0 until it is known, and NONE while it is being worked out
    uint32_t new_children; // how many flat objects will be added to its children
    uint16_t height;       // a copy of the node's, which spares another pass over the nodes
    bool is_flat;          // it has a "parent" key, and is to be moved
} LinkedObject;

typedef struct ParentLinker {
    Worker *worker;
    Heap *scratch;
    ARRAY(LinkedObject) entries;
    uint32_t *by_id; // an entry's index plus one, by Str id
    uint32_t string_limit;
} ParentLinker;

// Adds entries for the node and for those of its descendants that lead to an id.
static void collect(ParentLinker *linker, const Node *node, uint32_t parent) {
    uint32_t index = (uint32_t)linker->entries.count;
    const NodeExtra *extra = node_extra(node);
    LinkedObject entry = {.node = (Node *)node,
                          .parent = parent,
                          .height = node->height,
                          .is_flat = parent == NONE && extra->parent_id};
    // This gives NONE for a parent that comes later in the file, which find_parent then finds.
    if (entry.is_flat) {
        entry.parent = linker->by_id[extra->parent_id->id] - 1;
    }
    array_push(linker->scratch, &linker->entries, entry);
    // The first object with an id keeps it. A repeat is reported when the scene is laid out.
    assert(!extra->id || extra->id->id < linker->string_limit);
    if (extra->id && !linker->by_id[extra->id->id]) {
        linker->by_id[extra->id->id] = index + 1;
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (node->children[i]->below & BELOW_ID) {
            collect(linker, node->children[i], index);
        }
    }
}

static uint32_t find_id(const ParentLinker *linker, const Str *id) {
    return id->id < linker->string_limit ? linker->by_id[id->id] - 1 : NONE;
}

static const char *name_of(const ParentLinker *linker, uint32_t entry) {
    const Node *node = linker->entries.items[entry].node;
    const Str *name = node_extra(node)->id ? node_extra(node)->id : node->name;
    return name ? name->text : "Object";
}

// Makes the node the subject of the last diagnostic. The node has no path yet, so its name is used.
static void set_last_subject(const ParentLinker *linker, const Node *node) {
    Diags *diags = linker->worker->diags;
    assert(diags->list.count > 0);
    Text path = {.heap = diags->arena->heap};
    path_add_name(&path, node->name ? node->name->text : "Object",
                  node->name ? node->name->length : strlen("Object"));
    diags->list.items[diags->list.count - 1].subject.path = text_keep(&path, diags->arena);
}

static void find_parent(ParentLinker *linker, LinkedObject *entry) {
    const NodeExtra *extra = entry->node->extra;
    const Str *id = extra->parent_id;
    entry->parent = find_id(linker, id);
    if (entry->parent == NONE && id->text[0] == '#') {
        id = intern_text(linker->worker->interner, id->text + 1);
        entry->parent = find_id(linker, id);
    }
    if (entry->parent != NONE) {
        return;
    }
    Diags *diags = linker->worker->diags;
    entry->is_flat = false;
    diag_add(diags, CODE_UNKNOWN_PARENT, extra->parent_place, "no object has the id \"%s\"",
             BRIEF(id));
    set_last_subject(linker, entry->node);
    Suggestion suggestion = {.wanted = id->text};
    for (size_t i = 0; suggest_affordable(diags) && i < MIN(linker->entries.count, 10000); i++) {
        const Str *other = node_extra(linker->entries.items[i].node)->id;
        if (other) {
            suggest_offer(&suggestion, other->text);
        }
    }
    if (!suggest_hint(&suggestion, diags)) {
        diag_hint(diags, "\"parent\" takes an \"id\", not a name");
    }
}

// Reports the cycle through `member`, and cuts it so that the rest can be checked.
static void break_cycle(ParentLinker *linker, uint32_t member) {
    LinkedObject *entries = linker->entries.items;
    while (!entries[member].is_flat) {
        member = entries[member].parent;
    }
    Text cycle = {.heap = linker->scratch};
    uint32_t at = member;
    for (int shown = 0; shown < CYCLE_STEPS_SHOWN && (shown == 0 || at != member);
         shown++, at = entries[at].parent) {
        text_format(&cycle, "%s -> ", BRIEF_TEXT(name_of(linker, at)));
    }
    diag_add(linker->worker->diags, CODE_PARENT_CYCLE, entries[member].node->extra->parent_place,
             "the parents form a cycle: %s%s%s", text_string(&cycle), at == member ? "" : "... -> ",
             BRIEF_TEXT(name_of(linker, member)));
    diag_hint(linker->worker->diags, "one of them must be at the top");
    set_last_subject(linker, entries[member].node);
    text_free(&cycle);
    entries[member].is_flat = false;
    entries[member].parent = NONE;
}

// Sets the depth of `start` and its ancestors. It walks up to an entry of known depth and then back
// down, so that each entry is visited once. Returns false, after a diagnostic, if the tree is too
// deep. `ancestors` is working space.
static bool measure_depth(ParentLinker *linker, uint32_t start, Indices *ancestors) {
    LinkedObject *entries = linker->entries.items;
    uint32_t at = start;
    for (ancestors->count = 0; at != NONE && entries[at].depth == 0; at = entries[at].parent) {
        entries[at].depth = NONE;
        array_push(linker->scratch, ancestors, at);
    }
    if (at != NONE && entries[at].depth == NONE) {
        break_cycle(linker, at);
        for (size_t i = 0; i < ancestors->count; i++) {
            entries[ancestors->items[i]].depth = 0;
        }
        return measure_depth(linker, start, ancestors);
    }
    for (uint32_t depth = at == NONE ? 0 : entries[at].depth; ancestors->count;) {
        LinkedObject *entry = &entries[ancestors->items[--ancestors->count]];
        entry->depth = ++depth;
        if (depth + entry->height - 1 > MAX_TREE_DEPTH) {
            report_too_deep(entry->node->place, linker->worker->diags);
            return false;
        }
    }
    return true;
}

static void move_under_parents(ParentLinker *linker, Node *top) {
    LinkedObject *entries = linker->entries.items;
    for (size_t i = 0; i < linker->entries.count; i++) {
        if (entries[i].is_flat) {
            entries[entries[i].parent].new_children++;
        }
    }
    top->child_count = 0;
    for (size_t i = 0; i < linker->entries.count; i++) {
        if (entries[i].parent != NONE && !entries[i].is_flat) {
            continue;
        }
        LinkedObject *above = entries[i].is_flat ? &entries[entries[i].parent] : NULL;
        Node *parent = above ? above->node : top;
        // A parent's list is enlarged once, when the first of its new children arrives.
        if (above && above->new_children) {
            const Node **children =
                arena_alloc(linker->worker->arena,
                            ((size_t)parent->child_count + above->new_children) * sizeof *children);
            for (uint32_t j = 0; j < parent->child_count; j++) {
                children[j] = parent->children[j];
            }
            parent->children = children;
            above->new_children = 0;
        }
        parent->children[parent->child_count++] = entries[i].node;
    }
}

// Recomputes the totals of the nodes that may have gained descendants, from the bottom up.
static void update_totals(const Node *node) {
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (node->children[i]->child_count && (node->children[i]->below & BELOW_ID)) {
            update_totals(node->children[i]);
        }
    }
    node_total((Node *)node);
}

static void update_totals_of_batch(void *context, size_t batch, unsigned thread) {
    const Node *top = context;
    (void)thread;
    for (size_t i = batch * TREES_PER_BATCH;
         i < MIN((batch + 1) * TREES_PER_BATCH, top->child_count); i++) {
        update_totals(top->children[i]);
    }
}

bool link_flat_objects(Node *top, const Workers *workers, Heap *scratch) {
    Worker main_worker = workers_main(workers);
    uint32_t string_limit = strings_id_limit(workers->strings);
    bool any = false;
    for (uint32_t i = 0; i < top->child_count && !any; i++) {
        any = node_extra(top->children[i])->parent_id != NULL;
    }
    if (!any) {
        return true;
    }
    ParentLinker linker = {.worker = &main_worker,
                           .scratch = scratch,
                           .by_id = HEAP_NEW(scratch, uint32_t, string_limit),
                           .string_limit = string_limit};
    array_reserve(scratch, &linker.entries, top->child_count);
    for (uint32_t i = 0; i < top->child_count; i++) {
        node_prefetch(top->children[MIN(i + 24, top->child_count - 1)]);
        __builtin_prefetch(top->children[MIN(i + 12, top->child_count - 1)]->extra);
        collect(&linker, top->children[i], NONE);
    }
    for (size_t i = 0; i < linker.entries.count; i++) {
        if (linker.entries.items[i].is_flat && linker.entries.items[i].parent == NONE) {
            find_parent(&linker, &linker.entries.items[i]);
        }
    }
    Indices ancestors = {0};
    for (uint32_t i = 0; i < linker.entries.count; i++) {
        if (!measure_depth(&linker, i, &ancestors)) {
            return false;
        }
    }
    move_under_parents(&linker, top);
    pool_run(workers->pool, (top->child_count + TREES_PER_BATCH - 1) / TREES_PER_BATCH,
             update_totals_of_batch, top);
    return true;
}
