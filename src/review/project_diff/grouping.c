// A change in a scene whose own file is the same comes from some other changed file. A change in a
// scene that has itself changed is put under another file only if just that change is known to come
// from there: otherwise an edit to the scene could hide behind an edit to its prefab. So scenes are
// taken in the order of how many changed files they read, which puts a prefab before its users.
#include "review/project_diff/grouping.h"

#include "base/hash.h"

typedef struct Grouper {
    Arena *arena;
    FileGroups groups;
    Map by_title;
    Map told; // from both keys of each Attribution so far, to the cause's index in its group
    const SceneDiff *scene;
    bool own_file_changed; // of `scene`, and not only a file that it reads
} Grouper;

// Where a change might be told.
typedef struct Attribution {
    const char *file;
    size_t more_files;
    const Origin *origin; // if the change's object is named from the root of a prefab
    uint64_t loose_key;   // equal for any two changes to one field of one object
    uint64_t exact_key;   // equal only if they also change it in the same way
} Attribution;

static const ObjectPath *path_of(const Cause *cause) {
    return cause->paths[cause->paths[NEW] ? NEW : OLD];
}

// `depth` is how many of the last steps of the object's path tell which object it is.
static Attribution attribute(const Cause *cause, const char *file, size_t more_files,
                             uint32_t depth) {
    uint64_t key = hash_text(file, map_pair((uint32_t)more_files, cause->kind));
    const ObjectPath *step = path_of(cause);
    for (; step && depth > 0; depth--, step = step->parent) {
        key = hash_text(step->label, key);
    }
    key = hash_text(cause->field ? cause->field : "", key);
    // The phrase of a move or a reparenting differs from instance to instance, so it stays out of
    // the key. `local_move` tells moves apart, and the object's new path tells reparentings.
    bool words_vary = cause->local_move || (cause->kind == CAUSE_REPARENTED && cause->path_changed);
    return (Attribution){file, more_files, NULL, key,
                         hash_text(words_vary ? "" : cause->phrase, key + cause->local_move)};
}

static Attribution to_origin(const Cause *cause, const Origin *origin) {
    Attribution attribution = attribute(cause, origin->file, 0, origin->depth);
    attribution.origin = origin;
    return attribution;
}

// For a change that has no origin, such as one that a baker or an asset's new name brings.
static Attribution to_definitions(const SceneDiff *scene, const Cause *cause) {
    const PathList *files = scene->definitions.count ? &scene->definitions : &scene->inputs;
    return attribute(cause, files->items[0], files->count - 1, 0);
}

static Attribution to_scene(const SceneDiff *scene, const Cause *cause) {
    uint32_t depth = 0;
    for (const ObjectPath *step = path_of(cause); step; step = step->parent) {
        depth += step->parent || !scene->has_one_root;
    }
    return attribute(cause, scene_name(scene), 0, depth);
}

static FileGroup *group_of(Grouper *grouper, const char *file, size_t more_files) {
    bool added = false;
    MapValue *index = map_insert(&grouper->by_title, hash_text(file, more_files), &added);
    if (added) {
        index->index = grouper->groups.count;
        array_push(grouper->arena->heap, &grouper->groups,
                   (FileGroup){.file = file, .more_files = more_files});
    }
    assert(index->index < grouper->groups.count);
    return &grouper->groups.items[index->index];
}

// The path with the prefab's name in place of the way to its instance.
static const ObjectPath *from_prefab(const ObjectPath *path, const char *prefab, uint32_t depth,
                                     Arena *arena) {
    ObjectPath step = {NULL, file_with_extension(arena, file_base_name(prefab), "")};
    if (path && depth) {
        step = (ObjectPath){from_prefab(path->parent, prefab, depth - 1, arena), path->label};
    }
    return path ? arena_copy(arena, &step, sizeof step) : NULL;
}

static void tell(Grouper *grouper, Attribution where, Cause cause) {
    FileGroup *group = group_of(grouper, where.file, where.more_files);
    Causes *list = cause.kind >= CAUSE_WARNING ? &group->findings : &group->causes;
    // The old path of a reparented object need not be as deep as its new one.
    if (where.origin && where.origin->prefab && cause.kind != CAUSE_REPARENTED) {
        for (Side side = OLD; side <= NEW; side++) {
            cause.paths[side] = from_prefab(cause.paths[side], where.origin->prefab,
                                            where.origin->depth, grouper->arena);
        }
    }
    map_insert(&grouper->told, where.loose_key, NULL)->index = list->count;
    map_insert(&grouper->told, where.exact_key, NULL)->index = list->count;
    array_push(grouper->arena->heap, list, cause);
}

// Counts the current scene among those in which a file's changes show.
static void count_scene(Grouper *grouper, Attribution where, const Cause *cause) {
    FileGroup *group = group_of(grouper, where.file, where.more_files);
    const char *name = scene_name(grouper->scene);
    if (!group->scenes.count || group->scenes.items[group->scenes.count - 1] != name) {
        array_push(grouper->arena->heap, &group->scenes, name);
    }
    uint32_t earlier = map_index(&grouper->told, where.exact_key);
    if (cause->kind == CAUSE_TYPE && earlier < group->causes.count) {
        group->causes.items[earlier].entities += cause->entities;
    }
}

static bool is_told(const Grouper *grouper, Attribution where) {
    return map_find(&grouper->told, grouper->own_file_changed ? where.exact_key : where.loose_key);
}

static void place_cause(Grouper *grouper, const Cause *cause, const Origin *origins) {
    const SceneDiff *scene = grouper->scene;
    const Origin *outermost = NULL;
    for (const Origin *origin = origins; origin; origin = origin->outer) {
        if (is_told(grouper, to_origin(cause, origin))) {
            count_scene(grouper, to_origin(cause, origin), cause);
            return;
        }
        outermost = origin;
    }
    // An origin that is no prefab is a type's file or an asset, which the scene cannot override.
    if (outermost && (!grouper->own_file_changed || !outermost->prefab)) {
        count_scene(grouper, to_origin(cause, outermost), cause);
        tell(grouper, to_origin(cause, outermost), *cause);
        return;
    }
    Attribution shared = to_definitions(scene, cause);
    bool is_known = map_find(&grouper->told, shared.exact_key);
    if (grouper->own_file_changed && !(scene->definitions.count && is_known)) {
        tell(grouper, to_scene(scene, cause), *cause);
        return;
    }
    // Each object is listed, since no key says which are one and the same.
    count_scene(grouper, shared, cause);
    if (path_of(cause) || !is_known) {
        tell(grouper, shared, *cause);
    }
}

static void place_scene(Grouper *grouper, const SceneDiff *scene) {
    const Diff *diff = &scene->diff;
    grouper->scene = scene;
    grouper->own_file_changed = has_name(&scene->inputs, scene_name(scene));
    if (grouper->own_file_changed || scene->status != SCENE_CHANGED) {
        group_of(grouper, scene_name(scene), 0)->own = scene;
    }
    if (scene->status != SCENE_CHANGED) {
        FileGroup *group = group_of(grouper, scene_name(scene), 0);
        for (size_t i = 0; i < diff->findings.count; i++) {
            array_push(grouper->arena->heap, &group->findings, diff->findings.items[i]);
        }
        return;
    }
    for (size_t i = 0; i < diff->causes.count + diff->findings.count; i++) {
        const Cause *cause = diff_cause_or_finding(diff, i);
        const Origin *origin = scene->origins ? scene->origins[i] : NULL;
        Origin asset = {.file = cause->field};
        place_cause(grouper, cause, cause->kind == CAUSE_ASSET ? &asset : origin);
    }
}

static int by_changed_inputs(const void *left, const void *right) {
    const SceneDiff *a = *(const SceneDiff *const *)left;
    const SceneDiff *b = *(const SceneDiff *const *)right;
    int order = compare_u64(a->inputs.count, b->inputs.count);
    order =
        order ? order : has_name(&b->inputs, scene_name(b)) - has_name(&a->inputs, scene_name(a));
    return order ? order : strcmp(scene_name(a), scene_name(b));
}

static int by_file(const void *left, const void *right) {
    const FileGroup *a = left;
    const FileGroup *b = right;
    int order = strcmp(a->file, b->file);
    return order ? order : compare_u64(a->more_files, b->more_files);
}

// A file's heading is of no use if every change of its scene was told under another.
static bool has_something_to_tell(const FileGroup *group) {
    return group->causes.count || group->findings.count ||
           (group->own && (group->own->status != SCENE_CHANGED || scene_is_renamed(group->own)));
}

// The files whose components have gained or lost one field.
typedef struct SharedField {
    PathList files;
    bool is_told;
} SharedField;

static SharedField *shared_field_of(Map *fields, const Cause *cause, Arena *arena) {
    MapValue *slot = map_insert(fields, hash_text(cause->field_phrase, 0), NULL);
    slot->pointer = slot->pointer ? slot->pointer : NEW(arena, SharedField);
    return slot->pointer;
}

static Cause describe_shared_field(const Cause *first, const SharedField *field, Arena *arena) {
    Text phrase = {.heap = arena->heap};
    text_format(&phrase, "%s in %zu files (", first->field_phrase, field->files.count);
    phrase_quote(&phrase, field->files.items[0]);
    text_put(&phrase, ", ...)");
    return (Cause){.kind = CAUSE_FIELD, .phrase = text_keep(&phrase, arena)};
}

// When a project is saved with a newer editor or a script gains a field, every file has the same
// lines, and they would bury the edits. They are taken out of the groups, and returned as one.
static FileGroup take_shared_fields(FileGroups *groups, Arena *arena) {
    Map fields = {.heap = arena->heap};
    for (size_t i = 0; i < groups->count; i++) {
        const FileGroup *group = &groups->items[i];
        for (size_t j = 0; j < group->causes.count; j++) {
            const Cause *cause = &group->causes.items[j];
            PathList *files =
                cause->field_phrase ? &shared_field_of(&fields, cause, arena)->files : NULL;
            if (files && (!files->count || files->items[files->count - 1] != group->file)) {
                array_push(arena->heap, files, group->file);
            }
        }
    }
    FileGroup shared = {0};
    for (size_t i = 0; i < groups->count; i++) {
        Causes *causes = &groups->items[i].causes;
        size_t kept = 0;
        for (size_t j = 0; j < causes->count; j++) {
            const Cause *cause = &causes->items[j];
            SharedField *field =
                cause->field_phrase ? shared_field_of(&fields, cause, arena) : NULL;
            if (!field || field->files.count == 1) {
                causes->items[kept++] = *cause;
            } else if (!field->is_told) {
                field->is_told = true;
                array_push(arena->heap, &shared.causes, describe_shared_field(cause, field, arena));
            }
        }
        causes->count = kept;
    }
    return shared;
}

FileGroups group_by_file(const ProjectDiff *diff, bool fold, Arena *arena) {
    Grouper grouper = {.arena = arena, .by_title.heap = arena->heap, .told.heap = arena->heap};
    ARRAY(const SceneDiff *) order = {0};
    for (size_t i = 0; i < diff->scenes.count; i++) {
        array_push(arena->heap, &order, &diff->scenes.items[i]);
    }
    array_sort(&order, by_changed_inputs);
    for (size_t i = 0; i < order.count; i++) {
        place_scene(&grouper, order.items[i]);
    }
    array_sort(&grouper.groups, by_file);
    FileGroup fields = fold ? take_shared_fields(&grouper.groups, arena) : (FileGroup){0};
    FileGroups groups = {0};
    for (size_t i = 0; i < grouper.groups.count; i++) {
        FileGroup *group = &grouper.groups.items[i];
        size_t kept = 0;
        for (size_t j = 0; j < group->scenes.count; j++) {
            if (group->more_files || strcmp(group->scenes.items[j], group->file) != 0) {
                group->scenes.items[kept++] = group->scenes.items[j];
            }
        }
        group->scenes.count = kept;
        sort_names(&group->scenes);
        if (has_something_to_tell(group)) {
            array_push(arena->heap, &groups, *group);
        }
    }
    if (fields.causes.count) {
        array_push(arena->heap, &groups, fields);
    }
    return groups;
}
