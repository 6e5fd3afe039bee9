// From Lua's errors to diagnostics, with a place in the JSON or in a .lua file.
#include "script/state.h"

_Noreturn void script_fail(lua_State *lua, const char *hint, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(lua, format, arguments);
    va_end(arguments);
    script_state(lua)->hint = hint;
    lua_error(lua);
    abort(); // Lua does not declare that it never returns
}

const char *script_hint(lua_State *lua, const Suggestion *suggestion, const char *otherwise) {
    Arena *arena = script_state(lua)->worker->diags->arena;
    return suggestion->best ? arena_format(arena, "did you mean \"%s\"?", suggestion->best)
                            : otherwise;
}

int script_refuse_write(lua_State *lua) {
    script_fail(lua, "return the value, and \"add\" stores it",
                "an expression cannot change the scene");
}

// The first character of a line that is not white space. A line ends in LF, CR or both.
static Place line_place(const Source *source, unsigned long line) {
    const char *at = source->text;
    for (; line > 1 && *at; line--) {
        at += strcspn(at, "\r\n");
        at += at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0';
    }
    return source_place(source, (size_t)(at - source->text) + strspn(at, " \t"));
}

// The file that a chunk's name stands for, or null. `*name` moves past the name.
static const Source *read_file_name(const Scripts *scripts, const char **name) {
    if (strncmp(*name, FILE_CHUNK, strlen(FILE_CHUNK)) != 0) {
        return NULL;
    }
    char *end = NULL;
    unsigned long number = strtoul(*name + strlen(FILE_CHUNK), &end, 10);
    *name = end;
    return number - 1 < scripts->files.count ? scripts->files.items[number - 1] : NULL;
}

int script_locate_error(lua_State *lua) {
    ScriptState *state = script_state(lua);
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame) && lua_getinfo(lua, "Sl", &frame);
         level++) {
        if (frame.currentline > 0) {
            const char *name = frame.short_src;
            const Source *file = read_file_name(state->scripts, &name);
            state->place = file ? line_place(file, (unsigned)frame.currentline) : (Place){0};
            break;
        }
    }
    script_push_text(lua, 1);
    return 1;
}

// Lua starts most messages with "CHUNK:LINE: ". This takes the place from that, and skips it.
static const char *skip_position(ScriptState *state, const char *message) {
    const char *at = message;
    const Source *file = read_file_name(state->scripts, &at);
    if (!file && strncmp(at, EXPRESSION_CHUNK, strlen(EXPRESSION_CHUNK)) == 0) {
        at += strlen(EXPRESSION_CHUNK);
    }
    char *end = NULL;
    unsigned long line = at > message && *at == ':' ? strtoul(at + 1, &end, 10) : 0;
    if (line == 0 || strncmp(end, ": ", 2) != 0) {
        return message;
    }
    state->place = file ? line_place(file, line) : (Place){0};
    return end + 2;
}

static const char *printable(const char *message, Arena *arena) {
    enum { MAX_MESSAGE_BYTES = 500 };
    Text text = {.heap = arena->heap};
    text_printable(&text, message, MIN(strlen(message), MAX_MESSAGE_BYTES));
    return text_keep(&text, arena);
}

// Lowers Scripts.stopped_at to `order`.
static void stop_at(Scripts *scripts, uint32_t order) {
    unsigned seen = scripts->stopped_at;
    while (order < seen && !atomic_compare_exchange_weak(&scripts->stopped_at, &seen, order)) {
    }
}

void script_report(ScriptState *state) {
    Diags *diags = state->worker->diags;
    bool has_message = lua_type(state->lua, -1) == LUA_TSTRING;
    const char *message = skip_position(state, has_message ? lua_tostring(state->lua, -1) : "");
    Place written = state->expression ? state->expression->text->place : state->running_file;
    Place place = state->place.source ? state->place : written;
    Diag *diag = NULL;
    if (state->limit) {
        stop_at(state->scripts, state->scope ? state->scope->order : 0);
        diag = diag_add(diags, CODE_SCRIPT_LIMIT, place, "the %s %s",
                        state->expression ? "expression" : "file", state->limit);
        diag->hint = "look for a loop or a recursion without end, or a pattern that backtracks";
    } else {
        diag = diag_add(diags, state->code, place, "%s", printable(message, diags->arena));
        diag->hint =
            state->hint ? state->hint : "bake-expressions(7) lists what an expression can see";
    }
    diag->related = state->expression && state->place.source ? written : diag->related;
    const ScriptScope *scope = state->scope;
    if (scope && scope->self != NONE && scope->access->subject) {
        diag->subject = scope->access->subject(scope, scope->self);
    }
}
