// One value of a template, as template_read.c leaves it for template_fill.c.
#ifndef BAKE_LANGUAGE_VALUE_SOURCE_H
#define BAKE_LANGUAGE_VALUE_SOURCE_H

#include "language/template.h"

struct ValueSource {
    const Value *written;
    ValueSource *items; // for an array or an object that has a "from" or an "expr" somewhere in it
    const Expression *expression;
    ValueType type;     // for the expression's result
    const void *lookup; // for a "from"
    const Value *scale, *fallback;
    const Value *otherwise; // unscaled, for a part of a vector, which cannot be left out
    const Field *packed;    // the list, if text is to be unpacked into it
    bool as_text;
    bool null_is_a_value; // for an entity
};

// Multiplies every number in the value.
Value template_scale(const Value *value, const Value *scale, TemplateSpace *space);

#endif
