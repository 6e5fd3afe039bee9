// bake diff
#include <stdio.h>

#include "cli/cli.h"
#include "review/project_diff/project_diff.h"
#include "review/versions/driver.h"

enum { REV, BAKED, TOLERANCE, ALL, GIT };
enum { TEXT, JSON, MARKDOWN };

// What git passes to a diff driver: NAME OLD ID MODE NEW ID MODE, then NEW_NAME and a header if the
// file was renamed. For a file that is not merged it passes only NAME.
enum { GIT_NAME = 0, GIT_OLD = 1, GIT_NEW = 4, GIT_NEW_NAME = 7, GIT_COUNT = 7, GIT_MOST = 9 };

static DiffStyle style_of(const Cli *cli) {
    return (DiffStyle){.markdown = cli->format == MARKDOWN, .all = cli->given[ALL]};
}

// ---- Two files

typedef struct DiffInput {
    DriverFile file;
    Job *job;
    const Snapshot *snapshot;
} DiffInput;

static void load(void *inputs, size_t side, unsigned thread) {
    DiffInput *input = (DiffInput *)inputs + side;
    (void)thread;
    input->snapshot = snapshot_load(input->job, input->file.path, input->file.name);
}

static bool has_used_working_tree(const DiffInput *input, Heap *heap) {
    return input->file.reads_working_tree && input_files_used(&input->job->input, heap).count > 1;
}

static Status compare_files(Cli *cli, const DriverFile files[2], DiffOptions options) {
    DiffInput inputs[2];
    for (Side side = OLD; side <= NEW; side++) {
        JobOptions job = snapshot_job_options(cli->job, options.baked_only);
        job.files = files[side].files;
        inputs[side] = (DiffInput){.file = files[side], .job = job_create(cli->heap, &job)};
    }
    console_progress("reading");
    pool_run(pool_create(cli->heap, cli->job.threads), 2, load, inputs);
    for (Side side = OLD; side <= NEW; side++) {
        if (!inputs[side].snapshot) {
            console_diagnostics(cli, inputs[side].job);
        }
    }
    if (!inputs[OLD].snapshot || !inputs[NEW].snapshot) {
        return STATUS_SYSTEM;
    }
    console_progress("comparing");
    Diff diff = diff_snapshots(inputs[OLD].snapshot, inputs[NEW].snapshot, options, &cli->arena);
    if (has_used_working_tree(&inputs[OLD], cli->heap) ||
        has_used_working_tree(&inputs[NEW], cli->heap)) {
        array_push(cli->heap, &diff.notes,
                   "Prefabs and includes came from the working tree, since no revision was found "
                   "that has this file");
    }
    if (cli->format == JSON) {
        diff_write_json(&diff, cli->heap, console_sink());
    } else {
        diff_write_text(&diff, style_of(cli), cli->heap, console_sink());
    }
    return diff.causes.count ? STATUS_CONTENT : STATUS_DONE;
}

// ---- A diff driver for git

static bool is_git_mode(const char *word) {
    return strcmp(word, ".") == 0 || (strlen(word) == 6 && strspn(word, "01234567") == 6);
}

// Git puts its operands last, with no "--" before them, and a file's name may start with a dash.
static int count_git_operands(int argument_count, char **arguments) {
    int option = 1;
    while (option < argument_count && strcmp(arguments[option], "--git") != 0) {
        option++;
    }
    for (int count = GIT_COUNT; count <= GIT_MOST && option < argument_count - count; count++) {
        char **words = arguments + argument_count - count;
        if (is_git_mode(words[GIT_OLD + 2]) && is_git_mode(words[GIT_NEW + 2])) {
            return count;
        }
    }
    // Git sets this for a driver, which then has a name even if it has nothing else.
    return option < argument_count - 1 && getenv("GIT_DIFF_PATH_COUNTER");
}

// Git gives up on all the remaining files if a driver does not exit with 0.
static Status drive_for_git(Cli *cli, DiffOptions options) {
    const char *const *words = cli->operands.items;
    size_t count = cli->operands.count;
    if (count != 1 && (count < GIT_COUNT || count > GIT_MOST)) {
        return usage_error(cli, "--git takes the operands that git gives to a diff driver");
    }
    const char *new_name = words[count > GIT_COUNT ? GIT_NEW_NAME : GIT_NAME];
    Text title = {.heap = cli->heap};
    if (cli->format != JSON) {
        diff_write_title(new_name, cli->format == MARKDOWN, &title);
        text_put(&title, count == 1 ? "Not merged\n" : "");
        console_print(&title);
    }
    if (count > 1) {
        DriverFile files[] = {
            {.path = words[GIT_OLD], .id = words[GIT_OLD + 1], .name = words[GIT_NAME]},
            {.path = words[GIT_NEW], .id = words[GIT_NEW + 1], .name = new_name}};
        for (Side side = OLD; side <= NEW; side++) { // so that "-" is a file
            files[side].path = file_beside(&cli->arena, "", files[side].path);
        }
        driver_find_revisions(files, job_create(cli->heap, &cli->job));
        compare_files(cli, files, options);
    }
    return STATUS_DONE;
}

// ---- Many scenes

static void show_progress(size_t done, size_t count) {
    char line[64];
    snprintf(line, sizeof line, "comparing: %zu of %zu scenes", done, count);
    console_progress(line);
}

static Status compare_versions(Cli *cli, Job *own, DiffOptions options) {
    const char *range = cli->given[REV];
    Versions versions;
    ProjectDiffOptions run = {options, range ? cli->operands : (Paths){0}, show_progress};
    ProjectDiff diff;
    if (!range) {
        versions = versions_of_folders(cli->operands.items, &cli->job, own->diags.arena);
    }
    if ((range &&
         !versions_of_revisions(range, &cli->job, own->diags.arena, &own->diags, &versions)) ||
        !project_diff_run(&versions, &run, own, &diff)) {
        console_diagnostics(cli, own);
        return STATUS_SYSTEM;
    }
    if (cli->format == JSON) {
        project_diff_write_json(&diff, cli->heap, console_sink());
    } else {
        project_diff_write_text(&diff, style_of(cli), cli->heap, console_sink());
    }
    return diff.counts[SCENE_FAILED] ? STATUS_SYSTEM
           : diff.scenes.count       ? STATUS_CONTENT
                                     : STATUS_DONE;
}

// ---- The command

static bool read_tolerance(const char *text, double *tolerance) {
    char *end = NULL;
    *tolerance = strtod(text, &end);
    return end > text && !*end && isfinite(*tolerance) && *tolerance >= 0;
}

static Status compare_operands(Cli *cli, Job *own, DiffOptions options) {
    const char *const *paths = cli->operands.items;
    if (cli->operands.count != 2) {
        return usage_error(cli, "diff takes two files or two folders, OLD and NEW, or else --rev");
    }
    if (is_dash(paths[OLD]) && is_dash(paths[NEW])) {
        return usage_error(cli, "only one of the two can be standard input");
    }
    bool are_folders = true;
    for (Side side = OLD; side <= NEW; side++) {
        are_folders &=
            !is_dash(paths[side]) && input_status(&own->input, paths[side]).kind == FILE_FOLDER;
    }
    return are_folders
               ? compare_versions(cli, own, options)
               : compare_files(cli, (DriverFile[]){{.path = paths[OLD]}, {.path = paths[NEW]}},
                               options);
}

static Status run(Cli *cli) {
    DiffOptions options = {.baked_only = cli->given[BAKED]};
    cli->quiet = true; // warnings are for `bake check`
    if (cli->given[TOLERANCE] && !read_tolerance(cli->given[TOLERANCE], &options.tolerance)) {
        return usage_error(cli, "--tolerance takes a number that is not negative, not \"%s\"",
                           cli->given[TOLERANCE]);
    }
    if (cli->given[GIT]) {
        return cli->given[REV] ? usage_error(cli, "--git and --rev cannot go together")
                               : drive_for_git(cli, options);
    }
    Job *own = job_create(cli->heap, &(JobOptions){.threads = cli->job.threads});
    return cli->given[REV] ? compare_versions(cli, own, options)
                           : compare_operands(cli, own, options);
}

const Command diff_command = {
    .name = "diff",
    .synopsis = "OLD NEW | --rev RANGE [PATH...]",
    .summary = "tell what changed between two scenes, folders or revisions, and why",
    .most_operands = SIZE_MAX,
    .options = {[REV] = {"rev", "RANGE", "compare git revisions: A, A..B or A...B", 0},
                [BAKED] = {"baked", NULL, "leave out changes that do not reach the blob", 0},
                [TOLERANCE] = {"tolerance", "X", "ignore moves and fractions up to X (default: 0)",
                               0},
                [ALL] = {"all", NULL, "list every change and every object", 0},
                [GIT] = {"git", NULL, "act as a diff driver for git", 0}},
    .formats =
        (const char *const[]){[TEXT] = "text", [JSON] = "json", [MARKDOWN] = "markdown", NULL},
    .bakes = true,
    .count_literal_operands = count_git_operands,
    .run = run,
};
