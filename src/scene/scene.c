#include "scene/scene.h"

#include "world/world.h"

// Subtrees up to this size that hold nothing for the scene's shared tables are left for later, and
// laid out on all threads in batches of about as many objects.
enum { BATCH_OBJECTS = 8192 };

typedef struct SceneLayout {
    Scene *scene;
    Heap *scratch;
    const Str *unnamed;
    Worker *main_worker; // null on the threads, which defer nothing
    ARRAY(Label) labels;
    Map seen;
    Indices deferred;
    Indices batch_ends;
    uint32_t batch_objects;
} SceneLayout;

static void grow(Scene *scene, uint32_t count) {
    Heap *heap = scene->heap;
    // The slack is for prefab entities, and is not touched until they come.
    size_t capacity = (size_t)count + count / 2 + 64;
    scene->tree.parents = heap_resize(heap, scene->tree.parents, capacity * sizeof(uint32_t));
    scene->tree.ends = heap_resize(heap, scene->tree.ends, capacity * sizeof(uint32_t));
    scene->tree.labels = heap_resize(heap, scene->tree.labels, capacity * sizeof(Label));
    scene->nodes = heap_resize(heap, (void *)scene->nodes, capacity * sizeof(Node *));
    scene->context_of = heap_resize(heap, scene->context_of, capacity * sizeof(uint32_t));
    scene->flags = heap_resize(heap, scene->flags, capacity);
    scene->id_of =
        scene->id_of ? heap_resize(heap, (void *)scene->id_of, capacity * sizeof(Str *)) : NULL;
    scene->capacity = (uint32_t)capacity;
}

static void reserve(Scene *scene, uint32_t count, const Node *coming) {
    if (count > scene->capacity || !scene->nodes) {
        grow(scene, count);
    }
    if (!scene->id_of && (coming->below & BELOW_ID)) {
        scene->id_of = HEAP_NEW(scene->heap, const Str *, scene->capacity);
    }
}

void scene_drop_nodes(Scene *scene) {
    heap_destroy(scene->library->main->bulk);
    heap_free(scene->heap, (void *)scene->nodes);
    scene->nodes = NULL;
}

Subject scene_subject(const Scene *scene, uint32_t object) {
    return (Subject){.tree = &scene->tree,
                     .index = object,
                     .id = scene_id(scene, object),
                     .instance_chain = scene_context(scene, object)->instance_chain};
}

static Place id_place(const Node *node, const Str *id) {
    const NodeExtra *extra = node_extra(node);
    for (const InnerId *inner = extra->inner_ids; inner && extra->id != id; inner = inner->next) {
        if (inner->id == id) {
            return inner->place;
        }
    }
    return extra->id_place;
}

uint32_t scene_find_id(const Scene *scene, uint32_t scope, const Str *id) {
    if (scope != 0) {
        return map_index(&scene->ids, map_pair(scope, id->id));
    }
    return id->id < scene->top_ids.count ? scene->top_ids.items[id->id] - 1 : NONE;
}

static void add_id(SceneLayout *layout, uint32_t scope, const Str *id, uint32_t object) {
    Scene *scene = layout->scene;
    uint32_t first = scene_find_id(scene, scope, id);
    if (first == NONE && scope == 0) {
        scene->top_ids.items[id->id] = object + 1;
    } else if (first == NONE) {
        map_insert(&scene->ids, map_pair(scope, id->id), NULL)->index = object;
    } else if (first != object) {
        Diag *diag = diag_add(layout->main_worker->diags, CODE_DUPLICATE_ID,
                              id_place(scene->nodes[object], id), "two objects have the id \"%s\"",
                              BRIEF(id));
        diag->related = id_place(scene->nodes[first], id);
        diag->subject = scene_subject(scene, object);
        diag->hint = "was one copied from the other? Change its id";
    }
}

static void add_ids(SceneLayout *layout, uint32_t first, const Strings *strings) {
    Scene *scene = layout->scene;
    for (uint32_t object = first; scene->id_of && object < scene->tree.count; object++) {
        const Str *id = scene->id_of[object];
        uint32_t scope = id ? scene_id_scope(scene, object) : NONE;
        if (scope == 0 && !scene->top_ids.items) {
            scene->top_ids.count = strings_id_limit(strings);
            scene->top_ids.items = HEAP_NEW(scene->heap, uint32_t, scene->top_ids.count);
        }
        if (id) {
            add_id(layout, scope, id, object);
        }
    }
}

// Gives an object a context of its own if it needs one.
static void set_own_context(SceneLayout *layout, uint32_t object) {
    Scene *scene = layout->scene;
    const Node *node = scene->nodes[object];
    const NodeExtra *extra = node->extra;
    ObjectContext context = *scene_context(scene, object);
    for (uint32_t i = 0; i < extra->scopes_out; i++) {
        context.scope = scene->scopes.items[context.scope].outer;
    }
    if (extra->expansion == EXPANSION_BY_IMPORTER) {
        context.instance_chain = extra->instance_chain;
    } else if (extra->prefab && scene->tree.labels[object].mark != MARK_PREFAB) {
        context.instance_chain =
            arena_copy(layout->main_worker->arena,
                       &(InstanceChain){context.instance_chain, extra->prefab, extra->prefab_place},
                       sizeof(InstanceChain));
    }
    if (extra->prefab && extra->expansion == EXPANSION_DONE) {
        array_push(scene->heap, &scene->scopes, (IdScope){object, context.scope, context.nearest});
        context.scope = context.nearest = (uint32_t)scene->scopes.count - 1;
    }
    if ((node->given & GIVEN_SECTION) && !context.in_prefab) {
        context.section = extra->section;
        context.has_section = true;
    }
    if (extra->prefab || extra->scopes_out ||
        context.instance_chain != scene_context(scene, object)->instance_chain ||
        context.section != scene_context(scene, object)->section ||
        context.has_section != scene_context(scene, object)->has_section) {
        scene->context_of[object] = (uint32_t)scene->contexts.count;
        array_push(scene->heap, &scene->contexts, context);
    }
    for (const InnerId *inner = extra->inner_ids; inner; inner = inner->next) {
        add_id(layout, context.scope, inner->id, object);
    }
}

static void defer(SceneLayout *layout, uint32_t object) {
    array_push(layout->scratch, &layout->deferred, object);
    layout->batch_objects += layout->scene->nodes[object]->size;
    if (layout->batch_objects >= BATCH_OBJECTS) {
        array_push(layout->scratch, &layout->batch_ends, (uint32_t)layout->deferred.count);
        layout->batch_objects = 0;
    }
}

static void place_children(SceneLayout *layout, const Node *node, uint32_t parent, uint32_t first);

static inline void place_object(SceneLayout *layout, const Node *node, uint32_t object,
                                uint32_t parent, Label label, uint32_t context) {
    Scene *scene = layout->scene;
    assert((uint64_t)object + node->size <= scene->tree.count);
    scene->nodes[object] = node;
    scene->tree.parents[object] = parent;
    scene->tree.ends[object] = object + node->size;
    scene->tree.labels[object] = label;
    scene->context_of[object] = context;
    scene->flags[object] =
        (uint8_t)((node->given & GIVEN_USAGE ? USAGE_REQUESTED | node->usage : 0) |
                  (node->is_static ? OBJECT_STATIC : 0) | (node->inactive ? OBJECT_INACTIVE : 0));
    if (scene->id_of) {
        scene->id_of[object] = node_extra(node)->id;
    }
    if (layout->main_worker && node->extra && (node->below & BELOW_CONTEXT)) {
        set_own_context(layout, object);
    }
    if (node->child_count == 0) {
        return;
    }
    if (layout->main_worker && node->size <= BATCH_OBJECTS && !(node->below & BELOW_CONTEXT)) {
        defer(layout, object);
    } else {
        place_children(layout, node, object, object + 1);
    }
}

static void place_children(SceneLayout *layout, const Node *node, uint32_t parent, uint32_t first) {
    size_t base = layout->labels.count;
    // Nodes lie in the order in which they were read, which is nearly always this one.
    for (size_t ahead = 0; ahead < 16 * sizeof *node; ahead += 64) {
        __builtin_prefetch((const char *)node + 32 * sizeof *node + ahead);
    }
    array_reserve(layout->scratch, &layout->labels, base + node->child_count);
    layout->labels.count += node->child_count;
    node_label_children(node, layout->unnamed, layout->labels.items + base, &layout->seen);
    uint32_t context = parent == NONE ? 0 : layout->scene->context_of[parent];
    for (uint32_t i = 0; i < node->child_count; first += node->children[i++]->size) {
        place_object(layout, node->children[i], first, parent, layout->labels.items[base + i],
                     context);
    }
    layout->labels.count = base;
}

static void place_batch(void *context, size_t batch, unsigned thread) {
    const SceneLayout *all = context;
    SceneLayout layout = {.scene = all->scene,
                          .scratch = all->scratch,
                          .unnamed = all->unnamed,
                          .seen.heap = all->scratch};
    (void)thread;
    for (uint32_t i = batch ? all->batch_ends.items[batch - 1] : 0;
         i < all->batch_ends.items[batch]; i++) {
        uint32_t object = all->deferred.items[i];
        place_children(&layout, all->scene->nodes[object], object, object + 1);
    }
    heap_free(layout.scratch, layout.labels.items);
}

static void check_paths(const SceneLayout *layout, uint32_t first) {
    const Scene *scene = layout->scene;
    uint32_t *lengths = HEAP_NEW(layout->scratch, uint32_t, scene->tree.count - first);
    Text step = {.heap = layout->scratch};
    for (uint32_t object = first; object < scene->tree.count; object++) {
        uint32_t parent = scene->tree.parents[object];
        step.length = 0;
        path_add_label(&step, scene->tree.labels[object]);
        size_t length = step.length + (parent == NONE ? 0 : lengths[parent - first] + 1);
        lengths[object - first] = (uint32_t)length;
        if (length > MAX_PATH_BYTES) {
            diag_add(layout->main_worker->diags, CODE_LIMIT, scene->nodes[object]->place,
                     "the object's path is longer than 32 KiB");
            diag_hint(layout->main_worker->diags, "shorten its name or those above it");
            return;
        }
    }
}

static SceneLayout start_layout(Scene *scene, Worker *main_worker) {
    Heap *scratch = heap_create(scene->heap);
    return (SceneLayout){.scene = scene,
                         .scratch = scratch,
                         .unnamed = intern_text(main_worker->interner, "Object"),
                         .main_worker = main_worker,
                         .seen.heap = scratch};
}

static void finish_layout(SceneLayout *layout, uint32_t first, size_t path_bound,
                          const Workers *workers) {
    array_push(layout->scratch, &layout->batch_ends, (uint32_t)layout->deferred.count);
    pool_run(workers->pool, layout->batch_ends.count, place_batch, layout);
    add_ids(layout, first, workers->strings);
    if (path_bound > MAX_PATH_BYTES) {
        check_paths(layout, first);
    }
    heap_destroy(layout->scratch);
}

Scene *scene_create(const Node *top, const Library *library, const Workers *workers) {
    Worker main_worker = workers_main(workers);
    assert(top->size - 1 <= MAX_ENTITIES);
    Scene *scene = NEW(main_worker.arena, Scene);
    *scene = (Scene){.heap = workers->heap,
                     .library = library,
                     .ids.heap = workers->heap,
                     .prefabs.heap = workers->heap};
    array_push(workers->heap, &scene->contexts, (ObjectContext){0});
    array_push(workers->heap, &scene->scopes, (IdScope){NONE, 0, 0});
    reserve(scene, top->size - 1, top);
    scene->tree.count = scene->authored_count = top->size - 1;
    SceneLayout layout = start_layout(scene, &main_worker);
    place_children(&layout, top, NONE, 0);
    finish_layout(&layout, 0, (size_t)top->path_bound * PATH_BOUND_UNIT, workers);
    return scene;
}

void report_too_many_entities(Place place, Diags *diags) {
    diag_add(diags, CODE_LIMIT, place, "this expands to more than 16 million entities");
    diag_hint(diags, "look for prefabs that multiply, or split the scene");
}

bool scene_add_prefab(Scene *scene, const Prefab *prefab, const Workers *workers) {
    Worker main_worker = workers_main(workers);
    const Node *root = prefab->root;
    const Str *name = prefab->definition.name;
    uint32_t first = scene->tree.count;
    if ((uint64_t)first + root->size > MAX_ENTITIES) {
        report_too_many_entities(prefab->definition.place, workers->diags);
        return false;
    }
    reserve(scene, first + root->size, root);
    scene->tree.count += root->size;
    map_insert(&scene->prefabs, name->id, NULL)->index = first;
    array_push(scene->heap, &scene->contexts, (ObjectContext){.in_prefab = true});
    SceneLayout layout = start_layout(scene, &main_worker);
    place_object(&layout, root, first, NONE, (Label){name, 1, MARK_PREFAB},
                 (uint32_t)scene->contexts.count - 1);
    finish_layout(&layout, first,
                  (size_t)root->path_bound * PATH_BOUND_UNIT + 2 * (size_t)name->length, workers);
    return true;
}
