// The reader of a glTF file's triangles, and the contacts that they give.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("floor.gltf", data, size);
    fuzz_run("simulate floor.json -j1 --ticks 5");
    return 0;
}
