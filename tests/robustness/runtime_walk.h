// Makes every call of bake/runtime.h on all of a blob, for the sweeps and the fuzzer.
#ifndef BAKE_TESTS_RUNTIME_WALK_H
#define BAKE_TESTS_RUNTIME_WALK_H

#include "bake/blob.h"

// Null, or the first promise that the runtime broke. `head` is the same blob, opened as a head.
const char *runtime_walk(const bake_blob *blob, const bake_blob *head);

#endif
