// The transform kernel in SSE2. Each lane does the operations of runtime/transform.h in the same
// order, so the results have the same bits.
#include "runtime/transform.h"

#if (defined(__SSE2__) || defined(_M_X64)) && !defined(BAKE_PORTABLE)
#include <emmintrin.h>

// How many nodes ahead memory is prefetched.
enum { LOOK_AHEAD = 32 };

// The integer shuffle leaves its source alone, which saves a copy.
#define LANES(v, a, b, c, d) \
    _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(v), _MM_SHUFFLE(d, c, b, a)))
#define LANE(v, i) LANES(v, i, i, i, i)

typedef struct MatrixColumns {
    __m128 x, y, z, origin;
} MatrixColumns;

// The entries of a LocalTransform's matrix. In their names the column comes first, then the row.
typedef struct LocalEntries {
    __m128 diagonal;    // xx, yy, zz
    __m128 sums;        // xy, yz, zx
    __m128 differences; // yx, zy, xz
    __m128 position;
} LocalEntries;

// C++ has no compound literals.
static inline MatrixColumns columns(__m128 x, __m128 y, __m128 z, __m128 origin) {
    MatrixColumns matrix = {x, y, z, origin};
    return matrix;
}

static inline LocalEntries entries_of(const bake_local_transform *local) {
    __m128 q = _mm_loadu_ps(local->rotation);
    __m128 twice = _mm_add_ps(q, q);
    __m128 scale = _mm_set1_ps(local->scale);
    __m128 squares = _mm_mul_ps(q, twice);
    __m128 others = _mm_add_ps(LANES(squares, 1, 0, 0, 3), LANES(squares, 2, 2, 1, 3));
    __m128 mixed = _mm_mul_ps(LANES(q, 0, 1, 0, 3), LANES(twice, 1, 2, 2, 3));
    __m128 turned = _mm_mul_ps(LANE(q, 3), LANES(twice, 2, 0, 1, 3));
    LocalEntries entries = {_mm_mul_ps(_mm_sub_ps(_mm_set1_ps(1), others), scale),
                            _mm_mul_ps(_mm_add_ps(mixed, turned), scale),
                            _mm_mul_ps(_mm_sub_ps(mixed, turned), scale),
                            _mm_loadu_ps((const float *)local)};
    return entries;
}

static inline MatrixColumns columns_of(LocalEntries e) {
    __m128 xyz_mask = _mm_castsi128_ps(_mm_setr_epi32(-1, -1, -1, 0));
    __m128 x = _mm_shuffle_ps(_mm_unpacklo_ps(e.diagonal, e.sums), e.differences, 0xA4);
    __m128 y = _mm_shuffle_ps(_mm_unpacklo_ps(e.differences, e.diagonal), e.sums, 0x5C);
    __m128 z = _mm_shuffle_ps(_mm_shuffle_ps(e.sums, e.differences, 0x5A), e.diagonal, 0xA8);
    return columns(_mm_and_ps(x, xyz_mask), _mm_and_ps(y, xyz_mask), _mm_and_ps(z, xyz_mask),
                   _mm_or_ps(_mm_and_ps(e.position, xyz_mask), _mm_setr_ps(0, 0, 0, 1)));
}

static inline MatrixColumns load(const bake_matrix *matrix) {
    const float *m = matrix->value;
    return columns(_mm_loadu_ps(m), _mm_loadu_ps(m + 4), _mm_loadu_ps(m + 8), _mm_loadu_ps(m + 12));
}

static inline void store(bake_matrix *matrix, MatrixColumns m) {
    _mm_storeu_ps(matrix->value, m.x);
    _mm_storeu_ps(matrix->value + 4, m.y);
    _mm_storeu_ps(matrix->value + 8, m.z);
    _mm_storeu_ps(matrix->value + 12, m.origin);
}

static inline __m128 combine(MatrixColumns m, __m128 x, __m128 y, __m128 z) {
    return _mm_add_ps(_mm_add_ps(_mm_mul_ps(m.x, x), _mm_mul_ps(m.y, y)), _mm_mul_ps(m.z, z));
}

static inline __m128 apply(MatrixColumns m, __m128 v) {
    return combine(m, LANE(v, 0), LANE(v, 1), LANE(v, 2));
}

static inline MatrixColumns multiply(MatrixColumns a, MatrixColumns b) {
    return columns(apply(a, b.x), apply(a, b.y), apply(a, b.z),
                   _mm_add_ps(apply(a, b.origin), a.origin));
}

// Like multiply(a, columns_of(e)), without the shuffles that put the entries into columns.
static inline MatrixColumns multiply_entries(MatrixColumns a, LocalEntries e) {
    return columns(combine(a, LANE(e.diagonal, 0), LANE(e.sums, 0), LANE(e.differences, 2)),
                   combine(a, LANE(e.differences, 0), LANE(e.diagonal, 1), LANE(e.sums, 1)),
                   combine(a, LANE(e.sums, 2), LANE(e.differences, 1), LANE(e.diagonal, 2)),
                   _mm_add_ps(apply(a, e.position), a.origin));
}

void bake_update_transforms(const bake_transform_node *nodes, size_t count,
                            const bake_local_transform *locals, const bake_matrix *posts,
                            bake_matrix *matrices) {
    for (size_t i = 0; i < count; i++) {
        bake_transform_node node = nodes[i];
        uint32_t upcoming = nodes[i + LOOK_AHEAD < count ? i + LOOK_AHEAD : count - 1].self;
        _mm_prefetch((const char *)&locals[upcoming], _MM_HINT_T0);
        _mm_prefetch((const char *)&matrices[upcoming], _MM_HINT_T0);
        LocalEntries entries = entries_of(&locals[node.self]);
        bake_matrix *result = &matrices[node.self];
        if (node.post == BAKE_NONE && node.parent != BAKE_NONE) {
            store(result, multiply_entries(load(&matrices[node.parent]), entries));
            continue;
        }
        MatrixColumns local = columns_of(entries);
        if (node.post != BAKE_NONE) {
            local = multiply(local, load(&posts[node.post]));
        }
        store(result,
              node.parent == BAKE_NONE ? local : multiply(load(&matrices[node.parent]), local));
    }
}
#else
void bake_update_transforms(const bake_transform_node *nodes, size_t count,
                            const bake_local_transform *locals, const bake_matrix *posts,
                            bake_matrix *matrices) {
    transforms_portable(nodes, count, locals, posts, matrices);
}
#endif
