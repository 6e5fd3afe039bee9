// pairs, next and table.sort, in an order that is the same on every run. Lua's own depend on
// addresses and on the clock.
#include "script/state.h"

// Whether the value at -2 goes before that at -1. It pops both.
typedef bool Precedes(lua_State *lua);

// Booleans come first, then objects by their paths, then numbers, then text.
static bool key_precedes(lua_State *lua) {
    int type = lua_type(lua, -2);
    bool before = type < lua_type(lua, -1);
    if (type == lua_type(lua, -1) && type == LUA_TBOOLEAN) {
        before = lua_toboolean(lua, -2) < lua_toboolean(lua, -1);
    } else if (type == lua_type(lua, -1) && type == LUA_TLIGHTUSERDATA) {
        const ScriptScope *scope = scope_check(lua);
        const Str *first = scope->access->text(scope, object_at(lua, -2), OBJECT_PATH);
        before =
            str_compare(first, scope->access->text(scope, object_at(lua, -1), OBJECT_PATH)) < 0;
        script_spend(lua, first->length);
    } else if (type == lua_type(lua, -1)) {
        before = lua_compare(lua, -2, -1, LUA_OPLT);
    }
    lua_pop(lua, 2);
    return before;
}

// For table.sort, whose second argument may be a function.
static bool item_precedes(lua_State *lua) {
    if (lua_isnil(lua, 2)) {
        bool before = lua_compare(lua, -2, -1, LUA_OPLT);
        lua_pop(lua, 2);
        return before;
    }
    lua_pushvalue(lua, 2);
    lua_insert(lua, -3);
    lua_call(lua, 2, 1);
    bool before = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return before;
}

static bool is_out_of_order(lua_State *lua, int earlier_list, lua_Integer earlier, int list,
                            lua_Integer later, Precedes *precedes) {
    script_spend(lua, 1);
    lua_geti(lua, list, later);
    lua_geti(lua, earlier_list, earlier);
    return precedes(lua);
}

// A stable merge sort of the items from `first` to before `end`. The table on top of the stack is
// its working space.
static void sort(lua_State *lua, int list, lua_Integer first, lua_Integer end, Precedes *precedes) {
    int spare = lua_gettop(lua);
    lua_Integer middle = first + (end - first) / 2;
    if (end - first < 2) {
        return;
    }
    sort(lua, list, first, middle, precedes);
    sort(lua, list, middle, end, precedes);
    if (!is_out_of_order(lua, list, middle - 1, list, middle, precedes)) {
        return;
    }
    lua_Integer left_count = middle - first;
    for (lua_Integer i = 0; i < left_count; i++) {
        lua_geti(lua, list, first + i);
        lua_rawseti(lua, spare, i + 1);
    }
    for (lua_Integer left = 1, right = middle, to = first; left <= left_count; to++) {
        if (right < end && is_out_of_order(lua, spare, left, list, right, precedes)) {
            lua_geti(lua, list, right++);
        } else {
            lua_rawgeti(lua, spare, left++);
        }
        lua_seti(lua, list, to);
    }
}

static void sort_list(lua_State *lua, int list, lua_Integer count, Precedes *precedes) {
    script_spend(lua, (uint64_t)count);
    lua_newtable(lua);
    sort(lua, list, 1, count + 1, precedes);
    lua_pop(lua, 1);
}

int table_sort(lua_State *lua) {
    lua_settop(lua, 2);
    luaL_argexpected(lua, lua_istable(lua, 1) || userdata_at(lua, 1, USERDATA_VIEW), 1, "table");
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_isfunction(lua, 2), 2, "function");
    sort_list(lua, 1, luaL_len(lua, 1), item_precedes);
    return 0;
}

// Appends the keys of the table at `index` to the list on top of the stack, and returns how many.
static lua_Integer add_table_keys(lua_State *lua, int index) {
    lua_Integer count = 0;
    constants_push_fields(lua, index);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        if (lua_type(lua, -2) > LUA_TSTRING) {
            script_fail(lua, "use text, numbers or objects as keys",
                        "a table whose key is a %s has no order", luaL_typename(lua, -2));
        }
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, -4, ++count);
    }
    lua_pop(lua, 1);
    return count;
}

lua_Integer table_push_keys(lua_State *lua, int index) {
    const ScriptView *view = userdata_at(lua, index, USERDATA_VIEW);
    const ScriptVector *vector = userdata_at(lua, index, USERDATA_VECTOR);
    lua_Integer count = 0;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    if (view && view_is_record(view)) {
        for (; count < view->value->count; count++) {
            const Str *key = view->value->items[count].key;
            lua_pushlstring(lua, key->text, key->length);
            lua_rawseti(lua, -2, count + 1);
        }
    } else if (view || vector) {
        for (lua_Integer length = luaL_len(lua, index); count < length; count++) {
            lua_pushinteger(lua, count + 1);
            lua_rawseti(lua, -2, count + 1);
        }
    } else {
        luaL_checktype(lua, index, LUA_TTABLE);
        count = add_table_keys(lua, index);
    }
    sort_list(lua, lua_gettop(lua), count, key_precedes);
    return count;
}

// Returns the first key after `*position` in the list at `keys` that still has a value in the first
// argument, and that value.
static int give_next_pair(lua_State *lua, int keys, lua_Integer *position) {
    while (lua_rawgeti(lua, keys, ++*position) != LUA_TNIL) {
        lua_pushvalue(lua, -1);
        if (lua_gettable(lua, 1) != LUA_TNIL) {
            return 2;
        }
        lua_pop(lua, 2);
    }
    return 1;
}

// Its upvalues are the keys, and how many of them have been given.
static int iterate(lua_State *lua) {
    lua_Integer position = lua_tointeger(lua, lua_upvalueindex(2));
    luaL_checkany(lua, 1);
    int result_count = give_next_pair(lua, lua_upvalueindex(1), &position);
    lua_pushinteger(lua, position);
    lua_replace(lua, lua_upvalueindex(2));
    return result_count;
}

int table_pairs(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    table_push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, iterate, 2);
    lua_pushvalue(lua, 1);
    return 2;
}

int table_next(lua_State *lua) {
    lua_settop(lua, 2);
    luaL_argcheck(lua, lua_type(lua, 2) <= LUA_TSTRING, 2, "such a key has no order");
    lua_Integer count = table_push_keys(lua, 1);
    lua_Integer position = 0;
    for (; !lua_isnil(lua, 2) && position < count; position++) {
        lua_pushvalue(lua, 2);
        lua_rawgeti(lua, 3, position + 1);
        if (key_precedes(lua)) {
            break;
        }
    }
    return give_next_pair(lua, 3, &position);
}

int table_collect(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_Integer length = lua_isnil(lua, 1) ? 0 : luaL_len(lua, 1);
    lua_Integer count = 0;
    lua_settop(lua, 2);
    lua_newtable(lua);
    for (lua_Integer i = 1; i <= length; i++, lua_settop(lua, 3)) {
        script_spend(lua, 1);
        lua_pushvalue(lua, 2);
        lua_geti(lua, 1, i);
        lua_call(lua, 1, 1);
        if (lua_toboolean(lua, -1)) {
            lua_rawseti(lua, 3, ++count);
        }
    }
    return 1;
}
