// Expressions reach nothing but the scene, give the same bytes every time, and come to an end.
#include <locale.h>
#include <stdlib.h>

#include "base/elementary.h"
#include "script/script.h"
#include "support/examples.h"

// Each object gets the text that f() gives.
static void write_scene(const char *lua, int object_count) {
    Text objects = {.heap = test_heap()};
    for (int i = 0; i < object_count; i++) {
        text_format(&objects, "{'name': 'N%d', 'components': {'X': {'n': %d}}},", i, i);
    }
    write_file("game.lua", lua);
    write_json("scene.json",
               format("{'include': 'game.lua', 'types': {'Out': {'fields': {'s': 'string'}}},\n"
                      " 'bakers': [{'name': 'B', 'authoring': 'X', 'add': {'Out': {\n"
                      "  's': {'expr': 'data.n and tostring((f()))'}}}}], 'objects': [%s]}",
                      text_string(&objects)));
}

static Job *bake_scene(unsigned threads) {
    Job *job = job_create(test_heap(), &(JobOptions){.threads = threads});
    job_bake(job, scratch_path("scene.json"));
    return job;
}

static Job *bake_body(const char *body) {
    write_scene(format("function f() %s end", body), 1);
    return bake_scene(1);
}

static const char *text_of(Job *job) {
    return cJSON_GetStringValue(json_at(parse_json(dump_of(job)), "entities/0/components/Out/s"));
}

static void assert_fails(Job *job, const char *diagnostics, const char *message) {
    ck_assert_str_eq(diagnostics_of(job), diagnostics);
    assert_contains(job->diags.list.items[0].message, message);
    ck_assert_ptr_null(job->blob.data);
}

static const char *const withheld[] = {"io",
                                       "os",
                                       "debug",
                                       "load",
                                       "loadfile",
                                       "dofile",
                                       "require",
                                       "package",
                                       "coroutine",
                                       "collectgarbage",
                                       "print",
                                       "rawset",
                                       "math.random",
                                       "math.randomseed",
                                       "string.dump",
                                       "('').dump",
                                       "math.cosh",
                                       "_G.os",
                                       "getmetatable('').__index",
                                       "getmetatable(self).__index",
                                       "getmetatable(data).__index"};

START_TEST(nothing_outside_the_scene_can_be_reached) {
    assert_fails(bake_body(format("return assert(%s)", withheld[_i])), "script-error in N0", "");
}
END_TEST

START_TEST(a_compiled_file_is_refused) {
    write_scene("\x1bLuaT", 1);
    assert_fails(bake_scene(1), "script-error", "attempt to load a binary chunk");
}
END_TEST

static const char *const repeatable[][2] = {
    {"return tostring({}) .. tostring(f) .. tostring(self) .. tostring(data) .. tostring(0/0)",
     "tablefunctionN0tablenan"},
    {"return ('%s %5s %s'):format({}, f, setmetatable({}, {__name = 'N'}))",
     "table function table"},
    {"return select(2, pcall(function() return ('%-9p'):format('') end))",
     "file 1:1: calling 'format' on bad self (%p would print an address)"},
    {"local s = '' for k in pairs({z = 1, a = 1, m = 1, B = 1, q = 1, k = 1, [2.5] = 1, 7, [true] = 1,"
     " [self] = 1}) do s = s .. tostring(k) end return s",
     "trueN012.5Bakmqz"},
    {"local t, s = {z = 1, a = 1, m = 1, q = 1, k = 1, e = 1}, '' for k in next, t do s = s .. k;"
     " t[k] = nil end return s .. tostring(next(t))",
     "aekmqznil"},
    {"local t = {} for i = 1, 500 do t[i] = i end table.sort(t, function(a, b) return a % 2 < b % 2 end)"
     " return table.concat(t, ' ', 248, 253)",
     "496 498 500 1 3 5"},
    // The last digits of the second and the fourth differ from glibc's.
    {"return ('%a %a %a %a'):format(math.sin(0.7), math.atan(0.3), math.exp(0.9), math.log(1.3))",
     "0x1.49d6e694619b8p-1 0x1.2a73a661eaf05p-2 0x1.3ad44655c78bcp+1 0x1.0ca937be1b9ddp-2"},
    {"return math.log(1000, 10) .. math.log(2^-29, 2) .. math.acos(1) .. math.cos(math.pi)",
     "3.0-29.00.0-1.0"},
    {"return xpcall(error, function(e) return e .. '!' end, 'a', 0)", "false"},
    {"return select(2, xpcall(error, function(e) return e .. '!' end, 'a', 0))", "a!"},
    // Patterns that only look slow.
    {"local s = ('word '):rep(100000) return #s:gsub('%s+', '') .. #s:match('.*') .. #s:match('^(.-)%s*$')",
     "400000500000499999"},
};

START_TEST(the_library_gives_the_same_on_every_run) {
    ck_assert_str_eq(text_of(bake_body(repeatable[_i][0])), repeatable[_i][1]);
}
END_TEST

START_TEST(a_table_has_no_order_as_a_key) {
    assert_fails(bake_body("return next({[{}] = 1, [{}] = 2})"), "script-error in N0", "no order");
}
END_TEST

START_TEST(the_locale_of_a_host_program_changes_nothing) {
    run_ok("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
    setenv("LOCPATH", scratch_path(""), true);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "de_DE.UTF-8"));
    ck_assert_str_eq(text_of(bake_body("return 1.5 .. tostring('a' < 'B')")), "1.5false");
    ck_assert_str_eq(format("%.1f", 1.5), "1,5");
    setlocale(LC_ALL, "C");
}
END_TEST

static void assert_close(double own, double reference, double x) {
    ck_assert_msg(own == reference || fabs(own - reference) <= 4 * DBL_EPSILON * fabs(reference),
                  "at %a: %a, and libm gives %a", x, own, reference);
}

START_TEST(the_elementary_functions_agree_with_libm) {
    uint64_t random = 5;
    for (int i = 0; i < 20000; i++) {
        double x = random_between(&random, -1, 1) * exp2(random_between(&random, -19, 19));
        double y = random_between(&random, -700, 700);
        double sine = 0;
        double cosine = 0;
        elementary_sin_cos(x, &sine, &cosine);
        assert_close(sine, sin(x), x);
        assert_close(cosine, cos(x), x);
        assert_close(elementary_atan2(y, x), atan2(y, x), x);
        assert_close(elementary_exp(y), exp(y), y);
        assert_close(elementary_log(fabs(x)), log(fabs(x)), x);
    }
    ck_assert(elementary_exp(-INFINITY) == 0 && isinf(elementary_exp(710)) &&
              isnan(elementary_exp(NAN)));
    ck_assert(elementary_log(0) == -INFINITY && isnan(elementary_log(-1)));
    ck_assert(elementary_atan2(0, -1) == M_PI && elementary_atan2(-INFINITY, 1) == -M_PI_2);
}
END_TEST

// Each would give the second object something from the first.
static const char *const stateful[] = {
    "n = 0 function f() n = n + 1 return n end",
    "function f() _G.fresh = 1 end",
    "local n = 0 function f() n = n + 1 return n end",
    "local t function f() t = t or {} end",
    "seen = {{}} function f() table.insert(seen[1], 1) end",
    "local seen = {a = 1} function f() seen.a = 2 end",
    "function f() math.pi = 3 end",
    "local n = 0 function string:bump() n = n + 1 end string = nil function f() ('').bump() end",
    "local v = vec(0, 0) function f() v.x = 1 end",
    "t = setmetatable({}, {__index = {list = {}}}) function f() t.list[1] = 1 end",
    "t = setmetatable({}, {}) function f() getmetatable(t).n = 1 end",
    "t = {} function f() setmetatable(t, {__index = {n = 1}}) end",
    "keys = {[{}] = 1} local t = {} keys[t] = 1 function f() t.n = 1 end",
    "function f() _ENV = {} end",
};

START_TEST(no_state_lasts) {
    write_scene(stateful[_i], 2);
    assert_fails(bake_scene(1), "script-error in N0; script-error in N1", "cannot be changed");
}
END_TEST

START_TEST(an_iterator_cannot_be_kept) {
    write_scene(_i ? "f = ('a b'):gmatch('%a')" : "f = pairs({1, 2})", 1);
    assert_fails(bake_scene(1), "script-error", "an iterator cannot be kept");
}
END_TEST

START_TEST(the_bytes_do_not_depend_on_threads) {
    write_scene(
        "local depth = 0\n"
        "function f() depth = depth + 1 local t = {} for i = 1, 9 do t['k' .. data.n * i] = i end\n"
        " depth = depth - 1 return next(t) .. self.name .. math.sin(data.n) end",
        3 * PAGE_ENTITIES);
    write_json(
        "more.json",
        "{'types': {'Next': {'fields': {'s': 'string'}}}, 'systems': [{'name': 'S', 'add': {'Next': {'s':"
        " {'expr': '(function(o) return o.Out.s .. tostring(o.Next) end)(all([[Out]])[1])'}}}}],"
        " 'checks': {'rules': [{'name': 'r', 'severity': 'note', 'unique': 'self.Out.s:sub(1, 4)'}]}}");
    run_ok("for j in 1 4; do bake scene.json --with more.json -j$j -o $j.bin || exit; done;"
           " cmp 1.bin 4.bin && cmp 1.report.json 4.report.json");
    assert_lacks(run_ok("bake inspect 1.bin --format json").out, "table");
}
END_TEST

#define LONG_TEXT "('a'):rep(100000)"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): LONG_TEXT is joined to its neighbours
static const char *const endless[] = {
    "while true do end",
    "return f()",
    "return 1 + f()",
    "local t = setmetatable({}, {__index = function(t) return t.x + 1 end}) return t.x",
    "return ('x'):rep(1 << 40)",
    "return (''):rep(1 << 62)",
    "local s = 'x' while true do s = s .. s end",
    "local t = {} for i = 1, 999 do t[i] = ('x'):rep(100000) .. i end return 0",
    "local a, b = ('\\0'):rep(1000000), ('\\0'):rep(1000000) while a <= b do end",
    "return " LONG_TEXT ":find('.-.-.-.-b')",
    "return ('a'):rep(60):match(('a?'):rep(60) .. ('a'):rep(60) .. 'b')",
    "return " LONG_TEXT ":match('()(%w*)[^b-d]*%f[%l]%2b')",
    "return ('('):rep(1000000):find('%b()')",
    "for _ in " LONG_TEXT ":gmatch('a*a*b') do end",
    "return " LONG_TEXT ":gsub('a+a+b', '')",
    "return " LONG_TEXT ":gsub('', ('%0'):rep(400000))",
    "return ('a'):rep(1000000):find(('a'):rep(500000) .. 'b', 1, true)",
    "return table.move({}, 1, 1 << 60, 2)",
    "return table.concat(setmetatable({}, {__index = table.concat}), '', 1, 1 << 60)",
    "local t = {} for i = 1, 1000000 do t[i] = i end while true do table.insert(t, 1, 0) end",
    "while true do pcall(function() while true do end end) end",
    "pcall(function() local function g() return 1 + g() end g() end) return 0",
    "pcall(string.rep, 'x', 2000000) return 0",
    "return xpcall(function() while true do end end, function() while true do end end)",
    "local x <close> = setmetatable({}, {__close = function() while true do end end}) while true do end",
    "error(setmetatable({}, {__tostring = function() while true do end end}))",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

START_TEST(every_evaluation_comes_to_an_end) {
    assert_fails(bake_body(endless[_i]), "script-limit in N0", "the expression");
}
END_TEST

// With each of these Lua would run code, or loop, where no hook is called.
static const char *const unwatched[] = {"{__gc = f}", "{__mode = 'v'}", "{__len = f}",
                                        "{__call = t}", "{__newindex = t}"};

START_TEST(some_metamethods_are_refused) {
    assert_fails(bake_body(format("local t = {} setmetatable(t, %s)", unwatched[_i])),
                 "script-error in N0", "__");
}
END_TEST

START_TEST(the_first_limit_ends_the_bake_on_any_threads) {
    write_scene(
        "function f() while data.n >= 2000 do end return data.n % 7 == 0 and error('x') end",
        3 * PAGE_ENTITIES);
    assert_fails(bake_scene(1 + 2 * (unsigned)_i), "script-limit in N2000", "takes too long");
}
END_TEST

START_TEST(a_limit_in_a_file_a_system_or_a_rule_ends_the_bake) {
    write_scene("while true do end", 1);
    assert_fails(bake_scene(1), "script-limit", "the file");
    const char *query = "'query': {'if': '([[x]]):rep(1 << 30)'}";
    const char *objects = "'objects': [{'name': 'A', 'usage': 1}, {'usage': 1}]";
    assert_fails(bake_json(format("{'systems': [{'name': 'S', %s}, {'name': 'T', %s}], %s}", query,
                                  query, objects),
                           (JobOptions){0}),
                 "script-limit in A", "");
    assert_fails(
        bake_json(
            format(
                "{'systems': [{'name': 'S', 'query': {'if': '(function() while 1 do end end)()'}}], %s}",
                objects),
            (JobOptions){0}),
        "script-limit in A", "");
    assert_fails(bake_json(format("{'checks': {'rules': [{'name': 'r', %s, 'count': 2}]}, %s}",
                                  query, objects),
                           (JobOptions){0}),
                 "script-limit in A", "");
}
END_TEST

static const char *const located[][2] = {
    {"x = 1\r\n\r\n  function f(", "game.lua:3:3: error: <name> or '...' expected"},
    {"function f()\n  return nil + 1\nend", "game.lua:2:3: error: attempt to"},
    {"function f()\r\treturn g()\rend", "game.lua:2:2: error: unknown name \"g\""},
    {"\nlocal x = self.name", "game.lua:2:1: error: attempt to index"},
    {"function f() error('no', 2) end", "scene.json:3:17: error: no"},
    {"function f() error('\\27[2J\\255') end", "error: \\x1b[2J\\xff"},
    {"function f()\n  return 1 + f()\nend",
     "game.lua:2:3: error: the expression recurses too deeply"},
    {"function f()\n  local s = 'x'\n  for i = 1, 25 do s = s .. s end\nend",
     "game.lua:3:3: error: the expression makes a string"},
    {"g = 1", "scene.json:3:17: error: unknown name \"f\""},
    {"x = 1\n<<<<<<< ours\nx = 2", "game.lua:2:1: error: the file has an unresolved merge"},
};

START_TEST(an_error_has_its_place) {
    write_scene(located[_i][0], 1);
    Result result = run("bake scene.json");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, located[_i][1]);
}
END_TEST

START_TEST(a_syntax_error_comes_before_anything_bakes) {
    Job *job =
        bake_json("{'checks': {'rules': [{'name': 'r', 'query': {'all': 'Light', 'if': 'x = 1'}}]},"
                  " 'objects': [{'components': {'Unheard': {}}}]}",
                  (JobOptions){0});
    assert_fails(job, "script-error", "near '='");
    ck_assert(!job->has_world);
}
END_TEST

START_TEST(an_expression_cannot_close_the_function_that_it_is_in) {
    assert_fails(
        bake_json("{'systems': [{'name': 'S', 'query': {'if': '1 end, function() return 1'}}]}",
                  (JobOptions){0}),
        "script-error", "near 'end'");
}
END_TEST

START_TEST(only_an_expression_starts_a_state) {
    write_file("game.lua", "error('it ran')");
    Job *job = bake_json("{'include': 'game.lua', 'objects': [{'usage': 1}],"
                         " 'checks': {'rules': [{'name': 'r', 'count': 1}]}}",
                         (JobOptions){0});
    ck_assert_str_eq(diagnostics_of(job), "");
    ck_assert_uint_eq(scripts_state_count(job->scripts), 0);
    ck_assert_uint_eq(scripts_state_count(bake_body("return 1")->scripts), 1);
}
END_TEST

SUITE(script_safety) {
    tcase_add_loop_test(tests, nothing_outside_the_scene_can_be_reached, 0, COUNT_OF(withheld));
    tcase_add_test(tests, a_compiled_file_is_refused);
    tcase_add_loop_test(tests, the_library_gives_the_same_on_every_run, 0, COUNT_OF(repeatable));
    tcase_add_test(tests, a_table_has_no_order_as_a_key);
    tcase_add_test(tests, the_locale_of_a_host_program_changes_nothing);
    tcase_add_test(tests, the_elementary_functions_agree_with_libm);
    tcase_add_loop_test(tests, no_state_lasts, 0, COUNT_OF(stateful));
    tcase_add_loop_test(tests, an_iterator_cannot_be_kept, 0, 2);
    tcase_add_test(tests, the_bytes_do_not_depend_on_threads);
    tcase_add_loop_test(tests, every_evaluation_comes_to_an_end, 0, COUNT_OF(endless));
    tcase_add_loop_test(tests, some_metamethods_are_refused, 0, COUNT_OF(unwatched));
    tcase_add_loop_test(tests, the_first_limit_ends_the_bake_on_any_threads, 0, 2);
    tcase_add_test(tests, a_limit_in_a_file_a_system_or_a_rule_ends_the_bake);
    tcase_add_loop_test(tests, an_error_has_its_place, 0, COUNT_OF(located));
    tcase_add_test(tests, a_syntax_error_comes_before_anything_bakes);
    tcase_add_test(tests, an_expression_cannot_close_the_function_that_it_is_in);
    tcase_add_test(tests, only_an_expression_starts_a_state);
}
