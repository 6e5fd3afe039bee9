// One thread's Lua state, and what the files of this folder share.
//
// Lua reports an error by a longjmp, so a function that takes a lua_State may not return. It must
// hold nothing that would then need to be released.
#ifndef BAKE_SCRIPT_STATE_H
#define BAKE_SCRIPT_STATE_H

#include <lauxlib.h>
#include <lua.h>

#include "diag/suggest.h"
#include "script/script.h"
#include "world/data_path.h"

struct Expression {
    Scripts *scripts;
    const Value *text;
    ExpressionHome home;
    uint32_t number; // from 1
    bool defines_function;
    // Each `data.name` in the text. They count as read, whichever way an `and` or an `or` goes.
    ARRAY(const DataPath *) data_paths;
};

struct Scripts {
    Heap *heap;
    const char *target;
    ARRAY(const Source *) files;
    uint32_t expression_count;
    bool broken;
    atomic_uint stopped_at; // the lowest ScriptScope.order that has met a limit, or NONE
    unsigned thread_count;
    struct ScriptState **states; // one a thread, and null until it is needed
};

enum { SMALL_BLOCK_STEP = 16, SMALL_BLOCK_SIZES = 16 };

typedef struct ScriptState {
    Scripts *scripts;
    lua_State *lua;
    bool files_ran;
    struct ScriptView *data;
    lua_Integer file_local_count;

    // Lua's memory. Since no finaliser may be set, the state ends with the heap.
    Arena blocks;
    void *free_blocks[SMALL_BLOCK_SIZES];
    size_t bytes_in_use;

    // The evaluation under way. `expression` and `scope` are null while the files run.
    const Expression *expression;
    const ScriptScope *scope;
    Worker *worker;
    Place running_file;
    Arena scratch; // has no heap until script_scratch is called
    Map known;     // its components and lists of children so far, in `scratch`
    bool may_have_run_files;
    unsigned pooled_vectors_used;
    Indices found; // working space for a list of objects

    bool is_counting; // instructions
    uint64_t steps, steps_at_next_check;
    double next_clock_reading, processor_start;
    unsigned index_builds;
    const char *limit; // what was exceeded; null while nothing has been

    // Of the error that is being raised.
    Code code;
    const char *hint;
    Place place;
} ScriptState;

// What a state keeps in its registry, at these keys plus LUA_RIDX_LAST.
typedef enum ScriptSlot {
    SLOT_DATA = 1,    // the view that is `data`
    SLOT_FILE_LOCALS, // for constants.c
    SLOT_VECTOR_METATABLE,
    SLOT_VIEW_METATABLE,
    SLOT_POOLED_VECTORS, // the first of several
} ScriptSlot;

// What stays at the bottom of a state's stack, where an evaluation reaches it fastest.
enum {
    STACK_ERROR_HANDLER = 1,
    STACK_EXPRESSIONS,
    STACK_GLOBALS,
    STACK_DATA,
    STACK_KEPT = STACK_DATA
};

static inline ScriptState *script_state(lua_State *lua) {
    return *(ScriptState **)lua_getextraspace(lua);
}

static inline void slot_push(lua_State *lua, ScriptSlot slot) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, LUA_RIDX_LAST + slot);
}

// Pops the value.
static inline void slot_set(lua_State *lua, ScriptSlot slot) {
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_LAST + slot);
}

// ---- state.c

// A state with nothing in it.
ScriptState *script_state_create(Scripts *scripts);
// Runs `work` under the limits. It may call Lua only through the next two functions, and returns
// their status. False after a diagnostic.
bool script_run(ScriptState *state, int (*work)(ScriptState *state, void *context), void *context);
// As lua_pcall, with one result.
int script_call(lua_State *lua, int argument_count);
// Calls `function` with `context` as a light userdata, and then the values on top of the stack.
int script_call_c(lua_State *lua, lua_CFunction function, void *context, int value_count);
// From now on Lua's instructions count as steps. That slows them, so it waits until the evaluation
// may reach a function in Lua: without one it cannot loop.
void script_count_instructions(ScriptState *state);
// Counts work towards the limit. A step is about one of Lua's instructions.
void script_spend(lua_State *lua, uint64_t steps);
// Whether the error on top of the stack, which came with this status, is a limit.
bool script_met_limit(lua_State *lua, int status);
// Memory that lasts until the evaluation ends.
Arena *script_scratch(ScriptState *state);
// The string at `index`, interned.
const Str *script_intern(lua_State *lua, int index);

// ---- faults.c

#define EXPRESSION_CHUNK "expression"
#define FILE_CHUNK "file " // and its number from 1

// Raises an error. `hint` may be null, and `format` is for lua_pushfstring.
_Noreturn void script_fail(lua_State *lua, const char *hint, const char *format, ...);
// "Did you mean" as a hint for script_fail, or `otherwise` if nothing was near enough.
const char *script_hint(lua_State *lua, const Suggestion *suggestion, const char *otherwise);
// The __newindex of what belongs to the scene.
int script_refuse_write(lua_State *lua);
// The message handler: it notes where in a .lua file the error is.
int script_locate_error(lua_State *lua);
// Makes a diagnostic of the error on top of the stack.
void script_report(ScriptState *state);

// ---- library.c

void library_open(lua_State *lua);
// Pushes what `tostring` gives, which has no address in it.
const char *script_push_text(lua_State *lua, int index);

// The __concat of objects and vectors.
int script_join(lua_State *lua);

// ---- maths.c, tables.c and patterns.c

extern const luaL_Reg maths_functions[];
int table_pairs(lua_State *lua);
int table_next(lua_State *lua);
int table_sort(lua_State *lua);
int table_collect(lua_State *lua);
// Pushes the keys of a table, a view or a vector as a sorted list, and returns how many there are.
lua_Integer table_push_keys(lua_State *lua, int index);

// Each spends the steps that Lua's function would take with the arguments on the stack.
void spend_on_find(lua_State *lua);
void spend_on_match(lua_State *lua);
void spend_on_gmatch(lua_State *lua);
void spend_on_gsub(lua_State *lua);

// ---- constants.c

// Keeps scripts from getting at the metatable on top of the stack.
void metatable_hide(lua_State *lua);
// Pushes a new, hidden metatable.
void metatable_push(lua_State *lua, const luaL_Reg *metamethods);
int constants_set_metatable(lua_State *lua);
_Noreturn void constants_refuse_change(lua_State *lua, const char *what);
// Makes the globals, and all that can be reached from them, constant.
void constants_freeze(lua_State *lua);
// Pushes the table that really holds the fields of the table at `index`.
void constants_push_fields(lua_State *lua, int index);
// Puts back the locals of the files, and raises an error if one had changed.
int constants_restore_locals(lua_State *lua);

// ---- vectors.c

// The first member of each full userdata.
typedef enum UserdataKind { USERDATA_VECTOR, USERDATA_VIEW } UserdataKind;

typedef struct ScriptVector {
    UserdataKind kind;
    uint8_t count; // 2 to 4
    bool is_rotation, is_constant;
    double parts[4];
} ScriptVector;

// The userdata at `index`, or null if there is none of this kind.
static inline void *userdata_at(lua_State *lua, int index, UserdataKind kind) {
    UserdataKind *found = lua_type(lua, index) == LUA_TUSERDATA ? lua_touserdata(lua, index) : NULL;
    return found && *found == kind ? found : NULL;
}

void vectors_open(lua_State *lua);
// Adds the operators to the metatable on top of the stack.
void vector_set_operators(lua_State *lua);
// The __tostring of vectors, and of views, which may be vectors.
int vector_to_text(lua_State *lua);
void vector_push(lua_State *lua, ScriptVector vector);
void vector_push_point(lua_State *lua, Vec3 point);
// The same for an argument that is a point. An object stands for its position.
Vec3 vector_check_point(lua_State *lua, int index);

// ---- views.c

// A record or a list of the scene, or a list of objects. Nothing is copied until it is read.
typedef struct ScriptView {
    UserdataKind kind;
    uint32_t count;
    const Value *value; // null for a list of objects
    ValueType type;
    const uint32_t *objects;
    bool is_copied; // the list has been written to, and its user value now holds its items
} ScriptView;

void views_open(lua_State *lua);
void view_push(lua_State *lua, ScriptView view);
// Pushes a value as its type says that it reads. `value` may be a null pointer.
void value_push(lua_State *lua, const Value *value, ValueType type);

static inline bool view_is_record(const ScriptView *view) {
    return value_is(view->value, VALUE_OBJECT);
}

// ---- objects.c

void objects_open(lua_State *lua);
// An object is a light userdata, so it needs no memory and can be a key. NONE is pushed as nil.
void object_push(lua_State *lua, uint32_t object);
// NONE if the value at `index` is not an object.
uint32_t object_at(lua_State *lua, int index);
// The scope of the evaluation. It raises an error while the files run.
const ScriptScope *scope_check(lua_State *lua);
// A reference's text as a value. If it is from `data` it has its place there, since a path means
// what it does in the file where it is written.
Value reference_with_place(lua_State *lua, const Str *text);

// ---- results.c

// Reads nil, a boolean or a finite number, and raises no error. False for any other value.
bool result_read_plain(lua_State *lua, int index, Value *result);
// The Lua value at `index`, which is a positive one, for a field of this type.
Value result_read(lua_State *lua, int index, ValueType type, Arena *arena);

#endif
