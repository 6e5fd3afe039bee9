// The project's structs as types.
#include "base/hash.h"
#include "blob/format.h"
#include "import/draft/writer.h"

// A baker's `data` would be read through a type that had the name of its script.
void draft_types_reserve_names(DraftWriter *writer) {
    for (size_t i = 0; i < writer->declarations->all.count; i++) {
        const ScriptFile *script = writer->declarations->all.items[i]->script;
        if (script) {
            map_insert(&writer->type_names, hash_text(script->component, 0), NULL);
        }
    }
}

static bool is_name_taken(const DraftWriter *writer, const char *name) {
    return map_find(writer->defined, intern_text(writer->worker->interner, name)->id) ||
           map_find(&writer->type_names, hash_text(name, 0));
}

// A name that is taken gets its namespace before it, or else a number after it. A dot would read
// as the start of a field.
static const char *choose_name(DraftWriter *writer, const Declaration *declaration,
                               const char *ending) {
    char *qualified = arena_format(writer->arena, "%s%s", declaration->full_name, ending);
    for (char *dot = qualified; (dot = strchr(dot, '.'));) {
        *dot = '_';
    }
    const char *name = arena_format(writer->arena, "%s%s", declaration->name->text, ending);
    for (unsigned attempt = 1; is_name_taken(writer, name); attempt++) {
        name = attempt == 1 ? qualified : arena_format(writer->arena, "%s%u", qualified, attempt);
    }
    map_insert(&writer->type_names, hash_text(name, 0), NULL);
    return name;
}

static DraftType *type_at_depth(DraftWriter *writer, const CodeType *type, bool is_element,
                                unsigned depth);

bool draft_type_holds_data(const DraftType *type) {
    bool holds = false;
    for (size_t i = 0; type && i < type->fields.count; i++) {
        holds |= type->fields.items[i].form.kind != FORM_NONE;
    }
    return holds;
}

// A generic struct makes one type, if its fields are the same whatever its arguments are.
static bool fields_are_generic(const Declaration *declaration) {
    bool are = false;
    for (size_t i = 0; i < declaration->members.count; i++) {
        const Member *member = declaration->members.items[i];
        for (uint32_t j = 0;
             member->kind == MEMBER_FIELD && member->type && j < declaration->generics.count; j++) {
            are |= member->type->last->text == declaration->generics.names[j];
        }
    }
    return are;
}

static void add_field(DraftWriter *writer, DraftType *owner, const char *name, const CodeType *type,
                      unsigned depth) {
    DraftField field = {
        .name = name, .form = type_form(writer->declarations, type), .usage = USAGE_FLAGS};
    if (field.form.kind == FORM_RECORD && type->declaration->kind == DECLARED_STRUCT) {
        field.record = type_at_depth(writer, type, false, depth + 1);
    }
    bool is_repeat = false;
    for (size_t i = 0; i < owner->fields.count; i++) {
        is_repeat |= owner->fields.items[i].name == name;
    }
    bool is_tag = field.record && field.record->fields.count == 0;
    if (field.form.kind == FORM_LIST ||
        (field.form.kind == FORM_RECORD && !draft_type_holds_data(field.record))) {
        field.form.kind = FORM_NONE;
        field.record = NULL;
    }
    if (!is_repeat && !is_tag) {
        array_push(writer->arena->heap, &owner->fields, field);
    }
}

// A type is listed once it is whole, so one that holds itself finds no record for that field.
static DraftType *type_at_depth(DraftWriter *writer, const CodeType *type, bool is_element,
                                unsigned depth) {
    const Declaration *declaration = type->declaration;
    if (type_form(writer->declarations, type).kind != FORM_RECORD ||
        (declaration->generics.count && (depth == 0 || fields_are_generic(declaration))) ||
        depth >= BLOB_MAX_TYPE_DEPTH / 2) {
        return NULL;
    }
    bool is_new = false;
    DraftType *made = map_insert(&writer->by_declaration, (uintptr_t)declaration, &is_new)->pointer;
    if (!is_new) {
        return made;
    }
    made = NEW(writer->arena, DraftType);
    *made = (DraftType){.name = choose_name(writer, declaration, is_element ? "Item" : ""),
                        .declaration = declaration,
                        .is_element = is_element};
    for (size_t i = 0; i < declaration->members.count; i++) {
        const Member *member = declaration->members.items[i];
        if (member->kind == MEMBER_FIELD && !member->is_static) {
            add_field(writer, made, member->name->text,
                      type_resolve(writer->declarations, member->type, (NameScope){.owner = type}),
                      depth);
        }
    }
    map_insert(&writer->by_declaration, (uintptr_t)declaration, NULL)->pointer = made;
    array_push(writer->arena->heap, &writer->types, made);
    return made;
}

DraftType *draft_type(DraftWriter *writer, const CodeType *type, bool is_buffer) {
    DraftType *own = type_at_depth(writer, type, is_buffer, 0);
    if (!own || !is_buffer) {
        return own && own->buffer ? own->buffer : own;
    }
    if (!own->buffer) {
        own->buffer = NEW(writer->arena, DraftType);
        *own->buffer = (DraftType){
            .name = choose_name(writer, own->declaration, own->is_element ? "" : "Buffer"),
            .declaration = own->declaration,
            .element = own};
        array_push(writer->arena->heap, &writer->types, own->buffer);
    }
    return own->buffer;
}

static void write_field(const DraftWriter *writer, const DraftField *field, cJSON *fields) {
    Heap *heap = writer->arena->heap;
    if (field->form.kind != FORM_ENTITY || !field->is_filled || !field->usage) {
        json_add_string(heap, fields, field->name,
                        field->record ? field->record->name : field->form.field_type);
        return;
    }
    json_add_raw(fields, field->name,
                 arena_format(writer->arena, "{\"type\": \"entity\", \"usage\": %s}",
                              draft_usage(writer->arena, field->usage)));
}

static void write_type(const DraftWriter *writer, const DraftType *type, cJSON *types) {
    Heap *heap = writer->arena->heap;
    cJSON *written = json_add_object(types, type->name);
    cJSON *fields = draft_type_holds_data(type->element ? type->element : type)
                        ? json_add_object(written, "fields")
                        : NULL;
    cJSON *unsure = NULL;
    if (type->element && fields) {
        json_add_string(heap, fields, BUFFER_FIELD,
                        arena_format(writer->arena, "%s[]", type->element->name));
    }
    for (size_t i = 0; i < type->fields.count; i++) {
        const DraftField *field = &type->fields.items[i];
        if (field->form.kind != FORM_NONE) {
            write_field(writer, field, fields);
            continue;
        }
        unsure = unsure ? unsure : json_add_array(written, "_unsure");
        json_add_string(
            heap, unsure, NULL,
            arena_format(writer->arena, "it also has %s, which is not plain data", field->name));
    }
    if (!type->is_element && (declaration_has(type->declaration, "BakingType") ||
                              declaration_has(type->declaration, "TemporaryBakingType"))) {
        json_add_bool(written, "bakingOnly", true);
    }
}

void draft_types_write(const DraftWriter *writer, cJSON *parent) {
    cJSON *types = writer->types.count ? json_add_object(parent, "types") : NULL;
    for (size_t i = 0; i < writer->types.count; i++) {
        write_type(writer, writer->types.items[i], types);
    }
}
