// The findings of a check as text. For many scenes that is each error once, a few warnings of each
// code, and a table of them all.
#include "base/hash.h"
#include "review/check/render.h"

// The warnings get this many lines, so that with the table a run without errors is under 100.
enum { LINES_FOR_WARNINGS = 48 };

// The findings that share a digest, in all scenes.
typedef struct Tally {
    const RenderedFinding *first;
    size_t count, files;
    size_t scenes;
    size_t order; // in which it was first met
    size_t rank;  // of a warning's cause, among those of its code
    bool is_shown;
} Tally;

typedef struct Tallies {
    ARRAY(Tally) list;
    Map indices, files;
} Tallies;

typedef uint64_t TallyKey(const RenderedFinding *finding);

static uint64_t by_code(const RenderedFinding *finding) {
    return hash_text(finding->code_name, finding->severity);
}

static uint64_t by_cause(const RenderedFinding *finding) {
    return finding->cause;
}

static uint64_t by_origin(const RenderedFinding *finding) {
    return finding->origin;
}

// `severity` picks the findings, or is SEVERITY_OFF for all.
static Tallies tally(const CheckRun *run, Severity severity, TallyKey *key_of, Heap *heap) {
    Tallies tallies = {.indices.heap = heap, .files.heap = heap};
    for (size_t i = 0; i < run->files.count; i++) {
        const CheckedFile *checked = &run->files.items[i];
        for (size_t j = 0; j < checked->rendered.count; j++) {
            const RenderedFinding *finding = &checked->rendered.items[j];
            if (severity != SEVERITY_OFF && finding->severity != severity) {
                continue;
            }
            uint64_t key = key_of(finding);
            bool added = false;
            MapValue *index = map_insert(&tallies.indices, key, &added);
            if (added) {
                index->index = tallies.list.count;
                array_push(heap, &tallies.list, (Tally){.first = finding, .order = index->index});
            }
            Tally *sum = &tallies.list.items[index->index];
            sum->count += finding->count;
            sum->scenes++;
            sum->files +=
                map_insert(&tallies.files, hash_bytes(&key, sizeof key, finding->file), NULL)
                    ->index++ == 0;
        }
    }
    return tallies;
}

static bool is_of_many(const CheckRun *run) {
    return run->scenes + run->unaffected > 1;
}

// Higher for what is more likely to be a real fault.
static unsigned weight_of(const RenderedFinding *finding) {
    bool is_about_set_up = finding->code == CODE_NO_BAKER || finding->code == CODE_UNUSED_FIELD ||
                           finding->code == CODE_EMPTY_SCENE;
    Severity own = finding->is_lowered ? code_severity(finding->code) : finding->severity;
    return 4 * finding->severity + (is_about_set_up ? 0 : own);
}

static int gravest_first(const void *left, const void *right) {
    const Tally *a = left;
    const Tally *b = right;
    int order = compare_u64(weight_of(b->first), weight_of(a->first));
    order = order ? order : strcmp(a->first->code_name, b->first->code_name);
    order = order ? order : compare_u64(b->count, a->count);
    return order ? order : compare_u64(a->order, b->order);
}

static void print_errors(const CheckRun *run, Text *text) {
    Tallies errors = tally(run, SEVERITY_ERROR, by_origin, text->heap);
    for (size_t i = 0; i < errors.list.count; i++) {
        const Tally *error = &errors.list.items[i];
        text_put(text, error->first->first);
        text_put(text, error->first->repeats);
        if (error->scenes > 1) {
            text_format(text, "  it fails %zu scenes\n", error->scenes);
        }
    }
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++) {
        count++;
    }
    return count;
}

// The commonest cause of each code gets room first, then the second commonest, and so on.
static void choose_warnings(Tally *causes, size_t count) {
    for (size_t i = 1; i < count; i++) {
        bool has_same_code = by_code(causes[i].first) == by_code(causes[i - 1].first);
        causes[i].rank = has_same_code ? causes[i - 1].rank + 1 : 0;
    }
    size_t room = LINES_FOR_WARNINGS;
    for (size_t rank = 0; rank < LINES_FOR_WARNINGS; rank++) {
        for (size_t i = 0; i < count; i++) {
            if (causes[i].rank != rank) {
                continue;
            }
            size_t lines = count_lines(causes[i].first->first) + (causes[i].count > 1);
            if (lines <= room) {
                causes[i].is_shown = true;
                room -= lines;
            }
        }
    }
}

static void print_warnings(const CheckRun *run, Text *text) {
    Tallies warnings = tally(run, SEVERITY_WARNING, by_cause, text->heap);
    array_sort(&warnings.list, gravest_first);
    choose_warnings(warnings.list.items, warnings.list.count);
    size_t left_out = 0;
    for (size_t i = 0; i < warnings.list.count; i++) {
        const Tally *warning = &warnings.list.items[i];
        left_out += warning->is_shown ? 0 : warning->count;
        text_put(text, warning->is_shown ? warning->first->first : "");
        if (warning->is_shown && warning->count > 1) {
            text_format(text, "  and %zu more like it (%zu in all), in %zu file%s\n",
                        warning->count - 1, warning->count, warning->files, plural(warning->files));
        }
    }
    if (left_out) {
        text_format(text, "%zu more warning%s only counted below\n", left_out,
                    left_out == 1 ? " is" : "s are");
    }
}

// The notes that say what the run itself could not do are shown however many scenes there are.
static bool is_always_shown(const RenderedFinding *finding) {
    return finding->severity == SEVERITY_NOTE &&
           (finding->code == CODE_UNKNOWN_GUID || finding->code == CODE_UNMATCHED_PATTERN);
}

void check_print_findings(const CheckRun *run, const RenderOptions *options, Text *text) {
    enum { MOST_NOTES_SHOWN = 3 };
    bool is_digest = is_of_many(run) && !options->show;
    if (is_digest) {
        print_errors(run, text);
        print_warnings(run, text);
    }
    size_t notes = 0;
    for (size_t i = 0; i < run->files.count; i++) {
        const CheckedFile *checked = &run->files.items[i];
        for (size_t j = 0; j < checked->rendered.count; j++) {
            const RenderedFinding *finding = &checked->rendered.items[j];
            if (!is_digest || (is_always_shown(finding) && notes++ < MOST_NOTES_SHOWN)) {
                text_put(text, finding->first);
                text_put(text, finding->repeats);
            }
        }
    }
}

static void print_row(const Tally *row, int width, Text *text) {
    size_t start = text->length;
    print_for_log(text, row->first->code_name);
    text_format(text, "%*s  %-8s %8zu %6zu", MAX(width - (int)(text->length - start), 0), "",
                severity_names[row->first->severity], row->count, row->files);
    if (row->first->is_lowered) {
        text_format(text, "  %s in edition 2",
                    code_severity(row->first->code) == SEVERITY_ERROR ? "an error" : "a warning");
    }
    text_char(text, '\n');
}

void check_print_table(const CheckRun *run, Text *text) {
    enum { MOST_ROWS = 30, MOST_WIDTH = 40 };
    Tallies codes = tally(run, SEVERITY_OFF, by_code, text->heap);
    if (codes.list.count == 0 || !is_of_many(run)) {
        return;
    }
    array_sort(&codes.list, gravest_first);
    int width = 0;
    for (size_t i = 0; i < codes.list.count; i++) {
        width = MAX(width, (int)MIN(strlen(codes.list.items[i].first->code_name), MOST_WIDTH));
    }
    text_format(text, "\n%-*s  %-8s %8s %6s\n", width, "Code", "Severity", "Findings", "Files");
    for (size_t i = 0; i < codes.list.count; i++) {
        if (i >= MOST_ROWS && codes.list.items[i].first->severity != SEVERITY_ERROR) {
            text_format(text, "and %zu more codes\n", codes.list.count - i);
            break;
        }
        print_row(&codes.list.items[i], width, text);
    }
    bool has_project = false;
    for (size_t i = 0; i < run->files.count; i++) {
        has_project |= run->files.items[i].has_project;
    }
    text_put(text, has_project ? "\n"
                               : "\nNext: `bake init` writes a " PROJECT_FILE_NAME
                                 ", with the newest edition's checks.\n");
    text_put(text, "`--show CODE` lists one code in full, and `bake help CODE` explains it.\n");
}
