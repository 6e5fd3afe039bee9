// The example scene, through the real program.
#include "support/support.h"

START_TEST(bakes_to_a_blob_and_a_report) {
    run_ok("bake $PROJECT/testdata/harbour.json -o harbour.bin");
    const cJSON *objects = json_at(parse_json(read_file("harbour.report.json", NULL)), "objects");
    ck_assert_str_eq(json_text(find_by_path(objects, "Town"), "outcome"), "'stripped'");
    ck_assert_str_eq(json_text(find_by_path(objects, "Ship/Cabin"), "reason"), "'promoted'");

    const cJSON *entities =
        json_at(parse_json(run_ok("bake inspect harbour.bin --format json").out), "entities");
    ck_assert_str_eq(
        json_text(find_by_path(entities, "Town/Building/Window"), "components/LocalToWorld/value"),
        "[1,0,0,0,0,1,0,0,0,0,1,0,-48,5,10,1]");
    ck_assert_str_eq(json_text(find_by_path(entities, "Ship/Helicopter"), "components/Gun"),
                     "{'bullet':'@Bullet','ammo':90}");
    ck_assert_str_eq(
        json_text(find_by_path(entities, "Ship/Helicopter/Rotor"), "components/Spinning"), "{}");
}
END_TEST

SUITE(harbour) {
    tcase_add_test(tests, bakes_to_a_blob_and_a_report);
}
