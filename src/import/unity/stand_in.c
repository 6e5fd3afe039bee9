// What takes the place of a model or a missing prefab: a file of one object, whose ids are those by
// which the instance's overrides name its root.
#include "import/unity/importer.h"

// A root's ids. 0 is unknown.
typedef struct RootIds {
    int64_t object, transform;
} RootIds;

static const RootIds hashed_root = {919132149155446097, -8679921383154817045};
static const RootIds usual_old_root = {100000, 400000};

static const char *last_number_before(const char *start, const char *at) {
    while (at > start && !is_digit(at[-1])) {
        at--;
    }
    while (at > start && (is_digit(at[-1]) || at[-1] == '-')) {
        at--;
    }
    return at;
}

// Older imports list their ids, as `400000: //RootNode` or as `4: 400000` and `second: //RootNode`.
static RootIds listed_root(const char *meta) {
    enum { IDS_PER_CLASS = 100000 };
    RootIds root = {0};
    for (const char *from = meta, *at; (at = strstr(from, "//RootNode")); from = at + 1) {
        const char *number = last_number_before(from, at);
        int64_t id = 0;
        scan_integer(number, &id);
        int64_t class_id = id / IDS_PER_CLASS;
        if (number - from > 2 && number[-2] == ':') {
            scan_integer(last_number_before(from, number), &class_id);
        }
        root.object = class_id == CLASS_GAME_OBJECT ? id : root.object;
        root.transform = class_id == CLASS_TRANSFORM ? id : root.transform;
    }
    return root;
}

// What a model's .meta file says. The file may be long, so it is searched once for all instances.
typedef struct ModelMeta {
    RootIds listed_root;
    bool has_model_importer, adds_colliders;
} ModelMeta;

static const ModelMeta *read_meta(Importer *importer, Asset *model) {
    if (!model->meta) {
        const Source *source = input_try_open(
            importer->import->input, arena_format(importer->scratch, "%s.meta", model->disk_path));
        const char *text = source ? source->file.data : "";
        ModelMeta meta = {.listed_root = listed_root(text),
                          .has_model_importer = strstr(text, "ModelImporter:") != NULL,
                          .adds_colliders = strstr(text, "addColliders: 1") != NULL};
        model->meta = arena_copy(importer->scratch, &meta, sizeof meta);
    }
    return model->meta;
}

// How strongly overriding this property marks a transform as a root, whose position, rotation and
// order Unity writes whether or not they have changed.
static uint64_t root_evidence(const char *property) {
    static const char *const prefixes[] = {"m_LocalPosition.", "m_LocalRotation.",
                                           "m_LocalEulerAnglesHint."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (strncmp(property, prefixes[i], strlen(prefixes[i])) == 0) {
            return 1;
        }
    }
    return strcmp(property, "m_RootOrder") == 0 ? 7 : 0;
}

// Other importers, such as those for glTF, make up their own ids.
static RootIds guess_root(Heap *heap, const Yaml *overrides, uint64_t least_evidence) {
    Map evidence = {.heap = heap};
    RootIds root = {0};
    for (uint32_t i = 0; i < yaml_length(overrides); i++) {
        int64_t target = yaml_link_id(yaml_get(&overrides->items[i], "target"));
        const char *property = yaml_text(yaml_get(&overrides->items[i], "propertyPath"));
        uint64_t sum = map_insert(&evidence, (uint64_t)target, NULL)->index +=
            root_evidence(property);
        if (sum >= least_evidence) {
            root.transform = target;
            least_evidence = sum + 1;
        }
        root.object = !root.object && strcmp(property, "m_Name") == 0 ? target : root.object;
    }
    map_clear(&evidence);
    return root;
}

// The override of the target's `property`, or of any property if that is null. Null if there is
// none.
static const Yaml *find_override(const Yaml *overrides, int64_t target, const char *property) {
    for (uint32_t i = 0; target && i < yaml_length(overrides); i++) {
        const Yaml *override = &overrides->items[i];
        if (yaml_link_id(yaml_get(override, "target")) == target &&
            (!property || strcmp(yaml_text(yaml_get(override, "propertyPath")), property) == 0)) {
            return override;
        }
    }
    return NULL;
}

static RootIds find_root(Importer *importer, const Yaml *overrides, Asset *model) {
    enum { WHOLE_POSE = 7 };
    ModelMeta meta = model ? *read_meta(importer, model) : (ModelMeta){0};
    if (find_override(overrides, hashed_root.transform, NULL) ||
        find_override(overrides, hashed_root.object, NULL)) {
        return hashed_root;
    }
    if (meta.listed_root.object && meta.listed_root.transform) {
        return meta.listed_root;
    }
    RootIds guess =
        guess_root(importer->scratch->heap, overrides, meta.has_model_importer ? WHOLE_POSE : 1);
    bool is_old = guess.transform == usual_old_root.transform ||
                  (!guess.transform && find_override(overrides, usual_old_root.transform, NULL));
    RootIds usual = is_old ? usual_old_root : hashed_root;
    return (RootIds){guess.object ? guess.object : usual.object,
                     guess.transform ? guess.transform : usual.transform};
}

static void add_record(UnityFile *file, RecordKind kind, int64_t id, Yaml fields) {
    uint32_t index = (uint32_t)file->records.count;
    array_push(file->by_id.heap, &file->records,
               (Record){.id = id,
                        .kind = kind,
                        .place = fields.place,
                        .fields = fields,
                        .fields_kept = true,
                        .object = index ? 0 : NONE,
                        .parent = NONE,
                        .instance = NONE,
                        .insert_at = NONE});
    if (id) {
        map_insert(&file->by_id, (uint64_t)id, NULL)->index = index;
    }
}

UnityFile *stand_in_create(Importer *importer, const Record *instance, Asset *model) {
    Arena *arena = importer->scratch;
    const Yaml *overrides = instance_changes(instance, "m_Modifications");
    RootIds root = find_root(importer, overrides, model);
    const Yaml *given = yaml_get(find_override(overrides, root.object, "m_Name"), "value");
    const char *name = given   ? yaml_text(given)
                       : model ? file_with_extension(arena, file_base_name(model->path->text), "")
                               : "Missing Prefab";
    Yaml *field = NEW(arena, Yaml);
    *field = yaml_with_key("m_Name", (Yaml){.kind = SHAPE_TEXT,
                                            .text = name,
                                            .count = (uint32_t)strlen(name),
                                            .place = instance->place});

    UnityFile *file = NEW(arena, UnityFile);
    *file = (UnityFile){.path = model ? model->path : NULL,
                        .is_model = model != NULL,
                        .may_have_colliders = !model || read_meta(importer, model)->adds_colliders,
                        .by_id.heap = arena->heap,
                        .object_count = 1,
                        .record_count = 3,
                        .expanded_count = 3};
    Yaml empty = {.kind = SHAPE_MAP, .place = instance->place};
    add_record(file, RECORD_OBJECT, root.object,
               (Yaml){.kind = SHAPE_MAP, .place = instance->place, .items = field, .count = 1});
    add_record(file, RECORD_TRANSFORM, root.transform, empty);
    add_record(file, RECORD_INSIDE, 0, empty);
    array_push(arena->heap, &file->attach_order, 1);
    return file;
}
