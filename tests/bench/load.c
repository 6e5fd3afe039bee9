// bench-load BLOB SCENE RUNS
//
// Times mapping a blob, verifying it and reading every LocalToWorld, in turn with cJSON parsing the
// scene that it came from. Prints the median seconds of each as JSON.
#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

#include "bake/blob.h"
#include "input/disk.h"
#include "os/os.h"

enum { MOST_RUNS = 99 };

static FileData read_or_exit(Heap *heap, const char *path) {
    FileData file;
    if (disk_read(heap, path, (ReadOptions){0}, &file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static float sum_matrices(const bake_blob *blob) {
    uint32_t type = bake_blob_find_type(blob, "LocalToWorld");
    bake_matrix sum = {{0}};
    for (uint32_t i = 0; i < blob->section_count; i++) {
        const bake_section *section = bake_blob_section(blob, i);
        for (uint64_t j = 0; j < section->tables.count; j++) {
            const bake_table *table = &bake_section_tables(section)[j];
            const bake_matrix *matrices = bake_table_column(section, table, type);
            for (uint32_t row = 0; matrices && row < table->row_count; row++) {
                for (size_t k = 0; k < 16; k++) {
                    sum.value[k] += matrices[row].value[k];
                }
            }
        }
    }
    float total = 0;
    for (size_t k = 0; k < 16; k++) {
        total += sum.value[k];
    }
    return total;
}

static double time_blob(Heap *parent, const char *path, float *sum) {
    Heap *heap = heap_create(parent);
    double start = os_seconds();
    FileData file = read_or_exit(heap, path);
    bake_blob blob;
    if (bake_blob_open(&blob, file.data, file.size, NULL) != BAKE_BLOB_OK) {
        fprintf(stderr, "%s does not open\n", path);
        exit(EXIT_FAILURE);
    }
    *sum = sum_matrices(&blob);
    double seconds = os_seconds() - start;
    heap_destroy(heap);
    return seconds;
}

static double time_cjson(Heap *parent, const char *path) {
    Heap *heap = heap_create(parent);
    double start = os_seconds();
    FileData file = read_or_exit(heap, path);
    cJSON *scene = cJSON_ParseWithLength(file.data, file.size);
    double seconds = os_seconds() - start;
    if (!scene) {
        fprintf(stderr, "%s does not parse\n", path);
        exit(EXIT_FAILURE);
    }
    cJSON_Delete(scene);
    heap_destroy(heap);
    return seconds;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_size);
    return values[count / 2];
}

int main(int argument_count, char **arguments) {
    size_t runs = argument_count == 4 ? strtoul(arguments[3], NULL, 10) : 0;
    if (runs < 1 || runs > MOST_RUNS) {
        fputs("usage: bench-load BLOB SCENE RUNS\n", stderr);
        return EXIT_FAILURE;
    }
    Heap *heap = heap_create(NULL);
    double blob[MOST_RUNS];
    double cjson[MOST_RUNS];
    float sum = 0;
    time_blob(heap, arguments[1], &sum); // brings it into the page cache, as the scene is
    for (size_t i = 0; i < runs; i++) {
        cjson[i] = time_cjson(heap, arguments[2]);
        blob[i] = time_blob(heap, arguments[1], &sum);
    }
    printf("{\"blob\": %g, \"cjson\": %g, \"sum\": %g}\n", median(blob, runs), median(cjson, runs),
           sum);
    heap_destroy(heap);
    return EXIT_SUCCESS;
}
