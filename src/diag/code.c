#include "diag/code.h"

#include <string.h>

static const CodeInfo codes[] = {
#define CODE(id, name, kind, explanation) {name, KIND_##kind, explanation},
#include "diag/codes/all.def"
#undef CODE
};

const char *const severity_names[] = {"off", "note", "warning", "error", NULL};

const CodeInfo *code_info(Code code) {
    return &codes[code];
}

Code code_find(const char *name) {
    Code code = 0;
    while (code < CODE_COUNT && strcmp(codes[code].name, name) != 0) {
        code++;
    }
    return code;
}

Severity code_severity(Code code) {
    CodeKind kind = codes[code].kind;
    return kind == KIND_NOTE      ? SEVERITY_NOTE
           : kind == KIND_WARNING ? SEVERITY_WARNING
                                  : SEVERITY_ERROR;
}

bool code_has_prefix(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

Code code_find_kind(const char *name) {
    return code_has_prefix(name, RULE_PREFIX)     ? CODE_RULE
           : code_has_prefix(name, PLUGIN_PREFIX) ? CODE_PLUGIN_WARNING
                                                  : code_find(name);
}
