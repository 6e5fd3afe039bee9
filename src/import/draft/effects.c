#include "import/draft/effects.h"

static uint32_t depth_of(const Guard *guard) {
    return guard ? guard->depth : 0;
}

const Guard *guard_add(Arena *arena, const Guard *outer, const Symbol *test, const Token *at) {
    if (test->is_constant && test->number != 0) {
        return outer;
    }
    Guard guard = {.outer = outer, .depth = depth_of(outer) + 1, .test = test, .at = at};
    return arena_copy(arena, &guard, sizeof guard);
}

const Guard *guard_common(const Guard *a, const Guard *b) {
    while (a && b && a != b) {
        bool is_deeper = a->depth >= b->depth;
        a = is_deeper ? a->outer : a;
        b = is_deeper ? b : b->outer;
    }
    return a == b ? a : NULL;
}

const Symbol *guard_test(Arena *arena, const Guard *guard, const Guard *outer) {
    const Symbol *all = symbol_bool(true);
    for (; guard && guard != outer && all->kind == SYMBOL_BOOL; guard = guard->outer) {
        all = guard->is_loop ? &symbol_unknown : symbol_binary(arena, "&&", guard->test, all);
    }
    return all;
}

const Guard *guard_either(Arena *arena, const Guard *a, const Guard *b) {
    const Guard *common = guard_common(a, b);
    if (!a || !b || common == a || common == b) {
        return common;
    }
    return guard_add(
        arena, common,
        symbol_binary(arena, "||", guard_test(arena, a, common), guard_test(arena, b, common)),
        a->at);
}

const char *guard_apply(Arena *arena, const Guard *guard, const Guard *outer, const char *value) {
    for (; guard && guard != outer; guard = guard->outer) {
        if (guard->list && strcmp(value, guard->item) == 0) {
            value = guard->list->lua;
        } else if (guard->list) {
            value = arena_format(arena, "collect(%s, function(%s) return %s end)", guard->list->lua,
                                 guard->item, value);
        } else if (guard->test->kind == SYMBOL_BOOL) {
            value = arena_format(arena, "%s and %s", symbol_operand(arena, guard->test), value);
        }
    }
    return value;
}

const Guard *guard_find_unknown(const Guard *guard, const Guard *outer) {
    const Guard *found = NULL;
    for (; guard && guard != outer; guard = guard->outer) {
        found = guard->test->kind == SYMBOL_BOOL ? found : guard;
    }
    return found;
}

void effects_doubt(Effects *effects, Doubt doubt, const Token *at, const char *subject) {
    DraftDoubt *own = &effects->doubts[doubt];
    own->at = own->at ? own->at : at;
    for (size_t i = 0; subject && i < own->subjects.count; i++) {
        subject = strcmp(own->subjects.items[i], subject) == 0 ? NULL : subject;
    }
    if (subject) {
        array_push(effects->arena->heap, &own->subjects, subject);
    }
}
