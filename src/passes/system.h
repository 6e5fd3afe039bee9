// What a baking system is, and how it goes over the world. The built-in passes are systems too.
#ifndef BAKE_PASSES_SYSTEM_H
#define BAKE_PASSES_SYSTEM_H

#include "baking/baking.h"
#include "passes/prediction.h"

typedef enum SystemGroup {
    GROUP_PRE,
    GROUP_TRANSFORM,
    GROUP_BAKING,
    GROUP_POST,
    GROUP_FINISH
} SystemGroup;

// By SystemGroup, and ending in null.
extern const char *const group_names[];

// One run of one system.
typedef struct bake_system {
    Baking *baking;
    const struct System *definition;
    uint32_t changed; // how many entities it has changed
} bake_system;

typedef struct System {
    const Str *name;
    Place place;
    SystemGroup group;
    const Value *after, *before; // lists of names; each may be null
    void (*run)(bake_system *system, void *user);
    void (*predict)(PredictedEntity *entity, void *user); // null if `run` could do anything
    void *user;
    bool built_in;
    bool updates_scopes; // it calls baking_update_scopes, so the scopes need not be dropped first
} System;

// One system at work on one page. It may read any entity's place in the tree, usage and outcome,
// but the tables only of its own page, since others may be changing.
typedef struct PageVisit {
    bake_system *system;
    Baking *baking;
    World *world;
    Worker *worker;
    size_t page;
    uint32_t first, end; // entities
    // For world_change_page, and all 0 to start with. Those that are not 0 at the end are the
    // entities that the system counts as having changed.
    uint8_t choices[PAGE_ENTITIES];
} PageVisit;

typedef void PageVisitor(PageVisit *visit, void *context);

// Visits the listed pages, or all if `pages` is null, on all threads.
void system_visit_pages(bake_system *system, const Indices *pages, PageVisitor *visit_page,
                        void *context);

static inline void system_visit(bake_system *system, PageVisitor *visit_page, void *context) {
    system_visit_pages(system, NULL, visit_page, context);
}

// Counts an entity as changed, outside a visit.
void system_note_change(bake_system *system, uint32_t entity);

static inline void visit_change(PageVisit *visit, const ArchetypeChange *changes) {
    world_change_page(visit->world, visit->page, visit->choices, changes, visit->worker);
}

#endif
