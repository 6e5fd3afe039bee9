#include "inspect/header_windows.h"

#include "base/hash.h"
#include "base/str.h"

// These stand for nothing, so they are removed for good and a game can write `camera.near`. Later
// Windows headers reach them only through NEAR and FAR.
static void remove_macro(const char *name, const char *capitals, Text *before) {
    text_format(before,
                "#if defined(_WIN32) && defined(%s) // from <windows.h>\n"
                "#undef %s\n#undef %s\n#define %s\n#endif\n",
                name, name, capitals, capitals);
}

// Windows has too many macros in capitals to list.
static bool may_be_macro(const char *name) {
    static const char *const lower_case[] = {"cdecl",  "hyper", "interface",
                                             "pascal", "small", NULL};
    return (name[1] && !strpbrk(name, "abcdefghijklmnopqrstuvwxyz")) ||
           keyword_find(name, strlen(name), lower_case) != NONE;
}

static void hide_macro(const char *name, Text *before, Text *after) {
    if (strcmp(name, "near") == 0) {
        remove_macro(name, "NEAR", before);
    } else if (strcmp(name, "far") == 0) {
        remove_macro(name, "FAR", before);
    } else if (may_be_macro(name)) {
        text_format(before, "#ifdef _WIN32\n#pragma push_macro(\"%s\")\n#undef %s\n#endif\n", name,
                    name);
        text_format(after, "#ifdef _WIN32\n#pragma pop_macro(\"%s\")\n#endif\n", name);
    }
}

void header_hide_windows_macros(const HeaderWriter *writer, Text *before, Text *after) {
    Map seen = {.heap = writer->arena->heap};
    for (uint32_t type = 0; type < writer->blob->type_count; type++) {
        for (uint32_t i = 0; i < bake_blob_type_at(writer->blob, type)->field_count; i++) {
            const char *name = writer->types[type].fields[i];
            if (!map_insert(&seen, hash_text(name, 0), NULL)->index++) {
                hide_macro(name, before, after);
            }
        }
    }
}
