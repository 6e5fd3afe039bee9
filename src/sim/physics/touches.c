#include "sim/physics/touches.h"

static bool takes_part(const Solver *solver, const Solid *solid) {
    return solid_is_sane(solid) &&
           (solid->body == NONE || solver->slots.items[solid->body].is_sane);
}

Slot *island_of(Solver *solver, uint32_t body) {
    Slot *slots = solver->slots.items;
    while (slots[body].island != body) {
        body = slots[body].island = slots[slots[body].island].island;
    }
    return &slots[body];
}

static bool within(double value, double least, double most) {
    return value >= least && value <= most;
}

static bool is_ordinary(const Solver *solver, const Space *space, const Solid *solid) {
    const DynamicBody *body = solid->body == NONE ? NULL : &space->bodies.items[solid->body];
    Velocity velocity = body ? body->velocity : solid->velocity;
    return within(solver->dt, 1e-4, 1) && vec3_length(solver->gravity) < 1e3 &&
           vec3_length(velocity.linear) < 1e4 && vec3_length(velocity.angular) < 100 &&
           (!body || (within(body->mass, 0.01, 1e5) && within(vec3_reach(solid->half), 0.01, 100)));
}

static void try_pair(Solver *solver, const Space *space, const Solid *a, const Solid *b) {
    Touch touch = {.a = a, .b = b};
    touch.count = contacts_find(solver->probes, a, b, touch.points);
    if (touch.count == 0) {
        return;
    }
    array_push(solver->heap, &solver->touches, touch);
    Slot *island = island_of(solver, a->body);
    Slot *other = b->body == NONE ? island : island_of(solver, b->body);
    island->contact_count += (uint32_t)touch.count + (other == island ? 0 : other->contact_count);
    island->is_extreme |= other->is_extreme || !is_ordinary(solver, space, a) ||
                          !is_ordinary(solver, space, b) || touch.points[0].depth > 100;
    other->island = island->island;
}

void touches_find(Solver *solver, const Space *space) {
    const Solid *solids = space->solids.items;
    Indices *found = &solver->found;
    solver->touches.count = 0;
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
        Bounds bounds = solid_bounds(a);
        found->count = 0;
        box_tree_query(&solver->tree, &bounds, found);
        for (size_t i = 0; i < found->count; i++) {
            const Solid *b = &solids[found->items[i]];
            if (b->body > a->body && b->carrier != a->body) { // NONE is above every body
                try_pair(solver, space, a, b);
            }
        }
        found->count = 0;
        if (space->scenery) {
            box_tree_query(&space->scenery->tree, &bounds, found);
        }
        for (size_t i = 0; i < found->count; i++) {
            const Solid *b = &space->scenery->solids.items[found->items[i]];
            if (solid_is_sane(b)) {
                try_pair(solver, space, a, b);
            }
        }
    }
}
