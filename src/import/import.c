#include "import/import.h"

#include "blob/format.h"

static Document *scene_import(Source *source, const Import *import) {
    return document_read(source, import->workers);
}

const SceneFormat json_format = {.import = scene_import, .extensions = {".json"}};

static const SceneFormat *const formats[] = {
    &(const SceneFormat){.import = gltf_import,
                         .extensions = {".gltf", ".glb"},
                         .signature = "glTF",
                         .reads_other_files = true},
    &(const SceneFormat){.import = unity_import,
                         .extensions = {".unity", ".prefab"},
                         .signature = "%YAML",
                         .reads_other_files = true,
                         .expands_prefabs = true},
    &json_format,
};

const SceneFormat *format_by_extension(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *const *extensions = formats[i]->extensions;
        for (size_t j = 0; j < COUNT_OF(formats[i]->extensions) && extensions[j]; j++) {
            if (file_has_extension(path, extensions[j])) {
                return formats[i];
            }
        }
    }
    return NULL;
}

const SceneFormat *format_of_source(const Source *source) {
    const SceneFormat *named = format_by_extension(source->path);
    if (named && named != &json_format) {
        return named;
    }
    const char *start = skip_byte_order_mark(source->file.data);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *signature = formats[i]->signature;
        if (signature && strncmp(start, signature, strlen(signature)) == 0) {
            return formats[i];
        }
    }
    return &json_format;
}

bool source_is_blob(const Source *source) {
    // Only the part before the magic's line ends, which a transfer as text may have converted.
    return strncmp(source->file.data, BLOB_MAGIC, 5) == 0;
}
