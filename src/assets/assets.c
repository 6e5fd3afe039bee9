#include "assets/assets.h"

#include <ctype.h>

#include "base/hash.h"

static bool is_absolute(const char *text) {
    bool has_drive = isalpha((unsigned char)text[0]) && text[1] == ':';
    return text[0] == '/' || text[0] == '\\' || has_drive || strstr(text, "://");
}

static bool leaves_folder(const char *name) {
    return strncmp(name, "../", 3) == 0 || strcmp(name, "..") == 0;
}

// The path without the steps that lead nowhere.
static const char *plain_name(const char *path, size_t length, Arena *arena) {
    Text name = {.heap = arena->heap};
    size_t above = 0; // the length of the "../" steps at its start
    for (size_t at = 0, step = 0; at < length; at += step + 1) {
        step = MIN(strcspn(path + at, "/"), length - at);
        bool is_up = step == 2 && strncmp(path + at, "..", 2) == 0;
        if (is_up && name.length > above) {
            while (--name.length > above && name.data[name.length - 1] != '/') {
            }
        } else if (step > 1 || (step == 1 && path[at] != '.')) {
            text_add(&name, path + at, step);
            text_char(&name, '/');
            above = is_up ? name.length : above;
        }
    }
    name.length -= name.length > 0;
    return text_keep(&name, arena);
}

static AssetFile *add_file(Assets *assets, const char *name, bool *added) {
    MapValue *known = map_insert(&assets->files_by_name, hash_text(name, 0), added);
    if (*added) {
        AssetFile *file = known->pointer = NEW(workers_main(assets->workers).arena, AssetFile);
        *file = (AssetFile){.name = name, .index = (uint32_t)assets->files.count};
        array_push(assets->workers->heap, &assets->files, file);
    }
    return known->pointer;
}

static AssetFile *file_named(Assets *assets, const char *path, size_t length) {
    const char *name = plain_name(path, length, workers_main(assets->workers).arena);
    bool added = false;
    AssetFile *file = *name ? add_file(assets, name, &added) : NULL;
    if (added) {
        asset_find_file(assets, file);
    }
    return file;
}

// A file's own name may have a #, so the text is tried whole unless it ends in a JSON pointer.
static void split_fragment(Assets *assets, AssetValue *value) {
    const char *text = value->text->text;
    const char *mark = strrchr(text, '#');
    if (mark && mark[1] != '/') {
        const char *whole =
            arena_format(workers_main(assets->workers).arena, "%s%s", assets->options.folder, text);
        mark = input_status(assets->input, whole).kind == FILE_REGULAR ? NULL : mark;
    }
    value->fragment = mark && mark[1] ? mark + 1 : NULL;
    value->file = file_named(assets, text, mark ? (size_t)(mark - text) : value->text->length);
}

static void find_file(Assets *assets, AssetValue *value) {
    const char *text = value->text->text;
    if (asset_is_unity_guid(text, &value->bounds)) {
        return;
    }
    if (is_absolute(text)) {
        value->fault = (AssetFault){CODE_BAD_ASSET, "is an absolute path",
                                    "write its path from the assets folder"};
    } else if (strchr(text, '\\')) {
        value->fault = (AssetFault){CODE_BAD_ASSET, "has a backslash", "write / between folders"};
    } else {
        split_fragment(assets, value);
        value->fault = value->file ? value->file->fault
                                   : (AssetFault){CODE_MISSING_ASSET, "names no file",
                                                  "write a file's path, or leave it empty"};
    }
}

static AssetValue *add_value(Assets *assets, const Str *text) {
    Indices *value_of = &assets->value_of;
    if (text->id >= value_of->count) {
        size_t count = strings_id_limit(assets->workers->strings);
        array_reserve(assets->workers->heap, value_of, count);
        memset(value_of->items + value_of->count, 0, (count - value_of->count) * sizeof(uint32_t));
        value_of->count = count;
    }
    AssetValue *value = NEW(workers_main(assets->workers).arena, AssetValue);
    *value = (AssetValue){
        .text = text, .number = (uint32_t)assets->values.count + 1, .bounds = BOX_EMPTY};
    array_push(assets->workers->heap, &assets->values, value);
    value_of->items[text->id] = value->number;
    find_file(assets, value);
    return value;
}

const AssetValue *assets_look_up(Assets *assets, const Str *text, bool is_mesh) {
    AssetValue *value = (AssetValue *)assets_get(assets, text);
    if (value && (value->is_mesh || !is_mesh)) {
        return value;
    }
    value = value ? value : add_value(assets, text);
    value->is_mesh = is_mesh;
    if (value->file && value->file->path) {
        asset_read_model(assets, value);
    }
    if (value->file && leaves_folder(value->file->name) &&
        !(assets->options.may_leave && value->fault.problem)) {
        value->fault = (AssetFault){CODE_BAD_ASSET, "leaves the assets folder",
                                    "move the file into it, or set \"assets\" in " PROJECT_FILE_NAME
                                    " to a folder that holds it"};
    }
    return value;
}

Assets *assets_create(AssetOptions options, const Library *library, Input *input,
                      const Workers *workers) {
    Assets *assets = HEAP_NEW(workers->heap, Assets, 1);
    *assets = (Assets){.options = options,
                       .input = input,
                       .workers = workers,
                       .files_by_name.heap = workers->heap,
                       .listings.heap = workers->heap};
    for (size_t i = 0; i < library->documents.count; i++) {
        const Document *document = library->documents.items[i];
        if (!document->model) {
            continue;
        }
        AssetFile *file = add_file(assets, document->model->asset_name, &(bool){false});
        file->path = document->source->path;
        file->model = document->model;
        if (document != library->main) {
            input_declare_asset(input, file->path, true);
        }
    }
    return assets;
}
