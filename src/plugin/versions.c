#include "plugin/versions.h"

#include <string.h>

// Padding after the last field is left out: a plugin need not clear it, and a later field may lie
// in it.
#define SIZE_THROUGH(Struct, field) (offsetof(Struct, field) + sizeof((Struct){0}.field))

// A released row never changes.
static const PluginStructSizes sizes_by_version[] = {
    [1] = {.entry = SIZE_THROUGH(bake_plugin_entry, set_up),
           .baker_definition = SIZE_THROUGH(bake_baker_definition, user),
           .system_definition = SIZE_THROUGH(bake_system_definition, before),
           .type = SIZE_THROUGH(bake_type, layout_hash),
           .query = SIZE_THROUGH(bake_query, parallel)},
    [2] = {.entry = SIZE_THROUGH(bake_plugin_entry, set_up),
           .baker_definition = SIZE_THROUGH(bake_baker_definition, user),
           .system_definition = SIZE_THROUGH(bake_system_definition, before),
           .type = SIZE_THROUGH(bake_type, layout_hash),
           .query = SIZE_THROUGH(bake_query, parallel)},
};

static_assert(COUNT_OF(sizes_by_version) == BAKE_PLUGIN_VERSION + 1, "each version needs a row");

const PluginStructSizes *plugin_struct_sizes(uint32_t version) {
    return version >= 1 && version <= BAKE_PLUGIN_VERSION ? &sizes_by_version[version] : NULL;
}

void plugin_read_struct(void *ours, size_t our_size, const void *given, size_t given_size) {
    assert(given_size <= our_size);
    memset(ours, 0, our_size);
    memcpy(ours, given, given_size);
}
