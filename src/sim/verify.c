// The invariants. This reads only the components that a game would have, works in double precision,
// and finds its own way up each chain: it shares neither code nor order with the transform system.
#include "sim/network.h"

// What an entity has been reported for, so that a fault that lasts is reported once.
enum { OFF_CHAIN = 1, MOVED = 2, NOT_FINITE = 4, DANGLING = 8, ADRIFT = 16, DISPUTED = 32 };

// An entity's LocalToWorld, as the components above it imply.
typedef struct Chain {
    Affine matrix;
    double reach; // the largest coordinate on the way
    uint32_t levels;
    bool has_cause; // to move
} Chain;

// A LocalToWorld that should never change.
typedef struct Still {
    uint32_t entity;
    bake_matrix matrix;
} Still;

typedef struct Ledger {
    uint8_t *reported; // by entity
    uint32_t *places;  // by entity: in `chains` if it has a LocalTransform, or NONE
    Chain *chains;
    uint32_t *worked_out; // beside `chains`: the tick, plus one
    Indices path;
    ARRAY(Still) stills;
    Vec3 shift;  // that `stills` are at
    bool *known; // beside `stills`: its matrix has been taken
} Ledger;

static Ledger *ledger_create(Sim *sim) {
    const Stage *stage = sim->stage;
    Ledger *ledger = HEAP_NEW(sim->heap, Ledger, 1);
    ledger->reported = HEAP_NEW(sim->heap, uint8_t, stage->count + 1);
    ledger->places = HEAP_NEW(sim->heap, uint32_t, stage->count + 1);
    ledger->chains = HEAP_NEW(sim->heap, Chain, stage->movable.count + 1);
    ledger->worked_out = HEAP_NEW(sim->heap, uint32_t, stage->movable.count + 1);
    array_reserve(sim->heap, &ledger->stills, stage->count - stage->movable.count);
    for (uint32_t entity = 0, count = 0; entity < stage->count; entity++) {
        bool movable = stage_has(stage, entity, PART_LOCAL);
        ledger->places[entity] = movable ? count++ : NONE;
        if (!movable && stage_has(stage, entity, PART_MATRIX) &&
            !stage_has(stage, entity, PART_CUSTOM)) {
            array_push(sim->heap, &ledger->stills, (Still){.entity = entity});
        }
    }
    ledger->known = HEAP_NEW(sim->heap, bool, ledger->stills.count + 1);
    return ledger;
}

static bool is_news(const Sim *sim, uint32_t entity, uint8_t fault) {
    bool fresh = !(sim->ledger->reported[entity] & fault);
    sim->ledger->reported[entity] |= fault;
    return fresh;
}

static Fault broken(uint32_t entity, const char *hint) {
    return (Fault){CODE_BROKEN_INVARIANT, NULL, entity, hint};
}

static const char *difference(Sim *sim, const Affine *expected, const Affine *found) {
    double distance = affine_distance(expected, found);
    return arena_format(&sim->stage->arena, "expected it at %s, found it at %s, off by %s m",
                        sim_vector(sim, expected->origin), sim_vector(sim, found->origin),
                        sim_numbers(sim, &distance, 1));
}

static Affine matrix_of(const Sim *sim, uint32_t entity) {
    return affine_from_floats(sim->stage->matrices[entity].value);
}

static double reach_of(const Affine *m) {
    return MAX(MAX(vec3_reach(m->basis.x), vec3_reach(m->basis.y)),
               MAX(vec3_reach(m->basis.z), vec3_reach(m->origin)));
}

static bool agree(const Sim *sim, const Chain *expected, const Affine *found) {
    double floor = sim->stage->blob->header->pose_tolerance;
    double distance = affine_distance(&expected->matrix, found);
    return distance <= floor ||
           distance <= pose_tolerance(floor, expected->reach, expected->levels);
}

// An entity's scale and PostTransformMatrix, at some pose.
static Affine compose(const Stage *stage, uint32_t entity, Vec3 position, Quat rotation) {
    double scale = stage->locals[entity].scale;
    Mat3 turn = quat_matrix(rotation);
    Affine local = {
        {vec3_scale(turn.x, scale), vec3_scale(turn.y, scale), vec3_scale(turn.z, scale)},
        position};
    if (stage_has(stage, entity, PART_POST)) {
        Affine post = affine_from_floats(stage->posts.items[stage->entities[entity].post].value);
        local = affine_mul(&local, &post);
    }
    return local;
}

static bool has_chain(const Stage *stage, uint32_t entity) {
    uint32_t parent = stage->entities[entity].parent;
    return stage_is_active(stage, entity) && stage_has(stage, entity, PART_LOCAL) &&
           stage_has(stage, entity, PART_MATRIX) && !stage_has(stage, entity, PART_CUSTOM) &&
           (parent == NONE || stage_has(stage, parent, PART_MATRIX));
}

static bool has_own_cause(const Sim *sim, uint32_t entity) {
    const Rider *rider = sim_rider(sim, entity);
    return sim->stage->entities[entity].flags & (TOUCHED | HAS(PART_MOTION) | HAS(PART_CUSTOM)) ||
           sim->ledger->reported[entity] ||
           (rider && (rider->hold.attached || (rider->body && !rider->body->kinematic)));
}

static Chain chain_of(const Sim *sim, uint32_t entity) {
    const Stage *stage = sim->stage;
    Ledger *ledger = sim->ledger;
    uint32_t at = entity;
    for (;
         at != NONE && has_chain(stage, at) && ledger->worked_out[ledger->places[at]] <= sim->tick;
         at = stage->entities[at].parent) {
        array_push(sim->heap, &ledger->path, at);
    }
    Chain chain = {AFFINE_IDENTITY, 0, 0, false};
    if (at != NONE && has_chain(stage, at)) {
        chain = ledger->chains[ledger->places[at]];
    } else if (at != NONE) {
        chain = (Chain){matrix_of(sim, at), 0, 1, has_own_cause(sim, at)};
        chain.reach = reach_of(&chain.matrix);
    }
    while (ledger->path.count) {
        at = ledger->path.items[--ledger->path.count];
        const bake_local_transform *transform = &stage->locals[at];
        Affine local =
            compose(stage, at, vec3_of(transform->position), quat_of(transform->rotation));
        chain.matrix = chain.levels++ ? affine_mul(&chain.matrix, &local) : local;
        chain.reach = MAX(chain.reach, reach_of(&chain.matrix));
        chain.has_cause |= sim->tick == 1 && has_own_cause(sim, at);
        ledger->chains[ledger->places[at]] = chain;
        ledger->worked_out[ledger->places[at]] = sim->tick + 1;
    }
    return chain;
}

static bool check_finite(Sim *sim, uint32_t entity) {
    double sum = 0;
    for (size_t i = 0; i < 16; i++) {
        sum += sim->stage->matrices[entity].value[i];
    }
    if (!isfinite(sum) && is_news(sim, entity, NOT_FINITE)) {
        sim_raise(sim, broken(entity, "check the sizes of its velocity, position and scale"),
                  "expected a finite LocalToWorld, found NaN or infinity");
    }
    return isfinite(sum);
}

// As loaded, a LocalToWorld that is not its chain is one that the first tick would move.
static void report_off_chain(Sim *sim, uint32_t entity, const Chain *chain, const Affine *found) {
    if (sim->tick == 0 && sim->stage->blob->header->flags & BAKE_BLOB_UNITY_RULES) {
        sim->ledger->reported[entity] |= MOVED;
        sim_raise(sim,
                  (Fault){CODE_POSE_DRIFT, NULL, entity, difference(sim, found, &chain->matrix)},
                  "the unity rules dropped its shear, so the first tick moves it");
    } else if (is_news(sim, entity, OFF_CHAIN)) {
        sim_raise(sim, broken(entity, NULL), "LocalToWorld is not its chain: %s",
                  difference(sim, &chain->matrix, found));
    }
}

static void check_first_move(Sim *sim, uint32_t entity, Chain chain, const Affine *found) {
    const bake_matrix *baked = stage_part(sim->stage, entity, PART_MATRIX);
    chain.matrix = affine_from_floats(baked->value);
    chain.reach = MAX(chain.reach, reach_of(&chain.matrix));
    chain.matrix.origin = vec3_add(chain.matrix.origin, sim->shift);
    if (!agree(sim, &chain, found) && is_news(sim, entity, MOVED)) {
        sim_raise(sim, broken(entity, NULL), "the first tick moved it with no cause: %s",
                  difference(sim, &chain.matrix, found));
    }
}

static void check_movable(Sim *sim, uint32_t entity) {
    const Stage *stage = sim->stage;
    uint32_t parent = stage->entities[entity].parent;
    if (parent != NONE && !stage_exists(stage, parent) && is_news(sim, entity, DANGLING)) {
        sim_raise(sim, broken(entity, NULL), "expected its Parent \"%s\" to exist, found it gone",
                  stage_name(sim->stage, parent));
    }
    if (!check_finite(sim, entity) || !has_chain(stage, entity)) {
        return;
    }
    Chain chain = chain_of(sim, entity);
    Affine found = matrix_of(sim, entity);
    if (!agree(sim, &chain, &found)) {
        report_off_chain(sim, entity, &chain, &found);
    } else if (sim->tick == 1 && !chain.has_cause) {
        check_first_move(sim, entity, chain, &found);
    }
}

static void check_stills(Sim *sim) {
    Ledger *ledger = sim->ledger;
    Vec3 delta = vec3_sub(sim->shift, ledger->shift);
    bool shifted = vec3_reach(delta) > 0;
    ledger->shift = sim->shift;
    for (size_t i = 0; i < ledger->stills.count; i++) {
        Still *still = &ledger->stills.items[i];
        const Entity *it = &sim->stage->entities[still->entity];
        const bake_matrix *now = &sim->stage->matrices[still->entity];
        if (ledger->known[i] && !shifted &&
            memcmp((const char *)now, (const char *)&still->matrix, sizeof *now) == 0) {
            continue;
        }
        // A spawn puts it anywhere, even on the tick on which its namesake went.
        bool is_new = !ledger->known[i] ||
                      (it->instance != NONE &&
                       sim->stage->instances.items[it->instance].spawned_at == sim->tick);
        Chain expected = {affine_from_floats(still->matrix.value), 0, 1, false};
        expected.reach = reach_of(&expected.matrix) + vec3_reach(delta);
        expected.matrix.origin = vec3_add(expected.matrix.origin, delta);
        Affine found = matrix_of(sim, still->entity);
        if (stage_is_active(sim->stage, still->entity) && check_finite(sim, still->entity) &&
            !is_new && !agree(sim, &expected, &found) && is_news(sim, still->entity, MOVED)) {
            sim_raise(sim, broken(still->entity, NULL), "it moved with no LocalTransform: %s",
                      difference(sim, &expected.matrix, &found));
        }
        // Short of a shift it is held to where it began, so that it cannot creep.
        still->matrix = is_new || shifted ? *now : still->matrix;
        ledger->known[i] = true;
    }
}

static void check_attached_pose(Sim *sim, const Rider *rider) {
    const Stage *stage = sim->stage;
    const Promise *promise = &rider->promise;
    uint32_t entity = rider->entity;
    Affine container = matrix_of(sim, promise->container);
    Affine found = matrix_of(sim, entity);
    Chain own = chain_of(sim, entity);
    Chain expected = chain_of(sim, promise->container);
    expected.reach = MAX(expected.reach, own.reach);
    expected.levels += own.levels;
    expected.matrix = (Affine){found.basis, affine_apply(&container, promise->pose.position)};
    if (has_chain(stage, entity) && stage->entities[entity].parent == NONE) {
        Quat rotation = quat_mul(quat_from_basis(&container.basis), promise->pose.rotation);
        expected.matrix = compose(stage, entity, expected.matrix.origin, rotation);
    }
    if (!agree(sim, &expected, &found) && is_news(sim, entity, ADRIFT)) {
        sim_raise(sim,
                  broken(entity, stage_has(stage, entity, PART_LOCAL)
                                     ? NULL
                                     : "it has no LocalTransform, so it cannot follow"),
                  "it is not at its attached pose in \"%s\": %s",
                  stage_name(sim->stage, promise->container),
                  difference(sim, &expected.matrix, &found));
    }
}

static void check_rider(Sim *sim, const Rider *rider) {
    Stage *stage = sim->stage;
    uint32_t owners = 0;
    for (uint32_t process = 0; process < sim->replay->process_count; process++) {
        owners += network_channel(sim, rider)->copies[process].owns;
    }
    if (owners != 1 && is_news(sim, rider->entity, DISPUTED)) {
        sim_raise(sim, broken(rider->entity, NULL), "expected one authority, found %u", owners);
    }
    uint32_t promised = rider->promise.container;
    uint32_t actual = rider->hold.attached ? rider_entity(rider->hold.container) : NONE;
    if (promised != actual) {
        if (is_news(sim, rider->entity, ADRIFT)) {
            sim_raise(sim, broken(rider->entity, NULL),
                      "expected it attached to %s, found it attached to %s",
                      stage_name(stage, promised), stage_name(stage, actual));
        }
    } else if (promised != NONE && sim->tick > 0 && stage_is_active(stage, promised) &&
               !stage_has(stage, rider->entity, PART_CUSTOM)) {
        check_attached_pose(sim, rider);
    }
}

void verify_tick(Sim *sim) {
    const Stage *stage = sim->stage;
    if (!sim->ledger) {
        sim->ledger = ledger_create(sim);
    }
    for (size_t i = 0; i < stage->movable.count; i++) {
        if (stage_is_active(stage, stage->movable.items[i])) {
            check_movable(sim, stage->movable.items[i]);
        }
    }
    check_stills(sim);
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        if (stage_is_active(stage, sim->riders[i].entity)) {
            check_rider(sim, &sim->riders[i]);
        }
    }
}
