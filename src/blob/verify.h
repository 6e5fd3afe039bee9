// Checking the parts of an untrusted blob. Each function here returns false at the first fault, and
// leaves its message and its offset in the verifier's `error`.
#ifndef BAKE_BLOB_VERIFY_H
#define BAKE_BLOB_VERIFY_H

#include "format.h"

// The part that is being checked.
typedef struct PartVerifier {
    const bake_blob *blob;
    const char *part;     // its bytes
    uint64_t part_offset; // in the file
    uint64_t part_size;
    bake_blob_error *error;
} PartVerifier;

// Records a fault at `where`, which is in the part, unless `holds`.
static inline bool verify_that(const PartVerifier *verifier, bool holds, const void *where,
                               const char *message) {
    if (!holds) {
        verifier->error->message = message;
        verifier->error->offset =
            verifier->part_offset + (uint64_t)((const char *)where - verifier->part);
    }
    return holds;
}

// Checks that `count` records at `offset` are aligned and inside the part. A fault is put at
// `where`.
static inline bool verify_range(const PartVerifier *verifier, const void *where, uint64_t offset,
                                uint64_t count, uint64_t record_size) {
    uint64_t size = verifier->part_size;
    return verify_that(verifier, offset % BLOB_ALIGNMENT == 0, where,
                       "an offset is not a multiple of 64") &&
           verify_that(verifier, offset <= size && count <= (size - offset) / record_size, where,
                       "an offset or a count reaches outside its part");
}

static inline bool verify_span(const PartVerifier *verifier, const bake_span *span,
                               uint64_t record_size) {
    return verify_range(verifier, span, span->offset, span->count, record_size);
}

// Checks a span of NUL-terminated strings. Once its last byte is known to be a NUL, a string at any
// offset in the span is safe to read.
static inline bool verify_text(const PartVerifier *verifier, const bake_span *text) {
    return verify_span(verifier, text, 1) &&
           verify_that(verifier,
                       text->count == 0 || verifier->part[text->offset + text->count - 1] == '\0',
                       text, "a text has no end");
}

// The types come first, since the other checks read them.
bool blob_verify_types(const PartVerifier *verifier);
// A section's tables and indexes. `entry` is the section's entry in the directory.
bool blob_verify_section(const PartVerifier *verifier, const bake_part *entry);
// The values in a section's columns. The section must have passed blob_verify_section.
bool blob_verify_values(const PartVerifier *verifier);
bool blob_verify_names(const PartVerifier *verifier);
bool blob_verify_assets(const PartVerifier *verifier);

#endif
