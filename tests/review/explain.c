#include "review/explain/explain.h"
#include "pipeline/job.h"
#include "support/support.h"

static cJSON *explained(const char *scene, const char *object) {
    return parse_json(run_ok("bake explain %s '%s' --format json", scene, object).out);
}

#define HARBOUR "\"$PROJECT/testdata/harbour.json\""

START_TEST(tells_why_an_object_has_no_parent) {
    const char *text = run_ok("bake explain " HARBOUR " Town/Building/Helicopter").out;
    assert_contains(text, "Outcome: root");
    assert_contains(text, "no ancestor is Dynamic");
    assert_contains(text, "through an instance of Helicopter");
    assert_contains(text, "Dynamic, from its own \"usage\" (");
    assert_contains(text, "Renderable, from the baker MeshRenderer (");
    assert_contains(text, "Gun {\"bullet\": \"@Bullet\", \"ammo\": 30}");
    assert_contains(text, "to child: request Dynamic for Town/Building\n");
}
END_TEST

START_TEST(names_the_decider_and_the_systems) {
    ck_assert_str_eq(json_text(explained(HARBOUR, "Ship/Cabin/Window"), "decidedBy"), "'Ship'");
    cJSON *cabin = explained(HARBOUR, "Ship/Cabin");
    ck_assert_str_eq(json_text(cabin, "reason"), "'promoted'");
    ck_assert_str_eq(json_text(cabin, "decidedBy"), "'Ship/Cabin/Window'");
    assert_contains(json_text(explained(HARBOUR, "Ship/Helicopter/Rotor"), "systems"),
                    "'TagSpinning'");
    assert_lacks(json_text(cabin, "systems"), "TagSpinning");
    cJSON *town = explained(HARBOUR, "Town");
    ck_assert_str_eq(json_text(town, "outcome"), "'stripped'");
    ck_assert_str_eq(json_text(town, "components"), "{}");
    ck_assert_str_eq(json_text(town, "changes/0/text"), "'request None for it'");
}
END_TEST

START_TEST(gives_the_whole_chain_of_a_promotion) {
    const char *cabin = run_ok("bake explain " HARBOUR " Ship/Cabin").out;
    assert_contains(cabin, "because its ancestor Ship is Dynamic, and carries its child "
                           "Ship/Cabin/Window; so it is needed as a Parent");
    assert_contains(cabin, "outcome:\n  to stripped: stop requesting Dynamic for Ship\n");
    write_json("s.json",
               "{'objects': [{'name': 'Sea', 'usage': 2, 'children': [{'name': 'Ship', 'usage': 2, "
               "'children': [{'name': 'Deck', 'children': [{'name': 'Hold', 'children': ["
               "{'name': 'Crate', 'usage': 1}]}]}]}]}]}");
    cJSON *deck = explained("s.json", "Sea/Ship/Deck");
    ck_assert_str_eq(json_text(deck, "carriedBy"), "'Sea/Ship'");
    ck_assert_str_eq(json_text(deck, "decidedBy"), "'Sea/Ship/Deck/Hold'");
    ck_assert_str_eq(json_text(deck, "promotedFor"), "'Sea/Ship/Deck/Hold/Crate'");
    // Without Dynamic on Ship, Sea would carry it all the same.
    ck_assert_str_eq(json_text(deck, "changes/0/text"),
                     "'request WorldSpace for Sea/Ship/Deck/Hold/Crate'");
}
END_TEST

START_TEST(places_each_request) {
    write_json("s.json", "{'types': {'Aim': {'usage': [], 'fields': {'at': 'entity'}}},\n"
                         " 'objects': [{'name': 'A', 'components': {'Aim': {'at': '#b'}}},\n"
                         "  {'name': 'B', 'id': 'b', 'usage': ['Dynamic'], 'static': true}]}");
    cJSON *b = explained("s.json", "#b");
    ck_assert_str_eq(json_text(b, "requests"),
                     "[{'usage':['Dynamic'],'source':'usage','file':'s.json','line':3,'column':37},"
                     "{'usage':['None'],'source':'reference','baker':'Aim','from':'A',"
                     "'file':'s.json','line':2,'column':57}]");
    ck_assert_str_eq(json_text(b, "diagnostics/0/code"), "'static-dynamic'");
    ck_assert_str_eq(json_text(explained("s.json", "A"), "diagnostics"), "[]");
}
END_TEST

START_TEST(lists_partial_matches) {
    ck_assert_str_eq(run_ok("bake explain " HARBOUR " wind").out,
                     "2 objects match:\n  immobile     Town/Building/Window\n"
                     "  child        Ship/Cabin/Window\n");
    ck_assert_str_eq(json_text(explained(HARBOUR, "cabin/win"), "path"), "'Ship/Cabin/Window'");
    ck_assert_str_eq(json_text(explained(HARBOUR, "Rotor"), "matches/1/path"),
                     "'Ship/Helicopter/Rotor'");
    Result result = run("bake explain " HARBOUR " Ship/Cabni");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "did you mean \"Ship/Cabin\"?");
    assert_contains(run("bake explain " HARBOUR " @Helicopter").err,
                    "or a baked reference names it");
}
END_TEST

START_TEST(keeps_names_as_text) {
    write_json("s.json", "{'objects': [{'name': 'a\\u001b[2J', 'usage': 2, 'children': "
                         "[{'name': 'Kid', 'usage': 1}]}]}");
    assert_lacks(run_ok("bake explain s.json Kid").out, "\x1b");
    write_json("s.json", "{'objects': [{'name': 'A', 'usage': 'Dynamc'}]}");
    ck_assert_int_eq(run("bake explain s.json A").status, 1);
}
END_TEST

START_TEST(escapes_control_characters_in_a_type_name) {
    write_json(
        "s.json",
        "{'types': {'T\\u009b': {'usage': [], 'fields': {'n': 'u64'}}}, 'objects': [{'name': 'A', "
        "'components': {'T\\u009b': {'n': 18446744073709551615}}}]}");
    assert_contains(run_ok("bake explain s.json A --format json").out,
                    "\"T\\u009b\": {\"n\": 18446744073709551615}");
}
END_TEST

enum { OBJECTS = 7, SCENES = 300, UNREQUESTED = -1 };

typedef struct Sketch {
    struct {
        int depth, usage;
        bool is_static, baking_only;
    } objects[OBJECTS];
} Sketch;

static Sketch random_sketch(uint64_t *seed) {
    static const int usages[] = {-1, -1, -1, -1, 0, 1, 1, 2, 2, 2, 4, 6, 8, 16, 18, 20};
    Sketch sketch;
    for (int i = 0; i < OBJECTS; i++) {
        int deepest = i ? sketch.objects[i - 1].depth + 1 : 0;
        sketch.objects[i].depth =
            random_below(seed, 3) ? deepest : (int)random_below(seed, deepest + 1);
        sketch.objects[i].usage = usages[random_below(seed, COUNT_OF(usages))];
        sketch.objects[i].is_static = random_below(seed, 8) == 0;
        sketch.objects[i].baking_only = random_below(seed, 12) == 0;
    }
    return sketch;
}

static Job *bake_sketch(const Sketch *sketch, Rules rules) {
    Job *job =
        job_create(test_heap(),
                   &(JobOptions){.has_rules = true, .rules = rules, .threads = 1, .traced = true});
    Text text = {.heap = job->heap};
    text_put(&text, "{\"objects\": [");
    for (int i = 0; i < OBJECTS; i++) {
        text_format(&text, "{\"static\": %d, \"components\": {%s}, ", sketch->objects[i].is_static,
                    sketch->objects[i].baking_only ? "\"BakingOnly\": {}" : "");
        if (sketch->objects[i].usage != UNREQUESTED) {
            text_format(&text, "\"usage\": %d, ", sketch->objects[i].usage);
        }
        text_put(&text, "\"children\": [");
        int next_depth = i + 1 < OBJECTS ? sketch->objects[i + 1].depth : 0;
        for (int depth = sketch->objects[i].depth; depth >= next_depth; depth--) {
            text_put(&text, "]},");
        }
    }
    text_put(&text, "]}");
    Source *source = sources_add_text(&job->sources, "s.json", text.data, text.length);
    ck_assert_int_eq(job_bake_source(job, source), STATUS_DONE);
    return job;
}

static void apply(Sketch *sketch, const RemedyEdit *edit, const Tree *tree) {
    int *usage = &sketch->objects[edit->entity].usage;
    if (edit->kind == REMEDY_REQUEST) {
        *usage = MAX(*usage, 0) | edit->usage;
    } else if (edit->kind == REMEDY_WITHDRAW) {
        *usage = *usage == edit->usage ? USAGE_RENDERABLE : *usage & ~edit->usage;
    } else {
        uint32_t cleared = 0;
        for (uint32_t at = edit->entity; at != NONE; at = tree->parents[at]) {
            bool *tag = edit->kind == REMEDY_CLEAR_STATIC ? &sketch->objects[at].is_static
                                                          : &sketch->objects[at].baking_only;
            cleared += *tag;
            *tag = false;
        }
        ck_assert_uint_eq(cleared, edit->ancestor_count + 1);
    }
}

// Makes each suggested edit, and bakes again.
START_TEST(every_remedy_does_what_it_says) {
    Rules rules = (Rules)_i;
    uint64_t seed = 7;
    for (int scene = 0; scene < SCENES; scene++) {
        Sketch sketch = random_sketch(&seed);
        Job *job = bake_sketch(&sketch, rules);
        const Explainer *explainer = explainer_create(&job->result, job->heap);
        for (uint32_t entity = 0; entity < OBJECTS; entity++) {
            Explanation explanation = explain(explainer, entity);
            ck_assert_uint_gt(explanation.remedy_count, 0);
            for (uint32_t i = 0; i < explanation.remedy_count; i++) {
                const Remedy *remedy = &explanation.remedies[i];
                Sketch edited = sketch;
                for (uint32_t j = 0; j < remedy->edit_count; j++) {
                    apply(&edited, &remedy->edits[j], &job->result.world->tree);
                }
                Job *again = bake_sketch(&edited, rules);
                ck_assert_int_ne(remedy->outcome, explanation.outcome);
                ck_assert_int_eq(again->result.world->outcomes[entity], remedy->outcome);
                heap_destroy(again->heap);
            }
        }
        heap_destroy(job->heap);
    }
}
END_TEST

SUITE(explain) {
    tcase_add_test(tests, tells_why_an_object_has_no_parent);
    tcase_add_test(tests, names_the_decider_and_the_systems);
    tcase_add_test(tests, gives_the_whole_chain_of_a_promotion);
    tcase_add_test(tests, places_each_request);
    tcase_add_test(tests, lists_partial_matches);
    tcase_add_test(tests, keeps_names_as_text);
    tcase_add_test(tests, escapes_control_characters_in_a_type_name);
    tcase_add_loop_test(tests, every_remedy_does_what_it_says, RULES_DOCUMENTED, RULES_UNITY + 1);
}
