// The JSON Schemas and the manual, held to what the program does.
#include "support/support.h"
#include "world/usage.h"

// Writes each block of JSON in a page as a scene file, and returns how many there were.
static int extract_scenes(const char *page, const char *prefix) {
    int count = 0;
    const char *text = read_file(project_path(page), NULL);
    for (const char *block = NULL; (block = next_block(&text, "json")) != NULL;) {
        write_file(format("%s%d.json", prefix, count++), block);
    }
    return count;
}

START_TEST(examples_and_their_outputs_fit) {
    ck_assert_int_ge(extract_scenes("man/bake-scene.5.md", "in/manual"), 6);
    run_ok("cp $PROJECT/testdata/harbour.json $PROJECT/testdata/every-kind.json in && "
           "bake import $PROJECT/testdata/diagnostics/not-imported.gltf -o in/imported.json");
    run_ok("for model in window post sign; do "
           "cp $PROJECT/testdata/town/art/crate.glb in/$model.glb; done");
    run_ok("for scene in in/*.json; do name=${scene#in/}; bake --strict $scene -o $name.bin && "
           "bake inspect $name.bin --format json > $name.dump || exit; done");
    write_json("warned.json", "{'objects':[{'components':{'Odd':{}}},{'components':{'BakingOnly':"
                              "{}}},{'usage':16},{'usage':0}]}");
    run_ok("bake warned.json --strip-names && bake inspect warned.bin --format json > bare.dump");
    run_ok(VALIDATE("scene") "in/*.json");
    run_ok(VALIDATE("report") "*.report.json");
    run_ok(VALIDATE("dump") "*.dump");
}
END_TEST

START_TEST(the_scene_schema_refuses_what_bake_does) {
    static const char *const scenes[] = {
        "{'object':[]}",
        "{'version':2}",
        "{'objects':[{'position':[1,2]}]}",
        "{'objects':[{'usage':['Dynamc']}]}",
        "{'objects':[{'usage':'Dynamic|Fast'}]}",
        "{'objects':[{'euler':[0,0,0],'rotation':[0,0,0,1]}]}",
        "{'objects':[{'scale':1,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}]}",
        "{'objects':[{'id':'a','children':[{'parent':'a'}]}]}",
        "{'objects':[{'file':'a.json'}]}",
        "{'objects':[{'overrides':{'A':null}}]}",
        "{'objects':[{'components':{'Light':1}}]}",
        "{'types':{'A':{'fields':{'b':{'default':1}}}}}",
        "{'bakers':[{'name':'A'}]}",
        "{'systems':[{'name':'A','group':'Pre'}]}",
        "{'checks':{'budgets':{'depth':-1}}}",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        write_json(format("bad%zu.json", i), scenes[i]);
        ck_assert_msg(run("bake bad%zu.json", i).status == 1, "%s bakes", scenes[i]);
    }
    write_json("good.json", "{'$schema':'x','_note':1,'objects':[{'extras':{},'id':'a','usage':"
                            "'Dynamic|WorldSpace'},{'parent':'a','scale':2,'usage':3}]}");
    const char *faults = run(VALIDATE("scene") "*.json").err;
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        assert_contains(faults, format("bad%zu.json: ", i));
    }
    assert_lacks(faults, "good.json");
    run_ok("bake good.json");
}
END_TEST

static void assert_lists(const char *steps, const char *const *names) {
    const cJSON *schema = parse_json(read_file(project_path("schemas/report.schema.json"), NULL));
    const cJSON *listed = json_at(schema, format("$defs/object/properties/%s/enum", steps));
    const char *page = read_file(project_path("man/bake-rules.7.md"), NULL);
    int count = 0;
    for (; names[count]; count++) {
        assert_contains(json_text(listed, ""), format("'%s'", names[count]));
        assert_contains(page, format("`%s`", names[count]));
    }
    ck_assert_int_eq(cJSON_GetArraySize(listed), count);
}

START_TEST(every_outcome_reason_and_flag_is_described) {
    assert_lists("outcome", outcome_names);
    assert_lists("reason", reason_names);
    assert_lists("usage/items", usage_names);
}
END_TEST

SUITE(schemas) {
    tcase_add_test(tests, examples_and_their_outputs_fit);
    tcase_add_test(tests, the_scene_schema_refuses_what_bake_does);
    tcase_add_test(tests, every_outcome_reason_and_flag_is_described);
}
