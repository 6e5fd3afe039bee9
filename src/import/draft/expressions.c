// The values of expressions.
#include "import/draft/evaluator.h"
#include "json/number.h"

const CodeType *resolve_here(const Evaluator *evaluator, const TypeName *name) {
    return type_resolve(evaluator->declarations, name, evaluator->frame->scope);
}

// ---- Literals and names

static const Symbol *read_number(Arena *arena, const char *text) {
    int base = text[0] != '0'            ? 10
               : (text[1] | 0x20) == 'x' ? 16
               : (text[1] | 0x20) == 'b' ? 2
                                         : 10;
    Text digits = {.heap = arena->heap};
    text_put(&digits, *text == '.' ? "0" : "");
    for (const char *at = base == 10 ? text : text + 2; *at; at++) {
        text_add(&digits, at, *at != '_');
    }
    const char *plain = text_keep(&digits, arena);
    Decimal decimal;
    if (base != 10 || !strpbrk(plain, ".eEfFdDmM")) {
        return symbol_number(arena, (double)strtoull(plain, NULL, base), true);
    }
    return decimal_scan(plain, &decimal) ? symbol_number(arena, decimal_to_double(&decimal), false)
                                         : &symbol_unknown;
}

static const Symbol *evaluate_literal(Evaluator *evaluator, const Syntax *literal) {
    const Token *token = literal->token;
    Arena *arena = evaluator->arena;
    if (token->kind == TOKEN_NUMBER) {
        return read_number(arena, token->text);
    }
    if (token->kind == TOKEN_STRING) {
        Symbol text =
            *symbol_computed(arena, SYMBOL_TEXT, false, arena_format(arena, "%s\"", token->text));
        text.is_constant = text.kind == SYMBOL_TEXT;
        return symbol_keep(arena, text);
    }
    if (token_among(token, "true false")) {
        return symbol_bool(token_is(token, "true"));
    }
    if (token_among(token, "null default")) {
        const Symbol *zero =
            as_type(evaluator, &symbol_default, resolve_here(evaluator, literal->type));
        return zero->kind == SYMBOL_DEFAULT && literal->type
                   ? symbol_keep(arena, (Symbol){.kind = SYMBOL_DEFAULT,
                                                 .lua = "nil",
                                                 .type = resolve_here(evaluator, literal->type)})
                   : zero;
    }
    const Symbol *receiver =
        token_among(token, "this base") ? evaluator->frame->receiver.value : NULL;
    return receiver ? receiver : &symbol_unknown;
}

// `name` is dotted from `first` on.
static const Symbol *type_named(Evaluator *evaluator, const Token *first, const TypeName *last) {
    TypeName name = *last;
    name.first = first;
    return symbol_keep(evaluator->arena,
                       (Symbol){.kind = SYMBOL_TYPE, .type = resolve_here(evaluator, &name)});
}

// A name that is nothing else is taken for a type or a namespace.
static const Symbol *evaluate_name(Evaluator *evaluator, const Syntax *name) {
    const CallFrame *frame = evaluator->frame;
    const char *text = name->token->text;
    const Variable *variable = variable_find(evaluator, text);
    if (variable) {
        return variable->value ? variable->value
                               : as_type(evaluator, &symbol_default, variable->type);
    }
    const Symbol *found =
        frame->receiver.value ? declared_member(evaluator, frame->receiver.value, text) : NULL;
    for (const CodeType *owner = frame->scope.owner; !found && owner;
         owner = owner->declaration->outer
                     ? type_of_declaration(owner->declaration->outer, evaluator->arena)
                     : NULL) {
        found = declared_member(evaluator, &(Symbol){.kind = SYMBOL_TYPE, .type = owner}, text);
    }
    if (!found && frame->receiver.value && frame->receiver.value->kind == SYMBOL_OBJECT) {
        found = object_member(evaluator, frame->receiver.value, text);
    }
    if (!found && !token_is(name->token + 1, ".")) { // under `using static`
        found = maths_constant(evaluator->arena, "TransformUsageFlags", (Form){.is_integer = true},
                               text);
    }
    return found ? found : type_named(evaluator, name->token, name->type);
}

static const Symbol *member_of_type(Evaluator *evaluator, const Symbol *holder,
                                    const Syntax *member) {
    const CodeType *type = holder->type;
    const Symbol *constant =
        type ? maths_constant(evaluator->arena, type->name,
                              type_form(evaluator->declarations, type), member->token->text)
             : NULL;
    const Syntax *start = member;
    while (start->kind == SYNTAX_MEMBER) {
        start = start->parts.items[0];
    }
    return constant ? as_type(evaluator, constant, constant->kind == SYMBOL_VECTOR ? type : NULL)
                    : type_named(evaluator, start->token, member->type);
}

static const Symbol *evaluate_member(Evaluator *evaluator, const Syntax *member) {
    Arena *arena = evaluator->arena;
    const Symbol *holder = evaluate(evaluator, member->parts.items[0]);
    const char *name = member->token->text;
    const Symbol *found = declared_member(evaluator, holder, name);
    if (found || holder->kind == SYMBOL_TYPE) {
        return found ? found : member_of_type(evaluator, holder, member);
    }
    if (holder->kind == SYMBOL_LIST && text_is_among(name, "Length Count")) {
        return list_length(evaluator, holder);
    }
    found = holder->kind == SYMBOL_VECTOR   ? maths_swizzle(arena, holder, name)
            : holder->kind == SYMBOL_OBJECT ? object_member(evaluator, holder, name)
                                            : NULL;
    return found ? found : &symbol_unknown;
}

static const Symbol *evaluate_index(Evaluator *evaluator, const Syntax *indexed) {
    const Symbol *holder = evaluate(evaluator, indexed->parts.items[0]);
    const Symbol *index =
        indexed->parts.count == 2 ? evaluate(evaluator, indexed->parts.items[1]) : &symbol_unknown;
    return holder->kind == SYMBOL_LIST ? list_at(evaluator, holder, index) : &symbol_unknown;
}

// ---- Operators

static const Symbol *evaluate_unary(Evaluator *evaluator, const Syntax *unary) {
    Arena *arena = evaluator->arena;
    const Symbol *operand = evaluate(evaluator, unary->parts.items[0]);
    const Symbol *minus_one = symbol_number(arena, -1, true);
    if (token_among(unary->token, "++ -- ref")) { // a `ref` local may change it unseen
        assign(evaluator, unary->parts.items[0], &symbol_unknown);
        return &symbol_unknown;
    }
    return token_is(unary->token, "!")   ? symbol_not(arena, symbol_truth(arena, operand))
           : token_is(unary->token, "-") ? symbol_binary(arena, "*", minus_one, operand)
           : token_is(unary->token, "~") ? symbol_binary(arena, "-", minus_one, operand)
                                         : operand;
}

// A request in it is made only if the test holds.
static const Symbol *evaluate_under(Evaluator *evaluator, const Symbol *test,
                                    const Syntax *expression) {
    const Guard *before = evaluator->guard;
    if (test->is_constant && test->number == 0) {
        return &symbol_unknown;
    }
    evaluator->guard = guard_add(evaluator->arena, before, test, expression->token);
    const Symbol *value = evaluate(evaluator, expression);
    evaluator->guard = before;
    return value;
}

static const Symbol *evaluate_choice(Evaluator *evaluator, const Syntax *choice) {
    const Symbol *test =
        symbol_truth(evaluator->arena, evaluate(evaluator, choice->parts.items[0]));
    const Symbol *yes = evaluate_under(evaluator, test, choice->parts.items[1]);
    const Symbol *no =
        evaluate_under(evaluator, symbol_not(evaluator->arena, test), choice->parts.items[2]);
    return choose(evaluator, test, yes, no);
}

static const Symbol *evaluate_binary(Evaluator *evaluator, const Syntax *binary) {
    const Symbol *left = evaluate(evaluator, binary->parts.items[0]);
    return symbol_binary(evaluator->arena, binary->operation, left,
                         evaluate(evaluator, binary->parts.items[1]));
}

// ---- `new`

static const Symbol *evaluate_initialised(Evaluator *evaluator, const Syntax *initialised,
                                          const CodeType *wanted) {
    const Symbol *made = evaluate_as(evaluator, initialised->parts.items[0], wanted);
    for (size_t i = 1; i < initialised->parts.count; i++) {
        const Syntax *item = initialised->parts.items[i];
        const Symbol *value = evaluate(evaluator, item);
        if (item->label && made->kind == SYMBOL_VECTOR) {
            made = with_part(evaluator, made, item->label->text, value);
        } else if (item->label && symbol_has_fields(made)) {
            made = with_field(evaluator, made, item->label->text,
                              item->label->is_conditional ? &symbol_unknown : value);
        } else {
            made = as_type(evaluator, &symbol_unknown, made->type);
        }
    }
    return made;
}

static const Symbol *evaluate_by_kind(Evaluator *evaluator, const Syntax *expression,
                                      const CodeType *wanted) {
    switch (expression->kind) {
    case SYNTAX_LITERAL:
        return evaluate_literal(evaluator, expression);
    case SYNTAX_NAME:
        return evaluate_name(evaluator, expression);
    case SYNTAX_MEMBER:
        return evaluate_member(evaluator, expression);
    case SYNTAX_CALL:
        return evaluate_call(evaluator, expression);
    case SYNTAX_INDEX:
        return evaluate_index(evaluator, expression);
    case SYNTAX_NEW:
        return evaluate_new(evaluator, expression,
                            expression->type ? resolve_here(evaluator, expression->type) : wanted);
    case SYNTAX_INITIALISED:
        return evaluate_initialised(evaluator, expression, wanted);
    case SYNTAX_CAST:
        return convert_to_type(evaluator, evaluate(evaluator, expression->parts.items[0]),
                               resolve_here(evaluator, expression->type), true);
    case SYNTAX_UNARY:
        return evaluate_unary(evaluator, expression);
    case SYNTAX_BINARY:
        return evaluate_binary(evaluator, expression);
    case SYNTAX_ASSIGN:
        return evaluate_assignment(evaluator, expression);
    case SYNTAX_CHOICE:
        return evaluate_choice(evaluator, expression);
    case SYNTAX_OPAQUE:
        pass_over(evaluator, expression);
        return &symbol_unknown;
    default: // such as `out var x`, or what `using (...)` declares
        return &symbol_unknown;
    }
}

const Symbol *evaluate_as(Evaluator *evaluator, const Syntax *expression, const CodeType *type) {
    if (!evaluator_enter(evaluator, expression->token)) {
        return &symbol_unknown;
    }
    const Symbol *value = evaluate_by_kind(evaluator, expression, type);
    evaluator->depth--;
    return value;
}

const Symbol *evaluate(Evaluator *evaluator, const Syntax *expression) {
    return evaluate_as(evaluator, expression, NULL);
}
