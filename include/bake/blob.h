// Reads the entity blobs that bake writes. bake-blob(5) describes the bytes.
//
// This header and the sources in src/blob/ stand alone: they compile as C11 or C++, and need only
// libc and xxHash. Nothing here allocates or copies. Every pointer that comes back points into the
// memory that you passed in, and is valid for as long as that is. An open blob may be read from
// any number of threads. The host must be little-endian.
#ifndef BAKE_BLOB_H
#define BAKE_BLOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The release that these headers belong to. bake_version() gives that of the library in use.
#define BAKE_VERSION_MAJOR 1
#define BAKE_VERSION_MINOR 1
#define BAKE_VERSION_PATCH 0
// For `#if BAKE_VERSION_NUMBER >= 10100`. Release 1.0.0 has none of these macros, so it reads as 0.
#define BAKE_VERSION_NUMBER \
    (BAKE_VERSION_MAJOR * 10000 + BAKE_VERSION_MINOR * 100 + BAKE_VERSION_PATCH)

// Marks the functions that libbake exports. Only its own build defines BAKE_EXPORTS, so a game that
// compiles src/blob/ by itself exports nothing on that account. The DLL's exports are in a list.
#if defined(BAKE_EXPORTS) && !defined(_WIN32)
#define BAKE_API __attribute__((visibility("default")))
#else
#define BAKE_API
#endif

// The newest format version that this reader opens. It opens all earlier ones.
#define BAKE_BLOB_VERSION 1

// An index among all of a blob's entities: section by section, and in authored order within each.
typedef uint32_t bake_entity;
// No entity, type or index.
#define BAKE_NONE 0xFFFFFFFFU

// Fields whose content is elsewhere. Read them with bake_section_string and bake_section_list.
typedef struct bake_string {
    uint64_t handle;
} bake_string;
typedef struct bake_list {
    uint64_t handle;
} bake_list;

// The transform components. Matrices are column-major and act on column vectors.
typedef struct bake_matrix { // LocalToWorld and PostTransformMatrix
    float value[16];
} bake_matrix;
typedef struct bake_local_transform {
    float position[3];
    float rotation[4]; // x, y, z, w
    float scale;
} bake_local_transform;

// ---- Records, as they lie in the file

typedef enum bake_kind {
    BAKE_KIND_BOOL, // one byte, 0 or 1
    BAKE_KIND_I8,
    BAKE_KIND_I16,
    BAKE_KIND_I32,
    BAKE_KIND_I64,
    BAKE_KIND_U8,
    BAKE_KIND_U16,
    BAKE_KIND_U32,
    BAKE_KIND_U64,
    BAKE_KIND_F32,
    BAKE_KIND_F64,
    BAKE_KIND_VEC2, // from here to BAKE_KIND_MAT4, made of floats
    BAKE_KIND_VEC3,
    BAKE_KIND_VEC4,
    BAKE_KIND_QUAT,
    BAKE_KIND_MAT4,
    BAKE_KIND_STRING, // bake_string
    BAKE_KIND_ENTITY, // bake_entity
    BAKE_KIND_RECORD  // another type, in place
} bake_kind;

// A type's flags.
#define BAKE_TYPE_BUILT_IN 1U // bake's own, not a scene's type of the same name

typedef struct bake_blob_type {
    uint64_t layout_hash; // changes when the fields do
    uint32_t name;        // for bake_blob_text
    uint32_t flags;
    uint32_t size; // 0 for a tag
    uint32_t alignment;
    uint32_t first_field, field_count;
    uint32_t depth; // more than that of any record that it holds
    uint32_t reserved;
} bake_blob_type;

typedef struct bake_blob_field {
    uint32_t name; // for bake_blob_text
    uint32_t offset;
    uint16_t kind;    // a bake_kind
    uint16_t is_list; // then the field is a bake_list of that kind
    uint32_t record;  // a type index, or BAKE_NONE
    uint32_t first_enum_name, enum_count;
} bake_blob_field;

// The entities of one archetype in one section.
typedef struct bake_table {
    uint64_t entities; // offset of each row's entity
    uint32_t row_count;
    uint32_t first_column, column_count;
    uint32_t reserved;
} bake_table;

typedef struct bake_column {
    uint64_t data; // offset, a multiple of 64; 0 for a tag
    uint32_t type;
    uint32_t stride; // the type's size
} bake_column;

typedef struct bake_entity_record {
    uint64_t key;
    uint32_t table, row;
} bake_entity_record;

// An entity with LocalTransform and LocalToWorld.
typedef struct bake_mover {
    bake_entity entity;
    bake_entity parent;    // its Parent, or BAKE_NONE
    uint32_t parent_mover; // the parent's place earlier in this list, or BAKE_NONE if it has none
} bake_mover;

// `count` records, from `offset` bytes after the start of the part that holds the span.
typedef struct bake_span {
    uint64_t offset, count;
} bake_span;

// A streaming section. Every offset in it counts from this record.
typedef struct bake_section {
    uint32_t id; // the authored "section", or that of a streaming cell
    bake_entity first_entity;
    uint32_t entity_count;
    uint32_t reserved;
    // Of its entities' positions and, from edition 2, their RenderBounds and colliders. Prefab
    // entities do not count. Zeros if there is nothing to hold.
    float bounds_min[3], bounds_max[3];
    bake_span tables, columns, entities, key_order, movers, authored_order, strings, lists;
} bake_section;

// A blob's flags.
#define BAKE_BLOB_UNITY_RULES 1U

typedef struct bake_blob_header {
    unsigned char magic[8];
    uint32_t version;
    uint32_t flags;
    uint64_t file_size;
    uint64_t head_size; // up to the end of the types: what bake_blob_open_head needs
    uint32_t part_count;
    uint32_t entity_count;
    double pose_tolerance; // in metres
    uint64_t reserved[2];
} bake_blob_header;

// An entry of the directory.
typedef struct bake_part {
    char kind[4];
    uint32_t flags;
    uint64_t offset, size;
    uint64_t checksum;
    // The section's id and entities. Zeros for a part of any other kind.
    uint32_t section_id;
    bake_entity first_entity;
    uint32_t entity_count;
    uint32_t reserved;
} bake_part;

// ---- Opening

// Read `header`, `section_count` and `type_count`. The rest is the reader's.
typedef struct bake_blob {
    const bake_blob_header *header;
    uint32_t section_count; // at least 1: the first is always section 0
    uint32_t type_count;
    const bake_part *section_parts;
    const void *types, *names;
    bool whole;
    const void *reserved[4];
} bake_blob;

typedef enum bake_blob_status {
    BAKE_BLOB_OK,
    BAKE_BLOB_NOT_A_BLOB,
    BAKE_BLOB_TOO_NEW,    // a later version, or it needs a part that this reader does not know
    BAKE_BLOB_MISALIGNED, // the memory must be aligned to 8 bytes, and to 64 for columns to be
    BAKE_BLOB_TRUNCATED,
    BAKE_BLOB_DAMAGED
} bake_blob_status;

typedef struct bake_blob_error {
    const char *message; // a constant
    uint64_t offset;     // in the file
} bake_blob_error;

// Opens a whole file, and checks every checksum, offset, count, alignment and entity reference.
// After that, no call below reads outside it. `error` may be null.
BAKE_API bake_blob_status bake_blob_open(bake_blob *blob, const void *data, size_t size,
                                         bake_blob_error *error);

// For streaming: opens just the first `head_size` bytes, which hold the directory and the types.
// Load each section from where bake_blob_section_part says, and pass it to bake_section_open. On
// such a blob, the calls marked "whole" find nothing.
BAKE_API bake_blob_status bake_blob_open_head(bake_blob *blob, const void *data, size_t size,
                                              bake_blob_error *error);
BAKE_API bake_blob_status bake_section_open(const bake_section **section, const bake_blob *blob,
                                            uint32_t index, const void *data, size_t size,
                                            bake_blob_error *error);

// Finds a part by the four letters of its kind, such as a skippable part that this reader does not
// know. `index` counts the parts of that kind from 0. Null if there is no such part.
//
// If `data` is not null, it is set to the part's `size` bytes, or to null unless the blob is whole.
// Of a kind that it does not know, bake_blob_open has checked only the checksum. Since 1.1.
BAKE_API const bake_part *bake_blob_find_part(const bake_blob *blob, const char *kind,
                                              uint32_t index, const void **data);

// The edition that the blob was baked in, from 1. Since 1.1.
BAKE_API uint32_t bake_blob_edition(const bake_blob *blob);

// ---- Assets, which are sorted by path

// A file that the blob's asset fields name.
typedef struct bake_asset {
    const char *path;         // from the assets folder, with no #fragment
    const uint32_t *sections; // the ids of the sections that use it, rising
    uint32_t section_count;
} bake_asset;

// Sets `*asset`, or returns false past the last one. The list lies between the head and section 0,
// so bake_blob_open_head finds it too if it is given the bytes up to that section. Since 1.1.
BAKE_API bool bake_blob_asset(const bake_blob *blob, uint32_t index, bake_asset *asset);

// ---- Types, which are sorted by name

// Null past the last type.
BAKE_API const bake_blob_type *bake_blob_type_at(const bake_blob *blob, uint32_t type);
// The type's index, or BAKE_NONE if nothing in the blob uses the type.
BAKE_API uint32_t bake_blob_find_type(const bake_blob *blob, const char *name);
// The type's `field_count` fields, by rising offset.
BAKE_API const bake_blob_field *bake_blob_fields(const bake_blob *blob, const bake_blob_type *type);
// The name of a type or a field.
BAKE_API const char *bake_blob_text(const bake_blob *blob, uint32_t name);
// Null if `value` has no name.
BAKE_API const char *bake_blob_enum_name(const bake_blob *blob, const bake_blob_field *field,
                                         uint64_t value);
// The size of the field's value or, for a list, of one element.
BAKE_API uint32_t bake_blob_element_size(const bake_blob *blob, const bake_blob_field *field);

// ---- Sections, which are sorted by id

// The index of the section with this id, or of the one that holds an entity. BAKE_NONE if none.
BAKE_API uint32_t bake_blob_find_section(const bake_blob *blob, uint32_t id);
BAKE_API uint32_t bake_blob_section_of(const bake_blob *blob, bake_entity entity);
// Where a section lies in the file. Null past the last section.
BAKE_API const bake_part *bake_blob_section_part(const bake_blob *blob, uint32_t index);
// Whole. Null past the last section.
BAKE_API const bake_section *bake_blob_section(const bake_blob *blob, uint32_t index);

// An array of `section->tables.count` tables.
BAKE_API const bake_table *bake_section_tables(const bake_section *section);
// An array of `table->column_count` columns, by rising type.
BAKE_API const bake_column *bake_table_columns(const bake_section *section,
                                               const bake_table *table);
// Each row's entity, rising.
BAKE_API const bake_entity *bake_table_entities(const bake_section *section,
                                                const bake_table *table);
// `table->row_count` values of a type. Null if the table lacks it; for a tag, only not null.
BAKE_API const void *bake_table_column(const bake_section *section, const bake_table *table,
                                       uint32_t type);
// An array of `section->movers.count` movers, parents first. One pass in this order, section 0
// before the others, computes every
// LocalToWorld = parent's LocalToWorld * LocalTransform * PostTransformMatrix.
BAKE_API const bake_mover *bake_section_movers(const bake_section *section);

// Null if the entity is not in this section.
BAKE_API const bake_entity_record *bake_section_entity(const bake_section *section,
                                                       bake_entity entity);
// As bake_table_column, for one entity.
BAKE_API const void *bake_section_component(const bake_section *section, bake_entity entity,
                                            uint32_t type);
// The entity's place among all of the blob's in authored order, whatever their sections.
BAKE_API uint32_t bake_section_authored_order(const bake_section *section, bake_entity entity);
// For fields of this section's components. A string ends in a NUL; `length` may be null.
BAKE_API const char *bake_section_string(const bake_section *section, bake_string string,
                                         size_t *length);
BAKE_API const void *bake_section_list(const bake_section *section, bake_list list, size_t *count);

// ---- Keys and paths

// The key of the entity named by a path ("Ship/Window") or, if it has an id, by that: "#w1", and
// inside a prefab instance "#ship/#gun", or "Ship/#gun" if the instance has no id. From edition 2,
// the path of an entity with no id starts at its nearest ancestor that has one: "#ship/Window".
BAKE_API uint64_t bake_key(const char *name);
// The entity with this key, or BAKE_NONE.
BAKE_API bake_entity bake_section_find_key(const bake_section *section, uint64_t key);
// Whole. As bake_section_find_key, in every section.
BAKE_API bake_entity bake_blob_find_key(const bake_blob *blob, uint64_t key);
// Whole. The entity with a name that bake_key takes, or BAKE_NONE. If the blob has names, an entity
// that is keyed by an id is also found by its path, which takes a scan.
BAKE_API bake_entity bake_blob_find(const bake_blob *blob, const char *name);

// Whole. Writes the path as snprintf would, and returns its length: 0 if the blob has no names.
BAKE_API size_t bake_blob_path(const bake_blob *blob, bake_entity entity, char *buffer,
                               size_t size);

#ifdef __cplusplus
}
#endif

#endif
