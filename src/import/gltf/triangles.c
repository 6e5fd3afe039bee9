// The triangles of a file's meshes. A mesh that Draco has compressed, or that is damaged, has none
// that are known.
#include "import/gltf/gltf.h"

// Accessors can be shared, so a small file may describe any number of triangles. This bounds the
// vertices, indices and triangles that are read from one file, taken together.
enum { MOST_ELEMENTS = 16000000 };

// The values of a primitive's "mode" that draw triangles. Lower ones draw points and lines.
enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

typedef struct TriangleReader {
    Gltf *gltf;
    ARRAY(float) corners; // of the mesh or the scene that is being read
    const Triangles *meshes;
    uint32_t elements_left;
} TriangleReader;

// An accessor's numbers. `items` is null if they cannot be had.
typedef struct Numbers {
    double *items;
    uint32_t count;
} Numbers;

static bool take_elements(TriangleReader *reader, uint32_t count) {
    bool fits = count <= reader->elements_left;
    reader->elements_left -= fits ? count : 0;
    return fits;
}

// An accessor with no buffer view is filled in by an extension, such as Draco's.
static Numbers read_accessor(TriangleReader *reader, const Value *given, uint32_t width) {
    Gltf *gltf = reader->gltf;
    uint32_t index = gltf_index(gltf, given, &gltf->accessors);
    const Value *accessor = index == NONE ? NULL : &gltf->accessors.items[index];
    uint32_t count = gltf_get(accessor, "bufferView") ? gltf_accessor_count(gltf, accessor) : 0;
    return count && take_elements(reader, count)
               ? (Numbers){gltf_accessor_read(gltf, accessor, count, width), count}
               : (Numbers){0};
}

static bool add_corner(TriangleReader *reader, Vec3 corner) {
    array_reserve(reader->gltf->scratch.heap, &reader->corners, reader->corners.count + 3);
    reader->corners.count += 3;
    return vec3_to_floats(corner, reader->corners.items + reader->corners.count - 3);
}

// `indices` has no items if the vertices are simply taken in order.
static bool add_triangles(TriangleReader *reader, int64_t mode, Numbers vertices, Numbers indices) {
    uint32_t length = indices.items ? indices.count : vertices.count;
    uint32_t count = mode == MODE_TRIANGLES ? length / 3 : MAX(length, 2) - 2;
    bool is_sound = take_elements(reader, count);
    for (size_t i = 0; is_sound && i < (size_t)3 * count; i++) {
        size_t at = mode == MODE_TRIANGLES ? i : mode == MODE_FAN && i % 3 == 0 ? 0 : i / 3 + i % 3;
        double index = indices.items ? indices.items[at] : (double)at;
        is_sound = index >= 0 && index < vertices.count;
        const double *vertex = vertices.items + (is_sound ? 3 * (size_t)index : 0);
        is_sound &= add_corner(reader, (Vec3){vertex[0], vertex[1], vertex[2]});
    }
    return is_sound;
}

static bool add_primitive(TriangleReader *reader, const Value *primitive) {
    Gltf *gltf = reader->gltf;
    const Value *position = gltf_get(gltf_get(primitive, "attributes"), "POSITION");
    const Value *given_indices = gltf_get(primitive, "indices");
    int64_t mode = MODE_TRIANGLES;
    expect_integer(gltf_get(primitive, "mode"), "mode", 0, MODE_FAN, &mode, gltf->diags);
    if (!position || mode < MODE_TRIANGLES) {
        return true;
    }
    Numbers vertices = read_accessor(reader, position, 3);
    Numbers indices = given_indices ? read_accessor(reader, given_indices, 1) : (Numbers){0};
    bool is_sound = vertices.items && (indices.items || !given_indices) &&
                    add_triangles(reader, mode, vertices, indices);
    heap_free(gltf->scratch.heap, vertices.items);
    heap_free(gltf->scratch.heap, indices.items);
    return is_sound;
}

// Moves what has been read to `arena`, or drops it.
static Triangles take_triangles(TriangleReader *reader, bool is_sound, Arena *arena) {
    size_t numbers = reader->corners.count;
    reader->corners.count = 0;
    return is_sound ? (Triangles){arena_copy(arena, reader->corners.items, numbers * sizeof(float)),
                                  (uint32_t)(numbers / 9)}
                    : (Triangles){0};
}

static bool add_placed_mesh(void *context, uint32_t index, const Affine *pose) {
    TriangleReader *reader = context;
    const Triangles *mesh = &reader->meshes[index];
    bool is_sound = mesh->corners && take_elements(reader, mesh->count);
    for (size_t i = 0; is_sound && i < (size_t)3 * mesh->count; i++) {
        is_sound = add_corner(reader, affine_apply(pose, vec3_of(mesh->corners + 3 * i)));
    }
    return is_sound;
}

ModelTriangles gltf_triangles(Gltf *gltf, const Node *top, Arena *arena) {
    Arena *mesh_arena = top ? &gltf->scratch : arena;
    Triangles *meshes = NEW_ARRAY(mesh_arena, Triangles, gltf->meshes.count);
    TriangleReader reader = {.gltf = gltf, .meshes = meshes, .elements_left = MOST_ELEMENTS};
    for (uint32_t i = 0; i < gltf->meshes.count; i++) {
        Value primitives = gltf_list(gltf, &gltf->meshes.items[i], "primitives");
        bool is_sound = true;
        for (uint32_t j = 0; is_sound && j < primitives.count; j++) {
            is_sound = add_primitive(&reader, &primitives.items[j]);
        }
        meshes[i] = take_triangles(&reader, is_sound, mesh_arena);
    }
    if (!top) {
        return (ModelTriangles){meshes, gltf->meshes.count};
    }
    Triangles scene = take_triangles(
        &reader, gltf_visit_meshes(top, &AFFINE_IDENTITY, add_placed_mesh, &reader), arena);
    return (ModelTriangles){arena_copy(arena, &scene, sizeof scene), 1};
}
