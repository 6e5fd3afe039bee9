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

#ifdef __cplusplus
extern "C" {
#define BAKE_PLUGIN_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define BAKE_PLUGIN_EXPORT __attribute__((visibility("default")))
#endif
#define BAKE_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))

// A plugin that was built for another is refused.
#define BAKE_PLUGIN_VERSION 1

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
void bake_plugin_add_types(bake_plugin *plugin, const char *json);
void bake_plugin_add_baker(bake_plugin *plugin, const bake_baker_definition *definition);
void bake_plugin_add_system(bake_plugin *plugin, const bake_system_definition *definition);

// ---- Components

// A type, and the struct that you use for it. Fields go by falling alignment, then by name, and
// `bake header` writes such structs. One that does not match is refused.
typedef struct bake_type {
    const char *name;
    size_t size;          // 0 for a tag
    uint64_t layout_hash; // from `bake header`, or 0 to check only the size
} bake_type;

// The content of a field during the bake. `count` may not be null. Neither may be changed.
const char *bake_string_text(bake_string string);
const void *bake_list_items(bake_list list, size_t *count);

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

bake_value_kind bake_value_kind_of(const bake_value *value);
// The items of a list or the members of an object, in the order written. Null past the last.
const bake_value *bake_value_item(const bake_value *value, size_t index);
// Of a member; else null.
const char *bake_value_key(const bake_value *value);

// The authoring component.
const bake_value *bake_baker_data(bake_baker *baker);
// Null if there is none. It counts as read, for the warning `unused-field`.
const bake_value *bake_baker_member(bake_baker *baker, const bake_value *object, const char *key);
// An absent value gives the fallback. One of another kind is reported, and gives it too.
bool bake_baker_bool(bake_baker *baker, const bake_value *value, bool fallback);
int64_t bake_baker_integer(bake_baker *baker, const bake_value *value, int64_t fallback);
double bake_baker_number(bake_baker *baker, const bake_value *value, double fallback);
const char *bake_baker_text(bake_baker *baker, const bake_value *value, const char *fallback);

// An authored object, or BAKE_NONE, which every call accepts. Compare two only for equality.
typedef uint32_t bake_object;

bake_object bake_baker_object(bake_baker *baker);
// What a reference such as "../Gate" or "#dock" names. "@Prefab" only from inside it.
bake_object bake_baker_find(bake_baker *baker, const char *reference);
bake_object bake_baker_parent(bake_baker *baker, bake_object object);
bake_object bake_baker_first_child(bake_baker *baker, bake_object object);
bake_object bake_baker_next_sibling(bake_baker *baker, bake_object object);
const char *bake_baker_name(bake_baker *baker, bake_object object);
// Null if it has none; a list if it was written as one.
const bake_value *bake_baker_component(bake_baker *baker, bake_object object, const char *name);
// Where it was authored, column-major.
void bake_baker_world_matrix(bake_baker *baker, bake_object object, double matrix[16]);
// Declares a file that you read, whether or not it exists, and returns the path to open. `name` is
// relative to the file in which `beside` was written or, for null, to the working folder.
const char *bake_baker_depend(bake_baker *baker, const char *name, const bake_value *beside);

// The flags of bake-rules(7).
enum {
    BAKE_USAGE_NONE = 0,
    BAKE_USAGE_RENDERABLE = 1,
    BAKE_USAGE_DYNAMIC = 2,
    BAKE_USAGE_WORLD_SPACE = 4,
    BAKE_USAGE_NON_UNIFORM_SCALE = 8,
    BAKE_USAGE_MANUAL_OVERRIDE = 16
};

// Each requests an entity, and returns a stand-in for it that is good for this run: to add to, or
// to store in an entity field. These two give the baker's own, and an additional one under it.
bake_entity bake_baker_request(bake_baker *baker, unsigned usage);
bake_entity bake_baker_create(bake_baker *baker, const char *name, unsigned usage);
// These give another's, to which nothing can be added: by an authored reference, or by object.
bake_entity bake_baker_reference(bake_baker *baker, const bake_value *reference, unsigned usage);
bake_entity bake_baker_entity_of(bake_baker *baker, bake_object object, unsigned usage);

// Adds a component with its defaults and then any `fields` of the same names, and returns it for
// you to fill in during this run. Never null.
void *bake_baker_add(bake_baker *baker, bake_entity entity, const bake_type *type,
                     const bake_value *fields);
// Values for fields. `item_size` must be that of the field's elements.
bake_string bake_baker_string(bake_baker *baker, const char *text);
bake_list bake_baker_list(bake_baker *baker, const void *items, size_t count, size_t item_size);

// At a value or, for null, at the component. An error fails the bake.
BAKE_PRINTF(4)
void bake_baker_report(bake_baker *baker, bake_severity severity, const bake_value *at,
                       const char *format, ...);

// ---- Systems

typedef struct bake_query {
    const char *const *all, *const *any, *const *none; // names of types, ending in null; or null
    bool parallel;                                     // visit on all threads
} bake_query;

// A batch of entities that have the same types. Inside it, use only the `system` that it is given.
typedef void bake_visit(bake_system *system, const bake_entity *entities, size_t count, void *user);

// Visits all that match: disabled, prefab and soon-stripped entities too. Visits do not nest.
void bake_system_each(bake_system *system, const bake_query *query, bake_visit *visit, void *user);
// In a visit: the batch's values of a type, or null if it has none. The second may be written.
const void *bake_system_column(bake_system *system, const bake_type *type);
void *bake_system_edit_column(bake_system *system, const bake_type *type);
// Null if the entity lacks it. In a parallel visit, do not get a type that the visit edits.
const void *bake_system_get(bake_system *system, bake_entity entity, const bake_type *type);
// As authored, whatever the run-time Parent. BAKE_NONE at the top.
bake_entity bake_system_parent(bake_system *system, bake_entity entity);

// These four take effect, in order, when a bake_system_each next starts or ends, or the system
// does. Pointers to components last until then. BAKE_NONE and destroyed entities are passed over.

// Adds or sets, from one value for each entity. With no values, new components get the defaults.
void bake_system_set(bake_system *system, const bake_entity *entities, size_t count,
                     const bake_type *type, const void *values);
void bake_system_remove(bake_system *system, const bake_entity *entities, size_t count,
                        const bake_type *type);
// With their descendants.
void bake_system_destroy(bake_system *system, const bake_entity *entities, size_t count);
// An entity that only systems in C see, and that never reaches the blob. Not in a parallel visit.
bake_entity bake_system_create(bake_system *system);

bake_string bake_system_string(bake_system *system, const char *text);
bake_list bake_system_list(bake_system *system, const void *items, size_t count, size_t item_size);
// Declares a file that you read, whether or not it exists.
void bake_system_depend(bake_system *system, const char *path);
// At the entity's object or, for BAKE_NONE, at the plugin.
BAKE_PRINTF(4)
void bake_system_report(bake_system *system, bake_severity severity, bake_entity entity,
                        const char *format, ...);

#ifdef __cplusplus
}
#endif

#endif
