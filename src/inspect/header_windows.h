// Keeping the macros of <windows.h> away from the fields in a C header.
#ifndef BAKE_INSPECT_HEADER_WINDOWS_H
#define BAKE_INSPECT_HEADER_WINDOWS_H

#include "inspect/header_writer.h"

// Appends the lines that go before and after all else in the header. The fields must have their
// names.
void header_hide_windows_macros(const HeaderWriter *writer, Text *before, Text *after);

#endif
