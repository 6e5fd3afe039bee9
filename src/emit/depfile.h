// The files that a bake read, as a rule for Make and Ninja.
#ifndef BAKE_EMIT_DEPFILE_H
#define BAKE_EMIT_DEPFILE_H

#include "input/input.h"

// False, after a diagnostic, if a name cannot be written in one.
bool depfile_write(const char *target, const Input *input, Text *text, Diags *diags);

#endif
