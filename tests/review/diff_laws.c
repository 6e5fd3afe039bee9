// Random single edits to random scenes, held to the two rules of bake-diff(1). Whether an edit is
// baked is found by baking both scenes and comparing the bytes.
#include <stdlib.h>

#include "support/support.h"

enum { OBJECTS = 9 };

static const char definitions[] =
    "{'types': {"
    " 'Part': {'fields': {'size': 'f32'}},"
    " 'Hp': {'usage': [], 'fields': {'max': 'f32', 'count': 'u32', 'mode': {'enum': ['walk', 'run']},"
    "        'aim': 'entity', 'tags': 'string[]', 'spot': 'vec3', 'part': 'Part'}},"
    " 'Gun': {'fields': {'ammo': 'i32'}}, 'Marked': {},"
    " 'Hint': {'usage': [], 'bakingOnly': true, 'fields': {'weight': 'f32'}}},"
    "'bakers': ["
    " {'name': 'gun', 'authoring': 'Armed', 'when': {'level': {'>': 0}}, 'usage': ['None'],"
    "  'add': {'Gun': {'ammo': {'from': 'ammo'}}}},"
    " {'name': 'manual', 'authoring': 'Placed', 'usage': ['ManualOverride'],"
    "  'add': {'LocalTransform': {'position': {'from': 'at'}}}}],"
    "'prefabs': {'Crate': {'usage': 1, 'children': [{'name': 'Lid', 'usage': 1, 'position': [0, 1, 0]}]}},"
    "'objects': ["
    " {'name': 'Target', 'id': 'target', 'usage': 1}, {'name': 'Decoy', 'id': 'decoy', 'usage': 1},"
    " {'name': 'Box', 'prefab': 'Crate'}, {'name': 'Keeper', 'components': {'Hp': {'aim': 'Target'}}}]}";

static const char components[] =
    "{'Hp': {'max': 5, 'mode': 'walk', 'aim': 'Target', 'tags': ['a'], 'spot': [1, 2, 3], 'part': {'size': 1}},"
    " 'Armed': {'level': 1, 'ammo': 3, 'label': 'x'}, 'Hint': {'weight': 1}, 'Notes': {'rank': 1},"
    " 'LinkedEntityGroup': {}}";

typedef struct Edit {
    uint64_t *seed;
    cJSON *scene;
    cJSON *object, *siblings; // the one to edit, which has all of `components`, and its list
    const char *name;         // of that object
} Edit;

static cJSON *json(const char *text) {
    cJSON *parsed = cJSON_Parse(replace_all(format("%s", text), '\'', '"'));
    ck_assert_ptr_nonnull(parsed);
    return parsed;
}

// Sets the member at the end of `steps`, or removes it if `value` is null.
static void put(cJSON *root, const char *steps, const char *value) {
    const char *slash = strrchr(steps, '/');
    cJSON *holder = slash ? json_at(root, format("%.*s", (int)(slash - steps), steps)) : root;
    const char *key = slash ? slash + 1 : steps;
    ck_assert_ptr_nonnull(holder);
    cJSON_DeleteItemFromObjectCaseSensitive(holder, key);
    if (value) {
        cJSON_AddItemToObject(holder, key, json(value));
    }
}

static const char *random_vector(uint64_t *seed, double least, double most) {
    double parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = random_between(seed, least, most);
    }
    return format("[%.2f, %.2f, %.2f]", parts[0], parts[1], parts[2]);
}

static cJSON *random_object(uint64_t *seed, int number) {
    static const int usages[] = {-1, -1, -1, 0, 1, 1, 2, 2, 3, 4, 6, 10};
    static const char *const scales[] = {"1", "1", "1", "2", "0.01", "[1, 2, 3]", "[-1, 1, 1]"};
    cJSON *object = json(format("{'name': 'Thing%d', 'children': []}", number));
    int usage = usages[random_below(seed, COUNT_OF(usages))];
    put(object, "usage", usage < 0 ? NULL : format("%d", usage));
    put(object, "id", random_below(seed, 3) ? NULL : format("'id%d'", number));
    put(object, "position", random_vector(seed, -100, 100));
    put(object, "euler", random_below(seed, 2) ? NULL : random_vector(seed, -180, 180));
    put(object, "scale", scales[random_below(seed, COUNT_OF(scales))]);
    put(object, "static", random_below(seed, 8) ? NULL : "true");
    put(object, "components", random_below(seed, 16) ? "{}" : "{'BakingOnly': {}}");
    return object;
}

static Edit random_scene(uint64_t *seed, bool with_components) {
    Edit edit = {.seed = seed, .scene = json(definitions)};
    cJSON *objects[OBJECTS];
    uint32_t chosen = random_below(seed, OBJECTS);
    put(edit.scene, "rules", random_below(seed, 3) ? "'documented'" : "'unity'");
    for (uint32_t i = 0; i < OBJECTS; i++) {
        uint32_t parent = random_below(seed, i + 1);
        cJSON *siblings =
            parent == i ? json_at(edit.scene, "objects") : json_at(objects[parent], "children");
        cJSON_AddItemToArray(siblings, objects[i] = random_object(seed, (int)i));
        edit.siblings = i == chosen ? siblings : edit.siblings;
    }
    edit.object = objects[chosen];
    edit.name = format("Thing%u", chosen);
    if (with_components) {
        put(edit.object, "components", components);
    }
    return edit;
}

// ---- Edits that a table cannot give. Each returns what the diff must name, or null for spelling.

static const char *move(Edit *edit) {
    put(edit->object, "position", random_vector(edit->seed, 101, 200));
    return edit->name;
}

static const char *turn(Edit *edit) {
    put(edit->object, "euler", random_vector(edit->seed, 1, 179));
    return edit->name;
}

static const char *add(Edit *edit) {
    cJSON_AddItemToArray(json_at(edit->object, "children"), random_object(edit->seed, OBJECTS));
    return "Thing9";
}

static const char *take_out(Edit *edit) {
    cJSON_Delete(cJSON_DetachItemViaPointer(edit->siblings, edit->object));
    return edit->name;
}

static const char *reparent(Edit *edit) {
    put(edit->scene, "objects/1/children", "[]");
    cJSON_AddItemToArray(json_at(edit->scene, "objects/1/children"),
                         cJSON_DetachItemViaPointer(edit->siblings, edit->object));
    return edit->name;
}

static const char *toggle_static(Edit *edit) {
    put(edit->object, "static", json_at(edit->object, "static") ? NULL : "true");
    return edit->name;
}

static const char *swap_targets(Edit *edit) {
    put(edit->scene, "objects/0/name", "'Decoy'");
    put(edit->scene, "objects/1/name", "'Target'");
    return "Keeper: Hp.aim";
}

static const char *switch_rules(Edit *edit) {
    bool is_unity = strcmp(json_text(edit->scene, "rules"), "'unity'") == 0;
    put(edit->scene, "rules", is_unity ? "'documented'" : "'unity'");
    return "Rules";
}

static void reverse_items(cJSON *holder) {
    for (int i = cJSON_GetArraySize(holder) - 1; i-- > 0;) {
        cJSON_AddItemToArray(holder, cJSON_DetachItemFromArray(holder, i));
    }
}

static const char *reverse_keys(Edit *edit) {
    reverse_items(json_at(edit->object, "components/Hp"));
    reverse_items(json_at(edit->object, "components"));
    reverse_items(edit->object);
    reverse_items(edit->scene);
    return NULL;
}

static const char *reverse_siblings(Edit *edit) {
    reverse_items(edit->siblings);
    reverse_items(json_at(edit->object, "children"));
    return NULL;
}

static void drop_ids(cJSON *object) {
    put(object, "id", NULL);
    for (cJSON *child = json_at(object, "children")->child; child; child = child->next) {
        drop_ids(child);
    }
}

// An id would become local to the instance, and that does change the blob.
static void prepare_for_prefab(Edit *edit) {
    drop_ids(edit->object);
}

static const char *move_into_prefab(Edit *edit) {
    cJSON_AddItemToObject(json_at(edit->scene, "prefabs"), "Moved",
                          cJSON_Duplicate(edit->object, true));
    cJSON_ReplaceItemViaPointer(edit->siblings, edit->object, json("{'prefab': 'Moved'}"));
    return NULL;
}

static void make_manual(Edit *edit) {
    put(edit->object, "components/Placed", "{'at': [1, 2, 3]}");
}

static void place_at_one(Edit *edit) {
    put(edit->object, "position", "[1, 1, 1]");
}

// What sets one kind of edit apart.
enum {
    BARE = 1,           // the object has no components, so that it may be stripped
    WHOLE_SCENE = 2,    // `steps` start at the scene, and not at the object
    REORDERS = 4,       // the blobs differ, and that is no difference
    BELOW_ROUNDING = 8, // a report cannot show it, and it is mere spelling unless it is baked
};

#define OBJECT_NAME ""

static const struct {
    const char *(*make)(Edit *edit); // or else it puts `value` at `steps`
    const char *steps, *value, *named;
    unsigned traits;
    void (*prepare)(Edit *edit); // the old scene
} kinds[] = {
    {.make = move},
    {.make = move, .traits = BARE},
    {.make = turn},
    {.make = turn, .traits = BARE},
    {.make = add, .traits = BARE},
    {.make = take_out},
    {.make = take_out, .traits = BARE},
    {.make = reparent},
    {.make = reparent, .traits = BARE},
    {.make = toggle_static},
    {.make = toggle_static, .traits = BARE},
    {.make = swap_targets},
    {.make = switch_rules},
    {.steps = "position", "[1.000001, 1, 1]", OBJECT_NAME, BELOW_ROUNDING | BARE, place_at_one},
    {.steps = "scale", "[4, 5, 6]", OBJECT_NAME, BARE},
    {.steps = "scale", "3", OBJECT_NAME},
    {.steps = "name", "'Renamed'", "Renamed"},
    {.steps = "name", "'Renamed'", "Renamed", BARE},
    {.steps = "id", "'another'", "another", BARE},
    {.steps = "usage", "['Dynamic', 'Renderable', 'WorldSpace']", OBJECT_NAME, BARE},
    {.steps = "usage", "['NonUniformScale']", OBJECT_NAME},
    {.steps = "active", "false", OBJECT_NAME},
    {.steps = "active", "false", OBJECT_NAME, BARE},
    {.steps = "components/Hp/max", "5.5", "Hp.max"},
    {.steps = "components/Hp/mode", "'run'", "Hp.mode"},
    {.steps = "components/Hp/aim", "'Decoy'", "Hp.aim"},
    {.steps = "components/Hp/tags", "['a', 'b']", "Hp.tags"},
    {.steps = "components/Hp/spot", "[1, 2, 4]", "Hp.spot"},
    {.steps = "components/Hp/part/size", "2", "Hp.part.size"},
    {.steps = "components/Hp/count", "7", "Hp.count"},
    {.steps = "components/Hp/unknown", "1", "Hp.unknown"},
    {.steps = "components/Hp", NULL, "Hp removed"},
    {.steps = "components/Light", "{}", "Light added"},
    {.steps = "components/Armed/ammo", "4", ".ammo"},
    {.steps = "components/Armed/level", "2", "Armed.level"},
    {.steps = "components/Armed/label", "'y'", "Armed.label"},
    {.steps = "components/Hint/weight", "2", "Hint.weight"},
    {.steps = "components/Notes/rank", "2", "Notes.rank"},
    {.steps = "components/Notes", NULL, "Notes removed"},
    {.steps = "components/Placed/at", "[1, 2, 9]", "[1, 2, 9]", 0, make_manual},
    {.steps = "objects/2/section", "3", "Box", WHOLE_SCENE},
    {.steps = "objects/2/overrides", "{'Lid': {'position': [0, 2, 0]}}", "Box/Lid", WHOLE_SCENE},
    {.steps = "prefabs/Crate/children/0/euler", "[0, 10, 0]", "Box/Lid", WHOLE_SCENE},
    {.steps = "types/Hp/fields/count", "'u16'", "Type Hp", WHOLE_SCENE},
    {.steps = "types/Hp/fields/mode/enum", "['run', 'walk']", "Type Hp", WHOLE_SCENE},
    {.steps = "types/Hp/fields/extra", "'bool'", "Type Hp", WHOLE_SCENE},
    {.steps = "types/Part/fields/size", "'f64'", "Type Part", WHOLE_SCENE},
    {.steps = "edition", "2", "Edition", WHOLE_SCENE},
    {.steps = "streaming", "{'cell': 50}", "section", WHOLE_SCENE},
    {.steps = "prefabs/Crate/export", "true", "@Crate", WHOLE_SCENE},
    {.steps = "checks", "{'poseTolerance': 0.5}", "tolerance", WHOLE_SCENE},
    {.steps = "systems",
     "[{'name': 'mark', 'query': {'all': ['Hp']}, 'add': {'Marked': {}}}]",
     "Marked",
     WHOLE_SCENE},
    // Spelling.
    {.make = reverse_keys},
    {.make = reverse_siblings, .traits = REORDERS},
    {.make = move_into_prefab, .prepare = prepare_for_prefab},
    {.steps = "components/Hp/count", "0"},
    {.steps = "components/Hp/max", "'5'"},
    {.steps = "components/Hp/max", "5.00000000001"},
    {.steps = "components/Hp/aim", "'#target'"},
    {.steps = "components/Hp/spot", "{'x': 1, 'y': 2, 'z': 3}"},
    {.steps = "components/Hp/mode", "0"},
    {.steps = "components/Hint", "[{'weight': 1}]"},
    {.steps = "active", "true"},
    {.steps = "edition", "1", NULL, WHOLE_SCENE},
};

static void save(const char *name, const cJSON *scene, bool indented) {
    char *text = cJSON_PrintBuffered(scene, 0, indented);
    write_file(name, text);
    cJSON_free(text);
}

static const char *make_edit(int kind, Edit *edit) {
    if (kinds[kind].make) {
        return kinds[kind].make(edit);
    }
    put(kinds[kind].traits & WHOLE_SCENE ? edit->scene : edit->object, kinds[kind].steps,
        kinds[kind].value);
    const char *named = kinds[kind].named;
    return named && !*named ? edit->name : named;
}

static void check_edit(int kind, uint64_t seed) {
    const char *which = format("edit %d, seed %llu", kind, (unsigned long long)seed);
    unsigned traits = kinds[kind].traits;
    Edit edit = random_scene(&seed, !(traits & BARE));
    if (kinds[kind].prepare) {
        kinds[kind].prepare(&edit);
    }
    save("old.json", edit.scene, false);
    const char *named = make_edit(kind, &edit);
    save("new.json", edit.scene, true);
    cJSON_Delete(edit.scene);
    // The exit status of each, as one digit, and then the scenes' diff.
    const char *out =
        run_ok("bake -q old.json && bake -q new.json || exit; cmp -s old.bin new.bin; printf $?; "
               "for sides in 'old.json new.json --baked' 'old.bin new.bin' 'old.json new.bin' "
               "'old.report.json new.report.json --baked' 'old.json new.json --all'; do "
               "bake diff -j1 $sides >told; printf $?; done; cat told")
            .out;
    bool is_baked = out[0] == '1' && !(traits & REORDERS);
    char baked = is_baked ? '1' : '0';
    ck_assert_msg(out[1] == baked && out[2] == baked && out[3] == baked &&
                      (out[4] == baked || (traits & BELOW_ROUNDING)),
                  "%s: the blobs and the diffs disagree: %s", which, out);
    if (!named) {
        ck_assert_msg(!is_baked && out[5] == '0', "%s: spelling is told: %s", which, out);
    } else if (is_baked || !(traits & BELOW_ROUNDING)) {
        ck_assert_msg(out[5] == '1' && strstr(out, named), "%s: \"%s\" is not told: %s", which,
                      named, out);
    }
}

START_TEST(an_edit_is_told_and_spelling_is_not) {
    int rounds = getenv("BAKE_EXHAUSTIVE") ? 100 : UNDER_ADDRESS_SANITIZER ? 2 : 10;
    for (int round = 0; round < rounds; round++) {
        check_edit(_i, (uint64_t)_i * 1000 + (uint64_t)round);
    }
}
END_TEST

SUITE(diff_laws) {
    tcase_add_loop_test(tests, an_edit_is_told_and_spelling_is_not, 0, COUNT_OF(kinds));
}
