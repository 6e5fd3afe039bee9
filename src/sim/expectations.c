// A replay's "expect" steps.
#include "sim/network.h"
#include "json/print.h"

#define DEFAULT_TOLERANCE 0.001

// One expectation on one tick.
typedef struct Look {
    Sim *sim;
    const Step *step;
    uint32_t process;
    double tolerance;
    const Rider *rider; // or null
    const Copy *copy;   // if the process is not the rider's authority; else null
} Look;

static void fail(const Look *look, Word word, const char *expected, const char *found) {
    Sim *sim = look->sim;
    const char *where =
        step_get(look->step, WORD_ON)
            ? arena_format(&sim->stage->arena, " on \"%s\"", sim->replay->processes[look->process])
            : "";
    sim_raise(sim, (Fault){CODE_EXPECTATION_FAILED, look->step, look->step->entity, NULL},
              "expected %s %s%s, found %s", word_names[word], expected, where, found);
}

// As the replay spells it.
static void differ(const Look *look, const Argument *claim, const char *found) {
    Text text = {.heap = look->sim->heap};
    json_value(&text, claim->value);
    fail(look, claim->word, text_string(&text), found);
    text_free(&text);
}

static void check_flag(const Look *look, const Argument *claim, bool found) {
    if (claim->flag != found) {
        differ(look, claim, found ? "true" : "false");
    }
}

static void check_entity(const Look *look, const Argument *claim, uint32_t found) {
    Stage *stage = look->sim->stage;
    if (claim->index != found) {
        differ(look, claim,
               found == NONE ? "null"
                             : arena_format(&stage->arena, "\"%s\"", stage_name(stage, found)));
    }
}

static void check_vector(const Look *look, const Argument *claim, Vec3 found) {
    if (!(vec3_length(vec3_sub(claim->vector, found)) <= look->tolerance)) {
        differ(look, claim, sim_vector(look->sim, found));
    }
}

static const Copy *copy_on(const Look *look, const Rider *rider) {
    const Copy *copy = rider ? &network_channel(look->sim, rider)->copies[look->process] : NULL;
    return copy && !copy->owns ? copy : NULL;
}

// The copy that an entity is seen through: that of the nearest rider at or above it, if any.
static const Copy *lens_of(const Look *look, uint32_t *entity) {
    const Rider *rider = rider_above(look->sim, *entity);
    *entity = rider_entity(rider);
    return step_get(look->step, WORD_ON) ? copy_on(look, rider) : NULL;
}

static bool exists_on(const Look *look, uint32_t entity) {
    const Sim *sim = look->sim;
    if (entity == NONE || sim->network->joined_at[look->process] == NONE) {
        return false;
    }
    uint32_t top = entity;
    const Copy *copy = lens_of(look, &top);
    if (copy && (top == entity || !copy->news.exists)) {
        return copy->news.exists;
    }
    return stage_exists(sim->stage, entity);
}

static Affine matrix_on(const Look *look, uint32_t entity) {
    const bake_matrix *matrices = look->sim->stage->matrices;
    Affine matrix = affine_from_floats(matrices[entity].value);
    uint32_t top = entity;
    const Copy *copy = lens_of(look, &top);
    if (!copy) {
        return matrix;
    }
    Affine shown = network_shown(look->sim, copy);
    Affine back = affine_from_floats(matrices[top].value);
    Affine inverse;
    if (top != entity && affine_invert(&back, &inverse)) {
        matrix = affine_mul(&inverse, &matrix);
        return affine_mul(&shown, &matrix);
    }
    return shown;
}

static void check_rotation(const Look *look, const Argument *claim, Quat found) {
    Quat turn = quat_mul(quat_conjugate(claim->rotation), found);
    if (!(vec3_length((Vec3){turn.x, turn.y, turn.z}) <= look->tolerance)) {
        differ(look, claim,
               sim_numbers(look->sim, (const double[]){found.x, found.y, found.z, found.w}, 4));
    }
}

static void check_pose(const Look *look, const Argument *claim) {
    const Stage *stage = look->sim->stage;
    uint32_t in = step_index(look->step, WORD_IN);
    if (!stage_has(stage, look->step->entity, PART_MATRIX)) {
        differ(look, claim, "no LocalToWorld");
        return;
    }
    Affine pose = matrix_on(look, look->step->entity);
    Affine space = in == NONE ? AFFINE_IDENTITY : matrix_on(look, in);
    Affine inverse;
    if ((in != NONE && !(exists_on(look, in) && stage_has(stage, in, PART_MATRIX))) ||
        !affine_invert(&space, &inverse)) {
        differ(look, claim, "that the entity in \"in\" is gone, flat, or has no LocalToWorld");
        return;
    }
    Rigid inside = rigid_into(&space, rigid_from_affine(&pose));
    if (claim->word == WORD_POSITION) {
        check_vector(look, claim, inside.position);
    } else if (claim->word == WORD_ROTATION) {
        check_rotation(look, claim, inside.rotation);
    } else {
        Vec3 axis = claim->word == WORD_RIGHT ? pose.basis.x
                    : claim->word == WORD_UP  ? pose.basis.y
                                              : pose.basis.z;
        axis = mat3_apply(&inverse.basis, axis);
        check_vector(look, claim,
                     vec3_scale(axis, vec3_length(axis) > 0 ? 1 / vec3_length(axis) : 0));
    }
}

static void check_components(const Look *look, const Argument *claim) {
    Stage *stage = look->sim->stage;
    for (uint32_t i = 0; i < claim->value->count; i++) {
        const Str *name = claim->value->items[i].string;
        bool found = stage_has_named(stage, look->step->entity, name->text);
        if (found != (claim->word == WORD_HAS)) {
            fail(look, claim->word, arena_format(&stage->arena, "\"%s\"", BRIEF(name)),
                 found ? "that it has one" : "none");
        }
    }
}

static void check_events(const Look *look, const Argument *claim) {
    Flags seen = look->rider ? network_channel(look->sim, look->rider)->copies[look->process].events
                             : (Flags){0};
    bool same = seen.count == claim->value->count;
    for (size_t i = 0; same && i < seen.count; i++) {
        same = seen.items[i] == claim->value->items[i].boolean;
    }
    if (same) {
        return;
    }
    Text text = {.heap = look->sim->heap};
    text_char(&text, '[');
    for (size_t i = 0; i < seen.count; i++) {
        text_format(&text, "%s%s", i ? ", " : "", seen.items[i] ? "true" : "false");
    }
    text_char(&text, ']');
    differ(look, claim, text_string(&text));
    text_free(&text);
}

// Only the authority simulates a body, so a copy's is kinematic.
static void check_body(const Look *look, const Argument *claim) {
    const Rider *rider = look->rider;
    if (!rider || (!rider->body &&
                   (claim->word == WORD_KINEMATIC || claim->word == WORD_DEPENETRATION_CAP))) {
        differ(look, claim, "no Rigidbody");
        return;
    }
    Vec3 velocity = look->copy ? look->copy->news.velocity : rider->hold.velocity.linear;
    double amount = vec3_length(velocity);
    bool holds = amount <= claim->number + 1e-9;
    if (claim->word == WORD_KINEMATIC) {
        check_flag(look, claim, look->copy || rider->hold.attached || rider->body->kinematic);
        return;
    }
    if (claim->word == WORD_VELOCITY) {
        check_vector(look, claim, velocity);
        return;
    }
    if (claim->word == WORD_DEPENETRATION_CAP) {
        amount = look->copy ? rider->body->max_depenetration_velocity
                            : rider_depenetration_cap(look->sim, rider);
        holds = fabs(amount - claim->number) <= look->tolerance;
    }
    if (!holds) {
        differ(look, claim, sim_numbers(look->sim, &amount, 1));
    }
}

static void check_claim(const Look *look, const Argument *claim) {
    Sim *sim = look->sim;
    const News *news = look->copy ? &look->copy->news : NULL;
    const Hold *hold = look->rider ? &look->rider->hold : &(Hold){0};
    uint32_t authority = news ? news->authority : network_authority(sim, look->step->entity);
    switch (claim->word) {
    case WORD_POSITION:
    case WORD_ROTATION:
    case WORD_FORWARD:
    case WORD_RIGHT:
    case WORD_UP:
        check_pose(look, claim);
        break;
    case WORD_PARENT:
        check_entity(look, claim, sim->stage->entities[look->step->entity].parent);
        break;
    case WORD_HAS:
    case WORD_LACKS:
        check_components(look, claim);
        break;
    case WORD_ATTACHED:
        check_flag(look, claim, news ? news->attached : hold->attached);
        break;
    case WORD_CONTAINER:
        check_entity(look, claim, news ? news->container : rider_entity(hold->container));
        break;
    case WORD_AUTHORITY:
        if (claim->index != authority) {
            differ(look, claim,
                   arena_format(&sim->stage->arena, "\"%s\"", sim->replay->processes[authority]));
        }
        break;
    case WORD_KINEMATIC:
    case WORD_DEPENETRATION_CAP:
    case WORD_VELOCITY:
    case WORD_MAX_SPEED:
        check_body(look, claim);
        break;
    default:
        break;
    }
}

// Whether it can be judged of an entity that is not there.
static bool outlives_entity(Word word) {
    return word == WORD_TICK || word == WORD_UNTIL || word == WORD_EXPECT || word == WORD_ENTITY ||
           word == WORD_ON || word == WORD_TOLERANCE || word == WORD_IN || word == WORD_EXISTS ||
           word == WORD_EVENTS;
}

static void check_step(Sim *sim, const Step *step) {
    const Argument *tolerance = step_get(step, WORD_TOLERANCE);
    const Argument *events = step_get(step, WORD_EVENTS);
    uint32_t process = step_index(step, WORD_ON);
    Look look = {sim,
                 step,
                 process == NONE ? network_authority(sim, step->entity) : process,
                 tolerance ? tolerance->number : DEFAULT_TOLERANCE,
                 sim_rider(sim, step->entity),
                 NULL};
    look.copy = process == NONE ? NULL : copy_on(&look, look.rider);
    bool must_exist = !events;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        must_exist |= !outlives_entity(step->arguments[i].word);
    }
    bool exists = exists_on(&look, step->entity);
    if (exists != step_flag(step, WORD_EXISTS, exists || must_exist)) {
        fail(&look, WORD_EXISTS, exists ? "false" : "true", exists ? "true" : "false");
        return;
    }
    for (uint32_t i = 0; exists && i < step->argument_count; i++) {
        check_claim(&look, &step->arguments[i]);
    }
    if (events) {
        check_events(&look, events);
    }
}

// One that has failed is dropped, so that it is reported once and not on every later tick.
void expectations_check(Sim *sim) {
    size_t kept = 0;
    for (size_t i = 0; i < sim->standing.count; i++) {
        const Step *step = &sim->replay->steps.items[sim->standing.items[i]];
        check_step(sim, step);
        if (step->until > sim->tick && !sim_verdict(sim, step)->failed) {
            sim->standing.items[kept++] = sim->standing.items[i];
        }
    }
    sim->standing.count = kept;
}
