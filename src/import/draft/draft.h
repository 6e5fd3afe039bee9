// A first definitions file for a Unity project, from reading its C#. Nothing is compiled.
// - sources.c reads the files into tokens.c and declarations.c, and types.c says what names mean.
// - draft.c finds the baker classes.
// - evaluator.h runs each, on the trees of syntax.h and the values of symbol.h, into effects.h.
// - writer.h writes those effects as types and bakers.
#ifndef BAKE_IMPORT_DRAFT_DRAFT_H
#define BAKE_IMPORT_DRAFT_DRAFT_H

#include "import/draft/declarations.h"
#include "import/unity/packages.h"

// What is defined already, which the draft must fit beside.
typedef struct DraftContext {
    const Map *types; // by Str.id; the index says whether the type is built in
    const Map *baked; // by Str.id: the components that a baker of the user's own takes
} DraftContext;

typedef struct DraftTotals {
    size_t file_count, baker_count, unsure_count;
    bool has_profile[PROFILE_COUNT]; // from the manifests under the folder
} DraftTotals;

// Appends the definitions file to `json`, and warns of each baker that it is unsure of.
DraftTotals draft_bakers(const char *folder, DraftContext context, const Import *import,
                         Text *json);

// Reads the C# that Unity would compile, and returns the number of files.
size_t sources_read_code(Declarations *declarations, const char *root, const Import *import);

#endif
