// `bake explain`: finds the object that the user names, and prints why it came out as it did.
#include "cli/cli.h"
#include "review/explain/render.h"
#include "review/explain/search.h"
#include "json/tree.h"

enum { TEXT, JSON };
enum { MOST_LISTED = 50 };

static void list_as_text(const World *world, Indices matches, Text *text) {
    Text path = {.heap = text->heap};
    text_format(text, "%zu objects match:\n", matches.count);
    for (size_t i = 0; i < MIN(matches.count, MOST_LISTED); i++) {
        path.length = 0;
        tree_add_path(&world->tree, matches.items[i], &path);
        text_format(text, "  %-13s", outcome_names[world->outcomes[matches.items[i]]]);
        text_printable(text, path.data, path.length);
        text_char(text, '\n');
    }
    if (matches.count > MOST_LISTED) {
        text_format(text, "  and %zu more; --format json lists all\n", matches.count - MOST_LISTED);
    }
}

static void list_as_json(const World *world, Indices matches, Text *text) {
    Text path = {.heap = text->heap};
    cJSON *root = json_document(text->heap);
    cJSON *list = json_add_array(root, "matches");
    for (size_t i = 0; i < matches.count; i++) {
        cJSON *entry = json_add_object(list, NULL);
        path.length = 0;
        tree_add_path(&world->tree, matches.items[i], &path);
        json_add_string(text->heap, entry, "path", text_string(&path));
        json_add_string(text->heap, entry, "outcome",
                        outcome_names[world->outcomes[matches.items[i]]]);
    }
    json_print(text, root, JSON_ONE_LINE);
}

// A target can change an outcome by way of other objects, so only a bake without it can tell.
static const char *find_untargeted_outcome(const Job *job, uint32_t entity) {
    const World *world = job->result.world;
    Job *plain = job->result.target ? job_bake_for_target(job, NULL) : NULL;
    if (!plain || !plain->has_world) {
        return NULL;
    }
    Text path = {.heap = plain->heap};
    tree_add_path(&world->tree, entity, &path);
    uint32_t same = search_exactly(&plain->result, text_string(&path),
                                   workers_main(&plain->workers).interner, plain->heap);
    Outcome outcome = same == NONE ? OUTCOME_STRIPPED : plain->result.world->outcomes[same];
    return outcome == world->outcomes[entity] ? NULL : outcome_names[outcome];
}

static void answer(const Cli *cli, Job *job, const char *name, Text *text) {
    const BakeResult *result = &job->result;
    Interner *interner = workers_main(&job->workers).interner;
    Indices matches = search_entities(result, name, interner, job->heap);
    if (matches.count == 0) {
        report_no_match(result, name, interner, &job->diags);
    } else if (matches.count > 1) {
        (cli->format == JSON ? list_as_json : list_as_text)(result->world, matches, text);
    } else {
        Explanation explanation = explain(explainer_create(result, job->heap), matches.items[0]);
        FinishedBake bake = {.result = result,
                             .blob = &job->blob,
                             .sources = &job->sources,
                             .untargeted_outcome = find_untargeted_outcome(job, matches.items[0])};
        (cli->format == JSON ? explanation_json : explanation_text)(&bake, &explanation, text);
    }
}

static Status run(Cli *cli) {
    cli->job.traced = true;
    // The object's own warnings are in the answer, and other objects' are beside the point.
    cli->quiet = true;
    Job *job = job_create(cli->heap, &cli->job);
    Text text = {.heap = job->heap};
    job_bake(job, cli->operands.items[0]);
    if (job->blob.data) {
        answer(cli, job, cli->operands.items[1], &text);
    }
    console_diagnostics(cli, job);
    console_print(&text);
    return job_status(job);
}

const Command explain_command = {
    .name = "explain",
    .synopsis = "SCENE OBJECT",
    .summary = "say what became of an object, why, and what would change that",
    .least_operands = 2,
    .most_operands = 2,
    .names_object = true,
    .formats = (const char *const[]){[TEXT] = "text", [JSON] = "json", NULL},
    .bakes = true,
    .run = run,
};
