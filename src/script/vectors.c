// Vectors and their arithmetic. A list or a table of two to four numbers serves as one too.
#include "script/state.h"

// No vector outlasts its evaluation, so the first few of each are the same userdata every time.
enum { POOLED_VECTORS = 8 };

static void push_new_vector(lua_State *lua) {
    lua_newuserdatauv(lua, sizeof(ScriptVector), 0);
    slot_push(lua, SLOT_VECTOR_METATABLE);
    lua_setmetatable(lua, -2);
}

void vector_push(lua_State *lua, ScriptVector vector) {
    ScriptState *state = script_state(lua);
    if (state->scope && state->pooled_vectors_used < POOLED_VECTORS) {
        slot_push(lua, SLOT_POOLED_VECTORS + state->pooled_vectors_used++);
    } else {
        push_new_vector(lua);
    }
    vector.kind = USERDATA_VECTOR;
    vector.is_constant = false;
    *(ScriptVector *)lua_touserdata(lua, -1) = vector;
}

void vector_push_point(lua_State *lua, Vec3 point) {
    vector_push(lua, (ScriptVector){.count = 3, .parts = {point.x, point.y, point.z}});
}

// The part that the key at `index` names, by a letter or by a number from 1. NONE for any other.
static uint32_t axis_at(lua_State *lua, int index) {
    if (lua_type(lua, index) == LUA_TSTRING) {
        return lua_rawlen(lua, index) == 1 ? vector_axis_of_letter(*lua_tostring(lua, index))
                                           : NONE;
    }
    lua_Integer number = lua_tointeger(lua, index);
    return number >= 1 && number <= 4 ? (uint32_t)number - 1 : NONE;
}

// Reads a vector, or a list or a table of two to four numbers. False for any other value.
static bool vector_read(lua_State *lua, int index, ScriptVector *vector) {
    const ScriptVector *own = userdata_at(lua, index, USERDATA_VECTOR);
    *vector = own ? *own : (ScriptVector){0};
    if (own || (!lua_istable(lua, index) && !userdata_at(lua, index, USERDATA_VIEW))) {
        return own;
    }
    index = lua_absindex(lua, index);
    lua_Integer count = table_push_keys(lua, index);
    int keys = lua_gettop(lua);
    unsigned seen = 0;
    for (lua_Integer i = 1; count <= 4 && i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        uint32_t axis = axis_at(lua, -1);
        if (axis != NONE && lua_gettable(lua, index) == LUA_TNUMBER) {
            vector->parts[axis] = lua_tonumber(lua, -1);
            seen |= 1U << axis;
        }
    }
    lua_pop(lua, 1);
    vector->count = (uint8_t)count;
    return count >= 2 && count <= 4 && seen == (1U << count) - 1;
}

static Vec3 as_point(const ScriptVector *vector) {
    return (Vec3){vector->parts[0], vector->parts[1], vector->parts[2]};
}

static Quat as_rotation(const ScriptVector *vector) {
    return (Quat){vector->parts[0], vector->parts[1], vector->parts[2], vector->parts[3]};
}

Vec3 vector_check_point(lua_State *lua, int index) {
    uint32_t object = object_at(lua, index);
    if (object != NONE) {
        const ScriptScope *scope = scope_check(lua);
        return scope->access->pose(scope, object, NULL).origin;
    }
    ScriptVector vector;
    luaL_argexpected(lua, vector_read(lua, index, &vector) && vector.count <= 3, index,
                     "a point or an object");
    return as_point(&vector);
}

// ---- Operators

// A number stands for a vector with that number in each part, and has a `count` of 0.
static ScriptVector check_operand(lua_State *lua, int index) {
    ScriptVector operand;
    if (lua_type(lua, index) == LUA_TNUMBER) {
        double number = lua_tonumber(lua, index);
        return (ScriptVector){.parts = {number, number, number, number}};
    }
    if (!vector_read(lua, index, &operand)) {
        script_fail(lua, "a vector has two to four numbers",
                    "arithmetic needs vectors and numbers, and not this %s value",
                    lua_isnil(lua, index) ? "nil" : "other");
    }
    return operand;
}

static bool push_rotated(lua_State *lua, const ScriptVector *rotation, const ScriptVector *other) {
    if (other->count == 3) {
        Mat3 matrix = quat_matrix(as_rotation(rotation));
        vector_push_point(lua, mat3_apply(&matrix, as_point(other)));
    } else if (other->is_rotation) {
        Quat q = quat_mul(as_rotation(rotation), as_rotation(other));
        vector_push(lua,
                    (ScriptVector){.count = 4, .is_rotation = true, .parts = {q.x, q.y, q.z, q.w}});
    }
    return other->count == 3 || other->is_rotation;
}

static int combine(lua_State *lua, int operation) {
    ScriptVector a = check_operand(lua, 1);
    ScriptVector b = check_operand(lua, 2);
    if (operation == LUA_OPMUL && a.is_rotation && push_rotated(lua, &a, &b)) {
        return 1;
    }
    if (a.count && b.count && a.count != b.count) {
        script_fail(lua, NULL, "one vector has %d parts, and the other %d", a.count, b.count);
    }
    ScriptVector result = {.count = MAX(a.count, b.count)};
    for (size_t i = 0; i < result.count; i++) {
        lua_pushnumber(lua, a.parts[i]);
        if (operation != LUA_OPUNM) {
            lua_pushnumber(lua, b.parts[i]);
        }
        lua_arith(lua, operation);
        result.parts[i] = lua_tonumber(lua, -1);
    }
    vector_push(lua, result);
    return 1;
}

static int operate(lua_State *lua) {
    return combine(lua, (int)lua_tointeger(lua, lua_upvalueindex(1)));
}

static int are_equal(lua_State *lua) {
    ScriptVector a;
    ScriptVector b;
    bool equal = vector_read(lua, 1, &a) && vector_read(lua, 2, &b) && a.count == b.count;
    for (size_t i = 0; equal && i < a.count; i++) {
        equal = a.parts[i] == b.parts[i];
    }
    lua_pushboolean(lua, equal);
    return 1;
}

void vector_set_operators(lua_State *lua) {
    static const struct {
        const char *name;
        int operation;
    } operators[] = {{"__add", LUA_OPADD}, {"__sub", LUA_OPSUB},   {"__mul", LUA_OPMUL},
                     {"__div", LUA_OPDIV}, {"__idiv", LUA_OPIDIV}, {"__mod", LUA_OPMOD},
                     {"__unm", LUA_OPUNM}};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        lua_pushinteger(lua, operators[i].operation);
        lua_pushcclosure(lua, operate, 1);
        lua_setfield(lua, -2, operators[i].name);
    }
    luaL_setfuncs(
        lua, (const luaL_Reg[]){{"__eq", are_equal}, {"__concat", script_join}, {NULL, NULL}}, 0);
}

// ---- Parts

static _Noreturn void refuse_part(lua_State *lua) {
    script_fail(lua, "its parts are x, y, z and w, or 1 to 4", "this vector has no part \"%s\"",
                script_push_text(lua, 2));
}

static int read_part(lua_State *lua) {
    const ScriptVector *vector = lua_touserdata(lua, 1);
    uint32_t axis = axis_at(lua, 2);
    if (axis < vector->count) {
        lua_pushnumber(lua, vector->parts[axis]);
    } else if (lua_type(lua, 2) != LUA_TNUMBER) { // ipairs ends at a nil
        refuse_part(lua);
    }
    return axis < vector->count;
}

static int write_part(lua_State *lua) {
    ScriptVector *vector = lua_touserdata(lua, 1);
    uint32_t axis = axis_at(lua, 2);
    if (axis >= vector->count) {
        refuse_part(lua);
    }
    if (vector->is_constant) {
        constants_refuse_change(lua, "this vector");
    }
    vector->parts[axis] = luaL_checknumber(lua, 3);
    return 0;
}

static int count_parts(lua_State *lua) {
    lua_pushinteger(lua, ((const ScriptVector *)lua_touserdata(lua, 1))->count);
    return 1;
}

int vector_to_text(lua_State *lua) {
    ScriptVector vector;
    if (!vector_read(lua, 1, &vector)) {
        lua_pushliteral(lua, "table");
        return 1;
    }
    for (size_t i = 0; i < vector.count; i++) {
        double part = vector.parts[i];
        lua_pushstring(lua, i ? ", " : "(");
        if (part == floor(part) && fabs(part) < 0x1p53) {
            lua_pushinteger(lua, (lua_Integer)part);
        } else {
            lua_pushnumber(lua, part);
        }
    }
    lua_pushliteral(lua, ")");
    lua_concat(lua, 2 * vector.count + 1);
    return 1;
}

static int make_vector(lua_State *lua) {
    ScriptVector vector = {.count = (uint8_t)MIN(MAX(lua_gettop(lua), 2), 4)};
    luaL_argcheck(lua, lua_gettop(lua) <= 4, 5, "a vector has at most four parts");
    for (int i = 0; i < vector.count; i++) {
        vector.parts[i] = luaL_checknumber(lua, i + 1);
    }
    vector_push(lua, vector);
    return 1;
}

static int measure_distance(lua_State *lua) {
    Vec3 from = vector_check_point(lua, 1);
    lua_pushnumber(lua, vec3_length(vec3_sub(from, vector_check_point(lua, 2))));
    return 1;
}

void vectors_open(lua_State *lua) {
    metatable_push(lua, (const luaL_Reg[]){{"__index", read_part},
                                           {"__newindex", write_part},
                                           {"__len", count_parts},
                                           {"__tostring", vector_to_text},
                                           {NULL, NULL}});
    vector_set_operators(lua);
    slot_set(lua, SLOT_VECTOR_METATABLE);
    for (unsigned i = 0; i < POOLED_VECTORS; i++) {
        push_new_vector(lua);
        slot_set(lua, SLOT_POOLED_VECTORS + i);
    }
    lua_register(lua, "vec", make_vector);
    lua_register(lua, "distance", measure_distance);
}
