// What `bake check` reads of a Unity project beside its scenes: the manifest, a package's own, and
// a .meta file.
#include <sys/stat.h>

#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    mkdir("Carts", 0777);
    fuzz_save("Packages/manifest.json", data, size);
    fuzz_save("Carts/package.json", data, size);
    fuzz_save("Assets/Load.cs.meta", data, size);
    fuzz_save("Assets/Yard.unity.meta", data, size);
    fuzz_run("check Assets -j1 --edition 2 --format sarif");
    return 0;
}
