// Finding entities and components by name.
#include "inspect/values.h"
#include "sim/stage/stage.h"

enum { MOST_SCANS = 32 };

// The blob finds an entity that has an id by its path only with a scan. After a few of those, all
// the paths are indexed, so that a long replay of a large scene is not quadratic.
typedef struct PathIndex {
    unsigned scans;
    Map by_key;
} PathIndex;

PathIndex *path_index_create(Heap *heap) {
    PathIndex *index = HEAP_NEW(heap, PathIndex, 1);
    index->by_key.heap = heap;
    return index;
}

static bake_entity find_by_path(const Stage *stage, const char *name) {
    PathIndex *index = stage->paths;
    if (index->scans < MOST_SCANS) {
        index->scans++;
        return bake_blob_find(stage->blob, name);
    }
    if (index->by_key.count == 0) {
        Text path = {.heap = stage->heap};
        for (bake_entity source = 0; source < stage->blob->header->entity_count; source++) {
            path.length = 0;
            blob_add_name(stage->blob, source, &path);
            map_insert(&index->by_key, bake_key(text_string(&path)), NULL)->index = source;
        }
        text_free(&path);
    }
    return map_index(&index->by_key, bake_key(name));
}

uint32_t stage_find(const Stage *stage, const char *name) {
    uint32_t spawned = map_index(&stage->spawned, bake_key(name));
    if (spawned != NONE) {
        return spawned;
    }
    bake_entity source = bake_blob_find_key(stage->blob, bake_key(name));
    source = source == BAKE_NONE && stage->blob->names ? find_by_path(stage, name) : source;
    source = source == BAKE_NONE ? blob_find_spelled_key(stage->blob, name) : source;
    return source == BAKE_NONE ? NONE : stage->by_source[source];
}

// A spawned entity's path is its original's, with the instance's name in place of the prefab's.
void stage_add_name(const Stage *stage, uint32_t entity, Text *text) {
    const Entity *it = &stage->entities[entity];
    if (it->instance == NONE) {
        blob_add_name(stage->blob, it->source, text);
        return;
    }
    const Instance *instance = &stage->instances.items[it->instance];
    text_put(text, instance->name);
    if (entity == instance->first) {
        return;
    }
    text_char(text, '/');
    size_t start = text->length;
    size_t prefix = bake_blob_path(stage->blob, stage->entities[instance->prefab].source, NULL, 0);
    blob_add_name(stage->blob, it->source, text);
    if (prefix && start + prefix < text->length && text->data[start + prefix] == '/') {
        text->length -= prefix + 1;
        memmove(text->data + start, text->data + start + prefix + 1, text->length - start);
    }
}

void stage_add_json_name(const Stage *stage, uint32_t entity, Text *text) {
    size_t start = text->length;
    if (entity == NONE) {
        text_put(text, "null");
    } else {
        stage_add_name(stage, entity, text);
        quote_from(text, start);
    }
}

const char *stage_name(Stage *stage, uint32_t entity) {
    if (entity == NONE) {
        return "none";
    }
    Text text = {.heap = stage->heap};
    stage_add_name(stage, entity, &text);
    return text_keep(&text, &stage->arena);
}

uint32_t stage_rank(const Stage *stage, uint32_t entity) {
    const Entity *it = &stage->entities[entity];
    return it->instance != NONE
               ? entity
               : bake_section_authored_order(stage_section(stage, entity), it->source);
}

bool stage_has_named(const Stage *stage, uint32_t entity, const char *component) {
    for (Part part = 0; part < PART_FIRST_FIXED; part++) {
        if (strcmp(component, part_names[part]) == 0) {
            return stage_has(stage, entity, part);
        }
    }
    return bake_section_component(stage_section(stage, entity), stage->entities[entity].source,
                                  bake_blob_find_type(stage->blob, component)) != NULL;
}
