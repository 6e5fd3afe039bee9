// Builds whole values from the scanner's tokens.
#include <math.h>

#include "input/decode.h"
#include "json/scan.h"

// Up to this many keys, comparing them all beats hashing them.
enum { FEW_KEYS = 16 };

static void scan_nested(Scanner *scanner, unsigned depth, Value *value);

static void fail(Scanner *scanner, Code code, const char *message, const char *hint) {
    if (!scanner->guessing) {
        diag_add(scanner->diags, code, scan_place(scanner), "%s", message)->hint = hint;
    }
    scan_stop(scanner);
}

static void report_repeat(Scanner *scanner, const Value *first, const Value *again) {
    if (scanner->guessing) {
        scan_stop(scanner);
        return;
    }
    diag_add(scanner->diags, CODE_DUPLICATE_KEY, value_key_place(again),
             "the key \"%s\" is repeated", BRIEF(again->key))
        ->related = value_key_place(first);
    diag_hint(scanner->diags, "keep one of them");
}

// Reports repeated keys and leaves only the first of each. Returns how many members are left.
static size_t drop_repeats(Scanner *scanner, Value *members, size_t count) {
    Map seen = {.heap = scanner->unescaped.heap};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        if (count > FEW_KEYS) {
            bool added = false;
            MapValue *entry = map_insert(&seen, members[i].key->id, &added);
            first = entry->index = added ? kept : entry->index;
        }
        while (first < kept && members[first].key != members[i].key) {
            first++;
        }
        if (first < kept) {
            report_repeat(scanner, &members[first], &members[i]);
        } else {
            members[kept++] = members[i];
        }
    }
    map_clear(&seen);
    return kept;
}

// Reads an array or an object. Its items gather on the `open_items` stack until their count is
// known, and then move to the arena.
static void scan_items(Scanner *scanner, unsigned depth, Value *value) {
    assert(depth <= MAX_JSON_DEPTH && (*scanner->at == '{' || *scanner->at == '['));
    if (depth == MAX_JSON_DEPTH) {
        fail(scanner, CODE_LIMIT, "values nest more than 128 deep", "flatten the data");
        return;
    }
    bool is_object = *scanner->at++ == '{';
    size_t base = scanner->open_items.count;
    for (bool first = true; scan_next(scanner, is_object ? '}' : ']', first); first = false) {
        Value item = {0};
        uint32_t start = scan_place(scanner).offset;
        if (is_object) {
            Span key = scan_key(scanner);
            item.key = intern(scanner->interner, key.text, key.length);
        }
        scan_nested(scanner, depth + 1, &item);
        uint32_t key_gap = item.place.offset - start;
        item.key_gap = key_gap <= UINT16_MAX ? (uint16_t)key_gap : 0;
        array_push(scanner->unescaped.heap, &scanner->open_items, item);
    }
    size_t count = scanner->open_items.count - base;
    Value *items = count ? scanner->open_items.items + base : NULL;
    scanner->open_items.count = base;
    if (is_object && count > 1 && !scanner->failed) {
        count = drop_repeats(scanner, items, count);
    }
    if (!scanner->failed) {
        value->kind = is_object ? VALUE_OBJECT : VALUE_ARRAY;
        value->count = (uint32_t)count;
        value->items = count ? arena_copy(scanner->arena, items, count * sizeof *items) : NULL;
    }
}

static bool take_word(Scanner *scanner, const char *word) {
    size_t length = strlen(word);
    bool matches = strncmp(scanner->at, word, length) == 0;
    scanner->at += matches ? length : 0;
    return matches;
}

static void scan_number(Scanner *scanner, Value *value) {
    Decimal decimal;
    const char *after_sign = scanner->at + (*scanner->at == '-' || *scanner->at == '+');
    if (decimal_scan(scanner->at, &decimal)) {
        Value number = value_with_key(value->key, value_from_decimal(&decimal, value->place));
        if (number.kind == VALUE_REAL && !isfinite(number.real)) {
            fail(scanner, CODE_NOT_FINITE, "the number is too large", "it must fit a double");
            return;
        }
        *value = number;
        scanner->at = decimal.end;
    } else if (keyword_is(after_sign, 3, "nan") || keyword_is(after_sign, 3, "inf")) {
        fail(scanner, CODE_NOT_FINITE, "NaN and infinity are not allowed",
             "the program that wrote this may have divided by zero");
    } else if (is_digit(*after_sign) || *after_sign == '.') {
        fail(scanner, CODE_SYNTAX, "malformed number",
             "JSON wants digits on both sides of a point, and no leading + or 0");
    } else {
        scan_expected(scanner, "a value");
    }
}

static void scan_nested(Scanner *scanner, unsigned depth, Value *value) {
    char first = scan_peek(scanner);
    value->place = scan_place(scanner);
    if (first == '"') {
        Span text = scan_string(scanner);
        value->kind = VALUE_STRING;
        value->string = intern(scanner->interner, text.text, text.length);
    } else if (first == '{' || first == '[') {
        scan_items(scanner, depth, value);
    } else if ((first == 't' && take_word(scanner, "true")) ||
               (first == 'f' && take_word(scanner, "false"))) {
        value->kind = VALUE_BOOL;
        value->boolean = first == 't';
    } else if (first != 'n' || !take_word(scanner, "null")) {
        scan_number(scanner, value);
    }
}

Value scan_value(Scanner *scanner) {
    Value value = {0};
    scan_nested(scanner, 0, &value);
    value.kind = scanner->failed ? VALUE_NULL : value.kind;
    return value;
}

const Value *json_read(Source *source, Arena *arena, Interner *interner, Diags *diags) {
    if (!source->text && !input_decode(source, arena->heap, diags)) {
        return NULL;
    }
    Heap *scratch = heap_create(arena->heap);
    Scanner scanner = scanner_start(source, arena, interner, scratch, diags);
    Value value = scan_value(&scanner);
    scan_finish(&scanner);
    heap_destroy(scratch);
    return scanner.failed ? NULL : arena_copy(arena, &value, sizeof value);
}
