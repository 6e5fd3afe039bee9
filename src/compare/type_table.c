#include "compare/type_table.h"

#include "base/hash.h"
#include "inspect/census.h"
#include "inspect/lookup.h"
#include "world/type.h"
#include "json/expect.h"
#include "json/print.h"

enum { FEW_FIELDS = 16 }; // up to this many, a search beats a map

static TypeTable table_start(uint32_t count, Arena *arena) {
    return (TypeTable){.types = NEW_ARRAY(arena, TypeLayout, count), .by_name.heap = arena->heap};
}

static TypeLayout *table_add(TypeTable *table, const char *name) {
    TypeLayout *type = &table->types[table->count++];
    type->name = name;
    map_insert(&table->by_name, hash_text(name, 0), NULL)->pointer = type;
    return type;
}

const TypeLayout *type_table_find(const TypeTable *table, const char *name) {
    return map_pointer(&table->by_name, hash_text(name, 0));
}

static void index_fields(TypeLayout *type, Heap *heap) {
    type->fields_by_name.heap = heap;
    for (uint32_t i = type->field_count; type->field_count > FEW_FIELDS && i-- > 0;) {
        map_insert(&type->fields_by_name, hash_text(type->fields[i].name, 0), NULL)->constant =
            &type->fields[i];
    }
}

const FieldLayout *type_layout_field(const TypeLayout *type, const char *name, uint32_t likely) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const FieldLayout *field = &type->fields[((uint64_t)likely + i) % type->field_count];
        if (strcmp(field->name, name) == 0) {
            return field;
        }
        if (type->fields_by_name.count) {
            return map_pointer(&type->fields_by_name, hash_text(name, 0));
        }
    }
    return NULL;
}

// ---- From a blob

static FieldLayout field_of_blob(const bake_blob *blob, const bake_blob_field *field,
                                 const TypeTable *table, Arena *arena) {
    const char **names = NEW_ARRAY(arena, const char *, field->enum_count);
    for (uint32_t i = 0; i < field->enum_count; i++) {
        names[i] = bake_blob_enum_name(blob, field, i);
    }
    return (FieldLayout){.name = bake_blob_text(blob, field->name),
                         .kind = field->kind,
                         .is_list = field->is_list,
                         .record =
                             field->kind == BAKE_KIND_RECORD ? &table->types[field->record] : NULL,
                         .enum_names = names,
                         .enum_count = field->enum_count,
                         .offset = field->offset,
                         .element_size = bake_blob_element_size(blob, field)};
}

// Fills in a type, after the records that it holds.
static void fill_from_blob(const bake_blob *blob, uint32_t index, TypeTable *table, Arena *arena) {
    TypeLayout *type = &table->types[index];
    if (type->fields) {
        return;
    }
    const bake_blob_type *stored = bake_blob_type_at(blob, index);
    const bake_blob_field *fields = bake_blob_fields(blob, stored);
    type->fields = NEW_ARRAY(arena, FieldLayout, stored->field_count);
    type->field_count = stored->field_count;
    type->built_in = stored->flags & BAKE_TYPE_BUILT_IN;
    type->size = stored->size;
    type->layout_hash = stored->layout_hash;
    type->is_plain = true;
    for (uint32_t i = 0; i < stored->field_count; i++) {
        FieldLayout field = type->fields[i] = field_of_blob(blob, &fields[i], table, arena);
        if (field.record) {
            fill_from_blob(blob, fields[i].record, table, arena);
        }
        type->is_plain &= !field.is_list &&
                          (field.record ? field.record->is_plain : field.kind < BAKE_KIND_STRING);
    }
    index_fields(type, arena->heap);
}

// `counted_for` has, for each type, the last archetype whose entities were added to it.
static void count_entities(TypeTable *table, size_t index, const CensusArchetype *archetype,
                           const CensusArchetype **counted_for) {
    TypeLayout *type = &table->types[index];
    if (counted_for[index] == archetype) {
        return;
    }
    counted_for[index] = archetype;
    type->entities += archetype->entities;
    for (uint32_t i = 0; type->fields && i < type->field_count; i++) {
        if (type->fields[i].record) {
            count_entities(table, (size_t)(type->fields[i].record - table->types), archetype,
                           counted_for);
        }
    }
}

TypeTable type_table_of_blob(const bake_blob *blob, Arena *arena) {
    TypeTable table = table_start(blob->type_count, arena);
    for (uint32_t i = 0; i < blob->type_count; i++) {
        table_add(&table, blob_type_name(blob, i));
    }
    for (uint32_t i = 0; i < blob->type_count; i++) {
        fill_from_blob(blob, i, &table, arena);
    }
    Heap *scratch = heap_create(arena->heap);
    Census census = blob_census(blob, scratch);
    const CensusArchetype **counted_for = HEAP_NEW(scratch, const CensusArchetype *, table.count);
    for (size_t i = 0; i < census.archetypes.count; i++) {
        const CensusArchetype *archetype = &census.archetypes.items[i];
        for (uint32_t j = 0; j < archetype->column_count; j++) {
            count_entities(&table, archetype->columns[j].type, archetype, counted_for);
        }
    }
    heap_destroy(scratch);
    return table;
}

// ---- In a report

void type_layout_add_fields_json(const TypeLayout *type, Text *text) {
    text_char(text, '[');
    for (uint32_t i = 0; i < type->field_count; i++) {
        const FieldLayout *field = &type->fields[i];
        json_string_after(text, i ? ", {\"name\": " : "{\"name\": ", field->name);
        json_string_after(text, field->record ? ", \"record\": " : ", \"type\": ",
                          field->record ? field->record->name : kind_names[field->kind]);
        text_put(text, field->is_list ? ", \"list\": true" : "");
        for (uint32_t j = 0; j < field->enum_count; j++) {
            json_string_after(text, j ? ", " : ", \"enum\": [", field->enum_names[j]);
        }
        text_put(text, field->enum_count ? "]}" : "}");
    }
    text_char(text, ']');
}

void type_layout_add_json(const TypeLayout *type, Text *text) {
    json_string_after(text, "{\"name\": ", type->name);
    text_format(text,
                "%s, \"entities\": %u, \"fields\": ", type->built_in ? ", \"builtIn\": true" : "",
                type->entities);
    type_layout_add_fields_json(type, text);
    text_char(text, '}');
}

// The object's "name". Null after a diagnostic.
static const char *read_name(const Value *object, const char *what, Diags *diags) {
    const Value *given = value_get(object, "name");
    const Str *name = NULL;
    return expect_object(object, what, diags) &&
                   expect_present(given, object, what, "name", diags) &&
                   expect_string(given, "name", &name, diags)
               ? name->text
               : NULL;
}

static bool read_field_kind(const Value *written, const TypeTable *table, FieldLayout *field,
                            Diags *diags) {
    const Value *record = value_get(written, "record");
    const Value *type = value_get(written, "type");
    uint32_t kind = BAKE_KIND_RECORD;
    if (record) {
        field->record =
            record->kind == VALUE_STRING ? type_table_find(table, record->string->text) : NULL;
        if (!field->record) {
            expect_failed(record, "record", "the name of one of the report's types", diags);
        }
    }
    bool is_known = record ? field->record != NULL
                           : expect_present(type, written, "a field", "type", diags) &&
                                 expect_keyword(type, "type", kind_names, &kind, diags);
    field->kind = (bake_kind)kind;
    return is_known;
}

static bool read_field(const Value *written, const TypeTable *table, FieldLayout *field,
                       Arena *arena, Diags *diags) {
    *field = (FieldLayout){.name = read_name(written, "a field", diags)};
    if (!field->name || !read_field_kind(written, table, field, diags)) {
        return false;
    }
    expect_bool(value_get(written, "list"), "list", &field->is_list, diags);
    const Value *names = value_get(written, "enum");
    uint32_t count = expect_array(names, "\"enum\"", diags) ? names->count : 0;
    field->enum_names = NEW_ARRAY(arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        const Str *name = NULL;
        if (expect_string(&names->items[i], "a name of an enum", &name, diags)) {
            field->enum_names[field->enum_count++] = name->text;
        }
    }
    return true;
}

static void read_type(const Value *written, const TypeTable *table, TypeLayout *type, Arena *arena,
                      Diags *diags) {
    int64_t entities = 0;
    expect_integer(value_get(written, "entities"), "entities", 0, UINT32_MAX, &entities, diags);
    type->entities = (uint32_t)entities;
    expect_bool(value_get(written, "builtIn"), "builtIn", &type->built_in, diags);
    const Value *fields = value_get(written, "fields");
    uint32_t count = expect_array(fields, "\"fields\"", diags) ? fields->count : 0;
    type->fields = NEW_ARRAY(arena, FieldLayout, count);
    for (uint32_t i = 0; i < count; i++) {
        type->field_count +=
            read_field(&fields->items[i], table, &type->fields[type->field_count], arena, diags);
    }
    index_fields(type, arena->heap);
}

TypeTable type_table_read(const Value *list, Arena *arena, Diags *diags) {
    uint32_t count = expect_array(list, "\"types\"", diags) ? list->count : 0;
    TypeTable table = table_start(count, arena);
    const Value **written = NEW_ARRAY(arena, const Value *, count);
    // All the names come first, since a field may name a later type.
    for (uint32_t i = 0; i < count; i++) {
        const char *name = read_name(&list->items[i], "a type", diags);
        if (name) {
            written[table.count] = &list->items[i];
            table_add(&table, name);
        }
    }
    for (uint32_t i = 0; i < table.count; i++) {
        read_type(written[i], &table, &table.types[i], arena, diags);
    }
    return table;
}
