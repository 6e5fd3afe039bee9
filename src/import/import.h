// The kinds of scene file, each with an importer that makes an authoring tree of it.
#ifndef BAKE_IMPORT_IMPORT_H
#define BAKE_IMPORT_IMPORT_H

#include "input/decode.h"
#include "input/parse.h"
#include "scene/document.h"

// A Unity script's GUID, among its fields, if another script of the project has the same name.
#define SCRIPT_FIELD "m_Script"
// With its GUID, this names the component of a Unity script whose file is absent.
#define ABSENT_SCRIPT_PREFIX "script:"

// The start and the hint of a note about what only a later edition imports.
#define LATER_EDITION_WOULD "edition 2 would"
#define LATER_EDITION_HINT "set \"edition\": 2 in the project file"

typedef struct ImportOptions {
    bool has_scene; // --scene: which of a glTF file's scenes to take
    uint32_t scene;
    const char *project;       // --project; may be null
    uint32_t edition;          // 0 stands for 1
    const char *assets_folder; // as a prefix, for naming a model's meshes
    // A check makes no blob, and takes files that nobody bakes. So a prefab that may be in a
    // package is not called missing, and each file is asked whether it is part of a SubScene.
    bool is_for_check;
    // It is one of many scenes that a check takes with one input cache, so that it pays to work on
    // what they share only once.
    bool is_one_of_many;
    bool keep_saved; // fill in NodeExtra.saved and Document.settings
} ImportOptions;

typedef struct Import {
    Input *input;
    const Workers *workers; // the document's memory, and the diagnostics
    ImportOptions options;
} Import;

// Null after a diagnostic.
typedef Document *ImportFunction(Source *source, const Import *import);

ImportFunction gltf_import, unity_import;

// The files that a scene may read, as far as a quick look at its text can tell. It may be too many.
typedef struct Mentions {
    Arena *arena;
    PathList scenes; // files that may name others in their turn
    PathList others;
    PathList assets;      // those that matter only to an asset field
    bool may_have_assets; // it gives an edition, or the field type "asset"
    bool may_read_more;   // the text is written in a way that hides what it names
    bool names_by_guid;   // so which files those are depends on the .meta files
} Mentions;

// `source` has its `text`, which for a binary file is its bytes. It reports nothing.
typedef void MentionFinder(const Source *source, const Import *import, Mentions *mentions);

MentionFinder json_find_mentions, gltf_find_mentions, unity_find_mentions;

// One row of the table in import.c.
typedef struct SceneFormat {
    ImportFunction *import;
    MentionFinder *find_mentions;
    const char *extensions[2];
    const char *signature;  // its first bytes, for a file with no telling name; may be null
    bool reads_other_files; // else the document depends on the file's bytes alone
    bool expands_prefabs;   // so the document may be far larger than the file
} SceneFormat;

extern const SceneFormat json_format, unity_format;
extern const SceneFormat project_format; // for a source that source_is_project

static inline bool path_is_script(const char *path) {
    return file_has_extension(path, ".lua");
}

// Null if the extension is not a scene's.
const SceneFormat *format_by_extension(const char *path);
// By its extension, or else by its first bytes. It is JSON if neither says otherwise.
const SceneFormat *format_of_source(const Source *source);
// That of the file in which the place is. Null if it is in none.
const SceneFormat *format_at(const Sources *sources, Place place);
bool source_is_blob(const Source *source);
// Whether it is called bake.json and is ours, however badly it is written. Other programs use that
// name too. It may set the source's `text`, in `heap`.
bool source_is_project(Source *source, Heap *heap);

#endif
