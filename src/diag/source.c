#include "diag/source.h"

#include "base/utf8.h"

// A million errors on one long line must not each count from its start.
enum { CHECKPOINT_SPACING = 512 };

Source *sources_add(Sources *sources, const Source *source) {
    Source *known = map_pointer(&sources->by_number, source->number);
    if (known) {
        return known;
    }
    size_t path_size = strlen(source->path) + 1;
    Source *copy = heap_alloc(sources->heap, sizeof *copy + path_size);
    *copy = *source;
    copy->path = memcpy(copy + 1, source->path, path_size);
    copy->checkpoints = NULL;
    array_push(sources->heap, &sources->all, copy);
    if (!copy->number) {
        copy->number =
            sources->last_number ? ++*sources->last_number : (uint32_t)sources->all.count;
    }
    sources->by_number.heap = sources->heap;
    map_insert(&sources->by_number, copy->number, NULL)->pointer = copy;
    return copy;
}

Source *sources_add_text(Sources *sources, const char *name, const char *text, size_t size) {
    char *copy = heap_zeroed(sources->heap, size + FILE_PADDING, 1);
    if (size) {
        memcpy(copy, text, size);
    }
    return sources_add(sources, &(Source){.path = name, .file = {.data = copy, .size = size}});
}

Source *sources_at(const Sources *sources, Place place) {
    return map_pointer(&sources->by_number, place.source);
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
        source->checkpoints[0] = source->start.line ? source->start : (LineColumn){1, 1};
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
