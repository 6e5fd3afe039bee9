// The files that a bake read, as a rule for Make and Ninja.
#ifndef BAKE_EMIT_DEPFILE_H
#define BAKE_EMIT_DEPFILE_H

#include "diag/diag.h"

// False, after a diagnostic, if a name cannot be written in one.
bool depfile_write(const char *target, const Sources *sources, Text *text, Diags *diags);

#endif
