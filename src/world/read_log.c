#include "world/read_log.h"

#include "base/hash.h"

// An object with more members than this is indexed, since each may be asked for in turn.
enum { MOST_MEMBERS_SEARCHED = 256 };

typedef struct UnreadSearch {
    const ReadLog *log;
    UnreadField *report;
    void *context;
    Text name;
} UnreadSearch;

static uint64_t member_key(const Value *object, const Str *key) {
    uint64_t parts[] = {(uintptr_t)object->items, key->id};
    return hash_bytes(parts, sizeof parts, 0);
}

static const Value *find_in_wide_object(ReadLog *log, const Value *object, const Str *key) {
    Map *members = &log->wide_members;
    members->heap = log->heap;
    if (!map_find(members, member_key(object, object->items[0].key))) {
        for (uint32_t i = object->count; i-- > 0;) { // so that the first of a name counts
            map_insert(members, member_key(object, object->items[i].key), NULL)->index = i;
        }
    }
    uint32_t index = map_index(members, member_key(object, key));
    return index == NONE ? NULL : &object->items[index];
}

const Value *read_log_member(ReadLog *log, const Value *object, const Str *key) {
    bool is_wide = log && value_is(object, VALUE_OBJECT) && object->count > MOST_MEMBERS_SEARCHED;
    const Value *member =
        is_wide ? find_in_wide_object(log, object, key) : value_member(object, key);
    if (value_is(object, VALUE_OBJECT)) {
        read_log_add(log, object, NONE);
    }
    if (member) {
        read_log_add(log, object, (uint32_t)(member - object->items));
    } else if (log) {
        array_push(log->heap, &log->missed, key);
    }
    return member;
}

static int by_member(const void *left, const void *right) {
    const MemberRead *a = left;
    const MemberRead *b = right;
    int order = compare_u64((uintptr_t)a->members, (uintptr_t)b->members);
    return order ? order : compare_u64(a->member, b->member);
}

static bool was_read(const ReadLog *log, const Value *object, uint32_t member) {
    if (object->items == log->component->items && (member < 64 || member == NONE)) {
        return member == NONE || (log->first_members >> member & 1);
    }
    MemberRead wanted = {object->items, member};
    return log->others.count &&
           bsearch(&wanted, log->others.items, log->others.count, sizeof wanted, by_member);
}

static void report_unread(UnreadSearch *search, const Value *value) {
    for (uint32_t i = 0; value->kind == VALUE_ARRAY && i < value->count; i++) {
        report_unread(search, &value->items[i]);
    }
    if (value->kind != VALUE_OBJECT || !was_read(search->log, value, NONE)) {
        return;
    }
    size_t length = search->name.length;
    for (uint32_t i = 0; i < value->count; i++) {
        const Value *member = &value->items[i];
        text_put(&search->name, length ? "." : "");
        text_put(&search->name, BRIEF(member->key));
        if (was_read(search->log, value, i)) {
            report_unread(search, member);
        } else if (member->kind != VALUE_NULL) {
            search->report(search->context, member, text_string(&search->name));
        }
        search->name.length = length;
    }
}

void read_log_finish(ReadLog *log, UnreadField *report, void *context) {
    uint32_t count = log->component->count;
    bool may_be_looked_into = false;
    for (uint32_t i = 0; log->others.count && i < count; i++) {
        may_be_looked_into |= value_has_items(&log->component->items[i]);
    }
    if (!may_be_looked_into && count < 64 && log->first_members == ((uint64_t)1 << count) - 1) {
        return;
    }
    array_sort(&log->others, by_member);
    UnreadSearch search = {log, report, context, {.heap = log->heap}};
    report_unread(&search, log->component);
    text_free(&search.name);
}
