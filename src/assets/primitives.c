// The meshes that are built into Unity. Their triangles are made here, to the same sizes.
#include "assets/assets.h"
#include "json/number.h"

enum { SLICES = 24, RINGS = 12 };

typedef enum PrimitiveShape { CUBE, CYLINDER, ROUND_ENDED, FLAT } PrimitiveShape;

typedef struct Primitive {
    const char *file_id;
    PrimitiveShape shape;
    float half_size[3];
} Primitive;

static const Primitive primitives[] = {
    {"10202", CUBE, {0.5F, 0.5F, 0.5F}},        // cube
    {"10206", CYLINDER, {0.5F, 1, 0.5F}},       // cylinder
    {"10207", ROUND_ENDED, {0.5F, 0.5F, 0.5F}}, // sphere
    {"10208", ROUND_ENDED, {0.5F, 1, 0.5F}},    // capsule
    {"10209", FLAT, {5, 0, 5}},                 // plane
    {"10210", FLAT, {0.5F, 0.5F, 0}},           // quad
};

static const char default_resources[] = "0000000000000000e000000000000000#";

// Null if the text names none.
static const Primitive *find_primitive(const char *text) {
    const size_t length = sizeof default_resources - 1;
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (strncmp(text, default_resources, length) == 0 &&
            strcmp(text + length, primitives[i].file_id) == 0) {
            return &primitives[i];
        }
    }
    return NULL;
}

bool asset_is_unity_guid(const char *text, Box *bounds) {
    const size_t guid_length = sizeof default_resources - 2;
    const Primitive *primitive = find_primitive(text);
    for (size_t axis = 0; primitive && axis < 3; axis++) {
        bounds->max[axis] = primitive->half_size[axis];
        bounds->min[axis] = 0 - primitive->half_size[axis];
    }
    return strspn(text, HEX_DIGITS) == guid_length && text[guid_length] == '#';
}

bool asset_is_cube(const AssetValue *value) {
    const Primitive *primitive = find_primitive(value->text->text);
    return primitive && primitive->shape == CUBE;
}

// Writes the two triangles of four corners that are given in order around it.
static float *put_quad(float *out, const Vec3 corners[4]) {
    static const size_t order[] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < COUNT_OF(order); i++, out += 3) {
        vec3_to_floats(corners[order[i]], out);
    }
    return out;
}

// A point of a primitive that is round about y. Rings go from the top, 0, to the bottom, RINGS + 1,
// and the straight part lies between the middle two.
static Vec3 round_point(const Primitive *primitive, unsigned ring, unsigned slice) {
    bool is_upper = ring <= RINGS / 2;
    double radius = primitive->half_size[0];
    double height = primitive->half_size[1];
    double out = 0;
    double up = 0;
    Vec3 around = {0, 0, 0};
    sin_cos_degrees(180.0 * (ring - !is_upper) / RINGS, &out, &up);
    sin_cos_degrees(360.0 * slice / SLICES, &around.x, &around.z);
    double y = primitive->shape == CYLINDER ? height : height - radius + radius * fabs(up);
    return vec3_add(vec3_scale(around, radius * out), (Vec3){0, is_upper ? y : -y, 0});
}

Triangles primitive_triangles(const char *text, Arena *arena) {
    const Primitive *primitive = find_primitive(text);
    if (!primitive || primitive->shape == CUBE) {
        return (Triangles){0};
    }
    uint32_t count = primitive->shape == FLAT ? 2 : 2 * SLICES * (RINGS + 1);
    float *corners = NEW_ARRAY(arena, float, 9 * count);
    if (primitive->shape == FLAT) {
        Vec3 h = vec3_of(primitive->half_size);
        put_quad(corners, (Vec3[]){h, {-h.x, h.y, h.z}, {-h.x, -h.y, -h.z}, {h.x, -h.y, -h.z}});
        return (Triangles){corners, count};
    }
    float *out = corners;
    for (unsigned ring = 0; ring <= RINGS; ring++) {
        for (unsigned slice = 0; slice < SLICES; slice++) {
            out = put_quad(out, (Vec3[]){round_point(primitive, ring, slice),
                                         round_point(primitive, ring, slice + 1),
                                         round_point(primitive, ring + 1, slice + 1),
                                         round_point(primitive, ring + 1, slice)});
        }
    }
    return (Triangles){corners, count};
}
