#include "git/file_tree.h"

#include "base/hash.h"

static uint32_t find_or_add(FileTree *tree, const char *path, size_t length, TreeEntry entry) {
    uint32_t index = map_index(&tree->by_path, hash_bytes(path, length, 0));
    if (index != NONE) {
        return index;
    }
    entry.first_child = entry.next_sibling = NONE;
    if (!entry.path) {
        entry.path = memcpy(heap_zeroed(tree->heap, length + 1, 1), path, length);
    }
    if (length) {
        size_t slash = length - 1;
        while (slash && path[slash] != '/') {
            slash--;
        }
        uint32_t parent = find_or_add(tree, path, slash, (TreeEntry){.kind = ENTRY_FOLDER});
        entry.next_sibling = tree->entries.items[parent].first_child;
        tree->entries.items[parent].first_child = (uint32_t)tree->entries.count;
    }
    map_insert(&tree->by_path, hash_bytes(path, length, 0), NULL)->index = tree->entries.count;
    array_push(tree->heap, &tree->entries, entry);
    return (uint32_t)tree->entries.count - 1;
}

FileTree file_tree_start(Heap *heap) {
    FileTree tree = {.heap = heap, .by_path.heap = heap};
    find_or_add(&tree, "", 0, (TreeEntry){.kind = ENTRY_FOLDER});
    return tree;
}

void file_tree_add(FileTree *tree, TreeEntry entry) {
    find_or_add(tree, entry.path, strlen(entry.path), entry);
}

const TreeEntry *file_tree_find(const FileTree *tree, const char *path, size_t length) {
    uint32_t index = map_index(&tree->by_path, hash_bytes(path, length, 0));
    return index == NONE ? NULL : &tree->entries.items[index];
}

TreeEntryKind tree_entry_kind(const char *mode) {
    return strncmp(mode, "12", 2) == 0   ? ENTRY_LINK
           : strncmp(mode, "16", 2) == 0 ? ENTRY_SUBMODULE
                                         : ENTRY_FILE;
}
