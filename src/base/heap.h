// A heap owns blocks of memory and other resources, and releases them all at once.
//
// Allocation does not return null. It unwinds to the innermost heap_guard on the thread, and since
// everything belongs to some heap, nothing leaks. So hold no lock, and no resource that has not
// been given to heap_defer, across a call that allocates.
#ifndef BAKE_BASE_HEAP_H
#define BAKE_BASE_HEAP_H

#include "base/common.h"

typedef struct Heap Heap;

// Runs `work`. False if memory ran out before it finished.
bool heap_guard(void (*work)(void *context), void *context);
// Unwinds as a failed allocation does: for a library call that has returned null.
_Noreturn void heap_exhausted(void);

// A heap that ends with `parent` at the latest. With no parent it needs no guard, and is null if
// memory ran out. Any thread may use any heap.
Heap *heap_create(Heap *parent);
// Runs the deferred calls, latest first, then frees the memory. Accepts null.
void heap_destroy(Heap *heap);
// Calls `release(resource)` when the heap is destroyed, or at once if memory runs out here.
void heap_defer(Heap *heap, void (*release)(void *resource), void *resource);
// The bytes in its blocks and in those of the heaps under it. No other thread may be using them.
size_t heap_size(const Heap *heap);

// Blocks are aligned to 16 bytes.
__attribute__((returns_nonnull)) void *heap_alloc(Heap *heap, size_t size);
__attribute__((returns_nonnull)) void *heap_zeroed(Heap *heap, size_t count, size_t size);
// Null in place of unwinding, for use under a lock.
void *heap_try_zeroed(Heap *heap, size_t size);
// heap_resize and heap_free accept a null `block`.
__attribute__((returns_nonnull)) void *heap_resize(Heap *heap, void *block, size_t size);
void heap_free(Heap *heap, void *block);

#define HEAP_NEW(heap, Type, count) ((Type *)heap_zeroed(heap, count, sizeof(Type)))

#endif
