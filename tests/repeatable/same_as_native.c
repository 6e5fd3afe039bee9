// A build for another platform, as `bake`, prints and writes what $BAKE_NATIVE does on this one.
#include "support/support.h"

static const char *const commands[] = {
    "harbour.json --depfile harbour.d",
    "every-kind.json",
    "town/levels/harbour.json -o town.bin",
    "town/levels/harbour.json -o server.bin --target server --strip-names",
    "samples/yard.json",
    "samples/scripted.json",
    "samples/yard.glb -o glb.bin",
    "samples/Assets/Yard.unity --with samples/kinds.json -o unity.bin",
    "blender/level.gltf",
    "gltf/compressed-instances.glb --edition 2",
    "numbers.json",
    "samples/little-endian.json",
    "samples/big-endian.json",
    "inspect numbers.bin --format json",
    "inspect town.bin",
    "header town/levels/harbour.json",
    "import samples/yard.gltf",
    "explain harbour.json Ship",
    "check --project town --format sarif",
    "diff town.report.json server.report.json --all",
    "view harbour.json -o harbour.html",
    "simulate moving.json --ticks 90 --trace moving.jsonl --dump moved.json",
    "init new",
};

// Doubles of any size, with more digits than they need, and as Lua prints them.
static void write_numbers(const char *name) {
    const char *objects = "";
    uint64_t seed = 3;
    for (int i = 0; i < 300; i++) {
        double digits = random_between(&seed, -10, 10);
        objects = format("%s{'components': {'N': {'wide': %.22fe%d, 'narrow': %.12fe%d}}},",
                         objects, digits, (int)random_below(&seed, 630) - 323, digits,
                         (int)random_below(&seed, 82) - 45);
    }
    write_json(
        name,
        format(
            "{'types': {'T': {'fields': {'wide': 'f64', 'narrow': 'f32', 'text': 'string'}}},"
            " 'bakers': [{'name': 'B', 'authoring': 'N', 'usage': 0, 'add': {'T': {"
            "  'wide': {'from': 'wide'}, 'narrow': {'from': 'narrow'},"
            "  'text': {'expr': 'data.wide .. (\\'%%g %%.3f %%e\\'):format(data.wide, data.narrow, math.sin(data.narrow))'}}}}],"
            " 'objects': [%s]}",
            objects));
}

START_TEST(each_command_gives_the_same_bytes) {
    write_numbers("native/numbers.json");
    // It has no bodies: on AArch64, Debian's ODE fuses operations, and so rounds differently.
    write_json(
        "native/moving.json",
        "{'objects': [{'components': {'Motion': {'velocity': [1, 0, 5], 'angularVelocity': [7, 31, 3]}},"
        " 'children': [{'usage': 2, 'position': [1.1, 2.3, 0.7], 'euler': [10, 20, 30], 'scale': 1.7}]}]}");
    run_ok(
        "cd $PROJECT/testdata && cp -r *.json town samples blender gltf '%s' && cd '%s' &&"
        " { printf '\\377\\376'; iconv -f UTF-8 -t UTF-16LE samples/yard.json; } >samples/little-endian.json &&"
        " { printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE samples/yard.json; } >samples/big-endian.json &&"
        " cp -r . ../other",
        scratch_path("native"), scratch_path("native"));
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Result native = run("cd native && $BAKE_NATIVE %s >%zu.out", commands[i], i);
        Result other = run("cd other && bake %s >%zu.out", commands[i], i);
        ck_assert_str_eq(other.err, native.err);
        ck_assert_int_eq(other.status, native.status);
        ck_assert_msg(native.status == (strncmp(commands[i], "diff", 4) == 0), "%s", native.err);
    }
    run_ok("diff -r native other");
}
END_TEST

SUITE(same_as_native) {
    tcase_add_test(tests, each_command_gives_the_same_bytes);
}
