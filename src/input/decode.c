#include "input/decode.h"

#include <errno.h>

#define UTF8_MARK "\xEF\xBB\xBF"

static bool starts_with(const char *text, size_t size, const char *prefix, size_t length) {
    return size >= length && memcmp(text, prefix, length) == 0;
}

static bool convert_utf16(Source *source, Heap *heap, Diags *diags) {
    char *text = heap_zeroed(heap, source->file.size / 2 * 3 + FILE_PADDING, 1);
    source->text = text;
    int error = os_utf16_to_utf8(source->file.data, source->file.size, text, &source->size);
    if (error == EILSEQ) {
        diag_add(diags, CODE_BAD_ENCODING, source_place(source, source->size), "invalid UTF-16");
        diag_hint(diags, "the file is damaged or cut short");
    } else if (error) {
        diag_add(diags, CODE_CANNOT_READ, source_whole(source), "cannot convert UTF-16: %s",
                 os_error_text(error));
    }
    return !error;
}

// The name of an encoding that is not read, told from the zeros around the first character.
static const char *foreign_encoding(const char *data, size_t size) {
    if (starts_with(data, size, "\xFF\xFE\0\0", 4) || starts_with(data, size, "\0\0\xFE\xFF", 4)) {
        return "UTF-32";
    }
    bool little = size >= 4 && data[0] && !data[1] && data[2] && !data[3];
    bool big = size >= 4 && !data[0] && data[1] && !data[2] && data[3];
    return little || big ? "UTF-16 with no byte-order mark" : NULL;
}

bool is_lfs_pointer(const char *text) {
    static const char start[] = "version https://git-lfs.";
    return strncmp(text, start, sizeof start - 1) == 0;
}

const char *skip_byte_order_mark(const char *text) {
    return strncmp(text, UTF8_MARK, strlen(UTF8_MARK)) == 0 ? text + strlen(UTF8_MARK) : text;
}

bool has_utf16_mark(const char *data, size_t size) {
    return starts_with(data, size, "\xFF\xFE", 2) || starts_with(data, size, "\xFE\xFF", 2);
}

bool input_decode(Source *source, Heap *heap, Diags *diags) {
    const char *data = source->file.data;
    size_t size = source->file.size;
    const char *foreign = foreign_encoding(data, size);
    if (foreign) {
        diag_add(diags, CODE_BAD_ENCODING, source_whole(source), "the file is %s", foreign);
        diag_hint(diags, "save it as UTF-8");
        return false;
    }
    source->text = data;
    source->size = size;
    if (has_utf16_mark(data, size) && !convert_utf16(source, heap, diags)) {
        return false;
    }
    while (starts_with(source->text, source->size, UTF8_MARK, 3)) {
        source->text += 3;
        source->size -= 3;
    }
    if (strspn(source->text, " \t\r\n") == source->size) {
        diag_add(diags, CODE_EMPTY_FILE, source_place(source, 0), "the file is empty");
        diag_hint(diags, "was a save or an export cut short?");
        return false;
    }
    if (is_lfs_pointer(source->text)) {
        diag_add(diags, CODE_LFS_POINTER, source_place(source, 0),
                 "this is a Git LFS pointer, not the file itself");
        diag_hint(diags, "run `git lfs pull`");
        return false;
    }
    return true;
}

static size_t next_angle_bracket(const Source *source, size_t from) {
    const char *found = memchr(source->text + from, '<', source->size - from);
    return found ? (size_t)(found - source->text) : source->size;
}

bool input_report_conflict(const Source *source, size_t offset, Diags *diags) {
    static const char *const markers[] = {"<<<<<<<", "=======", ">>>>>>>", "|||||||"};
    const char *text = source->text;
    for (size_t at = offset; at < source->size; at = next_angle_bracket(source, at + 1)) {
        if (at > 0 && text[at - 1] != '\n' && text[at - 1] != '\r') {
            continue;
        }
        // Further on only the opening marker counts: a row of = may be someone's comment.
        for (size_t i = 0; i < (at == offset ? COUNT_OF(markers) : 1); i++) {
            if (starts_with(text + at, source->size - at, markers[i], strlen(markers[i]))) {
                diag_add(diags, CODE_MERGE_CONFLICT, source_place(source, at),
                         "the file has an unresolved merge conflict");
                diag_hint(diags, "resolve it and remove the markers");
                return true;
            }
        }
    }
    return false;
}
