#include "diag/suggest.h"

enum { LONGEST_COMPARED = 80, MOST_LISTED = 16 };

static bool alike(char a, char b) {
    bool letter = (a | 0x20) >= 'a' && (a | 0x20) <= 'z';
    return a == b || (letter && (a ^ b) == 0x20);
}

// Edits of one character and swaps of two, whatever the letter case.
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned rows[3][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3];
        const unsigned *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (unsigned)(i + j);
                continue;
            }
            unsigned replaced = above[j - 1] + !alike(a[i - 1], b[j - 1]);
            row[j] = MIN(replaced, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

bool suggest_offer(Suggestion *suggestion, const char *candidate) {
    size_t wanted_length = strnlen(suggestion->wanted, LONGEST_COMPARED + 1);
    size_t length = strnlen(candidate, LONGEST_COMPARED + 1);
    size_t longer = MAX(wanted_length, length);
    size_t too_far = suggestion->best ? suggestion->distance : MAX(longer / 3, 1) + 1;
    if (longer > LONGEST_COMPARED || longer - MIN(wanted_length, length) >= too_far) {
        return false;
    }
    unsigned distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    if (distance >= too_far) {
        return false;
    }
    suggestion->best = candidate;
    suggestion->distance = distance;
    return true;
}

void suggest_offer_all(Suggestion *suggestion, const char *const *candidates) {
    for (; *candidates; candidates++) {
        suggest_offer(suggestion, *candidates);
    }
}

void suggest_offer_codes(Suggestion *suggestion) {
    for (Code code = 0; code < CODE_COUNT; code++) {
        suggest_offer(suggestion, code_info(code)->name);
    }
}

bool suggest_hint(const Suggestion *suggestion, Diags *diags) {
    if (suggestion->best) {
        diag_hint(diags, "did you mean \"%s\"?", suggestion->best);
    }
    return suggestion->best != NULL;
}

void suggest_from(Diags *diags, const char *wanted, const char *const *candidates) {
    Suggestion suggestion = {.wanted = wanted};
    suggest_offer_all(&suggestion, candidates);
    if (suggest_hint(&suggestion, diags) || !candidates[0]) {
        return;
    }
    Text list = {.heap = diags->arena->heap};
    for (size_t i = 0; candidates[i] && i <= MOST_LISTED; i++) {
        text_put(&list, i == 0 ? "" : ", ");
        text_put(&list, i == MOST_LISTED ? "..." : candidates[i]);
    }
    diag_hint(diags, "expected one of: %s", text_string(&list));
    text_free(&list);
}
