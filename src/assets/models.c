// Assets that are models: their fragments, their sizes and their triangles.
#include "assets/assets.h"
#include "diag/suggest.h"
#include "input/parse.h"
#include "json/number.h"

static const void *parse_model(Source *source, Input *input, const Workers *workers,
                               const void *no_arguments) {
    (void)no_arguments;
    return is_lfs_pointer(source->file.data) ? NULL : gltf_measure(source, input, workers);
}

// Null if the file is not glTF, is a Git LFS pointer, or cannot be opened, which is reported.
static const Model *model_of(Assets *assets, AssetFile *file, bool needs_scene) {
    const SceneFormat *format = format_by_extension(file->name);
    bool is_gltf = format && format->import == gltf_import;
    if (is_gltf && !file->is_read && (needs_scene || !file->model)) {
        Source *source = input_open(assets->input, file->path, (Place){0}, assets->workers->diags);
        ParseRequest request = {
            .parse = parse_model, .reads_other_files = true, .retention = RETAIN_ALWAYS};
        file->model = source ? input_parse(assets->input, source, &request, assets->workers) : NULL;
        file->is_read = true;
    }
    return file->model;
}

// The part that a fragment such as "/meshes/3" is in, with that index in `*index`, or NONE there if
// it has none. Null if the model has no such part.
static const ModelPart *find_part(const Model *model, const char *fragment, uint32_t *index) {
    size_t length = fragment[0] == '/' ? strcspn(fragment + 1, "/") : 0;
    const char *digits = fragment + 1 + length + (fragment[1 + length] == '/');
    char *end = NULL;
    unsigned long long number = strtoull(digits, &end, 10);
    bool is_index =
        is_digit(*digits) && (*digits != '0' || end == digits + 1) && (!*end || *end == '/');
    *index = is_index ? (uint32_t)MIN(number, NONE) : NONE;
    for (uint32_t i = 0; length && i < model->part_count; i++) {
        if (strlen(model->parts[i].key) == length &&
            strncmp(model->parts[i].key, fragment + 1, length) == 0) {
            return &model->parts[i];
        }
    }
    return NULL;
}

static const char *hint_for_fragment(const AssetValue *value, const ModelPart *part, uint32_t index,
                                     Arena *arena) {
    const Model *model = value->file->model;
    if (part) {
        return arena_format(arena, "the file has %u under \"%s\", counted from 0", part->count,
                            part->key);
    }
    const char *wanted = value->fragment + (value->fragment[0] == '/');
    Suggestion suggestion = {.wanted = arena_text(arena, wanted, strcspn(wanted, "/"))};
    const char *key = NULL;
    for (uint32_t i = 0; i < model->part_count; i++) {
        key = suggest_offer(&suggestion, model->parts[i].key) ? model->parts[i].key : key;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (model->meshes[i].name && suggest_offer(&suggestion, model->meshes[i].name)) {
            key = "meshes";
            index = i;
        }
    }
    return key ? arena_format(arena, "did you mean \"%s#/%s/%u\"?", value->file->name, key,
                              index == NONE ? 0 : index)
               : "a part of a glTF file is written as in #/meshes/0";
}

// Unity mirrors a model as it imports it, and names its parts by numbers of its own.
static bool is_imported_by_unity(Assets *assets, const AssetValue *value, Arena *arena) {
    if (value->fragment) {
        return is_digit(value->fragment[value->fragment[0] == '-']) && assets->options.unity_rules;
    }
    return assets->options.unity_rules &&
           input_status(assets->input, arena_format(arena, "%s.meta", value->file->path)).kind !=
               FILE_MISSING;
}

void asset_read_model(Assets *assets, AssetValue *value) {
    Arena *arena = workers_main(assets->workers).arena;
    bool is_wanted =
        (value->is_mesh || value->fragment) && !is_imported_by_unity(assets, value, arena);
    const Model *model = is_wanted ? model_of(assets, value->file, !value->fragment) : NULL;
    if (!model) {
        return;
    }
    if (model->damage) {
        value->fault = (AssetFault){CODE_BAD_ASSET, "cannot be read as glTF", model->damage};
        return;
    }
    if (!value->fragment) {
        value->bounds = model->scene_bounds;
        return;
    }
    uint32_t index = NONE;
    const ModelPart *part = find_part(model, value->fragment, &index);
    if (!part || (part->count != NONE && index >= part->count)) {
        value->fault = (AssetFault){CODE_MISSING_ASSET, "names a part that its file does not have",
                                    hint_for_fragment(value, part, index, arena)};
    } else if (strcmp(part->key, "meshes") == 0 && index < model->mesh_count) {
        value->bounds = model->meshes[index].bounds;
    }
}

static const void *parse_triangles(Source *source, Input *input, const Workers *workers,
                                   const void *of_scene) {
    return gltf_read_triangles(source, input, workers, *(const bool *)of_scene);
}

Triangles assets_triangles(Assets *assets, const AssetValue *value) {
    assert(value->is_mesh);
    AssetFile *file = value->file;
    if (!file) {
        return primitive_triangles(value->text->text, workers_main(assets->workers).arena);
    }
    if (box_is_empty(&value->bounds)) {
        return (Triangles){0};
    }
    bool of_scene = !value->fragment;
    const ModelTriangles **read = of_scene ? &file->scene_triangles : &file->mesh_triangles;
    Source *source =
        *read ? NULL : input_open(assets->input, file->path, (Place){0}, assets->workers->diags);
    if (source) {
        ParseRequest request = {.parse = parse_triangles,
                                .arguments = &of_scene,
                                .variant = of_scene,
                                .reads_other_files = true,
                                .retention = RETAIN_IF_ROOM};
        *read = input_parse(assets->input, source, &request, assets->workers);
    }
    uint32_t index = 0;
    if (value->fragment) {
        find_part(file->model, value->fragment, &index);
    }
    return *read && index < (*read)->count ? (*read)->items[index] : (Triangles){0};
}
