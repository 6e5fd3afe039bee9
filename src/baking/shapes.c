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

Colliders shapes_colliders(const ShapeColumns *columns, uint32_t row) {
    return (Colliders){columns->local_to_world[row].value,
                       columns->boxes ? &columns->boxes[row] : NULL,
                       columns->spheres ? &columns->spheres[row] : NULL,
                       columns->capsules ? &columns->capsules[row] : NULL};
}

void shapes_add(const ShapeColumns *columns, uint32_t row, Box *box) {
    const float *matrix = columns->local_to_world[row].value;
    if (columns->render_bounds) {
        Box own;
        memcpy(own.min, columns->render_bounds[row].min, sizeof own.min);
        memcpy(own.max, columns->render_bounds[row].max, sizeof own.max);
        box_add_placed(box, &own, matrix);
    }
    if (columns->boxes || columns->spheres || columns->capsules) {
        Colliders colliders = shapes_colliders(columns, row);
        colliders_add_bounds(&colliders, box);
    }
    const AssetValue *mesh =
        columns->meshes
            ? assets_get(columns->assets, field_pointer_read(&columns->meshes[row].mesh))
            : NULL;
    if (mesh && !box_is_empty(&mesh->bounds)) {
        box_add_placed(box, &mesh->bounds, matrix);
    }
}
