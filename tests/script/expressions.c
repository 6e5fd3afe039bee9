// What expressions see and give, in bakers, systems and rules. Lua's text is written [[like this]].
#include "support/examples.h"

#define TYPES                                                                                         \
    "'types': {'Tag': {}, 'Leg': {'fields': {'km': 'f32', 'to': 'entity'}},"                          \
    " 'Calc': {'fields': {'expr': 'string'}},"                                                        \
    " 'Out': {'fields': {'n': {'type': 'f32', 'default': 3, 'max': 1000}, 'i': 'u8', 'big': 'u64',"   \
    "  's': 'string', 'on': 'bool', 'v': {'type': 'vec3', 'default': [1, 1, 1]}, 'q': 'quat',"        \
    "  'to': {'type': 'entity', 'usage': 'Dynamic'}, 'key': 'key', 'all': 'entity[]',"                \
    "  'list': 'i32[]', 'legs': 'Leg[]', 'mode': {'enum': ['walk', 'fly']}}},"                        \
    " 'In': {'usage': 1, 'fields': {'f': {'type': 'f32', 'default': 0.1}, 'on': 'bool', 'v': 'vec3'," \
    "  'to': 'entity', 'key': 'key', 'mode': {'enum': ['walk', 'fly']}, 'list': 'i32[]', 'big': 'u64'}}},"

#define SET(field, lua) "'" field "': {'expr': '" lua "'}"
#define BAKER_OF(authoring, keys) \
    "{" TYPES "'bakers': [{'name': 'B', 'authoring': '" authoring "', " keys "}],"
#define BAKER(fields) BAKER_OF("X", "'add': {'Out': {" fields "}}")
#define SYSTEM(query, fields) \
    "{" TYPES "'systems': [{'name': 'S', 'query': {" query "}, 'add': {'Out': {" fields "}}}],"
#define RULE(keys) "{" TYPES "'checks': {'rules': [{'name': 'r', " keys "}]},"
#define OBJECTS(list) "'objects': [" list "]}"
#define X(name, fields) "{'name': '" name "', 'components': {'X': " fields "}},"
#define IN(name, fields) "{'name': '" name "', 'components': {'In': " fields "}},"

static const Example in_bakers[] = {
    {"numbers, text and booleans",
     BAKER(SET("n", "data.r * data.r") "," SET("s", "data.s:upper() .. data.r") "," SET(
         "on", "data.r > 2") "," SET("mode", "[[fly]]") "," SET("i", "data.r / 3"))
         OBJECTS(X("A", "{'r': 3, 's': 'a'}")),
     .facts = {{"A", "Out/n", "9"},
               {"A", "Out/s", "'A3'"},
               {"A", "Out/on", "true"},
               {"A", "Out/mode", "'fly'"},
               {"A", "Out/i", "1"}}},
    {"nil keeps a default, in a vector too, and leaves an item out",
     BAKER(SET("n", "data.r") ", 'v': [{'expr': 'data.r'}, {'expr': '5'}, 0],"
                              " 'list': [{'expr': 'nil'}, {'expr': '2'}]") OBJECTS(X("A", "{}")),
     .facts = {{"A", "Out/n", "3"}, {"A", "Out/v", "[1,5,0]"}, {"A", "Out/list", "[2]"}}},
    {"a vector, however it is spelled",
     BAKER(SET("v", "-data.v * 2 + vec(1, 0, data.v.y) / {1, 1, 2}") "," SET(
         "on", "data.v == vec(1, 2, 3)"))
         OBJECTS(X("A", "{'v': [1, 2, 3]}") X("B", "{'v': {'x': 1, 'Y': 2, 'z': 3}}")),
     .facts = {{"A", "Out/v", "[-1,-4,-5]"},
               {"B", "Out/v", "[-1,-4,-5]"},
               {"A", "Out/on", "true"},
               {"B", "Out/on", "true"}}},
    {"a whole component, with records and an empty list",
     BAKER_OF("X", "'add': {'Out': {'expr': '{legs = {{km = 2, to = self}, {}}, list = {}}'}}")
         OBJECTS(X("A", "{}")),
     .facts = {{"A", "Out/legs", "[{'km':2,'to':'A'},{'km':0,'to':null}]"},
               {"A", "Out/list", "[]"}}},
    {"a list may be sorted, which changes a copy",
     BAKER(SET("list", "(function(l) table.sort(l); l[#l + 1] = data.l[1]; return l end)(data.l)"))
         OBJECTS(X("A", "{'l': [3, 1, 2]}")),
     .facts = {{"A", "Out/list", "[1,2,3,3]"}}},
    {"an integer that Lua has no number for loses nothing",
     BAKER(SET("big", "data.b") "," SET("s", "data.b"))
         OBJECTS(X("A", "{'b': 18446744073709551557}")),
     .facts = {{"A", "Out/s", "'18446744073709551557'"}}},
    {"an object or a reference fills an entity field, and requests its target",
     BAKER(SET("to", "self.parent") "," SET("all", "{self.children[1], [[#z]], find([[#z]])}"))
         OBJECTS("{'name': 'P', 'children': [{'name': 'A', 'components': {'X': {}},"
                 " 'children': [{'name': 'a/b'}]}]}, {'name': 'Z', 'id': 'z'}"),
     .facts = {{"P/A", "Out/to", "'P'"},
               {"P/A", "Out/all", "['P/A/a\\\\/b','Z','Z']"},
               {"P", "outcome", "root"}}},
    {"names and poses",
     BAKER(SET(
         "s",
         "table.concat({self.name, self.path, self.id, tostring(self.parent.id),"
         " tostring(self.scale), tostring(self.forward), tostring(self.outcome)}, [[ ]])") "," SET("v",
                                                                                                   "self.position + self.rotation * vec(0, 0, 1)"))
         OBJECTS("{'name': 'P', 'position': [1, 0, 0], 'euler': [0, 90, 0], 'scale': 2, 'children':"
                 " [{'name': 'A', 'id': 'a', 'position': [0, 0, 3], 'components': {'X': {}}}]}"),
     .facts = {{"P/A", "Out/s", "'A P/A a nil (2, 2, 2) (1, 0, 0) nil'"},
               {"P/A", "Out/v", "[8,0,0]"}}},
    {"objects with the same component each get their own answer",
     "{'prefabs': {'P': {'components': {'X': {}}}}," TYPES
     "'bakers': [{'name': 'B', 'authoring': 'X', 'add': {'Out': {" SET(
         "s",
         "self.name") "}}}]," OBJECTS("{'prefab': 'P', 'name': 'A'}, {'prefab': 'P', 'name': 'B'}"),
     .facts = {{"A", "Out/s", "'A'"}, {"B", "Out/s", "'B'"}}},
    {"a type of the component's name says how its fields read",
     BAKER_OF("In", "'add': {'Out': {" SET(
                        "s", "table.concat({data.mode, tostring(data.on), data.to.name, data.f,"
                             " data.v.z, tostring(data.list)}, [[ ]])") "}}")
         OBJECTS(IN("A", "{'mode': 1, 'on': 0, 'to': 'A', 'v': [0, 0, '2']}")),
     .facts = {{"A", "Out/s", "'fly false A 0.1 2.0 nil'"}}},
    {"other components, one of them repeated",
     BAKER(SET("n", "#self.Light + self:get([[Light]])[2].range + (self.Tag and 100 or 0)"))
         OBJECTS("{'name': 'A', 'components': {'X': {}, 'Light': [{}, {'range': 7}]}}"),
     .facts = {{"A", "Out/n", "9"}}},
    {"a condition, which spares the rest from being evaluated or reported as unused",
     BAKER_OF("X", "'if': 'data.on', 'add': {'Out': {" SET("n", "1 // data.r") "}}")
         OBJECTS(X("A", "{'on': true, 'r': 1}") X("B", "{'on': false, 'r': 0}")),
     .facts = {{"A", "Out/n", "1"}, {"B", "outcome", "stripped"}}},
    {"the target, and what it drops",
     "{'targets': {'server': {'drop': ['Tag']}}," TYPES
     "'bakers': [{'name': 'B', 'authoring': 'X', 'add': {'Out': {" SET(
         "s",
         "target .. #self.children") "}}}]," OBJECTS("{'name': 'A', 'components': {'X': {}}, "
                                                     "'children': [{}, {'components': {'Tag': {}}}]}"),
     .target = "server", .facts = {{"A", "Out/s", "'server1'"}}},
    {"a field is used if it is read or named, and not otherwise",
     BAKER(SET("n", "(data.on and data.a or data.b.c) + self.X.d + data[ [[e]] ]"))
         OBJECTS(X("A", "{'on': true, 'a': 1, 'b': {'c': 2}, 'd': 3, 'e': 4, 'spare': 5}")),
     .facts = {{"A", "Out/n", "8"}}, .diagnostics = "unused-field in A", .says = "X.spare"},
    {"a field may be called expr",
     BAKER_OF("X", "'add': {'Calc': {'expr': '1 +'}}") OBJECTS(X("A", "{}")),
     .facts = {{"A", "Calc/expr", "'1 +'"}}},
    {"functions, constants and classes from two files, which see data and self",
     BAKER(SET("n", "Box.new(2):area() + own()")) "'include': 'a.lua'," OBJECTS(X("A", "{'r': 1}")),
     .files = {{"a.lua", "#!/usr/bin/lua\nConfig = Config or {sizes = {5, 10}}"},
               {"b.lua",
                "local Base = {}; Base.__index = Base\n"
                "function Base:area() return self.side * Config.sizes[#Config.sizes] end\n"
                "Box = {new = function(side) return setmetatable({side = side}, Base) end}\n"
                "function own() return data.r + #self.name end"}},
     .with = "b.lua", .facts = {{"A", "Out/n", "22"}}},
    {"an empty file", BAKER(SET("n", "1")) "'include': 'a.lua'," OBJECTS(X("A", "{}")),
     .files = {{"a.lua", ""}}, .facts = {{"A", "Out/n", "1"}}},
};
EXAMPLES_TEST(in_bakers)

#define FAULT(field, lua, code, message)                                      \
    {                                                                         \
        lua, BAKER(SET(field, lua)) OBJECTS(X("A", "{'r': 2, 'list': [1]}")), \
            .diagnostics = code " in A", .says = (message)                    \
    }
// The result is wrong, and the expression has run.
#define MISFIT(field, lua, code, message)                                               \
    {                                                                                   \
        lua, BAKER(SET(field, lua)) OBJECTS(X("A", "{}")), .diagnostics = code " in A", \
                                                           .says = (message)            \
    }

static const Example faults[] = {
    MISFIT("n", "1001", "out-of-range", "at most 1000"),
    MISFIT("i", "256", "out-of-range", "Out.i"),
    MISFIT("i", "1.5", "wrong-type", "Out.i"),
    MISFIT("s", "self", "wrong-type", "Out.s"),
    MISFIT("mode", "[[swim]]", "unknown-name", "swim"),
    MISFIT("legs", "{{kms = 1}}", "unknown-field", "km"),
    MISFIT("to", "[[Nowhere]]", "unknown-reference", "Nowhere"),
    FAULT("n", "0 / 0", "not-finite", "not finite"),
    FAULT("s", "string.char(200)", "script-error", "UTF-8"),
    FAULT("list", "{1, nil, 3}", "script-error", "neither a list nor a record"),
    FAULT("list", "(function(t) t[1] = t; return t end)({})", "script-error", "hold itself"),
    FAULT("list", "(function(t) for i = 1, 50 do t = {t, t} end return t end)({})", "script-limit",
          "too long"),
    FAULT("n", "math.abs", "script-error", "gives a function"),
    FAULT("n", "dat.r", "script-error", "did you mean 'data'"),
    FAULT("n", "self.positon.x", "script-error", "did you mean 'position'"),
    FAULT("n", "self.position.q", "script-error", "no part 'q'"),
    FAULT("n", "data.list.count", "script-error", "a list has no field"),
    FAULT("n", "data.absent + 1", "script-error", "field 'absent'"),
    FAULT("v", "vec(1, 2) + vec(1, 2, 3)", "script-error", "2 parts"),
    FAULT("n", "#all([[Tag]])", "script-error", "a baker cannot search"),
    FAULT("n", "(function() data.r = 1 end)()", "script-error", "cannot change the scene"),
    {"a type that does not exist", SYSTEM("'if': 'not self.Inn'", "") OBJECTS(IN("A", "{}")),
     .diagnostics = "script-error in A", .says = "did you mean 'In'"},
    {"a field that does not exist", RULE("'query': {'if': 'self.In.lst'}") OBJECTS(IN("A", "{}")),
     .diagnostics = "script-error in A", .says = "did you mean 'list'"},
    {"data outside a baker", RULE("'query': {'if': 'data'}, 'count': 1") OBJECTS(IN("A", "{}")),
     .diagnostics = "script-error in A", .says = "only a baker"},
    {"a message that is not text", RULE("'message': {'expr': '{}'}") OBJECTS(IN("A", "{}")),
     .diagnostics = "wrong-type"},
    {"a blank condition", RULE("'query': {'if': ' '}") OBJECTS(IN("A", "{}")),
     .diagnostics = "wrong-type"},
    {"both count and unique", RULE("'count': 1, 'unique': '1'") OBJECTS(IN("A", "{}")),
     .diagnostics = "duplicate-key"},
    {"a count that nothing can meet", RULE("'count': {'min': 2, 'max': 1}") OBJECTS(IN("A", "{}")),
     .diagnostics = "out-of-range"},
    {"a .lua file as a prefab", "{'prefabs': {'P': {'file': 'a.lua'}}}",
     .files = {{"a.lua", "x = 1"}}, .diagnostics = "syntax", .says = "not a scene"},
};
EXAMPLES_TEST(faults)

#define SHAPE(name, pose, collider) "{'name': '" name "', " pose ", 'components': {" collider "}},"
#define AT(name, position) \
    "{'name': '" name "', 'position': " position ", 'components': {'In': {}}},"

static const Example in_systems[] = {
    {"fields read as their types say",
     SYSTEM(
         "'all': 'In', 'if': 'self.In.f == 0.1 and self.In.to'",
         SET("s",
             "table.concat({self.In.mode, self.In.to.name, self.In.key.path, #self.In.list,"
             " self.In.big, self.outcome, self.section}, [[ ]])") "," SET("v",
                                                                          "self.In.v * 2") "," SET("list",
                                                                                                   "self.In.list") "," SET("to",
                                                                                                                           "self.In.key"))
         OBJECTS(IN("A", "{'mode': 'fly', 'to': 'B', 'key': 'B', 'list': [4, 5], 'v': [1, 2, 3],"
                         " 'big': 18446744073709551615}") IN("B", "{}")),
     .facts = {{"A", "Out/s", "'fly B B 2 18446744073709551615 immobile 0'"},
               {"A", "Out/v", "[2,4,6]"},
               {"A", "Out/list", "[4,5]"},
               {"A", "Out/to", "'B'"},
               {"B", "types", "In LocalToWorld"}}},
    {"every entity sees the world as it was",
     SYSTEM("'all': 'In'", SET("n", "#all([[Out]]) + (find([[A]]).Out and 10 or 0)"))
         OBJECTS(IN("A", "{}") IN("B", "{}")),
     .facts = {{"A", "Out/n", "0"}, {"B", "Out/n", "0"}}},
    {"near is a ball, in authored order, without prefabs or what is stripped",
     "{'prefabs': {'P': {'export': true}}," TYPES
     "'systems': [{'name': 'S', 'query': {'all': 'In'}, 'add': {'Out': {" SET("all", "near(self, 5)") "," SET(
         "n",
         "distance(self, {0, 0, 0})") "}}}]," OBJECTS(AT("Edge", "[3, 4, 0]")
                                                          AT("Corner", "[4, 4, 4]")
                                                              AT("A",
                                                                 "[0, 0, 0]") "{'name': 'Unused'}"),
     .facts = {{"A", "Out/all", "['Edge','A']"}, {"Edge", "Out/n", "5"}}},
    {"inside follows each collider's true shape",
     SYSTEM("'all': 'In'", SET("all", "inside(self.position)")) OBJECTS(
         SHAPE("Box", "'euler': [0, 45, 0], 'scale': [4, 2, 2]",
               "'BoxCollider': {}") SHAPE("Ball", "'scale': 2", "'SphereCollider': {}")
             SHAPE("Pill", "'euler': [0, 0, 90]", "'CapsuleCollider': {'height': 6}")
                 SHAPE("Zone", "'scale': 9", "'BoxCollider': {'isTrigger': true}")
                     SHAPE("Off", "'active': false", "'BoxCollider': {}") AT("A", "[0, 0, 0]")
                         AT("B", "[1.2, 0, -1.2]") AT("C", "[1.2, 0, 1.2]") AT("D", "[2.9, 0, 0]")
                             AT("E", "[2.9, 0.4, 0]") AT("Top", "[0, 1, 0]")),
     .facts = {{"A", "Out/all", "['Box','Ball','Pill']"},
               {"B", "Out/all", "['Box']"},
               {"C", "Out/all", "[]"},
               {"D", "Out/all", "['Pill']"},
               {"E", "Out/all", "[]"},
               {"Top", "Out/all", "[]"}}},
    {"bounds, and children without additional entities",
     SYSTEM("'all': 'SphereCollider', 'if': 'not self.parent'",
            SET("v", "self.bounds.max") "," SET("all", "self.children"))
         OBJECTS("{'name': 'A', 'position': [1, 2, 3], 'components': {'SphereCollider': [{}, {}]},"
                 " 'children': [{'name': 'B', 'usage': 0}]}"),
     .facts = {{"A", "Out/v", "[1.5,2.5,3.5]"}, {"A", "Out/all", "['A/B']"}}},
    {"an outcome is nil until it is decided",
     "{" TYPES "'systems': [{'name': 'S', 'group': 'Transform', 'before': 'ResolveUsage',"
     " 'query': {'if': 'self.outcome == nil'}, 'add': {'Tag': {}}}]," OBJECTS(IN("A", "{}")),
     .facts = {{"A", "types", "In LocalToWorld Tag"}}},
};
EXAMPLES_TEST(in_systems)

#define THREE IN("A", "{'f': 1}") IN("B", "{'f': 2, 'to': 'A'}") IN("C", "{'f': 1, 'to': 'A'}")

static const struct {
    const char *scene, *findings, *first_message;
} rules[] = {
    {RULE("'count': 3") OBJECTS(THREE), "", NULL},
    {RULE("'count': {'min': 1, 'max': 3}") OBJECTS(THREE), "", NULL},
    {RULE("'count': {'max': 1}, 'message': 'Few'") OBJECTS(THREE), "rule/r in B",
     "Few (found 3, expected at most 1)"},
    {RULE("'count': {'min': 4}, 'message': {'expr': 'tostring(self)'}") OBJECTS(THREE), "rule/r",
     "nil (found 3, expected at least 4)"},
    {RULE("'query': {'all': 'Tag'}, 'count': 1") OBJECTS(THREE), "rule/r",
     "the wrong number of entities match the rule r (found 0, expected 1)"},
    {RULE("'query': {'all': 'Tag'}, 'count': 1, 'severity': 'off'") OBJECTS(THREE), "", NULL},
    {RULE("'unique': 'self.In.f', 'message': {'expr': 'self.In.f'}") OBJECTS(THREE), "rule/r in C",
     "1 (the first is A)"},
    {RULE("'unique': 'self.In.to', 'message': 'M'")
         OBJECTS(THREE IN("D", "{}") IN("E", "{'to': 'B'}")),
     "rule/r in C", "M (the first is B)"},
    {RULE("'query': {'if': 'self.In.f == 2'}, 'message': {'expr': 'nil'}") OBJECTS(THREE),
     "rule/r in B", "the entity matches the rule r"},
};

START_TEST(a_rule_counts_and_compares) {
    Job *job = bake_json(rules[_i].scene, (JobOptions){0});
    ck_assert_str_eq(diagnostics_of(job), rules[_i].findings);
    ck_assert_pstr_eq(job->diags.list.count ? job->diags.list.items[0].message : NULL,
                      rules[_i].first_message);
}
END_TEST

static Result simulate(const char *input, const char *condition) {
    write_json(
        "scene.json",
        "{'include': 'a.lua', 'types': {'Door': {'usage': 1, 'fields': {'to': 'entity', 'key': 'key'}}},"
        " 'objects': [{'name': 'Ship', 'components': {'Motion': {'velocity': [0, 0, 60]},"
        "   'SphereCollider': {}}, 'children': [{'name': 'Ma/st', 'usage': 1}]},"
        "  {'name': 'Gate', 'position': [0, 0, 5], 'components': {'Door': {'to': 'Ship', 'key': 'Ship'}}}]}");
    write_file("a.lua", "function ahead(a, b)\n  return a.position.z > b.position.z\nend");
    write_json(
        "replay.json",
        format("{'steps': [{'tick': 5, 'until': 6, 'expect': {'entity': 'Gate', 'if': '%s'}}]}",
               condition));
    run_ok("bake scene.json && " VALIDATE("replay") "replay.json");
    return run("bake simulate %s replay.json", input);
}

START_TEST(a_replay_tests_a_condition_on_each_tick) {
    const char *input = _i ? "scene.bin --with a.lua" : "scene.json";
    ck_assert_int_eq(
        simulate(
            input,
            "self.Door.to == self.Door.key and all([[Motion]])[1].LocalTransform.position.z > 4.9"
            " and find([[Ship]]).children[1].name == [[Ma/st]] and #near(self, 1.5) == 3")
            .status,
        0);
    Result result = simulate(input, "#inside(self) == 1");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "tick 6: expected if");
    result = simulate(input, "ahead(self)");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "a.lua:2:3: error: tick 5: attempt to index");
    assert_contains(simulate(input, "1 +").err, "replay.json:1:");
}
END_TEST

SUITE(expressions) {
    add_examples(tests, in_bakers);
    add_examples(tests, faults);
    add_examples(tests, in_systems);
    tcase_add_loop_test(tests, a_rule_counts_and_compares, 0, COUNT_OF(rules));
    tcase_add_loop_test(tests, a_replay_tests_a_condition_on_each_tick, 0, 2);
}
