// The calls of bake/plugin.h for bakers. They check what the plugin passes, and hand it on to
// bakers/baker.h.
#include "plugin/host.h"
#include "json/expect.h"

_Static_assert((int)BAKE_USAGE_MANUAL_OVERRIDE == USAGE_MANUAL_OVERRIDE && BAKE_NONE == NONE,
               "the public constants are the internal ones");

static const Value *internal_value(const bake_value *value) {
    return (const Value *)(const void *)value;
}

static const bake_value *public_value(const Value *value) {
    return (const bake_value *)(const void *)value;
}

static PluginCall call_of(bake_baker *baker) {
    return (PluginCall){baker_current(baker)->user, baker_worker(baker)};
}

static const Str *intern_given(bake_baker *baker, const char *text) {
    return intern_text(baker_worker(baker)->interner, text ? text : "");
}

void plugin_run_baker(bake_baker *baker, void *context) {
    const PluginCallback *callback = context;
    size_t first = baker_added_count(baker);
    callback->run_baker(baker, callback->user);
    for (size_t i = first; i < baker_added_count(baker); i++) {
        const Type *type = NULL;
        void *value = baker_added(baker, i, &type);
        plugin_call_sanitize(call_of(baker), type, value, 1);
    }
}

// ---- Authored values

bake_value_kind bake_value_kind_of(const bake_value *value) {
    static const bake_value_kind kinds[VALUE_ENTITY + 1] = {
        [VALUE_BOOL] = BAKE_VALUE_BOOL,   [VALUE_INTEGER] = BAKE_VALUE_NUMBER,
        [VALUE_REAL] = BAKE_VALUE_NUMBER, [VALUE_STRING] = BAKE_VALUE_TEXT,
        [VALUE_ARRAY] = BAKE_VALUE_LIST,  [VALUE_OBJECT] = BAKE_VALUE_OBJECT};
    return value ? kinds[internal_value(value)->kind] : BAKE_VALUE_NULL;
}

const bake_value *bake_value_item(const bake_value *value, size_t index) {
    bool has = bake_value_kind_of(value) >= BAKE_VALUE_LIST && index < internal_value(value)->count;
    return has ? public_value(&internal_value(value)->items[index]) : NULL;
}

const char *bake_value_key(const bake_value *value) {
    return value && internal_value(value)->key ? internal_value(value)->key->text : NULL;
}

const bake_value *bake_baker_data(bake_baker *baker) {
    return public_value(baker_data(baker));
}

const bake_value *bake_baker_member(bake_baker *baker, const bake_value *object, const char *key) {
    return public_value(baker_read(baker, internal_value(object), intern_given(baker, key)));
}

// Turns JSON's null into a null pointer, which is all that json/expect.h takes as absent.
static const Value *present_value(const bake_value *value) {
    return value_absent(internal_value(value)) ? NULL : internal_value(value);
}

static const char *name_of(const bake_value *value) {
    return bake_value_key(value) ? bake_value_key(value) : "an item";
}

bool bake_baker_bool(bake_baker *baker, const bake_value *value, bool fallback) {
    expect_bool(present_value(value), name_of(value), &fallback, baker_worker(baker)->diags);
    return fallback;
}

int64_t bake_baker_integer(bake_baker *baker, const bake_value *value, int64_t fallback) {
    expect_integer(present_value(value), name_of(value), INT64_MIN, INT64_MAX, &fallback,
                   baker_worker(baker)->diags);
    return fallback;
}

double bake_baker_number(bake_baker *baker, const bake_value *value, double fallback) {
    expect_number(present_value(value), name_of(value), &fallback, baker_worker(baker)->diags);
    return fallback;
}

const char *bake_baker_text(bake_baker *baker, const bake_value *value, const char *fallback) {
    const Str *text = NULL;
    expect_string(present_value(value), name_of(value), &text, baker_worker(baker)->diags);
    return text ? text->text : fallback;
}

// ---- Other objects

static bool is_object(bake_baker *baker, bake_object object) {
    return object < baker_recorder(baker)->scene->tree.count;
}

static bake_object related_object(bake_baker *baker, SceneQuestion question, bake_object object) {
    return is_object(baker, object) ? recorder_object(baker_recorder(baker), question, object)
                                    : NONE;
}

bake_object bake_baker_object(bake_baker *baker) {
    return baker_object(baker);
}

bake_object bake_baker_find(bake_baker *baker, const char *reference) {
    return reference ? baker_find(baker, reference, baker_data(baker)->place) : NONE;
}

bake_object bake_baker_parent(bake_baker *baker, bake_object object) {
    return related_object(baker, QUESTION_PARENT, object);
}

bake_object bake_baker_first_child(bake_baker *baker, bake_object object) {
    return related_object(baker, QUESTION_FIRST_CHILD, object);
}

bake_object bake_baker_next_sibling(bake_baker *baker, bake_object object) {
    return related_object(baker, QUESTION_NEXT_SIBLING, object);
}

const char *bake_baker_name(bake_baker *baker, bake_object object) {
    return is_object(baker, object)
               ? recorder_text(baker_recorder(baker), QUESTION_NAME, object)->text
               : "";
}

const bake_value *bake_baker_component(bake_baker *baker, bake_object object, const char *name) {
    return is_object(baker, object) ? public_value(recorder_component(baker_recorder(baker), object,
                                                                      intern_given(baker, name)))
                                    : NULL;
}

void bake_baker_world_matrix(bake_baker *baker, bake_object object, double matrix[16]) {
    Affine world = {mat3_diagonal((Vec3){1, 1, 1}), {0, 0, 0}};
    if (is_object(baker, object)) {
        world = baker_world_pose(baker, object, &(Quat){0});
    }
    const Vec3 columns[] = {world.basis.x, world.basis.y, world.basis.z, world.origin};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const double column[] = {columns[i].x, columns[i].y, columns[i].z, i == 3};
        memcpy(matrix + 4 * i, column, sizeof column);
    }
}

const char *bake_baker_depend(bake_baker *baker, const char *name, const bake_value *beside) {
    if (!name || !*name) {
        return "";
    }
    const Source *source =
        beside ? sources_at(baker_recorder(baker)->sources, internal_value(beside)->place) : NULL;
    const Str *path = intern_given(
        baker, source ? file_beside(baker_worker(baker)->arena, source->path, name) : name);
    baker_depend(baker, path);
    return path->text;
}

// ---- Entities and components

static Usage checked_usage(bake_baker *baker, unsigned usage) {
    if (usage > USAGE_FLAGS) {
        plugin_call_misuse(call_of(baker), "combine the BAKE_USAGE_ constants",
                           "requests the unknown flags %u", usage);
    }
    return usage & USAGE_FLAGS;
}

bake_entity bake_baker_request(bake_baker *baker, unsigned usage) {
    return baker_request(baker, checked_usage(baker, usage));
}

bake_entity bake_baker_create(bake_baker *baker, const char *name, unsigned usage) {
    return baker_create(baker,
                        name && *name ? intern_given(baker, name) : baker_current(baker)->authoring,
                        checked_usage(baker, usage));
}

bake_entity bake_baker_reference(bake_baker *baker, const bake_value *reference, unsigned usage) {
    return bake_baker_text(baker, reference, NULL)
               ? baker_reference(baker, internal_value(reference), checked_usage(baker, usage))
               : NONE;
}

bake_entity bake_baker_entity_of(bake_baker *baker, bake_object object, unsigned usage) {
    return is_object(baker, object)
               ? baker_reference_object(baker, object, checked_usage(baker, usage))
               : NONE;
}

void *bake_baker_add(bake_baker *baker, bake_entity entity, const bake_type *type,
                     const bake_value *fields) {
    Worker *worker = baker_worker(baker);
    bake_type wanted = plugin_call_read_type(call_of(baker), type);
    const Type *known = plugin_call_type(call_of(baker), wanted);
    if (known && !baker_may_add_to(baker, entity)) {
        plugin_call_misuse(call_of(baker), "a system may change any entity",
                           "adds %s to an entity that is not its own", BRIEF(known->name));
    } else if (known) {
        bool has_fields = expect_object(present_value(fields), name_of(fields), worker->diags);
        return baker_add(baker, entity, known, has_fields ? internal_value(fields) : NULL);
    }
    return arena_zeroed(worker->arena, wanted.size);
}

bake_string bake_baker_string(bake_baker *baker, const char *text) {
    return plugin_call_string(call_of(baker), text);
}

bake_list bake_baker_list(bake_baker *baker, const void *items, size_t count, size_t item_size) {
    return plugin_call_list(call_of(baker), items, count, item_size);
}

static Place place_of(const bake_baker *baker, const bake_value *at) {
    return at ? internal_value(at)->place : value_key_place(baker_data(baker));
}

void bake_baker_report(bake_baker *baker, bake_severity severity, const bake_value *at,
                       const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    plugin_call_report(call_of(baker), severity, NULL, place_of(baker, at), format, arguments);
    va_end(arguments);
}

void bake_baker_report_as(bake_baker *baker, const char *code, bake_severity severity,
                          const bake_value *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    plugin_call_report(call_of(baker), severity, code, place_of(baker, at), format, arguments);
    va_end(arguments);
}
