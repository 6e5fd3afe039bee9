// The scene reader, and every step of a bake after it.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("input.json", data, size);
    fuzz_bake("input.json");
    return 0;
}
