// What a pattern will cost. Lua's matcher backtracks and cannot be interrupted, so before it is
// called this goes through the same attempts, and spends a step on each.
#include <ctype.h>

#include "script/state.h"

// Lua's own limits are no higher.
enum { MAX_CAPTURES = 32, MAX_NESTING = 1000 };

typedef enum ItemKind {
    ITEM_END, // of the pattern, or a fault in it, at which Lua stops too
    ITEM_CHARACTER,
    ITEM_OPEN,
    ITEM_CLOSE,
    ITEM_SUBJECT_END,
    ITEM_BALANCED,
    ITEM_FRONTIER,
    ITEM_BACK_REFERENCE,
} ItemKind;

typedef struct PatternItem {
    ItemKind kind;
    const char *start, *end; // of its class, or of what follows its %b, %f or %
    char repeat;             // one of *+-? or else 0
    const char *next;
} PatternItem;

typedef struct PatternTrial {
    lua_State *lua;
    const char *subject, *subject_end, *pattern, *pattern_end;
    bool is_plain;
    struct {
        const char *start, *end; // `start` is null for the capture of a position
    } captures[MAX_CAPTURES];
} PatternTrial;

// How far one attempt has come.
typedef struct Attempt {
    const char *at, *pattern;
    unsigned capture_count, nesting;
    uint32_t open_captures; // a bit for each
} Attempt;

// The end of the class that starts at `at`. Null if it has none.
static const char *skip_class(const char *at, const char *end) {
    if (*at != '[') {
        return *at != '%' ? at + 1 : at + 1 < end ? at + 2 : NULL;
    }
    const char *first = at + 1 + (at[1] == '^');
    for (at = first; at < end; at += *at == '%' ? 2 : 1) {
        if (*at == ']' && at > first) {
            return at + 1;
        }
    }
    return NULL;
}

// Lua's strings end in a NUL, so one byte past the pattern may be read.
static PatternItem read_item(const PatternTrial *trial, const char *at) {
    const char *end = trial->pattern_end;
    if (at == end) {
        return (PatternItem){.kind = ITEM_END};
    }
    if (trial->is_plain) {
        return (PatternItem){ITEM_CHARACTER, at, at + 1, 0, at + 1};
    }
    if (*at == '(' || *at == ')' || (*at == '$' && at + 1 == end)) {
        return (PatternItem){*at == '('   ? ITEM_OPEN
                             : *at == ')' ? ITEM_CLOSE
                                          : ITEM_SUBJECT_END,
                             .next = at + 1};
    }
    if (*at == '%' && is_digit(at[1])) {
        return (PatternItem){ITEM_BACK_REFERENCE, at + 1, .next = at + 2};
    }
    if (*at == '%' && at[1] == 'b') {
        return end - at < 4 ? (PatternItem){.kind = ITEM_END}
                            : (PatternItem){ITEM_BALANCED, at + 2, .next = at + 4};
    }
    bool is_frontier = *at == '%' && at[1] == 'f';
    const char *start = is_frontier ? at + 2 : at;
    const char *class_end = is_frontier && *start != '[' ? NULL : skip_class(start, end);
    if (!class_end) {
        return (PatternItem){.kind = ITEM_END};
    }
    bool repeats = !is_frontier && *class_end && strchr("*+-?", *class_end);
    return (PatternItem){is_frontier ? ITEM_FRONTIER : ITEM_CHARACTER, start, class_end,
                         (char)(repeats ? *class_end : 0), class_end + repeats};
}

static int is_nul(int character) {
    return character == 0;
}

// Whether the character is in the class that `letter` names after a %.
static bool is_in_named_class(unsigned char character, char letter) {
    static const char letters[] = "acdglpsuwxz";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph,  islower, ispunct,
                                        isspace, isupper, isalnum, isxdigit, is_nul};
    const char *found = letter ? strchr(letters, ascii_lower(letter)) : NULL;
    return found ? (tests[found - letters](character) != 0) == (*found == letter)
                 : character == (unsigned char)letter;
}

static bool is_in_class(const PatternTrial *trial, const PatternItem *item, char given) {
    unsigned char character = (unsigned char)given;
    const char *at = item->start;
    script_spend(trial->lua, 1 + (uint64_t)(item->end - at) / 4);
    if (trial->is_plain || (*at != '[' && *at != '%')) {
        return *at == given || (*at == '.' && !trial->is_plain);
    }
    if (*at == '%') {
        return is_in_named_class(character, at[1]);
    }
    bool is_negated = at[1] == '^';
    bool found = false;
    const char *last = item->end - 1;
    for (at += 1 + is_negated; at < last;) {
        bool is_range = *at != '%' && at[1] == '-' && at + 2 < last;
        found |= *at == '%' ? is_in_named_class(character, at[1])
                 : is_range ? (unsigned char)at[0] <= character && character <= (unsigned char)at[2]
                            : *at == given;
        at += *at == '%' ? 2 : is_range ? 3 : 1;
    }
    return found != is_negated;
}

static bool class_matches_at(const PatternTrial *trial, const PatternItem *item, const char *at) {
    return at < trial->subject_end && is_in_class(trial, item, *at);
}

static const char *skip_balanced(const PatternTrial *trial, const char *pair, const char *at) {
    if (at == trial->subject_end || *at != pair[0]) {
        return NULL;
    }
    for (size_t depth = 1; ++at < trial->subject_end;) {
        script_spend(trial->lua, 1);
        depth = *at == pair[1] ? depth - 1 : depth + (*at == pair[0]);
        if (depth == 0) {
            return at + 1;
        }
    }
    return NULL;
}

static const char *skip_back_reference(const PatternTrial *trial, unsigned capture,
                                       const char *at) {
    const char *start = trial->captures[capture].start;
    size_t length = start ? (size_t)(trial->captures[capture].end - start) : 0;
    if (!start || length > (size_t)(trial->subject_end - at)) {
        return NULL;
    }
    script_spend(trial->lua, length / 16);
    return memcmp(start, at, length) == 0 ? at + length : NULL;
}

// Moves past an item that does not repeat. `at` becomes null if it does not match. False if Lua
// would stop here, with a match or with an error.
static bool take_item(PatternTrial *trial, const PatternItem *item, Attempt *attempt) {
    const char *at = attempt->at;
    unsigned capture = 0;
    switch (item->kind) {
    case ITEM_CHARACTER:
        attempt->at = class_matches_at(trial, item, at) ? at + 1 : NULL;
        return true;
    case ITEM_OPEN:
        if (attempt->capture_count == MAX_CAPTURES) {
            return false;
        }
        trial->captures[attempt->capture_count].start = *item->next == ')' ? NULL : at;
        attempt->open_captures |= 1U << attempt->capture_count++;
        return true;
    case ITEM_CLOSE:
        if (!attempt->open_captures) {
            return false;
        }
        capture = 31 - (unsigned)__builtin_clz(attempt->open_captures);
        trial->captures[capture].end = at;
        attempt->open_captures &= ~(1U << capture);
        return true;
    case ITEM_SUBJECT_END:
        attempt->at = at == trial->subject_end ? at : NULL;
        return true;
    case ITEM_BALANCED:
        attempt->at = skip_balanced(trial, item->start, at);
        return true;
    case ITEM_FRONTIER:
        attempt->at = !is_in_class(trial, item, (char)(at > trial->subject ? at[-1] : 0)) &&
                              is_in_class(trial, item, *at)
                          ? at
                          : NULL;
        return true;
    case ITEM_BACK_REFERENCE:
        capture = (unsigned)(*item->start - '1');
        if (capture >= attempt->capture_count || (attempt->open_captures >> capture & 1)) {
            return false;
        }
        attempt->at = skip_back_reference(trial, capture, at);
        return true;
    default:
        return false;
    }
}

static const char *attempt_match(PatternTrial *trial, Attempt attempt);

// Tries the rest of the pattern after each number of repeats, in the order that Lua does.
static const char *attempt_repeats(PatternTrial *trial, const PatternItem *item, Attempt rest) {
    const char *least = rest.at + (item->repeat == '+');
    if (++rest.nesting > MAX_NESTING) {
        script_fail(trial->lua, NULL, "pattern too complex");
    }
    if (item->repeat == '-') {
        const char *end = attempt_match(trial, rest);
        while (!end && class_matches_at(trial, item, rest.at++)) {
            end = attempt_match(trial, rest);
        }
        return end;
    }
    const char *most = rest.at;
    while ((item->repeat != '?' || most == rest.at) && class_matches_at(trial, item, most)) {
        most++;
    }
    const char *end = NULL;
    for (ptrdiff_t extra = most - least; !end && extra >= 0; extra--) {
        rest.at = least + extra;
        end = attempt_match(trial, rest);
    }
    return end;
}

// Where the match ends. Null if there is none.
static const char *attempt_match(PatternTrial *trial, Attempt attempt) {
    while (attempt.at) {
        PatternItem item = read_item(trial, attempt.pattern);
        script_spend(trial->lua, 1 + (item.next ? (uint64_t)(item.next - attempt.pattern) / 4 : 0));
        attempt.pattern = item.next;
        if (item.repeat) {
            return attempt_repeats(trial, &item, attempt);
        }
        if (!take_item(trial, &item, &attempt)) {
            break;
        }
    }
    return attempt.at;
}

typedef struct PatternSearch {
    lua_Integer start; // as Lua's `init`
    lua_Integer most_matches;
    bool is_plain, may_be_anchored;
    uint64_t steps_for_a_match;
} PatternSearch;

static void spend_on_search(lua_State *lua, PatternSearch search) {
    size_t length = 0;
    size_t pattern_length = 0;
    PatternTrial trial = {.lua = lua, .is_plain = search.is_plain};
    trial.subject = luaL_checklstring(lua, 1, &length);
    trial.pattern = luaL_checklstring(lua, 2, &pattern_length);
    trial.subject_end = trial.subject + length;
    trial.pattern_end = trial.pattern + pattern_length;
    bool is_anchored = search.may_be_anchored && !search.is_plain && *trial.pattern == '^';
    lua_Integer size = (lua_Integer)length;
    lua_Integer at = search.start > 0   ? search.start - 1
                     : search.start < 0 ? MAX(size + search.start, 0)
                                        : 0;
    // After a match, an empty one that ends in the same place does not count.
    for (const char *last_end = NULL; at <= size && search.most_matches > 0;) {
        const char *end = attempt_match(
            &trial, (Attempt){.at = trial.subject + at, .pattern = trial.pattern + is_anchored});
        if (end && end != last_end) {
            script_spend(lua, search.steps_for_a_match);
            search.most_matches--;
            last_end = end;
            at = end - trial.subject;
        } else {
            at++;
        }
        if (is_anchored) {
            break;
        }
    }
}

// Lua takes a pattern with no special character as plain text, even if it has a `)`.
static bool has_special_characters(lua_State *lua) {
    size_t length = 0;
    const char *pattern = luaL_checklstring(lua, 2, &length);
    bool has = false;
    for (size_t i = 0; i < length; i++) {
        has |= pattern[i] && strchr("^$*+?.([%-", pattern[i]);
    }
    return has;
}

void spend_on_find(lua_State *lua) {
    spend_on_search(
        lua, (PatternSearch){.start = luaL_optinteger(lua, 3, 1),
                             .most_matches = 1,
                             .is_plain = lua_toboolean(lua, 4) || !has_special_characters(lua),
                             .may_be_anchored = true});
}

void spend_on_match(lua_State *lua) {
    spend_on_search(lua, (PatternSearch){.start = luaL_optinteger(lua, 3, 1),
                                         .most_matches = 1,
                                         .may_be_anchored = true});
}

void spend_on_gmatch(lua_State *lua) {
    spend_on_search(
        lua, (PatternSearch){.start = luaL_optinteger(lua, 3, 1), .most_matches = LUA_MAXINTEGER});
}

void spend_on_gsub(lua_State *lua) {
    spend_on_search(lua,
                    (PatternSearch){.start = 1,
                                    .most_matches = luaL_optinteger(lua, 4, LUA_MAXINTEGER),
                                    .may_be_anchored = true,
                                    .steps_for_a_match =
                                        lua_type(lua, 3) == LUA_TSTRING ? lua_rawlen(lua, 3) : 0});
}
