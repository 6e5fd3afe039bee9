// Applying a scene's budgets and severities to a finished bake.
#include <inttypes.h>

#include "base/hash.h"
#include "checks/checks.h"
#include "inspect/census.h"
#include "inspect/lookup.h"

// The most entities in one chain of Parents, which is what a game pays for at run time.
static uint32_t longest_chain(const BakeResult *result, Heap *heap, uint32_t *deepest) {
    const World *world = result->world;
    uint16_t *depths = HEAP_NEW(heap, uint16_t, world->count);
    uint32_t longest = 0;
    for (uint32_t entity = 0; entity < world->count; entity++) {
        // Walks up until an earlier entity, whose depth is known. That is one step, unless a baker
        // has made a later entity the Parent.
        for (uint32_t at = entity;
             world_table(world, entity) && at != NONE && depths[entity] <= 2 * MAX_TREE_DEPTH;) {
            const uint32_t *parent =
                at < entity ? NULL : world_get(world, at, world->schema->core[CORE_PARENT]);
            depths[entity] = (uint16_t)(depths[entity] + (at < entity ? depths[at] : 1));
            at = parent ? *parent : NONE;
        }
        *deepest = depths[entity] > longest ? entity : *deepest;
        longest = MAX(longest, depths[entity]);
    }
    heap_free(heap, depths);
    return longest;
}

static void check_budgets(const Checks *checks, const BakeResult *result, const Blob *blob,
                          const Workers *workers) {
    static const char *const nouns[] = {"entities", "moving entities", "levels of Parents (depth)",
                                        "bytes"};
    uint32_t deepest = NONE;
    uint64_t amounts[] = {
        [BUDGET_ENTITIES] = blob->view.header->entity_count,
        [BUDGET_MOVING] = checks->budgets[BUDGET_MOVING].place.source
                              ? blob_census(&blob->view, workers->heap).moving
                              : 0,
        [BUDGET_DEPTH] = checks->budgets[BUDGET_DEPTH].place.source
                             ? longest_chain(result, workers->heap, &deepest)
                             : 0,
        [BUDGET_BYTES] = blob->size,
    };
    for (BudgetKind kind = 0; kind < COUNT_OF(amounts); kind++) {
        const Budget *budget = &checks->budgets[kind];
        if (budget->place.source && amounts[kind] > (uint64_t)budget->limit) {
            Diag *diag = diag_add(workers->diags, CODE_BUDGET, budget->place,
                                  "the scene has %" PRIu64 " %s, and its budget is %" PRId64,
                                  amounts[kind], nouns[kind], budget->limit);
            diag->subject = kind == BUDGET_DEPTH ? result_subject(result, deepest) : diag->subject;
            diag->hint = "cut the scene down, or raise the budget";
        }
    }
}

// One finding names the fullest section, and counts the others that are over the budget.
static void check_section_budget(const Checks *checks, BudgetKind kind, const bake_blob *blob,
                                 Diags *diags) {
    const Budget *budget = &checks->budgets[kind];
    const bake_part *fullest = NULL;
    uint64_t most = (uint64_t)budget->limit;
    uint32_t over = 0;
    for (uint32_t i = 0; budget->place.source && i < blob->section_count; i++) {
        const bake_part *part = bake_blob_section_part(blob, i);
        uint64_t amount = kind == BUDGET_SECTION_BYTES ? part->size : part->entity_count;
        over += amount > (uint64_t)budget->limit;
        fullest = amount > most ? part : fullest;
        most = MAX(most, amount);
    }
    if (!fullest) {
        return;
    }
    Text message = {.heap = diags->arena->heap};
    section_add_name(fullest->section_id, &message);
    text_format(&message, " has %" PRIu64 " %s, and a section's budget is %" PRId64, most,
                kind == BUDGET_SECTION_BYTES ? "bytes" : "entities", budget->limit);
    if (over > 1) {
        text_format(&message, "; %u sections are over it", over);
    }
    diag_add(diags, CODE_BUDGET, budget->place, "%s", text_string(&message))->hint =
        "use smaller cells or more sections, or raise the budget";
    text_free(&message);
}

void budgets_run(const Checks *checks, const BakeResult *result, const Blob *blob,
                 const Workers *workers) {
    check_budgets(checks, result, blob, workers);
    check_section_budget(checks, BUDGET_SECTION_ENTITIES, &blob->view, workers->diags);
    check_section_budget(checks, BUDGET_SECTION_BYTES, &blob->view, workers->diags);
}

void checks_set_severity(const Checks *checks, SeverityOptions options, Diag *diag) {
    const MapValue *own = checks && diag->own_code
                              ? map_find(&checks->plugin_severities, hash_text(diag->own_code, 0))
                              : NULL;
    if (own) {
        diag->severity = (Severity)own->index;
    } else if (checks && checks->overridden[diag->code]) {
        diag->severity = checks->severities[diag->code];
    } else if (diag->is_new_finding) {
        diag->severity = MIN(diag->severity, options.most_for_new_findings);
    }
    if (options.strict && diag->severity == SEVERITY_WARNING) {
        diag->severity = SEVERITY_ERROR;
    }
}
