// Detects a damaged Unity file. One that has lost lines is often still valid YAML, so this looks
// for the keys that Unity always writes.
#include "import/unity/file.h"
#include "json/expect.h"

// For each class, the keys that every version of the editor writes.
static const struct {
    UnityClass class_id;
    const char *keys[9];
} always_written[] = {
    {CLASS_GAME_OBJECT, {"m_Component", "m_Name", "m_IsActive"}},
    {CLASS_TRANSFORM, {"m_LocalRotation", "m_LocalPosition", "m_LocalScale", "m_Father"}},
    {CLASS_RECT_TRANSFORM,
     {"m_LocalRotation", "m_LocalPosition", "m_LocalScale", "m_Father", "m_AnchorMin",
      "m_AnchorMax", "m_AnchoredPosition", "m_SizeDelta", "m_Pivot"}},
    {CLASS_CAMERA, {"m_GameObject", "orthographic size"}},
    {CLASS_MESH_RENDERER, {"m_GameObject", "m_Materials"}},
    {CLASS_SKINNED_MESH_RENDERER, {"m_GameObject", "m_Materials", "m_Mesh"}},
    {CLASS_MESH_FILTER, {"m_GameObject", "m_Mesh"}},
    {CLASS_RIGIDBODY, {"m_GameObject", "m_Mass", "m_IsKinematic"}},
    {CLASS_BOX_COLLIDER, {"m_GameObject", "m_Size", "m_Center"}},
    {CLASS_SPHERE_COLLIDER, {"m_GameObject", "m_Radius", "m_Center"}},
    {CLASS_CAPSULE_COLLIDER, {"m_GameObject", "m_Radius", "m_Height", "m_Center"}},
    {CLASS_LIGHT, {"m_GameObject", "m_Type", "m_Color"}},
    {CLASS_MONO_BEHAVIOUR, {"m_GameObject", "m_Script"}},
    {CLASS_SCENE_ROOTS, {"m_Roots"}},
};

static void report_lacking(const Record *record, const char *key, Diags *diags) {
    diag_add(diags, CODE_BAD_UNITY, record->place, "the %s has no %s",
             BRIEF_TEXT(record->fields.key), key)
        ->hint = DAMAGE_HINT;
}

// Whether the editor wrote the record. Other tools write shorter records, and leave out any key
// that has its default.
static bool is_from_editor(const Record *record) {
    return yaml_get(&record->fields, "m_ObjectHideFlags") &&
           (record->class_id == CLASS_SCENE_ROOTS || record->kind == RECORD_INSTANCE ||
            yaml_get_either(&record->fields, "m_PrefabAsset", "m_PrefabInternal"));
}

static void check_keys(const Record *record, Diags *diags) {
    for (size_t i = 0; i < COUNT_OF(always_written); i++) {
        if (always_written[i].class_id != record->class_id) {
            continue;
        }
        const char *const *keys = always_written[i].keys;
        for (size_t j = 0; j < COUNT_OF(always_written[i].keys) && keys[j]; j++) {
            if (!yaml_get(&record->fields, keys[j])) {
                report_lacking(record, keys[j], diags);
                return;
            }
        }
    }
}

// A repeated key is the sign of two objects that have run together, or of a merge that kept both
// sides.
static void check_repeats(const Record *record, Diags *diags) {
    enum { MORE_THAN_UNITY_WRITES = 64 };
    const Yaml *fields = &record->fields;
    for (uint32_t i = 1; i < MIN(fields->count, MORE_THAN_UNITY_WRITES); i++) {
        const Yaml *field = &fields->items[i];
        if (yaml_get(fields, field->key) != field) {
            Place key_place = {field->place.source, field->place.offset - field->key_gap};
            report_repeated_key(field->key, key_place, diags);
            return;
        }
    }
}

static void check_kind(const Yaml *value, Shape kind, Diags *diags) {
    if (value && value->kind != kind) {
        diag_add(diags, CODE_BAD_UNITY, value->place, "%s must be %s", value->key,
                 kind == SHAPE_LIST ? "a list" : "text")
            ->hint = DAMAGE_HINT;
    }
}

static void check_instance(const Record *record, Diags *diags) {
    static const char *const lists[] = {"m_Modifications", "m_RemovedComponents",
                                        "m_RemovedGameObjects", "m_AddedGameObjects",
                                        "m_AddedComponents"};
    Link link;
    if (!yaml_link(instance_source(record), &link)) {
        report_lacking(record, "m_SourcePrefab", diags);
        return;
    }
    if (!yaml_is(yaml_get(&record->fields, "m_Modification"), SHAPE_MAP)) {
        report_lacking(record, "m_Modification", diags);
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        check_kind(instance_changes(record, lists[i]), SHAPE_LIST, diags);
    }
    const Yaml *overrides = instance_changes(record, "m_Modifications");
    for (uint32_t i = 0; i < yaml_length(overrides); i++) {
        const Yaml *override = &overrides->items[i];
        if (!yaml_link(yaml_get(override, "target"), &link) || override->count > 4 ||
            !yaml_is(yaml_get(override, "propertyPath"), SHAPE_TEXT) ||
            !yaml_get_either(override, "value", "objectReference")) {
            diag_add(diags, CODE_BAD_UNITY, override->place,
                     "an override must have one target, propertyPath and value")
                ->hint = DAMAGE_HINT;
        }
    }
}

static void check_record(const Record *record, Diags *diags) {
    const Yaml *fields = &record->fields;
    if (record->kind == RECORD_STRIPPED) {
        if (!record_original(record) ||
            !yaml_get_either(fields, "m_PrefabInstance", "m_PrefabInternal")) {
            report_lacking(record, "source object or no m_PrefabInstance", diags);
        }
        return;
    }
    if (record->kind == RECORD_INSTANCE) {
        check_instance(record, diags);
    } else if (record->kind == RECORD_OBJECT || record->kind == RECORD_TRANSFORM) {
        check_repeats(record, diags);
        check_kind(yaml_get(fields, "m_Name"), SHAPE_TEXT, diags);
        check_kind(yaml_get_either(fields, "m_Component", "m_Children"), SHAPE_LIST, diags);
    }
    if (is_from_editor(record)) {
        check_keys(record, diags);
    }
}

// Whether the record is one that the editor writes last in a scene or a prefab with no objects.
static bool ends_empty_file(const Record *record) {
    const Yaml *root = yaml_get(&record->fields, "m_RootGameObject");
    return record->class_id == CLASS_SCENE_ROOTS ||
           (record->kind == RECORD_BOOKKEEPING && root && !yaml_link_id(root)) ||
           (record->class_id == CLASS_NAV_MESH_SETTINGS &&
            yaml_get_either(&record->fields, "m_NavMeshData", "m_NavMesh"));
}

void unity_file_check(const UnityFile *file, Diags *diags) {
    const Source *source = file->source;
    bool has_content = false;
    for (size_t i = 0; i < file->records.count; i++) {
        const Record *record = &file->records.items[i];
        check_record(record, diags);
        has_content |= record->kind == RECORD_OBJECT || record->kind == RECORD_INSTANCE ||
                       ends_empty_file(record);
    }
    Place end = source_place(source, source->size);
    if (!has_content) {
        diag_add(diags, CODE_BAD_UNITY, end, "the file ends before its first GameObject")->hint =
            DAMAGE_HINT;
    } else if (is_from_editor(&file->records.items[file->records.count - 1]) &&
               !strchr("\r\n}]", source->text[source->size - 1])) {
        diag_add(diags, CODE_CUT_SHORT, end, "the file ends in the middle of a line")->hint =
            "if nothing is lost, end the line";
    }
}
