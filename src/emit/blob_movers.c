// A section's index of moving entities, parents first.
#include "emit/plan.h"

typedef struct MoverIndex {
    const BlobPlan *plan;
    const bake_section *section;
    bake_mover *movers;
    uint32_t count;
    uint32_t *places; // by entity of the section: its place in the index, plus one
} MoverIndex;

// Adds the entity to the index, after its Parent, and returns its place there. NONE if it does not
// move or is in another section. Authored order has parents first already, except where the baker
// of an entity with ManualOverride chose its Parent.
static uint32_t place_mover(MoverIndex *index, bake_entity number) {
    const World *world = index->plan->world;
    uint32_t local = number - index->section->first_entity;
    if (local >= index->section->entity_count) {
        return NONE;
    }
    if (index->places[local]) {
        return index->places[local] - 1;
    }
    uint32_t entity = index->plan->by_number[number];
    if (!archetype_moves(world_table(world, entity)->archetype)) {
        return NONE;
    }
    const uint32_t *parent = world_get(world, entity, world->schema->core[CORE_PARENT]);
    bake_mover mover = {.entity = number,
                        .parent = parent && *parent != NONE ? index->plan->numbers[*parent] : NONE};
    mover.parent_mover = mover.parent == NONE ? NONE : place_mover(index, mover.parent);
    assert(index->count < index->section->movers.count);
    index->movers[index->count] = mover;
    index->places[local] = ++index->count;
    return index->count - 1;
}

void write_movers(const BlobPlan *plan, const SectionPlan *section, unsigned thread) {
    Heap *heap = plan->threads[thread].arena.heap;
    const bake_section *header = &section->header;
    MoverIndex index = {.plan = plan,
                        .section = header,
                        .movers = section_at(plan, section, header->movers.offset),
                        .places = HEAP_NEW(heap, uint32_t, header->entity_count)};
    for (bake_entity number = header->first_entity; index.count < header->movers.count; number++) {
        place_mover(&index, number);
    }
    heap_free(heap, index.places);
}
