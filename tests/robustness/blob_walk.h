// For damaging blobs, and using those that still open. The fuzzer shares it.
#ifndef BAKE_TESTS_ROBUSTNESS_BLOB_WALK_H
#define BAKE_TESTS_ROBUSTNESS_BLOB_WALK_H

#include "bake/blob.h"

// Sets every checksum that the directory, however damaged, has room for.
void blob_mend_checksums(void *data, size_t size);
// Calls the whole reader, and dumps the blob. Null, or the promise of bake/blob.h that it broke.
const char *blob_walk(const bake_blob *blob);

#endif
