// The findings that an edit has brought.
#include "base/hash.h"
#include "review/diff/builder.h"

// Most of an editor's scripts have no baker, and changes to them are marked as not baked.
static bool is_worth_telling(const Snapshot *scene, const Diag *diag) {
    return diag->severity >= SEVERITY_WARNING &&
           !(diag->code == CODE_NO_BAKER && diag->severity == SEVERITY_WARNING &&
             scene->job->library.main->settings);
}

static uint32_t subject_item(DiffBuilder *builder, Side side, const Diag *diag) {
    uint32_t item =
        diag_add_path(diag, &builder->scratch)
            ? snapshot_find(side_snapshot(builder, side), text_string(&builder->scratch))
            : NONE;
    builder->scratch.length = 0;
    return item;
}

// `item` is of the new side. A message may hold a distance or a path, which an edit can change
// while the finding stays, so it counts only where there is no object to go by.
static uint64_t finding_key(const Diag *diag, uint32_t item) {
    uint64_t key = hash_text(diag_code_name(diag), map_pair(item, diag->severity));
    return item == NONE ? hash_text(diag->message, key) : key;
}

static Map count_old_findings(DiffBuilder *builder) {
    const Snapshot *old = side_snapshot(builder, OLD);
    Map counts = {.heap = builder->heap};
    for (size_t i = 0; old->job && i < old->job->diags.list.count; i++) {
        const Diag *diag = &old->job->diags.list.items[i];
        if (is_worth_telling(old, diag)) {
            uint32_t item = subject_item(builder, OLD, diag);
            item = item == NONE ? NONE : builder->matching.partners[OLD][item];
            map_insert(&counts, finding_key(diag, item), NULL)->index++;
        }
    }
    return counts;
}

Causes find_new_findings(DiffBuilder *builder) {
    const Snapshot *new = side_snapshot(builder, NEW);
    Map known = count_old_findings(builder);
    builder->causes.count = 0;
    builder->pair[OLD] = NONE;
    for (size_t i = 0; i < new->job->diags.list.count; i++) {
        const Diag *diag = &new->job->diags.list.items[i];
        if (!is_worth_telling(new, diag)) {
            continue;
        }
        builder->pair[NEW] = subject_item(builder, NEW, diag);
        MapValue *count = map_find(&known, finding_key(diag, builder->pair[NEW]));
        if (count && count->index) {
            count->index--;
            continue;
        }
        text_put(&builder->phrase, builder->pair[NEW] == NONE ? "" : ": ");
        phrase_quote(&builder->phrase, diag->message);
        text_char(&builder->phrase, ' ');
        phrase_quote(&builder->phrase, arena_format(builder->result, "[%s]", diag_code_name(diag)));
        Cause *cause = cause_at(
            builder,
            diff_add_cause(builder, diag->severity == SEVERITY_ERROR ? CAUSE_ERROR : CAUSE_WARNING,
                           true));
        cause->field = arena_string(builder->result, diag_code_name(diag));
        cause->values[NEW] = diff_keep_json_string(builder, diag->message);
    }
    return diff_finish_causes(builder);
}
