// What the fuzz targets share. Each runs the real commands, in this process, in a folder that holds
// a copy of testdata/samples.
#ifndef BAKE_TESTS_FUZZ_HARNESS_H
#define BAKE_TESTS_FUZZ_HARNESS_H

#include "base/common.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_save(const char *path, const void *data, size_t size);
// Runs `bake` with these words, which spaces divide. It must exit with 0 or 1, or, as when a file
// that the input names cannot be read, with 3.
int fuzz_run(const char *words);
// Stops the fuzzer unless the promise is kept.
void fuzz_require(bool kept, const char *promise);
// Bakes a file of any format, and checks everything that follows from its success.
void fuzz_bake(const char *path);

#endif
