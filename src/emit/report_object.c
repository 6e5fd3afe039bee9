// One object's line in the report.
#include "base/hash.h"
#include "emit/report.h"
#include "inspect/values.h"
#include "json/print.h"

enum { CACHE_ENTRIES = 4096 };

// Part of a line that other lines are likely to repeat.
typedef struct CachedText {
    uint64_t key[4];
    size_t length;
    char text[152];
} CachedText;

struct ObjectPrinter {
    const BakeResult *result;
    const Blob *blob;
    PoseWalk *walk;
    uint32_t
        *by_number; // the world entity of each blob number; made when a reference is first printed
    Heap *heap;
    // `path` is that of the entity last printed, escaped for JSON. For each of its levels,
    // `spelled` has the entity and `ends` the length of the path so far. `step` is scratch space.
    Text path, step;
    uint32_t spelled[MAX_TREE_DEPTH + 1];
    size_t ends[MAX_TREE_DEPTH + 1];
    uint32_t spelled_depth;
    CachedText cache[CACHE_ENTRIES];
};

ObjectPrinter *object_printer_create(const BakeResult *result, const Blob *blob, Heap *heap) {
    ObjectPrinter *printer = HEAP_NEW(heap, ObjectPrinter, 1);
    printer->result = result;
    printer->blob = blob;
    printer->walk =
        pose_walk_create(result->scene, &result->world->tree, result->world->objects, heap);
    printer->heap = printer->path.heap = printer->step.heap = heap;
    return printer;
}

static void spell_path(ObjectPrinter *printer) {
    const PoseWalk *walk = printer->walk;
    uint32_t depth = MIN(printer->spelled_depth, walk->depth);
    while (depth > 0 && printer->spelled[depth - 1] != walk->levels[depth - 1].index) {
        depth--;
    }
    printer->path.length = depth ? printer->ends[depth - 1] : 0;
    for (; depth < walk->depth; depth++) {
        Label label = walk->tree->labels[walk->levels[depth].index];
        if (depth > 0) {
            text_char(&printer->path, '/');
        }
        if (label_is_plain(label)) {
            text_add(&printer->path, label.name->text, label.name->length);
        } else {
            printer->step.length = 0;
            path_add_label(&printer->step, label);
            json_escape(&printer->path, printer->step.data, printer->step.length);
        }
        printer->spelled[depth] = walk->levels[depth].index;
        printer->ends[depth] = printer->path.length;
    }
    printer->spelled_depth = depth;
}

static void put_path(const ObjectPrinter *printer, uint32_t entity, Text *text) {
    uint32_t depth = printer->spelled_depth;
    while (depth > 0 && printer->spelled[depth - 1] > entity) {
        depth--;
    }
    if (depth > 0 && printer->spelled[depth - 1] == entity) {
        text_char(text, '"');
        text_add(text, printer->path.data, printer->ends[depth - 1]);
        text_char(text, '"');
    } else {
        size_t start = text->length;
        tree_add_path(printer->walk->tree, entity, text);
        quote_from(text, start);
    }
}

// Paths come from the world, since the blob's names may have been stripped.
static void put_reference(void *context, bake_entity number, Text *text) {
    ObjectPrinter *printer = context;
    if (!printer->by_number) {
        printer->by_number =
            HEAP_NEW(printer->heap, uint32_t, printer->blob->view.header->entity_count);
        for (uint32_t entity = 0; entity < printer->result->world->count; entity++) {
            if (printer->blob->numbers[entity] != NONE) {
                printer->by_number[printer->blob->numbers[entity]] = entity;
            }
        }
    }
    put_path(printer, printer->by_number[number], text);
}

// Appends the cached text for `key` and returns null. If there is none, returns the entry that the
// caller should store the text in.
static CachedText *put_cached(ObjectPrinter *printer, const uint64_t key[4], Text *text) {
    CachedText *cached = &printer->cache[hash_bytes(key, sizeof cached->key, 0) % CACHE_ENTRIES];
    if (!cached->length || memcmp(cached->key, key, sizeof cached->key) != 0) {
        return cached;
    }
    memcpy(text_room(text, sizeof cached->text), cached->text, sizeof cached->text);
    text->length += cached->length;
    return NULL;
}

static void store_cached(CachedText *cached, const uint64_t key[4], const Text *text,
                         size_t start) {
    if (text->length - start <= sizeof cached->text) {
        cached->length = text->length - start;
        memcpy(cached->key, key, sizeof cached->key);
        memcpy(cached->text, text->data + start, cached->length);
    }
}

// An entity whose components are being printed.
typedef struct PrintedEntity {
    uint32_t entity;
    const Table *table;
    BlobRow row; // looked up only if a value is not in the cache
} PrintedEntity;

// The cache goes by the world's bytes, which unlike the blob's mean the same in every section.
static void put_component(ObjectPrinter *printer, PrintedEntity *printed, uint32_t column,
                          Text *text) {
    const Type *type = printed->table->archetype->types[column];
    uint64_t key[4] = {[3] = (uintptr_t)type}; // never 0, which put_outcome has there
    CachedText *cached = NULL;
    if (type->size <= 3 * sizeof *key) {
        size_t row = printer->result->world->slots[printed->entity].row;
        cached = put_cached(
            printer, memcpy(key, printed->table->columns[column] + row * type->size, type->size),
            text);
        if (!cached) {
            return;
        }
    }
    if (!printed->row.section) {
        printed->row = blob_row(&printer->blob->view, printer->blob->numbers[printed->entity]);
    }
    ValuePrinter values = {.blob = &printer->blob->view,
                           .section = printed->row.section,
                           .put_entity = put_reference,
                           .context = printer};
    size_t start = text->length;
    print_named_component(&values, printed->row.columns[column].type,
                          row_value(&printed->row, column), text);
    if (cached) {
        store_cached(cached, key, text, start);
    }
}

// Appends "transforms" with the components that have these CORE_BITs or, given none, "components"
// with all that are not transform components.
static void put_components(ObjectPrinter *printer, PrintedEntity *printed, unsigned transforms,
                           Text *text) {
    const Archetype *archetype = printed->table->archetype;
    bool any = false;
    for (uint32_t i = 0; i < archetype->count; i++) {
        unsigned bit = archetype->types[i]->core_bit & TRANSFORM_BITS;
        if (transforms ? !(bit & transforms) : bit) {
            continue;
        }
        if (any) {
            text_put(text, ", ");
        } else if (transforms) {
            text_put(text, ", \"transforms\": {");
        } else {
            text_put(text, ", \"components\": {");
        }
        put_component(printer, printed, i, text);
        any = true;
    }
    if (any) {
        text_char(text, '}');
    }
}

static void put_identity(const ObjectPrinter *printer, uint32_t entity, Text *text) {
    const Scene *scene = printer->result->scene;
    const World *world = printer->result->world;
    const Str *id = result_is_additional(printer->result, entity)
                        ? NULL
                        : scene_id(scene, world->objects[entity]);
    text_put(text, "{\"path\": ");
    put_path(printer, entity, text);
    if (!id) {
        return;
    }
    text_put(text, ", \"id\": ");
    json_string(text, id->text, id->length);
    uint32_t instance = scene->scopes.items[scene_id_scope(scene, world->objects[entity])].root;
    if (instance != NONE) {
        text_put(text, ", \"instance\": ");
        put_path(printer, world->entities[instance], text);
    }
}

static void put_outcome(ObjectPrinter *printer, uint32_t entity, Text *text) {
    const World *world = printer->result->world;
    uint64_t key[] = {world->outcomes[entity], world->reasons[entity], world->usage[entity], 0};
    CachedText *cached = put_cached(printer, key, text);
    if (!cached) {
        return;
    }
    size_t start = text->length;
    text_format(text, ", \"outcome\": \"%s\", \"reason\": \"%s\"", outcome_names[key[0]],
                reason_names[key[1]]);
    if (world->usage[entity]) {
        text_put(text, ", \"usage\": ");
        usage_add_json(text, world->usage[entity]);
    }
    store_cached(cached, key, text, start);
}

void print_object(ObjectPrinter *printer, uint32_t entity, Text *text) {
    const World *world = printer->result->world;
    pose_walk_prefetch(printer->walk, entity);
    pose_walk_to(printer->walk, entity);
    spell_path(printer);
    put_identity(printer, entity, text);
    put_outcome(printer, entity, text);
    const uint32_t *parent = world_get(world, entity, world->schema->core[CORE_PARENT]);
    if (parent && *parent != NONE) {
        text_put(text, ", \"parent\": ");
        put_path(printer, *parent, text);
    }
    const Table *table = world_table(world, entity);
    if (table && world_section(world, entity)) {
        text_put(text, ", \"section\": ");
        text_unsigned(text, world_section(world, entity));
    }
    print_world_pose(printer->walk, text);
    if (table) {
        PrintedEntity printed = {.entity = entity, .table = table};
        // The other transform components follow from the outcome and the poses.
        unsigned listed =
            table->archetype->core_bits &
            (world->outcomes[entity] == OUTCOME_MANUAL ? TRANSFORM_BITS
                                                       : CORE_BIT(CORE_POST_TRANSFORM_MATRIX));
        if (listed) {
            put_components(printer, &printed, listed, text);
        }
        put_components(printer, &printed, 0, text);
    }
    text_char(text, '}');
}
