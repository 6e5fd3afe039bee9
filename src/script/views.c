// Reading the scene's values from Lua. In a baker they are JSON as it was authored, and elsewhere
// they are what decode_component makes of a component.
#include <inttypes.h>

#include "blob/format.h"
#include "script/entity_index.h"
#include "script/state.h"

void view_push(lua_State *lua, ScriptView view) {
    view.kind = USERDATA_VIEW;
    *(ScriptView *)lua_newuserdatauv(lua, sizeof view, 1) = view;
    slot_push(lua, SLOT_VIEW_METATABLE);
    lua_setmetatable(lua, -2);
}

// The shortest decimal that the float stands for, so that a field set to 0.1 equals 0.1, as it does
// in a "where". A number that is no float stays as it is.
static double as_decimal(double number) {
    for (size_t i = 0; (float)number == number && i < COUNT_OF(exact_powers_of_ten); i++) {
        double rounded = round(number * exact_powers_of_ten[i]) / exact_powers_of_ten[i];
        if ((float)rounded == number) {
            return rounded;
        }
    }
    return number;
}

static bool holds_reals(const Field *field) {
    return field && field->kind >= BAKE_KIND_F32 && field->kind <= BAKE_KIND_MAT4;
}

static void push_number(lua_State *lua, const Value *number, const Field *field) {
    if (holds_reals(field) && field->kind != BAKE_KIND_F64) {
        lua_pushnumber(lua, as_decimal(value_double(number)));
    } else if (holds_reals(field) || number->kind == VALUE_REAL) {
        lua_pushnumber(lua, value_double(number));
    } else if (number->magnitude > (uint64_t)INT64_MAX + number->negative) {
        // Lua has no number that holds it. As text it loses nothing, and can still fill a u64.
        lua_pushstring(lua, arena_format(script_scratch(script_state(lua)), "%s%" PRIu64,
                                         number->negative ? "-" : "", number->magnitude));
    } else {
        lua_pushinteger(
            lua, (lua_Integer)(number->negative ? 0 - number->magnitude : number->magnitude));
    }
}

static bool push_vector(lua_State *lua, const Value *value, const Field *field) {
    ScriptVector vector = {.count = (uint8_t)(field->element_size / sizeof(float)),
                           .is_rotation = field->kind == BAKE_KIND_QUAT};
    bool fits = value_has_items(value) && value->count == vector.count;
    for (uint32_t i = 0; fits && i < vector.count; i++) {
        const Value *part = &value->items[i];
        uint32_t axis = part->key ? vector_axis(part->key) : i;
        Value number;
        fits = axis < vector.count && value_as_number(part, &number);
        vector.parts[fits ? axis : 0] = fits ? as_decimal(value_double(&number)) : 0;
    }
    if (fits) {
        vector_push(lua, vector);
    }
    return fits;
}

// A reference that a baker cannot follow, such as one to a prefab, stays text.
static bool push_referenced(lua_State *lua, const Value *value) {
    const ScriptScope *scope = script_state(lua)->scope;
    if (value->kind == VALUE_INTEGER && scope->index) { // a key
        object_push(lua, value->magnitude ? entity_with_key(scope, value->magnitude) : NONE);
        return true;
    }
    uint32_t object = value->kind == VALUE_STRING ? scope->access->find(scope, value) : NONE;
    if (object != NONE) {
        object_push(lua, object);
    }
    return object != NONE;
}

// Pushes one element of a field in the same form however it is spelled. False if it has no such
// form, or the value does not fit the field.
static bool push_typed(lua_State *lua, const Value *value, const Field *field) {
    Value number;
    bool is_number = value_as_number(value, &number);
    bool is_whole = is_number && number.kind == VALUE_INTEGER && !number.negative;
    if (field_is_reference(field)) {
        return push_referenced(lua, value);
    }
    if (field->names) {
        uint64_t index = field_enum_index(field, value);
        index = index == NONE && is_whole ? number.magnitude : index;
        if (index >= field->names->count) {
            return false;
        }
        lua_pushstring(lua, field->names->items[index].string->text);
    } else if (field->kind == BAKE_KIND_BOOL && is_whole && number.magnitude <= 1) {
        lua_pushboolean(lua, (int)number.magnitude);
    } else if (is_number && (blob_kind_is_integer(field->kind) || holds_reals(field))) {
        push_number(lua, &number, field);
    } else {
        return field->kind >= BAKE_KIND_VEC2 && field->kind <= BAKE_KIND_QUAT &&
               push_vector(lua, value, field);
    }
    return true;
}

void value_push(lua_State *lua, const Value *value, ValueType type) {
    const ScriptScope *scope = script_state(lua)->scope;
    if (value_absent(value)) {
        lua_pushnil(lua);
    } else if (type.field && !type.is_list && push_typed(lua, value, type.field)) {
        return;
    } else if (value_has_items(value)) {
        view_push(lua, (ScriptView){.count = value->count, .value = value, .type = type});
    } else if (scope->has_infinity && value_infinity_sign(value)) {
        lua_pushnumber(lua, value_infinity_sign(value) * HUGE_VAL);
    } else if (value->kind == VALUE_STRING) {
        lua_pushlstring(lua, value->string->text, value->string->length);
    } else if (value->kind == VALUE_BOOL) {
        lua_pushboolean(lua, value->boolean);
    } else if (value->kind == VALUE_ENTITY) { // one that a plugin's system made is not known
        object_push(lua, value->entity < entity_index_count(scope->index) ? value->entity : NONE);
    } else {
        push_number(lua, value, NULL);
    }
}

// ---- Records

static _Noreturn void refuse_field(lua_State *lua, const ScriptView *view, const Str *key) {
    Suggestion suggestion = {.wanted = key->text};
    for (uint32_t i = 0; i < view->value->count; i++) {
        suggest_offer(&suggestion, view->value->items[i].key->text);
    }
    script_fail(lua, script_hint(lua, &suggestion, NULL), "%s has no field \"%s\"",
                view->type.record ? view->type.record->name->text : "the record", key->text);
}

// The text at index 2. Finding it among the record's keys is quicker than interning it.
static const Str *key_of_member(lua_State *lua, const Value *record) {
    size_t length = 0;
    const char *text = lua_tolstring(lua, 2, &length);
    script_spend(lua, record->count / 16);
    for (uint32_t i = 0; i < record->count; i++) {
        const Str *key = record->items[i].key;
        if (key->length == length && memcmp(key->text, text, length) == 0) {
            return key;
        }
    }
    return script_intern(lua, 2);
}

static int read_member(lua_State *lua, const ScriptView *view) {
    const ScriptScope *scope = script_state(lua)->scope;
    if (lua_type(lua, 2) != LUA_TSTRING) {
        return 0;
    }
    const Str *key = key_of_member(lua, view->value);
    const Value *member = data_step(view->value, key, scope->log);
    ValueType type = value_type_within(view->type, key);
    if (!member && !scope->log) {
        refuse_field(lua, view, key);
    }
    // A type that is baked as it stands says what a field is when its author leaves it out.
    bool has_default = value_absent(member) && type.field && type.owner->is_authoring;
    value_push(lua, has_default ? type.field->default_value : member, type);
    return 1;
}

// ---- Lists

// Replaces an x, y, z or w at index 2 by its number.
static void number_the_key(lua_State *lua, const ScriptView *view) {
    if (lua_type(lua, 2) != LUA_TSTRING) {
        return;
    }
    uint32_t axis = view->value && view->count <= 4 ? vector_axis(script_intern(lua, 2)) : NONE;
    if (axis == NONE) {
        script_fail(lua, "its items are numbered from 1", "a list has no field \"%s\"",
                    lua_tostring(lua, 2));
    }
    lua_pushinteger(lua, axis + 1);
    lua_replace(lua, 2);
}

static void push_item(lua_State *lua, const ScriptView *view, uint32_t index) {
    if (!view->value) {
        object_push(lua, view->objects[index]);
    } else if (view->type.is_list) {
        value_push(lua, &view->value->items[index], value_type_within(view->type, NULL));
    } else { // the parts of a matrix are floats, as the field is
        value_push(lua, &view->value->items[index],
                   holds_reals(view->type.field) ? view->type : (ValueType){0});
    }
}

static int read_view(lua_State *lua) {
    const ScriptView *view = lua_touserdata(lua, 1);
    if (view_is_record(view)) {
        return read_member(lua, view);
    }
    number_the_key(lua, view);
    lua_Integer number = lua_tointeger(lua, 2);
    if (view->is_copied) {
        lua_getiuservalue(lua, 1, 1);
        lua_rawgeti(lua, -1, number);
    } else if (number >= 1 && number <= view->count) {
        push_item(lua, view, (uint32_t)number - 1);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

// A list may be sorted or added to, which changes a copy.
static int write_view(lua_State *lua) {
    ScriptView *view = lua_touserdata(lua, 1);
    if (view_is_record(view)) {
        return script_refuse_write(lua);
    }
    number_the_key(lua, view);
    if (!view->is_copied) {
        lua_createtable(lua, (int)view->count, 0);
        for (uint32_t i = 0; i < view->count; i++) {
            push_item(lua, view, i);
            lua_rawseti(lua, -2, i + 1);
        }
        lua_setiuservalue(lua, 1, 1);
        view->is_copied = true;
    }
    lua_getiuservalue(lua, 1, 1);
    lua_pushvalue(lua, 3);
    lua_rawseti(lua, -2, luaL_checkinteger(lua, 2));
    return 0;
}

static int measure_view(lua_State *lua) {
    const ScriptView *view = lua_touserdata(lua, 1);
    lua_getiuservalue(lua, 1, 1);
    lua_pushinteger(lua, view->is_copied        ? (lua_Integer)lua_rawlen(lua, -1)
                         : view_is_record(view) ? 0
                                                : view->count);
    return 1;
}

void views_open(lua_State *lua) {
    metatable_push(lua, (const luaL_Reg[]){{"__index", read_view},
                                           {"__newindex", write_view},
                                           {"__len", measure_view},
                                           {"__tostring", vector_to_text},
                                           {NULL, NULL}});
    vector_set_operators(lua);
    slot_set(lua, SLOT_VIEW_METATABLE);
    view_push(lua, (ScriptView){0});
    script_state(lua)->data = lua_touserdata(lua, -1);
    slot_set(lua, SLOT_DATA);
}
