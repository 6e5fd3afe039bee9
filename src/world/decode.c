// The bytes of a component's field as a JSON value.
#include "blob/format.h"
#include "world/encode.h"

typedef struct Decoder {
    bool enum_as_name;
    Place place;
    Arena *arena;
    Interner *interner;
} Decoder;

static Value decode_whole(const Decoder *decoder, const Field *field, const char *bytes);

static Value decode_record(const Decoder *decoder, const Type *type, const char *bytes) {
    Value *members = NEW_ARRAY(decoder->arena, Value, type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        members[i] =
            value_with_key(field->name, decode_whole(decoder, field, bytes + field->offset));
    }
    return value_from_items(VALUE_OBJECT, members, type->field_count, decoder->place);
}

static Value decode_element(const Decoder *decoder, const Field *field, const char *bytes) {
    Place place = decoder->place;
    if (field->record) {
        return decode_record(decoder, field->record, bytes);
    }
    if (blob_kind_is_integer(field->kind)) {
        uint64_t bits = blob_read_integer(bytes, field->kind);
        if (field->names && decoder->enum_as_name && bits < field->names->count) {
            return value_from_string(field->names->items[bits].string, place);
        }
        return blob_kind_is_signed(field->kind)
                   ? value_from_integer((int64_t)bits, place)
                   : (Value){.kind = VALUE_INTEGER, .magnitude = bits, .place = place};
    }
    const void *at = bytes;
    switch (field->kind) {
    case BAKE_KIND_BOOL:
        return value_from_bool(*bytes != 0, place);
    case BAKE_KIND_F32:
        return value_from_double(*(const float *)at, place);
    case BAKE_KIND_F64:
        return value_from_double(*(const double *)at, place);
    case BAKE_KIND_STRING:
        return value_from_string(field_pointer_read(at) ? field_pointer_read(at)
                                                        : intern_text(decoder->interner, ""),
                                 place);
    case BAKE_KIND_ENTITY:
        return (Value){.kind = VALUE_ENTITY, .entity = *(const uint32_t *)at, .place = place};
    default:
        break;
    }
    size_t count = field->element_size / sizeof(float);
    Value *parts = NEW_ARRAY(decoder->arena, Value, count);
    for (size_t i = 0; i < count; i++) {
        parts[i] = value_from_double(((const float *)at)[i], place);
    }
    return value_from_items(VALUE_ARRAY, parts, count, place);
}

static Value decode_whole(const Decoder *decoder, const Field *field, const char *bytes) {
    if (!field->is_list) {
        return decode_element(decoder, field, bytes);
    }
    const List *list = field_pointer_read(bytes);
    size_t count = list ? list->count : 0;
    Value *items = NEW_ARRAY(decoder->arena, Value, count);
    for (size_t i = 0; i < count; i++) {
        items[i] =
            decode_element(decoder, field, (const char *)list->elements + i * field->element_size);
    }
    return value_from_items(VALUE_ARRAY, items, count, decoder->place);
}

Value decode_field(const Field *field, const void *bytes, bool enum_as_name, Place place,
                   Arena *arena, Interner *interner) {
    return decode_whole(&(Decoder){enum_as_name, place, arena, interner}, field, bytes);
}

Value decode_component(const Type *type, const void *bytes, Place place, Arena *arena,
                       Interner *interner) {
    return decode_record(&(Decoder){true, place, arena, interner}, type, bytes);
}
