// The part that describes the types. Only those that the blob uses go in.
#include "emit/plan.h"

typedef struct TypeWriter {
    BlobPlan *plan;
    uint64_t *hashes; // by Type.index
    ARRAY(bake_blob_type) types;
    ARRAY(bake_blob_field) fields;
    Indices enum_names;
    Text text;
} TypeWriter;

static uint64_t hash_number(uint64_t hash, uint64_t number) {
    return XXH3_64bits_withSeed(&number, sizeof number, hash);
}

static uint64_t hash_name(uint64_t hash, const Str *name) {
    return XXH3_64bits_withSeed(name->text, name->length, hash);
}

// A string's enum only limits what may be written; the blob has the text itself.
static uint32_t enum_count(const Field *field) {
    return field->names && field->kind != BAKE_KIND_STRING ? field->names->count : 0;
}

// Marks the type and its records as used, and works out their layout hashes.
static void use_type(TypeWriter *writer, const Type *type) {
    if (writer->plan->type_numbers[type->index] != NONE) {
        return;
    }
    writer->plan->type_numbers[type->index] = 0;
    uint64_t hash = hash_number(0, type->size);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        hash = hash_name(hash, field->name);
        hash = hash_number(hash, field->offset | (uint64_t)field->kind << 32 |
                                     (uint64_t)field->is_list << 48);
        if (field->record) {
            use_type(writer, field->record);
            hash = hash_number(hash, writer->hashes[field->record->index]);
        }
        for (uint32_t j = 0; j < enum_count(field); j++) {
            hash = hash_name(hash, field->names->items[j].string);
        }
    }
    writer->hashes[type->index] = hash;
}

static uint32_t add_text(TypeWriter *writer, const Str *name) {
    size_t offset = writer->text.length;
    text_add(&writer->text, name->text, (size_t)name->length + 1);
    return (uint32_t)offset;
}

static void add_type(TypeWriter *writer, const Type *type) {
    Heap *heap = writer->plan->scratch;
    bake_blob_type record = {.layout_hash = writer->hashes[type->index],
                             .name = add_text(writer, type->name),
                             .flags = type->built_in ? BAKE_TYPE_BUILT_IN : 0,
                             .size = type->size,
                             .alignment = type->alignment,
                             .first_field = (uint32_t)writer->fields.count,
                             .field_count = type->field_count,
                             .depth = type->depth};
    array_push(heap, &writer->types, record);
    for (uint32_t index = 0; index < type->field_count; index++) {
        const Field *field = &type->fields[index];
        bake_blob_field entry = {
            .name = add_text(writer, field->name),
            .offset = field->offset,
            .kind = (uint16_t)field->kind,
            .is_list = field->is_list,
            .record = field->record ? writer->plan->type_numbers[field->record->index] : NONE,
            .first_enum_name = enum_count(field) ? (uint32_t)writer->enum_names.count : 0,
            .enum_count = enum_count(field)};
        array_push(heap, &writer->fields, entry);
        for (uint32_t i = 0; i < entry.enum_count; i++) {
            uint32_t name = add_text(writer, field->names->items[i].string);
            array_push(heap, &writer->enum_names, name);
        }
    }
}

static void assemble(const TypeWriter *writer, Text *part) {
    uint64_t end = sizeof(TypesPart);
    TypesPart header;
    header.types = plan_span(&end, writer->types.count, sizeof(bake_blob_type));
    header.fields = plan_span(&end, writer->fields.count, sizeof(bake_blob_field));
    header.enum_names = plan_span(&end, writer->enum_names.count, sizeof(uint32_t));
    header.text = plan_span(&end, writer->text.length, 1);
    start_part(part, &header, sizeof header, end);
    put_span(part, header.types, writer->types.items, sizeof(bake_blob_type));
    put_span(part, header.fields, writer->fields.items, sizeof(bake_blob_field));
    put_span(part, header.enum_names, writer->enum_names.items, sizeof(uint32_t));
    put_span(part, header.text, writer->text.data, 1);
}

void plan_types(BlobPlan *plan) {
    const World *world = plan->world;
    size_t type_count = world->schema->types.count;
    TypeWriter writer = {.plan = plan,
                         .hashes = HEAP_NEW(plan->scratch, uint64_t, type_count),
                         .text.heap = plan->scratch};
    plan->type_numbers =
        memset(HEAP_NEW(plan->scratch, uint32_t, type_count), 0xFF, type_count * sizeof(uint32_t));
    for (uint32_t page = 0; page < world->page_count; page++) {
        for (uint32_t i = 0; i < world->pages[page].table_count; i++) {
            const Archetype *archetype = world->pages[page].tables[i].archetype;
            for (uint32_t j = 0; j < archetype->count; j++) {
                use_type(&writer, archetype->types[j]);
            }
        }
    }
    for (uint32_t i = 0, used = 0; i < type_count; i++) {
        plan->type_numbers[i] = plan->type_numbers[i] == NONE ? NONE : used++;
    }
    for (size_t i = 0; i < type_count; i++) {
        if (plan->type_numbers[i] != NONE) {
            add_type(&writer, world->schema->types.items[i]);
        }
    }
    plan->types.heap = plan->scratch;
    assemble(&writer, &plan->types);
}
