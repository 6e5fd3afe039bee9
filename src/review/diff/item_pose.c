#include "review/diff/item_pose.h"

#include "json/number.h"

enum { DECIMALS = 4, ROTATION_DECIMALS = 6, UNIT_SCALE = 10000, UNIT_ROTATION = 1000000 };
enum { MOST_WHOLE_DIGITS = 6 }; // more would never fit

// Each number counts units of its last decimal. A form stores only the start of this.
typedef struct RoundedPose {
    int32_t position[3], rotation[4], scale[3], shear[6];
} RoundedPose;

static size_t rounded_size(PoseForm form) {
    assert(form >= POSE_ROUNDED);
    return form == POSE_ROUNDED          ? offsetof(RoundedPose, scale)
           : form == POSE_ROUNDED_SCALED ? offsetof(RoundedPose, shear)
                                         : sizeof(RoundedPose);
}

static WorldPose pose_of_report(const ReportPose *pose) {
    const double *p = pose->position;
    const double *q = pose->rotation;
    const double *s = pose->scale;
    const double *shear = pose->shear;
    Quat rotation = {q[0], q[1], q[2], q[3]};
    rotation = isnormal(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3])
                   ? quat_normalize(rotation)
                   : QUAT_IDENTITY;
    Mat3 rotation_matrix = quat_matrix(rotation);
    Mat3 stretch = {
        {s[0], shear[0], shear[1]}, {shear[2], s[1], shear[3]}, {shear[4], shear[5], s[2]}};
    WorldPose world = {.matrix = {mat3_mul(&rotation_matrix, &stretch), {p[0], p[1], p[2]}}};
    quat_to_floats(rotation, world.rotation);
    return world;
}

// One division of two exact numbers rounds correctly, so it gives what reading the text would.
static void to_doubles(const int32_t *units, size_t count, int decimals, double *numbers) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] = units[i] / exact_powers_of_ten[decimals];
    }
}

static WorldPose pose_of_rounded(const int32_t *units, PoseForm form) {
    ReportPose pose = REPORT_POSE_DEFAULTS;
    to_doubles(units, 3, DECIMALS, pose.position);
    to_doubles(units + 3, 4, ROTATION_DECIMALS, pose.rotation);
    if (form >= POSE_ROUNDED_SCALED) {
        to_doubles(units + 7, 3, DECIMALS, pose.scale);
    }
    if (form == POSE_ROUNDED_SHEARED) {
        to_doubles(units + 10, 6, DECIMALS, pose.shear);
    }
    return pose_of_report(&pose);
}

WorldPose item_pose(const Item *item) {
    if (item->pose_form >= POSE_ROUNDED) {
        return pose_of_rounded(item->pose, item->pose_form);
    }
    if (item->pose_form == POSE_FLOATS) {
        WorldPose world = {.matrix = affine_from_floats(item->pose)};
        quat_to_floats(quat_from_basis(&world.matrix.basis), world.rotation);
        return world;
    }
    return item->pose_form == POSE_WHOLE ? *(const WorldPose *)item->pose : (WorldPose){0};
}

static bool floats_are_alike(const float *a, const float *b) {
    bool alike = memcmp((const void *)a, (const void *)b, sizeof(bake_matrix)) == 0;
    for (size_t i = 0; i < 16; i++) {
        alike &= isfinite(a[i]) != 0;
    }
    return alike;
}

static bool matrices_are_alike(const Affine *a, const Affine *b) {
    Vec3 sum = vec3_add(vec3_add(a->basis.x, a->basis.y), vec3_add(a->basis.z, a->origin));
    return memcmp((const void *)a, (const void *)b, sizeof *a) == 0 &&
           isfinite(sum.x + sum.y + sum.z);
}

bool item_poses_stored_alike(const Item *a, const Item *b) {
    if (a->pose_form != b->pose_form || a->pose_form == POSE_NONE) {
        return false;
    }
    if (a->pose_form == POSE_WHOLE) {
        return matrices_are_alike(&((const WorldPose *)a->pose)->matrix,
                                  &((const WorldPose *)b->pose)->matrix);
    }
    return a->pose_form == POSE_FLOATS ? floats_are_alike(a->pose, b->pose)
                                       : memcmp(a->pose, b->pose, rounded_size(a->pose_form)) == 0;
}

void item_keep_pose(Item *item, const WorldPose *pose, Arena *arena) {
    item->pose = arena_copy(arena, pose, sizeof *pose);
    item->pose_form = POSE_WHOLE;
}

void item_keep_report_pose(Item *item, const ReportPose *pose, Arena *arena) {
    WorldPose world = pose_of_report(pose);
    item_keep_pose(item, &world, arena);
}

// ---- Reading a rounded pose. Each step takes and returns the place in the text, or null.

static inline const char *take_literal(const char *at, const char *literal) {
    assert(strlen(literal) < FILE_PADDING);
    return at && memcmp(at, literal, strlen(literal)) == 0 ? at + strlen(literal) : NULL;
}

// The digits after a point, as if zeros filled them up to `decimals`. They are read as one
// little-endian word, since a loop over digits would often mispredict its end.
static inline const char *take_fraction(const char *at, int decimals, uint64_t *units) {
    const uint64_t each_byte = 0x0101010101010101U;
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    word ^= '0' * each_byte;
    uint64_t above_nine = (word | (word + (0x80 - 10) * each_byte)) & 0x80 * each_byte;
    int count = above_nine ? __builtin_ctzll(above_nine) / 8 : 8;
    if (count == 0 || count > decimals) {
        return NULL;
    }
    word = word << (64 - 8 * count) >> 8 * (decimals - count);
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
    *units = (word * 10000 + (word >> 32)) & 0xFFFFFFFFU;
    return at + count;
}

// It stops before an exponent, which the next step then refuses.
static inline const char *take_number(const char *at, int decimals, int32_t *units) {
    if (!at) {
        return NULL;
    }
    bool negative = *at == '-';
    const char *first = at + negative;
    uint64_t whole = 0;
    uint64_t fraction = 0;
    at = decimal_digits(first, &whole);
    if (at == first || at - first > MOST_WHOLE_DIGITS || (at - first > 1 && *first == '0')) {
        return NULL;
    }
    at = *at == '.' ? take_fraction(at + 1, decimals, &fraction) : at;
    uint64_t magnitude = whole * (decimals == DECIMALS ? UNIT_SCALE : UNIT_ROTATION) + fraction;
    if (magnitude > INT32_MAX || magnitude < negative) { // an integer has no -0
        return NULL;
    }
    *units = (int32_t)magnitude * (1 - 2 * negative);
    return at;
}

static inline const char *take_numbers(const char *at, size_t count, int decimals, int32_t *units) {
    for (size_t i = 0; i < count; i++) {
        at = take_number(i ? take_literal(at, ", ") : at, decimals, &units[i]);
    }
    return at;
}

const char *item_keep_rounded_pose(Item *item, const char *text, Arena *arena) {
    RoundedPose pose = {.scale = {UNIT_SCALE, UNIT_SCALE, UNIT_SCALE}};
    PoseForm form = POSE_ROUNDED;
    const char *at = take_literal(text, "{\"position\": [");
    at = take_numbers(at, 3, DECIMALS, pose.position);
    at = take_numbers(take_literal(at, "], \"rotation\": ["), 4, ROTATION_DECIMALS, pose.rotation);
    at = take_literal(at, "], \"scale\": [");
    const char *end = take_literal(at, "1, 1, 1]}");
    if (!end) {
        at = take_numbers(at, 3, DECIMALS, pose.scale);
        const char *shear = take_literal(at, "], \"shear\": [");
        form = shear ? POSE_ROUNDED_SHEARED : POSE_ROUNDED_SCALED;
        end = take_literal(shear ? take_numbers(shear, 6, DECIMALS, pose.shear) : at, "]}");
    }
    if (end) {
        item->pose = arena_copy(arena, &pose, rounded_size(form));
        item->pose_form = form;
    }
    return end;
}
