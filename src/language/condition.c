#include "language/condition.h"

#include "json/expect.h"

static const char *const operators[] = {"<", "<=", "==", "!=", ">=", ">", NULL};
static const unsigned accepted[] = {ORDER_LESS,
                                    ORDER_LESS | ORDER_EQUAL,
                                    ORDER_EQUAL,
                                    ORDER_LESS | ORDER_GREATER | ORDER_UNRELATED,
                                    ORDER_GREATER | ORDER_EQUAL,
                                    ORDER_GREATER};

static bool has_operator(const Value *value) {
    for (uint32_t i = 0; value->kind == VALUE_OBJECT && i < value->count; i++) {
        if (strspn(value->items[i].key->text, "<>=!")) {
            return true;
        }
    }
    return false;
}

Comparisons comparisons_read(const Value *value, Heap *heap, Diags *diags) {
    Comparisons comparisons = {0};
    if (!has_operator(value)) {
        array_push(heap, &comparisons, (Comparison){ORDER_EQUAL, *value});
        return comparisons;
    }
    const Value *found[COUNT_OF(accepted)];
    expect_keys_or_null(value, "a comparison", operators, found, diags);
    for (size_t i = 0; i < COUNT_OF(accepted); i++) {
        if (found[i]) {
            array_push(heap, &comparisons, (Comparison){accepted[i], *found[i]});
        }
    }
    return comparisons;
}

static bool as_number(const Value *value, Value *number) {
    if (value->kind == VALUE_BOOL) {
        *number = value_from_integer(value->boolean, value->place);
        return true;
    }
    return value_as_number(value, number);
}

static unsigned relate(const Value *a, const Value *b);

// Compares two lists or two objects, or a list with a vector such as {"x": 1, "y": 2}.
static bool same_items(const Value *a, const Value *b) {
    if (a->kind == VALUE_ARRAY && b->kind == VALUE_OBJECT) {
        return same_items(b, a);
    }
    bool same = a->count == b->count;
    for (uint32_t i = 0; i < a->count && same; i++) {
        const Str *key = a->items[i].key;
        uint32_t at = a->kind == b->kind ? i : vector_axis(key);
        const Value *other = b->kind == VALUE_OBJECT ? value_member(b, key)
                             : at < b->count         ? &b->items[at]
                                                     : NULL;
        same = other && relate(&a->items[i], other) == ORDER_EQUAL;
    }
    return same;
}

static unsigned relate(const Value *a, const Value *b) {
    Value left;
    Value right;
    int order = 0;
    if (a->kind == VALUE_STRING && b->kind == VALUE_STRING) {
        order = str_compare(a->string, b->string);
    } else if (as_number(a, &left) && as_number(b, &right)) {
        order = value_compare_numbers(&left, &right);
    } else if (value_has_items(a) && value_has_items(b)) {
        return same_items(a, b) ? ORDER_EQUAL : ORDER_UNRELATED;
    } else if (a->kind == VALUE_ENTITY && b->kind == VALUE_ENTITY) {
        return a->entity == b->entity ? ORDER_EQUAL : ORDER_UNRELATED;
    } else if (a->kind != VALUE_NULL || b->kind != VALUE_NULL) {
        return ORDER_UNRELATED;
    }
    return order < 0 ? ORDER_LESS : order > 0 ? ORDER_GREATER : ORDER_EQUAL;
}

bool comparisons_hold(const Comparisons *comparisons, const Value *value) {
    for (size_t i = 0; i < comparisons->count; i++) {
        if (!(relate(value, &comparisons->items[i].operand) & comparisons->items[i].accepts)) {
            return false;
        }
    }
    return true;
}
