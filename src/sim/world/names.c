// Finding entities and components by name.
#include "diag/suggest.h"
#include "inspect/values.h"
#include "sim/world/world.h"

enum { MAX_SCANS = 32, MAX_SUGGESTED = 100000 };

// If an entity has an id, the blob can find it by path only with a scan. After MAX_SCANS scans
// every path is indexed, so that a long replay of a large scene is not quadratic.
typedef struct PathIndex {
    unsigned scans;
    Map by_key;
} PathIndex;

PathIndex *path_index_create(Heap *heap) {
    PathIndex *index = HEAP_NEW(heap, PathIndex, 1);
    index->by_key.heap = heap;
    return index;
}

static bake_entity find_by_path(const SimWorld *world, const char *name) {
    PathIndex *index = world->paths;
    if (index->scans < MAX_SCANS) {
        index->scans++;
        return bake_blob_find(world->blob, name);
    }
    if (index->by_key.count == 0) {
        Text path = {.heap = world->heap};
        for (bake_entity source = 0; source < world->blob->header->entity_count; source++) {
            path.length = 0;
            blob_add_name(world->blob, source, &path);
            map_insert(&index->by_key, bake_key(text_string(&path)), NULL)->index = source;
        }
        text_free(&path);
    }
    return map_index(&index->by_key, bake_key(name));
}

uint32_t sim_world_find(const SimWorld *world, const char *name) {
    uint32_t spawned = map_index(&world->spawned, bake_key(name));
    if (spawned != NONE) {
        return spawned;
    }
    bake_entity source = bake_blob_find_key(world->blob, bake_key(name));
    source = source == BAKE_NONE && world->blob->names ? find_by_path(world, name) : source;
    source = source == BAKE_NONE ? blob_find_spelled_key(world->blob, name) : source;
    return source == BAKE_NONE ? NONE : world->by_source[source];
}

uint32_t sim_world_find_prefab(const SimWorld *world, const char *name) {
    Text marked = {.heap = world->heap};
    text_format(&marked, "@%s", name);
    uint32_t entity = name[0] == '@' ? NONE : sim_world_find(world, text_string(&marked));
    text_free(&marked);
    entity = entity == NONE ? sim_world_find(world, name) : entity;
    return entity != NONE && entity_has(world, entity, SIM_PREFAB) ? entity : NONE;
}

void instance_list_names(SimWorld *world, const SimInstance *instance, bool is_listed) {
    Text path = {.heap = world->heap};
    for (uint32_t entity = instance->first; entity < instance->first + instance->count; entity++) {
        path.length = 0;
        entity_add_name(world, entity, &path);
        map_insert(&world->spawned, bake_key(text_string(&path)), NULL)->index =
            is_listed ? entity : NONE;
    }
    text_free(&path);
}

// A spawned entity's path is its original's, with the instance's name in place of the prefab's.
void entity_add_name(const SimWorld *world, uint32_t entity, Text *text) {
    const SimEntity *it = &world->entities[entity];
    if (it->instance == NONE) {
        blob_add_name(world->blob, it->source, text);
        return;
    }
    const SimInstance *instance = &world->instances.items[it->instance];
    text_put(text, instance->name);
    if (entity == instance->first) {
        return;
    }
    text_char(text, '/');
    size_t start = text->length;
    size_t prefix = bake_blob_path(world->blob, world->entities[instance->prefab].source, NULL, 0);
    blob_add_name(world->blob, it->source, text);
    if (prefix && start + prefix < text->length && text->data[start + prefix] == '/') {
        text->length -= prefix + 1;
        memmove(text->data + start, text->data + start + prefix + 1, text->length - start);
    }
}

void suggest_entity(const SimWorld *world, const char *name, Diags *diags) {
    Suggestion suggestion = {.wanted = name};
    Text path = {.heap = world->heap};
    uint32_t count = suggest_affordable(diags) ? world->count : 0;
    for (uint32_t entity = 0; entity < MIN(count, MAX_SUGGESTED); entity++) {
        path.length = 0;
        entity_add_name(world, entity, &path);
        const char *whole = text_string(&path);
        if (suggest_offer(&suggestion, whole) ||
            suggest_offer(&suggestion, file_base_name(whole))) {
            diag_hint(diags, "did you mean \"%s\"?", whole);
        }
    }
    text_free(&path);
}

void entity_add_json_name(const SimWorld *world, uint32_t entity, Text *text) {
    size_t start = text->length;
    if (entity == NONE) {
        text_put(text, "null");
    } else {
        entity_add_name(world, entity, text);
        quote_from(text, start);
    }
}

const char *entity_name(SimWorld *world, uint32_t entity) {
    if (entity == NONE) {
        return "none";
    }
    Text text = {.heap = world->heap};
    entity_add_name(world, entity, &text);
    return text_keep(&text, &world->arena);
}

uint32_t entity_rank(const SimWorld *world, uint32_t entity) {
    const SimEntity *it = &world->entities[entity];
    return it->instance != NONE
               ? entity
               : bake_section_authored_order(entity_section(world, entity), it->source);
}

bool entity_has_named(const SimWorld *world, uint32_t entity, const char *name) {
    for (SimComponent component = 0; component < SIM_FIRST_CONSTANT; component++) {
        if (strcmp(name, sim_component_names[component]) == 0) {
            return entity_has(world, entity, component);
        }
    }
    return bake_section_component(entity_section(world, entity), world->entities[entity].source,
                                  bake_blob_find_type(world->blob, name)) != NULL;
}
