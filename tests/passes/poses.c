// Baking moves nothing: seeded random trees, against plain 4x4 matrices and libm.
#include <math.h>

#include "support/examples.h"

enum { OBJECT_COUNT = 3000, DEEPEST = 6 };

typedef struct Matrix {
    double at[4][4]; // column, row
} Matrix;

typedef struct Authored {
    Matrix world;
    Matrix own_turn, turn; // its own rotation, and the one that it would have as a root
    double sign[3];        // of the product of its scales and its ancestors'
    bool turn_known;       // not if it or an ancestor is given as a matrix
    double reach;          // the size that rounding errors grow with
    double gain;           // the most that it and its ancestors magnify by
} Authored;

typedef struct Forest {
    uint64_t seed;
    Text json;
    Authored objects[OBJECT_COUNT];
    uint32_t count;
} Forest;

static Matrix scaling(double x, double y, double z) {
    return (Matrix){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}, {0, 0, 0, 1}}};
}

static Matrix times(Matrix a, Matrix b) {
    Matrix product = {0};
    for (int i = 0; i < 64; i++) {
        product.at[i / 16][i / 4 % 4] += a.at[i % 4][i / 4 % 4] * b.at[i / 16][i % 4];
    }
    return product;
}

static Matrix about_axis(int axis, double degrees) {
    Matrix turn = scaling(1, 1, 1);
    int u = (axis + 1) % 3;
    int v = (axis + 2) % 3;
    turn.at[u][u] = turn.at[v][v] = cos(degrees * M_PI / 180);
    turn.at[u][v] = sin(degrees * M_PI / 180);
    turn.at[v][u] = -turn.at[u][v];
    return turn;
}

static Matrix from_quaternion(double x, double y, double z, double w) {
    double k = 2 / (x * x + y * y + z * z + w * w);
    return (Matrix){{{1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w), 0},
                     {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w), 0},
                     {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y), 0},
                     {0, 0, 0, 1}}};
}

static Matrix from_floats(const bake_matrix *floats) {
    Matrix matrix;
    for (int i = 0; i < 16; i++) {
        matrix.at[i / 4][i % 4] = floats->value[i];
    }
    return matrix;
}

static void add_numbers(Forest *forest, const char *key, const double *numbers, int count) {
    text_format(&forest->json, "'%s': [", key);
    for (int i = 0; i < count; i++) {
        text_put(&forest->json, format("%.17g,", numbers[i]));
    }
    text_put(&forest->json, "],");
}

static void fill_random(Forest *forest, double *numbers, int count, double most) {
    for (int i = 0; i < count; i++) {
        numbers[i] = random_between(&forest->seed, -most, most);
    }
}

// Sheared, perhaps mirrored, and now and then with an axis that vanishes or repeats another.
static Matrix random_matrix(Forest *forest) {
    Matrix matrix = scaling(1, 1, 1);
    for (int column = 0; column < 4; column++) {
        uint32_t kind = column < 3 ? random_below(&forest->seed, 8) : 2;
        fill_random(forest, matrix.at[column], 3, kind == 0 ? 0 : column < 3 ? 1.5 : 10);
        if (kind == 1 && column > 0) {
            memcpy(matrix.at[column], matrix.at[0], sizeof matrix.at[0]);
        }
    }
    double numbers[16];
    memcpy(numbers, matrix.at, sizeof numbers);
    add_numbers(forest, "matrix", numbers, 16);
    return matrix;
}

static Matrix random_turn(Forest *forest) {
    double n[4];
    if (random_below(&forest->seed, 2)) {
        fill_random(forest, n, 4, 2);
        add_numbers(forest, "rotation", n, 4);
        return from_quaternion(n[0], n[1], n[2], n[3]);
    }
    fill_random(forest, n, 3, 400);
    for (int i = 0; i < 3; i++) {
        n[i] = random_below(&forest->seed, 2) ? n[i] : 90 * round(n[i] / 90);
    }
    add_numbers(forest, "euler", n, 3);
    return times(about_axis(1, n[1]), times(about_axis(0, n[0]), about_axis(2, n[2])));
}

static Matrix random_parts(Forest *forest, Authored *object) {
    static const double scales[][3] = {{1, 1, 1},    {1, 1, 1}, {1, 1, 1},   {2, 2, 2}, {-1, 1, 1},
                                       {-2, -2, -2}, {1, 1, 0}, {1, -1, -1}, {0, 0, 0}};
    double scale[3];
    uint32_t kind = random_below(&forest->seed, COUNT_OF(scales) + 2);
    fill_random(forest, scale, 3, 2);
    for (int i = 0; i < 3; i++) {
        scale[i] = kind < COUNT_OF(scales) ? scales[kind][i] : scale[i];
    }
    Matrix mirror = scaling(object->sign[0] < 0 ? -1 : 1, object->sign[1] < 0 ? -1 : 1,
                            object->sign[2] < 0 ? -1 : 1);
    object->own_turn = random_turn(forest);
    object->turn = times(object->turn, times(mirror, times(object->own_turn, mirror)));
    for (int i = 0; i < 3; i++) {
        object->sign[i] *= (scale[i] > 0) - (scale[i] < 0);
    }
    Matrix local = times(object->own_turn, scaling(scale[0], scale[1], scale[2]));
    fill_random(forest, local.at[3], 3, 10);
    add_numbers(forest, "position", local.at[3], 3);
    add_numbers(forest, "scale", scale, 3);
    return local;
}

static double largest_axis(const Matrix *m) {
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        largest = fmax(largest, hypot(hypot(m->at[i][0], m->at[i][1]), m->at[i][2]));
    }
    return largest;
}

static void add_object(Forest *forest, const Authored *parent, int depth) {
    static const char *const usages[] = {"null",
                                         "null",
                                         "'Renderable'",
                                         "'Dynamic'",
                                         "'Dynamic|WorldSpace'",
                                         "'Dynamic|NonUniformScale'"};
    Authored *object = &forest->objects[forest->count++];
    *object = *parent;
    text_format(&forest->json, "{'usage': %s,", usages[random_below(&forest->seed, 6)]);
    bool as_matrix = random_below(&forest->seed, 6) == 0;
    Matrix local = as_matrix ? random_matrix(forest) : random_parts(forest, object);
    object->turn_known &= !as_matrix;
    object->world = times(parent->world, local);
    object->gain *= fmax(largest_axis(&local), 1);
    object->reach += 20 * object->gain;
    text_put(&forest->json, "'children': [");
    for (uint32_t left = depth < DEEPEST ? random_below(&forest->seed, 4) : 0;
         left > 0 && forest->count < OBJECT_COUNT; left--) {
        add_object(forest, object, depth + 1);
    }
    text_put(&forest->json, "]},");
}

// What the first tick computes. The blob has one section.
static Matrix after_a_tick(const Job *job, uint32_t entity) {
    const bake_local_transform *local = component_of(job, entity, "LocalTransform");
    const bake_matrix *post = component_of(job, entity, "PostTransformMatrix");
    const bake_entity *parent = component_of(job, entity, "Parent");
    if (!local) {
        return from_floats(component_of(job, entity, "LocalToWorld"));
    }
    const float *q = local->rotation;
    Matrix own = times(from_quaternion(q[0], q[1], q[2], q[3]),
                       scaling(local->scale, local->scale, local->scale));
    for (int i = 0; i < 3; i++) {
        own.at[3][i] = local->position[i];
    }
    own = post ? times(own, from_floats(post)) : own;
    uint32_t above = job->result.world->tree.parents[entity];
    if (parent && *parent != job->blob.numbers[above]) {
        ck_abort_msg("entity %u has the wrong Parent", entity);
    }
    return parent ? times(after_a_tick(job, above), own) : own;
}

static void assert_near(Matrix actual, Matrix wanted, double within, const char *what,
                        uint32_t entity) {
    for (int i = 0; i < 16; i++) {
        double a = actual.at[i / 4][i % 4];
        double b = wanted.at[i / 4][i % 4];
        if (!(fabs(a - b) <= within)) {
            ck_abort_msg("%s of entity %u: number %d is %.9g and not %.9g", what, entity, i, a, b);
        }
    }
}

static void check_rotation(const Job *job, uint32_t entity, const Authored *object) {
    const bake_local_transform *local = component_of(job, entity, "LocalTransform");
    const float *q = local->rotation;
    double size = sqrt((double)(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]));
    bool has_negative_zero = false;
    for (int i = 0; i < 4; i++) {
        has_negative_zero |= q[i] == 0 && signbit(q[i]);
    }
    if (!(fabs(size - 1) < 1e-6 && q[3] >= 0) || has_negative_zero) {
        ck_abort_msg("entity %u has the rotation %g %g %g %g", entity, q[0], q[1], q[2], q[3]);
    }
    if (object->turn_known) {
        assert_near(from_quaternion(q[0], q[1], q[2], q[3]),
                    component_of(job, entity, "Parent") ? object->own_turn : object->turn, 1e-6,
                    "the rotation", entity);
    }
}

START_TEST(random_trees_keep_their_poses) {
    Forest *forest = NEW(test_arena(), Forest);
    forest->seed = (uint64_t)_i;
    forest->json.heap = test_heap();
    Matrix identity = scaling(1, 1, 1);
    Authored top = {identity, identity, identity, {1, 1, 1}, true, 0, 1};
    text_put(&forest->json, "{'objects': [");
    while (forest->count < OBJECT_COUNT) {
        add_object(forest, &top, 1);
    }
    text_put(&forest->json, "]}");
    Job *job = bake_json(text_string(&forest->json), (JobOptions){.threads = 2});
    ck_assert_str_eq(diagnostics_of(job), "");
    ck_assert_double_lt(job->result.max_pose_error, 0.001);

    uint32_t moving = 0;
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        const Authored *object = &forest->objects[i];
        const bake_matrix *baked = component_of(job, i, "LocalToWorld");
        if (baked) {
            assert_near(from_floats(baked), object->world, 6e-8 * object->reach, "LocalToWorld", i);
            assert_near(after_a_tick(job, i), object->world, 5e-7 * object->reach, "a tick", i);
        }
        if (component_of(job, i, "LocalTransform")) {
            check_rotation(job, i, object);
            moving++;
        }
    }
    ck_assert_uint_gt(moving, OBJECT_COUNT / 2);
}
END_TEST

SUITE(poses) {
    tcase_add_loop_test(tests, random_trees_keep_their_poses, 0, 8);
}
