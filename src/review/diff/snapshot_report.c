// Fills a snapshot from a report, in one pass. Components stay as text, and are parsed only where
// two differ. Unknown keys are skipped, since a later release may add some.
#include "baking/keys.h"
#include "base/hash.h"
#include "emit/report.h"
#include "inspect/lookup.h"
#include "review/diff/item_pose.h"
#include "review/diff/path_adder.h"
#include "review/skim.h"
#include "json/expect.h"
#include "json/print.h"

enum {
    LONGEST_REMEMBERED = 4096, // of the objects that are recognised by their digests
    REMEMBERED_OBJECTS = 1024,
    REMEMBERED_OUTCOMES = 64,
    OUTCOME_HASHED_BYTES = 32,
    RELEASE_EVERY_BYTES = 4 << 20,
    FEWEST_BYTES_PER_OBJECT = 100, // in a report that bake wrote
};

// The value of an "outcome" with the "reason" and "usage" that follow it, and what they say.
typedef struct OutcomeText {
    Span text;
    uint8_t outcome;
    Usage usage; // 0 if it has none
} OutcomeText;

typedef struct ReportReader {
    Snapshot *snapshot;
    PathAdder *adder;
    Scanner scanner;
    Text path, scratch;
    // Digests of values of "components" that have been found to be valid JSON. Many repeat.
    uint64_t valid_digests[REMEMBERED_OBJECTS];
    OutcomeText outcomes[REMEMBERED_OUTCOMES]; // a report has few that differ
} ReportReader;

// Takes the opening bracket of the next value, which must be `opener`.
static bool enter(Scanner *scanner, char opener) {
    if (!scan_take(scanner, opener)) {
        scan_expected(scanner, opener == '{' ? "an object" : "a list");
    }
    return !scanner->failed;
}

// As scan_next and then scan_key, but quicker for the spacing that bake writes.
static inline bool next_member(Scanner *scanner, bool first, Span *key) {
    const char *at = scanner->at;
    if (first ? at[0] == '"' : memcmp(at, ", \"", 3) == 0) {
        const char *start = at + (first ? 1 : 3);
        const char *end = span_plain_text(start);
        if (memcmp(end, "\": ", 3) == 0) {
            *key = (Span){start, (size_t)(end - start)};
            scanner->at = end + 3;
            scan_peek(scanner);
            return true;
        }
    }
    if (!scan_next(scanner, '}', first)) {
        return false;
    }
    *key = scan_key(scanner);
    return true;
}

#define EACH_MEMBER(scanner, key) \
    for (bool first = enter(scanner, '{'); next_member(scanner, first, key); first = false)
#define EACH_ITEM(scanner) \
    for (bool first = enter(scanner, '['); scan_next(scanner, ']', first); first = false)

static Span read_span(Scanner *scanner) {
    if (scan_peek(scanner) != '"') {
        scan_expected(scanner, "text");
        return (Span){"", 0};
    }
    return scan_string(scanner);
}

static const char *read_text(Scanner *scanner, Text *text) {
    Span span = read_span(scanner);
    text->length = 0;
    text_add(text, span.text, span.length);
    return text_string(text);
}

static uint32_t read_name(Scanner *scanner, const char *const *names, const char *what) {
    const char *start = scanner->at;
    Span name = read_span(scanner);
    uint32_t found = keyword_find(name.text, name.length, names);
    if (found == NONE && !scanner->failed) {
        scanner->at = start;
        scan_expected(scanner, what);
    }
    return found == NONE ? 0 : found;
}

static double read_number(Scanner *scanner) {
    Decimal decimal;
    scan_peek(scanner);
    bool scanned = decimal_scan(scanner->at, &decimal);
    double number = scanned ? decimal_to_double(&decimal) : 0;
    if (!scanned || !isfinite(number)) {
        scan_expected(scanner, "a number");
        return 0;
    }
    scanner->at = decimal.end;
    return number;
}

static uint64_t read_count(Scanner *scanner) {
    double number = read_number(scanner);
    return (uint64_t)MIN(MAX(number, 0), 0x1p53);
}

static void read_numbers(Scanner *scanner, double *numbers, size_t count) {
    size_t read = 0;
    EACH_ITEM(scanner) {
        numbers[MIN(read, count - 1)] = read_number(scanner);
        read++;
    }
    if (read != count && !scanner->failed) {
        scanner->at--;
        scan_expected(scanner, read < count ? "more numbers" : "fewer numbers");
    }
}

static void read_pose(ReportReader *reader, Item *item) {
    Scanner *scanner = &reader->scanner;
    const char *end = item_keep_rounded_pose(item, scanner->at, &reader->snapshot->arena);
    if (end) {
        scanner->at = end;
        return;
    }
    ReportPose pose = REPORT_POSE_DEFAULTS;
    Span key;
    EACH_MEMBER(scanner, &key) {
        if (scanned_text_is(key, "position")) {
            read_numbers(scanner, pose.position, COUNT_OF(pose.position));
        } else if (scanned_text_is(key, "rotation")) {
            read_numbers(scanner, pose.rotation, COUNT_OF(pose.rotation));
        } else if (scanned_text_is(key, "scale")) {
            read_numbers(scanner, pose.scale, COUNT_OF(pose.scale));
        } else if (scanned_text_is(key, "shear")) {
            read_numbers(scanner, pose.shear, COUNT_OF(pose.shear));
        } else {
            skim_value(scanner);
        }
    }
    item_keep_report_pose(item, &pose, &reader->snapshot->arena);
}

static void read_components(ReportReader *reader, Item *item) {
    Scanner *scanner = &reader->scanner;
    const char *start = scanner->at;
    if (*start != '{') {
        scan_expected(scanner, "an object");
        return;
    }
    // A brace in a string makes this length wrong, but then its digest is not that of a valid
    // value.
    size_t length = span_braces(start, LONGEST_REMEMBERED);
    uint64_t digest = hash_bytes(start, length, 0);
    if (reader->valid_digests[digest % REMEMBERED_OBJECTS] == digest) {
        scanner->at += length;
    } else {
        skim_value(scanner);
        if (scanner->failed) {
            return;
        }
        if (scanner->at != start + length) {
            digest = hash_bytes(start, (size_t)(scanner->at - start), 0);
        }
        reader->valid_digests[digest % REMEMBERED_OBJECTS] = digest;
    }
    item->components_at = (uint64_t)(start - scanner->source->text);
    item->content = digest;
}

static Usage read_usage(Scanner *scanner) {
    Usage usage = USAGE_REQUESTED;
    EACH_ITEM(scanner) {
        // The first name is None, which has no bit.
        usage |= (Usage)(1U << read_name(scanner, usage_names, "a usage flag") >> 1);
    }
    return usage;
}

static bool take_text(Scanner *scanner, const char *text, size_t length) {
    bool is_next = !scanner->failed && strncmp(scanner->at, text, length) == 0;
    scanner->at += is_next ? length : 0;
    return is_next;
}

static OutcomeText read_outcome_text(ReportReader *reader) {
    static const char reason[] = ", \"reason\": \"";
    static const char usage[] = ", \"usage\": ";
    Scanner *scanner = &reader->scanner;
    const char *start = scanner->at;
    OutcomeText read = {.outcome = (uint8_t)read_name(scanner, outcome_names, "an outcome")};
    if (take_text(scanner, reason, strlen(reason))) {
        scanner->at--; // back to its quote
        skim_value(scanner);
    }
    if (take_text(scanner, usage, strlen(usage))) {
        read.usage = read_usage(scanner);
    }
    read.text = (Span){start, scanner->failed ? 0 : (size_t)(scanner->at - start)};
    return read;
}

static void read_outcome(ReportReader *reader, Item *item) {
    Scanner *scanner = &reader->scanner;
    OutcomeText *known =
        &reader->outcomes[hash_bytes(scanner->at, OUTCOME_HASHED_BYTES, 0) % REMEMBERED_OUTCOMES];
    if (!known->text.length || !take_text(scanner, known->text.text, known->text.length)) {
        *known = read_outcome_text(reader);
    }
    item->outcome = known->outcome;
    item->usage = known->usage ? known->usage : item->usage;
}

static void read_transforms(ReportReader *reader, Item *item) {
    Scanner *scanner = &reader->scanner;
    const char *start = scanner->at;
    Span key;
    EACH_MEMBER(scanner, &key) {
        item->transforms |= (uint8_t)transform_bit(brief(key.text, key.length).text);
        skim_value(scanner);
    }
    if (!scanner->failed) {
        TransformsText text = {(uint64_t)(start - scanner->source->text),
                               hash_bytes(start, (size_t)(scanner->at - start), 0)};
        item->transforms_text = arena_copy(&reader->snapshot->arena, &text, sizeof text);
    }
}

// An object of the report while its members are being read. They may come in any order, so it joins
// the snapshot only at the end.
typedef struct PendingItem {
    Item item;
    bool has_path, has_outcome;
    uint64_t instance_key; // the key of its "instance" path, or 0
} PendingItem;

static void read_member(ReportReader *reader, Span key, PendingItem *pending) {
    Scanner *scanner = &reader->scanner;
    Item *item = &pending->item;
    if (scanned_text_is(key, "path")) {
        pending->has_path = read_text(scanner, &reader->path)[0];
        path_adder_set(reader->adder, reader->path.data);
    } else if (scanned_text_is(key, "outcome")) {
        read_outcome(reader, item);
        pending->has_outcome = true;
    } else if (scanned_text_is(key, "world")) {
        read_pose(reader, item);
    } else if (scanned_text_is(key, "components")) {
        read_components(reader, item);
    } else if (scanned_text_is(key, "transforms")) {
        read_transforms(reader, item);
    } else if (scanned_text_is(key, "usage")) {
        item->usage = read_usage(scanner);
    } else if (scanned_text_is(key, "parent")) {
        item->parent_key = bake_key(read_text(scanner, &reader->scratch));
    } else if (scanned_text_is(key, "instance")) {
        pending->instance_key = bake_key(read_text(scanner, &reader->scratch));
    } else if (scanned_text_is(key, "id")) {
        const char *id = read_text(scanner, &reader->scratch);
        item->id = arena_text(&reader->snapshot->arena, id, reader->scratch.length);
    } else if (scanned_text_is(key, "section")) {
        item->section = (uint32_t)read_count(scanner);
    } else {
        skim_value(scanner);
    }
}

// Fills in the item at `index`, which so far has only its place in the tree.
static void store_item(ReportReader *reader, const PendingItem *pending, uint32_t index) {
    Snapshot *snapshot = reader->snapshot;
    Item *slot = &snapshot->items.items[index];
    assert(!slot->listed);
    Item item = pending->item;
    item.listed = true;
    item.label = slot->label;
    item.parent = slot->parent;
    item.path_key = slot->path_key;
    item.transforms |= (uint8_t)outcome_transforms(item.outcome);
    item.instance =
        pending->instance_key ? map_index(&snapshot->by_path_key, pending->instance_key) : NONE;
    *slot = item;
}

// Call it at the end, since "edition" may come after the objects.
static void make_keys(Snapshot *snapshot, Text *scratch) {
    for (size_t i = 0; i < snapshot->items.count; i++) {
        Item *item = &snapshot->items.items[i];
        item->key =
            item->id
                ? key_of_id(item->instance == NONE ? 0 : snapshot->items.items[item->instance].key,
                            item->id, scratch)
                : snapshot_key_without_id(snapshot, item);
    }
}

static void read_object(ReportReader *reader) {
    Scanner *scanner = &reader->scanner;
    Place place = scan_place(scanner);
    static const WorldPose at_origin = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}},
                                        {0, 0, 0, 1}};
    PendingItem pending = {.item = {.pose = &at_origin, .pose_form = POSE_WHOLE}};
    Span key;
    EACH_MEMBER(scanner, &key) {
        read_member(reader, key, &pending);
    }
    if (scanner->failed) {
        return;
    }
    uint32_t index = pending.has_path ? path_adder_reach(reader->adder) : NONE;
    const char *problem = !pending.has_path                             ? "has no \"path\""
                          : !pending.has_outcome                        ? "has no \"outcome\""
                          : index == NONE                               ? "is nested too deeply"
                          : reader->snapshot->items.items[index].listed ? "is listed twice"
                                                                        : NULL;
    if (problem) {
        diag_add(scanner->diags, CODE_WRONG_FILE, place, "an object of the report %s", problem)
            ->hint = "bake the report again";
        scan_stop(scanner);
    } else {
        store_item(reader, &pending, index);
    }
}

// The count is only a hint, so a wrong one is no error, and cannot take much memory.
static void reserve_objects(Scanner *scanner, Snapshot *snapshot) {
    uint64_t count = 0;
    decimal_digits(scanner->at, &count);
    snapshot_reserve(snapshot, (size_t)MIN(count, scanner->source->size / FEWEST_BYTES_PER_OBJECT));
    skim_value(scanner);
}

static void read_summary(Scanner *scanner, Snapshot *snapshot) {
    Span key;
    EACH_MEMBER(scanner, &key) {
        if (scanned_text_is(key, "objects") && is_digit(*scanner->at)) {
            reserve_objects(scanner, snapshot);
        } else if (scanned_text_is(key, "entities")) {
            snapshot->entities = read_count(scanner);
        } else if (scanned_text_is(key, "blobBytes")) {
            snapshot->bytes = read_count(scanner);
        } else {
            skim_value(scanner);
        }
    }
}

static void read_types(Scanner *scanner, Snapshot *snapshot) {
    Value list = scan_value(scanner);
    if (!scanner->failed) {
        snapshot->types = type_table_read(&list, &snapshot->arena, scanner->diags);
        snapshot->has_types = true;
    }
}

// Each is spelled again as dump_asset spells it, whatever has been done to the report's layout.
static void read_assets(ReportReader *reader) {
    Value list = scan_value(&reader->scanner);
    Text *text = &reader->scratch;
    for (uint32_t i = 0; list.kind == VALUE_ARRAY && i < list.count; i++) {
        const Value *path = value_get(&list.items[i], "path");
        const Value *sections = value_get(&list.items[i], "sections");
        if (path && sections) {
            Value asset =
                value_from_items(VALUE_OBJECT, (Value[]){*path, *sections}, 2, list.place);
            text->length = 0;
            json_value(text, &asset);
            reader->snapshot->assets =
                hash_bytes(text->data, text->length, reader->snapshot->assets);
        }
    }
}

static void read_objects(ReportReader *reader) {
    Scanner *scanner = &reader->scanner;
    size_t released = 0;
    EACH_ITEM(scanner) {
        if ((size_t)(scanner->at - scanner->source->text) >= released + RELEASE_EVERY_BYTES) {
            file_done_with(&scanner->source->file, released, RELEASE_EVERY_BYTES);
            released += RELEASE_EVERY_BYTES;
        }
        read_object(reader);
    }
}

void snapshot_read_report(Snapshot *snapshot, const Source *source, Worker *worker) {
    Heap *heap = snapshot->arena.heap;
    ReportReader reader = {
        .snapshot = snapshot,
        .adder = &(PathAdder){.snapshot = snapshot},
        .scanner = scanner_start(source, worker->arena, worker->interner, heap, worker->diags),
        .path.heap = heap,
        .scratch.heap = heap};
    Scanner *scanner = &reader.scanner;
    bool has_objects = false;
    snapshot->kind = SNAPSHOT_REPORT;
    snapshot->report = *source;
    snapshot->edition = 1;
    snapshot->pose_tolerance = DEFAULT_POSE_TOLERANCE;
    Span key;
    EACH_MEMBER(scanner, &key) {
        if (scanned_text_is(key, "objects")) {
            read_objects(&reader);
            has_objects = true;
        } else if (scanned_text_is(key, "summary")) {
            read_summary(scanner, snapshot);
        } else if (scanned_text_is(key, "types")) {
            read_types(scanner, snapshot);
        } else if (scanned_text_is(key, "assets")) {
            read_assets(&reader);
        } else if (scanned_text_is(key, "edition")) {
            uint64_t edition = read_count(scanner);
            snapshot->edition = (uint32_t)MIN(edition, UINT8_MAX);
        } else if (scanned_text_is(key, "poseTolerance")) {
            snapshot->pose_tolerance = read_number(scanner);
        } else if (scanned_text_is(key, "rules")) {
            snapshot->rules = (Rules)read_name(scanner, rules_names, "documented or unity");
        } else if (scanned_text_is(key, "version")) {
            Value version = scan_value(scanner);
            if (!scanner->failed &&
                !expect_version(&version, "report", REPORT_VERSION, worker->diags)) {
                scan_stop(scanner);
            }
        } else {
            skim_value(scanner);
        }
    }
    scan_finish(scanner);
    make_keys(snapshot, &reader.scratch);
    if (!has_objects && !scanner->failed) {
        diag_add(worker->diags, CODE_WRONG_FILE, source_whole(source),
                 "the report has no \"objects\"")
            ->hint = "bake the report again";
    }
}
