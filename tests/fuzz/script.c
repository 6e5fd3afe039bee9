// A .lua file, whose function a baker calls.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("scripted.lua", data, size);
    fuzz_bake("scripted.json");
    return 0;
}
