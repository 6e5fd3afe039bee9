// bake watch SCENE -o BLOB
#include "blob/format.h"
#include "cli/cli.h"
#include "watch/changes.h"
#include "watch/wait.h"
#include "json/print.h"
#include "json/tree.h"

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
typedef struct PassSummary {
    LivePass pass;
    double seconds;
    bool compared; // with an earlier blob
    Changes changes;
    Text lines;
} PassSummary;

static void add_count(Text *text, uint32_t count, const char *what, const char **separator) {
    if (count) {
        text_format(text, "%s%u %s", *separator, count, what);
        *separator = ", ";
    }
}

static void add_as_text(const Watch *watch, const PassSummary *summary, Text *text) {
    const LivePass *pass = &summary->pass;
    Changes changes = summary->changes;
    text_printable(text, watch->files.blob, strlen(watch->files.blob));
    if (pass->status != STATUS_DONE) {
        text_put(text, ": left as it was; still watching\n");
        return;
    }
    uint32_t entities = pass->job->blob.view.header->entity_count;
    text_format(text, ": %u entit%s in ", entities, entities == 1 ? "y" : "ies");
    json_fixed(text, summary->seconds * 1000, 1);
    text_format(text, " ms; reused %u of %u file%s and %u of %u baked object%s\n",
                pass->files - pass->files_read, pass->files, plural(pass->files),
                pass->objects - pass->objects_baked, pass->objects, plural(pass->objects));
    text_add(text, summary->lines.data, summary->lines.length);
    uint64_t total = (uint64_t)changes.added + changes.removed + changes.changed;
    if (summary->compared && total == 0) {
        text_put(text, "  no entity changed\n");
    } else if (total > MOST_DIFF_LINES) {
        const char *separator = "  ... in all ";
        add_count(text, changes.added, "added", &separator);
        add_count(text, changes.removed, "removed", &separator);
        add_count(text, changes.changed, "changed", &separator);
        text_char(text, '\n');
    }
}

static void add_as_json(const PassSummary *summary, Text *text) {
    const LivePass *pass = &summary->pass;
    cJSON *line = json_document(text->heap);
    json_add_bool(line, "written", pass->status == STATUS_DONE);
    json_add_fixed(text->heap, line, "seconds", summary->seconds, 6);
    json_add_integer(line, "files", pass->files);
    json_add_integer(line, "filesRead", pass->files_read);
    json_add_integer(line, "objects", pass->objects);
    json_add_integer(line, "objectsBaked", pass->objects_baked);
    json_add_integer(line, "added", summary->changes.added);
    json_add_integer(line, "removed", summary->changes.removed);
    json_add_integer(line, "changed", summary->changes.changed);
    json_print(text, line, JSON_ONE_LINE);
}

static void compare_with_last(Watch *watch, PassSummary *summary) {
    const Blob *blob = &summary->pass.job->blob;
    summary->compared = watch->last_good.length > 0;
    if (summary->compared) {
        bake_blob old;
        blob_adopt(&old, watch->last_good.data);
        summary->changes = changes_list(&old, &blob->view, MOST_DIFF_LINES, &summary->lines);
    }
    watch->last_good.length = 0;
    text_add(&watch->last_good, blob->data, blob->size);
}

// False if nobody reads standard output any more.
static bool print_summary(Watch *watch, PassSummary *summary) {
    Text text = {.heap = summary->lines.heap};
    if (summary->pass.status == STATUS_DONE) {
        compare_with_last(watch, summary);
    }
    if (watch->cli->format == AS_JSON) {
        add_as_json(summary, &text);
    } else {
        add_as_text(watch, summary, &text);
    }
    return text_flush(&text, console_sink());
}

static Status check_usage(Cli *cli, JobFiles files) {
    if (!files.blob) {
        return usage_error(cli, "watch needs -o BLOB");
    }
    bool streams = output_is_stream(cli->heap, files.blob) ||
                   (files.report && output_is_stream(cli->heap, files.report)) ||
                   output_is_stream(cli->heap, cli->operands.items[0]);
    for (size_t i = 0; i < cli->job.with.count; i++) {
        streams |= output_is_stream(cli->heap, cli->job.with.items[i]);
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
        double start = os_seconds();
        LivePass pass = live_bake(live);
        bool write_failed = false;
        if (pass.status == STATUS_DONE) {
            pass.status = job_write(pass.job, watch.files, guarded_outputs(pass.job->heap));
            write_failed = pass.status != STATUS_DONE;
        }
        PassSummary summary = {
            .pass = pass, .seconds = os_seconds() - start, .lines.heap = pass.job->heap};
        console_diagnostics(cli, pass.job);
        // No edit to the scene will mend a mistyped command.
        if (first && pass.status > STATUS_CONTENT) {
            return pass.status;
        }
        if ((!cli->quiet || cli->format == AS_JSON) && !print_summary(&watch, &summary)) {
            return STATUS_SYSTEM;
        }
        live_end_pass(live);
        // The cause of a failed write is not in the inputs, so any save is a reason to try again.
        waiter_wait(waiter, live, write_failed ? INPUTS_SAVED_AGAIN : INPUTS_CHANGED);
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
