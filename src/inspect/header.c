#include "inspect/header.h"

#include <inttypes.h>

#include "base/hash.h"
#include "blob/format.h"
#include "inspect/header_windows.h"
#include "inspect/lookup.h"

#define C_KIND(kind, type, dimensions) [kind] = {type, dimensions, #kind}
const CKind c_kinds[] = {
    C_KIND(BAKE_KIND_BOOL, "bool", ""),          C_KIND(BAKE_KIND_I8, "int8_t", ""),
    C_KIND(BAKE_KIND_I16, "int16_t", ""),        C_KIND(BAKE_KIND_I32, "int32_t", ""),
    C_KIND(BAKE_KIND_I64, "int64_t", ""),        C_KIND(BAKE_KIND_U8, "uint8_t", ""),
    C_KIND(BAKE_KIND_U16, "uint16_t", ""),       C_KIND(BAKE_KIND_U32, "uint32_t", ""),
    C_KIND(BAKE_KIND_U64, "uint64_t", ""),       C_KIND(BAKE_KIND_F32, "float", ""),
    C_KIND(BAKE_KIND_F64, "double", ""),         C_KIND(BAKE_KIND_VEC2, "float", "[2]"),
    C_KIND(BAKE_KIND_VEC3, "float", "[3]"),      C_KIND(BAKE_KIND_VEC4, "float", "[4]"),
    C_KIND(BAKE_KIND_QUAT, "float", "[4]"),      C_KIND(BAKE_KIND_MAT4, "float", "[16]"),
    C_KIND(BAKE_KIND_STRING, "bake_string", ""), C_KIND(BAKE_KIND_ENTITY, "bake_entity", ""),
    C_KIND(BAKE_KIND_RECORD, "struct ", ""),
};

// Claims an identifier for each wanted name. Names that are valid as they are go first, so that an
// altered name never takes the spelling of a valid one.
static const char **claim_all(CNames *names, const char *const *wanted, size_t count) {
    const char **claimed = NEW_ARRAY(names->arena, const char *, count);
    for (int plain = 1; plain >= 0; plain--) {
        for (size_t i = 0; i < count; i++) {
            if (c_name_is_plain(wanted[i]) == plain) {
                claimed[i] = c_name_claim(names, wanted[i]);
            }
        }
    }
    return claimed;
}

static const char *claim_macro(HeaderWriter *writer, const char *type, const char *ending) {
    const char *name =
        c_name_claim(&writer->globals, arena_format(writer->arena, "%s_%s", type, ending));
    c_name_claim(&writer->macros, name);
    return name;
}

static void name_types(HeaderWriter *writer) {
    uint32_t count = writer->blob->type_count;
    const char **wanted = NEW_ARRAY(writer->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        wanted[i] =
            arena_format(writer->arena, "%s%s", writer->prefix, blob_type_name(writer->blob, i));
    }
    const char **names = claim_all(&writer->globals, wanted, count);
    writer->types = NEW_ARRAY(writer->arena, CType, count);
    for (uint32_t i = 0; i < count; i++) {
        writer->types[i] = (CType){.name = names[i]};
        writer->types[i].name_macro = claim_macro(writer, names[i], "NAME");
        writer->types[i].layout_macro = claim_macro(writer, names[i], "LAYOUT");
    }
}

static void write_field(const HeaderWriter *writer, const bake_blob_field *field,
                        const char *name) {
    Text *text = writer->text;
    assert(field->kind < COUNT_OF(c_kinds) && c_kinds[field->kind].type);
    const char *kind = c_kinds[field->kind].type;
    const char *record = field->kind == BAKE_KIND_RECORD ? writer->types[field->record].name : "";
    const char *dimensions = c_kinds[field->kind].dimensions;
    if (field->is_list) {
        text_format(text, "    bake_list %s; // of %s%s%s", name, kind, record, dimensions);
    } else {
        text_format(text, "    %s%s %s%s;", kind, record, name, dimensions);
    }
    const char *authored = bake_blob_text(writer->blob, field->name);
    if (strcmp(authored, name) != 0) {
        text_put(text, field->is_list ? "; " : " // ");
        c_add_literal(text, authored);
    }
    text_char(text, '\n');
}

static void write_enum(HeaderWriter *writer, const bake_blob_field *field, const char *type,
                       const char *name) {
    const char **wanted = NEW_ARRAY(writer->arena, const char *, field->enum_count);
    for (uint32_t i = 0; i < field->enum_count; i++) {
        wanted[i] = arena_format(writer->arena, "%s_%s_%s", type, name,
                                 bake_blob_enum_name(writer->blob, field, i));
    }
    const char **names = claim_all(&writer->globals, wanted, field->enum_count);
    text_put(writer->text, "enum {\n");
    for (uint32_t i = 0; i < field->enum_count; i++) {
        text_format(writer->text, "    %s,\n", names[i]);
    }
    text_put(writer->text, "};\n");
}

static void write_struct(HeaderWriter *writer, const bake_blob_type *type, CType *c) {
    const char *name = c->name;
    Text *text = writer->text;
    const bake_blob_field *fields = bake_blob_fields(writer->blob, type);
    const char **wanted = NEW_ARRAY(writer->arena, const char *, type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++) {
        wanted[i] = bake_blob_text(writer->blob, fields[i].name);
    }
    CNames members = {
        .arena = writer->arena, .taken.heap = writer->arena->heap, .outer = &writer->macros};
    const char **names = c->fields = claim_all(&members, wanted, type->field_count);
    text_format(text, "typedef struct %s {\n", name);
    for (uint32_t i = 0; i < type->field_count; i++) {
        write_field(writer, &fields[i], names[i]);
    }
    text_format(text, "} %s;\n", name);
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (fields[i].enum_count) {
            write_enum(writer, &fields[i], name, names[i]);
        }
    }
    text_format(text, "static_assert(sizeof(%s) == %u, \"as in the blob\");\n", name, type->size);
    for (uint32_t i = 0; i < type->field_count; i++) {
        text_format(text, "static_assert(offsetof(%s, %s) == %u, \"as in the blob\");\n", name,
                    names[i], fields[i].offset);
    }
}

// C needs a record to be defined before the struct that holds it.
static void order_types(HeaderWriter *writer) {
    uint32_t *next = writer->order = NEW_ARRAY(writer->arena, uint32_t, writer->blob->type_count);
    for (uint32_t depth = 0; depth <= BLOB_MAX_TYPE_DEPTH; depth++) {
        for (uint32_t i = 0; i < writer->blob->type_count; i++) {
            if (bake_blob_type_at(writer->blob, i)->depth == depth) {
                *next++ = i;
            }
        }
    }
    assert(next == writer->order + writer->blob->type_count);
}

static void write_types(HeaderWriter *writer) {
    for (uint32_t i = 0; i < writer->blob->type_count; i++) {
        uint32_t index = writer->order[i];
        CType *c = &writer->types[index];
        const bake_blob_type *type = bake_blob_type_at(writer->blob, index);
        text_format(writer->text, "\n#define %s ", c->name_macro);
        c_add_literal(writer->text, blob_type_name(writer->blob, index));
        text_format(writer->text, "%s\n#define %s UINT64_C(0x%016" PRIX64 ")\n",
                    type->field_count ? "" : " // a tag", c->layout_macro, type->layout_hash);
        if (type->field_count) {
            write_struct(writer, type, c);
        }
    }
}

static void write_check(const HeaderWriter *writer, const char *function) {
    Text *text = writer->text;
    text_format(
        text,
        "\n// Call it on each blob that you open. Null if the blob's types match these structs;\n"
        "// else a message that names one that does not.\n"
        "static inline const char *%s(const bake_blob *blob) {\n"
        "    static const struct {\n"
        "        const char *name, *message;\n"
        "        uint64_t layout;\n"
        "    } types[] = {\n"
        "#define BAKE_EXPECT(name, layout) \\\n"
        "    {name, \"the blob has another layout of \" name \" than this program was built with\", layout}\n",
        function);
    for (uint32_t i = 0; i < writer->blob->type_count; i++) {
        text_format(text, "        BAKE_EXPECT(%s, %s),\n", writer->types[i].name_macro,
                    writer->types[i].layout_macro);
    }
    text_put(
        text,
        "#undef BAKE_EXPECT\n"
        "        {NULL, NULL, 0}};\n"
        "    for (size_t i = 0; types[i].name; i++) {\n"
        "        const bake_blob_type *type = bake_blob_type_at(blob, bake_blob_find_type(blob, types[i].name));\n"
        "        if (type && type->layout_hash != types[i].layout) {\n"
        "            return types[i].message;\n"
        "        }\n"
        "    }\n"
        "    return NULL;\n"
        "}\n");
}

void header_write(const bake_blob *types, const Schema *schema, const char *prefix, Text *text) {
    Arena arena = {.heap = heap_create(text->heap)};
    Text structs = {.heap = arena.heap};
    Text ending = {.heap = arena.heap};
    CNames empty = {.arena = &arena, .taken.heap = arena.heap};
    HeaderWriter writer = {.blob = types,
                           .prefix = prefix,
                           .arena = &arena,
                           .globals = empty,
                           .macros = empty,
                           .text = &structs};
    const char *function =
        c_name_claim(&writer.globals, arena_format(&arena, "%scheck_layouts", prefix));
    name_types(&writer);
    order_types(&writer);
    write_types(&writer);
    write_check(&writer, function);

    text_put(text,
             "// Components as they lie in a blob. `bake header` wrote this: do not edit it.\n");
    header_hide_windows_macros(&writer, text, &ending);
    // The include guards are made from the content, since the header may be saved under any name.
    uint64_t guard = hash_bytes(structs.data, structs.length, 0);
    text_format(text,
                "\n#ifndef BAKE_HEADER_%016" PRIX64 "\n#define BAKE_HEADER_%016" PRIX64 "\n\n"
                "#include <assert.h>\n#include <bake/blob.h>\n%s\n#endif\n",
                guard, guard, text_string(&structs));
    // The tables claim their names last, and a program must ask for them, so that they take no name
    // from one that was written without them.
    if (schema) {
        text_format(text,
                    "\n// For bake_copy_component. Include <bake/runtime.h> before this file.\n"
                    "#if defined(BAKE_RUNTIME_H) && !defined(BAKE_TABLES_%016" PRIX64 ")\n"
                    "#define BAKE_TABLES_%016" PRIX64 "\n",
                    guard, guard);
        writer.text = text;
        header_write_tables(&writer, schema);
        text_put(text, "\n#endif\n");
    }
    text_add(text, ending.data, ending.length);
    heap_destroy(arena.heap);
}
