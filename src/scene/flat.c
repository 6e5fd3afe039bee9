// The flat form: top-level objects that name their parent by id.
#include "diag/suggest.h"
#include "scene/reader.h"

enum { CYCLE_STEPS_SHOWN = 8, BATCH_TREES = 16 };

// A top-level object, or one with an id in or below it.
typedef struct Entry {
    Node *node; // just read and not yet shared, so it may still change
    uint32_t parent;
    uint32_t depth;  // 0 until it is known, and NONE while it is being worked out
    uint32_t gained; // children
    uint16_t height; // the node's as written, kept here to spare another pass over the nodes
    bool flat;
} Entry;

typedef struct Linker {
    Worker *worker;
    Heap *scratch;
    ARRAY(Entry) entries;
    uint32_t *by_id; // an entry's index plus one, by Str id
    uint32_t string_limit;
} Linker;

static void collect(Linker *linker, const Node *node, uint32_t parent) {
    uint32_t index = (uint32_t)linker->entries.count;
    const NodeExtra *extra = node_extra(node);
    Entry entry = {(Node *)node, parent, .height = node->height,
                   .flat = parent == NONE && extra->parent_id};
    if (entry.flat) { // a parent that comes later is found later
        entry.parent = linker->by_id[extra->parent_id->id] - 1;
    }
    array_push(linker->scratch, &linker->entries, entry);
    if (extra->id &&
        !linker->by_id[extra->id->id]) { // a repeat is reported when the scene is laid out
        linker->by_id[extra->id->id] = index + 1;
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (node->children[i]->below & BELOW_ID) {
            collect(linker, node->children[i], index);
        }
    }
}

static uint32_t find_id(const Linker *linker, const Str *id) {
    return id->id < linker->string_limit ? linker->by_id[id->id] - 1 : NONE;
}

static const char *name_of(const Linker *linker, uint32_t entry) {
    const Node *node = linker->entries.items[entry].node;
    const Str *name = node_extra(node)->id ? node_extra(node)->id : node->name;
    return name ? name->text : "Object";
}

static void blame(const Linker *linker, const Node *node) {
    Diags *diags = linker->worker->diags;
    Text path = {.heap = diags->arena->heap};
    path_add_name(&path, node->name ? node->name->text : "Object",
                  node->name ? node->name->length : strlen("Object"));
    diags->list.items[diags->list.count - 1].subject.path = text_keep(&path, diags->arena);
}

static void find_parent(Linker *linker, Entry *entry) {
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
    entry->flat = false;
    diag_add(diags, CODE_UNKNOWN_PARENT, extra->parent_place, "no object has the id \"%s\"",
             BRIEF(id));
    blame(linker, entry->node);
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
static void break_cycle(Linker *linker, uint32_t member) {
    Entry *entries = linker->entries.items;
    while (!entries[member].flat) {
        member = entries[member].parent;
    }
    Text chain = {.heap = linker->scratch};
    uint32_t at = member;
    for (int shown = 0; shown < CYCLE_STEPS_SHOWN && (shown == 0 || at != member);
         shown++, at = entries[at].parent) {
        text_format(&chain, "%s -> ", BRIEF_TEXT(name_of(linker, at)));
    }
    diag_add(linker->worker->diags, CODE_PARENT_CYCLE, entries[member].node->extra->parent_place,
             "the parents form a cycle: %s%s%s", text_string(&chain), at == member ? "" : "... -> ",
             BRIEF_TEXT(name_of(linker, member)));
    diag_hint(linker->worker->diags, "one of them must be at the top");
    blame(linker, entries[member].node);
    text_free(&chain);
    entries[member].flat = false;
    entries[member].parent = NONE;
}

// Walks up to an entry of known depth and then back down, so each is visited once.
static bool measure_depth(Linker *linker, uint32_t start, Indices *instance_chain) {
    Entry *entries = linker->entries.items;
    uint32_t at = start;
    for (instance_chain->count = 0; at != NONE && entries[at].depth == 0; at = entries[at].parent) {
        entries[at].depth = NONE;
        array_push(linker->scratch, instance_chain, at);
    }
    if (at != NONE && entries[at].depth == NONE) {
        break_cycle(linker, at);
        for (size_t i = 0; i < instance_chain->count; i++) {
            entries[instance_chain->items[i]].depth = 0;
        }
        return measure_depth(linker, start, instance_chain);
    }
    for (uint32_t depth = at == NONE ? 0 : entries[at].depth; instance_chain->count;) {
        Entry *entry = &entries[instance_chain->items[--instance_chain->count]];
        entry->depth = ++depth;
        if (depth + entry->height - 1 > MAX_TREE_DEPTH) {
            report_too_deep(entry->node->place, linker->worker->diags);
            return false;
        }
    }
    return true;
}

static void move_under_parents(Linker *linker, Node *top) {
    Entry *entries = linker->entries.items;
    for (size_t i = 0; i < linker->entries.count; i++) {
        if (entries[i].flat) {
            entries[entries[i].parent].gained++;
        }
    }
    top->child_count = 0;
    for (size_t i = 0; i < linker->entries.count; i++) {
        if (entries[i].parent != NONE && !entries[i].flat) {
            continue;
        }
        Entry *above = entries[i].flat ? &entries[entries[i].parent] : NULL;
        Node *parent = above ? above->node : top;
        if (above && above->gained) {
            const Node **children =
                arena_alloc(linker->worker->arena,
                            ((size_t)parent->child_count + above->gained) * sizeof *children);
            for (uint32_t j = 0; j < parent->child_count; j++) {
                children[j] = parent->children[j];
            }
            parent->children = children;
            above->gained = 0;
        }
        parent->children[parent->child_count++] = entries[i].node;
    }
}

static void total_again(const Node *node) {
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (node->children[i]->child_count && (node->children[i]->below & BELOW_ID)) {
            total_again(node->children[i]);
        }
    }
    node_total((Node *)node);
}

static void total_batch(void *context, size_t batch, unsigned thread) {
    const Node *top = context;
    (void)thread;
    for (size_t i = batch * BATCH_TREES; i < MIN((batch + 1) * BATCH_TREES, top->child_count);
         i++) {
        total_again(top->children[i]);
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
    Linker linker = {&main_worker, scratch, .by_id = HEAP_NEW(scratch, uint32_t, string_limit),
                     .string_limit = string_limit};
    array_reserve(scratch, &linker.entries, top->child_count);
    for (uint32_t i = 0; i < top->child_count; i++) {
        node_prefetch(top->children[MIN(i + 24, top->child_count - 1)]);
        __builtin_prefetch(top->children[MIN(i + 12, top->child_count - 1)]->extra);
        collect(&linker, top->children[i], NONE);
    }
    for (size_t i = 0; i < linker.entries.count; i++) {
        if (linker.entries.items[i].flat && linker.entries.items[i].parent == NONE) {
            find_parent(&linker, &linker.entries.items[i]);
        }
    }
    Indices instance_chain = {0};
    for (uint32_t i = 0; i < linker.entries.count; i++) {
        if (!measure_depth(&linker, i, &instance_chain)) {
            return false;
        }
    }
    move_under_parents(&linker, top);
    pool_run(workers->pool, (top->child_count + BATCH_TREES - 1) / BATCH_TREES, total_batch, top);
    return true;
}
