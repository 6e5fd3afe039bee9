// What the built-in bakers ask about those that a scene declares.
#ifndef BAKE_BAKERS_DECLARED_H
#define BAKE_BAKERS_DECLARED_H

#include "bakers/baker.h"

// Whether `baker` is a declared baker that adds the type to its object's own entity.
bool declared_baker_adds(const Baker *baker, const Type *type);

#endif
