// Measuring the containers, and what an occupant takes from those that it is in.
#include "sim/container_index.h"

// A relative tolerance. Rounding must not shut out a point on a face.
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

void container_note_nesting(Sim *sim, const Occupant *occupant) {
    sim->nesting_revision += occupant && occupant->as_container;
}

void container_reset(Sim *sim, Occupant *occupant) {
    if (occupant && occupant->as_container) {
        measure_container(sim, occupant);
        ContainerBox *box = occupant->as_container;
        box->before = box->tick_start = box->now;
        container_index_note(sim, occupant);
        container_note_nesting(sim, occupant);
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
    container_index_note_all(sim);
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
    container_index_note_all(sim);
}

double container_distance(const ContainerBox *box, Vec3 point) {
    Vec3 offset = vec3_abs(vec3_sub(point, vec3_of(box->component->center)));
    Vec3 half = vec3_scale(vec3_abs(vec3_of(box->component->size)), 0.5 + ON_A_FACE);
    Vec3 beyond = {MAX(offset.x - half.x, 0), MAX(offset.y - half.y, 0), MAX(offset.z - half.z, 0)};
    return isfinite(vec3_length(point)) ? vec3_length(mat3_apply(&box->now.basis, beyond))
                                        : INFINITY;
}

void container_enter(Sim *sim, Occupant *occupant, Occupant *container) {
    assert(!container || container->as_container);
    assert(container != occupant);
    if (occupant->state.container != container) {
        occupant->state.container = container;
        groups_move(sim->heap, &sim->contents, occupant_index(sim, occupant),
                    occupant_index(sim, container));
        changes_note(sim, occupant->entity);
        container_note_nesting(sim, occupant);
        sim_event(sim, (SimEvent){.kind = EVENT_CONTAINER,
                                  .entity = occupant->entity,
                                  .process = NONE,
                                  .value = occupant_entity(container)});
    }
}

// Sets the `inner_space` and `owner` of a container and of those around it, unless they are known.
static const ContainerBox *resolve_nesting(Sim *sim, Occupant *container) {
    Indices *path = &sim->nesting_path;
    const Occupant *outer = container;
    for (; outer && outer->as_container->resolved_at != sim->nesting_revision;
         outer = outer->state.container) {
        array_push(sim->heap, path, occupant_index(sim, outer));
    }
    while (path->count) {
        Occupant *inner = &sim->occupants[path->items[--path->count]];
        ContainerBox *box = inner->as_container;
        bool is_space = occupant_is_frame(inner) && entity_is_active(sim->world, inner->entity);
        box->inner_space = is_space ? inner : outer ? outer->as_container->inner_space : NULL;
        box->owner = box->worker != NONE ? box->worker : outer ? outer->as_container->owner : 0;
        box->resolved_at = sim->nesting_revision;
        outer = inner;
    }
    return container->as_container;
}

#ifndef NDEBUG
static bool nesting_is_current(const Sim *sim, const Occupant *container) {
    const Occupant *space = container;
    const Occupant *owned = container;
    while (space && !(occupant_is_frame(space) && entity_is_active(sim->world, space->entity))) {
        space = space->state.container;
    }
    while (owned && owned->as_container->worker == NONE) {
        owned = owned->state.container;
    }
    return container->as_container->inner_space == space &&
           container->as_container->owner == (owned ? owned->as_container->worker : 0);
}
#endif

Occupant *space_of_contents(Sim *sim, Occupant *container) {
    Occupant *space = container ? resolve_nesting(sim, container)->inner_space : NULL;
    assert(!container || nesting_is_current(sim, container));
    return space;
}

uint32_t container_authority(Sim *sim, const Occupant *occupant) {
    if (!occupant->state.container) {
        return occupant->as_container && occupant->as_container->worker != NONE
                   ? occupant->as_container->worker
                   : occupant->authority;
    }
    uint32_t owner = resolve_nesting(sim, occupant->state.container)->owner;
    assert(nesting_is_current(sim, occupant->state.container));
    return owner;
}
