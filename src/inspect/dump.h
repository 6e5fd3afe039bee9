// A blob as JSON, and as text for people.
#ifndef BAKE_INSPECT_DUMP_H
#define BAKE_INSPECT_DUMP_H

#include "inspect/values.h"

// Every entity, or just `only` if that is not BAKE_NONE. False if the sink stopped it.
bool dump_write(const bake_blob *blob, bake_entity only, Heap *heap, Sink sink);

// Its sections, archetypes, columns and bytes.
void describe_blob(const bake_blob *blob, Text *text);
void describe_entity(const bake_blob *blob, bake_entity entity, Text *text);
// Appends "812 B" or "1.4 MiB".
void describe_size(uint64_t bytes, Text *text);

#endif
