// Checking a replay's "expect" steps. A claim is one key of an expectation, such as "position".
#include "sim/network.h"
#include "sim/recording/recording.h"
#include "json/print.h"

#define DEFAULT_TOLERANCE 0.001

// One expectation on one tick.
typedef struct ExpectationCheck {
    Sim *sim;
    const ReplayStep *step;
    uint32_t process; // whose view is checked
    double tolerance;
    const Occupant *occupant; // or null
    const OccupantCopy *copy; // the process's copy of the occupant; null on the authority
} ExpectationCheck;

static void fail(const ExpectationCheck *check, StepKey key, const char *expected,
                 const char *found) {
    Sim *sim = check->sim;
    const char *where =
        step_get(check->step, STEP_KEY_ON)
            ? arena_format(&sim->world->arena, " on \"%s\"", sim->replay->processes[check->process])
            : "";
    sim_raise(sim,
              (SimFault){.code = CODE_EXPECTATION_FAILED,
                         .step = check->step,
                         .entity = check->step->entity},
              "expected %s %s%s, found %s", step_key_names[key], expected, where, found);
}

// Reports a claim as false, quoting its value as the replay has it.
static void fail_claim(const ExpectationCheck *check, const StepArgument *claim,
                       const char *found) {
    Text text = {.heap = check->sim->heap};
    json_value(&text, claim->value);
    fail(check, claim->key, text_string(&text), found);
    text_free(&text);
}

static void check_flag(const ExpectationCheck *check, const StepArgument *claim, bool found) {
    if (claim->flag != found) {
        fail_claim(check, claim, found ? "true" : "false");
    }
}

static void check_entity(const ExpectationCheck *check, const StepArgument *claim, uint32_t found) {
    SimWorld *world = check->sim->world;
    if (claim->index != found || (found == NONE && !value_absent(claim->value))) {
        fail_claim(check, claim,
                   found == NONE
                       ? "null"
                       : arena_format(&world->arena, "\"%s\"", entity_name(world, found)));
    }
}

static void check_vector(const ExpectationCheck *check, const StepArgument *claim, Vec3 found) {
    if (!(vec3_length(vec3_sub(claim->vector, found)) <= check->tolerance)) {
        fail_claim(check, claim, sim_vector(check->sim, found));
    }
}

// The process's copy of an occupant. Null if `occupant` is null, or the process is its authority.
static const OccupantCopy *copy_on(const ExpectationCheck *check, const Occupant *occupant) {
    const OccupantCopy *copy =
        occupant ? &network_channel(check->sim, occupant)->copies[check->process] : NULL;
    return copy && !copy->owns ? copy : NULL;
}

// Without "on", an expectation is about the true state, and not any process's view of it.
static bool exists_on(const ExpectationCheck *check, uint32_t entity) {
    return step_get(check->step, STEP_KEY_ON)
               ? process_has(check->sim, check->process, entity)
               : entity != NONE && entity_exists(check->sim->world, entity);
}

static Affine matrix_on(const ExpectationCheck *check, uint32_t entity) {
    return step_get(check->step, STEP_KEY_ON) ? process_matrix(check->sim, check->process, entity)
                                              : entity_matrix(check->sim->world, entity);
}

// A matrix does not say which of its axes are mirrored, only whether their number is odd.
static void check_scale(const ExpectationCheck *check, const StepArgument *claim,
                        const Mat3 *axes) {
    Vec3 wanted = claim->vector;
    Vec3 found = {copysign(vec3_length(axes->x), wanted.x),
                  copysign(vec3_length(axes->y), wanted.y),
                  copysign(vec3_length(axes->z), wanted.z)};
    double volume = vec3_dot(axes->x, vec3_cross(axes->y, axes->z));
    found.x *= volume * found.x * found.y * found.z < 0 ? -1 : 1;
    check_vector(check, claim, found);
}

static void check_rotation(const ExpectationCheck *check, const StepArgument *claim, Quat found) {
    Quat difference = quat_mul(quat_conjugate(claim->rotation), found);
    if (!(vec3_length((Vec3){difference.x, difference.y, difference.z}) <= check->tolerance)) {
        fail_claim(
            check, claim,
            sim_numbers(check->sim, (const double[]){found.x, found.y, found.z, found.w}, 4));
    }
}

static void check_pose(const ExpectationCheck *check, const StepArgument *claim) {
    const SimWorld *world = check->sim->world;
    uint32_t in = step_index(check->step, STEP_KEY_IN);
    if (!entity_has(world, check->step->entity, SIM_LOCAL_TO_WORLD)) {
        fail_claim(check, claim, "no LocalToWorld");
        return;
    }
    Affine pose = matrix_on(check, check->step->entity);
    Affine space = in == NONE ? AFFINE_IDENTITY : matrix_on(check, in);
    Affine inverse;
    if ((step_get(check->step, STEP_KEY_IN) &&
         !(exists_on(check, in) && entity_has(world, in, SIM_LOCAL_TO_WORLD))) ||
        !affine_invert(&space, &inverse)) {
        fail_claim(check, claim, "that the entity in \"in\" is gone, flat, or has no LocalToWorld");
        return;
    }
    Rigid inside = rigid_into(&space, rigid_from_affine(&pose));
    if (claim->key == STEP_KEY_POSITION) {
        check_vector(check, claim, inside.position);
    } else if (claim->key == STEP_KEY_SCALE) {
        check_scale(check, claim, &pose.basis);
    } else if (claim->key == STEP_KEY_ROTATION) {
        check_rotation(check, claim, inside.rotation);
    } else {
        Vec3 axis = claim->key == STEP_KEY_RIGHT ? pose.basis.x
                    : claim->key == STEP_KEY_UP  ? pose.basis.y
                                                 : pose.basis.z;
        axis = mat3_apply(&inverse.basis, axis);
        check_vector(check, claim,
                     vec3_scale(axis, vec3_length(axis) > 0 ? 1 / vec3_length(axis) : 0));
    }
}

static void count_unjudged(Sim *sim, const ReplayStep *step) {
    Recording *recording = sim->recording;
    recording->first_unjudged = recording->first_unjudged ? recording->first_unjudged : step;
    map_insert(&recording->unjudged, step->index, NULL);
}

static void check_components(const ExpectationCheck *check, const StepArgument *claim) {
    SimWorld *world = check->sim->world;
    for (uint32_t i = 0; i < claim->value->count; i++) {
        const Str *name = claim->value->items[i].string;
        const Recording *recording = check->sim->recording;
        if (recording && str_is(name, "Motion")) {
            count_unjudged(check->sim, check->step);
            continue;
        }
        bool found = recording && str_is(name, "FrameAttachment")
                         ? recording->entities.items[check->step->entity].has_attachment
                         : entity_has_named(world, check->step->entity, name->text);
        if (found != (claim->key == STEP_KEY_HAS)) {
            fail(check, claim->key, arena_format(&world->arena, "\"%s\"", BRIEF(name)),
                 found ? "that it has one" : "none");
        }
    }
}

static void check_events(const ExpectationCheck *check, const StepArgument *claim) {
    AttachedValues seen =
        check->occupant
            ? network_channel(check->sim, check->occupant)->copies[check->process].events
            : (AttachedValues){0};
    bool same = seen.count == claim->value->count;
    for (size_t i = 0; same && i < seen.count; i++) {
        same = seen.items[i] == claim->value->items[i].boolean;
    }
    if (same) {
        return;
    }
    Text text = {.heap = check->sim->heap};
    text_char(&text, '[');
    for (size_t i = 0; i < seen.count; i++) {
        text_format(&text, "%s%s", i ? ", " : "", seen.items[i] ? "true" : "false");
    }
    text_char(&text, ']');
    fail_claim(check, claim, text_string(&text));
    text_free(&text);
}

// Only the authority simulates a body, so a copy's is kinematic.
static void check_body(const ExpectationCheck *check, const StepArgument *claim) {
    const Occupant *occupant = check->occupant;
    if (!occupant || (!occupant->body && (claim->key == STEP_KEY_KINEMATIC ||
                                          claim->key == STEP_KEY_DEPENETRATION_CAP))) {
        fail_claim(check, claim, "no Rigidbody");
        return;
    }
    Vec3 velocity = check->copy ? check->copy->update.velocity : occupant->state.velocity.linear;
    if (claim->key == STEP_KEY_KINEMATIC) {
        check_flag(check, claim,
                   check->copy || occupant->state.attached || occupant->body->kinematic ||
                       entity_is_in_move(check->sim->world, occupant->entity));
    } else if (claim->key == STEP_KEY_VELOCITY) {
        check_vector(check, claim, velocity);
    } else if (claim->key == STEP_KEY_DEPENETRATION_CAP) {
        double cap = check->copy ? occupant->body->max_depenetration_velocity
                                 : occupant_depenetration_cap(check->sim, occupant);
        if (!(fabs(cap - claim->number) <= check->tolerance)) {
            fail_claim(check, claim, sim_numbers(check->sim, &cap, 1));
        }
    } else {
        assert(claim->key == STEP_KEY_MAX_SPEED);
        double speed = vec3_length(velocity);
        if (!(speed <= claim->number + 1e-9)) {
            fail_claim(check, claim, sim_numbers(check->sim, &speed, 1));
        }
    }
}

// A fault in the expression is raised as the step's own, so that it has a tick and fails the step.
static void check_condition(const ExpectationCheck *check, const StepArgument *claim) {
    Sim *sim = check->sim;
    Worker worker = sim->replay->worker;
    worker.diags = &(Diags){.arena = worker.arena};
    ScriptScope scope = sim_script_scope(sim, check->step->entity, &worker);
    if (!expression_holds(claim->condition, &scope) && worker.diags->list.count == 0) {
        fail_claim(check, claim, "that it does not hold");
    }
    for (size_t i = 0; i < worker.diags->list.count; i++) {
        const Diag *fault = &worker.diags->list.items[i];
        sim_raise(sim,
                  (SimFault){.code = fault->code,
                             .step = check->step,
                             .entity = check->step->entity,
                             .hint = fault->hint},
                  "%s", fault->message);
        sim->diags->list.items[sim->diags->list.count - 1].place = fault->place;
    }
}

// Whether a recording can say if a claim holds. It knows the container only of what is attached.
static bool is_recorded(StepKey key) {
    return key != STEP_KEY_AUTHORITY && key != STEP_KEY_KINEMATIC &&
           key != STEP_KEY_DEPENETRATION_CAP && key != STEP_KEY_VELOCITY &&
           key != STEP_KEY_MAX_SPEED && key != STEP_KEY_EVENTS;
}

static void check_claim(const ExpectationCheck *check, const StepArgument *claim) {
    Sim *sim = check->sim;
    const OccupantUpdate *update = check->copy ? &check->copy->update : NULL;
    const OccupantState *state = check->occupant ? &check->occupant->state : &(OccupantState){0};
    uint32_t authority = update ? update->authority : network_authority(sim, check->step->entity);
    uint32_t attached_to = entity_attachment(sim, check->step->entity).container;
    if (sim->recording && !is_recorded(claim->key)) {
        return;
    }
    switch (claim->key) {
    case STEP_KEY_POSITION:
    case STEP_KEY_ROTATION:
    case STEP_KEY_SCALE:
    case STEP_KEY_FORWARD:
    case STEP_KEY_RIGHT:
    case STEP_KEY_UP:
        check_pose(check, claim);
        break;
    case STEP_KEY_PARENT:
        check_entity(check, claim, sim->world->entities[check->step->entity].parent);
        break;
    case STEP_KEY_IF:
        check_condition(check, claim);
        break;
    case STEP_KEY_HAS:
    case STEP_KEY_LACKS:
        check_components(check, claim);
        break;
    case STEP_KEY_ATTACHED:
        check_flag(check, claim, update ? update->attached : attached_to != NONE);
        break;
    case STEP_KEY_CONTAINER:
        if (!sim->recording) {
            check_entity(check, claim,
                         update ? update->container : occupant_entity(state->container));
        } else if (attached_to != NONE) {
            check_entity(check, claim, attached_to);
        } else {
            count_unjudged(sim, check->step);
        }
        break;
    case STEP_KEY_AUTHORITY:
        if (claim->index != authority) {
            fail_claim(
                check, claim,
                arena_format(&sim->world->arena, "\"%s\"", sim->replay->processes[authority]));
        }
        break;
    case STEP_KEY_KINEMATIC:
    case STEP_KEY_DEPENETRATION_CAP:
    case STEP_KEY_VELOCITY:
    case STEP_KEY_MAX_SPEED:
        check_body(check, claim);
        break;
    default:
        break;
    }
}

// Whether a key makes sense for an entity that does not exist.
static bool applies_without_entity(StepKey key) {
    return key == STEP_KEY_TICK || key == STEP_KEY_UNTIL || key == STEP_KEY_EXPECT ||
           key == STEP_KEY_ENTITY || key == STEP_KEY_ON || key == STEP_KEY_TOLERANCE ||
           key == STEP_KEY_IN || key == STEP_KEY_EXISTS || key == STEP_KEY_EVENTS;
}

void step_note_unrecorded(Sim *sim, const ReplayStep *step) {
    bool needs_simulation = step->verb != DO_EXPECT || step_get(step, STEP_KEY_ON);
    bool has_recorded = step_get(step, STEP_KEY_EXISTS) != NULL;
    bool has_unrecorded = false;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        StepKey key = step->arguments[i].key;
        has_recorded |= is_recorded(key) && !applies_without_entity(key);
        has_unrecorded |= !is_recorded(key);
    }
    step_status(sim, step)->skipped = needs_simulation || (has_unrecorded && !has_recorded);
    if (needs_simulation || has_unrecorded) {
        count_unjudged(sim, step);
    }
}

static void check_step(Sim *sim, const ReplayStep *step) {
    assert(step->verb == DO_EXPECT);
    assert(step->tick <= sim->tick && sim->tick <= step->until);
    const StepArgument *tolerance = step_get(step, STEP_KEY_TOLERANCE);
    const StepArgument *events = step_get(step, STEP_KEY_EVENTS);
    uint32_t process = step_index(step, STEP_KEY_ON);
    ExpectationCheck check = {.sim = sim,
                              .step = step,
                              .process =
                                  process == NONE ? network_authority(sim, step->entity) : process,
                              .tolerance = tolerance ? tolerance->number : DEFAULT_TOLERANCE,
                              .occupant = sim_occupant(sim, step->entity)};
    check.copy = process == NONE ? NULL : copy_on(&check, check.occupant);
    // Without an "exists" key the entity has to exist, unless "events" is the only claim.
    bool must_exist = !events;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        must_exist |= !applies_without_entity(step->arguments[i].key);
    }
    bool exists = exists_on(&check, step->entity);
    if (exists != step_flag(step, STEP_KEY_EXISTS, exists || must_exist)) {
        fail(&check, STEP_KEY_EXISTS, exists ? "false" : "true", exists ? "true" : "false");
        return;
    }
    for (uint32_t i = 0; exists && i < step->argument_count; i++) {
        check_claim(&check, &step->arguments[i]);
    }
    if (events && !sim->recording) {
        check_events(&check, events);
    }
}

// An expectation that has failed is dropped, so that it is not reported again on later ticks.
void expectations_check(Sim *sim) {
    size_t kept = 0;
    for (size_t i = 0; i < sim->active_expectations.count; i++) {
        const ReplayStep *step = &sim->replay->steps.items[sim->active_expectations.items[i]];
        check_step(sim, step);
        if (step->until > sim->tick && !step_status(sim, step)->failed) {
            sim->active_expectations.items[kept++] = sim->active_expectations.items[i];
        }
    }
    sim->active_expectations.count = kept;
}
