// A plugin that reports under codes of its own: a baker under each that a Complaint names, and a
// system once.
#include <bake/plugin.h>

static void bake_complaint(bake_baker *baker, void *user) {
    const bake_value *codes = bake_baker_member(baker, bake_baker_data(baker), "codes");
    for (size_t i = 0; bake_value_item(codes, i); i++) {
        const bake_value *code = bake_value_item(codes, i);
        bake_baker_report_as(baker, bake_baker_text(baker, code, ""), BAKE_WARNING, code,
                             "something is %s", "amiss");
    }
    (void)user;
}

static void remark(bake_system *system, void *user) {
    bake_system_report_as(system, "remark", BAKE_NOTE, 0, "this is the first entity");
    (void)user;
}

static void set_up(bake_plugin *plugin) {
    bake_plugin_add_baker(plugin, &(bake_baker_definition){.name = "Complaints",
                                                           .authoring = "Complaint",
                                                           .run = bake_complaint});
    bake_plugin_add_system(plugin, &(bake_system_definition){.name = "Remark", .run = remark});
}

BAKE_PLUGIN(set_up);
