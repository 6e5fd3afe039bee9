// A tagging system: whatever lies below the sea gets Underwater.
#include <bake/plugin.h>

static const bake_type local_to_world = {"LocalToWorld", sizeof(bake_matrix), 0};
static const bake_type underwater = {"Underwater", 0, 0};

static void tag_batch(bake_system *system, const bake_entity *entities, size_t count, void *user) {
    const bake_matrix *poses = bake_system_column(system, &local_to_world);
    (void)user;
    for (size_t i = 0; i < count; i++) {
        if (poses[i].value[13] < 0) {
            bake_system_set(system, &entities[i], 1, &underwater, NULL);
        }
    }
}

static void tag_underwater(bake_system *system, void *user) {
    bake_query query = {.all = (const char *[]){"LocalToWorld", NULL},
                        .none = (const char *[]){"Prefab", NULL},
                        .parallel = true};
    bake_system_each(system, &query, tag_batch, user);
}

static void set_up(bake_plugin *plugin) {
    bake_plugin_add_types(plugin, "{\"Underwater\": {}}");
    bake_plugin_add_system(
        plugin, &(bake_system_definition){.name = "TagUnderwater", .run = tag_underwater});
}

BAKE_PLUGIN(set_up);
