#include "import/import.h"

Document *unity_import(Source *source, const Import *import) {
    diag_add(import->crew->diags, CODE_SYNTAX, source_whole(source), "this format is not read yet");
    return NULL;
}

ImportCache *import_cache_create(Heap *heap) {
    (void)heap;
    return NULL;
}
