// The files in testdata/v1 are as the first release wrote them. If a test here fails, mend the
// reader: users have such files too, and cannot make them again. The programs in the
// build's folder v1 are built against that release's headers, by tests/pipeline/programs.mk.
#include <dlfcn.h>

#include "bake/plugin.h"
#include "base/text.h"
#include "blob/format.h"
#include "robustness/blob_walk.h"
#include "robustness/samples.h"
#include "world/edition.h"

static void copy_old_files(void) {
    run_ok("cp -r \"$PROJECT\"/testdata/v1/* .");
}

static const struct {
    const char *name;
    uint64_t hash;
} old_files[] = {
    {"scene.json", 0x22E4DD9D7353B68A},
    {"scene.bin", 0xB28C4489B2B400AD},
    {"scene.report.json", 0x669CD555CBB33634},
    {"scene.dump.json", 0x585AE59991EFD650},
    {"built-ins.baseline.json", 0xA4A69E34EF724224},
    {"built-ins.bin", 0x22D78C6A2DDF678D},
    {"built-ins.dump.json", 0xFFD82EAD939584B6},
    {"built-ins.json", 0x0D4ABF8D3E36D866},
    {"built-ins.replay.json", 0xFA8B66E5A1FE9F1B},
    {"built-ins.report.json", 0x77DC25B04848D480},
    {"libbake.abi", 0x775DE2D0A265F594},
    {"include/components.h", 0x788412E51AD43AC5},
    {"include/bake/bake.h", 0x55C99FABA491F43C},
    {"include/bake/blob.h", 0x586D70A2C0508776},
    {"include/bake/plugin.h", 0xD1A9937FC926848C},
};

START_TEST(the_files_have_not_been_made_again) {
    size_t size = 0;
    const char *data = read_file(project_path(format("testdata/v1/%s", old_files[_i].name)), &size);
    ck_assert_uint_eq(blob_checksum(data, size), old_files[_i].hash);
}
END_TEST

// Later releases may add keys, so the new may have more.
static void assert_holds(const cJSON *now, const cJSON *old, const char *where) {
    ck_assert_msg(now && now->type == old->type, "%s is gone or of another kind", where);
    int index = 0;
    for (const cJSON *item = old->child; item; item = item->next, index++) {
        assert_holds(item->string ? cJSON_GetObjectItemCaseSensitive(now, item->string)
                                  : cJSON_GetArrayItem(now, index),
                     item,
                     format("%s/%s", where, item->string ? item->string : format("%d", index)));
    }
    bool same = cJSON_IsObject(old) || (cJSON_IsArray(old) ? cJSON_GetArraySize(now) == index
                                                           : cJSON_Compare(now, old, true));
    ck_assert_msg(same, "%s has changed", where);
}

static void assert_dumps_as_before(const char *blob) {
    const char *dump = run_ok("bake inspect %s --format json", blob).out;
    assert_holds(parse_json(dump), parse_json(read_file("scene.dump.json", NULL)), "dump");
    assert_contains(dump, "18446744073709551615"); // which cJSON rounds
}

START_TEST(the_blob_opens_whole) {
    copy_old_files();
    size_t size = 0;
    const char *data = read_file("scene.bin", &size);
    bake_blob blob;
    ck_assert_int_eq(bake_blob_open(&blob, data, size, NULL), BAKE_BLOB_OK);
    ck_assert_uint_eq(blob.header->version, 1);
    ck_assert_pstr_eq(blob_walk(&blob), NULL);
    // Save files hold keys.
    char path[64];
    bake_blob_path(&blob, bake_blob_find_key(&blob, bake_key("#fore/#gun")), path, sizeof path);
    ck_assert_str_eq(path, "Ship/Turret/Gun");
    assert_dumps_as_before("scene.bin");
    run_ok("bake simulate scene.bin && bake header scene.bin");
}
END_TEST

START_TEST(the_scene_bakes_to_the_same_entities_and_report) {
    copy_old_files();
    run_ok("bake scene.json -o new.bin");
    assert_dumps_as_before("new.bin");
    run_ok("bake diff scene.report.json new.report.json");
    Result changed = run("sed 's/\"rock\"/\"stone\"/' scene.json >b.json; "
                         "bake diff scene.report.json b.json");
    ck_assert_int_eq(changed.status, 1);
    assert_contains(changed.out, "stone");
}
END_TEST

// ---- The built-in components

// A game has these layouts compiled in, so no hash here may change. New data goes in a new
// component, which gets a row.
static const struct {
    const char *name;
    uint64_t hash;
    int edition; // the first that has it
} frozen_layouts[] = {
    {"Animated", 0xC77B3ABB6F87ACD9, 1},
    {"BakingOnly", 0xC77B3ABB6F87ACD9, 1},
    {"BoxCollider", 0x52F326EBD0B78068, 1},
    {"Camera", 0xB41959A9F81533E7, 1},
    {"CapsuleCollider", 0xB828CE802E5065F0, 1},
    {"Container", 0xD0BC367A3881B27E, 1},
    {"CustomLocalToWorld", 0xC77B3ABB6F87ACD9, 1},
    {"Disabled", 0xC77B3ABB6F87ACD9, 1},
    {"FrameAttachment", 0xD79C8BF468194971, 1},
    {"Light", 0x5F2475E4F4CF8B01, 1},
    {"LinkedEntityGroup", 0xF0C64DAB9D417D6E, 1},
    {"LocalToWorld", 0x2A08308829F253AB, 1},
    {"LocalTransform", 0xAEFDFB9DED6B2CFB, 1},
    {"MeshCollider", 0x95CD289A35470BB7, 2},
    {"MeshRenderer", 0x2E9E8586B78C8298, 1},
    {"Motion", 0x80F58DE863EB1DBE, 1},
    {"Parent", 0x8E00A0DDF622767E, 1},
    {"Persistent", 0xC77B3ABB6F87ACD9, 1},
    {"PostTransformMatrix", 0x2A08308829F253AB, 1},
    {"Prefab", 0xC77B3ABB6F87ACD9, 1},
    {"RenderBounds", 0x23E483288BF84C7D, 2},
    {"Rigidbody", 0x867C1CF15C0EDF69, 1},
    {"Skin", 0x0FE031375CAE9710, 2},
    {"SphereCollider", 0x955C947C59F86851, 1},
    {"Static", 0xC77B3ABB6F87ACD9, 1},
};

START_TEST(the_built_in_layouts_are_frozen) {
    write_json("empty.json", "{'objects': []}");
    const char *header =
        run_ok("bake header empty.json --edition %d | grep '^#define .*_LAYOUT '", _i).out;
    Text expected = {.heap = test_heap()};
    for (size_t i = 0; i < COUNT_OF(frozen_layouts); i++) {
        if (frozen_layouts[i].edition > _i) {
            continue;
        }
        const char *line = format("#define %s_LAYOUT UINT64_C(0x%016llX)\n", frozen_layouts[i].name,
                                  (unsigned long long)frozen_layouts[i].hash);
        assert_contains(header, line);
        text_put(&expected, line);
    }
    ck_assert_msg(strlen(header) == expected.length, "a built-in component is not pinned");
}
END_TEST

// It has all of the release's built-in components but BakingOnly, which no blob can hold.
START_TEST(the_blob_with_every_built_in_component_opens) {
    enum { COMPONENTS_IN_BLOB = 21 };
    copy_old_files();
    size_t size = 0;
    const char *data = read_file("built-ins.bin", &size);
    bake_blob blob;
    ck_assert_int_eq(bake_blob_open(&blob, data, size, NULL), BAKE_BLOB_OK);
    ck_assert_pstr_eq(blob_walk(&blob), NULL);
    size_t found = 0;
    for (size_t i = 0; i < COUNT_OF(frozen_layouts); i++) {
        const bake_blob_type *type =
            bake_blob_type_at(&blob, bake_blob_find_type(&blob, frozen_layouts[i].name));
        if (type) {
            ck_assert_uint_eq(type->flags, BAKE_TYPE_BUILT_IN);
            ck_assert_uint_eq(type->layout_hash, frozen_layouts[i].hash);
            found++;
        }
    }
    ck_assert_uint_eq(found, COMPONENTS_IN_BLOB);
}
END_TEST

START_TEST(the_built_in_components_bake_and_replay_as_before) {
    static const char *const blobs[] = {"built-ins.bin", "new.bin"};
    copy_old_files();
    run_ok("bake built-ins.json -o new.bin && bake diff built-ins.report.json new.report.json");
    assert_holds(parse_json(run_ok("bake inspect %s --format json", blobs[_i]).out),
                 parse_json(read_file("built-ins.dump.json", NULL)), "dump");
    const char *outcome =
        run_ok("bake simulate %s built-ins.replay.json --strict --format json", blobs[_i]).out;
    ck_assert_str_eq(json_text(parse_json(outcome), "summary/expectations"), "7");
}
END_TEST

START_TEST(the_baseline_still_excuses_its_finding) {
    copy_old_files();
    Result unexcused = run("bake check built-ins.json --strict");
    ck_assert_int_eq(unexcused.status, 1);
    assert_contains(unexcused.err, "[left-behind]");
    Result excused =
        run_ok("bake check built-ins.json --strict --baseline built-ins.baseline.json");
    ck_assert_str_eq(excused.err, "");
}
END_TEST

// ---- Plugins and programs that were built against the release

static const char *const old_plugins[] = {"tag.so", "route.so", "probe.so"};

// Bakes patrol.json, with an object added that each of probe.so's bakers and systems works on.
static void bake_patrol(const char *plugin_folder, const char *blob) {
    write_json(
        "probed.json",
        "{'name': 'Probed', 'components': {'Look': {'at': '/Wreck'}, 'Sum': {'terms': [1, 2]},"
        " 'Read': {'file': 'probed.json'}, 'Count': {'value': 3}, 'Holder': {}}},\n");
    run_ok(
        "sed '/\"objects\"/r probed.json' $PROJECT/tests/programs/examples/patrol.json >patrol.json"
        " && P='%s' && bake patrol.json -o %s"
        " --plugin \"$P/tag.so\" --plugin \"$P/route.so\" --plugin \"$P/probe.so\"",
        build_path(plugin_folder), blob);
}

START_TEST(old_plugins_give_what_new_ones_give) {
    for (size_t i = 0; i < COUNT_OF(old_plugins); i++) {
        void *library = dlopen(build_path(format("v1/%s", old_plugins[i])), RTLD_NOW);
        ck_assert_msg(library != NULL, "%s", dlerror());
        const bake_plugin_entry *entry = dlsym(library, "bake_plugin_main");
        ck_assert_uint_eq(entry->version, 1);
        dlclose(library);
    }
    bake_patrol("v1", "old.bin");
    bake_patrol("plugins", "new.bin");
    ck_assert(files_equal("old.bin", "new.bin"));
    static const char *const added[] = {"Underwater", "Route", "Seen", "Padded", "Odd"};
    for (size_t i = 0; i < COUNT_OF(added); i++) {
        assert_contains(read_file("old.report.json", NULL), format("\"%s\": {", added[i]));
    }
}
END_TEST

START_TEST(old_programs_run_with_the_library_of_today) {
    bake_patrol("plugins", "new.bin");
    const char *setting = format("export LD_BIND_NOW=1 LD_LIBRARY_PATH='%s' V1='%s'",
                                 build_path(""), build_path("v1"));
    run_ok(
        "%s && \"$V1/tool\" patrol.json \"$V1/tag.so\" \"$V1/route.so\" \"$V1/probe.so\" >old.bin",
        setting);
    ck_assert(files_equal("old.bin", "new.bin"));

    Result game = run_ok("%s && \"$V1/game\" new.bin", setting);
    ck_assert_str_eq(game.out, "Patrol goes to 10 0 0 at 2.5 m/s\n"
                               "Patrol goes to 15 0 20 at 2.5 m/s\n"
                               "Patrol goes to -20 0 40 at 2.5 m/s\n");
    // The game refuses a blob in which any type has another layout than in its components.h.
    run_ok("%s && bake $PROJECT/testdata/v1/built-ins.json -o all.bin && \"$V1/game\" all.bin",
           setting);
}
END_TEST

// Each struct ends where readable memory does, so reading more than version 1 has is a crash.
START_TEST(an_old_plugins_structs_are_not_read_past_their_end) {
    write_file(
        "p.c",
        "#include <bake/plugin.h>\n#include <string.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"
        "static void *at_edge(const void *value, size_t size) {\n"
        "    size_t page = (size_t)getpagesize();\n"
        "    char *pages = mmap(0, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n"
        "    mprotect(pages, page, PROT_READ | PROT_WRITE);\n"
        "    return memcpy(pages + page - size, value, size);\n"
        "}\n"
        "#define EDGE(Type, ...) at_edge(&(Type){__VA_ARGS__}, sizeof(Type))\n"
        "static void take(bake_baker *b, void *tag) { bake_baker_add(b, bake_baker_request(b, 0), tag, 0); }\n"
        "static void visit(bake_system *s, const bake_entity *e, size_t n, void *tag) {\n"
        "    if (bake_system_column(s, tag) && bake_system_get(s, *e, tag)) {\n"
        "        bake_system_remove(s, e, n, tag);\n"
        "        bake_system_set(s, e, n, EDGE(bake_type, \"Animated\"), 0);\n"
        "    }\n"
        "}\n"
        "static void sweep(bake_system *s, void *tag) { bake_system_each(s, EDGE(bake_query, 0), visit, tag); }\n"
        "static void set_up(bake_plugin *p) {\n"
        "    void *tag = EDGE(bake_type, \"Persistent\");\n"
        "    bake_plugin_add_baker(p, EDGE(bake_baker_definition, \"B\", \"Mark\", take, tag));\n"
        "    bake_plugin_add_system(p, EDGE(bake_system_definition, \"S\", sweep, tag));\n"
        "}\n"
        "BAKE_PLUGIN(set_up);\n");
    write_json("scene.json", "{'objects': [{'components': {'Mark': {}}}]}");
    run_ok(
        "cc -shared -fPIC -I$PROJECT/testdata/v1/include p.c -o p.so && bake scene.json --plugin p.so");
    ck_assert_str_eq(
        json_text(parse_json(read_file("scene.report.json", NULL)), "objects/0/components"),
        "{'Animated':{}}");
}
END_TEST

// ---- Files of a later release

static const struct {
    const char *file, *text, *command;
} newer[] = {
    {"a.json", "{'later': [1], 'version': 2}", "a.json"},
    {"kinds.json", "{'version': 2, 'later': [1]}", "yard.json"},
    {"a.json", "{'format': 'bake-report', 'version': 2, 'objects': {}}", "diff a.json yard.json"},
    {"a.json", "{'format': 'bake-baseline', 'version': 2}", "check yard.json --baseline a.json"},
    {"a.json", "{'later': [1], 'version': 2}", "simulate harbour.json a.json"},
};

START_TEST(a_newer_file_is_refused_as_that) {
    copy_samples();
    write_json(newer[_i].file, newer[_i].text);
    Result result = run("bake %s", newer[_i].command);
    ck_assert_int_ne(result.status, 0);
    assert_contains(result.err, "[newer-version]");
    assert_lacks(result.err, "[unknown-key]");
}
END_TEST

START_TEST(a_newer_blob_is_refused_as_that) {
    static const char *const commands[] = {"inspect", "header", "simulate"};
    size_t size = 0;
    char *data = read_file(project_path("testdata/v1/scene.bin"), &size);
    data[offsetof(bake_blob_header, version)] = BAKE_BLOB_VERSION + 1;
    write_bytes("a.bin", data, size);
    Result result = run("bake %s a.bin", commands[_i]);
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "[newer-version]");
}
END_TEST

SUITE(compatibility) {
    tcase_add_loop_test(tests, the_files_have_not_been_made_again, 0, COUNT_OF(old_files));
    tcase_add_test(tests, the_blob_opens_whole);
    tcase_add_test(tests, the_scene_bakes_to_the_same_entities_and_report);
    tcase_add_loop_test(tests, the_built_in_layouts_are_frozen, 1, NEWEST_EDITION + 1);
    tcase_add_test(tests, the_blob_with_every_built_in_component_opens);
    tcase_add_loop_test(tests, the_built_in_components_bake_and_replay_as_before, 0, 2);
    tcase_add_test(tests, the_baseline_still_excuses_its_finding);
    tcase_add_test(tests, old_plugins_give_what_new_ones_give);
    tcase_add_test(tests, old_programs_run_with_the_library_of_today);
    tcase_add_test(tests, an_old_plugins_structs_are_not_read_past_their_end);
    tcase_add_loop_test(tests, a_newer_file_is_refused_as_that, 0, COUNT_OF(newer));
    tcase_add_loop_test(tests, a_newer_blob_is_refused_as_that, 0, 3);
}
