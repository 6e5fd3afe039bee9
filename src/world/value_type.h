// The declared type of a value at some place in a component. Literals, "from" values and
// expressions all find theirs through this.
#ifndef BAKE_WORLD_VALUE_TYPE_H
#define BAKE_WORLD_VALUE_TYPE_H

#include "world/type.h"

// All zeros is a value of no known type.
typedef struct ValueType {
    const Type *owner;  // the type that has `field`, or else the component's own
    const Type *record; // if the value, or each of its items, is a record
    const Field *field; // null for a whole component
    bool is_list;       // false for an item of a list
} ValueType;

// `type` may be null.
static inline ValueType value_type_of(const Type *type) {
    return (ValueType){.owner = type, .record = type};
}

static inline bool value_type_is_record(ValueType type) {
    return type.record && !type.is_list;
}

static inline bool value_type_is_reference(ValueType type) {
    return type.field && !type.is_list && field_is_reference(type.field);
}

// The type of a record's member or, if `key` is null, of a list's item.
static inline ValueType value_type_within(ValueType type, const Str *key) {
    if (type.is_list && !key) {
        type.is_list = false;
        return type;
    }
    const Field *field = value_type_is_record(type) && key ? type_field(type.record, key) : NULL;
    return field ? (ValueType){type.record, field->record, field, field->is_list} : (ValueType){0};
}

// As value_type_within, for a value that is to be written: it reports a key that the record lacks.
static inline ValueType value_type_expect(ValueType type, const Str *key, Place place,
                                          Diags *diags) {
    ValueType inner = value_type_within(type, key);
    if (!inner.owner && key && value_type_is_record(type)) {
        report_unknown_field(type.record, key, place, diags);
    }
    return inner;
}

#endif
