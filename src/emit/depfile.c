#include "emit/depfile.h"

#include "base/hash.h"

// The escapes that both Make and Ninja read.
static bool put_name(const char *name, Text *text, Diags *diags) {
    if (strpbrk(name, "\n\r")) {
        diag_add(diags, CODE_CANNOT_WRITE, (Place){0}, "a depfile cannot name %s", name)->hint =
            "a line break in a file's name has no escape there";
        return false;
    }
    size_t backslashes = 0;
    for (const char *at = name; *at; at++) {
        // Backslashes are literal, except before a character that one would escape.
        for (size_t i = 0; strchr(" \t#:", *at) && i <= backslashes; i++) {
            text_char(text, '\\');
        }
        text_add(text, "$", *at == '$');
        text_char(text, *at);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
    return true;
}

bool depfile_write(const char *target, const Sources *sources, Text *text, Diags *diags) {
    Map listed = {.heap = text->heap};
    ARRAY(const char *) inputs = {0};
    for (size_t i = 0; i < sources->all.count; i++) {
        const Source *source = sources->all.items[i];
        if (source->on_disk &&
            !map_insert(&listed, hash_bytes(source->path, strlen(source->path), 0), NULL)
                 ->index++) {
            array_push(text->heap, &inputs, source->path);
        }
    }
    bool fine = put_name(target, text, diags);
    text_char(text, ':');
    for (size_t i = 0; i < inputs.count && fine; i++) {
        text_put(text, " \\\n  ");
        fine = put_name(inputs.items[i], text, diags);
    }
    text_char(text, '\n');
    // An empty rule for each but the scene, so that Make does not stop when one has been deleted.
    for (size_t i = 1; i < inputs.count && fine; i++) {
        text_char(text, '\n');
        put_name(inputs.items[i], text, diags);
        text_put(text, ":\n");
    }
    return fine;
}
