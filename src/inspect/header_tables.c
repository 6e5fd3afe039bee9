// The part of a C header that is for bake/runtime.h.
#include <inttypes.h>

#include "blob/format.h"
#include "inspect/header_writer.h"
#include "json/print.h"

// The names that this part gives to a type.
typedef struct CopyNames {
    const char *copy;        // a typedef
    const char *tag;         // of the struct behind that
    const char *description; // its bake_struct
} CopyNames;

typedef struct TableWriter {
    HeaderWriter *header;
    CopyNames *names; // by Type.index
    Map lists;        // the name of each default list's array, since defaults share their lists
} TableWriter;

static const char *claim(TableWriter *writer, const char *stem, const char *ending) {
    return c_name_claim(&writer->header->globals,
                        arena_format(writer->header->arena, "%s_%s", stem, ending));
}

// Declares `name` as one element of the field.
static void declare(const TableWriter *writer, const Field *field, const char *name) {
    const CKind *kind = &c_kinds[field->kind];
    text_format(writer->header->text, "%s%s%s%s",
                field->kind == BAKE_KIND_STRING ? "const char *" : kind->type,
                field->record ? writer->names[field->record->index].tag : "",
                field->kind == BAKE_KIND_STRING ? "" : " ", name);
    text_put(writer->header->text, kind->dimensions);
}

// The blob's own struct serves, unless it has handles, which mean nothing away from their section.
static void write_copy_struct(TableWriter *writer, const Type *type) {
    const CType *c = &writer->header->types[type->index];
    CopyNames *names = &writer->names[type->index];
    Text *text = writer->header->text;
    names->copy = claim(writer, c->name, "copy");
    if (!(type->holds & (HOLDS_STRING | HOLDS_LIST))) {
        names->tag = c->name;
        text_format(text, "typedef %s %s;\n", c->name, names->copy);
        return;
    }
    names->tag = names->copy;
    text_format(text, "typedef struct %s {\n", names->copy);
    for (uint32_t i = 0; i < type->field_count; i++) {
        text_put(text, "    ");
        if (type->fields[i].is_list) {
            text_format(text, "bake_array %s; // of ", c->fields[i]);
            declare(writer, &type->fields[i], "item");
        } else {
            declare(writer, &type->fields[i], c->fields[i]);
            text_char(text, ';');
        }
        text_char(text, '\n');
    }
    text_format(text, "} %s;\n", names->copy);
}

// ---- Defaults, as initialisers with no designators, which older C++ lacks

static void add_real(Text *text, double number, bool is_float) {
    size_t start = text->length;
    if (is_float) {
        json_float(text, (float)number);
    } else {
        json_double(text, number);
    }
    text_put(text, strpbrk(text_string(text) + start, ".e") ? "" : ".0");
    text_put(text, is_float ? "F" : "");
}

static void add_integer(Text *text, const void *element, bake_kind kind) {
    uint64_t bits = blob_read_integer(element, kind);
    if (!blob_kind_is_signed(kind)) {
        text_format(text, "%" PRIu64 "U", bits);
    } else if ((int64_t)bits == INT64_MIN) {
        text_put(text, "INT64_MIN"); // whose digits alone fit no signed type
    } else {
        json_integer(text, (int64_t)bits);
    }
}

static void add_record(TableWriter *writer, const Type *type, const char *value, Text *text);

static void add_element(TableWriter *writer, const Field *field, const void *element, Text *text) {
    if (field->record) {
        add_record(writer, field->record, element, text);
    } else if (field->kind == BAKE_KIND_STRING) {
        const Str *string = field_pointer_read(element);
        c_add_literal(text, string ? string->text : "");
    } else if (field->kind == BAKE_KIND_ENTITY) {
        text_put(text, "BAKE_NONE"); // only a bake can look a default reference up
    } else if (field->kind == BAKE_KIND_BOOL) {
        text_put(text, *(const bool *)element ? "true" : "false");
    } else if (blob_kind_is_integer(field->kind)) {
        add_integer(text, element, field->kind);
    } else if (field->kind == BAKE_KIND_F64) {
        add_real(text, *(const double *)element, false);
    } else if (field->kind == BAKE_KIND_F32) {
        add_real(text, *(const float *)element, true);
    } else {
        for (uint32_t i = 0; i < field->element_size / sizeof(float); i++) {
            text_put(text, i ? ", " : "{");
            add_real(text, ((const float *)element)[i], true);
        }
        text_char(text, '}');
    }
}

// Writes the array of a list's elements, unless that has been done, and returns its name.
static const char *write_list(TableWriter *writer, const Field *field, const List *list,
                              const char *stem) {
    const MapValue *known = map_find(&writer->lists, (uintptr_t)list);
    if (known) {
        return known->constant;
    }
    Arena *arena = writer->header->arena;
    Text items = {.heap = arena->heap};
    for (uint64_t i = 0; i < list->count; i++) {
        text_put(&items, i ? ", " : "");
        add_element(writer, field, list->elements + i * field->element_size, &items);
    }
    const char *name = claim(writer, stem, "items");
    text_put(writer->header->text, "static ");
    declare(writer, field, arena_format(arena, "const %s[]", name));
    text_format(writer->header->text, " = {%s};\n", text_string(&items));
    text_free(&items);
    map_insert(&writer->lists, (uintptr_t)list, NULL)->constant = name;
    return name;
}

static void add_record(TableWriter *writer, const Type *type, const char *value, Text *text) {
    const CType *c = &writer->header->types[type->index];
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        text_put(text, i ? ", " : "{");
        if (!field->is_list) {
            add_element(writer, field, value + field->offset, text);
            continue;
        }
        const List *list = field_pointer_read(value + field->offset);
        if (list) {
            const char *stem = arena_format(writer->header->arena, "%s_%s", c->name, c->fields[i]);
            text_format(text, "{%s, %" PRIu64 "}", write_list(writer, field, list, stem),
                        list->count);
        } else {
            text_put(text, "{NULL, 0}");
        }
    }
    text_char(text, '}');
}

static const char *write_defaults(TableWriter *writer, const Type *type) {
    const char *name = claim(writer, writer->header->types[type->index].name, "defaults");
    Text value = {.heap = writer->header->arena->heap};
    add_record(writer, type, type->defaults, &value);
    text_format(writer->header->text, "static const %s %s = %s;\n", writer->names[type->index].copy,
                name, text_string(&value));
    text_free(&value);
    return name;
}

// ---- Tables

// Returns the array's name.
static const char *write_enum_names(TableWriter *writer, const bake_blob_field *field,
                                    const char *stem) {
    Text *text = writer->header->text;
    const char *name = claim(writer, stem, "names");
    text_format(text, "static const char *const %s[] = {", name);
    for (uint32_t i = 0; i < field->enum_count; i++) {
        text_put(text, i ? ", " : "");
        c_add_literal(text, bake_blob_enum_name(writer->header->blob, field, i));
    }
    text_put(text, "};\n");
    return name;
}

// Returns the array's name.
static const char *write_members(TableWriter *writer, uint32_t type_index) {
    HeaderWriter *header = writer->header;
    const CType *c = &header->types[type_index];
    const bake_blob_type *type = bake_blob_type_at(header->blob, type_index);
    Text rows = {.heap = header->arena->heap};
    for (uint32_t i = 0; i < type->field_count; i++) {
        const bake_blob_field *field = &bake_blob_fields(header->blob, type)[i];
        bool is_record = field->kind == BAKE_KIND_RECORD;
        const char *stem = arena_format(header->arena, "%s_%s", c->name, c->fields[i]);
        text_put(&rows, "    {");
        c_add_literal(&rows, bake_blob_text(header->blob, field->name));
        text_format(
            &rows, ", offsetof(%s, %s), %s, %s, %s%s, %s, %u},\n", writer->names[type_index].copy,
            c->fields[i], c_kinds[field->kind].constant, field->is_list ? "BAKE_MEMBER_LIST" : "0",
            is_record ? "&" : "", is_record ? writer->names[field->record].description : "NULL",
            field->enum_count ? write_enum_names(writer, field, stem) : "NULL", field->enum_count);
    }
    const char *name = claim(writer, c->name, "members");
    text_format(header->text, "static const bake_member %s[] = {\n%s};\n", name,
                text_string(&rows));
    text_free(&rows);
    return name;
}

static void write_type(TableWriter *writer, const Type *type) {
    const CType *c = &writer->header->types[type->index];
    CopyNames *names = &writer->names[type->index];
    Text *text = writer->header->text;
    names->description = claim(writer, c->name, "struct");
    text_char(text, '\n');
    if (!type->field_count) {
        text_format(text, "static const bake_struct %s = {%s, 0, NULL, NULL, 0};\n",
                    names->description, c->name_macro);
        return;
    }
    write_copy_struct(writer, type);
    const char *defaults = write_defaults(writer, type);
    const char *members = write_members(writer, type->index);
    text_format(text, "static const bake_struct %s = {%s, sizeof(%s), &%s, %s, %u};\n",
                names->description, c->name_macro, names->copy, defaults, members,
                type->field_count);
}

void header_write_tables(HeaderWriter *header, const Schema *schema) {
    assert(schema->types.count == header->blob->type_count);
    TableWriter writer = {.header = header,
                          .names = NEW_ARRAY(header->arena, CopyNames, schema->types.count),
                          .lists.heap = header->arena->heap};
    for (size_t i = 0; i < schema->types.count; i++) {
        write_type(&writer, schema->types.items[header->order[i]]);
    }
}
