// Events only say when to look. What has changed is always decided from the files themselves, which
// are also looked at by the clock: links, new folders and network disks bring no event.
#include "watch/wait.h"

#include "base/hash.h"

#define LOOK_EVERY_SECONDS 0.25
// In a project of very many files, looking by the clock takes at most this share of the time.
#define MOST_TIME_LOOKING 0.05
// A save that is under way gets this long for each of its steps, and this long in all.
#define STEP_SECONDS 0.1
#define SAVE_SECONDS 2.0

struct Waiter {
    Heap *heap;
    OsNotifier *notifier;
    Map folders;        // from a path to the notifier's number for it, as an unsigned value
    Map files;          // a set of folder numbers with a name in each
    Map listed_folders; // a set of folder numbers in which any name matters
    Arena scratch;

    FolderEvent latest; // about any input
    bool file_was_saved;
};

static void destroy_notifier(void *notifier) {
    os_notifier_destroy(notifier);
}

Waiter *waiter_create(Heap *heap) {
    Waiter *waiter = HEAP_NEW(heap, Waiter, 1);
    *waiter = (Waiter){.heap = heap,
                       .notifier = os_notifier_create(),
                       .folders.heap = heap,
                       .files.heap = heap,
                       .listed_folders.heap = heap};
    if (waiter->notifier) {
        heap_defer(heap, destroy_notifier, waiter->notifier);
    }
    return waiter;
}

static uint32_t watch_folder(Waiter *waiter, const char *path) {
    bool added = false;
    MapValue *number = map_insert(&waiter->folders, hash_text(path, 0), &added);
    if (added) {
        number->index = (uint32_t)os_notifier_add(waiter->notifier, path);
    }
    return (uint32_t)number->index;
}

// A file is watched through its folder, since an editor that writes and renames replaces the file.
static void watch_observed(void *context, const Observation *observation) {
    Waiter *waiter = context;
    const char *path = observation->path;
    if (observation->kind == OBSERVE_LISTING) {
        map_insert(&waiter->listed_folders, watch_folder(waiter, path), NULL);
    } else {
        uint32_t folder = watch_folder(waiter, file_beside(&waiter->scratch, path, "."));
        map_insert(&waiter->files, hash_text(file_base_name(path), folder), NULL);
    }
}

static void watch_inputs(Waiter *waiter, const InputCache *inputs) {
    map_clear(&waiter->folders);
    map_clear(&waiter->files);
    map_clear(&waiter->listed_folders);
    waiter->scratch = (Arena){.heap = heap_create(waiter->heap)};
    input_cache_visit(inputs, watch_observed, waiter);
    heap_destroy(waiter->scratch.heap);
}

static void take_event(void *context, int folder, const char *name, FolderEvent event) {
    Waiter *waiter = context;
    if (map_find(&waiter->files, hash_text(name, (uint32_t)folder))) {
        waiter->latest = event;
        waiter->file_was_saved |= event == FOLDER_EVENT_SAVED;
    } else if (waiter->latest == FOLDER_EVENT_NONE &&
               map_find(&waiter->listed_folders, (uint32_t)folder)) {
        waiter->latest = FOLDER_EVENT_SAVED; // worth a look, but most such files are no inputs
    }
}

// The latest event about any input, waiting at most `seconds` for one.
static FolderEvent await_event(Waiter *waiter, double seconds) {
    double deadline = os_seconds() + seconds;
    waiter->latest = FOLDER_EVENT_NONE;
    do {
        os_notifier_wait(waiter->notifier, seconds, take_event, waiter);
        seconds = deadline - os_seconds();
    } while (waiter->latest == FOLDER_EVENT_NONE && seconds > 0);
    return waiter->latest;
}

void waiter_wait(Waiter *waiter, Live *live, InputChange enough) {
    watch_inputs(waiter, live_inputs(live));
    waiter->file_was_saved = false;
    for (double patience = 0;;) { // at first none: something may have changed during the pass
        FolderEvent event = await_event(waiter, patience);
        double deadline = os_seconds() + SAVE_SECONDS;
        while (event == FOLDER_EVENT_SAVING && os_seconds() < deadline) {
            event = await_event(waiter, STEP_SECONDS);
        }
        double start = os_seconds();
        // A save that follows another closely may leave no mark on the file, so the event counts.
        if (live_poll(live) >= enough || (waiter->file_was_saved && enough <= INPUTS_SAVED_AGAIN)) {
            return;
        }
        double spent = os_seconds() - start;
        patience = MAX(LOOK_EVERY_SECONDS, spent / MOST_TIME_LOOKING);
    }
}
