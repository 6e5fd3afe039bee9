#include "import/import.h"

#include "blob/format.h"
#include "import/key_search.h"

static Document *scene_import(Source *source, const Import *import) {
    return document_read(source, import->workers);
}

static Document *project_import(Source *source, const Import *import) {
    return document_read_project(source, import->workers);
}

static void mention_scene(const Source *source, const char *name, Mentions *mentions) {
    array_push(mentions->arena->heap, &mentions->scenes,
               file_beside(mentions->arena, source->path, name));
}

void json_find_mentions(const Source *source, const Import *import, Mentions *mentions) {
    key_search(source, (const char *const[]){"include", "file"}, mention_scene, import, mentions);
}

const SceneFormat json_format = {
    .import = scene_import, .find_mentions = json_find_mentions, .extensions = {".json"}};

const SceneFormat project_format = {.import = project_import, .find_mentions = json_find_mentions};

const SceneFormat unity_format = {.import = unity_import,
                                  .find_mentions = unity_find_mentions,
                                  .extensions = {".unity", ".prefab"},
                                  .signature = "%YAML",
                                  .reads_other_files = true,
                                  .expands_prefabs = true};

static Document *script_import(Source *source, const Import *import) {
    Worker worker = workers_main(import->workers);
    Diags faults = {.arena = worker.arena};
    // An empty file is a whole Lua program.
    if (!input_decode(source, import->workers->heap, &faults) &&
        faults.list.items[0].code != CODE_EMPTY_FILE) {
        diags_move(worker.diags, &faults);
        return NULL;
    }
    Document *document = NEW(worker.arena, Document);
    *document = (Document){.source = source,
                           .is_script = true,
                           .top = node_create(worker.arena, source_whole(source))};
    return document;
}

static void find_no_mentions(const Source *source, const Import *import, Mentions *mentions) {
    (void)source;
    (void)import;
    (void)mentions;
}

// It is not among the formats below, since it is never a scene.
static const SceneFormat script_format = {.import = script_import,
                                          .find_mentions = find_no_mentions};

static const SceneFormat *const formats[] = {
    &(const SceneFormat){.import = gltf_import,
                         .find_mentions = gltf_find_mentions,
                         .extensions = {".gltf", ".glb"},
                         .signature = "glTF",
                         .reads_other_files = true},
    &unity_format,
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
    const SceneFormat *named =
        path_is_script(source->path) ? &script_format : format_by_extension(source->path);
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

const SceneFormat *format_at(const Sources *sources, Place place) {
    const Source *source = sources_at(sources, place);
    return source && source->file.data ? format_of_source(source) : NULL;
}

bool source_is_blob(const Source *source) {
    // Only the part before the magic's line ends, which a transfer as text may have converted.
    return strncmp(source->file.data, BLOB_MAGIC, 5) == 0;
}

bool source_is_project(Source *source, Heap *heap) {
    if (strcmp(file_base_name(source->path), PROJECT_FILE_NAME) != 0) {
        return false;
    }
    bool is_text =
        source->text || input_decode(source, heap, &(Diags){.arena = &(Arena){.heap = heap}});
    return strcasestr(is_text ? source->text : source->file.data, "\"" PROJECT_FORMAT "\"") != NULL;
}
