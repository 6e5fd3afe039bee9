// The glTF and GLB reader, in edition 1 and then in a project of edition 2.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("input.gltf", data, size);
    fuzz_bake("input.gltf");
    fuzz_save("blender/input.gltf", data, size);
    fuzz_bake("blender/input.gltf");
    return 0;
}
