#include "unity/files.h"

#include <inttypes.h>

#include "base/hash.h"

const char *guid(const char *name) {
    return format("%016" PRIx64 "%016" PRIx64, hash_text(name, 1), hash_text(name, 2));
}

void meta(const char *name, const char *rest) {
    write_file(format("Assets/%s.meta", name),
               format("fileFormatVersion: 2\nguid: %s\n%s", guid(name), rest));
}

const char *join_all(const char *const *texts) {
    const char *all = "";
    for (; *texts; texts++) {
        all = format("%s%s", all, *texts);
    }
    return all;
}

void write_asset(const char *name, const char *const *objects) {
    write_file(format("Assets/%s", name), join(HEADER, join_all(objects)));
    meta(name, "");
}

const char *component(int class_id, int64_t id, int64_t owner, const char *type, const char *more) {
    return format("--- !u!%d &%" PRId64 "\n%s:\n  m_GameObject: {fileID: %" PRId64 "}\n%s",
                  class_id, id, type, owner, more);
}

const char *object(int64_t id, const char *name, int64_t father, const char *more) {
    bool is_rect = strstr(more, "m_AnchorMin") != NULL;
    return join(format("--- !u!1 &%" PRId64 "\nGameObject:\n  m_Name: %s\n", id, name),
                component(is_rect ? 224 : 4, id + 1, id, is_rect ? "RectTransform" : "Transform",
                          format("  m_Father: {fileID: %" PRId64 "}\n%s", father, more)));
}

const char *link_to(int64_t id, const char *asset_name) {
    return format("{fileID: %" PRId64 ", guid: %s,\n        type: 3}", id, guid(asset_name));
}

const char *script(int64_t id, int64_t owner, const char *name, const char *fields) {
    const char *file = format("%s.cs", name);
    meta(file, "");
    return component(114, id, owner, "MonoBehaviour",
                     format("  m_Script: %s\n  m_Name: \n%s", link_to(11500000, file), fields));
}

const char *instance(int64_t id, const char *of, int64_t parent, const char *overrides,
                     const char *more) {
    return format("--- !u!1001 &%" PRId64 "\nPrefabInstance:\n  m_Modification:\n"
                  "    m_TransformParent: {fileID: %" PRId64 "}\n    m_Modifications:%s\n%s%s"
                  "  m_SourcePrefab: %s\n",
                  id, parent, *overrides ? "" : " []", overrides, more, link_to(100100000, of));
}

static const char * override(int64_t target, const char *path, const char *value,
                             const char *link) {
    return format("    - target: {fileID: %" PRId64 "}\n      propertyPath: %s\n      value: %s\n"
                  "      objectReference: %s\n",
                  target, path, value, link);
}

const char *set(int64_t target, const char *path, const char *value) {
    return override(target, path, value, "{fileID: 0}");
}

const char *set_link(int64_t target, const char *path, const char *link) {
    return override(target, path, "", link);
}

const char *stripped(int class_id, int64_t id, int64_t original, int64_t instance_id) {
    return format("--- !u!%d &%" PRId64 " stripped\n%s:\n  m_CorrespondingSourceObject: {fileID: "
                  "%" PRId64 "}\n  m_PrefabInstance: {fileID: %" PRId64 "}\n",
                  class_id, id, class_id == 1 ? "GameObject" : "Transform", original, instance_id);
}

cJSON *import_level(void) {
    run_ok("bake import Assets/Level.unity -o level.json && bake level.json -o imported.bin && "
           "bake Assets/Level.unity -o direct.bin");
    ck_assert(files_equal("imported.bin", "direct.bin"));
    return parse_json(read_file("level.json", NULL));
}

static const char *outline_list(const cJSON *objects) {
    const char *text = "";
    for (const cJSON *item = objects->child; item; item = item->next) {
        const cJSON *children = json_at(item, "children");
        text = format("%s%s%s%s", text, *text ? " " : "", json_at(item, "name")->valuestring,
                      children ? format("(%s)", outline_list(children)) : "");
    }
    return text;
}

const char *outline(const cJSON *scene) {
    return outline_list(json_at(scene, "objects"));
}

const char *level_log(int status) {
    Result result = run("bake Assets/Level.unity -o level.bin");
    ck_assert_msg(result.status == status, "exit %d: %.2000s", result.status, result.err);
    return result.err;
}

const char *outcomes_of(const char *scene, const char *options) {
    run_ok("bake %s -o level.bin %s && bake import %s -o imported.json %s && "
           "bake imported.json -o imported.bin %s",
           scene, options, scene, options, options);
    ck_assert(files_equal("imported.bin", "level.bin"));
    const char *text = "";
    const cJSON *objects = json_at(parse_json(read_file("level.report.json", NULL)), "objects");
    for (const cJSON *item = objects->child; item; item = item->next) {
        text = format("%s%s%s:%s", text, *text ? " " : "", json_at(item, "path")->valuestring,
                      json_at(item, "outcome")->valuestring);
    }
    return text;
}

cJSON *components_of(const char *path) {
    const cJSON *dump = parse_json(run_ok("bake inspect level.bin --format json").out);
    const cJSON *entity = find_by_path(json_at(dump, "entities"), path);
    ck_assert_msg(entity != NULL, "%s is not in the blob", path);
    return json_at(entity, "components");
}
