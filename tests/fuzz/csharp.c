// A script, from which `bake import --bakers` must draft definitions that can be read back.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("code/Lift.cs", data, size);
    fuzz_require(fuzz_run("import --bakers code -j1 -o draft.json") == 0, "any C# gives a draft");
    fuzz_require(fuzz_run("header draft.json -j1 --edition 2 -o draft.h") == 0,
                 "a draft has no errors");
    return 0;
}
