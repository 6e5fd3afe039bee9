// Brings a blob's entities into a game's own ECS. libbake(3) has a whole game that does.
//
// This header and the sources in src/runtime/ need only the reader of bake/blob.h, and like it they
// compile as C11 or C++. Nothing here allocates or keeps state, so any number of threads may call
// it, and it is safe on any blob that the reader has opened. Since 1.1.
#ifndef BAKE_RUNTIME_H
#define BAKE_RUNTIME_H

#include "blob.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- A game's structs. `bake header` describes each type's, or a game describes its own.

// What a game's struct has for a list. For a string it has a `const char *`.
typedef struct bake_array {
    const void *items;
    size_t count;
} bake_array;

// A member's flags.
#define BAKE_MEMBER_LIST 1U // it is a bake_array of its kind
#define BAKE_MEMBER_WIDE 2U // an entity is a uint64_t, and not a uint32_t

typedef struct bake_member {
    const char *name; // of the field that it is copied from
    size_t offset;
    bake_kind kind;
    uint32_t flags;
    const struct bake_struct *record; // for BAKE_KIND_RECORD
    const char *const *enum_names;    // the name of each value from 0, if it is an enum
    uint32_t enum_count;
} bake_member;

typedef struct bake_struct {
    const char *name;     // of the type that it is copied from
    size_t size;          // 0 for a tag
    const void *defaults; // one of these structs; null for zeros
    const bake_member *members;
    uint32_t member_count;
} bake_struct;

// ---- Loading

// A prefab's entities: its root, and then its descendants with parents first.
typedef struct bake_prefab {
    const bake_entity *entities;
    uint32_t count;
} bake_prefab;

// Where entities come from, and how they enter the game. Zero is the default for all but `blob`.
typedef struct bake_loader {
    const bake_blob *blob;
    // If the blob is not whole: section 0, to which any other may refer, and the one to load from.
    const bake_section *section_0, *section;
    // The game's id for a reference's target. A null reference comes as BAKE_NONE, with the key 0.
    // Without this, the blob's own numbers are kept.
    uint64_t (*remap)(void *user, bake_entity target, uint64_t key);
    // Memory for a string or a list, aligned to 8 bytes, or null if there is none. With this, a
    // copy needs nothing of the blob afterwards. Without it, strings point into the section, as do
    // lists of numbers that need no conversion, and other lists are BAKE_COPY_NO_STORAGE.
    void *(*storage)(void *user, size_t size);
    void *user;
    // To spawn: a reference to `prefab.entities[i]` becomes `instance[i]`, without `remap`.
    bake_prefab prefab;
    const uint64_t *instance;
    const void *reserved[2];
} bake_loader;

// After the last two, each member that could not be copied has its default.
typedef enum bake_copy_status {
    BAKE_COPY_OK,
    BAKE_COPY_ABSENT,    // there is no such component, and nothing was written
    BAKE_COPY_MISMATCH,  // a member cannot hold its field's value
    BAKE_COPY_NO_STORAGE // a string or a list got no memory
} bake_copy_status;

// Copies an entity's component into `copy`, which is the struct that `type` describes. Each member
// takes the field of its name, or its default if the blob has no such field. Numbers are converted
// if they fit, and an enum's value goes by its name.
BAKE_API bake_copy_status bake_copy_component(const bake_loader *loader, bake_entity entity,
                                              const bake_struct *type, void *copy);
// The same for all the rows of one of a section's tables, into an array. Names are matched once.
BAKE_API bake_copy_status bake_copy_column(const bake_loader *loader, const bake_section *section,
                                           const bake_table *table, const bake_struct *type,
                                           void *copies);

// The prefab whose root is this entity. Its `count` is 0 if the entity is not a prefab's root.
BAKE_API bake_prefab bake_prefab_of(const bake_loader *loader, bake_entity root);

// A hash of an entity's components, with each reference as its target's key. It is the same from
// bake to bake until the entity or one of its types is edited. 0 if the loader has no such entity.
BAKE_API uint64_t bake_content_hash(const bake_loader *loader, bake_entity entity);

// ---- Transforms

// One LocalToWorld to compute, as indices into the arrays of bake_update_transforms.
typedef struct bake_transform_node {
    uint32_t self;   // in `locals` and `matrices`
    uint32_t parent; // in `matrices`, or BAKE_NONE
    uint32_t post;   // in `posts`, or BAKE_NONE
} bake_transform_node;

// Sets matrices[self] = matrices[parent] * locals[self] * posts[post] for each node in turn, so
// parents must come first. `bake simulate` runs this, and the bits are the same on every CPU.
BAKE_API void bake_update_transforms(const bake_transform_node *nodes, size_t count,
                                     const bake_local_transform *locals, const bake_matrix *posts,
                                     bake_matrix *matrices);

#ifdef __cplusplus
}
#endif

#endif
