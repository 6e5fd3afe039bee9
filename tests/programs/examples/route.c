// Turns the Waypoint children of a Route into a list of positions, and drops them.
#include <bake/plugin.h>
#include <stdlib.h>
#include <string.h>

static const char types[] =
    "{\"Route\": {\"fields\": {\"points\": \"vec3[]\", \"speed\": \"f32\"}},"
    " \"Stops\": {\"bakingOnly\": true, \"fields\": {\"waypoints\": \"entity[]\"}},"
    " \"Waypoint\": {\"bakingOnly\": true, \"usage\": \"None\"}}";

typedef struct Route {
    bake_list points;
    float speed;
} Route;

static const bake_type route_type = {"Route", sizeof(Route), 0};
static const bake_type stops_type = {"Stops", sizeof(bake_list), 0};
static const bake_type local_to_world = {"LocalToWorld", sizeof(bake_matrix), 0};

// A baker may not touch other entities, so it asks that they get a pose, and lists them.
static void bake_route(bake_baker *baker, void *user) {
    bake_object first = bake_baker_first_child(baker, bake_baker_object(baker));
    size_t children = 0;
    for (bake_object at = first; at != BAKE_NONE; at = bake_baker_next_sibling(baker, at)) {
        children++;
    }
    bake_entity *waypoints = calloc(children + 1, sizeof *waypoints);
    size_t count = 0;
    for (bake_object at = first; waypoints && at != BAKE_NONE;
         at = bake_baker_next_sibling(baker, at)) {
        if (bake_baker_component(baker, at, "Waypoint")) {
            waypoints[count++] =
                bake_baker_entity_of(baker, at, BAKE_USAGE_RENDERABLE | BAKE_USAGE_WORLD_SPACE);
        }
    }
    if (!waypoints) {
        bake_baker_report(baker, BAKE_ERROR, NULL, "memory ran out");
    } else if (count < 2) {
        bake_baker_report(baker, BAKE_WARNING, NULL, "a route needs two waypoints");
    }
    bake_entity entity = bake_baker_request(baker, BAKE_USAGE_NONE);
    Route *route = bake_baker_add(baker, entity, &route_type, NULL);
    const bake_value *speed = bake_baker_member(baker, bake_baker_data(baker), "speed");
    route->speed = (float)bake_baker_number(baker, speed, 1);
    bake_list *stops = bake_baker_add(baker, entity, &stops_type, NULL);
    *stops = bake_baker_list(baker, waypoints, count, sizeof *waypoints);
    free(waypoints);
    (void)user;
}

static void fill_routes(bake_system *system, const bake_entity *entities, size_t rows, void *user) {
    Route *routes = bake_system_edit_column(system, &route_type);
    const bake_list *stops = bake_system_column(system, &stops_type);
    for (size_t row = 0; row < rows; row++) {
        size_t count = 0;
        const bake_entity *waypoints = bake_list_items(stops[row], &count);
        float(*points)[3] = calloc(count + 1, sizeof *points);
        if (!points) {
            bake_system_report(system, BAKE_ERROR, entities[row], "memory ran out");
            return;
        }
        size_t found = 0;
        for (size_t i = 0; i < count; i++) {
            const bake_matrix *pose = bake_system_get(system, waypoints[i], &local_to_world);
            if (pose) { // one that is BakingOnly or manual has none
                memcpy(points[found++], &pose->value[12], sizeof *points);
            }
        }
        routes[row].points = bake_system_list(system, points, found, sizeof *points);
        bake_system_destroy(system, waypoints, count);
        free(points);
    }
    (void)user;
}

static void build_routes(bake_system *system, void *user) {
    bake_query query = {.all = (const char *[]){"Route", "Stops", NULL}, .parallel = true};
    bake_system_each(system, &query, fill_routes, user);
}

static void set_up(bake_plugin *plugin) {
    bake_plugin_add_types(plugin, types);
    bake_plugin_add_baker(
        plugin,
        &(bake_baker_definition){.name = "RouteBaker", .authoring = "Route", .run = bake_route});
    bake_plugin_add_system(plugin,
                           &(bake_system_definition){.name = "BuildRoutes", .run = build_routes});
}

BAKE_PLUGIN(set_up);
