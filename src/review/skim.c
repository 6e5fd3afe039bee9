#include "review/skim.h"

#include "checks/baseline.h"
#include "diag/suggest.h"
#include "input/decode.h"
#include "scene/document.h"
#include "json/expect.h"

enum { DEEPEST = 4096 };

static void skip(Scanner *scanner, unsigned depth) {
    char opener = scan_peek(scanner);
    Decimal number;
    if (opener == '"') {
        scan_string(scanner);
    } else if (decimal_scan(scanner->at, &number)) {
        scanner->at = number.end;
    } else if ((opener != '{' && opener != '[') || depth == DEEPEST) {
        scan_value(scanner);
    } else {
        scanner->at++;
        for (bool first = true; scan_next(scanner, opener == '{' ? '}' : ']', first);
             first = false) {
            if (opener == '{') {
                scan_key(scanner);
            }
            skip(scanner, depth + 1);
        }
    }
}

void skim_value(Scanner *scanner) {
    skip(scanner, 0);
}

// For a report whose "format" has been sorted to the end. It looks ahead on a copy of the scanner,
// and no further than a scene's first "children".
static bool lists_outcomes(const Scanner *at_list) {
    Scanner ahead = *at_list;
    ahead.guessing = true;
    ahead.unescaped = (Text){.heap = ahead.unescaped.heap};
    ahead.open_items.items = NULL;
    ahead.open_items.capacity = 0;
    if (!scan_take(&ahead, '[') || !scan_take(&ahead, '{')) {
        return false;
    }
    for (bool first = true; scan_next(&ahead, '}', first); first = false) {
        Span key = scan_key(&ahead);
        if (scanned_text_is(key, "outcome") || keyword_is(key.text, key.length, "children")) {
            return scanned_text_is(key, "outcome");
        }
        skim_value(&ahead);
    }
    return false;
}

static bool resembles_objects(Span key) {
    Brief spelled = brief(key.text, key.length);
    return suggest_offer(&(Suggestion){.wanted = spelled.text}, "objects");
}

// A scene whose "objects" is misspelled or is no list must fail, not be passed over. It is told
// from another program's file by having nothing else that a scene could not have.
static JsonKind skim_members(Scanner *scanner, bool thorough) {
    static const char *const definition_keys[] = {"types", "bakers", "systems", "prefabs", NULL};
    JsonKind declared = JSON_OTHER;
    bool nearly = false;
    bool has_objects = false;
    bool foreign = false;
    bool defines = false;
    for (bool first = true; scan_next(scanner, '}', first); first = false) {
        Span key = scan_key(scanner);
        if (declared == JSON_OTHER && keyword_is(key.text, key.length, "objects") &&
            *scanner->at == '[') {
            if (!lists_outcomes(scanner)) {
                return JSON_SCENE;
            }
            has_objects = true;
        }
        if (scanned_text_is(key, "format") && *scanner->at == '"') {
            Span format = scan_string(scanner);
            declared = scanned_text_is(format, "bake-report")                   ? JSON_REPORT
                       : scanned_text_is(format, BASELINE_FORMAT)               ? JSON_BASELINE
                       : keyword_is(format.text, format.length, PROJECT_FORMAT) ? JSON_PROJECT
                                                                                : JSON_OTHER;
            if (declared != JSON_OTHER && !thorough) {
                break;
            }
            foreign = true;
            continue;
        }
        if (keyword_is(key.text, key.length, "objects") ||
            (*scanner->at == '[' && resembles_objects(key))) {
            nearly = true;
        } else if (!key_is_ignored(key.text, key.length)) {
            foreign |= keyword_find(key.text, key.length, scene_keys) == NONE;
            defines |= keyword_find(key.text, key.length, definition_keys) != NONE;
        }
        skim_value(scanner);
    }
    if (declared != JSON_OTHER) {
        return declared;
    }
    return has_objects || (nearly && !foreign) ? JSON_SCENE
           : defines && !foreign               ? JSON_DEFINITIONS
                                               : JSON_OTHER;
}

JsonKind skim_file(Source *source, bool thorough, Worker *worker) {
    Heap *heap = worker->arena->heap;
    if (!input_decode(source, heap, worker->diags)) {
        return JSON_BROKEN;
    }
    Diags faults = {.arena = worker->arena};
    Scanner scanner = scanner_start(source, worker->arena, worker->interner, heap, &faults);
    JsonKind kind = JSON_OTHER;
    if (scan_take(&scanner, '{')) {
        kind = skim_members(&scanner, thorough);
    } else {
        skim_value(&scanner);
    }
    if (kind >= JSON_DEFINITIONS || (thorough && kind != JSON_SCENE)) {
        scan_finish(&scanner);
    }
    if (scanner.failed) {
        diags_move(worker->diags, &faults);
    }
    return scanner.failed ? JSON_BROKEN : kind;
}
