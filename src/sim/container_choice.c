// Choosing the container that each loose occupant is in.
#include "sim/container_index.h"

// A relative tolerance. Rounding must not decide which of two equal boxes is larger.
#define SAME_VOLUME 1e-5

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

// Whether hysteresis keeps an occupant at `at` in its container. It still enters a smaller one.
static bool stays_in_container(Sim *sim, const Occupant *occupant, Vec3 at, const Occupant *best) {
    const Occupant *current = occupant->state.container;
    return current && current != best && sim->replay->hysteresis > 0 &&
           entity_is_active(sim->world, current->entity) &&
           !(best && is_smaller(best->as_container, current->as_container)) &&
           box_contains(current->as_container, at, sim->replay->hysteresis) &&
           !container_refusal(sim, occupant, current);
}

// An immobile container, such as a building, is never in a moving one that passes over it.
static bool may_be_in_moving(const Sim *sim, const Occupant *occupant) {
    return !occupant->as_container || entity_can_move(sim->world, occupant->entity);
}

// The indices of the containers that hold the point `at`, and that the occupant may be in.
static const Indices *find_candidates(Sim *sim, const Occupant *occupant, Vec3 at) {
    Indices *found = container_index_search(sim, at, may_be_in_moving(sim, occupant));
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
// Then no container need beat all the others, and their order decides which is best.
static bool beats_all(const Sim *sim, const Occupant *best, const Indices *candidates) {
    bool beats = true;
    for (size_t i = 0; i < candidates->count; i++) {
        beats &= !is_better(sim, &sim->occupants[candidates->items[i]], best);
    }
    return beats;
}

static Occupant *choose_by_place(Sim *sim, const Occupant *occupant, Vec3 at) {
    const Indices *candidates = find_candidates(sim, occupant, at);
    Occupant *best = best_of(sim, candidates);
    if (!beats_all(sim, best, candidates) && container_index_drop_amended(sim)) {
        return best_of(sim, find_candidates(sim, occupant, at));
    }
    return best;
}

// Whether find_candidates would list a container that the occupant fits in. Nothing carries the
// container that it is in, so that takes no search.
static bool is_candidate(Sim *sim, const Occupant *occupant, Vec3 at, const Occupant *container) {
    return (may_be_in_moving(sim, occupant) || !entity_can_move(sim->world, container->entity)) &&
           container_bounds_hold(container->as_container, at) &&
           box_contains(container->as_container, at, 0) &&
           (container == occupant->state.container ||
            !occupant_carries(sim, occupant->entity, container->entity, true));
}

// The position of the first container that the occupant fits in.
static size_t first_fit(const VolumeOrder *order, const Occupant *occupant) {
    size_t first = 0;
    for (size_t end = order->containers.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (fits_in(occupant, order->containers.items[middle])) {
            end = middle;
        } else {
            first = middle + 1;
        }
    }
    return first;
}

// Makes the choice of choose_by_place, from the smallest candidates alone. False if it cannot.
static bool choose_by_volume(Sim *sim, const Occupant *occupant, Vec3 at, Occupant **best) {
    VolumeOrder *order = container_index_by_volume(sim);
    if (!order) {
        return false;
    }
    Indices *candidates = &order->candidates;
    const Occupant *largest = NULL;
    candidates->count = 0;
    for (size_t i = first_fit(order, occupant); i < order->containers.count; i++) {
        const Occupant *container = order->containers.items[i];
        if (largest && is_smaller(largest->as_container, container->as_container)) {
            break;
        }
        if (order->steps_left == 0) {
            return false;
        }
        order->steps_left--;
        if (is_candidate(sim, occupant, at, container)) {
            array_push(sim->heap, candidates, occupant_index(sim, container));
            largest = container;
        }
    }
    *best = best_of(sim, candidates);
    return beats_all(sim, *best, candidates);
}

void container_assign(Sim *sim, Occupant *occupant) {
    if (occupant->state.attached || !entity_is_active(sim->world, occupant->entity)) {
        return;
    }
    Vec3 at = entity_pose(sim->world, occupant->entity).origin;
    Occupant *best = NULL;
    if (!choose_by_volume(sim, occupant, at, &best)) {
        best = choose_by_place(sim, occupant, at);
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
