// Fills a snapshot from a blob. Components are printed as JSON, so that they compare with a
// report's.
#include "inspect/census.h"
#include "inspect/values.h"
#include "review/diff/snapshot.h"

typedef struct BlobReader {
    Snapshot *snapshot;
    const bake_blob *blob;
    uint32_t transform_types[CORE_STATIC]; // by CoreType
    Text path, values;
} BlobReader;

static Outcome outcome_of(unsigned transforms) {
    return transforms & CORE_BIT(CORE_PARENT)            ? OUTCOME_CHILD
           : transforms & CORE_BIT(CORE_LOCAL_TRANSFORM) ? OUTCOME_ROOT
           : transforms & CORE_BIT(CORE_LOCAL_TO_WORLD)  ? OUTCOME_IMMOBILE
                                                         : OUTCOME_NO_TRANSFORM;
}

// One of the entity's transform components, or null. The size is checked because even a valid blob
// may give a type of that name any layout.
static const void *transform_of(const BlobReader *reader, const bake_section *section,
                                bake_entity entity, CoreType core, size_t size) {
    assert(core < COUNT_OF(reader->transform_types));
    const bake_blob_type *type = bake_blob_type_at(reader->blob, reader->transform_types[core]);
    return type && type->size == size
               ? bake_section_component(section, entity, reader->transform_types[core])
               : NULL;
}

static void read_components(BlobReader *reader, const BlobRow *row, Item *item) {
    ValuePrinter printer = {.blob = reader->blob, .section = row->section};
    item->components = reader->values.length;
    for (uint32_t i = 0; i < row->column_count; i++) {
        uint32_t type = row->columns[i].type;
        unsigned bit = 0;
        for (CoreType core = 0; core < CORE_STATIC; core++) {
            bit |= type == reader->transform_types[core] ? CORE_BIT(core) : 0;
        }
        item->transforms |= (uint8_t)bit;
        if (!bit) {
            text_put(&reader->values, reader->values.length > item->components ? ", " : "{");
            print_named_component(&printer, type, row_value(row, i), &reader->values);
        }
    }
    text_add(&reader->values, "}", reader->values.length > item->components);
    item->components_size = (uint32_t)(reader->values.length - item->components);
}

static const char *name_of(BlobReader *reader, bake_entity entity) {
    reader->path.length = 0;
    blob_add_name(reader->blob, entity, &reader->path);
    return text_string(&reader->path);
}

static void read_entity(BlobReader *reader, bake_entity entity) {
    Snapshot *snapshot = reader->snapshot;
    BlobRow row = blob_row(reader->blob, entity);
    uint32_t index = snapshot_reach(snapshot, name_of(reader, entity));
    if (index == NONE) {
        return;
    }
    Item *item = &snapshot->items.items[index];
    item->listed = true;
    item->key = row.record->key;
    item->section = row.section->id;
    read_components(reader, &row, item);
    item->outcome = (uint8_t)outcome_of(item->transforms);
    const bake_matrix *matrix =
        transform_of(reader, row.section, entity, CORE_LOCAL_TO_WORLD, sizeof *matrix);
    if (matrix) {
        Affine pose = affine_from_floats(matrix->value);
        item_set_pose(item, &pose, quat_from_basis(&pose.basis));
    }
    const bake_entity *parent =
        transform_of(reader, row.section, entity, CORE_PARENT, sizeof *parent);
    if (parent && *parent < reader->blob->header->entity_count) {
        item->parent_key = bake_key(name_of(reader, *parent));
    }
    if (snapshot->nameless && item->parent_key) {
        uint32_t above = map_index(&snapshot->by_path_key, item->parent_key);
        item->parent = above < index ? above : NONE;
    }
}

void snapshot_read_blob(Snapshot *snapshot, const bake_blob *blob) {
    Heap *heap = snapshot->arena.heap;
    BlobReader reader = {
        .snapshot = snapshot, .blob = blob, .path.heap = heap, .values.heap = heap};
    for (CoreType core = 0; core < CORE_STATIC; core++) {
        reader.transform_types[core] = bake_blob_find_type(blob, core_names[core]);
    }
    snapshot->is_blob = true;
    snapshot->nameless = !blob->names;
    snapshot->rules = blob->header->flags & BAKE_BLOB_UNITY_RULES ? RULES_UNITY : RULES_DOCUMENTED;
    snapshot->entities = blob->header->entity_count;
    snapshot->bytes = blob->header->file_size;
    const bake_entity *order = blob_authored_order(blob, heap);
    for (uint32_t i = 0; i < blob->header->entity_count; i++) {
        read_entity(&reader, order[i]);
    }
    memset(text_room(&reader.values, FILE_PADDING), 0, FILE_PADDING);
    snapshot->values = (Source){.text = reader.values.data, .size = reader.values.length};
}
