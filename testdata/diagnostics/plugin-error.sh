echo '{"objects": [{"usage": "Dynamic"}]}' >scene.json
cat >plugin.c <<'END'
#include <bake/plugin.h>
static void run(bake_system *system, void *user) {
    bake_system_report(system, BAKE_ERROR, 0, "this is outside the map");
}
static void set_up(bake_plugin *plugin) {
    bake_plugin_add_system(plugin, &(bake_system_definition){"Example", run});
}
BAKE_PLUGIN(set_up);
END
cc -shared -fPIC plugin.c -o plugin.so
bake scene.json --plugin plugin.so
