// The reader of recordings, and the verifier that it drives.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_save("input.jsonl", data, size);
    fuzz_run(
        "simulate harbour.json yard.replay.json --verify input.jsonl -j1 --ticks 125 --dump /dev/null");
    return 0;
}
