// Scenes baked in the test's own process, and tables that say what should come of them.
// JSON is written with ' for ", here and in what is expected.
#ifndef BAKE_TESTS_EXAMPLES_H
#define BAKE_TESTS_EXAMPLES_H

#include "pipeline/job.h"
#include "support/support.h"

// `what` is "outcome", "reason", "section", "types" (their names, in order, with spaces between),
// or steps into the entity's components in the blob, such as "Health/max".
typedef struct Fact {
    const char *path, *what, *is;
} Fact;

typedef struct Example {
    const char *title;
    const char *scene;
    struct {
        const char *name, *text;
    } files[4];
    const char *with; // one of `files`
    const char *target;
    // Each of these is checked if it is given.
    const char *paths;   // of every object in the report, with ", " between
    const char *systems; // in the order they ran, with spaces between
    Fact facts[12];
    // All of them, each as "code" or "code in Path", with "; " between. Null is none.
    const char *diagnostics;
    const char *says; // somewhere in their messages and hints
} Example;

void check_example(const Example *example);

// Defines a test that checks each of a table, and adds it to a suite.
#define EXAMPLES_TEST(table)         \
    START_TEST(table##_hold) {       \
        check_example(&(table)[_i]); \
    }                                \
    END_TEST
#define add_examples(tests, table) tcase_add_loop_test(tests, table##_hold, 0, COUNT_OF(table))

// Bakes it as scene.json in the test's folder. The job has the outcome, errors and all.
Job *bake_json(const char *scene, JobOptions options);
// The same for a file that is there already, on one thread.
Job *bake_existing(const char *name, JobOptions options);
// Each finding with its place, object, message and hint, for comparing two bakes.
const char *findings_in_full(Job *job);
// As Example.diagnostics, and "" for none.
const char *diagnostics_of(Job *job);
// These fail the test if there is no blob.
const char *report_of(Job *job);
const char *dump_of(Job *job);
// In the blob, for an entity in the report's order. Null if it lacks it, or is not in the blob.
const void *component_of(const Job *job, uint32_t entity, const char *type);

#endif
