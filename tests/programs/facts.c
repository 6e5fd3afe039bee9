// A plugin whose system reads each entity's usage, outcome, section and path. It first destroys the
// entities that are Doomed, and makes BakingOnly those that are Hidden. It then stores the facts in
// a component from a parallel visit, and prints them from outside any visit.
#include <bake/plugin.h>
#include <stdio.h>

enum { MOST_PRINTED = 32, TEXT_SIZE = 128 };

static const bake_type facts_type = {"Facts", sizeof(bake_string), 0};
static const bake_type baking_only_type = {"BakingOnly", 0, 0};

typedef struct EntityList {
    bake_entity items[MOST_PRINTED];
    size_t count;
} EntityList;

// Writes "path usage outcome section".
static void describe(bake_system *system, bake_entity entity, char text[TEXT_SIZE]) {
    static const char *const outcomes[] = {[BAKE_OUTCOME_NONE] = "none",
                                           [BAKE_OUTCOME_BAKING_ONLY] = "baking-only",
                                           [BAKE_OUTCOME_STRIPPED] = "stripped",
                                           [BAKE_OUTCOME_MANUAL] = "manual",
                                           [BAKE_OUTCOME_NO_TRANSFORM] = "no-transform",
                                           [BAKE_OUTCOME_IMMOBILE] = "immobile",
                                           [BAKE_OUTCOME_ROOT] = "root",
                                           [BAKE_OUTCOME_CHILD] = "child"};
    char path[20];
    size_t length = bake_system_path(system, entity, path, sizeof path);
    if (length != bake_system_path(system, entity, NULL, 0)) {
        bake_system_report(system, BAKE_ERROR, entity, "the path's length depends on the buffer");
    }
    snprintf(text, TEXT_SIZE, "%s%s %u %s %d", path, length < sizeof path ? "" : "...",
             bake_system_usage(system, entity), outcomes[bake_system_outcome(system, entity)],
             (int)bake_system_section(system, entity));
}

static void list_batch(bake_system *system, const bake_entity *entities, size_t count, void *user) {
    EntityList *list = user;
    for (size_t i = 0; i < count && list->count < MOST_PRINTED; i++) {
        list->items[list->count++] = entities[i];
    }
    (void)system;
}

static void destroy_batch(bake_system *system, const bake_entity *entities, size_t count,
                          void *user) {
    bake_system_destroy(system, entities, count);
    (void)user;
}

static void hide_batch(bake_system *system, const bake_entity *entities, size_t count, void *user) {
    bake_system_set(system, entities, count, &baking_only_type, NULL);
    (void)user;
}

static void store_facts(bake_system *system, const bake_entity *entities, size_t count,
                        void *user) {
    for (size_t i = 0; i < count; i++) {
        char text[TEXT_SIZE];
        describe(system, entities[i], text);
        bake_string facts = bake_system_string(system, text);
        bake_system_set(system, &entities[i], 1, &facts_type, &facts);
    }
    (void)user;
}

static void gather_facts(bake_system *system, void *user) {
    EntityList printed = {.items = {BAKE_NONE}, .count = 1};
    bake_system_create(system);
    bake_system_each(system, &(bake_query){0}, list_batch, &printed);
    bake_system_each(system, &(bake_query){.all = (const char *[]){"Doomed", NULL}}, destroy_batch,
                     user);
    bake_system_each(system, &(bake_query){.all = (const char *[]){"Hidden", NULL}}, hide_batch,
                     user);
    bake_system_each(system, &(bake_query){.parallel = true}, store_facts, user);
    for (size_t i = 0; i < printed.count; i++) {
        char text[TEXT_SIZE];
        describe(system, printed.items[i], text);
        puts(text);
    }
}

static void set_up(bake_plugin *plugin) {
    bake_plugin_add_types(plugin, "{\"Facts\": {\"fields\": {\"text\": \"string\"}},"
                                  " \"Doomed\": {\"usage\": \"None\"},"
                                  " \"Hidden\": {\"usage\": \"None\"}}");
    bake_plugin_add_system(plugin, &(bake_system_definition){.name = "Facts", .run = gather_facts});
}

BAKE_PLUGIN(set_up);
