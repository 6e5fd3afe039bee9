// Finding the values of two keys anywhere in JSON, many times faster than it could be parsed.
#ifndef BAKE_IMPORT_KEY_SEARCH_H
#define BAKE_IMPORT_KEY_SEARCH_H

#include "import/import.h"

typedef void KeyValueVisitor(const Source *source, const char *text, Mentions *mentions);

// Visits each string that is the value of one of the keys, in any letter case, or an item of such a
// value. The keys are of small ASCII letters. If a key may be spelled with an escape, it sets
// `may_read_more`. It sets `may_have_assets` too.
void key_search(const Source *source, const char *const keys[2], KeyValueVisitor *visit,
                const Import *import, Mentions *mentions);

#endif
