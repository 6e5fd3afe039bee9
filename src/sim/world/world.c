// Reading and writing the poses and the hierarchy of entities, and ordering them for the transform
// system.
#include "sim/world/world.h"

bool entity_matrix_is_derived(const SimWorld *world, uint32_t entity) {
    const SimEntity *it = &world->entities[entity];
    uint32_t needed = COMPONENT_BIT(SIM_LOCAL_TRANSFORM) | COMPONENT_BIT(SIM_LOCAL_TO_WORLD);
    return (it->flags & (needed | COMPONENT_BIT(SIM_CUSTOM_LOCAL_TO_WORLD))) == needed &&
           (it->parent == NONE || entity_has(world, it->parent, SIM_LOCAL_TO_WORLD));
}

// Whether the transform system writes the entity's LocalToWorld on this tick. Accepts NONE.
static bool is_computed(const SimWorld *world, uint32_t entity) {
    return entity != NONE && entity_is_active(world, entity) &&
           entity_matrix_is_derived(world, entity);
}

static Affine local_affine(const SimWorld *world, uint32_t entity) {
    Affine local = affine_of_pose(world->exact[entity], world->locals[entity].scale);
    if (!entity_has(world, entity, SIM_POST_TRANSFORM)) {
        return local;
    }
    Affine post = entity_post_matrix(world, entity);
    return affine_mul(&local, &post);
}

Affine entity_pose(const SimWorld *world, uint32_t entity) {
    if (!entity_matrix_is_derived(world, entity)) {
        return entity_matrix(world, entity);
    }
    Affine pose = local_affine(world, entity);
    for (uint32_t at = world->entities[entity].parent; at != NONE;) {
        bool computed = is_computed(world, at);
        Affine above = computed ? local_affine(world, at) : entity_matrix(world, at);
        pose = affine_mul(&above, &pose);
        at = computed ? world->entities[at].parent : NONE;
    }
    return pose;
}

// The space that the LocalTransform of a child of `parent` is in.
static Affine parent_pose(const SimWorld *world, uint32_t parent) {
    return is_computed(world, parent) ? entity_pose(world, parent) : entity_matrix(world, parent);
}

Rigid entity_rigid_pose(const SimWorld *world, uint32_t entity) {
    uint32_t parent = world->entities[entity].parent;
    if (!entity_matrix_is_derived(world, entity)) {
        Affine pose = entity_pose(world, entity);
        return rigid_from_affine(&pose);
    }
    if (parent == NONE) {
        return world->exact[entity];
    }
    Affine above = parent_pose(world, parent);
    return rigid_out_of(&above, world->exact[entity]);
}

void entity_set_local_pose(SimWorld *world, uint32_t entity, Rigid pose) {
    assert(entity_has(world, entity, SIM_LOCAL_TRANSFORM));
    world->exact[entity] = pose;
    vec3_to_floats(pose.position, world->locals[entity].position);
    quat_to_floats(pose.rotation, world->locals[entity].rotation);
}

void entity_set_world_pose(SimWorld *world, uint32_t entity, Rigid pose) {
    uint32_t parent = world->entities[entity].parent;
    if (parent != NONE) {
        Affine above = parent_pose(world, parent);
        pose = rigid_into(&above, pose);
    }
    entity_set_local_pose(world, entity, pose);
}

void entity_set_post_transform(SimWorld *world, uint32_t entity, const bake_matrix *post) {
    SimEntity *it = &world->entities[entity];
    if (it->post == NONE) {
        array_push(world->heap, &world->posts, *post);
        it->post = (uint32_t)world->posts.count - 1;
    }
    world->posts.items[it->post] = *post;
    it->flags |= COMPONENT_BIT(SIM_POST_TRANSFORM);
    world->order_is_stale = true;
}

void entity_set_local_matrix(SimWorld *world, uint32_t entity, const Affine *local) {
    Rigid pose = rigid_from_affine(local);
    Mat3 stretch = mat3_stretch(pose.rotation, &local->basis);
    double scale = (stretch.x.x + stretch.y.y + stretch.z.z) / 3;
    double uneven = vec3_reach(vec3_sub(stretch.x, (Vec3){scale, 0, 0})) +
                    vec3_reach(vec3_sub(stretch.y, (Vec3){0, scale, 0})) +
                    vec3_reach(vec3_sub(stretch.z, (Vec3){0, 0, scale}));
    if (entity_has(world, entity, SIM_POST_TRANSFORM) || uneven > UNIFORM_WITHIN * fabs(scale)) {
        bake_matrix post;
        affine_to_floats(&(Affine){stretch, {0, 0, 0}}, post.value);
        entity_set_post_transform(world, entity, &post);
        scale = 1;
    }
    entity_set_local_pose(world, entity, pose);
    world->locals[entity].scale = (float)scale;
}

void entity_set_parent(SimWorld *world, uint32_t entity, uint32_t parent) {
    assert(entity < world->count);
    assert(parent == NONE || parent < world->count);
    SimEntity *all = world->entities;
    SimEntity *it = &all[entity];
    if (it->previous_sibling != NONE) {
        all[it->previous_sibling].next_sibling = it->next_sibling;
    } else if (it->parent != NONE) {
        all[it->parent].first_child = it->next_sibling;
    }
    if (it->next_sibling != NONE) {
        all[it->next_sibling].previous_sibling = it->previous_sibling;
    }
    it->parent = parent;
    it->previous_sibling = it->next_sibling = NONE;
    it->flags &= ~COMPONENT_BIT(SIM_PARENT);
    if (parent != NONE) {
        it->flags |= COMPONENT_BIT(SIM_PARENT);
        it->next_sibling = all[parent].first_child;
        all[parent].first_child = entity;
    }
    if (it->next_sibling != NONE) {
        all[it->next_sibling].previous_sibling = entity;
    }
    world->order_is_stale = true;
}

void entity_set_flag(SimWorld *world, uint32_t entity, uint32_t flag, bool on) {
    assert(flag == ENTITY_EXISTS || flag == COMPONENT_BIT(SIM_DISABLED));
    SimEntity *it = &world->entities[entity];
    it->flags = (on ? it->flags | flag : it->flags & ~flag) | ENTITY_TOUCHED;
    if (flag == ENTITY_EXISTS) {
        entity_note_existence(world, entity);
    }
    world->order_is_stale = true;
    if (!entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
        world->static_revision++;
    }
}

SimMotion *entity_ensure_motion(SimWorld *world, uint32_t entity) {
    SimEntity *it = &world->entities[entity];
    if (it->motion == NONE) {
        array_push(world->heap, &world->motions, (SimMotion){0});
        entity_list_add(world, &world->with_motion, entity);
        it->motion = (uint32_t)world->motions.count - 1;
        it->flags &= ~COMPONENT_BIT(SIM_MOTION);
    }
    if (!entity_has(world, entity, SIM_MOTION)) {
        world->motions.items[it->motion] = (SimMotion){.entity = entity};
        it->flags |= COMPONENT_BIT(SIM_MOTION);
    }
    return &world->motions.items[it->motion];
}

Rigid motion_advance(const SimMotion *motion, Rigid pose, double seconds) {
    double speed = vec3_length(motion->angular_degrees);
    pose.position = vec3_add(pose.position, vec3_scale(motion->velocity, seconds));
    if (speed > 0 && isfinite(speed)) {
        double sine = 0;
        double cosine = 0;
        sin_cos_degrees(speed * seconds / 2, &sine, &cosine);
        Vec3 axis = vec3_scale(motion->angular_degrees, sine / speed);
        pose.rotation =
            quat_normalize(quat_mul((Quat){axis.x, axis.y, axis.z, cosine}, pose.rotation));
    }
    return pose;
}

void sim_world_shift(SimWorld *world, Vec3 delta) {
    for (uint32_t entity = 0; entity < world->count; entity++) {
        if (entity_has(world, entity, SIM_PREFAB)) {
            continue;
        }
        float *origin = &world->matrices[entity].value[12];
        Rigid pose = world->exact[entity];
        pose.position = vec3_add(pose.position, delta);
        if (!entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
            world->exact[entity] = pose;
            vec3_to_floats(pose.position, origin);
            continue;
        }
        vec3_to_floats(vec3_add(vec3_of(origin), delta), origin);
        if (world->entities[entity].parent == NONE) {
            entity_set_local_pose(world, entity, pose);
        }
    }
    world->static_revision++;
}

// Adds a tree to the transform order, depth first. It uses no stack, because a replay can make a
// chain of any length.
static void sort_tree(SimWorld *world, uint32_t root) {
    const SimEntity *all = world->entities;
    for (uint32_t at = root;; at = all[at].next_sibling) {
        while (is_computed(world, at)) {
            bake_transform_node node = {
                .self = at,
                .parent = all[at].parent,
                .post = entity_has(world, at, SIM_POST_TRANSFORM) ? all[at].post : NONE};
            transform_order_add(&world->order, world->heap, node, at == root);
            if (all[at].first_child == NONE) {
                break;
            }
            at = all[at].first_child;
        }
        while (at != root && all[at].next_sibling == NONE) {
            at = all[at].parent;
        }
        if (at == root) {
            return;
        }
    }
}

void sim_world_sort(SimWorld *world) {
    if (!world->order_is_stale) {
        return;
    }
    world->order.nodes.count = world->order.batches.count = 0;
    for (EACH_INDEX(i, &world->movable.present)) {
        uint32_t entity = world->movable.entities.items[i];
        if (is_computed(world, entity) && !is_computed(world, world->entities[entity].parent)) {
            sort_tree(world, entity);
        }
    }
    world->order_is_stale = false;
}

void sim_world_run_transforms(SimWorld *world, Pool *pool) {
    sim_world_sort(world);
    transforms_run(&world->order,
                   (TransformArrays){world->locals, world->posts.items, world->matrices}, pool);
}
