// Any kind of scene file as an authoring tree.
#ifndef BAKE_IMPORT_IMPORT_H
#define BAKE_IMPORT_IMPORT_H

#include "scene/document.h"

// What importers keep from one bake to the next. Bakes on different threads may share one.
typedef struct ImportCache ImportCache;

typedef struct ImportOptions {
    bool has_scene; // --scene: which of a glTF file's
    uint32_t scene;
    const char *project; // --project; may be null
    ImportCache *cache;  // may be null
} ImportOptions;

typedef struct Import {
    Sources *sources;
    const Workers *workers; // the document's memory, and the diagnostics
    ImportOptions options;
} Import;

typedef enum SceneFormat { FORMAT_SCENE, FORMAT_GLTF, FORMAT_UNITY } SceneFormat;

// By the file's extension alone.
SceneFormat import_format(const char *path);
// By that, and else by its first bytes.
SceneFormat import_format_of(const Source *source);
// Null after a diagnostic. `source` has not been decoded.
Document *import_document(Source *source, const Import *import);
Document *gltf_import(Source *source, const Import *import);
Document *unity_import(Source *source, const Import *import);

// It lasts as long as `heap`.
ImportCache *import_cache_create(Heap *heap);

#endif
