// Strip: takes out the entities and components that the blob must not have, and sees that what
// stays points only at what a game will have loaded.
#include "passes/passes.h"

// One component whose references are being checked.
typedef struct CheckedComponent {
    PageVisit *visit;
    uint32_t entity, section;
    const Type *type;
    bool reported;
} CheckedComponent;

static void drop_subtree(World *world, uint32_t root, Outcome outcome, Reason reason) {
    for (uint32_t entity = root; entity < world->tree.ends[root]; entity++) {
        if (outcome_in_blob(world->outcomes[entity]) || outcome == OUTCOME_BAKING_ONLY) {
            world->outcomes[entity] = (uint8_t)outcome;
            world->reasons[entity] = (uint8_t)reason;
        }
        world->tags[entity] &= (uint8_t)~TAG_DESTROYED;
    }
}

void drop_late_removals(Baking *baking) {
    World *world = &baking->world;
    for (uint32_t page = 0; page < world->page_count; page++) {
        unsigned core_bits = 0;
        unsigned tags = 0;
        for (uint32_t i = 0; i < world->pages[page].table_count; i++) {
            core_bits |=
                world->pages[page].tables[i].archetype->core_bits & CORE_BIT(CORE_BAKING_ONLY);
        }
        for (uint32_t entity = page_first(page), end = page_end(world, page); entity < end;
             entity++) {
            tags |= world->tags[entity] & TAG_DESTROYED;
        }
        for (uint32_t entity = page_first(page);
             (core_bits | tags) && entity < page_end(world, page); entity++) {
            if (world->outcomes[entity] != OUTCOME_BAKING_ONLY &&
                (world_core_bits(world, entity) & CORE_BIT(CORE_BAKING_ONLY))) {
                drop_subtree(world, entity, OUTCOME_BAKING_ONLY, REASON_BAKING_ONLY);
            } else if (world->tags[entity] & TAG_DESTROYED) {
                drop_subtree(world, entity, OUTCOME_STRIPPED, REASON_DESTROYED);
            }
        }
    }
}

static uint32_t section_of(const Baking *baking, uint32_t entity) {
    return scene_context(baking->scene, baking->world.objects[entity])->section;
}

static uint32_t check_reference(void *context, uint32_t target) {
    CheckedComponent *checked = context;
    const Baking *baking = checked->visit->baking;
    const World *world = &baking->world;
    Diags *diags = checked->visit->worker->diags;
    if (target >= world->count || !outcome_in_blob(world->outcomes[target])) {
        bool baking_only = target < world->count && world->outcomes[target] == OUTCOME_BAKING_ONLY;
        result_report(&baking->result, diags, CODE_DROPPED_REFERENCE, checked->entity,
                      "%s refers to %s, which is not in the blob, so the reference becomes null",
                      BRIEF(checked->type->name),
                      target < world->count ? result_path(&baking->result, target, diags->arena)
                                            : "an entity that a system made")
            ->hint =
            baking_only
                ? "the target is BakingOnly"
                : "a system cannot save an entity from stripping; give the target a \"usage\"";
        return NONE;
    }
    uint32_t section = section_of(baking, target);
    if (section != 0 && section != checked->section && !checked->reported) {
        checked->reported = true;
        result_report(&baking->result, diags, CODE_CROSS_SECTION, checked->entity,
                      "%s points from section %u to %s in section %u", BRIEF(checked->type->name),
                      checked->section, result_path(&baking->result, target, diags->arena), section)
            ->hint = "put the two in one section, or the target in section 0";
    }
    return target;
}

static bool has_baking_only_types(const Archetype *archetype) {
    bool has = false;
    for (uint32_t i = 0; i < archetype->count; i++) {
        has |= archetype->types[i]->baking_only;
    }
    return has;
}

static void check_references(PageVisit *visit, const Table *table) {
    for (uint32_t column = 0; column < table->archetype->count; column++) {
        const Type *type = table->archetype->types[column];
        for (uint32_t row = 0; (type->holds & HOLDS_ENTITY) && row < table->count; row++) {
            CheckedComponent checked = {.visit = visit,
                                        .entity = table->entities[row],
                                        .section = table->section,
                                        .type = type};
            type_map_entities(type, table->columns[column] + (size_t)row * type->size,
                              check_reference, &checked, visit->worker->arena);
        }
    }
}

static void strip_page(PageVisit *visit, void *context) {
    enum { KEEP, TRIM, STRIP };
    static const ArchetypeChange changes[] = {
        [TRIM] = {.drop_baking_only = true}, [STRIP] = {.strip = true}};
    const World *world = visit->world;
    const Page *page = &world->pages[visit->page];
    (void)context;
    for (uint32_t i = 0; i < page->table_count; i++) {
        const Table *table = &page->tables[i];
        uint8_t if_kept = has_baking_only_types(table->archetype) ? TRIM : KEEP;
        for (uint32_t row = 0; row < table->count; row++) {
            uint32_t entity = table->entities[row];
            visit->choices[entity - visit->first] =
                outcome_in_blob(world->outcomes[entity]) ? if_kept : STRIP;
            if (world->outcomes[entity] == OUTCOME_MANUAL) {
                warn_of_ignored_flags(visit->baking, entity, visit->worker->diags);
            }
        }
    }
    visit_change(visit, changes);
    for (uint32_t i = 0; i < page->table_count; i++) {
        check_references(visit, &page->tables[i]);
    }
}

void strip(bake_system *system, void *user) {
    const Baking *baking = system->baking;
    (void)user;
    system_visit(system, strip_page, NULL);
    bool any_entity = false;
    for (uint32_t page = 0; page < baking->world.page_count; page++) {
        any_entity |= baking->world.pages[page].table_count > 0;
    }
    // After an error, what looks unused may only be unreached.
    if (!diags_reach(baking->workers->diags, 0, KIND_FATAL)) {
        warn_of_waste(baking, any_entity, baking->workers->diags);
    }
}
