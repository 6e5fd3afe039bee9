#include "emit/depfile.h"

#include "os/os.h"

const char *const build_tool_names[] = {"make", "ninja", "cmake-make", "cmake-ninja", NULL};

// How a tool wants the special characters of a name.
typedef struct DepfileSyntax {
    const char *escaped;    // each gets a backslash
    const char *wildcarded; // no escape works, so each becomes a ?, by which Make finds the file
    const char *dollar;
} DepfileSyntax;

// Ninja reads Make's too, except that it takes a name with \[ for a missing file. CMake takes only
// the escapes of a space, # and $, puts back too few of them, and adds its own empty rules.
static const DepfileSyntax syntaxes[] = {
    [BUILD_TOOL_MAKE] = {" #:[", ";|\t", "$$"},
    [BUILD_TOOL_NINJA] = {" #:", "", "$$"},
    [BUILD_TOOL_CMAKE_MAKE] = {" #", ";|\t:[%", "$$"},
    [BUILD_TOOL_CMAKE_NINJA] = {" #", "", "$$$$"},
};

static bool put_name(const char *name, bool is_target, BuildTool tool, Text *text, Diags *diags) {
    const DepfileSyntax *syntax = &syntaxes[tool];
    bool is_make_target = is_target && tool == BUILD_TOOL_MAKE;
    if (strpbrk(name, "\n\r")) {
        diag_add(diags, CODE_CANNOT_WRITE, (Place){0}, "a depfile cannot name %s", name)->hint =
            "a line break in a file's name has no escape there";
        return false;
    }
    size_t backslashes = 0;
    // Every tool on Windows knows the colon of a drive.
    size_t drive_length = os_volume_length(name) && name[1] == ':' ? 2 : 0;
    text_add(text, name, drive_length);
    for (const char *at = name + drive_length; *at; at++) {
        bool escaped = strchr(syntax->escaped, *at) || (is_make_target && *at == '%');
        bool wildcarded = strchr(syntax->wildcarded, *at) || (is_make_target && *at == '=');
        // Backslashes are literal, except before a character that one would escape.
        for (size_t i = 0; escaped && i <= backslashes; i++) {
            text_char(text, '\\');
        }
        if (*at == '$') {
            text_put(text, syntax->dollar);
        } else {
            text_add(text, wildcarded ? "?" : at, 1);
        }
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
    return true;
}

bool depfile_write(const char *target, const Input *input, BuildTool tool, Text *text,
                   Diags *diags) {
    PathList inputs = input_files_used(input, text->heap);
    bool fine = put_name(target, true, tool, text, diags);
    text_char(text, ':');
    if (tool == BUILD_TOOL_MAKE && inputs.count && strchr(inputs.items[0], '=')) {
        text_put(text, " /dev/null"); // as the first word, it would set a variable
    }
    for (size_t i = 0; i < inputs.count && fine; i++) {
        text_put(text, " \\\n  ");
        fine = put_name(inputs.items[i], false, tool, text, diags);
    }
    text_char(text, '\n');
    // An empty rule for each but the scene, so that Make does not stop when one has been deleted.
    for (size_t i = 1; tool == BUILD_TOOL_MAKE && i < inputs.count && fine; i++) {
        if (!strpbrk(inputs.items[i], "%=")) { // Ninja would take it for another output
            text_char(text, '\n');
            put_name(inputs.items[i], true, tool, text, diags);
            text_put(text, ":\n");
        }
    }
    return fine;
}
