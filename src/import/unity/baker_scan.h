// A first definitions file for a Unity project, from a text scan of its C#.
#ifndef BAKE_IMPORT_UNITY_BAKER_SCAN_H
#define BAKE_IMPORT_UNITY_BAKER_SCAN_H

#include "import/import.h"
#include "import/unity/csharp.h"

// Why a baker's entry may be wrong.
typedef enum Uncertainty {
    UNCERTAINTY_CONDITION,
    UNCERTAINTY_VARIABLE,
    UNCERTAINTY_OTHER_OBJECT,
    UNCERTAINTY_NO_REQUEST,
    UNCERTAINTY_BASE_CLASS,
    UNCERTAINTY_COUNT
} Uncertainty;

// What one baker class asks for.
typedef struct BakerRequests {
    Usage usage;
    ARRAY(Usage) additional;
    const Token *uncertainties[UNCERTAINTY_COUNT]; // where each first arises, or null
} BakerRequests;

// Reads the class whose body opens at `body`.
BakerRequests requests_read(const Token *body, Heap *heap);

typedef struct BakerScan {
    size_t file_count, baker_count, unsure_count;
} BakerScan;

// Appends the definitions file to `json`, and warns of each baker that it is unsure of.
BakerScan bakers_scan(const char *folder, const Import *import, Text *json);

#endif
