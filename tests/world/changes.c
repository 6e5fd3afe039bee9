// Random changes to a page, to a few entities or to many, against a plain version that rebuilds it
// whole.
#include "support/examples.h"

enum { TYPE_COUNT = 6, ENTITY_COUNT = 700, ROUNDS = 300 };

typedef struct PlainPage {
    const Type *types[TYPE_COUNT];
    unsigned masks[ENTITY_COUNT]; // of each entity's types
    uint32_t order[ENTITY_COUNT]; // the entities, table by table
} PlainPage;

static unsigned mask_of(const PlainPage *plain, const World *world, uint32_t entity) {
    unsigned mask = 0;
    for (unsigned i = 0; i < TYPE_COUNT; i++) {
        mask |= world_get(world, entity, plain->types[i]) ? 1U << i : 0;
    }
    return mask;
}

// The tables come in the order in which a walk through the old ones first meets their archetypes.
static void regroup(PlainPage *plain) {
    uint32_t old[ENTITY_COUNT];
    memcpy(old, plain->order, sizeof old);
    bool is_placed[1 << TYPE_COUNT] = {false};
    uint32_t count = 0;
    for (uint32_t i = 0; i < ENTITY_COUNT; i++) {
        unsigned mask = plain->masks[old[i]];
        for (uint32_t entity = 0; entity < ENTITY_COUNT && !is_placed[mask]; entity++) {
            if (plain->masks[entity] == mask) {
                plain->order[count++] = entity;
            }
        }
        is_placed[mask] = true;
    }
}

static void check_page(const PlainPage *plain, const World *world) {
    uint32_t count = 0;
    bool matches = true;
    for (uint32_t i = 0; i < world->pages[0].table_count; i++) {
        const Table *table = &world->pages[0].tables[i];
        for (uint32_t row = 0; row < table->count; row++) {
            matches &= count < ENTITY_COUNT && table->entities[row] == plain->order[count++];
        }
    }
    ck_assert(matches && count == ENTITY_COUNT);
    for (uint32_t entity = 0; entity < ENTITY_COUNT; entity++) {
        matches &= mask_of(plain, world, entity) == plain->masks[entity];
        for (unsigned i = 0; i < TYPE_COUNT; i++) {
            const uint32_t *value = world_get(world, entity, plain->types[i]);
            matches &= !value || (*value == entity * TYPE_COUNT + i &&
                                  page_may_have(&world->pages[0], plain->types[i]));
        }
    }
    ck_assert(matches);
}

START_TEST(values_and_the_order_of_tables_survive_any_changes) {
    Job *job = bake_json("{'types':{'T0':{'fields':{'v':'u32'}},'T1':{'fields':{'v':'u32'}},"
                         "'T2':{'fields':{'v':'u32'}},'T3':{'fields':{'v':'u32'}},"
                         "'T4':{'fields':{'v':'u32'}},'T5':{'fields':{'v':'u32'}}}}",
                         (JobOptions){.definitions_only = true});
    Worker worker = workers_main(&job->workers);
    World world = {.schema = job->schema, .archetypes = archetypes_create(job->heap, 1)};
    PlainPage plain = {0};
    for (unsigned i = 0; i < TYPE_COUNT; i++) {
        plain.types[i] = schema_find(job->schema, intern_text(worker.interner, format("T%u", i)));
    }
    InitialComponents initial[ENTITY_COUNT];
    for (uint32_t entity = 0; entity < ENTITY_COUNT; entity++) {
        initial[entity] =
            (InitialComponents){.archetype = archetype_of(world.archetypes, 0, plain.types, 0)};
        plain.order[entity] = entity;
    }
    world_start(&world, job->heap, ENTITY_COUNT);
    world_fill_page(&world, 0, initial, &worker);
    uint64_t random = 7;
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t type = random_below(&random, TYPE_COUNT);
        TypeList list = {&plain.types[type], 1};
        ArchetypeChange changes[] = {{.strip = false}, {.add = list}, {.remove = list}};
        uint8_t choices[PAGE_ENTITIES] = {0};
        for (uint32_t i = 1 + random_below(&random, round % 10 == 9 ? ENTITY_COUNT : 8); i; i--) {
            choices[random_below(&random, ENTITY_COUNT)] = (uint8_t)(1 + random_below(&random, 2));
        }
        world_change_page(&world, 0, choices, changes, &worker);
        for (uint32_t entity = 0; entity < ENTITY_COUNT; entity++) {
            if (choices[entity] == 1) {
                plain.masks[entity] |= 1U << type;
                *(uint32_t *)world_get(&world, entity, plain.types[type]) =
                    entity * TYPE_COUNT + type;
            } else if (choices[entity] == 2) {
                plain.masks[entity] &= ~(1U << type);
            }
        }
        regroup(&plain);
        check_page(&plain, &world);
    }
}
END_TEST

SUITE(changes) {
    tcase_add_test(tests, values_and_the_order_of_tables_survive_any_changes);
}
