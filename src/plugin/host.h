// What the files that implement bake/plugin.h share: what the plugins have registered, and the
// services that their bakers and systems both use.
#ifndef BAKE_PLUGIN_HOST_H
#define BAKE_PLUGIN_HOST_H

#include "plugin/plugins.h"
#include "plugin/versions.h"

struct Plugins {
    Heap *heap;
    Sources *sources;
    ARRAY(const Value *) types;
    ARRAY(Baker) bakers;
    ARRAY(System) systems;

    const Schema *schema;
    bake_blob layouts; // the schema's types as a blob describes them, for their layout hashes
    World created;     // the entities that systems create: only tables, and no tree
    uint32_t created_capacity;
};

// A baker or a system that a plugin has registered. It is the `user` of its Baker or System.
typedef struct PluginCallback {
    Plugins *plugins;
    const PluginStructSizes *sizes; // for the version that its plugin was built for
    const char *description;        // "the baker Name", for messages
    Place place;
    void (*run_baker)(bake_baker *baker, void *user);
    void (*run_system)(bake_system *system, void *user);
    void *user;
} PluginCallback;

// The `run` of a plugin's Baker and of its System. `context` is the PluginCallback.
void plugin_run_baker(bake_baker *baker, void *context);
void plugin_run_system(bake_system *system, void *context);

// A callback that is running on one thread.
typedef struct PluginCall {
    const PluginCallback *callback;
    Worker *worker;
} PluginCall;

// Reports a broken rule. The message is the callback's description followed by `format`.
PRINTF_LIKE(3) void plugin_call_misuse(PluginCall call, const char *hint, const char *format, ...);
// Adds a diagnostic in the plugin's own words. `name` is for its code, and may be null.
__attribute__((format(printf, 5, 0))) Diag *
plugin_call_report(PluginCall call, bake_severity severity, const char *name, Place place,
                   const char *format, va_list arguments);

// Copies a bake_type that the plugin has passed, with zeros for the fields that its version lacks.
bake_type plugin_call_read_type(PluginCall call, const bake_type *given);
// The schema's type of this name. Null after a diagnostic.
const Type *plugin_call_type_named(PluginCall call, const char *name);
// As plugin_call_type_named, and the plugin's struct must match the type.
const Type *plugin_call_type(PluginCall call, bake_type wanted);

// Values for string and list fields, copied from the plugin's memory.
bake_string plugin_call_string(PluginCall call, const char *text);
bake_list plugin_call_list(PluginCall call, const void *items, size_t count, size_t item_size);
// Clears the padding in values that the plugin has written, and reports what no blob may hold.
void plugin_call_sanitize(PluginCall call, const Type *type, void *values, size_t count);

#endif
