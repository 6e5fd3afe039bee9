#include "robustness/blob_walk.h"

#include "blob/format.h"
#include "inspect/dump.h"
#include "robustness/runtime_walk.h"

typedef struct Walk {
    const bake_blob *blob;
    const bake_section *section;
    const char *broken;
} Walk;

void blob_mend_checksums(void *data, size_t size) {
    const bake_blob_header *header = data;
    if (size < sizeof *header || blob_directory_size(header->part_count) > size) {
        return;
    }
    char *bytes = data;
    bake_part *parts = (bake_part *)(header + 1);
    for (uint32_t i = 0; i < header->part_count; i++) {
        if (parts[i].offset <= size && parts[i].size <= size - parts[i].offset) {
            parts[i].checksum = blob_checksum(bytes + parts[i].offset, parts[i].size);
        }
    }
    uint64_t covered = blob_directory_size(header->part_count) - sizeof(uint64_t);
    *(uint64_t *)(bytes + covered) = blob_checksum(data, covered);
}

static bool require(Walk *walk, bool kept, const char *promise) {
    walk->broken = kept || walk->broken ? walk->broken : promise;
    return kept;
}

static bool inside(Walk *walk, const void *data, uint64_t size, uint32_t alignment) {
    uint64_t offset = (uintptr_t)data - (uintptr_t)walk->blob->header;
    uint64_t end = walk->blob->header->file_size;
    return require(walk, size == 0 || (offset <= end && size <= end - offset),
                   "everything lies inside the file") &&
           require(walk, size == 0 || offset % alignment == 0, "everything is aligned");
}

static void check_text(Walk *walk, const char *text) {
    if (inside(walk, text, 1, 1)) {
        inside(walk, text, strlen(text) + 1, 1);
    }
}

static void walk_record(Walk *walk, const bake_blob_type *type, const char *data);

static void walk_value(Walk *walk, const bake_blob_field *field, const char *data) {
    const bake_blob *blob = walk->blob;
    if (field->kind == BAKE_KIND_RECORD) {
        walk_record(walk, bake_blob_type_at(blob, field->record), data);
    } else if (field->kind == BAKE_KIND_STRING) {
        size_t length = 0;
        const char *text = bake_section_string(walk->section, *(const bake_string *)data, &length);
        require(walk, (length == 0 || inside(walk, text, length + 1, 1)) && text[length] == '\0',
                "a string ends in a NUL");
    } else if (field->kind == BAKE_KIND_ENTITY) {
        bake_entity entity = *(const bake_entity *)data;
        require(walk, entity == BAKE_NONE || entity < blob->header->entity_count,
                "a reference is null or an entity");
    } else if (field->kind == BAKE_KIND_BOOL) {
        require(walk, *data == 0 || *data == 1, "a bool is 0 or 1");
    }
}

static void walk_record(Walk *walk, const bake_blob_type *type, const char *data) {
    const bake_blob_field *fields = bake_blob_fields(walk->blob, type);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const bake_blob_field *field = &fields[i];
        const char *items = data + field->offset;
        size_t count = 1;
        uint64_t size = bake_blob_element_size(walk->blob, field);
        uint32_t alignment = field->kind == BAKE_KIND_RECORD
                                 ? bake_blob_type_at(walk->blob, field->record)->alignment
                                 : blob_kind_alignment(field->kind);
        if (field->is_list) {
            items = bake_section_list(walk->section, *(const bake_list *)items, &count);
        }
        for (size_t j = 0; j < count && size && inside(walk, items, count * size, alignment); j++) {
            walk_value(walk, field, items + j * size);
        }
    }
}

static void walk_types(Walk *walk) {
    const bake_blob *blob = walk->blob;
    for (uint32_t i = 0; i < blob->type_count; i++) {
        const bake_blob_type *type = bake_blob_type_at(blob, i);
        const char *name = bake_blob_text(blob, type->name);
        check_text(walk, name);
        require(walk, bake_blob_find_type(blob, name) == i, "a type is found by its name");
        const bake_blob_field *fields = bake_blob_fields(blob, type);
        for (uint32_t j = 0; j < type->field_count; j++) {
            check_text(walk, bake_blob_text(blob, fields[j].name));
            for (uint32_t value = 0; value < fields[j].enum_count; value++) {
                check_text(walk, bake_blob_enum_name(blob, &fields[j], value));
            }
        }
    }
}

static void walk_table(Walk *walk, const bake_table *table) {
    const bake_section *section = walk->section;
    const bake_column *columns = bake_table_columns(section, table);
    const bake_entity *entities = bake_table_entities(section, table);
    for (uint32_t i = 0; i < table->column_count; i++) {
        const bake_blob_type *type = bake_blob_type_at(walk->blob, columns[i].type);
        const char *data = bake_table_column(section, table, columns[i].type);
        if (type->size == 0 ||
            !inside(walk, data, (uint64_t)table->row_count * type->size, BLOB_ALIGNMENT)) {
            continue;
        }
        for (uint32_t row = 0; row < table->row_count; row++) {
            const char *value = data + (size_t)row * type->size;
            require(walk, bake_section_component(section, entities[row], columns[i].type) == value,
                    "an entity's component is in its row");
            walk_record(walk, type, value);
        }
    }
}

static void walk_entity(Walk *walk, bake_entity entity, uint32_t section_index) {
    const bake_blob *blob = walk->blob;
    uint64_t key = bake_section_entity(walk->section, entity)->key;
    bake_entity found = bake_section_find_key(walk->section, key);
    require(walk, found != BAKE_NONE && bake_section_entity(walk->section, found)->key == key,
            "a key finds its entity");
    require(walk, bake_blob_find_key(blob, key) != BAKE_NONE, "a key is found in the whole blob");
    require(walk, bake_blob_section_of(blob, entity) == section_index, "an entity has one section");
    require(walk, bake_section_authored_order(walk->section, entity) < blob->header->entity_count,
            "the authored order counts entities");
    char path[64];
    size_t length = bake_blob_path(blob, entity, path, sizeof path);
    require(walk, strlen(path) == MIN(length, sizeof path - 1), "a path is cut as snprintf would");
    found = bake_blob_find(blob, path);
    require(walk, found == BAKE_NONE || found < blob->header->entity_count,
            "a path finds entities");
}

static void walk_movers(Walk *walk) {
    const bake_section *section = walk->section;
    const bake_mover *movers = bake_section_movers(section);
    for (uint32_t i = 0; i < section->movers.count; i++) {
        const bake_mover *mover = &movers[i];
        require(walk, bake_section_entity(section, mover->entity), "a mover is in its section");
        require(walk,
                mover->parent == BAKE_NONE || mover->parent < walk->blob->header->entity_count,
                "a mover's parent is an entity");
        require(walk, mover->parent_mover == BAKE_NONE || mover->parent_mover < i,
                "parents come first");
    }
}

static void walk_section(Walk *walk, const bake_blob *head, uint32_t index) {
    const bake_section *section = walk->section = bake_blob_section(walk->blob, index);
    const bake_section *streamed = NULL;
    size_t size = bake_blob_section_part(walk->blob, index)->size;
    require(walk, bake_section_open(&streamed, head, index, section, size, NULL) == BAKE_BLOB_OK,
            "a section opens alone");
    require(walk, bake_blob_find_section(walk->blob, section->id) == index, "a section is found");
    for (uint64_t i = 0; i < section->tables.count; i++) {
        walk_table(walk, &bake_section_tables(section)[i]);
    }
    for (uint32_t i = 0; i < section->entity_count; i++) {
        walk_entity(walk, section->first_entity + i, index);
    }
    walk_movers(walk);
}

static void walk_assets(Walk *walk) {
    bake_asset asset;
    for (uint32_t i = 0; bake_blob_asset(walk->blob, i, &asset); i++) {
        check_text(walk, asset.path);
        bool fits =
            inside(walk, asset.sections, asset.section_count * sizeof(uint32_t), sizeof(uint32_t));
        for (uint32_t j = 0; fits && j < asset.section_count; j++) {
            require(walk, bake_blob_find_section(walk->blob, asset.sections[j]) != BAKE_NONE,
                    "an asset's sections exist");
        }
    }
}

const char *blob_walk(const bake_blob *blob) {
    Walk walk = {.blob = blob};
    bake_blob head;
    if (bake_blob_open_head(&head, blob->header, blob->header->head_size, NULL) != BAKE_BLOB_OK) {
        return "the head opens alone";
    }
    walk_types(&walk);
    walk_assets(&walk);
    for (uint32_t i = 0; i < blob->section_count; i++) {
        walk_section(&walk, &head, i);
    }
    Text text = {.heap = heap_create(NULL)};
    dump_write(blob, BAKE_NONE, text.heap, text_sink(&text));
    dump_assets(blob, &text);
    describe_blob(blob, &text);
    for (bake_entity entity = 0; entity < blob->header->entity_count; entity++) {
        describe_entity(blob, entity, &text);
    }
    require(&walk, strlen(text_string(&text)) == text.length && !strchr(text.data, '\x1B'),
            "text is printed escaped");
    heap_destroy(text.heap);
    return walk.broken ? walk.broken : runtime_walk(blob, &head);
}
