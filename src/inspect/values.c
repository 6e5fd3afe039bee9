#include "inspect/values.h"

#include "blob/format.h"
#include "json/print.h"

void quote_from(Text *text, size_t start) {
    assert(start <= text->length);
    size_t length = text->length - start;
    // Room for the longest result is reserved first, so that the buffer does not move while
    // json_string reads from it.
    text_room(text, 6 * length + 64);
    json_string(text, text->data + start, length);
    memmove(text->data + start, text->data + start + length, text->length - start - length);
    text->length -= length;
}

void print_entity(const bake_blob *blob, bake_entity entity, Text *text) {
    size_t start = text->length;
    blob_add_name(blob, entity, text);
    quote_from(text, start);
}

static void put_name(const bake_blob *blob, uint32_t name, Text *text) {
    const char *spelled = bake_blob_text(blob, name);
    json_string(text, spelled, strlen(spelled));
    text_add(text, ": ", 2);
}

static void put_integer(const bake_blob *blob, const bake_blob_field *field, const void *value,
                        Text *text) {
    uint64_t bits = blob_read_integer(value, field->kind);
    const char *name = bake_blob_enum_name(blob, field, bits);
    if (name) {
        json_string(text, name, strlen(name));
    } else if (blob_kind_is_signed(field->kind)) {
        json_integer(text, (int64_t)bits);
    } else {
        text_unsigned(text, bits);
    }
}

static void put_reference(const ValuePrinter *printer, bake_entity entity, Text *text) {
    if (entity == BAKE_NONE) {
        text_put(text, "null");
    } else if (printer->put_entity) {
        printer->put_entity(printer->context, entity, text);
    } else {
        print_entity(printer->blob, entity, text);
    }
}

static void put_string(const ValuePrinter *printer, bake_string own, Text *text) {
    size_t length = printer->string ? strlen(printer->string) : 0;
    const char *string =
        printer->string ? printer->string : bake_section_string(printer->section, own, &length);
    json_string(text, string, length);
}

static void put_element(const ValuePrinter *printer, const bake_blob_field *field,
                        const void *value, Text *text) {
    switch (field->kind) {
    case BAKE_KIND_BOOL:
        text_put(text, *(const uint8_t *)value ? "true" : "false");
        break;
    case BAKE_KIND_F32:
        json_float(text, *(const float *)value);
        break;
    case BAKE_KIND_F64:
        json_double(text, *(const double *)value);
        break;
    case BAKE_KIND_STRING:
        put_string(printer, *(const bake_string *)value, text);
        break;
    case BAKE_KIND_ENTITY:
        put_reference(printer, *(const bake_entity *)value, text);
        break;
    case BAKE_KIND_RECORD:
        print_component(printer, field->record, value, text);
        break;
    default:
        if (blob_kind_is_integer(field->kind)) {
            put_integer(printer->blob, field, value, text);
        } else {
            json_floats(text, value, blob_kind_size(field->kind) / sizeof(float));
        }
    }
}

void print_component(const ValuePrinter *printer, uint32_t type, const void *value, Text *text) {
    const bake_blob_type *record = bake_blob_type_at(printer->blob, type);
    const bake_blob_field *fields = bake_blob_fields(printer->blob, record);
    text_char(text, '{');
    for (uint32_t i = 0; i < record->field_count; i++) {
        const void *at = (const char *)value + fields[i].offset;
        text_add(text, ", ", i ? 2 : 0);
        put_name(printer->blob, fields[i].name, text);
        if (!fields[i].is_list) {
            put_element(printer, &fields[i], at, text);
            continue;
        }
        size_t count = 0;
        const char *elements = bake_section_list(printer->section, *(const bake_list *)at, &count);
        text_char(text, '[');
        for (size_t j = 0; j < count; j++) {
            text_add(text, ", ", j ? 2 : 0);
            put_element(printer, &fields[i],
                        elements + j * bake_blob_element_size(printer->blob, &fields[i]), text);
        }
        text_char(text, ']');
    }
    text_char(text, '}');
}

void print_named_component(const ValuePrinter *printer, uint32_t type, const void *value,
                           Text *text) {
    put_name(printer->blob, bake_blob_type_at(printer->blob, type)->name, text);
    print_component(printer, type, value, text);
}
