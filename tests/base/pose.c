// Double-precision poses, against libm and cglm.
#include <cglm/cglm.h>

#include "base/pose.h"
#include "support/support.h"

static Vec3 random_vector(uint64_t *random, double reach) {
    double x = random_between(random, -reach, reach);
    double y = random_between(random, -reach, reach);
    return (Vec3){x, y, random_between(random, -reach, reach)};
}

static void assert_near(Mat3 a, Mat3 b, double tolerance) {
    ck_assert_double_le(affine_distance(&(Affine){.basis = a}, &(Affine){.basis = b}), tolerance);
}

START_TEST(sine_and_cosine_are_accurate_and_exact_at_right_angles) {
    double sine = 0;
    double cosine = 0;
    for (int quarter = -9; quarter <= 9; quarter++) {
        sin_cos_degrees(90.0 * quarter, &sine, &cosine);
        ck_assert(sine == round(sin(quarter * M_PI_2)) && cosine == round(cos(quarter * M_PI_2)));
    }
    uint64_t random = 1;
    for (int i = 0; i < 2000; i++) {
        double degrees = random_between(&random, -1e5, 1e5);
        double radians = remainder(degrees, 360) * M_PI / 180;
        sin_cos_degrees(degrees, &sine, &cosine);
        ck_assert(fabs(sine - sin(radians)) < 1e-15 && fabs(cosine - cos(radians)) < 1e-15);
    }
}
END_TEST

START_TEST(euler_angles_turn_about_z_then_x_then_y) {
    uint64_t random = 2;
    for (int i = 0; i < 200; i++) {
        Vec3 degrees = random_vector(&random, 180);
        vec3 radians;
        mat4 expected;
        vec3_to_floats(vec3_scale(degrees, M_PI / 180), radians);
        glm_euler_yxz(radians, expected);
        assert_near(quat_matrix(quat_from_euler(degrees)),
                    affine_from_floats((float *)expected).basis, 1e-6);
    }
}
END_TEST

START_TEST(a_basis_gives_back_its_rotation_and_stretch) {
    static const Vec3 scales[] = {{1, 1, 1}, {3, 0.001, 50}, {-2, 1, 1},
                                  {1, 1, 0}, {0, 2, 3},      {1, 0, 1}};
    uint64_t random = 3;
    for (size_t i = 0; i < 600; i++) {
        Mat3 turn = quat_matrix(quat_from_euler(random_vector(&random, 180)));
        Mat3 scale = mat3_diagonal(scales[i % COUNT_OF(scales)]);
        Mat3 basis = mat3_mul(&turn, &scale);
        Quat rotation = quat_from_basis(&basis);
        assert_near(quat_matrix(rotation), turn, 1e-12);
        assert_near(mat3_stretch(rotation, &basis), scale, 1e-12);
    }
    assert_near(quat_matrix(quat_from_basis(&(Mat3){0})), MAT3_IDENTITY, 0);
}
END_TEST

START_TEST(inverts_all_but_singular_matrices) {
    uint64_t random = 4;
    Affine inverse;
    for (int i = 0; i < 200; i++) {
        Affine matrix;
        Vec3 *columns[] = {&matrix.basis.x, &matrix.basis.y, &matrix.basis.z, &matrix.origin};
        for (size_t j = 0; j < COUNT_OF(columns); j++) {
            *columns[j] = random_vector(&random, 5);
        }
        ck_assert(affine_invert(&matrix, &inverse));
        Affine product = affine_mul(&matrix, &inverse);
        ck_assert_double_le(affine_distance(&product, &AFFINE_IDENTITY), 1e-9);
    }
    ck_assert(!affine_invert(&(Affine){.basis = mat3_diagonal((Vec3){1, 0, 1})}, &inverse));
}
END_TEST

SUITE(base_pose) {
    tcase_add_test(tests, sine_and_cosine_are_accurate_and_exact_at_right_angles);
    tcase_add_test(tests, euler_angles_turn_about_z_then_x_then_y);
    tcase_add_test(tests, a_basis_gives_back_its_rotation_and_stretch);
    tcase_add_test(tests, inverts_all_but_singular_matrices);
}
