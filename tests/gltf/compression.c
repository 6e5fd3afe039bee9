// Buffer views that meshoptimizer has compressed.
#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>

#include "gltf/files.h"

static unsigned char packed[4096];

// Writes the first `size` bytes of `packed` as a file, and returns a buffer that names it.
static const char *write_buffer(const char *name, size_t size) {
    ck_assert_uint_gt(size, 0);
    write_bytes(name, packed, size);
    return format("{'uri':'%s','byteLength':%zu}", name, size);
}

// One attribute of two instances. The view's own buffer is number 1, and has `fallback`.
static void write_instances(const char *attribute, const char *accessor, size_t size,
                            const char *extension, const char *how, const char *fallback) {
    write_gltf(format(
        "'meshes':[{}],'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':"
        "{'%s':0}}}}],'accessors':[{'bufferView':0,'count':2,%s}],'buffers':[%s,{'byteLength':24%s}],"
        "'bufferViews':[{'buffer':1,'byteLength':24,'extensions':{'%s_meshopt_compression':"
        "{'buffer':0,'byteLength':%zu,%s}}}]",
        attribute, accessor, write_buffer("packed.bin", size), fallback, extension, size, how));
}

#define FLOATS "'componentType':5126,'type':'VEC3'"
#define TWO_VECTORS "'mode':'ATTRIBUTES','count':2,'byteStride':12"

static const float positions[] = {1, 2, 3, -4, 5, 6.5F};

static size_t pack(const void *elements, size_t count, size_t stride) {
    meshopt_encodeVertexVersion(0);
    return meshopt_encodeVertexBuffer(packed, sizeof packed, elements, count, stride);
}

static const char *second_position(void) {
    return json_text(import_file("model.gltf"), "0/children/1/position");
}

START_TEST(reads_what_gltfpack_writes) {
    copy_case("compressed-instances.glb");
    cJSON *entities = bake_entities(format("compressed-instances.glb --edition %d", _i));
    ck_assert_int_eq(cJSON_GetArraySize(entities), 4);
    for (int i = 0; i < 4; i++) {
        const char *path = format("node_0/instance_%d", i);
        ck_assert_str_ne(component_of(entities, path, "MeshRenderer"), "absent");
        ck_assert_str_eq(component_of(entities, path, "LocalToWorld/value/12"),
                         format("%d", 3 * i));
    }
    assert_lacks(read_file("direct.report.json", NULL), "the extension");
}
END_TEST

START_TEST(reads_both_extensions) {
    write_instances("TRANSLATION", FLOATS, pack(positions, 2, 12), _i ? "KHR" : "EXT", TWO_VECTORS,
                    "");
    ck_assert_str_eq(second_position(), "[-4,5,6.5]");
}
END_TEST

START_TEST(undoes_the_exponential_filter) {
    // Each has an exponent in its top byte, over a mantissa. Both are signed.
    const uint32_t filtered[] = {0, 0, 0, 0x02FFFFFF, 0x00000005, 0xFF00000D};
    write_instances("TRANSLATION", FLOATS, pack(filtered, 2, 12), "EXT",
                    TWO_VECTORS ",'filter':'EXPONENTIAL'", "");
    ck_assert_str_eq(second_position(), "[-4,5,6.5]");
}
END_TEST

START_TEST(undoes_the_quaternion_and_octahedral_filters) {
    const float unit_vectors[] = {0, 0, 1, 0, 0.6F, 0, -0.8F, 0};
    int16_t filtered[8];
    (_i ? meshopt_encodeFilterOct : meshopt_encodeFilterQuat)(filtered, 2, 8, 16, unit_vectors);
    write_instances("ROTATION", "'componentType':5122,'normalized':true,'type':'VEC4'",
                    pack(filtered, 2, 8), "EXT",
                    format("'mode':'ATTRIBUTES','count':2,'byteStride':8,'filter':'%s'",
                           _i ? "OCTAHEDRAL" : "QUATERNION"),
                    "");
    const cJSON *rotation = json_at(import_file("model.gltf"), "0/children/1/rotation");
    double dot = 0;
    for (int i = 0; i < 4; i++) {
        dot += cJSON_GetArrayItem(rotation, i)->valuedouble * unit_vectors[4 + i];
    }
    ck_assert_double_eq_tol(fabs(dot), 1, 1e-4);
}
END_TEST

// Release 1.0 read the plain copy, which need not be the same to the last bit.
START_TEST(prefers_a_plain_copy_but_does_not_need_it) {
    write_instances("TRANSLATION", FLOATS, pack(positions, 2, 12), "EXT", TWO_VECTORS,
                    ",'uri':'plain.bin'");
    ck_assert_str_eq(second_position(), "[-4,5,6.5]");
    write_bytes("plain.bin", (float[]){0, 0, 0, 7, 8, 9}, 24);
    ck_assert_str_eq(second_position(), "[7,8,9]");
}
END_TEST

// The floor is a square of quantised vertices, which its node moves and scales.
START_TEST(a_compressed_mesh_is_solid) {
    const uint16_t vertices[] = {0, 0, 0, 0, 0, 0, 800, 0, 800, 0, 800, 0, 800, 0, 0, 0};
    const unsigned indices[] = {0, 1, 2, 0, 2, 3};
    size_t vertex_bytes = pack(vertices, 4, 8);
    const char *vertex_buffer = write_buffer("vertices.bin", vertex_bytes);
    size_t index_bytes = (_i ? meshopt_encodeIndexSequence
                             : meshopt_encodeIndexBuffer)(packed, sizeof packed, indices, 6);
    write_gltf(format(
        "'nodes':[{'mesh':0,'translation':[-4,2,-4],'scale':[0.01,0.01,0.01]}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],'accessors':["
        "{'bufferView':0,'componentType':5123,'type':'VEC3','count':4,'min':[0,0,0],'max':[800,0,800]},"
        "{'bufferView':1,'componentType':5123,'type':'SCALAR','count':6}],'bufferViews':["
        "{'buffer':2,'byteLength':32,'byteStride':8,'extensions':{'EXT_meshopt_compression':"
        "{'buffer':0,'byteLength':%zu,'mode':'ATTRIBUTES','count':4,'byteStride':8}}},"
        "{'buffer':2,'byteOffset':32,'byteLength':12,'extensions':{'EXT_meshopt_compression':"
        "{'buffer':1,'byteLength':%zu,'mode':'%s','count':6,'byteStride':2}}}],"
        "'buffers':[%s,%s,{'byteLength':44}]",
        vertex_bytes, index_bytes, _i ? "INDICES" : "TRIANGLES", vertex_buffer,
        write_buffer("indices.bin", index_bytes)));
    write_json(
        "level.json",
        "{'edition':2,'objects':[{'components':{'MeshCollider':{'mesh':'model.gltf'}}},"
        "{'name':'Crate','position':[1,3,2],'components':{'BoxCollider':{},'Rigidbody':{}}}]}");
    run_ok("bake simulate level.json --dump dump.json");
    cJSON *entities = json_at(parse_json(read_file("dump.json", NULL)), "entities");
    ck_assert_double_eq_tol(strtod(component_of(entities, "Crate", "LocalToWorld/value/13"), NULL),
                            2.5, 0.02);
}
END_TEST

static const struct {
    const char *how, *message;
} faults[] = {
    {"'count':2,'byteStride':12", "needs \"mode\""},
    {"'mode':'POINTS','count':2,'byteStride':12", "mode cannot be"},
    {TWO_VECTORS ",'filter':'COLOR'", "filter cannot be"},
    {TWO_VECTORS ",'filter':'QUATERNION'", "do not suit the mode"},
    {TWO_VECTORS ",'filter':'OCTAHEDRAL'", "do not suit the mode"},
    {TWO_VECTORS ",'byteOffset':1", "runs past its buffer's end"},
    {"'mode':'ATTRIBUTES','count':4,'byteStride':6", "do not suit the mode"},
    {"'mode':'ATTRIBUTES','count':2,'byteStride':260", "byteStride is out of range"},
    {"'mode':'ATTRIBUTES','count':1,'byteStride':12", "accessor runs past"},
    {"'mode':'ATTRIBUTES','count':4000000000,'byteStride':256", "too short for its count"},
    {"'mode':'ATTRIBUTES','count':200,'byteStride':12", "cannot be decoded"},
    {"'mode':'TRIANGLES','count':7,'byteStride':4", "do not suit the mode"},
    {"'mode':'TRIANGLES','count':6,'byteStride':4", "cannot be decoded"},
    {"'mode':'INDICES','count':2,'byteStride':12", "do not suit the mode"},
    {"'mode':'INDICES','count':6,'byteStride':4,'filter':'EXPONENTIAL'", "do not suit the mode"},
};

START_TEST(refuses_bad_compression_with_a_place) {
    write_instances("TRANSLATION", FLOATS, pack(positions, 2, 12), "EXT", faults[_i].how, "");
    Result result = run("bake model.gltf");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, faults[_i].message);
    assert_contains(result.err, "model.gltf:1:");
}
END_TEST

SUITE(gltf_compression) {
    tcase_add_loop_test(tests, reads_what_gltfpack_writes, 1, 3);
    tcase_add_loop_test(tests, reads_both_extensions, 0, 2);
    tcase_add_test(tests, undoes_the_exponential_filter);
    tcase_add_loop_test(tests, undoes_the_quaternion_and_octahedral_filters, 0, 2);
    tcase_add_test(tests, prefers_a_plain_copy_but_does_not_need_it);
    tcase_add_loop_test(tests, a_compressed_mesh_is_solid, 0, 2);
    tcase_add_loop_test(tests, refuses_bad_compression_with_a_place, 0, COUNT_OF(faults));
}
