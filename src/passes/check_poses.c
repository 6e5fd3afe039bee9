// CheckPoses: computes each pose from the rounded components, as a game's first tick will, and
// measures it against the authored one. No tick changes an immobile entity, so its error is just
// the rounding that CollapseToWorld has measured, which is always within the tolerance.
#include "passes/passes.h"
#include "runtime/transform.h"
#include "scene/pose_walk.h"
#include "json/print.h"

// An entity after the first tick.
typedef struct TickedPose {
    uint32_t entity;
    bool has_matrix;
    uint32_t levels; // of its chain of Parents, itself included
    double reach;    // the chain's largest coordinate
    bake_matrix matrix;
} TickedPose;

// One thread's state.
typedef struct PoseChecker {
    PoseWalk *walk;
    double worst;
    TickedPose by_depth[MAX_TREE_DEPTH + 1]; // the latest at each depth of the tree
} PoseChecker;

typedef struct PoseCheck {
    Heap *scratch;
    PoseChecker **checkers;
} PoseCheck;

// An entity's transform components, each null if it lacks it.
typedef struct Transforms {
    const bake_matrix *local_to_world, *post;
    const bake_local_transform *local;
    uint32_t parent;
} Transforms;

static Transforms transforms_of(const World *world, uint32_t entity) {
    const Table *table = world_table(world, entity);
    const void *found[CORE_STATIC] = {0};
    for (uint32_t i = 0; table && i < table->archetype->count; i++) {
        const Type *type = table->archetype->types[i];
        if (type->core_bit & TRANSFORM_BITS) {
            found[__builtin_ctz(type->core_bit)] =
                table->columns[i] + (size_t)world->slots[entity].row * type->size;
        }
    }
    const uint32_t *parent = found[CORE_PARENT];
    return (Transforms){found[CORE_LOCAL_TO_WORLD], found[CORE_POST_TRANSFORM_MATRIX],
                        found[CORE_LOCAL_TRANSFORM], parent ? *parent : NONE};
}

// Only a manual entity can have a Parent that is not above it in the tree.
static void check_manual_parents(PageVisit *visit, void *context) {
    const World *world = visit->world;
    (void)context;
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        if (world->outcomes[entity] != OUTCOME_MANUAL) {
            continue;
        }
        uint32_t at = transforms_of(world, entity).parent;
        for (int steps = 0; at != NONE && at != entity && steps < MAX_TREE_DEPTH; steps++) {
            at = transforms_of(world, at).parent;
        }
        if (at != NONE) {
            result_report(&visit->baking->result, visit->worker->diags, CODE_PARENT_CYCLE, entity,
                          "following Parent from here %s",
                          at == entity ? "leads back to it" : "does not end within 1024 steps")
                ->hint = "check the Parent that its baker adds";
        }
    }
}

// `above` is the entity's Parent, if that has been worked out already.
static void tick(const World *world, uint32_t entity, const TickedPose *above, TickedPose *result) {
    Transforms own = transforms_of(world, entity);
    const bake_matrix *baked = own.local_to_world;
    const bake_local_transform *local = own.local;
    uint32_t parent = local ? own.parent : NONE;
    TickedPose found;
    if (parent != NONE && (!above || above->entity != parent)) {
        tick(world, parent, NULL, &found);
        above = &found;
    }
    result->entity = entity;
    result->has_matrix = baked != NULL;
    result->levels = parent == NONE ? 1 : above->levels + 1;
    result->reach = parent == NONE ? 0 : above->reach;
    if (!baked) {
        return;
    }
    if (!local || (parent != NONE && !above->has_matrix)) {
        result->matrix = *baked;
    } else {
        result->matrix =
            transform_to_world(parent == NONE ? NULL : &above->matrix, local, own.post);
    }
    float reach[4] = {0};
    for (size_t i = 0; i < 16; i++) {
        reach[i % 4] = MAX(reach[i % 4], fabsf(baked->value[i]));
    }
    result->reach = MAX(result->reach, vec3_reach((Vec3){reach[0], reach[1], reach[2]}));
}

static void report_drift(const PageVisit *visit, uint32_t entity, double error, double tolerance) {
    Diags *diags = visit->worker->diags;
    if (!isfinite(error)) {
        result_report(&visit->baking->result, diags, CODE_BAD_POSE, entity,
                      "its pose after the first tick is beyond what a float holds")
            ->hint = "check the scales above it";
        return;
    }
    result_report(&visit->baking->result, diags, CODE_POSE_DRIFT, entity,
                  "the first tick moves the object from where it was authored");
    diag_hint(diags, "it is off by %s m, and the tolerance is %s m%s",
              number_brief(diags->arena, error), number_brief(diags->arena, tolerance),
              visit->baking->result.rules == RULES_UNITY
                  ? "; the unity rules drop shear"
                  : "; NonUniformScale keeps a nearly uniform scale exact");
}

static void check_page(PageVisit *visit, void *context) {
    const PoseCheck *check = context;
    const World *world = visit->world;
    PoseChecker *checker = check->checkers[visit->worker->thread];
    if (!checker) {
        checker = check->checkers[visit->worker->thread] = HEAP_NEW(check->scratch, PoseChecker, 1);
        checker->walk =
            pose_walk_create(visit->baking->scene, &world->tree, world->objects, check->scratch);
        for (size_t i = 0; i < COUNT_OF(checker->by_depth); i++) {
            checker->by_depth[i].entity = NONE;
        }
    }
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        if (world->outcomes[entity] < OUTCOME_ROOT) {
            continue;
        }
        pose_walk_prefetch(checker->walk, entity);
        const PoseLevel *level = pose_walk_to(checker->walk, entity);
        assert(checker->walk->depth >= 1 && checker->walk->depth <= COUNT_OF(checker->by_depth));
        TickedPose *ticked = &checker->by_depth[checker->walk->depth - 1];
        tick(world, entity, checker->walk->depth > 1 ? ticked - 1 : NULL, ticked);
        if (!ticked->has_matrix) {
            continue; // an error has been reported for it
        }
        Affine after = affine_from_floats(ticked->matrix.value);
        double error = affine_distance(&after, &level->world);
        if (!(error <= visit->baking->result.pose_tolerance)) {
            double tolerance =
                pose_tolerance(visit->baking->result.pose_tolerance, ticked->reach, ticked->levels);
            if (!(error <= tolerance)) {
                report_drift(visit, entity, error, tolerance);
            }
        }
        checker->worst = MAX(error, checker->worst);
    }
}

void check_poses(bake_system *system, void *user) {
    Baking *baking = system->baking;
    size_t faults_before = baking->workers->diags->list.count;
    (void)user;
    system_visit(system, check_manual_parents, NULL);
    if (baking->workers->diags->list.count > faults_before) {
        return;
    }
    unsigned threads = pool_size(baking->workers->pool);
    PoseCheck check = {heap_create(baking->workers->heap), NULL};
    check.checkers = HEAP_NEW(check.scratch, PoseChecker *, threads);
    system_visit(system, check_page, &check);
    for (unsigned i = 0; i < threads; i++) {
        baking->result.max_pose_error =
            MAX(baking->result.max_pose_error, check.checkers[i] ? check.checkers[i]->worst : 0);
    }
    heap_destroy(check.scratch);
}
