// Reading "checks" from the files of a scene.
#include "base/hash.h"
#include "checks/checks.h"
#include "diag/suggest.h"
#include "json/expect.h"

static bool read_severity(const Value *value, Severity *severity, Diags *diags) {
    uint32_t found = 0;
    bool fine = expect_keyword(value, "a severity", severity_names, &found, diags);
    *severity = fine ? (Severity)found : *severity;
    return fine;
}

// A number, or {"min": 1, "max": 4} with one key or both.
static void read_count(CheckRule *rule, const Value *count, Diags *diags) {
    enum { LEAST, MOST, KEY_COUNT };
    const Value *found[KEY_COUNT] = {count, count};
    if (value_is(count, VALUE_OBJECT)) {
        expect_keys(count, "\"count\"", (const char *const[]){"min", "max", NULL}, found, diags);
        if (!found[LEAST] && !found[MOST]) {
            diag_add(diags, CODE_MISSING_KEY, count->place, "\"count\" needs \"min\" or \"max\"");
        }
    }
    rule->has_count = count != NULL;
    rule->most = INT64_MAX;
    if (!found[LEAST] ||
        expect_integer(found[LEAST], "a count", 0, INT64_MAX, &rule->least, diags)) {
        expect_integer(found[MOST], "a count", rule->least, INT64_MAX, &rule->most, diags);
    }
}

static void read_rule(Checks *checks, const Value *definition, Map *by_code, const Schema *schema,
                      Scripts *scripts, Worker *worker) {
    enum { NAME, SEVERITY, MESSAGE, QUERY, COUNT, UNIQUE, KEY_COUNT };
    static const char *const keys[] = {"name",  "severity", "message", "query",
                                       "count", "unique",   NULL};
    Diags *diags = worker->diags;
    size_t faults_before = diags->list.count;
    const Value *found[KEY_COUNT];
    const Str *name = NULL;
    const Str *message = NULL;
    if (!expect_keys(definition, "a rule", keys, found, diags) ||
        !expect_present(found[NAME], definition, "a rule", "name", diags) ||
        !expect_string(found[NAME], "name", &name, diags)) {
        return;
    }
    CheckRule rule = {.code =
                          intern_text(worker->interner,
                                      arena_format(worker->arena, RULE_PREFIX "%s", name->text)),
                      .place = found[NAME]->place,
                      .severity = SEVERITY_ERROR,
                      .query = query_read(schema, scripts, found[QUERY], worker)};
    read_severity(found[SEVERITY], &rule.severity, diags);
    read_count(&rule, found[COUNT], diags);
    rule.unique = expression_read(scripts, found[UNIQUE], "\"unique\"", OUTSIDE_BAKERS, worker);
    if (found[COUNT] && found[UNIQUE]) {
        diag_add(diags, CODE_DUPLICATE_KEY, value_key_place(found[UNIQUE]),
                 "a rule cannot have both \"count\" and \"unique\"")
            ->hint = "make two rules of it";
    }
    if (value_is(found[MESSAGE], VALUE_OBJECT)) {
        rule.computed_message =
            expression_read_object(scripts, found[MESSAGE], OUTSIDE_BAKERS, worker);
    } else {
        expect_string(found[MESSAGE], "message", &message, diags);
    }
    const char *fault = rule.has_count ? "the wrong number of entities match"
                        : rule.unique  ? "the entity repeats a value of"
                                       : "the entity matches";
    rule.message =
        message ? message->text : arena_format(worker->arena, "%s the rule %s", fault, BRIEF(name));
    uint32_t earlier = map_index(by_code, rule.code->id);
    if (earlier < checks->rules.count) {
        diag_add(diags, CODE_DUPLICATE_DEFINITION, rule.place, "the rule \"%s\" is defined twice",
                 BRIEF(name))
            ->related = checks->rules.items[earlier].place;
        diag_hint(diags, "rename or remove one");
        return;
    }
    rule.severity = diags->list.count > faults_before ? SEVERITY_OFF : rule.severity;
    map_insert(by_code, rule.code->id, NULL)->index = checks->rules.count;
    array_push(worker->arena->heap, &checks->rules, rule);
}

static void report_unknown_code(const Checks *checks, const Value *member, Diags *diags) {
    diag_add(diags, CODE_UNKNOWN_NAME, value_key_place(member), "unknown diagnostic code \"%s\"",
             BRIEF(member->key))
        ->hint = "`bake help codes` lists them";
    Suggestion suggestion = {.wanted = member->key->text};
    suggest_offer_codes(&suggestion);
    for (size_t i = 0; suggest_affordable(diags) && i < checks->rules.count; i++) {
        suggest_offer(&suggestion, checks->rules.items[i].code->text);
    }
    suggest_hint(&suggestion, diags);
}

static void read_severities(Checks *checks, const Value *severities, const Map *rules,
                            Diags *diags) {
    for (uint32_t i = 0; i < severities->count; i++) {
        const Value *member = &severities->items[i];
        uint32_t rule = map_index(rules, member->key->id);
        Code code = code_find(member->key->text);
        Severity severity = SEVERITY_ERROR;
        if (key_is_ignored(member->key->text, member->key->length) || member->kind == VALUE_NULL ||
            !read_severity(member, &severity, diags)) {
            continue;
        }
        if (rule < checks->rules.count) {
            checks->rules.items[rule].severity = severity;
            checks->rules.items[rule].overridden = true;
        } else if (code_has_prefix(member->key->text, PLUGIN_PREFIX)) { // a plugin declares none
            map_insert(&checks->plugin_severities, hash_text(member->key->text, 0), NULL)->index =
                severity;
        } else if (code == CODE_COUNT) {
            report_unknown_code(checks, member, diags);
        } else if (code_info(code)->kind >= KIND_FATAL && severity != SEVERITY_ERROR) {
            diag_add(diags, CODE_FIXED_SEVERITY, member->place, "%s cannot be lowered",
                     member->key->text)
                ->hint = "no correct blob can be made while it holds";
        } else {
            checks->overridden[code] = true;
            checks->severities[code] = severity;
        }
    }
}

static void read_budgets(Checks *checks, const Value *budgets, Diags *diags) {
    static const char *const keys[] = {"entities",        "moving",       "depth", "bytes",
                                       "sectionEntities", "sectionBytes", NULL};
    static_assert(COUNT_OF(keys) == BUDGET_COUNT + 1, "there is a key for each BudgetKind");
    const Value *found[BUDGET_COUNT];
    expect_keys(budgets, "\"budgets\"", keys, found, diags);
    for (size_t i = 0; i < BUDGET_COUNT; i++) {
        if (expect_integer(found[i], "a budget", 0, INT64_MAX, &checks->budgets[i].limit, diags)) {
            checks->budgets[i].place = found[i]->place;
        }
    }
}

Checks checks_read(const Library *library, const Schema *schema, Scripts *scripts, Worker *worker) {
    enum { SEVERITY, BUDGETS, RULES, POSE_TOLERANCE, KEY_COUNT };
    static const char *const keys[] = {"severity", "budgets", "rules", "poseTolerance", NULL};
    Diags *diags = worker->diags;
    Checks checks = {.plugin_severities.heap = worker->arena->heap,
                     .pose_tolerance = DEFAULT_POSE_TOLERANCE};
    Map rules = {.heap = worker->arena->heap};
    ARRAY(const Value *) severities = {0};
    for (size_t i = 0; i < library->documents.count; i++) {
        const Value *found[KEY_COUNT];
        expect_keys(library->documents.items[i]->checks, "\"checks\"", keys, found, diags);
        read_budgets(&checks, found[BUDGETS], diags);
        if (expect_number(found[POSE_TOLERANCE], "poseTolerance", &checks.pose_tolerance, diags) &&
            checks.pose_tolerance < 0) {
            diag_add(diags, CODE_OUT_OF_RANGE, found[POSE_TOLERANCE]->place,
                     "poseTolerance is negative")
                ->hint = "it is a distance in metres";
        }
        bool has_rules = expect_array(found[RULES], "\"rules\"", diags);
        for (uint32_t j = 0; has_rules && j < found[RULES]->count; j++) {
            read_rule(&checks, &found[RULES]->items[j], &rules, schema, scripts, worker);
        }
        if (expect_object(found[SEVERITY], "\"severity\"", diags)) {
            array_push(rules.heap, &severities, found[SEVERITY]);
        }
    }
    // Severities are read last, since they may name the rules of any file.
    for (size_t i = 0; i < severities.count; i++) {
        read_severities(&checks, severities.items[i], &rules, diags);
    }
    // The severity of "rule" goes to each rule that has no entry of its own.
    for (size_t i = 0; checks.overridden[CODE_RULE] && i < checks.rules.count; i++) {
        CheckRule *rule = &checks.rules.items[i];
        rule->severity = rule->overridden ? rule->severity : checks.severities[CODE_RULE];
    }
    checks.overridden[CODE_RULE] = false;
    return checks;
}
