// The "add" of a declared baker or system: components whose values are literals, or are taken with
// {"from": ...} from an authoring component or from the entity's other components, or are computed
// with {"expr": ...}.
#ifndef BAKE_LANGUAGE_TEMPLATE_H
#define BAKE_LANGUAGE_TEMPLATE_H

#include "script/script.h"
#include "world/encode.h"
#include "world/schema.h"

typedef struct ValueSource ValueSource;

typedef struct ComponentTemplate {
    const Type *type;
    Place place;
    const ValueSource *source;
    bool has_expression;
} ComponentTemplate;

typedef ARRAY(ComponentTemplate) ComponentTemplates;

// How a "from" is looked up, which differs between bakers and systems.
typedef struct FromLookup {
    // Prepares a lookup. Null after a diagnostic. `target` is the field to be filled, if known.
    const void *(*prepare)(const Schema *schema, const Value *from, const Field *target,
                           Worker *worker);
    // The value, or a null pointer if it is absent. It may put the value in `space`.
    const Value *(*find)(void *context, const void *lookup, Value *space);
    // Whether hexadecimal text may fill a list of integers or booleans, as Unity writes those.
    bool unpacks;
    ExpressionHome home;
} FromLookup;

// Reads `{"Type": {fields}, ...}`, which may be a null pointer, and checks its literals.
ComponentTemplates templates_read(const Schema *schema, Scripts *scripts, const Value *add,
                                  const FromLookup *from_lookup, Worker *worker);
// Whether one of the templates is for this type.
bool templates_make(const ComponentTemplates *templates, const Type *type);
bool templates_have_expression(const ComponentTemplates *templates);

// Where values are put together.
typedef struct TemplateSpace {
    Arena *arena;
    Value *free; // used before the arena
    size_t free_count;
    Diags *diags;
    Interner *interner;
    const ScriptScope *scope; // if it is null, expressions are not evaluated
    bool is_incomplete;       // set if an expression was not evaluated, or failed
} TemplateSpace;

// The fields for one entity, ready for encode_component: an object, or a null pointer for none.
const Value *template_fill(const ComponentTemplate *component, const FromLookup *from_lookup,
                           void *context, TemplateSpace *space);

#endif
