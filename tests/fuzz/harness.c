#include "fuzz/harness.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "input/disk.h"

int bake_main(int argument_count, char **arguments);
void __sanitizer_report_error_summary(const char *summary);

// Nothing here has to outlast a power cut.
int __wrap_fsync(int descriptor) {
    (void)descriptor;
    return 0;
}

void fuzz_require(bool kept, const char *promise) {
    if (!kept) {
        __sanitizer_report_error_summary(promise); // standard error is closed
        abort();
    }
}

void fuzz_save(const char *path, const void *data, size_t size) {
    unlink(path);
    FILE *file = fopen(path, "wb");
    fuzz_require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0,
                 "the input can be saved");
}

int fuzz_run(const char *words) {
    char line[256];
    char *arguments[32] = {0};
    char *rest = NULL;
    int count = 0;
    snprintf(line, sizeof line, "bake %s", words);
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        arguments[count++] = word;
    }
    optind = 0;
    int status = bake_main(count, arguments);
    fuzz_require(status == 0 || status == 1 || status == 3, "content is never a usage error");
    return status;
}

static bool files_equal(const char *a, const char *b) {
    Heap *heap = heap_create(NULL);
    FileData first;
    FileData second;
    bool equal = disk_read(heap, a, (ReadOptions){0}, &first) == 0 &&
                 disk_read(heap, b, (ReadOptions){0}, &second) == 0 && first.size == second.size &&
                 memcmp(first.data, second.data, first.size) == 0;
    heap_destroy(heap);
    return equal;
}

void fuzz_bake(const char *path) {
    char words[128];
    snprintf(words, sizeof words, "%s -j1 -o out.bin", path);
    if (fuzz_run(words) != 0) {
        return;
    }
    fuzz_require(fuzz_run("inspect out.bin --format json") == 0, "a new blob opens");
    // The import goes beside the original, so that it has the same project and neighbours.
    snprintf(words, sizeof words, "import %s -j1 -o %s.json", path, path);
    fuzz_require(fuzz_run(words) == 0, "what bakes can be imported");
    snprintf(words, sizeof words, "%s.json -j1 -o again.bin --no-report", path);
    fuzz_require(fuzz_run(words) == 0, "an import bakes");
    fuzz_require(files_equal("out.bin", "again.bin"), "an import gives the same blob");
}
