// Finds members and indexed items in a glTF file's JSON, and reports what is wrong with them.
#include "import/gltf/gltf.h"

const Value *gltf_get(const Value *object, const char *key) {
    const Value *value = value_get(object, key);
    return value_absent(value) ? NULL : value;
}

const Value *gltf_extension(const Value *object, const char *name) {
    return gltf_get(gltf_get(object, "extensions"), name);
}

const Value *gltf_object(Gltf *gltf, const Value *object, const char *key) {
    const Value *value = gltf_get(object, key);
    return expect_object(value, key, gltf->diags) ? value : NULL;
}

Value gltf_list(Gltf *gltf, const Value *object, const char *key) {
    const Value *value = gltf_get(object, key);
    return expect_array(value, key, gltf->diags) ? *value : (Value){.kind = VALUE_ARRAY};
}

const Value *gltf_require(Gltf *gltf, const Value *object, const char *what, const char *key) {
    const Value *value = gltf_get(object, key);
    if (value_is(object, VALUE_OBJECT)) {
        expect_present(value, object, what, key, gltf->diags);
    }
    return value;
}

GltfCollection gltf_catalogue(Gltf *gltf, const Value *object, const char *key, const char *noun) {
    Value list = gltf_list(gltf, object, key);
    const char *what = arena_format(&gltf->scratch, "each of \"%s\"", key);
    for (uint32_t i = 0; i < list.count; i++) {
        expect_object(&list.items[i], what, gltf->diags);
    }
    return (GltfCollection){.noun = noun,
                            .items = list.items,
                            .count = list.count,
                            .made = NEW_ARRAY(&gltf->scratch, const void *, list.count)};
}

uint32_t gltf_index(Gltf *gltf, const Value *index, const GltfCollection *collection) {
    Value whole;
    if (!expect_whole(index, "an index", &whole, gltf->diags)) {
        return NONE;
    }
    if (whole.negative || whole.magnitude >= collection->count) {
        diag_add(gltf->diags, CODE_BAD_GLTF, index->place, "there is no %s with this index",
                 collection->noun);
        diag_hint(gltf->diags, "the file has %u, counted from 0", collection->count);
        return NONE;
    }
    return (uint32_t)whole.magnitude;
}

const Str *gltf_name(Gltf *gltf, const GltfCollection *collection, uint32_t index) {
    assert(index < collection->count);
    const Str *name = NULL;
    if (expect_string(gltf_get(&collection->items[index], "name"), "name", &name, gltf->diags) &&
        name->length) {
        return name;
    }
    return intern_text(gltf->interner,
                       arena_format(&gltf->scratch, "%s_%u", collection->noun, index));
}

void gltf_fault(Gltf *gltf, Place place, const char *hint, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&gltf->scratch, format, arguments);
    va_end(arguments);
    diag_add(gltf->diags, CODE_BAD_GLTF, place, "%s", message)->hint = hint;
}

// The note stands for every such case in the file, so it names no object. Null if it has been made.
static Diag *note_once(Gltf *gltf, Code code, Place place, const char *start, const char *rest) {
    if (map_insert(&gltf->noted, intern_text(gltf->interner, rest)->id, NULL)->index++) {
        return NULL;
    }
    Diag *note = diag_add(gltf->diags, code, place, "%s%s", start, rest);
    note->subject = (Subject){0};
    return note;
}

void gltf_skip(Gltf *gltf, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *what = arena_vformat(&gltf->scratch, format, arguments);
    va_end(arguments);
    note_once(gltf, CODE_NOT_IMPORTED, place, "not imported: ", what);
}

bool gltf_edition_would(Gltf *gltf, Place place, const char *action) {
    if (gltf->imports_editor_meaning) {
        return true;
    }
    Diag *note = note_once(gltf, CODE_EDITION_DIFFERS, place, LATER_EDITION_WOULD " ", action);
    if (note) {
        note->hint = LATER_EDITION_HINT;
    }
    return false;
}
