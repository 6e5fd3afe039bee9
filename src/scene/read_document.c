// The top level of a scene file or a project file.
#include <inttypes.h>

#include "input/decode.h"
#include "scene/reader.h"
#include "world/edition.h"
#include "json/expect.h"

typedef enum DocumentKey {
    VERSION,
    EDITION,
    NAME,
    RULES,
    INCLUDE,
    TYPES,
    BAKERS,
    SYSTEMS,
    CHECKS,
    TARGETS,
    STREAMING,
    PROFILES,
    PREFABS,
    OBJECTS,
    FORMAT, // from here on, for a project only
    SCENES,
    ASSETS,
    BASELINE,
    DOCUMENT_KEY_COUNT
} DocumentKey;

#define SCENE_KEYS                                                                            \
    "version", "edition", "name", "rules", "include", "types", "bakers", "systems", "checks", \
        "targets", "streaming", "profiles", "prefabs", "objects"

const char *const scene_keys[] = {SCENE_KEYS, NULL};
static const char *const project_keys[] = {SCENE_KEYS, "format",   "scenes",
                                           "assets",   "baseline", NULL};
static_assert(COUNT_OF(project_keys) == DOCUMENT_KEY_COUNT + 1, "a name for each DocumentKey");

static void read_prefabs(Reader *reader, Document *document) {
    Scanner *scanner = &reader->scanner;
    Map seen = {.heap = reader->scratch};
    for (bool first = true; scan_next(scanner, '}', first); first = false) {
        PrefabDefinition prefab = {.place = scan_place(scanner)};
        Span key = scan_key(scanner);
        prefab.name = intern(scanner->interner, key.text, key.length);
        bool repeated = map_insert(&seen, prefab.name->id, NULL)->index++ > 0;
        if (repeated && !scanner->failed) {
            report_repeated_key(BRIEF(prefab.name), prefab.place, scanner->diags);
        }
        reader_blame(reader, NULL);
        prefab.root = read_node(reader, ROLE_PREFAB, 1);
        if (prefab.root && !repeated) {
            array_push(scanner->arena->heap, &document->prefabs, prefab);
        }
    }
}

// False if it is a later one than this release has.
static bool read_edition(const Value *value, Document *document, Diags *diags) {
    int64_t edition = 0;
    expect_integer(value, "\"edition\"", 1, INT64_MAX, &edition, diags);
    if (edition > NEWEST_EDITION) {
        diag_add(diags, CODE_NEWER_VERSION, value->place,
                 "edition %" PRId64 " is newer than this release", edition);
        diag_hint(diags, "the newest that it has is %d; use a later release of bake",
                  NEWEST_EDITION);
        return false;
    }
    document->edition = (uint32_t)edition;
    return true;
}

// False if the rest of the file means nothing to this release.
static bool read_setting(Scanner *scanner, Document *document, ProjectKeys *project,
                         DocumentKey key) {
    const Value **kept[DOCUMENT_KEY_COUNT] = {
        [INCLUDE] = &document->include,     [TYPES] = &document->types,
        [BAKERS] = &document->bakers,       [SYSTEMS] = &document->systems,
        [CHECKS] = &document->checks,       [TARGETS] = &document->targets,
        [STREAMING] = &document->streaming, [PROFILES] = &document->profiles,
        [SCENES] = &project->scenes,        [ASSETS] = &project->assets,
        [BASELINE] = &project->baseline};
    Value value = scan_value(scanner);
    uint32_t choice = 0;
    if (value.kind == VALUE_NULL) {
        return true;
    }
    if (key == VERSION) {
        return expect_version(&value, document->project ? "project" : "scene", SCENE_VERSION,
                              scanner->diags);
    }
    if (key == EDITION) {
        return read_edition(&value, document, scanner->diags);
    }
    if (key == NAME) {
        expect_string(&value, "name", &document->name, scanner->diags);
    } else if (key == RULES) {
        document->has_rules = expect_keyword(&value, "rules", rules_names, &choice, scanner->diags);
        document->rules = (Rules)choice;
    } else if (key == FORMAT) {
        expect_keyword(&value, "format", (const char *const[]){PROJECT_FORMAT, NULL}, &choice,
                       scanner->diags);
    } else if (kept[key]) {
        *kept[key] = arena_copy(scanner->arena, &value, sizeof value);
    } else {
        expect_failed(&value, scene_keys[key], key == PREFABS ? "an object" : "a list",
                      scanner->diags);
    }
    return true;
}

// What was found before a newer "version" or "edition" may be right there, so only that is
// reported.
static void keep_only_last_diag(Reader *reader) {
    Diags *diags = reader->scanner.diags;
    diags->list.items[reader->first_diag] = diags->list.items[diags->list.count - 1];
    diags->list.count = reader->first_diag + 1;
    reader->blamed.count = 0;
}

static void report_unknown(Span name, Place place, bool is_project, Diags *diags) {
    report_unknown_key(name.text, name.length, place, is_project ? "a project" : "a scene",
                       is_project ? project_keys : scene_keys, diags);
    if (keyword_find(name.text, name.length, (const char *const[]){"plugin", "plugins", NULL}) !=
        NONE) {
        diag_hint(diags, "a file cannot name code to run; use --plugin");
    } else if (keyword_find(name.text, name.length, project_keys) != NONE) {
        diag_hint(diags, "that key belongs in a project file, " PROJECT_FILE_NAME);
    }
}

static void read_members(Reader *reader, Document *document, Node *top, bool is_project) {
    Scanner *scanner = &reader->scanner;
    const char *const *keys = is_project ? project_keys : scene_keys;
    ProjectKeys *project = NEW(scanner->arena, ProjectKeys);
    document->project = is_project ? project : NULL;
    unsigned seen = 0;
    for (bool first = true; scan_next(scanner, '}', first); first = false) {
        Place place = scan_place(scanner);
        Span name = scan_key(scanner);
        uint32_t key = keyword_find(name.text, name.length, keys);
        reader_blame(reader, NULL);
        if (key == NONE || (seen >> key & 1)) {
            if (key != NONE) {
                report_repeated_key(keys[key], place, scanner->diags);
            } else if (!scanner->failed && !key_is_ignored(name.text, name.length)) {
                report_unknown(name, place, is_project, scanner->diags);
            }
            scan_value(scanner);
            continue;
        }
        seen |= 1U << key;
        if (key == OBJECTS && scan_take(scanner, '[')) {
            Arena *definitions = scanner->arena;
            scanner->arena = reader->bulk;
            read_children(reader, top, 1);
            scanner->arena = definitions;
        } else if (key == PREFABS && scan_take(scanner, '{')) {
            read_prefabs(reader, document);
        } else if (!read_setting(scanner, document, project, (DocumentKey)key)) {
            keep_only_last_diag(reader);
            scan_stop(scanner);
        }
    }
}

static Document *read_document(Source *source, bool is_project, const Workers *workers) {
    Worker main_worker = workers_main(workers);
    if (!source->text && !input_decode(source, workers->heap, workers->diags)) {
        return NULL;
    }
    Heap *scratch = heap_create(workers->heap);
    Arena *bulk = arenas_create(heap_create(workers->heap), pool_size(workers->pool));
    Reader reader = {.scanner = scanner_start(source, main_worker.arena, main_worker.interner,
                                              scratch, workers->diags),
                     .scratch = scratch,
                     .memo = component_memo_create(source, scratch),
                     .runs = read_ahead(source, workers, bulk, scratch),
                     .bulk = bulk,
                     .first_diag = workers->diags->list.count};
    Scanner *scanner = &reader.scanner;
    Document *document = NEW(main_worker.arena, Document);
    scan_peek(scanner);
    Node *top = node_create(main_worker.arena, scan_place(scanner));
    *document = (Document){.source = source, .top = top, .bulk = bulk->heap};
    if (scan_take(scanner, '{')) {
        read_members(&reader, document, top, is_project);
    } else {
        Value value = scan_value(scanner);
        if (!scanner->failed) {
            expect_failed(&value, "a scene", "an object, such as {\"objects\": [...]}",
                          workers->diags);
            scan_stop(scanner);
        }
    }
    scan_finish(scanner);
    bool whole = !scanner->failed && link_flat_objects(top, workers, scratch);
    node_total(top);
    reader_add_paths(&reader, document);
    file_done_with(&source->file, 0, source->file.size);
    heap_destroy(scratch);
    return whole ? document : NULL;
}

Document *document_read(Source *source, const Workers *workers) {
    return read_document(source, false, workers);
}

Document *document_read_project(Source *source, const Workers *workers) {
    return read_document(source, true, workers);
}
