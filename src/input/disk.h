// The files of this machine as a FileSystem. The name "-" is standard input.
#ifndef BAKE_INPUT_DISK_H
#define BAKE_INPUT_DISK_H

#include "input/file_system.h"

extern const FileSystem disk;

// `disk.read`. Bytes that are copied are those of one version of the file, even if another program
// is rewriting it. Mapped bytes can change later, which input_verify finds.
int disk_read(Heap *heap, const char *path, ReadOptions options, FileData *file);

// Whether two statuses are of one file, with no write to it that they show in between.
bool status_same(const FileStatus *a, const FileStatus *b);
// File times move in steps, so a second write soon after a first may leave the status as it was.
// Returns how long after `time` that stops being possible, in nanoseconds: 0 if it has stopped.
int64_t status_time_to_settle(const FileStatus *status, int64_t time);

#endif
