// Memory from the system.
#include "os/windows/win32.h"

// Large pages take a privilege that users do not have.
void *os_map_memory(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void os_unmap(void *start, size_t size) {
    (void)size;
    VirtualFree(start, 0, MEM_RELEASE);
}

// An editor cannot save a file that is mapped, so inputs are always copied.
void *os_map_file(OsFile file, size_t size, size_t padding) {
    (void)file;
    (void)size;
    (void)padding;
    return NULL;
}

void os_release_mapped(const void *start, size_t size) {
    (void)start;
    (void)size;
}
