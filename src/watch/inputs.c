#include "watch/inputs.h"

#include <sys/stat.h>
#include <time.h>

#include "base/hash.h"

#define SECOND INT64_C(1000000000)
// The kernel stamps files from a clock that may stand still for this long.
#define CLOCK_TICK (SECOND / 100)

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec);
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return nanoseconds(time);
}

static Stamp stamp_of(const char *path, bool *is_regular) {
    struct stat status;
    if (stat(path, &status) != 0) {
        *is_regular = false;
        return (Stamp){0};
    }
    *is_regular = S_ISREG(status.st_mode);
    return (Stamp){{status.st_dev, status.st_ino},
                   status.st_size,
                   nanoseconds(status.st_mtim),
                   nanoseconds(status.st_ctim)};
}

// Whether a write at `time` might get the same stamp. Some file systems count whole seconds.
static bool is_fresh(Stamp stamp, int64_t time) {
    return time - stamp.changed <= (stamp.changed % SECOND ? CLOCK_TICK : 2 * SECOND);
}

static uint64_t path_key(const char *path) {
    return hash_text(path, 0);
}

static uint64_t digest(FileData file) {
    return hash_bytes(file.data, file.size, 0);
}

const Input *inputs_find(const Inputs *inputs, const char *path) {
    return map_pointer(&inputs->by_path, path_key(path));
}

uint32_t inputs_age(const void *inputs, const char *path) {
    const Input *input = inputs_find(inputs, path);
    return input ? input->changed_before : 0;
}

void inputs_start_pass(Inputs *inputs) {
    inputs->pass++;
    inputs->pass_start = now();
}

static Input *use(Inputs *inputs, const char *path, bool *is_new) {
    Input *input = map_pointer(&inputs->by_path, path_key(path));
    *is_new = !input;
    if (!input) {
        size_t size = strlen(path) + 1;
        input = HEAP_NEW(inputs->heap, Input, 1);
        input->path = memcpy(heap_alloc(inputs->heap, size), path, size);
        array_push(inputs->heap, &inputs->all, input);
        map_insert(&inputs->by_path, path_key(path), NULL)->pointer = input;
    }
    input->used_in = inputs->pass;
    return input;
}

void inputs_note_read(Inputs *inputs, const Source *source) {
    bool is_new = false;
    Input *input = use(inputs, source->path, &is_new);
    uint64_t content = digest(source->file);
    if (input->was_read && input->content != content) {
        input->changed_before = inputs->pass + 1; // it changed during the pass
    }
    input->stamp_proves &= input->was_read && input->content == content;
    input->was_read = true;
    input->content = content;
}

void inputs_note_use(Inputs *inputs, const char *path) {
    bool is_new = false;
    bool is_regular = false;
    Input *input = use(inputs, path, &is_new);
    if (is_new) {
        // Whoever read it may have done so before a write that this stamp already shows.
        input->stamp = stamp_of(path, &is_regular);
        input->changed_before = is_fresh(input->stamp, inputs->pass_start) ? inputs->pass + 1 : 0;
    }
}

static bool content_changed(Inputs *inputs, Input *input) {
    int64_t time = now();
    bool is_regular = false;
    Stamp stamp = stamp_of(input->path, &is_regular);
    if (input->stamp_proves && memcmp(&stamp, &input->stamp, sizeof stamp) == 0) {
        return false;
    }
    Heap *scratch = heap_create(inputs->heap);
    FileData file;
    FileOptions options = {.max_size = MAX_INPUT_BYTES, .never_map = true};
    uint64_t content =
        is_regular && file_read(scratch, input->path, options, &file) == 0 ? digest(file) : 0;
    heap_destroy(scratch);
    bool changed = content != input->content;
    input->content = content;
    input->stamp = stamp;
    input->stamp_proves = !is_fresh(stamp, time);
    return changed;
}

// For files that others read, which may be large. Waiting a tick makes the stamp a proof.
static bool stamp_changed(Input *input) {
    bool is_regular = false;
    Stamp stamp = stamp_of(input->path, &is_regular);
    bool changed = memcmp(&stamp, &input->stamp, sizeof stamp) != 0;
    if (changed && is_fresh(stamp, now())) {
        nanosleep(&(struct timespec){.tv_nsec = CLOCK_TICK}, NULL);
    }
    input->stamp = stamp;
    return changed;
}

bool inputs_poll(Inputs *inputs) {
    bool due = false;
    for (size_t i = 0; i < inputs->all.count; i++) {
        Input *input = inputs->all.items[i];
        if (input->was_read ? content_changed(inputs, input) : stamp_changed(input)) {
            input->changed_before = inputs->pass + 1;
        }
        due |= input->used_in == inputs->pass && input->changed_before > inputs->pass;
    }
    return due;
}
