// bake watch SCENE -o BLOB
#include "base/clock.h"
#include "blob/format.h"
#include "cli/cli.h"
#include "inspect/changes.h"
#include "watch/wait.h"
#include "json/print.h"

enum { OUTPUT, REPORT, STRIP_NAMES };
enum { AS_TEXT, AS_JSON };
enum { MOST_DIFF_LINES = 8 };

static const char *const formats[] = {"text", "json", NULL};

typedef struct Watch {
    Cli *cli;
    JobFiles files;
    Text last_good; // a copy of the blob
} Watch;

// What one pass did.
typedef struct News {
    LivePass pass;
    double seconds;
    bool compared; // with an earlier blob
    Changes changes;
    Text lines;
} News;

static void add_count(Text *text, uint32_t count, const char *what, const char **separator) {
    if (count) {
        text_format(text, "%s%u %s", *separator, count, what);
        *separator = ", ";
    }
}

static void add_as_text(const Watch *watch, const News *news, Text *text) {
    const LivePass *pass = &news->pass;
    Changes changes = news->changes;
    text_printable(text, watch->files.blob, strlen(watch->files.blob));
    if (pass->status != STATUS_DONE) {
        text_put(text, ": left as it was; still watching\n");
        return;
    }
    uint32_t entities = pass->job->blob.view.header->entity_count;
    text_format(text, ": %u entit%s in ", entities, entities == 1 ? "y" : "ies");
    json_fixed(text, news->seconds * 1000, 1);
    text_format(text, " ms; reused %u of %u file%s and %u of %u baked object%s\n",
                pass->files - pass->files_read, pass->files, plural(pass->files),
                pass->objects - pass->objects_baked, pass->objects, plural(pass->objects));
    text_add(text, news->lines.data, news->lines.length);
    uint64_t total = (uint64_t)changes.added + changes.removed + changes.changed;
    if (news->compared && total == 0) {
        text_put(text, "  no entity changed\n");
    } else if (total > MOST_DIFF_LINES) {
        const char *separator = "  ... in all ";
        add_count(text, changes.added, "added", &separator);
        add_count(text, changes.removed, "removed", &separator);
        add_count(text, changes.changed, "changed", &separator);
        text_char(text, '\n');
    }
}

static void add_as_json(const News *news, Text *text) {
    const LivePass *pass = &news->pass;
    text_format(text,
                "{\"written\": %s, \"seconds\": ", pass->status == STATUS_DONE ? "true" : "false");
    json_fixed(text, news->seconds, 6);
    text_format(text,
                ", \"files\": %u, \"filesRead\": %u, \"objects\": %u, \"objectsBaked\": %u, "
                "\"added\": %u, \"removed\": %u, \"changed\": %u}\n",
                pass->files, pass->files_read, pass->objects, pass->objects_baked,
                news->changes.added, news->changes.removed, news->changes.changed);
}

static void compare_with_last(Watch *watch, News *news) {
    const Blob *blob = &news->pass.job->blob;
    news->compared = watch->last_good.length > 0;
    if (news->compared) {
        bake_blob old;
        blob_adopt(&old, watch->last_good.data);
        news->changes = changes_list(&old, &blob->view, MOST_DIFF_LINES, &news->lines);
    }
    watch->last_good.length = 0;
    text_add(&watch->last_good, blob->data, blob->size);
}

// False if nobody reads standard output any more.
static bool tell(Watch *watch, News *news) {
    Text text = {.heap = news->lines.heap};
    if (news->pass.status == STATUS_DONE) {
        compare_with_last(watch, news);
    }
    if (watch->cli->format == AS_JSON) {
        add_as_json(news, &text);
    } else {
        add_as_text(watch, news, &text);
    }
    return text_flush(&text, console_sink());
}

static Status check_usage(Cli *cli, JobFiles files) {
    if (!files.blob) {
        return usage_error(cli, "watch needs -o BLOB");
    }
    bool streams = output_is_stream(files.blob) ||
                   (files.report && output_is_stream(files.report)) ||
                   output_is_stream(cli->operands.items[0]);
    for (size_t i = 0; i < cli->job.with.count; i++) {
        streams |= output_is_stream(cli->job.with.items[i]);
    }
    return streams ? usage_error(cli, "watch works on files, not on pipes or devices")
                   : STATUS_DONE;
}

static Status run(Cli *cli) {
    Watch watch = {cli, {cli->given[OUTPUT], cli->given[REPORT], NULL}, {.heap = cli->heap}};
    if (check_usage(cli, watch.files) != STATUS_DONE) {
        return STATUS_USAGE;
    }
    cli->job.strip_names = cli->given[STRIP_NAMES] != NULL;
    Live *live = live_create(cli->heap, cli->operands.items[0], &cli->job);
    Waiter *waiter = waiter_create(cli->heap);
    for (bool first = true;; first = false) {
        double start = clock_seconds();
        LivePass pass = live_bake(live);
        if (pass.status == STATUS_DONE) {
            pass.status = job_write(pass.job, watch.files, guarded_outputs(pass.job->heap));
        }
        News news = {
            .pass = pass, .seconds = clock_seconds() - start, .lines.heap = pass.job->heap};
        console_diagnostics(cli, pass.job);
        // No edit to the scene will mend a mistyped command.
        if (first && pass.status > STATUS_CONTENT) {
            return pass.status;
        }
        if ((!cli->quiet || cli->format == AS_JSON) && !tell(&watch, &news)) {
            return STATUS_SYSTEM;
        }
        live_rest(live);
        waiter_wait(waiter, live);
    }
}

const Command watch_command = {
    .name = "watch",
    .synopsis = "SCENE -o BLOB",
    .summary = "bake again whenever an input changes",
    .least_operands = 1,
    .most_operands = 1,
    .options = {[OUTPUT] = {"output", "BLOB", "where the blob goes", 'o'},
                [REPORT] = {"report", "FILE", "write the report too", 0},
                [STRIP_NAMES] = {"strip-names", NULL, "leave paths out of the blob; keys stay", 0}},
    .formats = formats,
    .bakes = true,
    .run = run,
};
