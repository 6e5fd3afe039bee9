// Building ODE's bodies and joints for one step, and reading the result back.
#include "sim/physics/touches.h"

#define ERP 0.2 // the share of an overlap that one step removes
#define FRICTION 0.6
// Relative to a body's mass and its inertia. They keep redundant contacts from making the equations
// singular.
#define SOFTNESS 1e-6
#define LEVER_SOFTNESS 1e-10
#define LEAST_MASS 1e-6
#define MOST_MASS 1e12
#define MOST_SPEED 1e9
#define MOST_SPIN 1e3

// The exact stepper does not creep, but is cubic in an island's contacts, and aborts if extreme
// numbers defeat its pivoting. The quick one takes the islands that are large or extreme.
enum { MOST_EXACT_CONTACTS = 48, QUICK_ITERATIONS = 40 };

static void say_nothing(int number, const char *format, va_list arguments) {
    (void)number;
    (void)format;
    (void)arguments;
}

static void stop_ode(void *solver) {
    dJointGroupDestroy(((Solver *)solver)->joints);
    dCloseODE();
}

static void destroy_world(void *world) {
    dWorldDestroy(world);
}

static Vec3 limited(Vec3 v, double most) {
    double reach = fabs(v.x) + fabs(v.y) + fabs(v.z);
    return reach <= most ? v : isfinite(reach) ? vec3_scale(v, most / reach) : (Vec3){0, 0, 0};
}

Solver *solver_create(Heap *heap, double dt, Vec3 gravity) {
    Solver *solver = HEAP_NEW(heap, Solver, 1);
    *solver = (Solver){heap, dt, limited(gravity, MOST_SPEED), .tree = {.heap = heap}};
    if (!dInitODE2(0)) {
        heap_exhausted();
    }
    dSetMessageHandler(say_nothing);
    solver->joints = dJointGroupCreate(0);
    heap_defer(heap, stop_ode, solver);
    solver->probes = probes_create(heap);
    return solver;
}

static void measure_bodies(Solver *solver, Space *space) {
    array_reserve(solver->heap, &solver->slots, space->bodies.count);
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        DynamicBody *body = &space->bodies.items[i];
        body->mass = MIN(MAX(body->mass, LEAST_MASS), MOST_MASS);
        solver->slots.items[i] =
            (Slot){.island = i, .is_sane = solid_is_sane(&(Solid){.pose = body->pose})};
    }
    for (size_t i = 0; i < space->solids.count; i++) {
        const Solid *solid = &space->solids.items[i];
        if (solid->body == NONE || !solid_is_sane(solid)) {
            continue;
        }
        Slot *slot = &solver->slots.items[solid->body];
        Rigid inside = rigid_relative(space->bodies.items[solid->body].pose, solid->pose);
        Mat3 axes = quat_matrix(inside.rotation);
        Bounds bounds = bounds_around(inside.position, &axes, solid->half, 0);
        slot->is_round = slot->solid_count == 0 && solid->shape == SHAPE_SPHERE;
        if (slot->solid_count++ == 0) {
            slot->extent = bounds;
        }
        bounds_include(&slot->extent, &bounds);
    }
}

static dBodyID make_body(Solver *solver, dWorldID world, Vec3 at, Velocity velocity) {
    Vec3 linear = limited(velocity.linear, MOST_SPEED);
    Vec3 angular = limited(velocity.angular, MOST_SPIN);
    dBodyID id = dBodyCreate(world);
    array_push(solver->heap, &solver->made, id);
    dBodySetPosition(id, at.x, at.y, at.z);
    dBodySetLinearVel(id, linear.x, linear.y, linear.z);
    dBodySetAngularVel(id, angular.x, angular.y, angular.z);
    dBodySetGyroscopicMode(id, 0);
    return id;
}

// It has the inertia of the box around its solids, thickened if need be to keep that invertible.
static void add_dynamic(Solver *solver, dWorldID world, const DynamicBody *body, Slot *slot) {
    Vec3 least = {slot->extent.least[0], slot->extent.least[1], slot->extent.least[2]};
    Vec3 most = {slot->extent.most[0], slot->extent.most[1], slot->extent.most[2]};
    Vec3 size = vec3_sub(most, least);
    double thinnest = MAX(vec3_reach(size) / 100, 1e-3);
    Quat q = quat_normalize(body->pose.rotation);
    dMass mass;
    if (slot->is_round) {
        dMassSetSphereTotal(&mass, body->mass, MAX(size.x, thinnest) / 2);
    } else {
        dMassSetBoxTotal(&mass, body->mass, MAX(size.x, thinnest), MAX(size.y, thinnest),
                         MAX(size.z, thinnest));
    }
    slot->least_inertia = MIN(MIN(mass.I[0], mass.I[5]), mass.I[10]);
    slot->center = vec3_scale(vec3_add(least, most), 0.5);
    slot->id = make_body(solver, world, vec3_add(body->pose.position, quat_apply(q, slot->center)),
                         body->velocity);
    dBodySetMass(slot->id, &mass);
    dBodySetQuaternion(slot->id, (const dReal[]){q.w, q.x, q.y, q.z});
    dBodySetGravityMode(slot->id, body->feels_gravity);
}

// Each touch of a moving solid gets its own kinematic body, which keeps the islands apart.
static dBodyID body_behind(Solver *solver, dWorldID world, const Solid *solid) {
    if (solid->body != NONE) {
        return solver->slots.items[solid->body].id;
    }
    if (vec3_reach(solid->velocity.linear) == 0 && vec3_reach(solid->velocity.angular) == 0) {
        return NULL;
    }
    dBodyID id = make_body(solver, world, solid->pose.position, solid->velocity);
    dBodySetKinematic(id);
    dBodySetGravityMode(id, 0);
    return id;
}

static double softness_at(const Solver *solver, const Space *space, uint32_t body,
                          const dReal *point) {
    if (body == NONE) {
        return 0;
    }
    const Slot *slot = &solver->slots.items[body];
    double lever = dCalcPointsDistance3(point, dBodyGetPosition(slot->id));
    return solver->dt * MAX(SOFTNESS / space->bodies.items[body].mass,
                            LEVER_SOFTNESS * lever * lever / slot->least_inertia);
}

static void add_contacts(Solver *solver, const Space *space, const Touch *touch) {
    const DynamicBody *a = &space->bodies.items[touch->a->body];
    const DynamicBody *b = touch->b->body == NONE ? a : &space->bodies.items[touch->b->body];
    double cap = MIN(MAX(MIN(a->depenetration_cap, b->depenetration_cap), 0), MOST_SPEED);
    dBodyID other = body_behind(solver, space->world, touch->b);
    for (int i = 0; i < touch->count; i++) {
        double depth = touch->points[i].depth;
        double softness = MAX(softness_at(solver, space, touch->a->body, touch->points[i].pos),
                              softness_at(solver, space, touch->b->body, touch->points[i].pos));
        dContact contact = {.geom = touch->points[i],
                            .surface = {.mode = dContactApprox1 | dContactSoftCFM | dContactSlip1 |
                                                dContactSlip2 | dContactMotionN,
                                        .mu = FRICTION,
                                        .soft_cfm = softness,
                                        .slip1 = softness,
                                        .slip2 = softness,
                                        .motionN = MIN(depth, 0) / solver->dt}}; // may close a gap
        // ODE's own cap is for a whole world. This has the same effect on one pair.
        contact.geom.depth = MIN(MAX(depth, 0), cap * solver->dt / ERP);
        dJointAttach(dJointCreateContact(space->world, solver->joints, &contact),
                     solver->slots.items[touch->a->body].id, other);
    }
}

static void read_back(const Slot *slot, DynamicBody *body) {
    const dReal *at = dBodyGetPosition(slot->id);
    const dReal *q = dBodyGetQuaternion(slot->id);
    const dReal *linear = dBodyGetLinearVel(slot->id);
    const dReal *angular = dBodyGetAngularVel(slot->id);
    Quat rotation = {q[1], q[2], q[3], q[0]};
    body->pose = (Rigid){vec3_sub((Vec3){at[0], at[1], at[2]}, quat_apply(rotation, slot->center)),
                         rotation};
    body->velocity =
        (Velocity){{linear[0], linear[1], linear[2]}, {angular[0], angular[1], angular[2]}};
}

static bool is_in_pass(Solver *solver, uint32_t body, bool exact) {
    const Slot *island = island_of(solver, body);
    return solver->slots.items[body].is_sane &&
           (island->contact_count <= MOST_EXACT_CONTACTS && !island->is_extreme) == exact;
}

// Steps the islands of one stepper.
static void step_islands(Solver *solver, Space *space, bool exact) {
    solver->made.count = 0;
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        if (is_in_pass(solver, i, exact)) {
            add_dynamic(solver, space->world, &space->bodies.items[i], &solver->slots.items[i]);
        }
    }
    if (solver->made.count == 0) {
        return;
    }
    for (size_t i = 0; i < solver->touches.count; i++) {
        if (is_in_pass(solver, solver->touches.items[i].a->body, exact)) {
            add_contacts(solver, space, &solver->touches.items[i]);
        }
    }
    dRandSetSeed(0); // the quick stepper shuffles its rows
    if (!(exact ? dWorldStep : dWorldQuickStep)(space->world, solver->dt)) {
        heap_exhausted();
    }
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        if (is_in_pass(solver, i, exact)) {
            read_back(&solver->slots.items[i], &space->bodies.items[i]);
        }
    }
    dJointGroupEmpty(solver->joints);
    for (size_t i = 0; i < solver->made.count; i++) {
        dBodyDestroy(solver->made.items[i]);
    }
}

void solver_step(Solver *solver, Space *space) {
    if (!space->world) {
        space->world = dWorldCreate();
        heap_defer(solver->heap, destroy_world, space->world);
        dWorldSetGravity(space->world, solver->gravity.x, solver->gravity.y, solver->gravity.z);
        dWorldSetERP(space->world, ERP);
        dWorldSetQuickStepNumIterations(space->world, QUICK_ITERATIONS);
    }
    measure_bodies(solver, space);
    touches_find(solver, space);
    step_islands(solver, space, true);
    step_islands(solver, space, false);
}
