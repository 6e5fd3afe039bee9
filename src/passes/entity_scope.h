// What the expressions of a system or a rule see: the world, which must not change meanwhile.
#ifndef BAKE_PASSES_ENTITY_SCOPE_H
#define BAKE_PASSES_ENTITY_SCOPE_H

#include "bakers/references.h"
#include "script/scope.h"

// What the threads of one system, or of the rules, share.
typedef struct EntityScopes EntityScopes;

EntityScopes *entity_scopes_create(const BakeResult *result, const Sources *sources,
                                   unsigned thread_count, Heap *heap);
// A scope for the worker's work on one page. The caller sets `self`.
ScriptScope entity_scope(EntityScopes *scopes, Worker *worker, size_t page);
// The finder of the scope's thread.
EntityFinder *entity_scope_finder(const ScriptScope *scope);

#endif
