// The blob reader. Checksums are mended first, so that the checks behind them are what is tested.
#include <stdlib.h>
#include <string.h>

#include "fuzz/harness.h"
#include "robustness/blob_walk.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    void *copy = malloc(size + !size);
    memcpy(copy, data, size);
    blob_mend_checksums(copy, size);
    bake_blob blob;
    if (bake_blob_open(&blob, copy, size, NULL) == BAKE_BLOB_OK) {
        const char *broken = blob_walk(&blob);
        fuzz_require(!broken, broken);
        fuzz_save("input.bin", copy, size);
        fuzz_run("diff yard.json input.bin -j1 --format json");
        fuzz_run("diff input.bin yard.report.json -j1");
    }
    free(copy);
    return 0;
}
