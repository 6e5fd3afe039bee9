// A file's bytes, and the names of files. input/ does the reading.
#ifndef BAKE_BASE_FILE_H
#define BAKE_BASE_FILE_H

#include "base/text.h"
#include "os/os.h"

// This many zero bytes follow a file's content, so that scanners can read ahead without checks.
#define FILE_PADDING 64

typedef struct FileData {
    const char *data;
    size_t size;
    FileStatus status; // when it was read
    bool mapped;       // so a later write to the file would show in `data`
} FileData;

// Lets the system take back a mapped range that has been read. It stays readable.
void file_done_with(const FileData *file, size_t offset, size_t size);

// A path that the user gave, spelled as bake spells them: with "/", on Windows too.
char *file_normalized(Arena *arena, const char *path);
// Whether it starts with a slash or a drive, and so is not relative to any folder.
bool file_is_absolute(const char *path);
// The part after the last slash, or after the drive.
const char *file_base_name(const char *path);
// `name` as seen from the folder that holds the file `beside`. An absolute name stays as it is.
char *file_beside(Arena *arena, const char *beside, const char *name);
// A folder's name with a slash at its end, so that a name can be appended. "." becomes empty.
const char *folder_as_prefix(Arena *arena, const char *folder);
// In any letter case; `extension` includes its dot.
bool file_has_extension(const char *path, const char *extension);
// Whether the last whole steps of `path` are `ending`: "a/b.json" ends with "b.json", "ab.json"
// does not.
bool file_path_ends_with(const char *path, const char *ending);
char *file_with_extension(Arena *arena, const char *path, const char *extension);
// Applies the steps of `path` to `at`, which is absolute and has no slash at its end. An absolute
// `path` starts again from the top. Links are not looked at.
void file_follow(Text *at, const char *path);
// The same from the current folder, into an empty text.
void file_follow_from_here(Text *at, const char *path);
// Absolute, with no slash at its end. Links are resolved if the file is there.
const char *file_absolute(Arena *arena, const char *path);
// Appends `path` as seen from the folder that holds `beside`. Both are absolute, with no "." or
// "..". A path on another drive stays absolute.
void file_add_relative(const char *path, const char *beside, Text *text);

#endif
