// The services that a plugin's bakers and systems both use: reports, types, strings and lists, and
// checking the values that they write.
#include <math.h>

#include "blob/format.h"
#include "plugin/host.h"

void plugin_call_misuse(PluginCall call, const char *hint, const char *format, ...) {
    Diags *diags = call.worker->diags;
    va_list arguments;
    va_start(arguments, format);
    const char *action = arena_vformat(diags->arena, format, arguments);
    va_end(arguments);
    diag_add(diags, CODE_PLUGIN_MISUSE, call.callback->place, "%s %s", call.callback->description,
             action)
        ->hint = hint;
}

Diag *plugin_call_report(PluginCall call, bake_severity severity, const char *name, Place place,
                         const char *format, va_list arguments) {
    Diags *diags = call.worker->diags;
    Code code = severity == BAKE_NOTE      ? CODE_PLUGIN_NOTE
                : severity == BAKE_WARNING ? CODE_PLUGIN_WARNING
                                           : CODE_PLUGIN_ERROR;
    if (name &&
        (!*name ||
         name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.")])) {
        plugin_call_misuse(call, "a code has letters, digits, hyphens, underscores and dots",
                           "reports under the code \"%s\"", BRIEF_TEXT(name));
        name = NULL;
    }
    Diag *diag = diag_add(diags, code, place, "%s", arena_vformat(diags->arena, format, arguments));
    diag->own_code = name ? arena_format(diags->arena, PLUGIN_PREFIX "%s", name) : NULL;
    diag_hint(diags, "says %s", call.callback->description);
    return diag;
}

bake_type plugin_call_read_type(PluginCall call, const bake_type *given) {
    bake_type type;
    plugin_read_struct(&type, sizeof type, given, call.callback->sizes->type);
    return type;
}

const Type *plugin_call_type_named(PluginCall call, const char *name) {
    const Type *type = schema_expect(call.callback->plugins->schema,
                                     intern_text(call.worker->interner, name ? name : ""),
                                     call.callback->place, call.worker->diags);
    return type && !type->broken ? type : NULL;
}

const Type *plugin_call_type(PluginCall call, bake_type wanted) {
    static const char hint[] = "`bake header` writes the struct that matches";
    const Type *type = plugin_call_type_named(call, wanted.name);
    if (type && type->size != wanted.size) {
        plugin_call_misuse(call, hint, "takes %s to have %zu bytes, but it has %u",
                           BRIEF(type->name), wanted.size, type->size);
        return NULL;
    }
    if (type && wanted.layout_hash &&
        wanted.layout_hash !=
            bake_blob_type_at(&call.callback->plugins->layouts, type->index)->layout_hash) {
        plugin_call_misuse(call, hint, "was built for another layout of %s", BRIEF(type->name));
        return NULL;
    }
    return type;
}

bake_string plugin_call_string(PluginCall call, const char *text) {
    bake_string string;
    field_pointer_write(&string, text && *text ? intern_text(call.worker->interner, text) : NULL);
    return string;
}

bake_list plugin_call_list(PluginCall call, const void *items, size_t count, size_t item_size) {
    bake_list handle = {0};
    if (count > MAX_LIST_ELEMENTS || item_size > MAX_TYPE_BYTES ||
        (count && (!items || !item_size))) {
        plugin_call_misuse(call, "a list has at most 256 million items, of at most 64 KiB",
                           "makes a list that cannot be");
    } else if (count) {
        List *list = list_create(call.worker->arena, count, (uint32_t)item_size);
        memcpy(list->elements, items, count * item_size);
        field_pointer_write(&handle, list);
    }
    return handle;
}

const char *bake_string_text(bake_string string) {
    const Str *text = field_pointer_read(&string);
    return text ? text->text : "";
}

const void *bake_list_items(bake_list list, size_t *count) {
    const List *items = field_pointer_read(&list);
    *count = items ? (size_t)items->count : 0;
    return items ? items->elements : NULL;
}

static const Field *sanitize_record(const Type *type, unsigned char *value);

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

// Zeroes an element that no blob may hold, and returns its field. Null if the element is sound.
static const Field *sanitize_element(const Field *field, unsigned char *element) {
    bool sound = true;
    if (field->record) {
        return sanitize_record(field->record, element);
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

// Sanitizes every element and clears the padding. Returns the first field at fault, or null.
static const Field *sanitize_record(const Type *type, unsigned char *value) {
    const Field *faulty = NULL;
    uint32_t end = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        unsigned char *elements = value + field->offset;
        uint64_t count = 1;
        if (field->is_list) {
            List *list = (List *)field_pointer_read(elements);
            elements = list ? list->elements : NULL;
            count = list ? list->count : 0;
        }
        for (uint64_t j = 0; j < count; j++) {
            const Field *found = sanitize_element(field, elements + j * field->element_size);
            faulty = faulty ? faulty : found;
        }
        end = field->offset + (field->is_list ? (uint32_t)sizeof(bake_list) : field->element_size);
    }
    // Fields go by falling alignment, so padding is only at the end. Threads may share a list, and
    // one whose padding is clear already must not be written.
    for (; end < type->size; end++) {
        if (value[end]) {
            value[end] = 0;
        }
    }
    return faulty;
}

void plugin_call_sanitize(PluginCall call, const Type *type, void *values, size_t count) {
    const Field *faulty = NULL;
    for (size_t i = 0; type->size && i < count; i++) {
        const Field *found = sanitize_record(type, (unsigned char *)values + i * type->size);
        faulty = faulty ? faulty : found;
    }
    if (faulty) {
        plugin_call_misuse(call,
                           "numbers are finite, a bool is 0 or 1, and an enum is a name's index",
                           "writes a value that the field %s of %s cannot hold",
                           BRIEF(faulty->name), BRIEF(type->name));
    }
}
