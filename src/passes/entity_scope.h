// What the expressions of a system or a rule see: the world, which must not change meanwhile.
#ifndef BAKE_PASSES_ENTITY_SCOPE_H
#define BAKE_PASSES_ENTITY_SCOPE_H

#include "bakers/references.h"
#include "baking/baking.h"
#include "script/scope.h"

// What the threads of declared systems, or of the rules, share.
typedef struct EntityScopes EntityScopes;

EntityScopes *entity_scopes_create(const BakeResult *result, const Sources *sources,
                                   unsigned thread_count, Heap *heap);
// A scope for the worker's work on one page. The caller sets `self`.
ScriptScope entity_scope(EntityScopes *scopes, Worker *worker, size_t page);
// The finder of the scope's thread.
EntityFinder *entity_scope_finder(const ScriptScope *scope);

// The scopes of the declared systems. Their indices cost a pass over the world, so they are kept
// for as long as they hold.
EntityScopes *baking_scopes(Baking *baking);
// Drops what is out of date once components of these types have been added, changed or removed.
void baking_update_scopes(Baking *baking, TypeList changed);
void baking_drop_scopes(Baking *baking);

#endif
