// Components as an editor saved them, with the fields that its importer has no use for. They are
// kept only for `bake diff`, and no baker sees them.
#ifndef BAKE_SCENE_SAVED_H
#define BAKE_SCENE_SAVED_H

#include "json/value.h"

typedef struct SavedComponent {
    const Str *name;
    // An object. A reference to an object of the scene is `#` and its id, perhaps followed by a
    // space and by which of its components is meant.
    Value fields;
    uint32_t imported;    // this many fields, from the first, are taken by the importer
    const Str *authoring; // the component that bakers get from it; null if they get none
    bool is_overrides; // it is no component: each field overrides something that was not imported
} SavedComponent;

typedef struct SavedComponents {
    const SavedComponent *items;
    uint32_t count;
} SavedComponents;

#endif
