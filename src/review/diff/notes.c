// What a diff shows that is not a difference, and what it could not compare.
#include "review/diff/builder.h"

// Notes the lists of siblings whose order has changed. An additional entity is left out, since its
// place follows from its component's name.
static void note_reordering(DiffBuilder *builder, Diff *diff) {
    const Snapshot *new = side_snapshot(builder, NEW);
    size_t top = new->items.count;
    uint32_t *last_old = HEAP_NEW(builder->heap, uint32_t, top + 1); // by parent; NONE once noted
    uint32_t count = 0;
    uint32_t first = NONE;
    for (uint32_t i = 0; i < new->items.count; i++) {
        if (!select_pair(builder, i) || current_item(builder, NEW)->label[0] == MARK_ADDITIONAL) {
            continue;
        }
        uint32_t parent = current_item(builder, NEW)->parent;
        uint32_t old_parent = current_item(builder, OLD)->parent;
        uint32_t *last = &last_old[MIN(parent, top)];
        if (*last == NONE ||
            parent != (old_parent == NONE ? NONE : builder->matching.partners[OLD][old_parent])) {
            continue;
        }
        bool is_reordered = builder->pair[OLD] < *last;
        first = is_reordered && count++ == 0 ? parent : first;
        *last = is_reordered ? NONE : builder->pair[OLD];
    }
    if (count == 0) {
        return;
    }
    text_put(&builder->phrase, "Siblings are in another order ");
    text_put(&builder->phrase, first == NONE ? "at the top" : "in ");
    phrase_quote_path(&builder->phrase, item_path(builder, NEW, first));
    if (count > 1) {
        text_format(&builder->phrase, " and in %u more place%s", count - 1, plural(count - 1));
    }
    array_push(builder->result->heap, &diff->notes, diff_keep_text(builder, &builder->phrase));
}

static void add_gap(DiffBuilder *builder, bool applies, const char *what) {
    if (applies) {
        text_put(&builder->phrase, builder->phrase.length ? "; " : "");
        text_put(&builder->phrase, what);
    }
}

static bool hides_unbaked_data(const DiffBuilder *builder) {
    const Snapshot *scene =
        side_snapshot(builder, side_snapshot(builder, OLD)->kind == SNAPSHOT_SCENE ? OLD : NEW);
    return !builder->options.baked_only && count_sides(builder, SNAPSHOT_SCENE) == 1 &&
           has_unbaked_data(scene);
}

void add_notes(DiffBuilder *builder, Diff *diff) {
    if (count_sides(builder, SNAPSHOT_EMPTY)) {
        return;
    }
    const Snapshot *new = side_snapshot(builder, NEW);
    if (!either_is_nameless(builder)) {
        note_reordering(builder, diff);
    } else if (side_snapshot(builder, OLD)->nameless != new->nameless) {
        array_push(builder->result->heap, &diff->notes,
                   new->nameless ? "Names are now stripped" : "Names are no longer stripped");
    }
    add_gap(builder, !both_have_types(builder),
            "types, the pose tolerance, PostTransformMatrix and manual transforms, which an older "
            "report lacks");
    add_gap(builder, either_is_nameless(builder),
            "names and the authored tree, which a blob with no names lacks");
    add_gap(builder, hides_unbaked_data(builder),
            "authored data that is not baked, which only a scene has");
    diff->not_compared = builder->phrase.length ? diff_keep_text(builder, &builder->phrase) : NULL;
}
