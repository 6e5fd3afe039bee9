#include "watch/changes.h"

#include "compare/compare.h"

typedef struct BlobComparer {
    Comparer values;
    const bake_blob *blobs[2];
    ComponentSet entities[2]; // the two that are being compared
    uint32_t lines_left;
    Text *lines, detail, name;
    uint64_t sections_searched;
    Map old_by_key; // filled once the searches have cost as much as that does
} BlobComparer;

static uint64_t key_of(const bake_blob *blob, bake_entity entity) {
    return blob_row(blob, entity).record->key;
}

// The reader looks for a key in one section after another.
static bake_entity find_old(BlobComparer *comparer, uint64_t key) {
    const bake_blob *old = comparer->blobs[OLD];
    uint32_t count = old->header->entity_count;
    comparer->sections_searched += old->section_count;
    if (comparer->sections_searched <= count) {
        return bake_blob_find_key(old, key);
    }
    for (bake_entity entity = comparer->old_by_key.count ? 0 : count; entity-- > 0;) {
        map_insert(&comparer->old_by_key, key_of(old, entity), NULL)->index = entity;
    }
    const MapValue *found = map_find(&comparer->old_by_key, key);
    return found ? (bake_entity)found->index : BAKE_NONE;
}

static bool same_target(void *context, const DatumPair *pair) {
    const BlobComparer *comparer = context;
    return key_of(comparer->blobs[OLD], datum_entity(pair->sides[OLD])) ==
           key_of(comparer->blobs[NEW], datum_entity(pair->sides[NEW]));
}

static void compare_component(void *context, const DatumPair *pair) {
    BlobComparer *comparer = context;
    Datum old = pair->sides[OLD];
    Datum new = pair->sides[NEW];
    if (pair_is_one_sided(pair) || old.record->layout_hash != new.record->layout_hash ||
        !pair_is_same(&comparer->values, pair)) {
        text_put(&comparer->detail, comparer->detail.length ? ", " : ": ");
        text_put(&comparer->detail, datum_is_absent(old) ? "+" : datum_is_absent(new) ? "-" : "");
        text_printable(&comparer->detail, pair->key, strlen(pair->key));
    }
}

// Lists in `detail` the components that differ, and the new section if that has changed.
static void compare_entities(BlobComparer *comparer) {
    assert(comparer->detail.length == 0);
    const ComponentSet *old = &comparer->entities[OLD];
    const ComponentSet *new = &comparer->entities[NEW];
    pair_members(&(DatumPair){.sides = {datum_of_components(old), datum_of_components(new)}},
                 comparer->values.heap, compare_component, comparer);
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

Changes changes_list(const bake_blob *old, const bake_blob *new, uint32_t most_lines, Text *lines) {
    Heap *heap = heap_create(lines->heap);
    Arena arena = {.heap = heap};
    TypeTable types[] = {type_table_of_blob(old, &arena), type_table_of_blob(new, &arena)};
    BlobComparer comparer = {
        .values = {.same_target = same_target, .context = &comparer, .heap = heap},
        .blobs = {old, new},
        .entities = {{.types = &types[OLD]}, {.types = &types[NEW]}},
        .lines_left = most_lines,
        .lines = lines,
        .detail.heap = heap,
        .name.heap = heap,
        .old_by_key.heap = heap};
    Changes changes = {0};
    uint32_t old_count = old->header->entity_count;
    bool *kept = HEAP_NEW(heap, bool, old_count);
    // Most entities come in the same order as before, which spares a search.
    for (bake_entity entity = 0, next = 0; entity < new->header->entity_count; entity++) {
        comparer.entities[NEW].row = blob_row(new, entity);
        uint64_t key = comparer.entities[NEW].row.record->key;
        bake_entity was =
            next < old_count && key_of(old, next) == key ? next : find_old(&comparer, key);
        if (was == BAKE_NONE) {
            changes.added++;
            add_line(&comparer, '+', new, entity);
            continue;
        }
        next = was + 1;
        kept[was] = true;
        comparer.entities[OLD].row = blob_row(old, was);
        compare_entities(&comparer);
        if (comparer.detail.length) {
            changes.changed++;
            add_line(&comparer, '~', new, entity);
        }
    }
    for (bake_entity entity = 0; entity < old_count; entity++) {
        if (!kept[entity]) {
            changes.removed++;
            add_line(&comparer, '-', old, entity);
        }
    }
    heap_destroy(heap);
    return changes;
}
