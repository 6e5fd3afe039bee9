// What has changed since an older version of the scene, as the page's "changes":
//
//   against   the older version, as the user named it
//   summary   the last line of `bake diff`
//   notes     the lines that follow it
//   removed   [path, holder, POSE] for each object that is gone. `holder` is the nearest of its
//             ancestors that is still there, or -1
//   moves     [object, POSE] for each object that was somewhere else
//   causes    [words, [details], [[mark, [objects]]]] for each heading of `bake diff`. The first
//             list of objects is the heading's own, and the rest are those that it affects. A mark
//             is "added", "removed", "moved" or "changed". Under "removed", the numbers are indices
//             into `removed`
//
// POSE is twelve numbers, of the older version: the origin, then the three axes. They are left out
// for an object whose place that version does not tell.
#include "review/diff/groups.h"
#include "review/diff/item_pose.h"
#include "review/diff/lines.h"
#include "review/view/view.h"
#include "json/print.h"

typedef struct ChangeWriter {
    View *view;
    Matching matching;
    LineWriter lines;
    Text removed, moves;
    Map removed_indices; // by old item
    Map moved;           // has the objects that are in `moves`
} ChangeWriter;

static void item_old_pose(const ChangeWriter *writer, uint32_t old, Text *text) {
    const Item *item = matching_item(&writer->matching, OLD, old);
    if (item->pose_form != POSE_NONE) {
        Affine pose = item_pose(item).matrix;
        item_vector(text, pose.origin);
        item_vector(text, pose.basis.x);
        item_vector(text, pose.basis.y);
        item_vector(text, pose.basis.z);
    }
}

static uint32_t list_removed(ChangeWriter *writer, uint32_t old) {
    bool is_new = false;
    MapValue *index = map_insert(&writer->removed_indices, old, &is_new);
    if (is_new) {
        const Matching *matching = &writer->matching;
        index->index = writer->removed_indices.count - 1;
        uint32_t holder = old;
        while (holder != NONE && matching->partners[OLD][holder] == NONE) {
            holder = matching_item(matching, OLD, holder)->parent;
        }
        text_char(&writer->removed, '[');
        snapshot_add_path(matching->sides[OLD], old, &writer->view->words);
        item_words(writer->view, &writer->removed);
        item_index(&writer->removed, holder == NONE ? NONE : matching->partners[OLD][holder]);
        item_old_pose(writer, old, &writer->removed);
        item_close(&writer->removed);
    }
    return (uint32_t)index->index;
}

static void list_move(ChangeWriter *writer, uint32_t object) {
    uint32_t old = writer->matching.partners[NEW][object];
    if (old != NONE && map_insert(&writer->moved, object, NULL)->index++ == 0) {
        text_char(&writer->moves, '[');
        item_index(&writer->moves, object);
        item_old_pose(writer, old, &writer->moves);
        item_close(&writer->moves);
    }
}

typedef enum ChangeMark { AS_ADDED, AS_REMOVED, AS_MOVED, AS_CHANGED } ChangeMark;

// `side` is that of the paths.
static void item_marked(ChangeWriter *writer, ChangeMark mark, const ObjectPaths *paths, Side side,
                        Text *text) {
    static const char *const names[] = {"added", "removed", "moved", "changed"};
    Text *path = &writer->view->words;
    text_format(text, "[\"%s\",[", names[mark]);
    for (size_t i = 0; i < paths->count; i++) {
        object_path_add(paths->items[i], path);
        uint32_t item =
            paths->items[i] ? snapshot_find(writer->matching.sides[side], text_string(path)) : NONE;
        path->length = 0;
        if (item != NONE && side == OLD) {
            item = mark == AS_REMOVED ? list_removed(writer, item)
                                      : writer->matching.partners[OLD][item];
        }
        if (item != NONE && mark == AS_MOVED) {
            list_move(writer, item);
        }
        if (item != NONE) {
            item_index(text, item);
        }
    }
    list_close(text, ']');
    item_close(text);
}

// Moves each line that has been written to `text`, as an item, without its indentation.
static void item_lines(Text *lines, size_t most, Text *text) {
    const char *at = text_string(lines);
    for (; *at && most; most--) {
        at += strspn(at, " ");
        size_t length = strcspn(at, "\n");
        json_string(text, at, length);
        text_char(text, ',');
        at += length + 1;
    }
    lines->length = strlen(at);
    memmove(lines->data, at, lines->length);
}

static void item_heading(ChangeWriter *writer, const Heading *heading, Text *text) {
    CauseKind kind = heading->cause->kind;
    lines_put_heading(&writer->lines, heading, 0);
    text_char(text, '[');
    item_lines(&writer->lines.out, 1, text);
    text_char(text, '[');
    item_lines(&writer->lines.out, SIZE_MAX, text);
    item_close(text);
    text_char(text, '[');
    item_marked(writer,
                kind == CAUSE_ADDED     ? AS_ADDED
                : kind == CAUSE_REMOVED ? AS_REMOVED
                : kind == CAUSE_MOVED   ? AS_MOVED
                                        : AS_CHANGED,
                &heading->objects, cause_side(heading->cause), text);
    for (size_t i = 0; i < heading->groups.count; i++) {
        const EffectGroup *group = &heading->groups.items[i];
        EffectKind effect = group->what.kind;
        item_marked(writer,
                    effect == EFFECT_ADDED     ? AS_ADDED
                    : effect == EFFECT_REMOVED ? AS_REMOVED
                    : effect == EFFECT_FOLLOWS ? AS_MOVED
                                               : AS_CHANGED,
                    &group->objects, effect == EFFECT_REMOVED ? OLD : NEW, text);
    }
    list_close(text, ']');
    item_close(text);
}

void view_add_changes(View *view, const ViewedDiff *viewed) {
    Heap *heap = view->heap;
    const Diff *diff = &viewed->diff;
    ChangeWriter writer = {.view = view,
                           .matching =
                               match_snapshots(viewed->sides[OLD], viewed->sides[NEW], heap),
                           .lines = lines_start((DiffStyle){0}, heap),
                           .removed.heap = heap,
                           .moves.heap = heap,
                           .removed_indices.heap = heap,
                           .moved.heap = heap};
    Text *members = &view->members;
    Text items = {.heap = heap};
    text_put(members, "\n\"changes\":{\"against\":");
    item_string(members, viewed->against);
    text_put(members, "\"summary\":");
    diff_add_totals(diff, writer.lines.style, &writer.lines.out);
    item_lines(&writer.lines.out, 1, members);
    lines_put_notes(&writer.lines, &diff->notes, diff->not_compared);
    item_lines(&writer.lines.out, SIZE_MAX, &items);
    view_add_column(view, "notes", &items);
    Headings headings = causes_outline(&diff->causes, true, heap);
    for (size_t i = 0; i < headings.count; i++) {
        item_heading(&writer, &headings.items[i], &items);
    }
    view_add_column(view, "causes", &items);
    view_add_column(view, "removed", &writer.removed);
    view_add_column(view, "moves", &writer.moves);
    list_close(members, '}');
    text_char(members, ',');
}
