// Measuring the containers, and finding which one each occupant is in.
#include "sim/sim.h"

// Relative tolerances. Rounding must not decide which of two equal boxes is larger, or shut out a
// point on a face.
#define SAME_VOLUME 1e-5
#define ON_A_FACE 1e-9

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
        container_trees_note(sim, occupant);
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
    container_trees_note_all(sim);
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
    container_trees_note_all(sim);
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

static bool fits_in(const Occupant *occupant, const Occupant *container) {
    return !occupant->as_container || is_smaller(occupant->as_container, container->as_container);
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
    if (!fits_in(occupant, container)) {
        return "a container can only be in a larger one";
    }
    return NULL;
}

void container_enter(Sim *sim, Occupant *occupant, Occupant *container) {
    assert(!container || container->as_container);
    assert(container != occupant);
    if (occupant->state.container != container) {
        occupant->state.container = container;
        groups_move(sim->heap, &sim->contents, occupant_index(sim, occupant),
                    occupant_index(sim, container));
        changes_note(sim, occupant->entity);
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

// The indices of the containers that hold the point `at`, and that the occupant may be in.
static const Indices *find_candidates(Sim *sim, const Occupant *occupant, Vec3 at) {
    // An immobile container, such as a building, is never in a moving one that passes over it.
    Indices *found = container_trees_search(
        sim, at, !occupant->as_container || entity_can_move(sim->world, occupant->entity));
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const Occupant *container = &sim->occupants[found->items[i]];
        if (fits_in(occupant, container) && box_contains(container->as_container, at, 0)) {
            found->items[kept++] = found->items[i];
        }
    }
    found->count = kept;
    occupants_drop_carried(sim, occupant->entity, found);
    return found;
}

static Occupant *best_of(const Sim *sim, const Indices *candidates) {
    Occupant *best = NULL;
    for (size_t i = 0; i < candidates->count; i++) {
        Occupant *candidate = &sim->occupants[candidates->items[i]];
        best = is_better(sim, candidate, best) ? candidate : best;
    }
    return best;
}

// Of three volumes, each may count as equal to the next though the first is smaller than the last.
// Then no container need beat all the others, and their order decides. That order must not depend
// on the steps that came before.
static Occupant *find_container(Sim *sim, const Occupant *occupant, Vec3 at) {
    const Indices *candidates = find_candidates(sim, occupant, at);
    Occupant *best = best_of(sim, candidates);
    for (size_t i = 0; i < candidates->count; i++) {
        const Occupant *other = &sim->occupants[candidates->items[i]];
        if (other != best && is_better(sim, other, best) && container_trees_drop_amended(sim)) {
            return best_of(sim, find_candidates(sim, occupant, at));
        }
    }
    return best;
}

void container_assign(Sim *sim, Occupant *occupant) {
    if (occupant->state.attached || !entity_is_active(sim->world, occupant->entity)) {
        return;
    }
    Vec3 at = entity_pose(sim->world, occupant->entity).origin;
    Occupant *best = find_container(sim, occupant, at);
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
