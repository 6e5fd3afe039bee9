// Lua expressions, as bake-expressions(7) describes them. Only this folder calls Lua.
#ifndef BAKE_SCRIPT_SCRIPT_H
#define BAKE_SCRIPT_SCRIPT_H

#include "script/scope.h"
#include "world/value_type.h"

// The .lua files and the expressions of one job.
typedef struct Scripts Scripts;
typedef struct Expression Expression;

// `target` is the name of the target, and may be null. No Lua state exists until an expression is
// read.
Scripts *scripts_create(const Workers *workers, const char *target);
// Adds a .lua file, whose `text` is set. All files come before the first expression.
void scripts_add_file(Scripts *scripts, const Source *source);

typedef enum ExpressionHome { IN_BAKER, OUTSIDE_BAKERS } ExpressionHome;

// Compiles the text of `value`, outside workers_run. Null if `value` is a null pointer, and after a
// diagnostic. `what` names the value in messages.
const Expression *expression_read(Scripts *scripts, const Value *value, const char *what,
                                  ExpressionHome home, Worker *worker);
// The same for `{"expr": TEXT}`.
const Expression *expression_read_object(Scripts *scripts, const Value *object, ExpressionHome home,
                                         Worker *worker);

// Evaluates an expression whose result must fit `type`, which may be unknown. Any lists and records
// of the result are put in `arena`. False after a diagnostic, and if a limit has ended the bake.
bool expression_evaluate(const Expression *expression, const ScriptScope *scope, ValueType type,
                         Arena *arena, Value *result);
// The same for a condition. A null expression holds, and one that fails does not.
bool expression_holds(const Expression *expression, const ScriptScope *scope);

// Whether a file or an expression did not compile, or a file did not run to its end.
bool scripts_are_broken(const Scripts *scripts);
// Whether an evaluation has met a limit.
bool scripts_are_stopped(const Scripts *scripts);
// After a limit, which of the other diagnostics were reached depends on the threads. This keeps,
// of those from index `first` on, only the first script-limit.
void scripts_keep_first_limit(const Scripts *scripts, Diags *diags, size_t first);
// How many Lua states have been started.
unsigned scripts_state_count(const Scripts *scripts);

#endif
