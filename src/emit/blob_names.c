// The part that holds the paths: a node for each entity, and for each stripped ancestor of one.
#include "emit/plan.h"

// Returns the offset of a label's text, which is stored once for each name and mark. `unmarked` (by
// Str.id) and `marked` hold the offsets so far, plus one.
static uint32_t add_text(NamesPlan *names, uint32_t *unmarked, Map *marked, Label label) {
    uint32_t known =
        label.mark ? (uint32_t)map_insert(marked, map_pair(label.mark, label.name->id), NULL)->index
                   : unmarked[label.name->id];
    if (known) {
        return known - 1;
    }
    uint32_t offset = (uint32_t)names->text.length;
    label.ordinal = 1;
    path_add_label(&names->text, label);
    text_char(&names->text, '\0');
    if (label.mark) {
        map_insert(marked, map_pair(label.mark, label.name->id), NULL)->index = offset + 1;
    } else {
        unmarked[label.name->id] = offset + 1;
    }
    return offset;
}

void plan_names(BlobPlan *plan) {
    const World *world = plan->world;
    NamesPlan *names = &plan->names;
    names->text.heap = plan->scratch;
    names->nodes = heap_alloc(plan->scratch, world->count * sizeof *names->nodes);
    names->texts = heap_alloc(plan->scratch, world->count * sizeof *names->texts);
    uint32_t *unmarked =
        HEAP_NEW(plan->scratch, uint32_t, strings_id_limit(plan->workers->strings));
    Map marked = {.heap = plan->scratch};
    uint32_t count = 0;
    uint32_t kept = 0;
    uint32_t next_kept = 0; // the first entity in the blob from the current one on
    for (uint32_t entity = 0; entity < world->count; entity++) {
        next_kept = MAX(next_kept, entity);
        while (next_kept < world->count && world->slots[next_kept].table == NO_TABLE) {
            next_kept++;
        }
        kept += next_kept == entity;
        names->nodes[entity] = next_kept < world->tree.ends[entity] ? count : NONE;
        if (names->nodes[entity] != NONE) {
            names->texts[count++] = add_text(names, unmarked, &marked, world->tree.labels[entity]);
        }
    }
    uint64_t end = sizeof names->header;
    names->header.nodes = plan_span(&end, count, sizeof(NameNode));
    names->header.entity_nodes = plan_span(&end, kept, sizeof(uint32_t));
    names->header.text = plan_span(&end, names->text.length, 1);
    names->size = align_up(end, BLOB_ALIGNMENT);
}

void write_page_names(const BlobPlan *plan, size_t page) {
    const NamesPlan *names = &plan->names;
    const Tree *tree = &plan->world->tree;
    NameNode *nodes = (void *)(plan->data + names->offset + names->header.nodes.offset);
    uint32_t *entity_nodes =
        (void *)(plan->data + names->offset + names->header.entity_nodes.offset);
    for (uint32_t entity = page_first(page), end = page_end(plan->world, page); entity < end;
         entity++) {
        uint32_t node = names->nodes[entity];
        uint32_t parent = tree->parents[entity];
        if (node != NONE) {
            nodes[node] =
                (NameNode){parent == NONE ? NONE : names->nodes[parent], names->texts[node],
                           tree->labels[entity].ordinal, plan->numbers[entity]};
        }
        if (plan->numbers[entity] != NONE) {
            entity_nodes[plan->numbers[entity]] = node;
        }
    }
}

void write_names_text(const BlobPlan *plan) {
    const NamesPlan *names = &plan->names;
    memcpy(plan->data + names->offset, &names->header, sizeof names->header);
    if (names->text.length) {
        memcpy(plan->data + names->offset + names->header.text.offset, names->text.data,
               names->text.length);
    }
}
