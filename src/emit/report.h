// The report: what became of every object, one to a line.
#ifndef BAKE_EMIT_REPORT_H
#define BAKE_EMIT_REPORT_H

#include "emit/blob.h"
#include "scene/pose_walk.h"

#define REPORT_VERSION 1
#define MAX_REPORT_BYTES ((uint64_t)8 << 30)

// False if the sink stopped it, or after a diagnostic that the report is too large.
bool report_write(const BakeResult *result, const Blob *blob, const Workers *workers, Sink sink);

// The bytes that transforms would take without usage flags: a LocalToWorld and a LocalTransform for
// every object, and a Parent for each one below the top.
uint64_t unflagged_transform_bytes(const World *world);

// Prints objects' lines, on one thread. It is fastest when the entities come in order.
typedef struct ObjectPrinter ObjectPrinter;

ObjectPrinter *object_printer_create(const BakeResult *result, const Blob *blob, Heap *heap);
// Appends one entity's line, with no line end.
void print_object(ObjectPrinter *printer, uint32_t entity, Text *text);
// Appends `, "world": {...}` for the entity that the walk is at.
void print_world_pose(PoseWalk *walk, Text *text);

#endif
