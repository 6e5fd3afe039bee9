// Unity's own components as the built-in ones of a scene.
#include "import/unity/importer.h"

enum { MOST_FIELDS = 5 };

typedef enum FieldConversion {
    AS_NUMBER,
    AS_FLAG,
    AS_VECTOR,
    AS_COLOUR,
    AS_LIGHT,
    AS_AXIS,
    AS_ASSET
} FieldConversion;

typedef struct BuiltInComponent {
    UnityClass class_id;
    const char *name;
    struct {
        const char *name, *from;
        FieldConversion kind;
    } fields[MOST_FIELDS];
} BuiltInComponent;

static const BuiltInComponent built_ins[] = {
    {CLASS_LIGHT,
     "Light",
     {{"kind", "m_Type", AS_LIGHT},
      {"color", "m_Color", AS_COLOUR},
      {"intensity", "m_Intensity", AS_NUMBER},
      {"range", "m_Range", AS_NUMBER},
      {"spotAngle", "m_SpotAngle", AS_NUMBER}}},
    {CLASS_CAMERA,
     "Camera",
     {{"orthographic", "orthographic", AS_FLAG},
      {"fieldOfView", "field of view", AS_NUMBER},
      {"size", "orthographic size", AS_NUMBER},
      {"near", "near clip plane", AS_NUMBER},
      {"far", "far clip plane", AS_NUMBER}}},
    {CLASS_RIGIDBODY,
     "Rigidbody",
     {{"mass", "m_Mass", AS_NUMBER},
      {"kinematic", "m_IsKinematic", AS_FLAG},
      {"useGravity", "m_UseGravity", AS_FLAG}}},
    {CLASS_BOX_COLLIDER,
     "BoxCollider",
     {{"center", "m_Center", AS_VECTOR},
      {"size", "m_Size", AS_VECTOR},
      {"isTrigger", "m_IsTrigger", AS_FLAG}}},
    {CLASS_SPHERE_COLLIDER,
     "SphereCollider",
     {{"center", "m_Center", AS_VECTOR},
      {"radius", "m_Radius", AS_NUMBER},
      {"isTrigger", "m_IsTrigger", AS_FLAG}}},
    {CLASS_CAPSULE_COLLIDER,
     "CapsuleCollider",
     {{"center", "m_Center", AS_VECTOR},
      {"radius", "m_Radius", AS_NUMBER},
      {"height", "m_Height", AS_NUMBER},
      {"axis", "m_Direction", AS_AXIS},
      {"isTrigger", "m_IsTrigger", AS_FLAG}}},
    {CLASS_MESH_COLLIDER,
     "MeshCollider",
     {{"mesh", "m_Mesh", AS_ASSET},
      {"convex", "m_Convex", AS_FLAG},
      {"isTrigger", "m_IsTrigger", AS_FLAG}}},
    {CLASS_ANIMATOR, "Animated", {{0}}},
};

Value value_named(Importer *importer, const char *key, Value value) {
    return value_with_key(intern_text(importer->worker.interner, key), value);
}

static Value convert_choice(Importer *importer, const Yaml *field, FieldConversion kind) {
    // After the rectangle come the disc, then the pyramid, box and tube of later versions.
    static const char *const lights[] = {"spot", "directional", "point", "area",
                                         "area", "spot",        "spot",  "area"};
    static const char *const axes[] = {"x", "y", "z"};
    int64_t index = yaml_integer_or(field, -1);
    if (index < 0 || index >= (int64_t)(kind == AS_LIGHT ? COUNT_OF(lights) : COUNT_OF(axes))) {
        diag_add(importer->worker.diags, CODE_OUT_OF_RANGE, field->place, "%s is out of range",
                 field->key)
            ->hint = "Unity has no such choice";
        return (Value){.place = field->place};
    }
    return value_from_string(
        intern_text(importer->worker.interner, kind == AS_LIGHT ? lights[index] : axes[index]),
        field->place);
}

static Value asset_or_blank(Importer *importer, const ExpandedRecord *expanded, const Yaml *link,
                            Place place) {
    Value name = link ? link_convert(importer, expanded, link) : (Value){0};
    return name.kind == VALUE_STRING
               ? name
               : value_from_string(intern_text(importer->worker.interner, ""), place);
}

static Value convert_field(Importer *importer, const ExpandedRecord *expanded, const Yaml *field,
                           FieldConversion kind) {
    double numbers[3] = {0};
    Value parts[3];
    switch (kind) {
    case AS_NUMBER:
        parts[0] = yaml_is(field, SHAPE_TEXT) ? scalar_convert(importer, field) : (Value){0};
        if (value_infinity_sign(parts)) {
            return parts[0]; // the field that it goes to knows its largest value
        }
        field_number(importer, field, numbers);
        return value_from_double(numbers[0], field->place);
    case AS_FLAG:
        return value_from_bool(field_flag(importer, field, false), field->place);
    case AS_ASSET:
        return asset_or_blank(importer, expanded, field, field->place);
    case AS_VECTOR:
    case AS_COLOUR:
        field_vector(importer, field, kind == AS_COLOUR ? "rgb" : "xyz", numbers);
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            parts[i] = value_from_double(numbers[i], field->place);
        }
        return value_keep_items(VALUE_ARRAY, parts, COUNT_OF(parts), field->place,
                                importer->worker.arena);
    default:
        return convert_choice(importer, field, kind);
    }
}

// Null if the class is none of them.
static const BuiltInComponent *find_built_in(int64_t class_id) {
    for (size_t i = 0; i < COUNT_OF(built_ins); i++) {
        if (built_ins[i].class_id == class_id) {
            return &built_ins[i];
        }
    }
    return NULL;
}

bool class_is_built_in(int64_t class_id) {
    return find_built_in(class_id) != NULL;
}

Value built_in_convert(Importer *importer, const ExpandedRecord *expanded, int64_t class_id) {
    const BuiltInComponent *built_in = find_built_in(class_id);
    assert(built_in);
    Value fields[MOST_FIELDS];
    size_t count = 0;
    for (size_t i = 0; i < MOST_FIELDS && built_in->fields[i].name; i++) {
        const Yaml *field = yaml_get(expanded->fields, built_in->fields[i].from);
        if (field) {
            fields[count++] =
                value_named(importer, built_in->fields[i].name,
                            convert_field(importer, expanded, field, built_in->fields[i].kind));
        }
    }
    return value_named(importer, built_in->name,
                       value_keep_items(VALUE_OBJECT, fields, count, expanded->record->place,
                                        importer->worker.arena));
}

Value renderer_convert(Importer *importer, const ExpandedRecord *renderer,
                       const ExpandedRecord *holder) {
    Place place = renderer->record->place;
    const Yaml *list = yaml_get(renderer->fields, "m_Materials");
    uint32_t length = property_list_length(list);
    uint32_t count = importer_take_values(importer, length, place) ? length : 0;
    Value *materials = NEW_ARRAY(importer->worker.arena, Value, count);
    for (uint32_t i = 0; i < count; i++) {
        materials[i] = asset_or_blank(importer, renderer, property_list_item(list, i), place);
    }
    const Yaml *mesh = holder ? yaml_get(holder->fields, "m_Mesh") : NULL;
    Value fields[] = {
        value_named(importer, "mesh", asset_or_blank(importer, holder, mesh, place)),
        value_named(importer, "materials", value_from_items(VALUE_ARRAY, materials, count, place))};
    return value_named(
        importer, "MeshRenderer",
        value_keep_items(VALUE_OBJECT, fields, COUNT_OF(fields), place, importer->worker.arena));
}

bool field_is_imported(const Importer *importer, const Record *record, const char *key,
                       bool converted) {
    if (record->kind != RECORD_COMPONENT) {
        return record->kind == RECORD_OBJECT && strcmp(key, "m_StaticEditorFlags") == 0;
    }
    if (strcmp(key, "m_Enabled") == 0) {
        return class_is_imported(record->class_id, importer->import);
    }
    if (!converted) {
        return false;
    }
    const BuiltInComponent *built_in = find_built_in(record->class_id);
    if (built_in) {
        size_t field = 0;
        while (field < MOST_FIELDS && built_in->fields[field].from &&
               strcmp(key, built_in->fields[field].from) != 0) {
            field++;
        }
        return field < MOST_FIELDS && built_in->fields[field].from;
    }
    return record->class_id == CLASS_MONO_BEHAVIOUR
               ? !is_engine_field(key)
               : strcmp(key, "m_Mesh") == 0 || strcmp(key, "m_Materials") == 0;
}
