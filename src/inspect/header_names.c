#include "inspect/header_names.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/utf8.h"

// The keywords of C23 and C++23, and what compilers and common headers define.
static const char reserved_words[] =
    " EOF NULL alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char"
    " class co_await co_return co_yield compl complex concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum errno explicit"
    " export extern false float for friend goto i386 if inline int linux long main mutable namespace"
    " new noexcept noreturn not not_eq nullptr offsetof operator or or_eq private protected public"
    " register reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast std stderr stdin stdout struct switch template this thread_local throw true try"
    " typedef typeid typename typeof typeof_unqual union unix unreachable unsigned using virtual"
    " void volatile while xor xor_eq ";

static bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static bool is_letter_or_digit(char byte) {
    return is_letter(byte) || (byte >= '0' && byte <= '9');
}

static bool ends_with(const char *name, const char *ending) {
    size_t length = strlen(name);
    return length >= strlen(ending) && strcmp(name + length - strlen(ending), ending) == 0;
}

static bool is_reserved(const char *name) {
    static const char *const limit_prefixes[] = {"INT",    "UINT",  "SIZE_", "PTRDIFF_",
                                                 "WCHAR_", "WINT_", "SIG_"};
    size_t length = strlen(name);
    for (const char *at = reserved_words; (at = strstr(at, name)) != NULL; at++) {
        if (at[-1] == ' ' && at[length] == ' ') {
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(limit_prefixes); i++) {
        if (strncmp(name, limit_prefixes[i], strlen(limit_prefixes[i])) == 0 &&
            (ends_with(name, "_MIN") || ends_with(name, "_MAX") || ends_with(name, "_C") ||
             ends_with(name, "_WIDTH"))) {
            return true;
        }
    }
    bool is_ours = strncmp(name, "bake_", 5) == 0 || strncmp(name, "BAKE_", 5) == 0;
    return ends_with(name, "_t") || (is_ours && !ends_with(name, "_"));
}

bool c_name_is_plain(const char *name) {
    for (const char *at = name; *at; at++) {
        if (!is_letter_or_digit(*at) && (*at != '_' || at[1] == '_')) {
            return false;
        }
    }
    return is_letter(name[0]) && !is_reserved(name);
}

// Spells `name` as an identifier that is not reserved, into an empty text. A character beyond ASCII
// becomes its code point, so that names in other scripts stay distinct.
static void add_spelling(Text *text, const char *name) {
    assert(text->length == 0);
    for (size_t left = strlen(name), size; left; name += size, left -= size) {
        uint32_t point = 0;
        size = utf8_decode(name, left, &point);
        if (text->length == 0 && size <= 1 && !is_letter(*name)) {
            text_char(text, 'n');
        }
        if (size > 1) {
            text_format(text, "u%04X", point);
        } else if (is_letter_or_digit(*name)) {
            text_char(text, *name);
        } else if (text->data[text->length - 1] != '_') {
            text_char(text, '_');
        }
        size = MAX(size, 1);
    }
    text_put(text, text->length ? "" : "n");
    text_put(text, is_reserved(text_string(text)) ? "_" : "");
}

static bool is_taken(const CNames *names, uint64_t key) {
    return names && (map_find(&names->taken, key) || is_taken(names->outer, key));
}

const char *c_name_claim(CNames *names, const char *wanted) {
    Text name = {.heap = names->arena->heap};
    add_spelling(&name, wanted);
    size_t stem = name.length;
    uint64_t stem_key = hash_bytes(name.data, stem, 0);
    uint64_t key = stem_key;
    while (is_taken(names, key)) {
        // The stem's entry counts the numbers tried, so that many clashes cost no more than few.
        uint64_t number = ++map_insert(&names->taken, stem_key, NULL)->index + 1;
        name.length = stem;
        text_format(&name, "%s%" PRIu64, name.data[stem - 1] == '_' ? "" : "_", number);
        key = hash_bytes(name.data, name.length, 0);
    }
    map_insert(&names->taken, key, NULL);
    return text_keep(&name, names->arena);
}

void c_add_literal(Text *text, const char *string) {
    text_char(text, '"');
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        if (*at < ' ' || *at > '~') {
            text_format(text, "\\%03o", *at);
        } else {
            text_add(text, "\\", *at == '"' || *at == '\\' || *at == '?'); // ?? starts a trigraph
            text_char(text, (char)*at);
        }
    }
    text_char(text, '"');
}
