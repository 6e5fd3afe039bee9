// The replay reader, and the simulation that it drives.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("input.json", data, size);
    fuzz_run("simulate harbour.json input.json -j1 --ticks 125 --trace /dev/null --dump /dev/null");
    return 0;
}
