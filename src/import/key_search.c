#include "import/key_search.h"

#include "json/scan.h"

// A block and the bytes after it that are looked at must fit in a file's padding.
enum { BLOCK_BYTES = 32, SMALL_LETTER = 0x20 };

// The first three letters of each key, and then of the two words that are signs of assets.
typedef struct KeyStarts {
    unsigned char letters[4][3];
} KeyStarts;

static inline unsigned char starts_key(const unsigned char *at, const unsigned char letters[3]) {
    return (unsigned char)(((at[1] | SMALL_LETTER) == letters[0]) &
                           ((at[2] | SMALL_LETTER) == letters[1]) &
                           ((at[3] | SMALL_LETTER) == letters[2]));
}

// It has no branches, so that a compiler can test a whole block at once.
static inline unsigned char is_candidate(const unsigned char *at, const KeyStarts *starts) {
    return (
        unsigned char)(((at[0] == '"') &
                        (starts_key(at, starts->letters[0]) | starts_key(at, starts->letters[1]) |
                         starts_key(at, starts->letters[2]) | starts_key(at, starts->letters[3]))) |
                       (at[0] == '\\'));
}

static bool has_candidate(const unsigned char *block, KeyStarts starts) {
    unsigned char found = 0;
    for (size_t i = 0; i < BLOCK_BYTES; i++) {
        found |= is_candidate(block + i, &starts);
    }
    return found;
}

static bool escapes_ascii_letter(const char *at) {
    return strncmp(at, "\\u00", 4) == 0 && at[4] >= '4' && at[4] <= '7';
}

static void visit_strings(Scanner *scanner, KeyValueVisitor *visit, Mentions *mentions) {
    bool is_list = scan_take(scanner, '[');
    while (!scanner->failed && scan_peek(scanner) == '"') {
        Span text = scan_string(scanner);
        // Anything longer is not a path, but data in a URI.
        if (text.length < OS_PATH_SIZE) {
            visit(scanner->source, arena_text(mentions->arena, text.text, text.length), mentions);
        }
        if (!is_list || !scan_take(scanner, ',')) {
            break;
        }
    }
}

static bool is_sign_of_assets(const char *quote) {
    static const char *const signs[] = {"edition", "asset", "asset[]", NULL};
    return keyword_find(quote + 1, strcspn(quote + 1, "\""), signs) != NONE;
}

static void visit_if_key(Scanner scanner, const char *const keys[2], KeyValueVisitor *visit,
                         Mentions *mentions) {
    Span key = scan_key(&scanner);
    if (!scanner.failed &&
        (keyword_is(key.text, key.length, keys[0]) || keyword_is(key.text, key.length, keys[1]))) {
        visit_strings(&scanner, visit, mentions);
    }
    text_free(&scanner.unescaped);
}

void key_search(const Source *source, const char *const keys[2], KeyValueVisitor *visit,
                const Import *import, Mentions *mentions) {
    KeyStarts starts = {.letters = {[2] = {'e', 'd', 'i'}, [3] = {'a', 's', 's'}}};
    memcpy(starts.letters[0], keys[0], sizeof starts.letters[0]);
    memcpy(starts.letters[1], keys[1], sizeof starts.letters[1]);
    Scanner scanner = scanner_start(source, mentions->arena, workers_main(import->workers).interner,
                                    mentions->arena->heap, &(Diags){.arena = mentions->arena});
    scanner.guessing = true;
    const unsigned char *text = (const unsigned char *)source->text;
    for (size_t block = 0; block < source->size; block += BLOCK_BYTES) {
        size_t end =
            has_candidate(text + block, starts) ? MIN(block + BLOCK_BYTES, source->size) : 0;
        for (size_t i = block; i < end; i++) {
            scanner.at = source->text + i;
            if (text[i] == '\\') {
                mentions->may_read_more |= escapes_ascii_letter(scanner.at);
            } else if (is_candidate(text + i, &starts)) {
                mentions->may_have_assets |= is_sign_of_assets(scanner.at);
                visit_if_key(scanner, keys, visit, mentions);
            }
        }
    }
}
