#include "diag/diag.h"

#include "base/utf8.h"

Diag *diag_add(Diags *diags, Code code, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diag diag = {.code = code,
                 .severity = code_severity(code),
                 .message = arena_vformat(diags->arena, format, arguments),
                 .place = place,
                 .subject = diags->subject};
    va_end(arguments);
    array_push(diags->arena->heap, &diags->list, diag);
    return &diags->list.items[diags->list.count - 1];
}

void diag_hint(Diags *diags, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diags->list.items[diags->list.count - 1].hint = arena_vformat(diags->arena, format, arguments);
    va_end(arguments);
}

void diags_move(Diags *to, Diags *from) {
    if (from->list.count == 0) {
        return;
    }
    array_reserve(to->arena->heap, &to->list, to->list.count + from->list.count);
    memcpy(to->list.items + to->list.count, from->list.items, from->list.count * sizeof(Diag));
    to->list.count += from->list.count;
    heap_free(from->arena->heap, from->list.items);
    *from = (Diags){.arena = from->arena};
}

size_t diags_count(const Diags *diags, Severity severity) {
    size_t count = 0;
    for (size_t i = 0; i < diags->list.count; i++) {
        count += diags->list.items[i].severity == severity;
    }
    return count;
}

bool diags_reach(const Diags *diags, size_t first, CodeKind kind) {
    for (size_t i = first; i < diags->list.count; i++) {
        if (code_info(diags->list.items[i].code)->kind >= kind) {
            return true;
        }
    }
    return false;
}

const char *diag_code_name(const Diag *diag) {
    return diag->own_code ? diag->own_code : code_info(diag->code)->name;
}

bool diag_add_path(const Diag *diag, Text *text) {
    if (diag->subject.tree) {
        tree_add_path(diag->subject.tree, diag->subject.index, text);
    } else if (diag->subject.path) {
        text_put(text, diag->subject.path);
    }
    return diag->subject.tree || diag->subject.path;
}

Brief brief(const char *text, size_t length) {
    static const char ellipsis[] = "...";
    Brief result = {{0}};
    size_t kept = length < sizeof result.text ? length : sizeof result.text - sizeof ellipsis;
    while (kept < length && kept > 0 && utf8_continues(text[kept])) {
        kept--;
    }
    memcpy(result.text, text, kept);
    if (kept < length) {
        memcpy(result.text + kept, ellipsis, sizeof ellipsis);
    }
    return result;
}
