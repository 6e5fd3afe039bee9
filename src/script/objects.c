// Objects and entities as Lua sees them, and the functions that find them.
#include "script/entity_index.h"
#include "script/state.h"

// What a question about the scene counts as, towards the limit.
enum { FETCH_STEPS = 4 };

// The first three are those of ObjectText.
typedef enum Property {
    PROPERTY_NAME,
    PROPERTY_PATH,
    PROPERTY_ID,
    PROPERTY_PARENT,
    PROPERTY_CHILDREN,
    PROPERTY_SUBTREE,
    PROPERTY_ANCESTRY,
    PROPERTY_GET,
    PROPERTY_POSITION,
    PROPERTY_ROTATION,
    PROPERTY_SCALE,
    PROPERTY_FORWARD,
    PROPERTY_OUTCOME,
    PROPERTY_SECTION,
    PROPERTY_BOUNDS,
} Property;

static const char *const property_names[] = {
    "name",     "path",     "id",    "parent",  "children", "subtree", "ancestry", "get",
    "position", "rotation", "scale", "forward", "outcome",  "section", "bounds",   NULL};

void object_push(lua_State *lua, uint32_t object) {
    if (object == NONE) {
        lua_pushnil(lua);
    } else {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only ever turned back into the number
        lua_pushlightuserdata(lua, (void *)(uintptr_t)object);
    }
}

uint32_t object_at(lua_State *lua, int index) {
    return lua_islightuserdata(lua, index) ? (uint32_t)(uintptr_t)lua_touserdata(lua, index) : NONE;
}

const ScriptScope *scope_check(lua_State *lua) {
    const ScriptScope *scope = script_state(lua)->scope;
    if (!scope) {
        script_fail(lua, "do this in a function that an expression calls",
                    "there is no scene yet while a .lua file runs");
    }
    return scope;
}

Value reference_with_place(lua_State *lua, const Str *text) {
    const ScriptState *state = script_state(lua);
    const Value *authored =
        state->scope->log ? value_find_string(state->scope->log->component, text) : NULL;
    return value_from_string(text, authored ? authored->place : state->expression->text->place);
}

// ---- Components and children, which are fetched once in an evaluation

static MapValue *remembered(ScriptState *state, uint32_t object, uint32_t what, bool *is_new) {
    script_scratch(state);
    return map_insert(&state->known, map_pair(object, what), is_new);
}

static uint64_t count_values(const Value *value) {
    uint64_t count = 1;
    for (uint32_t i = 0; value && value_has_items(value) && i < value->count; i++) {
        count += count_values(&value->items[i]);
    }
    return count;
}

static void push_component(lua_State *lua, uint32_t object, const Str *name, const Type *type) {
    ScriptState *state = script_state(lua);
    bool is_new = false;
    MapValue *component = remembered(state, object, name->id, &is_new);
    if (is_new) {
        component->constant =
            state->scope->access->component(state->scope, object, name, script_scratch(state));
        script_spend(lua, FETCH_STEPS + count_values(component->constant));
    }
    ValueType read_as = value_type_of(type);
    read_as.is_list = value_is(component->constant, VALUE_ARRAY); // it is repeated on the object
    value_push(lua, component->constant, read_as);
}

// A list that lasts until the evaluation ends, of the objects in ScriptState.found.
static ScriptView *keep_found(lua_State *lua) {
    ScriptState *state = script_state(lua);
    Arena *scratch = script_scratch(state);
    ScriptView *list = NEW(scratch, ScriptView);
    list->count = (uint32_t)state->found.count;
    list->objects = arena_copy(scratch, state->found.items, list->count * sizeof(uint32_t));
    script_spend(lua, FETCH_STEPS + list->count);
    return list;
}

static void push_children(lua_State *lua, uint32_t object) {
    ScriptState *state = script_state(lua);
    bool is_new = false;
    MapValue *children = remembered(state, object, NONE, &is_new);
    if (is_new) {
        state->found.count = 0;
        state->scope->access->add_children(state->scope, object, state->blocks.heap, &state->found);
        children->pointer = keep_found(lua);
    }
    view_push(lua, *(const ScriptView *)children->constant);
}

// The object, and then each of its descendants in authored order.
static void find_subtree(ScriptState *state, uint32_t object) {
    Heap *heap = state->blocks.heap;
    Indices children = {0};
    array_push(heap, &state->found, object);
    state->scope->access->add_children(state->scope, object, heap, &children);
    for (size_t i = 0; i < children.count; i++) {
        find_subtree(state, children.items[i]);
    }
    heap_free(heap, children.items);
}

static void push_relatives(lua_State *lua, uint32_t object, Property property) {
    ScriptState *state = script_state(lua);
    state->found.count = 0;
    if (property == PROPERTY_SUBTREE) {
        find_subtree(state, object);
    }
    for (; property == PROPERTY_ANCESTRY && object != NONE;
         object = state->scope->access->parent(state->scope, object)) {
        array_push(state->blocks.heap, &state->found, object);
    }
    view_push(lua, *keep_found(lua));
}

static _Noreturn void refuse_name(lua_State *lua, const Str *name, bool may_be_property) {
    const ScriptScope *scope = scope_check(lua);
    Suggestion suggestion = {.wanted = name->text};
    if (may_be_property) {
        suggest_offer_all(&suggestion, property_names);
    }
    for (size_t i = 0; scope->schema && suggest_affordable(scope->worker->diags) &&
                       i < scope->schema->types.count;
         i++) {
        suggest_offer(&suggestion, scope->schema->types.items[i]->name->text);
    }
    script_fail(lua, script_hint(lua, &suggestion, "bake-expressions(7) lists what an object has"),
                may_be_property ? "unknown type or property \"%s\"" : "unknown type \"%s\"",
                name->text);
}

// The type of this name, or null. Only the schema of a world lists all that can be asked for: an
// authoring component needs no type, and a blob has only those that it uses.
static const Type *check_type(lua_State *lua, const Str *name, bool may_be_property) {
    const ScriptScope *scope = scope_check(lua);
    const Type *type = scope->schema ? schema_find(scope->schema, name) : NULL;
    if (!type && scope->schema && !scope->log) {
        refuse_name(lua, name, may_be_property);
    }
    return type;
}

static int get_component(lua_State *lua) {
    luaL_argexpected(lua, object_at(lua, 1) != NONE, 1, "an object");
    const Str *name = script_intern(lua, 2);
    push_component(lua, object_at(lua, 1), name, check_type(lua, name, false));
    return 1;
}

// ---- Properties

static void push_pose_part(lua_State *lua, uint32_t object, Property property) {
    const ScriptScope *scope = scope_check(lua);
    Quat q = QUAT_IDENTITY;
    bool needs_rotation = property == PROPERTY_ROTATION || property == PROPERTY_SCALE;
    Affine pose = scope->access->pose(scope, object, needs_rotation ? &q : NULL);
    if (property == PROPERTY_POSITION) {
        vector_push_point(lua, pose.origin);
    } else if (property == PROPERTY_ROTATION) {
        vector_push(lua,
                    (ScriptVector){.count = 4, .is_rotation = true, .parts = {q.x, q.y, q.z, q.w}});
    } else if (property == PROPERTY_SCALE) {
        Mat3 stretch = mat3_stretch(q, &pose.basis);
        vector_push_point(lua, (Vec3){stretch.x.x, stretch.y.y, stretch.z.z});
    } else {
        double length = vec3_length(pose.basis.z);
        vector_push_point(lua, vec3_scale(pose.basis.z, length > 0 ? 1 / length : 0));
    }
}

static void push_fact(lua_State *lua, uint32_t entity, Property property) {
    const ScriptScope *scope = scope_check(lua);
    EntityFacts facts = scope->access->facts ? scope->access->facts(scope, entity)
                                             : (EntityFacts){.section = NONE, .bounds = BOX_EMPTY};
    if (property == PROPERTY_OUTCOME) {
        lua_pushstring(lua, facts.outcome);
    } else if (property == PROPERTY_SECTION && facts.section != NONE) {
        lua_pushinteger(lua, facts.section);
    } else if (property == PROPERTY_BOUNDS && !box_is_empty(&facts.bounds)) {
        lua_createtable(lua, 0, 2);
        vector_push_point(lua, vec3_of(facts.bounds.min));
        lua_setfield(lua, -2, "min");
        vector_push_point(lua, vec3_of(facts.bounds.max));
        lua_setfield(lua, -2, "max");
    } else {
        lua_pushnil(lua);
    }
}

static void push_property(lua_State *lua, uint32_t object, Property property) {
    const ScriptScope *scope = scope_check(lua);
    script_spend(lua, FETCH_STEPS);
    if (property <= PROPERTY_ID) {
        const Str *text = scope->access->text(scope, object, (ObjectText)property);
        lua_pushstring(lua, text ? text->text : NULL);
    } else if (property == PROPERTY_PARENT) {
        object_push(lua, scope->access->parent(scope, object));
    } else if (property == PROPERTY_CHILDREN) {
        push_children(lua, object);
    } else if (property <= PROPERTY_ANCESTRY) {
        push_relatives(lua, object, property);
    } else if (property == PROPERTY_GET) {
        lua_pushcfunction(lua, get_component);
    } else if (property <= PROPERTY_FORWARD) {
        push_pose_part(lua, object, property);
    } else {
        push_fact(lua, object, property);
    }
}

// The upvalue is a table from the name of each property to its number.
static int read_object(lua_State *lua) {
    uint32_t object = object_at(lua, 1);
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNUMBER) {
        push_property(lua, object, (Property)lua_tointeger(lua, -1));
        return 1;
    }
    const Str *name = script_intern(lua, 2);
    const Type *type = check_type(lua, name, true);
    push_component(lua, object, name, type);
    if (!type && lua_isnil(lua, -1) && name->text[0] >= 'a' && name->text[0] <= 'z') {
        refuse_name(lua, name, true); // far more likely a misspelt property than a component
    }
    return 1;
}

static int object_to_text(lua_State *lua) {
    push_property(lua, object_at(lua, 1), PROPERTY_PATH);
    return 1;
}

// ---- Searches

static int find_object(lua_State *lua) {
    const ScriptScope *scope = scope_check(lua);
    lua_settop(lua, 1);
    if (!lua_isnil(lua, 1) && object_at(lua, 1) == NONE) {
        Value reference = reference_with_place(lua, script_intern(lua, 1));
        script_spend(lua, FETCH_STEPS);
        object_push(lua, scope->access->find(scope, &reference));
    }
    return 1;
}

static const ScriptScope *check_searchable(lua_State *lua) {
    const ScriptScope *scope = scope_check(lua);
    if (!scope->index) {
        script_fail(lua, "no entity exists yet; do it in a system or a rule",
                    "a baker cannot search the entities");
    }
    return scope;
}

static int find_all(lua_State *lua) {
    const ScriptScope *scope = check_searchable(lua);
    const Str *name = script_intern(lua, 1);
    check_type(lua, name, false);
    const Indices *entities = entities_with_type(scope, name);
    view_push(lua, (ScriptView){.count = (uint32_t)entities->count, .objects = entities->items});
    return 1;
}

static int find_near(lua_State *lua) {
    ScriptState *state = script_state(lua);
    const ScriptScope *scope = check_searchable(lua);
    Vec3 point = vector_check_point(lua, 1);
    script_spend(lua, entities_near(scope, point, luaL_checknumber(lua, 2), state->blocks.heap,
                                    &state->found));
    view_push(lua, *keep_found(lua));
    return 1;
}

static int find_holding(lua_State *lua) {
    ScriptState *state = script_state(lua);
    const ScriptScope *scope = check_searchable(lua);
    Vec3 point = vector_check_point(lua, 1);
    script_spend(lua, entities_holding(scope, point, state->blocks.heap, &state->found));
    view_push(lua, *keep_found(lua));
    return 1;
}

void objects_open(lua_State *lua) {
    object_push(lua, 0);
    metatable_push(lua, (const luaL_Reg[]){{"__newindex", script_refuse_write},
                                           {"__tostring", object_to_text},
                                           {"__concat", script_join},
                                           {NULL, NULL}});
    lua_newtable(lua);
    for (int i = 0; property_names[i]; i++) {
        lua_pushinteger(lua, i);
        lua_setfield(lua, -2, property_names[i]);
    }
    lua_pushcclosure(lua, read_object, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2); // for every light userdata
    lua_pop(lua, 1);
    lua_register(lua, "find", find_object);
    lua_register(lua, "all", find_all);
    lua_register(lua, "near", find_near);
    lua_register(lua, "inside", find_holding);
}
