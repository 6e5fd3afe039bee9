// Building ODE's bodies and joints for one step, and reading the result back.
#include "sim/physics/contact_pairs.h"

#define ERP 0.2 // ODE's error reduction: the fraction of an overlap that one step removes
#define FRICTION 0.6
#define MIN_SLIP 1e-6 // metres a second
// How much a contact gives, relative to a body's mass and to its inertia. Without some give,
// redundant contacts would make the equations singular.
#define SOFTNESS 1e-6
#define LEVER_SOFTNESS 1e-10
#define MIN_MASS 1e-6
#define MAX_MASS 1e12
#define MAX_SPEED 1e9
#define MAX_SPIN 1e3

// ODE has two steppers. The exact one lets nothing creep, but is cubic in an island's contacts, and
// aborts if extreme numbers defeat its pivoting. The quick one takes the islands that are large or
// extreme.
enum { MAX_EXACT_CONTACTS = 48, QUICK_ITERATIONS = 40 };

static void ignore_message(int number, const char *format, va_list arguments) {
    (void)number;
    (void)format;
    (void)arguments;
}

static void stop_ode(void *solver) {
    dJointGroupDestroy(((PhysicsSolver *)solver)->joints);
    dCloseODE();
}

static void destroy_world(void *world) {
    dWorldDestroy(world);
}

// Scales `v` down until its components' magnitudes sum to at most `max`. Zero if it is not finite.
static Vec3 clamp_length(Vec3 v, double max) {
    double reach = fabs(v.x) + fabs(v.y) + fabs(v.z);
    if (reach <= max) {
        return v;
    }
    return isfinite(reach) ? vec3_scale(v, max / reach) : (Vec3){0, 0, 0};
}

bool solver_is_usable(void) {
    return dCheckConfiguration("ODE_double_precision");
}

PhysicsSolver *solver_create(Heap *heap, double dt, Vec3 gravity) {
    assert(dt > 0);
    PhysicsSolver *solver = HEAP_NEW(heap, PhysicsSolver, 1);
    *solver = (PhysicsSolver){.heap = heap, .dt = dt, .gravity = clamp_length(gravity, MAX_SPEED)};
    if (!dInitODE2(0)) {
        heap_exhausted();
    }
    dSetMessageHandler(ignore_message);
    solver->joints = dJointGroupCreate(0);
    heap_defer(heap, stop_ode, solver);
    if (!dAllocateODEDataForThread((unsigned)dAllocateMaskAll)) {
        heap_exhausted();
    }
    solver->scratch = scratch_geoms_create(heap);
    solver->world = dWorldCreate();
    heap_defer(heap, destroy_world, solver->world);
    dWorldSetGravity(solver->world, solver->gravity.x, solver->gravity.y, solver->gravity.z);
    dWorldSetERP(solver->world, ERP);
    dWorldSetQuickStepNumIterations(solver->world, QUICK_ITERATIONS);
    return solver;
}

static void measure_bodies(PhysicsSolver *solver, PhysicsSpace *space) {
    array_reserve(solver->heap, &solver->bodies, space->bodies.count);
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        DynamicBody *body = &space->bodies.items[i];
        body->mass = MIN(MAX(body->mass, MIN_MASS), MAX_MASS);
        solver->bodies.items[i] = (SolverBody){
            .island = i, .is_in_range = solid_is_in_range(&(Solid){.pose = body->pose})};
    }
    for (size_t i = 0; i < space->solids.count; i++) {
        const Solid *solid = &space->solids.items[i];
        if (solid->body == NONE || !solid_is_in_range(solid)) {
            continue;
        }
        assert(solid->body < space->bodies.count);
        SolverBody *entry = &solver->bodies.items[solid->body];
        Rigid inside = rigid_relative(space->bodies.items[solid->body].pose, solid->pose);
        Mat3 axes = quat_matrix(inside.rotation);
        Aabb bounds = aabb_around(inside.position, &axes, solid->half, 0);
        entry->is_round = entry->solid_count == 0 && solid->shape == SOLID_SPHERE;
        if (entry->solid_count++ == 0) {
            entry->extent = bounds;
        }
        aabb_include(&entry->extent, &bounds);
    }
}

static dBodyID make_body(PhysicsSolver *solver, Vec3 at, Velocity velocity) {
    Vec3 linear = clamp_length(velocity.linear, MAX_SPEED);
    Vec3 angular = clamp_length(velocity.angular, MAX_SPIN);
    dBodyID id = dBodyCreate(solver->world);
    array_push(solver->heap, &solver->ode_bodies, id);
    dBodySetPosition(id, at.x, at.y, at.z);
    dBodySetLinearVel(id, linear.x, linear.y, linear.z);
    dBodySetAngularVel(id, angular.x, angular.y, angular.z);
    dBodySetGyroscopicMode(id, 0);
    return id;
}

// A body gets the inertia of the box around its solids. A very thin box is thickened, to keep the
// inertia invertible.
static void add_dynamic(PhysicsSolver *solver, const DynamicBody *body, SolverBody *entry) {
    Vec3 min = {entry->extent.min[0], entry->extent.min[1], entry->extent.min[2]};
    Vec3 max = {entry->extent.max[0], entry->extent.max[1], entry->extent.max[2]};
    Vec3 size = vec3_sub(max, min);
    double thinnest = MAX(vec3_reach(size) / 100, 1e-3);
    Quat q = quat_normalize(body->pose.rotation);
    dMass mass;
    if (entry->is_round) {
        dMassSetSphereTotal(&mass, body->mass, MAX(size.x, thinnest) / 2);
    } else {
        dMassSetBoxTotal(&mass, body->mass, MAX(size.x, thinnest), MAX(size.y, thinnest),
                         MAX(size.z, thinnest));
    }
    entry->min_inertia = MIN(MIN(mass.I[0], mass.I[5]), mass.I[10]);
    entry->center = vec3_scale(vec3_add(min, max), 0.5);
    entry->id = make_body(solver, vec3_add(body->pose.position, quat_apply(q, entry->center)),
                          body->velocity);
    dBodySetMass(entry->id, &mass);
    dBodySetQuaternion(entry->id, (const dReal[]){q.w, q.x, q.y, q.z});
    dBodySetGravityMode(entry->id, body->uses_gravity);
}

// The ODE body of a pair's second solid, or null if that stands still. A moving solid with no
// dynamic body gets a new kinematic body for each pair, so that it does not join islands.
static dBodyID body_behind(PhysicsSolver *solver, const Solid *solid) {
    if (solid->body != NONE) {
        return solver->bodies.items[solid->body].id;
    }
    if (vec3_reach(solid->velocity.linear) == 0 && vec3_reach(solid->velocity.angular) == 0) {
        return NULL;
    }
    dBodyID id = make_body(solver, solid->pose.position, solid->velocity);
    dBodySetKinematic(id);
    dBodySetGravityMode(id, 0);
    return id;
}

static double softness_at(const PhysicsSolver *solver, const PhysicsSpace *space, uint32_t body,
                          const dReal *point) {
    if (body == NONE) {
        return 0;
    }
    const SolverBody *entry = &solver->bodies.items[body];
    double lever = dCalcPointsDistance3(point, dBodyGetPosition(entry->id));
    return solver->dt * MAX(SOFTNESS / space->bodies.items[body].mass,
                            LEVER_SOFTNESS * lever * lever / entry->min_inertia);
}

static Vec3 velocity_at(dBodyID body, const dReal *point) {
    dVector3 velocity = {0};
    if (body) {
        dBodyGetPointVel(body, point[0], point[1], point[2], velocity);
    }
    return (Vec3){velocity[0], velocity[1], velocity[2]};
}

// ODE limits friction along each of two axes on its own, so a slide between them would get up to
// 41% too much. The first axis is therefore laid along `slip`, the way that the contact is about to
// slide. If it is not about to, the axes turn with the body, so that its heading plays no part.
static Vec3 friction_axis(Vec3 normal, Vec3 slip, Quat body_rotation) {
    Mat3 axes = quat_matrix(body_rotation);
    Vec3 along = vec3_sub(slip, vec3_scale(normal, vec3_dot(slip, normal)));
    if (!(vec3_length(along) > MIN_SLIP)) {
        along = vec3_cross(normal, fabs(vec3_dot(axes.x, normal)) < M_SQRT1_2 ? axes.x : axes.y);
    }
    return vec3_scale(along, 1 / vec3_length(along));
}

static void add_contacts(PhysicsSolver *solver, const PhysicsSpace *space,
                         const ContactPair *pair) {
    assert(pair->a->body != NONE);
    const DynamicBody *a = &space->bodies.items[pair->a->body];
    const DynamicBody *b = pair->b->body == NONE ? a : &space->bodies.items[pair->b->body];
    double cap = MIN(MAX(MIN(a->depenetration_cap, b->depenetration_cap), 0), MAX_SPEED);
    dBodyID other = body_behind(solver, pair->b);
    SolverBody *island = island_of(solver, pair->a->body);
    dBodyID own = solver->bodies.items[pair->a->body].id;
    Vec3 pull = vec3_scale(solver->gravity, a->uses_gravity || b->uses_gravity ? solver->dt : 0);
    for (int i = 0; i < pair->count; i++) {
        const dReal *point = pair->points[i].pos;
        const dReal *normal = pair->points[i].normal;
        Vec3 slip = vec3_add(vec3_sub(velocity_at(own, point), velocity_at(other, point)), pull);
        Vec3 axis = friction_axis((Vec3){normal[0], normal[1], normal[2]}, slip, a->pose.rotation);
        double depth = pair->points[i].depth;
        double softness = MAX(softness_at(solver, space, pair->a->body, point),
                              softness_at(solver, space, pair->b->body, point));
        // Solids that are not quite touching may approach fast enough to close the gap.
        double gap_speed = MIN(depth, 0) / solver->dt;
        dContact contact = {.geom = pair->points[i],
                            .fdir1 = {axis.x, axis.y, axis.z},
                            .surface = {.mode = dContactApprox1 | dContactSoftCFM | dContactSlip1 |
                                                dContactSlip2 | dContactMotionN | dContactFDir1,
                                        .mu = FRICTION,
                                        .soft_cfm = softness,
                                        .slip1 = softness,
                                        .slip2 = softness,
                                        .motionN = gap_speed}};
        // ODE's own depenetration cap is for a whole world. Limiting the depth has the same effect
        // on one pair.
        contact.geom.depth = MIN(MAX(depth, 0), cap * solver->dt / ERP);
        double push = contact.geom.depth * ERP / solver->dt +
                      (pair->b->body == NONE ? vec3_length(velocity_at(other, point)) : 0);
        island->max_push = MAX(island->max_push, push);
        dJointAttach(dJointCreateContact(solver->world, solver->joints, &contact), own, other);
    }
}

static void read_back(const SolverBody *entry, DynamicBody *body) {
    const dReal *at = dBodyGetPosition(entry->id);
    const dReal *q = dBodyGetQuaternion(entry->id);
    const dReal *linear = dBodyGetLinearVel(entry->id);
    const dReal *angular = dBodyGetAngularVel(entry->id);
    Quat rotation = {q[1], q[2], q[3], q[0]};
    body->pose = (Rigid){vec3_sub((Vec3){at[0], at[1], at[2]}, quat_apply(rotation, entry->center)),
                         rotation};
    body->velocity =
        (Velocity){{linear[0], linear[1], linear[2]}, {angular[0], angular[1], angular[2]}};
}

// Whether the body's island goes to the exact stepper or, if `exact` is false, to the quick one.
static bool is_in_pass(PhysicsSolver *solver, uint32_t body, bool exact) {
    const SolverBody *island = island_of(solver, body);
    return solver->bodies.items[body].is_in_range &&
           (island->contact_count <= MAX_EXACT_CONTACTS && !island->is_extreme) == exact;
}

// Twice the kinetic energy of a body as it now is in ODE.
static double energy_of(dBodyID body) {
    const dReal *linear = dBodyGetLinearVel(body);
    const dReal *angular = dBodyGetAngularVel(body);
    dVector3 spin;
    dMass mass;
    dBodyGetMass(body, &mass);
    dBodyVectorFromWorld(body, angular[0], angular[1], angular[2], spin);
    return mass.mass * dCalcVectorLengthSquare3(linear) + mass.I[0] * spin[0] * spin[0] +
           mass.I[5] * spin[1] * spin[1] + mass.I[10] * spin[2] * spin[2];
}

// On a wedged pile the exact stepper may fail to converge, and then throws the bodies apart. An
// island that has gained more speed than gravity and its contacts could give goes to the quick one.
static void reject_failed_islands(PhysicsSolver *solver, const PhysicsSpace *space) {
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        if (is_in_pass(solver, i, true)) {
            island_of(solver, i)->energy_after += energy_of(solver->bodies.items[i].id);
        }
    }
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        SolverBody *island = &solver->bodies.items[i];
        if (island->island == i && is_in_pass(solver, i, true)) {
            double gain = sqrt(island->energy_after / island->mass) -
                          sqrt(island->energy_before / island->mass);
            island->is_extreme =
                !(gain <=
                  2 * (vec3_length(solver->gravity) * solver->dt + island->max_push) + MIN_SLIP);
        }
    }
}

// Steps the islands of one stepper.
static void step_islands(PhysicsSolver *solver, PhysicsSpace *space, bool exact) {
    solver->ode_bodies.count = 0;
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        if (is_in_pass(solver, i, exact)) {
            add_dynamic(solver, &space->bodies.items[i], &solver->bodies.items[i]);
            island_of(solver, i)->mass += space->bodies.items[i].mass;
            island_of(solver, i)->energy_before += energy_of(solver->bodies.items[i].id);
        }
    }
    if (solver->ode_bodies.count == 0) {
        return;
    }
    for (size_t i = 0; i < solver->pairs.count; i++) {
        if (is_in_pass(solver, solver->pairs.items[i].a->body, exact)) {
            add_contacts(solver, space, &solver->pairs.items[i]);
        }
    }
    dRandSetSeed(0); // the quick stepper shuffles its rows
    if (!(exact ? dWorldStep : dWorldQuickStep)(solver->world, solver->dt)) {
        heap_exhausted();
    }
    if (exact) {
        reject_failed_islands(solver, space);
    }
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        if (is_in_pass(solver, i, exact)) {
            read_back(&solver->bodies.items[i], &space->bodies.items[i]);
        }
    }
    dJointGroupEmpty(solver->joints);
    for (size_t i = 0; i < solver->ode_bodies.count; i++) {
        dBodyDestroy(solver->ode_bodies.items[i]);
    }
}

void solver_step(PhysicsSolver *solver, PhysicsSpace *space) {
    space->tree.heap = solver->heap;
    measure_bodies(solver, space);
    contact_pairs_find(solver, space);
    step_islands(solver, space, true);
    step_islands(solver, space, false);
}
