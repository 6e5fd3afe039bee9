// The lines of a recording are parsed a batch at a time, on all threads, and handed out in order.
#include "sim/recording/reader.h"

// A game that gets one thing wrong gets it wrong for every entity on the line.
enum { MAX_FAULTS_SHOWN = 10 };

// Gives the faults of a line their places in the file. False if it has any.
static bool report_faults(RecordingReader *reader, const Line *line, const Diags *faults) {
    for (size_t i = 0; i < MIN(faults->list.count, MAX_FAULTS_SHOWN); i++) {
        const Diag *fault = &faults->list.items[i];
        Diag *diag =
            diag_add(reader->diags, fault->code,
                     lines_place(reader->lines, line, fault->place.offset), "%s", fault->message);
        diag->hint = arena_string(reader->diags->arena, fault->hint);
    }
    reader->failed |= faults->list.count > 0;
    return faults->list.count == 0;
}

typedef struct BatchParse {
    const Line *lines;
    TickChanges *ticks;
} BatchParse;

static void parse_line(void *context, size_t index, Worker *worker) {
    const BatchParse *parse = context;
    Worker own = *worker;
    Diags faults = {.arena = worker->arena};
    own.diags = &faults;
    parse->ticks[index] = recording_parse_tick(&parse->lines[index], &own);
    parse->ticks[index].faults = faults;
}

// Each batch has its own strings, so that the names of spawned entities do not pile up.
static Workers start_batch(RecordingReader *reader) {
    heap_destroy(reader->batch_heap);
    Heap *heap = reader->batch_heap = heap_create(reader->heap);
    return workers_create(heap, reader->pool, strings_create(heap, pool_size(reader->pool)),
                          reader->diags);
}

static void parse_batch(RecordingReader *reader, const Workers *workers, const Line *lines,
                        size_t count) {
    reader->batch = HEAP_NEW(workers->heap, TickChanges, count + 1);
    reader->batch_size = count;
    reader->next = 0;
    if (count) {
        workers_run(workers, count, parse_line, &(BatchParse){lines, reader->batch});
    }
}

RecordingReader *recording_reader_open(Input *input, const char *path, const Workers *workers,
                                       Heap *heap) {
    RecordingReader *reader = HEAP_NEW(heap, RecordingReader, 1);
    *reader = (RecordingReader){.heap = heap,
                                .pool = workers->pool,
                                .diags = workers->diags,
                                .lines = lines_open(input, path, heap, workers->diags)};
    const Lines *lines = reader->lines ? lines_read(reader->lines, reader->diags) : NULL;
    if (lines && lines->count == 0) {
        diag_add(reader->diags, CODE_EMPTY_FILE, lines_file(reader->lines),
                 "the recording is empty")
            ->hint = "did the game close the file?";
    }
    if (!lines || lines->count == 0) {
        return NULL;
    }
    Workers batch = start_batch(reader);
    Worker worker = workers_main(&batch);
    worker.diags = &(Diags){.arena = worker.arena};
    reader->dt = recording_parse_header(lines->items, &worker);
    if (!report_faults(reader, lines->items, worker.diags)) {
        return NULL;
    }
    parse_batch(reader, &batch, lines->items + 1, lines->count - 1);
    return reader;
}

const TickChanges *recording_reader_next(RecordingReader *reader) {
    if (!reader->failed && reader->next == reader->batch_size) {
        const Lines *lines = lines_read(reader->lines, reader->diags);
        Workers batch = start_batch(reader);
        reader->failed = !lines;
        parse_batch(reader, &batch, lines ? lines->items : NULL, lines ? lines->count : 0);
    }
    if (reader->failed || reader->next == reader->batch_size) {
        return NULL;
    }
    const TickChanges *changes = &reader->batch[reader->next++];
    if (report_faults(reader, changes->line, &changes->faults) &&
        changes->tick <= reader->last_tick) {
        Diag *diag = diag_add(reader->diags, CODE_OUT_OF_RANGE,
                              lines_place(reader->lines, changes->line, changes->tick_offset),
                              "tick %u comes after tick %u", changes->tick, reader->last_tick);
        diag->hint = "a recording has one line for each tick, in order";
        reader->failed = true;
    }
    reader->last_tick = changes->tick;
    return reader->failed ? NULL : changes;
}
