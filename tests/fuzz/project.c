// The project file with its targets, and a model that is read as an asset.
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char plain_project[] =
        "{\"format\": \"bake-project\", \"edition\": 2, \"assets\": \"art\"}";
    static const char shows_model[] =
        "{\"objects\": [{\"components\": {\"MeshRenderer\": {\"mesh\": \"input.glb\"},"
        " \"MeshCollider\": {\"mesh\": \"input.glb#/meshes/0\"}}}]}";
    fuzz_save("project/bake.json", data, size);
    fuzz_bake("project/level.json");
    fuzz_run("check project/level.json -j1");
    fuzz_save("project/bake.json", plain_project, sizeof plain_project - 1);
    fuzz_save("project/model.json", shows_model, sizeof shows_model - 1);
    fuzz_save("project/art/input.glb", data, size);
    fuzz_bake("project/model.json");
    return 0;
}
