// The system's <math.h>. Its macros that classify numbers raise -Wconversion on every double.
#include_next <math.h>

#undef isfinite
#undef isinf
#undef isnan
#undef isnormal
#undef signbit
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
