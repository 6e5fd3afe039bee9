// What the steps of one Unity import share. In order:
// - assets.c reads the file and every prefab under it, and counts what they expand to.
// - value_count.c counts the values that the fields will expand to, without expanding anything.
// - expand.c makes a UnityInstance for each use of a file, and joins their records in one tree.
// - override.c applies an instance's overrides to the records in it, with property.c.
// - objects.c turns the tree into Nodes, with components.c, which uses built_ins.c, scripts.c,
//   markers.c and fields.c.
// - linked.c does the same for each prefab that a script links to.
// - reuse.c lets the instances of a prefab share what those steps make of it.
// - link_check.c reports the links of each component that lead nowhere.
// - physics.c notes the colliders and joints that those leave out.
// - saved.c keeps the fields that those leave out, if the options ask for them.
#ifndef BAKE_IMPORT_UNITY_IMPORTER_H
#define BAKE_IMPORT_UNITY_IMPORTER_H

#include "import/unity/file.h"
#include "import/unity/packages.h"
#include "import/unity/project.h"

// The most values in scripts' fields, with each `Array.size` counting as that many more.
#define MAX_UNITY_VALUES 64000000

// The id by which a link names a prefab as a whole.
#define WHOLE_PREFAB 100100000

typedef struct ExpandedRecord ExpandedRecord;
typedef struct ModelEdit ModelEdit;

typedef struct ExpandedList {
    ExpandedRecord *first, *last;
} ExpandedList;

// One use of a file: the one being imported, or an instance of a prefab.
typedef struct UnityInstance {
    UnityFile *file;
    struct UnityInstance *outer;
    const char *id_prefix; // the fileIDs of the instances that lead here, each with a colon
    const InstanceChain *instance_chain;
    // One for each of the file's records, followed by the `records` of each inner instance in turn.
    ExpandedRecord *records;
    ExpandedList roots;
    uint32_t model_count;        // at any depth
    ExpandedRecord *first_model; // the first of those
    bool has_joint;              // at any depth
    bool has_stand_in;           // at any depth: a model, or a prefab that is missing
} UnityInstance;

// What only a GameObject has.
typedef struct ObjectParts {
    ExpandedList children, components;
    uint64_t inside_digest; // of the overrides inside a model
    const Str *id;          // null until the object is known to be in the tree
} ObjectParts;

// A record as it is in one instance. A large scene has millions.
struct ExpandedRecord {
    const Record *record;
    UnityInstance *instance;
    const Yaml *fields;   // with overrides; other instances may have the same
    ExpandedRecord *next; // among siblings, or among an object's components
    union {
        ObjectParts *parts;     // of a GameObject
        ExpandedRecord *object; // that a transform, a component or a model's inside belongs to
    };
    union {
        ExpandedRecord *transform; // of a GameObject
        ExpandedRecord *original;  // what a stripped record stands for; null if that is gone
        UnityInstance *inner;      // of an instance record
        const Str *authoring;      // what a component has been imported as; null if it was left out
    };
    bool removed;
    // Of a GameObject: a joint is connected to it; a collider was added to the inside of its model.
    bool is_joined, has_collider_inside;
};

// A file of the project that something refers to.
typedef struct Asset {
    const Str *path;       // null if no file has its GUID
    const char *disk_path; // as the user would open it
    enum { ASSET_UNREAD, ASSET_OPEN, ASSET_READ } state;
    enum { PRESENCE_UNKNOWN, PRESENCE_THERE, PRESENCE_GONE } presence; // of its file
    UnityFile *file;              // of a prefab; null if it has errors
    const struct ModelMeta *meta; // of a model
    const char *guid;
    bool is_linked;               // it is among Importer.definitions
    UnityInstance *as_definition; // of a linked prefab, once linked_expand has been called
} Asset;

// Things of one kind that were left out, or that only a later edition would honour.
typedef struct Omission {
    Code code;
    const char *what, *hint;
    Place place; // of the first
    Subject subject;
    size_t count;
} Omission;

typedef struct Importer {
    const Import *import;
    bool imports_editor_meaning; // as in the Edition
    Worker worker;               // its arena is for what outlasts the import
    Arena *scratch;              // one a thread
    const char *root;            // null outside a project
    const UnityProject *project;
    Map assets;
    ARRAY(Asset *) definitions; // the prefabs that scripts refer to, in the order found
    bool in_definition;         // the file being read is one of `definitions`
    bool depends_on_order;      // something was converted in a way that depends on what came before
    ARRAY(Omission) omissions;
    Map omission_index;
    // For reuse.c.
    Map kept_results;
    Indices omission_log; // what has been counted since the present object began
    uint64_t unshareable; // counts the things converted that hold for only one instance
    Map reported, reported_places;
    const UnityPackages *packages; // null until it is first needed
    UnconfirmedLinks unconfirmed;
    ARRAY(const Str *) subscenes;
    Map model_edits, saved_values; // for saved.c
    Map applied_changes;           // for override.c
    Text id_text;                  // for expand.c
    uint64_t edit;                 // counts the calls of property_begin_edits
    uint64_t objects_left, records_left, values_left;
    struct ValueCounter *value_counter; // null until values_foresee is first called
    bool failed;                        // there will be no document
} Importer;

// The caller sets `root`, and ends the import by destroying the heap of `scratch`.
Importer importer_start(const Import *import);

// The asset with this GUID, which is never null. The first call for a GUID records its .meta file
// as an input.
Asset *asset_find(Importer *importer, const char *guid);
// Whether the asset's file is there. The disk is asked once.
bool asset_is_there(Importer *importer, Asset *asset);
// Whether the asset is a .prefab whose file is there.
bool asset_is_prefab(Importer *importer, Asset *asset);
// Reads the prefabs under a file. False after a diagnostic.
bool assets_load(Importer *importer, UnityFile *file);
// Reads a prefab and those under it. Null after a diagnostic.
UnityFile *asset_load_prefab(Importer *importer, Asset *asset, Place named_at);
// A file of one object, in place of a model or, for a null `model`, a missing prefab.
UnityFile *stand_in_create(Importer *importer, const Record *instance, Asset *model);

// The tree of a prefab that a script links to, which is then among `definitions`. Null after a
// diagnostic.
UnityInstance *linked_expand(Importer *importer, Asset *asset, Place named_at);
// Converts each of `definitions` into a prefab of the document.
void linked_add_definitions(Importer *importer, Document *document);

// The whole tree of a loaded file, in which each object has its id. Null after a diagnostic.
UnityInstance *instance_expand(Importer *importer, UnityFile *file);
// The instance that the record with this index is of. Null for NONE, or for any other kind of
// record.
UnityInstance *instance_inner(const UnityInstance *instance, uint32_t record);
// What an id of the instance's file names, even in a nested instance. Null if nothing.
ExpandedRecord *instance_find(UnityInstance *instance, int64_t id);
// Where an id that is not one of the file's own leads. Null if it names nothing in an instance.
const NestedId *nested_id_find(UnityFile *file, int64_t id);
// The GameObject that a record is, or belongs to. Accepts null, and may return it.
ExpandedRecord *game_object_of(ExpandedRecord *expanded);
// Applies the overrides and removals of an expanded instance record.
void overrides_apply(Importer *importer, const ExpandedRecord *instance);
// An item of m_Modifications.
typedef struct Modification {
    const Yaml *written;
    size_t resize_depth; // the length of its path if it is an `Array.size`; else SIZE_MAX
} Modification;
// An instance record's modifications in the order in which they apply. The caller frees the array.
Modification *modifications_in_order(const Record *instance, Heap *heap, uint32_t *count);
// The id in the instance's prefab that an override or a removal is for. 0 if there is none.
int64_t override_target_id(const Record *instance, const Yaml *target);
// Call it before an instance record's modifications. Whatever earlier ones have made is shared from
// then on, and is copied before it changes.
void property_begin_edits(Importer *importer);
// Whether the map or list is a copy that has been made since property_begin_edits.
bool property_may_change(const Importer *importer, const Yaml *holder);
// Applies one item of m_Modifications to its target's fields. False if the property is gone.
bool property_set(Importer *importer, Yaml *fields, const Yaml *override);
// A list that `Array.size` has grown stores its repeats once, so read an overridden list with
// these.
uint32_t property_list_length(const Yaml *list);
uint32_t property_list_stored(const Yaml *list); // the items from this index on are all alike
const Yaml *property_list_item(const Yaml *list, uint32_t index);

// False, after a diagnostic, if expanding and converting the file is certain to pass the limit on
// values. Call it once for each expansion, before it.
bool values_foresee(Importer *importer, UnityFile *file);
// Completes the count of values_foresee for a file that removes GameObjects, once it is expanded.
bool values_foresee_expanded(Importer *importer, const UnityInstance *top);
// The values that fields_convert counts, or fewer. `counted` remembers lists that are shared.
uint64_t fields_count_values(const Yaml *fields, Map *counted);
// Whether script_convert is certain to convert a MonoBehaviour with these fields.
bool script_is_converted(const Yaml *fields);

// A node whose children are the instance's roots.
Node *objects_convert(Importer *importer, const UnityInstance *top, const Str *prefab_name);
// `is_active` is for the object and all above it.
void components_convert(Importer *importer, const ExpandedRecord *object, bool is_active,
                        Node *node);
// Whether built_in_convert takes the class. A renderer has a function of its own.
bool class_is_built_in(int64_t class_id);
Value built_in_convert(Importer *importer, const ExpandedRecord *expanded, int64_t class_id);
// `holder` has the mesh, and may be null.
Value renderer_convert(Importer *importer, const ExpandedRecord *renderer,
                       const ExpandedRecord *holder);
Value value_named(Importer *importer, const char *key, Value value);
// Whether the importer takes one of a record's fields. Of a component that is not `converted` it
// takes only the flag that may be the reason.
bool field_is_imported(const Importer *importer, const Record *record, const char *key,
                       bool converted);
// The name of a MonoBehaviour's class. It is empty if the script is missing.
const char *script_name(Importer *importer, const ExpandedRecord *script);
// A MonoBehaviour as a component, whose key is its class's name. It has no key if it is left out.
Value script_convert(Importer *importer, const ExpandedRecord *script);
// Whether the script is one of those of Entities that set something of the object itself.
bool script_is_marker(const Yaml *fields);
// False if the component is no marker, or the edition does not honour it. Otherwise it sets the
// node's keys, and `*component` if a built-in one stands for it.
bool marker_convert(Importer *importer, const ExpandedRecord *script, Node *node, Value *component);
// A script's own fields, or another component's, as an object.
Value fields_convert(Importer *importer, const ExpandedRecord *script);
// Whether every MonoBehaviour has a field of this name, whatever its script.
bool is_engine_field(const char *key);
// Text as a number if it spells one, and else as a string.
Value scalar_convert(Importer *importer, const Yaml *scalar);
// An id means what it does in the file where it was written, which for an override is further out.
UnityInstance *instance_where_written(UnityInstance *instance, Place place);
// Reports the record's links that lead nowhere. For a script, call it after script_convert.
void links_check(Importer *importer, const ExpandedRecord *holder);
// What a link with no GUID names, which was written at `place` for a record of this instance. Null
// if there is no such record.
ExpandedRecord *link_local_target(UnityInstance *instance, int64_t id, Place place);
// A link in one of a record's fields, as a reference, an asset's name or null.
Value link_convert(Importer *importer, const ExpandedRecord *holder, const Yaml *value);
// field_number and field_vector leave the result alone, and field_flag returns the fallback, if the
// value is absent or, after a diagnostic, of the wrong kind.
void field_number(Importer *importer, const Yaml *value, double *result);
void field_vector(Importer *importer, const Yaml *value, const char *axes, double *result);
bool field_flag(Importer *importer, const Yaml *value, bool fallback);

// The state of the import before a conversion.
typedef struct ConversionStart {
    size_t diags, definitions, omissions;
    uint64_t unshareable, values_left;
} ConversionStart;

ConversionStart reuse_start(const Importer *importer);
// Room of this size for the result of the conversion since `start`, which the caller fills. `key`
// stands for all that was converted. Null if another instance could get another result.
void *reuse_keep(Importer *importer, const ConversionStart *start, uint64_t key, size_t size);
// The result that was kept with this key, to take the place of a conversion. May be null.
const void *reuse_find(Importer *importer, uint64_t key);

// Whether the class is one of the colliders, imported or not.
bool class_is_collider(int64_t class_id);
bool class_is_joint(int64_t class_id);
// Sets `is_joined` on each object that a joint of these, or of those below them, is connected to.
void physics_mark_joined(const ExpandedList *objects);
// Null if nothing is left out. Call it after physics_mark_joined and components_convert.
const UnimportedPhysics *physics_left_out(Importer *importer, const ExpandedRecord *object);

// An object's components as they were saved. Call it after components_convert.
const SavedComponents *saved_of_object(Importer *importer, const ExpandedRecord *object);
// The file's records that are on no object.
const SavedComponents *saved_settings(Importer *importer, const UnityInstance *top);
// These two keep, with a GameObject, what was done to the inside of a model and cannot be applied.
// `target` is the id of what is inside, or 0, and a null `value` is a removal.
void saved_note_override(Importer *importer, const ExpandedRecord *object, int64_t target,
                         const char *property, const Yaml *value);
void saved_note_component(Importer *importer, const ExpandedRecord *component);

// Counts something towards the one note for its kind. `hint` must outlast the import.
void importer_omit(Importer *importer, Place place, const char *what, const char *hint);
// Adds what another import has counted of one kind.
void importer_add_omissions(Importer *importer, const Omission *omission);
// Counts one more of the kind with this index in `omissions`.
void importer_omit_again(Importer *importer, uint32_t omission);
// Whether the edition does `action`, such as "leave out EditorOnly objects". If not, this counts
// towards the one note that says so.
bool importer_edition_would(Importer *importer, Place place, const char *action);
// Whether this is the first call for `cause`, so that a prefab's note is not repeated for each use.
bool importer_first_time(Importer *importer, const void *cause);
bool importer_first_time_at(Importer *importer, Place place);
PackageState importer_packages(Importer *importer);
// Takes back the last diagnostic, which says that the GUID is missing, since it may be in a
// package.
void importer_withhold_last(Importer *importer, const char *guid);
// Takes from `values_left`. False, after a diagnostic, if there are too few.
bool importer_take_values(Importer *importer, uint64_t values, Place place);

#endif
