#include "world/encode.h"

#include <float.h>
#include <math.h>

#include "blob/format.h"
#include "diag/suggest.h"
#include "json/expect.h"
#include "json/print.h"

enum { MOST_PARTS = 16 }; // of a mat4

// The name of a field for messages, made only when one is needed.
static const char *describe(const Encoder *encoder, const Type *owner, const Field *field) {
    return arena_format(encoder->worker->diags->arena, "%s.%s", BRIEF(owner->name),
                        BRIEF(field->name));
}

static bool report_range(Encoder *encoder, const Type *owner, const Field *field,
                         const Value *value, const char *side, const Value *bound) {
    Diags *diags = encoder->worker->diags;
    Text hint = {.heap = diags->arena->heap};
    text_put(&hint, "it is ");
    json_value(&hint, value);
    text_format(&hint, ", and this %s is at %s ", kind_names[field->kind], side);
    json_value(&hint, bound);
    diag_add(diags, CODE_OUT_OF_RANGE, value->place, "%s is out of range",
             describe(encoder, owner, field));
    diag_hint(diags, "%s", text_string(&hint));
    text_free(&hint);
    return false;
}

// Compares in the field's own precision. Otherwise a float 0.1 would be above a "max" of 0.1.
static int compare_with_bound(const Field *field, const Value *number, const Value *bound) {
    if (blob_kind_is_integer(field->kind) || field->kind == BAKE_KIND_F64) {
        return value_compare_numbers(number, bound);
    }
    float stored = (float)value_double(number);
    float limit = (float)value_double(bound);
    return (stored > limit) - (stored < limit);
}

static bool within_bounds(Encoder *encoder, const Type *owner, const Field *field,
                          const Value *number) {
    if (field->min && compare_with_bound(field, number, field->min) < 0) {
        return report_range(encoder, owner, field, number, "least", field->min);
    }
    if (field->max && compare_with_bound(field, number, field->max) > 0) {
        return report_range(encoder, owner, field, number, "most", field->max);
    }
    return true;
}

// The largest or the least value of an integer field's type.
static Value integer_limit(const Field *field, bool negative) {
    bool is_signed = blob_kind_is_signed(field->kind);
    uint64_t most = UINT64_MAX >> ((64 - 8 * field->element_size + is_signed) & 63);
    return (Value){.kind = VALUE_INTEGER,
                   .negative = negative && is_signed,
                   .magnitude = !negative   ? most
                                : is_signed ? most + 1
                                            : 0};
}

// Unity's Infinity stands for the largest value that the field may have. Any other value is
// returned as it is.
static Value as_finite(const Field *field, const Value *value) {
    int sign = value_infinity_sign(value);
    if (sign == 0) {
        return *value;
    }
    const Value *bound = sign > 0 ? field->max : field->min;
    double most = field->kind == BAKE_KIND_F64 ? DBL_MAX : (double)FLT_MAX;
    Value finite = bound ? *bound
                   : blob_kind_is_integer(field->kind)
                       ? integer_limit(field, sign < 0)
                       : value_from_double(sign * most, value->place);
    finite.place = value->place;
    return value_with_key(value->key, finite);
}

static bool encode_integer(Encoder *encoder, const Type *owner, const Field *field,
                           const Value *value, void *element) {
    Value number = as_finite(field, value);
    if (number.kind != VALUE_INTEGER &&
        !expect_whole(value, describe(encoder, owner, field), &number, encoder->worker->diags)) {
        return false;
    }
    Value limit = integer_limit(field, number.negative);
    if (number.magnitude > limit.magnitude) {
        return report_range(encoder, owner, field, value, number.negative ? "least" : "most",
                            &limit);
    }
    uint64_t bits = number.negative ? 0 - number.magnitude : number.magnitude;
    memcpy(element, &bits, field->element_size);
    return within_bounds(encoder, owner, field, &number);
}

static bool encode_enum(Encoder *encoder, const Type *owner, const Field *field, const Value *value,
                        void *element) {
    const Value *names = field->names;
    Diags *diags = encoder->worker->diags;
    int64_t index = field_enum_index(field, value);
    Value number;
    if (index == NONE && value->kind == VALUE_STRING && !value_as_number(value, &number)) {
        diag_add(diags, CODE_UNKNOWN_NAME, value->place, "%s cannot be \"%s\"",
                 describe(encoder, owner, field), BRIEF(value->string));
        size_t count = MIN(names->count, suggest_affordable(diags) ? names->count : 32);
        const char **choices = NEW_ARRAY(diags->arena, const char *, count + 1);
        for (size_t i = 0; i < count; i++) {
            choices[i] = names->items[i].string->text;
        }
        suggest_from(diags, value->string->text, choices);
        return false;
    }
    if (index == NONE && !expect_integer(value, describe(encoder, owner, field), 0,
                                         names->count - 1, &index, diags)) {
        return false;
    }
    if (field->kind == BAKE_KIND_STRING) {
        const Str *name = names->items[index].string;
        field_pointer_write(element, name->length ? name : NULL);
    } else {
        memcpy(element, &index, field->element_size);
    }
    return true;
}

static bool read_reals(Encoder *encoder, const Type *owner, const Field *field, const Value *value,
                       uint32_t count, double *parts) {
    bool has_all = count == 1 || (value->kind == VALUE_ARRAY && value->count == count);
    const Value *items = count > 1 && has_all ? value->items : value;
    uint32_t plain = 0;
    for (; has_all && plain < count && value_is_number(&items[plain]); plain++) {
        parts[plain] = value_double(&items[plain]);
    }
    if (plain == count) {
        return true;
    }
    const char *what = describe(encoder, owner, field);
    Diags *diags = encoder->worker->diags;
    Value finite = count == 1 ? as_finite(field, value) : *value;
    Value finite_parts[MOST_PARTS];
    if (value_has_items(value) && value->count == count) {
        for (uint32_t i = 0; i < count; i++) {
            finite_parts[i] = as_finite(field, &value->items[i]);
        }
        finite.items = finite_parts;
    }
    return count == 1 ? expect_number(&finite, what, parts, diags)
                      : expect_vector(&finite, what, count, parts, diags);
}

static bool encode_reals(Encoder *encoder, const Type *owner, const Field *field,
                         const Value *value, void *element) {
    uint32_t count =
        field->kind == BAKE_KIND_F64 ? 1 : field->element_size / (uint32_t)sizeof(float);
    double parts[MOST_PARTS] = {0};
    assert(count <= COUNT_OF(parts));
    if (!read_reals(encoder, owner, field, value, count, parts)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        Value number = {.kind = VALUE_REAL, .real = parts[i], .place = value->place};
        if (field->kind == BAKE_KIND_F64) {
            *(double *)element = parts[i] + 0.0;
        } else if (isfinite((float)parts[i])) {
            ((float *)element)[i] = (float)parts[i] + 0.0F;
        } else {
            number.real = copysign(3.4028235e38, parts[i]);
            return report_range(encoder, owner, field, value, parts[i] < 0 ? "least" : "most",
                                &number);
        }
        if (!within_bounds(encoder, owner, field, &number)) {
            return false;
        }
    }
    return true;
}

static bool encode_entity(Encoder *encoder, const Type *owner, const Field *field,
                          const Value *value, uint32_t *entity) {
    *entity = value->kind == VALUE_ENTITY ? value->entity : NONE;
    if (field->refuses_null &&
        (value->kind == VALUE_NULL || (value->kind == VALUE_ENTITY && *entity == NONE))) {
        diag_add(encoder->worker->diags, CODE_MISSING_FIELD, value->place,
                 "%s is required, and cannot be null", describe(encoder, owner, field))
            ->hint = "give it a reference";
        return false;
    }
    if (value->kind == VALUE_STRING && encoder->reference) {
        *entity = encoder->reference(encoder->context, value, field->usage);
    } else if (value->kind != VALUE_STRING && value->kind != VALUE_NULL &&
               value->kind != VALUE_ENTITY) {
        expect_failed(value, describe(encoder, owner, field),
                      "a reference, such as \"Ship/Mast\", or null", encoder->worker->diags);
        return false;
    }
    return true;
}

static bool encode_key(Encoder *encoder, const Type *owner, const Field *field, const Value *value,
                       uint64_t *key) {
    if (value->kind == VALUE_INTEGER && !value->negative &&
        encoder->key_of) { // from another key field
        *key = value->magnitude;
        return true;
    }
    uint32_t entity = NONE;
    bool fine = encode_entity(encoder, owner, field, value, &entity);
    *key = entity == NONE    ? 0
           : encoder->key_of ? encoder->key_of(encoder->context, entity)
                             : entity;
    return fine;
}

bool encode_element(Encoder *encoder, const Type *owner, const Field *field, const Value *value,
                    void *element) {
    Diags *diags = encoder->worker->diags;
    if (field->names) {
        return encode_enum(encoder, owner, field, value, element);
    }
    if (field->is_key) {
        return encode_key(encoder, owner, field, value, element);
    }
    switch (field->kind) {
    case BAKE_KIND_STRING:
        if (value->kind != VALUE_STRING) {
            expect_failed(value, describe(encoder, owner, field), "text", diags);
            return false;
        }
        field_pointer_write(element, value->string->length ? value->string : NULL);
        return true;
    case BAKE_KIND_BOOL:
        return expect_bool(value, value->kind == VALUE_BOOL ? "" : describe(encoder, owner, field),
                           element, diags);
    case BAKE_KIND_ENTITY:
        return encode_entity(encoder, owner, field, value, element);
    case BAKE_KIND_RECORD:
        if (value->kind != VALUE_OBJECT) {
            expect_failed(value, describe(encoder, owner, field), "an object", diags);
            return false;
        }
        return encode_component(encoder, field->record, value, element);
    default:
        return blob_kind_is_integer(field->kind)
                   ? encode_integer(encoder, owner, field, value, element)
                   : encode_reals(encoder, owner, field, value, element);
    }
}

static bool is_inline_record(const Field *field) {
    return field->record && !field->is_list;
}

static bool encode_field(Encoder *encoder, const Type *owner, const Field *field,
                         const Value *value, void *component) {
    char *at = (char *)component + field->offset;
    if (is_inline_record(field) && value->kind == VALUE_OBJECT) {
        return encode_update(encoder, field->record, value, at);
    }
    if (!field->is_list) {
        return encode_element(encoder, owner, field, value, at);
    }
    if (value->kind != VALUE_ARRAY) {
        expect_failed(value, describe(encoder, owner, field), "a list", encoder->worker->diags);
        return false;
    }
    List *list = value->count
                     ? list_create(encoder->worker->arena, value->count, field->element_size)
                     : NULL;
    bool fine = true;
    for (uint32_t i = 0; i < value->count; i++) {
        void *element = list->elements + (size_t)i * field->element_size;
        memset(element, field->kind == BAKE_KIND_ENTITY ? 0xFF : 0, field->element_size);
        fine &= encode_element(encoder, owner, field, &value->items[i], element);
    }
    field_pointer_write(at, fine ? list : NULL);
    return fine;
}

// Null gives no value, except in an entity or key field, where it is the null reference.
static bool gives_value(const Field *field, const Value *value) {
    return value && (value->kind != VALUE_NULL || (field_is_reference(field) && !field->is_list));
}

bool encode_update(Encoder *encoder, const Type *type, const Value *object, void *component) {
    if (!object || type->broken) {
        return !type->broken;
    }
    bool fine = true;
    read_log_add(encoder->log, object, NONE);
    for (uint32_t i = 0; i < object->count; i++) {
        const Value *member = &object->items[i];
        const Field *field = type_field(type, member->key);
        if (field) {
            read_log_add(encoder->log, object, i);
            fine &= !gives_value(field, member) ||
                    encode_field(encoder, type, field, member, component);
        } else if (!encoder->log) {
            report_unknown_field(type, member->key, value_key_place(member),
                                 encoder->worker->diags);
            fine = false;
        }
    }
    return fine;
}

// Whether the field needs more than a copy of the type's `defaults`: a required value, or a default
// reference to look up.
static bool default_is_incomplete(const Field *field) {
    return (field->default_value ? (field->holds & HOLDS_REFERENCE) != 0 : field->required) ||
           (is_inline_record(field) && field->record->defaults_incomplete);
}

// The defaults that the fields around a record give it, of which the outermost wins.
typedef struct DefaultLayers {
    const Value *layers[BLOB_MAX_TYPE_DEPTH + 2];
    size_t count;
} DefaultLayers;

static void find_defaults(const DefaultLayers *outer, const Field *field, DefaultLayers *found) {
    found->count = 0;
    for (size_t i = 0; outer && i < outer->count; i++) {
        const Value *member = value_member(outer->layers[i], field->name);
        if (gives_value(field, member)) {
            assert(found->count + 1 < COUNT_OF(found->layers));
            found->layers[found->count++] = member;
        }
    }
    if (field->default_value) {
        found->layers[found->count++] = field->default_value;
    }
}

// Looks up the default references of the fields that `object` leaves out, and reports those that
// are required.
static bool complete_defaults(Encoder *encoder, const Type *type, const Value *object,
                              const DefaultLayers *outer, void *component) {
    bool fine = true;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        if (!default_is_incomplete(field) && !(field->holds & HOLDS_REFERENCE)) {
            continue;
        }
        DefaultLayers defaults;
        find_defaults(outer, field, &defaults);
        const Value *member = value_member(object, field->name);
        bool given = gives_value(field, member);
        if (!given && field->required && defaults.count == 0) {
            diag_add(encoder->worker->diags, CODE_MISSING_FIELD, encoder->place, "%s is required",
                     describe(encoder, type, field));
            diag_hint(encoder->worker->diags, "give it a value");
            fine = false;
        } else if (is_inline_record(field) && (!given || member->kind == VALUE_OBJECT)) {
            fine &= complete_defaults(encoder, field->record, member, &defaults,
                                      (char *)component + field->offset);
        } else if (!given && defaults.count && (field->holds & HOLDS_REFERENCE) &&
                   encoder->reference) {
            // With no way to look references up, the type's `defaults` already have the result.
            fine &= encode_field(encoder, type, field, defaults.layers[0], component);
        }
    }
    return fine;
}

bool encode_component(Encoder *encoder, const Type *type, const Value *object, void *component) {
    memcpy(component, type->defaults, type->size);
    bool fine =
        !type->defaults_incomplete || complete_defaults(encoder, type, object, NULL, component);
    return encode_update(encoder, type, object, component) && fine;
}

void *encode_over(Encoder *encoder, const Type *type, const Value *object, const void *old,
                  Arena *arena) {
    void *component = arena_alloc(arena, type->size);
    if (old) {
        encode_update(encoder, type, object, memcpy(component, old, type->size));
    } else {
        encode_component(encoder, type, object, component);
    }
    return component;
}

void encode_plain_default(const Field *field, void *element) {
    float *floats = element;
    if (field->record) {
        memcpy(element, field->record->defaults, field->element_size);
    } else if (field->kind == BAKE_KIND_ENTITY) {
        *(uint32_t *)element = NONE;
    } else if (field->kind == BAKE_KIND_QUAT) {
        floats[3] = 1;
    } else if (field->kind == BAKE_KIND_MAT4) {
        floats[0] = floats[5] = floats[10] = floats[15] = 1;
    } else if (field->kind == BAKE_KIND_STRING && field->names &&
               field->names->items[0].string->length) {
        field_pointer_write(element, field->names->items[0].string);
    }
}

bool encode_defaults(Type *type, Worker *worker) {
    char *defaults = arena_zeroed(worker->arena, type->size);
    bool fine = true;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        Encoder encoder = {.worker = worker, .place = field->place};
        if (!field->is_list) {
            encode_plain_default(field, defaults + field->offset);
        }
        if (field->default_value) {
            fine &= field->is_list
                        ? encode_field(&encoder, type, field, field->default_value, defaults)
                        : encode_element(&encoder, type, field, field->default_value,
                                         defaults + field->offset);
        }
        type->defaults_incomplete |= default_is_incomplete(field);
        if (field->record) {
            type->default_elements = MAX(type->default_elements, field->record->default_elements);
        }
    }
    type->defaults = defaults;
    Map counted = {.heap = worker->arena->heap};
    uint64_t own_elements = type_count_elements(type, defaults, &counted);
    type->default_elements = MAX(type->default_elements, own_elements);
    map_clear(&counted);
    return fine;
}
