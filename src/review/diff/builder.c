// Recording causes and effects, and putting them in order.
#include "review/diff/builder.h"

#include "json/print.h"

void object_path_add(const ObjectPath *path, Text *text) {
    if (path && path->parent) {
        object_path_add(path->parent, text);
        text_char(text, '/');
    }
    text_put(text, path ? path->label : "");
}

void phrase_quote(Text *phrase, const char *text) {
    text_put(phrase, QUOTE_OPEN);
    text_printable(phrase, text, strlen(text));
    text_put(phrase, QUOTE_CLOSE);
}

void phrase_quote_path(Text *phrase, const ObjectPath *path) {
    Text spelled = {.heap = phrase->heap};
    object_path_add(path, &spelled);
    if (path) {
        phrase_quote(phrase, text_string(&spelled));
    }
    text_free(&spelled);
}

Side cause_side(const Cause *cause) {
    return cause->kind == CAUSE_REMOVED || cause->kind == CAUSE_RENAMED ||
                   cause->kind == CAUSE_REPARENTED || cause->kind == CAUSE_RENUMBERED
               ? OLD
               : NEW;
}

bool select_pair(DiffBuilder *builder, uint32_t new) {
    builder->pair[OLD] = builder->matching.partners[NEW][new];
    builder->pair[NEW] = new;
    return builder->pair[OLD] != NONE;
}

const ObjectPath *item_path(DiffBuilder *builder, Side side, uint32_t item) {
    if (item == NONE) {
        return NULL;
    }
    const ObjectPath **known = &builder->paths[side][item];
    if (!*known) {
        const Item *at = matching_item(&builder->matching, side, item);
        ObjectPath path = {
            side_snapshot(builder, side)->nameless ? NULL : item_path(builder, side, at->parent),
            arena_string(builder->result, at->label)};
        *known = arena_copy(builder->result, &path, sizeof path);
    }
    return *known;
}

void diff_quote_path(DiffBuilder *builder, const ObjectPath *path) {
    Text *phrase = &builder->phrase;
    const char *own = map_pointer(&builder->quoted_paths, (uintptr_t)path);
    if (!path || own) {
        text_put(phrase, own ? own : "");
        return;
    }
    const char *above = map_pointer(&builder->quoted_paths, (uintptr_t)path->parent);
    size_t start = phrase->length;
    if (above) {
        text_add(phrase, above, strlen(above) - strlen(QUOTE_CLOSE));
        text_char(phrase, '/');
        text_printable(phrase, path->label, strlen(path->label));
        text_put(phrase, QUOTE_CLOSE);
    } else {
        phrase_quote_path(phrase, path);
    }
    map_insert(&builder->quoted_paths, (uintptr_t)path, NULL)->constant =
        arena_text(&builder->quoted_text, phrase->data + start, phrase->length - start);
}

const char *diff_keep_text(DiffBuilder *builder, Text *text) {
    const char *kept = arena_text(builder->result, text_string(text), text->length);
    text->length = 0;
    return kept;
}

const char *diff_keep_json_string(DiffBuilder *builder, const char *text) {
    if (text) {
        json_string(&builder->scratch, text, strlen(text));
    }
    return text ? diff_keep_text(builder, &builder->scratch) : NULL;
}

uint32_t diff_add_cause(DiffBuilder *builder, CauseKind kind, bool baked) {
    const uint32_t *pair = builder->pair;
    Cause cause = {
        .kind = kind,
        .baked = baked,
        .items = {pair[OLD], pair[NEW]},
        .paths = {item_path(builder, OLD, pair[OLD]), item_path(builder, NEW, pair[NEW])},
        .path_changed =
            pair[OLD] != NONE && pair[NEW] != NONE &&
            current_item(builder, OLD)->path_key != current_item(builder, NEW)->path_key,
        .phrase = diff_keep_text(builder, &builder->phrase)};
    array_push(builder->heap, &builder->causes, (PendingCause){.cause = cause, .carried_by = NONE});
    return (uint32_t)builder->causes.count - 1;
}

void diff_mark_move_baked(DiffBuilder *builder, uint32_t cause) {
    cause_at(builder, cause)->baked = true;
    while ((cause = builder->causes.items[cause].carried_by) != NONE &&
           !cause_at(builder, cause)->baked) {
        cause_at(builder, cause)->baked = !builder->causes.items[cause].only_if_baked;
    }
}

void diff_add_effect(DiffBuilder *builder, uint32_t cause, Consequence what) {
    Side side = what.kind == EFFECT_REMOVED ? OLD : NEW;
    assert(cause < builder->causes.count && builder->pair[side] != NONE);
    PendingCause *pending = &builder->causes.items[cause];
    what.on_itself =
        side == NEW && pending->cause.paths[NEW] && pending->cause.items[NEW] == builder->pair[NEW];
    Effect *effect = NEW(builder->result, Effect);
    *effect = (Effect){.path = item_path(builder, side, builder->pair[side]), .what = what};
    *(pending->last_effect ? &pending->last_effect->next : &pending->cause.effects) = effect;
    pending->last_effect = effect;
}

// ---- Causes about values

// Returns the value as JSON, or null if it is absent. With `is_shown`, adds it to the phrase too.
static const char *tell_value(DiffBuilder *builder, const DatumPair *pair, Side side,
                              DatumTextPrinter *put_text, bool is_shown) {
    Datum value = pair->sides[side];
    if (datum_is_absent(value)) {
        text_put(&builder->phrase, is_shown ? "(none)" : "");
        return NULL;
    }
    datum_print(value, put_text, &(DatumOwner){builder, side}, &builder->scratch);
    const char *json = diff_keep_text(builder, &builder->scratch);
    // Two long lists of one length are vectors, such as matrices, which a count would not tell
    // apart.
    Datum other = pair->sides[!side];
    bool is_counted = datum_kind(value) == VALUE_ARRAY && strlen(json) >= sizeof(Brief) &&
                      (datum_is_absent(other) || datum_kind(other) != VALUE_ARRAY ||
                       datum_count(other) != datum_count(value));
    if (is_shown && is_counted) {
        text_format(&builder->phrase, "%u item%s", datum_count(value), plural(datum_count(value)));
    } else if (is_shown) {
        phrase_quote(&builder->phrase, json);
    }
    return json;
}

uint32_t diff_add_pair_cause(DiffBuilder *builder, const DatumPair *pair, bool baked,
                             DatumTextPrinter *put_text) {
    Text *phrase = &builder->phrase;
    bool is_component = !pair->outer && pair_is_one_sided(pair);
    pair_add_name(pair, true, &builder->scratch);
    const char *field = diff_keep_text(builder, &builder->scratch);
    text_put(phrase, builder->pair[NEW] == NONE ? "" : ": ");
    phrase_quote(phrase, field);
    text_put(phrase, !is_component                       ? " "
                     : datum_is_absent(pair->sides[OLD]) ? " added"
                                                         : " removed");
    const char *was = tell_value(builder, pair, OLD, put_text, !is_component);
    text_put(phrase, is_component ? "" : " -> ");
    const char *is = tell_value(builder, pair, NEW, put_text, !is_component);
    text_put(phrase, was && is && strcmp(was, is) == 0 ? ", which is now another object" : "");
    uint32_t index = diff_add_cause(builder, is_component ? CAUSE_COMPONENT : CAUSE_VALUE, baked);
    Cause *cause = cause_at(builder, index);
    cause->field = field;
    cause->values[OLD] = was;
    cause->values[NEW] = is;
    return index;
}

// ---- Order

// What is about the whole scene comes first, and then removals. The rest go by their place in the
// new scene. Fields gained or lost are last, since they are the least likely to be anyone's intent.
static uint64_t rank_of(const Cause *cause) {
    return cause->field_phrase         ? UINT64_MAX
           : cause->items[NEW] != NONE ? (uint64_t)cause->items[NEW] + 2
                                       : cause->items[OLD] != NONE;
}

// Causes of one rank stay in the order that they were found.
static int by_rank(const void *left, const void *right) {
    const Cause *a = *(const Cause *const *)left;
    const Cause *b = *(const Cause *const *)right;
    int order = compare_u64(rank_of(a), rank_of(b));
    return order ? order : compare_u64((uintptr_t)a, (uintptr_t)b);
}

Causes diff_finish_causes(DiffBuilder *builder) {
    ARRAY(const Cause *) told = {0};
    for (size_t i = 0; i < builder->causes.count; i++) {
        const PendingCause *pending = &builder->causes.items[i];
        if (pending->cause.baked || !(builder->options.baked_only || pending->only_if_baked)) {
            array_push(builder->heap, &told, &pending->cause);
        }
    }
    array_sort(&told, by_rank);
    Causes causes = {0};
    for (size_t i = 0; i < told.count; i++) {
        array_push(builder->result->heap, &causes, *told.items[i]);
    }
    return causes;
}
