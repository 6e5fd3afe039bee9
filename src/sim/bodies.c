#include "sim/bodies.h"

#include "sim/colliders.h"

// A body is sheared if the cosine of the angle between two of its axes exceeds this.
#define MAX_SHEAR 1e-3

// Links a collider that can move to the solid that stands for it in one space on this tick.
typedef struct MovingSolid {
    const SimCollider *collider;
    const Occupant *space;
    size_t solid; // an index in that space's solids
} MovingSolid;

typedef struct Bodies {
    StaticSolids statics;     // made from the immobile colliders, and solid in the outer space only
    uint32_t static_revision; // of the world, when `statics` was made
    PhysicsSolver *solver;    // made when first needed
    PhysicsSpace *spaces;     // the outer one, then one for each occupant; only frames use theirs
    IndexSet used_spaces;     // those that have a dynamic body on this tick
    uint32_t *body_indices;   // by occupant: an index in its space's bodies, or NONE
    bool *sheared;            // by occupant: sheared-body has been raised
    ARRAY(MovingSolid) moving_solids;
} Bodies;

PhysicsSpace *bodies_space(const Sim *sim, const Occupant *frame) {
    return &sim->bodies->spaces[frame ? occupant_index(sim, frame) + 1 : 0];
}

const PhysicsSpace *bodies_next_space(const Sim *sim, const PhysicsSpace *space) {
    const Bodies *bodies = sim->bodies;
    uint32_t next =
        index_set_next(&bodies->used_spaces, space ? (uint32_t)(space - bodies->spaces) + 1 : 0);
    return next == NONE ? NULL : &bodies->spaces[next];
}

void bodies_create(Sim *sim) {
    const SimWorld *world = sim->world;
    Bodies *bodies = sim->bodies = HEAP_NEW(sim->heap, Bodies, 1);
    bodies->spaces = HEAP_NEW(sim->heap, PhysicsSpace, sim->occupant_count + 1);
    bodies->body_indices = HEAP_NEW(sim->heap, uint32_t, sim->occupant_count + 1);
    memset(bodies->body_indices, 0xFF, sim->occupant_count * sizeof(uint32_t));
    bodies->sheared = HEAP_NEW(sim->heap, bool, sim->occupant_count + 1);
    bodies->spaces[0].statics = &bodies->statics;
    bodies->statics.tree.heap = sim->heap;
    bodies->static_revision = world->static_revision - 1;
}

static void update_static_solids(Sim *sim) {
    Bodies *bodies = sim->bodies;
    StaticSolids *statics = &bodies->statics;
    if (bodies->static_revision == sim->world->static_revision) {
        return;
    }
    bodies->static_revision = sim->world->static_revision;
    statics->solids.count = 0;
    box_tree_clear(&statics->tree);
    for (EACH_INDEX(i, &sim->colliders->immobile.list.present)) {
        if (entity_is_active(sim->world, sim->colliders->immobile.items[i].entity)) {
            Solid solid = collider_solid(sim, &sim->colliders->immobile.items[i], NULL);
            box_tree_add(&statics->tree, solid_bounds(&solid), (uint32_t)statics->solids.count);
            array_push(sim->heap, &statics->solids, solid);
        }
    }
    box_tree_build(&statics->tree);
}

// The occupant's index among the dynamic bodies of `space`. NONE if it is not one of them.
static uint32_t body_index_in(const Sim *sim, const Occupant *occupant, const Occupant *space) {
    return occupant && occupant->state.space == space
               ? sim->bodies->body_indices[occupant_index(sim, occupant)]
               : NONE;
}

// The nearest dynamic body that an entity is fixed to, through Parents and attachments.
static const Occupant *dynamic_above(const Sim *sim, uint32_t entity) {
    while (entity != NONE) {
        const Occupant *occupant = sim_occupant(sim, entity);
        if (occupant && occupant_is_dynamic(sim, occupant)) {
            return occupant;
        }
        entity = occupant && occupant->state.attached ? occupant->state.container->entity
                                                      : sim->world->entities[entity].parent;
    }
    return NULL;
}

// Adds a solid for the collider to a space, unless that has no dynamic body for it to touch.
// `owner` is the Rigidbody that the collider belongs to, or null.
static void add_to_space(Sim *sim, const SimCollider *collider, const Occupant *frame,
                         const Occupant *owner) {
    PhysicsSpace *space = bodies_space(sim, frame);
    if (space->bodies.count == 0) {
        return;
    }
    Solid solid = collider_solid(sim, collider, frame);
    solid.body = body_index_in(sim, owner, frame);
    if (solid.body == NONE) {
        solid.carrier = body_index_in(sim, dynamic_above(sim, collider->entity), frame);
    } else {
        solid.shape = solid.mesh ? SOLID_BOX : solid.shape;
        uint32_t *largest = &space->bodies.items[solid.body].largest_solid;
        if (*largest == NONE ||
            vec3_length(solid.half) > vec3_length(space->solids.items[*largest].half)) {
            *largest = (uint32_t)space->solids.count;
        }
    }
    array_push(sim->heap, &sim->bodies->moving_solids,
               (MovingSolid){.collider = collider, .space = frame, .solid = space->solids.count});
    array_push(sim->heap, &space->solids, solid);
}

// A collider is solid in up to three spaces: that of its Rigidbody, or else the outer one; that of
// the nearest frame at or above it; and that in which the occupants above it lie.
static void add_to_spaces(Sim *sim, const SimCollider *collider) {
    const Occupant *owner = NULL;
    const Occupant *frame = NULL;
    const Occupant *enclosing_space = NULL;
    for (uint32_t at = collider->entity; at != NONE && !owner;
         at = sim->world->entities[at].parent) {
        const Occupant *occupant = sim_occupant(sim, at);
        if (occupant) {
            if (!frame && occupant_is_frame(occupant)) {
                frame = occupant;
            }
            if (!enclosing_space) {
                enclosing_space = occupant->state.space;
            }
            owner = occupant->body ? occupant : NULL;
        }
    }
    const Occupant *body_space = owner ? owner->state.space : NULL;
    add_to_space(sim, collider, body_space, owner);
    if (frame && frame != body_space) {
        add_to_space(sim, collider, frame, NULL);
    }
    if (enclosing_space && enclosing_space != body_space && enclosing_space != frame) {
        add_to_space(sim, collider, enclosing_space, NULL);
    }
}

// Whether the occupant is moved by its LocalTransform or its attachment, and its `state.pose` and
// velocity follow from that. For a dynamic or carried occupant, the LocalTransform follows from
// `state.pose` instead.
static bool is_kinematic(const Sim *sim, const Occupant *occupant) {
    return entity_is_active(sim->world, occupant->entity) && !occupant_is_carried(sim, occupant) &&
           !occupant_is_dynamic(sim, occupant);
}

static void empty_spaces(Bodies *bodies) {
    bodies->moving_solids.count = 0;
    for (EACH_INDEX(i, &bodies->used_spaces)) {
        PhysicsSpace *space = &bodies->spaces[i];
        for (size_t j = 0; j < space->bodies.count; j++) {
            bodies->body_indices[space->bodies.items[j].occupant] = NONE;
        }
        space->bodies.count = space->solids.count = 0;
        index_set_remove(&bodies->used_spaces, i);
    }
}

void bodies_capture_start(Sim *sim) {
    Bodies *bodies = sim->bodies;
    empty_spaces(bodies);
    for (EACH_INDEX(i, &sim->occupant_list.present)) {
        Occupant *occupant = &sim->occupants[i];
        if (entity_exists(sim->world, occupant->entity)) {
            occupant_update_space(sim, occupant);
        }
        if (is_kinematic(sim, occupant)) {
            occupant_capture_pose(sim, occupant);
        } else if (occupant_is_carried(sim, occupant)) {
            occupant->state.velocity = (Velocity){0}; // unless its Motion gives it one
        } else if (occupant_is_dynamic(sim, occupant)) {
            PhysicsSpace *space = bodies_space(sim, occupant->state.space);
            bodies->body_indices[i] = (uint32_t)space->bodies.count;
            DynamicBody body = {.pose = occupant->state.pose,
                                .velocity = occupant->state.velocity,
                                .mass = occupant->body->mass,
                                .depenetration_cap = occupant_depenetration_cap(sim, occupant),
                                .uses_gravity = occupant->body->use_gravity,
                                .occupant = i,
                                .largest_solid = NONE};
            array_push(sim->heap, &space->bodies, body);
            index_set_add(sim->heap, &bodies->used_spaces, (uint32_t)(space - bodies->spaces));
        }
    }
    if (!bodies_next_space(sim, NULL)) {
        return;
    }
    for (EACH_INDEX(i, &sim->colliders->moving.list.present)) {
        if (entity_is_active(sim->world, sim->colliders->moving.items[i].entity)) {
            add_to_spaces(sim, &sim->colliders->moving.items[i]);
        }
    }
}

// Accounts for the Motions that have run since bodies_capture_start. A dynamic body's solid moves
// to its new pose. Any other solid stays, and gets the velocity that would take it there.
static void update_solid(Sim *sim, const MovingSolid *moving) {
    PhysicsSpace *space = bodies_space(sim, moving->space);
    assert(moving->solid < space->solids.count);
    Solid *solid = &space->solids.items[moving->solid];
    Rigid now = collider_solid(sim, moving->collider, moving->space).pose;
    if (solid->body != NONE) {
        solid->pose = now;
        return;
    }
    solid->velocity = rigid_velocity(solid->pose, now, sim->replay->dt);
    if (solid->carrier != NONE) {
        const DynamicBody *carrier = &space->bodies.items[solid->carrier];
        Velocity there = carrier->velocity;
        Vec3 arm = vec3_sub(solid->pose.position, carrier->pose.position);
        there.linear = vec3_add(there.linear, vec3_cross(there.angular, arm));
        solid->velocity = velocity_add(solid->velocity, 1, there);
    }
}

DynamicBody *dynamic_body(const Sim *sim, uint32_t occupant) {
    uint32_t index = sim->bodies->body_indices[occupant];
    return index == NONE
               ? NULL
               : &bodies_space(sim, sim->occupants[occupant].state.space)->bodies.items[index];
}

static void step_spaces(Sim *sim) {
    Bodies *bodies = sim->bodies;
    for (EACH_INDEX(i, &sim->occupant_list.present)) {
        DynamicBody *body = dynamic_body(sim, i);
        if (body) {
            body->pose = body->start = sim->occupants[i].state.pose;
        }
    }
    for (size_t i = 0; i < bodies->moving_solids.count; i++) {
        update_solid(sim, &bodies->moving_solids.items[i]);
    }
    if (bodies->spaces[0].bodies.count) {
        update_static_solids(sim);
    }
    for (EACH_INDEX(i, &bodies->used_spaces)) {
        if (!bodies->solver) {
            bodies->solver = solver_create(sim->heap, sim->replay->dt, sim->replay->gravity);
        }
        solver_step(bodies->solver, &bodies->spaces[i]);
    }
    for (EACH_INDEX(i, &sim->occupant_list.present)) {
        const DynamicBody *body = dynamic_body(sim, i);
        if (body) {
            sim->occupants[i].state.pose = body->pose;
            sim->occupants[i].state.velocity = body->velocity;
        }
    }
}

void bodies_step(Sim *sim) {
    if (sim->bodies->moving_solids.count) {
        occupants_follow(sim);
    }
    step_spaces(sim);
    occupants_follow(sim);
    for (EACH_OCCUPANT(occupant, sim)) {
        if (is_kinematic(sim, occupant)) {
            Rigid before = occupant->state.pose;
            occupant_capture_pose(sim, occupant);
            occupant->state.velocity =
                rigid_velocity(before, occupant->state.pose, sim->replay->dt);
        }
    }
}

static bool are_oblique(Vec3 a, Vec3 b) {
    return fabs(vec3_dot(a, b)) > MAX_SHEAR * vec3_length(a) * vec3_length(b);
}

void bodies_check_shear(Sim *sim) {
    for (EACH_INDEX(i, &sim->occupant_list.present)) {
        uint32_t entity = sim->occupants[i].entity;
        if (!sim->occupants[i].body || sim->bodies->sheared[i] ||
            !entity_is_active(sim->world, entity)) {
            continue;
        }
        Mat3 axes = entity_pose(sim->world, entity).basis;
        if (are_oblique(axes.x, axes.y) || are_oblique(axes.y, axes.z) ||
            are_oblique(axes.z, axes.x)) {
            sim->bodies->sheared[i] = true;
            sim_raise(
                sim,
                (SimFault){.code = CODE_SHEARED_BODY,
                           .entity = entity,
                           .hint = "make the scale above it uniform, or do not turn it there"},
                "the body is sheared");
        }
    }
}
