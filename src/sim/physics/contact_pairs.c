#include "sim/physics/contact_pairs.h"

static bool takes_part(const PhysicsSolver *solver, const Solid *solid) {
    return solid_is_in_range(solid) &&
           (solid->body == NONE || solver->bodies.items[solid->body].is_in_range);
}

SolverBody *island_of(PhysicsSolver *solver, uint32_t body) {
    assert(body != NONE);
    SolverBody *bodies = solver->bodies.items;
    while (bodies[body].island != body) {
        uint32_t grandparent = bodies[bodies[body].island].island;
        bodies[body].island = grandparent; // halves the path
        body = grandparent;
    }
    return &bodies[body];
}

static bool within(double value, double min, double max) {
    return value >= min && value <= max;
}

// Whether the solid's numbers, and the step's, are in the ranges that the exact stepper is trusted
// with.
static bool is_ordinary(const PhysicsSolver *solver, const PhysicsSpace *space,
                        const Solid *solid) {
    const DynamicBody *body = solid->body == NONE ? NULL : &space->bodies.items[solid->body];
    Velocity velocity = body ? body->velocity : solid->velocity;
    return within(solver->dt, 1e-4, 1) && vec3_length(solver->gravity) < 1e3 &&
           vec3_length(velocity.linear) < 1e4 && vec3_length(velocity.angular) < 100 &&
           (!body || (within(body->mass, 0.01, 1e5) && within(vec3_reach(solid->half), 0.01, 100)));
}

static void try_pair(PhysicsSolver *solver, PhysicsSpace *space, const Solid *a, const Solid *b) {
    ContactPair pair = {.a = a, .b = b};
    pair.count = contacts_find(solver->scratch, a, b, pair.points);
    if (pair.count == 0) {
        return;
    }
    array_push(solver->heap, &solver->pairs, pair);
    double depth = 0;
    for (int i = 0; i < pair.count; i++) {
        depth = MAX(depth, pair.points[i].depth);
    }
    if (depth > MIN_OVERLAP) {
        array_push(solver->heap, &space->overlaps, (Overlap){a, b, depth});
    }
    SolverBody *island = island_of(solver, a->body);
    SolverBody *other = b->body == NONE ? island : island_of(solver, b->body);
    island->contact_count += (uint32_t)pair.count + (other == island ? 0 : other->contact_count);
    island->is_extreme |= other->is_extreme || !is_ordinary(solver, space, a) ||
                          !is_ordinary(solver, space, b) || depth > 100;
    other->island = island->island;
}

static void find_in(const BoxTree *tree, const Solids *solids, const Aabb *bounds, Heap *heap,
                    FoundSolids *found) {
    found->near.count = 0;
    box_tree_query(tree, bounds, heap, &found->near);
    for (size_t i = 0; i < found->near.count; i++) {
        const Solid *solid = &solids->items[found->near.items[i]];
        if (solid_is_in_range(solid)) {
            array_push(heap, &found->solids, solid);
        }
    }
}

void space_find_solids(const PhysicsSpace *space, const Aabb *bounds, Heap *heap,
                       FoundSolids *found) {
    found->solids.count = 0;
    find_in(&space->tree, &space->solids, bounds, heap, found);
    if (space->statics) {
        find_in(&space->statics->tree, &space->statics->solids, bounds, heap, found);
    }
}

void contact_pairs_find(PhysicsSolver *solver, PhysicsSpace *space) {
    const Solid *solids = space->solids.items;
    solver->pairs.count = space->overlaps.count = 0;
    box_tree_clear(&space->tree);
    for (uint32_t i = 0; i < space->solids.count; i++) {
        if (takes_part(solver, &solids[i])) {
            box_tree_add(&space->tree, solid_bounds(&solids[i]), i);
        }
    }
    box_tree_build(&space->tree);
    for (size_t i = 0; i < space->solids.count; i++) {
        const Solid *a = &solids[i];
        if (a->body == NONE || !takes_part(solver, a)) {
            continue;
        }
        Aabb bounds = solid_bounds(a);
        space_find_solids(space, &bounds, solver->heap, &solver->found);
        for (size_t j = 0; j < solver->found.solids.count; j++) {
            const Solid *b = solver->found.solids.items[j];
            // Comparing indices tries each pair of bodies once. A solid with no body passes that
            // test, because NONE is above every index.
            if (b->body > a->body && b->carrier != a->body) {
                try_pair(solver, space, a, b);
            }
        }
    }
}
