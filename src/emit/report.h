// The report: what became of every object, one to a line.
#ifndef BAKE_EMIT_REPORT_H
#define BAKE_EMIT_REPORT_H

#include "emit/blob.h"
#include "scene/pose_walk.h"

#define REPORT_VERSION 1
#define MAX_REPORT_BYTES ((uint64_t)8 << 30)

// Lists the workers' diagnostics too. False if the sink stopped it, or after a diagnostic.
bool report_write(const BakeResult *result, const Blob *blob, const Workers *workers, Sink sink);

// If every object had a LocalToWorld and a LocalTransform, and all below the top a Parent.
uint64_t unflagged_transform_bytes(const World *world);

// Writes objects' lines. For one thread; in order is fastest.
typedef struct ObjectPrinter ObjectPrinter;

ObjectPrinter *object_printer_create(const BakeResult *result, const Blob *blob, Heap *heap);
// Appends one entity's line, with no line end.
void print_object(ObjectPrinter *printer, uint32_t entity, Text *text);
// Appends `, "world": {...}` for where the walk stands.
void print_world_pose(PoseWalk *walk, Text *text);

#endif
