// One .unity or .prefab file as it was written: no instance is expanded.
#ifndef BAKE_IMPORT_UNITY_FILE_H
#define BAKE_IMPORT_UNITY_FILE_H

#include "import/import.h"
#include "import/unity/yaml.h"

// Unity's numbers for the classes that the importer knows.
typedef enum UnityClass {
    CLASS_GAME_OBJECT = 1,
    CLASS_TRANSFORM = 4,
    CLASS_CAMERA = 20,
    CLASS_MESH_RENDERER = 23,
    CLASS_TEXTURE = 28,
    CLASS_MESH_FILTER = 33,
    CLASS_MESH = 43,
    CLASS_RIGIDBODY = 54,
    CLASS_HINGE_JOINT = 59,
    CLASS_MESH_COLLIDER = 64,
    CLASS_BOX_COLLIDER = 65,
    CLASS_ANIMATION_CLIP = 74,
    CLASS_CONSTANT_FORCE = 75,
    CLASS_CUBEMAP = 89,
    CLASS_ANIMATOR = 95,
    CLASS_TEXT_MESH = 102,
    CLASS_LIGHT = 108,
    CLASS_ANIMATION = 111,
    CLASS_MONO_BEHAVIOUR = 114,
    CLASS_SPHERE_COLLIDER = 135,
    CLASS_CAPSULE_COLLIDER = 136,
    CLASS_SKINNED_MESH_RENDERER = 137,
    CLASS_FIXED_JOINT = 138,
    CLASS_CHARACTER_CONTROLLER = 143,
    CLASS_CHARACTER_JOINT = 144,
    CLASS_SPRING_JOINT = 145,
    CLASS_WHEEL_COLLIDER = 146,
    CLASS_CONFIGURABLE_JOINT = 153,
    CLASS_TERRAIN_COLLIDER = 154,
    CLASS_CLOTH = 183,
    CLASS_NAV_MESH_SETTINGS = 196,
    CLASS_PARTICLE_SYSTEM = 198,
    CLASS_LOD_GROUP = 205,
    CLASS_RECT_TRANSFORM = 224,
    CLASS_PREFAB_INSTANCE = 1001,
    CLASS_SCENE_ROOTS = 1660057539,
} UnityClass;

typedef enum RecordKind {
    RECORD_OTHER,       // settings, or an asset kept in the file
    RECORD_BOOKKEEPING, // nothing of its own to import
    RECORD_OBJECT,
    RECORD_TRANSFORM,
    RECORD_COMPONENT,
    RECORD_INSTANCE,
    RECORD_STRIPPED, // a local name for something in an instance
    RECORD_INSIDE,   // in a stand-in: whatever lies below its root
} RecordKind;

// One YAML document: `--- !u!4 &400000` and what follows.
typedef struct Record {
    int64_t id;
    int64_t class_id;
    RecordKind kind;
    Place place;
    Yaml fields;      // its key is the name of the class
    bool fields_kept; // else only the plain values and links at the top are
    bool may_resize;  // it is an instance with an override that override_may_resize

    // Indices of records, or NONE.
    uint32_t object;   // that a transform or a component is on
    uint32_t parent;   // of a transform or an instance
    uint32_t instance; // that a stripped record is in

    uint32_t insert_at;      // among an instance's own children or components; NONE is last
    struct UnityFile *inner; // what an instance is of; set when assets are loaded
} Record;

// Where one of a prefab's ids leads, if it names something in a nested instance.
typedef struct NestedId {
    int64_t id;
    uint32_t instance;
    uint32_t expanded; // its index in UnityInstance.records
    int64_t inner_id;
} NestedId;

typedef struct UnityFile {
    const Source *source; // null for a stand-in
    const Str *path;      // the asset path; null for the file being imported
    bool is_model;
    bool may_have_colliders; // of a stand-in
    ARRAY(Record) records;
    Map by_id;
    Indices attach_order; // transforms, components and instances, siblings in Unity's order

    // With every instance expanded. An override counts as a record.
    uint64_t object_count, record_count;
    uint64_t expanded_count; // the records without the overrides
    uint32_t nesting;

    bool has_nested_ids; // they are listed when first wanted
    ARRAY(NestedId) nested_ids;
    Map nested_by_id;
} UnityFile;

// Whether the importer uses the fields of this class.
bool class_is_imported(int64_t class_id, const Import *import);

// Whether the class is most of some files. Only the top of such a record is read.
bool class_is_bulky(int64_t class_id);

// Only a file that others use stays in the input cache: parsing one again costs little, and most of
// a project's prefabs are in no other file that is checked.
typedef enum FileUse {
    USED_AS_SCENE,
    USED_AS_PREFAB, // it is the file being imported, and others may have used it
    USED_BY_OTHERS,
} FileUse;

// Decodes and parses a source, or takes the parse from the input cache. The result and its records
// are the caller's to change, and are in `arenas`: one for each of the workers' threads. Null after
// a fatal diagnostic.
UnityFile *unity_file_load(Source *source, const Import *import, FileUse use, Arena *arenas);
// Two steps of unity_file_load. unity_file_check finds what a cut or an edit has taken from the
// records. unity_file_link joins the records to one another, and puts them in order.
void unity_file_check(const UnityFile *file, Diags *diags);
void unity_file_link(UnityFile *file, Diags *diags);

// An instance's list of this name, such as "m_Modifications". May be null.
static inline const Yaml *instance_changes(const Record *instance, const char *name) {
    return yaml_get(yaml_get(&instance->fields, "m_Modification"), name);
}

static inline bool override_may_resize(const Yaml *override) {
    return file_has_extension(yaml_text(yaml_get(override, "propertyPath")), "Array.size");
}

static inline const Yaml *instance_source(const Record *instance) {
    return yaml_get_either(&instance->fields, "m_SourcePrefab", "m_ParentPrefab");
}

static inline const Yaml *record_original(const Record *record) {
    return yaml_get_either(&record->fields, "m_CorrespondingSourceObject", "m_PrefabParentObject");
}

#endif
