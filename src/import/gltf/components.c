// Converts a node's mesh, skin, camera and light to authoring components, and lays its extras over
// them.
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
    double rgb[3];
    if (expect_vector(color, "color", 3, rgb, gltf->diags)) {
        Value *parts = NEW_ARRAY(gltf->arena, Value, 3);
        for (size_t i = 0; i < 3; i++) {
            parts[i] = value_from_double(rgb[i], color->place);
        }
        add_field(&fields, "color", value_from_items(VALUE_ARRAY, parts, 3, color->place));
    }
    add_number(&fields, "intensity", light, "intensity", 1);
    add_number(&fields, "range", light, "range", 1);
    if (str_is(kind, "spot")) {
        add_cone(&fields, light);
    }
    return make_component(&fields, "Light", light->place);
}

static Value translate_skin(Gltf *gltf, uint32_t index) {
    const Value *skin = &gltf->skins.items[index];
    FieldList fields = {.gltf = gltf};
    // gltf_find_animated has reported what is wrong with the list.
    Diags *diags = gltf->diags;
    Diags quiet = {.arena = &gltf->scratch};
    gltf->diags = &quiet;
    Value joints = gltf_list(gltf, skin, "joints");
    Value *paths = NEW_ARRAY(gltf->arena, Value, joints.count);
    const Value *outside = NULL;
    for (uint32_t i = 0; i < joints.count; i++) {
        const Value *given = &joints.items[i];
        uint32_t joint = gltf_index(gltf, given, &gltf->nodes);
        bool in_scene = joint != NONE && gltf->facts[joint].in_scene;
        paths[i] = in_scene ? value_from_string(gltf_path(gltf, joint), given->place)
                            : (Value){.kind = VALUE_NULL, .place = given->place};
        outside = in_scene || joint == NONE ? outside : given;
    }
    gltf->diags = diags;
    if (outside) {
        gltf_skip(gltf, outside->place, "joints outside the scene; a Skin has null for them");
    }
    add_field(&fields, "joints", value_from_items(VALUE_ARRAY, paths, joints.count, joints.place));
    return make_component(&fields, "Skin", skin->place);
}

// Adds the component for the mesh, skin, camera or light at `index`, if that is given. Many nodes
// may refer to one of those, so each is translated only once.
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
        Value authored = components->items[i];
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

// Whether a member of "components", or a property such as "Light.range", is about this component.
static bool is_about(const Value *member, const char *component) {
    size_t length = strlen(component);
    return strncmp(member->key->text, component, length) == 0 &&
           (member->key->text[length] == '.' ||
            (!member->key->text[length] &&
             (value_has_items(member) || property_as_switch(member, &(bool){false}))));
}

static bool any_is_about(const Value *members, const char *component) {
    bool any = false;
    for (uint32_t i = 0; i < members->count; i++) {
        any |= is_about(&members->items[i], component);
    }
    return any;
}

// A copy in the document's arena. That of a hidden node lacks all that is about drawing.
static Value keep_members(Gltf *gltf, Value members, bool hidden) {
    Value *kept = NEW_ARRAY(gltf->arena, Value, members.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        const Value *member = &members.items[i];
        if (!hidden || !(is_about(member, "MeshRenderer") || is_about(member, "Skin") ||
                         is_about(member, "Light"))) {
            kept[count++] = *member;
        }
    }
    return value_from_items(VALUE_OBJECT, kept, count, members.place);
}

// The index of the node's light, or null.
static const Value *light_index(Gltf *gltf, const Value *node) {
    static const char name[] = "KHR_lights_punctual";
    return gltf_require(gltf, gltf_object(gltf, gltf_object(gltf, node, "extensions"), name), name,
                        "light");
}

static void add_mesh_components(Gltf *gltf, const Value *node, const GltfExtras *extras) {
    const Value *skin = gltf_get(node, "skin");
    add_shared(gltf, gltf_get(node, "mesh"), &gltf->meshes, translate_mesh);
    if (gltf_index(gltf, skin, &gltf->skins) != NONE && gltf->components.count &&
        gltf_edition_would(gltf, skin->place, "give a skinned mesh a Skin with its joints")) {
        add_shared(gltf, skin, &gltf->skins, translate_skin);
    }
    // A mesh's index changes from one export to the next, so an author cannot name it.
    if (gltf->components.count && gltf->imports_editor_meaning &&
        (any_is_about(&extras->components, "MeshCollider") ||
         any_is_about(&extras->properties, "MeshCollider"))) {
        FieldList fields = {.gltf = gltf};
        add_field(&fields, "mesh", *value_get(&gltf->components.items[0], "mesh"));
        Value collider = make_component(&fields, "MeshCollider", node->place);
        array_push(gltf->scratch.heap, &gltf->components, collider);
    }
}

static void add_other_components(Gltf *gltf, uint32_t index) {
    const Value *node = &gltf->nodes.items[index];
    add_shared(gltf, gltf_get(node, "camera"), &gltf->cameras, translate_camera);
    add_shared(gltf, light_index(gltf, node), &gltf->lights, translate_light);
    if (gltf->facts[index].animated) {
        Value animated = make_component(&(FieldList){.gltf = gltf}, "Animated", node->place);
        array_push(gltf->scratch.heap, &gltf->components, animated);
    }
}

// Checks some of the components that have been gathered, and gives them to `object`.
static void set_components(Gltf *gltf, size_t first, size_t end, bool hidden, Node *object) {
    const Value *items = first < end ? gltf->components.items + first : NULL;
    Value given = keep_members(
        gltf, value_from_items(VALUE_OBJECT, items, end - first, object->place), hidden);
    node_set_components(object, &given, gltf->arena, gltf->diags);
}

Value gltf_add_components(Gltf *gltf, uint32_t index, Node *object) {
    assert(index < gltf->nodes.count);
    bool hidden = gltf->facts[index].hidden;
    GltfExtras extras = gltf->meshes_only ? (GltfExtras){0} : gltf_read_extras(gltf, index, object);
    gltf->components.count = 0;
    add_mesh_components(gltf, &gltf->nodes.items[index], &extras);
    size_t instanced_count = gltf->facts[index].instance_count ? gltf->components.count : 0;
    if (!gltf->meshes_only) {
        add_other_components(gltf, index);
    }
    add_authored(gltf, &extras.components);
    set_components(gltf, instanced_count, gltf->components.count, hidden, object);
    if (extras.properties.count) {
        Value properties = keep_members(gltf, extras.properties, hidden);
        node_edit_extra(object, gltf->arena)->properties =
            arena_copy(gltf->arena, &properties, sizeof properties);
    }
    if (hidden && node_extra(object)->prefab) {
        gltf_skip(gltf, object->extra->prefab_place, "the hiding of a prefab's own objects");
    }
    Node instance = {.place = object->place};
    set_components(gltf, 0, instanced_count, hidden, &instance);
    return value_from_items(VALUE_OBJECT, instance.components, instance.component_count,
                            object->place);
}

void gltf_check_node(Gltf *gltf, const Value *node) {
    gltf_index(gltf, gltf_get(node, "mesh"), &gltf->meshes);
    gltf_index(gltf, gltf_get(node, "camera"), &gltf->cameras);
    gltf_index(gltf, light_index(gltf, node), &gltf->lights);
    gltf_index(gltf, gltf_get(node, "skin"), &gltf->skins);
}
