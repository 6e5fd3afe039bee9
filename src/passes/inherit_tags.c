// InheritTags: Static, Disabled, Prefab and BakingOnly pass down to every descendant.
//
// An entity starts with the tags of its object's own keys. A baker or an earlier system that adds
// one of the tags counts the same.
#include "passes/passes.h"

enum {
    TAG_COUNT = 4,
    TAG_BITS = ((1 << TAG_COUNT) - 1) << CORE_STATIC,
    STATIC_PREFAB = CORE_BIT(CORE_STATIC) | CORE_BIT(CORE_PREFAB),
};

static void note_added_tags(void *context, size_t page, unsigned thread) {
    World *world = context;
    (void)thread;
    for (uint32_t i = 0; i < world->pages[page].table_count; i++) {
        const Table *table = &world->pages[page].tables[i];
        uint8_t tags = (uint8_t)(table->archetype->core_bits & TAG_BITS);
        for (uint32_t row = 0; tags && row < table->count; row++) {
            world->tags[table->entities[row]] |= tags;
        }
    }
}

static void add_tags(PageVisit *visit, void *changes) {
    unsigned any = 0;
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        any |= visit->world->tags[entity];
    }
    for (uint32_t entity = visit->first; any && entity < visit->end; entity++) {
        unsigned missing =
            visit->world->tags[entity] & TAG_BITS & ~world_core_bits(visit->world, entity);
        visit->choices[entity - visit->first] = (uint8_t)(missing >> CORE_STATIC);
    }
    if (any) {
        visit_change(visit, changes);
    }
}

// A prefab is spawned wherever it is wanted, so only Unity leaves anything in it static.
static bool prefab_stays_static(const Baking *baking, uint32_t entity, bool *has_noted) {
    if (baking->result.rules != RULES_UNITY) {
        return false;
    }
    bool stays = result_edition(&baking->result)->imports_editor_meaning;
    if (!stays && !*has_noted) {
        result_report(&baking->result, baking->workers->diags, CODE_EDITION_DIFFERS, entity,
                      "edition 2 would keep a static object in a prefab entity static")
            ->hint = "Unity does, so it cannot be moved once it is spawned";
        *has_noted = true;
    }
    return stays;
}

void inherit_tags(bake_system *system, void *user) {
    World *world = &system->baking->world;
    bool has_noted = false;
    (void)user;
    pool_run(system->baking->workers->pool, world->page_count, note_added_tags, world);
    for (uint32_t entity = 0; entity < world->count; entity++) {
        if (!world->tags[entity]) {
            continue;
        }
        if ((world->tags[entity] & STATIC_PREFAB) == STATIC_PREFAB &&
            !prefab_stays_static(system->baking, entity, &has_noted)) {
            world->tags[entity] &= (uint8_t)~CORE_BIT(CORE_STATIC);
        }
        for (uint32_t child = entity + 1; child < world->tree.ends[entity];
             child = world->tree.ends[child]) {
            world->tags[child] |= world->tags[entity] & TAG_BITS;
        }
    }
    const Type *types[1 << TAG_COUNT][TAG_COUNT];
    ArchetypeChange changes[1 << TAG_COUNT] = {0};
    for (unsigned choice = 0; choice < COUNT_OF(changes); choice++) {
        changes[choice].add.types = types[choice];
        for (unsigned tag = 0; tag < TAG_COUNT; tag++) {
            const Type *type = world->schema->core[CORE_STATIC + tag];
            if (type && (choice >> tag & 1)) {
                types[choice][changes[choice].add.count++] = type;
            }
        }
    }
    system_visit(system, add_tags, changes);
}
