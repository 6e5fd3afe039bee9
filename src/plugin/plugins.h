// Loading plugins, and adding what they register to a bake.
#ifndef BAKE_PLUGIN_PLUGINS_H
#define BAKE_PLUGIN_PLUGINS_H

#include "bakers/baker.h"
#include "passes/schedule.h"

// The plugins of one bake.
typedef struct Plugins Plugins;

// Loads the plugins and runs their set-up functions. They stay loaded as long as the worker's heap
// lasts. Null after a diagnostic.
Plugins *plugins_load(const char *const *paths, size_t count, Input *input, Worker *worker);
// Adds the plugins' types to a schema that is not finished yet.
void plugins_declare_types(const Plugins *plugins, Schema *schema, Worker *worker);
// Adds the plugins' bakers and systems. The schema must be finished.
void plugins_declare(Plugins *plugins, const Schema *schema, Bakers *bakers, Schedule *schedule,
                     Worker *worker);

#endif
