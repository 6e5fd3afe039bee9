#include "inspect/changes.h"

#include "inspect/values.h"

// An entity in one of the two blobs.
typedef struct BlobEntity {
    const bake_blob *blob;
    BlobRow row;
} BlobEntity;

typedef struct BlobComparer {
    BlobEntity old, new;
    // For each type of one blob, the type of that name in the other blob, or BAKE_NONE.
    uint32_t *old_types; // indexed by new type
    uint32_t *new_types; // indexed by old type
    bool *kept;          // for each old entity, whether the new blob has it too
    Changes changes;
    uint32_t lines_left;
    Text *lines, detail, name;
} BlobComparer;

static uint64_t key_of(const bake_blob *blob, bake_entity entity) {
    return entity == BAKE_NONE ? 0 : blob_row(blob, entity).record->key;
}

static const char *string_of(const BlobEntity *side, const bake_string *string) {
    return bake_section_string(side->row.section, *string, NULL);
}

static bool same_record(const BlobComparer *comparer, uint32_t type, const char *old,
                        const char *new);

// The caller has checked that the two layouts are equal, so the new blob's `field` describes both.
static bool same_element(const BlobComparer *comparer, const bake_blob_field *field,
                         const void *old, const void *new) {
    switch (field->kind) {
    case BAKE_KIND_RECORD:
        return same_record(comparer, field->record, old, new);
    case BAKE_KIND_ENTITY:
        return key_of(comparer->old.blob, *(const bake_entity *)old) ==
               key_of(comparer->new.blob, *(const bake_entity *)new);
    case BAKE_KIND_STRING:
        return strcmp(string_of(&comparer->old, old), string_of(&comparer->new, new)) == 0;
    default:
        return memcmp(old, new, bake_blob_element_size(comparer->new.blob, field)) == 0;
    }
}

static bool same_field(const BlobComparer *comparer, const bake_blob_field *field, const void *old,
                       const void *new) {
    if (!field->is_list) {
        return same_element(comparer, field, old, new);
    }
    size_t old_count = 0;
    size_t count = 0;
    const char *old_items =
        bake_section_list(comparer->old.row.section, *(const bake_list *)old, &old_count);
    const char *items =
        bake_section_list(comparer->new.row.section, *(const bake_list *)new, &count);
    size_t size = bake_blob_element_size(comparer->new.blob, field);
    bool same = old_count == count;
    for (size_t i = 0; same && i < count; i++) {
        same = same_element(comparer, field, old_items + i * size, items + i * size);
    }
    return same;
}

static bool same_record(const BlobComparer *comparer, uint32_t type, const char *old,
                        const char *new) {
    const bake_blob_type *record = bake_blob_type_at(comparer->new.blob, type);
    const bake_blob_field *fields = bake_blob_fields(comparer->new.blob, record);
    bool same = true;
    for (uint32_t i = 0; same && i < record->field_count; i++) {
        same = same_field(comparer, &fields[i], old + fields[i].offset, new + fields[i].offset);
    }
    return same;
}

// Null if the entity has no component of this type.
static const char *component_of(const BlobEntity *side, uint32_t type) {
    for (uint32_t i = 0; i < side->row.column_count; i++) {
        if (side->row.columns[i].type == type) {
            return row_value(&side->row, i);
        }
    }
    return NULL;
}

static void add_detail(BlobComparer *comparer, const char *sign, const bake_blob *blob,
                       uint32_t type) {
    const char *name = blob_type_name(blob, type);
    text_put(&comparer->detail, comparer->detail.length ? ", " : ": ");
    text_put(&comparer->detail, sign);
    text_printable(&comparer->detail, name, strlen(name));
}

// Lists in `detail` the components that differ, and the new section if that has changed.
static void compare_components(BlobComparer *comparer) {
    assert(comparer->detail.length == 0);
    const BlobEntity *old = &comparer->old;
    const BlobEntity *new = &comparer->new;
    const bake_column *columns = new->row.columns;
    for (uint32_t i = 0; i < new->row.column_count; i++) {
        uint32_t type = columns[i].type;
        const char *before = component_of(old, comparer->old_types[type]);
        if (!before) {
            add_detail(comparer, "+", new->blob, type);
        } else if (bake_blob_type_at(old->blob, comparer->old_types[type])->layout_hash !=
                       bake_blob_type_at(new->blob, type)->layout_hash ||
                   !same_record(comparer, type, before, row_value(&new->row, i))) {
            add_detail(comparer, "", new->blob, type);
        }
    }
    columns = old->row.columns;
    for (uint32_t i = 0; i < old->row.column_count; i++) {
        if (!component_of(new, comparer->new_types[columns[i].type])) {
            add_detail(comparer, "-", old->blob, columns[i].type);
        }
    }
    if (old->row.section->id != new->row.section->id) {
        text_format(&comparer->detail, "%s section %u", comparer->detail.length ? "," : ":",
                    new->row.section->id);
    }
}

// Appends the entity's line, unless there are enough lines already, and empties `detail`.
static void add_line(BlobComparer *comparer, char sign, const bake_blob *blob, bake_entity entity) {
    if (comparer->lines_left) {
        comparer->lines_left--;
        comparer->name.length = 0;
        blob_add_name(blob, entity, &comparer->name);
        text_format(comparer->lines, "  %c ", sign);
        text_printable(comparer->lines, comparer->name.data, comparer->name.length);
        text_add(comparer->lines, comparer->detail.data, comparer->detail.length);
        text_char(comparer->lines, '\n');
    }
    comparer->detail.length = 0;
}

static uint32_t *match_types(const bake_blob *from, const bake_blob *to, Heap *heap) {
    uint32_t *matches = HEAP_NEW(heap, uint32_t, from->type_count);
    for (uint32_t i = 0; i < from->type_count; i++) {
        matches[i] = bake_blob_find_type(to, blob_type_name(from, i));
    }
    return matches;
}

Changes changes_list(const bake_blob *old, const bake_blob *new, uint32_t most_lines, Text *lines) {
    Heap *heap = heap_create(lines->heap);
    uint32_t old_count = old->header->entity_count;
    BlobComparer comparer = {.old.blob = old,
                             .new.blob = new,
                             .old_types = match_types(new, old, heap),
                             .new_types = match_types(old, new, heap),
                             .kept = HEAP_NEW(heap, bool, old_count),
                             .lines_left = most_lines,
                             .lines = lines,
                             .detail.heap = heap,
                             .name.heap = heap};
    // Most entities come in the same order as before, which spares a search.
    for (bake_entity entity = 0, next = 0; entity < new->header->entity_count; entity++) {
        comparer.new.row = blob_row(new, entity);
        uint64_t key = comparer.new.row.record->key;
        bake_entity was =
            next < old_count && key_of(old, next) == key ? next : bake_blob_find_key(old, key);
        if (was == BAKE_NONE) {
            comparer.changes.added++;
            add_line(&comparer, '+', new, entity);
            continue;
        }
        next = was + 1;
        comparer.kept[was] = true;
        comparer.old.row = blob_row(old, was);
        compare_components(&comparer);
        if (comparer.detail.length) {
            comparer.changes.changed++;
            add_line(&comparer, '~', new, entity);
        }
    }
    for (bake_entity entity = 0; entity < old_count; entity++) {
        if (!comparer.kept[entity]) {
            comparer.changes.removed++;
            add_line(&comparer, '-', old, entity);
        }
    }
    heap_destroy(heap);
    return comparer.changes;
}
