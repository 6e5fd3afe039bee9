// Reads each of a job's files once.
#ifndef BAKE_PIPELINE_LOADER_H
#define BAKE_PIPELINE_LOADER_H

#include "pipeline/job.h"

Loader loader_create(Job *job);
// The scene itself, to which `--scene` applies. Null after a diagnostic.
const Document *loader_read_main(Loader loader, Source *source);
const Document *loader_load_main(Loader loader, const char *path);

// As import_document, but it also says so if the file is a blob.
const Document *loader_import(Source *source, Import import, bool is_main);

#endif
