// `bake view` without a browser: the command, and the data in its page.
#include <string.h>

#include "browser/page.h"

#define HARBOUR "\"$PROJECT\"/testdata/harbour.json"
#define TOWN "\"$PROJECT\"/testdata/town/levels/harbour.json"
#define REPLAY "\"$PROJECT\"/testdata/harbour.replay.json"

static cJSON *shared(const cJSON *data, const char *steps) {
    return json_at(data, format("shared/%d", json_at(data, steps)->valueint));
}

static int length_of(const cJSON *data, const char *steps) {
    return cJSON_GetArraySize(json_at(data, steps));
}

START_TEST(agrees_with_the_report_and_with_explain) {
    run_ok("bake view " HARBOUR " -o page.html && bake " HARBOUR " -o h.bin");
    cJSON *data = page_data();
    cJSON *report = parse_json(read_file("h.report.json", NULL));
    ck_assert_int_eq(length_of(data, "names"), 13);
    ck_assert_str_eq(json_text(data, "blobBytes"), json_text(report, "summary/blobBytes"));
    ck_assert_int_eq(json_at(data, "unflaggedBytes")->valueint -
                         json_at(data, "transformBytes")->valueint,
                     json_at(report, "summary/transformBytesSaved")->valueint);
    for (int i = 0; i < 13; i++) {
        const char *path = json_at(report, format("objects/%d/path", i))->valuestring;
        cJSON *answer = parse_json(run_ok("bake explain " HARBOUR " %s --format json", path).out);
        cJSON *story = shared(data, format("stories/%d", i));
        int outcome = json_at(data, format("outcomes/%d", i))->valueint;
        ck_assert_str_eq(json_text(data, format("outcomeWords/%d/0", outcome)),
                         json_text(answer, "outcome"));
        ck_assert_str_eq(json_text(story, "because"), json_text(answer, "because"));
        ck_assert_str_eq(json_text(story, "systems"), json_text(answer, "systems"));
        ck_assert_str_eq(json_text(story, "remedies/0/1"), json_text(answer, "changes/0/text"));
        ck_assert_int_eq(length_of(story, "requests"), length_of(answer, "requests"));
        ck_assert_str_eq(json_text(data, format("positions/%d", 3 * i + 2)),
                         json_text(report, format("objects/%d/world/position/2", i)));
    }
    ck_assert_str_eq(json_text(data, "bakedParents"), "[-1,-1,-1,-1,3,-1,5,6,5,8,-1,-1,11]");
    ck_assert_str_eq(json_text(shared(data, "shapes/5"), ""),
                     "[['render','unknown',-1],['collider','box',-1,0,-0.5,0,5,0.5,15],"
                     "['container','box',-1,0,3,0,5,4,15]]");
}
END_TEST

START_TEST(is_the_same_on_any_number_of_threads) {
    run_ok("\"$PYTHON\" \"$PROJECT\"/tests/bench/city.py 5000 city.json");
    write_json("replay.json", "{'ticks': 3}");
    run_ok("bake view city.json replay.json -j1 -o a.html");
    run_ok("bake view city.json replay.json -j4 -o - >b.html");
    ck_assert(files_equal("a.html", "b.html"));
}
END_TEST

static void write_drifter(void) {
    write_json("s.json", "{'version': 1, 'objects': [{'name': 'Rock', 'usage': ['Renderable']},"
                         "{'name': 'Raft', 'components': {'Motion': {'velocity': [1, 0, 0]}}}]}");
}

START_TEST(holds_each_mesh_once_and_the_cell_of_each_entity) {
    run_ok("bake view " TOWN " -j1 -o page.html && bake view " TOWN " -j4 -o again.html");
    ck_assert(files_equal("page.html", "again.html"));
    cJSON *data = page_data();
    ck_assert_int_eq(length_of(data, "meshes"), 17);
    ck_assert_str_eq(json_text(data, "meshes/1/0"), "[0,-0.05,0,128,0.05,64]");
    ck_assert_int_eq(length_of(data, "meshes/1/1"), 24); // the sea is a box, of eight corners
    ck_assert_int_eq(length_of(data, "meshes/1/2"), 36);
    ck_assert_str_eq(json_text(data, "cellSize"), "64");
    ck_assert_str_eq(json_text(shared(data, "sections/0"), ""), "[0]");
    ck_assert_str_eq(json_text(shared(data, "sections/8"), ""), "[2684305407,-2,-1]");
}
END_TEST

START_TEST(a_small_scale_keeps_its_digits) {
    write_json("s.json", "{'objects': [{'euler': [0, 60, 0], 'scale': [0.001, 0.001, 0.001], "
                         "'components': {'BoxCollider': {}}}]}");
    run_ok("bake view s.json -o page.html");
    ck_assert_double_eq_tol(json_at(shared(page_data(), "bases/0"), "6")->valuedouble, 0.000866,
                            1e-7);
}
END_TEST

START_TEST(samples_the_first_failure_however_many_events_came_before) {
    write_drifter();
    run_ok(
        "\"$PYTHON\" -c 'import json; print(json.dumps({\"ticks\": 20001, \"steps\": "
        "[{\"tick\": t, \"do\": \"enable\", \"entity\": \"Raft\"} for t in range(1, 3000)] + "
        "[{\"tick\": 12345, \"expect\": {\"entity\": \"Raft\", \"exists\": False}}]}))' >r.json");
    ck_assert_int_eq(run("bake view s.json r.json -o page.html").status, 1);
    assert_contains(json_text(page_data(), "replay/sampled"), ",12342,12345,12353,");
}
END_TEST

START_TEST(keeps_markup_out_of_the_page) {
    write_json("s.json", "{'version': 1, 'name': '<!--<script>', 'objects': [{'name': '<b>', "
                         "'components': {'MeshRenderer': {'mesh': '</script>'}}}]}");
    run_ok("bake view s.json -o page.html");
    assert_lacks(data_text("page.html"), "<");
    ck_assert_str_eq(json_text(page_data(), "scene"), "'<!--<script>'");
    ck_assert_str_eq(shared(page_data(), "names/0")->valuestring, "<b>");
    const char *page = read_file("page.html", NULL);
    assert_contains(page, "default-src 'none'; style-src 'sha256-");
    assert_lacks(page, " src=");
    assert_lacks(page, " href=");
}
END_TEST

START_TEST(records_the_events_of_a_replay) {
    run_ok("bake view " HARBOUR " " REPLAY " -o page.html");
    cJSON *data = page_data();
    const char *events = json_text(data, "replay/events");
    assert_contains(events, "[0,'attach',10,'attached to Ship on sea']");
    assert_contains(events, "[61,'handover',10,'from sea to port']");
    assert_contains(events, "[80,'detach',10,'detached on port']");
    assert_contains(events, "(refused)");
    ck_assert_str_eq(json_text(data, "replay/spawned"), "[['Shot',11],['Shot/Trail',12]]");
    ck_assert_int_eq(length_of(data, "replay/sampled"), 121);
}
END_TEST

START_TEST(samples_a_long_replay_and_the_tick_of_a_failure) {
    write_drifter();
    write_json("r.json", "{'ticks': 20001, 'steps': [{'tick': 12345, "
                         "'expect': {'entity': 'Raft', 'position': [0, 0, 0]}}]}");
    Result result = run("bake view s.json r.json -o page.html");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "[expectation-failed]");
    cJSON *data = page_data();
    ck_assert_int_le(length_of(data, "replay/sampled"), 2002);
    assert_contains(json_text(data, "replay/sampled"), ",12342,12345,12353,");
    assert_contains(json_text(data, "replay/sampled"), ",20001]");
    // The rock is sampled once.
    ck_assert_int_eq(length_of(data, "replay/samples"),
                     6L * (length_of(data, "replay/sampled") + 1));
    ck_assert_str_eq(json_text(data, "diagnostics/1"), "1");
    ck_assert_str_eq(json_text(data, "diagnostics/2"), "12345");
}
END_TEST

START_TEST(leaves_out_a_shift_of_the_origin) {
    write_drifter();
    write_json("r.json", "{'ticks': 1, 'dt': 1, 'steps': "
                         "[{'tick': 1, 'do': 'shiftOrigin', 'delta': [64, 0, 0]}]}");
    run_ok("bake view s.json r.json -o page.html");
    cJSON *data = page_data();
    ck_assert_int_eq(length_of(data, "replay/samples"), 18);
    ck_assert_str_eq(json_text(data, "replay/samples/14"), "1");
    ck_assert_str_eq(json_text(data, "replay/shifts"), "[[1,64,0,0]]");
}
END_TEST

START_TEST(shows_a_scene_that_fails_a_check) {
    write_json("s.json", "{'version': 1, 'objects': [{'name': 'A'}, "
                         "{'name': 'B', 'components': {'Unheard': {}}}]}");
    ck_assert_int_eq(run("bake view s.json --strict -o page.html").status, 1);
    cJSON *data = page_data();
    assert_contains(json_text(shared(data, "diagnostics/0"), "1"), "no-baker");
    ck_assert_str_eq(json_text(data, "diagnostics/1"), "1");
}
END_TEST

START_TEST(ties_an_importers_diagnostic_to_its_object) {
    const char *instance = "PrefabInstance:\n  m_Modification: {m_Modifications: []}\n"
                           "  m_SourcePrefab: {fileID: 1, guid: 9f01}\n";
    write_file("s.unity",
               format("%%YAML 1.1\n--- !u!1001 &1\n%s--- !u!1001 &2\n%s", instance, instance));
    run("bake view s.unity -o page.html");
    ck_assert_str_eq(json_text(page_data(), "diagnostics/1"), "0");
    ck_assert_str_eq(json_text(page_data(), "diagnostics/7"), "1");
    run_ok("bake view \"$PROJECT\"/testdata/diagnostics/subscene.unity -o page.html");
    ck_assert_str_eq(json_text(page_data(), "diagnostics/1"), "0");
}
END_TEST

START_TEST(writes_nothing_when_it_cannot) {
    write_drifter();
    write_file("broken.json", "{");
    write_file("page.html", "old");
    write_json("r.json", "{'ticks': 1}");
    ck_assert_int_eq(run("bake view broken.json -o page.html").status, 1);
    ck_assert_int_eq(run("bake view s.json broken.json -o page.html").status, 1);
    ck_assert_int_eq(run("bake view s.json absent.json -o page.html").status, 3);
    ck_assert_int_eq(run("bake view s.json -o absent/page.html").status, 3);
    ck_assert_int_eq(run("bake view s.json").status, 2);
    ck_assert_int_eq(run("bake view - - -o page.html <s.json").status, 2);
    ck_assert_int_eq(run("bake view s.json -o s.json").status, 2);
    ck_assert_int_eq(run("bake view s.json r.json -o r.json").status, 2);
    ck_assert_str_eq(read_file("page.html", NULL), "old");
    ck_assert_str_eq(read_file("r.json", NULL), "{\"ticks\": 1}");
}
END_TEST

SUITE(view) {
    tcase_add_test(tests, agrees_with_the_report_and_with_explain);
    tcase_add_test(tests, is_the_same_on_any_number_of_threads);
    tcase_add_test(tests, holds_each_mesh_once_and_the_cell_of_each_entity);
    tcase_add_test(tests, a_small_scale_keeps_its_digits);
    tcase_add_test(tests, samples_the_first_failure_however_many_events_came_before);
    tcase_add_test(tests, keeps_markup_out_of_the_page);
    tcase_add_test(tests, records_the_events_of_a_replay);
    tcase_add_test(tests, samples_a_long_replay_and_the_tick_of_a_failure);
    tcase_add_test(tests, leaves_out_a_shift_of_the_origin);
    tcase_add_test(tests, shows_a_scene_that_fails_a_check);
    tcase_add_test(tests, ties_an_importers_diagnostic_to_its_object);
    tcase_add_test(tests, writes_nothing_when_it_cannot);
}
