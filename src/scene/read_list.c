// A list of objects, some of which another thread may have read already.
#include "scene/reader.h"

// How much of a mapped file is read before it is given back.
#define RELEASE_BYTES ((size_t)8 << 20)

// Takes over the objects that start here, if another thread has read them.
static bool adopt_run(Reader *reader, uint32_t depth) {
    Scanner *scanner = &reader->scanner;
    size_t offset = (size_t)(scanner->at - scanner->source->text);
    if (offset - reader->released > RELEASE_BYTES) {
        file_done_with(&scanner->source->file, reader->released, offset - reader->released);
        reader->released = offset;
    }
    while (reader->next_run < reader->runs.count &&
           reader->runs.items[reader->next_run].start < offset) {
        reader->next_run++;
    }
    const Run *run =
        reader->next_run < reader->runs.count ? &reader->runs.items[reader->next_run] : NULL;
    if (!run || run->start != offset || depth + run->height - 1 > MAX_TREE_DEPTH) {
        return false;
    }
    array_reserve(reader->scratch, &reader->siblings, reader->siblings.count + run->count);
    memcpy((void *)(reader->siblings.items + reader->siblings.count), (const void *)run->nodes,
           run->count * sizeof *run->nodes);
    reader->siblings.count += run->count;
    scanner->at = scanner->source->text + run->end;
    return true;
}

static void keep_run(Reader *reader, const Node *parent, uint32_t end) {
    Run run = {parent->children[0]->place.offset, end, parent->children, parent->child_count, 0};
    for (uint32_t i = 0; i < run.count; i++) {
        run.height = MAX(run.height, run.nodes[i]->height);
    }
    array_push(reader->scratch, &reader->runs, run);
}

void read_children(Reader *reader, Node *parent, uint32_t depth) {
    Scanner *scanner = &reader->scanner;
    size_t base = reader->siblings.count;
    uint32_t end = 0;
    for (bool first = true; scan_next(scanner, ']', first); first = false) {
        if (scanner->guessing && scanner->at >= scanner->limit) {
            scan_stop(scanner);
        } else if (scanner->guessing || !adopt_run(reader, depth)) {
            const Node *child = read_node(reader, ROLE_OBJECT, depth);
            blame_new_faults(reader, parent);
            if (child && !(scanner->guessing && scanner->failed)) {
                array_push(reader->scratch, &reader->siblings, child);
                end = scan_place(scanner).offset;
            }
        }
    }
    parent->child_count = (uint32_t)(reader->siblings.count - base);
    reader->siblings.count = base;
    if (parent->child_count == 0) {
        return;
    }
    parent->children = arena_copy(scanner->arena, (const void *)(reader->siblings.items + base),
                                  parent->child_count * sizeof(Node *));
    if (scanner->guessing && (scanner->failed || depth == 1)) {
        keep_run(reader, parent, end);
    }
    for (uint32_t i = 0; depth > 1 && i < parent->child_count; i++) {
        const NodeExtra *extra = parent->children[i]->extra;
        if (extra && extra->parent_id) {
            report_misplaced(scanner->diags, extra->parent_place,
                             "only a top-level object may have \"parent\"",
                             "move it to the top, or remove the key");
        }
    }
}
