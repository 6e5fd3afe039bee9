// How Unity Physics makes bodies. A collider belongs to the nearest body component at or above it,
// else to the topmost static object, else to the topmost collider. A body is put in world space
// unless it never moves and can keep its place under its parent.
#include "bakers/profiles.h"

// In each of the two groups, Unity's own components come before the script from the package's
// samples. That script's baker sees the whole group, and the others do not see the script.
enum { RIGIDBODY, BODY_SCRIPT, FIRST_COLLIDER, SHAPE_SCRIPT = FIRST_COLLIDER + 4, COMPONENT_COUNT };

static const struct {
    const char *name, *script;
} components[COMPONENT_COUNT] = {
    {"Rigidbody", NULL},
    {"PhysicsBodyAuthoring", "ccea9ea98e38942e0b0938c27ed1903e"},
    {"BoxCollider", NULL},
    {"SphereCollider", NULL},
    {"CapsuleCollider", NULL},
    {"MeshCollider", NULL},
    {"PhysicsShapeAuthoring", "b275e5f92732148048d7b77e264ac30e"},
};

#define IN_WORLD_SPACE (USAGE_WORLD_SPACE | USAGE_PHYSICS_BODY)
#define MOVABLE (USAGE_DYNAMIC | USAGE_FROM_PROFILE)
// Unity's tolerances: for the squared distance of a scale from (1, 1, 1), and for shear.
#define UNSCALED_WITHIN 1e-5
#define SQUARE_WITHIN 1e-6
enum { MOTION_TYPE_STATIC = 2 };

// The `user` of each baker here.
typedef struct ComponentNames {
    const Str *of[COMPONENT_COUNT];
} ComponentNames;

// What there is at or above an object. Each object is NONE if there is no such one.
typedef struct Ancestry {
    bool has_body;
    uint32_t topmost_static, topmost_collider;
} Ancestry;

static bool has_any(bake_baker *baker, uint32_t object, const ComponentNames *names, unsigned first,
                    unsigned end) {
    bool has = false;
    for (unsigned i = first; !has && i < end; i++) {
        has = recorder_component(baker_recorder(baker), object, names->of[i]) != NULL;
    }
    return has;
}

static Ancestry read_ancestry(bake_baker *baker, const ComponentNames *names) {
    DependencyRecorder *recorder = baker_recorder(baker);
    unsigned scripts = baker_current(baker)->script != NULL;
    Ancestry found = {false, NONE, NONE};
    for (uint32_t object = baker_object(baker); object != NONE;
         object = recorder_object(recorder, QUESTION_PARENT, object)) {
        found.has_body =
            found.has_body || has_any(baker, object, names, RIGIDBODY, BODY_SCRIPT + scripts);
        if (recorder_is_static(recorder, object)) {
            found.topmost_static = object;
        }
        if (has_any(baker, object, names, FIRST_COLLIDER, SHAPE_SCRIPT + scripts)) {
            found.topmost_collider = object;
        }
    }
    return found;
}

static bool are_square(Vec3 a, Vec3 b) {
    return fabs(vec3_dot(a, b)) <= SQUARE_WITHIN * vec3_reach(a) * vec3_reach(b);
}

// Whether the matrix only turns: it has no scale, mirror or shear.
static bool is_rotation(const Mat3 *m) {
    Vec3 excess = {vec3_length(m->x) - 1, vec3_length(m->y) - 1, vec3_length(m->z) - 1};
    return vec3_dot(excess, excess) <= UNSCALED_WITHIN &&
           vec3_dot(vec3_cross(m->x, m->y), m->z) > 0 && are_square(m->x, m->y) &&
           are_square(m->y, m->z) && are_square(m->z, m->x);
}

static void request_fixed_body(bake_baker *baker, const Ancestry *ancestry) {
    uint32_t object = baker_object(baker);
    Affine pose = baker_world_pose(baker, object, &(Quat){0});
    bool keeps_parent = recorder_object(baker_recorder(baker), QUESTION_PARENT, object) != NONE &&
                        ancestry->topmost_static == NONE && is_rotation(&pose.basis);
    baker_request_object(baker, keeps_parent ? MOVABLE : MOVABLE | IN_WORLD_SPACE);
}

static void bake_collider(bake_baker *baker, void *names) {
    Ancestry ancestry = read_ancestry(baker, names);
    uint32_t body = ancestry.has_body                 ? NONE // its own baker requests it
                    : ancestry.topmost_static != NONE ? ancestry.topmost_static
                                                      : ancestry.topmost_collider;
    if (body == baker_object(baker)) {
        request_fixed_body(baker, &ancestry);
        return;
    }
    baker_request_object(baker, MOVABLE);
    if (body != NONE && body == ancestry.topmost_static) {
        baker_reference_object(baker, body, MOVABLE);
    }
}

static void bake_rigidbody(bake_baker *baker, void *names) {
    (void)names;
    baker_request_object(baker, MOVABLE | IN_WORLD_SPACE);
}

// The script gives way to Unity's own components on its object.
static void bake_body_script(bake_baker *baker, void *names) {
    uint32_t object = baker_object(baker);
    if (has_any(baker, object, names, RIGIDBODY, BODY_SCRIPT) ||
        has_any(baker, object, names, FIRST_COLLIDER, SHAPE_SCRIPT)) {
        return;
    }
    const Value *motion = baker_read(baker, baker_data(baker),
                                     intern_text(baker_worker(baker)->interner, "m_MotionType"));
    if (value_is(motion, VALUE_INTEGER) && motion->magnitude == MOTION_TYPE_STATIC) {
        Ancestry ancestry = read_ancestry(baker, names);
        request_fixed_body(baker, &ancestry);
    } else {
        bake_rigidbody(baker, names);
    }
}

void bodies_add_bakers(Bakers *bakers, Worker *worker) {
    ComponentNames *names = NEW(worker->arena, ComponentNames);
    for (unsigned i = 0; i < COMPONENT_COUNT; i++) {
        const char *script = components[i].script;
        names->of[i] = intern_text(worker->interner, components[i].name);
        bakers_add(bakers,
                   (Baker){.name = intern_text(
                               worker->interner,
                               arena_format(worker->arena, "unity-physics/%s", components[i].name)),
                           .authoring = names->of[i],
                           .script = script ? intern_text(worker->interner, script) : NULL,
                           .run = i == RIGIDBODY     ? bake_rigidbody
                                  : i == BODY_SCRIPT ? bake_body_script
                                                     : bake_collider,
                           .user = names,
                           .follows_unity = true},
                   worker);
    }
}
