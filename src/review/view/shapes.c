// Adds the shapes of each entity to the page's data: what it renders, its colliders and its
// container. They are in the entity's own space, so that its copies share them and a replay can
// move them.
#include "review/view/shapes.h"

#include "baking/shapes.h"
#include "scene/pose_walk.h"
#include "json/print.h"

typedef struct ShapeWriter {
    View *view;
    const World *world;
    ShapeTypes types;
    const Type *renderer, *container;
    ViewMeshes meshes;
    bool has_size; // some shape of the current entity has
} ShapeWriter;

void item_sizes(Text *text, const Vec3 *vectors, size_t count) {
    enum { LEAST_DECIMALS = 4, MOST_DECIMALS = 12 };
    double reach = 0;
    for (size_t i = 0; i < count; i++) {
        reach = MAX(reach, vec3_reach(vectors[i]));
    }
    int decimals = LEAST_DECIMALS;
    for (; reach < 0.5 && decimals < MOST_DECIMALS; decimals++) {
        reach *= 10;
    }
    for (size_t i = 0; i < 3 * count; i++) {
        const Vec3 *vector = &vectors[i / 3];
        json_fixed(text, i % 3 == 0 ? vector->x : i % 3 == 1 ? vector->y : vector->z, decimals);
        text_char(text, ',');
    }
}

void item_bounds(Text *text, const Box *box) {
    Vec3 min = vec3_scale(vec3_of(box->min), 0.5);
    Vec3 max = vec3_scale(vec3_of(box->max), 0.5);
    item_sizes(text, (Vec3[]){vec3_add(min, max), vec3_sub(max, min)}, 2);
}

void item_basis(Text *text, const Mat3 *basis) {
    item_sizes(text, (Vec3[]){basis->x, basis->y, basis->z}, 3);
}

// `which` is a mesh, a capsule's axis, or NONE.
static Text *open_shape(const ShapeWriter *writer, const char *role, const char *form,
                        uint32_t which) {
    Text *draft = &writer->view->draft;
    text_char(draft, '[');
    item_string(draft, role);
    item_string(draft, form);
    item_index(draft, which);
    return draft;
}

static void draft_shape(ShapeWriter *writer, const char *role, const char *form, uint32_t which,
                        const float centre[3], Vec3 half_size) {
    Text *draft = open_shape(writer, role, form, which);
    item_sizes(draft, (Vec3[]){vec3_of(centre), half_size}, 2);
    item_close(draft);
    writer->has_size = true;
}

// `mesh` may be null, and `bounds` empty.
static void draft_mesh(ShapeWriter *writer, const char *role, const ViewMesh *mesh,
                       const Box *bounds) {
    bool has_size = !box_is_empty(bounds);
    bool is_measured = has_size && mesh && !box_is_empty(&mesh->bounds);
    const char *form = !has_size ? "unknown" : is_measured && mesh->is_cube ? "box" : "mesh";
    Text *draft = open_shape(writer, role, form, is_measured ? mesh->index : NONE);
    if (has_size) {
        item_bounds(draft, bounds);
    }
    item_close(draft);
    writer->has_size |= has_size;
}

static const ViewMesh *mesh_in(ShapeWriter *writer, const bake_string *field) {
    const Str *name = field_pointer_read(field);
    return name && name->length ? view_mesh(&writer->meshes, name) : NULL;
}

static void draft_rendered(ShapeWriter *writer, uint32_t entity) {
    const MeshRenderer *renderer = world_get(writer->world, entity, writer->renderer);
    const RenderBounds *given = world_get(writer->world, entity, writer->types.render_bounds);
    const ViewMesh *mesh = renderer ? mesh_in(writer, &renderer->mesh) : NULL;
    // Where meshes are assets, a measured one lacks RenderBounds only if joints place it.
    Box bounds = mesh && !mesh->asset ? mesh->bounds : BOX_EMPTY;
    if (given) {
        memcpy(bounds.min, given->min, sizeof bounds.min);
        memcpy(bounds.max, given->max, sizeof bounds.max);
    }
    if (mesh || given) {
        draft_mesh(writer, "render", mesh, &bounds);
    }
}

static const char *collider_role(bool is_trigger) {
    return is_trigger ? "trigger" : "collider";
}

static void draft_colliders(ShapeWriter *writer, uint32_t entity) {
    const BoxCollider *box = world_get(writer->world, entity, writer->types.box);
    const SphereCollider *sphere = world_get(writer->world, entity, writer->types.sphere);
    const CapsuleCollider *capsule = world_get(writer->world, entity, writer->types.capsule);
    const MeshCollider *collider = world_get(writer->world, entity, writer->types.mesh);
    const ViewMesh *mesh = collider ? mesh_in(writer, &collider->mesh) : NULL;
    if (box) {
        draft_shape(writer, collider_role(box->is_trigger), "box", NONE, box->center,
                    vec3_scale(vec3_of(box->size), 0.5));
    }
    if (sphere) {
        draft_shape(writer, collider_role(sphere->is_trigger), "sphere", NONE, sphere->center,
                    (Vec3){sphere->radius, sphere->radius, sphere->radius});
    }
    if (capsule) {
        draft_shape(writer, collider_role(capsule->is_trigger), "capsule", capsule->axis % 3U,
                    capsule->center, (Vec3){capsule->radius, capsule->height / 2, capsule->radius});
    }
    if (mesh) {
        draft_mesh(writer, collider_role(collider->is_trigger), mesh, &mesh->bounds);
    }
}

// Returns the index of the entity's list of shapes among the shared values, or NONE if it has none.
static uint32_t intern_shapes(ShapeWriter *writer, uint32_t entity) {
    const World *world = writer->world;
    Text *draft = &writer->view->draft;
    writer->has_size = false;
    if (!outcome_in_blob(world->outcomes[entity]) ||
        !world_get(world, entity, writer->types.local_to_world)) {
        return NONE;
    }
    text_char(draft, '[');
    draft_rendered(writer, entity);
    draft_colliders(writer, entity);
    const Container *container = world_get(world, entity, writer->container);
    if (container) {
        draft_shape(writer, "container", "box", NONE, container->center,
                    vec3_scale(vec3_of(container->size), 0.5));
    }
    if (draft->length == 1) {
        draft->length = 0;
        return NONE;
    }
    list_close(draft, ']');
    return view_intern(writer->view);
}

static uint32_t intern_basis(View *view, const Mat3 *basis) {
    text_char(&view->draft, '[');
    item_basis(&view->draft, basis);
    list_close(&view->draft, ']');
    return view_intern(view);
}

void view_add_shapes(View *view) {
    const BakeResult *result = &view->job->result;
    const World *world = result->world;
    ShapeWriter writer = {.view = view,
                          .world = world,
                          .types = shape_types_find(result),
                          .renderer = schema_built_in(world->schema, "MeshRenderer"),
                          .container = schema_built_in(world->schema, "Container"),
                          .meshes = view_meshes_start(view)};
    PoseWalk *walk = pose_walk_create(result->scene, &world->tree, world->objects, view->heap);
    Text shapes = {.heap = view->heap};
    Text bases = {.heap = view->heap};
    view->has_size = HEAP_NEW(view->heap, bool, world->count + 1);
    for (uint32_t entity = 0; entity < world->count && view->shared.length <= MAX_DATA_BYTES;
         entity++) {
        item_index(&shapes, intern_shapes(&writer, entity));
        view->has_size[entity] = writer.has_size;
        item_index(&bases, writer.has_size
                               ? intern_basis(view, &pose_walk_to(walk, entity)->world.basis)
                               : NONE);
    }
    view_add_column(view, "shapes", &shapes);
    view_add_column(view, "bases", &bases);
    view_add_meshes(&writer.meshes);
    const SceneFormat *format = format_by_extension(view->job->library.main->source->path);
    text_format(&view->members, "\"rightHanded\":%s,",
                format && format->import == gltf_import ? "true" : "false");
}
