#include "world/type.h"

#include "diag/suggest.h"

const char *const kind_names[] = {"bool", "i8",   "i16",    "i32",    "i64",  "u8",   "u16",
                                  "u32",  "u64",  "f32",    "f64",    "vec2", "vec3", "vec4",
                                  "quat", "mat4", "string", "entity", NULL};

const char *const core_names[CORE_COUNT] = {
    "LocalToWorld", "LocalTransform", "Parent",     "PostTransformMatrix", "Static",
    "Disabled",     "Prefab",         "BakingOnly", "LinkedEntityGroup"};

const Field *type_field(const Type *type, const Str *name) {
    if (type->field_index.count) {
        return map_pointer(&type->field_index, name->id);
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].name == name) {
            return &type->fields[i];
        }
    }
    return NULL;
}

uint32_t field_enum_index(const Field *field, const Value *name) {
    if (name->kind != VALUE_STRING) {
        return NONE;
    }
    if (field->name_index) {
        return map_index(field->name_index, name->string->id);
    }
    for (uint32_t i = 0; i < field->names->count; i++) {
        if (field->names->items[i].string == name->string) {
            return i;
        }
    }
    return NONE;
}

void report_unknown_field(const Type *type, const Str *name, Place place, Diags *diags) {
    if (type->broken) {
        return;
    }
    diag_add(diags, CODE_UNKNOWN_FIELD, place, "%s has no field \"%s\"", BRIEF(type->name),
             BRIEF(name));
    size_t count = suggest_affordable(diags) ? type->field_count : 0;
    const char **names = NEW_ARRAY(diags->arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        names[i] = type->fields[i].name->text;
    }
    diag_hint(diags, "see the type's \"fields\"");
    suggest_from(diags, name->text, names);
}

List *list_create(Arena *arena, uint64_t count, uint32_t element_size) {
    List *list = arena_alloc(arena, sizeof *list + count * element_size);
    list->count = count;
    return list;
}

static uint64_t count_list_elements(const Field *field, const List *list, Map *counted) {
    if (!field->record || !(field->record->holds & HOLDS_LIST)) {
        return list->count;
    }
    const MapValue *known = map_find(counted, (uintptr_t)list);
    if (known) {
        return known->index;
    }
    uint64_t count = list->count;
    for (uint64_t i = 0; i < list->count; i++) {
        count +=
            type_count_elements(field->record, list->elements + i * field->element_size, counted);
    }
    map_insert(counted, (uintptr_t)list, NULL)->index = count;
    return count;
}

uint64_t type_count_elements(const Type *type, const void *value, Map *counted) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        const char *at = (const char *)value + field->offset;
        if (field->is_list && field_pointer_read(at)) {
            count += count_list_elements(field, field_pointer_read(at), counted);
        } else if (!field->is_list && (field->holds & HOLDS_LIST)) {
            count += type_count_elements(field->record, at, counted);
        }
        count = MIN(count, MAX_LIST_ELEMENTS + 1);
    }
    return count;
}

void type_visit(const Type *type, void *value, unsigned wanted, ElementVisitor *visit,
                void *context, Arena *arena) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        unsigned char *elements = (unsigned char *)value + field->offset;
        uint64_t count = (field->holds & wanted) != 0;
        if (count && field->is_list) {
            List *list = (List *)field_pointer_read(elements);
            if (list && arena) {
                list = arena_copy(arena, list, sizeof *list + list->count * field->element_size);
                field_pointer_write(elements, list);
            }
            elements = list ? list->elements : NULL;
            count = list ? list->count : 0;
        }
        for (uint64_t j = 0; j < count; j++) {
            void *element = elements + j * field->element_size;
            if (field->record) {
                type_visit(field->record, element, wanted, visit, context, arena);
            } else {
                visit(context, field, element);
            }
        }
    }
}
