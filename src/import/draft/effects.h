// What one baker class does, and under which conditions.
#ifndef BAKE_IMPORT_DRAFT_EFFECTS_H
#define BAKE_IMPORT_DRAFT_EFFECTS_H

#include "import/draft/symbol.h"

// What must hold for a statement to run: a chain of tests and loops, from the innermost outwards.
// A null Guard always holds.
typedef struct Guard {
    const struct Guard *outer;
    uint32_t depth;     // how many there are in the chain
    const Symbol *test; // a bool or unknown
    const Symbol *list; // for a loop over a list that is known; else null
    const char *item;   // the name of that loop's variable in Lua
    const Token *at;
    bool is_loop;
} Guard;

const Guard *guard_add(Arena *arena, const Guard *outer, const Symbol *test, const Token *at);
// The innermost guard that both lie in.
const Guard *guard_common(const Guard *a, const Guard *b);
// All that `guard` asks beyond `outer`, which it lies in. It is unknown if that includes a loop.
const Symbol *guard_test(Arena *arena, const Guard *guard, const Guard *outer);
// A guard that holds when either does.
const Guard *guard_either(Arena *arena, const Guard *a, const Guard *b);
// The Lua that gives `value` when the guard holds, and else false. A loop makes a list of those.
// An unknown test counts as holding.
const char *guard_apply(Arena *arena, const Guard *guard, const Guard *outer, const char *value);
// The outermost test beyond `outer` that is unknown. Null if there is none.
const Guard *guard_find_unknown(const Guard *guard, const Guard *outer);

// An additional entity.
typedef struct DraftEntity {
    const Guard *guard;
    const char *name;
    Usage usage;
    bool is_baking_only;
    bool is_followed; // else it is left out, with its components
} DraftEntity;

typedef struct DraftRequest {
    const Guard *guard;
    const Symbol *target; // an object
    Usage usage;
    bool is_stored; // an entity field makes the same request
} DraftRequest;

typedef struct BufferItem {
    const Guard *guard;
    const Symbol *value;
} BufferItem;

typedef struct DraftComponent {
    const Guard *guard;
    const Token *at;
    const DraftEntity *entity; // null for the baker's own
    const CodeType *type;
    const Symbol *value; // a record; for a buffer, unknown once its items are
    bool is_buffer, is_resized;
    ARRAY(BufferItem) items;
} DraftComponent;

// Why a baker's entry may differ from what Unity makes.
typedef enum Doubt {
    DOUBT_CONDITION,
    DOUBT_FLAGS,
    DOUBT_TARGET,
    DOUBT_NO_REQUEST,
    DOUBT_BASE_CLASS,
    DOUBT_CALL,
    DOUBT_CODE,
    DOUBT_ENTITIES,
    DOUBT_COMPONENT,
    DOUBT_FIELD_TYPE,
    DOUBT_VALUE,
    DOUBT_ITEMS,
    DOUBT_DISABLED,
    DOUBT_AUTHORING,
    DOUBT_COUNT
} Doubt;

typedef struct DraftDoubt {
    const Token *at;              // where it first arises; null if it does not
    ARRAY(const char *) subjects; // the names that it is about
} DraftDoubt;

typedef struct Effects {
    Arena *arena;
    ARRAY(DraftRequest *) requests;
    ARRAY(DraftEntity *) entities;
    ARRAY(DraftComponent *) components;
    DraftDoubt doubts[DOUBT_COUNT];
} Effects;

// `subject` may be null.
void effects_doubt(Effects *effects, Doubt doubt, const Token *at, const char *subject);

#endif
