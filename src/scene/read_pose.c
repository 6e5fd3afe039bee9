// An object's position, rotation, scale or matrix. Their numbers are most of a scene.
#include "scene/reader.h"
#include "json/expect.h"
#include "json/short_decimal.h"

// `[1,2,3]` or `[1, 2, 3]`, of short numbers. The commas are found first, so that no number has to
// wait for the one before it. The end of it, or null.
static inline const char *scan_short_vector(const char *start, uint32_t count, double *parts) {
    uint64_t separators = span_commas(start) | 1;
    const char *end = start;
    bool sound = *start == '[';
    for (uint32_t i = 0; i < count && separators; i++, separators &= separators - 1) {
        const char *separator = start + __builtin_ctzll(separators);
        sound &= end == separator;
        end = short_decimal(separator + 1 + (separator[1] == ' '), &parts[i]);
        if (!end) {
            return NULL;
        }
        if (i + 1 == count) {
            return sound && *end == ']' ? end + 1 : NULL;
        }
    }
    return NULL;
}

// Null if it is not a finite number.
static const char *scan_long_part(const char *at, double *part) {
    Decimal decimal;
    if (!decimal_scan(at, &decimal)) {
        return NULL;
    }
    *part = decimal_to_double(&decimal) + 0.0;
    return isfinite(*part) ? decimal.end : NULL;
}

// Any list of bare numbers, without making values. The end of it, or null.
static const char *scan_plain_vector(const char *at, uint32_t count, double *parts) {
    for (uint32_t i = 0; i < count; i++) {
        if (*at != (i ? ',' : '[')) {
            return NULL;
        }
        at = span_space(at + 1);
        const char *end = short_decimal(at, &parts[i]);
        at = end ? end : scan_long_part(at, &parts[i]);
        if (!at) {
            return NULL;
        }
    }
    at = span_space(at);
    return *at == ']' ? at + 1 : NULL;
}

static bool read_vector(Scanner *scanner, Key key, uint32_t count, double *parts) {
    const char *end = count == 3   ? scan_short_vector(scanner->at, 3, parts)
                      : count == 4 ? scan_short_vector(scanner->at, 4, parts)
                                   : NULL;
    end = end ? end : scan_plain_vector(scanner->at, count, parts);
    if (end) {
        scanner->at = end;
        return true;
    }
    Value value = scan_value(scanner);
    if (value.kind == VALUE_NULL) {
        return false;
    }
    if (key == KEY_SCALE && value.kind != VALUE_ARRAY && value.kind != VALUE_OBJECT) {
        bool fine = expect_number(&value, "scale", parts, scanner->diags);
        parts[1] = parts[2] = parts[0];
        return fine;
    }
    return expect_vector(&value, object_keys[key], count, parts, scanner->diags);
}

void read_pose(Scanner *scanner, Node *node, Key key, unsigned *pose_keys) {
    Place place = scan_place(scanner);
    Diags *diags = scanner->diags;
    double parts[16];
    parts[0] = 0;
    if (!read_vector(scanner, key, key == KEY_MATRIX ? 16 : key == KEY_ROTATION ? 4 : 3, parts)) {
        return;
    }
    unsigned rivals = key == KEY_MATRIX ? ~0U : 1U << KEY_MATRIX;
    rivals |= key == KEY_ROTATION ? 1U << KEY_EULER : key == KEY_EULER ? 1U << KEY_ROTATION : 0;
    if (*pose_keys & rivals) {
        diag_add(diags, CODE_POSE_CONFLICT, place, "\"%s\" and \"%s\" are both given",
                 object_keys[__builtin_ctz(*pose_keys & rivals)], object_keys[key]);
        diag_hint(diags, "keep one of them");
        return;
    }
    *pose_keys |= 1U << key;
    if (key == KEY_POSITION) {
        node_set_position(node, parts, place, diags);
    } else if (key == KEY_ROTATION) {
        node_set_rotation(node, parts, place, diags);
    } else if (key == KEY_SCALE) {
        node_set_scale(node, parts, scanner->arena, place, diags);
    } else if (key == KEY_MATRIX) {
        node_set_matrix(node, parts, scanner->arena, place, diags);
    } else {
        node->rotation = quat_from_euler((Vec3){parts[0], parts[1], parts[2]});
        node->given |= GIVEN_ROTATION;
    }
}
