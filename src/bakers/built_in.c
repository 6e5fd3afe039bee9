// The bakers of the built-in components, whose types are in built_in.json.
#include "bakers/declared.h"
#include "world/components.h"
#include "json/scan.h"

// The build turns the file into a list of bytes.
static const unsigned char definitions[] = {
#include "bakers/built_in.json.inc"
};
// For an edition in which meshes are assets. A type here replaces the other file's.
static const unsigned char mesh_definitions[] = {
#include "bakers/built_in_meshes.json.inc"
};

// The `user` of a baker that bakes one type. The names are FrameAttachment's fields.
typedef struct TypeBaker {
    const Type *type;
    const Str *container, *position, *rotation;
} TypeBaker;

static void declare_file(Schema *schema, const unsigned char *text, size_t size, Sources *sources,
                         Worker *worker) {
    Source *source = sources_add_text(sources, "<built-in>", (const char *)text, size);
    schema_declare(schema, json_read(source, worker->arena, worker->interner, worker->diags), true,
                   worker);
}

void built_in_declare_types(Schema *schema, const Edition *edition, Sources *sources,
                            Worker *worker) {
    if (edition->meshes_are_assets) {
        declare_file(schema, mesh_definitions, sizeof mesh_definitions, sources, worker);
    }
    declare_file(schema, definitions, sizeof definitions, sources, worker);
}

static void *add_as_written(bake_baker *baker, const TypeBaker *type_baker) {
    return baker_add(baker, baker_request(baker, type_baker->type->usage), type_baker->type,
                     baker_data(baker));
}

static void bake_as_written(bake_baker *baker, void *type_baker) {
    add_as_written(baker, type_baker);
}

// A tag on the entity, for the passes. It requests nothing, and an entity with it is in no blob.
static void bake_baking_only(bake_baker *baker, void *user) {
    const TypeBaker *type_baker = user;
    baker_add(baker, 0, type_baker->type, NULL);
}

// The group starts empty, and the pass LinkGroups fills it in.
static void bake_linked_group(bake_baker *baker, void *user) {
    const TypeBaker *type_baker = user;
    baker_add(baker, baker_request(baker, USAGE_NONE), type_baker->type, NULL);
}

static void bake_rigidbody(bake_baker *baker, void *type_baker) {
    const Rigidbody *body = add_as_written(baker, type_baker);
    if (!body->kinematic) {
        baker_request(baker, USAGE_WORLD_SPACE);
    }
}

// The kind decides the request, so the component goes on the entity before that is made.
static void bake_container(bake_baker *baker, void *user) {
    const TypeBaker *type_baker = user;
    const Container *container = baker_add(baker, 0, type_baker->type, baker_data(baker));
    baker_request(baker, container->kind == CONTAINER_FIXED ? USAGE_RENDERABLE : USAGE_DYNAMIC);
}

static void bake_attachment(bake_baker *baker, void *user) {
    const TypeBaker *type_baker = user;
    const Value *data = baker_data(baker);
    FrameAttachment *attachment = add_as_written(baker, type_baker);
    const float *given = attachment->rotation;
    Quat rotation = {given[0], given[1], given[2], given[3]};
    if (rotation.x == 0 && rotation.y == 0 && rotation.z == 0 && rotation.w == 0) {
        diag_add(baker_worker(baker)->diags, CODE_BAD_POSE, data->place,
                 "the attachment's rotation is all zeros")
            ->hint = "no rotation is [0, 0, 0, 1]";
        return;
    }
    const Value *reference = value_member(data, type_baker->container);
    uint32_t container = value_is(reference, VALUE_STRING)
                             ? baker_find(baker, reference->string->text, reference->place)
                             : NONE;
    if (container != NONE) {
        Quat own_rotation;
        Quat container_rotation;
        Affine into_container;
        Vec3 origin = baker_world_pose(baker, baker_object(baker), &own_rotation).origin;
        Affine frame = baker_world_pose(baker, container, &container_rotation);
        // A game has only the container's LocalToWorld, which a mirror or shear turns differently.
        container_rotation = quat_from_basis(&frame.basis);
        if (!affine_invert(&frame, &into_container)) {
            into_container.basis = quat_matrix(quat_conjugate(container_rotation));
        }
        Vec3 at = mat3_apply(&into_container.basis, vec3_sub(origin, frame.origin));
        if (value_absent(value_member(data, type_baker->position)) &&
            !vec3_to_floats(at, attachment->position)) {
            diag_add(baker_worker(baker)->diags, CODE_BAD_POSE, data->place,
                     "its place in the container is beyond what a float holds")
                ->hint = "check the container's scale";
        }
        if (value_absent(value_member(data, type_baker->rotation))) {
            rotation = quat_mul(quat_conjugate(container_rotation), own_rotation);
        }
    }
    quat_to_floats(quat_normalize(rotation), attachment->rotation);
}

static const struct {
    const char *name;
    void (*run)(bake_baker *baker, void *user);
    bool may_repeat;
} special[] = {
    {"MeshRenderer", bake_as_written, true},     {"Light", bake_as_written, true},
    {"BoxCollider", bake_as_written, true},      {"SphereCollider", bake_as_written, true},
    {"CapsuleCollider", bake_as_written, true},  {"MeshCollider", bake_as_written, true},
    {"Rigidbody", bake_rigidbody, false},        {"Container", bake_container, false},
    {"FrameAttachment", bake_attachment, false}, {"LinkedEntityGroup", bake_linked_group, false},
    {"BakingOnly", bake_baking_only, false},
};

// A built-in baker gives way to a baker of the same name, and to a declared baker that adds its
// type, with which it could only conflict.
static bool is_replaced(const Bakers *bakers, const Type *type) {
    bool replaced = map_find(&bakers->by_name, type->name->id) != NULL;
    for (const Baker *other = map_pointer(&bakers->by_authoring, type->name->id); other;
         other = other->next) {
        replaced |= declared_baker_adds(other, type);
    }
    return replaced;
}

void bakers_add_built_in(Bakers *bakers, const Schema *schema, Worker *worker) {
    for (size_t i = 0; i < schema->types.count; i++) {
        const Type *type = schema->types.items[i];
        if (!type->is_authoring || (type->built_in && is_replaced(bakers, type))) {
            continue;
        }
        TypeBaker type_baker = {type, intern_text(worker->interner, "container"),
                                intern_text(worker->interner, "position"),
                                intern_text(worker->interner, "rotation")};
        Baker baker = {.name = type->name,
                       .authoring = type->name,
                       .place = type->place,
                       .run = bake_as_written,
                       .user = arena_copy(worker->arena, &type_baker, sizeof type_baker),
                       .once = type->built_in,
                       .repeatable = true};
        for (size_t j = 0; type->built_in && j < COUNT_OF(special); j++) {
            if (str_is(type->name, special[j].name)) {
                baker.run = special[j].run;
                baker.once = !special[j].may_repeat;
            }
        }
        bakers_add_unnamed(bakers, baker, worker);
    }
}
