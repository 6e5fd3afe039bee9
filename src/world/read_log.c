#include "world/read_log.h"

typedef struct Sweep {
    const ReadLog *log;
    UnreadField *report;
    void *context;
    Text name;
} Sweep;

static int by_member(const void *left, const void *right) {
    const Read *a = left;
    const Read *b = right;
    int order = compare_u64((uintptr_t)a->members, (uintptr_t)b->members);
    return order ? order : compare_u64(a->member, b->member);
}

static bool was_read(const ReadLog *log, const Value *object, uint32_t member) {
    if (object->items == log->component->items && (member < 64 || member == NONE)) {
        return member == NONE || (log->first_members >> member & 1);
    }
    Read wanted = {object->items, member};
    return log->others.count &&
           bsearch(&wanted, log->others.items, log->others.count, sizeof wanted, by_member);
}

static void sweep_value(Sweep *sweep, const Value *value) {
    for (uint32_t i = 0; value->kind == VALUE_ARRAY && i < value->count; i++) {
        sweep_value(sweep, &value->items[i]);
    }
    if (value->kind != VALUE_OBJECT || !was_read(sweep->log, value, NONE)) {
        return;
    }
    size_t length = sweep->name.length;
    for (uint32_t i = 0; i < value->count; i++) {
        const Value *member = &value->items[i];
        text_put(&sweep->name, length ? "." : "");
        text_put(&sweep->name, BRIEF(member->key));
        if (was_read(sweep->log, value, i)) {
            sweep_value(sweep, member);
        } else if (member->kind != VALUE_NULL) {
            sweep->report(sweep->context, member, text_string(&sweep->name));
        }
        sweep->name.length = length;
    }
}

void read_log_finish(ReadLog *log, UnreadField *report, void *context) {
    uint32_t count = log->component->count;
    if (log->others.count == 0 && count < 64 && log->first_members == ((uint64_t)1 << count) - 1) {
        return;
    }
    array_sort(&log->others, by_member);
    Sweep sweep = {log, report, context, {.heap = log->heap}};
    sweep_value(&sweep, log->component);
    text_free(&sweep.name);
}
