// Finds the changed files that each change of a scene may have come from.
#include "base/hash.h"
#include "review/project_diff/project_diff.h"

typedef struct OriginFinder {
    SceneComparer *comparer;
    const SceneDiff *scene;
    Side side;
    const Job *job;
    Map names; // by side and source: the file's name if it has changed, and else null
    const Origin **last;
} OriginFinder;

static const char *changed_name(OriginFinder *finder, const Source *source) {
    bool added = false;
    MapValue *known =
        map_insert(&finder->names, 2 * (uint64_t)source->number + finder->side, &added);
    if (added) {
        const char *name = versions_name(finder->comparer->changed.versions, finder->side,
                                         source->path, finder->comparer->arena);
        bool is_own = strcmp(name, finder->scene->names[finder->side]) == 0;
        known->constant = !is_own && has_name(&finder->scene->inputs, name) ? name : NULL;
    }
    return known->constant;
}

static void add_origin(OriginFinder *finder, const Source *source, const Str *prefab,
                       uint32_t depth) {
    const char *file = source ? changed_name(finder, source) : NULL;
    if (file) {
        Arena *arena = finder->comparer->arena;
        Origin *origin = NEW(arena, Origin);
        *origin = (Origin){NULL, file, prefab ? arena_string(arena, prefab->text) : NULL, depth};
        *finder->last = origin;
        finder->last = &origin->outer;
    }
}

// `inside` is the place of something in the prefab. It is the only way to the file of one that an
// importer has expanded.
static void add_prefab(OriginFinder *finder, const Str *name, Place inside, uint32_t depth) {
    const Prefab *prefab = library_prefab(&finder->job->library, name);
    if (!prefab || prefab->definition.imported) {
        add_origin(finder, sources_at(&finder->job->sources, inside), name, depth);
        return;
    }
    add_origin(finder, prefab->file ? prefab->file->source : NULL, name, depth);
    add_origin(finder, prefab->home->source, name, depth);
}

static const InstanceChain *chain_of(const BakeResult *result, uint32_t entity) {
    return scene_context(result->scene, result->world->objects[entity])->instance_chain;
}

static bool is_in_instance(const BakeResult *result, uint32_t entity,
                           const InstanceChain *instance) {
    const InstanceChain *chain = entity == NONE ? NULL : chain_of(result, entity);
    while (chain && chain != instance) {
        chain = chain->outer;
    }
    return chain != NULL;
}

static void add_origins_of_object(OriginFinder *finder, uint32_t entity) {
    const BakeResult *result = &finder->job->result;
    const Tree *tree = &result->world->tree;
    Place inside = result_node(result, entity)->place;
    uint32_t depth = 0;
    for (const InstanceChain *chain = chain_of(result, entity); chain; chain = chain->outer) {
        for (; is_in_instance(result, tree->parents[entity], chain); depth++) {
            entity = tree->parents[entity];
        }
        add_prefab(finder, chain->prefab, inside, depth);
        inside = chain->place;
    }
    for (; tree->parents[entity] != NONE; depth++) {
        entity = tree->parents[entity];
    }
    if (tree->labels[entity].mark == MARK_PREFAB) {
        add_prefab(finder, tree->labels[entity].name, inside, depth);
    }
}

static const Origin *find_origins(OriginFinder *finder, const Snapshot *const snapshots[2],
                                  const Cause *cause) {
    const Origin *first = NULL;
    finder->last = &first;
    finder->side = cause->items[NEW] == NONE && cause->items[OLD] != NONE ? OLD : NEW;
    finder->job = snapshots[finder->side]->job;
    if (cause->kind == CAUSE_TYPE) {
        const Type *type =
            schema_find(finder->job->schema,
                        intern_text(workers_main(&finder->job->workers).interner, cause->field));
        add_origin(finder, type ? sources_at(&finder->job->sources, type->place) : NULL, NULL, 0);
    } else if (cause->items[finder->side] != NONE) {
        add_origins_of_object(finder, cause->items[finder->side]);
    }
    finder->last = NULL;
    return first;
}

// An asset's own name says more than that of its .meta file.
static bool is_meta_of_input(const SceneDiff *scene, const char *name, Arena *arena) {
    return file_has_extension(name, ".meta") &&
           has_name(&scene->inputs, file_with_extension(arena, name, ""));
}

static void list_definitions(OriginFinder *finder, const Snapshot *const snapshots[2],
                             SceneDiff *scene) {
    Map prefab_files = {.heap = finder->names.heap};
    for (finder->side = OLD; finder->side <= NEW; finder->side++) {
        const Library *library = &snapshots[finder->side]->job->library;
        for (size_t i = 0; i < library->prefabs.count; i++) {
            const Document *file = library->prefabs.items[i]->file;
            const char *name = file ? changed_name(finder, file->source) : NULL;
            map_insert(&prefab_files, name ? hash_text(name, 0) : 0, NULL);
        }
    }
    for (size_t i = 0; i < scene->inputs.count; i++) {
        const char *name = scene->inputs.items[i];
        if (strcmp(name, scene_name(scene)) != 0 && !file_has_extension(name, ".prefab") &&
            !map_find(&prefab_files, hash_text(name, 0)) &&
            !is_meta_of_input(scene, name, finder->comparer->arena)) {
            array_push(finder->comparer->arena->heap, &scene->definitions, name);
        }
    }
}

void scene_find_origins(SceneComparer *comparer, const Snapshot *const snapshots[2],
                        SceneDiff *scene) {
    // A file that the user has named may be a report or a blob.
    if (snapshots[OLD]->kind != SNAPSHOT_SCENE || snapshots[NEW]->kind != SNAPSHOT_SCENE) {
        return;
    }
    const Diff *diff = &scene->diff;
    OriginFinder finder = {
        .comparer = comparer, .scene = scene, .names.heap = snapshots[NEW]->job->heap};
    scene->has_one_root = snapshots[NEW]->job->library.main->top->child_count == 1;
    scene->origins =
        NEW_ARRAY(comparer->arena, const Origin *, diff->causes.count + diff->findings.count);
    for (size_t i = 0; i < diff->causes.count + diff->findings.count; i++) {
        scene->origins[i] = find_origins(&finder, snapshots, diff_cause_or_finding(diff, i));
    }
    list_definitions(&finder, snapshots, scene);
}
