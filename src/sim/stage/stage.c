// Poses and the hierarchy.
#include "sim/stage/stage.h"

bool stage_is_derived(const Stage *stage, uint32_t entity) {
    const Entity *it = &stage->entities[entity];
    uint32_t needed = HAS(PART_LOCAL) | HAS(PART_MATRIX);
    return (it->flags & (needed | HAS(PART_CUSTOM))) == needed &&
           (it->parent == NONE || stage_has(stage, it->parent, PART_MATRIX));
}

static bool is_computed(const Stage *stage, uint32_t entity) {
    return entity != NONE && stage_is_active(stage, entity) && stage_is_derived(stage, entity);
}

static Affine local_affine(const Stage *stage, uint32_t entity) {
    const Rigid *pose = &stage->exact[entity];
    double scale = stage->locals[entity].scale;
    Mat3 turn = quat_matrix(pose->rotation);
    Affine local = {
        {vec3_scale(turn.x, scale), vec3_scale(turn.y, scale), vec3_scale(turn.z, scale)},
        pose->position};
    if (!stage_has(stage, entity, PART_POST)) {
        return local;
    }
    Affine post = affine_from_floats(stage->posts.items[stage->entities[entity].post].value);
    return affine_mul(&local, &post);
}

Affine stage_pose(const Stage *stage, uint32_t entity) {
    if (!stage_is_derived(stage, entity)) {
        return affine_from_floats(stage->matrices[entity].value);
    }
    Affine pose = local_affine(stage, entity);
    for (uint32_t at = stage->entities[entity].parent; at != NONE;) {
        bool computed = is_computed(stage, at);
        Affine above =
            computed ? local_affine(stage, at) : affine_from_floats(stage->matrices[at].value);
        pose = affine_mul(&above, &pose);
        at = computed ? stage->entities[at].parent : NONE;
    }
    return pose;
}

// The space that its LocalTransform is in.
static Affine parent_pose(const Stage *stage, uint32_t parent) {
    return is_computed(stage, parent) ? stage_pose(stage, parent)
                                      : affine_from_floats(stage->matrices[parent].value);
}

Rigid stage_rigid(const Stage *stage, uint32_t entity) {
    uint32_t parent = stage->entities[entity].parent;
    if (!stage_is_derived(stage, entity)) {
        Affine pose = stage_pose(stage, entity);
        return rigid_from_affine(&pose);
    }
    if (parent == NONE) {
        return stage->exact[entity];
    }
    Affine above = parent_pose(stage, parent);
    return rigid_out_of(&above, stage->exact[entity]);
}

void stage_set_local(Stage *stage, uint32_t entity, Rigid pose) {
    stage->exact[entity] = pose;
    vec3_to_floats(pose.position, stage->locals[entity].position);
    quat_to_floats(pose.rotation, stage->locals[entity].rotation);
}

void stage_set_rigid(Stage *stage, uint32_t entity, Rigid pose) {
    uint32_t parent = stage->entities[entity].parent;
    if (parent != NONE) {
        Affine above = parent_pose(stage, parent);
        pose = rigid_into(&above, pose);
    }
    stage_set_local(stage, entity, pose);
}

void stage_set_post(Stage *stage, uint32_t entity, const bake_matrix *post) {
    Entity *it = &stage->entities[entity];
    if (it->post == NONE) {
        array_push(stage->heap, &stage->posts, *post);
        it->post = (uint32_t)stage->posts.count - 1;
    }
    stage->posts.items[it->post] = *post;
    it->flags |= HAS(PART_POST);
    stage->order_is_stale = true;
}

void stage_set_affine(Stage *stage, uint32_t entity, const Affine *local) {
    Rigid pose = rigid_from_affine(local);
    Mat3 s = mat3_stretch(pose.rotation, &local->basis);
    double scale = (s.x.x + s.y.y + s.z.z) / 3;
    double uneven = vec3_reach(vec3_sub(s.x, (Vec3){scale, 0, 0})) +
                    vec3_reach(vec3_sub(s.y, (Vec3){0, scale, 0})) +
                    vec3_reach(vec3_sub(s.z, (Vec3){0, 0, scale}));
    if (stage_has(stage, entity, PART_POST) || uneven > UNIFORM_WITHIN * fabs(scale)) {
        bake_matrix post;
        affine_to_floats(&(Affine){s, {0, 0, 0}}, post.value);
        stage_set_post(stage, entity, &post);
        scale = 1;
    }
    stage_set_local(stage, entity, pose);
    stage->locals[entity].scale = (float)scale;
}

void stage_link(Stage *stage, uint32_t entity, uint32_t parent) {
    Entity *all = stage->entities;
    Entity *it = &all[entity];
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
    it->flags &= ~HAS(PART_PARENT);
    if (parent != NONE) {
        it->flags |= HAS(PART_PARENT);
        it->next_sibling = all[parent].first_child;
        all[parent].first_child = entity;
    }
    if (it->next_sibling != NONE) {
        all[it->next_sibling].previous_sibling = entity;
    }
    stage->order_is_stale = true;
}

void stage_set_flag(Stage *stage, uint32_t entity, uint32_t flag, bool on) {
    Entity *it = &stage->entities[entity];
    it->flags = (on ? it->flags | flag : it->flags & ~flag) | TOUCHED;
    stage->order_is_stale = true;
    stage->scenery_revision += !stage_has(stage, entity, PART_LOCAL);
}

Drive *stage_drive(Stage *stage, uint32_t entity) {
    Entity *it = &stage->entities[entity];
    if (it->drive == NONE) {
        array_push(stage->heap, &stage->drives, (Drive){0});
        it->drive = (uint32_t)stage->drives.count - 1;
        it->flags &= ~HAS(PART_MOTION);
    }
    if (!stage_has(stage, entity, PART_MOTION)) {
        stage->drives.items[it->drive] = (Drive){.entity = entity};
        it->flags |= HAS(PART_MOTION);
    }
    return &stage->drives.items[it->drive];
}

Rigid drive_advance(const Drive *drive, Rigid pose, double seconds) {
    double speed = vec3_length(drive->degrees);
    pose.position = vec3_add(pose.position, vec3_scale(drive->velocity, seconds));
    if (speed > 0 && isfinite(speed)) {
        double sine = 0;
        double cosine = 0;
        sin_cos_degrees(speed * seconds / 2, &sine, &cosine);
        Vec3 axis = vec3_scale(drive->degrees, sine / speed);
        pose.rotation =
            quat_normalize(quat_mul((Quat){axis.x, axis.y, axis.z, cosine}, pose.rotation));
    }
    return pose;
}

void stage_shift(Stage *stage, Vec3 delta) {
    for (uint32_t entity = 0; entity < stage->count; entity++) {
        if (stage_has(stage, entity, PART_PREFAB)) {
            continue;
        }
        float *origin = &stage->matrices[entity].value[12];
        Rigid pose = stage->exact[entity];
        pose.position = vec3_add(pose.position, delta);
        if (!stage_has(stage, entity, PART_LOCAL)) {
            stage->exact[entity] = pose;
            vec3_to_floats(pose.position, origin);
            continue;
        }
        vec3_to_floats(vec3_add(vec3_of(origin), delta), origin);
        if (stage->entities[entity].parent == NONE) {
            stage_set_local(stage, entity, pose);
        }
    }
    stage->scenery_revision++;
}

// Depth first, with no stack: a replay can make a chain of any length.
static void sort_tree(Stage *stage, uint32_t root) {
    const Entity *all = stage->entities;
    for (uint32_t at = root;; at = all[at].next_sibling) {
        while (is_computed(stage, at)) {
            Link link = {at, all[at].parent, stage_has(stage, at, PART_POST) ? all[at].post : NONE};
            transform_order_add(&stage->order, stage->heap, link, at == root);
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

void stage_sort(Stage *stage) {
    if (!stage->order_is_stale) {
        return;
    }
    stage->order.links.count = stage->order.batches.count = 0;
    for (size_t i = 0; i < stage->movable.count; i++) {
        uint32_t entity = stage->movable.items[i];
        if (is_computed(stage, entity) && !is_computed(stage, stage->entities[entity].parent)) {
            sort_tree(stage, entity);
        }
    }
    stage->order_is_stale = false;
}

void stage_run_transforms(Stage *stage, Pool *pool) {
    stage_sort(stage);
    transforms_run(&stage->order,
                   (TransformArrays){stage->locals, stage->posts.items, stage->matrices}, pool);
}
