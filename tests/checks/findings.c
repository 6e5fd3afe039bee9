#include "support/support.h"

#define MANUAL "'usage': ['ManualOverride']"
#define CHAIN \
    "'objects': [{'name': 'A', 'usage': 2, 'children': [{'name': 'B', 'children': [{'name': 'C', 'usage': 1}]}]}, {'name': 'D', 'usage': 1}, {}]"
#define BODIES \
    "'objects': [{'name': 'A', 'components': {'Rigidbody': {'mass': 9}}}, {'name': 'B', 'components': {'Rigidbody': {}, 'BoxCollider': {}}}]"
#define BARE_BODY "'query': {'all': ['Rigidbody'], 'none': ['BoxCollider']}"

// A scene's keys, and each of its findings as "severity code path;".
static const struct {
    const char *scene, *findings;
} cases[] = {
    {"'objects': [{'name': 'A', 'usage': 2, 'children': [{'name': 'B', 'usage': 1, 'static': true}]}]",
     "warning left-behind A/B;"},
    {"'objects': [{'name': 'A', 'usage': 2, 'children': [{'name': 'G', 'static': true, 'children': [{'name': 'B', 'usage': 1}]}]}]",
     "warning left-behind A/G/B;"},
    {"'objects': [{'name': 'A', 'usage': 2, 'children': [{'usage': 4, 'static': true}]}]", ""},
    {"'objects': [{'name': 'A', 'usage': 2, 'static': true, 'children': [{'usage': 1}]}]",
     "warning static-dynamic A;"},
    {"'objects': [{'name': 'A', 'usage': 1, 'static': true, 'children': [{'name': 'B', 'usage': 2}]}]",
     "warning static-dynamic A/B;"},
    {"'objects': [{'name': 'A', 'usage': 18}]", "warning ignored-flags A;"},
    {"'objects': [{'name': 'A', " MANUAL ", 'components': {'Light': {}}}]",
     "warning ignored-flags A;"},
    {"'bakers': [{'name': 'Own', 'authoring': 'Own', " MANUAL
     ", 'add': {'LocalToWorld': {}}}], 'objects': [{'components': {'Light': {}, 'Own': {}}}]",
     ""},
    {"'objects': [{'name': 'A', " MANUAL
     ", 'children': [{'name': 'B', 'usage': 1, 'children': [{'usage': 1}]}, {'usage': 4}, {}]}]",
     "warning manual-parent A/B;"},
    {"'rules': 'unity', 'objects': [{" MANUAL ", 'children': [{'usage': 1}]}]", ""},
    {"'rules': 'unity', 'objects': [{'name': 'A', 'usage': 1, 'scale': [2, 1, 1], 'children': [{'name': 'B', 'usage': 2, 'euler': [0, 0, 45]}]}]",
     "warning pose-drift A/B;"},
    {"'rules': 'unity', 'checks': {'poseTolerance': 5}, 'objects': [{'usage': 1, 'scale': [2, 1, 1], 'children': [{'usage': 2, 'euler': [0, 0, 45]}]}]",
     ""},
    {"'objects': [{'name': 'A', 'usage': 1, 'components': {'Helth': {}}}]", "warning no-baker A;"},
    {"'objects': [{'name': 'A', 'components': {'Light': {'rnage': 1}}}]",
     "warning unused-field A;"},
    {"'prefabs': {'P': {}, 'Q': {'usage': 1}}, 'objects': [{'prefab': 'Q'}]",
     "warning unused-prefab @P;"},
    {"'objects': [{'name': 'A'}]", "warning empty-scene ;"},

    {"'checks': {'severity': {'empty-scene': 'off'}}", ""},
    {"'checks': {'severity': {'empty-scene': 'note'}}", "note empty-scene ;"},
    {"'checks': {'severity': {'empty-scene': 'Error'}}", "error empty-scene ;"},
    {"'checks': {'severity': {'empty-scen': 'off'}}", "error unknown-name ;"},
    {"'checks': {'severity': {'syntax': 'off'}}", "error fixed-severity ;"},

    {"'checks': {'budgets': {'entities': 4, 'moving': 3, 'depth': 3, 'bytes': 99999}}, " CHAIN, ""},
    {"'checks': {'budgets': {'entities': 3}}, " CHAIN, "error budget ;"},
    {"'checks': {'budgets': {'moving': 2}}, " CHAIN, "error budget ;"},
    {"'checks': {'budgets': {'depth': 2}}, " CHAIN, "error budget A/B/C;"},
    {"'checks': {'budgets': {'bytes': 99}, 'severity': {'budget': 'warning'}}, " CHAIN,
     "warning budget ;"},
    {"'checks': {'budgets': {'entities': -1}}, " CHAIN, "error out-of-range ;"},

    {"'checks': {'rules': [{'name': 'r', " BARE_BODY "}]}, " BODIES, "error rule/r A;"},
    {"'checks': {'rules': [{'name': 'r', 'severity': 'note', 'query': {'where': {'Rigidbody.mass': {'<': 5}}}}]}, " BODIES,
     "note rule/r B;"},
    {"'checks': {'severity': {'rule/r': 'warning'}, 'rules': [{'name': 'r', " BARE_BODY
     "}]}, " BODIES,
     "warning rule/r A;"},
    {"'checks': {'severity': {'rule': 'off', 'rule/r': 'note'}, 'rules': [{'name': 'q'}, {'name': 'r', " BARE_BODY
     "}]}, " BODIES,
     "note rule/r A;"},
    {"'checks': {'rules': [{'name': 'r', 'query': {'none': ['Parent', 'LocalTransform']}}]}, " CHAIN,
     "error rule/r D;"},
    {"'checks': {'rules': [{'name': 'r', 'query': {'all': ['Rigidbdy']}}]}, " BODIES,
     "error unknown-type ;"},
    {"'checks': {'rules': [{'name': 'r'}, {'name': 'r'}]}, " BODIES,
     "error duplicate-definition ;"},
};

START_TEST(finds_just_what_is_wrong) {
    write_json("s.json", format("{%s}", cases[_i].scene));
    ck_assert_str_eq(findings_of("s.json"), cases[_i].findings);
}
END_TEST

START_TEST(later_declarations_win_and_strict_comes_last) {
    write_json("base.json", "{'checks': {'severity': {'empty-scene': 'off'}}}");
    write_json("lax.json", "{'checks': {'severity': {'empty-scene': 'note'}}}");
    write_json("s.json",
               "{'include': ['base.json'], 'checks': {'severity': {'empty-scene': 'warning'}}}");
    ck_assert_str_eq(findings_of("s.json"), "warning empty-scene ;");
    ck_assert_str_eq(findings_of("s.json --strict"), "error empty-scene ;");
    ck_assert_str_eq(findings_of("s.json --strict --with lax.json"), "note empty-scene ;");
}
END_TEST

START_TEST(a_broken_rule_or_budget_stops_a_bake) {
    write_json("s.json", "{'checks': {'budgets': {'entities': 1}}, " CHAIN "}");
    ck_assert_int_eq(run("bake s.json").status, 1);
    ck_assert(!file_exists("s.bin"));
}
END_TEST

START_TEST(rules_see_baking_only_types) {
    ck_assert_str_eq(findings_of("$PROJECT/testdata/check/baking-only-rule.json"),
                     "error rule/no-todo B;");
    ck_assert_str_eq(findings_of("$PROJECT/testdata/check/baking-only-exemption.json"), "");
}
END_TEST

START_TEST(required_refuses_a_null_reference_from_edition_2) {
    assert_lacks(findings_of("$PROJECT/testdata/check/required-null.json"), "error ");
    ck_assert_str_eq(findings_of("$PROJECT/testdata/check/required-null.json --edition 2"),
                     "error missing-field B;");
}
END_TEST

static const char *complaints(const char *codes, const char *checks, const char *arguments) {
    write_json("s.json", format("{'checks': {%s}, 'objects': [{'name': 'A', 'usage': 1, "
                                "'components': {'Complaint': {'codes': [%s]}}}]}",
                                checks, codes));
    return findings_of(
        format("s.json --plugin '%s' %s", build_path("plugins/codes.so"), arguments));
}

START_TEST(a_plugins_codes_have_their_own_severities_and_baseline_entries) {
    ck_assert_str_eq(complaints("'slow', 'far'", "'severity': {'plugin/far': 'error'}", ""),
                     "warning plugin/slow A;error plugin/far A;note plugin/remark A;");
    complaints("'slow'", "", "--write-baseline known.json");
    run_ok(VALIDATE("baseline") "known.json");
    ck_assert_str_eq(complaints("'far'", "", "--baseline known.json"),
                     "warning plugin/far A;note stale-baseline A;");
    assert_contains(complaints("'two words'", "", ""), "error plugin-misuse");
}
END_TEST

SUITE(findings) {
    tcase_add_test(tests, rules_see_baking_only_types);
    tcase_add_test(tests, required_refuses_a_null_reference_from_edition_2);
    tcase_add_test(tests, a_plugins_codes_have_their_own_severities_and_baseline_entries);
    tcase_add_loop_test(tests, finds_just_what_is_wrong, 0, COUNT_OF(cases));
    tcase_add_test(tests, later_declarations_win_and_strict_comes_last);
    tcase_add_test(tests, a_broken_rule_or_budget_stops_a_bake);
}
