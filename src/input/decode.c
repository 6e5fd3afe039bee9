#include "input/decode.h"

#include <errno.h>

#include "base/utf8.h"

void input_report_too_large(const char *path, Place named_at, Diags *diags) {
    diag_add(diags, CODE_LIMIT, named_at, "%s is larger than 2 GiB", path);
    diag_hint(diags, "split it into prefab files");
}

Source *input_open(Sources *sources, const char *path, Place named_at, Diags *diags) {
    int error = 0;
    Source *source = sources_read(sources, path, &error);
    if (error == EFBIG) {
        input_report_too_large(path, named_at, diags);
    } else if (named_at.source &&
               (error == ENOENT || error == ENOTDIR || error == EISDIR || error == ENAMETOOLONG)) {
        diag_add(diags, CODE_MISSING_FILE, named_at, "there is no file %s", path);
        diag_hint(diags, strchr(path, '\\') ? "write / between folders"
                                            : "a name is relative to the file that holds it");
    } else if (error) {
        diag_add(diags, CODE_CANNOT_READ, named_at, "cannot read %s: %s", path, strerror(error));
    }
    return source;
}

static bool starts_with(const char *text, size_t size, const char *prefix, size_t length) {
    return size >= length && memcmp(text, prefix, length) == 0;
}

static uint32_t unit_at(const unsigned char *bytes, bool big_endian) {
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static bool convert_utf16(Source *source, Heap *heap, Diags *diags) {
    const unsigned char *bytes = (const unsigned char *)source->file.data;
    size_t size = source->file.size;
    bool big_endian = bytes[0] == 0xFE;
    char *text = heap_zeroed(heap, size / 2 * 3 + FILE_PADDING, 1);
    source->text = text;
    source->size = 0;
    size_t at = 2;
    for (; at + 2 <= size; at += 2) {
        uint32_t point = unit_at(bytes + at, big_endian);
        uint32_t next = at + 4 <= size ? unit_at(bytes + at + 2, big_endian) : 0;
        if (utf16_is_high(point) && utf16_is_low(next)) {
            point = utf16_join(point, next);
            at += 2;
        } else if (utf16_is_high(point) || utf16_is_low(point)) {
            break;
        }
        source->size += utf8_encode(point, text + source->size);
    }
    if (at < size) {
        diag_add(diags, CODE_BAD_ENCODING, source_place(source, source->size), "invalid UTF-16");
        diag_hint(diags, "the file is damaged or cut short");
    }
    return at == size;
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

bool input_decode(Source *source, Heap *heap, Diags *diags) {
    static const char lfs[] = "version https://git-lfs.";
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
    bool utf16 = starts_with(data, size, "\xFF\xFE", 2) || starts_with(data, size, "\xFE\xFF", 2);
    if (utf16 && !convert_utf16(source, heap, diags)) {
        return false;
    }
    while (starts_with(source->text, source->size, "\xEF\xBB\xBF", 3)) {
        source->text += 3;
        source->size -= 3;
    }
    if (strspn(source->text, " \t\r\n") == source->size) {
        diag_add(diags, CODE_EMPTY_FILE, source_place(source, 0), "the file is empty");
        diag_hint(diags, "was a save or an export cut short?");
        return false;
    }
    if (starts_with(source->text, source->size, lfs, sizeof lfs - 1)) {
        diag_add(diags, CODE_LFS_POINTER, source_place(source, 0),
                 "this is a Git LFS pointer, not the file itself");
        diag_hint(diags, "run `git lfs pull`");
        return false;
    }
    return true;
}

bool input_report_conflict(const Source *source, size_t offset, Diags *diags) {
    static const char *const markers[] = {"<<<<<<<", "=======", ">>>>>>>", "|||||||"};
    const char *text = source->text;
    for (size_t at = offset; at < source->size; at++) {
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
