// Large blocks straight from the kernel, on huge pages: touching fresh 4 KiB pages would cost as
// much as parsing does.
#ifndef BAKE_BASE_PAGES_H
#define BAKE_BASE_PAGES_H

#include "base/common.h"

#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#define UNDER_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define UNDER_ADDRESS_SANITIZER 0
#endif

#define HUGE_PAGE_SIZE ((size_t)2 << 20)

// How much to map for a block of `size`, or 0 if malloc should serve it.
size_t pages_worthwhile(size_t size);
// Zeroed memory, or null.
void *pages_map(size_t size);
void pages_unmap(void *pages, size_t size);

#endif
