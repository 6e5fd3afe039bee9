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
// Gives the diagnostics the scene's severities. If `strict`, warnings then become errors.
void checks_set_severities(const Checks *checks, bool strict, Diags *diags);

#endif
