// The "requests" of a declared baker: what it asks for other objects, without storing a reference.
#ifndef BAKE_BAKERS_REQUESTS_H
#define BAKE_BAKERS_REQUESTS_H

#include "bakers/baker.h"

typedef struct DeclaredRequests {
    struct DeclaredRequest *items;
    uint32_t count;
    bool has_expression;
} DeclaredRequests;

// `list` may be a null pointer.
DeclaredRequests requests_read(const Value *list, Scripts *scripts, Worker *worker);
void requests_make(const DeclaredRequests *requests, bake_baker *baker, const ScriptScope *scope);

#endif
