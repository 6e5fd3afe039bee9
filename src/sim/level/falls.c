// What lies ahead of a falling body, and what it has fallen through.
#include "sim/level/level.h"

// How far ahead a fall is followed, and in how many pieces.
#define LOOK_AHEAD_SECONDS 30.0
enum { PIECES = 32 };
// Another body that goes down faster than this is falling too, and will hold nothing up.
#define STANDING_SPEED 1.0

// The pieces start short, while the path still curves.
static double seconds_until(unsigned piece) {
    return LOOK_AHEAD_SECONDS * piece * piece / (PIECES * PIECES);
}

static Vec3 position_after(Vec3 from, Vec3 velocity, Vec3 gravity, double seconds) {
    return vec3_add(from,
                    vec3_scale(vec3_add(velocity, vec3_scale(gravity, seconds / 2)), seconds));
}

static bool can_hold(const Sim *sim, const PhysicsSpace *space, const Solid *solid) {
    uint32_t body = solid->body == NONE ? solid->carrier : solid->body;
    Vec3 gravity = sim->replay->gravity;
    return body == NONE || vec3_dot(space->bodies.items[body].velocity.linear, gravity) <
                               STANDING_SPEED * vec3_length(gravity);
}

// The bounds of where a solid that moves by itself is between two times.
static Aabb path_bounds(const Solid *solid, double start, double end) {
    Solid later = *solid;
    later.pose.position = vec3_add(solid->pose.position, vec3_scale(solid->velocity.linear, start));
    Aabb swept = solid_bounds(&later);
    later.pose.position = vec3_add(solid->pose.position, vec3_scale(solid->velocity.linear, end));
    Aabb last = solid_bounds(&later);
    aabb_include(&swept, &last);
    return swept;
}

// The paths of the solids that move by themselves in a frame's space, by index in its solids.
static const BoxTree *solid_paths(Sim *sim, const Occupant *frame) {
    const PhysicsSpace *space = bodies_space(sim, frame);
    MapValue *slot = map_insert(&sim->level->solid_paths, occupant_entity(frame), NULL);
    TickTree *paths = slot->pointer =
        slot->pointer ? slot->pointer : NEW(&sim->world->arena, TickTree);
    if (tick_tree_restart(sim, paths)) {
        for (uint32_t i = 0; i < space->solids.count; i++) {
            const Solid *solid = &space->solids.items[i];
            if (solid->body == NONE && solid->carrier == NONE &&
                vec3_reach(solid->velocity.linear) > 0) {
                box_tree_add(&paths->tree, path_bounds(solid, 0, LOOK_AHEAD_SECONDS), i);
            }
        }
        box_tree_build(&paths->tree);
    }
    return &paths->tree;
}

bool fall_may_end(Sim *sim, const PhysicsSpace *space, const DynamicBody *body, Vec3 center) {
    FoundSolids *found = &sim->level->found;
    Vec3 velocity = body->velocity.linear;
    Vec3 gravity = sim->replay->gravity;
    double radius = vec3_length(space->solids.items[body->largest_solid].half);
    Aabb pieces[PIECES];
    for (unsigned i = 0; i < PIECES; i++) {
        pieces[i] =
            aabb_between(position_after(center, velocity, gravity, seconds_until(i)),
                         position_after(center, velocity, gravity, seconds_until(i + 1)), radius);
        space_find_solids(space, &pieces[i], sim->heap, found);
        for (size_t j = 0; j < found->solids.count; j++) {
            if (can_hold(sim, space, found->solids.items[j])) {
                return true;
            }
        }
    }
    const BoxTree *paths = solid_paths(sim, sim->occupants[body->occupant].state.space);
    Indices *near = &sim->level->near;
    for (unsigned i = 0; i < PIECES; i++) {
        near->count = 0;
        box_tree_query(paths, &pieces[i], sim->heap, near);
        for (size_t j = 0; j < near->count; j++) {
            Aabb swept = path_bounds(&space->solids.items[near->items[j]], seconds_until(i),
                                     seconds_until(i + 1));
            if (aabb_overlap(&swept, &pieces[i])) {
                return true;
            }
        }
    }
    return false;
}

// The search for the first thing that a fall went through.
typedef struct PassedThing {
    Vec3 from, to; // in the world
    uint32_t entity;
    double left_at; // as a fraction of the way
} PassedThing;

// What the whole fall stayed inside, such as a sky, is not something that it went through.
static void consider_box(PassedThing *passed, uint32_t entity, const Affine *pose, Vec3 half) {
    Affine inverse;
    if (!affine_invert(pose, &inverse)) {
        return;
    }
    BoxCrossing crossing = box_crossing(half, affine_apply(&inverse, passed->from),
                                        affine_apply(&inverse, passed->to));
    if (crossing.enters <= MIN(crossing.leaves, 1) && crossing.leaves >= 0 &&
        (crossing.enters >= 0 || crossing.leaves <= 1) && crossing.leaves < passed->left_at) {
        passed->entity = entity;
        passed->left_at = crossing.leaves;
    }
}

static bool is_scenery(const Sim *sim, uint32_t entity) {
    const Occupant *owner = collider_owner(sim, entity);
    return entity_is_active(sim->world, entity) && !(owner && occupant_is_dynamic(sim, owner));
}

// Whether the entity has a solid in the space.
static bool is_solid_in(const PhysicsSpace *space, uint32_t entity) {
    bool is_solid = false;
    for (size_t i = 0; i < space->solids.count; i++) {
        is_solid |= space->solids.items[i].entity == entity;
    }
    for (size_t i = 0; space->statics && i < space->statics->solids.count; i++) {
        is_solid |= space->statics->solids.items[i].entity == entity;
    }
    return is_solid;
}

static void consider_colliders(const Sim *sim, PassedThing *passed, const SimCollider *colliders,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_scenery(sim, colliders[i].entity)) {
            Solid solid = collider_solid(sim, &colliders[i], NULL);
            consider_box(passed, solid.entity,
                         &(Affine){quat_matrix(solid.pose.rotation), solid.pose.position},
                         solid.half);
        }
    }
}

static void consider_drawn(const Sim *sim, PassedThing *passed) {
    const SimWorld *world = sim->world;
    for (uint32_t entity = 0; world->types[SIM_RENDER_BOUNDS] != BAKE_NONE && entity < world->count;
         entity++) {
        const RenderBounds *bounds = entity_baked_component(world, entity, SIM_RENDER_BOUNDS);
        if (bounds && is_scenery(sim, entity)) {
            Vec3 half = vec3_scale(vec3_sub(vec3_of(bounds->max), vec3_of(bounds->min)), 0.5);
            Affine pose = entity_pose(world, entity);
            pose.origin = affine_apply(&pose, vec3_add(vec3_of(bounds->min), half));
            consider_box(passed, entity, &pose, half);
        }
    }
}

const char *fall_hint(Sim *sim, const Fall *fall) {
    const SimColliders *colliders = sim->colliders;
    SimWorld *world = sim->world;
    Rigid space = space_pose(sim, fall->space);
    PassedThing solid = {.from = rigid_apply(space, fall->from),
                         .to = rigid_apply(space, fall->to),
                         .entity = NONE,
                         .left_at = INFINITY};
    PassedThing drawn = solid;
    consider_colliders(sim, &solid, colliders->immobile.items, colliders->immobile.count);
    consider_colliders(sim, &solid, colliders->moving.items, colliders->moving.count);
    const PhysicsSpace *own = bodies_space(sim, fall->space);
    if (solid.entity != NONE && !is_solid_in(own, solid.entity)) {
        return arena_format(
            &world->arena,
            "it passed \"%s\", which is solid only in another space: it was %s \"%s\"",
            entity_name(world, solid.entity),
            fall->space ? "inside the frame" : "outside the frame of",
            entity_name(world, fall->space ? fall->space->entity : solid.entity));
    }
    consider_drawn(sim, &drawn);
    return drawn.entity == NONE || is_solid_in(own, drawn.entity)
               ? NULL
               : arena_format(
                     &world->arena,
                     "it passed \"%s\", which is drawn but not solid: give that a collider",
                     entity_name(world, drawn.entity));
}
