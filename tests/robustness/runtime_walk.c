#include "robustness/runtime_walk.h"

#include "bake/runtime.h"
#include "base/arena.h"
#include "blob/format.h"

// Many fields may share a long string, so a small blob can ask for any amount.
enum { MOST_STORAGE = 1 << 22 };

typedef struct RuntimeWalk {
    const bake_blob *blob;
    Arena arena;
    size_t storage_used;
    // By type: structs with the blob's own kinds, and structs in which each number has another.
    bake_struct *alike, *changed;
    const char *broken;
} RuntimeWalk;

static void promise(RuntimeWalk *walk, bool kept, const char *text) {
    walk->broken = kept || walk->broken ? walk->broken : text;
}

// Each block is its own allocation, so that the sanitizer sees a write past its end.
static void *storage(void *user, size_t size) {
    RuntimeWalk *walk = user;
    walk->storage_used += size;
    return walk->storage_used <= MOST_STORAGE ? heap_alloc(walk->arena.heap, size) : NULL;
}

static uint64_t remap(void *user, bake_entity target, uint64_t key) {
    RuntimeWalk *walk = user;
    const bake_section *section =
        bake_blob_section(walk->blob, bake_blob_section_of(walk->blob, target));
    promise(walk, section ? key == bake_section_entity(section, target)->key : target == BAKE_NONE,
            "a reference comes with its target's key");
    return key;
}

static const bake_struct *describe(RuntimeWalk *walk, uint32_t index, bool changed);

static bake_member member_for(RuntimeWalk *walk, const bake_blob_field *field, bool changed) {
    // Enums may overlap in a damaged blob, so only a few of each one's names are kept.
    uint32_t name_count = changed ? MIN(field->enum_count, 4) : 0;
    const char **names = NEW_ARRAY(&walk->arena, const char *, name_count);
    for (uint32_t i = 0; i < name_count; i++) {
        names[i] = bake_blob_enum_name(walk->blob, field, field->enum_count - 1 - i);
    }
    uint32_t numbers = BAKE_KIND_F64 + 1;
    return (bake_member){
        .name = bake_blob_text(walk->blob, field->name),
        .kind = changed && field->kind < numbers ? (field->kind + 6) % numbers : field->kind,
        .flags = (field->is_list ? BAKE_MEMBER_LIST : 0) | (changed ? BAKE_MEMBER_WIDE : 0),
        .record = field->record == BAKE_NONE ? NULL : describe(walk, field->record, changed),
        .enum_names = names,
        .enum_count = name_count};
}

static const bake_struct *describe(RuntimeWalk *walk, uint32_t index, bool changed) {
    bake_struct *result = &(changed ? walk->changed : walk->alike)[index];
    if (result->name) {
        return result;
    }
    const bake_blob_type *type = bake_blob_type_at(walk->blob, index);
    bake_member *members = NEW_ARRAY(&walk->arena, bake_member, type->field_count);
    size_t size = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        members[i] = member_for(walk, &bake_blob_fields(walk->blob, type)[i], changed);
        members[i].offset = size;
        size += members[i].flags & BAKE_MEMBER_LIST ? sizeof(bake_array)
                : members[i].record                 ? members[i].record->size
                                                    : (blob_kind_size(members[i].kind) + 7) & ~7U;
    }
    *result = (bake_struct){bake_blob_text(walk->blob, type->name), size, NULL, members,
                            type->field_count};
    return result;
}

static void copy_table(RuntimeWalk *walk, const bake_loader *loader, const bake_table *table) {
    const bake_column *columns = bake_table_columns(loader->section, table);
    for (uint32_t i = 0; i < table->column_count; i++) {
        for (int changed = 0; changed < 2; changed++) {
            const bake_struct *type = describe(walk, columns[i].type, changed);
            void *copies = heap_alloc(walk->arena.heap, table->row_count * type->size);
            bake_copy_status status =
                bake_copy_column(loader, loader->section, table, type, copies);
            promise(walk, changed || status == BAKE_COPY_OK || walk->storage_used > MOST_STORAGE,
                    "a struct of the same kinds holds every value");
            bake_entity first = bake_table_entities(loader->section, table)[0];
            status = bake_copy_component(&(bake_loader){.blob = walk->blob}, first, type, copies);
            promise(walk, status != BAKE_COPY_ABSENT, "a column's component can be copied");
            heap_free(walk->arena.heap, copies);
        }
    }
}

static void load_section(RuntimeWalk *walk, bake_loader loader) {
    const bake_section *section = loader.section;
    for (uint32_t i = 0; i < section->entity_count; i++) {
        bake_entity entity = section->first_entity + i;
        promise(walk,
                bake_content_hash(&loader, entity) ==
                    bake_content_hash(&(bake_loader){.blob = walk->blob}, entity),
                "streaming changes no hash");
        bake_prefab prefab = bake_prefab_of(&loader, entity);
        for (uint32_t j = 0; j < prefab.count; j++) {
            promise(walk, bake_section_entity(section, prefab.entities[j]),
                    "a prefab's entities are in its section");
        }
        loader.prefab = prefab.count ? prefab : loader.prefab;
    }
    loader.instance = NEW_ARRAY(&walk->arena, uint64_t, loader.prefab.count);
    for (uint64_t i = 0; i < section->tables.count; i++) {
        copy_table(walk, &loader, &bake_section_tables(section)[i]);
    }
}

// The kernel reads no blob, but the movers' indices and numbers are a damaged blob's.
static void move_section(RuntimeWalk *walk, const bake_section *section) {
    size_t count = section->movers.count;
    uint32_t local_type = bake_blob_find_type(walk->blob, "LocalTransform");
    bake_transform_node *nodes = HEAP_NEW(walk->arena.heap, bake_transform_node, count);
    bake_local_transform *locals = HEAP_NEW(walk->arena.heap, bake_local_transform, count);
    for (uint32_t i = 0; i < count; i++) {
        const bake_mover *mover = &bake_section_movers(section)[i];
        nodes[i] = (bake_transform_node){i, mover->parent_mover, BAKE_NONE};
        memcpy(&locals[i], bake_section_component(section, mover->entity, local_type),
               sizeof locals[i]);
    }
    bake_update_transforms(nodes, count, locals, NULL,
                           HEAP_NEW(walk->arena.heap, bake_matrix, count));
}

const char *runtime_walk(const bake_blob *blob, const bake_blob *head) {
    RuntimeWalk walk = {.blob = blob, .arena.heap = heap_create(NULL)};
    walk.alike = NEW_ARRAY(&walk.arena, bake_struct, blob->type_count);
    walk.changed = NEW_ARRAY(&walk.arena, bake_struct, blob->type_count);
    for (uint32_t i = 0; i < blob->section_count; i++) {
        load_section(&walk, (bake_loader){.blob = head,
                                          .section_0 = bake_blob_section(blob, 0),
                                          .section = bake_blob_section(blob, i),
                                          .remap = remap,
                                          .storage = storage,
                                          .user = &walk});
        move_section(&walk, bake_blob_section(blob, i));
    }
    heap_destroy(walk.arena.heap);
    return walk.broken;
}
