// Following each dynamic body from step to step, and raising starts-overlapping, tunnelled and
// fell-out.
#include "sim/level/level.h"

#define REST_SPEED 0.01   // metres a second
#define REST_SPIN 0.05    // radians a second
#define FALLING_SPEED 0.1 // metres a second; a slower descent ends a fall
// Metres. A shorter drop is not judged: it may be over before a replay's next step.
#define MIN_FALL 3.0
// A body that falls out of a frame may yet land outside it, so it is judged in the frame only if it
// has fallen this far without leaving.
#define MIN_FALL_IN_FRAME 100.0
// A body whose centre is this far from where the last step left it has been put elsewhere.
#define MIN_JUMP 1e-3

enum { REST_TICKS = 10, WEDGED_TICKS = 10, TICKS_BETWEEN_SEARCHES = 30 };
// The hint of a fall takes a search of the whole world, so only the first falls get one.
enum { MAX_HINTS = 64 };

// One body's step. The points are its centre, in its space.
typedef struct BodyStep {
    Occupant *occupant;
    BodyWatch *watch;
    const PhysicsSpace *space;
    const DynamicBody *body;
    const Solid *solid; // its largest, or null if it has none
    Vec3 from, to;
    double descent; // along gravity
} BodyStep;

void level_create(Sim *sim) {
    sim->level = HEAP_NEW(sim->heap, Level, 1);
    sim->level->solid_paths.heap = sim->heap;
    sim->level->watches = HEAP_NEW(sim->heap, BodyWatch, sim->occupant_count + 1);
}

static Vec3 in_world(const Sim *sim, const Occupant *space, Vec3 point) {
    return rigid_apply(space_pose(sim, space), point);
}

static BodyWatch *watch_of(const Sim *sim, const PhysicsSpace *space, const Solid *solid) {
    return solid->body == NONE ? NULL
                               : &sim->level->watches[space->bodies.items[solid->body].occupant];
}

// The box that stands in for a dynamic mesh overlaps things that the mesh does not, and a body that
// is held still would give way in the game. What either pushes away says nothing about the level.
static bool is_inexact(const Sim *sim, const Solid *solid) {
    const Occupant *owner = collider_owner(sim, solid->entity);
    return (solid->mesh && solid->body != NONE) || (owner && owner->is_held);
}

static void check_overlap(Sim *sim, const PhysicsSpace *space, const Overlap *overlap,
                          Map *accused) {
    BodyWatch *watch = watch_of(sim, space, overlap->a);
    BodyWatch *other = watch_of(sim, space, overlap->b);
    bool is_new = !watch->has_started;
    if (other) {
        watch->wedged_until = other->wedged_until = sim->tick + WEDGED_TICKS;
    }
    if (!is_new && (!other || other->has_started)) {
        return;
    }
    if (is_inexact(sim, overlap->a) || is_inexact(sim, overlap->b)) {
        static const char reason[] = "a start inside a shape that is only approximate";
        unknown_excuse_body(sim, watch, reason);
        if (other) {
            unknown_excuse_body(sim, other, reason);
        }
        return;
    }
    const Solid *own = is_new ? overlap->a : overlap->b;
    uint32_t entity = sim->occupants[space->bodies.items[own->body].occupant].entity;
    if (map_insert(accused, entity, NULL)->index++ == 0) {
        double centimetres = round(overlap->depth * 1000) / 10;
        sim_raise(
            sim,
            (SimFault){.code = CODE_STARTS_OVERLAPPING,
                       .entity = entity,
                       .hint = "move it clear, or physics will push it out as the level loads"},
            "it starts %s cm inside \"%s\"", sim_numbers(sim, &centimetres, 1),
            entity_name(sim->world, (is_new ? overlap->b : overlap->a)->entity));
    }
}

static void check_overlaps(Sim *sim) {
    Map accused = {.heap = sim->heap};
    for (const PhysicsSpace *space = bodies_next_space(sim, NULL); space;
         space = bodies_next_space(sim, space)) {
        for (size_t j = 0; j < space->overlaps.count; j++) {
            check_overlap(sim, space, &space->overlaps.items[j], &accused);
        }
    }
    map_clear(&accused);
}

// Ends the watch of a body, and returns whether it is to be accused. It is not, if something that
// cannot be simulated may have stopped it earlier.
static bool decide_to_accuse(Sim *sim, const BodyStep *step) {
    BodyWatch *watch = step->watch;
    bool is_excused = step->solid && watch->fall.depth > 0 &&
                      unknown_may_stop(sim, in_world(sim, watch->fall.space, watch->fall.from),
                                       in_world(sim, watch->space, step->to));
    watch->is_decided = true;
    sim->level->excused += is_excused;
    return !is_excused;
}

// Why a fall may be no fault, though nothing is known to be missing. Null if it is one for certain.
static const char *doubt_about_ground(const Sim *sim) {
    if (sim->job->has_world) {
        return file_has_extension(sim->job->source->path, ".prefab")
                   ? "a prefab is not a whole level"
                   : NULL;
    }
    return sim->world->blob->header->flags & BAKE_BLOB_UNITY_RULES
               ? "a blob does not say what the Unity importer left out: simulate the scene"
               : NULL;
}

static void report_fall(Sim *sim, const BodyStep *step) {
    if (!decide_to_accuse(sim, step)) {
        return;
    }
    const Fall *fall = &step->watch->fall;
    const char *doubt = doubt_about_ground(sim);
    const char *hint = doubt ? doubt
                       : !step->solid
                           ? "it has no solid collider: give it one, or make it kinematic"
                       : sim->level->hints_given++ < MAX_HINTS ? fall_hint(sim, fall)
                                                               : NULL;
    Vec3 from = vec3_scale(in_world(sim, fall->space, fall->from), 100);
    from = (Vec3){round(from.x) / 100, round(from.y) / 100, round(from.z) / 100};
    sim_raise(sim,
              (SimFault){.code = CODE_FELL_OUT,
                         .entity = step->occupant->entity,
                         .hint = hint ? hint : "put a collider under it, or make it kinematic",
                         .is_only_note = doubt != NULL},
              "it falls from %s with nothing under it", sim_vector(sim, from));
}

static void report_tunnel(Sim *sim, const BodyStep *step, const Solid *crossed) {
    if (step->watch->is_swept) {
        unknown_excuse_body(sim, step->watch, "continuous collision detection");
    } else if (sim->tick < step->watch->wedged_until) {
        unknown_excuse_body(sim, step->watch, "been wedged between other bodies");
    } else if (decide_to_accuse(sim, step)) {
        double speed = round(vec3_length(step->body->velocity.linear) * 10) / 10;
        sim_raise(sim,
                  (SimFault){.code = CODE_TUNNELLED,
                             .entity = step->occupant->entity,
                             .hint = "make that thicker, the body slower, or the tick shorter"},
                  "it passed through \"%s\" at %s m/s", entity_name(sim->world, crossed->entity),
                  sim_numbers(sim, &speed, 1));
    }
}

// Where the body's centre now is, as seen from where a solid was at the start of the step.
static Vec3 relative_to(const Sim *sim, const BodyStep *step, const Solid *solid) {
    Vec3 velocity = solid->body == NONE ? solid->velocity.linear
                                        : step->space->bodies.items[solid->body].velocity.linear;
    return vec3_sub(step->to, vec3_scale(velocity, sim->replay->dt));
}

// Follows the centre from where it was last outside every solid. A fast body may come to lie in a
// thin wall, and only be pushed out of the far side some ticks later.
static void check_crossings(Sim *sim, const BodyStep *step, bool has_changed_space) {
    BodyWatch *watch = step->watch;
    FoundSolids *found = &sim->level->found;
    Aabb bounds = aabb_between(watch->outside, step->to, 0);
    uint32_t own = step->solid->body;
    space_find_solids(step->space, &bounds, sim->heap, found);
    watch->is_inside = false;
    for (size_t i = 0; i < found->solids.count && !watch->is_decided; i++) {
        const Solid *solid = found->solids.items[i];
        if (solid->body == own || solid->carrier == own || (solid->body != NONE && solid->mesh)) {
            continue;
        }
        Vec3 to = relative_to(sim, step, solid);
        watch->is_inside |= solid_contains(solid, to);
        if (has_changed_space && solid->body == NONE && watch->fall.depth > 0 &&
            solid_contains(solid, step->from)) {
            report_fall(sim, step); // into something that was not solid where it came from
        } else if (solid_is_crossed(solid, watch->outside, to, sim->heap)) {
            report_tunnel(sim, step, solid);
        }
    }
}

static void follow_fall(const Sim *sim, const BodyStep *step) {
    Fall *fall = &step->watch->fall;
    if (fall->depth == 0) {
        *fall = (Fall){.space = step->watch->space, .from = step->from};
    }
    fall->depth += step->descent;
    fall->to = fall->space == step->watch->space ? step->to : fall->to;
    if (!step->body->uses_gravity || !(step->descent > FALLING_SPEED * sim->replay->dt)) {
        fall->depth = 0;
    }
}

static void check_body(Sim *sim, const BodyStep *step) {
    BodyWatch *watch = step->watch;
    bool goes_on = watch->tick && watch->tick + 1 == sim->tick;
    bool has_changed_space = goes_on && watch->space != step->occupant->state.space;
    if (!goes_on || has_changed_space ||
        vec3_reach(vec3_sub(step->from, watch->center)) > MIN_JUMP) {
        watch->is_inside = false;
    }
    watch->fall.depth = goes_on ? watch->fall.depth : 0;
    watch->outside = watch->is_inside ? watch->outside : step->from;
    watch->tick = sim->tick;
    watch->space = step->occupant->state.space;
    watch->center = step->to;
    // A body that moves less than its own thickness touches whatever it is about to cross.
    Vec3 half = step->solid ? step->solid->half : (Vec3){INFINITY, INFINITY, INFINITY};
    bool is_fast = vec3_length(vec3_sub(step->to, step->from)) >= MIN(MIN(half.x, half.y), half.z);
    if (step->solid && (is_fast || watch->is_inside || has_changed_space)) {
        check_crossings(sim, step, has_changed_space);
    }
    follow_fall(sim, step);
    if (!watch->is_decided && sim->tick >= watch->next_search &&
        watch->fall.depth >= (watch->space ? MIN_FALL_IN_FRAME : MIN_FALL)) {
        watch->next_search = sim->tick + TICKS_BETWEEN_SEARCHES;
        if (!step->solid || !fall_may_end(sim, step->space, step->body, step->to)) {
            report_fall(sim, step);
        }
    }
}

static BodyStep step_of(const Sim *sim, const DynamicBody *body) {
    Occupant *occupant = &sim->occupants[body->occupant];
    const PhysicsSpace *space = bodies_space(sim, occupant->state.space);
    const Solid *solid =
        body->largest_solid == NONE ? NULL : &space->solids.items[body->largest_solid];
    Rigid center = solid ? solid->pose : body->start;
    Vec3 to = rigid_mul(body->pose, rigid_relative(body->start, center)).position;
    double gravity = vec3_length(sim->replay->gravity);
    double along = vec3_dot(vec3_sub(to, center.position), sim->replay->gravity);
    return (BodyStep){.occupant = occupant,
                      .watch = &sim->level->watches[body->occupant],
                      .space = space,
                      .body = body,
                      .solid = solid,
                      .from = center.position,
                      .to = to,
                      .descent = gravity > 0 ? along / gravity : 0};
}

void level_check_step(Sim *sim) {
    Level *level = sim->level;
    bool is_quiet = true;
    check_overlaps(sim);
    for (EACH_INDEX(i, &sim->occupant_list.present)) {
        const DynamicBody *body = dynamic_body(sim, i);
        BodyWatch *watch = &level->watches[i];
        watch->has_started |= entity_is_active(sim->world, sim->occupants[i].entity);
        if (body && !watch->is_decided) {
            BodyStep step = step_of(sim, body);
            check_body(sim, &step);
            is_quiet &= vec3_length(body->velocity.linear) < REST_SPEED &&
                        vec3_length(body->velocity.angular) < REST_SPIN;
        }
    }
    level->quiet_ticks = is_quiet ? level->quiet_ticks + 1 : 0;
}

bool level_is_at_rest(const Sim *sim) {
    return sim->level->quiet_ticks >= REST_TICKS;
}

void level_reset(Sim *sim, const Occupant *occupant) {
    BodyWatch *watch = &sim->level->watches[occupant_index(sim, occupant)];
    *watch = (BodyWatch){.is_swept = watch->is_swept};
}

void level_shift(Sim *sim, Vec3 delta) {
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        Fall *fall = &sim->level->watches[i].fall;
        if (!fall->space) {
            fall->from = vec3_add(fall->from, delta);
            fall->to = vec3_add(fall->to, delta);
        }
    }
}
