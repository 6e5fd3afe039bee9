// Runs a baker's C# on symbols in place of values, to find its effects. Both branches of an `if`
// run, each under its guard, and the body of a loop runs once, for any item.
// - statements.c follows the flow, and keeps the variables.
// - expressions.c evaluates, and assignments.c stores.
// - members.c reads fields: of records, of the authoring component, and static ones.
// - calls.c runs the project's own methods, and hands the rest to the next two.
// - baker_calls.c has the methods of Unity's Baker that make requests and add components.
// - objects.c has what can be asked of a GameObject.
#ifndef BAKE_IMPORT_DRAFT_EVALUATOR_H
#define BAKE_IMPORT_DRAFT_EVALUATOR_H

#include "import/draft/effects.h"
#include "import/draft/syntax.h"

enum { MOST_ARGUMENTS = 24 };

typedef struct Variable {
    const char *name;
    const CodeType *type; // may be null
    const Symbol *value;  // null until it is assigned
    const Guard *guard;   // under which it was declared
} Variable;

// One method that is running.
typedef struct CallFrame {
    NameScope scope;
    Variable receiver; // `this`, which has no value in a static method
    ARRAY(Variable) variables;
    const Guard *entry;
    Guard *loop;           // the innermost, or null
    const Symbol *result;  // null until it returns one
    unsigned loop_returns; // how many `return`s have been met inside loops
} CallFrame;

typedef struct Evaluator {
    const Declarations *declarations;
    Arena *arena;
    Effects *effects;
    Map *parsed; // from a Member to its Syntax
    const CodeType *baker;
    CallFrame *frame;
    const Guard *guard;
    bool has_left;                // the statements that follow cannot be reached
    ARRAY(Variable) baker_fields; // those that it has assigned
    unsigned depth, steps, loop_count;
} Evaluator;

// A call whose arguments have been evaluated.
typedef struct Call {
    const Token *name;
    const Symbol *target; // what is before the dot; the baker, for one of its own methods
    const CodeType *types[MOST_TYPE_ARGUMENTS];
    uint32_t type_count;
    const Symbol *arguments[MOST_ARGUMENTS];
    const Syntax *written[MOST_ARGUMENTS];
    uint32_t count;
} Call;

// Runs the `Bake` of a baker class on a component of this type. `bake` has that method's name.
void evaluate_baker(Evaluator *evaluator, const CodeType *authoring, const Token *bake);

// ---- statements.c

// Takes a step, and a level of depth, which the caller gives back. False past either limit.
bool evaluator_enter(Evaluator *evaluator, const Token *at);
void run_statement(Evaluator *evaluator, const Syntax *statement);
void variable_declare(Evaluator *evaluator, const Token *name, const CodeType *type,
                      const Symbol *value);
// A local variable, or a field that the baker has assigned. Null if there is none.
Variable *variable_find(Evaluator *evaluator, const char *name);
// Under the current guard.
void variable_set(Evaluator *evaluator, Variable *variable, const Symbol *value);
// Allows for whatever an opaque node may do.
void pass_over(Evaluator *evaluator, const Syntax *opaque);

// ---- expressions.c

const Symbol *evaluate(Evaluator *evaluator, const Syntax *expression);
// `type` is what the value is wanted as, which `new()` needs. It may be null.
const Symbol *evaluate_as(Evaluator *evaluator, const Syntax *expression, const CodeType *type);
const CodeType *resolve_here(const Evaluator *evaluator, const TypeName *name);

// ---- assignments.c

const Symbol *evaluate_assignment(Evaluator *evaluator, const Syntax *assignment);
void assign(Evaluator *evaluator, const Syntax *target, const Symbol *value);
// The vector with one part, such as "x", replaced.
const Symbol *with_part(Evaluator *evaluator, const Symbol *vector, const char *name,
                        const Symbol *value);
const Symbol *convert_to_type(Evaluator *evaluator, const Symbol *value, const CodeType *type,
                              bool is_cast);
// As C# converts on an assignment. `type` may be null.
const Symbol *as_type(Evaluator *evaluator, const Symbol *value, const CodeType *type);
// As symbol_choose, for records too.
const Symbol *choose(Evaluator *evaluator, const Symbol *test, const Symbol *yes, const Symbol *no);

// ---- members.c

// A name as a key of a table in Lua: after `before`, or else in square brackets.
const char *lua_key(Arena *arena, const char *name, const char *before);
// Null if the project declares no such member. `name` is interned.
const Symbol *declared_member(Evaluator *evaluator, const Symbol *holder, const char *name);
// Null if no code has set it.
const Symbol *field_as_set(const Symbol *holder, const char *name);
const Symbol *with_field(Evaluator *evaluator, const Symbol *holder, const char *name,
                         const Symbol *value);
// An item of the list, which Lua knows by this name.
const Symbol *list_item(Evaluator *evaluator, const Symbol *list, const char *name);
// For an index that is unknown, the result is unknown too, with the list as its `subject`.
const Symbol *list_at(Evaluator *evaluator, const Symbol *list, const Symbol *index);
const Symbol *list_length(Evaluator *evaluator, const Symbol *list);

// ---- calls.c

const Symbol *evaluate_call(Evaluator *evaluator, const Syntax *written);
const Symbol *evaluate_new(Evaluator *evaluator, const Syntax *made, const CodeType *type);
// Through a conversion that the type declares. The result is unknown if it has none for the value.
const Symbol *run_conversion(Evaluator *evaluator, const Symbol *value, const CodeType *type);
// The value of a field's initialiser or of a getter. `receiver` may be null.
const Symbol *run_member(Evaluator *evaluator, const Member *member, const CodeType *owner,
                         const Symbol *receiver);

// ---- baker_calls.c and objects.c. Each gives null for a name that it does not know.

const Symbol *baker_call(Evaluator *evaluator, const Call *call);
const Symbol *buffer_call(Evaluator *evaluator, const Call *call);
// The function of an absent package that a baker is passed to.
const Symbol *package_call(Evaluator *evaluator, const Call *call);
// Appends an item under the current guard.
void buffer_add(Evaluator *evaluator, const Symbol *buffer, const Symbol *item);

// The object that is being baked, as this type.
const Symbol *object_self(Evaluator *evaluator, const CodeType *type);
const Symbol *object_member(Evaluator *evaluator, const Symbol *object, const char *name);
// The call's target is an object or the baker.
const Symbol *object_call(Evaluator *evaluator, const Call *call);
// Where the fields of a script are. Null if they are out of reach, as those of a prefab are.
const Authored *object_fields(Evaluator *evaluator, const Symbol *object);
// The list of its children, if it is an object of the scene. Else it is unknown.
const Symbol *object_children(Evaluator *evaluator, const Symbol *object);
// The names of the components that are of this class, with spaces between them. Null if the
// importer makes none for it.
const char *components_of_class(const CodeType *type, Arena *arena);

#endif
