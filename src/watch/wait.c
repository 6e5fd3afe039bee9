// Events only say when to look. What has changed is always decided from the files themselves, which
// are also looked at by the clock: links, new folders and network disks bring no event.
#include "watch/wait.h"

#include <poll.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"

#define LOOK_EVERY_SECONDS 0.25
// A save that is under way gets this long for each of its steps, and for all of them.
#define STEP_SECONDS 0.1
#define SAVE_SECONDS 2.0

#define SAVE_ENDS (IN_CLOSE_WRITE | IN_MOVED_TO)
#define SAVE_STEPS (IN_CREATE | IN_MODIFY | IN_DELETE | IN_MOVED_FROM)

struct Waiter {
    Heap *heap;
    int events; // negative if the system has none to spare, which poll passes over
    Map names;  // from a watch and a name in its folder
};

typedef enum News { NEWS_NONE, NEWS_SAVING, NEWS_SAVED } News;

static void close_events(void *waiter) {
    close(((Waiter *)waiter)->events);
}

Waiter *waiter_create(Heap *heap) {
    Waiter *waiter = HEAP_NEW(heap, Waiter, 1);
    *waiter = (Waiter){heap, inotify_init1(IN_NONBLOCK | IN_CLOEXEC), {.heap = heap}};
    if (waiter->events >= 0) {
        heap_defer(heap, close_events, waiter);
    }
    return waiter;
}

static uint64_t name_key(int watch, const char *name) {
    return hash_text(name, (uint64_t)watch);
}

// Folders are watched, since an editor that writes and renames replaces the file.
static void watch_folders(Waiter *waiter, const Inputs *inputs) {
    Arena arena = {.heap = heap_create(waiter->heap)};
    map_clear(&waiter->names);
    for (size_t i = 0; i < inputs->all.count; i++) {
        const Input *input = inputs->all.items[i];
        if (input->used_in == inputs->pass) {
            int watch = inotify_add_watch(waiter->events, file_beside(&arena, input->path, "."),
                                          SAVE_ENDS | SAVE_STEPS);
            map_insert(&waiter->names, name_key(watch, file_base_name(input->path)), NULL);
        }
    }
    heap_destroy(arena.heap);
}

// The latest about any input.
static News read_news(const Waiter *waiter) {
    alignas(struct inotify_event) char buffer[4096];
    News news = NEWS_NONE;
    for (ssize_t size; (size = read(waiter->events, buffer, sizeof buffer)) > 0;) {
        for (size_t at = 0; at < (size_t)size;) {
            const struct inotify_event *event = (const void *)(buffer + at);
            if (event->len && map_find(&waiter->names, name_key(event->wd, event->name))) {
                news = event->mask & SAVE_ENDS ? NEWS_SAVED : NEWS_SAVING;
            }
            at += sizeof *event + event->len;
        }
    }
    return news;
}

static News await_news(const Waiter *waiter, double seconds) {
    double deadline = clock_seconds() + seconds;
    News news = read_news(waiter);
    for (double left; news == NEWS_NONE && (left = deadline - clock_seconds()) > 0;) {
        poll(&(struct pollfd){waiter->events, POLLIN, 0}, 1, (int)(left * 1000) + 1);
        news = read_news(waiter);
    }
    return news;
}

void waiter_wait(Waiter *waiter, Live *live) {
    watch_folders(waiter, live_inputs(live));
    double patience = 0; // something may have changed during the pass
    do {
        News news = await_news(waiter, patience);
        double deadline = clock_seconds() + SAVE_SECONDS;
        while (news == NEWS_SAVING && clock_seconds() < deadline) {
            news = await_news(waiter, STEP_SECONDS);
        }
        patience = LOOK_EVERY_SECONDS;
    } while (!live_poll(live));
}
