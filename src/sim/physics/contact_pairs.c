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

static void try_pair(PhysicsSolver *solver, const PhysicsSpace *space, const Solid *a,
                     const Solid *b) {
    ContactPair pair = {.a = a, .b = b};
    pair.count = contacts_find(solver->scratch, a, b, pair.points);
    if (pair.count == 0) {
        return;
    }
    array_push(solver->heap, &solver->pairs, pair);
    SolverBody *island = island_of(solver, a->body);
    SolverBody *other = b->body == NONE ? island : island_of(solver, b->body);
    island->contact_count += (uint32_t)pair.count + (other == island ? 0 : other->contact_count);
    island->is_extreme |= other->is_extreme || !is_ordinary(solver, space, a) ||
                          !is_ordinary(solver, space, b) || pair.points[0].depth > 100;
    other->island = island->island;
}

void contact_pairs_find(PhysicsSolver *solver, const PhysicsSpace *space) {
    const Solid *solids = space->solids.items;
    Indices *found = &solver->found;
    solver->pairs.count = 0;
    box_tree_clear(&solver->tree);
    for (uint32_t i = 0; i < space->solids.count; i++) {
        if (takes_part(solver, &solids[i])) {
            box_tree_add(&solver->tree, solid_bounds(&solids[i]), i);
        }
    }
    box_tree_build(&solver->tree);
    for (const Solid *a = solids; a < solids + space->solids.count; a++) {
        if (a->body == NONE || !takes_part(solver, a)) {
            continue;
        }
        Aabb bounds = solid_bounds(a);
        found->count = 0;
        box_tree_query(&solver->tree, &bounds, solver->tree.heap, found);
        for (size_t i = 0; i < found->count; i++) {
            const Solid *b = &solids[found->items[i]];
            // Comparing indices tries each pair of bodies once. A solid with no body passes that
            // test, because NONE is above every index.
            if (b->body > a->body && b->carrier != a->body) {
                try_pair(solver, space, a, b);
            }
        }
        found->count = 0;
        if (space->statics) {
            box_tree_query(&space->statics->tree, &bounds, space->statics->tree.heap, found);
        }
        for (size_t i = 0; i < found->count; i++) {
            const Solid *b = &space->statics->solids.items[found->items[i]];
            if (solid_is_in_range(b)) {
                try_pair(solver, space, a, b);
            }
        }
    }
}
