#include "base/pages.h"

#include <sys/mman.h>

size_t pages_worthwhile(size_t size) {
    bool small = size < HUGE_PAGE_SIZE / 2;
    return UNDER_ADDRESS_SANITIZER || small ? 0 : align_up(size, HUGE_PAGE_SIZE);
}

void *pages_map(size_t size) {
    // Only an aligned range gets huge pages, so map more and trim both ends.
    char *wide = mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (wide == MAP_FAILED) {
        return NULL;
    }
    size_t before = align_up((uintptr_t)wide, HUGE_PAGE_SIZE) - (uintptr_t)wide;
    if (before) {
        munmap(wide, before);
    }
    munmap(wide + before + size, HUGE_PAGE_SIZE - before);
#ifdef MADV_HUGEPAGE
    madvise(wide + before, size, MADV_HUGEPAGE);
#endif
    return wide + before;
}

void pages_unmap(void *pages, size_t size) {
    munmap(pages, size);
}
