// bake inspect
#include "cli/cli.h"
#include "diag/suggest.h"
#include "inspect/dump.h"

enum { ASSETS };
enum { TEXT, JSON };
enum { MOST_CONSIDERED = 100000 };

// A path, an id, or a key as a blob with no names shows it.
static bake_entity find_entity(const bake_blob *blob, const char *name) {
    bake_entity entity = bake_blob_find(blob, name);
    return entity == BAKE_NONE ? blob_find_spelled_key(blob, name) : entity;
}

static void report_absent(Job *job, const Source *source, const bake_blob *blob, const char *name) {
    diag_add(&job->diags, CODE_UNKNOWN_REFERENCE, source_whole(source),
             "the blob has no entity \"%s\"", name)
        ->hint = "if it was stripped, `bake explain` says why";
    Suggestion suggestion = {.wanted = name};
    Text path = {.heap = job->heap};
    for (bake_entity entity = 0;
         blob->names && entity < MIN(blob->header->entity_count, MOST_CONSIDERED); entity++) {
        path.length = 0;
        blob_add_name(blob, entity, &path);
        const char *whole = text_string(&path);
        if (suggest_offer(&suggestion, whole) ||
            suggest_offer(&suggestion, file_base_name(whole))) {
            diag_hint(&job->diags, "did you mean \"%s\"?", whole);
        }
    }
}

static Status run(Cli *cli) {
    const char *name = cli->operands.count > 1 ? cli->operands.items[1] : NULL;
    if (name && cli->given[ASSETS]) {
        return usage_error(cli, "--assets is for a whole blob, and takes no ENTITY");
    }
    Job *job = job_create(cli->heap, &cli->job);
    const Source *source = job_read_blob_or_scene(job, cli->operands.items[0]);
    bake_blob blob;
    bool opened = source && job_open_blob(job, source, &blob);
    bake_entity entity = opened && name ? find_entity(&blob, name) : BAKE_NONE;
    if (opened && name && entity == BAKE_NONE) {
        report_absent(job, source, &blob, name);
    }
    console_diagnostics(cli, job);
    if (!opened || job_status(job) != STATUS_DONE) {
        return job_status(job);
    }
    Text text = {.heap = job->heap};
    if (cli->given[ASSETS]) {
        (cli->format == JSON ? dump_assets : describe_assets)(&blob, &text);
    } else if (cli->format == JSON) {
        dump_write(&blob, entity, job->heap, console_sink());
    } else if (name) {
        describe_entity(&blob, entity, &text);
    } else {
        describe_blob(&blob, &text);
    }
    if (!input_verify(&job->input, &job->diags)) {
        console_diagnostics(cli, job);
        return STATUS_SYSTEM;
    }
    console_print(&text);
    return STATUS_DONE;
}

const Command inspect_command = {
    .name = "inspect",
    .synopsis = "BLOB [ENTITY]",
    .summary = "verify a blob, and show its archetypes or one entity",
    .least_operands = 1,
    .most_operands = 2,
    .names_object = true,
    .options = {[ASSETS] = {"assets", NULL, "list the files that its asset fields name", 0}},
    .formats = (const char *const[]){[TEXT] = "text", [JSON] = "json", NULL},
    .run = run,
};
