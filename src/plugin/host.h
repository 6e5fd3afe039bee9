// What the files behind bake/plugin.h share.
#ifndef BAKE_PLUGIN_HOST_H
#define BAKE_PLUGIN_HOST_H

#include "bake/plugin.h"
#include "plugin/plugins.h"

struct Plugins {
    Heap *heap;
    Sources *sources;
    ARRAY(const Value *) types;
    ARRAY(Baker) bakers;
    ARRAY(System) systems;

    const Schema *schema;
    bake_blob layouts;
    World made; // the entities that systems create: only tables, and no tree
    uint32_t made_capacity;
};

// The `user` of a plugin's Baker or System.
typedef struct Hook {
    Plugins *plugins;
    const char *who; // "the baker Name", for messages
    Place place;
    void (*run_baker)(bake_baker *baker, void *user);
    void (*run_system)(bake_system *system, void *user);
    void *user;
} Hook;

void hook_run_baker(bake_baker *baker, void *context);
void hook_run_system(bake_system *system, void *context);

// One thread inside a hook.
typedef struct Caller {
    const Hook *hook;
    Worker *worker;
} Caller;

// The message goes on from "the baker Name".
PRINTF_LIKE(3) void caller_misuse(Caller caller, const char *hint, const char *format, ...);
__attribute__((format(printf, 4, 0))) Diag *caller_report(Caller caller, bake_severity severity,
                                                          Place place, const char *format,
                                                          va_list arguments);
// These two are null after a diagnostic.
const Type *caller_type_named(Caller caller, const char *name);
const Type *caller_type(Caller caller, const bake_type *given);
bake_string caller_string(Caller caller, const char *text);
bake_list caller_list(Caller caller, const void *items, size_t count, size_t item_size);
// Clears the padding in values that the plugin has written, and reports what no blob may hold.
void caller_tidy(Caller caller, const Type *type, void *values, size_t count);

#endif
