#include "base/heap.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

typedef struct Block {
    alignas(16) struct Block *previous;
    struct Block *next;
    size_t size;
    size_t mapped; // the size of its mapping; 0 if it came from malloc
} Block;

// A mapped block starts on a page, so that it can be written to disk as it is.
enum { MAPPED_HEADER_SIZE = 4096 };

typedef struct Deferred {
    struct Deferred *earlier, *later;
    void (*release)(void *resource);
    void *resource;
} Deferred;

struct Heap {
    OsMutex lock;
    Block blocks; // the head of a ring
    Deferred *latest;
    Heap *parent;
    Deferred *entry_in_parent;
};

static _Thread_local jmp_buf *innermost_guard;

bool heap_guard(void (*work)(void *context), void *context) {
    jmp_buf guard;
    jmp_buf *outer = innermost_guard;
    if (setjmp(guard)) {
        innermost_guard = outer;
        return false;
    }
    innermost_guard = &guard;
    work(context);
    innermost_guard = outer;
    return true;
}

_Noreturn void heap_exhausted(void) {
    assert(innermost_guard); // every entry point sets one
    longjmp(*innermost_guard, 1);
}

static void link_block(Heap *heap, Block *block) {
    os_lock(&heap->lock);
    block->previous = &heap->blocks;
    block->next = heap->blocks.next;
    block->next->previous = block;
    heap->blocks.next = block;
    os_unlock(&heap->lock);
}

static void unlink_block(Heap *heap, Block *block) {
    os_lock(&heap->lock);
    block->previous->next = block->next;
    block->next->previous = block->previous;
    os_unlock(&heap->lock);
}

static void release_block(Block *block) {
    if (block->mapped) {
        os_unmap((char *)(block + 1) - MAPPED_HEADER_SIZE, block->mapped);
    } else {
        free(block);
    }
}

// Large blocks come straight from the system, on huge pages: touching fresh 4 KiB pages would cost
// as much as parsing does. Returns how much to map for a block, or 0 if malloc should serve it.
static size_t mapping_size(size_t size) {
    size_t total = MAPPED_HEADER_SIZE + size;
    bool small = total < HUGE_PAGE_SIZE / 2;
    return UNDER_ADDRESS_SANITIZER || small ? 0 : align_up(total, HUGE_PAGE_SIZE);
}

static void *try_alloc(Heap *heap, size_t size, bool zeroed) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size_t mapped = mapping_size(size);
    Block *block = NULL;
    if (mapped) {
        char *pages = os_map_memory(mapped);
        block = pages ? (Block *)(void *)(pages + MAPPED_HEADER_SIZE) - 1 : NULL;
    } else {
        block = zeroed ? calloc(1, sizeof(Block) + size) : malloc(sizeof(Block) + size);
    }
    if (!block) {
        return NULL;
    }
    block->size = size;
    block->mapped = mapped;
    link_block(heap, block);
    return block + 1;
}

static void *or_unwind(void *block) {
    if (!block) {
        heap_exhausted();
    }
    return block;
}

void *heap_alloc(Heap *heap, size_t size) {
    return or_unwind(try_alloc(heap, size, false));
}

void *heap_try_zeroed(Heap *heap, size_t size) {
    return try_alloc(heap, size, true);
}

void *heap_zeroed(Heap *heap, size_t count, size_t size) {
    size_t total = 0;
    bool overflow = __builtin_mul_overflow(count, size, &total);
    return or_unwind(overflow ? NULL : try_alloc(heap, total, true));
}

void *heap_resize(Heap *heap, void *block, size_t size) {
    void *resized = heap_alloc(heap, size);
    if (block) {
        memcpy(resized, block, MIN(size, ((Block *)block - 1)->size));
        heap_free(heap, block);
    }
    return resized;
}

void heap_free(Heap *heap, void *block) {
    if (block) {
        unlink_block(heap, (Block *)block - 1);
        release_block((Block *)block - 1);
    }
}

static Deferred *defer(Heap *heap, void (*release)(void *resource), void *resource) {
    Deferred *entry = try_alloc(heap, sizeof *entry, false);
    if (!entry) {
        release(resource);
        heap_exhausted();
    }
    os_lock(&heap->lock);
    *entry = (Deferred){.earlier = heap->latest, .release = release, .resource = resource};
    if (heap->latest) {
        heap->latest->later = entry;
    }
    heap->latest = entry;
    os_unlock(&heap->lock);
    return entry;
}

static void unlink_deferred(Heap *heap, Deferred *entry) {
    os_lock(&heap->lock);
    if (entry->earlier) {
        entry->earlier->later = entry->later;
    }
    *(entry->later ? &entry->later->earlier : &heap->latest) = entry->earlier;
    os_unlock(&heap->lock);
}

void heap_defer(Heap *heap, void (*release)(void *resource), void *resource) {
    defer(heap, release, resource);
}

static void release_heap(void *resource) {
    Heap *heap = resource;
    while (heap->latest) {
        Deferred *entry = heap->latest;
        unlink_deferred(heap, entry);
        entry->release(entry->resource);
    }
    for (Block *block = heap->blocks.next, *next; block != &heap->blocks; block = next) {
        next = block->next;
        release_block(block);
    }
    os_mutex_destroy(&heap->lock);
    free(heap);
}

size_t heap_size(const Heap *heap) {
    size_t size = 0;
    for (const Block *block = heap->blocks.next; block != &heap->blocks; block = block->next) {
        size += block->size;
    }
    for (const Deferred *entry = heap->latest; entry; entry = entry->earlier) {
        size += entry->release == release_heap ? heap_size(entry->resource) : 0;
    }
    return size;
}

Heap *heap_create(Heap *parent) {
    Heap *heap = calloc(1, sizeof *heap);
    if (!heap) {
        return parent ? or_unwind(NULL) : NULL;
    }
    os_mutex_create(&heap->lock);
    heap->blocks.previous = heap->blocks.next = &heap->blocks;
    if (parent) {
        heap->parent = parent;
        heap->entry_in_parent = defer(parent, release_heap, heap);
    }
    return heap;
}

void heap_destroy(Heap *heap) {
    if (!heap) {
        return;
    }
    if (heap->parent) {
        unlink_deferred(heap->parent, heap->entry_in_parent);
        heap_free(heap->parent, heap->entry_in_parent);
    }
    release_heap(heap);
}
