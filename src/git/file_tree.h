// The files of one revision, by their paths from the top of the repository.
#ifndef BAKE_GIT_FILE_TREE_H
#define BAKE_GIT_FILE_TREE_H

#include "base/array.h"
#include "base/map.h"

typedef enum TreeEntryKind {
    ENTRY_FOLDER,
    ENTRY_FILE,
    ENTRY_LINK,
    // These stand for whatever is at the same path on the disk.
    ENTRY_EDITED,    // in the working tree, and perhaps not as the index has it
    ENTRY_SUBMODULE, // no revision of this repository has its files
    ENTRY_IGNORED,   // nor these
} TreeEntryKind;

typedef struct TreeEntry {
    const char *path;
    const char *id; // in hexadecimal, of a file, a link or a submodule's commit; else null
    TreeEntryKind kind;
    bool is_on_disk; // the working tree has a file with the same content at this path
    uint32_t first_child, next_sibling;
} TreeEntry;

// The first entry is the top folder, whose path is empty.
typedef struct FileTree {
    Heap *heap;
    ARRAY(TreeEntry) entries;
    Map by_path;
} FileTree;

FileTree file_tree_start(Heap *heap);
// Adds an entry and the folders above it, unless the path is taken. The strings are not copied.
void file_tree_add(FileTree *tree, TreeEntry entry);
// Null if there is none.
const TreeEntry *file_tree_find(const FileTree *tree, const char *path, size_t length);

// The kind of an entry that git lists with this octal mode.
TreeEntryKind tree_entry_kind(const char *mode);

#endif
