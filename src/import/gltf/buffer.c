// URIs, and the bytes of the buffers that they name.
#include "import/gltf/gltf.h"
#include "import/key_search.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static bool is_data_uri(const Str *uri) {
    return uri->length >= 5 && keyword_is(uri->text, 5, "data:");
}

static bool has_scheme_or_host(const char *uri) {
    return strncmp(uri, "//", 2) == 0 ||
           (strspn(uri, LETTERS) > 0 && uri[strspn(uri, LETTERS "0123456789+-.")] == ':');
}

// Exporters leave a bare % in names, so one that starts no escape stands for itself; so does %00.
static const char *percent_decode(Arena *arena, const char *uri) {
    char *name = arena_zeroed(arena, strlen(uri) + 1);
    char *out = name;
    for (const char *at = uri; *at; at++) {
        int32_t byte = *at == '%' ? hex_read(at + 1, 2) : 0;
        *out++ = (char)(byte > 0 ? byte : *at);
        at += byte > 0 ? 2 : 0;
    }
    return name;
}

static void protect(Gltf *gltf, const char *name) {
    input_name(gltf->import->input, file_beside(&gltf->scratch, gltf->source->path, name));
}

// Extensions name files too, so this looks everywhere. The scanner has bounded the depth.
void gltf_protect_files(Gltf *gltf, const Value *value) {
    if (value_has_items(value)) {
        for (uint32_t i = 0; i < value->count; i++) {
            gltf_protect_files(gltf, &value->items[i]);
        }
    } else if (value->kind == VALUE_STRING && str_is(value->key, "uri") &&
               !has_scheme_or_host(value->string->text)) {
        protect(gltf, percent_decode(&gltf->scratch, value->string->text));
        if (strchr(value->string->text, '%')) {
            protect(gltf, value->string->text); // the exporter may not have escaped it
        }
    }
}

static void mention_uri(const Source *source, const char *uri, Mentions *mentions) {
    Arena *arena = mentions->arena;
    if (!has_scheme_or_host(uri)) {
        array_push(arena->heap, &mentions->others,
                   file_beside(arena, source->path, percent_decode(arena, uri)));
        array_push(arena->heap, &mentions->others, file_beside(arena, source->path, uri));
    }
}

void gltf_find_mentions(const Source *source, const Import *import, Mentions *mentions) {
    key_search(source, (const char *const[]){"uri", "uri"}, mention_uri, import, mentions);
    mentions->may_have_assets = false; // its "asset" is another thing
}

static Bytes decode_data_uri(Gltf *gltf, const Value *uri) {
    static const char alphabet[] = LETTERS "0123456789+/";
    static const char marker[] = ";base64,";
    const char *at = strstr(uri->string->text, marker);
    at = at ? at + strlen(marker) : NULL;
    size_t digits = at ? strspn(at, alphabet) : 0;
    if (!at || digits % 4 == 1 || at[digits + strspn(at + digits, "=")]) {
        gltf_fault(gltf, uri->place, "export the file again", "the data URI is not valid base64");
        return (Bytes){0};
    }
    unsigned char worth[256] = {0};
    for (unsigned char i = 0; alphabet[i]; i++) {
        worth[(unsigned char)alphabet[i]] = i;
    }
    unsigned char *data = arena_alloc(&gltf->scratch, digits / 4 * 3 + 2);
    size_t size = 0;
    uint32_t bits = 0;
    for (size_t i = 0; i < digits; i++) {
        bits = bits << 6 | worth[(unsigned char)at[i]];
        if (i % 4) {
            data[size++] = (unsigned char)(bits >> (6 - 2 * (i % 4)));
        }
    }
    return (Bytes){data, size};
}

// Null unless the URI is a relative file.
static const char *path_of_uri(Gltf *gltf, const Str *uri) {
    const char *name = percent_decode(&gltf->scratch, uri->text);
    return has_scheme_or_host(uri->text) || file_is_absolute(name)
               ? NULL
               : file_beside(&gltf->scratch, gltf->source->path, name);
}

static Bytes read_file_uri(Gltf *gltf, const Value *uri) {
    const char *path = path_of_uri(gltf, uri->string);
    if (!path) {
        gltf_fault(gltf, uri->place, "put the buffer beside this file, or export a GLB",
                   "the URI \"%s\" is neither a relative file nor a data URI", BRIEF(uri->string));
        return (Bytes){0};
    }
    const Source *source = input_open(gltf->import->input, path, uri->place, gltf->diags);
    return source ? (Bytes){(const unsigned char *)source->file.data, source->file.size}
                  : (Bytes){0};
}

static Bytes read_uri(Gltf *gltf, const Value *uri) {
    const Str *text = NULL;
    if (!expect_string(uri, "uri", &text, gltf->diags)) {
        return (Bytes){0};
    }
    const Bytes *known = map_pointer(&gltf->files_read, text->id);
    if (known) {
        return *known;
    }
    Bytes bytes = is_data_uri(text) ? decode_data_uri(gltf, uri) : read_file_uri(gltf, uri);
    map_insert(&gltf->files_read, text->id, NULL)->pointer =
        arena_copy(&gltf->scratch, &bytes, sizeof bytes);
    return bytes;
}

static bool is_binary_chunk(const Gltf *gltf, uint32_t index) {
    return index == 0 && gltf->binary_chunk.data;
}

bool gltf_buffer_exists(Gltf *gltf, uint32_t index) {
    const Value *uri = gltf_get(&gltf->buffers.items[index], "uri");
    if (!value_is(uri, VALUE_STRING)) {
        return is_binary_chunk(gltf, index);
    }
    if (is_data_uri(uri->string)) {
        return true;
    }
    const char *path = path_of_uri(gltf, uri->string);
    return path && input_status(gltf->import->input, path).kind != FILE_MISSING;
}

static Bytes load(Gltf *gltf, uint32_t index) {
    const Value *buffer = &gltf->buffers.items[index];
    const Value *uri = gltf_get(buffer, "uri");
    const Value *length = gltf_require(gltf, buffer, "a buffer", "byteLength");
    int64_t size = 0;
    if (!expect_integer(length, "byteLength", 0, UINT32_MAX, &size, gltf->diags)) {
        return (Bytes){0};
    }
    if (!uri && !is_binary_chunk(gltf, index)) {
        gltf_fault(gltf, buffer->place, GLTF_DAMAGED,
                   "the buffer has no \"uri\", and is not a GLB's binary chunk");
        return (Bytes){0};
    }
    Bytes bytes = uri ? read_uri(gltf, uri) : gltf->binary_chunk;
    if (bytes.data && bytes.size < (uint64_t)size) {
        gltf_fault(gltf, length->place, "is it cut short, out of date, or a Git LFS pointer?",
                   "the buffer has only %zu byte%s", bytes.size, plural(bytes.size));
        return (Bytes){0};
    }
    return (Bytes){bytes.data, (size_t)size};
}

Bytes gltf_buffer(Gltf *gltf, uint32_t index) {
    if (!gltf->buffers.made[index]) {
        Bytes bytes = load(gltf, index);
        gltf->buffers.made[index] = arena_copy(&gltf->scratch, &bytes, sizeof bytes);
    }
    return *(const Bytes *)gltf->buffers.made[index];
}
