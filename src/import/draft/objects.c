// What a baker may ask about GameObjects: their names, poses, relatives and components.
#include "import/draft/evaluator.h"

static const CodeType transform_type = {.name = "Transform"};
static const CodeType object_type = {.name = "GameObject"};
static const CodeType rotation_type = {.name = "Quaternion"};

// For those of Unity's classes that the importer calls something else, or that are several.
static const struct {
    const char *class_name, *components;
} renamed[] = {
    {"Animator", "Animated"},
    {"Animation", "Animated"},
    {"Collider", "BoxCollider SphereCollider CapsuleCollider MeshCollider"},
    {"Renderer", "MeshRenderer SpriteRenderer LineRenderer TrailRenderer ParticleSystemRenderer"},
    {"MeshFilter", "MeshRenderer MeshFilter"},
    {"BakingOnlyEntityAuthoring", "BakingOnly"},
    {"LinkedEntityGroupAuthoring", "LinkedEntityGroup"},
};

const char *components_of_class(const CodeType *type, Arena *arena) {
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (type_is(type, renamed[i].class_name)) {
            return renamed[i].components;
        }
    }
    if (!type || !type->declaration) {
        return !type ||
                       type_is(
                           type,
                           "Transform GameObject Component Behaviour MonoBehaviour StaticOptimizeEntity SceneSectionComponent")
                   ? NULL
                   : type->name;
    }
    Text names = {.heap = arena->heap};
    for (size_t i = 0; i < type->declaration->script_classes.count; i++) {
        text_format(&names, names.length ? " %s" : "%s",
                    type->declaration->script_classes.items[i]->script->component);
    }
    return names.length                                ? text_keep(&names, arena)
           : type->declaration->kind == DECLARED_CLASS ? type->name
                                                       : NULL;
}

static const Symbol *in_scene(Evaluator *evaluator, const CodeType *type, const char *lua) {
    Symbol object = *symbol_computed(evaluator->arena, SYMBOL_OBJECT, false, lua);
    object.type = type;
    object.is_in_scene = object.kind == SYMBOL_OBJECT;
    return symbol_keep(evaluator->arena, object);
}

static const Symbol *list_of(Evaluator *evaluator, const CodeType *item, const char *lua) {
    Symbol list = *symbol_computed(evaluator->arena, SYMBOL_LIST, false, lua);
    list.type = arena_copy(evaluator->arena,
                           &(CodeType){.name = "List", .arguments = {item}, .argument_count = 1},
                           sizeof(CodeType));
    return symbol_keep(evaluator->arena, list);
}

const Symbol *object_self(Evaluator *evaluator, const CodeType *type) {
    static const Authored component = {.lua = "data", .from = "", .is_present = true};
    return symbol_keep(evaluator->arena, (Symbol){.kind = SYMBOL_OBJECT,
                                                  .type = type,
                                                  .lua = SELF,
                                                  .is_in_scene = true,
                                                  .authored = type ? &component : NULL});
}

// The Lua of one of the object's properties. It is nil if the object is.
static const char *property_of(Evaluator *evaluator, const Symbol *object, const char *name) {
    return symbol_is_self(object)
               ? arena_format(evaluator->arena, SELF ".%s", name)
               : arena_format(evaluator->arena,
                              object->is_in_scene ? "(%s or {}).%s" : "(find(%s) or {}).%s",
                              object->lua, name);
}

const Symbol *object_children(Evaluator *evaluator, const Symbol *object) {
    return list_of(evaluator, &transform_type, property_of(evaluator, object, "children"));
}

// A component that is repeated reads as a list, of which Unity gives the first.
const Authored *object_fields(Evaluator *evaluator, const Symbol *object) {
    Arena *arena = evaluator->arena;
    if (symbol_is_self(object) || !object->is_in_scene) {
        return symbol_is_self(object) ? object->authored : NULL;
    }
    const char *name = components_of_class(object->type, arena);
    if (!name || strchr(name, ' ')) {
        return NULL;
    }
    Authored fields = {
        .lua = arena_format(
            arena,
            "collect({%s}, function(o) local c = o:get('%s') return c and (c[1] or c) end)[1]",
            object->lua, name)};
    return arena_copy(arena, &fields, sizeof fields);
}

// ---- Properties

static const Symbol *pose_part(Evaluator *evaluator, const Symbol *object, const char *name,
                               uint32_t count) {
    Arena *arena = evaluator->arena;
    const char *lua = property_of(evaluator, object, name);
    const Symbol *parts[MOST_VECTOR_PARTS];
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = symbol_computed(arena, SYMBOL_NUMBER, false,
                                   arena_format(arena, "%s.%c", lua, "xyzw"[i]));
    }
    Symbol vector = *symbol_vector(arena, parts, count);
    vector.lua = lua;
    vector.type = count == 4 ? &rotation_type : NULL;
    return symbol_keep(arena, vector);
}

static const Symbol *as_class(Evaluator *evaluator, const Symbol *object, const CodeType *type) {
    Symbol same = *object;
    same.type = type;
    same.set = NULL;
    same.authored = symbol_is_self(object) ? NULL : same.authored;
    return symbol_keep(evaluator->arena, same);
}

// Another object may be null, or a prefab, so only the baker's own has a pose and a name here.
static const Symbol *own_property(Evaluator *evaluator, const Symbol *object, const char *name) {
    if (type_is(object->type, "Transform") &&
        text_is_among(name, "position forward lossyScale rotation")) {
        return pose_part(evaluator, object, name[0] == 'l' ? "scale" : name,
                         name[0] == 'r' ? 4 : 3);
    }
    if (strcmp(name, "root") == 0) {
        return in_scene(evaluator, &transform_type, SELF ".ancestry[#" SELF ".ancestry]");
    }
    if (strcmp(name, "name") == 0) {
        return symbol_computed(evaluator->arena, SYMBOL_TEXT, false, SELF ".name");
    }
    return object->authored && strcmp(name, "enabled") == 0 ? symbol_bool(true)
                                                            : NULL; // else it is not baked
}

const Symbol *object_member(Evaluator *evaluator, const Symbol *object, const char *name) {
    if (text_is_among(name, "gameObject transform")) {
        return as_class(evaluator, object, name[0] == 'g' ? &object_type : &transform_type);
    }
    if (type_is(object->type, "Transform") && strcmp(name, "parent") == 0) {
        return in_scene(evaluator, &transform_type, property_of(evaluator, object, "parent"));
    }
    if (type_is(object->type, "Transform") && strcmp(name, "childCount") == 0) {
        return list_length(evaluator, object_children(evaluator, object));
    }
    return symbol_is_self(object) ? own_property(evaluator, object, name) : NULL;
}

// ---- Components

// Of the objects in a list, those that have a component of this class. It may be unknown.
static const Symbol *those_with(Evaluator *evaluator, const char *objects, const CodeType *type) {
    const char *names = components_of_class(type, evaluator->arena);
    if (!names) {
        return type_is(type, "Transform") ? list_of(evaluator, type, objects) : &symbol_unknown;
    }
    Text lua = {.heap = evaluator->arena->heap};
    text_format(&lua, "collect(%s, function(o) return (", objects);
    for (const char *at = names; *at; at += strspn(at, " ")) {
        int length = (int)strcspn(at, " ");
        text_format(&lua, "%so:get('%.*s')", at == names ? "" : " or ", length, at);
        at += length;
    }
    text_put(&lua, ") and o end)");
    return list_of(evaluator, type, text_keep(&lua, evaluator->arena));
}

// The same for one object, which is simpler to say if it is the baker's own.
static const Symbol *own_component(Evaluator *evaluator, const CodeType *type) {
    const char *name = components_of_class(type, evaluator->arena);
    return name && !strchr(name, ' ')
               ? in_scene(evaluator, type,
                          arena_format(evaluator->arena, "(" SELF ":get('%s') and " SELF ")", name))
               : NULL;
}

static const Symbol *first_of(Evaluator *evaluator, const Symbol *list) {
    return list->kind == SYMBOL_LIST ? in_scene(evaluator, list->type->arguments[0],
                                                arena_format(evaluator->arena, "%s[1]", list->lua))
                                     : &symbol_unknown;
}

// GetComponent, GetComponentsInChildren and their like. A list among the arguments takes the
// result.
static const Symbol *get_components(Evaluator *evaluator, const Call *call, const Symbol *object) {
    const char *name =
        call->name->text + strlen(call->name->text[0] == 'T' ? "TryGetComponent" : "GetComponent");
    bool is_plural = *name == 's';
    const Syntax *filled = call->count && (is_plural || call->name->text[0] == 'T') &&
                                   call->arguments[call->count - 1]->kind == SYMBOL_UNKNOWN
                               ? call->written[call->count - 1]
                               : NULL;
    const CodeType *given = filled ? call->arguments[call->count - 1]->type : NULL;
    const CodeType *type = call->type_count         ? call->types[0]
                           : type_is(given, "List") ? given->arguments[0]
                                                    : NULL;
    const Symbol *found = &symbol_unknown;
    if (!name[is_plural] && !is_plural &&
        (type_is(type, "Transform") ||
         (type && object->type && type->name == object->type->name))) {
        found = type_is(type, "Transform") ? as_class(evaluator, object, type) : object;
    } else if (!*name && symbol_is_self(object) && own_component(evaluator, type)) {
        found = own_component(evaluator, type);
    } else if (object->is_in_scene) {
        const char *objects =
            !name[is_plural]
                ? arena_format(evaluator->arena, "{%s}", object->lua)
                : property_of(evaluator, object, strstr(name, "Parent") ? "ancestry" : "subtree");
        found = those_with(evaluator, objects, type);
        found = is_plural ? found : first_of(evaluator, found);
    }
    if (filled) {
        assign(evaluator, filled, found);
    }
    return call->name->text[0] == 'T' ? symbol_truth(evaluator->arena, found) : found;
}

static const Symbol *get_children(Evaluator *evaluator, const Symbol *object, const Symbol *last) {
    if (!last || last->kind == SYMBOL_OBJECT || (last->is_constant && last->number == 0)) {
        return object_children(evaluator, object);
    }
    return !last->is_constant
               ? &symbol_unknown
               : list_of(evaluator, &object_type,
                         arena_format(evaluator->arena,
                                      "collect(%s, function(o) return o ~= find(%s) and o end)",
                                      property_of(evaluator, object, "subtree"), object->lua));
}

// The baker's own versions of these take the object first, and mean its own if there is none.
const Symbol *object_call(Evaluator *evaluator, const Call *call) {
    const Symbol *last = call->count ? call->arguments[call->count - 1] : NULL;
    const Symbol *object = call->target;
    if (object->kind == SYMBOL_BAKER) {
        bool is_named = call->count && call->arguments[0]->kind == SYMBOL_OBJECT;
        bool is_own = call->count == 0 || call->arguments[0]->kind != SYMBOL_UNKNOWN ||
                      type_is(call->arguments[0]->type, "List");
        object = is_named ? call->arguments[0] : is_own ? object_self(evaluator, NULL) : NULL;
    }
    if (!object) {
        return NULL;
    }
    if (token_among(
            call->name,
            "GetComponent GetComponents TryGetComponent GetComponentInParent GetComponentsInParent GetComponentInChildren GetComponentsInChildren")) {
        return get_components(evaluator, call, object);
    }
    if (token_is(call->name, "GetParent")) {
        return in_scene(evaluator, &object_type, property_of(evaluator, object, "parent"));
    }
    if (token_is(call->name, "GetChild") && last) {
        const Symbol *children = object_children(evaluator, object);
        return children->kind == SYMBOL_LIST ? list_at(evaluator, children, last) : children;
    }
    if (token_is(call->name, "GetChildCount")) {
        return list_length(evaluator, object_children(evaluator, object));
    }
    if (token_is(call->name, "GetChildren")) {
        return get_children(evaluator, object, last);
    }
    return token_is(call->name, "GetName") ? object_member(evaluator, object, "name") : NULL;
}
