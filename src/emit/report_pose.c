// An object's "world" in the report, rounded so that noise makes no diff.
#include "emit/report.h"
#include "json/fixed.h"
#include "json/print.h"

enum { DECIMALS = 4, ROTATION_DECIMALS = 6 };

enum { MOST_NUMBERS = 6 };

// Appends `start`, and then the numbers and a closing bracket. Inlined, so that `count`, `decimals`
// and the length of `start` are constants.
__attribute__((always_inline)) static inline void
put_list(const char *start, const double *numbers, size_t count, unsigned decimals, Text *text) {
    assert(count <= MOST_NUMBERS);
    text_put(text, start);
    bool all_fit = true;
    for (size_t i = 0; i < count; i++) {
        all_fit &= fixed_fits(numbers[i]);
    }
    if (!all_fit) {
        for (size_t i = 0; i < count; i++) {
            json_fixed(text, numbers[i], (int)decimals);
            text_put(text, i + 1 < count ? ", " : "]");
        }
        return;
    }
    Fixed parts[MOST_NUMBERS];
    for (size_t i = 0; i < count; i++) {
        parts[i] = fixed_make(numbers[i], decimals);
    }
    char *out = text_room(text, count * (FIXED_ROOM + 2));
    for (size_t i = 0; i < count; i++) {
        out = fixed_write(out, parts[i]);
        *out++ = i + 1 < count ? ',' : ']';
        *out = ' ';
        out += i + 1 < count;
    }
    text->length = (size_t)(out - text->data);
}

// Picks one of q and -q, which are the same rotation. At a half turn w is only noise, so the first
// part that does not print as 0 is made positive.
static Quat steady_sign(Quat q) {
    const double least_printed = 0.5e-6;
    double leading = q.w >= least_printed         ? q.w
                     : fabs(q.x) >= least_printed ? q.x
                     : fabs(q.y) >= least_printed ? q.y
                                                  : q.z;
    return leading < 0 ? (Quat){-q.x, -q.y, -q.z, -q.w} : q;
}

void print_world_pose(PoseWalk *walk, Text *text) {
    const Affine *world = &walk->levels[walk->depth - 1].world;
    Quat rotation = steady_sign(pose_walk_rotation(walk));
    Mat3 s = mat3_stretch(rotation, &world->basis);
    double shear[] = {s.x.y, s.x.z, s.y.x, s.y.z, s.z.x, s.z.y};
    Vec3 at = world->origin;
    put_list(", \"world\": {\"position\": [", (double[]){at.x, at.y, at.z}, 3, DECIMALS, text);
    put_list(", \"rotation\": [", (double[]){rotation.x, rotation.y, rotation.z, rotation.w}, 4,
             ROTATION_DECIMALS, text);
    const double well_within_rounding = 1e-5;
    if (fabs(s.x.x - 1) + fabs(s.y.y - 1) + fabs(s.z.z - 1) < well_within_rounding) {
        text_put(text, ", \"scale\": [1, 1, 1]");
    } else {
        put_list(", \"scale\": [", (double[]){s.x.x, s.y.y, s.z.z}, 3, DECIMALS, text);
    }
    if (MAX(vec3_reach((Vec3){shear[0], shear[1], shear[2]}),
            vec3_reach((Vec3){shear[3], shear[4], shear[5]})) >= 0.5e-4) {
        put_list(", \"shear\": [", shear, COUNT_OF(shear), DECIMALS, text);
    }
    text_char(text, '}');
}
