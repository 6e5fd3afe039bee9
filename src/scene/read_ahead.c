// Reading one file on several threads.
//
// Each thread starts in the middle, at something that looks like an item of a list, and reads it as
// an object. What it gets are runs of whole sibling objects. The main reader then goes through the
// file as usual, and takes a run only on arriving at its exact offset while expecting an object. So
// a wrong guess is never used, and every diagnostic comes from the main reader, in file order.
#include "scene/reader.h"

#define SLICE_BYTES ((size_t)1 << 20)

typedef struct Lookahead {
    const Source *source;
    Arena *arenas;
    Heap *scratch;
    Runs *runs;            // for each slice
    ComponentMemo **memos; // for each thread
} Lookahead;

// The next "{" that follows "," or "[". Null if the slice has none.
static const char *find_item(const char *from, const char *limit, const char *file_start) {
    for (; from < limit && (from = memchr(from, '{', (size_t)(limit - from))) != NULL; from++) {
        const char *before = from;
        while (before > file_start && (unsigned char)before[-1] <= ' ') {
            before--;
        }
        if (before > file_start && (before[-1] == ',' || before[-1] == '[')) {
            return from;
        }
    }
    return NULL;
}

static int by_start(const void *a, const void *b) {
    return compare_u64(((const Run *)a)->start, ((const Run *)b)->start);
}

static void read_slice(void *context, size_t slice, Worker *worker) {
    const Lookahead *lookahead = context;
    const Source *source = lookahead->source;
    size_t start = slice * SLICE_BYTES;
    Arena unwanted = {.heap = lookahead->scratch};
    Diags diags = {.arena = &unwanted};
    Reader reader = {.scanner = scanner_start(source, &lookahead->arenas[worker->thread],
                                              worker->interner, lookahead->scratch, &diags),
                     .scratch = lookahead->scratch};
    ComponentMemo **memo = &lookahead->memos[worker->thread];
    reader.memo = *memo = *memo ? *memo : component_memo_create(source, lookahead->scratch);
    Scanner *scanner = &reader.scanner;
    scanner->guessing = true;
    scanner->limit = source->text + MIN(start + SLICE_BYTES, source->size);
    for (const char *at = source->text + start;
         (at = find_item(at, scanner->limit, source->text)) != NULL;) {
        Node list = {0};
        scanner->at = at;
        scanner->failed = false;
        diags.list.count = 0;
        read_children(&reader, &list, 1);
        at = MAX(source->text + scan_place(scanner).offset, at + 1);
    }
    array_sort(&reader.runs, by_start);
    lookahead->runs[slice] = reader.runs;
    file_done_with(&source->file, start, SLICE_BYTES);
}

Runs read_ahead(const Source *source, const Workers *workers, Arena *arenas, Heap *scratch) {
    Runs all = {0};
    size_t slice_count = (source->size + SLICE_BYTES - 1) / SLICE_BYTES;
    if (slice_count < 2 || pool_size(workers->pool) == 1) {
        return all;
    }
    Lookahead lookahead = {source, arenas, scratch, HEAP_NEW(scratch, Runs, slice_count),
                           HEAP_NEW(scratch, ComponentMemo *, pool_size(workers->pool))};
    workers_run(workers, slice_count, read_slice, &lookahead);
    for (size_t slice = 0; slice < slice_count; slice++) {
        for (size_t i = 0; i < lookahead.runs[slice].count; i++) {
            array_push(scratch, &all, lookahead.runs[slice].items[i]);
        }
    }
    return all;
}
