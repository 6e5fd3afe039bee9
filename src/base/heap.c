#include "base/heap.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "base/pages.h"

typedef struct Block {
    alignas(16) struct Block *previous;
    struct Block *next;
    size_t size;
    size_t mapped; // 0 if it came from malloc
} Block;

// A mapped block starts on a page, so that it can be written to disk as it is.
enum { MAPPED_LEAD = 4096 };

typedef struct Deferred {
    struct Deferred *earlier, *later;
    void (*release)(void *resource);
    void *resource;
} Deferred;

struct Heap {
    pthread_mutex_t lock;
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
    if (!innermost_guard) {
        abort(); // a bug: every entry point sets a guard
    }
    longjmp(*innermost_guard, 1);
}

static void link_block(Heap *heap, Block *block) {
    pthread_mutex_lock(&heap->lock);
    block->previous = &heap->blocks;
    block->next = heap->blocks.next;
    block->next->previous = block;
    heap->blocks.next = block;
    pthread_mutex_unlock(&heap->lock);
}

static void unlink_block(Heap *heap, Block *block) {
    pthread_mutex_lock(&heap->lock);
    block->previous->next = block->next;
    block->next->previous = block->previous;
    pthread_mutex_unlock(&heap->lock);
}

static void release_block(Block *block) {
    if (block->mapped) {
        pages_unmap((char *)(block + 1) - MAPPED_LEAD, block->mapped);
    } else {
        free(block);
    }
}

static void *try_alloc(Heap *heap, size_t size, bool zeroed) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size_t total = sizeof(Block) + size;
    size_t mapped = pages_worthwhile(MAPPED_LEAD + size);
    char *pages = mapped ? pages_map(mapped) : NULL;
    Block *block = pages    ? (Block *)(void *)(pages + MAPPED_LEAD) - 1
                   : mapped ? NULL
                   : zeroed ? calloc(1, total)
                            : malloc(total);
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
    pthread_mutex_lock(&heap->lock);
    *entry = (Deferred){.earlier = heap->latest, .release = release, .resource = resource};
    if (heap->latest) {
        heap->latest->later = entry;
    }
    heap->latest = entry;
    pthread_mutex_unlock(&heap->lock);
    return entry;
}

static void withdraw(Heap *heap, Deferred *entry) {
    pthread_mutex_lock(&heap->lock);
    if (entry->earlier) {
        entry->earlier->later = entry->later;
    }
    *(entry->later ? &entry->later->earlier : &heap->latest) = entry->earlier;
    pthread_mutex_unlock(&heap->lock);
}

void heap_defer(Heap *heap, void (*release)(void *resource), void *resource) {
    defer(heap, release, resource);
}

static void release_heap(void *resource) {
    Heap *heap = resource;
    while (heap->latest) {
        Deferred *entry = heap->latest;
        withdraw(heap, entry);
        entry->release(entry->resource);
    }
    for (Block *block = heap->blocks.next, *next; block != &heap->blocks; block = next) {
        next = block->next;
        release_block(block);
    }
    pthread_mutex_destroy(&heap->lock);
    free(heap);
}

Heap *heap_create(Heap *parent) {
    Heap *heap = calloc(1, sizeof *heap);
    if (!heap) {
        return parent ? or_unwind(NULL) : NULL;
    }
    pthread_mutex_init(&heap->lock, NULL);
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
        withdraw(heap->parent, heap->entry_in_parent);
        heap_free(heap->parent, heap->entry_in_parent);
    }
    release_heap(heap);
}
