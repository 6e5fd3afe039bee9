#include "passes/entity_scope.h"

#include "baking/shapes.h"
#include "scene/pose_walk.h"
#include "script/entity_index.h"
#include "world/encode.h"

// Each part is made when it is first needed.
typedef struct ScopeThread {
    EntityFinder finder;
    PoseWalk *walk;
    Text path;
} ScopeThread;

struct EntityScopes {
    const BakeResult *result;
    const Sources *sources;
    Heap *heap;
    ShapeTypes shapes;
    bool outcomes_known, sections_known;
    EntityIndex *index;
    ScopeThread *threads;
};

static const EntityScopes *scopes_of(const ScriptScope *scope) {
    return scope->context;
}

static const World *world_of(const ScriptScope *scope) {
    return scopes_of(scope)->result->world;
}

static ScopeThread *thread_of(const ScriptScope *scope) {
    return &scopes_of(scope)->threads[scope->worker->thread];
}

EntityFinder *entity_scope_finder(const ScriptScope *scope) {
    EntityFinder *finder = &thread_of(scope)->finder;
    if (!finder->result) {
        *finder = entity_finder_start(scopes_of(scope)->result, scope->worker->interner,
                                      scopes_of(scope)->heap);
    }
    return finder;
}

static const Str *entity_text(const ScriptScope *scope, uint32_t entity, ObjectText which) {
    const Tree *tree = &world_of(scope)->tree;
    if (which != OBJECT_PATH) {
        return which == OBJECT_NAME ? tree->labels[entity].name
                                    : result_subject(scopes_of(scope)->result, entity).id;
    }
    Text *path = &thread_of(scope)->path;
    path->heap = scopes_of(scope)->heap;
    path->length = 0;
    tree_add_path(tree, entity, path);
    return intern(scope->worker->interner, path->data, path->length);
}

static uint32_t entity_parent(const ScriptScope *scope, uint32_t entity) {
    return world_of(scope)->tree.parents[entity];
}

static void add_children(const ScriptScope *scope, uint32_t entity, Heap *heap, Indices *children) {
    const World *world = world_of(scope);
    for (uint32_t child = entity + 1; child < world->tree.ends[entity];
         child = world->tree.ends[child]) {
        if (!(world->tags[child] & TAG_DROPPED) &&
            !result_is_additional(scopes_of(scope)->result, child)) {
            array_push(heap, children, child);
        }
    }
}

// The authored pose is in double precision, and even a stripped entity has one. Only a manual
// entity can be anywhere else.
static Affine entity_pose(const ScriptScope *scope, uint32_t entity, Quat *rotation) {
    const EntityScopes *scopes = scopes_of(scope);
    const World *world = world_of(scope);
    const bake_matrix *manual = world->usage[entity] & USAGE_MANUAL_OVERRIDE
                                    ? world_get(world, entity, scopes->shapes.local_to_world)
                                    : NULL;
    ScopeThread *thread = thread_of(scope);
    if (!thread->walk) {
        thread->walk =
            pose_walk_create(scopes->result->scene, &world->tree, world->objects, scopes->heap);
    }
    pose_walk_prefetch(thread->walk, entity);
    Affine pose =
        manual ? affine_from_floats(manual->value) : pose_walk_to(thread->walk, entity)->world;
    if (rotation) {
        *rotation = manual ? quat_from_basis(&pose.basis) : pose_walk_rotation(thread->walk);
    }
    return pose;
}

static const Value *entity_component(const ScriptScope *scope, uint32_t entity, const Str *name,
                                     Arena *arena) {
    const Type *type = schema_find(scope->schema, name);
    const void *bytes = world_get(world_of(scope), entity, type);
    if (!bytes) {
        return NULL;
    }
    Value component = decode_component(type, bytes, (Place){0}, arena, scope->worker->interner);
    return arena_copy(arena, &component, sizeof component);
}

static uint32_t find_entity(const ScriptScope *scope, const Value *reference) {
    const char *text = reference->string->text;
    uint32_t entity = entity_look_up(
        entity_scope_finder(scope), scope->self, text,
        reference_file(scopes_of(scope)->sources, text, reference->place), &(Found){0});
    return entity != NONE && (world_of(scope)->tags[entity] & TAG_DROPPED) ? NONE : entity;
}

static Subject entity_subject(const ScriptScope *scope, uint32_t entity) {
    return result_subject(scopes_of(scope)->result, entity);
}

// All zeros for an entity that has no LocalToWorld.
static ShapeColumns placed_shapes(const ScriptScope *scope, uint32_t entity) {
    const Table *table = world_table(world_of(scope), entity);
    return table && (table->archetype->core_bits & CORE_BIT(CORE_LOCAL_TO_WORLD))
               ? shape_columns_find(&scopes_of(scope)->shapes, table)
               : (ShapeColumns){0};
}

static EntityFacts entity_facts(const ScriptScope *scope, uint32_t entity) {
    const EntityScopes *scopes = scopes_of(scope);
    const World *world = world_of(scope);
    EntityFacts facts = {scopes->outcomes_known ? outcome_names[world->outcomes[entity]] : NULL,
                         scopes->sections_known ? world_section(world, entity) : NONE, BOX_EMPTY};
    ShapeColumns columns = placed_shapes(scope, entity);
    if (columns.any) {
        shapes_add(&columns, world->slots[entity].row, &facts.bounds);
    }
    return facts;
}

static bool entity_has(const ScriptScope *scope, uint32_t entity, const Str *type) {
    return world_get(world_of(scope), entity, schema_find(scope->schema, type)) != NULL;
}

static bool entity_is_placed(const ScriptScope *scope, uint32_t entity) {
    const World *world = world_of(scope);
    return world_table(world, entity) &&
           !scene_context(scopes_of(scope)->result->scene, world->objects[entity])->in_prefab &&
           !(scopes_of(scope)->outcomes_known && world->outcomes[entity] == OUTCOME_STRIPPED);
}

static Colliders entity_colliders(const ScriptScope *scope, uint32_t entity) {
    const World *world = world_of(scope);
    ShapeColumns columns = placed_shapes(scope, entity);
    return columns.any && !(world_core_bits(world, entity) & CORE_BIT(CORE_DISABLED))
               ? shapes_colliders(&columns, world->slots[entity].row)
               : (Colliders){0};
}

static uint64_t key_of(const ScriptScope *scope, uint32_t entity) {
    return entity_key(entity_scope_finder(scope), entity);
}

EntityScopes *entity_scopes_create(const BakeResult *result, const Sources *sources,
                                   unsigned thread_count, Heap *heap) {
    EntityScopes *scopes = HEAP_NEW(heap, EntityScopes, 1);
    *scopes = (EntityScopes){.result = result,
                             .sources = sources,
                             .heap = heap,
                             .shapes = shape_types_find(result),
                             .outcomes_known = result->has_outcomes,
                             .sections_known = result->cell_size == 0 || result->has_cells,
                             .index = entity_index_create(heap, result->world->count),
                             .threads = HEAP_NEW(heap, ScopeThread, thread_count)};
    return scopes;
}

ScriptScope entity_scope(EntityScopes *scopes, Worker *worker, size_t page) {
    static const SceneAccess access = {.text = entity_text,
                                       .parent = entity_parent,
                                       .add_children = add_children,
                                       .pose = entity_pose,
                                       .component = entity_component,
                                       .find = find_entity,
                                       .subject = entity_subject,
                                       .facts = entity_facts,
                                       .has = entity_has,
                                       .is_placed = entity_is_placed,
                                       .colliders = entity_colliders,
                                       .key = key_of};
    return (ScriptScope){.access = &access,
                         .context = scopes,
                         .worker = worker,
                         .schema = scopes->result->world->schema,
                         .self = NONE,
                         .order = (uint32_t)page,
                         .index = scopes->index};
}

EntityScopes *baking_scopes(Baking *baking) {
    if (!baking->scopes) {
        baking->scopes_heap = heap_create(baking->workers->heap);
        baking->scopes =
            entity_scopes_create(&baking->result, baking->input->sources,
                                 pool_size(baking->workers->pool), baking->scopes_heap);
    }
    return baking->scopes;
}

void baking_update_scopes(Baking *baking, TypeList changed) {
    for (uint32_t i = 0; i < changed.count && baking->scopes; i++) {
        const ShapeTypes *shapes = &baking->scopes->shapes;
        const Type *type = changed.types[i];
        if (type->core_bit || type == shapes->render_bounds || type == shapes->box ||
            type == shapes->sphere || type == shapes->capsule || type == shapes->mesh) {
            baking_drop_scopes(baking);
        } else {
            entity_index_forget_type(baking->scopes->index, type->name);
        }
    }
}

void baking_drop_scopes(Baking *baking) {
    if (baking->scopes) {
        heap_destroy(baking->scopes_heap);
        baking->scopes = NULL;
    }
}
