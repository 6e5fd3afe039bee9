#include "emit/depfile.h"

// Make and Ninja both read the escapes of a space, #, : and $. Where they differ Make is served,
// since it would miss a change, while Ninja only bakes more often than it need.
static bool put_name(const char *name, bool is_target, Text *text, Diags *diags) {
    const char *escaped = is_target ? " #:%" : " #:";
    const char *wild = is_target ? ";|\t=" : ";|\t"; // no escape works, but a wildcard finds it
    if (strpbrk(name, "\n\r")) {
        diag_add(diags, CODE_CANNOT_WRITE, (Place){0}, "a depfile cannot name %s", name)->hint =
            "a line break in a file's name has no escape there";
        return false;
    }
    size_t backslashes = 0;
    for (const char *at = name; *at; at++) {
        // Backslashes are literal, except before a character that one would escape.
        for (size_t i = 0; strchr(escaped, *at) && i <= backslashes; i++) {
            text_char(text, '\\');
        }
        text_add(text, "$", *at == '$');
        text_add(text, strchr(wild, *at) ? "?" : at, 1);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
    return true;
}

bool depfile_write(const char *target, const Input *input, Text *text, Diags *diags) {
    PathList inputs = input_files_used(input, text->heap);
    bool fine = put_name(target, true, text, diags);
    text_char(text, ':');
    if (inputs.count && strchr(inputs.items[0], '=')) {
        text_put(text, " /dev/null"); // as the first word, it would set a variable
    }
    for (size_t i = 0; i < inputs.count && fine; i++) {
        text_put(text, " \\\n  ");
        fine = put_name(inputs.items[i], false, text, diags);
    }
    text_char(text, '\n');
    // An empty rule for each but the scene, so that Make does not stop when one has been deleted.
    for (size_t i = 1; i < inputs.count && fine; i++) {
        if (!strpbrk(inputs.items[i], "%=")) { // Ninja would take it for another output
            text_char(text, '\n');
            put_name(inputs.items[i], true, text, diags);
            text_put(text, ":\n");
        }
    }
    return fine;
}
