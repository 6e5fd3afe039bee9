// The systems of a bake, in order.
#ifndef BAKE_PASSES_SCHEDULE_H
#define BAKE_PASSES_SCHEDULE_H

#include "passes/system.h"

typedef struct Schedule {
    Map by_name;
    ARRAY(System) systems; // as declared, and then, after schedule_sort, as they run
} Schedule;

// With just the built-in passes.
Schedule schedule_create(Worker *worker);
// Reports a name that is taken.
void schedule_add(Schedule *schedule, System system, Worker *worker);
// Adds those of a "systems" list, which may be null.
void schedule_declare(Schedule *schedule, const Value *list, const Schema *schema, Worker *worker);
// Reports an order that cannot be, and then settles for one that can.
void schedule_sort(Schedule *schedule, Worker *worker);

// Runs the systems of the groups from `first` to `last`.
void schedule_run(const Schedule *schedule, Baking *baking, Group first, Group last);

#endif
