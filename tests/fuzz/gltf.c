// The glTF and GLB reader.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("input.gltf", data, size);
    fuzz_bake("input.gltf");
    return 0;
}
