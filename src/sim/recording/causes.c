// Naming the bug behind a wrong LocalToWorld. Each usual bug gives a matrix that can be worked out,
// and the one that comes nearest to the game's is named, if it comes near enough.
#include "sim/recording/recording.h"

// A bug must explain all but this much of the error, or it could fit by chance.
#define MAX_UNEXPLAINED 0.25
// Of two bugs that fit this nearly equally well, the one that was tried first is named.
#define SAME_FIT 1e-6

static const char transposed[] =
    "the matrix is transposed: LocalToWorld is column-major, with the position in numbers 12 to 14";
static const char written_alone[] =
    "LocalToWorld was written alone: write LocalTransform, and let the transform system follow";

typedef struct CauseSearch {
    Affine found;
    double distance; // of the best so far, or the most that one may have
    const char *cause;
} CauseSearch;

static void consider(CauseSearch *search, Affine would_give, const char *cause) {
    double distance = affine_distance(&would_give, &search->found);
    if (distance < search->distance - (search->cause ? SAME_FIT : 0)) {
        search->distance = distance;
        search->cause = cause;
    }
}

static Affine matrix_now(const Sim *sim, uint32_t entity) {
    return entity == NONE ? AFFINE_IDENTITY : entity_matrix(sim->world, entity);
}

// What the entity was before this tick's line. Null if that line does not have it.
static const RecordedEntity *earlier_state(const Sim *sim, uint32_t entity) {
    const RecordedEntity *recorded =
        entity == NONE ? NULL : &sim->recording->entities.items[entity];
    return recorded && recorded->changed_at == sim->tick ? recorded : NULL;
}

static Affine matrix_before(const Sim *sim, uint32_t entity) {
    const RecordedEntity *earlier = earlier_state(sim, entity);
    return earlier ? affine_from_floats(earlier->earlier_matrix.value) : matrix_now(sim, entity);
}

static Affine product(Affine a, Affine b, Affine c) {
    Affine right = affine_mul(&b, &c);
    return affine_mul(&a, &right);
}

static Affine local_of(const bake_local_transform *local) {
    return affine_of_pose((Rigid){vec3_of(local->position), quat_of(local->rotation)},
                          local->scale);
}

// The entity's chain, from the LocalTransforms of the tick before.
static Affine chain_before(const Sim *sim, uint32_t entity) {
    const SimWorld *world = sim->world;
    Affine chain = AFFINE_IDENTITY;
    for (; entity != NONE && entity_matrix_is_derived(world, entity);
         entity = world->entities[entity].parent) {
        const RecordedEntity *earlier = earlier_state(sim, entity);
        chain = product(local_of(earlier ? &earlier->earlier_local : &world->locals[entity]),
                        entity_post_matrix(world, entity), chain);
    }
    return product(matrix_before(sim, entity), chain, AFFINE_IDENTITY);
}

static CauseSearch start_search(const Sim *sim, uint32_t entity, const Affine *expected,
                                double tolerance) {
    Affine found = matrix_now(sim, entity);
    return (CauseSearch){found, MIN(tolerance, MAX_UNEXPLAINED * affine_distance(expected, &found)),
                         NULL};
}

static bool is_transpose_of(const float *m, const Affine *expected, double tolerance) {
    Affine rows = {{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}},
                   {m[3], m[7], m[11]}};
    return affine_distance(&rows, expected) <= tolerance &&
           vec3_reach(vec3_of(m + 12)) <= tolerance;
}

static void consider_chain_bugs(Sim *sim, CauseSearch *search, uint32_t entity) {
    const SimWorld *world = sim->world;
    uint32_t parent = world->entities[entity].parent;
    Affine above = matrix_now(sim, parent);
    Affine local = local_of(&world->locals[entity]);
    Affine post = entity_post_matrix(world, entity);
    consider(
        search, product(matrix_before(sim, parent), local, post),
        "one tick of lag: it was made from its parent's LocalToWorld of the tick before, so update parents before their children");
    consider(
        search, chain_before(sim, entity),
        "one tick of lag: it is where the tick before put it, so run the transform system after everything that moves");
    consider(
        search, product(above, local, AFFINE_IDENTITY),
        "its PostTransformMatrix was left out: LocalToWorld is parent * LocalTransform * PostTransformMatrix");
    static const char wrong_order[] =
        "the order of multiplication is wrong: LocalToWorld is parent * translation * rotation * scale * PostTransformMatrix";
    Affine turned_last = {local.basis, mat3_apply(&local.basis, local.origin)};
    consider(search, product(local, post, above), wrong_order);
    consider(search, product(post, local, above), wrong_order);
    consider(search, product(local, above, post), wrong_order);
    consider(search, product(above, post, local), wrong_order);
    consider(search, product(above, turned_last, post), wrong_order);
}

const char *cause_off_chain(Sim *sim, uint32_t entity, const Affine *expected, double tolerance) {
    const SimWorld *world = sim->world;
    const RecordedEntity *earlier = earlier_state(sim, entity);
    if (is_transpose_of(world->matrices[entity].value, expected, tolerance)) {
        return transposed;
    }
    CauseSearch search = start_search(sim, entity, expected, tolerance);
    bool moves = entity_has(world, entity, SIM_LOCAL_TRANSFORM);
    if (moves) {
        consider_chain_bugs(sim, &search, entity);
    }
    consider(&search, (Affine){mat3_transpose(&expected->basis), expected->origin},
             "its rotation is transposed: the first three columns of LocalToWorld are its axes");
    if (search.cause || !earlier) {
        return search.cause;
    }
    Affine matrix = matrix_before(sim, entity);
    bool local_changed =
        moves && memcmp((const char *)&world->locals[entity], (const char *)&earlier->earlier_local,
                        sizeof earlier->earlier_local) != 0;
    return affine_distance(&matrix, &search.found) > 0 && !local_changed ? written_alone : NULL;
}

const char *cause_off_attachment(Sim *sim, uint32_t entity, const Affine *expected,
                                 double tolerance) {
    const Attachment *attachment = &sim->recording->entities.items[entity].attachment;
    CauseSearch search = start_search(sim, entity, expected, tolerance);
    Affine container = matrix_now(sim, attachment->container);
    Affine before = matrix_before(sim, attachment->container);
    Affine inverse;
    if (!affine_invert(&container, &inverse)) {
        return NULL;
    }
    Affine relative = affine_mul(&inverse, expected);
    consider(
        &search, affine_mul(&before, &relative),
        "one tick of lag: it is where its container's pose of the tick before puts it, so move it after its container");
    consider(&search, affine_mul(&relative, &container),
             "the order of multiplication is wrong: its pose is container * attached pose");
    return search.cause;
}
