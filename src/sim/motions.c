// What moves an entity a little on each tick: its Motion, or a "move" step.
#include "sim/sim.h"

// A move step. It is under way while its entity has ENTITY_IN_MOVE.
typedef struct Move {
    const ReplayStep *step;
    Occupant *frame; // the space that its poses are in, or null for that of the LocalTransform
    uint32_t parent; // of its entity when it began
    Vec3 shift;      // Sim.shift when it began
    Rigid from, to, now;
    double from_scale, to_scale;
} Move;

typedef struct Moves {
    ARRAY(Move) list; // the latest of each entity
    Map by_entity;    // an index in `list`
    IndexSet started; // those of `list` that were under way at some time on this tick
} Moves;

// The frame in whose space an entity's Motion is. Null if it is in that of its LocalTransform.
static Occupant *frame_of_motion(const Sim *sim, uint32_t entity) {
    const Occupant *occupant = sim_occupant(sim, entity);
    return occupant && sim->job->edition->frames_carry_all && !occupant->state.attached &&
                   sim->world->entities[entity].parent == NONE &&
                   entity_matrix_is_derived(sim->world, entity)
               ? occupant->state.space
               : NULL;
}

Refusal do_move(Sim *sim, const ReplayStep *step) {
    SimWorld *world = sim->world;
    uint32_t entity = step->entity;
    Occupant *occupant = sim_occupant(sim, entity);
    if (occupant && occupant->state.attached) {
        return "it is attached, so it goes where its container goes";
    }
    if (!step_require_movable(sim, step)) {
        return NULL;
    }
    if (!sim->moves) {
        sim->moves = HEAP_NEW(sim->heap, Moves, 1);
        sim->moves->by_entity.heap = sim->heap;
    }
    if (!map_find(&sim->moves->by_entity, entity)) {
        map_insert(&sim->moves->by_entity, entity, NULL)->index = sim->moves->list.count;
        array_push(sim->heap, &sim->moves->list, (Move){0});
    }
    const StepArgument *scale = step_get(step, STEP_KEY_SCALE);
    Occupant *frame = frame_of_motion(sim, entity);
    occupant_capture_pose(sim, occupant);
    Rigid from = frame && occupant ? occupant->state.pose : world->exact[entity];
    uint32_t index = map_index(&sim->moves->by_entity, entity);
    index_set_add(sim->heap, &sim->moves->started, index);
    sim->moves->list.items[index] =
        (Move){.step = step,
               .frame = frame,
               .parent = world->entities[entity].parent,
               .shift = sim->shift,
               .from = from,
               .to = step_pose(step, from),
               .now = from,
               .from_scale = world->locals[entity].scale,
               .to_scale = scale ? scale->vector.x : world->locals[entity].scale};
    world->entities[entity].flags |= ENTITY_IN_MOVE;
    if (occupant) {
        occupant->state.rests_in_frame = false;
    }
    return NULL;
}

void move_end(Sim *sim, uint32_t entity) {
    if (!entity_is_in_move(sim->world, entity)) {
        return;
    }
    Occupant *occupant = sim_occupant(sim, entity);
    sim->world->entities[entity].flags &= ~ENTITY_IN_MOVE;
    if (occupant) {
        occupant->state.velocity = (Velocity){0};
    }
}

void moves_end_finished(Sim *sim) {
    if (!sim->moves) {
        return;
    }
    for (EACH_INDEX(i, &sim->moves->started)) {
        const ReplayStep *step = sim->moves->list.items[i].step;
        if (step->until < sim->tick) {
            move_end(sim, step->entity);
        }
        if (!entity_is_in_move(sim->world, step->entity)) {
            index_set_remove(&sim->moves->started, i);
        }
    }
}

Occupant *move_frame(const Sim *sim, uint32_t entity, Rigid *pose) {
    if (!entity_is_in_move(sim->world, entity)) {
        return NULL;
    }
    const Move *move = &sim->moves->list.items[map_index(&sim->moves->by_entity, entity)];
    *pose = move->now;
    return move->frame;
}

// The pose at a fraction of the way, at a steady speed and by the shorter turn.
static Rigid pose_between(Rigid from, Rigid to, double fraction) {
    Quat turn = quat_normalize(quat_mul(to.rotation, quat_conjugate(from.rotation)));
    Vec3 axis = {turn.x, turn.y, turn.z};
    double sine = vec3_length(axis);
    double degrees = 2 * atan2(sine, turn.w) * DEGREES_PER_RADIAN;
    SimMotion whole_way = {.velocity = vec3_sub(to.position, from.position),
                           .angular_degrees = vec3_scale(axis, sine > 0 ? degrees / sine : 0)};
    return fraction < 1 ? motion_advance(&whole_way, from, fraction) : to;
}

// A move in a frame only sets `now`, which occupants_follow applies once the frame has moved.
static void advance_move(Sim *sim, Move *move) {
    SimWorld *world = sim->world;
    const ReplayStep *step = move->step;
    if (world->entities[step->entity].parent != move->parent) {
        move_end(sim, step->entity);
    }
    if (!entity_is_in_move(world, step->entity) || !entity_is_active(world, step->entity)) {
        return;
    }
    double fraction = (double)(sim->tick - step->tick + 1) / (step->until - step->tick + 1);
    move->now = pose_between(move->from, move->to, fraction);
    world->locals[step->entity].scale =
        (float)(move->from_scale + (move->to_scale - move->from_scale) * fraction);
    if (!move->frame) {
        Vec3 shift = move->parent == NONE ? vec3_sub(sim->shift, move->shift) : (Vec3){0, 0, 0};
        entity_set_local_pose(world, step->entity,
                              (Rigid){vec3_add(move->now.position, shift), move->now.rotation});
    }
}

// Advances the Motions of dynamic bodies, or else all the other Motions.
static void advance_motions(Sim *sim, bool of_bodies, double seconds) {
    SimWorld *world = sim->world;
    for (EACH_INDEX(i, &world->with_motion.present)) {
        const SimMotion *motion = &world->motions.items[i];
        uint32_t entity = motion->entity;
        Occupant *occupant = sim_occupant(sim, entity);
        bool is_body = occupant && occupant_is_dynamic(sim, occupant);
        if (is_body != of_bodies || !entity_is_active(world, entity) ||
            !entity_has(world, entity, SIM_MOTION) ||
            !entity_has(world, entity, SIM_LOCAL_TRANSFORM) || entity_is_in_move(world, entity)) {
            continue;
        }
        if (occupant && frame_of_motion(sim, entity)) {
            OccupantState *state = &occupant->state;
            Rigid before = state->pose;
            state->pose = motion_advance(motion, before, seconds);
            state->velocity =
                is_body ? state->velocity : rigid_velocity(before, state->pose, seconds);
        } else {
            entity_set_local_pose(world, entity,
                                  motion_advance(motion, world->exact[entity], seconds));
            occupant_capture_pose(sim, of_bodies ? occupant : NULL);
        }
    }
}

// The bodies go first: each one's pose is recorded relative to its space, before that space's own
// Motion moves it.
static void advance_all_motions(Sim *sim, double seconds) {
    advance_motions(sim, true, seconds);
    advance_motions(sim, false, seconds);
}

void motions_run(Sim *sim) {
    advance_all_motions(sim, sim->replay->dt);
    if (!sim->moves) {
        return;
    }
    for (EACH_INDEX(i, &sim->moves->started)) {
        advance_move(sim, &sim->moves->list.items[i]);
    }
}

// All that advance_all_motions and occupants_follow may change of one entity.
typedef struct SavedPose {
    uint32_t entity;
    Rigid exact;
    bake_local_transform local;
    OccupantState state;
} SavedPose;

void motions_seed_containers(Sim *sim) {
    SimWorld *world = sim->world;
    ARRAY(SavedPose) present = {0};
    bool has_containers = false;
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        has_containers |= sim->occupants[i].as_container != NULL;
    }
    if (!has_containers || world->motions.count == 0) {
        return;
    }
    for (EACH_INDEX(i, &world->movable.present)) {
        uint32_t entity = world->movable.entities.items[i];
        const Occupant *occupant = sim_occupant(sim, entity);
        if (entity_exists(world, entity) && (occupant || entity_has(world, entity, SIM_MOTION))) {
            array_push(sim->heap, &present,
                       (SavedPose){entity, world->exact[entity], world->locals[entity],
                                   occupant ? occupant->state : OCCUPANT_STATE_EMPTY});
        }
    }
    advance_all_motions(sim, -sim->replay->dt);
    occupants_follow(sim);
    containers_measure(sim);
    containers_capture_start(sim);
    for (size_t i = 0; i < present.count; i++) {
        const SavedPose *saved = &present.items[i];
        Occupant *occupant = sim_occupant(sim, saved->entity);
        world->exact[saved->entity] = saved->exact;
        world->locals[saved->entity] = saved->local;
        if (occupant) {
            occupant->state = saved->state;
        }
    }
    containers_measure(sim);
    heap_free(sim->heap, present.items);
}
