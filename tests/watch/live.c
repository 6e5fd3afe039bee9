// Live baking against clean bakes, in one process.
#include "watch/live.h"

#include <stdio.h>
#include <unistd.h>

#include "diag/render.h"
#include "support/examples.h"

typedef struct Session {
    JobOptions options;
    const char *plugins[3];
    Live *live;
    const char *report; // of the last pass; null if it failed
} Session;

static Session *start(unsigned threads) {
    Session *session = NEW(test_arena(), Session);
    session->plugins[0] = build_path("plugins/probe.so");
    session->plugins[1] = build_path("plugins/route.so");
    session->plugins[2] = build_path("plugins/tag.so");
    session->options = (JobOptions){.plugins = {session->plugins, 3}, .threads = threads};
    session->live = live_create(test_heap(), "scene.json", &session->options);
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    return session;
}

static const char *messages_of(Job *job) {
    Text text = {.heap = job->heap};
    diags_render(&job->diags, &job->sources, (RenderOptions){.least = SEVERITY_NOTE}, &text);
    return text_string(&text);
}

// One pass, which must give all that a clean bake gives.
static LivePass pass(Session *session) {
    live_poll(session->live);
    LivePass live = live_bake(session->live);
    Job *clean = job_create(test_heap(), &session->options);
    ck_assert_int_eq(live.status, job_bake(clean, "scene.json"));
    ck_assert_str_eq(messages_of(live.job), messages_of(clean));
    session->report = NULL;
    if (live.status == STATUS_DONE) {
        ck_assert_uint_eq(live.job->blob.size, clean->blob.size);
        ck_assert(memcmp(live.job->blob.data, clean->blob.data, clean->blob.size) == 0);
        session->report = format("%s", report_of(live.job));
        ck_assert(strcmp(session->report, report_of(clean)) == 0);
    }
    heap_destroy(clean->heap);
    live_end_pass(session->live);
    return live;
}

// ---- Random edits

enum { FILES = 3, SLOTS = 14, EDITS = 120, COMPONENT_KINDS = 12 };

typedef struct Thing {
    bool alive, is_static, is_instance;
    uint32_t parent; // an earlier slot, or NONE
    uint32_t name, x, usage, components, value;
} Thing;

typedef struct EditedProject {
    uint64_t random;
    Thing things[FILES][SLOTS];
    uint32_t scale, spaces[FILES];
} EditedProject;

static const char *const file_names[FILES] = {"scene.json", "parts/dock.json", "parts/crate.json"};

static void add_components(const Thing *thing, Text *text) {
    const char *const components[COMPONENT_KINDS] = {
        format("'Spin': {'speed': %u}", thing->value),
        format("'MeshRenderer': [{'mesh': 'm%u'}, {'materials': ['a']}]", thing->value),
        format("'Count': {'value': %u}", thing->value),
        thing->value % 2 ? "'Look': {}" : "'Look': {'at': '../N1', 'to': '#anchor'}",
        "'Read': {'file': 'note.txt'}",
        "'Route': {}",
        "'Waypoint': {}",
        "'FrameAttachment': {'container': '#anchor'}",
        "'Gun': {}",
        format("'Survey': {'depth': %u}", thing->value),
        format("'Square': {'side': %u}", thing->value),
        thing->value == 3 ? "'Unheard': {}" : "'Persistent': {}"};
    const char *separator = "";
    for (size_t i = 0; i < COMPONENT_KINDS; i++) {
        if (thing->components >> i & 1) {
            text_format(text, "%s%s", separator, components[i]);
            separator = ", ";
        }
    }
}

static void add_things(const EditedProject *model, uint32_t file, uint32_t parent, Text *text) {
    static const char *const usages[] = {"null", "0", "1", "2", "6", "10", "16"};
    for (uint32_t i = 0; i < SLOTS; i++) {
        const Thing *thing = &model->things[file][i];
        if (!thing->alive || thing->parent != parent) {
            continue;
        }
        text_format(text, "\n{'name': 'N%u', 'position': [%u, %d, 0], 'usage': %s, 'static': %d, ",
                    thing->name, thing->x, 2 - (int)thing->x % 4,
                    usages[thing->usage % COUNT_OF(usages)], thing->is_static);
        text_put(text, thing->is_instance && file < 2
                           ? (file ? "'prefab': 'Crate', " : "'prefab': 'Dock', ")
                           : "");
        text_put(text, "'components': {");
        add_components(thing, text);
        text_put(text, "}, 'children': [");
        add_things(model, file, i, text);
        text_put(text, "]},");
    }
}

static void save(EditedProject *model, uint32_t file, const char *extra) {
    Text text = {.heap = test_heap()};
    text_format(&text, "%*s{", (int)model->spaces[file], "");
    if (file == 0) {
        text_format(
            &text,
            "'include': 'game.lua', 'types': {'Note': {'fields': {'text': 'string', 'of': 'entity'}},"
            " 'Area': {'fields': {'value': 'f32'}}, 'Speed': {'fields': {'value': 'f32', 'gears': {'type': 'u8[]', 'default': [1, 2]}}},"
            " 'Spinning': {}, 'Gun': {'usage': 0, 'fields': {'shot': {'type': 'entity', 'default': '@Shot'}}}},"
            "'bakers': [{'name': 'SpinBaker', 'authoring': 'Spin', 'usage': 'Dynamic',"
            " 'add': {'Speed': {'value': {'from': 'speed', 'scale': %u}}}},"
            " {'name': 'SurveyBaker', 'authoring': 'Survey', 'add': {'Note': {'expr': 'survey()'}}},"
            " {'name': 'SquareBaker', 'authoring': 'Square', 'if': 'data.side > 0',"
            "  'add': {'Area': {'value': {'expr': 'data.side * data.side * UNIT'}}}}],"
            "'systems': [{'name': 'Tag', 'query': {'all': ['Speed'], 'if': '#near(self, UNIT) > 1'},"
            " 'add': {'Spinning': {}}}],"
            "'prefabs': {'Dock': {'file': 'parts/dock.json'}, 'Crate': {'file': 'parts/crate.json'},"
            " 'Shot': {'components': {'Look': {}}, 'children': [{'components': {'Look': {}}}]}},",
            model->scale + 1);
    }
    text_put(&text, "'objects': [");
    add_things(model, file, NONE, &text);
    text_format(
        &text, "%s%s]}", extra,
        file ? ""
             : format("{'id': 'anchor', 'position': [%u, 0, 0], 'components': {'Container': {}}}",
                      model->things[0][0].x));
    bool by_rename = random_below(&model->random, 2);
    write_json(by_rename ? "saving" : file_names[file], text_string(&text));
    ck_assert(!by_rename || rename("saving", file_names[file]) == 0);
    text_free(&text);
}

// Each depth asks other questions about the scene.
static void save_script(const char *unit) {
    write_file(
        "game.lua",
        format(
            "UNIT = %s\n"
            "local questions = {\n"
            "  [0] = function() return self.position.x * UNIT, self.parent end,\n"
            "  function() return self.parent and self.parent.path, self.children[1] end,\n"
            "  function() return #self.children, find('../N1') end,\n"
            "  function() return self.parent and self.parent.Spin and self.parent.Spin.speed end,\n"
            "  function() return find('#anchor').id .. find('#anchor').position .. self.name end}\n"
            "function survey()\n"
            "  local text, of = questions[data.depth]()\n"
            "  return {text = tostring(text), of = of}\n"
            "end\n",
            unit));
}

static uint32_t pick_parent(EditedProject *model, uint32_t slot) {
    uint32_t parent = random_below(&model->random, slot + 2);
    return parent < slot ? parent : NONE;
}

static Thing new_thing(EditedProject *model, uint32_t slot) {
    uint64_t *random = &model->random;
    Thing thing = {.alive = true, .parent = pick_parent(model, slot)};
    thing.is_instance = random_below(random, 6) == 0;
    thing.name = random_below(random, 4);
    thing.usage = random_below(random, 7);
    thing.value = random_below(random, 5);
    thing.components = (uint32_t)random_next(random);
    thing.components &= (uint32_t)random_next(random);
    return thing;
}

static void edit_at_random(EditedProject *model) {
    uint64_t *random = &model->random;
    uint32_t file = random_below(random, FILES);
    uint32_t slot = random_below(random, SLOTS);
    Thing *thing = &model->things[file][slot];
    const char *extra = ""; // a fault, which the file's next save mends
    switch (random_below(random, 14)) {
    case 0:
        *thing = new_thing(model, slot);
        break;
    case 1:
        thing->alive = !thing->alive;
        break;
    case 2:
        thing->parent = pick_parent(model, slot);
        break;
    case 3:
        thing->usage++;
        break;
    case 4:
        thing->is_static = !thing->is_static;
        break;
    case 5:
        thing->components ^= 1U << random_below(random, COMPONENT_KINDS);
        break;
    case 6:
        thing->value = random_below(random, 5);
        break;
    case 7:
        thing->x++;
        break;
    case 8:
        thing->name = random_below(random, 4);
        break;
    case 9:
        thing->is_instance = !thing->is_instance;
        break;
    case 10:
        model->scale ^= file == 0;
        model->spaces[file] = slot;
        break;
    case 11:
        write_file(slot % 2 ? "note.txt" : "parts/note.txt",
                   format("%u", random_below(random, 10)));
        return;
    case 12:
        save_script(slot == 0 ? "(" : format("%u", slot));
        return;
    default:
        extra = slot % 2 ? "{," : "{'components': {'Gun': {'shot': 'Nowhere'}}},";
    }
    save(model, file, extra);
    if (*extra) {
        model->spaces[file]++;
    }
}

START_TEST(random_edits_give_the_clean_bake) {
    Session *session = start(1 + _i % 3);
    EditedProject model = {.random = 77 + _i};
    write_file("note.txt", "top");
    write_file("parts/note.txt", "part");
    for (uint32_t i = 0; i < FILES * SLOTS; i++) {
        model.things[i / SLOTS][i % SLOTS] = new_thing(&model, i % SLOTS);
    }
    uint32_t good = 0;
    uint32_t reused = 0;
    for (uint32_t i = 0; i < EDITS; i++) {
        // After a broken save, now and then mend everything.
        for (uint32_t file = 0; !session->report && i % 3 == 0 && file < FILES; file++) {
            save(&model, file, "");
            save_script("1");
        }
        edit_at_random(&model);
        LivePass result = pass(session);
        good += result.status == STATUS_DONE;
        reused += result.objects_baked < result.objects && result.files_read < result.files;
    }
    ck_assert_uint_gt(good, EDITS / 2);
    ck_assert_uint_lt(good, EDITS);
    ck_assert_uint_gt(reused, EDITS / 2);
}
END_TEST

// ---- What is reused

static void write_scene(const char *first, int lamp_x) {
    write_json("scene.json",
               format("{'include': 'defs.json', 'objects': [%s"
                      " {'name': 'Lamp', 'position': [%d, 0, 0], 'components': {'Light': {}}},"
                      " {'name': 'Eye', 'components': {'Look': {'at': 'Lamp'}}},"
                      " {'name': 'Sign', 'components': {'Read': {'file': 'sign.txt'}}}]}",
                      first, lamp_x));
}

static Session *start_small(void) {
    Session *session = start(2);
    write_json("defs.json", "{'types': {'Lit': {}}, 'systems': [{'name': 'Tag',"
                            " 'query': {'all': ['Camera']}, 'add': {'Lit': {}}}]}");
    write_file("sign.txt", "open");
    write_scene("", 1);
    ck_assert_uint_eq(pass(session).objects_baked, 3);
    pass(session); // the first may have been unsure of a file as new as sign.txt
    return session;
}

START_TEST(only_what_changed_is_done_again) {
    Session *session = start_small();
    write_scene("", 1);
    ck_assert_int_lt(live_poll(session->live), INPUTS_CHANGED);

    write_scene("{'name': 'New', 'components': {'Camera': {}}},", 1);
    ck_assert_int_eq(live_poll(session->live), INPUTS_CHANGED);
    LivePass result = pass(session);
    ck_assert(result.files == 2 && result.files_read == 1);
    ck_assert(result.objects == 4 && result.objects_baked == 1);

    write_scene("", 5); // which the eye has read
    ck_assert_uint_eq(pass(session).objects_baked, 1);
    assert_contains(session->report, "\"x\": 5");

    write_file("sign.txt", "shut");
    ck_assert_int_eq(live_poll(session->live), INPUTS_CHANGED);
    result = pass(session);
    ck_assert(result.files_read == 0 && result.objects_baked == 1);
    assert_contains(session->report, "shut");

    write_file("tickets.txt", "a system's dependency appears");
    ck_assert_int_eq(live_poll(session->live), INPUTS_CHANGED);
    ck_assert_uint_eq(pass(session).objects_baked, 0);
}
END_TEST

START_TEST(an_expression_runs_again_only_if_what_it_read_has_changed) {
    static const char scene[] =
        "{'include': 'a.lua', 'types': {'T': {'fields': {'x': 'f32'}}}, 'bakers': [{'name': 'B',"
        " 'authoring': 'X', 'add': {'T': {'x': {'expr': 'f(find(data.of))'}}}}], 'objects': ["
        " {'name': 'A', 'position': [%d, 0, 0]}, {'name': 'B'},"
        " {'components': {'X': {'of': 'B'}}}, {'components': {'X': {'of': 'A'}}}]}";
    Session *session = start(1);
    write_file("a.lua", "function f(of) while of.position.x > 9 do end return of.position.x end");
    write_json("scene.json", format(scene, 1));
    ck_assert_uint_eq(pass(session).objects_baked, 2);
    write_json("scene.json", format(scene, 2));
    ck_assert_uint_eq(pass(session).objects_baked, 1);
    write_json("scene.json", format(scene, 10));
    ck_assert_int_eq(pass(session).status, STATUS_CONTENT);
    write_file("a.lua", "function f(of) return 7 end");
    ck_assert_uint_eq(pass(session).objects_baked, 2);
    assert_contains(session->report, "\"x\": 7");
}
END_TEST

START_TEST(a_body_follows_edits_above_it_and_to_the_profiles) {
    static const char scene[] =
        "{'profiles': [%s], 'objects': [{'static': %s, 'children': [{'components': {'BoxCollider': {}}}]}]}";
    Session *session = start(1);
    write_json("scene.json", format(scene, "", "false"));
    pass(session);
    write_json("scene.json", format(scene, "'unity-physics'", "false"));
    pass(session);
    assert_contains(session->report, "\"outcome\": \"root\"");
    write_json("scene.json", format(scene, "'unity-physics'", "true"));
    pass(session);
    assert_lacks(session->report, "\"outcome\": \"stripped\"");
}
END_TEST

START_TEST(a_tag_goes_with_the_component_that_it_depended_on) {
    Session *session = start_small();
    write_scene("{'components': {'Camera': {}, 'Persistent': {}}},", 1);
    pass(session);
    assert_contains(session->report, "\"Lit\": {}");
    write_scene("{'components': {'Persistent': {}}},", 1);
    pass(session);
    assert_lacks(session->report, "\"Lit\"");
}
END_TEST

START_TEST(a_missing_file_is_waited_for) {
    Session *session = start_small();
    write_json("scene.json", "{'include': ['new/a.json', 'new/a.json']}");
    ck_assert_int_eq(pass(session).status, STATUS_CONTENT);
    pass(session);
    ck_assert_int_lt(live_poll(session->live), INPUTS_CHANGED);
    write_json("new/a.json", "{}");
    ck_assert_int_eq(live_poll(session->live), INPUTS_CHANGED);
    ck_assert_int_eq(pass(session).status, STATUS_DONE);
}
END_TEST

// Each makes the bake differ from the one before.
static const struct {
    const char *command;
    Status status;
} project_edits[] = {
    {"cp $PROJECT/testdata/town/art/tree.glb art/key.glb", STATUS_DONE},
    {"mv art/creak.wav art/Creak.wav", STATUS_CONTENT},
    {"mv art/Creak.wav art/creak.wav", STATUS_DONE},
    {"sed -i 's/\"cell\": 8/\"cell\": 4/' bake.json", STATUS_DONE},
    {"sed -i 's/\"edition\": 2/\"edition\": 1/' bake.json", STATUS_DONE},
    {"mv bake.json away.json", STATUS_DONE},
    {"sed 's/\"edition\": 1/\"edition\": 2/' away.json >bake.json", STATUS_DONE},
    {"mv art models", STATUS_CONTENT},
    {"cp -R models art && sed -i 's/\"art\"/\"models\"/' bake.json", STATUS_DONE},
};

START_TEST(edits_to_a_project_and_its_assets_are_seen) {
    Session *session = start(2);
    run_ok("cp -R $PROJECT/testdata/samples/project/. . && mv level.json scene.json");
    pass(session);
    for (size_t i = 0; i < COUNT_OF(project_edits); i++) {
        pass(session);
        const char *before = session->report;
        run_ok("%s", project_edits[i].command);
        ck_assert_msg(live_poll(session->live) == INPUTS_CHANGED, "%s", project_edits[i].command);
        ck_assert_int_eq(pass(session).status, project_edits[i].status);
        ck_assert_pstr_ne(session->report, before);
    }
}
END_TEST

START_TEST(a_path_in_a_prefabs_file_follows_edits_to_that_file) {
    Session *session = start(1);
    run_ok("cp $PROJECT/testdata/project/room.json . && "
           "sed 's/^{/{\"edition\": 2,/' $PROJECT/testdata/project/room-outer.json >scene.json");
    pass(session);
    assert_contains(session->report, "\"key\": \"Room/Key\"");
    run_ok("sed -i 's/\"name\":\"Key\"/\"name\":\"Spare\"/' room.json");
    pass(session);
    assert_contains(session->report, "\"key\": \"Key\"");
}
END_TEST

START_TEST(kept_output_reports_a_fault_at_its_new_place) {
    Session *session = start(1);
    const char *seeker = "{'components': {'Look': {'to': 'Goal'}}}";
    write_json("scene.json", format("{'objects': [{'name': 'Goal'}, %s]}", seeker));
    ck_assert_int_eq(pass(session).status, STATUS_DONE);
    write_json("scene.json", format("{'objects': [\n\n%s]}", seeker));
    ck_assert_int_eq(pass(session).status, STATUS_CONTENT);
}
END_TEST

static const struct {
    const char *prefab, *edited, *before, *after;
} imported[] = {
    {"samples/yard.gltf", "samples/yard.gltf", "Posts", "Piles"},
    {"unity/Assets/Harbour.unity", "unity/Assets/Prefabs/Ship.prefab", "Name: Cannon",
     "Name: Piles"},
};

START_TEST(an_edit_to_an_imported_file_is_seen) {
    Session *session = start(2);
    run_ok("cp -r $PROJECT/testdata/samples $PROJECT/testdata/unity .");
    write_json("scene.json",
               format("{'prefabs': {'P': {'file': '%s'}}, 'objects': [{'prefab': 'P'}]}",
                      imported[_i].prefab));
    ck_assert_int_eq(pass(session).status, STATUS_DONE);
    pass(session);
    ck_assert_int_lt(live_poll(session->live), INPUTS_CHANGED);
    assert_lacks(session->report, "Piles");
    run_ok("sed -i 's/%s/%s/' %s", imported[_i].before, imported[_i].after, imported[_i].edited);
    ck_assert_int_eq(live_poll(session->live), INPUTS_CHANGED);
    ck_assert_int_eq(pass(session).status, STATUS_DONE);
    assert_contains(session->report, "Piles");
}
END_TEST

static Session *start_unity(void) {
    Session *session = start(2);
    run_ok("cp -r $PROJECT/testdata/unity . && mkdir away");
    write_json("scene.json", "{'prefabs': {'P': {'file': 'unity/Assets/Harbour.unity'}},"
                             " 'objects': [{'prefab': 'P'}]}");
    ck_assert_int_eq(pass(session).status, STATUS_DONE);
    pass(session);
    ck_assert_int_lt(live_poll(session->live), INPUTS_CHANGED);
    return session;
}

// Each is a command, and the command that undoes it.
static const char *const unity_moves[][2] = {
    {"mv unity/Assets/Scripts/* away", "mv away/* unity/Assets/Scripts"},
    {"mv unity/Assets/Scripts away", "mv away/Scripts unity/Assets"},
    {"mv unity/Assets/Scripts away", "mv away/Scripts unity/Assets/Elsewhere"},
    {"mv unity/Assets/Prefabs/Ship.prefab away", "mv away/* unity/Assets/Prefabs"},
    {"mv unity/Assets/Prefabs/Ship.prefab.meta away", "mv away/* unity/Assets/Prefabs"},
    {"mv unity/Assets/Prefabs/*.prefab away", "mv away/* unity/Assets/Prefabs"},
    {"sed -i 's/^guid/Guid/' unity/Assets/Scripts/*.meta",
     "sed -i 's/^Guid/guid/' unity/Assets/Scripts/*.meta"},
};

START_TEST(a_unity_asset_that_goes_and_comes_back_is_seen) {
    Session *session = start_unity();
    const char *before = session->report;
    assert(before);
    run_ok("%s", unity_moves[_i][0]);
    ck_assert_int_eq(live_poll(session->live), INPUTS_CHANGED);
    pass(session);
    ck_assert(!session->report || strcmp(session->report, before) != 0);
    pass(session);
    ck_assert_int_lt(live_poll(session->live), INPUTS_CHANGED);
    run_ok("%s", unity_moves[_i][1]);
    ck_assert_int_eq(live_poll(session->live), INPUTS_CHANGED);
    ck_assert_int_eq(pass(session).status, STATUS_DONE);
    ck_assert(session->report && strcmp(session->report, before) == 0);
}
END_TEST

START_TEST(a_unity_edit_parses_only_that_file) {
    Session *session = start_unity();
    run_ok("touch unity/level.bin unity/Assets/notes.txt");
    ck_assert_int_eq(live_poll(session->live), INPUTS_UNTOUCHED);
    run_ok("echo >>unity/Assets/Harbour.unity");
    LivePass result = pass(session);
    ck_assert_uint_eq(result.files_read, 1);
    ck_assert_uint_gt(result.files, 2);
}
END_TEST

START_TEST(many_generations_and_many_names_are_let_go) {
    Session *session = start(1);
    bool started_afresh = false;
    for (uint32_t round = 0; round < 45; round++) {
        Text text = {.heap = test_heap()};
        for (uint32_t i = 0; i <= round; i++) { // each round leaves one output in use
            text_format(&text, "{'components': {'Count': {'value': %u}}},", 2 * i + 2);
        }
        for (uint32_t i = 0; round > 38 && i < 4000; i++) {
            text_format(&text, "{'name': '%u-%u'},", round, i);
        }
        write_json("scene.json", format("{'objects': [%s]}", text_string(&text)));
        LivePass result = pass(session);
        ck_assert(round > 30 || result.objects_baked == 1);
        started_afresh |= round > 38 && result.objects_baked == result.objects;
    }
    ck_assert(started_afresh);
}
END_TEST

SUITE(live) {
    tcase_add_loop_test(tests, random_edits_give_the_clean_bake, 0, 4);
    tcase_add_test(tests, only_what_changed_is_done_again);
    tcase_add_test(tests, an_expression_runs_again_only_if_what_it_read_has_changed);
    tcase_add_test(tests, a_body_follows_edits_above_it_and_to_the_profiles);
    tcase_add_test(tests, a_tag_goes_with_the_component_that_it_depended_on);
    tcase_add_test(tests, a_missing_file_is_waited_for);
    tcase_add_test(tests, edits_to_a_project_and_its_assets_are_seen);
    tcase_add_test(tests, a_path_in_a_prefabs_file_follows_edits_to_that_file);
    tcase_add_test(tests, kept_output_reports_a_fault_at_its_new_place);
    tcase_add_loop_test(tests, an_edit_to_an_imported_file_is_seen, 0, COUNT_OF(imported));
    tcase_add_loop_test(tests, a_unity_asset_that_goes_and_comes_back_is_seen, 0,
                        COUNT_OF(unity_moves));
    tcase_add_test(tests, a_unity_edit_parses_only_that_file);
    tcase_add_test(tests, many_generations_and_many_names_are_let_go);
}
