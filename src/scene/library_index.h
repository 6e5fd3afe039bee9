// Leaving out the prefabs that a scene does not use, when many scenes include the same large file.
//
// Such a file is gathered and expanded once, on its own. If that goes without a fault, then a
// prefab in it which a scene never names cannot change the scene's findings, and need not be read.
// Only `bake check` does this: a bake lists every file that its scene includes as an input.
#ifndef BAKE_SCENE_LIBRARY_INDEX_H
#define BAKE_SCENE_LIBRARY_INDEX_H

#include "scene/library.h"

// What a file includes. It does not change once made, so jobs on any thread may share it.
typedef struct LibraryIndex LibraryIndex;

// Null if the file is too small to be worth an index, or has a fault that each scene must report.
// `loader` reports to the workers' diagnostics.
const LibraryIndex *library_index_create(const Document *included, const Edition *edition,
                                         Loader loader, const Workers *workers);

// Adds to the library only what every scene needs of the chain's file: its definitions, the files
// that have findings, and exported prefabs. False, with nothing added, if the whole must be read.
bool library_add_indexed(Library *library, const LibraryIndex *index, const FileChain *chain,
                         Loader loader, Worker *worker);
// Adds the prefabs that were left out, and that the scene names directly or through others. Call it
// once every file has been gathered.
void library_add_named_prefabs(Library *library, Loader loader, Worker *worker);
// Sets Library.lacks_prefab if a prefab of this name was left out.
void library_note_absent_prefab(const Library *library, const Str *name);

#endif
