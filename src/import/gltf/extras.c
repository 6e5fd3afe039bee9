// A node's "extras", where Blender puts an object's custom properties. Any application may write
// there, so a value is taken only if it is in bake's form or nearly so, and then it must be right.
#include "diag/suggest.h"
#include "import/gltf/gltf.h"
#include "json/print.h"
#include "json/scan.h"

typedef enum ExtraKey { USAGE, STATIC, COMPONENTS, ID, SECTION, ACTIVE, PREFAB } ExtraKey;
static const char *const extra_keys[] = {"usage",   "static", "components", "id",
                                         "section", "active", "prefab",     NULL};

// NONE for any other key. Letter case matters only to choose between two spellings.
static uint32_t find_key(const Value *extras, const Value *member) {
    uint32_t key = keyword_find(member->key->text, member->key->length, extra_keys);
    bool is_displaced =
        key != NONE && !str_is(member->key, extra_keys[key]) && gltf_get(extras, extra_keys[key]);
    return is_displaced ? NONE : key;
}

// ---- Which values are meant for bake

static bool is_near(const char *word, const char *const *names) {
    Suggestion suggestion = {.wanted = word};
    suggest_offer_all(&suggestion, names);
    return suggestion.best != NULL;
}

// A sentence may happen to have a flag's name in it, so half of the words must be like one.
static bool resembles_flags(const char *text) {
    static const char separators[] = "|, \t";
    size_t words = 0;
    size_t alike = 0;
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        alike += is_near(brief(text, length).text, usage_names);
        words++;
        text += length;
    }
    return 2 * alike >= words;
}

static bool resembles_usage(const Value *value) {
    Value number;
    if (value_as_number(value, &number)) {
        return number.kind == VALUE_INTEGER && !number.negative && number.magnitude <= USAGE_FLAGS;
    }
    if (value->kind == VALUE_STRING) {
        return resembles_flags(value->string->text);
    }
    bool resembles = value->kind == VALUE_ARRAY && value->count == 0;
    for (uint32_t i = 0; value->kind == VALUE_ARRAY && i < value->count; i++) {
        resembles |= value->items[i].kind != VALUE_ARRAY && resembles_usage(&value->items[i]);
    }
    return resembles;
}

static bool resembles_switch(const Value *value) {
    return property_as_switch(value, &(bool){false}) ||
           (value->kind == VALUE_STRING &&
            is_near(value->string->text, (const char *const[]){"true", "false", NULL}));
}

static bool is_json_text(const Value *value) {
    return value->kind == VALUE_STRING &&
           value->string->text[strspn(value->string->text, " \t\r\n")] == '{';
}

static bool is_capitalised(const Str *name) {
    return name->text[0] != ascii_lower(name->text[0]);
}

static bool resembles_component(const Value *member) {
    bool is_list = member->kind == VALUE_ARRAY;
    const Value *first = is_list && member->count ? &member->items[0] : member;
    return first->kind == VALUE_OBJECT || first->kind == VALUE_NULL ||
           (is_list && !member->count) || is_capitalised(member->key);
}

// The name of a prefab, as text or as a pointer to an object or a collection. Else null.
static const Value *prefab_name(const Value *value) {
    const Value *object = gltf_pointer_name(value, "Object");
    return value->kind == VALUE_STRING ? value
           : object                    ? object
                                       : gltf_pointer_name(value, "Collection");
}

static bool is_meant_for_bake(ExtraKey key, const Value *value) {
    switch (key) {
    case USAGE:
        return resembles_usage(value);
    case COMPONENTS:
        return value->kind == VALUE_OBJECT || is_json_text(value);
    case ID:
        return value->kind == VALUE_STRING || value->kind == VALUE_INTEGER;
    case SECTION:
        return value_as_number(value, &(Value){0});
    case PREFAB:
        return prefab_name(value) != NULL;
    default:
        return resembles_switch(value);
    }
}

// ---- Reading them

// A deep copy in the document's arena, with a reference in place of each pointer to an object.
static Value copy_authored(Gltf *gltf, uint32_t node, Value value) {
    const Value *target = gltf_pointer_name(&value, "Object");
    if (target && gltf_edition_would(gltf, value.place, "take a pointer as a reference")) {
        return value_with_key(value.key, gltf_follow_pointer(gltf, node, target));
    }
    if (value_has_items(&value)) {
        Value *items = NEW_ARRAY(gltf->arena, Value, value.count);
        for (uint32_t i = 0; i < value.count; i++) {
            items[i] = copy_authored(gltf, node, value.items[i]);
        }
        value.items = items;
    }
    return value;
}

static Value move_to(Gltf *gltf, Value value, Place place) {
    value.place = place;
    value.key_gap = 0;
    if (value_has_items(&value)) {
        Value *items = NEW_ARRAY(&gltf->scratch, Value, value.count);
        for (uint32_t i = 0; i < value.count; i++) {
            items[i] = move_to(gltf, value.items[i], place);
        }
        value.items = items;
    }
    return value;
}

// The text is no file, so its values and its faults all get the place of the string.
static Value parse_components(Gltf *gltf, const Value *text) {
    Sources sources = {.heap = heap_create(gltf->scratch.heap)};
    Source *source = sources_add_text(&sources, "", text->string->text, text->string->length);
    size_t first = gltf->diags->list.count;
    const Value *parsed = json_read(source, &gltf->scratch, gltf->interner, gltf->diags);
    for (size_t i = first; i < gltf->diags->list.count; i++) {
        Diag *diag = &gltf->diags->list.items[i];
        diag->message = arena_format(gltf->diags->arena, "at character %u of \"components\": %s",
                                     diag->place.offset + 1, diag->message);
        diag->place = text->place;
        diag->related = (Place){0};
    }
    heap_destroy(sources.heap);
    return parsed ? move_to(gltf, *parsed, text->place) : (Value){.kind = VALUE_OBJECT};
}

static Value read_components(Gltf *gltf, uint32_t node, const Value *given) {
    Value components = given->kind == VALUE_STRING ? parse_components(gltf, given) : *given;
    Value *kept = NEW_ARRAY(&gltf->scratch, Value, components.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < components.count; i++) {
        if (resembles_component(&components.items[i])) {
            kept[count++] = copy_authored(gltf, node, components.items[i]);
        } else {
            ignored_keys_add(&gltf->foreign_extras, given);
        }
    }
    return value_from_items(VALUE_OBJECT, kept, count, given->place);
}

static bool read_switch(Gltf *gltf, const Value *value, bool *is_on) {
    return property_as_switch(value, is_on) ||
           expect_bool(value, value->key->text, is_on, gltf->diags);
}

// Null for empty text.
static const Str *read_id(Gltf *gltf, const Value *value) {
    if (value->kind == VALUE_STRING) {
        return value->string->length ? value->string : NULL;
    }
    Text digits = {.heap = gltf->scratch.heap};
    json_value(&digits, value);
    const Str *id = intern(gltf->interner, digits.data, digits.length);
    text_free(&digits);
    return id;
}

static void read_setting(Gltf *gltf, ExtraKey key, const Value *value, Node *object) {
    NodeExtra *extra = node_edit_extra(object, gltf->arena);
    bool is_on = false;
    int64_t section = 0;
    if (key == USAGE) {
        node_set_usage(object, value, gltf->arena, gltf->diags);
    } else if (key == STATIC && read_switch(gltf, value, &is_on)) {
        object->is_static = is_on;
        object->given |= GIVEN_STATIC;
    } else if (key == ACTIVE && read_switch(gltf, value, &is_on)) {
        object->inactive = !is_on;
        object->given |= GIVEN_ACTIVE;
    } else if (key == SECTION &&
               expect_integer(value, "section", 0, UINT32_MAX, &section, gltf->diags)) {
        extra->section = (uint32_t)section;
        object->given |= GIVEN_SECTION;
    } else if (key == ID) {
        extra->id = read_id(gltf, value);
        extra->id_place = value->place;
    } else if (key == PREFAB && prefab_name(value)->string->length) {
        extra->prefab = prefab_name(value)->string;
        extra->prefab_place = value->place;
    }
}

// Edition 1 knows three keys, in lower case, and no JSON text.
static bool edition_takes(Gltf *gltf, ExtraKey key, const Value *member) {
    bool is_text = key == COMPONENTS && member->kind == VALUE_STRING;
    if (gltf->imports_editor_meaning ||
        (key <= COMPONENTS && !is_text && str_is(member->key, extra_keys[key]))) {
        return true;
    }
    return gltf_edition_would(gltf, value_key_place(member),
                              arena_format(&gltf->scratch, "read the property \"%s\"%s",
                                           member->key->text, is_text ? " as JSON text" : ""));
}

static void pass_over_property(Gltf *gltf, const Value *member) {
    bool is_on = false;
    if (strchr(member->key->text, '.') ||
        (is_capitalised(member->key) && property_as_switch(member, &is_on) && is_on)) {
        gltf_edition_would(gltf, value_key_place(member),
                           "add each component that a property is named after");
    }
    ignored_keys_add(&gltf->other_extras, member);
}

GltfExtras gltf_read_extras(Gltf *gltf, uint32_t node, Node *object) {
    const Value *extras = gltf_get(&gltf->nodes.items[node], "extras");
    GltfExtras read = {.components.kind = VALUE_OBJECT, .properties.kind = VALUE_OBJECT};
    if (!value_is(extras, VALUE_OBJECT)) {
        if (extras) {
            gltf_skip(gltf, extras->place, "extras that are not an object");
        }
        return read;
    }
    Value *properties = NEW_ARRAY(&gltf->scratch, Value, extras->count);
    read.properties = value_from_items(VALUE_OBJECT, properties, 0, extras->place);
    for (const Value *member = extras->items; member < extras->items + extras->count; member++) {
        uint32_t key = find_key(extras, member);
        if (member->kind == VALUE_NULL) {
            continue;
        }
        if (key == NONE && gltf->imports_editor_meaning) {
            properties[read.properties.count++] = copy_authored(gltf, node, *member);
        } else if (key == NONE) {
            pass_over_property(gltf, member);
        } else if (!is_meant_for_bake(key, member)) {
            ignored_keys_add(&gltf->foreign_extras, member);
        } else if (!edition_takes(gltf, key, member)) {
            continue;
        } else if (key == COMPONENTS) {
            read.components = read_components(gltf, node, member);
        } else {
            read_setting(gltf, key, member, object);
        }
    }
    return read;
}

const Str *gltf_node_id(Gltf *gltf, uint32_t node) {
    const Value *extras = gltf_get(&gltf->nodes.items[node], "extras");
    const Str *id = NULL;
    for (uint32_t i = 0; value_is(extras, VALUE_OBJECT) && i < extras->count; i++) {
        const Value *member = &extras->items[i];
        if (find_key(extras, member) == ID && is_meant_for_bake(ID, member)) {
            id = read_id(gltf, member);
        }
    }
    return id;
}

// ---- Those that are passed over

static void note_extras_of(Gltf *gltf, const Value *items, uint32_t count, const char *what) {
    IgnoredKeys keys = {.seen.heap = gltf->scratch.heap};
    for (uint32_t i = 0; i < count; i++) {
        const Value *extras = gltf_get(&items[i], "extras");
        for (uint32_t j = 0; value_is(extras, VALUE_OBJECT) && j < extras->count; j++) {
            ignored_keys_add(&keys, &extras->items[j]);
        }
    }
    ignored_keys_note(&keys, what, "only an object's own properties are read", gltf->diags);
}

void gltf_note_extras(Gltf *gltf, const Value *scene) {
    ignored_keys_note(&gltf->other_extras, "extras other than usage, static and components", NULL,
                      gltf->diags);
    ignored_keys_note(&gltf->foreign_extras, "extras whose values are not in bake's form",
                      "bake-blender(7) lists the forms", gltf->diags);
    note_extras_of(gltf, scene, scene != NULL, "the scene's own extras");
    note_extras_of(gltf, gltf->meshes.items, gltf->meshes.count, "the extras of meshes");
    note_extras_of(gltf, gltf->cameras.items, gltf->cameras.count, "the extras of cameras");
    note_extras_of(gltf, gltf->lights.items, gltf->lights.count, "the extras of lights");
}
