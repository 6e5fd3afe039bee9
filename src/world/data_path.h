// Reading an authoring component by a name such as "stats.speed", for "when", "from" and
// expressions alike.
#ifndef BAKE_WORLD_DATA_PATH_H
#define BAKE_WORLD_DATA_PATH_H

#include "threads/workers.h"
#include "world/read_log.h"

typedef struct DataPath {
    const Str *whole; // a field's own name may have dots
    const Str **steps;
    size_t step_count;
} DataPath;

const DataPath *data_path_parse(const Str *text, Worker *worker);
// The value at the path in the log's component, which now counts as read. Null if there is none.
const Value *data_path_read(const DataPath *path, ReadLog *log);
// One step. A vector has its x, y and z however it is spelled, and a list has 0, 1, 2. `log` may be
// null.
const Value *data_step(const Value *holder, const Str *step, ReadLog *log);

#endif
