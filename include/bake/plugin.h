// Bakers and baking systems in C. libbake(3) has examples.
//
// A plugin is a shared object that uses BAKE_PLUGIN once. It needs no library: the program that
// loads it has these functions. Texts and lists that you pass in are copied. A call that breaks a
// rule below fails the bake with `plugin-misuse`, and returns something harmless. If memory runs
// out, a call does not return: it leaves your function as longjmp would, so hold no lock over one.
#ifndef BAKE_PLUGIN_H
#define BAKE_PLUGIN_H

#include "bake.h"
#include "blob.h"

#ifdef _WIN32
#define BAKE_PLUGIN_VISIBLE __declspec(dllexport)
#else
#define BAKE_PLUGIN_VISIBLE __attribute__((visibility("default")))
#endif

// MinGW's gcc takes `printf` to mean Microsoft's old formats, and bake's are those of C11.
#if defined(__MINGW32__) && !defined(__clang__)
#define BAKE_PRINTF(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#elif defined(__GNUC__)
#define BAKE_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define BAKE_PRINTF(index)
#endif

#ifdef __cplusplus
extern "C" {
#define BAKE_PLUGIN_EXPORT extern "C" BAKE_PLUGIN_VISIBLE
#else
#define BAKE_PLUGIN_EXPORT BAKE_PLUGIN_VISIBLE
#endif

// The version of this interface, which BAKE_PLUGIN records. bake loads a plugin that was built for
// its own version or any earlier one, and refuses one that was built for a later version.
#define BAKE_PLUGIN_VERSION 2

typedef struct bake_plugin bake_plugin;
typedef struct bake_baker bake_baker;
typedef struct bake_system bake_system;

// ---- Registering

typedef struct bake_plugin_entry {
    uint32_t version;
    void (*set_up)(bake_plugin *plugin);
} bake_plugin_entry;

// `BAKE_PLUGIN(set_up);` names the function that registers everything. It runs once a bake.
#define BAKE_PLUGIN(set_up) \
    BAKE_PLUGIN_EXPORT const bake_plugin_entry bake_plugin_main = {BAKE_PLUGIN_VERSION, set_up}

typedef struct bake_baker_definition {
    const char *name;
    const char *authoring;                      // the component that it takes
    void (*run)(bake_baker *baker, void *user); // on many threads at once
    void *user;
} bake_baker_definition;

typedef enum bake_group {
    BAKE_GROUP_BAKING, // the default, which runs between TRANSFORM and POST
    BAKE_GROUP_PRE,    // before the scene has entities
    BAKE_GROUP_TRANSFORM,
    BAKE_GROUP_POST
} bake_group;

typedef struct bake_system_definition {
    const char *name;
    void (*run)(bake_system *system, void *user);
    void *user;
    bake_group group;
    const char *const *after, *const *before; // names of systems, ending in null; or null
} bake_system_definition;

// `json` is what a scene would have under "types".
BAKE_API void bake_plugin_add_types(bake_plugin *plugin, const char *json);
BAKE_API void bake_plugin_add_baker(bake_plugin *plugin, const bake_baker_definition *definition);
BAKE_API void bake_plugin_add_system(bake_plugin *plugin, const bake_system_definition *definition);

// ---- Components

// A type, and the struct that you use for it. Fields go by falling alignment, then by name, and
// `bake header` writes such structs. One that does not match is refused.
typedef struct bake_type {
    const char *name;
    size_t size;          // 0 for a tag
    uint64_t layout_hash; // from `bake header`, or 0 to check only the size
} bake_type;

// The content of a field during the bake. Do not change it. `count` may not be null.
BAKE_API const char *bake_string_text(bake_string string);
BAKE_API const void *bake_list_items(bake_list list, size_t *count);

// ---- Bakers
//
// A baker's output must follow from what it reads through these calls and from the files that it
// declares. It may then be reused for an equal object, or in a later pass of `bake watch`.

// Authored JSON, which lasts for the run. Every call accepts null, which is an absent value.
typedef struct bake_value bake_value;

typedef enum bake_value_kind {
    BAKE_VALUE_NULL, // or absent
    BAKE_VALUE_BOOL,
    BAKE_VALUE_NUMBER,
    BAKE_VALUE_TEXT,
    BAKE_VALUE_LIST,
    BAKE_VALUE_OBJECT
} bake_value_kind;

BAKE_API bake_value_kind bake_value_kind_of(const bake_value *value);
// The items of a list or the members of an object, in the order written. Null past the last.
BAKE_API const bake_value *bake_value_item(const bake_value *value, size_t index);
// The key of an object's member. Null for any other value.
BAKE_API const char *bake_value_key(const bake_value *value);

// The authoring component.
BAKE_API const bake_value *bake_baker_data(bake_baker *baker);
// Null if there is no such member. The member counts as read, for the warning `unused-field`.
BAKE_API const bake_value *bake_baker_member(bake_baker *baker, const bake_value *object,
                                             const char *key);
// An absent value gives the fallback. One of another kind is reported, and gives it too.
BAKE_API bool bake_baker_bool(bake_baker *baker, const bake_value *value, bool fallback);
BAKE_API int64_t bake_baker_integer(bake_baker *baker, const bake_value *value, int64_t fallback);
BAKE_API double bake_baker_number(bake_baker *baker, const bake_value *value, double fallback);
BAKE_API const char *bake_baker_text(bake_baker *baker, const bake_value *value,
                                     const char *fallback);

// An authored object, or BAKE_NONE, which every call accepts. Compare two only for equality.
typedef uint32_t bake_object;

BAKE_API bake_object bake_baker_object(bake_baker *baker);
// What a reference such as "../Gate" or "#dock" names. "@Prefab" only from inside it.
BAKE_API bake_object bake_baker_find(bake_baker *baker, const char *reference);
BAKE_API bake_object bake_baker_parent(bake_baker *baker, bake_object object);
BAKE_API bake_object bake_baker_first_child(bake_baker *baker, bake_object object);
BAKE_API bake_object bake_baker_next_sibling(bake_baker *baker, bake_object object);
BAKE_API const char *bake_baker_name(bake_baker *baker, bake_object object);
// Null if the object lacks the component; a list if the component was written as one.
BAKE_API const bake_value *bake_baker_component(bake_baker *baker, bake_object object,
                                                const char *name);
// Where the object was authored, column-major.
BAKE_API void bake_baker_world_matrix(bake_baker *baker, bake_object object, double matrix[16]);
// Declares a file that you read, whether or not it exists, and returns the path to open. `name` is
// relative to the file in which `beside` was written or, for null, to the working folder.
BAKE_API const char *bake_baker_depend(bake_baker *baker, const char *name,
                                       const bake_value *beside);

// The flags of bake-rules(7).
enum {
    BAKE_USAGE_NONE = 0,
    BAKE_USAGE_RENDERABLE = 1,
    BAKE_USAGE_DYNAMIC = 2,
    BAKE_USAGE_WORLD_SPACE = 4,
    BAKE_USAGE_NON_UNIFORM_SCALE = 8,
    BAKE_USAGE_MANUAL_OVERRIDE = 16
};

// A request returns a stand-in for an entity that is good for this run: to add to, or to store in
// an entity field.

// Requests the entity of the baker's own object.
BAKE_API bake_entity bake_baker_request(bake_baker *baker, unsigned usage);
// Requests an additional entity under the baker's own.
BAKE_API bake_entity bake_baker_create(bake_baker *baker, const char *name, unsigned usage);
// Request another object's entity, by an authored reference or by object. Nothing can be added to
// it.
BAKE_API bake_entity bake_baker_reference(bake_baker *baker, const bake_value *reference,
                                          unsigned usage);
BAKE_API bake_entity bake_baker_entity_of(bake_baker *baker, bake_object object, unsigned usage);

// Adds a component with its defaults and then any `fields` of the same names, and returns it for
// you to fill in during this run. Never null.
BAKE_API void *bake_baker_add(bake_baker *baker, bake_entity entity, const bake_type *type,
                              const bake_value *fields);
// Values for fields. `item_size` must be that of the field's elements.
BAKE_API bake_string bake_baker_string(bake_baker *baker, const char *text);
BAKE_API bake_list bake_baker_list(bake_baker *baker, const void *items, size_t count,
                                   size_t item_size);

// Reports at a value or, for null, at the component. An error fails the bake.
BAKE_PRINTF(4)
BAKE_API void bake_baker_report(bake_baker *baker, bake_severity severity, const bake_value *at,
                                const char *format, ...);
// The same under a code of your own, since version 2. "short-route" becomes plugin/short-route,
// which can have its own severity and its own entries in a baseline.
BAKE_PRINTF(5)
BAKE_API void bake_baker_report_as(bake_baker *baker, const char *code, bake_severity severity,
                                   const bake_value *at, const char *format, ...);

// ---- Systems

typedef struct bake_query {
    const char *const *all, *const *any, *const *none; // names of types, ending in null; or null
    bool parallel;                                     // visit on all threads
} bake_query;

// A batch of entities that have the same types. Inside it, use only the `system` that it is given.
typedef void bake_visit(bake_system *system, const bake_entity *entities, size_t count, void *user);

// Visits all that match: disabled, prefab and soon-stripped entities too. Visits do not nest.
BAKE_API void bake_system_each(bake_system *system, const bake_query *query, bake_visit *visit,
                               void *user);
// In a visit: the batch's values of a type, or null if it has none. Those that
// bake_system_edit_column returns may be written.
BAKE_API const void *bake_system_column(bake_system *system, const bake_type *type);
BAKE_API void *bake_system_edit_column(bake_system *system, const bake_type *type);
// Null if the entity lacks it. In a parallel visit, do not get a type that the visit edits.
BAKE_API const void *bake_system_get(bake_system *system, bake_entity entity,
                                     const bake_type *type);
// As authored, whatever the run-time Parent. BAKE_NONE at the top.
BAKE_API bake_entity bake_system_parent(bake_system *system, bake_entity entity);

// The outcomes of bake-rules(7).
typedef enum bake_outcome {
    BAKE_OUTCOME_NONE, // not one of the scene's entities
    BAKE_OUTCOME_BAKING_ONLY,
    BAKE_OUTCOME_STRIPPED,
    BAKE_OUTCOME_MANUAL, // this outcome and those after it are in the blob
    BAKE_OUTCOME_NO_TRANSFORM,
    BAKE_OUTCOME_IMMOBILE,
    BAKE_OUTCOME_ROOT,
    BAKE_OUTCOME_CHILD
} bake_outcome;

// An entity's usage, outcome, section and path, since version 2. They may be read in any visit, and
// of a destroyed entity too. BAKE_NONE and the entities of bake_system_create are not the scene's:
// they give BAKE_USAGE_NONE, BAKE_OUTCOME_NONE, BAKE_NONE and an empty path.

// The BAKE_USAGE_ flags of all the requests for the entity.
BAKE_API unsigned bake_system_usage(bake_system *system, bake_entity entity);
// What the report will say, unless the entity is yet to be destroyed or made BakingOnly. Only a
// system that runs after the pass ResolveUsage may ask, as those of BAKING and POST all do.
BAKE_API bake_outcome bake_system_outcome(bake_system *system, bake_entity entity);
// The id of the entity's streaming section.
BAKE_API uint32_t bake_system_section(bake_system *system, bake_entity entity);
// Writes the entity's path as snprintf would, and returns its length.
BAKE_API size_t bake_system_path(bake_system *system, bake_entity entity, char *buffer,
                                 size_t size);

// Setting, removing, destroying and creating take effect, in order, when a bake_system_each next
// starts or ends, or the system does. Pointers to components last until then. BAKE_NONE and
// destroyed entities are passed over.

// Adds or sets, from one value for each entity. With no values, new components get the defaults.
BAKE_API void bake_system_set(bake_system *system, const bake_entity *entities, size_t count,
                              const bake_type *type, const void *values);
BAKE_API void bake_system_remove(bake_system *system, const bake_entity *entities, size_t count,
                                 const bake_type *type);
// Destroys the entities and their descendants.
BAKE_API void bake_system_destroy(bake_system *system, const bake_entity *entities, size_t count);
// An entity that only systems in C see, and that never reaches the blob. Not in a parallel visit.
BAKE_API bake_entity bake_system_create(bake_system *system);

BAKE_API bake_string bake_system_string(bake_system *system, const char *text);
BAKE_API bake_list bake_system_list(bake_system *system, const void *items, size_t count,
                                    size_t item_size);
// Declares a file that you read, whether or not it exists.
BAKE_API void bake_system_depend(bake_system *system, const char *path);
// Reports at the entity's object or, for BAKE_NONE, at the plugin.
BAKE_PRINTF(4)
BAKE_API void bake_system_report(bake_system *system, bake_severity severity, bake_entity entity,
                                 const char *format, ...);
// The same under a code of your own, as for a baker.
BAKE_PRINTF(5)
BAKE_API void bake_system_report_as(bake_system *system, const char *code, bake_severity severity,
                                    bake_entity entity, const char *format, ...);

#ifdef __cplusplus
}
#endif

#endif
