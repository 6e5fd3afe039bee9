// An editor's custom properties, such as `"Key.code": "x"` or `"Enemy": 1`, as components. They may
// belong to any application, so only a bake's definitions can tell which of them are components.
#ifndef BAKE_SCENE_PROPERTIES_H
#define BAKE_SCENE_PROPERTIES_H

#include "scene/node.h"
#include "threads/workers.h"

// The keys of the properties that were passed over, for one note that names them all. Start with
// `(IgnoredKeys){.seen.heap = heap}`.
typedef struct IgnoredKeys {
    Map seen;
    const Str *first[20];
    Place place; // of the first
} IgnoredKeys;

void ignored_keys_add(IgnoredKeys *keys, const Value *member);
// Notes that `what` is not imported, if there are any keys.
void ignored_keys_note(const IgnoredKeys *keys, const char *what, const char *hint, Diags *diags);

// Reads a boolean in any way that an editor's panel holds one: 1, 0, "True", "no" and so on.
// Returns false for any other value.
bool property_as_switch(const Value *property, bool *is_on);

typedef struct PropertyReader {
    Worker worker;
    ARRAY(const Str *) components;
    Map is_tag;       // has each of `components`, by id
    Map is_near_miss; // the other names that have been compared with those, by id
    IgnoredKeys ignored;
} PropertyReader;

PropertyReader properties_start(Worker worker);
// Lets properties name this component.
void properties_allow(PropertyReader *reader, const Str *component, bool is_tag);
// A copy of a node that has properties, with components in their place. `base` is the prefab's
// object that the node goes over, or null.
Node *properties_apply(PropertyReader *reader, const Node *node, const Node *base);
// Notes the properties that named no component.
void properties_finish(const PropertyReader *reader);

#endif
