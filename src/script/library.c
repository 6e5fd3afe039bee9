// What is left of Lua's standard library: nothing that reaches outside, differs between runs, or
// can work for long without the limits noticing.
#include <lualib.h>

#include "script/state.h"

// ---- Text without addresses

const char *script_push_text(lua_State *lua, int index) {
    int type = lua_type(lua, index);
    index = lua_absindex(lua, index);
    if (type == LUA_TFUNCTION || type == LUA_TTABLE) {
        if (luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
            return lua_pushstring(lua, lua_typename(lua, type));
        }
        lua_pop(lua, 1);
    }
    // The sign of a NaN depends on the processor.
    if (type == LUA_TNUMBER && isnan(lua_tonumber(lua, index))) {
        return lua_pushliteral(lua, "nan");
    }
    return luaL_tolstring(lua, index, NULL);
}

static int to_text(lua_State *lua) {
    luaL_checkany(lua, 1);
    script_push_text(lua, 1);
    return 1;
}

int script_join(lua_State *lua) {
    for (int i = 1; i <= 2; i++) {
        if (lua_isnil(lua, i)) {
            script_fail(lua, NULL, "attempt to concatenate a nil value");
        }
        script_push_text(lua, i);
    }
    lua_concat(lua, 2);
    return 1;
}

static int type_name(lua_State *lua) {
    luaL_checkany(lua, 1);
    lua_pushstring(lua, userdata_at(lua, 1, USERDATA_VIEW) ? "table" : luaL_typename(lua, 1));
    return 1;
}

static void check_format(lua_State *lua) {
    size_t length = 0;
    const char *format = luaL_checklstring(lua, 1, &length);
    script_spend(lua, length);
    for (size_t i = 0; i < length; i++) {
        if (format[i] == '%') {
            i += 1 + strspn(format + i + 1, "-+ #.0123456789");
            luaL_argcheck(lua, format[i] != 'p', 1, "%p would print an address");
        }
    }
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (lua_istable(lua, i) || lua_isfunction(lua, i)) {
            script_push_text(lua, i);
            lua_replace(lua, i);
        }
    }
}

// ---- Catching errors, but not limits

// Calls the function at `first` with what is above it. In their place it leaves whether it
// succeeded, which it also returns, and then its results or its error.
static bool call_catching(lua_State *lua, int first) {
    ScriptState *state = script_state(lua);
    luaL_checkany(lua, first);
    lua_pushboolean(lua, true);
    lua_insert(lua, first);
    int status = lua_pcall(lua, lua_gettop(lua) - first - 1, LUA_MULTRET, 0);
    if (status != LUA_OK && script_met_limit(lua, status)) {
        lua_error(lua);
    }
    state->hint = NULL;
    if (status != LUA_OK) {
        lua_pushboolean(lua, false);
        lua_replace(lua, first);
    }
    return status == LUA_OK;
}

static int protected_call(lua_State *lua) {
    call_catching(lua, 1);
    return lua_gettop(lua);
}

// Lua's own xpcall runs the handler at once, where an error from the hook leaves no hook running.
static int protected_call_with_handler(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_remove(lua, 2);
    lua_insert(lua, 1);
    if (!call_catching(lua, 2)) {
        lua_pushvalue(lua, 1);
        lua_insert(lua, -2);
        lua_call(lua, 1, 1);
    }
    return lua_gettop(lua) - 1;
}

// ---- Functions whose loops the hook cannot see into

static void spend_on_range(lua_State *lua, lua_Integer first, lua_Integer last) {
    script_spend(lua, last < first ? 0 : (uint64_t)last - (uint64_t)first);
}

static void spend_on_items(lua_State *lua, int first_argument) {
    lua_Integer first = luaL_optinteger(lua, first_argument, 1);
    spend_on_range(lua, first,
                   luaL_opt(lua, luaL_checkinteger, first_argument + 1, luaL_len(lua, 1)));
}

static void spend_on_unpack_or_move(lua_State *lua) {
    spend_on_items(lua, 2);
}

static void spend_on_concat(lua_State *lua) {
    spend_on_items(lua, 3);
}

static void spend_on_remove(lua_State *lua) {
    if (!lua_isnoneornil(lua, 2)) {
        spend_on_range(lua, luaL_checkinteger(lua, 2), luaL_len(lua, 1));
    }
}

static void spend_on_insert(lua_State *lua) {
    if (lua_gettop(lua) == 3) {
        spend_on_remove(lua);
    }
}

static void spend_on_rep(lua_State *lua) {
    spend_on_range(lua, 0, luaL_checkinteger(lua, 2));
}

// A function of Lua's that is called only after `before`.
typedef struct GuardedFunction {
    const char *library, *name;
    void (*before)(lua_State *lua);
} GuardedFunction;

static const GuardedFunction guarded_functions[] = {
    {"string", "find", spend_on_find},
    {"string", "format", check_format},
    {"string", "gmatch", spend_on_gmatch},
    {"string", "gsub", spend_on_gsub},
    {"string", "match", spend_on_match},
    {"string", "rep", spend_on_rep},
    {"table", "concat", spend_on_concat},
    {"table", "insert", spend_on_insert},
    {"table", "move", spend_on_unpack_or_move},
    {"table", "remove", spend_on_remove},
    {"table", "unpack", spend_on_unpack_or_move},
};

static int call_guarded(lua_State *lua) {
    const GuardedFunction *function = lua_touserdata(lua, lua_upvalueindex(1));
    function->before(lua);
    return lua_tocfunction(lua, lua_upvalueindex(2))(lua);
}

// ---- The globals

// All that stays of each library. Some builds of Lua have more, such as math.cosh.
static const struct {
    const char *name;
    lua_CFunction open;
    const char *kept; // with a space before and after each name
} libraries[] = {
    {"_G", luaopen_base, " _G _VERSION assert error getmetatable ipairs rawequal select tonumber "},
    {"math", luaopen_math,
     " abs ceil deg floor fmod huge max maxinteger min mininteger modf pi rad sqrt tointeger type ult "},
    {"string", luaopen_string,
     " byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper "},
    {"table", luaopen_table, " concat insert move pack remove unpack "},
    {"utf8", luaopen_utf8, " char charpattern codepoint codes len offset "},
};

// Clears the other fields of the table on top of the stack.
static void keep_only(lua_State *lua, const char *kept) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 2)) {
        if (!strstr(kept, lua_pushfstring(lua, " %s ", lua_tostring(lua, -2)))) {
            lua_pushnil(lua);
            lua_setfield(lua, -5, lua_tostring(lua, -4));
        }
    }
}

static bool is_withheld(const char *name) {
    static const char *const names[] = {
        "collectgarbage", "coroutine", "debug",  "dofile", "io",     "load",    "loadfile", "os",
        "package",        "print",     "rawget", "rawlen", "rawset", "require", "warn",     NULL};
    uint32_t found = keyword_find(name, strlen(name), names);
    return found != NONE && strcmp(name, names[found]) == 0;
}

static const char *nearest_global(lua_State *lua, const char *name) {
    Diags *diags = script_state(lua)->worker->diags;
    Suggestion suggestion = {.wanted = name};
    suggest_offer_all(&suggestion, (const char *const[]){"self", "data", "target", NULL});
    lua_Integer count = suggest_affordable(diags) ? table_push_keys(lua, 1) : 0;
    for (lua_Integer i = 1; i <= count; i++) {
        if (lua_rawgeti(lua, -1, i) == LUA_TSTRING) {
            suggest_offer(&suggestion, lua_tostring(lua, -1));
        }
        lua_pop(lua, 1);
    }
    return script_hint(lua, &suggestion,
                       "define it in a .lua file, and name that under \"include\"");
}

// The __index of the globals. It lets the functions of a file see `self` and `data` too.
static int read_unset_global(lua_State *lua) {
    const ScriptScope *scope = script_state(lua)->scope;
    const char *name = luaL_checkstring(lua, 2);
    if (is_withheld(name)) {
        script_fail(lua, "an expression can reach nothing but the scene", "%s is not available",
                    name);
    }
    if (!scope || strcmp(name, "target") == 0) {
        lua_pushnil(lua); // while the files run, for `Config = Config or {}`
    } else if (strcmp(name, "self") == 0) {
        object_push(lua, scope->self);
    } else if (strcmp(name, "data") != 0) {
        script_fail(lua, nearest_global(lua, name), "unknown name \"%s\"", name);
    } else if (scope->log) {
        slot_push(lua, SLOT_DATA);
    } else {
        script_fail(lua, "read a component as self.Type", "only a baker has \"data\"");
    }
    return 1;
}

static void set_functions(lua_State *lua, const char *library, const luaL_Reg *functions) {
    lua_getglobal(lua, library);
    luaL_setfuncs(lua, functions, 0);
    lua_pop(lua, 1);
}

void library_open(lua_State *lua) {
    static const luaL_Reg replaced[] = {{"next", table_next},
                                        {"pairs", table_pairs},
                                        {"pcall", protected_call},
                                        {"setmetatable", constants_set_metatable},
                                        {"tostring", to_text},
                                        {"type", type_name},
                                        {"xpcall", protected_call_with_handler},
                                        {NULL, NULL}};
    int top = lua_gettop(lua);
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].open, true);
        keep_only(lua, libraries[i].kept);
    }
    for (size_t i = 0; i < COUNT_OF(guarded_functions); i++) {
        lua_getglobal(lua, guarded_functions[i].library);
        lua_pushlightuserdata(lua, (void *)&guarded_functions[i]);
        lua_getfield(lua, -2, guarded_functions[i].name);
        lua_pushcclosure(lua, call_guarded, 2);
        lua_setfield(lua, -2, guarded_functions[i].name);
        lua_pop(lua, 1);
    }
    set_functions(lua, "_G", replaced);
    set_functions(lua, "math", maths_functions);
    set_functions(lua, "table", (const luaL_Reg[]){{"sort", table_sort}, {NULL, NULL}});
    lua_register(lua, "collect", table_collect);
    lua_pushstring(lua, script_state(lua)->scripts->target);
    lua_setglobal(lua, "target");

    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    metatable_hide(lua);
    lua_pushglobaltable(lua);
    metatable_push(lua, (const luaL_Reg[]){{"__index", read_unset_global}, {NULL, NULL}});
    lua_setmetatable(lua, -2);
    lua_settop(lua, top);
}
