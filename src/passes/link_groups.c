// LinkGroups: a prefab entity's root, and any entity that was authored with a LinkedEntityGroup,
// lists itself and then each descendant that is in the blob.
#include <stdatomic.h>

#include "passes/passes.h"

typedef struct Linking {
    ArchetypeChange changes[2];
    atomic_uint_fast64_t elements; // of all groups, counting descendants that are stripped too
} Linking;

static bool is_group_root(const World *world, uint32_t entity) {
    bool listed = world->tree.labels[entity].mark == MARK_PREFAB ||
                  (world_core_bits(world, entity) & CORE_BIT(CORE_LINKED_ENTITY_GROUP));
    return listed && outcome_in_blob(world->outcomes[entity]);
}

static bool may_hold_group_roots(const PageVisit *visit) {
    const Page *page = &visit->world->pages[visit->page];
    bool may = visit->world->objects[visit->end - 1] >= visit->baking->scene->authored_count;
    for (uint32_t i = 0; i < page->table_count; i++) {
        may |= (page->tables[i].archetype->core_bits & CORE_BIT(CORE_LINKED_ENTITY_GROUP)) != 0;
    }
    return may;
}

static void count_page(PageVisit *visit, void *context) {
    Linking *linking = context;
    uint64_t elements = 0;
    for (uint32_t entity = may_hold_group_roots(visit) ? visit->first : visit->end;
         entity < visit->end; entity++) {
        elements +=
            is_group_root(visit->world, entity) ? visit->world->tree.ends[entity] - entity : 0;
    }
    linking->elements += elements;
}

static const List *list_members(const World *world, uint32_t root, Arena *arena) {
    List *list = list_create(arena, world->tree.ends[root] - root, sizeof(uint32_t));
    list->count = 0;
    for (uint32_t entity = root; entity < world->tree.ends[root]; entity++) {
        if (outcome_in_blob(world->outcomes[entity])) {
            memcpy(list->elements + list->count++ * sizeof entity, &entity, sizeof entity);
        }
    }
    return list;
}

static void link_page(PageVisit *visit, void *context) {
    const Linking *linking = context;
    const World *world = visit->world;
    if (!may_hold_group_roots(visit)) {
        return;
    }
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        visit->choices[entity - visit->first] = is_group_root(world, entity);
    }
    visit_change(visit, linking->changes);
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        void *group = visit->choices[entity - visit->first]
                          ? world_get(world, entity, world->schema->core[CORE_LINKED_ENTITY_GROUP])
                          : NULL;
        if (group) {
            field_pointer_write(group, list_members(world, entity, visit->worker->arena));
        }
    }
}

void link_groups(bake_system *system, void *user) {
    Baking *baking = system->baking;
    Linking linking = {
        .changes[1].add = {&baking->world.schema->core[CORE_LINKED_ENTITY_GROUP], 1}};
    (void)user;
    drop_late_removals(baking); // from here on, what is in the blob is settled
    system_visit(system, count_page, &linking);
    if (linking.elements > MAX_LIST_ELEMENTS) {
        report_too_many_elements(&baking->result, baking->workers->diags);
    } else if (linking.elements) {
        system_visit(system, link_page, &linking);
    }
}
