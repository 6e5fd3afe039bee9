// Reads an object's position, rotation, scale or matrix. These numbers are most of a scene file, so
// their usual spelling has a fast path.
#include "scene/reader.h"
#include "json/expect.h"
#include "json/short_decimal.h"

// Reads a number that short_decimal cannot, and returns its end. Null if there is no finite number.
static const char *scan_long_part(const char *at, double *part) {
    Decimal decimal;
    if (!decimal_scan(at, &decimal)) {
        return NULL;
    }
    *part = decimal_to_double(&decimal) + 0.0;
    return isfinite(*part) ? decimal.end : NULL;
}

// The fast path: reads a plain list such as `[1, 2, 3]` without making values, and returns its end.
// Returns null for any other spelling.
static const char *scan_plain_vector(const char *at, uint32_t count, double *parts) {
    for (uint32_t i = 0; i < count; i++) {
        if (*at != (i ? ',' : '[')) {
            return NULL;
        }
        at = (unsigned char)at[1] <= ' ' ? span_space(at + 1) : at + 1;
        const char *end = short_decimal(at, &parts[i]);
        at = end ? end : scan_long_part(at, &parts[i]);
        if (!at) {
            return NULL;
        }
    }
    at = *at == ']' ? at : span_space(at);
    return *at == ']' ? at + 1 : NULL;
}

// Returns false for JSON's null, and after a diagnostic.
static bool read_vector(Scanner *scanner, ObjectKey key, uint32_t count, double *parts) {
    const char *end = scan_plain_vector(scanner->at, count, parts);
    if (end) {
        scanner->at = end;
        return true;
    }
    Value value = scan_value(scanner);
    if (value.kind == VALUE_NULL) {
        return false;
    }
    if (key == KEY_SCALE && !value_has_items(&value)) {
        bool valid = expect_number(&value, "scale", parts, scanner->diags);
        parts[1] = parts[2] = parts[0];
        return valid;
    }
    return expect_vector(&value, object_keys[key], count, parts, scanner->diags);
}

void read_pose(Scanner *scanner, Node *node, ObjectKey key, unsigned *pose_keys) {
    assert(key == KEY_POSITION || key == KEY_ROTATION || key == KEY_EULER || key == KEY_SCALE ||
           key == KEY_MATRIX);
    Place place = scan_place(scanner);
    Diags *diags = scanner->diags;
    double parts[16];
    parts[0] = 0;
    uint32_t count = key == KEY_MATRIX ? 16 : key == KEY_ROTATION ? 4 : 3;
    if (!read_vector(scanner, key, count, parts)) {
        return;
    }
    // A matrix excludes every other key of the pose, and "rotation" and "euler" exclude each other.
    unsigned excluded = key == KEY_MATRIX ? ~0U : 1U << KEY_MATRIX;
    excluded |= key == KEY_ROTATION ? 1U << KEY_EULER : key == KEY_EULER ? 1U << KEY_ROTATION : 0;
    if (*pose_keys & excluded) {
        diag_add(diags, CODE_POSE_CONFLICT, place, "\"%s\" and \"%s\" are both given",
                 object_keys[__builtin_ctz(*pose_keys & excluded)], object_keys[key]);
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
