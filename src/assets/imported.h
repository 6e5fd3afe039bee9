// An asset that an importer names is never reported. Once `bake import` has written it into a scene
// file it is like any other, so that file must switch off the errors that it would get.
#ifndef BAKE_ASSETS_IMPORTED_H
#define BAKE_ASSETS_IMPORTED_H

#include "assets/assets.h"

// The "checks" that do so. Null if the document needs none.
const Value *checks_for_imported_assets(Assets *assets, const Document *document);

#endif
