// An object's "world" in the report, rounded so that noise makes no diff.
#include "emit/report.h"
#include "json/fixed.h"
#include "json/print.h"

enum { DECIMALS = 4, ROTATION_DECIMALS = 6 };

static void put_numbers(const double *numbers, size_t count, int decimals, Text *text) {
    for (size_t i = 0; i < count; i++) {
        text_put(text, i ? ", " : "[");
        json_fixed(text, numbers[i], decimals);
    }
    text_char(text, ']');
}

static inline char *write_numbers(char *out, const Fixed *numbers, size_t count) {
    out = fixed_write(out, numbers[0]);
    for (size_t i = 1; i < count; i++) {
        out = fixed_write(stpcpy(out, ", "), numbers[i]);
    }
    return out;
}

static void put_parts(Vec3 position, Quat rotation, Vec3 scale, Text *text) {
    if (!fixed_fits(vec3_reach(position)) || !fixed_fits(vec3_reach(scale))) {
        text_put(text, ", \"world\": {\"position\": ");
        put_numbers((double[]){position.x, position.y, position.z}, 3, DECIMALS, text);
        text_put(text, ", \"rotation\": ");
        put_numbers((double[]){rotation.x, rotation.y, rotation.z, rotation.w}, 4,
                    ROTATION_DECIMALS, text);
        text_put(text, ", \"scale\": ");
        put_numbers((double[]){scale.x, scale.y, scale.z}, 3, DECIMALS, text);
        return;
    }
    const Fixed parts[] = {fixed_make(position.x, DECIMALS),
                           fixed_make(position.y, DECIMALS),
                           fixed_make(position.z, DECIMALS),
                           fixed_make(rotation.x, ROTATION_DECIMALS),
                           fixed_make(rotation.y, ROTATION_DECIMALS),
                           fixed_make(rotation.z, ROTATION_DECIMALS),
                           fixed_make(rotation.w, ROTATION_DECIMALS),
                           fixed_make(scale.x, DECIMALS),
                           fixed_make(scale.y, DECIMALS),
                           fixed_make(scale.z, DECIMALS)};
    char *start = text_room(text, 64 + COUNT_OF(parts) * FIXED_ROOM);
    char *out = write_numbers(stpcpy(start, ", \"world\": {\"position\": ["), parts, 3);
    out = write_numbers(stpcpy(out, "], \"rotation\": ["), parts + 3, 4);
    out = write_numbers(stpcpy(out, "], \"scale\": ["), parts + 7, 3);
    text->length += (size_t)(stpcpy(out, "]") - start);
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
    put_parts(world->origin, rotation, (Vec3){s.x.x, s.y.y, s.z.z}, text);
    if (MAX(vec3_reach((Vec3){shear[0], shear[1], shear[2]}),
            vec3_reach((Vec3){shear[3], shear[4], shear[5]})) >= 0.5e-4) {
        text_put(text, ", \"shear\": ");
        put_numbers(shear, COUNT_OF(shear), DECIMALS, text);
    }
    text_char(text, '}');
}
