// The content of a repository's files, from one `git cat-file --batch`.
#ifndef BAKE_GIT_OBJECTS_H
#define BAKE_GIT_OBJECTS_H

#include "base/file.h"

typedef struct ObjectReader ObjectReader;

// It lasts as long as `heap`.
ObjectReader *object_reader_create(Heap *heap);

// These two may be called on any thread. `id` is in hexadecimal. They return 0 or an errno value,
// as the calls of a FileSystem do.
int object_read(ObjectReader *reader, const char *id, uint64_t max_size, Heap *heap,
                FileData *file);
int object_read_start(ObjectReader *reader, const char *id, char *buffer, size_t *size);

#endif
