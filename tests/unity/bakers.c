// bake import --bakers
#include "unity/files.h"

#define FLAG "TransformUsageFlags."

static const struct {
    const char *bake, *usage, *doubt;
} bodies[] = {
    {"var e = GetEntity(" FLAG "Dynamic | " FLAG "WorldSpace);", "['Dynamic','WorldSpace']", NULL},
    {"GetEntity(a.gameObject, flags: " FLAG "Renderable);", "['Renderable']", NULL},
    {"GetEntity(a, " FLAG "None); AddTransformUsageFlags(" FLAG "ManualOverride);",
     "['ManualOverride']", NULL},
    {"GetEntity();", "['Dynamic']", NULL},
    {"// GetEntity(" FLAG
     "Dynamic);\n/* } */ Log(\"}\\\" if\", '}', @\"\\\", $\"{F(\"}\")}\", \"\"\" \" } \"\"\");"
     "GetEntity(" FLAG "Renderable);",
     "['Renderable']", NULL},
    {"if (a.on) { Log(); } GetEntity(" FLAG "Dynamic); if (a.on) GetEntity(" FLAG "Dynamic);",
     "['Dynamic']", NULL},
    {"if (a.on) { GetEntity(" FLAG "Dynamic); }", "['Dynamic']", "condition"},
    {"if (a.off) return; GetEntity(" FLAG "Dynamic);", "['Dynamic']", "condition"},
    {"GetEntity(a.on ? " FLAG "Dynamic : " FLAG "ManualOverride);", "['Dynamic']", "condition"},
    {"\n#if SERVER\nGetEntity(" FLAG "Dynamic);\n#endif\n", "['Dynamic']", "condition"},
    {"var f = " FLAG "Renderable; f |= " FLAG "WorldSpace; GetEntity(f);",
     "['Renderable','WorldSpace']", NULL},
    {"var f = Choose(); f |= " FLAG "WorldSpace; GetEntity(f);", "['WorldSpace']", "variable"},
    {"GetEntity(" FLAG "Renderable); GetEntity(a.target, " FLAG "Dynamic);", "['Renderable']",
     "other objects"},
    {"Helper.Bake(this, a);", "['None']", "no request"},
};

START_TEST(reads_requests) {
    write_file("Assets/Door.cs",
               format("namespace Game { class DoorBaker : Unity.Entities.Baker<Game.Door> {\n"
                      "public override void Bake(Door a) { %s } } }",
                      bodies[_i].bake));
    Result result = run_ok("bake import --bakers .");
    cJSON *baker = json_at(parse_json(result.out), "bakers/0");
    assert_json(baker, "authoring", "'Door'");
    assert_json(baker, "usage", bodies[_i].usage);
    assert_contains(json_text(baker, "_unsure"), bodies[_i].doubt ? bodies[_i].doubt : "absent");
    assert_contains(result.err, bodies[_i].doubt ? "[unsure-baker]" : "unsure of 0");
    assert_contains(result.err, "text scan");
}
END_TEST

START_TEST(its_output_bakes) {
    const char *source =
        "class Door { class Baker : Baker<Door> { void Bake(Door a) {\n"
        "GetEntity(" FLAG "Dynamic); CreateAdditionalEntity(" FLAG "Renderable, false); } } }\n"
        "abstract class Base<T> : Baker<T> where T : class { }\n"
        "class Late : SmartBaker<Lamp, Item> { } class Open : Baker<Cut> { void Bake(";
    write_file("Assets/A.cs", source);
    write_file("Assets/B.cs", source);
    write_file("Library/Bee/C.cs", source);
    asset("Level.unity", object(10, "Gate", 0, ""), script(12, 10, "Door", ""));
    assert_contains(run_ok("bake import --bakers . -o game.json").err, "found 6 bakers");
    cJSON *bakers = json_at(parse_json(read_file("game.json", NULL)), "bakers");
    ck_assert_int_eq(cJSON_GetArraySize(bakers), 6);
    assert_json(bakers, "0/name", "'Door.Baker'");
    assert_json(bakers, "1/name", "'Late'");
    assert_contains(json_text(bakers, "1/_unsure"), "base class");
    assert_json(bakers, "3/name", "'Door.Baker#2'");
    assert_contains(run_ok("bake Assets/Level.unity --with game.json --strict").out, "3 entities");
}
END_TEST

START_TEST(refuses_wrong_usage) {
    write_file("Plain.cs", "class Plain { }");
    write_file("Empty.cs", "");
    ck_assert_int_eq(run("bake import").status, 2);
    ck_assert_int_eq(run("bake import Level.unity --bakers .").status, 2);
    ck_assert_int_eq(run("bake import --bakers . -o Plain.cs").status, 2);
    ck_assert_int_eq(run("bake import --bakers absent").status, 3);
    assert_json(parse_json(run_ok("bake import --bakers .").out), "bakers", "[]");
}
END_TEST

SUITE(unity_bakers) {
    tcase_add_loop_test(tests, reads_requests, 0, COUNT_OF(bodies));
    tcase_add_test(tests, its_output_bakes);
    tcase_add_test(tests, refuses_wrong_usage);
}
