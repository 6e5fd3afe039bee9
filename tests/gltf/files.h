// What the glTF suites share.
#ifndef BAKE_TESTS_GLTF_FILES_H
#define BAKE_TESTS_GLTF_FILES_H

#include "support/support.h"

static inline void write_gltf(const char *members) {
    write_json("model.gltf", format("{'asset':{'version':'2.0'},%s}", members));
}

// The objects that it imports as, which must bake to the same blob as it does.
static inline cJSON *import_file(const char *file_and_options) {
    run_ok("bake %s -o direct.bin && bake import %s -o scene.json && bake scene.json",
           file_and_options, file_and_options);
    ck_assert(files_equal("direct.bin", "scene.bin"));
    return json_at(parse_json(read_file("scene.json", NULL)), "objects");
}

static inline cJSON *import(const char *members) {
    write_gltf(members);
    return import_file("model.gltf");
}

// Copies a file of testdata/gltf.
static inline void copy_case(const char *name) {
    run_ok("cp \"$PROJECT/testdata/gltf/%s\" .", name);
}

// Puts the test's folder in edition 2, with these further members in its project file.
static inline void write_project(const char *members) {
    write_json("bake.json", format("{'format':'bake-project','edition':2,%s}", members));
}

// The entities that the file bakes to, as does its import.
static inline cJSON *bake_entities(const char *file_and_options) {
    import_file(file_and_options);
    return json_at(parse_json(run_ok("bake inspect direct.bin --format json").out), "entities");
}

// A part of one of those, such as "Light/range".
static inline const char *component_of(const cJSON *entities, const char *path, const char *steps) {
    const cJSON *entity = find_by_path(entities, path);
    return entity ? json_text(entity, format("components/%s", steps)) : "no entity";
}

#endif
