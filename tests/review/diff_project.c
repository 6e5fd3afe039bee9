// `bake diff` on folders and git revisions, and as git's diff driver.
#include "unity/files.h"

static void write_crate(int size) {
    write_json("game/crate.json",
               format("{'objects': [{'name': 'Crate', 'children': [{'name': 'Lid', 'components': "
                      "{'BoxCollider': {'size': [%d, 1, 1]}}}]}]}",
                      size));
}

static void write_level(const char *name, const char *more) {
    write_json(
        format("levels/%s.json", name),
        format(
            "{'include': ['../game/types.json'], 'objects': [{'name': '%s', 'components': {'Hp': {}}},"
            "{'name': 'Box', 'prefab': 'Crate', 'euler': [0, 90, 0]}, %s]}",
            name, more));
}

// Three levels that use a prefab, and one that does not, in one commit.
static void start_repository(void) {
    write_json("game/types.json", "{'types': {'Hp': {'usage': [], 'fields': {'max': 'u32'}}},"
                                  "'prefabs': {'Crate': {'file': 'crate.json'}}}");
    write_crate(1);
    write_level("dock", "");
    write_level("mill", "");
    write_level("yard", "");
    write_json("levels/sea.json", "{'objects': [{'name': 'Wave', 'usage': 1}]}");
    write_json("package.json", "{'name': 'not a scene'}");
    run_ok("git init -q -b main && " COMMIT);
}

static const char *differs(const char *arguments) {
    Result result = run("bake diff %s", arguments);
    ck_assert_msg(result.status == 1, "exit %d: %s%s", result.status, result.out, result.err);
    return result.out;
}

static cJSON *as_json(const char *arguments) {
    return parse_json(run("bake diff %s --format json", arguments).out);
}

static const char crate_told[] = "game/crate.json\n"
                                 "  Crate/Lid: BoxCollider.size [1, 1, 1] -> [2, 1, 1]\n"
                                 "  in 3 scenes (levels/dock.json, ...)\n\n"
                                 "4 of 5 scenes changed; entities 7 (unchanged)\n";

START_TEST(an_edit_to_a_prefab_is_told_once_however_it_is_asked_for) {
    start_repository();
    ck_assert_str_eq(run_ok("bake diff --rev HEAD").out, "No differences in 5 scenes\n");
    run_ok("mkdir .old && cp -r game levels .old");
    write_crate(2);
    ck_assert_str_eq(differs("--rev HEAD"), crate_told);
    ck_assert_str_eq(differs(".old . -j1"), crate_told);
    run_ok("rm -r .old && git checkout -qb topic && " COMMIT " && git checkout -q main");
    write_level("dock", "{'name': 'Later', 'usage': 1}");
    run_ok(COMMIT " && git clone -q --bare . .bare && rm -r game");
    const char *before = run_ok("find . -type f -exec cksum {} + | sort").out;
    ck_assert_str_eq(differs("--rev main...topic"), crate_told);
    ck_assert_str_eq(run("cd levels && bake diff --rev main^..topic").out, crate_told);
    ck_assert_str_eq(run("cd .bare && bake diff --rev main...topic").out, crate_told);
    assert_contains(differs("--rev main..topic"), "levels/dock.json\n  Later removed\n");
    ck_assert_str_eq(run_ok("find . -type f -exec cksum {} + | sort").out, before);
}
END_TEST

START_TEST(json_lists_each_scene_that_differs) {
    start_repository();
    write_crate(2);
    cJSON *diff = as_json("--rev HEAD levels/sea.json levels/mill.json");
    assert_json(diff, "scenes/0/scene", "'levels/mill.json'");
    assert_json(diff, "scenes/0/status", "'changed'");
    assert_json(diff, "scenes/0/inputs", "['game/crate.json']");
    assert_json(diff, "scenes/0/changes/0/path", "'Box/Lid'");
    assert_json(diff, "scenes/0/summary/entities", "{'old':2,'new':2}");
    assert_json(diff, "scenes/1", "absent");
    assert_json(diff, "summary/scenes", "2");
}
END_TEST

START_TEST(an_edit_to_a_scene_does_not_hide_behind_its_prefab) {
    start_repository();
    write_crate(2);
    run_ok(
        "sed -i 's/\"euler\"/\"overrides\": {\"Lid\": {\"components\": {\"BoxCollider\": {\"size\": [9, 1, 1]}}}}, &/' "
        "levels/mill.json && sed -i 's/u32/f32/' game/types.json");
    write_level(
        "yard",
        "{'name': 'Cart', 'usage': 2, 'children': [{'name': 'Post', 'usage': 1, 'static': true}]}");
    const char *out = differs("--rev HEAD");
    assert_contains(out, "[2, 1, 1]\n  in 2 scenes (levels/dock.json, levels/yard.json)\n");
    assert_contains(out, "game/types.json\n  Type Hp: max u32 -> f32; 3 entities have it");
    assert_contains(out, "levels/mill.json\n  Box/Lid: BoxCollider.size [1, 1, 1] -> [9, 1, 1]\n");
    assert_contains(
        out, "levels/yard.json\n  Cart added, with 1 descendant\n  new warning: Cart/Post: ");
    assert_json(as_json("--rev HEAD levels/yard.json"), "scenes/0/newFindings/0/code",
                "'left-behind'");
}
END_TEST

START_TEST(a_move_in_a_prefab_is_told_once_though_its_instances_turn_it) {
    start_repository();
    run_ok("sed -i 's/\"Lid\"/&, \"position\": [1, 0, 0]/' game/crate.json");
    write_level("mill", "{'name': 'Wheel', 'usage': 1}");
    assert_contains(differs("--rev HEAD"), "game/crate.json\n  Crate/Lid moved by (1, 0, 0)\n"
                                           "  in 3 scenes (levels/dock.json, ...)\n"
                                           "levels/mill.json\n  Wheel added\n\n");
}
END_TEST

START_TEST(scenes_come_and_go_and_are_renamed) {
    start_repository();
    run_ok(
        "git mv levels maps && rm maps/sea.json && sed -i 's/0, 90, 0/0, 80, 0/' maps/mill.json");
    write_json("maps/sky.json", "{'objects': [{'name': 'Cloud', 'usage': 1}]}");
    ck_assert_str_eq(differs("--rev HEAD"),
                     "levels/sea.json removed, with 1 entity\n"
                     "maps/mill.json, renamed from levels/mill.json\n"
                     "  Box turned by -10 degrees about y; 1 descendant follows\n"
                     "maps/sky.json added, with 1 entity\n\n"
                     "3 of 6 scenes changed; entities 3 (unchanged)\n"
                     "Renamed, with no differences: levels/dock.json -> maps/dock.json, "
                     "levels/yard.json -> maps/yard.json\n");
    cJSON *diff = as_json("--rev HEAD");
    assert_json(diff, "scenes/0/status", "'removed'");
    assert_json(diff, "scenes/1/oldScene", "'levels/mill.json'");
    assert_json(diff, "scenes/2/changes/0/text", "'Cloud added'");
}
END_TEST

START_TEST(a_scene_that_fails_does_not_stop_the_rest) {
    start_repository();
    write_crate(2);
    write_file("levels/mill.json", "{\n  oops");
    write_file("package.json", "{ not JSON either");
    Result result = run("bake diff --rev HEAD");
    ck_assert_int_eq(result.status, 3);
    assert_contains(
        result.out,
        "levels/mill.json cannot be baked after the change\n  levels/mill.json:2:3: error: ");
    assert_contains(result.out, "3 of 5 scenes changed, and 1 cannot be baked;");
    run_ok("git checkout -q . && rm game/crate.json");
    cJSON *diff = as_json("--rev HEAD levels");
    assert_json(diff, "scenes/0/status", "'failed'");
    assert_json(diff, "scenes/0/error/code", "'missing-file'");
    assert_json(diff, "summary/failed", "3");
}
END_TEST

// However a scene names a file, it is found without baking the scene.
START_TEST(finds_every_way_to_name_a_file) {
    static const char *const names[] = {
        "'INCLUDE': 'real/k.json'",           "'include' /* */ : [ // a\n'./real/../real/k.json',]",
        "'incl\\u0075de': ['real\\/k.json']", "'include': ['link/k.json']",
        "'include': ['alias.json']",          "'include': ['r\\u00e9/k.txt']"};
    write_json("real/k.json",
               "{'types': {'K': {'usage': [], 'fields': {'n': {'type': 'u8', 'default': 1}}}}}");
    write_json("r\xC3\xA9/k.txt", "{'include': ['../real/k.json']}");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_json(format("s%zu.json", i),
                   format("{'objects': [{'components': {'K': {}}}], %s}", names[i]));
    }
    write_json("with.json", "{'objects': [{'components': {'K': {}}}]}");
    run_ok(
        "iconv -t UTF-16 s0.json >wide.json && ln -s real link && ln -s link/k.json alias.json && git init -q && " COMMIT
        " && sed -i 's/: 1/: 2/' real/k.json && " COMMIT);
    assert_json(as_json("--rev HEAD^..HEAD"), "summary/changed", "7");
    assert_json(as_json("--rev HEAD^..HEAD --with real/k.json"), "summary/changed", "8");
    run_ok("git clone -q . .old && git -C .old checkout -q HEAD^");
    assert_json(as_json(".old . --with real/k.json"), "summary/changed", "8");
    run_ok(
        "git checkout -q HEAD^ && git update-index --assume-unchanged real/k.json && sed -i 's/: 1/: 3/' real/k.json");
    assert_contains(differs("--rev HEAD"), "K.n 1 -> 3");
    assert_contains(differs("--rev HEAD..@{-1}"), "K.n 1 -> 2");
}
END_TEST

START_TEST(a_scene_that_reads_no_changed_file_is_not_baked) {
    start_repository();
    write_json("levels/bad.json", "{'objects': [{'usage': 'Dynamc'}]}");
    write_file(".gitignore", "out/\n");
    run_ok(COMMIT " && mkdir out && cp levels/dock.json out");
    write_crate(2);
    assert_contains(differs("--rev HEAD"), "4 of 6 scenes changed;");
}
END_TEST

// The search from a.json comes to second.json while it does not yet know what first.json reaches.
START_TEST(a_change_is_found_from_each_file_of_a_cycle) {
    for (int i = 0; i < 2; i++) {
        const char *side = i ? "new" : "old";
        write_json(format("%s/first.json", side), "{'include': ['second.json', 'types.json']}");
        write_json(format("%s/second.json", side), "{'include': ['first.json']}");
        write_json(
            format("%s/types.json", side),
            format("{'types': {'T': {'usage': 1, 'fields': {'n': '%s'}}}}", i ? "u8" : "i8"));
        write_json(format("%s/a.json", side),
                   "{'include': ['first.json'], 'objects': [{'components': {'T': {}}}]}");
        write_json(format("%s/b.json", side),
                   "{'include': ['second.json'], 'objects': [{'components': {'T': {}}}]}");
    }
    cJSON *diff = as_json("old new -j1");
    assert_json(diff, "scenes/0/scene", "'a.json'");
    assert_json(diff, "scenes/1/scene", "'b.json'");
}
END_TEST

// Its objects are named by the letters.
static void write_letters(const char *name, const char *letters) {
    const char *objects = "";
    for (; *letters; letters++) {
        objects = format("%s{'name': '%c', 'usage': 1},", objects, *letters);
    }
    write_json(name, format("{'objects': [%s]}", objects));
}

START_TEST(the_likeliest_renames_are_chosen_first) {
    write_letters("old/x/kept.json", "abcd");
    write_letters("new/y/kept.json", "abce"); // its name outweighs its edit
    write_letters("new/y/copy.json", "abcd");
    write_letters("old/x/half.json", "mnop");
    write_letters("new/y/other.json", "mnqr");
    write_letters("old/x/less.json", "stuv");
    write_letters("new/y/less.json", "swxy");
    const char *out = differs("old new");
    assert_contains(out, "y/kept.json, renamed from x/kept.json\n");
    assert_contains(out, "y/copy.json added");
    assert_contains(out, "y/other.json, renamed from x/half.json\n");
    assert_contains(out, "x/less.json removed");
}
END_TEST

static void write_floor(int size) {
    asset("Floor.prefab", object(10, "Floor", 0, ""),
          component(65, 12, 10, "BoxCollider", format("  m_Size: {x: %d, y: 1, z: 1}\n", size)),
          component(23, 13, 10, "MeshRenderer",
                    format("  m_Materials:\n  - %s\n", link_to(2100000, "Red.mat"))));
}

static void start_unity_repository(void) {
    meta("Red.mat", "");
    write_floor(1);
    asset("Room.prefab", object(10, "Room", 0, ""), instance(20, "Floor.prefab", 11, "", ""));
    asset("Dock.unity", instance(1, "Room.prefab", 0, "", ""),
          instance(2, "Floor.prefab", 0, "", ""));
    asset("Empty.unity", object(10, "Nothing", 0, ""));
    run_ok("git init -q && " COMMIT);
}

START_TEST(follows_unity_guids) {
    start_unity_repository();
    write_floor(2);
    assert_contains(differs("--rev HEAD"),
                    "Assets/Floor.prefab\n  Floor: BoxCollider.size [1, 1, 1] -> [2, 1, 1]\n"
                    "  in 2 scenes (Assets/Dock.unity, Assets/Room.prefab)\n\n3 of 4 ");
    run_ok("git checkout -q . && rm Assets/Red.mat.meta");
    cJSON *diff = as_json("--rev HEAD Assets/Dock.unity");
    assert_json(diff, "scenes/0/inputs", "['Assets/Red.mat.meta']");
    assert_json(diff, "scenes/0/changes/0/old", "'Assets/Red.mat#2100000'");
}
END_TEST

START_TEST(both_sides_see_an_ignored_package_cache) {
    write_file(".gitignore", "Library/\n");
    asset("Level.unity", object(10, "A", 0, ""), script(12, 10, "Speed", "  top: 1\n"));
    run_ok(
        "mkdir -p Library/PackageCache/p@1 && mv Assets/Speed.cs.meta Library/PackageCache/p@1 && git init -q && " COMMIT
        " && sed -i 's/top: 1/top: 2/' Assets/Level.unity");
    assert_contains(differs("--rev HEAD"),
                    "Assets/Level.unity\n  A: Speed.top 1 -> 2 (not baked)\n\n");
}
END_TEST

START_TEST(fields_that_many_files_gain_are_told_once) {
    for (int is_new = 0; is_new < 2; is_new++) {
        for (int i = 0; i < 3; i++) {
            asset(format("P%d.prefab", i), object(10, "P", 0, ""),
                  component(
                      82, 12, 10, "AudioSource",
                      format("  m_Volume: %d\n%s", is_new && i, is_new ? "  m_Fresh: 0\n" : "")));
        }
        run_ok("git init -q && " COMMIT);
    }
    assert_contains(
        differs("--rev HEAD^..HEAD"),
        "Assets/P2.prefab\n  P: AudioSource.m_Volume 0 -> 1 (not baked)\n"
        "Fields that several files gained or lost\n"
        "  AudioSource.m_Fresh added as 0 in 3 files (Assets/P0.prefab, ...) (not baked)\n\n3 of 3 ");
}
END_TEST

START_TEST(reads_git_lfs_from_the_local_store) {
    static const char to_pointer[] =
        "id=$(sha256sum <a.gltf | cut -c1-64) && folder=.git/lfs/objects/$(echo $id | sed -E 's,(..)(..).*,\\1/\\2,') && "
        "mkdir -p $folder && mv a.gltf $folder/$id && "
        "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize 1\\n' $id >a.gltf";
    for (int x = 1; x <= 2; x++) {
        write_json("a.gltf", format("{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], "
                                    "'nodes': [{'name': 'A', 'translation': [0, %d, 0]}]}",
                                    x));
        run_ok("git init -q && %s && " COMMIT, to_pointer);
    }
    assert_contains(differs("--rev HEAD^..HEAD"), "A moved by (0, 1, 0)");
    run_ok("rm -r .git/lfs");
    const char *out = differs("--rev HEAD^..HEAD");
    assert_contains(out, "a.gltf changed in Git LFS\n");
    assert_contains(out, "\nNot compared: files in Git LFS");
}
END_TEST

START_TEST(a_scene_that_cannot_be_read_is_not_passed) {
    start_unity_repository();
    write_file("Assets/Dock.unity", "version https://git-lfs.github.com/spec/v1\n");
    write_file("Assets/Empty.unity",
               format("%%YAML 1.1\n<<<<<<< HEAD\n  m: %s\n", link_to(1, "Floor.prefab")));
    run_ok(COMMIT);
    write_floor(2);
    Result result = run("bake diff --rev HEAD");
    ck_assert_int_eq(result.status, 3);
    assert_contains(result.out, "Assets/Empty.unity cannot be baked");
    assert_contains(result.out, "\nNot compared: files in Git LFS");
}
END_TEST

START_TEST(a_changed_buffer_is_a_changed_asset) {
    write_json(
        "old/a.gltf",
        "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'my%20mesh.bin', 'byteLength': 1}]}");
    run_ok("cp -r old new && printf a >'old/my mesh.bin' && printf b >'new/my mesh.bin'");
    assert_contains(differs("old new"),
                    "  my mesh.bin changed (not baked)\n  in 1 scene (a.gltf)\n");
    assert_contains(run_ok("bake diff old new --baked").out,
                    "Changed, with no effect on a scene: my mesh.bin\n");
}
END_TEST

static void assert_refused(const char *command, const char *words) {
    Result result = run("%s", command);
    ck_assert_msg(result.status == 3 && !*result.out, "%s: exit %d", command, result.status);
    assert_contains(result.err, words);
}

START_TEST(each_side_has_its_own_project_and_assets) {
    run_ok("cp -R $PROJECT/testdata/samples/project/. . && cp level.json draft.json && "
           "git init -q -b main && " COMMIT);
    ck_assert_str_eq(run_ok("bake diff --rev HEAD").out, "No differences in 1 scene\n");
    run_ok("cp $PROJECT/testdata/town/art/tree.glb art/key.glb");
    assert_contains(differs("--rev HEAD"), "Rock: RenderBounds.max");
    run_ok(COMMIT " && sed -i 's/\"MeshRenderer\"/\"BoxCollider\"/' bake.json");
    assert_contains(differs("--rev HEAD --target server"), "Chest/Lid: BoxCollider removed");
    assert_contains(differs("--rev HEAD"), "Target server changed");
    run_ok("git checkout -q . && rm art/creak.wav");
    assert_contains(run("bake diff --rev HEAD").out, "missing-asset");
    run_ok("git checkout -q . && sed -i 's/\"edition\": 2/\"edition\": 1/' bake.json");
    assert_contains(differs("--rev HEAD"), "Edition");
    run_ok("bake diff --rev HEAD --edition 2");
}
END_TEST

START_TEST(says_why_it_cannot_compare) {
    assert_refused("GIT_CEILING_DIRECTORIES=$(dirname \"$PWD\") bake diff --rev HEAD",
                   "not in a git repository");
    assert_refused("mkdir a b && bake diff a b", "[no-scene]");
    start_repository();
    write_crate(2);
    run_ok(COMMIT " && git clone -q --depth 1 \"file://$PWD\" .shallow");
    assert_refused("program=$(command -v bake) && PATH=a \"$program\" diff --rev HEAD",
                   "cannot start the git program");
    assert_refused("bake diff --rev mian..HEAD", "no revision \"mian\"");
    assert_refused("bake diff --rev=--output=x...HEAD", "no revision \"--output=x\"");
    assert_refused("bake diff --rev HEAD levles", "neither revision has levles");
    assert_refused("cd .shallow && bake diff --rev HEAD^...HEAD", "git fetch --unshallow");
}
END_TEST

START_TEST(markdown_fits_in_a_comment) {
    const char *long_name = format("%0150d", 0);
    for (int is_new = 0; is_new < 2; is_new++) {
        const char *objects = "";
        for (int i = 0; i < 30; i++) {
            objects = format("%s{'name': '%s%d', 'usage': 1, 'position': [%d, 0, 0]},", objects,
                             long_name, i, i * is_new);
        }
        for (int i = 0; i < 200; i++) {
            write_json(format("%d/a|b <i>%s%d.json", is_new, long_name, i),
                       format("{'objects': [%s]}", objects));
        }
    }
    const char *out = differs("0 1 --format markdown");
    ck_assert_uint_lt(strlen(out), 65536);
    ck_assert_uint_lt(strlen(differs("0 1 --format markdown --all")), 65536);
    assert_contains(out, "**200 of 200 scenes changed**; entities 6,000 (unchanged)\n");
    assert_contains(out, "<details><summary>200 scenes</summary>\n\n| Scene | Status |");
    assert_contains(out, "\n| `a\\|b <i>000");
    assert_contains(out, "\nThere is no room for ");
}
END_TEST

// ---- The driver

#define SHOW "git -c diff.bake.command='bake diff --git' --no-pager "

START_TEST(the_driver_bakes_each_side_from_its_own_revision) {
    write_file(".gitattributes", "*.unity diff=bake\n");
    start_unity_repository();
    asset("Dock.unity", instance(2, "Floor.prefab", 0, "", ""));
    run_ok("rm Assets/Room.prefab*");
    static const char told[] =
        "=== Assets/Dock.unity\nRoom removed, with 1 descendant\n\n1 change;";
    assert_contains(run_ok(SHOW "diff").out, told);
    assert_contains(run_ok("git add -A && " SHOW "diff --cached").out, told);
    run_ok(COMMIT " && git rm -qr Assets && " COMMIT);
    const char *out = run_ok(SHOW "log -p --ext-diff").out;
    assert_contains(out, told);
    assert_lacks(out, "Missing Prefab");
    assert_lacks(out, "working tree");
}
END_TEST

START_TEST(the_driver_survives_awkward_names) {
    write_file(".gitattributes", "-draft.json diff=bake\nmill.json diff=bake\n");
    write_json("-draft.json", "{'objects': []}");
    start_repository();
    write_json("-draft.json", "{'objects': [{'name': 'Idea', 'usage': 1}]}");
    write_level("mill", "{'name': 'Wheel', 'usage': 1}");
    assert_contains(run_ok(SHOW "diff").out, "=== -draft.json\nIdea added\n");
    assert_contains(run_ok("cd levels && " SHOW "diff --relative").out,
                    "=== mill.json\nWheel added\n");
    run_ok(COMMIT);
    assert_contains(run_ok(SHOW "show --ext-diff --relative=levels").out,
                    "=== mill.json\nWheel added\n");
    run_ok("git mv levels maps && sed -i s/Wheel/Sail/ maps/mill.json && " COMMIT);
    assert_contains(run_ok(SHOW "show --ext-diff").out,
                    "=== maps/mill.json\nWheel renamed to Sail\n");
}
END_TEST

START_TEST(the_driver_says_when_it_uses_the_working_tree) {
    start_repository();
    run_ok("sed s/Box/Chest/ levels/mill.json >copy");
    const char *out =
        run_ok("bake diff --git levels/mill.json \"$PWD/copy\" $(git hash-object copy) 100644 "
               "levels/mill.json 0000000000000000000000000000000000000000 100644")
            .out;
    assert_contains(out, "Chest renamed to Box\n");
    assert_contains(out, "\nPrefabs and includes came from the working tree");
}
END_TEST

SUITE(diff_project) {
    tcase_add_test(tests, an_edit_to_a_prefab_is_told_once_however_it_is_asked_for);
    tcase_add_test(tests, json_lists_each_scene_that_differs);
    tcase_add_test(tests, an_edit_to_a_scene_does_not_hide_behind_its_prefab);
    tcase_add_test(tests, a_move_in_a_prefab_is_told_once_though_its_instances_turn_it);
    tcase_add_test(tests, scenes_come_and_go_and_are_renamed);
    tcase_add_test(tests, a_scene_that_fails_does_not_stop_the_rest);
    tcase_add_test(tests, finds_every_way_to_name_a_file);
    tcase_add_test(tests, a_scene_that_reads_no_changed_file_is_not_baked);
    tcase_add_test(tests, a_change_is_found_from_each_file_of_a_cycle);
    tcase_add_test(tests, the_likeliest_renames_are_chosen_first);
    tcase_add_test(tests, follows_unity_guids);
    tcase_add_test(tests, both_sides_see_an_ignored_package_cache);
    tcase_add_test(tests, fields_that_many_files_gain_are_told_once);
    tcase_add_test(tests, reads_git_lfs_from_the_local_store);
    tcase_add_test(tests, a_scene_that_cannot_be_read_is_not_passed);
    tcase_add_test(tests, a_changed_buffer_is_a_changed_asset);
    tcase_add_test(tests, each_side_has_its_own_project_and_assets);
    tcase_add_test(tests, says_why_it_cannot_compare);
    tcase_add_test(tests, markdown_fits_in_a_comment);
    tcase_add_test(tests, the_driver_bakes_each_side_from_its_own_revision);
    tcase_add_test(tests, the_driver_survives_awkward_names);
    tcase_add_test(tests, the_driver_says_when_it_uses_the_working_tree);
}
