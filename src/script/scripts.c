// Running the .lua files, and compiling and evaluating expressions, in the state of each thread.
#include "input/decode.h"
#include "script/state.h"
#include "json/expect.h"

Scripts *scripts_create(const Workers *workers, const char *target) {
    Scripts *scripts = HEAP_NEW(workers->heap, Scripts, 1);
    scripts->heap = workers->heap;
    scripts->target = target;
    scripts->stopped_at = NONE;
    scripts->thread_count = pool_size(workers->pool);
    scripts->states = HEAP_NEW(workers->heap, ScriptState *, scripts->thread_count);
    return scripts;
}

void scripts_add_file(Scripts *scripts, const Source *source) {
    assert(scripts->expression_count == 0 && source->text);
    array_push(scripts->heap, &scripts->files, source);
}

// Pushes the chunk. The mode keeps out compiled ones, which Lua does not verify.
static void load_text(lua_State *lua, const char *text, size_t size, const char *name) {
    if (luaL_loadbufferx(lua, text, size, name, "t") != LUA_OK) {
        lua_error(lua);
    }
}

static int run_files(lua_State *lua) {
    ScriptState *state = script_state(lua);
    const Scripts *scripts = state->scripts;
    library_open(lua);
    vectors_open(lua);
    views_open(lua);
    objects_open(lua);
    for (size_t i = 0; i < scripts->files.count; i++) {
        const Source *file = scripts->files.items[i];
        // A first line such as "#!/usr/bin/lua" is skipped, as the `lua` program does.
        size_t skipped = file->text[0] == '#' ? strcspn(file->text, "\r\n") : 0;
        state->running_file = source_whole(file);
        load_text(lua, file->text + skipped, file->size - skipped,
                  lua_pushfstring(lua, "=" FILE_CHUNK "%d", (int)i + 1));
        lua_call(lua, 0, 0);
        lua_pop(lua, 1);
    }
    constants_freeze(lua);
    return 0;
}

static int open_state(ScriptState *state, void *unused) {
    int status = script_call_c(state->lua, run_files, unused, 0);
    slot_push(state->lua, SLOT_DATA);
    lua_replace(state->lua, STACK_DATA);
    return status;
}

// The worker's state, ready for the expression. Null if the files did not run.
static ScriptState *enter_state(const Expression *expression, Worker *worker) {
    Scripts *scripts = expression->scripts;
    ScriptState *state = scripts->states[worker->thread];
    if (!state) {
        state = scripts->states[worker->thread] = script_state_create(scripts);
        state->worker = worker;
        state->files_ran = script_run(state, open_state, NULL);
    }
    state->worker = worker;
    state->expression = expression;
    state->scope = NULL;
    return state->files_ran ? state : NULL;
}

static void load_expression(lua_State *lua, const char *before, const char *after) {
    size_t size = 0;
    lua_pushfstring(lua, "%s return %s%s", before,
                    script_state(lua)->expression->text->string->text, after);
    const char *chunk = lua_tolstring(lua, -1, &size);
    load_text(lua, chunk, size, "=" EXPRESSION_CHUNK);
}

// Its second argument is the table of compiled expressions.
static int compile(lua_State *lua) {
    const Expression *expression = script_state(lua)->expression;
    script_state(lua)->hint = "this is one Lua expression; statements go in a .lua file";
    // What is whole by itself cannot close the function that it is put in next. And with _ENV as a
    // parameter, that function has no upvalue in which to leave anything behind.
    load_expression(lua, "", "");
    load_expression(lua,
                    expression->home == IN_BAKER ? "return function(_ENV, self, data)"
                                                 : "return function(_ENV, self)",
                    "\nend");
    lua_call(lua, 0, 1);
    script_state(lua)->hint = NULL;
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, 2, expression->number);
    return 1;
}

static int push_compiled(ScriptState *state, void *unused) {
    if (lua_rawgeti(state->lua, STACK_EXPRESSIONS, state->expression->number) != LUA_TNIL) {
        return LUA_OK;
    }
    lua_copy(state->lua, STACK_EXPRESSIONS, -1);
    return script_call_c(state->lua, compile, unused, 1);
}

static void add_data_path(Expression *expression, const Str *path, Worker *worker) {
    for (size_t i = 0; i < expression->data_paths.count; i++) {
        if (expression->data_paths.items[i]->whole == path) {
            return;
        }
    }
    array_push(worker->arena->heap, &expression->data_paths, data_path_parse(path, worker));
}

static void find_data_paths(Expression *expression, Worker *worker) {
    static const char path_characters[] =
        "._0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    static const char prefix[] = "data.";
    for (const char *at = expression->text->string->text; *at;) {
        const char *dots = strstr(at, ".."); // the operator, which ends a path
        size_t length = strspn(at, path_characters);
        length = dots ? MIN(length, (size_t)(dots - at)) : length;
        if (length > strlen(prefix) && strncmp(at, prefix, strlen(prefix)) == 0) {
            const Str *path =
                intern(worker->interner, at + strlen(prefix), length - strlen(prefix));
            add_data_path(expression, path, worker);
        }
        at += at == dots ? 2 : MAX(length, 1);
    }
}

// A syntax error in a file may really be the mark of a merge.
static void explain_broken_files(const Scripts *scripts, Diags *diags) {
    for (size_t i = 0; i < scripts->files.count; i++) {
        input_report_conflict(scripts->files.items[i], 0, diags);
    }
}

const Expression *expression_read(Scripts *scripts, const Value *value, const char *what,
                                  ExpressionHome home, Worker *worker) {
    const Str *text = NULL;
    if (!expect_string(value, what, &text, worker->diags)) {
        return NULL;
    }
    if (strspn(text->text, " \t\r\n") == text->length) {
        expect_failed(value, what, "a Lua expression", worker->diags);
        return NULL;
    }
    Expression *expression = NEW(worker->arena, Expression);
    *expression = (Expression){.scripts = scripts,
                               .text = value,
                               .home = home,
                               .defines_function = strstr(text->text, "function") != NULL,
                               .number = ++scripts->expression_count};
    ScriptState *state = enter_state(expression, worker);
    if (!state && expression->number == 1) {
        explain_broken_files(scripts, worker->diags);
    }
    if (!state || !script_run(state, push_compiled, NULL)) {
        scripts->broken = true;
        return NULL;
    }
    if (home == IN_BAKER) {
        find_data_paths(expression, worker);
    }
    return expression;
}

const Expression *expression_read_object(Scripts *scripts, const Value *object, ExpressionHome home,
                                         Worker *worker) {
    const Value *text = NULL;
    expect_keys(object, "an \"expr\" value", (const char *const[]){"expr", NULL}, &text,
                worker->diags);
    expect_present(text, object, "this value", "expr", worker->diags);
    return expression_read(scripts, text, "\"expr\"", home, worker);
}

// What is wanted of one evaluation.
typedef struct Evaluation {
    ValueType type;
    Arena *arena;
    Value *result; // null for a condition
    bool holds;
} Evaluation;

static int read_result(lua_State *lua) {
    const Evaluation *evaluation = lua_touserdata(lua, 1);
    *evaluation->result = result_read(lua, 2, evaluation->type, evaluation->arena);
    return 0;
}

static int evaluate(ScriptState *state, void *context) {
    lua_State *lua = state->lua;
    const ScriptScope *scope = state->scope;
    Evaluation *evaluation = context;
    int status = push_compiled(state, NULL);
    if (status != LUA_OK) {
        return status;
    }
    lua_pushvalue(lua, STACK_GLOBALS);
    object_push(lua, scope->self);
    if (scope->log) {
        state->data->value = scope->log->component;
        state->data->type = value_type_of(scope->data_type);
        lua_pushvalue(lua, STACK_DATA);
    }
    status = script_call(lua, scope->log ? 3 : 2);
    if (!evaluation->result) {
        evaluation->holds = lua_toboolean(lua, -1);
    } else if (status == LUA_OK && !result_read_plain(lua, -1, evaluation->result)) {
        status = script_call_c(lua, read_result, evaluation, 1);
    }
    return status;
}

static int restore_locals(ScriptState *state, void *unused) {
    return script_call_c(state->lua, constants_restore_locals, unused, 0);
}

static bool run(const Expression *expression, const ScriptScope *scope, Evaluation *evaluation) {
    assert((expression->home == IN_BAKER) == (scope->log != NULL));
    ScriptState *state = scope->order < expression->scripts->stopped_at
                             ? enter_state(expression, scope->worker)
                             : NULL;
    if (!state) {
        return false;
    }
    for (size_t i = 0; i < expression->data_paths.count; i++) {
        data_path_read(expression->data_paths.items[i], scope->log);
    }
    state->scope = scope;
    state->may_have_run_files = false;
    bool fine = script_run(state, evaluate, evaluation);
    if (state->may_have_run_files && !state->limit) {
        fine &= script_run(state, restore_locals, NULL);
    }
    return fine;
}

bool expression_evaluate(const Expression *expression, const ScriptScope *scope, ValueType type,
                         Arena *arena, Value *result) {
    bool fine = run(expression, scope, &(Evaluation){type, arena, result, false});
    if (!fine) {
        *result = (Value){0};
    }
    return fine;
}

bool expression_holds(const Expression *expression, const ScriptScope *scope) {
    Evaluation evaluation = {0};
    return !expression || (run(expression, scope, &evaluation) && evaluation.holds);
}

bool scripts_are_broken(const Scripts *scripts) {
    return scripts->broken;
}

bool scripts_are_stopped(const Scripts *scripts) {
    return scripts->stopped_at != NONE;
}

void scripts_keep_first_limit(const Scripts *scripts, Diags *diags, size_t first) {
    for (size_t i = first; scripts_are_stopped(scripts) && i < diags->list.count; i++) {
        if (diags->list.items[i].code == CODE_SCRIPT_LIMIT) {
            diags->list.items[first] = diags->list.items[i];
            diags->list.count = first + 1;
        }
    }
}

unsigned scripts_state_count(const Scripts *scripts) {
    unsigned count = 0;
    for (unsigned i = 0; i < scripts->thread_count; i++) {
        count += scripts->states[i] != NULL;
    }
    return count;
}
