// What src/os/windows/ promises and no command shows: `bake watch` would get by on its clock, and
// git's words seldom need quoting. Run it in an empty folder. It prints the first check that fails.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

typedef struct Awaited {
    int folder;
    const char *name;
    FolderEvent event;
    bool has_come;
} Awaited;

static const char *const awkward_words[] = {"os_checks",    "",     "two words", "\"", "a\\\\\"b",
                                            "C:\\folder\\", "\\\\", "船 🏠",      "*",  NULL};

static void fail(int line, const char *condition) {
    printf("line %d: %s\n", line, condition);
    exit(1);
}

static void take_event(void *context, int folder, const char *name, FolderEvent event) {
    Awaited *awaited = context;
    awaited->has_come |=
        folder == awaited->folder && event == awaited->event && strcmp(name, awaited->name) == 0;
}

static bool comes(OsNotifier *notifier, Awaited awaited) {
    for (int second = 0; second < 100 && !awaited.has_come; second++) {
        os_notifier_wait(notifier, 1, take_event, &awaited);
    }
    return awaited.has_come;
}

static void check_events(void) {
    OsFile file = OS_NO_FILE;
    OsNotifier *notifier = os_notifier_create();
    CHECK(os_make_folder("art") == 0);
    int here = os_notifier_add(notifier, ".");
    int art = os_notifier_add(notifier, "art");
    CHECK(here >= 0 && art >= 0 && here != art);
    CHECK(os_notifier_add(notifier, "./art/.") == art);
    CHECK(os_notifier_add(notifier, "absent") < 0);
    CHECK(os_create_new("art/船", "", &file) == 0);
    CHECK(comes(notifier, (Awaited){art, "船", FOLDER_EVENT_SAVING, false}));
    CHECK(os_write(file, "a", 1, &(size_t){0}) == 0 && os_close(file) == 0);
    CHECK(comes(notifier, (Awaited){art, "船", FOLDER_EVENT_SAVED, false}));
    CHECK(os_rename("art/船", "art/ship") == 0);
    CHECK(comes(notifier, (Awaited){art, "ship", FOLDER_EVENT_SAVED, false}));
    os_notifier_destroy(notifier);
}

static void check_writers(void) {
    OsFile writer = OS_NO_FILE;
    OsFile reader = OS_NO_FILE;
    CHECK(os_create_new("saving", "", &writer) == 0 && os_open_to_read("saving", &reader) == 0);
    CHECK(os_has_writer(reader));
    os_close(writer);
    CHECK(!os_has_writer(reader));
    CHECK(os_create_new("other", "", &writer) == 0 && os_close(writer) == 0);
    CHECK(os_rename("other", "saving") == EBUSY);
    os_close(reader);
    CHECK(os_rename("other", "saving") == 0);
}

static void check_child(void) {
    OsProcess child;
    char log[64];
    CHECK(os_process_start(awkward_words, &child) == 0);
    CHECK(os_process_finish(&child, log, sizeof log) == 7);
    CHECK(strcmp(log, "all arrived") == 0);
    // "saving.exe" is in the current folder, which is not searched.
    CHECK(os_rename("saving", "saving.exe") == 0);
    CHECK(os_process_start((const char *[]){"saving", NULL}, &child) == ENOENT);
}

static int run_as_child(int count, char **arguments) {
    int same = 1;
    while (same < count && awkward_words[same] &&
           strcmp(arguments[same], awkward_words[same]) == 0) {
        same++;
    }
    fputs(same == count && !awkward_words[same] ? "all arrived" : "some were lost", stderr);
    return 7;
}

int main(int count, char **arguments) {
    arguments = os_utf8_arguments(&count, arguments);
    if (count > 1) {
        return run_as_child(count, arguments);
    }
    check_events();
    check_writers();
    check_child();
    return 0;
}
