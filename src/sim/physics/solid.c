#include "sim/physics/solid.h"

#include <float.h>

#define MAX_SIZE 1e9
#define MAX_DISTANCE 1e12
#define SKIN 2e-4
// A mesh that is scaled flat keeps this much scale, so that its space still has an inverse.
#define MIN_SCALE 1e-6

// A body that was authored on a floor is a rounding error above it, and must not fall for a tick.
double solid_skin(const Solid *solid) {
    return SKIN + MIN(2 * FLT_EPSILON * vec3_reach(solid->pose.position), 0.01);
}

Aabb solid_bounds(const Solid *solid) {
    Mat3 axes = quat_matrix(solid->pose.rotation);
    return aabb_around(solid->pose.position, &axes, solid->half, solid_skin(solid));
}

bool solid_is_in_range(const Solid *solid) {
    Quat q = solid->pose.rotation;
    return vec3_length(solid->pose.position) < MAX_DISTANCE &&
           vec3_length(solid->half) < MAX_SIZE &&
           fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.01;
}

static Vec3 corner_of(const SolidMesh *mesh, size_t triangle, size_t corner) {
    return vec3_of(mesh->corners + 9 * triangle + 3 * corner);
}

static void build_tree(SolidMesh *mesh) {
    for (uint32_t i = 0; i < mesh->count; i++) {
        Aabb bounds = aabb_between(corner_of(mesh, i, 0), corner_of(mesh, i, 1), 0);
        Aabb other = aabb_between(corner_of(mesh, i, 1), corner_of(mesh, i, 2), 0);
        aabb_include(&bounds, &other);
        box_tree_add(&mesh->tree, bounds, i);
    }
    box_tree_build(&mesh->tree);
}

// From the space of the mesh's corners to the solid's.
static Affine mesh_placement(const Solid *solid) {
    Mat3 rotation = quat_matrix(solid->pose.rotation);
    Mat3 stretch = solid->stretch;
    stretch.x.x = fabs(stretch.x.x) < MIN_SCALE ? MIN_SCALE : stretch.x.x;
    stretch.y.y = fabs(stretch.y.y) < MIN_SCALE ? MIN_SCALE : stretch.y.y;
    stretch.z.z = fabs(stretch.z.z) < MIN_SCALE ? MIN_SCALE : stretch.z.z;
    Mat3 basis = mat3_mul(&rotation, &stretch);
    return (Affine){basis, vec3_sub(solid->pose.position, mat3_apply(&basis, solid->mesh->center))};
}

void solid_find_triangles(const Solid *solid, const Aabb *bounds, Heap *heap, TriangleList *found) {
    assert(solid->shape == SOLID_MESH);
    SolidMesh *mesh = solid->mesh;
    Affine placement = mesh_placement(solid);
    Affine inverse;
    found->count = 0;
    if (!affine_invert(&placement, &inverse)) {
        return;
    }
    if (mesh->tree.nodes.count == 0) {
        build_tree(mesh);
    }
    Vec3 min = {bounds->min[0], bounds->min[1], bounds->min[2]};
    Vec3 half =
        vec3_scale(vec3_sub((Vec3){bounds->max[0], bounds->max[1], bounds->max[2]}, min), 0.5);
    Aabb inside = aabb_around(affine_apply(&inverse, vec3_add(min, half)), &inverse.basis, half, 0);
    Indices near = {0};
    box_tree_query(&mesh->tree, &inside, heap, &near);
    for (size_t i = 0; i < near.count; i++) {
        Triangle triangle;
        for (size_t corner = 0; corner < 3; corner++) {
            triangle.corners[corner] =
                affine_apply(&placement, corner_of(mesh, near.items[i], corner));
        }
        array_push(heap, found, triangle);
    }
    heap_free(heap, near.items);
}

static Vec3 into_solid(const Solid *solid, Vec3 point) {
    return quat_apply(quat_conjugate(solid->pose.rotation), vec3_sub(point, solid->pose.position));
}

// How far a point, in a round solid's own space, is from the line that the solid is round about.
static double distance_from_axis(const Solid *solid, Vec3 point) {
    point.z = MAX(fabs(point.z) - (solid->half.z - solid->half.x), 0);
    return vec3_length(point);
}

bool solid_contains(const Solid *solid, Vec3 point) {
    Vec3 at = vec3_abs(into_solid(solid, point));
    if (solid->shape == SOLID_BOX) {
        return at.x <= solid->half.x && at.y <= solid->half.y && at.z <= solid->half.z;
    }
    return solid->shape != SOLID_MESH && distance_from_axis(solid, at) <= solid->half.x;
}

BoxCrossing box_crossing(Vec3 half, Vec3 from, Vec3 to) {
    const double halves[] = {half.x, half.y, half.z};
    const double starts[] = {from.x, from.y, from.z};
    const double steps[] = {to.x - from.x, to.y - from.y, to.z - from.z};
    BoxCrossing crossing = {.enters = -INFINITY, .leaves = INFINITY};
    size_t entry_axis = 0;
    size_t exit_axis = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        if (steps[axis] == 0) {
            crossing.leaves = fabs(starts[axis]) > halves[axis] ? -INFINITY : crossing.leaves;
            continue;
        }
        double middle = -starts[axis] / steps[axis];
        double span = halves[axis] / fabs(steps[axis]);
        entry_axis = middle - span > crossing.enters ? axis : entry_axis;
        exit_axis = middle + span < crossing.leaves ? axis : exit_axis;
        crossing.enters = MAX(crossing.enters, middle - span);
        crossing.leaves = MIN(crossing.leaves, middle + span);
    }
    crossing.faces_are_opposite = entry_axis == exit_axis;
    return crossing;
}

// The ends are on two sides of its plane, and the line passes each of its edges the same way round.
static bool triangle_is_crossed(const Triangle *triangle, Vec3 from, Vec3 to) {
    Vec3 a = vec3_sub(triangle->corners[0], from);
    Vec3 b = vec3_sub(triangle->corners[1], from);
    Vec3 c = vec3_sub(triangle->corners[2], from);
    Vec3 way = vec3_sub(to, from);
    Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    double turns[] = {vec3_dot(way, vec3_cross(a, b)), vec3_dot(way, vec3_cross(b, c)),
                      vec3_dot(way, vec3_cross(c, a))};
    return (vec3_dot(normal, a) > 0) != (vec3_dot(normal, vec3_sub(a, way)) > 0) &&
           (MIN(MIN(turns[0], turns[1]), turns[2]) >= 0 ||
            MAX(MAX(turns[0], turns[1]), turns[2]) <= 0);
}

static bool mesh_is_crossed(const Solid *solid, Vec3 from, Vec3 to, Heap *heap) {
    TriangleList near = {0};
    Aabb bounds = aabb_between(from, to, SKIN);
    bool is_crossed = false;
    solid_find_triangles(solid, &bounds, heap, &near);
    for (size_t i = 0; !is_crossed && i < near.count; i++) {
        is_crossed = triangle_is_crossed(&near.items[i], from, to);
    }
    heap_free(heap, near.items);
    return is_crossed;
}

// A round solid is stood in for by a box well inside it.
bool solid_is_crossed(const Solid *solid, Vec3 from, Vec3 to, Heap *heap) {
    if (solid->shape == SOLID_MESH) {
        return mesh_is_crossed(solid, from, to, heap);
    }
    double margin = solid->shape == SOLID_BOX ? 0 : solid->half.x / 2;
    BoxCrossing crossing = box_crossing(vec3_sub(solid->half, (Vec3){margin, margin, margin}),
                                        into_solid(solid, from), into_solid(solid, to));
    return crossing.enters > 0 && crossing.enters <= crossing.leaves && crossing.leaves < 1 &&
           (crossing.faces_are_opposite || solid->shape != SOLID_BOX);
}
