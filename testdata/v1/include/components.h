// Components as they lie in a blob. `bake header` wrote this: do not edit it.
#ifndef BAKE_HEADER_A57C96BF0068B924
#define BAKE_HEADER_A57C96BF0068B924

#include <assert.h>
#include <bake/blob.h>

#define Animated_NAME "Animated" // a tag
#define Animated_LAYOUT UINT64_C(0xC77B3ABB6F87ACD9)

#define BakingOnly_NAME "BakingOnly" // a tag
#define BakingOnly_LAYOUT UINT64_C(0xC77B3ABB6F87ACD9)

#define BoxCollider_NAME "BoxCollider"
#define BoxCollider_LAYOUT UINT64_C(0x52F326EBD0B78068)
typedef struct BoxCollider {
    float center[3];
    float size[3];
    bool isTrigger;
} BoxCollider;
static_assert(sizeof(BoxCollider) == 28, "as in the blob");
static_assert(offsetof(BoxCollider, center) == 0, "as in the blob");
static_assert(offsetof(BoxCollider, size) == 12, "as in the blob");
static_assert(offsetof(BoxCollider, isTrigger) == 24, "as in the blob");

#define Camera_NAME "Camera"
#define Camera_LAYOUT UINT64_C(0xB41959A9F81533E7)
typedef struct Camera {
    float far;
    float fieldOfView;
    float near;
    float size;
    bool orthographic;
} Camera;
static_assert(sizeof(Camera) == 20, "as in the blob");
static_assert(offsetof(Camera, far) == 0, "as in the blob");
static_assert(offsetof(Camera, fieldOfView) == 4, "as in the blob");
static_assert(offsetof(Camera, near) == 8, "as in the blob");
static_assert(offsetof(Camera, size) == 12, "as in the blob");
static_assert(offsetof(Camera, orthographic) == 16, "as in the blob");

#define CapsuleCollider_NAME "CapsuleCollider"
#define CapsuleCollider_LAYOUT UINT64_C(0xB828CE802E5065F0)
typedef struct CapsuleCollider {
    float center[3];
    float height;
    float radius;
    uint8_t axis;
    bool isTrigger;
} CapsuleCollider;
enum {
    CapsuleCollider_axis_x,
    CapsuleCollider_axis_y,
    CapsuleCollider_axis_z,
};
static_assert(sizeof(CapsuleCollider) == 24, "as in the blob");
static_assert(offsetof(CapsuleCollider, center) == 0, "as in the blob");
static_assert(offsetof(CapsuleCollider, height) == 12, "as in the blob");
static_assert(offsetof(CapsuleCollider, radius) == 16, "as in the blob");
static_assert(offsetof(CapsuleCollider, axis) == 20, "as in the blob");
static_assert(offsetof(CapsuleCollider, isTrigger) == 21, "as in the blob");

#define Container_NAME "Container"
#define Container_LAYOUT UINT64_C(0xD0BC367A3881B27E)
typedef struct Container {
    bake_string worker;
    float center[3];
    float size[3];
    uint8_t kind;
} Container;
enum {
    Container_kind_fixed,
    Container_kind_frame,
    Container_kind_carrier,
};
static_assert(sizeof(Container) == 40, "as in the blob");
static_assert(offsetof(Container, worker) == 0, "as in the blob");
static_assert(offsetof(Container, center) == 8, "as in the blob");
static_assert(offsetof(Container, size) == 20, "as in the blob");
static_assert(offsetof(Container, kind) == 32, "as in the blob");

#define CustomLocalToWorld_NAME "CustomLocalToWorld" // a tag
#define CustomLocalToWorld_LAYOUT UINT64_C(0xC77B3ABB6F87ACD9)

#define Disabled_NAME "Disabled" // a tag
#define Disabled_LAYOUT UINT64_C(0xC77B3ABB6F87ACD9)

#define FrameAttachment_NAME "FrameAttachment"
#define FrameAttachment_LAYOUT UINT64_C(0xD79C8BF468194971)
typedef struct FrameAttachment {
    bake_entity container;
    float detachDepenetrationVelocity;
    int32_t detachSettleTicks;
    float position[3];
    float rotation[4];
} FrameAttachment;
static_assert(sizeof(FrameAttachment) == 40, "as in the blob");
static_assert(offsetof(FrameAttachment, container) == 0, "as in the blob");
static_assert(offsetof(FrameAttachment, detachDepenetrationVelocity) == 4, "as in the blob");
static_assert(offsetof(FrameAttachment, detachSettleTicks) == 8, "as in the blob");
static_assert(offsetof(FrameAttachment, position) == 12, "as in the blob");
static_assert(offsetof(FrameAttachment, rotation) == 24, "as in the blob");

#define Light_NAME "Light"
#define Light_LAYOUT UINT64_C(0x5F2475E4F4CF8B01)
typedef struct Light {
    float color[3];
    float intensity;
    float range;
    float spotAngle;
    uint8_t kind;
} Light;
enum {
    Light_kind_point,
    Light_kind_spot,
    Light_kind_directional,
    Light_kind_area,
};
static_assert(sizeof(Light) == 28, "as in the blob");
static_assert(offsetof(Light, color) == 0, "as in the blob");
static_assert(offsetof(Light, intensity) == 12, "as in the blob");
static_assert(offsetof(Light, range) == 16, "as in the blob");
static_assert(offsetof(Light, spotAngle) == 20, "as in the blob");
static_assert(offsetof(Light, kind) == 24, "as in the blob");

#define LinkedEntityGroup_NAME "LinkedEntityGroup"
#define LinkedEntityGroup_LAYOUT UINT64_C(0xF0C64DAB9D417D6E)
typedef struct LinkedEntityGroup {
    bake_list value; // of bake_entity
} LinkedEntityGroup;
static_assert(sizeof(LinkedEntityGroup) == 8, "as in the blob");
static_assert(offsetof(LinkedEntityGroup, value) == 0, "as in the blob");

#define LocalToWorld_NAME "LocalToWorld"
#define LocalToWorld_LAYOUT UINT64_C(0x2A08308829F253AB)
typedef struct LocalToWorld {
    float value[16];
} LocalToWorld;
static_assert(sizeof(LocalToWorld) == 64, "as in the blob");
static_assert(offsetof(LocalToWorld, value) == 0, "as in the blob");

#define LocalTransform_NAME "LocalTransform"
#define LocalTransform_LAYOUT UINT64_C(0xAEFDFB9DED6B2CFB)
typedef struct LocalTransform {
    float position[3];
    float rotation[4];
    float scale;
} LocalTransform;
static_assert(sizeof(LocalTransform) == 32, "as in the blob");
static_assert(offsetof(LocalTransform, position) == 0, "as in the blob");
static_assert(offsetof(LocalTransform, rotation) == 12, "as in the blob");
static_assert(offsetof(LocalTransform, scale) == 28, "as in the blob");

#define MeshRenderer_NAME "MeshRenderer"
#define MeshRenderer_LAYOUT UINT64_C(0x2E9E8586B78C8298)
typedef struct MeshRenderer {
    bake_list materials; // of bake_string
    bake_string mesh;
} MeshRenderer;
static_assert(sizeof(MeshRenderer) == 16, "as in the blob");
static_assert(offsetof(MeshRenderer, materials) == 0, "as in the blob");
static_assert(offsetof(MeshRenderer, mesh) == 8, "as in the blob");

#define Motion_NAME "Motion"
#define Motion_LAYOUT UINT64_C(0x80F58DE863EB1DBE)
typedef struct Motion {
    float angularVelocity[3];
    float velocity[3];
} Motion;
static_assert(sizeof(Motion) == 24, "as in the blob");
static_assert(offsetof(Motion, angularVelocity) == 0, "as in the blob");
static_assert(offsetof(Motion, velocity) == 12, "as in the blob");

#define Parent_NAME "Parent"
#define Parent_LAYOUT UINT64_C(0x8E00A0DDF622767E)
typedef struct Parent {
    bake_entity value;
} Parent;
static_assert(sizeof(Parent) == 4, "as in the blob");
static_assert(offsetof(Parent, value) == 0, "as in the blob");

#define Persistent_NAME "Persistent" // a tag
#define Persistent_LAYOUT UINT64_C(0xC77B3ABB6F87ACD9)

#define PostTransformMatrix_NAME "PostTransformMatrix"
#define PostTransformMatrix_LAYOUT UINT64_C(0x2A08308829F253AB)
typedef struct PostTransformMatrix {
    float value[16];
} PostTransformMatrix;
static_assert(sizeof(PostTransformMatrix) == 64, "as in the blob");
static_assert(offsetof(PostTransformMatrix, value) == 0, "as in the blob");

#define Prefab_NAME "Prefab" // a tag
#define Prefab_LAYOUT UINT64_C(0xC77B3ABB6F87ACD9)

#define Rigidbody_NAME "Rigidbody"
#define Rigidbody_LAYOUT UINT64_C(0x867C1CF15C0EDF69)
typedef struct Rigidbody {
    float mass;
    float maxDepenetrationVelocity;
    float velocity[3];
    bool kinematic;
    bool useGravity;
} Rigidbody;
static_assert(sizeof(Rigidbody) == 24, "as in the blob");
static_assert(offsetof(Rigidbody, mass) == 0, "as in the blob");
static_assert(offsetof(Rigidbody, maxDepenetrationVelocity) == 4, "as in the blob");
static_assert(offsetof(Rigidbody, velocity) == 8, "as in the blob");
static_assert(offsetof(Rigidbody, kinematic) == 20, "as in the blob");
static_assert(offsetof(Rigidbody, useGravity) == 21, "as in the blob");

#define Route_NAME "Route"
#define Route_LAYOUT UINT64_C(0xCE6991B934B783A2)
typedef struct Route {
    bake_list points; // of float[3]
    float speed;
} Route;
static_assert(sizeof(Route) == 16, "as in the blob");
static_assert(offsetof(Route, points) == 0, "as in the blob");
static_assert(offsetof(Route, speed) == 8, "as in the blob");

#define SphereCollider_NAME "SphereCollider"
#define SphereCollider_LAYOUT UINT64_C(0x955C947C59F86851)
typedef struct SphereCollider {
    float center[3];
    float radius;
    bool isTrigger;
} SphereCollider;
static_assert(sizeof(SphereCollider) == 20, "as in the blob");
static_assert(offsetof(SphereCollider, center) == 0, "as in the blob");
static_assert(offsetof(SphereCollider, radius) == 12, "as in the blob");
static_assert(offsetof(SphereCollider, isTrigger) == 16, "as in the blob");

#define Static_NAME "Static" // a tag
#define Static_LAYOUT UINT64_C(0xC77B3ABB6F87ACD9)

#define Stops_NAME "Stops"
#define Stops_LAYOUT UINT64_C(0xB89AAB5DB39940F5)
typedef struct Stops {
    bake_list waypoints; // of bake_entity
} Stops;
static_assert(sizeof(Stops) == 8, "as in the blob");
static_assert(offsetof(Stops, waypoints) == 0, "as in the blob");

#define Waypoint_NAME "Waypoint" // a tag
#define Waypoint_LAYOUT UINT64_C(0xC77B3ABB6F87ACD9)

// Call it on each blob that you open. Null if the blob's types match these structs;
// else a message that names one that does not.
static inline const char *check_layouts(const bake_blob *blob) {
    static const struct {
        const char *name, *message;
        uint64_t layout;
    } types[] = {
#define BAKE_EXPECT(name, layout) \
    {name, "the blob has another layout of " name " than this program was built with", layout}
        BAKE_EXPECT(Animated_NAME, Animated_LAYOUT),
        BAKE_EXPECT(BakingOnly_NAME, BakingOnly_LAYOUT),
        BAKE_EXPECT(BoxCollider_NAME, BoxCollider_LAYOUT),
        BAKE_EXPECT(Camera_NAME, Camera_LAYOUT),
        BAKE_EXPECT(CapsuleCollider_NAME, CapsuleCollider_LAYOUT),
        BAKE_EXPECT(Container_NAME, Container_LAYOUT),
        BAKE_EXPECT(CustomLocalToWorld_NAME, CustomLocalToWorld_LAYOUT),
        BAKE_EXPECT(Disabled_NAME, Disabled_LAYOUT),
        BAKE_EXPECT(FrameAttachment_NAME, FrameAttachment_LAYOUT),
        BAKE_EXPECT(Light_NAME, Light_LAYOUT),
        BAKE_EXPECT(LinkedEntityGroup_NAME, LinkedEntityGroup_LAYOUT),
        BAKE_EXPECT(LocalToWorld_NAME, LocalToWorld_LAYOUT),
        BAKE_EXPECT(LocalTransform_NAME, LocalTransform_LAYOUT),
        BAKE_EXPECT(MeshRenderer_NAME, MeshRenderer_LAYOUT),
        BAKE_EXPECT(Motion_NAME, Motion_LAYOUT),
        BAKE_EXPECT(Parent_NAME, Parent_LAYOUT),
        BAKE_EXPECT(Persistent_NAME, Persistent_LAYOUT),
        BAKE_EXPECT(PostTransformMatrix_NAME, PostTransformMatrix_LAYOUT),
        BAKE_EXPECT(Prefab_NAME, Prefab_LAYOUT),
        BAKE_EXPECT(Rigidbody_NAME, Rigidbody_LAYOUT),
        BAKE_EXPECT(Route_NAME, Route_LAYOUT),
        BAKE_EXPECT(SphereCollider_NAME, SphereCollider_LAYOUT),
        BAKE_EXPECT(Static_NAME, Static_LAYOUT),
        BAKE_EXPECT(Stops_NAME, Stops_LAYOUT),
        BAKE_EXPECT(Waypoint_NAME, Waypoint_LAYOUT),
#undef BAKE_EXPECT
        {NULL, NULL, 0}};
    for (size_t i = 0; types[i].name; i++) {
        const bake_blob_type *type = bake_blob_type_at(blob, bake_blob_find_type(blob, types[i].name));
        if (type && type->layout_hash != types[i].layout) {
            return types[i].message;
        }
    }
    return NULL;
}

#endif
