#include "input/lines.h"

#include "base/utf8.h"
#include "input/decode.h"

enum { BATCH_BYTES = 4 << 20, MAX_LINE_BYTES = 256 << 20 };
// More than a diagnostic shows on either side of its place.
enum { EXCERPT_BYTES = 100 };
enum { MARK_BYTES = 2 }; // of UTF-16

struct LineReader {
    Sources *sources;
    const Source *source; // which has only a name
    OsFile file;
    bool has_started, has_ended;
    Text utf16;  // if the file is that: its byte-order mark, and the bytes not yet converted
    Text text;   // the latest lines, and then the start of the next
    size_t used; // how much of `text` those lines take
    uint32_t line_count;
    Lines lines;
};

static void close_file(void *reader) {
    os_close(((LineReader *)reader)->file);
}

LineReader *lines_open(Input *input, const char *path, Heap *heap, Diags *diags) {
    bool is_piped = strcmp(path, "-") == 0;
    LineReader *reader = HEAP_NEW(heap, LineReader, 1);
    *reader = (LineReader){
        .sources = input->sources,
        .source = sources_add(input->sources, &(Source){.path = is_piped ? "<stdin>" : path}),
        .file = OS_STANDARD_INPUT,
        .utf16.heap = heap,
        .text.heap = heap};
    if (is_piped) {
        return reader;
    }
    input_name(input, path);
    int error = os_open_to_read(path, &reader->file);
    input_report_failure(error, path, (Place){0}, diags);
    if (error) {
        return NULL;
    }
    heap_defer(heap, close_file, reader);
    return reader;
}

Place lines_file(const LineReader *reader) {
    return source_whole(reader->source);
}

// Appends BATCH_BYTES of the file, or all that is left of it.
static int read_batch(LineReader *reader, Text *bytes) {
    size_t wanted = bytes->length + BATCH_BYTES;
    int error = 0;
    text_room(bytes, BATCH_BYTES);
    while (!error && !reader->has_ended && bytes->length < wanted) {
        size_t count = 0;
        error = os_read(reader->file, bytes->data + bytes->length, wanted - bytes->length, &count);
        bytes->length += count;
        reader->has_ended = count == 0;
    }
    return error;
}

// The first half of a surrogate pair waits for the next batch.
static bool convert_utf16(LineReader *reader) {
    Text *utf16 = &reader->utf16;
    size_t high_byte = utf16->length - (utf16->data[0] == '\xFF' ? 1 : 2);
    size_t kept = !reader->has_ended && (utf16->data[high_byte] & 0xFC) == 0xD8 ? 2 : 0;
    size_t size = 0;
    int error = os_utf16_to_utf8(utf16->data, utf16->length - kept,
                                 text_room(&reader->text, utf16->length / 2 * 3), &size);
    reader->text.length += size;
    memmove(utf16->data + MARK_BYTES, utf16->data + utf16->length - kept, kept);
    utf16->length = MARK_BYTES + kept;
    return !error;
}

static bool read_more(LineReader *reader, Diags *diags) {
    int error = read_batch(reader, reader->utf16.length ? &reader->utf16 : &reader->text);
    input_report_failure(error, reader->source->path, (Place){0}, diags);
    if (!reader->has_started && has_utf16_mark(reader->text.data, reader->text.length)) {
        reader->utf16 = reader->text;
        reader->text = (Text){.heap = reader->text.heap};
    }
    reader->has_started = true;
    if (!error && reader->utf16.length && !convert_utf16(reader)) {
        diag_add(diags, CODE_BAD_ENCODING, lines_file(reader), "invalid UTF-16 after line %u",
                 reader->line_count)
            ->hint = "the file is damaged or cut short";
        return false;
    }
    memset(text_room(&reader->text, FILE_PADDING), 0, FILE_PADDING);
    return !error;
}

static void add_line(LineReader *reader, const char *start, char *end, bool is_cut) {
    *end = '\0';
    const char *text = reader->line_count++ ? start : skip_byte_order_mark(start);
    if (text + strspn(text, " \t") < end) {
        array_push(reader->text.heap, &reader->lines,
                   (Line){text, (uint32_t)(end - text), reader->line_count, is_cut});
    }
}

static char *find_byte(char *from, char *limit, char byte) {
    char *found = memchr(from, byte, (size_t)(limit - from));
    return found ? found : limit;
}

// A line ends in LF, CR LF or CR.
static void split_lines(LineReader *reader) {
    char *at = reader->text.data;
    char *limit = at + reader->text.length;
    for (char *feed = NULL; at < limit;) {
        feed = feed && feed >= at ? feed : find_byte(at, limit, '\n');
        char *end = find_byte(at, feed, '\r');
        if (end + 1 >= limit && !reader->has_ended) {
            break; // the line, or its line end, may go on
        }
        add_line(reader, at, end, end == limit);
        at = MIN(end + 1 == feed ? feed + 1 : end + 1, limit);
    }
    reader->used = (size_t)(at - reader->text.data);
}

const Lines *lines_read(LineReader *reader, Diags *diags) {
    Text *text = &reader->text;
    reader->lines.count = 0;
    while (reader->lines.count == 0 && !reader->has_ended) {
        text->length -= reader->used;
        if (reader->used) {
            memmove(text->data, text->data + reader->used, text->length);
        }
        if (text->length > MAX_LINE_BYTES) {
            diag_add(diags, CODE_LIMIT, lines_file(reader), "line %u is longer than %d MiB",
                     reader->line_count + 1, MAX_LINE_BYTES >> 20);
            return NULL;
        }
        if (!read_more(reader, diags)) {
            return NULL;
        }
        split_lines(reader);
    }
    return &reader->lines;
}

Place lines_place(const LineReader *reader, const Line *line, size_t offset) {
    offset = MIN(offset, line->length);
    size_t first = offset - MIN(offset, EXCERPT_BYTES);
    size_t end = MIN(offset + EXCERPT_BYTES, line->length);
    LineColumn start = {line->number, 1};
    for (size_t i = 0; i < first; i++) {
        start.column += !utf8_continues(line->text[i]);
    }
    Source *excerpt =
        sources_add_text(reader->sources, reader->source->path, line->text + first, end - first);
    excerpt->text = excerpt->file.data;
    excerpt->size = excerpt->file.size;
    excerpt->start = start;
    return source_place(excerpt, offset - first);
}
