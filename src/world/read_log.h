// Which fields of an authoring component were read, so that the rest can be reported.
#ifndef BAKE_WORLD_READ_LOG_H
#define BAKE_WORLD_READ_LOG_H

#include "diag/diag.h"
#include "json/value.h"

typedef struct MemberRead {
    const Value *members; // the object's items, which identify copies of the object too
    uint32_t member;      // NONE when the object was only looked into
} MemberRead;

// Start with `(ReadLog){.heap = heap}`, and call read_log_start for each component.
typedef struct ReadLog {
    Heap *heap;
    const Value *component;
    uint64_t first_members; // a bit for each of the component's first 64 members that was read
    ARRAY(MemberRead) others;
    ARRAY(const Str *) missed; // keys that were asked for and absent, to suggest for a misspelling
    Map wide_members;          // the index of each member of the wide objects that were looked into
} ReadLog;

static inline void read_log_start(ReadLog *log, const Value *component) {
    log->component = component;
    log->first_members = 0;
    log->others.count = log->missed.count = 0;
    if (log->wide_members.count) {
        map_clear(&log->wide_members);
    }
}

// A member that is read counts as read whole, unless it is also looked into. `log` may be null.
static inline void read_log_add(ReadLog *log, const Value *object, uint32_t member) {
    if (log && object->items == log->component->items && (member < 64 || member == NONE)) {
        log->first_members |= member == NONE ? 0 : (uint64_t)1 << member;
    } else if (log) {
        array_push(log->heap, &log->others, (MemberRead){object->items, member});
    }
}

// The member of this name, which now counts as read. Null if there is none. `log` may be null.
const Value *read_log_member(ReadLog *log, const Value *object, const Str *key);

typedef void UnreadField(void *context, const Value *member, const char *dotted_name);
// Calls `report` for each member, nulls apart, that nothing read.
void read_log_finish(ReadLog *log, UnreadField *report, void *context);

#endif
