// The Unity reader. The input is a scene, and may make instances of the sample prefab.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("Assets/Input.unity", data, size);
    fuzz_bake("Assets/Input.unity");
    return 0;
}
