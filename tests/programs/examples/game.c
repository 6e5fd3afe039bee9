// Loads a blob and follows its routes. `bake header` makes components.h.
#include <stdio.h>
#include <stdlib.h>

#include "components.h"

static _Alignas(64) char memory[1 << 20]; // a larger game would map the file

static void follow(const bake_section *section, const Route *route, const char *name) {
    size_t count = 0;
    const float *points = bake_section_list(section, route->points, &count);
    for (const float *at = points; count--; at += 3) {
        printf("%s goes to %g %g %g at %g m/s\n", name, at[0], at[1], at[2], route->speed);
    }
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    size_t size = file ? fread(memory, 1, sizeof memory, file) : 0;
    bake_blob blob;
    bake_blob_error error;
    bool opened = bake_blob_open(&blob, memory, size, &error) == BAKE_BLOB_OK;
    const char *fault = opened ? check_layouts(&blob) : error.message;
    if (!file || fclose(file) != 0 || fault) {
        fprintf(stderr, "game: %s\n", file && fault ? fault : "give me a blob that I can read");
        return EXIT_FAILURE;
    }
    uint32_t type = bake_blob_find_type(&blob, Route_NAME);
    const bake_section *section = bake_blob_section(&blob, 0);
    for (size_t i = 0; i < section->tables.count; i++) {
        const bake_table *table = &bake_section_tables(section)[i];
        const Route *routes = bake_table_column(section, table, type);
        for (uint32_t row = 0; routes && row < table->row_count; row++) {
            char name[256];
            bake_blob_path(&blob, bake_table_entities(section, table)[row], name, sizeof name);
            follow(section, &routes[row], name);
        }
    }
    return EXIT_SUCCESS;
}
