// Reads an object's "components". In a large scene most of these repeat one another byte for byte,
// so each thread caches the texts that it has read lately, and objects with the same text share the
// values.
#include "base/hash.h"
#include "scene/reader.h"
#include "json/span.h"

enum { MEMO_ENTRIES = 4096, LONGEST_CACHED_TEXT = 232 };

// For a file smaller than this, the cache would cost more than it saves.
#define SMALLEST_CACHED_FILE ((size_t)1 << 20)

// One entry of the cache, which is an array of MEMO_ENTRIES that is indexed by a hash of the text.
struct ComponentMemo {
    const Value *components;
    uint32_t count;
    uint32_t offset; // of the text that they were read from
    size_t length;
    char text[LONGEST_CACHED_TEXT];
};

ComponentMemo *component_memo_create(const Source *source, Heap *heap) {
    return source->size < SMALLEST_CACHED_FILE ? NULL : HEAP_NEW(heap, ComponentMemo, MEMO_ENTRIES);
}

void read_components(Reader *reader, Node *node) {
    Scanner *scanner = &reader->scanner;
    const char *start = scanner->at;
    uint32_t offset = scan_place(scanner).offset;
    // A brace inside a string can make this length wrong. That is harmless: a text is cached only
    // if the scanner agrees on where it ends.
    size_t length = reader->memo && *start == '{' ? span_braces(start, LONGEST_CACHED_TEXT) : 0;
    ComponentMemo *memo =
        length ? &reader->memo[hash_bytes(start, length, 0) % MEMO_ENTRIES] : NULL;
    if (memo && memo->length == length && memcmp(memo->text, start, length) == 0) {
        node->components = memo->components;
        node->component_count = memo->count;
        node->components_shift = offset - memo->offset;
        scanner->at += length;
        return;
    }
    size_t diags_before = scanner->diags->list.count;
    Value value = scan_value(scanner);
    if (value.kind != VALUE_NULL) {
        node_set_components(node, &value, scanner->arena, scanner->diags);
    }
    if (memo && scanner->at == start + length && scanner->diags->list.count == diags_before) {
        memo->components = node->components;
        memo->count = node->component_count;
        memo->offset = offset;
        memo->length = length;
        memcpy(memo->text, start, length);
    }
}
