// The built-in components that code reads, as they lie in memory and in the blob: fields go by
// falling alignment, then by name.
#ifndef BAKE_WORLD_COMPONENTS_H
#define BAKE_WORLD_COMPONENTS_H

#include "bake/blob.h"

typedef struct MeshRenderer {
    bake_list materials;
    bake_string mesh;
} MeshRenderer;

typedef struct RenderBounds {
    float max[3], min[3];
} RenderBounds;

enum { LIGHT_POINT, LIGHT_SPOT, LIGHT_DIRECTIONAL, LIGHT_AREA };

typedef struct Light {
    float color[3], intensity, range, spot_angle;
    uint8_t kind;
} Light;

typedef struct Motion {
    float angular_velocity[3], velocity[3];
} Motion;

typedef struct BoxCollider {
    float center[3], size[3];
    bool is_trigger;
} BoxCollider;

typedef struct SphereCollider {
    float center[3], radius;
    bool is_trigger;
} SphereCollider;

typedef struct CapsuleCollider {
    float center[3], height, radius;
    uint8_t axis; // 0 is x
    bool is_trigger;
} CapsuleCollider;

typedef struct MeshCollider {
    bake_string mesh;
    bool convex, is_trigger;
} MeshCollider;

typedef struct Rigidbody {
    float mass, max_depenetration_velocity, velocity[3];
    bool kinematic, use_gravity;
} Rigidbody;

enum { CONTAINER_FIXED, CONTAINER_FRAME, CONTAINER_CARRIER };

typedef struct Container {
    bake_string worker;
    float center[3], size[3];
    uint8_t kind;
} Container;

// While an entity is attached, its world position is the container's LocalToWorld * `position`, and
// its world rotation is the container's rotation * `rotation`.
typedef struct FrameAttachment {
    bake_entity container;
    float detach_depenetration_velocity;
    int32_t detach_settle_ticks;
    float position[3], rotation[4];
} FrameAttachment;

#endif
