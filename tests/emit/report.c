// The report, the dump and `bake inspect`, through the real program.
#include "support/support.h"

#define BAKE_SAMPLE "bake -q $PROJECT/testdata/every-kind.json "

static const cJSON *report_of(const char *scene) {
    write_json("scene.json", scene);
    run_ok("bake scene.json");
    return parse_json(read_file("scene.report.json", NULL));
}

START_TEST(sums_up_and_gives_each_object_a_line) {
    const cJSON *report = report_of(
        "{'name':'Port \\'A\\'','objects':[{'name':'Town','position':[1,0,0],'children':[{'name':"
        "'Hut','section':3,'usage':1,'components':{'Odd':{}}}]},{'name':'Ship','id':'s','usage':2,"
        "'children':[{'name':'Mast','scale':[1,2,1],'components':{'Animated':{}}}]}]}");
    size_t blob_size = 0;
    read_file("scene.bin", &blob_size);
    const char *text = read_file("scene.report.json", NULL);
    assert_contains(text,
                    "{\"format\": \"bake-report\", \"version\": 1, \"scene\": \"Port \\\"A\\\"\", "
                    "\"rules\": \"documented\",\n");
    // Used: 64 + 96 + 164. With no flags: 4 * 96 + 2 * 4.
    ck_assert_str_eq(json_text(report, "summary"),
                     format("{'objects':4,'entities':3,'stripped':1,'archetypes':3,'blobBytes':%zu,"
                            "'transformBytes':324,'transformBytesSaved':68,'maxPoseError':0}",
                            blob_size));
    ck_assert_str_eq(json_text(report, "archetypes/1"),
                     "{'components':['LocalToWorld'],'entities':1,'bytes':64}");
    ck_assert_str_eq(json_text(report, "systems/2"),
                     "{'name':'CollapseToWorld','group':'Transform','changed':3}");
    ck_assert_str_eq(json_text(report, "diagnostics/0/code"), "'no-baker'");
    ck_assert_str_eq(json_text(report, "diagnostics/0/path"), "'Town/Hut'");
    ck_assert_str_eq(json_text(report, "objects/0"),
                     "{'path':'Town','outcome':'stripped','reason':'unrequested','world':{"
                     "'position':[1,0,0],'rotation':[0,0,0,1],'scale':[1,1,1]}}");
    ck_assert_str_eq(json_text(report, "objects/1/section"), "3");
    ck_assert_str_eq(json_text(report, "objects/2/id"), "'s'");
    ck_assert_str_eq(
        json_text(report, "objects/3"),
        "{'path':'Ship/Mast','outcome':'child','reason':'carried','usage':['Dynamic'],"
        "'parent':'Ship','world':{'position':[0,0,0],'rotation':[0,0,0,1],'scale':"
        "[1,2,1]},'transforms':{'PostTransformMatrix':{'value':[1,0,0,0,0,2,0,0,0,0,1,0,0,0,0,1]}},"
        "'components':{'Animated':{}}}");
    ck_assert_str_eq(json_text(report, "types/0"),
                     "{'name':'Animated','builtIn':true,'entities':1,'fields':[]}");
    ck_assert_str_eq(run_ok("grep -c '^  {\"path\".*},\\?$' scene.report.json").out, "4\n");
    assert_lacks(text, "scene.json");
}
END_TEST

START_TEST(shows_poses_as_a_person_reads_them) {
    const cJSON *report = report_of(
        "{'objects':[{'usage':1,'position':[0.123456,-0.00001,0],'euler':[0,-90,0],'scale':[-1,2,3]},"
        "{'matrix':[1,0,0,0,0.5,1,0,0,0,0,1,0,0,0,0,1]},"
        "{'rotation':[0,-1,0,1e-9]},{'rotation':[0,-1,0,-1e-9]}]}");
    ck_assert_str_eq(
        json_text(report, "objects/0/world"),
        "{'position':[0.1235,0,0],'rotation':[0,-0.707107,0,0.707107],'scale':[-1,2,3]}");
    ck_assert_str_eq(json_text(report, "objects/1/world/shear"), "[0,0,0.5,0,0,0]");
    ck_assert_str_eq(json_text(report, "objects/2/world/rotation"), "[0,1,0,0]");
    ck_assert_str_eq(json_text(report, "objects/3/world/rotation"), "[0,1,0,0]");
}
END_TEST

START_TEST(one_edit_changes_one_line) {
    run_ok(
        "bake $PROJECT/testdata/harbour.json -o old.bin && { echo; echo; "
        "sed 's/\"mass\": 20/\"mass\": 25/' $PROJECT/testdata/harbour.json; } | bake - -o new.bin");
    ck_assert_str_eq(run("diff old.report.json new.report.json | grep '^>' | cut -d, -f1").out,
                     ">   {\"path\": \"Crate\"\n");
}
END_TEST

START_TEST(the_dump_has_exact_values_in_the_reports_order) {
    const char *text = run_ok(BAKE_SAMPLE "-o a.bin && bake inspect a.bin --format json").out;
    assert_contains(text, "\"i64\": -9223372036854775808");
    assert_contains(text, "\"u64\": 18446744073709551615");
    assert_contains(text, "\"f32\": 0.1,");
    assert_contains(text, "\"targets\": [\"Ship/Mast\", null]");
    assert_contains(text, "\"mood\": \"angry\"");
    const cJSON *entity = json_at(parse_json(text), "entities/0");
    const cJSON *object = json_at(parse_json(read_file("a.report.json", NULL)), "objects/1");
    for (; object && entity; object = object->next, entity = entity->next) {
        ck_assert_str_eq(json_text(entity, "path"), json_text(object, "path"));
        ck_assert_str_eq(json_text(entity, "components/Sample"),
                         json_text(object, "components/Sample"));
        ck_assert_str_eq(json_text(entity, "components/Parent/value"), json_text(object, "parent"));
    }
    ck_assert(!object && !entity);
}
END_TEST

START_TEST(without_names_the_report_keeps_paths_and_the_dump_has_keys) {
    run_ok(BAKE_SAMPLE "-o named.bin && " BAKE_SAMPLE "-o bare.bin --strip-names");
    ck_assert_str_eq(run("diff named.report.json bare.report.json | grep '^>' | cut -d: -f1").out,
                     ">  \"summary\"\n");
    const cJSON *mast = parse_json(run_ok("bake inspect bare.bin Ship/Mast --format json").out);
    const char *parent = cJSON_GetStringValue(json_at(mast, "entities/0/components/Parent/value"));
    ck_assert_str_eq(run_ok("bake inspect bare.bin '%s'", parent).out,
                     run_ok("bake inspect bare.bin '#ship'").out);
    assert_contains(run_ok("bake inspect named.bin '%s'", parent).out, "Ship\n");
}
END_TEST

START_TEST(inspect_describes_a_blob_or_says_what_is_wrong) {
    const char *text = run_ok(BAKE_SAMPLE "-o a.bin && bake inspect a.bin").out;
    assert_contains(text, "15 entities");
    assert_contains(text, "section 7: 3 entities, 1 moving");
    assert_contains(text, "bounds [99, 0, 0] to [101, 5, 3]");
    static const char *const refusals[][2] = {
        {"bake inspect a.bin Mast", "did you mean \"Ship/Mast\"?"},
        {"head -c 5000 a.bin | bake inspect -", "damaged at byte 5000"},
        {"tr -d '\\r' < a.bin | bake inspect -", "line ends were converted"},
        {"bake inspect a.report.json", "not a blob"},
        {"bake a.bin -o b.bin", "this is a blob"}};
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        Result result = run("%s", refusals[i][0]);
        ck_assert_int_eq(result.status, 1);
        ck_assert_str_eq(result.out, "");
        assert_contains(result.err, refusals[i][1]);
    }
}
END_TEST

START_TEST(users_text_stays_text) {
    const cJSON *report = report_of(
        "{'types':{'T\\u001b\\'':{'usage':0,'fields':{'f\\u001b':'string'}}},'objects':[{'name':"
        "'N\\u001b\\n\\u009b','components':{'T\\u001b\\'':{'f\\u001b':'v\\u001b'}}}]}");
    const cJSON *dump = parse_json(run_ok("bake inspect scene.bin --format json").out);
    ck_assert_str_eq(cJSON_GetStringValue(json_at(report, "objects/0/path")), "N\x1B\n\xC2\x9B");
    ck_assert_str_eq(cJSON_GetStringValue(json_at(dump, "entities/0/components/T\x1B\"/f\x1B")),
                     "v\x1B");
    const char *shown =
        run_ok("bake inspect scene.bin && bake inspect scene.bin 'N\x1B\n\xC2\x9B' && "
               "cat scene.report.json")
            .out;
    assert_lacks(shown, "\x1B");
    assert_lacks(shown, "\xC2\x9B");
}
END_TEST

START_TEST(an_empty_scene_has_valid_outputs) {
    ck_assert_str_eq(json_text(report_of("{}"), "objects"), "[]");
    ck_assert_str_eq(json_text(parse_json(run_ok("bake inspect scene.bin --format json").out), ""),
                     "{'entities':[]}");
    assert_contains(run_ok("bake inspect scene.bin").out, "0 entities");
}
END_TEST

SUITE(report) {
    tcase_add_test(tests, sums_up_and_gives_each_object_a_line);
    tcase_add_test(tests, shows_poses_as_a_person_reads_them);
    tcase_add_test(tests, one_edit_changes_one_line);
    tcase_add_test(tests, the_dump_has_exact_values_in_the_reports_order);
    tcase_add_test(tests, without_names_the_report_keeps_paths_and_the_dump_has_keys);
    tcase_add_test(tests, inspect_describes_a_blob_or_says_what_is_wrong);
    tcase_add_test(tests, users_text_stays_text);
    tcase_add_test(tests, an_empty_scene_has_valid_outputs);
}
