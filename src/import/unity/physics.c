// The physics of a GameObject that the importer leaves out. Without knowing of it, a simulation
// would accuse a crate that stands on a terrain, or a door that hangs on a hinge, of falling.
#include "import/unity/importer.h"

// The bits of m_Constraints that freeze a position.
enum { FROZEN_POSITION = 2 | 4 | 8 };

bool class_is_collider(int64_t class_id) {
    return class_id == CLASS_BOX_COLLIDER || class_id == CLASS_SPHERE_COLLIDER ||
           class_id == CLASS_CAPSULE_COLLIDER || class_id == CLASS_MESH_COLLIDER ||
           class_id == CLASS_TERRAIN_COLLIDER || class_id == CLASS_WHEEL_COLLIDER;
}

bool class_is_joint(int64_t class_id) {
    return class_id == CLASS_HINGE_JOINT || class_id == CLASS_FIXED_JOINT ||
           class_id == CLASS_CHARACTER_JOINT || class_id == CLASS_SPRING_JOINT ||
           class_id == CLASS_CONFIGURABLE_JOINT;
}

void physics_mark_joined(const ExpandedList *objects) {
    for (const ExpandedRecord *object = objects->first; object; object = object->next) {
        if (object->removed) {
            continue;
        }
        for (const ExpandedRecord *part = object->parts->components.first; part;
             part = part->next) {
            const Yaml *link = !part->removed && class_is_joint(part->record->class_id)
                                   ? yaml_get(part->fields, "m_ConnectedBody")
                                   : NULL;
            ExpandedRecord *joined = link && yaml_link_id(link)
                                         ? game_object_of(link_local_target(
                                               part->instance, yaml_link_id(link), link->place))
                                         : NULL;
            if (joined) {
                joined->is_joined = true;
            }
        }
        physics_mark_joined(&object->parts->children);
    }
}

static int64_t integer_field(const ExpandedRecord *component, const char *key, int64_t fallback) {
    return yaml_integer_or(yaml_get(component->fields, key), fallback);
}

// Scripts are known by their fields, since the packages that name them may be absent.
static const char *solid_script(const ExpandedRecord *script) {
    const Yaml *fields = script->fields;
    return yaml_get(fields, "m_ShapeType") && yaml_get(fields, "m_PrimitiveSize")
               ? "a shape of Unity Physics"
           : yaml_get(fields, "_SceneAsset") ? "a SubScene"
                                             : NULL;
}

static void note_component(Importer *importer, const ExpandedRecord *component,
                           UnimportedPhysics *physics) {
    int64_t class_id = component->record->class_id;
    if (class_id == CLASS_RIGIDBODY) {
        physics->is_swept = integer_field(component, "m_CollisionDetection", 0) != 0;
        if (integer_field(component, "m_Constraints", 0) & FROZEN_POSITION) {
            physics->restraint = "a frozen position";
        }
    } else if (class_is_joint(class_id)) {
        physics->restraint = "a joint";
    } else if (class_id == CLASS_CONSTANT_FORCE || class_id == CLASS_CHARACTER_CONTROLLER) {
        physics->restraint =
            class_id == CLASS_CONSTANT_FORCE ? "a ConstantForce" : "a CharacterController";
    } else if (class_id == CLASS_MONO_BEHAVIOUR && solid_script(component)) {
        physics->collider = solid_script(component);
    } else if (class_is_collider(class_id) && !component->authoring &&
               !integer_field(component, "m_IsTrigger", 0)) {
        physics->collider =
            arena_format(importer->worker.arena, "a %s", BRIEF_TEXT(component->record->fields.key));
    }
}

const UnimportedPhysics *physics_left_out(Importer *importer, const ExpandedRecord *object) {
    const UnityFile *file = object->instance->file;
    UnimportedPhysics physics = {.restraint = object->is_joined ? "a joint" : NULL};
    if (file->may_have_colliders || object->has_collider_inside) {
        physics.collider = file->is_model ? "colliders inside its model" : "a missing prefab";
    }
    for (const ExpandedRecord *part = object->parts->components.first; part; part = part->next) {
        if (!part->removed && integer_field(part, "m_Enabled", 1)) {
            note_component(importer, part, &physics);
        }
    }
    return physics.collider || physics.restraint || physics.is_swept
               ? arena_copy(importer->worker.arena, &physics, sizeof physics)
               : NULL;
}
