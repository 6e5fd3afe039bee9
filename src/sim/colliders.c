#include "sim/colliders.h"

#include "sim/level/level.h"

_Static_assert(SIM_BOX_COLLIDER + SOLID_SPHERE == SIM_SPHERE_COLLIDER &&
                   SIM_BOX_COLLIDER + SOLID_CAPSULE == SIM_CAPSULE_COLLIDER,
               "the collider components are in the order of the shapes");

// What all the MeshColliders of one asset share.
typedef struct ColliderMesh {
    BoxCollider box; // around it
    SolidMesh solid; // `corners` is null if they are unknown
} ColliderMesh;

static void add_collider(Sim *sim, SimCollider collider) {
    bool moves = entity_can_move(sim->world, collider.entity) || sim_occupant(sim, collider.entity);
    ColliderList *colliders = moves ? &sim->colliders->moving : &sim->colliders->immobile;
    array_push(sim->heap, colliders, collider);
    entity_list_add(sim->world, &colliders->list, collider.entity);
}

static void add_convex(Sim *sim, uint32_t entity, SolidShape shape) {
    static const size_t trigger_at[] = {offsetof(BoxCollider, is_trigger),
                                        offsetof(SphereCollider, is_trigger),
                                        offsetof(CapsuleCollider, is_trigger)};
    SimComponent type = (SimComponent)(SIM_BOX_COLLIDER + shape);
    const char *component = entity_has(sim->world, entity, type)
                                ? entity_baked_component(sim->world, entity, type)
                                : NULL;
    if (component && !component[trigger_at[shape]]) {
        add_collider(sim, (SimCollider){.entity = entity, .shape = shape, .component = component});
    }
}

// A blob's assets are those of the project that its file is in.
static Assets *open_assets(Sim *sim) {
    Job *job = sim->job;
    if (!job->project.assets_folder) {
        const Edition *edition = job->edition;
        job_read_project(job, job_loader(job), sources_at(&job->sources, sim->options.scene)->path);
        job->edition = edition;
    }
    AssetOptions options = {.folder = job->project.assets_folder,
                            .unity_rules = sim->world->blob->header->flags & BAKE_BLOB_UNITY_RULES};
    return assets_create(options, &job->library, &job->input, &job->workers);
}

static ColliderMesh *mesh_of(Sim *sim, const AssetValue *asset) {
    ColliderMesh *mesh = map_pointer(&sim->colliders->meshes, asset->number);
    if (!mesh) {
        Triangles triangles = assets_triangles(sim->colliders->assets, asset);
        Vec3 min = vec3_of(asset->bounds.min);
        Vec3 max = vec3_of(asset->bounds.max);
        mesh = NEW(&sim->world->arena, ColliderMesh);
        vec3_to_floats(vec3_scale(vec3_add(min, max), 0.5), mesh->box.center);
        vec3_to_floats(vec3_sub(max, min), mesh->box.size);
        mesh->solid = (SolidMesh){
            triangles.corners, triangles.count, vec3_of(mesh->box.center), {.heap = sim->heap}};
        map_insert(&sim->colliders->meshes, asset->number, NULL)->pointer = mesh;
    }
    return mesh;
}

static void add_mesh(Sim *sim, uint32_t entity, const MeshCollider *component) {
    SimColliders *colliders = sim->colliders;
    const char *name =
        bake_section_string(entity_section(sim->world, entity), component->mesh, NULL);
    if (*name && !colliders->assets) {
        colliders->assets = open_assets(sim);
    }
    Interner *interner = workers_main(&sim->job->workers).interner;
    const AssetValue *asset =
        *name ? assets_look_up(colliders->assets, intern_text(interner, name), true) : NULL;
    if (!asset || box_is_empty(&asset->bounds)) {
        unknown_collider_add(sim, entity, NULL);
        return;
    }
    ColliderMesh *mesh = mesh_of(sim, asset);
    SimCollider box = {.entity = entity, .shape = SOLID_BOX, .component = &mesh->box};
    if (asset_is_cube(asset)) {
        add_collider(sim, box);
    } else if (mesh->solid.corners) {
        add_collider(sim, (SimCollider){entity, SOLID_MESH, &mesh->box, &mesh->solid});
    } else {
        unknown_collider_add(sim, entity, &box);
    }
}

void colliders_gather(Sim *sim) {
    const SimWorld *world = sim->world;
    bool has_bodies = false;
    sim->colliders = HEAP_NEW(sim->heap, SimColliders, 1);
    sim->colliders->meshes.heap = sim->heap;
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        has_bodies |= sim->occupants[i].body && !sim->occupants[i].body->kinematic;
    }
    for (uint32_t entity = 0; has_bodies && entity < world->count; entity++) {
        if (!entity_has(world, entity, SIM_LOCAL_TO_WORLD) ||
            entity_has(world, entity, SIM_PREFAB)) {
            continue;
        }
        for (SolidShape shape = SOLID_BOX; shape <= SOLID_CAPSULE; shape++) {
            add_convex(sim, entity, shape);
        }
        const MeshCollider *mesh = entity_baked_component(world, entity, SIM_MESH_COLLIDER);
        if (mesh && !mesh->is_trigger) {
            add_mesh(sim, entity, mesh);
        }
    }
}

// Under an uneven scale a sphere or a capsule stays round, and takes the largest scale across it.
Solid collider_solid(const Sim *sim, const SimCollider *collider, const Occupant *space) {
    static const Quat z_onto[] = {
        {0, M_SQRT1_2, 0, M_SQRT1_2}, {M_SQRT1_2, 0, 0, M_SQRT1_2}, {0, 0, 0, 1}};
    Affine pose = entity_pose(sim->world, collider->entity);
    double scale[] = {vec3_length(pose.basis.x), vec3_length(pose.basis.y),
                      vec3_length(pose.basis.z)};
    Solid solid = {.shape = collider->shape,
                   .entity = collider->entity,
                   .pose = RIGID_IDENTITY,
                   .body = NONE,
                   .carrier = NONE,
                   .mesh = collider->mesh};
    if (collider->shape == SOLID_BOX) {
        const BoxCollider *box = collider->component;
        solid.pose.position = vec3_of(box->center);
        solid.half = vec3_abs((Vec3){box->size[0] * scale[0] / 2, box->size[1] * scale[1] / 2,
                                     box->size[2] * scale[2] / 2});
    } else if (collider->shape == SOLID_MESH) {
        const BoxCollider *box = collider->component;
        solid.pose.position = vec3_of(box->center);
        solid.stretch = mat3_stretch(quat_from_basis(&pose.basis), &pose.basis);
        Aabb around =
            aabb_around((Vec3){0, 0, 0}, &solid.stretch, vec3_scale(vec3_of(box->size), 0.5), 0);
        solid.half = (Vec3){around.max[0], around.max[1], around.max[2]};
    } else if (collider->shape == SOLID_SPHERE) {
        const SphereCollider *sphere = collider->component;
        double radius = fabsf(sphere->radius) * MAX(MAX(scale[0], scale[1]), scale[2]);
        solid.pose.position = vec3_of(sphere->center);
        solid.half = (Vec3){radius, radius, radius};
    } else {
        const CapsuleCollider *capsule = collider->component;
        size_t axis = capsule->axis % 3U;
        double radius = fabsf(capsule->radius) * MAX(scale[(axis + 1) % 3], scale[(axis + 2) % 3]);
        solid.pose = (Rigid){vec3_of(capsule->center), z_onto[axis]};
        solid.half = (Vec3){radius, radius, MAX(fabsf(capsule->height) * scale[axis] / 2, radius)};
    }
    solid.pose = rigid_relative(space_pose(sim, space), rigid_out_of(&pose, solid.pose));
    return solid;
}

Occupant *collider_owner(const Sim *sim, uint32_t entity) {
    Occupant *occupant = occupant_above(sim, entity);
    while (occupant && !occupant->body) {
        occupant = occupant_above(sim, sim->world->entities[occupant->entity].parent);
    }
    return occupant;
}
