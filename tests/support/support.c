#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "input/disk.h"

static Arena arena;
static const char *folder, *project;

void support_set_up(void) {
    char here[4096];
    const char *temporary = getenv("TMPDIR");
    arena = (Arena){.heap = heap_create(NULL)};
    ck_assert_ptr_nonnull(getcwd(here, sizeof here));
    project = format("%s", here);
    folder = mkdtemp(format("%s/bake-test-XXXXXX", temporary ? temporary : "/tmp"));
    ck_assert_ptr_nonnull(folder);
    ck_assert_int_eq(mkdir(scratch_path(""), 0700), 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void support_tear_down(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    heap_destroy(arena.heap);
}

Heap *test_heap(void) {
    return arena.heap;
}

Arena *test_arena(void) {
    return &arena;
}

char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *text = arena_vformat(&arena, pattern, arguments);
    va_end(arguments);
    return text;
}

const char *scratch_path(const char *name) {
    return name[0] == '/' ? name : format("%s/files/%s", folder, name);
}

const char *project_path(const char *name) {
    return format("%s/%s", project, name);
}

const char *build_path(const char *name) {
    const char *build = getenv("BAKE_BUILD");
    return format("%s/%s", build ? build : project_path("build"), name);
}

bool bake_is_for_windows(void) {
    return getenv("BAKE_WINDOWS_PREFIX") != NULL;
}

void write_bytes(const char *name, const void *data, size_t size) {
    char *path = format("%s", scratch_path(name));
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fwrite(data, 1, size, file) == size && fclose(file) == 0,
                  "cannot write %s", path);
}

void write_file(const char *name, const char *text) {
    write_bytes(name, text, strlen(text));
}

char *replace_all(char *text, char from, char to) {
    for (char *at = text; (at = strchr(at, from)) != NULL;) {
        *at = to;
    }
    return text;
}

void write_json(const char *name, const char *text) {
    write_file(name, replace_all(format("%s", text), '\'', '"'));
}

char *read_file(const char *name, size_t *size) {
    FileData file;
    int error = disk_read(arena.heap, scratch_path(name), (ReadOptions){.never_map = true}, &file);
    ck_assert_msg(error == 0, "cannot read %s: %s", name, strerror(error));
    if (size) {
        *size = file.size;
    }
    return (char *)file.data;
}

const char *next_block(const char **page, const char *language) {
    const char *opening = format("```%s\n", language);
    const char *start = strstr(*page, opening);
    if (!start) {
        return NULL;
    }
    start += strlen(opening);
    *page = strstr(start, "```");
    ck_assert_ptr_nonnull(*page);
    return arena_text(&arena, start, (size_t)(*page - start));
}

void write_block(const char *name, const char *page, const char *language) {
    const char *text = read_file(project_path(page), NULL);
    const char *block = next_block(&text, language);
    ck_assert_msg(block && !next_block(&text, language), "%s needs one %s block", page, language);
    write_file(name, block);
}

bool file_exists(const char *name) {
    return access(scratch_path(name), F_OK) == 0;
}

bool files_equal(const char *a, const char *b) {
    size_t a_size = 0;
    size_t b_size = 0;
    const char *a_data = read_file(a, &a_size);
    const char *b_data = read_file(b, &b_size);
    return a_size == b_size && memcmp(a_data, b_data, a_size) == 0;
}

static Result run_command(const char *command) {
    const char *out = format("%s/out", folder);
    const char *err = format("%s/err", folder);
    // A sanitizer's own status would otherwise be 1, which many tests expect.
    const char *script =
        format("cd '%s' && export PATH='%s':\"$PATH\" PROJECT='%s' PYTHON=\"${PYTHON:-python3}\" "
               "ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 && unset MAKEFLAGS MAKELEVEL && "
               "{ %s\n} >'%s' 2>'%s' </dev/null",
               scratch_path(""), build_path(""), project, command, out, err);
    int status = system(script);
    status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    Result result = {status, read_file(out, NULL), read_file(err, NULL)};
    ck_assert_msg(status != 99, "a sanitizer stopped `%.300s`:\n%.3000s", command, result.err);
    return result;
}

Result run(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *command = arena_vformat(&arena, pattern, arguments);
    va_end(arguments);
    return run_command(command);
}

Result run_ok(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *command = arena_vformat(&arena, pattern, arguments);
    va_end(arguments);
    Result result = run_command(command);
    ck_assert_msg(result.status == 0, "`%.300s` exited with %d:\n%.1500s%.1500s", command,
                  result.status, result.out, result.err);
    return result;
}

static void delete_json(void *json) {
    cJSON_Delete(json);
}

cJSON *parse_json(const char *text) {
    cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
    ck_assert_msg(json != NULL, "not JSON: %.1000s", text);
    heap_defer(arena.heap, delete_json, json);
    return json;
}

cJSON *json_at(const cJSON *json, const char *steps) {
    char *rest = NULL;
    for (char *step = strtok_r(format("%s", steps), "/", &rest); step && json;
         step = strtok_r(NULL, "/", &rest)) {
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)strtol(step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(json, step);
    }
    return (cJSON *)json;
}

const char *json_text(const cJSON *json, const char *steps) {
    json = json_at(json, steps);
    if (!json) {
        return "absent";
    }
    char *printed = cJSON_PrintUnformatted(json);
    heap_defer(arena.heap, cJSON_free, printed);
    return replace_all(printed, '"', '\'');
}

cJSON *find_by_path(const cJSON *array, const char *path) {
    for (cJSON *item = array ? array->child : NULL; item; item = item->next) {
        const char *own = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(item, "path"));
        if (own && strcmp(own, path) == 0) {
            return item;
        }
    }
    return NULL;
}

uint64_t random_next(uint64_t *state) { // SplitMix64
    uint64_t mixed = *state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

uint32_t random_below(uint64_t *state, uint32_t limit) {
    return (uint32_t)((random_next(state) >> 32) * limit >> 32);
}

double random_between(uint64_t *state, double least, double most) {
    return least + (most - least) * (double)(random_next(state) >> 11) * 0x1p-53;
}

void assert_contains_at(const char *text, const char *part, bool wanted, const char *file,
                        int line) {
    ck_assert_msg((strstr(text, part) != NULL) == wanted,
                  "%s:%d: expected %s\"%.500s\" in:\n%.3000s", file, line, wanted ? "" : "no ",
                  part, text);
}

const char *findings_of(const char *arguments) {
    Result result = run("bake check --format json %s", arguments);
    const char *all = "";
    const cJSON *finding = NULL;
    cJSON_ArrayForEach(finding, json_at(parse_json(result.out), "diagnostics")) {
        const char *path = json_at(finding, "path")->valuestring;
        all = format("%s%s %s %s;", all, json_at(finding, "severity")->valuestring,
                     json_at(finding, "code")->valuestring, path ? path : "");
    }
    ck_assert_int_eq(result.status, strstr(all, "error ") != NULL);
    return all;
}
