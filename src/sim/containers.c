// Measuring the containers, and finding which one each occupant is in.
#include "base/box_tree.h"
#include "sim/sim.h"

// Relative tolerances. Rounding must not decide which of two equal boxes is larger, or shut out a
// point on a face.
#define SAME_VOLUME 1e-5
#define ON_A_FACE 1e-9

// The bounds of the active containers, by occupant index. Each tree is rebuilt when it is stale.
typedef struct ContainerTrees {
    BoxTree immobile, moving;
    uint32_t static_revision; // of the world, when `immobile` was built
    bool moving_is_stale;
    Indices candidates; // scratch space for a query
} ContainerTrees;

static ContainerTrees *trees_of(Sim *sim) {
    if (!sim->container_trees) {
        sim->container_trees = HEAP_NEW(sim->heap, ContainerTrees, 1);
        sim->container_trees->immobile.heap = sim->container_trees->moving.heap = sim->heap;
        sim->container_trees->static_revision = sim->world->static_revision - 1;
    }
    return sim->container_trees;
}

void containers_invalidate(Sim *sim) {
    trees_of(sim)->moving_is_stale = true;
}

static void measure_container(Sim *sim, Occupant *occupant) {
    ContainerBox *box = occupant->as_container;
    const Mat3 *axes = &box->now.basis;
    Vec3 size = vec3_of(box->component->size);
    box->now = entity_pose(sim->world, occupant->entity);
    box->volume = fabs(size.x * size.y * size.z * vec3_dot(axes->x, vec3_cross(axes->y, axes->z)));
    if (!affine_invert(&box->now, &box->inverse)) {
        box->inverse = (Affine){.origin = {NAN, NAN, NAN}};
    }
}

void container_reset(Sim *sim, Occupant *occupant) {
    if (occupant && occupant->as_container) {
        measure_container(sim, occupant);
        ContainerBox *box = occupant->as_container;
        box->before = box->tick_start = box->now;
        containers_invalidate(sim);
    }
}

static bool is_moving_container(const Sim *sim, const Occupant *occupant) {
    return occupant->as_container && entity_can_move(sim->world, occupant->entity) &&
           entity_exists(sim->world, occupant->entity);
}

void containers_capture_start(Sim *sim) {
    for (EACH_OCCUPANT(occupant, sim)) {
        if (is_moving_container(sim, occupant)) {
            occupant->as_container->tick_start = entity_pose(sim->world, occupant->entity);
        }
    }
}

void containers_measure(Sim *sim) {
    for (EACH_OCCUPANT(occupant, sim)) {
        if (is_moving_container(sim, occupant)) {
            occupant->as_container->before = occupant->as_container->now;
            measure_container(sim, occupant);
        }
    }
    containers_invalidate(sim);
}

void containers_shift(Sim *sim, Vec3 delta) {
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        Occupant *occupant = &sim->occupants[i];
        ContainerBox *box = occupant->as_container;
        if (box) {
            box->now.origin = vec3_add(box->now.origin, delta);
            box->before.origin = vec3_add(box->before.origin, delta);
            box->tick_start.origin = vec3_add(box->tick_start.origin, delta);
        }
        if (!occupant->state.space) {
            occupant->state.pose.position = vec3_add(occupant->state.pose.position, delta);
        }
    }
    containers_invalidate(sim);
}

static void rebuild_tree(Sim *sim, BoxTree *tree, bool moving) {
    box_tree_clear(tree);
    for (EACH_INDEX(i, &sim->occupant_list.present)) {
        const Occupant *occupant = &sim->occupants[i];
        const ContainerBox *box = occupant->as_container;
        if (box && entity_can_move(sim->world, occupant->entity) == moving &&
            entity_is_active(sim->world, occupant->entity)) {
            Vec3 center = affine_apply(&box->now, vec3_of(box->component->center));
            Vec3 half = vec3_scale(vec3_of(box->component->size), 0.5);
            box_tree_add(tree, aabb_around(center, &box->now.basis, half, 1e-6), i);
        }
    }
    box_tree_build(tree);
}

static ContainerTrees *updated_trees(Sim *sim) {
    ContainerTrees *trees = trees_of(sim);
    if (trees->static_revision != sim->world->static_revision) {
        trees->static_revision = sim->world->static_revision;
        rebuild_tree(sim, &trees->immobile, false);
    }
    if (trees->moving_is_stale) {
        trees->moving_is_stale = false;
        rebuild_tree(sim, &trees->moving, true);
    }
    return trees;
}

double container_distance(const ContainerBox *box, Vec3 point) {
    Vec3 offset = vec3_abs(vec3_sub(point, vec3_of(box->component->center)));
    Vec3 half = vec3_scale(vec3_abs(vec3_of(box->component->size)), 0.5 + ON_A_FACE);
    Vec3 beyond = {MAX(offset.x - half.x, 0), MAX(offset.y - half.y, 0), MAX(offset.z - half.z, 0)};
    return isfinite(vec3_length(point)) ? vec3_length(mat3_apply(&box->now.basis, beyond))
                                        : INFINITY;
}

// Whether a point of the world is in the box, or no more than `margin` metres outside it.
static bool box_contains(const ContainerBox *box, Vec3 point, double margin) {
    Vec3 inside = mat3_apply(&box->inverse.basis, vec3_sub(point, box->now.origin));
    return !isnan(box->inverse.origin.x) && container_distance(box, inside) <= margin;
}

static bool is_smaller(const ContainerBox *a, const ContainerBox *b) {
    return a->volume < b->volume * (1 - SAME_VOLUME);
}

// The smallest container wins. Between equal ones, the first in authored order does.
static bool is_better(const Sim *sim, const Occupant *candidate, const Occupant *best) {
    return !best || is_smaller(candidate->as_container, best->as_container) ||
           (!is_smaller(best->as_container, candidate->as_container) &&
            entity_rank(sim->world, candidate->entity) < entity_rank(sim->world, best->entity));
}

const char *container_refusal(Sim *sim, const Occupant *occupant, const Occupant *container) {
    if (!container || !container->as_container) {
        return "that has no Container";
    }
    if (!entity_exists(sim->world, container->entity)) {
        return "that container is gone";
    }
    if (occupant_carries(sim, occupant->entity, container->entity, true)) {
        return "it carries that container itself";
    }
    if (occupant->as_container && !is_smaller(occupant->as_container, container->as_container)) {
        return "a container can only be in a larger one";
    }
    return NULL;
}

void container_enter(Sim *sim, Occupant *occupant, Occupant *container) {
    assert(!container || container->as_container);
    assert(container != occupant);
    if (occupant->state.container != container) {
        occupant->state.container = container;
        sim_event(sim, (SimEvent){.kind = EVENT_CONTAINER,
                                  .entity = occupant->entity,
                                  .process = NONE,
                                  .value = occupant_entity(container)});
    }
}

// Whether hysteresis keeps an occupant at `at` in its container. It still enters a smaller one.
static bool stays_in_container(Sim *sim, const Occupant *occupant, Vec3 at, const Occupant *best) {
    const Occupant *current = occupant->state.container;
    return current && current != best && sim->replay->hysteresis > 0 &&
           entity_is_active(sim->world, current->entity) &&
           !(best && is_smaller(best->as_container, current->as_container)) &&
           box_contains(current->as_container, at, sim->replay->hysteresis) &&
           !container_refusal(sim, occupant, current);
}

void container_assign(Sim *sim, Occupant *occupant) {
    if (occupant->state.attached || !entity_is_active(sim->world, occupant->entity)) {
        return;
    }
    ContainerTrees *trees = updated_trees(sim);
    Vec3 at = entity_pose(sim->world, occupant->entity).origin;
    Aabb point = {{at.x, at.y, at.z}, {at.x, at.y, at.z}};
    trees->candidates.count = 0;
    box_tree_query(&trees->immobile, &point, trees->immobile.heap, &trees->candidates);
    // An immobile container, such as a building, is never in a moving one that passes over it.
    if (!occupant->as_container || entity_can_move(sim->world, occupant->entity)) {
        box_tree_query(&trees->moving, &point, trees->moving.heap, &trees->candidates);
    }
    Occupant *best = NULL;
    for (size_t i = 0; i < trees->candidates.count; i++) {
        Occupant *candidate = &sim->occupants[trees->candidates.items[i]];
        if (box_contains(candidate->as_container, at, 0) && is_better(sim, candidate, best) &&
            !container_refusal(sim, occupant, candidate)) {
            best = candidate;
        }
    }
    container_enter(sim, occupant,
                    stays_in_container(sim, occupant, at, best) ? occupant->state.container : best);
}

void containers_assign(Sim *sim) {
    for (EACH_OCCUPANT(occupant, sim)) {
        container_assign(sim, occupant);
    }
    for (EACH_OCCUPANT(occupant, sim)) {
        if (entity_exists(sim->world, occupant->entity)) {
            occupant_update_space(sim, occupant);
        }
    }
}

uint32_t container_authority(const Occupant *occupant) {
    const Occupant *container = occupant->state.container;
    if (!container) {
        return occupant->as_container && occupant->as_container->worker != NONE
                   ? occupant->as_container->worker
                   : occupant->authority;
    }
    while (container && container->as_container->worker == NONE) {
        container = container->state.container;
    }
    return container ? container->as_container->worker : 0;
}
