// The flow of a method, and its variables.
#include "import/draft/evaluator.h"

// These bound recursion, and methods that each call several others.
enum { DEEPEST_EVALUATION = 200, MOST_STEPS = 50000, DEEPEST_GUARD = 64 };

bool evaluator_enter(Evaluator *evaluator, const Token *at) {
    if (evaluator->depth >= DEEPEST_EVALUATION || evaluator->steps >= MOST_STEPS ||
        (evaluator->guard && evaluator->guard->depth > DEEPEST_GUARD)) {
        effects_doubt(evaluator->effects, DOUBT_CODE, at, NULL);
        return false;
    }
    evaluator->depth++;
    evaluator->steps++;
    return true;
}

// ---- Variables

void variable_declare(Evaluator *evaluator, const Token *name, const CodeType *type,
                      const Symbol *value) {
    Variable variable = {name->text, type, value ? as_type(evaluator, value, type) : NULL,
                         evaluator->guard};
    array_push(evaluator->arena->heap, &evaluator->frame->variables, variable);
}

Variable *variable_find(Evaluator *evaluator, const char *name) {
    CallFrame *frame = evaluator->frame;
    for (size_t i = frame->variables.count; i-- > 0;) {
        if (frame->variables.items[i].name == name) {
            return &frame->variables.items[i];
        }
    }
    for (size_t i = 0;
         type_derives(evaluator->declarations, evaluator->baker, frame->scope.owner->declaration) &&
         i < evaluator->baker_fields.count;
         i++) {
        if (evaluator->baker_fields.items[i].name == name) {
            return &evaluator->baker_fields.items[i];
        }
    }
    return NULL;
}

void variable_set(Evaluator *evaluator, Variable *variable, const Symbol *value) {
    const Guard *guard = evaluator->guard;
    const Symbol *test = guard_test(evaluator->arena, guard, guard_common(guard, variable->guard));
    value = as_type(evaluator, value, variable->type);
    // A value from inside a loop means nothing after it, even if it is the variable's first.
    bool is_in_loop =
        evaluator->frame->loop &&
        guard_common(evaluator->frame->loop, variable->guard) != evaluator->frame->loop;
    variable->value =
        variable->value || is_in_loop
            ? choose(evaluator, test, value, variable->value ? variable->value : &symbol_unknown)
            : value;
}

// Forgets the value of each variable that the code assigns, since it may run any number of times.
static void forget_assigned(Evaluator *evaluator, const Syntax *code) {
    for (const Token *token = code->token; token < code->end; token++) {
        Variable *variable = token->kind == TOKEN_WORD && !token_is(token - 1, ".")
                                 ? variable_find(evaluator, token->text)
                                 : NULL;
        const Token *after = token + 1;
        while (variable && token_is(after, ".") && after[1].kind == TOKEN_WORD) {
            after += 2;
        }
        if (variable && variable->value && variable->value->kind <= SYMBOL_RECORD &&
            (token_among(after, "= += -= *= /= |= &= ++ --") ||
             token_among(token - 1, "++ -- ref out"))) {
            variable->value =
                symbol_keep(evaluator->arena, (Symbol){.type = variable->value->type,
                                                       .possible = variable->value->possible});
        }
    }
}

void pass_over(Evaluator *evaluator, const Syntax *opaque) {
    forget_assigned(evaluator, opaque);
    for (const Token *token = opaque->token; token < opaque->end; token++) {
        const Variable *variable =
            token->kind == TOKEN_WORD ? variable_find(evaluator, token->text) : NULL;
        const Symbol *value = variable ? variable->value : NULL;
        if (value && value->kind == SYMBOL_BUFFER) {
            value->component->value = &symbol_unknown;
        }
        if ((value && value->kind == SYMBOL_BAKER) ||
            token_among(
                token,
                "GetEntity CreateAdditionalEntity AddTransformUsageFlags AddComponent SetComponent AddBuffer")) {
            effects_doubt(evaluator->effects, DOUBT_CODE, token, NULL);
        }
    }
}

// ---- Branches and loops

// Returns whether its end can be reached, and leaves the guard as it is there.
static bool run_under(Evaluator *evaluator, const Guard *outer, const Symbol *test,
                      const Syntax *statement, const Token *at) {
    if (test->is_constant && test->number == 0) {
        return false;
    }
    evaluator->guard = guard_add(evaluator->arena, outer, test, at);
    evaluator->has_left = false;
    run_statement(evaluator, statement);
    return !evaluator->has_left;
}

static void run_if(Evaluator *evaluator, const Syntax *choice) {
    Arena *arena = evaluator->arena;
    const Guard *before = evaluator->guard;
    const Symbol *test = symbol_truth(arena, evaluate(evaluator, choice->parts.items[0]));
    bool yes_goes_on = run_under(evaluator, before, test, choice->parts.items[1], choice->token);
    const Guard *after_yes = evaluator->guard;
    bool no_goes_on = run_under(evaluator, before, symbol_not(arena, test), choice->parts.items[2],
                                choice->token);
    const Guard *after_no = evaluator->guard;
    evaluator->has_left = !yes_goes_on && !no_goes_on;
    if (!yes_goes_on || !no_goes_on) {
        evaluator->guard = yes_goes_on ? after_yes : after_no;
    } else if (after_yes && after_no && after_yes->outer == before && after_no->outer == before) {
        evaluator->guard = before; // neither branch can leave early
    } else {
        evaluator->guard = guard_either(arena, after_yes, after_no);
    }
}

// Runs the body once. For a list that is known, `variable` stands for any item, or for its index.
static void run_body(Evaluator *evaluator, const Syntax *loop, const Symbol *list,
                     const Token *variable) {
    Arena *arena = evaluator->arena;
    CallFrame *frame = evaluator->frame;
    const Guard *before = evaluator->guard;
    Guard *outer_loop = frame->loop;
    unsigned returns_before = frame->loop_returns;
    forget_assigned(evaluator, loop);
    Guard *guard = NEW(arena, Guard);
    *guard = *guard_add(arena, before, &symbol_unknown, loop->token);
    guard->is_loop = true;
    const Symbol *item = &symbol_unknown;
    evaluator->loop_count++;
    if (list->kind == SYMBOL_LIST) {
        guard->test = list->is_filtered ? &symbol_unknown : symbol_bool(true);
        guard->list = list;
        guard->item = evaluator->loop_count == 1
                          ? "item"
                          : arena_format(arena, "item%u", evaluator->loop_count);
        item = list_item(evaluator, list, guard->item);
    }
    evaluator->guard = frame->loop = guard;
    if (variable) {
        variable_declare(evaluator, variable, NULL,
                         loop->kind == SYNTAX_FOREACH
                             ? item
                             : symbol_keep(arena, (Symbol){.subject = list, .item = item}));
    }
    run_statement(evaluator, loop->parts.items[loop->parts.count - 1]);
    evaluator->loop_count--;
    frame->loop = outer_loop;
    evaluator->has_left = false;
    evaluator->guard = frame->loop_returns == returns_before
                           ? before
                           : guard_add(arena, before, &symbol_unknown, loop->token);
}

// Only `for (int i = 0; i < list.Length; i++)` is a loop over a list.
static void run_loop(Evaluator *evaluator, const Syntax *loop) {
    const Syntax *test = loop->parts.items[1];
    const Syntax *step = loop->parts.items[2];
    run_statement(evaluator, loop->parts.items[0]);
    bool counts_up = test->kind == SYNTAX_BINARY && token_among(test->token, "< !=") &&
                     test->parts.items[0]->kind == SYNTAX_NAME && step->kind == SYNTAX_UNARY &&
                     token_is(step->token, "++");
    const Symbol *first = counts_up ? evaluate(evaluator, test->parts.items[0]) : &symbol_unknown;
    const Symbol *end = counts_up ? evaluate(evaluator, test->parts.items[1]) : &symbol_unknown;
    bool is_over_list =
        first->is_constant && first->number == 0 && end->kind == SYMBOL_NUMBER && end->subject;
    run_body(evaluator, loop, is_over_list ? end->subject : &symbol_unknown,
             is_over_list ? test->parts.items[0]->token : NULL);
}

static void run_foreach(Evaluator *evaluator, const Syntax *loop) {
    const Symbol *list = evaluate(evaluator, loop->parts.items[0]);
    run_body(evaluator, loop,
             list->kind == SYMBOL_OBJECT && type_is(list->type, "Transform")
                 ? object_children(evaluator, list)
                 : list,
             loop->token);
}

// A bake that throws has failed, so what follows a `throw` is as if it were not there.
static void run_jump(Evaluator *evaluator, const Syntax *jump) {
    CallFrame *frame = evaluator->frame;
    if (token_is(jump->token, "throw")) {
        return;
    }
    if (frame->loop && !token_is(jump->token, "continue")) {
        frame->loop->test = &symbol_unknown; // so it may not reach every item
    }
    if (token_is(jump->token,
                 "break")) { // or it leaves a switch, and the rest of the loop still runs
        evaluator->guard =
            guard_add(evaluator->arena, evaluator->guard, &symbol_unknown, jump->token);
        return;
    }
    if (jump->parts.count) {
        const Symbol *value = evaluate(evaluator, jump->parts.items[0]);
        const Symbol *test = guard_test(evaluator->arena, evaluator->guard, frame->entry);
        frame->result = frame->loop     ? &symbol_unknown
                        : frame->result ? choose(evaluator, test, value, frame->result)
                                        : value;
    }
    frame->loop_returns += frame->loop && token_is(jump->token, "return");
    evaluator->has_left = true;
}

static void run_declaration(Evaluator *evaluator, const Syntax *declaration) {
    const CodeType *type = resolve_here(evaluator, declaration->type);
    const Syntax *value = declaration->parts.count ? declaration->parts.items[0] : NULL;
    variable_declare(evaluator, declaration->token, type,
                     value ? evaluate_as(evaluator, value, type) : NULL);
}

void run_statement(Evaluator *evaluator, const Syntax *statement) {
    size_t variable_count = evaluator->frame->variables.count;
    if (evaluator->has_left || !evaluator_enter(evaluator, statement->token)) {
        return;
    }
    switch (statement->kind) {
    case SYNTAX_BLOCK:
    case SYNTAX_SEQUENCE:
        for (size_t i = 0; i < statement->parts.count; i++) {
            run_statement(evaluator, statement->parts.items[i]);
        }
        break;
    case SYNTAX_DECLARE:
        run_declaration(evaluator, statement);
        break;
    case SYNTAX_IF:
        run_if(evaluator, statement);
        break;
    case SYNTAX_LOOP:
        run_loop(evaluator, statement);
        break;
    case SYNTAX_FOREACH:
        run_foreach(evaluator, statement);
        break;
    case SYNTAX_JUMP:
        run_jump(evaluator, statement);
        break;
    default:
        evaluate(evaluator, statement);
    }
    if (statement->kind == SYNTAX_BLOCK || statement->kind == SYNTAX_LOOP ||
        statement->kind == SYNTAX_FOREACH) {
        evaluator->frame->variables.count = variable_count;
    }
    evaluator->depth--;
}
