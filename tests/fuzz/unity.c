// The Unity reader. The input is a scene, and may make instances of the sample prefab.
#include <string.h>

#include "fuzz/harness.h"
#include "unity/same_yaml.h"

// An object's body is what lies between two lines that start with `---`.
static void compare_scanner(const char *text, const char *end) {
    while (text < end) {
        const char *header = memmem(text, (size_t)(end - text), "\n---", 4);
        const char *body_end = header ? header + 1 : end;
        fuzz_require(scan_beside_libyaml(text, (size_t)(body_end - text)) != SCAN_DIFFERS,
                     "the scanner reads what libyaml does");
        const char *header_end = memchr(body_end, '\n', (size_t)(end - body_end));
        text = header_end ? header_end + 1 : end;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    compare_scanner((const char *)data, (const char *)data + size);
    fuzz_save("Assets/Input.unity", data, size);
    fuzz_bake("Assets/Input.unity");
    fuzz_run("diff Assets/Yard.unity Assets/Input.unity -j1");
    fuzz_require(fuzz_run("diff Assets/Input.unity Assets/Input.unity -j1") != 1,
                 "a scene does not differ from itself");
    return 0;
}
