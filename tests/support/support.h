// What the suites share. Each test runs in its own process, from the top of the checkout, so the
// memory and the folder that these hand out need no freeing.
#ifndef BAKE_TESTS_SUPPORT_H
#define BAKE_TESTS_SUPPORT_H

#include <cJSON.h>
#include <check.h>

#include "base/arena.h"

// Registers a suite: `SUITE(scanner) { tcase_add_test(tests, reads_numbers); }`.
#define SUITE(name)                                                  \
    static void add_##name(TCase *tests);                            \
    __attribute__((constructor)) static void register_##name(void) { \
        suite_register(#name, add_##name);                           \
    }                                                                \
    static void add_##name(TCase *tests)

void suite_register(const char *name, void (*add_tests)(TCase *tests));
// Every tcase_add_ macro ends in this call. A run on another platform names the tests that cannot
// apply there in $BAKE_LEFT_OUT, one to a line, as "name" or, for one turn of a loop, "name:3".
#define _tcase_add_test add_unless_left_out
void add_unless_left_out(TCase *tests, const TTest *test, int signal, int status, int first,
                         int end);
void support_set_up(void);
void support_tear_down(void);

Heap *test_heap(void);
Arena *test_arena(void);
PRINTF_LIKE(1) char *format(const char *pattern, ...);

// The absolute path of a file in the test's own empty folder, in the checkout, or in the build.
const char *scratch_path(const char *name);
const char *project_path(const char *name);
const char *build_path(const char *name);

// Whether `bake` is bake.exe, under Wine.
bool bake_is_for_windows(void);

// These take a name in the test's folder, or an absolute path. Writing makes the folders too.
void write_bytes(const char *name, const void *data, size_t size);
void write_file(const char *name, const char *text);
// The same, with each ' turned into ", so that JSON reads well in C.
void write_json(const char *name, const char *text);
// With a NUL after it. `size` may be null.
char *read_file(const char *name, size_t *size);
bool file_exists(const char *name);
bool files_equal(const char *a, const char *b);

typedef struct Result {
    int status; // 128 plus the signal's number if one ended it
    const char *out, *err;
} Result;

// Runs a shell command in the test's folder, with `bake` on the PATH and $PROJECT the checkout.
PRINTF_LIKE(1) Result run(const char *pattern, ...);
// The same, and it must exit with 0.
PRINTF_LIKE(1) Result run_ok(const char *pattern, ...);

// It must be valid.
cJSON *parse_json(const char *text);
// Follows keys and indices, as in "entities/0/path". Null if there is nothing there.
cJSON *json_at(const cJSON *json, const char *steps);
// What is there, as compact JSON with ' for ", or "absent".
const char *json_text(const cJSON *json, const char *steps);
// The item of an array whose "path" is this. Null if there is none.
cJSON *find_by_path(const cJSON *array, const char *path);

// What `bake check` finds with these arguments, each as "severity code path;". It must exit with 1
// if any is an error, and else with 0.
const char *findings_of(const char *arguments);

// A seeded generator, the same on every machine.
uint64_t random_next(uint64_t *state);
uint32_t random_below(uint64_t *state, uint32_t limit);
double random_between(uint64_t *state, double least, double most);

#define assert_contains(text, part) assert_contains_at(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) assert_contains_at(text, part, false, __FILE__, __LINE__)
void assert_contains_at(const char *text, const char *part, bool wanted, const char *file,
                        int line);

// In place.
char *replace_all(char *text, char from, char to);
// The next fenced block of a language in Markdown, which `*page` moves past. Null if there is none.
const char *next_block(const char **page, const char *language);
// Writes the only such block of a page of the project.
void write_block(const char *name, const char *page, const char *language);

// A command that commits all that is in the test's folder.
#define COMMIT "git add -A && git -c user.name=a -c user.email=a@b.c commit -qm edit"

// A command that holds the files named after it to a schema.
#define VALIDATE(name) \
    "$PYTHON $PROJECT/tests/schemas/validate.py $PROJECT/schemas/" name ".schema.json "

#endif
