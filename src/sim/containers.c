// Which container each rider is in.
#include "sim/box_tree.h"
#include "sim/sim.h"

// Rounding must not decide which of two equal boxes is larger, or shut out a point on a face.
#define SAME_VOLUME 1e-5
#define ON_A_FACE 1e-9

typedef struct Containers {
    BoxTree still, moving;
    uint32_t scenery_revision; // that `still` is for
    bool moving_is_stale;
    Indices candidates;
} Containers;

static Containers *containers_of(Sim *sim) {
    if (!sim->containers) {
        sim->containers = HEAP_NEW(sim->heap, Containers, 1);
        sim->containers->still.heap = sim->containers->moving.heap = sim->heap;
        sim->containers->scenery_revision = sim->stage->scenery_revision - 1;
    }
    return sim->containers;
}

void containers_invalidate(Sim *sim) {
    containers_of(sim)->moving_is_stale = true;
}

static void zone_measure(Sim *sim, Rider *rider) {
    Zone *zone = rider->zone;
    const Mat3 *axes = &zone->now.basis;
    Vec3 size = vec3_of(zone->shape->size);
    zone->now = stage_pose(sim->stage, rider->entity);
    zone->volume = fabs(size.x * size.y * size.z * vec3_dot(axes->x, vec3_cross(axes->y, axes->z)));
    if (!affine_invert(&zone->now, &zone->inverse)) {
        zone->inverse = (Affine){.origin = {NAN, NAN, NAN}};
    }
}

void zone_reset(Sim *sim, Rider *rider) {
    if (rider && rider->zone) {
        zone_measure(sim, rider);
        rider->zone->before = rider->zone->after_steps = rider->zone->now;
        containers_invalidate(sim);
    }
}

static bool is_moving_zone(const Sim *sim, const Rider *rider) {
    return rider->zone && stage_can_move(sim->stage, rider->entity) &&
           stage_exists(sim->stage, rider->entity);
}

void containers_begin(Sim *sim) {
    for (Rider *rider = sim->riders; rider < sim->riders + sim->rider_count; rider++) {
        if (is_moving_zone(sim, rider)) {
            rider->zone->after_steps = stage_pose(sim->stage, rider->entity);
        }
    }
}

void containers_measure(Sim *sim) {
    for (Rider *rider = sim->riders; rider < sim->riders + sim->rider_count; rider++) {
        if (is_moving_zone(sim, rider)) {
            rider->zone->before = rider->zone->now;
            zone_measure(sim, rider);
        }
    }
    containers_invalidate(sim);
}

void containers_shift(Sim *sim, Vec3 delta) {
    for (Rider *rider = sim->riders; rider < sim->riders + sim->rider_count; rider++) {
        Zone *zone = rider->zone;
        if (zone) {
            zone->now.origin = vec3_add(zone->now.origin, delta);
            zone->before.origin = vec3_add(zone->before.origin, delta);
            zone->after_steps.origin = vec3_add(zone->after_steps.origin, delta);
        }
        if (!rider->hold.space) {
            rider->hold.pose.position = vec3_add(rider->hold.pose.position, delta);
        }
    }
    containers_invalidate(sim);
}

static void plant(Sim *sim, BoxTree *tree, bool moving) {
    box_tree_clear(tree);
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        const Rider *rider = &sim->riders[i];
        const Zone *zone = rider->zone;
        if (zone && stage_can_move(sim->stage, rider->entity) == moving &&
            stage_is_active(sim->stage, rider->entity)) {
            Vec3 center = affine_apply(&zone->now, vec3_of(zone->shape->center));
            Vec3 half = vec3_scale(vec3_of(zone->shape->size), 0.5);
            box_tree_add(tree, bounds_around(center, &zone->now.basis, half, 1e-6), i);
        }
    }
    box_tree_build(tree);
}

static Containers *planted(Sim *sim) {
    Containers *containers = containers_of(sim);
    if (containers->scenery_revision != sim->stage->scenery_revision) {
        containers->scenery_revision = sim->stage->scenery_revision;
        plant(sim, &containers->still, false);
    }
    if (containers->moving_is_stale) {
        containers->moving_is_stale = false;
        plant(sim, &containers->moving, true);
    }
    return containers;
}

static bool holds(const Zone *zone, Vec3 point) {
    Vec3 inside = mat3_apply(&zone->inverse.basis, vec3_sub(point, zone->now.origin));
    Vec3 offset = vec3_abs(vec3_sub(inside, vec3_of(zone->shape->center)));
    Vec3 half = vec3_scale(vec3_abs(vec3_of(zone->shape->size)), 0.5 + ON_A_FACE);
    return !isnan(zone->inverse.origin.x) && offset.x <= half.x && offset.y <= half.y &&
           offset.z <= half.z;
}

static bool is_smaller(const Zone *a, const Zone *b) {
    return a->volume < b->volume * (1 - SAME_VOLUME);
}

static bool is_better(const Sim *sim, const Rider *candidate, const Rider *best) {
    return !best || is_smaller(candidate->zone, best->zone) ||
           (!is_smaller(best->zone, candidate->zone) &&
            stage_rank(sim->stage, candidate->entity) < stage_rank(sim->stage, best->entity));
}

const char *container_objection(Sim *sim, const Rider *rider, const Rider *container) {
    if (!container || !container->zone) {
        return "that has no Container";
    }
    if (!stage_exists(sim->stage, container->entity)) {
        return "that container is gone";
    }
    if (rider_carries(sim, rider->entity, container->entity, true)) {
        return "it carries that container itself";
    }
    if (rider->zone && !is_smaller(rider->zone, container->zone)) {
        return "a container can only be in a larger one";
    }
    return NULL;
}

void container_enter(Sim *sim, Rider *rider, Rider *container) {
    if (rider->hold.container != container) {
        rider->hold.container = container;
        sim_event(sim, (Event){EVENT_CONTAINER, rider->entity, NONE, rider_entity(container)});
    }
}

void container_assign(Sim *sim, Rider *rider) {
    if (rider->hold.attached || !stage_is_active(sim->stage, rider->entity)) {
        return;
    }
    Containers *containers = planted(sim);
    Vec3 at = stage_pose(sim->stage, rider->entity).origin;
    Bounds point = {{at.x, at.y, at.z}, {at.x, at.y, at.z}};
    containers->candidates.count = 0;
    box_tree_query(&containers->still, &point, &containers->candidates);
    // A building is not aboard whatever flies through it.
    if (!rider->zone || stage_can_move(sim->stage, rider->entity)) {
        box_tree_query(&containers->moving, &point, &containers->candidates);
    }
    Rider *best = NULL;
    for (size_t i = 0; i < containers->candidates.count; i++) {
        Rider *candidate = &sim->riders[containers->candidates.items[i]];
        if (holds(candidate->zone, at) && is_better(sim, candidate, best) &&
            !container_objection(sim, rider, candidate)) {
            best = candidate;
        }
    }
    container_enter(sim, rider, best);
}

void containers_assign(Sim *sim) {
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        container_assign(sim, &sim->riders[i]);
    }
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        if (stage_exists(sim->stage, sim->riders[i].entity)) {
            rider_update_space(sim, &sim->riders[i]);
        }
    }
}

uint32_t container_authority(const Rider *rider) {
    const Rider *container = rider->hold.container;
    if (!container) {
        return rider->zone && rider->zone->worker != NONE ? rider->zone->worker : rider->authority;
    }
    while (container && container->zone->worker == NONE) {
        container = container->hold.container;
    }
    return container ? container->zone->worker : 0;
}
