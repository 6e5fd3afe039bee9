#include "base/pose.h"

#include <float.h>

#include "base/elementary.h"

// A length that is below this fraction of what it is compared with is only rounding error.
#define NEGLIGIBLE 1e-12

void sin_cos_degrees(double degrees, double *sine, double *cosine) {
    double turn = fmod(degrees, 360);
    double quarters = round(turn / 90);
    double rest = turn - quarters * 90;
    // Sine and cosine must be equal at 45 degrees, or quarter turns would not be exact.
    if (fabs(rest) == 45) {
        *cosine = sqrt(0.5);
        *sine = copysign(*cosine, rest);
    } else {
        elementary_sin_cos(rest * (M_PI / 180), sine, cosine);
    }
    add_quarter_turns((int)quarters, sine, cosine);
}

Quat quat_from_euler(Vec3 degrees) {
    Quat x = {0};
    Quat y = {0};
    Quat z = {0};
    sin_cos_degrees(degrees.x / 2, &x.x, &x.w);
    sin_cos_degrees(degrees.y / 2, &y.y, &y.w);
    sin_cos_degrees(degrees.z / 2, &z.z, &z.w);
    return quat_mul(quat_mul(y, x), z);
}

// `m` is orthonormal. The quaternion is derived from its largest component, which loses the least
// precision.
static Quat quat_from_rotation(const Mat3 *m) {
    double trace = m->x.x + m->y.y + m->z.z;
    Vec3 skew = {m->y.z - m->z.y, m->z.x - m->x.z, m->x.y - m->y.x};
    Vec3 sum = {m->y.z + m->z.y, m->z.x + m->x.z, m->x.y + m->y.x};
    if (trace > 0) {
        return quat_normalize((Quat){skew.x, skew.y, skew.z, 1 + trace});
    }
    if (m->x.x >= m->y.y && m->x.x >= m->z.z) {
        return quat_normalize((Quat){1 + m->x.x - m->y.y - m->z.z, sum.z, sum.y, skew.x});
    }
    if (m->y.y >= m->z.z) {
        return quat_normalize((Quat){sum.z, 1 + m->y.y - m->x.x - m->z.z, sum.x, skew.y});
    }
    return quat_normalize((Quat){sum.y, sum.x, 1 + m->z.z - m->x.x - m->y.y, skew.z});
}

// Sets `axes[which]` to the unit vector along the part of `direction` that is perpendicular to the
// axes found so far. Returns false if there is no such part.
static bool add_axis(Vec3 axes[3], bool found[3], int which, Vec3 direction) {
    assert(which >= 0 && which < 3 && !found[which]);
    double largest = vec3_reach(direction);
    if (largest < DBL_MIN) {
        return false;
    }
    direction = vec3_scale(direction, 1 / largest);
    // Each axis is projected out twice, since once leaves nearly parallel axes askew.
    for (int i = 0; i < 6; i++) {
        if (found[i % 3]) {
            direction =
                vec3_sub(direction, vec3_scale(axes[i % 3], vec3_dot(direction, axes[i % 3])));
        }
    }
    double length = vec3_length(direction);
    if (length < NEGLIGIBLE) {
        return false;
    }
    axes[which] = vec3_scale(direction, 1 / length);
    found[which] = true;
    return true;
}

Quat quat_from_basis(const Mat3 *basis) {
    const Vec3 columns[] = {basis->x, basis->y, basis->z};
    const Vec3 units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3 axes[3] = {{0}};
    bool found[3] = {false};
    int count = 0;
    for (int i = 0; i < 3; i++) {
        count += add_axis(axes, found, i, columns[i]);
    }
    for (int i = 0; i < 3 && count < 2; i++) {
        count += !found[i] && add_axis(axes, found, i, units[i]);
    }
    assert(count >= 2);
    // Two axes fix the rotation. If all three were found, x is the one that is rebuilt, so that a
    // mirror ends up on x.
    int rebuilt = !found[2] ? 2 : !found[1] ? 1 : 0;
    axes[rebuilt] = vec3_cross(axes[(rebuilt + 1) % 3], axes[(rebuilt + 2) % 3]);
    return quat_from_rotation(&(Mat3){axes[0], axes[1], axes[2]});
}

// Sets to zero each coordinate that is negligible beside the largest.
static Vec3 without_noise(Vec3 v) {
    double noise = vec3_reach(v) * NEGLIGIBLE;
    return (Vec3){fabs(v.x) < noise ? 0 : v.x, fabs(v.y) < noise ? 0 : v.y,
                  fabs(v.z) < noise ? 0 : v.z};
}

Mat3 mat3_stretch(Quat rotation, const Mat3 *basis) {
    Mat3 back = quat_matrix(quat_conjugate(rotation));
    Mat3 stretch = mat3_mul(&back, basis);
    return (Mat3){without_noise(stretch.x), without_noise(stretch.y), without_noise(stretch.z)};
}

bool affine_invert(const Affine *matrix, Affine *inverse) {
    const Mat3 *m = &matrix->basis;
    double determinant = vec3_dot(m->x, vec3_cross(m->y, m->z));
    double volume = vec3_length(m->x) * vec3_length(m->y) * vec3_length(m->z);
    if (!(fabs(determinant) > volume * NEGLIGIBLE) || fabs(determinant) < DBL_MIN) {
        return false;
    }
    Mat3 rows = {vec3_scale(vec3_cross(m->y, m->z), 1 / determinant),
                 vec3_scale(vec3_cross(m->z, m->x), 1 / determinant),
                 vec3_scale(vec3_cross(m->x, m->y), 1 / determinant)};
    Mat3 basis = mat3_transpose(&rows);
    *inverse = (Affine){basis, vec3_scale(mat3_apply(&basis, matrix->origin), -1)};
    return true;
}

double pose_tolerance(double floor, double largest_coordinate, uint32_t levels) {
    int exponent = 0;
    frexp(largest_coordinate, &exponent);
    double rounding = 4.0 * levels * ldexp(1, exponent - FLT_MANT_DIG);
    return MAX(floor, rounding);
}
