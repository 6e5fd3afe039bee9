// Finding entities by type, place or key. Each part is built when it is first needed, and holds
// until the entities change. Any number of threads may search at once.
#ifndef BAKE_SCRIPT_ENTITY_INDEX_H
#define BAKE_SCRIPT_ENTITY_INDEX_H

#include "script/scope.h"

typedef struct EntityIndex EntityIndex;

EntityIndex *entity_index_create(Heap *heap, uint32_t entity_count);
uint32_t entity_index_count(const EntityIndex *index);
// How many parts have been built so far.
unsigned entity_index_builds(const EntityIndex *index);

// Call it, while no thread searches, when entities have gained or lost the type.
void entity_index_forget_type(EntityIndex *index, const Str *type);

// These use the scope's index, and give entities in authored order.
const Indices *entities_with_type(const ScriptScope *scope, const Str *type);
// The next two fill `found`, and return how many entities they had to look at.
size_t entities_near(const ScriptScope *scope, Vec3 point, double radius, Heap *heap,
                     Indices *found);
size_t entities_holding(const ScriptScope *scope, Vec3 point, Heap *heap, Indices *found);
// NONE if there is none.
uint32_t entity_with_key(const ScriptScope *scope, uint64_t key);

#endif
