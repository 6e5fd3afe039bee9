#include "baking/shapes.h"

ShapeTypes shape_types_find(const BakeResult *result) {
    const Schema *schema = result->world->schema;
    return (ShapeTypes){.assets = result->assets,
                        .local_to_world = schema->core[CORE_LOCAL_TO_WORLD],
                        .render_bounds = schema_built_in(schema, "RenderBounds"),
                        .box = schema_built_in(schema, "BoxCollider"),
                        .sphere = schema_built_in(schema, "SphereCollider"),
                        .capsule = schema_built_in(schema, "CapsuleCollider"),
                        .mesh = schema_built_in(schema, "MeshCollider")};
}

ShapeColumns shape_columns_find(const ShapeTypes *types, const Table *table) {
    ShapeColumns columns = {.assets = types->assets,
                            .local_to_world = table_column(table, types->local_to_world),
                            .render_bounds = table_column(table, types->render_bounds),
                            .boxes = table_column(table, types->box),
                            .spheres = table_column(table, types->sphere),
                            .capsules = table_column(table, types->capsule),
                            .meshes = table_column(table, types->mesh)};
    columns.any = columns.render_bounds || columns.boxes || columns.spheres || columns.capsules ||
                  columns.meshes;
    return columns;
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

static void add_ball(Vec3 centre, double radius, Box *box) {
    double parts[] = {centre.x, centre.y, centre.z};
    Box own;
    for (size_t axis = 0; axis < 3; axis++) {
        own.min[axis] = within_floats(parts[axis] - radius);
        own.max[axis] = within_floats(parts[axis] + radius);
    }
    box_add(box, own.min, own.max);
}

static double axis_scale(const float matrix[16], size_t axis) {
    return vec3_length(vec3_of(&matrix[4 * (axis % 3)]));
}

// A round collider stays round, so the largest scale across it decides its radius.
static void add_sphere(const SphereCollider *sphere, const float matrix[16], Box *box) {
    Affine world = affine_from_floats(matrix);
    double scale =
        vec3_reach((Vec3){axis_scale(matrix, 0), axis_scale(matrix, 1), axis_scale(matrix, 2)});
    add_ball(affine_apply(&world, vec3_of(sphere->center)), fabs((double)sphere->radius) * scale,
             box);
}

static void add_capsule(const CapsuleCollider *capsule, const float matrix[16], Box *box) {
    Affine world = affine_from_floats(matrix);
    size_t axis = capsule->axis;
    double across = fmax(axis_scale(matrix, axis + 1), axis_scale(matrix, axis + 2));
    double along = axis_scale(matrix, axis);
    double radius = fabs((double)capsule->radius) * across;
    double to_cap = fabs((double)capsule->height) * along / 2 - radius;
    Vec3 offset = vec3_scale(vec3_of(&matrix[4 * axis]), to_cap > 0 ? to_cap / along : 0);
    Vec3 centre = affine_apply(&world, vec3_of(capsule->center));
    add_ball(vec3_add(centre, offset), radius, box);
    add_ball(vec3_sub(centre, offset), radius, box);
}

void shapes_add(const ShapeColumns *columns, uint32_t row, Box *box) {
    const float *matrix = columns->local_to_world[row].value;
    if (columns->render_bounds) {
        Box own;
        memcpy(own.min, columns->render_bounds[row].min, sizeof own.min);
        memcpy(own.max, columns->render_bounds[row].max, sizeof own.max);
        box_add_placed(box, &own, matrix);
    }
    if (columns->boxes) {
        add_box(&columns->boxes[row], matrix, box);
    }
    if (columns->spheres) {
        add_sphere(&columns->spheres[row], matrix, box);
    }
    if (columns->capsules) {
        add_capsule(&columns->capsules[row], matrix, box);
    }
    const AssetValue *mesh =
        columns->meshes
            ? assets_get(columns->assets, field_pointer_read(&columns->meshes[row].mesh))
            : NULL;
    if (mesh && !box_is_empty(&mesh->bounds)) {
        box_add_placed(box, &mesh->bounds, matrix);
    }
}
