// A Lua state's memory, and the limits under which it runs.
#include "script/state.h"

#include "os/os.h"
#include "script/entity_index.h"

#define MAX_STEPS 25000000
#define MAX_BYTES ((size_t)64 << 20)
#define MAX_STRING_BYTES ((size_t)1 << 20)
// Steps decide in the same way on every machine. This is for the few instructions that take long,
// such as the comparison of two long strings.
#define MAX_PROCESSOR_SECONDS 1.0
#define SECONDS_BETWEEN_READINGS 0.01

enum { STEPS_BETWEEN_CHECKS = 64, BYTES_PER_STEP = 32 };

// With this many calls under way, recursion is what is blamed for any limit.
enum { MANY_CALLS = 10000 };
static const char too_deep[] = "recurses too deeply";

static size_t size_class(size_t size) {
    return (size - 1) / SMALL_BLOCK_STEP;
}

static void *take_block(ScriptState *state, size_t size) {
    size_t class = size_class(size);
    if (class >= SMALL_BLOCK_SIZES) {
        return heap_alloc(state->blocks.heap, size);
    }
    void **block = state->free_blocks[class];
    if (!block) {
        return arena_alloc(&state->blocks, (class + 1) * SMALL_BLOCK_STEP);
    }
    state->free_blocks[class] = *block;
    return block;
}

static void release_block(ScriptState *state, void *block, size_t size) {
    size_t class = size_class(size);
    if (class >= SMALL_BLOCK_SIZES) {
        heap_free(state->blocks.heap, block);
    } else {
        *(void **)block = state->free_blocks[class];
        state->free_blocks[class] = block;
    }
}

static void count_instructions(lua_State *lua, lua_Debug *unused) {
    (void)unused;
    script_spend(lua, STEPS_BETWEEN_CHECKS);
}

void script_count_instructions(ScriptState *state) {
    if (!state->is_counting && !state->limit) {
        lua_sethook(state->lua, count_instructions, LUA_MASKCOUNT, STEPS_BETWEEN_CHECKS);
    }
    state->is_counting = true;
}

// Lua does not say where it was when it is refused memory. So a request that is past a limit is
// still granted if it is not far past, and the hook then stops the next instruction.
static bool may_grow(ScriptState *state, size_t growth, bool is_string) {
    bool is_long_string = is_string && growth > MAX_STRING_BYTES;
    size_t room = 2 * MAX_BYTES - state->bytes_in_use;
    if (!state->limit && (is_long_string || growth > room - MIN(room, MAX_BYTES))) {
        state->limit =
            is_long_string ? "makes a string of more than 1 MiB" : "needs more than 64 MiB";
        state->steps_at_next_check = 0;
        lua_sethook(state->lua, count_instructions, LUA_MASKCOUNT, 1);
    }
    return growth <= room;
}

// For a new block, Lua passes the type of its object as `old_size`.
static void *allocate(void *context, void *old, size_t old_size, size_t size) {
    ScriptState *state = context;
    size_t held = old ? old_size : 0;
    if (size > held && !may_grow(state, size - held, !old && old_size == LUA_TSTRING)) {
        return NULL;
    }
    void *block = size ? take_block(state, size) : NULL;
    if (old && block) {
        memcpy(block, old, MIN(held, size));
    }
    if (old) {
        release_block(state, old, held);
    }
    state->bytes_in_use += size - held;
    state->steps += size / BYTES_PER_STEP;
    return block;
}

// Reading the thread's own clock is slow, so the wall clock says when to.
static bool is_out_of_time(ScriptState *state) {
    double now = os_seconds();
    if (now < state->next_clock_reading) {
        return false;
    }
    state->next_clock_reading = now + SECONDS_BETWEEN_READINGS;
    double used = os_thread_seconds();
    // Building a part of the index is not the expression's own work.
    const ScriptScope *scope = state->scope;
    unsigned builds = scope && scope->index ? entity_index_builds(scope->index) : 0;
    if (state->processor_start == 0 || builds != state->index_builds) {
        state->processor_start = used;
        state->index_builds = builds;
    }
    return used - state->processor_start > MAX_PROCESSOR_SECONDS;
}

void script_spend(lua_State *lua, uint64_t steps) {
    ScriptState *state = script_state(lua);
    state->steps += MIN(steps, MAX_STEPS + 1);
    if (state->steps < state->steps_at_next_check) {
        return;
    }
    state->steps_at_next_check = state->steps + STEPS_BETWEEN_CHECKS;
    bool is_overtaken = state->scope && state->scope->order > state->scripts->stopped_at;
    if (!state->limit && (state->steps > MAX_STEPS || is_overtaken || is_out_of_time(state))) {
        state->limit = "takes too long";
    }
    if (state->limit) {
        state->limit = lua_getstack(lua, MANY_CALLS, &(lua_Debug){0}) ? too_deep : state->limit;
        script_fail(lua, NULL, "%s", state->limit);
    }
}

// Lua tells of a full stack only by its message.
bool script_met_limit(lua_State *lua, int status) {
    ScriptState *state = script_state(lua);
    bool overflowed = status == LUA_ERRERR || (lua_type(lua, -1) == LUA_TSTRING &&
                                               strstr(lua_tostring(lua, -1), "stack overflow"));
    if (!state->limit && overflowed) {
        state->limit = too_deep;
    }
    return state->limit != NULL;
}

ScriptState *script_state_create(Scripts *scripts) {
    Heap *heap = heap_create(scripts->heap);
    ScriptState *state =
        heap_zeroed(heap, 1, sizeof *state + sizeof(Arena)); // padded as arenas are
    state->scripts = scripts;
    state->blocks.heap = heap;
    state->lua = lua_newstate(allocate, state);
    *(ScriptState **)lua_getextraspace(state->lua) = state;
    lua_pushcfunction(state->lua, script_locate_error);
    lua_newtable(state->lua);
    lua_pushglobaltable(state->lua);
    lua_pushnil(state->lua); // for `data`, once there are views
    return state;
}

Arena *script_scratch(ScriptState *state) {
    if (!state->scratch.heap) {
        state->scratch.heap = state->known.heap = heap_create(state->blocks.heap);
    }
    return &state->scratch;
}

const Str *script_intern(lua_State *lua, int index) {
    size_t length = 0;
    const char *text = luaL_checklstring(lua, index, &length);
    script_spend(lua, length); // an interned string is never freed
    return intern(script_state(lua)->worker->interner, text, length);
}

int script_call(lua_State *lua, int argument_count) {
    return lua_pcall(lua, argument_count, 1, STACK_ERROR_HANDLER);
}

int script_call_c(lua_State *lua, lua_CFunction function, void *context, int value_count) {
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, context);
    lua_rotate(lua, -2 - value_count, 2);
    return script_call(lua, 1 + value_count);
}

typedef struct GuardedWork {
    ScriptState *state;
    int (*work)(ScriptState *state, void *context);
    void *context;
    int status;
} GuardedWork;

static void do_work(void *context) {
    GuardedWork *call = context;
    call->status = call->work(call->state, call->context);
}

bool script_run(ScriptState *state, int (*work)(ScriptState *state, void *context), void *context) {
    lua_State *lua = state->lua;
    state->steps = 0;
    state->steps_at_next_check = STEPS_BETWEEN_CHECKS;
    state->processor_start = 0;
    state->limit = state->hint = NULL;
    state->code = CODE_SCRIPT_ERROR;
    state->place = (Place){0};
    state->pooled_vectors_used = 0;
    if (!state->expression || state->expression->defines_function) {
        script_count_instructions(state);
    }
    // Lua's text for numbers, its order of strings and its classes of characters follow the locale.
    GuardedWork call = {state, work, context, LUA_OK};
    void *locale = os_locale_set_plain();
    bool finished = heap_guard(do_work, &call);
    os_locale_restore(locale);
    if (!finished) {
        heap_exhausted();
    }
    bool failed = call.status != LUA_OK || state->limit;
    if (failed) {
        script_met_limit(lua, call.status);
        script_report(state);
    }
    lua_settop(lua, STACK_KEPT);
    if (state->is_counting || state->limit) {
        lua_sethook(lua, NULL, 0, 0);
        state->is_counting = false;
    }
    if (state->scratch.heap) {
        heap_destroy(state->scratch.heap);
        state->scratch = (Arena){0};
        state->known = (Map){0};
    }
    return !failed;
}
