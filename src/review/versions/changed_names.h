// Any text in a scene may be an asset, so a scene is taken to use a changed file if it has that
// file's name anywhere.
#ifndef BAKE_REVIEW_VERSIONS_CHANGED_NAMES_H
#define BAKE_REVIEW_VERSIONS_CHANGED_NAMES_H

#include "review/versions/versions.h"

// The names of the files that differ between two versions, without their folders.
typedef struct ChangedNames {
    Map hashes;
    bool ends_name[UINT8_MAX + 1]; // by the last byte, to pass over most texts at once
    bool has_model_part;           // one may be a buffer or an image, which only a model names
    bool is_unknown;               // any text may stand for one
} ChangedNames;

ChangedNames *changed_names_find(ChangedFiles *changed, Arena *arena);
bool changed_names_occur_in(const ChangedNames *names, const Source *source);

#endif
