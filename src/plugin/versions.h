// The versions of bake/plugin.h, and how large a plugin's structs are in each.
//
// A later version may add fields to the end of a struct, with zero as their default. An older
// plugin's struct is then shorter than ours, so read one only through plugin_read_struct.
#ifndef BAKE_PLUGIN_VERSIONS_H
#define BAKE_PLUGIN_VERSIONS_H

#include "bake/plugin.h"
#include "base/common.h"

// For each struct that a plugin fills in, the bytes up to the end of its last field.
typedef struct PluginStructSizes {
    size_t entry, baker_definition, system_definition, type, query;
} PluginStructSizes;

// Null for a version that this release does not know.
const PluginStructSizes *plugin_struct_sizes(uint32_t version);

// Copies a plugin's struct of `given_size` bytes into ours, and zeroes the fields that it lacks.
void plugin_read_struct(void *ours, size_t our_size, const void *given, size_t given_size);

#endif
