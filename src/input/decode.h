// A file's bytes as text, however it was saved, with a diagnostic for each way that can fail.
#ifndef BAKE_INPUT_DECODE_H
#define BAKE_INPUT_DECODE_H

#include "diag/diag.h"

// Whether the text, which ends in a NUL, is what Git LFS leaves in place of a file.
bool is_lfs_pointer(const char *text);

// Where a text that ends in a NUL starts, past a UTF-8 byte-order mark if it has one.
const char *skip_byte_order_mark(const char *text);

// Whether the bytes start with a byte-order mark of UTF-16.
bool has_utf16_mark(const char *data, size_t size);

// Sets `text` from the file's bytes: drops a byte-order mark and converts UTF-16. False after a
// diagnostic, which an empty file and a Git LFS pointer also get. New memory comes from `heap`.
bool input_decode(Source *source, Heap *heap, Diags *diags);

// If a line at or after `offset` is a merge-conflict marker, reports it and returns true. Call it
// on a syntax error, of which the marker is then the real cause.
bool input_report_conflict(const Source *source, size_t offset, Diags *diags);

#endif
