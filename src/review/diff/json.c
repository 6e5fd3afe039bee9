// A diff as JSON, one change to a line. It can be as bulky as a report, so it is streamed with
// json/print.h.
#include <inttypes.h>

#include "inspect/values.h"
#include "review/diff/groups.h"
#include "review/diff/render.h"
#include "json/print.h"

static void put_path(const char *before, const ObjectPath *path, Text *text) {
    if (path) {
        text_put(text, before);
        size_t start = text->length;
        object_path_add(path, text);
        quote_from(text, start);
    }
}

// Makes a JSON string of the text from `start` on, which has a phrase's quote marks.
static void quote_phrase_from(Text *text, size_t start) {
    size_t kept = start;
    for (size_t i = start; i < text->length; i++) {
        if (text->data[i] != QUOTE_OPEN[0] && text->data[i] != QUOTE_CLOSE[0]) {
            text->data[kept++] = text->data[i];
        }
    }
    text->length = kept;
    quote_from(text, start);
}

static void put_phrase(const char *before, const char *phrase, Text *text) {
    text_put(text, before);
    size_t start = text->length;
    text_put(text, phrase);
    quote_phrase_from(text, start);
}

static void put_names(const char *key, unsigned bits, Text *text) {
    if (bits) {
        text_format(text, ", \"%s\": [\"", key);
        put_core_names(bits, "\", \"", "\", \"", text);
        text_put(text, "\"]");
    }
}

static void put_group(const EffectGroup *group, Text *text) {
    static const char *const kinds[] = {
        [EFFECT_FOLLOWS] = "follows", [EFFECT_ADDED] = "added",     [EFFECT_REMOVED] = "removed",
        [EFFECT_FIELD] = "field",     [EFFECT_OUTCOME] = "outcome", [EFFECT_TAG] = "tag",
        [EFFECT_SECTION] = "section"};
    Consequence what = group->what;
    text_format(text, "{\"kind\": \"%s\"", kinds[what.kind]);
    if (what.kind == EFFECT_OUTCOME) {
        text_format(text, ", \"old\": \"%s\", \"new\": \"%s\"", outcome_names[what.outcomes[OLD]],
                    outcome_names[what.outcomes[NEW]]);
    }
    put_names("lost", what.lost, text);
    put_names("gained", what.gained, text);
    text_put(text, ", \"paths\": [");
    for (size_t i = 0; i < group->objects.count; i++) {
        put_path(i ? ", " : "", group->objects.items[i], text);
    }
    text_put(text, "]}");
}

static void put_sentence(const Cause *cause, Text *text) {
    size_t start = text->length;
    object_path_add(cause->paths[cause_side(cause)], text);
    cause_add_predicate(cause, text);
    text_put(text, cause->baked ? "" : NOT_BAKED);
    quote_phrase_from(text, start);
}

static void put_change(const Heading *heading, Text *text) {
    static const char *const kinds[] = {[CAUSE_RULES] = "rules",
                                        [CAUSE_EDITION] = "edition",
                                        [CAUSE_TARGET] = "target",
                                        [CAUSE_TOLERANCE] = "tolerance",
                                        [CAUSE_TYPE] = "type",
                                        [CAUSE_PART] = "part",
                                        [CAUSE_ASSET] = "asset",
                                        [CAUSE_FIELD] = "field",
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
    const Cause *cause = heading->cause;
    assert(cause->kind < COUNT_OF(kinds));
    text_format(text, "{\"kind\": \"%s\"", kinds[cause->kind]);
    put_path(", \"path\": ", cause->paths[cause->paths[NEW] ? NEW : OLD], text);
    put_path(", \"oldPath\": ", cause->path_changed ? cause->paths[OLD] : NULL, text);
    put_path(", \"relativeTo\": ", cause->relative_to, text);
    if (cause->field) {
        json_string_after(text, ", \"field\": ", cause->field);
    }
    for (Side side = OLD; side <= NEW; side++) {
        if (cause->values[side]) {
            text_put(text, side == OLD ? ", \"old\": " : ", \"new\": ");
            text_put(text, cause->values[side]);
        }
    }
    if (cause->kind == CAUSE_TYPE) {
        text_format(text, ", \"entities\": %u", cause->entities);
    }
    text_put(text, cause->baked ? ", \"text\": " : ", \"baked\": false, \"text\": ");
    put_sentence(cause, text);
    text_put(text, ", \"consequences\": [");
    for (size_t i = 0; i < heading->groups.count; i++) {
        text_put(text, i ? ", " : "");
        put_group(&heading->groups.items[i], text);
    }
    text_put(text, "]}");
}

static void put_findings(const Causes *findings, Text *text) {
    for (size_t i = 0; i < findings->count; i++) {
        const Cause *finding = &findings->items[i];
        json_string_after(
            text, i ? ",\n {\"code\": " : ",\n\"newFindings\": [\n {\"code\": ", finding->field);
        text_format(
            text, ", \"severity\": \"%s\"",
            severity_names[finding->kind == CAUSE_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING]);
        put_path(", \"path\": ", finding->paths[NEW], text);
        text_format(text, ", \"message\": %s}", finding->values[NEW]);
    }
    text_put(text, findings->count ? "\n]" : "");
}

void diff_add_json_totals(const uint64_t entities[2], const uint64_t bytes[2], Text *text) {
    text_format(text,
                ", \"entities\": {\"old\": %" PRIu64 ", \"new\": %" PRIu64
                "}, \"blobBytes\": {\"old\": %" PRIu64 ", \"new\": %" PRIu64 "}",
                entities[OLD], entities[NEW], bytes[OLD], bytes[NEW]);
}

void diff_add_json_notes(const Phrases *notes, const char *not_compared, Text *text) {
    for (size_t i = 0; i < notes->count; i++) {
        put_phrase(i ? ", " : ",\n\"notes\": [", notes->items[i], text);
    }
    text_put(text, notes->count ? "]" : "");
    if (not_compared) {
        put_phrase(",\n\"notCompared\": ", not_compared, text);
    }
}

void diff_add_json_members(const Diff *diff, Text *text, Sink sink) {
    text_put(text, "\"changes\": [");
    for (size_t i = 0; i < diff->causes.count; i++) {
        Heap *heap = heap_create(text->heap);
        Headings alone = causes_outline(&(Causes){&diff->causes.items[i], 1, 1}, false, heap);
        text_put(text, i ? ",\n " : "\n ");
        put_change(alone.items, text);
        heap_destroy(heap);
        text_spill(text, sink);
    }
    text_format(text, "\n],\n\"summary\": {\"changes\": %zu", diff->causes.count);
    diff_add_json_totals(diff->entities, diff->bytes, text);
    text_char(text, '}');
    put_findings(&diff->findings, text);
    diff_add_json_notes(&diff->notes, diff->not_compared, text);
}

void diff_write_json(const Diff *diff, Heap *heap, Sink sink) {
    Text text = {.heap = heap};
    text_char(&text, '{');
    diff_add_json_members(diff, &text, sink);
    text_put(&text, "}\n");
    text_flush(&text, sink);
}
