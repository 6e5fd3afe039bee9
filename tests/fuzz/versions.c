// The search for the files that a scene names, and the diff of two folders. The input is a scene in
// each format, in a folder of its own beside the samples.
#include <sys/stat.h>

#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const paths[] = {"new/yard.json", "new/Yard.unity", "new/yard.glb"};
    mkdir("new", 0777);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        fuzz_save(paths[i], data, size);
    }
    fuzz_run("diff Assets new -j1 --format markdown");
    fuzz_require(fuzz_run("diff new new -j1") != 1, "a folder does not differ from itself");
    return 0;
}
