// The kernels against each other and against cglm, and the broad phase against a plain search.
#include "sim/world/transforms.h"

#include <cglm/cglm.h>

#include "base/box_tree.h"
#include "runtime/transform.h"
#include "sim/rigid.h"
#include "support/support.h"

enum { COUNT = 40000, POSTS = 64 };

typedef struct Forest {
    TransformOrder order;
    bake_local_transform *locals;
    bake_matrix posts[POSTS];
} Forest;

// Zeros of both signs are where two orders of operations differ most easily.
static float random_float(uint64_t *seed, double reach) {
    static const float special[] = {0.0F, -0.0F, 1, -1};
    uint32_t which = random_below(seed, 16);
    return which < COUNT_OF(special) ? special[which] : (float)random_between(seed, -reach, reach);
}

static Forest *random_forest(void) {
    uint64_t seed = 7;
    Forest *forest = HEAP_NEW(test_heap(), Forest, 1);
    forest->locals = HEAP_NEW(test_heap(), bake_local_transform, COUNT);
    for (size_t i = 0; i < (size_t)POSTS * 16; i++) {
        forest->posts[i / 16].value[i % 16] =
            i % 4 == 3 ? (float)(i % 16 == 15) : random_float(&seed, 1);
    }
    for (uint32_t i = 0; i < COUNT; i++) {
        bake_local_transform *local = &forest->locals[i];
        for (size_t j = 0; j < 3; j++) {
            local->position[j] = random_float(&seed, 10);
            local->rotation[j] = random_float(&seed, 2);
        }
        local->rotation[3] = 0.5F;
        quat_to_floats(quat_normalize(quat_of(local->rotation)), local->rotation);
        local->scale = random_float(&seed, 1.5);
        uint32_t place = i % 7;
        bake_transform_node node = {i, place ? i - 1 - random_below(&seed, place) : NONE, NONE};
        node.post = random_below(&seed, 4) ? NONE : random_below(&seed, POSTS);
        transform_order_add(&forest->order, test_heap(), node, place == 0);
    }
    return forest;
}

static TransformArrays arrays_of(const Forest *forest) {
    return (TransformArrays){forest->locals, forest->posts,
                             HEAP_NEW(test_heap(), bake_matrix, COUNT)};
}

START_TEST(every_path_gives_the_same_bits) {
    const Forest *forest = random_forest();
    TransformArrays plain = arrays_of(forest);
    transforms_portable(forest->order.nodes.items, COUNT, plain.locals, plain.posts,
                        plain.matrices);
    ck_assert_uint_ge(forest->order.batches.count, 4);
    for (unsigned threads = 0; threads <= 3; threads++) {
        TransformArrays fast = arrays_of(forest);
        transforms_run(&forest->order, fast, threads ? pool_create(test_heap(), threads) : NULL);
        ck_assert(memcmp((const char *)plain.matrices, (const char *)fast.matrices,
                         COUNT * sizeof(bake_matrix)) == 0);
    }
}
END_TEST

START_TEST(the_kernel_agrees_with_cglm) {
    const Forest *forest = random_forest();
    TransformArrays ours = arrays_of(forest);
    bake_update_transforms(forest->order.nodes.items, COUNT, ours.locals, ours.posts,
                           ours.matrices);
    for (uint32_t i = 0; i < COUNT; i++) {
        bake_transform_node node = forest->order.nodes.items[i];
        versor rotation;
        mat4 matrix;
        mat4 other;
        memcpy(rotation, forest->locals[i].rotation, sizeof rotation);
        glm_translate_make(matrix, forest->locals[i].position);
        glm_quat_rotate(matrix, rotation, matrix);
        glm_scale_uni(matrix, forest->locals[i].scale);
        if (node.post != NONE) {
            memcpy(other, &forest->posts[node.post], sizeof other);
            glm_mat4_mul(matrix, other, matrix);
        }
        if (node.parent != NONE) {
            memcpy(other, &ours.matrices[node.parent], sizeof other);
            glm_mat4_mul(other, matrix, matrix);
        }
        for (size_t j = 0; j < 16; j++) {
            double error = fabsf(matrix[j / 4][j % 4] - ours.matrices[i].value[j]);
            if (!(error < 1e-4)) { // NaN too
                ck_abort_msg("part %zu of matrix %u is off by %g", j, i, error);
            }
        }
    }
}
END_TEST

START_TEST(the_broad_phase_finds_what_a_search_does) {
    enum { BOXES = 500 };
    uint64_t seed = 3;
    BoxTree tree = {.heap = test_heap()};
    Aabb all[BOXES];
    for (uint32_t i = 0; i < BOXES; i++) {
        double x = i % 5 == 0 ? 0 : i % 5 == 1 ? ldexp(1, (int)i) : random_between(&seed, -50, 50);
        double y = i % 5 == 0 ? 0 : random_between(&seed, -50, 50);
        all[i] = aabb_around((Vec3){x, y, 0}, &MAT3_IDENTITY, (Vec3){4, 4, 4}, 0);
        box_tree_add(&tree, all[i], i);
    }
    box_tree_add(&tree, aabb_around((Vec3){NAN, 0, 0}, &MAT3_IDENTITY, (Vec3){1, 1, 1}, 0), BOXES);
    box_tree_build(&tree);
    for (uint32_t i = 0; i < BOXES; i++) {
        Indices found = {0};
        uint64_t balance = 0;
        box_tree_query(&tree, &all[i], tree.heap, &found);
        for (size_t j = 0; j < found.count; j++) {
            balance += 1000000 + found.items[j];
        }
        for (uint32_t j = 0; j < BOXES; j++) {
            bool touches = fabs(all[i].min[0] - all[j].min[0]) <= 8 &&
                           fabs(all[i].min[1] - all[j].min[1]) <= 8;
            balance -= touches ? 1000000 + j : 0;
        }
        ck_assert_uint_eq(balance, 0);
    }
}
END_TEST

SUITE(transforms) {
    tcase_add_test(tests, every_path_gives_the_same_bits);
    tcase_add_test(tests, the_kernel_agrees_with_cglm);
    tcase_add_test(tests, the_broad_phase_finds_what_a_search_does);
}
