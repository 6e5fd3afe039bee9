// A blob, or one of its entities, as text for people.
#include <inttypes.h>

#include "inspect/census.h"
#include "inspect/dump.h"
#include "inspect/lookup.h"
#include "inspect/owned_bytes.h"
#include "world/usage.h"
#include "json/print.h"

enum { NAME_WIDTH = 26 };

void describe_size(uint64_t bytes, Text *text) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < COUNT_OF(units); unit++) {
        size /= 1024;
    }
    json_fixed(text, size, 1);
    text_format(text, " %s", units[unit]);
}

static void put_type_name(const bake_blob *blob, uint32_t type, Text *text) {
    const char *name = blob_type_name(blob, type);
    text_put(text, "  ");
    text_printable(text, name, strlen(name));
    text_format(text, "%*s ", (int)(NAME_WIDTH - MIN(strlen(name), NAME_WIDTH)), "");
}

static const char *entities_word(uint64_t count) {
    return count == 1 ? "entity" : "entities";
}

static void describe_section(const bake_blob *blob, uint32_t index, Text *text) {
    const bake_section *section = bake_blob_section(blob, index);
    section_add_name(section->id, text);
    text_format(text, ": %u %s, %" PRIu64 " moving, ", section->entity_count,
                entities_word(section->entity_count), section->movers.count);
    describe_size(bake_blob_section_part(blob, index)->size, text);
    text_put(text, " (strings ");
    describe_size(section->strings.count, text);
    text_put(text, ", lists ");
    describe_size(section->lists.count, text);
    text_put(text, ")\n  bounds ");
    json_floats(text, section->bounds_min, 3);
    text_put(text, " to ");
    json_floats(text, section->bounds_max, 3);
    text_char(text, '\n');
}

static void describe_archetype(const bake_blob *blob, const CensusArchetype *archetype,
                               const uint64_t *owned, size_t number, Text *text) {
    uint64_t bytes = archetype->bytes;
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        bytes += owned[i];
    }
    text_format(text, "\narchetype %zu: %u %s, ", number, archetype->entities,
                entities_word(archetype->entities));
    describe_size(bytes, text);
    text_put(text, archetype->column_count ? "\n" : "\n  (no components)\n");
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        const bake_column *column = &archetype->columns[i];
        put_type_name(blob, column->type, text);
        if (column->stride) {
            text_format(text, "%5u B each  ", column->stride);
            describe_size((uint64_t)column->stride * archetype->entities + owned[i], text);
        }
        if (owned[i]) {
            text_put(text, ", of which lists and strings ");
            describe_size(owned[i], text);
        }
        text_put(text, column->stride ? "\n" : "    tag\n");
    }
}

void describe_blob(const bake_blob *blob, Text *text) {
    const bake_blob_header *header = blob->header;
    Census totals = blob_census(blob, text->heap);
    text_format(text, "%u %s in %zu archetype%s, ", header->entity_count,
                entities_word(header->entity_count), totals.archetypes.count,
                plural(totals.archetypes.count));
    describe_size(header->file_size, text);
    text_format(text, "\nformat version %u, ", header->version);
    if (bake_blob_edition(blob) > 1) {
        text_format(text, "edition %u, ", bake_blob_edition(blob));
    }
    text_format(text, "%s rules, %s\n\n",
                rules_names[header->flags & BAKE_BLOB_UNITY_RULES ? RULES_UNITY : RULES_DOCUMENTED],
                blob->names ? "with names" : "names stripped");
    for (uint32_t i = 0; i < blob->section_count; i++) {
        describe_section(blob, i, text);
    }
    uint64_t *const *owned = census_owned_bytes(&totals, blob, text->heap);
    for (size_t i = 0; i < totals.archetypes.count; i++) {
        describe_archetype(blob, &totals.archetypes.items[i], owned[i], i + 1, text);
    }
}

void describe_entity(const bake_blob *blob, bake_entity entity, Text *text) {
    BlobRow row = blob_row(blob, entity);
    ValuePrinter printer = {.blob = blob, .section = row.section};
    Text raw = {.heap = text->heap};
    blob_add_name(blob, entity, &raw);
    text_printable(text, raw.data, raw.length);
    text_format(text, "\nentity %u, section %u, key %016" PRIx64 "\n", entity, row.section->id,
                row.record->key);
    for (uint32_t i = 0; i < row.column_count; i++) {
        uint32_t type = row.columns[i].type;
        raw.length = 0;
        print_component(&printer, type, row_value(&row, i), &raw);
        put_type_name(blob, type, text);
        text_printable(text, raw.data, raw.length);
        text_char(text, '\n');
    }
    text_free(&raw);
}

void describe_assets(const bake_blob *blob, Text *text) {
    bake_asset asset;
    for (uint32_t i = 0; bake_blob_asset(blob, i, &asset); i++) {
        text_printable(text, asset.path, strlen(asset.path));
        text_char(text, '\n');
    }
}
