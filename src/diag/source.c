#include "diag/source.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/utf8.h"

// A million errors on one long line must not each count from its start.
enum { CHECKPOINT_SPACING = 512 };

static const char *keep(Sources *sources, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(heap_alloc(sources->heap, size), text, size);
}

static Source *add(Sources *sources, const char *path, FileData file) {
    Source *source = HEAP_NEW(sources->heap, Source, 1);
    source->path = keep(sources, path);
    source->file = file;
    array_push(sources->heap, &sources->all, source);
    source->number = (uint32_t)sources->all.count;
    return source;
}

Source *sources_read(Sources *sources, const char *path, int *error) {
    FileData file;
    FileOptions options = {.max_size = sources->any_size ? 0 : MAX_INPUT_BYTES,
                           .never_map = sources->never_map};
    *error = file_read(sources->heap, path, options, &file);
    if (*error) {
        sources_protect(sources, path); // so that `watch` sees it appear
        return NULL;
    }
    bool piped = strcmp(path, "-") == 0;
    Source *source = add(sources, piped ? "<stdin>" : path, file);
    source->on_disk = !piped;
    return source;
}

Source *sources_add_text(Sources *sources, const char *name, const char *text, size_t size) {
    char *copy = heap_zeroed(sources->heap, size + FILE_PADDING, 1);
    if (size) {
        memcpy(copy, text, size);
    }
    return add(sources, name, (FileData){.data = copy, .size = size});
}

void sources_depend_on(Sources *sources, const char *path) {
    add(sources, path, (FileData){.id = file_id(path)})->on_disk = true;
}

void sources_protect(Sources *sources, const char *path) {
    const char *kept = keep(sources, path);
    array_push(sources->heap, &sources->named, kept);
}

bool sources_include(const Sources *sources, const char *path) {
    FileId id = file_id(path);
    for (size_t i = 0; i < sources->all.count; i++) {
        if (file_same(id, sources->all.items[i]->file.id)) {
            return true;
        }
    }
    for (size_t i = 0; i < sources->named.count; i++) {
        if (file_names_coincide(sources->heap, sources->named.items[i], path)) {
            return true;
        }
    }
    return false;
}

Source *sources_at(const Sources *sources, Place place) {
    return place.source ? sources->all.items[place.source - 1] : NULL;
}

static LineColumn advance(LineColumn at, const char *text, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) {
            at = (LineColumn){at.line + 1, 1};
        } else {
            at.column += !utf8_continues(text[i]);
        }
    }
    return at;
}

LineColumn sources_locate(Sources *sources, Place place) {
    Source *source = sources_at(sources, place);
    if (!source || !source->text || place.offset > source->size) {
        return (LineColumn){0};
    }
    if (!source->checkpoints) {
        source->checkpoints =
            HEAP_NEW(sources->heap, LineColumn, source->size / CHECKPOINT_SPACING + 1);
        source->checkpoints[0] = (LineColumn){1, 1};
    }
    size_t wanted = place.offset / CHECKPOINT_SPACING;
    size_t known = wanted;
    while (source->checkpoints[known].line == 0) {
        known--;
    }
    for (; known < wanted; known++) {
        source->checkpoints[known + 1] =
            advance(source->checkpoints[known], source->text, known * CHECKPOINT_SPACING,
                    (known + 1) * CHECKPOINT_SPACING);
    }
    return advance(source->checkpoints[wanted], source->text, wanted * CHECKPOINT_SPACING,
                   place.offset);
}

SourcePaths sources_inputs(const Sources *sources, Heap *heap) {
    Map listed = {.heap = heap};
    SourcePaths inputs = {0};
    for (size_t i = 0; i < sources->all.count; i++) {
        const Source *source = sources->all.items[i];
        if (source->on_disk && !map_insert(&listed, hash_text(source->path, 0), NULL)->index++) {
            array_push(heap, &inputs, source->path);
        }
    }
    return inputs;
}
