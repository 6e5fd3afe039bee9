// Telling which references stay inside a prefab.
#ifndef BAKE_RUNTIME_PREFAB_H
#define BAKE_RUNTIME_PREFAB_H

#include "bake/runtime.h"

// The entity's index among the prefab's, or BAKE_NONE.
uint32_t runtime_prefab_index(bake_prefab prefab, bake_entity entity);

#endif
