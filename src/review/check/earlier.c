// Telling which findings the earlier side of --rev had too. As with a baseline, lines play no part.
#include "base/hash.h"
#include "review/check/runner.h"

// Findings pair off first by all that they say, and then more loosely.
typedef enum Likeness { SAME_IN_ALL, SAME_FAULT, LIKENESS_COUNT } Likeness;

// Such a message says what is missing, and a prefab's is told on whichever instance comes first.
static bool is_known_by_message(const Diag *diag) {
    return diag->code == CODE_MISSING_ASSET || diag->code == CODE_MISSING_SCRIPT ||
           diag->code == CODE_MISSING_REFERENCE || diag->code == CODE_MISSING_PREFAB ||
           diag->code == CODE_UNKNOWN_REFERENCE || diag->code == CODE_MISSING_FILE;
}

// Any other message may hold an amount, which an edit can change while the fault stays.
static uint64_t finding_key(const Job *job, const Diag *diag, Likeness likeness, Text *scratch) {
    uint64_t key = hash_text(diag_code_name(diag), map_pair(likeness, diag->severity));
    if (likeness == SAME_IN_ALL || is_known_by_message(diag)) {
        key = hash_text(diag->message, key);
    }
    if (likeness == SAME_IN_ALL || !is_known_by_message(diag)) {
        key = hash_text(diag_object(job, diag, scratch), key);
    }
    return key;
}

void earlier_add(void *earlier, Job *job) {
    Map *counts = &((EarlierFindings *)earlier)->counts;
    Text scratch = {.heap = job->heap};
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        for (Likeness likeness = 0; diag->severity != SEVERITY_OFF && likeness < LIKENESS_COUNT;
             likeness++) {
            map_insert(counts, finding_key(job, diag, likeness, &scratch), NULL)->index++;
        }
    }
}

// A file that could not be read was not checked, however long that has been so.
static bool can_be_excused(const Diag *diag) {
    return diag->severity != SEVERITY_OFF && code_info(diag->code)->kind != KIND_SYSTEM;
}

size_t earlier_excuse(EarlierFindings *earlier, Job *job) {
    Text scratch = {.heap = job->heap};
    size_t excused = 0;
    for (Likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        for (size_t i = 0; i < job->diags.list.count; i++) {
            Diag *diag = &job->diags.list.items[i];
            MapValue *alike =
                map_find(&earlier->counts, finding_key(job, diag, likeness, &scratch));
            MapValue *loosely =
                map_find(&earlier->counts, finding_key(job, diag, SAME_FAULT, &scratch));
            if (can_be_excused(diag) && alike && alike->index && loosely->index) {
                alike->index--;
                loosely->index -= loosely != alike;
                diag->severity = SEVERITY_OFF;
                excused++;
            }
        }
    }
    return excused;
}

size_t earlier_excuse_moved(const EarlierFindings *of_removed, Job *job) {
    Text scratch = {.heap = job->heap};
    size_t excused = 0;
    for (size_t i = 0; i < job->diags.list.count; i++) {
        Diag *diag = &job->diags.list.items[i];
        if (can_be_excused(diag) &&
            map_find(&of_removed->counts, finding_key(job, diag, SAME_IN_ALL, &scratch))) {
            diag->severity = SEVERITY_OFF;
            excused++;
        }
    }
    return excused;
}
