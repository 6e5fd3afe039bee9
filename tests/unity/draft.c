// What a drafted baker makes of a scene, against what its C# would make.
#include "unity/files.h"

#define FLAG "TransformUsageFlags."
#define OWN "var e = GetEntity(" FLAG "None); "
#define BALL "@Assets\\/Ball.prefab"

// The script Gate is on the object Gate, whose child is Arm. Post stands beside it.
static void write_project(const char *bake, const char *more) {
    write_file(
        "Assets/Gate.cs",
        format(
            "using Unity.Entities; using Game.Data;\n"
            "namespace Game.Data {\n"
            "  public enum Mode : byte { Off, Slow = 4, Fast }\n"
            "  [Serializable] public struct Tuning { public float gain; public Vector2 range; }\n"
            "  public struct Out : IComponentData { public float f; public int i; public uint u; public bool b; public float3 v; public float4 c;\n"
            "    public Entity e; public FixedString64Bytes s; public Tuning t; public Random r; public int2 cell;\n"
            "    public Out(float scale) { this = default; f = scale * 2; }\n"
            "    public void Grow(int by) { i += by; } }\n"
            "  public struct Link : IBufferElementData { public Entity to; public float weight;\n"
            "    public static implicit operator Link(Entity e) => new Link { to = e, weight = 1 }; }\n"
            "  public struct Tag : IComponentData { }\n"
            "  public struct Stop : IBufferElementData { public Entity at; }\n"
            "  [BakingType] public struct Scratch : IComponentData { public int n; }\n"
            "}\n"
            "public class Gate : MonoBehaviour {\n"
            "  const float Limit = 2.5f;\n"
            "  public float speed = 9, added = 7, zero, huge; public int count, mask; public bool on, off; public Mode mode;\n"
            "  [FormerlySerializedAs(\"title\")] public string label;\n"
            "  public Vector3 offset; public Color colour; public Tuning tuning; public TransformUsageFlags flags;\n"
            "  public GameObject ball, post, nothing, model; public List<Transform> stops; public float[] weights;\n"
            "  public float Half => speed / 2;\n"
            "  [field: SerializeField] public GameObject Auto { get; private set; }\n"
            "  class Baker : Baker<Gate> { public override void Bake(Gate a) { %s } }\n"
            "}\n%s",
            bake, more));
    asset("Ball.prefab", object(1, "Ball", 0, ""));
    meta("Tree.fbx", "");
    write_file("Assets/Tree.fbx", "");
    asset(
        "Level.unity", object(10, "Gate", 0, "  m_LocalPosition: {x: 1, y: 2, z: 3}\n"),
        object(20, "Arm", 11, ""), component(82, 22, 20, "AudioSource", ""),
        object(30, "Post", 0, ""),
        script(
            12, 10, "Gate",
            format(
                "  <Auto>k__BackingField: {fileID: 30}\n  speed: 3\n  zero: 0\n  huge: Infinity\n  count: 10000000\n  mask: -1\n  on: 1\n  off: 0\n  mode: 5\n  title: 12\n  flags: 1\n"
                "  offset: {x: 1, y: 0, z: -1}\n  colour: {r: 1, g: 0.5, b: 0, a: 1}\n  tuning:\n    gain: 4\n    range: {x: 5, y: 6}\n"
                "  ball: %s\n  post: {fileID: 30}\n  nothing: {fileID: 0}\n  model: %s\n  stops:\n  - {fileID: 21}\n  - {fileID: 0}\n  - {fileID: 31}\n  weights:\n  - 1\n  - 0.5\n",
                link_to(1, "Ball.prefab"), link_to(MODEL_OBJECT, "Tree.fbx"))));
    run_ok("bake init");
}

// `doubt` is null for a baker that must be drafted whole.
static void assert_doubt(const char *doubt) {
    const char *unsure = json_text(parse_json(read_file("bakers.json", NULL)), "bakers/0/_unsure");
    assert_contains(unsure, doubt ? doubt : "absent");
}

#define SET(values) OWN "AddComponent(e, new Out { " values " });"

static const struct {
    const char *bake, *field, *value, *doubt;
} values[] = {
    {SET("f = a.speed"), "Out/f", "3", NULL},
    {SET("f = a.added"), "Out/f", "7", NULL},
    {SET("f = a.added + a.Half * -Limit"), "Out/f", "3.25", NULL},
    {SET("f = math.clamp(a.speed, 0f, .5e1f - 3)"), "Out/f", "2", NULL},
    {SET("f = math.radians(a.speed * 60) / Mathf.PI"), "Out/f", "1", NULL},
    {SET("b = 1f / a.zero > 1e30f && a.huge > 0"), "Out/b", "true", NULL},
    {SET("f = math.min(a.huge * 2, 8)"), "Out/f", "8", NULL},
    {SET("f = a.zero / a.zero"), "Out/f", "0", NULL},
    {SET("i = a.count / -3000000"), "Out/i", "-3", NULL},
    {SET("i = (int)(a.speed * 0.9f) + 0x10 + (1 << 2)"), "Out/i", "22", NULL},
    {SET("u = (uint)a.mask"), "Out/u", "4294967295", NULL},
    {SET("b = a.count > 5 && !a.off"), "Out/b", "true", NULL},
    {SET("i = a.mode == Mode.Fast ? a.stops.Count : -1"), "Out/i", "3", NULL},
    {SET("v = a.offset * 2 + new float3(1, a.tuning.range.yx)"), "Out/v", "[3,6,3]", NULL},
    {SET("v = a.transform.position"), "Out/v", "[1,2,3]", NULL},
    {SET("c = (Vector4)a.colour"), "Out/c", "[1,0.5,0,1]", NULL},
    {SET("cell = (int2)a.tuning.range"), "Out/cell", "[5,6]", NULL},
    {SET("s = a.label"), "Out/s", "'12'", NULL},
    {SET("s = \"a b\""), "Out/s", "'a b'", NULL},
    {SET("t = a.tuning"), "Out/t/range", "[5,6]", NULL},
    {SET("e = e"), "Out/e", "'Gate'", NULL},
    {SET("e = a.post == null ? Entity.Null : GetEntity(a.post, " FLAG "None)"), "Out/e", "'Post'",
     NULL},
    {SET("e = GetEntity(a.on ? a.nothing : a.post, " FLAG "None)"), "Out/e", "null", NULL},
    {SET("e = GetEntity(a.model, " FLAG "Dynamic)"), "Out/e", "null", NULL},
    {OWN
     "var o = new Out(a.speed); o.Grow(2); if (a.off) o.Grow(1); o.t.gain = o.f + o.i; AddComponent(e, o);",
     "Out/t/gain", "8", NULL},
    {OWN
     "int n; switch (a.mode) { case Mode.Off: case Mode.Slow: n = 1; break; default: n = 3; break; case Mode.Fast: { n = 2; break; } }"
     "AddComponent(e, new Out { i = n });",
     "Out/i", "2", NULL},
    {OWN
     "AddComponent<Out>(e); if (a.on) SetComponent(e, new Out { i = 4 }); if (a.off) SetComponent(e, new Out { i = 5 });",
     "Out/i", "4", NULL},
    {OWN "if (a.on) AddComponent<Tag>(e); else AddComponent<Out>(e);", "Tag", "{}", NULL},
    {OWN "if (a.on) AddComponent<Tag>(e); else AddComponent<Out>(e);", "Out", "absent", NULL},
    {OWN "if (GetComponent<AudioSource>() == null) return; AddComponent<Tag>(e);", "Tag", "absent",
     NULL},
    {OWN "if (GetComponentInChildren<AudioSource>()) AddComponent<Tag>(e);", "Tag", "{}", NULL},
    {OWN "Helpers.Fill(out var o, a.speed); this.Put(e, o);", "Out/f", "4", NULL},
    {OWN "AddComponent(e, new Scratch { n = 1 });", "Scratch", "absent", NULL},
    {OWN
     "var links = AddBuffer<Link>(e); foreach (var stop in a.stops) { if (stop == null) continue; links.Add(GetEntity(stop, " FLAG
     "None)); }",
     "Link/items/1/to", "'Post'", NULL},
    {OWN
     "var links = AddBuffer<Link>(e); links.Length = a.weights.Length; for (int i = 0; i < a.weights.Length; i++) links[i] = new Link { weight = a.weights[i] * 4 };",
     "Link/items/1/weight", "2", NULL},
    {OWN
     "AppendToBuffer(e, new Link { weight = 1 }); AppendToBuffer(e, new Link { weight = a.speed });",
     "Link/items/1/weight", "3", NULL},
    {OWN
     "var all = AddBuffer<Stop>(e).Reinterpret<Entity>(); for (var i = 0; i != a.stops.Count; ++i) all.Add(GetEntity(a.stops[i], 0));",
     "Stop/items", "[{'at':'Gate/Arm'},{'at':null},{'at':'Post'}]", NULL},
    // What cannot be followed is left at zero, or left out.
    {SET("f = Random.Range(1, 2), i = 3"), "Out/i", "3", "a value could not be followed: Out.f"},
    {SET("r = new Random(1)"), "Out/r", "absent", "not plain data: Out.r"},
    {OWN "int n = 1; foreach (var w in a.weights) n += 1; AddComponent(e, new Out { i = n });",
     "Out/i", "0", "Out.i"},
    {OWN "int n = 1; a.stops.ForEach(s => n++); AddComponent(e, new Out { i = n });", "Out/i", "0",
     "Out.i"},
    {OWN "var o = new Out { i = 1 }; Elsewhere.Change(ref o); AddComponent(e, o);", "Out/i", "0",
     "a value"},
    {OWN "if (IsStatic()) AddComponent<Tag>(e);", "Tag", "absent", "condition"},
    {OWN
     "var links = AddBuffer<Link>(e); foreach (var w in a.weights) { links.Add(new Link { weight = w }); if (w > 0) break; }",
     "Link/items", "[]", "buffer"},
    {OWN "AddComponent<Tag>(e); SetComponentEnabled<Tag>(e, false);", "Tag", "{}",
     "switches a component off"},
    {OWN "AddComponent(e, new PhysicsVelocity());", "PhysicsVelocity", "absent", "PhysicsVelocity"},
    {SET("i = Helpers.Endless(1)"), "Out/i", "0", "could not be followed"},
};

START_TEST(carries_values) {
    write_project(
        values[_i].bake,
        "static class Helpers { public static void Fill(out Out o, float f) { o = new() { f = f + 1 }; }\n"
        "  public static int Endless(int n) => Endless(n) + Endless(n);\n"
        "  public static void Put<T>(this IBaker baker, Entity e, in T value) where T : unmanaged => baker.AddComponent<T>(e, value); }");
    outcomes_of("Assets/Level.unity", "");
    assert_json(components_of("Gate"), values[_i].field, values[_i].value);
    assert_doubt(values[_i].doubt);
}
END_TEST

static const struct {
    const char *bake, *gate, *arm, *rest, *doubt;
} requests[] = {
    {"", "stripped", "stripped", "Post:stripped", NULL},
    {SET("e = GetEntity(a.ball, " FLAG "None)"), "no-transform", "stripped",
     "Post:stripped " BALL ":root", NULL},
    {SET("e = GetEntity(a.post, " FLAG "Dynamic)"), "no-transform", "stripped", "Post:root", NULL},
    {"RegisterPrefabForBaking(a.ball);", "stripped", "stripped", "Post:stripped " BALL ":root",
     NULL},
    {"foreach (var stop in a.stops) GetEntity(stop, " FLAG "Renderable);", "stripped", "immobile",
     "Post:immobile", NULL},
    {"foreach (Transform child in a.transform) GetEntity(child, " FLAG "Dynamic);", "stripped",
     "root", "Post:stripped", NULL},
    {"foreach (var t in GetComponentsInChildren<Transform>()) GetEntity(t.gameObject, " FLAG
     "Dynamic);",
     "root", "child", "Post:stripped", NULL},
    {"GetEntity(a.transform.GetChild(0), " FLAG "None);", "stripped", "no-transform",
     "Post:stripped", NULL},
    {"GetEntity(a.stops[a.count - 9999998], " FLAG "None);", "stripped", "stripped",
     "Post:no-transform", NULL},
    {"GetEntity(a.nothing ?? a.Auto, " FLAG "None);", "stripped", "stripped", "Post:no-transform",
     NULL},
    {"GetEntity(a.stops[Pick()], " FLAG "None);", "stripped", "no-transform", "Post:no-transform",
     "condition"},
    {"foreach (var s in a.stops.Where(s => s).ToArray()) GetEntity(s, " FLAG "None);", "stripped",
     "no-transform", "Post:no-transform", "condition"},
    {"GetEntity(a.flags);", "immobile", "stripped", "Post:stripped", NULL},
    {"GetEntity(a.on ? " FLAG "ManualOverride : " FLAG "Dynamic);", "manual", "stripped",
     "Post:stripped", NULL},
    {"var f = " FLAG "Renderable; if (a.off) f |= " FLAG "Dynamic; GetEntity(f);", "immobile",
     "stripped", "Post:stripped", NULL},
    {"if (a.nothing == null) { Debug.LogError($\"{a}\"); return; } GetEntity(" FLAG "Dynamic);",
     "stripped", "stripped", "Post:stripped", NULL},
    {"\n#if UNITY_EDITOR\nGetEntity(" FLAG "None);\n#else\nGetEntity(" FLAG "Dynamic); }\n#endif\n",
     "no-transform", "stripped", "Post:stripped", NULL},
    {"if (a.on) AddComponent<Tag>(CreateAdditionalEntity(" FLAG "Renderable, false, \"Dust\"));",
     "stripped", "stripped", "Gate/+Dust:immobile Post:stripped", NULL},
    {"if (IsStatic()) GetEntity(a.post, " FLAG "Dynamic);", "stripped", "stripped", "Post:root",
     "condition"},
    {"KinematicCharacterUtilities.BakeCharacter(this, a, null);", "root", "stripped",
     "Post:stripped", "BakeCharacter"},
    {"foreach (var w in a.weights) CreateAdditionalEntity(" FLAG "None);", "stripped", "stripped",
     "Post:stripped", "entities"},
};

START_TEST(makes_requests) {
    write_project(requests[_i].bake, "");
    ck_assert_str_eq(
        outcomes_of("Assets/Level.unity", ""),
        format("Gate:%s Gate/Arm:%s %s", requests[_i].gate, requests[_i].arm, requests[_i].rest));
    assert_doubt(requests[_i].doubt);
}
END_TEST

START_TEST(a_value_of_a_former_type_is_passed_over) {
    write_project(SET("v = a.offset, i = a.mask, f = a.speed"), "");
    run_ok("sed -i 's/offset: .*/offset: {x: 1, y: 2}/; s/mask: -1/mask: 0.5/' Assets/Level.unity");
    outcomes_of("Assets/Level.unity", "");
    assert_contains(findings_of("Assets/Level.unity"), "warning stale-field Gate;");
    assert_json(components_of("Gate"), "Out/v", "[0,0,0]");
    assert_json(components_of("Gate"), "Out/f", "3");
}
END_TEST

START_TEST(a_field_that_two_bakers_fill_asks_only_what_both_do) {
    write_project(SET("e = GetEntity(a.post, " FLAG "Renderable)"),
                  "class Other : MonoBehaviour { public GameObject x; }\n"
                  "class OtherBaker : Baker<Other> { void Bake(Other a) { " SET(
                      "e = GetEntity(a.x, " FLAG "Dynamic)") " } }");
    assert_contains(outcomes_of("Assets/Level.unity", ""), "Post:immobile");
    assert_json(parse_json(read_file("bakers.json", NULL)), "bakers/1/requests",
                "[{'from':'x','usage':['Dynamic']}]");
}
END_TEST

START_TEST(a_copied_field_is_a_from_and_a_reference_has_its_usage) {
    write_project(SET("f = a.speed, i = a.count + 1, e = GetEntity(a.ball, " FLAG "Dynamic)"), "");
    const cJSON *draft = parse_json(read_file("bakers.json", NULL));
    assert_json(
        draft, "bakers/0/add/Out",
        "{'f':{'from':'speed','default':9},'i':{'expr':'(data.count or 0) + 1'},'e':{'from':'ball'},'cell':[0,0]}");
    assert_json(draft, "bakers/0/script", format("'%s'", guid("Gate.cs")));
    assert_json(draft, "bakers/0/requests", "absent");
    assert_json(draft, "types/Out/fields/e", "{'type':'entity','usage':['Dynamic']}");
    run_ok(VALIDATE("scene") "bakers.json && bake header Assets/Level.unity -o game.h");
}
END_TEST

START_TEST(a_type_takes_no_name_that_is_in_use) {
    write_json("game.json", "{'types': {'Tag': {'fields': {'n': 'u8'}}}}");
    write_project(OWN
                  "AddComponent<Tag>(e); AddComponent<Ecs.Motion>(e); AddComponent<Ecs.Gate>(e);",
                  "namespace Ecs { struct Motion { } struct Gate { } }");
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", ""),
                     "Gate:no-transform Gate/Arm:stripped Post:stripped");
    assert_json(components_of("Gate"), "", "{'Ecs_Gate':{},'Ecs_Motion':{},'Game_Data_Tag':{}}");
}
END_TEST

static const struct {
    const char *folder, *scene, *outcomes;
} cases[] = {
    {"same-name", "Assets/A/A.unity", "Config:no-transform"},
    {"baking-only-entity", "Assets/S.unity", "Shape:root"},
    {"markers", "Assets/Bakers.unity", "Orc:root Path:no-transform Path/+Additional:baking-only"},
};

START_TEST(follows_guids_derived_types_and_baking_only_entities) {
    run_ok("cp -R \"$PROJECT/testdata/import/%s/.\" . && bake import --bakers . -o draft.json",
           cases[_i].folder);
    ck_assert_str_eq(outcomes_of(cases[_i].scene, "--with draft.json"), cases[_i].outcomes);
    run_ok("rm draft.json imported.json && bake init");
    ck_assert_str_eq(outcomes_of(cases[_i].scene, ""), cases[_i].outcomes);
}
END_TEST

START_TEST(scripts_of_one_name_may_share_an_object) {
    const char *code =
        "namespace %s { struct %sTag { } class Mark : MonoBehaviour { class B : Baker<Mark> { void Bake(Mark a) { " OWN
        "AddComponent<%sTag>(e); } } } }";
    write_file("Assets/A/Mark.cs", format(code, "A", "A", "A"));
    write_file("Assets/B/Mark.cs", format(code, "B", "B", "B"));
    asset("Level.unity", object(10, "Gate", 0, ""), script(12, 10, "A/Mark", ""),
          script(13, 10, "B/Mark", ""));
    run_ok("bake init");
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", "--strict"), "Gate:no-transform");
    assert_json(components_of("Gate"), "", "{'ATag':{},'BTag':{}}");
}
END_TEST

START_TEST(follows_base_classes_of_any_name) {
    write_file(
        "Assets/Door.cs",
        "class Door : MonoBehaviour { }\n"
        "abstract class Maker<T, U> : Baker<T> where T : Component { protected abstract TransformUsageFlags Flags { get; }\n"
        "  public override void Bake(T a) { AddComponent<U>(GetEntity(Flags)); More(); } protected virtual void More() { } }\n"
        "struct Open { } class DoorMaker : Maker<Door, Open> { protected override TransformUsageFlags Flags => " FLAG
        "Renderable;\n"
        "  protected override void More() { base.More(); CreateAdditionalEntity(" FLAG
        "None); } }");
    asset("Level.unity", object(10, "Gate", 0, ""), script(12, 10, "Door", ""));
    assert_contains(run_ok("bake init").out, "1 baker.");
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", ""),
                     "Gate:immobile Gate/+Additional:no-transform");
    assert_json(components_of("Gate"), "Open", "{}");
}
END_TEST

START_TEST(reads_only_what_unity_compiles_and_no_profile_has) {
    const char *code = "class %s : Baker<Door> { void Bake(Door a) { GetEntity(" FLAG "None); } }";
    write_file("Assets/Samples~/A.cs", format(code, "Hidden"));
    write_file("Library/PackageCache/com.unity.physics@1.4/B.cs", format(code, "Modelled"));
    write_file("Library/PackageCache/com.studio.doors@1.0/C.cs", format(code, "Cached"));
    write_file("Library/PackageCache/com.studio.menus@1.0/D.cs", "class Menu { }");
    write_file("Assets/E.cs",
               format("\xEF\xBB\xBF// caf\xE9\r\n[DisableAutoCreation] %s", format(code, "Off")));
    Result result = run_ok("bake import --bakers .");
    assert_contains(result.err, "found 1 baker in 2 C# files");
    assert_json(parse_json(result.out), "bakers/0/name", "'Cached'");
}
END_TEST

START_TEST(a_merge_conflict_in_a_script_stops_init) {
    asset("Level.unity", object(10, "Gate", 0, ""));
    write_file("Assets/A.cs", "class A {\n<<<<<<< ours\n}\n=======\n}\n>>>>>>> theirs\n");
    Result result = run("bake init");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "A.cs:2:1: error");
    ck_assert(!file_exists("bake.json") && !file_exists("bakers.json"));
}
END_TEST

START_TEST(init_keeps_the_bakers_that_a_project_has) {
    write_json("bakers.json",
               "{'bakers': [{'name': 'mine', 'authoring': 'Gate', 'usage': 'Dynamic'}]}");
    write_project(OWN, "");
    assert_contains(read_file("bakers.json", NULL), "mine");
    assert_json(parse_json(read_file("bake.json", NULL)), "include", "['bakers.json']");
    run_ok("rm bake.json && mv bakers.json game.json && bake init");
    assert_json(parse_json(read_file("bakers.json", NULL)), "bakers", "[]");
}
END_TEST

SUITE(unity_draft) {
    tcase_add_loop_test(tests, carries_values, 0, COUNT_OF(values));
    tcase_add_loop_test(tests, makes_requests, 0, COUNT_OF(requests));
    tcase_add_test(tests, a_value_of_a_former_type_is_passed_over);
    tcase_add_test(tests, a_field_that_two_bakers_fill_asks_only_what_both_do);
    tcase_add_test(tests, a_copied_field_is_a_from_and_a_reference_has_its_usage);
    tcase_add_test(tests, a_type_takes_no_name_that_is_in_use);
    tcase_add_loop_test(tests, follows_guids_derived_types_and_baking_only_entities, 0,
                        COUNT_OF(cases));
    tcase_add_test(tests, scripts_of_one_name_may_share_an_object);
    tcase_add_test(tests, follows_base_classes_of_any_name);
    tcase_add_test(tests, reads_only_what_unity_compiles_and_no_profile_has);
    tcase_add_test(tests, a_merge_conflict_in_a_script_stops_init);
    tcase_add_test(tests, init_keeps_the_bakers_that_a_project_has);
}
