// The file's JSON, alone or in the chunks of a GLB.
#include "import/gltf/gltf.h"
#include "input/decode.h"
#include "json/scan.h"

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

uint32_t gltf_little_endian(const unsigned char *bytes, size_t size) {
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number |= (uint32_t)bytes[i] << (8 * i);
    }
    return number;
}

static bool refuse_glb(Gltf *gltf, const char *fault) {
    gltf_fault(gltf, source_whole(gltf->source), "it is damaged or cut short; export it again",
               "the GLB %s", fault);
    return false;
}

// Places then count from the start of the JSON, so diagnostics can quote it.
static void use_as_text(Gltf *gltf, Bytes json) {
    // The padding should be spaces, but some exporters write zeros.
    while (json.size && json.data[json.size - 1] == 0) {
        json.size--;
    }
    char *text = heap_zeroed(gltf->import->workers->heap, json.size + FILE_PADDING, 1);
    gltf->source->text = memcpy(text, json.data, json.size);
    gltf->source->size = json.size;
}

static bool open_glb(Gltf *gltf, Bytes file) {
    if (file.size < GLB_HEADER_BYTES + CHUNK_HEADER_BYTES) {
        return refuse_glb(gltf, "ends inside its header");
    }
    uint32_t version = gltf_little_endian(file.data + 4, 4);
    size_t end = gltf_little_endian(file.data + 8, 4);
    if (version != 2) {
        gltf_fault(gltf, source_whole(gltf->source), "export it as glTF 2.0",
                   "the GLB is version %u, not 2", version);
        return false;
    }
    if (end > file.size) {
        return refuse_glb(gltf, "is shorter than its header says");
    }
    Bytes json = {0};
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= end;) {
        const unsigned char *header = file.data + at;
        Bytes chunk = {header + CHUNK_HEADER_BYTES, gltf_little_endian(header, 4)};
        if (chunk.size > end - at - CHUNK_HEADER_BYTES) {
            return refuse_glb(gltf, "has a chunk that runs past its end");
        }
        if (at == GLB_HEADER_BYTES && memcmp(header + 4, "JSON", 4) == 0) {
            json = chunk;
        } else if (!gltf->binary_chunk.data && memcmp(header + 4, "BIN", 4) == 0) {
            gltf->binary_chunk = chunk;
        }
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    if (!json.data) {
        return refuse_glb(gltf, "does not start with a JSON chunk");
    }
    use_as_text(gltf, json);
    return true;
}

// Whether a version such as "2.1" is after 2.0.
static bool is_later_version(const char *version) {
    char *end = NULL;
    unsigned long long major = strtoull(version, &end, 10);
    return major > 2 || (major == 2 && *end == '.' && strtoull(end + 1, NULL, 10) > 0);
}

static bool check_min_version(Gltf *gltf, const Value *least) {
    if (!value_is(least, VALUE_STRING) || !is_later_version(least->string->text) ||
        !gltf_edition_would(gltf, least->place, "refuse a file that needs more than glTF 2.0")) {
        return true;
    }
    diag_add(gltf->diags, CODE_NEWER_VERSION, least->place,
             "the file needs glTF %s, and this release reads 2.0", BRIEF(least->string))
        ->hint = "export it as glTF 2.0";
    return false;
}

static bool check_version(Gltf *gltf) {
    const Value *asset = gltf_require(gltf, gltf->root, "a glTF file", "asset");
    if (!expect_object(asset, "asset", gltf->diags)) {
        return false;
    }
    const Value *version = gltf_require(gltf, asset, "asset", "version");
    const Str *text = NULL;
    if (!expect_string(version, "version", &text, gltf->diags)) {
        return false;
    }
    // Later minor versions promise to be readable as 2.0, unless "minVersion" says otherwise.
    if (strncmp(text->text, "2.", 2) != 0 && !str_is(text, "2")) {
        gltf_fault(gltf, version->place, "export it as glTF 2.0", "the file is glTF %s, not 2.0",
                   BRIEF(text));
        return false;
    }
    return check_min_version(gltf, gltf_get(asset, "minVersion"));
}

bool gltf_open(Gltf *gltf) {
    Source *source = gltf->source;
    Bytes file = {(const unsigned char *)source->file.data, source->file.size};
    bool binary = file.size >= 4 && memcmp(file.data, "glTF", 4) == 0;
    // The text has to outlast the scratch memory, since diagnostics quote it.
    if (binary ? !open_glb(gltf, file)
               : !input_decode(source, gltf->import->workers->heap, gltf->diags)) {
        return false;
    }
    gltf->root = json_read(source, &gltf->scratch, gltf->interner, gltf->diags);
    return expect_object(gltf->root, "a glTF file", gltf->diags) && check_version(gltf);
}
