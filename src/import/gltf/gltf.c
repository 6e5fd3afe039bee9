#include "import/import.h"

Document *gltf_import(Source *source, const Import *import) {
    diag_add(import->crew->diags, CODE_SYNTAX, source_whole(source), "this format is not read yet");
    return NULL;
}
