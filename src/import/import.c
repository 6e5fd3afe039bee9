#include "import/import.h"

SceneFormat import_format(const char *path) {
    if (file_has_extension(path, ".gltf") || file_has_extension(path, ".glb")) {
        return FORMAT_GLTF;
    }
    return file_has_extension(path, ".unity") || file_has_extension(path, ".prefab") ? FORMAT_UNITY
                                                                                     : FORMAT_SCENE;
}

// Standard input has no extension, and these two say what they are in their first bytes.
static SceneFormat sniff(const Source *source) {
    const char *data = source->file.data;
    data += strncmp(data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return strncmp(data, "glTF", 4) == 0    ? FORMAT_GLTF
           : strncmp(data, "%YAML", 5) == 0 ? FORMAT_UNITY
                                            : FORMAT_SCENE;
}

SceneFormat import_format_of(const Source *source) {
    SceneFormat format = import_format(source->path);
    return format == FORMAT_SCENE ? sniff(source) : format;
}

Document *import_document(Source *source, const Import *import) {
    switch (import_format_of(source)) {
    case FORMAT_GLTF:
        return gltf_import(source, import);
    case FORMAT_UNITY:
        return unity_import(source, import);
    default:
        return document_read(source, import->workers);
    }
}
