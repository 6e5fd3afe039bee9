#include "compare/compare.h"

#include <math.h>

#include "base/hash.h"

enum {
    FEW_MEMBERS = 16, // up to this many, searching for each beats building a map
    LONGEST_VECTOR = 16,
};

// Finds the members of one object by key.
typedef struct MemberIndex {
    Datum object;
    uint32_t count;
    Map by_key; // filled when a search of a large object is first needed
} MemberIndex;

// Members mostly keep their order, so `likely` is tried first. NONE if there is no such member.
static uint32_t find_member(MemberIndex *index, const char *key, uint32_t likely) {
    if (likely < index->count && strcmp(datum_key(index->object, likely), key) == 0) {
        return likely;
    }
    if (index->count > FEW_MEMBERS) {
        for (uint32_t i = index->by_key.count ? index->count : 0; i < index->count; i++) {
            map_insert(&index->by_key, hash_text(datum_key(index->object, i), 0), NULL)->index = i;
        }
        return map_index(&index->by_key, hash_text(key, 0));
    }
    for (uint32_t i = 0; i < index->count; i++) {
        if (strcmp(datum_key(index->object, i), key) == 0) {
            return i;
        }
    }
    return NONE;
}

void pair_members(const DatumPair *objects, Heap *heap, PairVisitor *visit, void *context) {
    MemberIndex indices[2];
    for (Side side = OLD; side <= NEW; side++) {
        Datum object = objects->sides[side];
        indices[side] = (MemberIndex){.object = object,
                                      .count = datum_is_absent(object) ? 0 : datum_count(object),
                                      .by_key.heap = heap};
    }
    const DatumPair *outer = objects->key || objects->outer ? objects : NULL;
    uint32_t shared = 0;
    for (Side side = OLD; side <= NEW && (side == OLD || shared != indices[NEW].count); side++) {
        for (uint32_t i = 0; i < indices[side].count; i++) {
            DatumPair member = {.outer = outer, .key = datum_key(objects->sides[side], i)};
            uint32_t other = find_member(&indices[!side], member.key, i);
            if (side == NEW && other != NONE) {
                continue;
            }
            member.sides[side] = datum_item(objects->sides[side], i);
            if (other != NONE) {
                member.sides[NEW] = datum_item(objects->sides[NEW], other);
                shared++;
            }
            visit(context, &member);
        }
    }
    for (Side side = OLD; side <= NEW; side++) {
        if (indices[side].by_key.count) {
            map_clear(&indices[side].by_key);
        }
    }
}

static bool same_number(const Comparer *comparer, Datum old, Datum new) {
    Value was = datum_number(old);
    Value is = datum_number(new);
    if (value_compare_numbers(&was, &is) == 0) {
        return true;
    }
    double from = value_double(&was);
    double to = value_double(&is);
    bool are_floats = datum_is_float(old) || datum_is_float(new);
    if (are_floats && (float)from == (float)to) {
        return true;
    }
    // A float is off from the decimal that was written, which must not tip it over the tolerance.
    double rounding =
        are_floats && comparer->tolerance > 0 ? 0x1p-23 * MAX(fabs(from), fabs(to)) : 0;
    return (was.kind != VALUE_INTEGER || is.kind != VALUE_INTEGER) &&
           fabs(from - to) <= comparer->tolerance + rounding;
}

// Without types, a reference is only a string.
static ValueKind kind_beside(Datum datum, Datum other) {
    ValueKind kind = datum_kind(datum);
    return kind == VALUE_STRING && datum.form == DATUM_UNTYPED && datum_kind(other) == VALUE_ENTITY
               ? VALUE_ENTITY
               : kind;
}

// The kind that both values have. False if they differ in kind, or one is absent.
static bool shared_kind(const DatumPair *pair, ValueKind *kind) {
    if (pair_is_one_sided(pair)) {
        return false;
    }
    *kind = kind_beside(pair->sides[OLD], pair->sides[NEW]);
    return *kind == kind_beside(pair->sides[NEW], pair->sides[OLD]);
}

static bool have_same_bytes(Datum old, Datum new) {
    return old.form == DATUM_RECORD &&
           new.form ==
               DATUM_RECORD &&old.record->is_plain &&new.record->is_plain &&old.record
                   ->layout_hash == new.record->layout_hash &&old.record->size ==
               new.record->size &&memcmp(old.bytes, new.bytes, old.record->size) == 0;
}

static DatumPair item_pair(const DatumPair *lists, uint32_t index) {
    return (DatumPair){
        .outer = lists,
        .index = index,
        .sides = {datum_item(lists->sides[OLD], index), datum_item(lists->sides[NEW], index)}};
}

typedef struct MemberCheck {
    const Comparer *comparer;
    bool same;
} MemberCheck;

static void check_member(void *context, const DatumPair *member) {
    MemberCheck *check = context;
    check->same = check->same && pair_is_same(check->comparer, member);
}

static bool same_items(const Comparer *comparer, const DatumPair *lists) {
    uint32_t count = datum_count(lists->sides[OLD]);
    bool same = count == datum_count(lists->sides[NEW]);
    for (uint32_t i = 0; same && i < count; i++) {
        DatumPair items = item_pair(lists, i);
        same = pair_is_same(comparer, &items);
    }
    return same;
}

bool pair_is_same(const Comparer *comparer, const DatumPair *pair) {
    Datum old = pair->sides[OLD];
    Datum new = pair->sides[NEW];
    ValueKind kind = VALUE_NULL;
    if (have_same_bytes(old, new)) {
        return true;
    }
    if (!shared_kind(pair, &kind)) {
        return false;
    }
    MemberCheck check = {comparer, true};
    switch (kind) {
    case VALUE_BOOL:
        return datum_bool(old) == datum_bool(new);
    case VALUE_REAL:
        return same_number(comparer, old, new);
    case VALUE_STRING:
        return strcmp(datum_text(old), datum_text(new)) == 0 ||
               (old.form == DATUM_UNTYPED && new.form == DATUM_UNTYPED &&
                comparer->same_target(comparer->context, pair));
    case VALUE_ENTITY:
        return comparer->same_target(comparer->context, pair);
    case VALUE_ARRAY:
        return same_items(comparer, pair);
    case VALUE_OBJECT:
        pair_members(pair, comparer->heap, check_member, &check);
        return check.same;
    default:
        return true;
    }
}

// Whether two lists are told item by item.
static bool items_are_told(const DatumPair *lists) {
    uint32_t count = datum_count(lists->sides[OLD]);
    return count && count == datum_count(lists->sides[NEW]) &&
           (count > LONGEST_VECTOR || datum_kind(datum_item(lists->sides[OLD], 0)) != VALUE_REAL);
}

typedef struct DifferenceSearch {
    const Comparer *comparer;
    PairVisitor *visit;
} DifferenceSearch;

static void search_pair(void *context, const DatumPair *pair) {
    const DifferenceSearch *search = context;
    ValueKind kind = VALUE_NULL;
    if (have_same_bytes(pair->sides[OLD], pair->sides[NEW])) {
        return;
    }
    bool alike = shared_kind(pair, &kind);
    if (alike && kind == VALUE_OBJECT) {
        pair_members(pair, search->comparer->heap, search_pair, context);
    } else if (alike && kind == VALUE_ARRAY && items_are_told(pair)) {
        for (uint32_t i = 0, count = datum_count(pair->sides[OLD]); i < count; i++) {
            DatumPair items = item_pair(pair, i);
            search_pair(context, &items);
        }
    } else if (!pair_is_same(search->comparer, pair)) {
        search->visit(search->comparer->context, pair);
    }
}

void pair_find_differences(const Comparer *comparer, const DatumPair *pair, PairVisitor *visit) {
    search_pair(&(DifferenceSearch){comparer, visit}, pair);
}

void pair_add_name(const DatumPair *pair, bool indices, Text *text) {
    if (pair->outer) {
        pair_add_name(pair->outer, indices, text);
    }
    if (pair->key) {
        text_put(text, pair->outer ? "." : "");
        text_put(text, pair->key);
    } else if (indices) {
        text_format(text, "[%u]", pair->index);
    } else {
        text_put(text, "[]");
    }
}
