// A blob as JSON, and as text for people.
#ifndef BAKE_INSPECT_DUMP_H
#define BAKE_INSPECT_DUMP_H

#include "inspect/values.h"

// Writes every entity as JSON, or just `only` if that is not BAKE_NONE. Returns false if the sink
// refused a write.
bool dump_write(const bake_blob *blob, bake_entity only, Heap *heap, Sink sink);

// Appends the blob's sections, archetypes and columns, each with its size.
void describe_blob(const bake_blob *blob, Text *text);
// Appends the entity's name, section and key, and the value of each of its components.
void describe_entity(const bake_blob *blob, bake_entity entity, Text *text);
// Appends "812 B" or "1.4 MiB".
void describe_size(uint64_t bytes, Text *text);

// Appends `{"path": "rock.glb", "sections": [0, 3]}`.
void dump_asset(const bake_asset *asset, Text *text);
// Appends the blob's assets: as a JSON document, or as one path to a line.
void dump_assets(const bake_blob *blob, Text *text);
void describe_assets(const bake_blob *blob, Text *text);

#endif
