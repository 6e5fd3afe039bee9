// The one table of diagnostic codes, which is kept by subject in codes/. A code's name is public
// and lasts for ever. Each has an input that raises it in testdata/diagnostics/.
#ifndef BAKE_DIAG_CODE_H
#define BAKE_DIAG_CODE_H

#include "base/common.h"

typedef enum Severity { SEVERITY_OFF, SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef enum CodeKind {
    KIND_NOTE,
    KIND_WARNING,
    KIND_ERROR,  // `checks.severity` may lower it
    KIND_FATAL,  // no correct blob can be made, so it cannot be lowered
    KIND_SYSTEM, // the machine is at fault, not the content: exit 3
} CodeKind;

typedef enum Code {
#define CODE(id, name, kind, explanation) CODE_##id,
#include "diag/codes/all.def"
#undef CODE
    CODE_COUNT
} Code;

typedef struct CodeInfo {
    const char *name;
    CodeKind kind;
    const char *explanation;
} CodeInfo;

const CodeInfo *code_info(Code code);
// CODE_COUNT if there is none of that name.
Code code_find(const char *name);
// What the codes of a scene's rules and of plugins start with.
#define RULE_PREFIX "rule/"
#define PLUGIN_PREFIX "plugin/"
bool code_has_prefix(const char *name, const char *prefix);
// As code_find, but any rule's or plugin's code gives the code that explains those.
Code code_find_kind(const char *name);
Severity code_severity(Code code);

// By Severity, and ending in null.
extern const char *const severity_names[];

#endif
