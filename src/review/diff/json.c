// A diff as JSON, one change to a line. It can be as bulky as a report, so it is streamed with
// json/print.h.
#include <inttypes.h>

#include "inspect/values.h"
#include "review/diff/groups.h"
#include "review/diff/render.h"
#include "json/print.h"

static void put_path(const Diff *diff, Side side, uint32_t item, Text *text) {
    size_t start = text->length;
    snapshot_add_path(diff->matching.sides[side], item, text);
    quote_from(text, start);
}

static void put_names(const char *key, unsigned bits, Text *text) {
    if (bits) {
        text_format(text, ", \"%s\": [\"", key);
        put_core_names(bits, "\", \"", "\", \"", text);
        text_put(text, "\"]");
    }
}

static void put_group(const Diff *diff, const Outline *outline, const EffectGroup *group,
                      Text *text) {
    static const char *const kinds[] = {
        [EFFECT_FOLLOWS] = "follows", [EFFECT_ADDED] = "added", [EFFECT_REMOVED] = "removed",
        [EFFECT_OUTCOME] = "outcome", [EFFECT_TAG] = "tag",     [EFFECT_SECTION] = "section"};
    Consequence what = group->what;
    text_format(text, "{\"kind\": \"%s\"", kinds[what.kind]);
    if (what.kind == EFFECT_OUTCOME) {
        text_format(text, ", \"old\": \"%s\", \"new\": \"%s\"", outcome_names[what.outcomes[OLD]],
                    outcome_names[what.outcomes[NEW]]);
    }
    put_names("lost", what.lost, text);
    put_names("gained", what.gained, text);
    text_put(text, ", \"paths\": [");
    for (uint32_t at = group->effects.first; at != NONE; at = outline->next_effect[at]) {
        text_put(text, at == group->effects.first ? "" : ", ");
        put_path(diff, effect_side(what), diff->effects.items[at].item, text);
    }
    text_put(text, "]}");
}

static void put_paths(const Diff *diff, const Cause *cause, Text *text) {
    Side side = cause->items[NEW] == NONE ? OLD : NEW;
    if (cause->items[side] == NONE) {
        return;
    }
    text_put(text, ", \"path\": ");
    put_path(diff, side, cause->items[side], text);
    if (side == NEW && cause->items[OLD] != NONE &&
        matching_item(&diff->matching, OLD, cause->items[OLD])->path_key !=
            matching_item(&diff->matching, NEW, cause->items[NEW])->path_key) {
        text_put(text, ", \"oldPath\": ");
        put_path(diff, OLD, cause->items[OLD], text);
    }
}

static void put_sentence(const Diff *diff, const Cause *cause, Text *text) {
    Side side = cause_side(cause);
    size_t start = text->length;
    if (cause->items[side] != NONE) {
        snapshot_add_path(diff->matching.sides[side], cause->items[side], text);
    }
    for (const char *at = cause->phrase; *at; at++) {
        text_add(text, at, *at != QUOTE_OPEN[0] && *at != QUOTE_CLOSE[0]);
    }
    quote_from(text, start);
}

static void put_change(const Diff *diff, const Outline *outline, const Heading *heading,
                       Text *text) {
    static const char *const kinds[] = {[CAUSE_RULES] = "rules",
                                        [CAUSE_ADDED] = "added",
                                        [CAUSE_REMOVED] = "removed",
                                        [CAUSE_RENAMED] = "renamed",
                                        [CAUSE_REPARENTED] = "reparented",
                                        [CAUSE_RENUMBERED] = "renumbered",
                                        [CAUSE_ID] = "id",
                                        [CAUSE_USAGE] = "usage",
                                        [CAUSE_OUTCOME] = "outcome",
                                        [CAUSE_SECTION] = "section",
                                        [CAUSE_MOVED] = "moved",
                                        [CAUSE_COMPONENT] = "component",
                                        [CAUSE_VALUE] = "value"};
    const Cause *cause = &diff->causes.items[heading->causes.first];
    text_format(text, "{\"kind\": \"%s\"", kinds[cause->kind]);
    put_paths(diff, cause, text);
    if (cause->field) {
        text_put(text, ", \"field\": ");
        json_string(text, cause->field, strlen(cause->field));
    }
    for (Side side = OLD; side <= NEW; side++) {
        if (cause->values[side]) {
            text_put(text, side == OLD ? ", \"old\": " : ", \"new\": ");
            text_put(text, cause->values[side]);
        }
    }
    text_put(text, ", \"text\": ");
    put_sentence(diff, cause, text);
    text_put(text, ", \"consequences\": [");
    for (uint32_t at = heading->first_group; at != NONE; at = outline->groups.items[at].next) {
        text_put(text, at == heading->first_group ? "" : ", ");
        put_group(diff, outline, &outline->groups.items[at], text);
    }
    text_put(text, "]}");
}

static void put_total(const char *key, uint64_t old_total, uint64_t new_total, Text *text) {
    text_format(text, ", \"%s\": {\"old\": %" PRIu64 ", \"new\": %" PRIu64 "}", key, old_total,
                new_total);
}

void diff_write_json(const Diff *diff, Heap *heap, Sink sink) {
    const Snapshot *const *sides = diff->matching.sides;
    Outline outline = diff_outline(diff, false, heap);
    Text text = {.heap = heap};
    text_put(&text, "{\"changes\": [");
    for (size_t i = 0; i < outline.headings.count; i++) {
        text_put(&text, i ? ",\n " : "\n ");
        put_change(diff, &outline, &outline.headings.items[i], &text);
        if (!text_spill(&text, sink)) {
            return;
        }
    }
    text_format(&text, "\n],\n\"summary\": {\"changes\": %zu", diff->causes.count);
    put_total("entities", sides[OLD]->entities, sides[NEW]->entities, &text);
    put_total("blobBytes", sides[OLD]->bytes, sides[NEW]->bytes, &text);
    text_put(&text, "}}\n");
    text_flush(&text, sink);
}
