// Renderers that show nothing, and colliders that physics cannot use.
#include "baking/shapes.h"

#include "checks/checks.h"
#include "import/import.h"

typedef struct ShapeCheck {
    const BakeResult *result;
    const Sources *sources;
    ShapeTypes types;
    const Type *renderer;
} ShapeCheck;

static bool has_empty_material(const MeshRenderer *renderer) {
    const List *materials = field_pointer_read(&renderer->materials);
    bool has = false;
    for (size_t i = 0; materials && i < materials->count; i++) {
        has |= !field_pointer_read(materials->elements + i * sizeof(bake_string));
    }
    return has;
}

// Only renderers written in JSON are checked here. In glTF a part with no material is sound, and
// the Unity importer checks its own, since it knows whether a script may make the mesh.
static void check_renderer(const ShapeCheck *check, const MeshRenderer *renderer, uint32_t entity,
                           Diags *diags) {
    bool lacks_mesh = !field_pointer_read(&renderer->mesh);
    if (!lacks_mesh && !has_empty_material(renderer)) {
        return;
    }
    Place place = result_node(check->result, entity)->place;
    if (format_at(check->sources, place) == &json_format) {
        report_empty_slot(lacks_mesh, place, diags)->subject =
            result_subject(check->result, entity);
    }
}

// Null if nothing is wrong.
static const char *fault_of_box(const BoxCollider *box, const Mat3 *basis) {
    Vec3 size = vec3_of(box->size);
    double determinant = vec3_dot(basis->x, vec3_cross(basis->y, basis->z));
    return size.x < 0 || size.y < 0 || size.z < 0        ? "the BoxCollider has a negative size"
           : size.x * size.y * size.z * determinant == 0 ? "the BoxCollider has no volume"
           : determinant < 0                             ? "the BoxCollider is under a mirror"
                                                         : NULL;
}

static const char *fault_of_colliders(const Colliders *colliders) {
    Mat3 basis = affine_from_floats(colliders->matrix).basis;
    double scales[] = {vec3_reach(basis.x), vec3_reach(basis.y), vec3_reach(basis.z)};
    const SphereCollider *sphere = colliders->sphere;
    const CapsuleCollider *capsule = colliders->capsule;
    if (sphere && sphere->radius < 0) {
        return "the SphereCollider has a negative radius";
    }
    if (sphere && sphere->radius * (scales[0] + scales[1] + scales[2]) == 0) {
        return "the SphereCollider has no volume";
    }
    if (capsule && (capsule->radius < 0 || capsule->height < 0)) {
        return "the CapsuleCollider has a negative radius or height";
    }
    if (capsule &&
        capsule->radius * (scales[(capsule->axis + 1) % 3] + scales[(capsule->axis + 2) % 3]) ==
            0) {
        return "the CapsuleCollider has no volume";
    }
    return colliders->box ? fault_of_box(colliders->box, &basis) : NULL;
}

static void check_table(const ShapeCheck *check, const Table *table, Diags *diags) {
    const MeshRenderer *renderers = table_column(table, check->renderer);
    for (uint32_t row = 0; renderers && row < table->count; row++) {
        check_renderer(check, &renderers[row], table->entities[row], diags);
    }
    ShapeColumns columns = shape_columns_find(&check->types, table);
    bool collides =
        columns.local_to_world && (columns.boxes || columns.spheres || columns.capsules);
    for (uint32_t row = 0; collides && row < table->count; row++) {
        Colliders colliders = shapes_colliders(&columns, row);
        const char *fault = fault_of_colliders(&colliders);
        if (fault) {
            Diag *diag = result_report(check->result, diags, CODE_BAD_COLLIDER,
                                       table->entities[row], "%s", fault);
            diag->hint = "check its size, and the scales of the object and those above it";
            diag->is_new_finding = true;
        }
    }
}

static void check_page(void *context, size_t index, Worker *worker) {
    const ShapeCheck *check = context;
    const Page *page = &check->result->world->pages[index];
    for (uint32_t i = 0; i < page->table_count; i++) {
        if (!(page->tables[i].archetype->core_bits & CORE_BIT(CORE_DISABLED))) {
            check_table(check, &page->tables[i], worker->diags);
        }
    }
}

void shapes_check(const BakeResult *result, const Sources *sources, const Workers *workers) {
    ShapeCheck check = {result, sources, shape_types_find(result),
                        schema_built_in(result->world->schema, "MeshRenderer")};
    workers_run(workers, result->world->page_count, check_page, &check);
}
