// Comes first in each of ODE's files, in a build for Windows. Most of them include <windows.h>, so
// having it precompiled saves most of their time.
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <stdio.h>
#include <windows.h>

// ODE would show a fatal error in a dialog box, and wait there for a click.
#undef MessageBox
#define MessageBox(window, text, title, style) fprintf(stderr, "%s: %s\n", title, text)
