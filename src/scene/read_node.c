// Reads an object of a scene straight from the scanner into a node, with no JSON value in between.
#include "scene/reader.h"
#include "json/expect.h"
#include "json/print.h"

#define OBJECT_KEYS                                                                              \
    "name", "position", "rotation", "components", "children", "scale", "id", "parent", "prefab", \
        "usage", "euler", "matrix", "static", "active", "section", "overrides", "properties"

const char *const object_keys[] = {OBJECT_KEYS, NULL};
static const char *const prefab_keys[] = {OBJECT_KEYS, "file", "export", NULL};
static_assert(COUNT_OF(prefab_keys) == KEY_UNKNOWN + 1, "a name for each ObjectKey");

// What is carried from one key of an object to the next.
typedef struct PartialObject {
    unsigned pose_keys; // a bit for each ObjectKey of the pose that has been read
    // An id is nearly always a new string, so interning it would miss the CPU's cache. The memory
    // is prefetched when the id is read, and the id is interned at the end of the object.
    Span id;
} PartialObject;

static ObjectKey find_key(Span key, ObjectRole role) {
    // Keys are nearly always in lower case. Once the loop is unrolled, each test is a comparison of
    // one or two integers.
#pragma GCC unroll 17
    for (ObjectKey which = 0; which < KEY_FILE; which++) {
        if (scanned_text_is(key, object_keys[which])) {
            return which;
        }
    }
    uint32_t found =
        keyword_find(key.text, key.length, role == ROLE_PREFAB ? prefab_keys : object_keys);
    return found == NONE ? KEY_UNKNOWN : (ObjectKey)found;
}

// Reads a name, an id or a file name. Returns null for JSON's null, for empty text, and after a
// diagnostic. An id may also be an integer, since exporters number their objects.
static const Str *read_name_or_id(Scanner *scanner, ObjectKey key) {
    if (*scanner->at == '"') {
        Span text = scan_string(scanner);
        return text.length ? intern(scanner->interner, text.text, text.length) : NULL;
    }
    Value value = scan_value(scanner);
    if (value.kind == VALUE_INTEGER && (key == KEY_ID || key == KEY_PARENT)) {
        scanner->unescaped.length = 0;
        json_value(&scanner->unescaped, &value);
        return intern(scanner->interner, scanner->unescaped.data, scanner->unescaped.length);
    }
    if (value.kind != VALUE_NULL) {
        expect_failed(&value, prefab_keys[key], "text", scanner->diags);
    }
    return NULL;
}

// Reads an id into `partial`, to be interned later. Returns false, having read nothing, unless the
// id is a string of plain ASCII that is not empty.
static bool read_id_deferred(Scanner *scanner, Node *node, PartialObject *partial) {
    const char *start = scanner->at + 1;
    const char *end = *scanner->at == '"' ? span_plain_text(start) : start;
    if (end == start || *end != '"') {
        return false;
    }
    node_edit_extra(node, scanner->arena)->id_place = scan_place(scanner);
    partial->id = (Span){start, (size_t)(end - start)};
    intern_soon(scanner->interner, start, partial->id.length);
    scanner->at = end + 1;
    return true;
}

// Reads "id", "parent", "prefab" or "file".
static void read_identifier(Reader *reader, Node *node, ObjectKey key, PartialObject *partial) {
    assert(key == KEY_ID || key == KEY_PARENT || key == KEY_PREFAB || key == KEY_FILE);
    if (key == KEY_ID && read_id_deferred(&reader->scanner, node, partial)) {
        return;
    }
    Place place = scan_place(&reader->scanner);
    const Str *word = read_name_or_id(&reader->scanner, key);
    if (!word) {
        return;
    }
    NodeExtra *extra = node_edit_extra(node, reader->scanner.arena);
    if (key == KEY_ID) {
        extra->id = word;
        extra->id_place = place;
    } else if (key == KEY_PARENT) {
        extra->parent_id = word;
        extra->parent_place = place;
    } else {
        *(key == KEY_FILE ? &extra->file : &extra->prefab) = word;
        extra->prefab_place = place;
    }
}

static void read_setting(Scanner *scanner, Node *node, ObjectKey key) {
    assert(key == KEY_USAGE || key == KEY_STATIC || key == KEY_ACTIVE || key == KEY_SECTION ||
           key == KEY_PROPERTIES || key == KEY_EXPORT);
    Value value = scan_value(scanner);
    Diags *diags = scanner->diags;
    bool active = true;
    int64_t section = 0;
    if (value.kind == VALUE_NULL) {
        return;
    }
    if (key == KEY_USAGE) {
        node_set_usage(node, &value, scanner->arena, diags);
    } else if (key == KEY_STATIC && expect_bool(&value, "static", &node->is_static, diags)) {
        node->given |= GIVEN_STATIC;
    } else if (key == KEY_ACTIVE && expect_bool(&value, "active", &active, diags)) {
        node->inactive = !active;
        node->given |= GIVEN_ACTIVE;
    } else if (key == KEY_SECTION &&
               expect_integer(&value, "section", 0, UINT32_MAX, &section, diags)) {
        node_edit_extra(node, scanner->arena)->section = (uint32_t)section;
        node->given |= GIVEN_SECTION;
    } else if (key == KEY_PROPERTIES && expect_object(&value, "properties", diags)) {
        node_edit_extra(node, scanner->arena)->properties =
            arena_copy(scanner->arena, &value, sizeof value);
    } else if (key == KEY_EXPORT) {
        expect_bool(&value, "export", &node_edit_extra(node, scanner->arena)->exported, diags);
    }
}

// Moves past `opener` and returns true if that is next. Otherwise it skips one value, and reports
// the value unless it is null.
static bool open_container(Scanner *scanner, char opener, const char *what) {
    if (scan_take(scanner, opener)) {
        return true;
    }
    Value value = scan_value(scanner);
    if (value.kind != VALUE_NULL) {
        expect_failed(&value, what, opener == '[' ? "a list" : "an object", scanner->diags);
    }
    return false;
}

static void read_overrides(Reader *reader, Node *node, uint32_t depth) {
    Scanner *scanner = &reader->scanner;
    if (!open_container(scanner, '{', "overrides")) {
        return;
    }
    ARRAY(Override) overrides = {0};
    for (bool first = true; scan_next(scanner, '}', first); first = false) {
        Override override = {.place = scan_place(scanner)};
        Span key = scan_key(scanner);
        override.target = intern(scanner->interner, key.text, key.length);
        bool removes = *scanner->at == 'n';
        override.patch = removes ? NULL : read_node(reader, ROLE_OVERRIDE, depth + 1);
        if (override.patch || (removes && scan_value(scanner).kind == VALUE_NULL)) {
            array_push(reader->scratch, &overrides, override);
        }
    }
    NodeExtra *extra = node_edit_extra(node, scanner->arena);
    extra->overrides =
        arena_copy(scanner->arena, overrides.items, overrides.count * sizeof(Override));
    extra->override_count = (uint32_t)overrides.count;
    heap_free(reader->scratch, overrides.items);
}

void report_misplaced(Diags *diags, Place place, const char *message, const char *hint) {
    diag_add(diags, CODE_MISPLACED_KEY, place, "%s", message)->hint = hint;
}

// Reports the keys that an object in this role cannot have.
static void check_placement(Node *node, ObjectRole role, Diags *diags) {
    NodeExtra *extra = node->extra;
    if (extra->parent_id && role != ROLE_OBJECT) {
        report_misplaced(diags, extra->parent_place, "only a top-level object may have \"parent\"",
                         "use \"children\" here");
    }
    if (extra->prefab && (role == ROLE_OVERRIDE || extra->file)) {
        report_misplaced(diags, extra->prefab_place,
                         role == ROLE_OVERRIDE ? "an override cannot have \"prefab\""
                                               : "\"file\" and \"prefab\" are both given",
                         "add an instance under \"children\" instead");
        extra->prefab = NULL;
    }
    if (extra->override_count && !extra->prefab && !extra->file && role != ROLE_OVERRIDE) {
        report_misplaced(diags, extra->overrides[0].place,
                         "only an instance may have \"overrides\"", "add \"prefab\"");
        extra->override_count = 0;
    }
}

static void read_member(Reader *reader, Node *node, ObjectKey key, uint32_t depth,
                        PartialObject *partial) {
    Scanner *scanner = &reader->scanner;
    switch (key) {
    case KEY_NAME:
        node->name = read_name_or_id(scanner, key);
        node->given |= node->name ? GIVEN_NAME : 0;
        break;
    case KEY_POSITION:
    case KEY_ROTATION:
    case KEY_EULER:
    case KEY_SCALE:
    case KEY_MATRIX:
        read_pose(scanner, node, key, &partial->pose_keys);
        break;
    case KEY_ID:
    case KEY_PARENT:
    case KEY_PREFAB:
    case KEY_FILE:
        read_identifier(reader, node, key, partial);
        break;
    case KEY_COMPONENTS:
        read_components(reader, node);
        break;
    case KEY_CHILDREN:
        if (open_container(scanner, '[', "children")) {
            read_children(reader, node, depth + 1);
        }
        break;
    case KEY_OVERRIDES:
        read_overrides(reader, node, depth);
        break;
    default:
        read_setting(scanner, node, key);
    }
}

Node *read_node(Reader *reader, ObjectRole role, uint32_t depth) {
    Scanner *scanner = &reader->scanner;
    Place place = scan_place(scanner);
    if (*scanner->at != '{') {
        Value value = scan_value(scanner);
        if (!scanner->failed) {
            expect_failed(&value,
                          role == ROLE_PREFAB     ? "a prefab"
                          : role == ROLE_OVERRIDE ? "an override"
                                                  : "an item of this list",
                          "an object", scanner->diags);
        }
        return NULL;
    }
    if (depth > MAX_TREE_DEPTH) {
        report_too_deep(place, scanner->diags);
        reader_blame(reader, NULL);
        scan_stop(scanner);
        return NULL;
    }
    scanner->at++;
    Node *node = node_create(scanner->arena, place);
    unsigned seen = 0; // a bit for each ObjectKey
    PartialObject partial = {0};
    for (bool first = true; scan_next(scanner, '}', first); first = false) {
        const char *key_start = scanner->at;
        Span name = scan_key(scanner);
        ObjectKey key = find_key(name, role);
        if (key == KEY_UNKNOWN || (seen >> key & 1)) {
            Place key_place =
                source_place(scanner->source, (size_t)(key_start - scanner->source->text));
            if (key != KEY_UNKNOWN) {
                report_repeated_key(prefab_keys[key], key_place, scanner->diags);
            } else if (scanner->guessing && !key_is_ignored(name.text, name.length)) {
                scan_stop(scanner);
            } else if (!scanner->failed && !key_is_ignored(name.text, name.length)) {
                report_unknown_key(name.text, name.length, key_place, "an object",
                                   role == ROLE_PREFAB ? prefab_keys : object_keys, scanner->diags);
            }
            scan_value(scanner);
        } else {
            seen |= 1U << key;
            read_member(reader, node, key, depth, &partial);
        }
        blame_new_faults(reader, node);
    }
    if (node->extra && partial.id.length) {
        node->extra->id = intern(scanner->interner, partial.id.text, partial.id.length);
    }
    if (node->extra && !scanner->failed) {
        check_placement(node, role, scanner->diags);
    }
    blame_new_faults(reader, node);
    node_total(node);
    return node;
}
