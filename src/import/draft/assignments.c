// Storing a value: converting it, merging it with what another branch stored, and writing it into a
// variable or a part of one.
#include "import/draft/evaluator.h"

const Symbol *convert_to_type(Evaluator *evaluator, const Symbol *value, const CodeType *type,
                              bool is_cast) {
    Form form = type_form(evaluator->declarations, type);
    if (form.kind == FORM_RECORD && type->declaration->kind == DECLARED_STRUCT &&
        value->kind == SYMBOL_DEFAULT) {
        return symbol_keep(evaluator->arena, (Symbol){.kind = SYMBOL_RECORD, .type = type});
    }

    bool is_other = form.kind == FORM_RECORD && value->kind != SYMBOL_DEFAULT &&
                    value->kind != SYMBOL_BAKER &&
                    !type_derives(evaluator->declarations, value->type, type->declaration);
    value = is_other ? run_conversion(evaluator, value, type)
                     : symbol_convert(evaluator->arena, value, form, is_cast);
    if (!type || value->kind == SYMBOL_DEFAULT || (value->type && value->kind != SYMBOL_VECTOR)) {
        return value;
    }
    Symbol typed = *value;
    typed.type = type;
    return symbol_keep(evaluator->arena, typed);
}

const Symbol *as_type(Evaluator *evaluator, const Symbol *value, const CodeType *type) {
    return convert_to_type(evaluator, value, type, false);
}

// Two versions of one record differ only in the fields that were set since they parted.
static const Symbol *choose_fields(Evaluator *evaluator, const Symbol *test, const Symbol *yes,
                                   const Symbol *no) {
    const Symbol *chosen = no;
    const Declaration *own = yes->type->declaration;
    for (size_t i = 0; i < own->members.count; i++) {
        const Member *member = own->members.items[i];
        const char *name = member->name->text;
        if (member->kind == MEMBER_FIELD && !member->is_static &&
            (yes->authored != no->authored || field_as_set(yes, name) != field_as_set(no, name))) {
            chosen = with_field(evaluator, chosen, name,
                                choose(evaluator, test, declared_member(evaluator, yes, name),
                                       declared_member(evaluator, no, name)));
        }
    }
    return chosen;
}

const Symbol *choose(Evaluator *evaluator, const Symbol *test, const Symbol *yes,
                     const Symbol *no) {
    yes = no->kind == SYMBOL_RECORD ? as_type(evaluator, yes, no->type) : yes;
    no = yes->kind == SYMBOL_RECORD ? as_type(evaluator, no, yes->type) : no;
    bool are_alike =
        symbol_has_fields(yes) && symbol_has_fields(no) &&
        yes->type->declaration == no->type->declaration &&
        (yes->kind == SYMBOL_RECORD || (yes->authored && yes->authored == no->authored));
    if (test->is_constant || !are_alike) {
        return symbol_choose(evaluator->arena, test, yes, no);
    }
    if (!evaluator_enter(evaluator, yes->type->declaration->name)) {
        return &symbol_unknown;
    }
    const Symbol *chosen = choose_fields(evaluator, test, yes, no);
    evaluator->depth--;
    return chosen;
}

static void assign_name(Evaluator *evaluator, const Token *name, const Symbol *value) {
    Variable *receiver = &evaluator->frame->receiver;
    Variable *variable = variable_find(evaluator, name->text);
    if (token_is(name, "this")) {
        variable_set(evaluator, receiver, value);
    } else if (variable) {
        variable_set(evaluator, variable, value);
    } else if (receiver->value && symbol_has_fields(receiver->value)) {
        variable_set(evaluator, receiver,
                     with_field(evaluator, receiver->value, name->text, value));
    } else if (receiver->value && receiver->value->kind == SYMBOL_BAKER &&
               !evaluator->frame->loop) {
        array_push(evaluator->arena->heap, &evaluator->baker_fields,
                   (Variable){name->text, NULL, value, evaluator->guard});
    }
}

const Symbol *with_part(Evaluator *evaluator, const Symbol *vector, const char *name,
                        const Symbol *value) {
    Symbol changed = *vector;
    uint32_t axis = name[1] ? NONE : vector_axis_of_letter(name[0]);
    if (axis >= vector->part_count) {
        return &symbol_unknown;
    }
    changed.parts[axis] = value;
    return as_type(evaluator, symbol_vector(evaluator->arena, changed.parts, changed.part_count),
                   vector->type);
}

void assign(Evaluator *evaluator, const Syntax *target, const Symbol *value) {
    if (target->kind == SYNTAX_DECLARE) {
        variable_declare(evaluator, target->token, NULL, value);
    } else if (target->kind == SYNTAX_NAME || target->kind == SYNTAX_LITERAL) {
        assign_name(evaluator, target->token, value);
    }
    if ((target->kind != SYNTAX_MEMBER && target->kind != SYNTAX_INDEX) ||
        !evaluator_enter(evaluator, target->token)) {
        return;
    }
    const Syntax *outer = target->parts.items[0];
    const Symbol *holder = evaluate(evaluator, outer);
    if (holder->kind == SYMBOL_BUFFER && target->kind == SYNTAX_INDEX) {
        bool fills_in_order =
            target->parts.count == 2 && evaluate(evaluator, target->parts.items[1])->item;
        buffer_add(evaluator, holder, fills_in_order ? value : &symbol_unknown);
    } else if (holder->kind == SYMBOL_BUFFER) {
        holder->component->is_resized |= token_is(target->token, "Length");
    } else if (target->kind == SYNTAX_INDEX) {
        assign(evaluator, outer, &symbol_unknown);
    } else if (holder->kind == SYMBOL_VECTOR) {
        assign(evaluator, outer, with_part(evaluator, holder, target->token->text, value));
    } else if (symbol_has_fields(holder)) {
        assign(evaluator, outer, with_field(evaluator, holder, target->token->text, value));
    }
    evaluator->depth--;
}

const Symbol *evaluate_assignment(Evaluator *evaluator, const Syntax *assignment) {
    const Syntax *target = assignment->parts.items[0];
    const Variable *variable =
        target->kind == SYNTAX_NAME ? variable_find(evaluator, target->token->text) : NULL;
    const Symbol *value =
        evaluate_as(evaluator, assignment->parts.items[1], variable ? variable->type : NULL);
    if (!token_is(assignment->token, "=")) {
        value = symbol_binary(evaluator->arena, (char[]){assignment->token->text[0], 0},
                              evaluate(evaluator, target), value);
    }
    assign(evaluator, target, value);
    return value;
}
