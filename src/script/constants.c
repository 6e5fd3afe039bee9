// Keeping one evaluation from leaving anything for the next. Once the files have run, each table
// that can be reached is frozen: its fields move to a hidden table, so that every write meets
// __newindex. A file's locals cannot be frozen, so they are compared afterwards.
#include "script/state.h"

// Its address is the key of the hidden table in a frozen table's metatable.
static const char hidden_fields = 0;

void metatable_hide(lua_State *lua) {
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
}

void metatable_push(lua_State *lua, const luaL_Reg *metamethods) {
    lua_newtable(lua);
    luaL_setfuncs(lua, metamethods, 0);
    metatable_hide(lua);
}

void constants_push_fields(lua_State *lua, int index) {
    int top = lua_gettop(lua);
    if (!lua_getmetatable(lua, index) || lua_rawgetp(lua, -1, &hidden_fields) == LUA_TNIL) {
        lua_pushvalue(lua, index);
    }
    lua_copy(lua, -1, top + 1);
    lua_settop(lua, top + 1);
}

// ---- setmetatable

// An __index that is a table, which is the upvalue. As a function it counts towards the limits, and
// a long chain of them does not.
static int read_inherited(lua_State *lua) {
    script_spend(lua, 1);
    lua_gettable(lua, lua_upvalueindex(1));
    return 1;
}

// Pops a metamethod, and sets it in the table at `metatable`.
static void set_metamethod(lua_State *lua, int metatable, const char *name) {
    if (strcmp(name, "__gc") == 0 || strcmp(name, "__mode") == 0 || strcmp(name, "__len") == 0) {
        script_fail(lua, NULL, "a metatable cannot have %s here", name);
    }
    if (strcmp(name, "__index") == 0 && !lua_isfunction(lua, -1)) {
        lua_pushcclosure(lua, read_inherited, 1);
    }
    if (strcmp(name, "__name") == 0 || strcmp(name, "__metatable") == 0) {
        lua_pop(lua, 1);
    } else if (lua_isfunction(lua, -1)) {
        lua_setfield(lua, metatable, name);
    } else {
        script_fail(lua, NULL, "the metamethod %s must be a function", name);
    }
}

_Noreturn void constants_refuse_change(lua_State *lua, const char *what) {
    script_fail(lua, "no state lasts from one evaluation to the next; use a local of the function",
                "%s cannot be changed once the .lua files have run", what);
}

// The table gets a copy of the metamethods. So a frozen table can serve as a metatable, and what is
// refused here cannot be added later.
int constants_set_metatable(lua_State *lua) {
    enum { TABLE = 1, GIVEN, OWN_FIELDS, COPY, KEYS };
    lua_settop(lua, GIVEN);
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, GIVEN) || lua_istable(lua, GIVEN), GIVEN, "nil or table");
    constants_push_fields(lua, TABLE);
    if (!lua_rawequal(lua, TABLE, OWN_FIELDS)) {
        constants_refuse_change(lua, "this table's metatable");
    }
    if (lua_isnil(lua, GIVEN)) {
        lua_pushnil(lua);
    } else {
        lua_newtable(lua);
        for (lua_Integer i = table_push_keys(lua, GIVEN); i > 0; i--, lua_settop(lua, KEYS)) {
            const char *name =
                lua_rawgeti(lua, KEYS, i) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
            if (strncmp(name, "__", 2) == 0) {
                lua_getfield(lua, GIVEN, name);
                set_metamethod(lua, COPY, name);
            }
        }
        lua_copy(lua, GIVEN, KEYS);
        lua_setfield(lua, COPY, "__metatable");
    }
    lua_setmetatable(lua, TABLE);
    lua_settop(lua, TABLE);
    return 1;
}

// ---- Frozen tables

// The upvalues are the hidden fields, and the __index that the table had. Since the globals and
// `string` are frozen, this is the only way to what the files have defined.
static int read_frozen(lua_State *lua) {
    script_state(lua)->may_have_run_files = true;
    script_count_instructions(script_state(lua));
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL && !lua_isnil(lua, lua_upvalueindex(2))) {
        lua_pushvalue(lua, lua_upvalueindex(2));
        lua_pushvalue(lua, 1);
        lua_pushvalue(lua, 2);
        lua_call(lua, 2, 1);
    }
    return 1;
}

static int write_frozen(lua_State *lua) {
    constants_refuse_change(lua, lua_pushfstring(lua, "\"%s\"", script_push_text(lua, 2)));
}

static int measure_frozen(lua_State *lua) {
    constants_push_fields(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
    return 1;
}

// The stack of constants_freeze. The queue has each value that has been reached, once.
enum { SEEN = 1, QUEUE, LOCALS, CURRENT };

// Pops the value.
static void reach(lua_State *lua) {
    bool holds_nothing = lua_type(lua, -1) <= LUA_TSTRING;
    lua_pushvalue(lua, -1);
    if (holds_nothing || lua_rawget(lua, SEEN) != LUA_TNIL) {
        lua_pop(lua, 2);
        return;
    }
    lua_copy(lua, -2, -1);
    lua_rawseti(lua, QUEUE, (lua_Integer)lua_rawlen(lua, QUEUE) + 1);
    lua_pushboolean(lua, true);
    lua_rawset(lua, SEEN);
}

static void reach_fields(lua_State *lua, int table) {
    for (lua_pushnil(lua); lua_next(lua, table);) {
        reach(lua);
        lua_pushvalue(lua, -1);
        reach(lua);
    }
}

static void freeze_table(lua_State *lua) {
    enum { HIDDEN = CURRENT + 1, METATABLE };
    reach_fields(lua, CURRENT);
    // The array part is sized first, so that a list with holes keeps its length.
    lua_createtable(lua, (int)MIN(lua_rawlen(lua, CURRENT), INT32_MAX), 0);
    for (lua_pushnil(lua); lua_next(lua, CURRENT);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, HIDDEN);
        lua_pushvalue(lua, -1);
        lua_pushnil(lua);
        lua_rawset(lua, CURRENT);
    }
    if (!lua_getmetatable(lua, CURRENT)) {
        metatable_push(lua, (const luaL_Reg[]){{NULL, NULL}});
    }
    reach_fields(lua, METATABLE);
    lua_pushvalue(lua, HIDDEN);
    lua_getfield(lua, METATABLE, "__index");
    lua_pushcclosure(lua, read_frozen, 2);
    lua_setfield(lua, METATABLE, "__index");
    luaL_setfuncs(
        lua,
        (const luaL_Reg[]){{"__newindex", write_frozen}, {"__len", measure_frozen}, {NULL, NULL}},
        0);
    lua_pushvalue(lua, HIDDEN);
    lua_rawsetp(lua, METATABLE, &hidden_fields);
    lua_setmetatable(lua, CURRENT);
}

// Each local takes three items of LOCALS: a function that has it, its number there, and its value.
static void remember_locals(lua_State *lua) {
    for (int number = 1; lua_getupvalue(lua, CURRENT, number); number++) {
        const void *identity = lua_upvalueid(lua, CURRENT, number);
        if (lua_rawgetp(lua, SEEN, identity) == LUA_TNIL) {
            lua_Integer end = 3 * ++script_state(lua)->file_local_count;
            lua_pushboolean(lua, true);
            lua_rawsetp(lua, SEEN, identity);
            lua_pushvalue(lua, CURRENT);
            lua_rawseti(lua, LOCALS, end - 2);
            lua_pushinteger(lua, number);
            lua_rawseti(lua, LOCALS, end - 1);
            lua_pushvalue(lua, -2);
            lua_rawseti(lua, LOCALS, end);
        }
        lua_pop(lua, 1);
        reach(lua);
    }
}

// An iterator from pairs or gmatch has its position in upvalues. The first upvalue of a function
// that library.c guards is a light userdata.
static void check_c_function(lua_State *lua) {
    if (!lua_getupvalue(lua, CURRENT, 1) || lua_islightuserdata(lua, -1)) {
        return;
    }
    if (lua_tocfunction(lua, CURRENT) != read_inherited) {
        script_fail(lua, "make it in the function that uses it",
                    "an iterator cannot be kept once the .lua files have run");
    }
    reach(lua);
}

static int freeze_all(lua_State *lua) {
    lua_newtable(lua);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushglobaltable(lua);
    reach(lua);
    lua_pushliteral(lua, ""); // a file may have renamed `string`, which strings still lead to
    luaL_getmetafield(lua, -1, "__index");
    reach(lua);
    lua_settop(lua, LOCALS);
    for (lua_Integer i = 1; lua_rawgeti(lua, QUEUE, i) != LUA_TNIL; i++, lua_settop(lua, LOCALS)) {
        ScriptVector *vector = userdata_at(lua, CURRENT, USERDATA_VECTOR);
        if (vector) {
            vector->is_constant = true;
        } else if (lua_istable(lua, CURRENT)) {
            freeze_table(lua);
        } else if (lua_iscfunction(lua, CURRENT)) {
            check_c_function(lua);
        } else {
            remember_locals(lua);
        }
    }
    lua_settop(lua, LOCALS);
    slot_set(lua, SLOT_FILE_LOCALS);
    return 0;
}

void constants_freeze(lua_State *lua) {
    lua_pushcfunction(lua, freeze_all);
    lua_call(lua, 0, 0);
}

int constants_restore_locals(lua_State *lua) {
    enum { LIST = 2, FUNCTION, NUMBER, SAVED, NOW };
    const char *changed = NULL;
    slot_push(lua, SLOT_FILE_LOCALS);
    for (lua_Integer i = 0; i < script_state(lua)->file_local_count; i++, lua_settop(lua, LIST)) {
        for (int item = 1; item <= 3; item++) {
            lua_rawgeti(lua, LIST, 3 * i + item);
        }
        int number = (int)lua_tointeger(lua, NUMBER);
        const char *name = lua_getupvalue(lua, FUNCTION, number);
        bool differs = !lua_rawequal(lua, SAVED, NOW) && lua_rawequal(lua, SAVED, SAVED); // not NaN
        // The order of the locals differs between runs, so the first by name is the one reported.
        changed = differs && (!changed || strcmp(name, changed) < 0) ? name : changed;
        lua_settop(lua, SAVED);
        lua_setupvalue(lua, FUNCTION, number);
    }
    if (changed) {
        constants_refuse_change(lua, lua_pushfstring(lua, "the local \"%s\"", changed));
    }
    return 0;
}
