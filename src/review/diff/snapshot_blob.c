// Fills a snapshot from a blob, or from a scene and the blob that was baked from it.
#include "baking/keys.h"
#include "base/hash.h"
#include "blob/format.h"
#include "inspect/census.h"
#include "inspect/dump.h"
#include "inspect/values.h"
#include "review/diff/item_pose.h"
#include "scene/pose_walk.h"

enum { REMEMBERED_ROWS = 1024, PREFETCH_DISTANCE = 16 };

// An Item.content, and the digest of the bytes that it was printed from.
typedef struct RowContent {
    uint64_t bytes, content;
} RowContent;

// What is known of a NameNode.
typedef struct NodeItem {
    uint32_t item;  // NONE if its path is too deep
    uint32_t depth; // from 1; 0 until the node has been reached
} NodeItem;

typedef struct BlobReader {
    Snapshot *snapshot;
    const bake_blob *blob;
    unsigned *transform_bits;             // by type
    RowContent contents[REMEMBERED_ROWS]; // many entities have the same components
    NodeItem *node_items;
    Indices new_nodes;
    Text scratch;
} BlobReader;

static BlobReader start_reading(Snapshot *snapshot, SnapshotKind kind, const bake_blob *blob) {
    Heap *heap = snapshot->arena.heap;
    snapshot->kind = kind;
    snapshot->blob = *blob;
    snapshot->nameless = !blob->names;
    snapshot->rules = blob->header->flags & BAKE_BLOB_UNITY_RULES ? RULES_UNITY : RULES_DOCUMENTED;
    snapshot->edition = bake_blob_edition(blob);
    snapshot->pose_tolerance = blob->header->pose_tolerance;
    snapshot->entities = blob->header->entity_count;
    snapshot->bytes = blob->header->file_size;
    snapshot->has_types = true;
    snapshot->types = type_table_of_blob(blob, &snapshot->arena);
    snapshot->item_of_entity = HEAP_NEW(heap, uint32_t, snapshot->entities);
    BlobReader reader = {.snapshot = snapshot,
                         .blob = &snapshot->blob,
                         .transform_bits = HEAP_NEW(heap, unsigned, blob->type_count),
                         .scratch.heap = heap};
    for (uint32_t type = 0; type < blob->type_count; type++) {
        reader.transform_bits[type] = transform_bit(blob_type_name(blob, type));
    }
    bake_asset asset;
    for (uint32_t i = 0; bake_blob_asset(blob, i, &asset); i++) {
        reader.scratch.length = 0;
        dump_asset(&asset, &reader.scratch);
        snapshot->assets = hash_bytes(reader.scratch.data, reader.scratch.length, snapshot->assets);
    }
    return reader;
}

static uint64_t digest_printed(BlobReader *reader, const BlobRow *row) {
    ValuePrinter printer = {.blob = reader->blob, .section = row->section};
    Text *printed = &reader->scratch;
    printed->length = 0;
    for (uint32_t i = 0; i < row->column_count; i++) {
        uint32_t type = row->columns[i].type;
        if (!reader->transform_bits[type]) {
            text_put(printed, printed->length ? ", " : "{");
            print_named_component(&printer, type, row_value(row, i), printed);
        }
    }
    if (!printed->length) {
        return 0;
    }
    text_char(printed, '}');
    return hash_bytes(printed->data, printed->length, 0);
}

// Sets what an item takes from its entity, whatever the kind of snapshot.
static void read_entity(BlobReader *reader, bake_entity entity, const BlobRow *row, Item *item) {
    // The columns stand for the types and for the section, to which strings and lists are local.
    uint64_t table[] = {(uintptr_t)row->columns, row->column_count};
    uint64_t bytes = hash_bytes(table, sizeof table, 0);
    for (uint32_t i = 0; i < row->column_count; i++) {
        unsigned transform = reader->transform_bits[row->columns[i].type];
        item->transforms |= (uint8_t)transform;
        bytes = transform ? bytes : hash_bytes(row_value(row, i), row->columns[i].stride, bytes);
    }
    RowContent *known = &reader->contents[bytes % REMEMBERED_ROWS];
    if (known->bytes != bytes) {
        *known = (RowContent){bytes, digest_printed(reader, row)};
    }
    item->content = known->content;
    item->entity = entity;
    item->section = row->section->id;
}

// One of the entity's transform components, or null. The size is checked because even a valid blob
// may give a type of that name any layout.
static const void *transform_of(const BlobReader *reader, const BlobRow *row, CoreType core,
                                size_t size) {
    for (uint32_t i = 0; i < row->column_count; i++) {
        if (reader->transform_bits[row->columns[i].type] == CORE_BIT(core) &&
            row->columns[i].stride == size) {
            return row_value(row, i);
        }
    }
    return NULL;
}

// Call it once every entity has its item.
static void read_parents(const BlobReader *reader) {
    Snapshot *snapshot = reader->snapshot;
    for (uint32_t i = 0; i < snapshot->items.count; i++) {
        Item *item = &snapshot->items.items[i];
        if (!(item->transforms & CORE_BIT(CORE_PARENT))) {
            continue;
        }
        BlobRow row = blob_row(reader->blob, item->entity);
        const bake_entity *parent = transform_of(reader, &row, CORE_PARENT, sizeof *parent);
        uint32_t above =
            parent && *parent < snapshot->entities ? snapshot->item_of_entity[*parent] : NONE;
        item->parent_key = above == NONE ? 0 : snapshot->items.items[above].path_key;
        item->parent = snapshot->nameless && above < i ? above : item->parent;
    }
}

// ---- A blob by itself

static Outcome outcome_of(unsigned transforms) {
    return transforms & CORE_BIT(CORE_PARENT)            ? OUTCOME_CHILD
           : transforms & CORE_BIT(CORE_LOCAL_TRANSFORM) ? OUTCOME_ROOT
           : transforms & CORE_BIT(CORE_LOCAL_TO_WORLD)  ? OUTCOME_IMMOBILE
                                                         : OUTCOME_NO_TRANSFORM;
}

// The item below `parent` whose label is in `scratch`.
static uint32_t reach_child(BlobReader *reader, uint32_t parent) {
    const char *label = text_string(&reader->scratch);
    size_t length = reader->scratch.length;
    uint64_t above = parent == NONE ? 0 : reader->snapshot->items.items[parent].path_key;
    return snapshot_find_or_add(reader->snapshot, parent, blob_key_step(above, label, length),
                                label, length);
}

// Adds the items for the steps of the entity's path that no earlier path has had.
static uint32_t reach_named(BlobReader *reader, bake_entity entity) {
    const NamesPart *part = BLOB_AT(NamesPart, reader->blob->names, 0);
    const NameNode *nodes = BLOB_AT(NameNode, part, part->nodes.offset);
    uint32_t node = BLOB_AT(uint32_t, part, part->entity_nodes.offset)[entity];
    for (; node != BAKE_NONE && !reader->node_items[node].depth; node = nodes[node].parent) {
        array_push(reader->scratch.heap, &reader->new_nodes, node);
    }
    NodeItem last = node == BAKE_NONE ? (NodeItem){NONE, 0} : reader->node_items[node];
    while (reader->new_nodes.count) {
        node = reader->new_nodes.items[--reader->new_nodes.count];
        reader->scratch.length = 0;
        text_put(&reader->scratch, BLOB_AT(char, part, part->text.offset + nodes[node].text));
        if (nodes[node].ordinal > 1) {
            text_char(&reader->scratch, '#');
            text_unsigned(&reader->scratch, nodes[node].ordinal);
        }
        last.item = ++last.depth > MOST_PATH_STEPS ? NONE : reach_child(reader, last.item);
        reader->node_items[node] = last;
    }
    return last.item;
}

static uint32_t reach_nameless(BlobReader *reader, bake_entity entity) {
    reader->scratch.length = 0;
    blob_add_name(reader->blob, entity, &reader->scratch);
    return reach_child(reader, NONE);
}

static void add_entity(BlobReader *reader, bake_entity entity) {
    uint32_t index =
        reader->blob->names ? reach_named(reader, entity) : reach_nameless(reader, entity);
    reader->snapshot->item_of_entity[entity] = index;
    // Only a blob that bake did not write can have one path twice.
    if (index == NONE || reader->snapshot->items.items[index].listed) {
        return;
    }
    Item *item = &reader->snapshot->items.items[index];
    BlobRow row = blob_row(reader->blob, entity);
    read_entity(reader, entity, &row, item);
    item->listed = true;
    item->key = row.record->key;
    item->outcome = (uint8_t)outcome_of(item->transforms);
    const bake_matrix *matrix = transform_of(reader, &row, CORE_LOCAL_TO_WORLD, sizeof *matrix);
    if (matrix) {
        item->pose = matrix->value;
        item->pose_form = POSE_FLOATS;
    }
}

void snapshot_read_blob(Snapshot *snapshot, const bake_blob *blob) {
    BlobReader reader = start_reading(snapshot, SNAPSHOT_BLOB, blob);
    size_t node_count = blob->names ? (size_t)BLOB_AT(NamesPart, blob->names, 0)->nodes.count : 0;
    reader.node_items = HEAP_NEW(snapshot->arena.heap, NodeItem, node_count);
    snapshot_reserve(snapshot, MAX(node_count, blob->header->entity_count));
    const bake_entity *order = blob_authored_order(blob, snapshot->arena.heap);
    for (uint32_t i = 0; i < blob->header->entity_count; i++) {
        add_entity(&reader, order[i]);
    }
    heap_free(snapshot->arena.heap, reader.node_items);
    read_parents(&reader);
}

// ---- A scene

static void read_identity(BlobReader *reader, uint32_t index, Item *item) {
    Snapshot *snapshot = reader->snapshot;
    const BakeResult *result = &snapshot->job->result;
    const World *world = result->world;
    Label label = world->tree.labels[index];
    reader->scratch.length = 0;
    path_add_label(&reader->scratch, label);
    item->label = label_is_plain(label)
                      ? label.name->text
                      : arena_text(&snapshot->arena, reader->scratch.data, reader->scratch.length);
    item->path_key =
        blob_key_step(item->parent == NONE ? 0 : snapshot->items.items[item->parent].path_key,
                      reader->scratch.data, reader->scratch.length);
    item->key = snapshot_key_without_id(snapshot, item);

    const Scene *scene = result->scene;
    const Str *id =
        result_is_additional(result, index) ? NULL : scene_id(scene, world->objects[index]);
    if (id) {
        uint32_t root = scene->scopes.items[scene_id_scope(scene, world->objects[index])].root;
        item->id = id->text;
        item->instance = root == NONE ? NONE : world->entities[root];
        item->key = key_of_id(root == NONE ? 0 : snapshot->items.items[item->instance].key,
                              id->text, &reader->scratch);
    }
}

static void index_paths(Snapshot *snapshot) {
    const Item *items = snapshot->items.items;
    for (size_t i = 0; i < snapshot->items.count; i++) {
        if (i + PREFETCH_DISTANCE < snapshot->items.count) {
            map_prefetch(&snapshot->by_path_key, items[i + PREFETCH_DISTANCE].path_key);
        }
        map_insert(&snapshot->by_path_key, items[i].path_key, NULL)->index = i;
    }
}

void snapshot_read_scene(Snapshot *snapshot, Job *job) {
    BlobReader reader = start_reading(snapshot, SNAPSHOT_SCENE, &job->blob.view);
    const World *world = job->result.world;
    PoseWalk *walk = pose_walk_create(job->result.scene, &world->tree, world->objects, job->heap);
    snapshot->job = job;
    snapshot_reserve(snapshot, world->count);
    snapshot->items.count = world->count;
    for (uint32_t i = 0; i < world->count; i++) {
        Item *item = &snapshot->items.items[i];
        *item = (Item){.entity = job->blob.numbers[i],
                       .parent = world->tree.parents[i],
                       .instance = NONE,
                       .outcome = world->outcomes[i],
                       .usage = world->usage[i] & (USAGE_REQUESTED | USAGE_FLAGS),
                       .listed = true};
        WorldPose pose = {.matrix = pose_walk_to(walk, i)->world};
        quat_to_floats(pose_walk_rotation(walk), pose.rotation);
        item_keep_pose(item, &pose, &snapshot->arena);
        read_identity(&reader, i, item);
        if (item->entity != NONE) {
            BlobRow row = blob_row(reader.blob, item->entity);
            read_entity(&reader, item->entity, &row, item);
            snapshot->item_of_entity[item->entity] = i;
        }
    }
    index_paths(snapshot);
    read_parents(&reader);
}
