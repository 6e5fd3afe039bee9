// Calls and constructors. A method that the project declares is run in place.
#include "import/draft/evaluator.h"

typedef struct FoundMethod {
    const Member *member; // null if there is none
    const CodeType *owner;
    unsigned fit; // from fit_of
} FoundMethod;

// ---- Running the project's own code

// Each member is parsed once, however often it runs.
static const Syntax *syntax_of_member(Evaluator *evaluator, const Member *member) {
    if (!map_find(evaluator->parsed, (uintptr_t)member)) {
        const Syntax *code = syntax_read_code(member->code, evaluator->arena);
        map_insert(evaluator->parsed, (uintptr_t)member, NULL)->constant = code;
    }
    return map_pointer(evaluator->parsed, (uintptr_t)member);
}

static const Symbol *run_in_frame(Evaluator *evaluator, const Member *member, CallFrame *frame) {
    if (!evaluator_enter(evaluator, member->name)) {
        return &symbol_unknown;
    }
    const Guard *before = evaluator->guard;
    CallFrame *caller = evaluator->frame;
    frame->entry = frame->receiver.guard = before;
    evaluator->frame = frame;
    const CodeType *type = resolve_here(evaluator, member->type);
    const Syntax *code = syntax_of_member(evaluator, member);
    if (code->kind == SYNTAX_JUMP) {
        frame->result = evaluate_as(evaluator, code->parts.items[0], type);
    } else {
        run_statement(evaluator, code);
    }
    const Symbol *result =
        as_type(evaluator, frame->result ? frame->result : &symbol_unknown, type);
    evaluator->depth--;
    evaluator->frame = caller;
    evaluator->guard = before;
    evaluator->has_left = false;
    return result;
}

const Symbol *run_member(Evaluator *evaluator, const Member *member, const CodeType *owner,
                         const Symbol *receiver) {
    return run_in_frame(evaluator, member,
                        &(CallFrame){.scope.owner = owner, .receiver.value = receiver});
}

// The index of the argument for a parameter, or NONE.
static uint32_t argument_for(const Call *call, const Member *method, uint32_t parameter) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Token *label = call->written[i] ? call->written[i]->label : NULL;
        if (label ? label->text == method->parameters.items[parameter].name->text
                  : i == parameter) {
            return i;
        }
    }
    return NONE;
}

// A type argument that is not written is that of a parameter which has just that type.
static void infer_types(Call *call, const Member *method) {
    for (uint32_t i = 0; call->type_count == 0 && i < method->generics.count; i++) {
        for (uint32_t j = 0; j < MIN(call->count, method->parameters.count); j++) {
            const TypeName *written = method->parameters.items[j].type;
            if (written && !written->is_array && written->last->text == method->generics.names[i]) {
                call->types[i] = call->arguments[j]->type;
            }
        }
    }
}

static void declare_parameters(Evaluator *evaluator, const Member *method, const Call *call,
                               CallFrame *frame) {
    CallFrame *caller = evaluator->frame;
    evaluator->frame = frame;
    for (uint32_t i = 0; i < method->parameters.count; i++) {
        const Parameter *parameter = &method->parameters.items[i];
        uint32_t given = argument_for(call, method, i);
        const Symbol *value =
            given != NONE ? call->arguments[given]
            : parameter->fallback
                ? evaluate(evaluator, syntax_read_expression(&(SyntaxReader){parameter->fallback,
                                                                             evaluator->arena, 0}))
                : &symbol_unknown;
        bool is_out =
            given != NONE && call->written[given] && call->written[given]->is_reference &&
            token_is(parameter->type ? parameter->type->first - 1 : parameter->name, "out");
        variable_declare(evaluator, parameter->name, resolve_here(evaluator, parameter->type),
                         is_out ? NULL : value);
    }
    evaluator->frame = caller;
}

// `*receiver` may be null, and is given any change that the method makes to it.
static const Symbol *run_method(Evaluator *evaluator, FoundMethod method, Call call,
                                const Symbol **receiver) {
    infer_types(&call, method.member);
    CallFrame frame = {.scope = {method.owner, &method.member->generics, call.types},
                       .receiver.value = *receiver};
    declare_parameters(evaluator, method.member, &call, &frame);
    const Symbol *result = run_in_frame(evaluator, method.member, &frame);
    for (uint32_t i = 0; i < method.member->parameters.count; i++) {
        uint32_t given = argument_for(&call, method.member, i);
        const Symbol *value = frame.variables.items[i].value;
        // A change to the fields of a class shows through any reference to it.
        bool is_shared = given != NONE && value && value->set != call.arguments[given]->set &&
                         value->type && value->type->declaration &&
                         value->type->declaration->kind == DECLARED_CLASS;
        if (given != NONE && call.written[given] &&
            (call.written[given]->is_reference || is_shared)) {
            assign(evaluator, call.written[given], value ? value : &symbol_unknown);
        }
    }
    *receiver = frame.receiver.value;
    return result;
}

// ---- Choosing among overloads

static bool form_takes(Form form, const Symbol *argument) {
    static const SymbolKind kinds[] = {
        [FORM_NUMBER] = SYMBOL_NUMBER, [FORM_BOOL] = SYMBOL_BOOL,     [FORM_TEXT] = SYMBOL_TEXT,
        [FORM_VECTOR] = SYMBOL_VECTOR, [FORM_ENTITY] = SYMBOL_ENTITY, [FORM_RECORD] = SYMBOL_RECORD,
        [FORM_LIST] = SYMBOL_LIST};
    return argument->kind <= SYMBOL_DEFAULT || argument->kind == SYMBOL_BAKER ||
           (form.kind == FORM_NONE ? argument->kind > SYMBOL_VECTOR
                                   : argument->kind == kinds[form.kind]);
}

// 0 if it cannot be the one that is called, and more the better its parameters fit.
static unsigned fit_of(const Evaluator *evaluator, FoundMethod method, const Call *call) {
    const Member *member = method.member;
    if (member->kind != MEMBER_METHOD || member->name->text != call->name->text || !member->code ||
        call->count > member->parameters.count ||
        (call->type_count && call->type_count != member->generics.count)) {
        return 0;
    }
    unsigned fit = 1;
    for (uint32_t i = 0; i < member->parameters.count; i++) {
        uint32_t given = argument_for(call, member, i);
        if (given == NONE && !member->parameters.items[i].fallback) {
            return 0;
        }
        const CodeType *type =
            type_resolve(evaluator->declarations, member->parameters.items[i].type,
                         (NameScope){method.owner, &member->generics, call->types});
        const Symbol *argument = given == NONE ? &symbol_unknown : call->arguments[given];
        fit += (unsigned)form_takes(type_form(evaluator->declarations, type), argument) +
               (type && argument->type && type->name == argument->type->name);
    }
    return fit;
}

// Of two that fit equally well, the first stays.
static void keep_better(const Evaluator *evaluator, const Call *call, FoundMethod method,
                        FoundMethod *best) {
    method.fit = fit_of(evaluator, method, call);
    if (method.fit > best->fit) {
        *best = method;
    }
}

// The most derived class that has such a method wins, as an override does.
static FoundMethod find_method(const Evaluator *evaluator, const CodeType *type, const Call *call) {
    FoundMethod best = {0};
    for (; !best.member && type && type->declaration;
         type = type_base(evaluator->declarations, type)) {
        for (size_t i = 0; i < type->declaration->members.count; i++) {
            const Member *member = type->declaration->members.items[i];
            keep_better(evaluator, call, (FoundMethod){.member = member, .owner = type}, &best);
        }
    }
    return best;
}

static bool extends(const Evaluator *evaluator, const Member *extension, const Symbol *target) {
    const TypeName *extended =
        extension->parameters.count ? extension->parameters.items[0].type : NULL;
    const CodeType *type = target->type;
    while (extended && type && type->name != extended->last->text) {
        type = type_base(evaluator->declarations, type);
    }
    return extended &&
           (type || (target->kind == SYMBOL_BAKER && token_is(extended->last, "IBaker")));
}

// Null if the project has no such extension method.
static const Symbol *run_extension(Evaluator *evaluator, const Call *call, const Syntax *target) {
    if (call->count == MOST_ARGUMENTS) {
        return NULL;
    }
    Call whole = *call;
    whole.count++;
    whole.arguments[0] = call->target;
    whole.written[0] = target;
    for (uint32_t i = 0; i < call->count; i++) {
        whole.arguments[i + 1] = call->arguments[i];
        whole.written[i + 1] = call->written[i];
    }
    FoundMethod best = {0};
    for (size_t i = 0; i < evaluator->declarations->extensions.count; i++) {
        const Member *member = evaluator->declarations->extensions.items[i];
        if (member->name->text == call->name->text && extends(evaluator, member, call->target)) {
            const CodeType *owner = type_of_declaration(member->owner, evaluator->arena);
            keep_better(evaluator, &whole, (FoundMethod){.member = member, .owner = owner}, &best);
        }
    }
    return best.member ? run_method(evaluator, best, whole, &(const Symbol *){NULL}) : NULL;
}

const Symbol *run_conversion(Evaluator *evaluator, const Symbol *value, const CodeType *type) {
    const Declaration *own = type->declaration;
    for (size_t i = 0; value->kind != SYMBOL_UNKNOWN && i < own->members.count; i++) {
        const Member *member = own->members.items[i];
        if (!token_is(member->name, "operator") || !member->code || member->parameters.count != 1 ||
            !member->type || member->type->last->text != type->name) {
            continue;
        }
        const CodeType *from = type_resolve(
            evaluator->declarations, member->parameters.items[0].type, (NameScope){.owner = type});
        Form form = type_form(evaluator->declarations, from);
        if (form.kind != FORM_NONE && form_takes(form, value) &&
            (form.kind != FORM_RECORD ||
             (value->type && value->type->declaration == from->declaration))) {
            return run_method(evaluator, (FoundMethod){.member = member, .owner = type},
                              (Call){.arguments = {value}, .count = 1}, &(const Symbol *){NULL});
        }
    }
    return &symbol_unknown;
}

// ---- Any call

// Whatever code that is out of sight could change is unknown from here on.
static const Symbol *call_unknown(Evaluator *evaluator, const Call *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Symbol *argument = call->arguments[i];
        if (argument->kind == SYMBOL_BAKER) {
            effects_doubt(evaluator->effects, DOUBT_CALL, call->name, call->name->text);
        } else if (argument->kind == SYMBOL_BUFFER) {
            argument->component->value = &symbol_unknown;
        } else if (call->written[i]->is_reference) {
            assign(evaluator, call->written[i], &symbol_unknown);
        }
    }
    return &symbol_unknown;
}

// The arguments are the parts of `written` from `first` on.
static void evaluate_arguments(Evaluator *evaluator, const Syntax *written, size_t first,
                               Call *call) {
    for (size_t i = first; i < written->parts.count; i++) {
        const Symbol *value = evaluate(evaluator, written->parts.items[i]);
        if (call->count < MOST_ARGUMENTS) {
            call->written[call->count] = written->parts.items[i];
            call->arguments[call->count++] = value->kind == SYMBOL_TYPE ? &symbol_unknown : value;
        }
    }
}

// Null if the project declares no such method. `target` is what is before the dot, if anything.
static const Symbol *call_declared(Evaluator *evaluator, const Call *call, const Syntax *target) {
    const CodeType *here = evaluator->frame->scope.owner;
    bool is_of_base = target && token_is(target->token, "base");
    FoundMethod method = find_method(
        evaluator, is_of_base ? type_base(evaluator->declarations, here) : call->target->type,
        call);
    for (const Declaration *outer = here->declaration->outer; !target && !method.member && outer;
         outer = outer->outer) {
        method = find_method(evaluator, type_of_declaration(outer, evaluator->arena), call);
    }
    if (!method.member) {
        return NULL;
    }
    const Symbol *receiver = method.member->is_static ? NULL : call->target;
    const Symbol *result = run_method(evaluator, method, *call, &receiver);
    if (receiver && receiver != call->target && target) {
        assign(evaluator, target, receiver);
    } else if (receiver && receiver != call->target) {
        variable_set(evaluator, &evaluator->frame->receiver, receiver);
    }
    return result;
}

// Null if it is none that is known.
static const Symbol *call_unity(Evaluator *evaluator, const Call *call, bool is_bare) {
    const Symbol *target = call->target;
    const Symbol *result = target->kind == SYMBOL_BAKER    ? baker_call(evaluator, call)
                           : target->kind == SYMBOL_BUFFER ? buffer_call(evaluator, call)
                                                           : NULL;
    if (target->kind == SYMBOL_LIST && token_among(call->name, "ToArray ToList Where")) {
        Symbol same = *target;
        same.is_filtered |= call->count > 0;
        return symbol_keep(evaluator->arena, same);
    }
    if (!result && (target->kind == SYMBOL_BAKER || target->kind == SYMBOL_OBJECT)) {
        result = object_call(evaluator, call);
    }
    if (!result && (is_bare || (target->kind == SYMBOL_TYPE && target->type &&
                                text_is_among(target->type->name, "math Mathf Math")))) {
        Form form = type_form(evaluator->declarations, &(CodeType){.name = call->name->text});
        result = form.kind == FORM_VECTOR
                     ? maths_construct(evaluator->arena, form, call->arguments, call->count)
                     : maths_call(evaluator->arena, call->name->text, call->arguments, call->count);
    }
    return result || target->kind != SYMBOL_TYPE ? result : package_call(evaluator, call);
}

// The rest of Unity's Baker only asks questions, and records what a baker depends on.
static bool is_harmless(const char *method) {
    static const char *const starts[] = {"DependsOn", "Get", "Is", "TryGet", "AddBlobAsset"};
    bool is = false;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        is |= strncmp(method, starts[i], strlen(starts[i])) == 0;
    }
    return is;
}

const Symbol *evaluate_call(Evaluator *evaluator, const Syntax *written) {
    const Syntax *callee = written->parts.items[0];
    const Syntax *target = callee->kind == SYNTAX_MEMBER ? callee->parts.items[0] : NULL;
    const CallFrame *frame = evaluator->frame;
    bool is_named = target || callee->kind == SYNTAX_NAME;
    Call call = {.name = callee->token, .type_count = is_named ? callee->type->argument_count : 0};
    call.target = target      ? evaluate(evaluator, target)
                  : !is_named ? &symbol_unknown
                  : frame->receiver.value
                      ? frame->receiver.value
                      : symbol_keep(evaluator->arena,
                                    (Symbol){.kind = SYMBOL_TYPE, .type = frame->scope.owner});
    for (uint32_t i = 0; i < call.type_count; i++) {
        call.types[i] = resolve_here(evaluator, callee->type->arguments[i]);
    }
    evaluate_arguments(evaluator, written, 1, &call);
    const Guard *before = evaluator->guard;
    if (call.name->is_conditional && !evaluator->baker->declaration->name->is_conditional) {
        evaluator->guard = guard_add(evaluator->arena, before, &symbol_unknown, call.name);
    }
    const Symbol *result = call_declared(evaluator, &call, target);
    result = result ? result : call_unity(evaluator, &call, !target);
    result = result || !target ? result : run_extension(evaluator, &call, target);
    // With no dot it is no extension, so it reaches the baker only as a method of an absent base.
    bool may_use_baker = call.target->kind == SYMBOL_BAKER &&
                         (target || evaluator->effects->doubts[DOUBT_BASE_CLASS].at);
    if (!result && may_use_baker && !is_harmless(call.name->text)) {
        effects_doubt(evaluator->effects, DOUBT_CALL, call.name, call.name->text);
    }
    result = result ? result : call_unknown(evaluator, &call);
    evaluator->guard = before;
    return result;
}

const Symbol *evaluate_new(Evaluator *evaluator, const Syntax *made, const CodeType *type) {
    Arena *arena = evaluator->arena;
    Form form = type_form(evaluator->declarations, type);
    Call call = {.name = form.kind == FORM_RECORD ? type->declaration->name
                         : made->type             ? made->type->last
                                                  : made->token};
    evaluate_arguments(evaluator, made, 0, &call);
    if (form.kind == FORM_VECTOR) {
        return as_type(evaluator, maths_construct(arena, form, call.arguments, call.count), type);
    }
    if (form.kind != FORM_RECORD) {
        bool is_plain = form.kind != FORM_NONE && form.kind != FORM_LIST && call.count <= 1;
        return as_type(evaluator,
                       !is_plain    ? call_unknown(evaluator, &call)
                       : call.count ? call.arguments[0]
                                    : &symbol_default,
                       type);
    }
    const Symbol *record = symbol_keep(arena, (Symbol){.kind = SYMBOL_RECORD, .type = type});
    FoundMethod constructor = find_method(evaluator, type, &call);
    // One that starts with `: this(...)` or `: base(...)` has done more than its body says.
    bool is_whole = constructor.member ? !token_is(token_skip(constructor.member->name + 1), ":")
                                       : call.count == 0;
    if (constructor.member) {
        run_method(evaluator, constructor, call, &record);
    }
    return is_whole ? record : as_type(evaluator, &symbol_unknown, type);
}

void evaluate_baker(Evaluator *evaluator, const CodeType *authoring, const Token *bake) {
    const Symbol *baker =
        symbol_keep(evaluator->arena, (Symbol){.kind = SYMBOL_BAKER, .type = evaluator->baker});
    Call call = {.name = bake,
                 .target = baker,
                 .arguments = {object_self(evaluator, authoring)},
                 .count = 1};
    FoundMethod method = find_method(evaluator, evaluator->baker, &call);
    if (method.member) {
        run_method(evaluator, method, call, &baker);
    }
}
