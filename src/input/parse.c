#include "input/parse.h"

#include "base/hash.h"

// What the entry of a parse holds.
typedef struct CachedParse {
    const void *result;
    Sources sources;
    Input input;
    Diags diags;
} CachedParse;

typedef struct ParseCall {
    const Input *input;
    const Source *source;
    const ParseRequest *request;
    const Workers *workers;
} ParseCall;

// A source's number stands for its content, since each version of a file gets its own.
static uint64_t parse_key(const Input *input, const Source *source, const ParseRequest *request) {
    uint64_t parts[] = {(uintptr_t)request->parse, request->variant, source ? source->number : 0,
                        request->reads_other_files ? (uintptr_t)input->files : 0};
    uint64_t key = hash_bytes(parts, sizeof parts, 0);
    return source && request->reads_other_files ? hash_text(source->path, key) : key;
}

// The parse gets sources, diagnostics and memory of its own, so that it can outlast the job.
static bool fill_with_parse(CacheEntry *entry, void *context) {
    const ParseCall *call = context;
    CachedParse *parse = HEAP_NEW(entry->heap, CachedParse, 1);
    entry->value = parse;
    entry->holds_strings = call->request->interns;
    parse->sources =
        (Sources){.heap = entry->heap, .last_number = call->input->sources->last_number};
    parse->input = (Input){.files = call->input->files,
                           .cache = call->input->cache,
                           .never_map = call->input->never_map,
                           .sources = &parse->sources,
                           .held = &entry->used};
    Workers workers =
        workers_create(entry->heap, call->workers->pool, call->workers->strings, &parse->diags);
    parse->diags.arena = &workers.arenas[0];
    Source *source = NULL;
    if (call->source) {
        cache_hold(call->input->cache, call->source->cache_entry, entry->heap, &entry->used);
        entry->bytes_held = call->source->file.size;
        source = sources_add(&parse->sources, call->source);
        source->text = NULL; // if the job has decoded it, the text may be in the job's memory
    }
    parse->result = call->request->parse(source, &parse->input, &workers, call->request->arguments);
    return true;
}

static void add_to_caller(const CachedParse *parse, Input *input, Diags *diags) {
    for (size_t i = 0; i < parse->sources.all.count; i++) {
        const Source *parsed = parse->sources.all.items[i];
        Source *own = sources_add(input->sources, parsed);
        if (!own->text) {
            own->text = parsed->text;
            own->size = parsed->size;
        }
    }
    for (size_t i = 0; i < parse->input.dependencies.count; i++) {
        array_push(input->sources->heap, &input->dependencies, parse->input.dependencies.items[i]);
    }
    for (size_t i = 0; i < parse->diags.list.count; i++) {
        array_push(diags->arena->heap, &diags->list, parse->diags.list.items[i]);
    }
}

const void *input_parse(Input *input, Source *source, const ParseRequest *request,
                        const Workers *workers) {
    if (source && !source->cache_entry) { // text from memory, which no other job can name
        return request->parse(source, input, workers, request->arguments);
    }
    ParseCall call = {input, source, request, workers};
    const CacheEntry *entry =
        cache_obtain(input->cache, parse_key(input, source, request), request->retention,
                     fill_with_parse, &call, input->sources->heap, input->held);
    const CachedParse *parse = entry->value;
    if (!request->is_private) {
        add_to_caller(parse, input, workers->diags);
    }
    return parse->result;
}
