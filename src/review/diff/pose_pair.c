#include "review/diff/pose_pair.h"

#include "json/print.h"

// Below this, a number is told with more decimals.
#define LEAST_PLAIN 0.5e-4

void put_vector(Text *text, Vec3 v, int decimals, const char *brackets) {
    const double parts[] = {v.x, v.y, v.z};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        text_add(text, i ? ", " : brackets, i ? 2 : 1);
        json_fixed(text, parts[i], decimals);
    }
    text_char(text, brackets[1]);
}

static Vec3 diagonal(const Mat3 *m) {
    return (Vec3){m->x.x, m->y.y, m->z.z};
}

static void put_rotation(Text *phrase, Quat rotation, double degrees) {
    static const char *const axes[] = {"x", "y", "z"};
    const double parts[] = {rotation.x, rotation.y, rotation.z};
    double length = vec3_length((Vec3){rotation.x, rotation.y, rotation.z});
    size_t axis = 0;
    while (axis < COUNT_OF(parts) && fabs(parts[axis]) < length * (1 - 1e-6)) {
        axis++;
    }
    json_fixed(phrase, axis < COUNT_OF(parts) && parts[axis] < 0 ? -degrees : degrees,
               degrees < 0.01 ? 5 : 2);
    text_format(phrase, " degrees%s%s", axis < COUNT_OF(parts) ? " about " : "",
                axis < COUNT_OF(parts) ? axes[axis] : "");
}

static void begin_part(Text *phrase, const char *words) {
    text_put(phrase, phrase->length ? ", " : " ");
    text_put(phrase, words);
}

static int decimals_for(double change) {
    return change < LEAST_PLAIN ? 9 : 4;
}

static void describe_basis(Text *phrase, const PosePair *pair, PoseTolerance tolerance) {
    const Quat *rotations = pair->rotations;
    Quat rotation = quat_normalize(quat_mul(rotations[NEW], quat_conjugate(rotations[OLD])));
    double radians = 2 * atan2(vec3_length((Vec3){rotation.x, rotation.y, rotation.z}), rotation.w);
    Mat3 was = mat3_stretch(rotations[OLD], &pair->poses[OLD].basis);
    Mat3 is = mat3_stretch(rotations[NEW], &pair->poses[NEW].basis);
    double size = MAX(basis_max_abs(&was), basis_max_abs(&is));
    double least = MAX(tolerance.basis / 2, 2 * FLOAT_ROUNDING * size);
    double growth = vec3_reach(vec3_sub(diagonal(&was), diagonal(&is)));
    if (radians * size > least) {
        begin_part(phrase, "turned by ");
        put_rotation(phrase, rotation, radians * DEGREES_PER_RADIAN);
    }
    if (growth > least) {
        begin_part(phrase, "scaled from ");
        put_vector(phrase, diagonal(&was), decimals_for(growth), "()");
        text_put(phrase, " to ");
        put_vector(phrase, diagonal(&is), decimals_for(growth), "()");
    } else if (basis_difference(&was, &is) > MAX(least, LEAST_PLAIN)) {
        begin_part(phrase, "sheared");
    }
}

void describe_move(Text *phrase, const PosePair *pair, PoseTolerance tolerance) {
    const Affine *poses = pair->poses;
    Vec3 shift = vec3_sub(poses[NEW].origin, poses[OLD].origin);
    if (vec3_length(shift) > tolerance.position && vec3_reach(shift) >= 1e-9) {
        begin_part(phrase, "moved by ");
        put_vector(phrase, shift, decimals_for(vec3_reach(shift)), "()");
    }
    if (!(basis_difference(&poses[OLD].basis, &poses[NEW].basis) <= tolerance.basis)) {
        describe_basis(phrase, pair, tolerance);
    }
    if (phrase->length == 0) {
        begin_part(phrase, "moved or turned slightly");
    }
}
