// The release's number as text.
#ifndef BAKE_BASE_VERSION_H
#define BAKE_BASE_VERSION_H

#include "bake/blob.h"

#define VERSION_QUOTE(major, minor, patch) #major "." #minor "." #patch
// A macro in between, so that the numbers are expanded before they are quoted.
#define VERSION_TEXT(major, minor, patch) VERSION_QUOTE(major, minor, patch)
#define BAKE_VERSION VERSION_TEXT(BAKE_VERSION_MAJOR, BAKE_VERSION_MINOR, BAKE_VERSION_PATCH)

#endif
