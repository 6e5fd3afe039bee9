// CheckPoses: computes each pose from the rounded components, as a game's first tick will, and
// measures it against the authored one.
#include "base/transform.h"
#include "passes/passes.h"
#include "scene/pose_walk.h"
#include "json/print.h"

// An entity after the first tick.
typedef struct Ticked {
    uint32_t entity;
    bool has_matrix;
    uint32_t levels; // of its chain of Parents, itself included
    double reach;    // the chain's largest coordinate
    bake_matrix matrix;
} Ticked;

// For one thread.
typedef struct Checker {
    PoseWalk *walk;
    double worst;
    Ticked by_depth[MAX_TREE_DEPTH + 1]; // the latest at each depth of the tree
} Checker;

typedef struct PoseCheck {
    Heap *scratch;
    Checker **checkers;
} PoseCheck;

static const void *core_component(const World *world, uint32_t entity, Core core) {
    return world_core_bits(world, entity) & CORE_BIT(core)
               ? world_get(world, entity, world->schema->core[core])
               : NULL;
}

static uint32_t parent_of(const World *world, uint32_t entity) {
    const uint32_t *parent = core_component(world, entity, CORE_PARENT);
    return parent ? *parent : NONE;
}

// Only a manual entity can have a Parent that is not above it in the tree.
static void check_manual_parents(Visit *visit, void *context) {
    const World *world = visit->world;
    (void)context;
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        if (world->outcomes[entity] != OUTCOME_MANUAL) {
            continue;
        }
        uint32_t at = parent_of(world, entity);
        for (int steps = 0; at != NONE && at != entity && steps < MAX_TREE_DEPTH; steps++) {
            at = parent_of(world, at);
        }
        if (at != NONE) {
            baking_report(visit->baking, visit->worker->diags, CODE_PARENT_CYCLE, entity,
                          "following Parent from here %s",
                          at == entity ? "leads back to it" : "does not end within 1024 steps")
                ->hint = "check the Parent that its baker adds";
        }
    }
}

// `above` is the entity's Parent, if that has been worked out already.
static void tick(const World *world, uint32_t entity, const Ticked *above, Ticked *result) {
    const bake_matrix *baked = core_component(world, entity, CORE_LOCAL_TO_WORLD);
    const bake_local_transform *local = core_component(world, entity, CORE_LOCAL_TRANSFORM);
    uint32_t parent = local ? parent_of(world, entity) : NONE;
    Ticked found;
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
            transform_to_world(parent == NONE ? NULL : &above->matrix, local,
                               core_component(world, entity, CORE_POST_TRANSFORM_MATRIX));
    }
    float reach = 0;
    for (size_t i = 0; i < 16; i++) {
        reach = MAX(reach, fabsf(baked->value[i]));
    }
    result->reach = MAX(result->reach, reach);
}

static void report_drift(const Visit *visit, uint32_t entity, double error, double tolerance) {
    Diags *diags = visit->worker->diags;
    if (!isfinite(error)) {
        baking_report(visit->baking, diags, CODE_BAD_POSE, entity,
                      "its pose after the first tick is beyond what a float holds")
            ->hint = "check the scales above it";
        return;
    }
    baking_report(visit->baking, diags, CODE_POSE_DRIFT, entity,
                  "the first tick moves the object from where it was authored");
    diag_hint(diags, "it is off by %s m, and the tolerance is %s m%s",
              number_brief(diags->arena, error), number_brief(diags->arena, tolerance),
              visit->baking->rules == RULES_UNITY ? "; the unity rules drop shear" : "");
}

static void check_page(Visit *visit, void *context) {
    const PoseCheck *check = context;
    const World *world = visit->world;
    Checker *checker = check->checkers[visit->worker->thread];
    if (!checker) {
        checker = check->checkers[visit->worker->thread] = HEAP_NEW(check->scratch, Checker, 1);
        checker->walk =
            pose_walk_create(visit->baking->scene, &world->tree, world->objects, check->scratch);
        for (size_t i = 0; i < COUNT_OF(checker->by_depth); i++) {
            checker->by_depth[i].entity = NONE;
        }
    }
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        if (world->outcomes[entity] < OUTCOME_IMMOBILE) {
            continue;
        }
        const PoseLevel *level = pose_walk_to(checker->walk, entity);
        Ticked *ticked = &checker->by_depth[checker->walk->depth - 1];
        tick(world, entity, checker->walk->depth > 1 ? ticked - 1 : NULL, ticked);
        if (!ticked->has_matrix) {
            continue; // it has an error already
        }
        Affine after = affine_from_floats(ticked->matrix.value);
        double error = affine_distance(&after, &level->world);
        if (!(error <= visit->baking->pose_tolerance)) {
            double tolerance =
                pose_tolerance(visit->baking->pose_tolerance, ticked->reach, ticked->levels);
            if (!(error <= tolerance)) {
                report_drift(visit, entity, error, tolerance);
            }
        }
        checker->worst = MAX(error, checker->worst);
    }
}

void check_poses(bake_system *system, void *user) {
    Baking *baking = system->baking;
    size_t faults_before = baking->crew->diags->list.count;
    (void)user;
    system_visit(system, check_manual_parents, NULL);
    if (baking->crew->diags->list.count > faults_before) {
        return;
    }
    unsigned threads = pool_size(baking->crew->pool);
    PoseCheck check = {heap_create(baking->crew->heap), NULL};
    check.checkers = HEAP_NEW(check.scratch, Checker *, threads);
    system_visit(system, check_page, &check);
    for (unsigned i = 0; i < threads; i++) {
        baking->max_pose_error =
            MAX(baking->max_pose_error, check.checkers[i] ? check.checkers[i]->worst : 0);
    }
    heap_destroy(check.scratch);
}
