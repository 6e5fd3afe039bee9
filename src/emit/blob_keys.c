// Writing each entity's key into its record.
#include "emit/plan.h"

void write_page_keys(const BlobPlan *plan, size_t page, unsigned thread) {
    const World *world = plan->world;
    KeyWalk **walk = &plan->threads[thread].keys;
    *walk = *walk ? *walk : key_walk_create(plan->result, plan->scratch);
    const SectionPlan *section = plan->sections.items;
    for (uint32_t entity = page_first(page), end = page_end(world, page); entity < end; entity++) {
        bake_entity number = plan->numbers[entity];
        if (number == NONE) {
            continue;
        }
        if (world_section(world, entity) != section->header.id) {
            section = &plan->sections
                           .items[map_index(&plan->section_indices, world_section(world, entity))];
        }
        bake_entity_record *records = section_at(plan, section, section->header.entities.offset);
        records[number - section->header.first_entity].key = key_walk_to(*walk, entity);
    }
}
