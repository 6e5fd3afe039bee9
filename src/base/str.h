// Interned strings: two are equal exactly when their pointers are.
#ifndef BAKE_BASE_STR_H
#define BAKE_BASE_STR_H

#include "base/heap.h"

typedef struct Str {
    uint32_t id; // small and unique, for indexing; it depends on thread timing, so never sort by it
    uint32_t length;
    bool plain;  // neither a path nor JSON would escape any of it
    char text[]; // ends in a NUL
} Str;

// The strings themselves. Any number of threads and jobs may share one set.
typedef struct StringSet StringSet;
// One job's access to a set: an Interner for each of its threads.
typedef struct Strings Strings;
// Adds strings to a set, for one thread.
typedef struct Interner Interner;

// The set and its strings last as long as `heap`.
StringSet *string_set_create(Heap *heap);
// `heap` must end before the set does.
Strings *strings_open(StringSet *set, Heap *heap, unsigned thread_count);
// The same, with a new set.
Strings *strings_create(Heap *heap, unsigned thread_count);
Interner *strings_interner(Strings *strings, unsigned thread);
// Every id so far is below this.
uint32_t string_set_id_limit(const StringSet *set);
uint32_t strings_id_limit(const Strings *strings);

__attribute__((returns_nonnull)) const Str *intern(Interner *interner, const char *text,
                                                   size_t length);
__attribute__((returns_nonnull)) const Str *intern_text(Interner *interner, const char *text);
// Starts fetching the memory that interning a new text will need.
void intern_soon(const Interner *interner, const char *text, size_t length);

// Whether `string`, which may be null, is exactly `text`.
bool str_is(const Str *string, const char *text);
// Orders two strings by their bytes.
int str_compare(const Str *a, const Str *b);
// As tolower, but the same in whatever locale the host program has set.
char ascii_lower(char letter);
// Compares as the format's own keywords do: in any ASCII letter case.
bool keyword_is(const char *text, size_t length, const char *keyword);
// The index in a list that ends in null, or NONE.
uint32_t keyword_find(const char *text, size_t length, const char *const *keywords);

#endif
