// Every allocation fails, every input is cut, every byte of a blob is damaged: each in its turn.
#include <stdio.h>
#include <stdlib.h>

#include "robustness/blob_walk.h"
#include "robustness/samples.h"

// Sanitizers make each run slow and each allocation separate, so there a sweep takes a sample
// unless BAKE_EXHAUSTIVE is set. That also prints the counts.
static int step(int sampled) {
    return UNDER_ADDRESS_SANITIZER && !getenv("BAKE_EXHAUSTIVE") ? sampled : 1;
}

static void print_count(const char *sweep, const char *count) {
    if (getenv("BAKE_EXHAUSTIVE")) {
        printf("%s: %s", sweep, count);
    }
}

static const char *const commands[] = {
    "yard.json -j1 -o out.bin --depfile out.d",
    "yard.json -j3 -o out.bin --strip-names",
    "yard.glb -j1 -o out.bin",
    "scripted.json -j1 -o out.bin",
    "Assets/Yard.unity -j1 --with kinds.json -o out.bin",
    "import yard.gltf -j1 -o out.json",
    "blender/level.gltf -j1 -o out.bin",
    "import --bakers code -j1 -o out.json",
    "inspect yard.bin --format json",
    "explain yard.json -j1 Cart/Wheel",
    "check yard.json -j1 --baseline yard.baseline.json --format sarif",
    "check yard.json yard.glb -j1 --write-baseline out.json",
    "header yard.json -j1 -o out.h",
    "project/level.json -j1 -o out.bin --depfile out.d",
    "check --project project -j1",
    "explain project/level.json -j1 Rock --target server",
    "diff yard.report.json yard.json -j1 --format json",
    "diff Assets/Yard.unity Assets/Cart.prefab -j1 --all",
    "diff --rev HEAD^..HEAD -j1 --format markdown",
    "check --rev HEAD^..HEAD -j1",
    "check Assets -j1 --edition 2",
    "simulate harbour.json yard.replay.json -j1 --trace out.jsonl --dump out.json",
    "view harbour.json yard.replay.json -j1 -o out.html",
    "simulate floor.json -j1 --ticks 2 --record out.jsonl",
    "simulate harbour.json -j1 --verify harbour.jsonl --dump out.json",
    "check project/level.json --simulate -j1",
};

START_TEST(any_allocation_may_fail) {
    copy_samples();
    if (strstr(commands[_i], "--rev")) {
        run_ok(
            "git init -q && for version in old new; do git add kinds.json yard.json Assets && "
            "git -c user.name=a -c user.email=a@b.c commit -qm edit && "
            "sed -i 's/Wheel/Tyre/; s/m_Name: Cart/&s/' yard.json Assets/Cart.prefab; done && rm yard.json");
    }
    print_count(commands[_i], run_ok("bake-sweep memory %d %s", step(23), commands[_i]).out);
}
END_TEST

static const struct {
    const char *kind, *file, *command;
} cuts[] = {
    {"cut", "yard.json", "yard.json -o out.bin"},
    {"cut", "kinds.json", "yard.json -o out.bin"},
    {"cut-valid", "scripted.lua", "scripted.json -o out.bin"},
    {"cut", "yard.gltf", "yard.gltf -o out.bin"},
    {"cut", "yard.glb", "yard.glb -o out.bin"},
    {"cut", "blender/level.gltf", "blender/level.gltf -o out.bin"},
    {"cut-valid", "Assets/Yard.unity", "Assets/Yard.unity -o out.bin"},
    {"cut-valid", "Assets/Cart.prefab", "Assets/Yard.unity -o out.bin"},
    {"cut", "Assets/Cart.prefab.meta", "Assets/Yard.unity -o out.bin"},
    {"cut-valid", "code/Lift.cs", "import --bakers code --strict -o out.json"},
    {"cut", "Packages/manifest.json", "check Assets --edition 2"},
    {"cut", "project/bake.json", "project/level.json -o out.bin --target server"},
    {"cut", "project/art/key.glb", "project/level.json -o out.bin"},
    {"cut", "yard.baseline.json", "check yard.json --baseline yard.baseline.json"},
    {"cut", "yard.report.json", "diff yard.report.json yard.json"},
    {"cut-valid", "Assets/Cart.prefab", "diff Assets/Yard.unity Assets/Cart.prefab"},
    {"cut", "yard.replay.json", "simulate harbour.json yard.replay.json --dump out.json"},
    {"cut-valid", "harbour.jsonl", "simulate harbour.json --verify harbour.jsonl"},
    {"cut", "floor.gltf", "simulate floor.json --ticks 2 --dump out.json"},
    {"cut", "yard.bin", "header yard.bin -o out.h"},
};

START_TEST(any_input_may_be_cut) {
    copy_samples();
    Result result = run_ok("bake-sweep %s %d %s %s -j1", cuts[_i].kind, step(7), cuts[_i].file,
                           cuts[_i].command);
    print_count(cuts[_i].file, result.out);
}
END_TEST

static const char *const swept_scenes[] = {"every-kind.json", "samples/project/level.json"};
enum { WAYS_TO_DAMAGE = 5 };

static const uint8_t *bake_swept(const char *scene, size_t *size) {
    run_ok("bake \"$PROJECT/testdata/%s\" -o a.bin", scene);
    return (const uint8_t *)read_file("a.bin", size);
}

START_TEST(checksums_cover_every_bit_of_a_blob) {
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)bake_swept(swept_scenes[_i], &size);
    bake_blob blob;
    size_t missed = 0;
    for (size_t bit = 0; bit < size * 8; bit += (size_t)step(7)) {
        bytes[bit / 8] ^= 1U << bit % 8;
        missed += bake_blob_open(&blob, bytes, size, NULL) == BAKE_BLOB_OK;
        bytes[bit / 8] ^= 1U << bit % 8;
    }
    ck_assert_uint_eq(missed, 0);
    ck_assert_int_eq(bake_blob_open(&blob, bytes, size, NULL), BAKE_BLOB_OK);
    print_count("bits of a blob", format("%zu tried\n", size * 8));
}
END_TEST

// One more, one less, one row further, the top bit, and the largest count.
static uint8_t damage(uint8_t byte, int way) {
    const uint8_t ways[WAYS_TO_DAMAGE] = {byte + 1U, byte - 1U, byte + 64U, byte ^ 0x80U,
                                          byte ? 0 : 0xFF};
    return ways[way];
}

START_TEST(a_damaged_blob_with_right_checksums_is_refused_or_safe) {
    size_t size = 0;
    const uint8_t *clean = bake_swept(swept_scenes[_i / WAYS_TO_DAMAGE], &size);
    uint8_t *bytes = heap_alloc(test_heap(), size);
    size_t opened = 0;
    size_t refused = 0;
    for (size_t at = 0; at < size; at += (size_t)step(3)) {
        memcpy(bytes, clean, size);
        bytes[at] = damage(bytes[at], _i % WAYS_TO_DAMAGE);
        blob_mend_checksums(bytes, size);
        bake_blob blob;
        bake_blob_error error = {0};
        bool opens = bake_blob_open(&blob, bytes, size, &error) == BAKE_BLOB_OK;
        const char *broken = opens ? blob_walk(&blob) : NULL;
        if (broken || (!opens && (!error.message || error.offset > size))) {
            ck_abort_msg("with byte %zu damaged: %s", at, broken ? broken : "no place is given");
        }
        opened += opens;
        refused += !opens;
    }
    // Values and padding may change freely, and structure may not.
    ck_assert_uint_gt(opened, refused / 10);
    ck_assert_uint_gt(refused, opened / 10);
    print_count("bytes of a blob", format("%zu tried, %zu refused\n", opened + refused, refused));
}
END_TEST

SUITE(sweeps) {
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, COUNT_OF(commands));
    tcase_add_loop_test(tests, any_input_may_be_cut, 0, COUNT_OF(cuts));
    tcase_add_loop_test(tests, checksums_cover_every_bit_of_a_blob, 0, COUNT_OF(swept_scenes));
    tcase_add_loop_test(tests, a_damaged_blob_with_right_checksums_is_refused_or_safe, 0,
                        WAYS_TO_DAMAGE * COUNT_OF(swept_scenes));
}
