#include "compare/datum.h"

#include "blob/format.h"
#include "json/print.h"

static const FieldLayout vector_part = {.name = "", .kind = BAKE_KIND_F32};

Datum datum_of_json(const Value *json) {
    static const Value nothing = {.kind = VALUE_OBJECT};
    static const ComponentSet untyped = {.json = &nothing};
    return json ? (Datum){.set = &untyped, .json = json, .form = DATUM_UNTYPED} : (Datum){0};
}

// The index of an enum's value among its names, or NONE if it has no name.
static uint32_t enum_index(Datum datum) {
    uint64_t value = datum.field->enum_count && blob_kind_is_integer(datum.field->kind)
                         ? blob_read_integer(datum.bytes, datum.field->kind)
                         : NONE;
    return value < datum.field->enum_count ? (uint32_t)value : NONE;
}

static ValueKind scalar_kind_in_blob(Datum datum) {
    switch (datum.field->kind) {
    case BAKE_KIND_BOOL:
        return VALUE_BOOL;
    case BAKE_KIND_STRING:
        return VALUE_STRING;
    case BAKE_KIND_ENTITY:
        return datum_entity(datum) == BAKE_NONE ? VALUE_NULL : VALUE_ENTITY;
    default:
        return enum_index(datum) == NONE ? VALUE_REAL : VALUE_STRING;
    }
}

ValueKind datum_kind(Datum datum) {
    assert(!datum_is_absent(datum));
    const Value *json = datum_json(datum);
    if (json) {
        bool is_reference = json->kind == VALUE_STRING && datum.form == DATUM_SCALAR &&
                            datum.field->kind == BAKE_KIND_ENTITY;
        return is_reference ? VALUE_ENTITY : value_is_number(json) ? VALUE_REAL : json->kind;
    }
    return datum.form == DATUM_SCALAR   ? scalar_kind_in_blob(datum)
           : datum.form <= DATUM_RECORD ? VALUE_OBJECT
                                        : VALUE_ARRAY;
}

static const char *list_elements(Datum list, size_t *count) {
    return bake_section_list(list.set->row.section, *(const bake_list *)(const void *)list.bytes,
                             count);
}

uint32_t datum_count(Datum datum) {
    size_t count = 0;
    if (datum_json(datum)) {
        return datum.json->count;
    }
    switch (datum.form) {
    case DATUM_COMPONENTS:
        return datum.set->row.column_count;
    case DATUM_RECORD:
        return datum.record->field_count;
    case DATUM_VECTOR:
        return blob_kind_size(datum.field->kind) / sizeof(float);
    default:
        list_elements(datum, &count);
        return (uint32_t)count;
    }
}

static const TypeLayout *column_type(Datum components, uint32_t index) {
    return &components.set->types->types[components.set->row.columns[index].type];
}

const char *datum_key(Datum datum, uint32_t index) {
    return datum_json(datum)                ? datum.json->items[index].key->text
           : datum.form == DATUM_COMPONENTS ? column_type(datum, index)->name
                                            : datum.record->fields[index].name;
}

// These three give a datum its type. A null type leaves it untyped.
static Datum as_record(Datum datum, const TypeLayout *type) {
    datum.record = type;
    datum.form = type ? DATUM_RECORD : DATUM_UNTYPED;
    return datum;
}

static Datum as_element(Datum datum, const FieldLayout *field) {
    if (field->record) {
        return as_record(datum, field->record);
    }
    bool is_vector = field->kind >= BAKE_KIND_VEC2 && field->kind <= BAKE_KIND_MAT4;
    datum.field = field;
    datum.form = is_vector ? DATUM_VECTOR : DATUM_SCALAR;
    return datum;
}

static Datum as_field(Datum datum, const FieldLayout *field) {
    if (field && !field->is_list) {
        return as_element(datum, field);
    }
    datum.field = field;
    datum.form = field ? DATUM_LIST : DATUM_UNTYPED;
    return datum;
}

// JSON may have been edited, and need not have the shape that its type gives.
static Datum item_in_json(Datum datum, uint32_t index) {
    Datum item = {.set = datum.set, .json = &datum.json->items[index], .form = DATUM_UNTYPED};
    if (datum.json->kind == VALUE_ARRAY) {
        return datum.form == DATUM_LIST     ? as_element(item, datum.field)
               : datum.form == DATUM_VECTOR ? as_element(item, &vector_part)
                                            : item;
    }
    const char *key = item.json->key->text;
    if (datum.form == DATUM_COMPONENTS && datum.set->types) {
        return as_record(item, type_table_find(datum.set->types, key));
    }
    return datum.form == DATUM_RECORD ? as_field(item, type_layout_field(datum.record, key, index))
                                      : item;
}

Datum datum_item(Datum datum, uint32_t index) {
    assert(index < datum_count(datum));
    if (datum_json(datum)) {
        return item_in_json(datum, index);
    }
    Datum item = datum;
    switch (datum.form) {
    case DATUM_COMPONENTS:
        item.bytes = row_value(&datum.set->row, index);
        return as_record(item, column_type(datum, index));
    case DATUM_RECORD:
        item.bytes += datum.record->fields[index].offset;
        return as_field(item, &datum.record->fields[index]);
    case DATUM_VECTOR:
        item.bytes += index * sizeof(float);
        return as_element(item, &vector_part);
    default:
        item.bytes = list_elements(datum, &(size_t){0}) + (size_t)index * datum.field->element_size;
        return as_element(item, datum.field);
    }
}

bool datum_bool(Datum datum) {
    return datum_json(datum) ? datum.json->boolean : *datum.bytes != 0;
}

Value datum_number(Datum datum) {
    if (datum_json(datum)) {
        return *datum.json;
    }
    assert(datum.form == DATUM_SCALAR && datum.field);
    bake_kind kind = datum.field->kind;
    const void *bytes = datum.bytes;
    if (!blob_kind_is_integer(kind)) {
        return value_from_double(
            kind == BAKE_KIND_F32 ? *(const float *)bytes : *(const double *)bytes, (Place){0});
    }
    uint64_t bits = blob_read_integer(bytes, kind);
    return blob_kind_is_signed(kind) ? value_from_integer((int64_t)bits, (Place){0})
                                     : (Value){.kind = VALUE_INTEGER, .magnitude = bits};
}

bool datum_is_float(Datum datum) {
    return datum.form == DATUM_SCALAR && datum.field->kind == BAKE_KIND_F32;
}

const char *datum_text(Datum datum) {
    if (datum_json(datum)) {
        return datum.json->string->text;
    }
    return datum.field->kind == BAKE_KIND_STRING
               ? bake_section_string(datum.set->row.section,
                                     *(const bake_string *)(const void *)datum.bytes, NULL)
               : datum.field->enum_names[enum_index(datum)];
}

bake_entity datum_entity(Datum datum) {
    assert(!datum_json(datum) && datum.field->kind == BAKE_KIND_ENTITY);
    return *(const bake_entity *)(const void *)datum.bytes;
}

static void print_number(Datum datum, Text *text) {
    Value number = datum_number(datum);
    if (datum_is_float(datum) && !datum_json(datum)) {
        json_float(text, (float)value_double(&number));
    } else {
        json_value(text, &number);
    }
}

void datum_print(Datum datum, DatumTextPrinter *put_text, void *context, Text *text) {
    ValueKind kind = datum_kind(datum);
    if (kind == VALUE_NULL || kind == VALUE_BOOL) {
        text_put(text, kind == VALUE_NULL ? "null" : datum_bool(datum) ? "true" : "false");
    } else if (kind == VALUE_REAL) {
        print_number(datum, text);
    } else if (kind == VALUE_STRING || kind == VALUE_ENTITY) {
        put_text(context, datum, text);
    } else {
        text_char(text, kind == VALUE_OBJECT ? '{' : '[');
        for (uint32_t i = 0, count = datum_count(datum); i < count; i++) {
            text_put(text, i ? ", " : "");
            if (kind == VALUE_OBJECT) {
                json_string(text, datum_key(datum, i), strlen(datum_key(datum, i)));
                text_put(text, ": ");
            }
            datum_print(datum_item(datum, i), put_text, context, text);
        }
        text_char(text, kind == VALUE_OBJECT ? '}' : ']');
    }
}
