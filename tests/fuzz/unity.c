// The Unity reader. The input is a scene, and may make instances of the sample prefab.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("Assets/Input.unity", data, size);
    fuzz_bake("Assets/Input.unity");
    fuzz_run("diff Assets/Yard.unity Assets/Input.unity -j1");
    fuzz_require(fuzz_run("diff Assets/Input.unity Assets/Input.unity -j1") != 1,
                 "a scene does not differ from itself");
    return 0;
}
