// What a baker's expression sees. Each question goes through the baker's DependencyRecorder.
#ifndef BAKE_BAKERS_SCRIPT_SCOPE_H
#define BAKE_BAKERS_SCRIPT_SCOPE_H

#include "bakers/baker.h"

// `data_type` is the type that has the name of the authoring component, or null.
ScriptScope baker_script_scope(bake_baker *baker, const Type *data_type);

#endif
