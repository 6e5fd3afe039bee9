// A diagnostic with its place and its object's path spelled out, as the outputs for programs show
// it.
#ifndef BAKE_FINDINGS_FINDING_H
#define BAKE_FINDINGS_FINDING_H

#include "diag/diag.h"

// A Place that can be read without the Sources. All zeros is nowhere.
typedef struct FileLocation {
    const char *file;
    LineColumn at; // zeros for the file as a whole
} FileLocation;

typedef struct Finding {
    Code code;
    Severity severity;
    const char *code_name; // "left-behind", or "rule/NAME"
    const char *message;
    const char *hint; // may be null
    const char *path; // of the object; null if it is about none
    FileLocation location;
    FileLocation related; // the other half of a clash

    // Only `bake check` sets these three.
    const char *scene;  // the file that was being baked; null for the run as a whole
    const char *target; // that it was being baked for; may be null
    const char *object; // as BaselineEntry.object

    uint32_t tick; // when a simulation found it; else NONE
} Finding;

// The file's name belongs to `sources`.
FileLocation file_location(Sources *sources, Place place);

// The result borrows its strings from `diag`, from `sources`, and from `path`, whose content it
// replaces. If `sources` is null, the locations are nowhere.
Finding finding_from_diag(const Diag *diag, Sources *sources, Text *path);

#endif
