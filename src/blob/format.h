// What the writer and the reader agree on besides bake/blob.h. bake-blob(5) is the full account.
#ifndef BAKE_BLOB_FORMAT_H
#define BAKE_BLOB_FORMAT_H

#include <assert.h>
#include <string.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#include "bake/blob.h"

// The high bit and the line ends show at once if the file was treated as text.
#define BLOB_MAGIC "\211BAKE\r\n\032"
#define BLOB_ALIGNMENT 64
#define BLOB_MAX_TYPE_DEPTH 32

// The kinds of part.
#define PART_TYPES "TYPE"
#define PART_SECTION "SECT"
#define PART_NAMES "NAME"
#define PART_ASSETS "ASET"
// A part's flag: a reader that does not know the part's kind may skip it.
#define PART_SKIPPABLE 1U

// In the header's flags: an edition above 1 is the byte at this shift.
#define BLOB_EDITION_SHIFT 8
// Which of bake_blob's `reserved` pointers is the ASET part.
#define BLOB_ASSETS_SLOT 0

// The start of the TYPE part.
typedef struct TypesPart {
    bake_span types, fields, enum_names, text;
} TypesPart;

// The start of the NAME part.
typedef struct NamesPart {
    bake_span nodes, entity_nodes, text;
} NamesPart;

// The start of the ASET part.
typedef struct AssetsPart {
    bake_span assets, sections, text;
} AssetsPart;

typedef struct AssetRecord {
    uint32_t path; // an offset in `text`
    uint32_t first_section, section_count;
    uint32_t reserved;
} AssetRecord;

// One step of a path. Nodes are in depth-first order, and include stripped ancestors.
typedef struct NameNode {
    uint32_t parent;
    uint32_t text;    // as a path spells it, escapes and any @ or + included
    uint32_t ordinal; // above 1, the path adds "#2"
    bake_entity entity;
} NameNode;

static_assert(sizeof(bake_blob_header) == 64, "layout");
static_assert(sizeof(bake_part) == 48, "layout");
static_assert(sizeof(bake_blob_type) == 40 && sizeof(bake_blob_field) == 24, "layout");
static_assert(sizeof(bake_section) == 168 && sizeof(bake_table) == 24, "layout");
static_assert(sizeof(bake_column) == 16 && sizeof(bake_mover) == 12, "layout");

// The size of the header and the directory, padded, with their checksum as the last eight bytes.
static inline uint64_t blob_directory_size(uint64_t part_count) {
    uint64_t size = sizeof(bake_blob_header) + part_count * sizeof(bake_part) + sizeof(uint64_t);
    return (size + BLOB_ALIGNMENT - 1) / BLOB_ALIGNMENT * BLOB_ALIGNMENT;
}

static inline uint64_t blob_checksum(const void *data, uint64_t size) {
    return XXH3_64bits(data, (size_t)size);
}

// The length of the first step of a path.
static inline size_t blob_step_length(const char *path) {
    size_t length = 0;
    while (path[length] && path[length] != '/') {
        length += path[length] == '\\' && path[length + 1] ? 2 : 1;
    }
    return length;
}

// Adds one step of a name to a key. A key starts as 0.
static inline uint64_t blob_key_step(uint64_t key, const char *step, size_t length) {
    return XXH3_64bits_withSeed(step, length, key);
}

// The size in bytes of a bake_kind. 0 for a record, whose size is that of its type.
static inline uint32_t blob_kind_size(uint32_t kind) {
    static const uint8_t sizes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 8, 12, 16, 16, 64, 8, 4};
    return kind < sizeof sizes ? sizes[kind] : 0;
}

static inline uint32_t blob_kind_alignment(uint32_t kind) {
    return kind >= BAKE_KIND_VEC2 && kind <= BAKE_KIND_MAT4 ? 4 : blob_kind_size(kind);
}

static inline bool blob_kind_is_integer(uint32_t kind) {
    return kind >= BAKE_KIND_I8 && kind <= BAKE_KIND_U64;
}

static inline bool blob_kind_is_signed(uint32_t kind) {
    return kind >= BAKE_KIND_I8 && kind <= BAKE_KIND_I64;
}

// Reads a bool or an integer of any size. A signed integer is extended to 64 bits.
static inline uint64_t blob_read_integer(const void *data, uint32_t kind) {
    uint32_t size = blob_kind_size(kind);
    uint64_t bits = 0;
    memcpy(&bits, data, size < sizeof bits ? size : sizeof bits);
    uint64_t sign = blob_kind_is_signed(kind) ? (uint64_t)1 << ((8 * size - 1) & 63) : 0;
    return (bits ^ sign) - sign;
}

// A pointer to the `Type` that lies `offset` bytes after `part`.
#define BLOB_AT(Type, part, offset) ((const Type *)(const void *)((const char *)(part) + (offset)))

// Opens bytes that this process has just written, checking nothing.
void blob_adopt(bake_blob *blob, const void *data);

// What a string takes in a section: its length, its text and a NUL, padded to four bytes.
static inline uint64_t blob_string_size(uint64_t length) {
    return (sizeof(uint32_t) + length + 1 + 3) / 4 * 4;
}

// What a list takes: its count and its elements, padded to eight bytes.
static inline uint64_t blob_list_size(uint64_t count, uint64_t element_size) {
    return (sizeof(uint64_t) + count * element_size + 7) / 8 * 8;
}

#endif
