#include "diag/render.h"

#include "base/hash.h"
#include "base/utf8.h"

enum { BYTES_BEFORE = 60, BYTES_AFTER = 70, INSTANCES_SHOWN = 16 };

typedef struct Renderer {
    Sources *sources;
    RenderOptions options;
    Text *out;
    Text scratch;
} Renderer;

static void put_safely(Text *out, const char *text) {
    text_printable(out, text, strlen(text));
}

static void style(Renderer *renderer, const char *codes) {
    if (renderer->options.colour) {
        text_format(renderer->out, "\x1b[%sm", codes);
    }
}

static const char *colour_of(Severity severity) {
    return severity == SEVERITY_ERROR ? "1;31" : severity == SEVERITY_WARNING ? "1;33" : "1;36";
}

void place_render(Sources *sources, Place place, Text *out) {
    const Source *source = sources_at(sources, place);
    put_safely(out, source ? source->path : "bake");
    LineColumn at = sources_locate(sources, place);
    if (at.line) {
        text_format(out, ":%u:%u", at.line, at.column);
    }
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

// The end of the string, word or number at `at`, or else of one character.
static const char *token_end(const char *at, const char *limit) {
    const char *end = at + 1;
    if (*at == '"') {
        while (end < limit && *end != '"') {
            end += *end == '\\' ? 2 : 1;
        }
        return MIN(end + 1, limit);
    }
    static const char punctuation[] = "{}[],: \t\"";
    while (end < limit && !strchr(punctuation, *at) && !strchr(punctuation, *end)) {
        end++;
    }
    return MIN(end, limit);
}

static bool is_wide(uint32_t point) {
    return (point >= 0x2E80 && point <= 0xD7A3) || (point >= 0xFF01 && point <= 0xFF60) ||
           (point >= 0x1F300 && point <= 0x3FFFD);
}

// Appends part of a source line, and returns how many columns it takes on a terminal.
static size_t put_excerpt(Text *out, const char *from, const char *to) {
    size_t start = out->length;
    while (from < to) {
        const char *tab = memchr(from, '\t', (size_t)(to - from));
        text_printable(out, from, (size_t)((tab ? tab : to) - from));
        text_put(out, tab ? "  " : "");
        from = tab ? tab + 1 : to;
    }
    size_t width = 0;
    for (size_t at = start; at < out->length;) {
        uint32_t point = 0;
        at += utf8_decode(out->data + at, out->length - at, &point);
        width += is_wide(point) ? 2 : 1;
    }
    return width;
}

static void put_source_line(Renderer *renderer, const Diag *diag) {
    uint32_t line = sources_locate(renderer->sources, diag->place).line;
    const Source *source = sources_at(renderer->sources, diag->place);
    if (!line || source->size == 0) {
        return;
    }
    const char *end = source->text + source->size;
    const char *at = source->text + diag->place.offset;
    const char *from = at;
    const char *to = at;
    while (from > source->text && !ends_line(from[-1]) &&
           (at - from < BYTES_BEFORE || (at - from < BYTES_BEFORE + 3 && utf8_continues(*from)))) {
        from--;
    }
    while (to < end && !ends_line(*to) &&
           (to - at < BYTES_AFTER || (to - at < BYTES_AFTER + 3 && utf8_continues(*to)))) {
        to++;
    }
    const char *token = at < to ? token_end(at, to) : at;
    const char *cut = from > source->text && !ends_line(from[-1]) ? "..." : "";

    Text *out = renderer->out;
    size_t start = out->length;
    text_format(out, "  %u ", line);
    int gutter = (int)(out->length - start);
    text_format(out, "| %s", cut);
    size_t indent = strlen(cut) + put_excerpt(out, from, at);
    size_t width = put_excerpt(out, at, token);
    put_excerpt(out, token, to);
    text_put(out, to < end && !ends_line(*to) ? "...\n" : "\n");
    text_format(out, "%*s| %*s", gutter, "", (int)indent, "");
    style(renderer, colour_of(diag->severity));
    for (size_t i = 0; i < MAX(width, 1); i++) {
        text_char(out, '^');
    }
    style(renderer, "0");
    text_char(out, '\n');
}

static bool put_path(Renderer *renderer, const char *before, const Diag *diag) {
    renderer->scratch.length = 0;
    if (!diag_add_path(diag, &renderer->scratch)) {
        return false;
    }
    text_put(renderer->out, before);
    text_printable(renderer->out, renderer->scratch.data, renderer->scratch.length);
    return true;
}

static void put_context(Renderer *renderer, const Diag *diag) {
    Text *out = renderer->out;
    bool has_path = put_path(renderer, "  in ", diag);
    if (diag->hint) {
        text_put(out, has_path ? "; " : "  ");
        put_safely(out, diag->hint);
    }
    text_put(out, has_path || diag->hint ? "\n" : "");
    if (diag->related.source) {
        text_put(out, "  see also ");
        place_render(renderer->sources, diag->related, out);
        text_char(out, '\n');
    }
    const InstanceChain *instance_chain = diag->subject.instance_chain;
    for (int shown = 0; instance_chain && shown < INSTANCES_SHOWN;
         instance_chain = instance_chain->outer, shown++) {
        text_put(out, "  through an instance of ");
        put_safely(out, instance_chain->prefab->text);
        text_put(out, " at ");
        place_render(renderer->sources, instance_chain->place, out);
        text_char(out, '\n');
    }
    text_put(out, instance_chain ? "  through further instances\n" : "");
}

static void put_repeats(Renderer *renderer, const Fold *fold) {
    Text *out = renderer->out;
    text_format(out, "  and %zu more like it (%zu in all):\n", fold->repeat_count,
                fold->repeat_count + 1);
    for (size_t i = 0; i < MIN(fold->repeat_count, REPEATS_PLACED); i++) {
        text_put(out, "    ");
        place_render(renderer->sources, fold->repeats[i]->place, out);
        put_path(renderer, " in ", fold->repeats[i]);
        text_char(out, '\n');
    }
    text_put(out, fold->repeat_count > REPEATS_PLACED ? "    ...\n" : "");
}

static void put_diag(Renderer *renderer, const Diag *diag) {
    Text *out = renderer->out;
    style(renderer, "1");
    place_render(renderer->sources, diag->place, out);
    text_put(out, ": ");
    style(renderer, colour_of(diag->severity));
    text_format(out, "%s: ", severity_names[diag->severity]);
    style(renderer, "0");
    put_safely(out, diag->message);
    text_put(out, " [");
    put_safely(out, diag_code_name(diag));
    text_put(out, "]\n");
    put_source_line(renderer, diag);
    put_context(renderer, diag);
}

static bool is_picked(const Diag *diag, RenderOptions options) {
    return options.show &&
           (strcmp(options.show, "all") == 0 || strcmp(options.show, diag_code_name(diag)) == 0 ||
            strcmp(options.show, code_info(diag->code)->name) == 0);
}

Folds diags_fold(const Diags *diags, RenderOptions options, Heap *heap) {
    Folds folds = {0};
    Map by_message = {.heap = heap};
    for (size_t i = 0; i < diags->list.count; i++) {
        const Diag *diag = &diags->list.items[i];
        if (diag->severity == SEVERITY_OFF ||
            (diag->severity < options.least && !is_picked(diag, options))) {
            continue;
        }
        uint64_t kind = map_pair(options.by_file ? diag->place.source : 0, diag->severity);
        uint64_t key = hash_text(diag->message, hash_text(diag_code_name(diag), kind));
        uint32_t earlier = map_index(&by_message, key);
        if (earlier >= folds.count || is_picked(diag, options)) {
            map_insert(&by_message, key, NULL)->index = folds.count;
            array_push(heap, &folds, (Fold){.first = diag});
        } else if (folds.items[earlier].repeat_count++ < REPEATS_PLACED) {
            folds.items[earlier].repeats[folds.items[earlier].repeat_count - 1] = diag;
        }
    }
    map_clear(&by_message);
    return folds;
}

void fold_render_first(const Fold *fold, Sources *sources, RenderOptions options, Text *out) {
    Renderer renderer = {sources, options, out, {.heap = out->heap}};
    if (!options.show || is_picked(fold->first, options)) {
        put_diag(&renderer, fold->first);
    }
    text_free(&renderer.scratch);
}

void fold_render_repeats(const Fold *fold, Sources *sources, RenderOptions options, Text *out) {
    Renderer renderer = {sources, options, out, {.heap = out->heap}};
    if (fold->repeat_count && !options.show) {
        put_repeats(&renderer, fold);
    }
    text_free(&renderer.scratch);
}

void diags_render(const Diags *diags, Sources *sources, RenderOptions options, Text *out) {
    Folds folds = diags_fold(diags, options, out->heap);
    for (size_t i = 0; i < folds.count; i++) {
        fold_render_first(&folds.items[i], sources, options, out);
        fold_render_repeats(&folds.items[i], sources, options, out);
    }
    heap_free(out->heap, folds.items);
}
