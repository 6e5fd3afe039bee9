// The "checks" of a scene: severities, budgets and rules.
#ifndef BAKE_CHECKS_CHECKS_H
#define BAKE_CHECKS_CHECKS_H

#include "emit/blob.h"
#include "language/query.h"

typedef enum BudgetKind {
    BUDGET_ENTITIES,
    BUDGET_MOVING,
    BUDGET_DEPTH,
    BUDGET_BYTES,
    BUDGET_SECTION_ENTITIES,
    BUDGET_SECTION_BYTES,
    BUDGET_COUNT
} BudgetKind;

typedef struct Budget {
    int64_t limit;
    Place place; // nowhere if it is not set
} Budget;

typedef struct CheckRule {
    const Str *code; // "rule/NAME"
    Place place;
    Severity severity;
    bool overridden; // "severity" has an entry for "rule/NAME", which wins over one for "rule"
    const char *message;
    const Expression *computed_message; // may be null
    Query query;
    bool has_count;
    int64_t least, most;
    const Expression *unique; // may be null
} CheckRule;

typedef struct Checks {
    bool overridden[CODE_COUNT]; // whether the scene sets the code's entry in `severities`
    Severity severities[CODE_COUNT];
    Map plugin_severities; // by the hash of "plugin/NAME"
    Budget budgets[BUDGET_COUNT];
    ARRAY(CheckRule) rules;
    double pose_tolerance;
} Checks;

// Reads the checks of every file of the library. Where two set one thing, the later declaration
// wins.
Checks checks_read(const Library *library, const Schema *schema, Scripts *scripts, Worker *worker);
// Reports what the rules find among the entities in the blob.
void rules_run(const Checks *checks, const BakeResult *result, const Sources *sources,
               const Workers *workers);
// Reports the budgets that are exceeded.
void budgets_run(const Checks *checks, const BakeResult *result, const Blob *blob,
                 const Workers *workers);
// These two report what needs no rule: empty slots and bad colliders, and duplicate objects.
void shapes_check(const BakeResult *result, const Sources *sources, const Workers *workers);
void duplicates_check(const BakeResult *result, const Workers *workers);

typedef struct SeverityOptions {
    bool strict; // warnings become errors
    Severity most_for_new_findings;
} SeverityOptions;

// `checks` may be null.
void checks_set_severity(const Checks *checks, SeverityOptions options, Diag *diag);

#endif
