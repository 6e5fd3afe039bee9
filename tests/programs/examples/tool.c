// Bakes a scene from a program, with any plugins that follow its name.
#include <bake/bake.h>
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: tool SCENE [PLUGIN]...\n", stderr);
        return BAKE_BAD_OPTIONS;
    }
    bake_options options = {.size = sizeof options, .plugins = (const char *const *)argv + 2};
    const bake_result *result = bake_file(argv[1], &options);
    fputs(result->messages, stderr);
    if (result->blob) {
        fwrite(result->blob, 1, result->blob_size, stdout);
    }
    int status = (int)result->status;
    bake_result_free(result);
    return status;
}
