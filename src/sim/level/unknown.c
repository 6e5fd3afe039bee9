// Physics that cannot be simulated. A body whose own shape or restraint is unknown is held still,
// and a body that an unknown collider may have stopped is not accused of going on.
#include "sim/level/level.h"

static void count_unknown(Sim *sim, UnknownKind *kind, const char *path, const char *what) {
    if (kind->count++ == 0) {
        kind->first = arena_format(&sim->world->arena, "\"%s\", which has %s", path, what);
    }
}

// Returns false if there is no dynamic body to hold.
static bool hold_still(Sim *sim, Occupant *occupant, const char *reason) {
    if (!occupant || !occupant->body || occupant->body->kinematic) {
        return false;
    }
    if (!occupant->is_held) {
        occupant->is_held = true;
        count_unknown(sim, &sim->level->unknown_bodies, entity_name(sim->world, occupant->entity),
                      reason);
    }
    return true;
}

void unknown_collider_add(Sim *sim, uint32_t entity, const SimCollider *bounds) {
    static const char what[] = "a MeshCollider whose triangles cannot be read";
    Level *level = sim->level;
    if (entity_has(sim->world, entity, SIM_DISABLED) ||
        hold_still(sim, collider_owner(sim, entity), what)) {
        return;
    }
    count_unknown(sim, &level->unknown_colliders, entity_name(sim->world, entity), what);
    level->has_unbounded |= !bounds;
    if (bounds) {
        array_push(sim->heap, &level->bounded, *bounds);
    }
}

// The occupant that an object of the scene was baked as, or null.
static Occupant *occupant_of_object(const Sim *sim, uint32_t object) {
    uint32_t number = sim->job->blob.numbers[object];
    return number == NONE ? NULL : sim_occupant(sim, sim->world->by_source[number]);
}

// The object itself may have been stripped, so this goes up the scene and not the world.
static Occupant *owner_of_object(const Sim *sim, uint32_t object) {
    for (; object != NONE; object = sim->job->result.scene->tree.parents[object]) {
        Occupant *occupant = occupant_of_object(sim, object);
        if (occupant && occupant->body) {
            return occupant;
        }
    }
    return NULL;
}

void unknown_physics_gather(Sim *sim) {
    const BakeResult *result = &sim->job->result;
    for (uint32_t object = 0; sim->job->has_world && object < result->scene->authored_count;
         object++) {
        const UnimportedPhysics *physics =
            node_extra(result->scene->nodes[object])->unimported_physics;
        if (!physics) {
            continue;
        }
        Occupant *occupant = occupant_of_object(sim, object);
        if (occupant) {
            sim->level->watches[occupant_index(sim, occupant)].is_swept = physics->is_swept;
        }
        if (physics->restraint) {
            hold_still(sim, occupant, physics->restraint);
        }
        if (physics->collider &&
            !hold_still(sim, owner_of_object(sim, object), physics->collider)) {
            sim->level->has_unbounded = true;
            count_unknown(sim, &sim->level->unknown_colliders,
                          result_path(result, object, &sim->world->arena), physics->collider);
        }
    }
}

void unknown_excuse_body(Sim *sim, BodyWatch *watch, const char *reason) {
    if (!watch->is_decided) {
        uint32_t entity = sim->occupants[watch - sim->level->watches].entity;
        count_unknown(sim, &sim->level->unknown_bodies, entity_name(sim->world, entity), reason);
        watch->is_decided = true;
    }
}

bool unknown_may_stop(Sim *sim, Vec3 from, Vec3 to) {
    Level *level = sim->level;
    if (level->has_unbounded) {
        return true;
    }
    BoxTree *tree = &level->bounded_tree.tree;
    if (tick_tree_restart(sim, &level->bounded_tree)) {
        for (uint32_t i = 0; i < level->bounded.count; i++) {
            Solid solid = collider_solid(sim, &level->bounded.items[i], NULL);
            box_tree_add(tree, solid_bounds(&solid), i);
        }
        box_tree_build(tree);
    }
    // What is still below the body may stop it too.
    Aabb way = aabb_between(from, to, 1);
    Aabb below = aabb_between(to, vec3_add(to, vec3_scale(sim->replay->gravity, 1e3)), 1);
    level->near.count = 0;
    box_tree_query(tree, &way, sim->heap, &level->near);
    box_tree_query(tree, &below, sim->heap, &level->near);
    return level->near.count > 0;
}

static void put_kind(Text *text, UnknownKind kind, const char *one, const char *many) {
    if (kind.count) {
        text_format(text, "%s%u %s (%s%s)", text->length ? ", and " : "", kind.count,
                    kind.count == 1 ? one : many, kind.count == 1 ? "" : "the first is ",
                    kind.first);
    }
}

void unknown_report(Sim *sim) {
    const Level *level = sim->level;
    Text text = {.heap = sim->heap};
    bool has_bodies = false;
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        has_bodies |= level->watches[i].tick > 0;
    }
    if (has_bodies) {
        put_kind(&text, level->unknown_colliders, "collider", "colliders");
    }
    put_kind(&text, level->unknown_bodies, "body", "bodies");
    if (text.length == 0) {
        return;
    }
    const char *hint =
        level->excused
            ? arena_format(&sim->world->arena,
                           "%u falling bod%s not accused, since those colliders may be in the way",
                           level->excused, level->excused == 1 ? "y was" : "ies were")
            : NULL;
    sim_raise(sim, (SimFault){.code = CODE_NOT_SIMULATED, .entity = NONE, .hint = hint},
              "could not simulate %s", text_string(&text));
    text_free(&text);
}
