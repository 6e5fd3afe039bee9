// "Did you mean": the nearest of some names to one that is unknown.
#ifndef BAKE_DIAG_SUGGEST_H
#define BAKE_DIAG_SUGGEST_H

#include "diag/diag.h"

// Start with `(Suggestion){.wanted = text}`, and offer each candidate.
typedef struct Suggestion {
    const char *wanted;
    const char *best; // null until a candidate is near enough
    unsigned distance;
} Suggestion;

// True if `candidate` is the best so far. Of equals, the first stays. It must outlive the search.
bool suggest_offer(Suggestion *suggestion, const char *candidate);
// Offers each of a list that ends in null.
void suggest_offer_all(Suggestion *suggestion, const char *const *candidates);
// Offers the name of every diagnostic code.
void suggest_offer_codes(Suggestion *suggestion);
// Makes the best the hint of the diagnostic last added. False if there is none.
bool suggest_hint(const Suggestion *suggestion, Diags *diags);
// Hints at the nearest of a short list that ends in null, or else lists it.
void suggest_from(Diags *diags, const char *wanted, const char *const *candidates);

// Whether a search through a long list is worth it. Only a run's first diagnostics get one, so
// that a million errors cost no more than a million steps.
static inline bool suggest_affordable(const Diags *diags) {
    return diags->list.count <= 64;
}

#endif
