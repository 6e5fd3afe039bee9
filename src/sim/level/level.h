// The checks of a level, which need no replay: bodies that start inside something, pass through
// something, or fall for ever.
#ifndef BAKE_SIM_LEVEL_LEVEL_H
#define BAKE_SIM_LEVEL_LEVEL_H

#include "sim/bodies.h"
#include "sim/colliders.h"

// A body's way down, since it was last not going down. The points are its centre.
typedef struct Fall {
    const Occupant *space; // where it began
    Vec3 from, to;         // in `space`, as far as it stayed there
    double depth;          // in all spaces
} Fall;

// What is remembered of one occupant's body from tick to tick.
typedef struct BodyWatch {
    bool has_started; // it has been active for a tick since it was loaded or spawned
    bool is_decided;  // it has been accused or excused, and is looked at no more
    bool is_swept;    // in the game it collides between ticks too
    // As of the last step in which it was dynamic.
    uint32_t tick;
    const Occupant *space;
    Vec3 center;
    bool is_inside; // its centre is inside a solid
    Vec3 outside;   // where its centre last was not
    // It has lain deep in another body until shortly before this tick. What the solver then
    // squeezes through a wall, a game may not.
    uint32_t wedged_until;
    Fall fall;
    uint32_t next_search; // the tick on which to look again for something in its way
} BodyWatch;

// Some of what cannot be simulated: how many there are, and the first as a message would name it.
typedef struct UnknownKind {
    uint32_t count;
    const char *first;
} UnknownKind;

// A tree that holds for one tick, and is built when it is first needed on that tick.
typedef struct TickTree {
    BoxTree tree;
    uint32_t tick;
} TickTree;

typedef struct Level {
    BodyWatch *watches;   // by occupant
    uint32_t quiet_ticks; // for how long every body has been at rest
    uint32_t hints_given;
    FoundSolids found; // scratch space for a query
    Indices near;      // likewise
    // By the entity of a frame, or NONE for the outer space: a TickTree of where the solids that
    // move by themselves are going.
    Map solid_paths;

    UnknownKind unknown_colliders, unknown_bodies;
    bool has_unbounded;         // there is a collider that may be anywhere
    ARRAY(SimCollider) bounded; // the boxes around the other unknown colliders
    TickTree bounded_tree;
    uint32_t excused; // how many bodies were not accused, because of those
} Level;

// Whether the tree has to be filled and built. If so, this empties it.
static inline bool tick_tree_restart(const Sim *sim, TickTree *tree) {
    assert(sim->tick > 0);
    if (tree->tick == sim->tick) {
        return false;
    }
    tree->tick = sim->tick;
    tree->tree.heap = sim->heap;
    box_tree_clear(&tree->tree);
    return true;
}

// ---- level.c

// Sets Sim.level. Call it after occupants_load.
void level_create(Sim *sim);
// Forgets all about an occupant that has been spawned again.
void level_reset(Sim *sim, const Occupant *occupant);
// Applies a shiftOrigin to the falls that are under way.
void level_shift(Sim *sim, Vec3 delta);
// Judges the step that the bodies have just made. Call it before any of them changes its space.
void level_check_step(Sim *sim);
// Whether every body that is still being judged has come to rest.
bool level_is_at_rest(const Sim *sim);

// ---- falls.c

// Whether a falling body has anything ahead of it, in its space, that could stop it.
bool fall_may_end(Sim *sim, const PhysicsSpace *space, const DynamicBody *body, Vec3 center);
// A hint that names what a fall went through. Null if it went through nothing.
const char *fall_hint(Sim *sim, const Fall *fall);

// ---- unknown.c

// Takes note of a MeshCollider whose triangles are unknown. `bounds` is null if its size is too.
void unknown_collider_add(Sim *sim, uint32_t entity, const SimCollider *bounds);
// Takes note of the physics that an importer has left out of the scene.
void unknown_physics_gather(Sim *sim);
// Stops judging a body. `reason` is what it "has", in the note.
void unknown_excuse_body(Sim *sim, BodyWatch *watch, const char *reason);
// Whether something that cannot be simulated may have stopped a body between two points of the
// world.
bool unknown_may_stop(Sim *sim, Vec3 from, Vec3 to);
// Raises the one note that says what could not be simulated, if there is any.
void unknown_report(Sim *sim);

#endif
