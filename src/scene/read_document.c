// The top level of a scene file.
#include "input/decode.h"
#include "scene/reader.h"
#include "json/expect.h"

enum { VERSION, NAME, RULES, INCLUDE, TYPES, BAKERS, SYSTEMS, CHECKS, PREFABS, OBJECTS };
static const char *const keys[] = {"version", "name",   "rules",   "include", "types", "bakers",
                                   "systems", "checks", "prefabs", "objects", NULL};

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

// False if the rest of the file means nothing to this release.
static bool read_setting(Scanner *scanner, Document *document, uint32_t key) {
    const Value **definitions[] = {[INCLUDE] = &document->include,
                                   [TYPES] = &document->types,
                                   [BAKERS] = &document->bakers,
                                   [SYSTEMS] = &document->systems,
                                   [CHECKS] = &document->checks};
    Value value = scan_value(scanner);
    uint32_t rules = 0;
    if (value.kind == VALUE_NULL) {
        return true;
    }
    if (key == VERSION) {
        return expect_version(&value, "scene", SCENE_VERSION, scanner->diags);
    }
    if (key == NAME) {
        expect_string(&value, "name", &document->name, scanner->diags);
    } else if (key == RULES) {
        document->has_rules = expect_keyword(&value, "rules", rules_names, &rules, scanner->diags);
        document->rules = (Rules)rules;
    } else if (key >= PREFABS) {
        expect_failed(&value, keys[key], key == PREFABS ? "an object" : "a list", scanner->diags);
    } else {
        *definitions[key] = arena_copy(scanner->arena, &value, sizeof value);
    }
    return true;
}

// What was found before a newer "version" may be right in that version, so only that is reported.
static void keep_only_last_diag(Reader *reader) {
    Diags *diags = reader->scanner.diags;
    diags->list.items[reader->first_diag] = diags->list.items[diags->list.count - 1];
    diags->list.count = reader->first_diag + 1;
    reader->blamed.count = 0;
}

static void read_members(Reader *reader, Document *document, Node *top) {
    Scanner *scanner = &reader->scanner;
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
                report_unknown_key(name.text, name.length, place, "a scene", keys, scanner->diags);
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
        } else if (!read_setting(scanner, document, key)) {
            keep_only_last_diag(reader);
            scan_stop(scanner);
        }
    }
}

Document *document_read(Source *source, const Workers *workers) {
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
        read_members(&reader, document, top);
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
