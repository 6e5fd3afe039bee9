// The part that describes the types: reading it and checking it.
#include "verify.h"

static const TypesPart *types_part(const bake_blob *blob) {
    return BLOB_AT(TypesPart, blob->types, 0);
}

const bake_blob_type *bake_blob_type_at(const bake_blob *blob, uint32_t type) {
    return type < blob->type_count
               ? BLOB_AT(bake_blob_type, blob->types, types_part(blob)->types.offset) + type
               : NULL;
}

const char *bake_blob_text(const bake_blob *blob, uint32_t name) {
    return BLOB_AT(char, blob->types, types_part(blob)->text.offset) + name;
}

uint32_t bake_blob_find_type(const bake_blob *blob, const char *name) {
    for (uint32_t low = 0, high = blob->type_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const bake_blob_type *types =
            BLOB_AT(bake_blob_type, blob->types, types_part(blob)->types.offset);
        int order = strcmp(bake_blob_text(blob, types[middle].name), name);
        if (order == 0) {
            return middle;
        }
        if (order < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return BAKE_NONE;
}

const bake_blob_field *bake_blob_fields(const bake_blob *blob, const bake_blob_type *type) {
    return BLOB_AT(bake_blob_field, blob->types, types_part(blob)->fields.offset) +
           type->first_field;
}

const char *bake_blob_enum_name(const bake_blob *blob, const bake_blob_field *field,
                                uint64_t value) {
    const uint32_t *names = BLOB_AT(uint32_t, blob->types, types_part(blob)->enum_names.offset);
    return value < field->enum_count ? bake_blob_text(blob, names[field->first_enum_name + value])
                                     : NULL;
}

uint32_t bake_blob_element_size(const bake_blob *blob, const bake_blob_field *field) {
    const bake_blob_type *record = bake_blob_type_at(blob, field->record);
    return record ? record->size : blob_kind_size(field->kind);
}

// `*end` is the offset at which the previous field ends, and becomes the end of this field.
static bool verify_field(const PartVerifier *verifier, const bake_blob_type *type,
                         const bake_blob_field *field, uint64_t *end) {
    const TypesPart *part = types_part(verifier->blob);
    const bake_blob_type *record = bake_blob_type_at(verifier->blob, field->record);
    bool kind_fits = field->kind == BAKE_KIND_RECORD
                         ? record && record->size && record->depth < type->depth
                         : field->kind < BAKE_KIND_RECORD && field->record == BAKE_NONE;
    bool enum_fits =
        (uint64_t)field->first_enum_name + field->enum_count <= part->enum_names.count &&
        (field->enum_count == 0 || blob_kind_is_integer(field->kind));
    if (!verify_that(verifier, kind_fits && field->is_list <= 1, field,
                     "a field is of no known kind") ||
        !verify_that(verifier, field->name < part->text.count && enum_fits, field,
                     "a field's name or enum is out of range")) {
        return false;
    }
    uint32_t size = field->is_list ? 8 : bake_blob_element_size(verifier->blob, field);
    uint32_t alignment = field->is_list ? 8
                         : record       ? record->alignment
                                        : blob_kind_alignment(field->kind);
    bool placed = field->offset >= *end && alignment && alignment <= type->alignment &&
                  field->offset % alignment == 0;
    *end = (uint64_t)field->offset + size;
    return verify_that(verifier, placed && *end <= type->size, field,
                       "a field is misaligned, overlaps another or is outside its type");
}

static bool verify_type(const PartVerifier *verifier, const bake_blob_type *type,
                        uint64_t first_field) {
    const TypesPart *part = types_part(verifier->blob);
    uint32_t alignment = type->alignment;
    bool sized = (alignment == 1 || alignment == 2 || alignment == 4 || alignment == 8) &&
                 type->size % alignment == 0 && (type->size == 0) == (type->field_count == 0) &&
                 type->depth <= BLOB_MAX_TYPE_DEPTH;
    bool in_range = type->name < part->text.count && type->first_field == first_field &&
                    first_field + type->field_count <= part->fields.count;
    if (!verify_that(verifier, sized, type, "a type has an impossible size, alignment or depth") ||
        !verify_that(verifier, in_range, type, "a type's name or fields are out of range")) {
        return false;
    }
    uint64_t end = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (!verify_field(verifier, type, &bake_blob_fields(verifier->blob, type)[i], &end)) {
            return false;
        }
    }
    return true;
}

// Games read the transform components through the structs in bake/blob.h, without looking at their
// fields.
static bool verify_transform_type(const PartVerifier *verifier, const char *name, uint32_t size,
                                  bake_kind first_kind) {
    const bake_blob_type *type =
        bake_blob_type_at(verifier->blob, bake_blob_find_type(verifier->blob, name));
    const bake_blob_field *first =
        type && type->size == size ? bake_blob_fields(verifier->blob, type) : NULL;
    return !type || verify_that(verifier, first && first->kind == first_kind && !first->is_list,
                                type, "a transform component has the wrong layout");
}

bool blob_verify_types(const PartVerifier *verifier) {
    const bake_blob *blob = verifier->blob;
    const TypesPart *part = types_part(blob);
    if (!verify_span(verifier, &part->types, sizeof(bake_blob_type)) ||
        !verify_span(verifier, &part->fields, sizeof(bake_blob_field)) ||
        !verify_span(verifier, &part->enum_names, sizeof(uint32_t)) ||
        !verify_text(verifier, &part->text) ||
        !verify_that(verifier, part->types.count < BAKE_NONE, part, "there are too many types")) {
        return false;
    }
    const uint32_t *enum_names = BLOB_AT(uint32_t, part, part->enum_names.offset);
    for (uint64_t i = 0; i < part->enum_names.count; i++) {
        if (!verify_that(verifier, enum_names[i] < part->text.count, &enum_names[i],
                         "an enum's name is out of range")) {
            return false;
        }
    }
    const bake_blob_type *types = BLOB_AT(bake_blob_type, part, part->types.offset);
    uint64_t first_field = 0;
    for (uint32_t i = 0; i < blob->type_count; i++) {
        if (!verify_type(verifier, &types[i], first_field) ||
            !verify_that(verifier,
                         i == 0 || strcmp(bake_blob_text(blob, types[i - 1].name),
                                          bake_blob_text(blob, types[i].name)) < 0,
                         &types[i], "the types are not sorted by name")) {
            return false;
        }
        first_field += types[i].field_count;
    }
    return verify_transform_type(verifier, "LocalToWorld", sizeof(bake_matrix), BAKE_KIND_MAT4) &&
           verify_transform_type(verifier, "PostTransformMatrix", sizeof(bake_matrix),
                                 BAKE_KIND_MAT4) &&
           verify_transform_type(verifier, "LocalTransform", sizeof(bake_local_transform),
                                 BAKE_KIND_VEC3) &&
           verify_transform_type(verifier, "Parent", sizeof(bake_entity), BAKE_KIND_ENTITY);
}
