// Runs one command of bake many times in this process, with a different fault each time.
//
//   bake-sweep memory STEP ARGUMENT...      fails each request for memory in turn
//   bake-sweep cut STEP FILE ARGUMENT...    cuts FILE at each byte
//   bake-sweep cut-valid STEP FILE ...      the same, where a shorter file may be a valid one
//
// STEP is 1 to try every fault. The command's output files are those named out.*. Each run must
// give what the faultless run gave, or an error with a code and the outputs as they were; and leave
// no memory, open file or temporary file behind.
#include <fcntl.h>
#include <getopt.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/text.h"
#include "input/disk.h"
#include "sweep_faults.h"

int bake_main(int argument_count, char **arguments);

typedef struct Outcome {
    int status;
    long requests;
    uint64_t printed, written; // hashes
    bool coded, out_of_memory; // what its messages say
} Outcome;

typedef struct Sweep {
    int argument_count;
    char **arguments;
    long step, fault;
    glob_t outputs;
    uint64_t old; // the hash of the outputs before a run
    Outcome clean;
    int success; // the highest exit status that is no failure
    long tried, refused;
} Sweep;

static FileData load(Heap *heap, const char *path) {
    FileData file;
    return disk_read(heap, path, (ReadOptions){.never_map = true}, &file) ? (FileData){.data = ""}
                                                                          : file;
}

static int create(const char *path) {
    unlink(path); // some file systems flush a file that is truncated
    return open(path, O_WRONLY | O_CREAT, 0666);
}

static void require(const Sweep *sweep, bool kept, const char *promise) {
    if (!kept) {
        fprintf(stderr, "at fault %ld, it is not so that %s:\n%.1000s", sweep->fault, promise,
                load(heap_create(NULL), "stderr").data);
        _exit(EXIT_FAILURE);
    }
}

static void save(const Sweep *sweep, const char *path, const char *data, size_t size) {
    int descriptor = create(path);
    require(sweep, write(descriptor, data, size) == (ssize_t)size, "the sweep can write");
    close(descriptor);
}

static uint64_t hash_outputs(const Sweep *sweep) {
    Heap *heap = heap_create(NULL);
    uint64_t hash = 0;
    for (size_t i = 0; i < sweep->outputs.gl_pathc; i++) {
        FileData file = load(heap, sweep->outputs.gl_pathv[i]);
        hash = hash_bytes(file.data, file.size, hash);
    }
    heap_destroy(heap);
    return hash;
}

static void reset_outputs(Sweep *sweep) {
    // A baseline replaces only another, and the other outputs replace anything.
    static const char old[] = "{\"format\": \"bake-baseline\", \"version\": 1, \"findings\": []}";
    for (size_t i = 0; i < sweep->outputs.gl_pathc; i++) {
        save(sweep, sweep->outputs.gl_pathv[i], old, sizeof old - 1);
    }
    sweep->old = hash_outputs(sweep);
}

// Counts them among the first few, which is where a leak would land.
static int count_open_files(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 24; descriptor++) {
        count += fcntl(descriptor, F_GETFD) >= 0;
    }
    return count;
}

// Sanitizers write to the descriptors too, so only bake's own writes are turned aside.
static OsFile captured[3];

int __real_os_write(OsFile file, const void *data, size_t size, size_t *count);
int __wrap_os_write(OsFile file, const void *data, size_t size, size_t *count) {
    bool is_captured = file == OS_STANDARD_OUTPUT || file == OS_STANDARD_ERROR;
    return __real_os_write(is_captured ? captured[file] : file, data, size, count);
}

static int call_main(const Sweep *sweep) {
    char *arguments[32] = {"bake"};
    memcpy(arguments + 1, sweep->arguments, (size_t)sweep->argument_count * sizeof *arguments);
    captured[OS_STANDARD_OUTPUT] = create("stdout");
    captured[OS_STANDARD_ERROR] = create("stderr");
    optind = 0;
    int status = bake_main(sweep->argument_count + 1, arguments);
    close(captured[OS_STANDARD_OUTPUT]);
    close(captured[OS_STANDARD_ERROR]);
    return status;
}

static Outcome run(Sweep *sweep, long failing, bool lasting) {
    int open_files = count_open_files();
    long leaked = 0;
    faults_start(failing, lasting);
    Outcome outcome = {.status = call_main(sweep)};
    outcome.requests = faults_stop(&leaked);
    require(sweep, leaked == 0, "all memory is freed");
    require(sweep, count_open_files() == open_files, "all files are closed");
    glob_t temporary;
    require(sweep, glob(".bake-*", 0, NULL, &temporary) == GLOB_NOMATCH, "no temporary is left");
    Heap *heap = heap_create(NULL);
    FileData printed = load(heap, "stdout");
    const char *logged = load(heap, "stderr").data;
    const char *error = strstr(logged, "error: ");
    outcome.printed = hash_bytes(printed.data, printed.size, 0);
    outcome.written = hash_outputs(sweep);
    outcome.coded = error && strstr(error, "]\n");
    outcome.out_of_memory =
        strstr(logged, "out-of-memory") || strstr(printed.data, "out-of-memory");
    heap_destroy(heap);
    if (outcome.written != sweep->old) {
        reset_outputs(sweep);
    }
    return outcome;
}

static bool is_as_clean(const Sweep *sweep, Outcome outcome) {
    return outcome.status == sweep->clean.status && outcome.printed == sweep->clean.printed &&
           outcome.written == sweep->clean.written;
}

static void fail_requests(Sweep *sweep) {
    for (sweep->fault = 1; sweep->fault <= sweep->clean.requests; sweep->fault += sweep->step) {
        // Now and then memory also stays short, which tries the way out.
        for (int lasting = 0; lasting <= (sweep->fault % 8 == 0); lasting++, sweep->tried++) {
            Outcome outcome = run(sweep, sweep->fault, lasting);
            if (is_as_clean(sweep, outcome)) {
                continue;
            }
            sweep->refused++;
            require(sweep, outcome.status == 3 && outcome.out_of_memory, "it says memory ran out");
            // The summary is printed after the outputs are in place.
            require(sweep, outcome.written == sweep->old || outcome.written == sweep->clean.written,
                    "the outputs are all old or all new");
        }
    }
}

static void cut_file(Sweep *sweep, const char *path, bool may_differ) {
    Heap *heap = heap_create(NULL);
    FileData file = load(heap, path);
    int refusal = strcmp(sweep->arguments[0], "diff") == 0 ? 3 : 1;
    for (sweep->fault = 0; (size_t)sweep->fault < file.size; sweep->fault += sweep->step) {
        save(sweep, path, file.data, (size_t)sweep->fault);
        Outcome outcome = run(sweep, 0, false);
        sweep->tried++;
        if (!is_as_clean(sweep, outcome) && !(may_differ && outcome.status <= sweep->success)) {
            sweep->refused++;
            require(sweep, outcome.status == refusal && outcome.coded, "it is refused with a code");
            require(sweep, outcome.written == sweep->old, "the outputs are as they were");
        }
    }
    save(sweep, path, file.data, file.size);
    heap_destroy(heap);
}

int main(int argument_count, char **arguments) {
    bool cuts = argument_count > 1 && strncmp(arguments[1], "cut", 3) == 0;
    int own = cuts ? 4 : 3;
    if (argument_count <= own) {
        fputs("usage: bake-sweep memory STEP | cut STEP FILE | cut-valid STEP FILE, then bake's "
              "arguments\n",
              stderr);
        return EXIT_FAILURE;
    }
    Sweep sweep = {argument_count - own, arguments + own, strtol(arguments[2], NULL, 10)};
    // Finding differences is no failure.
    sweep.success = strcmp(sweep.arguments[0], "diff") == 0 ? 1 : 0;
    require(&sweep, run(&sweep, 0, false).status <= sweep.success, "the command works");
    glob("out.*", 0, NULL, &sweep.outputs);
    reset_outputs(&sweep);
    sweep.clean = run(&sweep, 0, false);
    require(&sweep, sweep.clean.status <= sweep.success, "the command replaces its outputs");
    if (cuts) {
        cut_file(&sweep, arguments[3], strcmp(arguments[1], "cut-valid") == 0);
    } else {
        fail_requests(&sweep);
    }
    require(&sweep, sweep.refused > 0, "the faults are noticed");
    printf("%ld tried, %ld refused\n", sweep.tried, sweep.refused);
    globfree(&sweep.outputs);
    return EXIT_SUCCESS;
}
