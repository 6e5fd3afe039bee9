// The few macros that every folder uses.
#ifndef BAKE_BASE_COMMON_H
#define BAKE_BASE_COMMON_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// To MinGW's gcc, "printf" is Microsoft's, which bake does not use.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#endif

#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#define UNDER_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define UNDER_ADDRESS_SANITIZER 0
#endif

// No object, no entity, no index.
#define NONE UINT32_MAX

// `alignment` is a power of two.
static inline uint64_t align_up(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

// The result that qsort wants.
static inline int compare_u64(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

#endif
