// What bakers and systems have in common: types, strings, lists, reports, and care of their values.
#include <math.h>

#include "blob/format.h"
#include "plugin/host.h"

void caller_misuse(Caller caller, const char *hint, const char *format, ...) {
    Diags *diags = caller.worker->diags;
    va_list arguments;
    va_start(arguments, format);
    const char *action = arena_vformat(diags->arena, format, arguments);
    va_end(arguments);
    diag_add(diags, CODE_PLUGIN_MISUSE, caller.hook->place, "%s %s", caller.hook->who, action)
        ->hint = hint;
}

Diag *caller_report(Caller caller, bake_severity severity, Place place, const char *format,
                    va_list arguments) {
    Diags *diags = caller.worker->diags;
    Code code = severity == BAKE_NOTE      ? CODE_PLUGIN_NOTE
                : severity == BAKE_WARNING ? CODE_PLUGIN_WARNING
                                           : CODE_PLUGIN_ERROR;
    Diag *diag = diag_add(diags, code, place, "%s", arena_vformat(diags->arena, format, arguments));
    diag_hint(diags, "says %s", caller.hook->who);
    return diag;
}

const Type *caller_type_named(Caller caller, const char *name) {
    const Type *type = schema_expect(caller.hook->plugins->schema,
                                     intern_text(caller.worker->interner, name ? name : ""),
                                     caller.hook->place, caller.worker->diags);
    return type && !type->broken ? type : NULL;
}

const Type *caller_type(Caller caller, const bake_type *given) {
    static const char hint[] = "`bake header` writes the struct that matches";
    const Type *type = caller_type_named(caller, given->name);
    if (type && type->size != given->size) {
        caller_misuse(caller, hint, "takes %s to have %zu bytes, but it has %u", BRIEF(type->name),
                      given->size, type->size);
        return NULL;
    }
    if (type && given->layout_hash &&
        given->layout_hash !=
            bake_blob_type_at(&caller.hook->plugins->layouts, type->index)->layout_hash) {
        caller_misuse(caller, hint, "was built for another layout of %s", BRIEF(type->name));
        return NULL;
    }
    return type;
}

bake_string caller_string(Caller caller, const char *text) {
    bake_string string;
    handle_write(&string, text && *text ? intern_text(caller.worker->interner, text) : NULL);
    return string;
}

bake_list caller_list(Caller caller, const void *items, size_t count, size_t item_size) {
    bake_list handle = {0};
    if (count > MAX_LIST_ELEMENTS || item_size > MAX_TYPE_BYTES ||
        (count && (!items || !item_size))) {
        caller_misuse(caller, "a list has at most 256 million items, of at most 64 KiB",
                      "makes a list that cannot be");
    } else if (count) {
        List *list = list_create(caller.worker->arena, count, (uint32_t)item_size);
        memcpy(list->elements, items, count * item_size);
        handle_write(&handle, list);
    }
    return handle;
}

const char *bake_string_text(bake_string string) {
    const Str *text = handle_read(&string);
    return text ? text->text : "";
}

const void *bake_list_items(bake_list list, size_t *count) {
    const List *items = handle_read(&list);
    *count = items ? (size_t)items->count : 0;
    return items ? items->elements : NULL;
}

static const Field *tidy_record(const Type *type, unsigned char *value);

static bool is_finite(const Field *field, const void *element) {
    if (field->kind == BAKE_KIND_F64) {
        return isfinite(*(const double *)element);
    }
    bool finite = true;
    for (size_t i = 0; i < field->element_size / sizeof(float); i++) {
        finite &= isfinite(((const float *)element)[i]) != 0;
    }
    return finite;
}

// These two return the field that holds what it may not, if there is one.
static const Field *tidy_element(const Field *field, unsigned char *element) {
    bool sound = true;
    if (field->record) {
        return tidy_record(field->record, element);
    }
    if (field->kind == BAKE_KIND_BOOL) {
        sound = *element < 2;
    } else if (field->kind >= BAKE_KIND_F32 && field->kind <= BAKE_KIND_MAT4) {
        sound = is_finite(field, element);
    } else if (field->names && field->kind != BAKE_KIND_STRING) {
        sound = blob_read_integer(element, field->kind) < field->names->count;
    }
    if (!sound) {
        memset(element, 0, field->element_size);
    }
    return sound ? NULL : field;
}

static const Field *tidy_record(const Type *type, unsigned char *value) {
    const Field *faulty = NULL;
    uint32_t end = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        List *list = field->is_list ? (List *)handle_read(value + field->offset) : NULL;
        for (uint64_t j = 0; j < (list ? list->count : !field->is_list); j++) {
            const Field *found = tidy_element(field, list ? list->elements + j * field->element_size
                                                          : value + field->offset);
            faulty = faulty ? faulty : found;
        }
        end = field->offset + (field->is_list ? (uint32_t)sizeof(bake_list) : field->element_size);
    }
    // Fields go by falling alignment, so padding is only at the end. Threads may share a list, and
    // one that is tidy already must not be written.
    for (; end < type->size; end++) {
        if (value[end]) {
            value[end] = 0;
        }
    }
    return faulty;
}

void caller_tidy(Caller caller, const Type *type, void *values, size_t count) {
    const Field *faulty = NULL;
    for (size_t i = 0; type->size && i < count; i++) {
        const Field *found = tidy_record(type, (unsigned char *)values + i * type->size);
        faulty = faulty ? faulty : found;
    }
    if (faulty) {
        caller_misuse(caller, "numbers are finite, a bool is 0 or 1, and an enum is a name's index",
                      "writes a value that the field %s of %s cannot hold", BRIEF(faulty->name),
                      BRIEF(type->name));
    }
}
