// EXT_meshopt_compression and KHR_meshopt_compression: buffer views that meshoptimizer decodes.
#include <meshoptimizer.h>

#include "import/gltf/gltf.h"

// No mode packs bytes more tightly than this, so a false count allocates nothing.
enum { BEST_RATIO = 1024 };
// Views may share their compressed bytes, so the total needs a bound too.
enum { MOST_DECODED_BYTES = 1 << 30 };

enum { ATTRIBUTES, TRIANGLES, INDICES };
static const char *const mode_names[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};

// The filter COLOR is not here, since colours are never read.
enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL };
static const char *const filter_names[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};

typedef struct Compression {
    uint32_t mode, filter;
    int64_t count, stride;
} Compression;

const Value *gltf_meshopt_extension(const Value *view) {
    const Value *extension = gltf_extension(view, "EXT_meshopt_compression");
    return extension ? extension : gltf_extension(view, "KHR_meshopt_compression");
}

// The library only asserts these rules.
static bool is_decodable(Compression how) {
    if (how.mode != ATTRIBUTES) {
        return how.filter == NO_FILTER && (how.stride == 2 || how.stride == 4) &&
               (how.mode == INDICES || how.count % 3 == 0);
    }
    return how.stride % 4 == 0 && (how.filter != OCTAHEDRAL || how.stride <= 8) &&
           (how.filter != QUATERNION || how.stride == 8);
}

static bool read_compression(Gltf *gltf, const Value *extension, Compression *how) {
    static const char what[] = "meshopt compression";
    const Value *filter = gltf_get(extension, "filter");
    Diags *diags = gltf->diags;
    if (!expect_object(extension, what, diags) ||
        !expect_keyword(gltf_require(gltf, extension, what, "mode"), "mode", mode_names, &how->mode,
                        diags) ||
        (filter && !expect_keyword(filter, "filter", filter_names, &how->filter, diags)) ||
        !expect_integer(gltf_require(gltf, extension, what, "count"), "count", 1, UINT32_MAX,
                        &how->count, diags) ||
        !expect_integer(gltf_require(gltf, extension, what, "byteStride"), "byteStride", 1, 256,
                        &how->stride, diags)) {
        return false;
    }
    if (!is_decodable(*how)) {
        gltf_fault(gltf, extension->place, GLTF_DAMAGED,
                   "the count, byteStride and filter do not suit the mode %s",
                   mode_names[how->mode]);
    }
    return is_decodable(*how);
}

static bool decode(Compression how, Bytes from, void *to) {
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *,
                                   size_t) = {[ATTRIBUTES] = meshopt_decodeVertexBuffer,
                                              [TRIANGLES] = meshopt_decodeIndexBuffer,
                                              [INDICES] = meshopt_decodeIndexSequence};
    static void (*const filters[])(void *, size_t,
                                   size_t) = {[OCTAHEDRAL] = meshopt_decodeFilterOct,
                                              [QUATERNION] = meshopt_decodeFilterQuat,
                                              [EXPONENTIAL] = meshopt_decodeFilterExp};
    if (decoders[how.mode](to, (size_t)how.count, (size_t)how.stride, from.data, from.size) != 0) {
        return false;
    }
    if (how.filter != NO_FILTER) {
        filters[how.filter](to, (size_t)how.count, (size_t)how.stride);
    }
    return true;
}

Bytes gltf_meshopt_decode(Gltf *gltf, const Value *extension) {
    Compression how = {0};
    Bytes compressed =
        read_compression(gltf, extension, &how) ? gltf_buffer_range(gltf, extension) : (Bytes){0};
    if (!compressed.data) {
        return (Bytes){0};
    }
    uint64_t size = (uint64_t)(how.count * how.stride);
    if (size > (uint64_t)compressed.size * BEST_RATIO) {
        gltf_fault(gltf, extension->place, GLTF_DAMAGED,
                   "the compressed data is too short for its count");
        return (Bytes){0};
    }
    if (gltf->decoded_bytes + size > MOST_DECODED_BYTES) {
        diag_add(gltf->diags, CODE_LIMIT, extension->place,
                 "the compressed data decodes to more than 1 GiB")
            ->hint = "split the scene";
        return (Bytes){0};
    }
    gltf->decoded_bytes += size;
    unsigned char *data = heap_alloc(gltf->scratch.heap, (size_t)size);
    if (!decode(how, compressed, data)) {
        gltf_fault(gltf, extension->place,
                   "it is damaged, or too new for this build's meshoptimizer; export it again with "
                   "EXT_meshopt_compression",
                   "the compressed data cannot be decoded");
        return (Bytes){0};
    }
    return (Bytes){data, (size_t)size};
}
