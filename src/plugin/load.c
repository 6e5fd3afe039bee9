// Opening a plugin, and what its set-up function may call.
#include "emit/schema_types.h"
#include "input/disk.h"
#include "plugin/host.h"
#include "json/scan.h"

#ifdef _WIN32
#define HOW_TO_BUILD "a plugin is a DLL: cc -shared plugin.c -lbake-plugin -o plugin.dll"
#else
#define HOW_TO_BUILD \
    "a plugin is a shared object: cc -shared -fPIC $(pkg-config --cflags bake) plugin.c"
#endif

#define ENTRY_NAME "bake_plugin_main"

// A plugin that is being loaded.
struct bake_plugin {
    Plugins *all;
    Worker *worker;
    const Source *source;
    const PluginStructSizes *sizes; // null until the plugin's version is known
};

static bool is_given(const char *text) {
    return text && *text;
}

static void report_incomplete(const bake_plugin *plugin, const char *what, const char *needs) {
    diag_add(plugin->worker->diags, CODE_PLUGIN_MISUSE, source_whole(plugin->source),
             "the plugin registers %s that is not complete", what);
    diag_hint(plugin->worker->diags, "it needs %s", needs);
}

static PluginCallback *callback_create(const bake_plugin *plugin, const char *kind, const Str *name,
                                       void *user) {
    PluginCallback *callback = NEW(plugin->worker->arena, PluginCallback);
    *callback = (PluginCallback){
        .plugins = plugin->all,
        .sizes = plugin->sizes,
        .description = arena_format(plugin->worker->arena, "the %s %s", kind, BRIEF(name)),
        .place = source_whole(plugin->source),
        .user = user};
    return callback;
}

void bake_plugin_add_types(bake_plugin *plugin, const char *json) {
    Worker *worker = plugin->worker;
    const char *name = arena_format(worker->arena, "<types of %s>", plugin->source->path);
    Source *source = sources_add_text(plugin->all->sources, name, json, json ? strlen(json) : 0);
    const Value *types = json_read(source, worker->arena, worker->interner, worker->diags);
    array_push(plugin->all->heap, &plugin->all->types, types);
}

void bake_plugin_add_baker(bake_plugin *plugin, const bake_baker_definition *given) {
    bake_baker_definition definition;
    plugin_read_struct(&definition, sizeof definition, given, plugin->sizes->baker_definition);
    if (!is_given(definition.name) || !is_given(definition.authoring) || !definition.run) {
        report_incomplete(plugin, "a baker", "name, authoring and run");
        return;
    }
    const Str *name = intern_text(plugin->worker->interner, definition.name);
    PluginCallback *callback = callback_create(plugin, "baker", name, definition.user);
    callback->run_baker = definition.run;
    Baker baker = {.name = name,
                   .authoring = intern_text(plugin->worker->interner, definition.authoring),
                   .place = callback->place,
                   .run = plugin_run_baker,
                   .user = callback};
    array_push(plugin->all->heap, &plugin->all->bakers, baker);
}

static const Value *name_list(const bake_plugin *plugin, const char *const *names) {
    size_t count = 0;
    while (names && names[count]) {
        count++;
    }
    Place place = source_whole(plugin->source);
    Value *list = NEW_ARRAY(plugin->worker->arena, Value, count + 1);
    list[0] = value_from_items(VALUE_ARRAY, list + 1, count, place);
    for (size_t i = 0; i < count; i++) {
        list[i + 1] = value_from_string(intern_text(plugin->worker->interner, names[i]), place);
    }
    return list;
}

void bake_plugin_add_system(bake_plugin *plugin, const bake_system_definition *given) {
    static const SystemGroup groups[] = {[BAKE_GROUP_BAKING] = GROUP_BAKING,
                                         [BAKE_GROUP_PRE] = GROUP_PRE,
                                         [BAKE_GROUP_TRANSFORM] = GROUP_TRANSFORM,
                                         [BAKE_GROUP_POST] = GROUP_POST};
    bake_system_definition definition;
    plugin_read_struct(&definition, sizeof definition, given, plugin->sizes->system_definition);
    if (!is_given(definition.name) || !definition.run ||
        (unsigned)definition.group >= COUNT_OF(groups)) {
        report_incomplete(plugin, "a system", "name, run and one of the groups");
        return;
    }
    const Str *name = intern_text(plugin->worker->interner, definition.name);
    PluginCallback *callback = callback_create(plugin, "system", name, definition.user);
    callback->run_system = definition.run;
    System system = {.name = name,
                     .place = callback->place,
                     .group = groups[definition.group],
                     .after = name_list(plugin, definition.after),
                     .before = name_list(plugin, definition.before),
                     .run = plugin_run_system,
                     .user = callback};
    array_push(plugin->all->heap, &plugin->all->systems, system);
}

static void close_library(void *library) {
    os_library_close(library);
}

static void report_unknown_version(const bake_plugin *plugin, uint32_t version) {
    Diags *diags = plugin->worker->diags;
    diag_add(
        diags, CODE_BAD_PLUGIN, source_whole(plugin->source),
        "the plugin was built for version %u of the interface, and this bake has versions 1 to %d",
        version, BAKE_PLUGIN_VERSION);
    diag_hint(diags, "use a later bake, or build the plugin with this release's bake/plugin.h");
}

// Loads the plugin's file, and sets `plugin->sizes` and `*entry`. Returns the address of the entry
// in the library, which is the same for any two names of one file. Null after a diagnostic.
static const void *open_library(bake_plugin *plugin, bake_plugin_entry *entry) {
    Diags *diags = plugin->worker->diags;
    Place place = source_whole(plugin->source);
    const char *name = plugin->source->path;
    const char *path = arena_format(diags->arena, "%s%s", strchr(name, '/') ? "" : "./", name);
    const char *fault = NULL;
    void *library = os_library_open(path, false, &fault);
    fault = arena_string(diags->arena, fault);
    // If the plugin wants a function that this release lacks, its version is the better
    // explanation.
    library = library ? library : os_library_open(path, true, &(const char *){0});
    const bake_plugin_entry *exported = library ? os_library_symbol(library, ENTRY_NAME) : NULL;
    if (library) {
        heap_defer(plugin->all->heap, close_library, library);
    }
    *entry = (bake_plugin_entry){0};
    plugin->sizes = exported ? plugin_struct_sizes(exported->version) : NULL;
    if (plugin->sizes) {
        plugin_read_struct(entry, sizeof *entry, exported, plugin->sizes->entry);
    }
    if (exported && !plugin->sizes) {
        report_unknown_version(plugin, exported->version);
    } else if (fault) {
        diag_add(diags, CODE_BAD_PLUGIN, place, "cannot load the plugin: %s", fault)->hint =
            HOW_TO_BUILD;
    } else if (!entry->set_up) {
        diag_add(diags, CODE_BAD_PLUGIN, place, "this library is not a plugin")->hint =
            "name its set-up function with BAKE_PLUGIN(set_up);";
    } else {
        return exported;
    }
    return NULL;
}

Plugins *plugins_load(const char *const *paths, size_t count, Input *input, Worker *worker) {
    Plugins *all = NEW(worker->arena, Plugins);
    *all = (Plugins){.heap = worker->arena->heap, .sources = input->sources};
    size_t faults_before = worker->diags->list.count;
    Map loaded = {.heap = all->heap};
    for (size_t i = 0; i < count; i++) {
        input_declare(input, paths[i]);
        bake_plugin plugin = {.all = all,
                              .worker = worker,
                              .source = sources_add(input->sources, &(Source){.path = paths[i]})};
        // A plugin is code for this machine, so it is on the disk wherever the scene comes from.
        int error = disk.read_start(&disk, paths[i], &(char){0}, &(size_t){1});
        if (error) {
            diag_add(worker->diags, CODE_CANNOT_READ, (Place){0}, "cannot read %s: %s", paths[i],
                     os_error_text(error));
            continue;
        }
        bake_plugin_entry entry;
        const void *identity = open_library(&plugin, &entry);
        bool is_new = identity && map_insert(&loaded, (uintptr_t)identity, NULL)->index++ == 0;
        if (is_new) {
            entry.set_up(&plugin);
        }
    }
    return worker->diags->list.count == faults_before ? all : NULL;
}

void plugins_declare_types(const Plugins *plugins, Schema *schema, Worker *worker) {
    for (size_t i = 0; i < plugins->types.count; i++) {
        schema_declare(schema, plugins->types.items[i], false, worker);
    }
}

void plugins_declare(Plugins *plugins, const Schema *schema, Bakers *bakers, Schedule *schedule,
                     Worker *worker) {
    plugins->schema = schema;
    if (plugins->bakers.count || plugins->systems.count) {
        plugins->layouts = schema_describe(schema, plugins->heap);
    }
    for (size_t i = 0; i < plugins->bakers.count; i++) {
        bakers_add(bakers, plugins->bakers.items[i], worker);
    }
    for (size_t i = 0; i < plugins->systems.count; i++) {
        schedule_add(schedule, plugins->systems.items[i], worker);
    }
}
