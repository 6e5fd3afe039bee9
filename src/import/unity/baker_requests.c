// Reads the tokens of one C# baker class to find the TransformUsageFlags that it asks for, and
// notes where the answer may be wrong.
#include "import/unity/baker_scan.h"

// The most tokens that are searched for a call's arguments, so that an unclosed call stays cheap.
enum { LONGEST_CALL = 400 };

typedef struct RequestReader {
    Heap *heap;
    BakerRequests requests;
    const Token *body;              // the opening brace of the class
    const Token *authoring;         // the parameter of Bake(); null outside that method
    Usage certain;                  // the flags of the calls that always run
    Usage possible;                 // the flags of the calls that may not run
    const Token *first_conditional; // the first call that may not run
    bool has_certain;               // some call always runs, even if it asks for no flags

    uint32_t blocks, brackets; // how many are open: {} and then () or []
    uint32_t conditional_from; // the depth of the outermost block that may not run, or 0
    bool in_condition;         // the current statement has had an `if`, a loop or the like
    bool may_have_returned;
} RequestReader;

// The tokens of one argument.
typedef struct CallArgument {
    const Token *first, *end;
} CallArgument;

static bool token_among(const Token *token, const char *const *words) {
    while (*words && !token_is(token, *words)) {
        words++;
    }
    return *words != NULL;
}

// Only the first place of each kind is kept.
static void note_uncertainty(RequestReader *reader, Uncertainty kind, const Token *at) {
    assert(kind < UNCERTAINTY_COUNT);
    if (!reader->requests.uncertainties[kind]) {
        reader->requests.uncertainties[kind] = at;
    }
}

// Adds the flag that the token names to `*usage`. Returns false if it names none.
static bool add_flag(const Token *token, Usage *usage) {
    static const struct {
        const char *name;
        Usage usage;
    } flags[] = {{"None", USAGE_NONE},
                 {"Renderable", USAGE_RENDERABLE},
                 {"Dynamic", USAGE_DYNAMIC},
                 {"WorldSpace", USAGE_WORLD_SPACE},
                 {"NonUniformScale", USAGE_NON_UNIFORM_SCALE},
                 {"ManualOverride", USAGE_MANUAL_OVERRIDE}};
    if (token_is(token - 1, ".") && !token_is(token - 2, "TransformUsageFlags")) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (token_is(token, flags[i].name)) {
            *usage |= flags[i].usage;
            return true;
        }
    }
    return false;
}

// Adds every flag in the argument to `*usage`. Returns whether the argument is nothing but flags
// joined by `|`.
static bool read_flags(CallArgument argument, Usage *usage) {
    static const char *const filler[] = {"TransformUsageFlags", "Unity", "Entities", NULL};
    bool literal = true;
    for (const Token *token = argument.first; token < argument.end; token++) {
        literal &= add_flag(token, usage) || token_in(token, ".|()") || token_among(token, filler);
    }
    return literal;
}

// Argument `index` of the call whose name is the token `call`, without any `name:` before it. The
// result is empty if the call has no such argument.
static CallArgument find_argument(const Token *call, int index) {
    CallArgument argument = {call + 2, call + 2};
    for (int depth = 0; argument.end->length && argument.end < call + LONGEST_CALL;
         argument.end++) {
        if (depth == 0 && token_in(argument.end, ",)")) {
            if (index-- == 0 || token_is(argument.end, ")")) {
                break;
            }
            argument.first = argument.end + 1;
        }
        depth += token_in(argument.end, "([{") - token_in(argument.end, ")]}");
    }
    argument.first = index >= 0 ? argument.end : argument.first;
    bool is_named = argument.end - argument.first > 2 && token_is(argument.first + 1, ":");
    argument.first += is_named ? 2 : 0;
    return argument;
}

// Whether the argument is the authoring component, or its `gameObject` or `transform`.
static bool is_own_object(const RequestReader *reader, CallArgument argument) {
    const Token *first = argument.first;
    ptrdiff_t length = argument.end - first;
    return reader->authoring && token_same(first, reader->authoring) &&
           (length == 1 || (length == 3 && (token_is(first + 2, "gameObject") ||
                                            token_is(first + 2, "transform"))));
}

static bool is_conditional(const RequestReader *reader, const Token *call) {
    return !reader->authoring || reader->conditional_from || reader->in_condition ||
           reader->may_have_returned || call->if_depth > reader->body->if_depth;
}

static Usage read_usage(RequestReader *reader, const Token *call, CallArgument flags) {
    // The old overloads, which take no flags, mean Dynamic.
    Usage usage = flags.first == flags.end ? USAGE_DYNAMIC : USAGE_NONE;
    if (read_flags(flags, &usage)) {
        return usage;
    }
    bool chooses = false;
    for (const Token *token = flags.first; token < flags.end; token++) {
        chooses |= token_is(token, "?");
    }
    note_uncertainty(reader, chooses ? UNCERTAINTY_CONDITION : UNCERTAINTY_VARIABLE, call);
    return usage & (Usage)~USAGE_MANUAL_OVERRIDE;
}

// Records a request for the baker's own entity.
static void request_own(RequestReader *reader, const Token *call, CallArgument flags) {
    Usage usage = read_usage(reader, call, flags);
    if (is_conditional(reader, call)) {
        reader->possible |= usage;
        reader->first_conditional = reader->first_conditional ? reader->first_conditional : call;
    } else {
        reader->certain |= usage;
        reader->has_certain = true;
    }
}

static void read_call(RequestReader *reader, const Token *call) {
    if (token_is(call, "CreateAdditionalEntity") || token_is(call, "CreateAdditionalEntities")) {
        bool many = token_is(call, "CreateAdditionalEntities");
        Usage usage = read_usage(reader, call, find_argument(call, many));
        array_push(reader->heap, &reader->requests.additional, usage);
        if (many || is_conditional(reader, call)) {
            note_uncertainty(reader, many ? UNCERTAINTY_VARIABLE : UNCERTAINTY_CONDITION, call);
        }
    } else if (token_is(call, "GetEntity") || token_is(call, "AddTransformUsageFlags")) {
        CallArgument first = find_argument(call, 0);
        CallArgument second = find_argument(call, 1);
        if (is_own_object(reader, first)) {
            request_own(reader, call, second);
        } else if (second.first == second.end) {
            request_own(reader, call, first);
        } else {
            note_uncertainty(reader, UNCERTAINTY_OTHER_OBJECT, call);
        }
    }
}

static void end_statement(RequestReader *reader) {
    reader->in_condition = false;
    if (reader->blocks == 0) {
        reader->authoring = NULL;
        reader->may_have_returned = false;
    }
}

// Keeps track of whether the current statement may not run. Whatever is in round or square brackets
// belongs to the statement around it.
static void follow_flow(RequestReader *reader, const Token *token) {
    static const char *const branches[] = {"if",     "else",  "for", "foreach", "while",
                                           "switch", "catch", "?",   NULL};
    reader->in_condition |= token_among(token, branches);
    reader->brackets += token_in(token, "([");
    reader->brackets -= reader->brackets && token_in(token, ")]");
    if (reader->brackets) {
        return;
    }
    if (token_is(token, "return")) {
        reader->may_have_returned = true;
    } else if (token_is(token, "{")) {
        reader->blocks++;
        if (reader->in_condition && !reader->conditional_from) {
            reader->conditional_from = reader->blocks;
        }
    } else if (token_is(token, "}") && reader->blocks) {
        reader->conditional_from =
            reader->conditional_from == reader->blocks ? 0 : reader->conditional_from;
        reader->blocks--;
    }
    if (token_in(token, "{};")) {
        end_statement(reader);
    }
}

// The flags on the right of any assignment, such as `flags = ...;` or `flags |= ...;`. Flags that
// are arguments of a call there do not count.
static Usage assigned_flags(const Token *body, const Token *end) {
    Usage usage = USAGE_NONE;
    bool assigning = false;
    for (const Token *token = body; token < end; token++) {
        if (token_is(token, "(") && token_is_word(token - 1) && assigning) {
            const Token *closer = token_closer(token + 1);
            token = MIN(closer, end - 1);
        } else if (token_in(token, "=;{}")) {
            assigning = token_is(token, "=");
        } else if (assigning) {
            add_flag(token, &usage);
        }
    }
    return usage;
}

BakerRequests requests_read(const Token *body, Heap *heap) {
    RequestReader reader = {.heap = heap, .body = body};
    const Token *end = token_closer(body + 1);
    for (const Token *token = body + 1; token < end; token++) {
        if (token_is(token, "Bake") && token_is(token + 1, "(") && !reader.blocks &&
            !reader.authoring) {
            reader.authoring = find_argument(token, 0).end - 1;
        } else if (token_is(token + 1, "(")) {
            read_call(&reader, token);
        }
        follow_flow(&reader, token);
    }
    if (reader.first_conditional && (!reader.has_certain || (reader.possible & ~reader.certain))) {
        note_uncertainty(&reader, UNCERTAINTY_CONDITION, reader.first_conditional);
    } else if (!reader.has_certain) {
        note_uncertainty(&reader, UNCERTAINTY_NO_REQUEST, body);
    }
    reader.possible |=
        reader.requests.uncertainties[UNCERTAINTY_VARIABLE] ? assigned_flags(body, end) : 0;
    // An extra flag only keeps a transform that is not needed, so flags that are merely possible
    // are included. The exception is ManualOverride, which would take the transforms away.
    reader.requests.usage = reader.certain | (reader.possible & (Usage)~USAGE_MANUAL_OVERRIDE);
    return reader.requests;
}
