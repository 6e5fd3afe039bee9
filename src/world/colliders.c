#include "world/colliders.h"

// Every point within `radius` of a line that reaches `offset` either way from `centre`.
typedef struct RoundShape {
    Vec3 centre, offset;
    double radius;
} RoundShape;

static double axis_scale(const float matrix[16], size_t axis) {
    return vec3_length(vec3_of(&matrix[4 * (axis % 3)]));
}

// A round collider stays round, so the largest scale across it decides its radius.
static RoundShape place_sphere(const SphereCollider *sphere, const float matrix[16]) {
    Affine world = affine_from_floats(matrix);
    double scale =
        vec3_reach((Vec3){axis_scale(matrix, 0), axis_scale(matrix, 1), axis_scale(matrix, 2)});
    return (RoundShape){.centre = affine_apply(&world, vec3_of(sphere->center)),
                        .radius = fabs((double)sphere->radius) * scale};
}

static RoundShape place_capsule(const CapsuleCollider *capsule, const float matrix[16]) {
    Affine world = affine_from_floats(matrix);
    size_t axis = capsule->axis % 3;
    double across = fmax(axis_scale(matrix, axis + 1), axis_scale(matrix, axis + 2));
    double along = axis_scale(matrix, axis);
    double radius = fabs((double)capsule->radius) * across;
    double to_cap = fabs((double)capsule->height) * along / 2 - radius;
    return (RoundShape){affine_apply(&world, vec3_of(capsule->center)),
                        vec3_scale(vec3_of(&matrix[4 * axis]), to_cap > 0 ? to_cap / along : 0),
                        radius};
}

static void add_box(const BoxCollider *collider, const float matrix[16], Box *box) {
    Box own;
    for (size_t axis = 0; axis < 3; axis++) {
        own.min[axis] = collider->center[axis] - collider->size[axis] / 2;
        own.max[axis] = collider->center[axis] + collider->size[axis] / 2;
    }
    box_add_placed(box, &own, matrix);
}

static float within_floats(double number) {
    return (float)MIN(MAX(number, -(double)FLT_MAX), (double)FLT_MAX);
}

static void add_round(RoundShape shape, Box *box) {
    double centre[] = {shape.centre.x, shape.centre.y, shape.centre.z};
    double offset[] = {shape.offset.x, shape.offset.y, shape.offset.z};
    Box own;
    for (size_t axis = 0; axis < 3; axis++) {
        own.min[axis] = within_floats(centre[axis] - fabs(offset[axis]) - shape.radius);
        own.max[axis] = within_floats(centre[axis] + fabs(offset[axis]) + shape.radius);
    }
    box_add(box, own.min, own.max);
}

void colliders_add_bounds(const Colliders *colliders, Box *bounds) {
    if (colliders->box) {
        add_box(colliders->box, colliders->matrix, bounds);
    }
    if (colliders->sphere) {
        add_round(place_sphere(colliders->sphere, colliders->matrix), bounds);
    }
    if (colliders->capsule) {
        add_round(place_capsule(colliders->capsule, colliders->matrix), bounds);
    }
}

// How deep a point must be. One that was placed on a floor must not be inside it through rounding.
static double least_depth(Vec3 point) {
    return pose_tolerance(1e-4, vec3_reach(point), 1);
}

static bool box_holds(const BoxCollider *box, const float matrix[16], Vec3 point) {
    Affine world = affine_from_floats(matrix);
    Affine inverse;
    if (!affine_invert(&world, &inverse)) {
        return false;
    }
    Vec3 local = vec3_sub(affine_apply(&inverse, point), vec3_of(box->center));
    double parts[] = {local.x, local.y, local.z};
    bool holds = true;
    for (size_t axis = 0; axis < 3; axis++) {
        double depth = fabs((double)box->size[axis]) / 2 - fabs(parts[axis]);
        holds &= depth * axis_scale(matrix, axis) > least_depth(point);
    }
    return holds;
}

static bool round_holds(RoundShape shape, Vec3 point) {
    Vec3 away = vec3_sub(point, shape.centre);
    double reach = vec3_dot(shape.offset, shape.offset);
    double along = reach > 0 ? MIN(MAX(vec3_dot(away, shape.offset) / reach, -1), 1) : 0;
    return shape.radius - vec3_length(vec3_sub(away, vec3_scale(shape.offset, along))) >
           least_depth(point);
}

bool colliders_hold(const Colliders *colliders, Vec3 point) {
    const float *matrix = colliders->matrix;
    return (colliders->box && !colliders->box->is_trigger &&
            box_holds(colliders->box, matrix, point)) ||
           (colliders->sphere && !colliders->sphere->is_trigger &&
            round_holds(place_sphere(colliders->sphere, matrix), point)) ||
           (colliders->capsule && !colliders->capsule->is_trigger &&
            round_holds(place_capsule(colliders->capsule, matrix), point));
}
