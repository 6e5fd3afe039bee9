// What the checks of the different parts share.
#ifndef BAKE_BLOB_VERIFY_H
#define BAKE_BLOB_VERIFY_H

#include "format.h"

// One part under inspection.
typedef struct Verifier {
    const bake_blob *blob;
    const char *part;
    uint64_t part_offset, part_size;
    bake_blob_error *error;
} Verifier;

// Records a fault at `where`, which is in the part, unless `holds`.
static inline bool verify(const Verifier *verifier, bool holds, const void *where,
                          const char *message) {
    if (!holds) {
        verifier->error->message = message;
        verifier->error->offset =
            verifier->part_offset + (uint64_t)((const char *)where - verifier->part);
    }
    return holds;
}

static inline bool verify_range(const Verifier *verifier, const void *where, uint64_t offset,
                                uint64_t count, uint64_t record_size) {
    uint64_t size = verifier->part_size;
    return verify(verifier, offset % BLOB_ALIGNMENT == 0, where,
                  "an offset is not a multiple of 64") &&
           verify(verifier, offset <= size && count <= (size - offset) / record_size, where,
                  "an offset or a count reaches outside its part");
}

static inline bool verify_span(const Verifier *verifier, const bake_span *span,
                               uint64_t record_size) {
    return verify_range(verifier, span, span->offset, span->count, record_size);
}

// NUL-terminated strings back to back: any offset below the count is then safe to read.
static inline bool verify_text(const Verifier *verifier, const bake_span *text) {
    return verify_span(verifier, text, 1) &&
           verify(verifier,
                  text->count == 0 || verifier->part[text->offset + text->count - 1] == '\0', text,
                  "a text has no end");
}

bool blob_verify_types(const Verifier *verifier);
bool blob_verify_section(const Verifier *verifier, const bake_part *entry);
bool blob_verify_values(const Verifier *verifier);
bool blob_verify_names(const Verifier *verifier);

#endif
