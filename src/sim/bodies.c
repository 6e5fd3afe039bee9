#include "sim/bodies.h"

#include "sim/physics/solver.h"

// The cosine between two axes, past which a body is sheared.
#define MOST_SHEAR 1e-3

typedef struct Collider {
    uint32_t entity;
    Shape shape;
    const void *component;
} Collider;

// One of a space's solids, which can move.
typedef struct Placement {
    const Collider *collider;
    const Rider *space;
    size_t solid;
} Placement;

typedef struct Bodies {
    ARRAY(Collider) moving, still;
    Scenery scenery;
    uint32_t scenery_revision;
    Solver *solver;  // made when first needed
    Space *spaces;   // the outer one, and then one for each rider, of which frames use theirs
    uint32_t *slots; // by rider: its place among its space's dynamic bodies, or NONE
    bool *sheared;   // by rider: it has been reported
    ARRAY(Placement) placements;
} Bodies;

static Space *space_of(const Sim *sim, const Rider *frame) {
    return &sim->bodies->spaces[frame ? frame - sim->riders + 1 : 0];
}

static void add_collider(Sim *sim, uint32_t entity, Shape shape) {
    static const size_t trigger_at[] = {offsetof(BoxCollider, is_trigger),
                                        offsetof(SphereCollider, is_trigger),
                                        offsetof(CapsuleCollider, is_trigger)};
    const Stage *stage = sim->stage;
    const char *component = stage_part(stage, entity, (Part)(PART_BOX + shape));
    if (!component || component[trigger_at[shape]]) {
        return;
    }
    if (stage_can_move(stage, entity) || sim_rider(sim, entity)) {
        array_push(sim->heap, &sim->bodies->moving, (Collider){entity, shape, component});
    } else {
        array_push(sim->heap, &sim->bodies->still, (Collider){entity, shape, component});
    }
}

void bodies_create(Sim *sim) {
    const Stage *stage = sim->stage;
    Bodies *bodies = sim->bodies = HEAP_NEW(sim->heap, Bodies, 1);
    bodies->spaces = HEAP_NEW(sim->heap, Space, sim->rider_count + 1);
    bodies->slots = HEAP_NEW(sim->heap, uint32_t, sim->rider_count + 1);
    bodies->sheared = HEAP_NEW(sim->heap, bool, sim->rider_count + 1);
    bodies->spaces[0].scenery = &bodies->scenery;
    bodies->scenery.tree.heap = sim->heap;
    bodies->scenery_revision = stage->scenery_revision - 1;
    for (uint32_t entity = 0; entity < stage->count; entity++) {
        for (Shape shape = SHAPE_BOX; shape <= SHAPE_CAPSULE; shape++) {
            if (stage_has(stage, entity, (Part)(PART_BOX + shape)) &&
                stage_has(stage, entity, PART_MATRIX)) {
                add_collider(sim, entity, shape);
            }
        }
    }
}

// A sphere or a capsule stays round, at the largest scale across it.
static Solid solid_of(const Sim *sim, const Collider *collider, const Rider *space) {
    static const Quat z_onto[] = {
        {0, M_SQRT1_2, 0, M_SQRT1_2}, {M_SQRT1_2, 0, 0, M_SQRT1_2}, {0, 0, 0, 1}};
    Affine pose = stage_pose(sim->stage, collider->entity);
    double scale[] = {vec3_length(pose.basis.x), vec3_length(pose.basis.y),
                      vec3_length(pose.basis.z)};
    Solid solid = {collider->shape, RIGID_IDENTITY, .body = NONE, .carrier = NONE};
    if (collider->shape == SHAPE_BOX) {
        const BoxCollider *box = collider->component;
        solid.pose.position = vec3_of(box->center);
        solid.half = vec3_abs((Vec3){box->size[0] * scale[0] / 2, box->size[1] * scale[1] / 2,
                                     box->size[2] * scale[2] / 2});
    } else if (collider->shape == SHAPE_SPHERE) {
        const SphereCollider *sphere = collider->component;
        double radius = fabsf(sphere->radius) * MAX(MAX(scale[0], scale[1]), scale[2]);
        solid.pose.position = vec3_of(sphere->center);
        solid.half = (Vec3){radius, radius, radius};
    } else {
        const CapsuleCollider *capsule = collider->component;
        size_t axis = capsule->axis % 3U;
        double radius = fabsf(capsule->radius) * MAX(scale[(axis + 1) % 3], scale[(axis + 2) % 3]);
        solid.pose = (Rigid){vec3_of(capsule->center), z_onto[axis]};
        solid.half = (Vec3){radius, radius, MAX(fabsf(capsule->height) * scale[axis] / 2, radius)};
    }
    solid.pose = rigid_relative(space_pose(sim, space), rigid_out_of(&pose, solid.pose));
    return solid;
}

static void update_scenery(Sim *sim) {
    Bodies *bodies = sim->bodies;
    Scenery *scenery = &bodies->scenery;
    if (bodies->scenery_revision == sim->stage->scenery_revision) {
        return;
    }
    bodies->scenery_revision = sim->stage->scenery_revision;
    scenery->solids.count = 0;
    box_tree_clear(&scenery->tree);
    for (size_t i = 0; i < bodies->still.count; i++) {
        if (stage_is_active(sim->stage, bodies->still.items[i].entity)) {
            Solid solid = solid_of(sim, &bodies->still.items[i], NULL);
            box_tree_add(&scenery->tree, solid_bounds(&solid), (uint32_t)scenery->solids.count);
            array_push(sim->heap, &scenery->solids, solid);
        }
    }
    box_tree_build(&scenery->tree);
}

static uint32_t slot_in(const Sim *sim, const Rider *rider, const Rider *space) {
    return rider && rider->hold.space == space ? sim->bodies->slots[rider - sim->riders] : NONE;
}

// The nearest dynamic body that an entity is fixed to, through Parents and attachments.
static const Rider *dynamic_above(const Sim *sim, uint32_t entity) {
    while (entity != NONE) {
        const Rider *rider = sim_rider(sim, entity);
        if (rider && rider_is_dynamic(sim, rider)) {
            return rider;
        }
        entity = rider && rider->hold.attached ? rider->hold.container->entity
                                               : sim->stage->entities[entity].parent;
    }
    return NULL;
}

static void place(Sim *sim, const Collider *collider, const Rider *frame, const Rider *owner) {
    Space *space = space_of(sim, frame);
    if (space->bodies.count == 0) {
        return;
    }
    Solid solid = solid_of(sim, collider, frame);
    solid.body = slot_in(sim, owner, frame);
    if (solid.body == NONE) {
        solid.carrier = slot_in(sim, dynamic_above(sim, collider->entity), frame);
    }
    array_push(sim->heap, &sim->bodies->placements,
               (Placement){collider, frame, space->solids.count});
    array_push(sim->heap, &space->solids, solid);
}

// A collider is in its body's space, or else the outer one. A frame's own are in its space as well,
// and so is scenery that is aboard a frame without being its child.
static void place_collider(Sim *sim, const Collider *collider) {
    const Rider *owner = NULL;
    const Rider *frame = NULL;
    const Rider *aboard = NULL;
    for (uint32_t at = collider->entity; at != NONE && !owner;
         at = sim->stage->entities[at].parent) {
        const Rider *rider = sim_rider(sim, at);
        if (rider) {
            bool is_frame = rider->zone && rider->zone->shape->kind == CONTAINER_FRAME;
            frame = !frame && is_frame ? rider : frame;
            aboard = aboard ? aboard : rider->hold.space;
            owner = rider->body ? rider : NULL;
        }
    }
    const Rider *home = owner ? owner->hold.space : NULL;
    place(sim, collider, home, owner);
    if (frame && frame != home) {
        place(sim, collider, frame, NULL);
    }
    if (aboard && aboard != home && aboard != frame) {
        place(sim, collider, aboard, NULL);
    }
}

// Whether something other than its place in its space decides where it is.
static bool is_led(const Sim *sim, const Rider *rider) {
    return stage_is_active(sim->stage, rider->entity) && !rider->hold.rests &&
           !rider_is_dynamic(sim, rider);
}

void bodies_begin(Sim *sim) {
    Bodies *bodies = sim->bodies;
    bool any = false;
    bodies->placements.count = 0;
    for (uint32_t i = 0; i <= sim->rider_count; i++) {
        bodies->spaces[i].bodies.count = bodies->spaces[i].solids.count = 0;
    }
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        Rider *rider = &sim->riders[i];
        bodies->slots[i] = NONE;
        if (stage_exists(sim->stage, rider->entity)) {
            rider_update_space(sim, rider);
        }
        if (is_led(sim, rider)) {
            rider_note_pose(sim, rider);
        } else if (rider_is_dynamic(sim, rider)) {
            Space *space = space_of(sim, rider->hold.space);
            bodies->slots[i] = (uint32_t)space->bodies.count;
            array_push(sim->heap, &space->bodies,
                       (DynamicBody){rider->hold.pose, rider->hold.velocity, rider->body->mass,
                                     rider_depenetration_cap(sim, rider),
                                     rider->body->use_gravity});
            any = true;
        }
    }
    for (size_t i = 0; any && i < bodies->moving.count; i++) {
        if (stage_is_active(sim->stage, bodies->moving.items[i].entity)) {
            place_collider(sim, &bodies->moving.items[i]);
        }
    }
}

// Motions have run since bodies_begin: that gives scenery its velocity, and moves bodies outright.
static void update_solid(Sim *sim, const Placement *placement) {
    Space *space = space_of(sim, placement->space);
    Solid *solid = &space->solids.items[placement->solid];
    Rigid now = solid_of(sim, placement->collider, placement->space).pose;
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

static DynamicBody *dynamic_body(const Sim *sim, uint32_t rider) {
    uint32_t slot = sim->bodies->slots[rider];
    return slot == NONE ? NULL : &space_of(sim, sim->riders[rider].hold.space)->bodies.items[slot];
}

static void step_spaces(Sim *sim) {
    Bodies *bodies = sim->bodies;
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        DynamicBody *body = dynamic_body(sim, i);
        if (body) {
            body->pose = sim->riders[i].hold.pose;
        }
    }
    for (size_t i = 0; i < bodies->placements.count; i++) {
        update_solid(sim, &bodies->placements.items[i]);
    }
    if (bodies->spaces[0].bodies.count) {
        update_scenery(sim);
    }
    for (uint32_t i = 0; i <= sim->rider_count; i++) {
        if (bodies->spaces[i].bodies.count == 0) {
            continue;
        }
        if (!bodies->solver) {
            bodies->solver = solver_create(sim->heap, sim->replay->dt, sim->replay->gravity);
        }
        solver_step(bodies->solver, &bodies->spaces[i]);
    }
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        const DynamicBody *body = dynamic_body(sim, i);
        if (body) {
            sim->riders[i].hold.pose = body->pose;
            sim->riders[i].hold.velocity = body->velocity;
        }
    }
}

void bodies_step(Sim *sim) {
    if (sim->bodies->placements.count) {
        riders_follow(sim);
    }
    step_spaces(sim);
    riders_follow(sim);
    for (Rider *rider = sim->riders; rider < sim->riders + sim->rider_count; rider++) {
        if (is_led(sim, rider)) {
            Rigid before = rider->hold.pose;
            rider_note_pose(sim, rider);
            rider->hold.velocity = rigid_velocity(before, rider->hold.pose, sim->replay->dt);
        } else if (rider->hold.rests) {
            rider->hold.velocity = (Velocity){0};
        }
    }
}

static bool is_askew(Vec3 a, Vec3 b) {
    return fabs(vec3_dot(a, b)) > MOST_SHEAR * vec3_length(a) * vec3_length(b);
}

void bodies_check_shear(Sim *sim) {
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        uint32_t entity = sim->riders[i].entity;
        if (!sim->riders[i].body || sim->bodies->sheared[i] ||
            !stage_is_active(sim->stage, entity)) {
            continue;
        }
        Mat3 axes = stage_pose(sim->stage, entity).basis;
        if (is_askew(axes.x, axes.y) || is_askew(axes.y, axes.z) || is_askew(axes.z, axes.x)) {
            sim->bodies->sheared[i] = true;
            sim_raise(sim,
                      (Fault){CODE_SHEARED_BODY, NULL, entity,
                              "make the scale above it uniform, or do not turn it there"},
                      "the body is sheared");
        }
    }
}
