// The diff of a project as text, or as Markdown that fits in a pull request's comment.
#include <inttypes.h>

#include "review/diff/lines.h"
#include "review/project_diff/grouping.h"

enum {
    MOST_FINDINGS = 10,
    MOST_SCENE_NAMES = 2,
    FOLDED_AFTER_LINES = 12,
    // GitHub takes 65,536 characters. These are in bytes, and leave room for the summary, the
    // notes, and some words of the user's own around the whole.
    MARKDOWN_BYTES = 58000,
    MARKDOWN_TABLE_BYTES = 16000,
};

static void end_plain_line(LineWriter *writer) {
    text_char(&writer->line, '\n');
    lines_resolve(writer);
}

// ---- One file

static void put_title(LineWriter *writer, const FileGroup *group) {
    const SceneDiff *own = group->own;
    text_put(&writer->line, writer->style.markdown ? "\n#### " : "");
    if (group->file) {
        phrase_quote(&writer->line, group->file);
    } else {
        text_put(&writer->line, "Fields that several files gained or lost");
    }
    if (group->more_files) {
        text_format(&writer->line, " and %zu other file%s", group->more_files,
                    plural(group->more_files));
    }
    if (own && scene_is_renamed(own)) {
        text_put(&writer->line, ", renamed from ");
        phrase_quote(&writer->line, own->names[OLD]);
    }
    if (own && (own->status == SCENE_ADDED || own->status == SCENE_REMOVED)) {
        uint64_t entities = own->diff.entities[own->status == SCENE_ADDED ? NEW : OLD];
        text_format(&writer->line, " %s", scene_status_names[own->status]);
        if (!own->diff.not_compared) {
            text_put(&writer->line, ", with ");
            put_thousands(&writer->line, entities);
            text_put(&writer->line, entities == 1 ? " entity" : " entities");
        }
    } else if (own && own->status == SCENE_FAILED) {
        text_format(&writer->line, " cannot be baked %s the change",
                    own->failed_side == OLD ? "before" : "after");
    }
    end_plain_line(writer);
}

static void put_error(LineWriter *writer, const Finding *error, int depth) {
    Text whole = {.heap = writer->line.heap};
    const FileLocation *where = &error->location;
    text_put(&whole, where->file ? where->file : "");
    if (where->at.line) {
        text_format(&whole, ":%u:%u", where->at.line, where->at.column);
    }
    text_format(&whole, "%serror: %s [%s]", where->file ? ": " : "", error->message,
                error->code_name);
    phrase_quote(&writer->line, text_string(&whole));
    lines_end_item(writer, depth);
    text_free(&whole);
}

static void put_scene_names(LineWriter *writer, const PathList *scenes, int depth) {
    bool lists_all =
        scenes->count <= MOST_SCENE_NAMES || (writer->style.all && !writer->style.markdown);
    size_t shown = lists_all ? scenes->count : 1;
    text_format(&writer->line, "in %zu scene%s", scenes->count, plural(scenes->count));
    for (size_t i = 0; i < shown; i++) {
        text_put(&writer->line, i ? ", " : " (");
        phrase_quote(&writer->line, scenes->items[i]);
    }
    text_put(&writer->line, shown < scenes->count ? ", ...)" : ")");
    lines_end_item(writer, depth);
}

static void put_items(LineWriter *writer, const FileGroup *group, size_t most, int depth) {
    const SceneDiff *own = group->own;
    if (own && own->status == SCENE_FAILED) {
        put_error(writer, &own->error, depth);
    } else if (own && own->status != SCENE_CHANGED && writer->style.all) {
        lines_put_causes(writer, &own->diff.causes, most, depth);
    }
    lines_put_causes(writer, &group->causes, most, depth);
    lines_put_causes(writer, &group->findings, writer->style.all ? most : MIN(most, MOST_FINDINGS),
                     depth);
    for (size_t i = 0; own && i < own->diff.notes.count; i++) {
        text_put(&writer->line, own->diff.notes.items[i]);
        lines_end_item(writer, depth);
    }
    if (group->scenes.count) {
        put_scene_names(writer, &group->scenes, depth);
    }
}

// ---- Markdown

static size_t count_lines(const Text *text) {
    size_t count = 0;
    for (size_t i = 0; i < text->length; i++) {
        count += text->data[i] == '\n';
    }
    return count;
}

// Moves a list or a table to the writer's output, folded if it is long.
static void put_block(LineWriter *writer, Text *block, size_t count, const char *what) {
    bool is_folded = count_lines(block) > FOLDED_AFTER_LINES;
    if (is_folded) {
        text_format(&writer->out, "\n<details><summary>%zu %s%s</summary>\n", count, what,
                    plural(count));
    }
    text_put(&writer->out, block->length ? "\n" : "");
    text_flush(block, text_sink(&writer->out));
    text_put(&writer->out, is_folded ? "\n</details>\n" : "");
}

static void put_change_cell(Text *line, const SceneDiff *scene, const uint64_t values[2]) {
    text_put(line, " | ");
    if (scene->status == SCENE_FAILED || scene->diff.not_compared) {
        return;
    }
    put_thousands(line, values[NEW]);
    if (values[OLD] != values[NEW]) {
        text_put(line, values[NEW] > values[OLD] ? " (+" : " (-");
        put_thousands(line, MAX(values[OLD], values[NEW]) - MIN(values[OLD], values[NEW]));
        text_char(line, ')');
    }
}

static void put_row(LineWriter *table, const SceneDiff *scene) {
    Text name = {.heap = table->line.heap};
    phrase_quote(&name, scene_name(scene));
    text_put(&table->line, "| ");
    // A bar ends a cell even inside a code span.
    for (size_t i = 0; i < name.length; i++) {
        text_add(&table->line, "\\", name.data[i] == '|');
        text_char(&table->line, name.data[i]);
    }
    text_format(&table->line, " | %s | %zu", scene_status_names[scene->status],
                scene->diff.causes.count);
    put_change_cell(&table->line, scene, scene->diff.entities);
    put_change_cell(&table->line, scene, scene->diff.bytes);
    text_put(&table->line, " |");
    end_plain_line(table);
    text_free(&name);
}

static void put_table(LineWriter *writer, const ProjectDiff *diff) {
    // Names are not shortened, which could cut a bar from its backslash.
    LineWriter table = lines_start((DiffStyle){.markdown = true, .all = true}, writer->out.heap);
    text_put(&table.out,
             "| Scene | Status | Changes | Entities | Bytes |\n|---|---|--:|--:|--:|\n");
    size_t shown = 0;
    for (; shown < diff->scenes.count; shown++) {
        size_t length = table.out.length;
        put_row(&table, &diff->scenes.items[shown]);
        if (table.out.length > MARKDOWN_TABLE_BYTES) {
            table.out.length = length;
            text_format(&table.out, "| and %zu more | | | | |\n", diff->scenes.count - shown);
            break;
        }
    }
    put_block(writer, &table.out, diff->scenes.count, "scene");
}

// Writes as many of the group's lines as fit in `room` bytes. False if not even one does.
static bool put_group_within(LineWriter *writer, const FileGroup *group, size_t room) {
    LineWriter items = lines_start(writer->style, writer->out.heap);
    size_t start = writer->out.length;
    size_t count = group->causes.count + group->findings.count;
    for (size_t most = writer->style.all ? MARKDOWN_BYTES : MOST_HEADINGS; most > 0; most /= 2) {
        put_title(writer, group);
        put_items(&items, group, most, 0);
        put_block(writer, &items.out, count, "change");
        if (writer->out.length - start <= room) {
            return true;
        }
        writer->out.length = start;
        items.style.all &=
            most > MOST_HEADINGS; // one cause may have a line for each of many objects
    }
    return false;
}

// A file may take a few times its even share of the room that is left, so that one long list does
// not crowd out the files after it.
static void put_markdown_groups(LineWriter *writer, const FileGroups *groups) {
    enum { SHARES = 3, LEAST_SHARE = 1500 };
    size_t left_out = 0;
    for (size_t i = 0; i < groups->count; i++) {
        size_t room = MARKDOWN_BYTES - MIN(writer->out.length, MARKDOWN_BYTES);
        size_t share = MAX(SHARES * room / (groups->count - i + SHARES - 1), LEAST_SHARE);
        left_out += room < LEAST_SHARE / 10 ||
                    !put_group_within(writer, &groups->items[i], MIN(share, room));
    }
    if (left_out) {
        text_format(&writer->out,
                    "\nThere is no room for %zu more file%s; `--format text` has them all.\n",
                    left_out, plural(left_out));
    }
}

// ---- The whole

static void put_summary(LineWriter *writer, const ProjectDiff *diff) {
    Text *line = &writer->line;
    const char *bold = writer->style.markdown ? "**" : "";
    size_t differing = diff->scenes.count - diff->counts[SCENE_FAILED];
    text_put(line, bold);
    if (diff->scenes.count) {
        put_thousands(line, differing);
    }
    text_put(line, diff->scenes.count ? " of " : "No differences in ");
    put_thousands(line, diff->scene_count);
    text_format(line, " scene%s%s", plural(diff->scene_count),
                diff->scenes.count ? " changed" : "");
    if (diff->counts[SCENE_FAILED]) {
        text_format(line, ", and %zu cannot be baked", diff->counts[SCENE_FAILED]);
    }
    text_put(line, bold);
    if (differing) {
        text_put(line, "; entities ");
        put_thousands(line, diff->entities[OLD]);
        text_put(line, diff->entities[OLD] == diff->entities[NEW] ? " (unchanged)" : " -> ");
    }
    if (diff->entities[OLD] != diff->entities[NEW]) {
        put_thousands(line, diff->entities[NEW]);
    }
    end_plain_line(writer);
}

void project_diff_write_text(const ProjectDiff *diff, DiffStyle style, Heap *heap, Sink sink) {
    FileGroups groups = group_by_file(diff, !style.all, &(Arena){.heap = heap});
    LineWriter writer = lines_start(style, heap);
    if (style.markdown) {
        put_summary(&writer, diff);
        if (diff->scenes.count) {
            put_table(&writer, diff);
        }
        put_markdown_groups(&writer, &groups);
        writer.style.all = false; // so the notes have a bound too
    } else {
        writer.sink = &sink;
        for (size_t i = 0; i < groups.count; i++) {
            put_title(&writer, &groups.items[i]);
            put_items(&writer, &groups.items[i], style.all ? SIZE_MAX : MOST_HEADINGS, 1);
        }
        text_put(&writer.out, groups.count ? "\n" : "");
        put_summary(&writer, diff);
    }
    lines_put_notes(&writer, &diff->notes, diff->not_compared);
    text_flush(&writer.out, sink);
}
