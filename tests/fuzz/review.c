// The readers of reports and of baselines. Each input goes to both.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("input.json", data, size);
    fuzz_run("diff yard.report.json input.json -j1 --format markdown");
    fuzz_run("diff input.json yard.report.json -j1");
    fuzz_run("check yard.json -j1 --baseline input.json --format sarif");
    return 0;
}
