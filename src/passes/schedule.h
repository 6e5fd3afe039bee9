// The systems of a bake, in order.
#ifndef BAKE_PASSES_SCHEDULE_H
#define BAKE_PASSES_SCHEDULE_H

#include "passes/system.h"

typedef struct Schedule {
    Map by_name;
    ARRAY(System) systems; // as declared, and then, after schedule_sort, as they run
} Schedule;

// The built-in passes that only some bakes have. Elsewhere their names are free for a scene's use.
enum { WITH_MEASURE_MESHES = 1, WITH_CHECK_ASSETS = 2, WITH_ASSIGN_CELLS = 4 };

// A schedule that has just the built-in passes. `optional` has WITH_ bits.
Schedule schedule_create(unsigned optional, Worker *worker);
// Adds a system, or reports that its name is taken.
void schedule_add(Schedule *schedule, System system, Worker *worker);
// Adds the systems of a "systems" list, which may be null.
void schedule_declare(Schedule *schedule, const Value *list, const Schema *schema, Scripts *scripts,
                      Worker *worker);
// Puts the systems in order. It reports an "after" or a "before" that cannot be met, and ignores
// it. After a cycle, only the built-in passes are left.
void schedule_sort(Schedule *schedule, Worker *worker);

// Runs the systems of the groups from `first` to `last`.
void schedule_run(const Schedule *schedule, Baking *baking, SystemGroup first, SystemGroup last);

#endif
