// The folders above a file. A folder here is a prefix: empty, or ending in a slash.
#ifndef BAKE_INPUT_FOLDERS_H
#define BAKE_INPUT_FOLDERS_H

#include "input/input.h"

FileStatus input_status_in(Input *input, const char *folder, const char *name, Arena *arena);
// Null at the top of the disk. It shortens the path where it can, so that files are named as the
// user would name them.
const char *input_folder_above(Input *input, const char *folder, Arena *arena);
// The way to `path` from `folder`, which starts with "../" if the file is not inside it, or is
// absolute if it is on another drive.
const char *path_from_folder(const char *folder, const char *path, Arena *arena);

#endif
