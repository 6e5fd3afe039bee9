// Strip: takes out the entities and components that the blob must not have, and sees that what
// stays points only at what a game will have loaded.
#include "baking/keys.h"
#include "passes/passes.h"

// One component whose references are being checked.
typedef struct CheckedComponent {
    PageVisit *visit;
    const Map *absent_keys; // from the key of each entity that is not in the blob to that entity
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

static void report_dropped(const CheckedComponent *checked, uint32_t target) {
    const BakeResult *result = &checked->visit->baking->result;
    Diags *diags = checked->visit->worker->diags;
    bool is_known = target < result->world->count;
    Reason reason = is_known ? result->world->reasons[target] : REASON_DESTROYED;
    result_report(result, diags, CODE_DROPPED_REFERENCE, checked->entity,
                  "%s refers to %s, which is not in the blob, so the reference becomes null",
                  BRIEF(checked->type->name),
                  is_known ? result_path(result, target, diags->arena)
                           : "an entity that a system made")
        ->hint = reason == REASON_BAKING_ONLY ? "the target is BakingOnly"
                 : reason == REASON_DROPPED
                     ? "\"drop\" leaves it out of this build"
                     : "a system cannot save an entity from stripping; give the target a \"usage\"";
}

static void check_entity(CheckedComponent *checked, uint32_t *target) {
    const BakeResult *result = &checked->visit->baking->result;
    const World *world = result->world;
    Diags *diags = checked->visit->worker->diags;
    if (*target >= world->count || !outcome_in_blob(world->outcomes[*target])) {
        report_dropped(checked, *target);
        *target = NONE;
        return;
    }
    uint32_t section = world_section(world, *target);
    bool crosses = section != 0 && section != checked->section;
    if (crosses && result->rules == RULES_UNITY && result_edition(result)->imports_editor_meaning &&
        !checked->type->core_bit) {
        result_report(result, diags, CODE_DROPPED_REFERENCE, checked->entity,
                      "%s refers to %s in section %u, so the reference becomes null",
                      BRIEF(checked->type->name), result_path(result, *target, diags->arena),
                      section)
            ->hint = "Unity keeps a reference only within a section, or into section 0";
        *target = NONE;
    } else if (crosses && !checked->reported) {
        checked->reported = true;
        result_report(result, diags, CODE_CROSS_SECTION, checked->entity,
                      "%s points from section %u to %s in section %u", BRIEF(checked->type->name),
                      checked->section, result_path(result, *target, diags->arena), section)
            ->hint =
            "put the two in one section, or the target in section 0; a field of type \"key\" may cross sections";
    }
}

static void check_reference(void *context, const Field *field, void *element) {
    CheckedComponent *checked = context;
    if (!field->is_key && *(uint32_t *)element != NONE) {
        check_entity(checked, element);
    }
    uint32_t absent = field->is_key ? map_index(checked->absent_keys, *(uint64_t *)element) : NONE;
    if (absent != NONE) {
        report_dropped(checked, absent);
        *(uint64_t *)element = 0;
    }
}

static bool has_baking_only_types(const Archetype *archetype) {
    bool has = false;
    for (uint32_t i = 0; i < archetype->count; i++) {
        has |= archetype->types[i]->baking_only;
    }
    return has;
}

static void check_references(PageVisit *visit, const Table *table, const Map *absent_keys) {
    for (uint32_t column = 0; column < table->archetype->count; column++) {
        const Type *type = table->archetype->types[column];
        for (uint32_t row = 0;
             (type->holds & HOLDS_REFERENCE) && !type->baking_only && row < table->count; row++) {
            CheckedComponent checked = {.visit = visit,
                                        .absent_keys = absent_keys,
                                        .entity = table->entities[row],
                                        .section =
                                            world_section(visit->world, table->entities[row]),
                                        .type = type};
            type_visit(type, table->columns[column] + (size_t)row * type->size, HOLDS_REFERENCE,
                       check_reference, &checked, visit->worker->arena);
        }
    }
}

static void strip_page(PageVisit *visit, void *absent_keys) {
    enum { KEEP, TRIM, STRIP };
    const ArchetypeChange changes[] = {
        [TRIM] = {.drop_baking_only = !visit->baking->has_rules}, [STRIP] = {.strip = true}};
    const World *world = visit->world;
    const Page *page = &world->pages[visit->page];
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
        check_references(visit, &page->tables[i], absent_keys);
    }
}

static void trim_page(void *world, size_t index, Worker *worker) {
    static const ArchetypeChange changes[] = {[1] = {.drop_baking_only = true}};
    const Page *page = &((const World *)world)->pages[index];
    uint8_t choices[PAGE_ENTITIES] = {0};
    for (const Table *table = page->tables; table < page->tables + page->table_count; table++) {
        bool has = has_baking_only_types(table->archetype);
        for (uint32_t row = 0; has && row < table->count; row++) {
            choices[table->entities[row] - page_first(index)] = 1;
        }
    }
    world_change_page(world, index, choices, changes, worker);
}

void strip_baking_only_types(Baking *baking) {
    workers_run(baking->workers, baking->world.page_count, trim_page, &baking->world);
}

static Map find_absent_keys(const Baking *baking, Heap *heap) {
    const World *world = &baking->world;
    Map absent = {.heap = heap};
    if (world->schema->holds & HOLDS_KEY) {
        KeyWalk *walk = key_walk_create(&baking->result, heap);
        for (uint32_t entity = 0; entity < world->count; entity++) {
            if (!outcome_in_blob(world->outcomes[entity])) {
                map_insert(&absent, key_walk_to(walk, entity), NULL)->index = entity;
            }
        }
    }
    return absent;
}

void strip(bake_system *system, void *user) {
    const Baking *baking = system->baking;
    (void)user;
    Map absent_keys = find_absent_keys(baking, heap_create(baking->workers->heap));
    system_visit(system, strip_page, &absent_keys);
    heap_destroy(absent_keys.heap);
    warn_of_unstable_keys(baking, baking->workers->diags);
    bool any_entity = false;
    for (uint32_t page = 0; page < baking->world.page_count; page++) {
        any_entity |= baking->world.pages[page].table_count > 0;
    }
    // After an error, what looks unused may only be unreached. And a target is meant to use less.
    if (!diags_reach(baking->workers->diags, 0, KIND_FATAL) && !baking->result.target) {
        warn_of_waste(baking, any_entity, baking->workers->diags);
    }
}
