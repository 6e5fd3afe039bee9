// What an expression returns, as the JSON value that an author would have written in its place.
#include "base/utf8.h"
#include "script/state.h"

enum { STEPS_FOR_A_VALUE = 8 };

typedef struct ResultReader {
    lua_State *lua;
    Arena *arena;
    Place place;
    unsigned depth;
} ResultReader;

static Value read_any(ResultReader reader, int index, ValueType type);

static Value read_real(ResultReader reader, double number) {
    ScriptState *state = script_state(reader.lua);
    if (isinf(number) && state->scope->has_infinity) {
        return value_from_string(
            intern_text(state->worker->interner, number < 0 ? "-Infinity" : "Infinity"),
            reader.place);
    }
    if (isnan(number) && state->scope->has_infinity) { // Unity bakes it, but a blob holds none
        diag_add(state->worker->diags, CODE_NOT_IMPORTED, reader.place,
                 "not imported: a result that is not a number")
            ->hint = "it becomes 0; look for 0 / 0 among the script's fields";
        number = 0;
    }
    if (!isfinite(number)) {
        state->code = CODE_NOT_FINITE;
        script_fail(reader.lua, "look for a division by zero, or the root of a negative number",
                    "the expression gives a number that is not finite");
    }
    return value_from_double(number, reader.place);
}

static const Str *read_text(lua_State *lua, int index) {
    const Str *text = script_intern(lua, index);
    for (size_t at = 0, size = 0; at < text->length; at += size) {
        uint32_t point = 0;
        size = utf8_decode(text->text + at, text->length - at, &point);
        if (size == 0 || point == 0) {
            script_fail(lua, "string.sub counts bytes, and utf8.offset finds characters",
                        "the expression gives text that is not UTF-8, or has a NUL");
        }
    }
    return text;
}

static Value read_object(ResultReader reader, uint32_t object, ValueType type) {
    const ScriptScope *scope = script_state(reader.lua)->scope;
    if (scope->access->refer_to && value_type_is_reference(type)) {
        object = scope->access->refer_to(scope, object, type.field->usage);
    }
    return (Value){.kind = VALUE_ENTITY, .entity = object, .place = reader.place};
}

static Value read_vector(ResultReader reader, const ScriptVector *vector) {
    Value *parts = NEW_ARRAY(reader.arena, Value, vector->count);
    for (size_t i = 0; i < vector->count; i++) {
        parts[i] = read_real(reader, vector->parts[i]);
    }
    return value_from_items(VALUE_ARRAY, parts, vector->count, reader.place);
}

// Reads a table or a view. Its keys are either 1, 2, 3 and so on, or all text.
static Value read_items(ResultReader reader, int index, ValueType type) {
    lua_State *lua = reader.lua;
    if (++reader.depth > MAX_JSON_DEPTH) {
        script_fail(lua, "does a table hold itself?", "the result nests more than %d deep",
                    MAX_JSON_DEPTH);
    }
    lua_Integer count = table_push_keys(lua, index);
    int keys = lua_gettop(lua);
    bool is_record = count ? lua_rawgeti(lua, keys, 1) == LUA_TSTRING : value_type_is_record(type);
    script_spend(lua, (uint64_t)count * STEPS_FOR_A_VALUE);
    Value *items = NEW_ARRAY(reader.arena, Value, count);
    size_t kept = 0;
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        if (!is_record && !(lua_isinteger(lua, -1) && lua_tointeger(lua, -1) == i)) {
            script_fail(lua, "a list has the keys 1, 2, 3 with no gap, and a record has names",
                        "the result has a table that is neither a list nor a record");
        }
        const Str *key = is_record ? read_text(lua, -1) : NULL;
        ValueType inner =
            value_type_expect(type, key, reader.place, script_state(lua)->worker->diags);
        bool is_unknown = !inner.owner && key && value_type_is_record(type);
        if (lua_gettable(lua, index) != LUA_TNIL || !is_record) {
            items[kept] = value_with_key(key, read_any(reader, lua_gettop(lua), inner));
            kept += !is_unknown;
        }
    }
    lua_settop(lua, keys - 1);
    return value_from_items(is_record ? VALUE_OBJECT : VALUE_ARRAY, items, kept, reader.place);
}

bool result_read_plain(lua_State *lua, int index, Value *result) {
    Place place = script_state(lua)->expression->text->place;
    int type = lua_type(lua, index);
    if (type == LUA_TNIL) {
        *result = (Value){.place = place};
    } else if (type == LUA_TBOOLEAN) {
        *result = value_from_bool(lua_toboolean(lua, index), place);
    } else if (lua_isinteger(lua, index)) {
        *result = value_from_integer(lua_tointeger(lua, index), place);
    } else {
        double number = type == LUA_TNUMBER ? lua_tonumber(lua, index) : NAN;
        *result = value_from_double(number, place);
        return isfinite(number);
    }
    return true;
}

static Value read_any(ResultReader reader, int index, ValueType type) {
    lua_State *lua = reader.lua;
    const ScriptVector *vector = userdata_at(lua, index, USERDATA_VECTOR);
    const ScriptView *view = userdata_at(lua, index, USERDATA_VIEW);
    Value plain;
    if (result_read_plain(lua, index, &plain)) {
        return plain;
    }
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        return read_real(reader, lua_tonumber(lua, index));
    case LUA_TSTRING:
        return value_type_is_reference(type)
                   ? reference_with_place(lua, read_text(lua, index))
                   : value_from_string(read_text(lua, index), reader.place);
    case LUA_TLIGHTUSERDATA:
        return read_object(reader, object_at(lua, index), type);
    case LUA_TFUNCTION:
        script_fail(lua, "call it", "the expression gives a function");
    default:
        break;
    }
    // Authored data is passed on as it is, with its places, as "from" would.
    if (view && view->value && !view->is_copied && script_state(lua)->scope->log) {
        return *view->value;
    }
    return vector ? read_vector(reader, vector) : read_items(reader, index, type);
}

Value result_read(lua_State *lua, int index, ValueType type, Arena *arena) {
    return read_any((ResultReader){lua, arena, script_state(lua)->expression->text->place, 0},
                    index, type);
}
