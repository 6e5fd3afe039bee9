// Small Unity files, put together from their objects, and what importing them gives.
#ifndef BAKE_TESTS_UNITY_FILES_H
#define BAKE_TESTS_UNITY_FILES_H

#include "support/support.h"

#define HEADER "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
#define MODEL_OBJECT 919132149155446097
#define MODEL_TRANSFORM (-8679921383154817045)

// The GUID that an asset of this name has.
const char *guid(const char *name);
// Writes Assets/NAME.meta, with `rest` after its guid line.
void meta(const char *name, const char *rest);

// Writes Assets/NAME and its .meta.
#define asset(name, ...) write_asset(name, (const char *[]){__VA_ARGS__, NULL})
void write_asset(const char *name, const char *const *objects);
#define join(...) join_all((const char *[]){__VA_ARGS__, NULL})
const char *join_all(const char *const *texts);

// A GameObject, and its Transform at `id + 1`. `more` is further lines of the Transform.
const char *object(int64_t id, const char *name, int64_t father, const char *more);
const char *component(int class_id, int64_t id, int64_t owner, const char *type, const char *more);
// It also writes the script's .meta.
const char *script(int64_t id, int64_t owner, const char *name, const char *fields);
// `overrides` are made by the two functions below; `more` is further lines of m_Modification.
const char *instance(int64_t id, const char *of, int64_t parent, const char *overrides,
                     const char *more);
const char *set(int64_t target, const char *path, const char *value);
const char *set_link(int64_t target, const char *path, const char *link);
const char *stripped(int class_id, int64_t id, int64_t original, int64_t instance_id);
const char *link_to(int64_t id, const char *asset_name);

// Assets/Level.unity as a scene. Baking that must give the same blob as baking the original.
cJSON *import_level(void);
// The names of a scene's objects, as "Ship(Mast Sail) Rock".
const char *outline(const cJSON *scene);
// What baking Assets/Level.unity prints. It must exit with `status`.
const char *level_log(int status);

// Bakes to level.bin, and gives each object's outcome, as "Ship:root Ship/Mast:child". The scene
// that `bake import` makes of it must give the same blob. `options` go to each command.
const char *outcomes_of(const char *scene, const char *options);
// The components of one entity of level.bin.
cJSON *components_of(const char *path);

#define assert_json(json, steps, expected) ck_assert_str_eq(json_text(json, steps), expected)

#endif
