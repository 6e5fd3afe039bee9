// An object's "components". In a large scene most repeat one another to the byte, so each thread
// remembers the texts that it has lately read, and objects with the same text share the values.
#include "base/hash.h"
#include "scene/reader.h"
#include "json/span.h"

enum { MEMO_ENTRIES = 4096, LONGEST_REMEMBERED = 232 };

// Below this, the memory for remembering would cost more than it saves.
#define SMALLEST_SHARING_FILE ((size_t)1 << 20)

struct ComponentMemo {
    const Value *components;
    uint32_t count;
    uint32_t offset; // of the text that they were read from
    size_t length;
    char text[LONGEST_REMEMBERED];
};

ComponentMemo *component_memo_create(const Source *source, Heap *heap) {
    return source->size < SMALLEST_SHARING_FILE ? NULL
                                                : HEAP_NEW(heap, ComponentMemo, MEMO_ENTRIES);
}

void read_components(Reader *reader, Node *node) {
    Scanner *scanner = &reader->scanner;
    const char *start = scanner->at;
    uint32_t offset = scan_place(scanner).offset;
    // A brace in a string misleads this, and then it only fails to match.
    size_t length = reader->memo && *start == '{' ? span_braces(start, LONGEST_REMEMBERED) : 0;
    ComponentMemo *memo =
        length ? &reader->memo[hash_bytes(start, length, 0) % MEMO_ENTRIES] : NULL;
    if (memo && memo->length == length && memcmp(memo->text, start, length) == 0) {
        node->components = memo->components;
        node->component_count = memo->count;
        node->components_shift = offset - memo->offset;
        scanner->at += length;
        return;
    }
    size_t faults_before = scanner->diags->list.count;
    Value value = scan_value(scanner);
    if (value.kind != VALUE_NULL) {
        node_set_components(node, &value, scanner->arena, scanner->diags);
    }
    if (memo && scanner->at == start + length && scanner->diags->list.count == faults_before) {
        memo->components = node->components;
        memo->count = node->component_count;
        memo->offset = offset;
        memo->length = length;
        memcpy(memo->text, start, length);
    }
}
