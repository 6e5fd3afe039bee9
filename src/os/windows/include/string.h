// The system's <string.h>, with the functions that bake uses, other systems have, and Windows
// lacks.
#include_next <string.h>

#ifndef BAKE_OS_WINDOWS_STRING_H
#define BAKE_OS_WINDOWS_STRING_H

void *memmem(const void *data, size_t size, const void *wanted, size_t wanted_size);
char *stpcpy(char *restrict to, const char *restrict from);
char *strcasestr(const char *text, const char *wanted);

#endif
