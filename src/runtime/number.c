#include "runtime/number.h"

#include <float.h>

// `bits` is in two's complement. With `is_negative` it covers both int64_t and uint64_t.
static bool write_integer(uint64_t bits, bool is_negative, uint32_t kind, void *to) {
    uint32_t size = blob_kind_size(kind);
    bool is_signed = blob_kind_is_signed(kind);
    uint64_t most = kind == BAKE_KIND_BOOL ? 1 : UINT64_MAX >> ((64 - 8 * size + is_signed) & 63);
    bool fits = is_negative ? is_signed && ~bits <= most : bits <= most;
    if (fits) {
        memcpy(to, &bits, size < sizeof bits ? size : sizeof bits);
    }
    return fits;
}

static bool write_real(double real, uint32_t kind, void *to) {
    const double two_to_63 = 9223372036854775808.0;
    if (kind == BAKE_KIND_F64) {
        *(double *)to = real;
        return true;
    }
    if (kind == BAKE_KIND_F32) {
        bool fits = real >= -FLT_MAX && real <= FLT_MAX;
        if (fits) {
            *(float *)to = (float)real;
        }
        return fits;
    }
    // The range comes first, since a cast from outside it is undefined.
    if (real < 0) {
        return real >= -two_to_63 && (double)(int64_t)real == real &&
               write_integer((uint64_t)(int64_t)real, true, kind, to);
    }
    return real < 2 * two_to_63 && (double)(uint64_t)real == real &&
           write_integer((uint64_t)real, false, kind, to);
}

bool runtime_convert_number(uint32_t from_kind, const void *from, uint32_t to_kind, void *to) {
    if (from_kind == BAKE_KIND_F32) {
        return write_real(*(const float *)from, to_kind, to);
    }
    if (from_kind == BAKE_KIND_F64) {
        return write_real(*(const double *)from, to_kind, to);
    }
    uint64_t bits = blob_read_integer(from, from_kind);
    bool is_negative = blob_kind_is_signed(from_kind) && (int64_t)bits < 0;
    if (to_kind == BAKE_KIND_F32 || to_kind == BAKE_KIND_F64) {
        return write_real(is_negative ? (double)(int64_t)bits : (double)bits, to_kind, to);
    }
    return write_integer(bits, is_negative, to_kind, to);
}
