// Converts a node's mesh, camera, light and extras to authoring components.
#include <float.h>

#include "import/gltf/gltf.h"

// A component being put together.
typedef struct FieldList {
    Gltf *gltf;
    Value items[5];
    size_t count;
} FieldList;

typedef Value Translator(Gltf *gltf, uint32_t index);

static Value with_key(Gltf *gltf, const char *key, Value value) {
    return value_with_key(intern_text(gltf->interner, key), value);
}

static void add_field(FieldList *fields, const char *name, Value value) {
    assert(fields->count < COUNT_OF(fields->items));
    fields->items[fields->count++] = with_key(fields->gltf, name, value);
}

// Adds the field `name`, whose value is the number under `key` in `from` times `factor`. Returns
// false if that number is absent, or after a diagnostic.
static bool add_number(FieldList *fields, const char *name, const Value *from, const char *key,
                       double factor) {
    const Value *given = gltf_get(from, key);
    double number = 0;
    if (!expect_number(given, key, &number, fields->gltf->diags)) {
        return false;
    }
    if (!isfinite(number * factor)) {
        gltf_fault(fields->gltf, given->place, "angles are in radians", "%s is too large", key);
        return false;
    }
    add_field(fields, name, value_from_double(number * factor, given->place));
    return true;
}

static Value make_component(const FieldList *fields, const char *name, Place place) {
    return with_key(
        fields->gltf, name,
        value_keep_items(VALUE_OBJECT, fields->items, fields->count, place, fields->gltf->arena));
}

// A deep copy in the document's arena, which outlasts the file's JSON.
static Value copy_value(Gltf *gltf, Value value) {
    if (value_has_items(&value)) {
        Value *items = NEW_ARRAY(gltf->arena, Value, value.count);
        for (uint32_t i = 0; i < value.count; i++) {
            items[i] = copy_value(gltf, value.items[i]);
        }
        value.items = items;
    }
    return value;
}

// What a MeshRenderer calls a mesh or a material. `key` is that of the collection in the file.
static Value name_item(Gltf *gltf, const GltfCollection *collection, const char *key,
                       uint32_t index, Place place) {
    if (!gltf->asset_name) {
        return value_from_string(gltf_name(gltf, collection, index), place);
    }
    const char *path = arena_format(&gltf->scratch, "%s#/%s/%u", gltf->asset_name, key, index);
    Value name = value_from_string(intern_text(gltf->interner, path), place);
    name.names_asset = true;
    return name;
}

// `materials` has one name for each primitive, and "" where there is none.
static Value translate_mesh(Gltf *gltf, uint32_t index) {
    const Value *mesh = &gltf->meshes.items[index];
    FieldList fields = {.gltf = gltf};
    add_field(&fields, "mesh", name_item(gltf, &gltf->meshes, "meshes", index, mesh->place));
    if (!gltf->asset_name) {
        array_push(gltf->arena->heap, &gltf->document->mesh_names, fields.items[0]);
    }
    Value primitives = gltf_list(gltf, mesh, "primitives");
    Value *names = NEW_ARRAY(gltf->arena, Value, primitives.count);
    bool any = false;
    for (uint32_t i = 0; i < primitives.count; i++) {
        const Value *primitive = &primitives.items[i];
        expect_object(primitive, "a primitive", gltf->diags);
        uint32_t material = gltf_index(gltf, gltf_get(primitive, "material"), &gltf->materials);
        names[i] = material == NONE
                       ? value_from_string(intern_text(gltf->interner, ""), primitive->place)
                       : name_item(gltf, &gltf->materials, "materials", material, primitive->place);
        any |= material != NONE;
    }
    if (any) {
        add_field(&fields, "materials",
                  value_from_items(VALUE_ARRAY, names, primitives.count, primitives.place));
    }
    return make_component(&fields, "MeshRenderer", mesh->place);
}

static Value translate_camera(Gltf *gltf, uint32_t index) {
    static const char *const types[] = {"perspective", "orthographic", NULL};
    const Value *camera = &gltf->cameras.items[index];
    const Value *type = gltf_require(gltf, camera, "a camera", "type");
    FieldList fields = {.gltf = gltf};
    uint32_t orthographic = 0;
    if (!expect_keyword(type, "a camera's type", types, &orthographic, gltf->diags)) {
        return make_component(&fields, "Camera", camera->place);
    }
    const Value *lens = gltf_object(gltf, camera, types[orthographic]);
    if (orthographic) {
        add_field(&fields, "orthographic", value_from_bool(true, type->place));
        add_number(&fields, "size", lens, "ymag", 1);
    } else {
        add_number(&fields, "fieldOfView", lens, "yfov", DEGREES_PER_RADIAN);
    }
    add_number(&fields, "near", lens, "znear", 1);
    if (!add_number(&fields, "far", lens, "zfar", 1) &&
        gltf_edition_would(gltf, camera->place, "put an infinite far plane at the largest float")) {
        add_field(&fields, "far", value_from_double((double)FLT_MAX, camera->place));
    }
    const Value *aspect = gltf_get(lens, orthographic ? "xmag" : "aspectRatio");
    if (aspect) {
        gltf_skip(gltf, value_key_place(aspect), "a camera's aspect ratio");
    }
    return make_component(&fields, "Camera", camera->place);
}

static void add_cone(FieldList *fields, const Value *light) {
    const Value *spot = gltf_object(fields->gltf, light, "spot");
    const Value *inner = gltf_get(spot, "innerConeAngle");
    // glTF measures from the axis, and Light across the whole cone.
    if (!add_number(fields, "spotAngle", spot, "outerConeAngle", 2 * DEGREES_PER_RADIAN)) {
        add_field(fields, "spotAngle", value_from_integer(90, light->place));
    }
    if (inner) {
        gltf_skip(fields->gltf, value_key_place(inner), "a spot light's inner cone");
    }
}

static Value translate_light(Gltf *gltf, uint32_t index) {
    const Value *light = &gltf->lights.items[index];
    const Value *type = gltf_require(gltf, light, "a light", "type");
    const Value *color = gltf_get(light, "color");
    FieldList fields = {.gltf = gltf};
    const Str *kind = NULL;
    expect_string(type, "a light's type", &kind, gltf->diags);
    if (str_is(kind, "point") || str_is(kind, "spot") || str_is(kind, "directional")) {
        add_field(&fields, "kind", *type);
    } else if (kind) {
        gltf_skip(gltf, type->place, "the light type \"%s\"; \"kind\" has its default",
                  BRIEF(kind));
    }
    if (expect_vector(color, "color", 3, (double[3]){0}, gltf->diags)) {
        add_field(&fields, "color", copy_value(gltf, *color));
    }
    add_number(&fields, "intensity", light, "intensity", 1);
    add_number(&fields, "range", light, "range", 1);
    if (str_is(kind, "spot")) {
        add_cone(&fields, light);
    }
    return make_component(&fields, "Light", light->place);
}

// Adds the component for the mesh, camera or light at `index`, if that is given. Many nodes may
// refer to one of those, so each is translated only once.
static void add_shared(Gltf *gltf, const Value *index, const GltfCollection *collection,
                       Translator *translate) {
    uint32_t item = gltf_index(gltf, index, collection);
    if (item == NONE) {
        return;
    }
    if (!collection->made[item]) {
        Value component = translate(gltf, item);
        collection->made[item] = arena_copy(&gltf->scratch, &component, sizeof component);
    }
    array_push(gltf->scratch.heap, &gltf->components, *(const Value *)collection->made[item]);
}

// Lays the fields that the author gave in "extras" over those that the importer made. If the author
// gave a list or a null, that replaces the whole component.
static Value overlay(Gltf *gltf, const Value *made, Value authored) {
    if (authored.kind != VALUE_OBJECT) {
        return authored;
    }
    Value *fields = NEW_ARRAY(gltf->arena, Value, (size_t)made->count + authored.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < made->count; i++) {
        if (!value_member(&authored, made->items[i].key)) {
            fields[count++] = made->items[i];
        }
    }
    memcpy(fields + count, authored.items, authored.count * sizeof *fields);
    authored.items = fields;
    authored.count += count;
    return authored;
}

static void add_authored(Gltf *gltf, const Value *components) {
    size_t made_count = gltf->components.count;
    for (uint32_t i = 0; i < components->count; i++) {
        Value authored = copy_value(gltf, components->items[i]);
        size_t same = 0;
        while (same < made_count && gltf->components.items[same].key != authored.key) {
            same++;
        }
        if (same < made_count) {
            gltf->components.items[same] = overlay(gltf, &gltf->components.items[same], authored);
        } else {
            array_push(gltf->scratch.heap, &gltf->components, authored);
        }
    }
}

static void read_extras(Gltf *gltf, const Value *extras, Node *object) {
    bool has_others = extras && extras->kind != VALUE_OBJECT;
    for (uint32_t i = 0; value_is(extras, VALUE_OBJECT) && i < extras->count; i++) {
        const Value *member = &extras->items[i];
        if (member->kind == VALUE_NULL) {
            continue;
        }
        if (str_is(member->key, "usage")) {
            node_set_usage(object, member, gltf->arena, gltf->diags);
        } else if (str_is(member->key, "static")) {
            expect_bool(member, "static", &object->is_static, gltf->diags);
            object->given |= GIVEN_STATIC;
        } else if (!str_is(member->key, "components")) {
            has_others = true;
        } else if (expect_object(member, "\"components\"", gltf->diags)) {
            add_authored(gltf, member);
        }
    }
    if (has_others) {
        gltf_skip(gltf, extras->place, "extras other than usage, static and components");
    }
}

// The index of the node's light, or null.
static const Value *light_index(Gltf *gltf, const Value *node) {
    static const char name[] = "KHR_lights_punctual";
    return gltf_require(gltf, gltf_object(gltf, gltf_object(gltf, node, "extensions"), name), name,
                        "light");
}

static void add_other_components(Gltf *gltf, uint32_t index, Node *object) {
    const Value *node = &gltf->nodes.items[index];
    add_shared(gltf, gltf_get(node, "camera"), &gltf->cameras, translate_camera);
    add_shared(gltf, light_index(gltf, node), &gltf->lights, translate_light);
    gltf_index(gltf, gltf_get(node, "skin"), &gltf->skins);
    if (gltf->facts[index].animated) {
        Value animated = make_component(&(FieldList){.gltf = gltf}, "Animated", node->place);
        array_push(gltf->scratch.heap, &gltf->components, animated);
    }
    read_extras(gltf, gltf_get(node, "extras"), object);
}

const Value *gltf_add_components(Gltf *gltf, uint32_t index, Node *object) {
    assert(index < gltf->nodes.count);
    const Value *node = &gltf->nodes.items[index];
    gltf->components.count = 0;
    add_shared(gltf, gltf_get(node, "mesh"), &gltf->meshes, translate_mesh);
    bool instanced = gltf->components.count && gltf->facts[index].instance_count;
    if (!gltf->meshes_only) {
        add_other_components(gltf, index, object);
    }

    Value all = value_keep_items(VALUE_OBJECT, gltf->components.items, gltf->components.count,
                                 node->place, gltf->arena);
    node_set_components(object, &all, gltf->arena, gltf->diags);
    if (!instanced || object->component_count < all.count) {
        return NULL;
    }
    // The MeshRenderer was added first.
    object->component_count--;
    return object->components++;
}

void gltf_check_node(Gltf *gltf, const Value *node) {
    gltf_index(gltf, gltf_get(node, "mesh"), &gltf->meshes);
    gltf_index(gltf, gltf_get(node, "camera"), &gltf->cameras);
    gltf_index(gltf, light_index(gltf, node), &gltf->lights);
    gltf_index(gltf, gltf_get(node, "skin"), &gltf->skins);
}
