// Buffer views: the bytes that accessors lie in.
#include "import/gltf/gltf.h"

bool gltf_read_size(Gltf *gltf, const Value *object, const char *key, uint64_t *size) {
    const Value *given = gltf_get(object, key);
    int64_t number = (int64_t)*size;
    bool valid = !given || expect_integer(given, key, 0, UINT32_MAX, &number, gltf->diags);
    *size = (uint64_t)number;
    return valid;
}

Bytes gltf_buffer_range(Gltf *gltf, const Value *range) {
    uint64_t start = 0;
    uint64_t size = 0;
    uint32_t buffer =
        gltf_index(gltf, gltf_require(gltf, range, "a buffer view", "buffer"), &gltf->buffers);
    if (buffer == NONE || !gltf_require(gltf, range, "a buffer view", "byteLength") ||
        !gltf_read_size(gltf, range, "byteLength", &size) ||
        !gltf_read_size(gltf, range, "byteOffset", &start)) {
        return (Bytes){0};
    }
    Bytes bytes = gltf_buffer(gltf, buffer);
    if (bytes.data && start + size > bytes.size) {
        gltf_fault(gltf, range->place, GLTF_DAMAGED, "the buffer view runs past its buffer's end");
        return (Bytes){0};
    }
    return bytes.data ? (Bytes){bytes.data + start, (size_t)size} : bytes;
}

// A compressed view's own buffer is a plain copy, which a file need not come with.
static Bytes load(Gltf *gltf, const Value *view) {
    const Value *compression = gltf_meshopt_extension(view);
    if (!compression) {
        return gltf_buffer_range(gltf, view);
    }
    uint32_t buffer =
        gltf_index(gltf, gltf_require(gltf, view, "a buffer view", "buffer"), &gltf->buffers);
    if (buffer == NONE) {
        return (Bytes){0};
    }
    return gltf_buffer_exists(gltf, buffer) ? gltf_buffer_range(gltf, view)
                                            : gltf_meshopt_decode(gltf, compression);
}

Bytes gltf_view(Gltf *gltf, uint32_t index) {
    if (!gltf->views.made[index]) {
        Bytes bytes = load(gltf, &gltf->views.items[index]);
        gltf->views.made[index] = arena_copy(&gltf->scratch, &bytes, sizeof bytes);
    }
    return *(const Bytes *)gltf->views.made[index];
}
