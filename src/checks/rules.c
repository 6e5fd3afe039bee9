// Reporting the entities that a scene's rules match.
#include <inttypes.h>

#include "bakers/recorder.h"
#include "checks/checks.h"
#include "passes/entity_scope.h"
#include "json/expect.h"
#include "json/print.h"

// A match of a rule that has a "count" or a "unique", which can be judged only once all are known.
typedef struct RuleMatch {
    uint32_t entity;
    const Str *value; // stands for the value of "unique"
} RuleMatch;

typedef ARRAY(RuleMatch) RuleMatches;

typedef struct RuleRun {
    const Checks *checks;
    const BakeResult *result;
    Heap *scratch;
    EntityScopes *scopes;
    RuleMatches *matches; // by rule, and then by page
} RuleRun;

// Null after a diagnostic.
static const char *make_message(const CheckRule *rule, const ScriptScope *scope) {
    Worker *worker = scope->worker;
    Value made = {0};
    if (rule->computed_message &&
        !expression_evaluate(rule->computed_message, scope, (ValueType){0}, worker->arena, &made)) {
        return NULL;
    }
    if (value_is_number(&made)) {
        Text text = {.heap = worker->arena->heap};
        json_value(&text, &made);
        return text_keep(&text, worker->arena);
    }
    const Str *text = NULL;
    return made.kind == VALUE_NULL                                   ? rule->message
           : expect_string(&made, "a message", &text, worker->diags) ? text->text
                                                                     : NULL;
}

// The finding is about the scope's `self`, or about the rule itself if that is NONE.
static void report(const RuleRun *run, const CheckRule *rule, const ScriptScope *scope,
                   const char *detail) {
    Diags *diags = scope->worker->diags;
    const char *message = make_message(rule, scope);
    if (!message) {
        return;
    }
    Diag *diag =
        scope->self == NONE
            ? diag_add(diags, CODE_RULE, rule->place, "%s%s", message, detail)
            : result_report(run->result, diags, CODE_RULE, scope->self, "%s%s", message, detail);
    diag->own_code = rule->code->text;
    diag->severity = rule->severity;
    diag->related = scope->self == NONE ? diag->related : rule->place;
}

// Null if the entity has no such value.
static const Str *unique_value(const CheckRule *rule, const ScriptScope *scope, Text *digest) {
    Value value;
    if (!expression_evaluate(rule->unique, scope, (ValueType){0}, scope->worker->arena, &value) ||
        value.kind == VALUE_NULL) {
        return NULL;
    }
    digest->length = 0;
    values_add_digest(&value, 1, NULL, digest);
    return intern(scope->worker->interner, digest->data, digest->length);
}

static void check_rule_on_page(const RuleRun *run, size_t index, size_t page, ScriptScope *scope) {
    const CheckRule *rule = &run->checks->rules.items[index];
    const World *world = run->result->world;
    RuleMatches *matches = &run->matches[index * world->page_count + page];
    Text digest = {.heap = run->scratch};
    QueryCursor cursor;
    for (query_start(&cursor, &rule->query, world, page); query_next(&cursor, scope);) {
        if (rule->unique || rule->has_count) {
            RuleMatch match = {scope->self,
                               rule->unique ? unique_value(rule, scope, &digest) : NULL};
            array_push(run->scratch, matches, match);
        } else {
            report(run, rule, scope, "");
        }
    }
    text_free(&digest);
}

static void check_page(void *context, size_t page, Worker *worker) {
    const RuleRun *run = context;
    ScriptScope scope = entity_scope(run->scopes, worker, page);
    for (size_t i = 0; i < run->checks->rules.count; i++) {
        if (run->checks->rules.items[i].severity != SEVERITY_OFF) {
            check_rule_on_page(run, i, page, &scope);
        }
    }
}

// With too many matches, the finding is about the first one too many.
static void check_count(const RuleRun *run, const CheckRule *rule, const RuleMatches *pages,
                        ScriptScope *scope) {
    int64_t count = 0;
    scope->self = NONE;
    for (size_t page = 0; page < run->result->world->page_count; page++) {
        if (count <= rule->most && rule->most - count < (int64_t)pages[page].count) {
            scope->self = pages[page].items[rule->most - count].entity;
        }
        count += (int64_t)pages[page].count;
    }
    if (count < rule->least || count > rule->most) {
        report(run, rule, scope,
               arena_format(scope->worker->arena, " (found %" PRId64 ", expected %s%" PRId64 ")",
                            count,
                            rule->least == rule->most ? ""
                            : count < rule->least     ? "at least "
                                                      : "at most ",
                            count < rule->least ? rule->least : rule->most));
    }
}

static void check_unique(const RuleRun *run, const CheckRule *rule, const RuleMatches *pages,
                         ScriptScope *scope) {
    Arena *arena = scope->worker->arena;
    Map firsts = {.heap = run->scratch};
    for (size_t page = 0; page < run->result->world->page_count; page++) {
        for (size_t i = 0; i < pages[page].count; i++) {
            RuleMatch match = pages[page].items[i];
            uint32_t first = match.value ? map_index(&firsts, match.value->id) : NONE;
            if (first != NONE) {
                scope->self = match.entity;
                report(run, rule, scope,
                       arena_format(arena, " (the first is %s)",
                                    result_path(run->result, first, arena)));
            } else if (match.value) {
                map_insert(&firsts, match.value->id, NULL)->index = match.entity;
            }
        }
    }
    map_clear(&firsts);
}

void rules_run(const Checks *checks, const BakeResult *result, const Sources *sources,
               const Workers *workers) {
    size_t page_count = result->world->page_count;
    size_t faults_before = workers->diags->list.count;
    RuleRun run = {.checks = checks, .result = result, .scratch = heap_create(workers->heap)};
    run.scopes = entity_scopes_create(result, sources, pool_size(workers->pool), run.scratch);
    run.matches = HEAP_NEW(run.scratch, RuleMatches, checks->rules.count * page_count);
    workers_run(workers, page_count, check_page, &run);
    // An expression that has failed leaves a count that means nothing.
    bool has_failed = diags_reach(workers->diags, faults_before, KIND_FATAL);
    Worker main_worker = workers_main(workers);
    ScriptScope scope = entity_scope(run.scopes, &main_worker, page_count);
    for (size_t i = 0; i < checks->rules.count; i++) {
        const CheckRule *rule = &checks->rules.items[i];
        if (rule->unique) {
            check_unique(&run, rule, &run.matches[i * page_count], &scope);
        } else if (rule->has_count && rule->severity != SEVERITY_OFF && !has_failed) {
            check_count(&run, rule, &run.matches[i * page_count], &scope);
        }
    }
    heap_destroy(run.scratch);
}
