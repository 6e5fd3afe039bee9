// Gives one job the document of each file that it names.
#ifndef BAKE_IMPORT_LOADER_H
#define BAKE_IMPORT_LOADER_H

#include "import/import.h"
#include "scene/library.h"

// It lasts as long as the workers' heap.
Loader loader_create(Import import);
// The same loader, which also gives the indices of library_index.h from the input cache.
Loader loader_with_indices(Loader loader);
// Imports the scene itself, to which `--scene` applies. Null after a diagnostic.
const Document *loader_read_main(Loader loader, Source *source);
// The options for the files that it has yet to read. The project and the scene may change them.
ImportOptions *loader_options(Loader loader);

#endif
