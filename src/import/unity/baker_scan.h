// A first definitions file for a Unity project, from a text scan of its C#.
#ifndef BAKE_IMPORT_UNITY_BAKER_SCAN_H
#define BAKE_IMPORT_UNITY_BAKER_SCAN_H

#include "import/import.h"
#include "import/unity/csharp.h"

// Why a baker's entry may be wrong.
typedef enum Doubt {
    DOUBT_CONDITION,
    DOUBT_VARIABLE,
    DOUBT_OTHER_OBJECT,
    DOUBT_NO_REQUEST,
    DOUBT_BASE_CLASS,
    DOUBT_COUNT
} Doubt;

// What one baker class asks for.
typedef struct Requests {
    Usage usage;
    ARRAY(Usage) additional;
    const Token *doubts[DOUBT_COUNT]; // where each first arises, or null
} Requests;

// Reads the class whose body opens at `body`.
Requests requests_read(const Token *body, Heap *heap);

typedef struct BakerScan {
    size_t file_count, baker_count, unsure_count;
} BakerScan;

// Appends the definitions file to `json`, and warns of each baker that it is unsure of.
BakerScan bakers_scan(const char *folder, const Import *import, Text *json);

#endif
