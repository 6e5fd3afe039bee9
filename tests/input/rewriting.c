// Files that another program rewrites while they are being read.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "input/disk.h"
#include "support/examples.h"

// Scenes of one size with different `digit`s. Any mixture of two is a valid scene.
static const char *scene_of(unsigned objects, char digit) {
    Text text = {.heap = test_heap()};
    text_put(&text, "{\"objects\": [");
    for (unsigned i = 0; i < objects; i++) {
        text_format(&text, "{\"usage\": 1, \"position\": [%c, 0, 0]},\n", digit);
    }
    text_put(&text, "]}");
    return text_string(&text);
}

enum { SMALL = 100, LARGE_ENOUGH_TO_MAP = 40000 };

static const char *command_after_reading;

static int read_then_run_command(const FileSystem *files, const char *path, ReadOptions options,
                                 Heap *heap, FileData *file) {
    int error = disk.read(files, path, options, heap, file);
    run_ok("%s", command_after_reading);
    return error;
}

static const struct {
    size_t objects;
    const char *command;
    Status status;
} rewrites[] = {
    {LARGE_ENOUGH_TO_MAP, "dd if=new.json of=scene.json conv=notrunc count=99", STATUS_SYSTEM},
    // Putting the old time back hides nothing.
    {LARGE_ENOUGH_TO_MAP,
     "dd if=new.json of=scene.json conv=notrunc && touch -r old.json scene.json", STATUS_SYSTEM},
    // In these two the bytes that were read stay as they were, so the result is the old scene's.
    {LARGE_ENOUGH_TO_MAP, "mv new.json scene.json", STATUS_DONE},
    {SMALL, "dd if=new.json of=scene.json conv=notrunc", STATUS_DONE},
};

START_TEST(a_rewrite_during_a_bake_gives_the_old_blob_or_an_error) {
    write_file("old.json", scene_of(rewrites[_i].objects, '1'));
    write_file("new.json", scene_of(rewrites[_i].objects, '2'));
    run_ok("cp -p old.json scene.json && bake old.json --no-report");
    FileSystem files = disk;
    files.read = read_then_run_command;
    command_after_reading = rewrites[_i].command;
    Job *job = job_create(test_heap(), &(JobOptions){.files = &files, .threads = 1});
    ck_assert_int_eq(job_bake(job, scratch_path("scene.json")), rewrites[_i].status);
    if (rewrites[_i].status == STATUS_DONE) {
        write_bytes("scene.bin", job->blob.data, job->blob.size);
        ck_assert(files_equal("scene.bin", "old.bin"));
    } else {
        ck_assert_str_eq(diagnostics_of(job), "cannot-read");
        assert_contains(job->diags.list.items[0].message, "changed while it was being read");
        ck_assert_ptr_null(job->blob.data);
    }
}
END_TEST

// The file is half old and half new, and stays so for many times as long as a bake takes.
START_TEST(a_save_that_is_under_way_is_waited_for) {
    unsigned objects = _i ? LARGE_ENOUGH_TO_MAP : SMALL;
    const char *new = scene_of(objects, '2');
    size_t half = strlen(new) / 2;
    write_file("new.json", new);
    write_file("scene.json", scene_of(objects, '1'));
    run_ok("bake new.json --no-report");
    int file = open(scratch_path("scene.json"), O_WRONLY | O_CLOEXEC);
    ck_assert_int_eq(pwrite(file, new, half, 0), half);
    pid_t writer = fork();
    if (writer == 0) {
        bool fine = true;
        for (int step = 0; step < 50; step++) {
            fine &= pwrite(file, new, 1, 0) == 1;
            os_sleep(NANOSECONDS_PER_SECOND / 100);
        }
        _exit(fine && pwrite(file, new, strlen(new), 0) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(file);
    run_ok("bake scene.json --no-report && cmp scene.bin new.bin");
    int status = 0;
    ck_assert(waitpid(writer, &status, 0) == writer && status == 0);
}
END_TEST

START_TEST(a_finished_file_that_is_still_open_is_read) {
    write_file("new.json", scene_of(SMALL, '2'));
    run_ok("bake new.json && exec 7>scene.json && cat new.json >&7 && bake scene.json && "
           "cmp scene.bin new.bin");
}
END_TEST

SUITE(input_rewriting) {
    tcase_add_loop_test(tests, a_rewrite_during_a_bake_gives_the_old_blob_or_an_error, 0,
                        COUNT_OF(rewrites));
    tcase_add_loop_test(tests, a_save_that_is_under_way_is_waited_for, 0, 2);
    tcase_add_test(tests, a_finished_file_that_is_still_open_is_read);
}
