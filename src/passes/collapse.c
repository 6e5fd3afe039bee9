// CollapseToWorld: gives each entity the transform components of its outcome. Whatever has no
// Parent gets its pose in world space, so that its ancestors are not needed.
#include "passes/passes.h"
#include "scene/pose_walk.h"

#define UNITY_UNIFORM_WITHIN 0.001

// One page's values, worked out before it is known which tables they go to. One for each thread.
typedef struct PageTransforms {
    PoseWalk *walk;
    double worst_squared; // the largest error that rounding gave an immobile entity
    bake_matrix local_to_world[PAGE_ENTITIES], post[PAGE_ENTITIES];
    bake_local_transform local[PAGE_ENTITIES];
} PageTransforms;

typedef struct Collapse {
    Heap *scratch;
    PageTransforms **transforms;
    const Type *types[TRANSFORM_BITS + 1][CORE_STATIC];
    ArchetypeChange changes[TRANSFORM_BITS + 1]; // by the CORE_BITs to add
} Collapse;

static bool is_uniform(const Mat3 *s, double *scale) {
    *scale = s->x.x == s->y.y && s->y.y == s->z.z ? s->x.x : (s->x.x + s->y.y + s->z.z) / 3;
    Mat3 rest = {{s->x.x - *scale, s->x.y, s->x.z},
                 {s->y.x, s->y.y - *scale, s->y.z},
                 {s->z.x, s->z.y, s->z.z - *scale}};
    double allowed = UNIFORM_WITHIN * fabs(*scale);
    return vec3_reach(rest.x) <= allowed && vec3_reach(rest.y) <= allowed &&
           vec3_reach(rest.z) <= allowed;
}

// As is_uniform, by Unity's looser test. It also drops the shear from `s`.
static bool is_uniform_to_unity(Mat3 *s, double *scale) {
    Vec3 d = {s->x.x, s->y.y, s->z.z};
    *s = mat3_diagonal(d);
    *scale = d.x;
    bool one_sign = (d.x < 0) == (d.y < 0) && (d.y < 0) == (d.z < 0);
    return one_sign && vec3_reach((Vec3){d.x - d.y, d.y - d.z, d.z - d.x}) <= UNITY_UNIFORM_WITHIN;
}

static bool is_finite(const bake_matrix *matrix) {
    float zero[4] = {0};
    for (size_t i = 0; i < 16; i++) {
        zero[i % 4] += matrix->value[i] * 0;
    }
    return (zero[0] + zero[1]) + (zero[2] + zero[3]) == 0;
}

// Works out LocalTransform, and returns whether a PostTransformMatrix is needed beside it.
static bool split_pose(const PageVisit *visit, PageTransforms *transforms, const PoseLevel *level,
                       uint32_t entity) {
    const Node *node = level->node;
    bool is_child = visit->world->outcomes[entity] == OUTCOME_CHILD;
    const Mat3 *matrix = is_child ? node_extra(node)->matrix : &level->world.basis;
    Quat rotation =
        is_child ? quat_normalize(node->rotation) : pose_walk_rotation(transforms->walk);
    double scale = 1;
    bool needs_post = visit->world->usage[entity] & USAGE_NON_UNIFORM_SCALE;
    if (matrix || node->scale || needs_post) {
        Affine stretch = {matrix ? mat3_stretch(rotation, matrix) : mat3_diagonal(node_scale(node)),
                          {0, 0, 0}};
        bool drops_shear = visit->baking->result.rules == RULES_UNITY &&
                           !(visit->world->usage[entity] & USAGE_PHYSICS_BODY);
        needs_post |= !(drops_shear ? is_uniform_to_unity(&stretch.basis, &scale)
                                    : is_uniform(&stretch.basis, &scale));
        affine_to_floats(&stretch, transforms->post[entity - visit->first].value);
    }
    bake_local_transform *local = &transforms->local[entity - visit->first];
    vec3_to_floats(is_child ? node->position : level->world.origin, local->position);
    quat_to_floats(rotation, local->rotation);
    local->scale = needs_post ? 1 : (float)scale + 0.0F;
    return needs_post;
}

// Works out the entity's transform components, and returns the CORE_BITs of its components.
static unsigned compute_transforms(const PageVisit *visit, PageTransforms *transforms,
                                   uint32_t entity) {
    const World *world = visit->world;
    assert(entity >= visit->first && entity < visit->end);
    uint32_t index = entity - visit->first;
    Outcome outcome = world->outcomes[entity];
    const PoseLevel *level = pose_walk_to(transforms->walk, entity);
    affine_to_floats(&level->world, transforms->local_to_world[index].value);
    bool finite = is_finite(&transforms->local_to_world[index]);
    unsigned bits = outcome_transforms(outcome);
    if (outcome == OUTCOME_IMMOBILE && finite) {
        Affine rounded = affine_from_floats(transforms->local_to_world[index].value);
        double error = affine_distance_squared(&rounded, &level->world);
        transforms->worst_squared = MAX(transforms->worst_squared, error);
    }
    bool keeps_scale = visit->baking->result.rules == RULES_UNITY &&
                       (world->usage[entity] & USAGE_NON_UNIFORM_SCALE) &&
                       !(world->tags[entity] & CORE_BIT(CORE_STATIC));
    if (finite && (outcome >= OUTCOME_ROOT || keeps_scale)) {
        bits |=
            split_pose(visit, transforms, level, entity) ? CORE_BIT(CORE_POST_TRANSFORM_MATRIX) : 0;
        finite = bits & CORE_BIT(CORE_POST_TRANSFORM_MATRIX)
                     ? is_finite(&transforms->post[index])
                     : isfinite(transforms->local[index].scale);
    }
    if (!finite) {
        result_report(&visit->baking->result, visit->worker->diags, CODE_BAD_POSE, entity,
                      "its pose in the world is beyond what a float holds")
            ->hint = "check the scales above it";
    }
    return finite ? bits : 0;
}

static void store_transforms(const PageVisit *visit, const PageTransforms *transforms,
                             const Table *table) {
    const Type *const *core = visit->world->schema->core;
    bake_matrix *local_to_world = table_column(table, core[CORE_LOCAL_TO_WORLD]);
    bake_local_transform *local = table_column(table, core[CORE_LOCAL_TRANSFORM]);
    bake_matrix *post = table_column(table, core[CORE_POST_TRANSFORM_MATRIX]);
    uint32_t *parents = table_column(table, core[CORE_PARENT]);
    for (uint32_t row = 0; local_to_world && row < table->count; row++) {
        uint32_t index = table->entities[row] - visit->first;
        if (!visit->choices[index]) {
            continue; // a manual entity keeps its own
        }
        local_to_world[row] = transforms->local_to_world[index];
        if (local) {
            local[row] = transforms->local[index];
        }
        if (post) {
            post[row] = transforms->post[index];
        }
        if (parents) {
            parents[row] = visit->world->tree.parents[table->entities[row]];
        }
    }
}

static void collapse_page(PageVisit *visit, void *context) {
    const Collapse *collapse = context;
    const World *world = visit->world;
    PageTransforms **transforms = &collapse->transforms[visit->worker->thread];
    if (!*transforms) {
        *transforms = heap_alloc(collapse->scratch, sizeof **transforms);
        (*transforms)->worst_squared = 0;
        (*transforms)->walk =
            pose_walk_create(visit->baking->scene, &world->tree, world->objects, collapse->scratch);
    }
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        pose_walk_prefetch((*transforms)->walk, entity);
        if (world->outcomes[entity] >= OUTCOME_IMMOBILE) {
            visit->choices[entity - visit->first] =
                (uint8_t)compute_transforms(visit, *transforms, entity);
        }
    }
    visit_change(visit, collapse->changes);
    for (uint32_t i = 0; i < world->pages[visit->page].table_count; i++) {
        store_transforms(visit, *transforms, &world->pages[visit->page].tables[i]);
    }
}

void collapse_to_world(bake_system *system, void *user) {
    Baking *baking = system->baking;
    Collapse collapse = {.scratch = heap_create(baking->workers->heap)};
    (void)user;
    collapse.transforms =
        HEAP_NEW(collapse.scratch, PageTransforms *, pool_size(baking->workers->pool));
    for (unsigned bits = 1; bits <= TRANSFORM_BITS; bits++) {
        ArchetypeChange *change = &collapse.changes[bits];
        *change = (ArchetypeChange){.add.types = collapse.types[bits], .filled_by_caller = true};
        for (CoreType core = 0; core < CORE_STATIC; core++) {
            if (bits & CORE_BIT(core)) {
                collapse.types[bits][change->add.count++] = baking->world.schema->core[core];
            }
        }
    }
    system_visit(system, collapse_page, &collapse);
    for (unsigned i = 0; i < pool_size(baking->workers->pool); i++) {
        double worst = collapse.transforms[i] ? sqrt(collapse.transforms[i]->worst_squared) : 0;
        baking->result.max_pose_error = MAX(baking->result.max_pose_error, worst);
    }
    heap_destroy(collapse.scratch);
}
