// A finished world as a blob.
#ifndef BAKE_EMIT_BLOB_H
#define BAKE_EMIT_BLOB_H

#include "baking/result.h"

typedef struct Blob {
    void *data; // aligned to 16 bytes
    size_t size;
    bake_blob view;       // open on `data`
    bake_entity *numbers; // each world entity's number in the blob, or NONE
} Blob;

// The blob's memory belongs to the workers' heap. False after a diagnostic.
bool blob_write(const BakeResult *result, bool with_names, const Workers *workers, Blob *blob);

#endif
