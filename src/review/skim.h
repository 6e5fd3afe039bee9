// Going through JSON without keeping it.
#ifndef BAKE_REVIEW_SKIM_H
#define BAKE_REVIEW_SKIM_H

#include "threads/workers.h"
#include "json/scan.h"

typedef enum JsonKind {
    JSON_BROKEN,
    JSON_SCENE,
    JSON_REPORT,
    JSON_BASELINE,
    JSON_PROJECT,
    JSON_DEFINITIONS, // it has only a scene's keys, with types, bakers, systems or prefabs among
                      // them
    JSON_OTHER,       // a replay, a dump, or another program's
} JsonKind;

// Whether a file of this kind is baked as a scene. `named` is for one that the user has named.
static inline bool json_is_for_baking(JsonKind kind, bool named) {
    return kind == JSON_SCENE || (named && kind >= JSON_DEFINITIONS);
}

// Tells a file's kind from its top-level keys. If `thorough`, all but a scene are read to the end
// for syntax errors. Only JSON_BROKEN comes with a diagnostic.
JsonKind skim_file(Source *source, bool thorough, Worker *worker);
// Moves past any value.
void skim_value(Scanner *scanner);

#endif
