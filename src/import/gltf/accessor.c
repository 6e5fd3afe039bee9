// Decodes accessors, which are typed, strided and perhaps sparse views of a buffer.
#include "import/gltf/gltf.h"

// One of glTF's values of "componentType".
typedef struct NumberType {
    int64_t code;
    uint32_t size;
    enum { SIGNED, UNSIGNED, FLOATING } kind;
} NumberType;

static const NumberType number_types[] = {
    {5120, 1, SIGNED},   {5121, 1, UNSIGNED}, {5122, 2, SIGNED},
    {5123, 2, UNSIGNED}, {5125, 4, UNSIGNED}, {5126, 4, FLOATING},
};

// How one element of an accessor is stored.
typedef struct ElementFormat {
    const NumberType *type;
    uint32_t width; // how many numbers
    bool normalized;
} ElementFormat;

// Elements that are known to lie inside their buffer.
typedef struct ElementRange {
    const unsigned char *first; // null after a diagnostic
    size_t stride;
} ElementRange;

static const NumberType *read_number_type(Gltf *gltf, const Value *owner, const char *what) {
    const Value *given = gltf_require(gltf, owner, what, "componentType");
    int64_t code = 0;
    if (!expect_integer(given, "componentType", 0, INT64_MAX, &code, gltf->diags)) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(number_types); i++) {
        if (number_types[i].code == code) {
            return &number_types[i];
        }
    }
    gltf_fault(gltf, given->place, "it is 5120 to 5123, 5125 or 5126", "unknown componentType");
    return NULL;
}

// Finds `count` elements, and checks that they lie inside their view. `owner` is the object that
// has the "bufferView" and the "byteOffset".
static ElementRange locate_elements(Gltf *gltf, const Value *owner, uint32_t count,
                                    ElementFormat format) {
    assert(count > 0);
    uint32_t index =
        gltf_index(gltf, gltf_require(gltf, owner, "this", "bufferView"), &gltf->views);
    if (index == NONE) {
        return (ElementRange){0};
    }
    const Value *view = &gltf->views.items[index];
    uint64_t size = (uint64_t)format.type->size * format.width;
    uint64_t stride = size;
    uint64_t start = 0;
    Bytes bytes = gltf_view(gltf, index);
    if (!bytes.data || !gltf_read_size(gltf, view, "byteStride", &stride) ||
        !gltf_read_size(gltf, owner, "byteOffset", &start)) {
        return (ElementRange){0};
    }
    if (stride < size) {
        gltf_fault(gltf, view->place, GLTF_DAMAGED, "byteStride is less than one element");
    } else if (start + stride * (count - 1) + size > bytes.size) {
        gltf_fault(gltf, owner->place, GLTF_DAMAGED,
                   "the accessor runs past its buffer view's end");
    } else {
        return (ElementRange){.first = bytes.data + start, .stride = (size_t)stride};
    }
    return (ElementRange){0};
}

static double decode_number(const unsigned char *bytes, ElementFormat format) {
    uint32_t bits = gltf_little_endian(bytes, format.type->size);
    if (format.type->kind == FLOATING) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return (double)number + 0.0; // no -0, which a scene file does not keep
    }
    double range = (double)((uint64_t)1 << (8 * format.type->size));
    if (format.type->kind == UNSIGNED) {
        return format.normalized ? bits / (range - 1) : bits;
    }
    double number = bits < range / 2 ? bits : bits - range;
    return format.normalized ? MAX(number / (range / 2 - 1), -1) : number;
}

static void decode_element(ElementRange from, size_t index, ElementFormat format, double *numbers) {
    for (size_t i = 0; i < format.width; i++) {
        numbers[i] =
            decode_number(from.first + index * from.stride + i * format.type->size, format);
    }
}

// Overwrites the elements that the sparse part lists. `numbers` has `total` elements.
static bool apply_sparse(Gltf *gltf, const Value *sparse, uint32_t total, ElementFormat format,
                         double *numbers) {
    const Value *indices = gltf_require(gltf, sparse, "sparse", "indices");
    const Value *values = gltf_require(gltf, sparse, "sparse", "values");
    int64_t count = 0;
    if (!expect_object(sparse, "sparse", gltf->diags) ||
        !expect_integer(gltf_require(gltf, sparse, "sparse", "count"), "count", 1, total, &count,
                        gltf->diags) ||
        !expect_object(indices, "indices", gltf->diags) ||
        !expect_object(values, "values", gltf->diags)) {
        return false;
    }
    ElementFormat position = {.type = read_number_type(gltf, indices, "indices"), .width = 1};
    if (!position.type) {
        return false;
    }
    ElementRange positions = locate_elements(gltf, indices, (uint32_t)count, position);
    ElementRange replacements = locate_elements(gltf, values, (uint32_t)count, format);
    if (!positions.first || !replacements.first) {
        return false;
    }
    for (size_t i = 0; i < (size_t)count; i++) {
        double at = 0;
        decode_element(positions, i, position, &at);
        if (position.type->kind != UNSIGNED || at >= total) {
            gltf_fault(gltf, indices->place, GLTF_DAMAGED,
                       "a sparse index is not that of one of the accessor's elements");
            return false;
        }
        decode_element(replacements, i, format, numbers + (size_t)at * format.width);
    }
    return true;
}

uint32_t gltf_accessor_count(Gltf *gltf, const Value *accessor) {
    int64_t count = 0;
    expect_integer(gltf_require(gltf, accessor, "an accessor", "count"), "count", 1, UINT32_MAX,
                   &count, gltf->diags);
    return (uint32_t)count;
}

static bool read_format(Gltf *gltf, const Value *accessor, ElementFormat *format) {
    assert(format->width == 1 || format->width == 3 || format->width == 4);
    const char *wanted = format->width == 4 ? "VEC4" : format->width == 3 ? "VEC3" : "SCALAR";
    const Value *shape = gltf_require(gltf, accessor, "an accessor", "type");
    bool fits = value_is(shape, VALUE_STRING) && str_is(shape->string, wanted);
    if (shape && !fits) {
        gltf_fault(gltf, shape->place, "an instance's ROTATION is VEC4, and the others VEC3",
                   "the accessor's type must be %s", wanted);
    }
    expect_bool(gltf_get(accessor, "normalized"), "normalized", &format->normalized, gltf->diags);
    format->type = read_number_type(gltf, accessor, "an accessor");
    return fits && format->type;
}

double *gltf_accessor_read(Gltf *gltf, const Value *accessor, uint32_t count, uint32_t width) {
    ElementFormat format = {.width = width};
    if (!read_format(gltf, accessor, &format)) {
        return NULL;
    }
    // An accessor with no buffer view starts as all zeros.
    bool has_view = gltf_get(accessor, "bufferView") != NULL;
    ElementRange elements =
        has_view ? locate_elements(gltf, accessor, count, format) : (ElementRange){0};
    if (has_view && !elements.first) {
        return NULL;
    }
    double *numbers = HEAP_NEW(gltf->scratch.heap, double, (size_t)count *width);
    for (size_t i = 0; has_view && i < count; i++) {
        decode_element(elements, i, format, numbers + i * width);
    }
    const Value *sparse = gltf_get(accessor, "sparse");
    if (sparse && !apply_sparse(gltf, sparse, count, format, numbers)) {
        heap_free(gltf->scratch.heap, numbers);
        return NULL;
    }
    return numbers;
}
