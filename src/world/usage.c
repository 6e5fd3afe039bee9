#include "world/usage.h"

#include "diag/suggest.h"
#include "json/expect.h"

const char *const usage_names[] = {
    "None", "Renderable", "Dynamic", "WorldSpace", "NonUniformScale", "ManualOverride", NULL};
const char *const rules_names[] = {"documented", "unity", NULL};
const char *const outcome_names[] = {"baking-only", "stripped", "manual", "no-transform",
                                     "immobile",    "root",     "child",  NULL};
const char *const reason_names[] = {
    "baking-only", "manual-override", "promoted",    "unrequested", "none",    "static", "carried",
    "world-space", "dynamic",         "not-carried", "destroyed",   "dropped", NULL};

// The flag that usage_names[name] stands for.
static Usage flag_of_name(size_t name) {
    return (Usage)(name == 0 ? USAGE_NONE : 1U << (name - 1));
}

static bool read_names(const Value *value, Usage *usage, Diags *diags) {
    bool fine = true;
    for (const char *at = value->string->text; *(at += strspn(at, "|, \t"));) {
        size_t length = strcspn(at, "|, \t");
        uint32_t found = keyword_find(at, length, usage_names);
        if (found == NONE) {
            Brief name = brief(at, length);
            diag_add(diags, CODE_UNKNOWN_FLAG, value->place, "unknown usage flag \"%s\"",
                     name.text);
            suggest_from(diags, name.text, usage_names);
            fine = false;
        } else {
            *usage |= flag_of_name(found);
        }
        at += length;
    }
    return fine;
}

static bool read_flags(const Value *value, Usage *usage, Diags *diags) {
    Value number;
    int64_t bits = 0;
    if (value_as_number(value, &number)) {
        bool fine = expect_integer(value, "\"usage\"", 0, USAGE_FLAGS, &bits, diags);
        *usage |= (Usage)bits;
        return fine;
    }
    if (value->kind != VALUE_STRING) {
        expect_failed(value, "\"usage\"", "flag names", diags);
        return false;
    }
    return read_names(value, usage, diags);
}

bool expect_usage(const Value *value, Usage *result, Diags *diags) {
    if (!value) {
        return false;
    }
    Usage usage = USAGE_NONE;
    bool fine = value->kind == VALUE_ARRAY || read_flags(value, &usage, diags);
    for (uint32_t i = 0; value->kind == VALUE_ARRAY && i < value->count; i++) {
        fine &= read_flags(&value->items[i], &usage, diags);
    }
    if (fine) {
        *result = usage;
    }
    return fine;
}

// Whether usage_names[name] is one of the names that spell `usage`.
static bool has_name(Usage usage, size_t name) {
    return name == 0 ? !(usage & USAGE_FLAGS) : usage & flag_of_name(name);
}

static void add_names(Text *text, Usage usage, const char *separator) {
    const char *before = "";
    for (size_t name = 0; usage_names[name]; name++) {
        if (has_name(usage, name)) {
            text_put(text, before);
            text_put(text, usage_names[name]);
            before = separator;
        }
    }
}

void usage_add_text(Text *text, Usage usage) {
    add_names(text, usage, "|");
}

void usage_add_json(Text *text, Usage usage) {
    text_put(text, "[\"");
    add_names(text, usage, "\", \"");
    text_put(text, "\"]");
}

void json_add_usage(Heap *heap, cJSON *parent, const char *key, Usage usage) {
    cJSON *names = json_add_array(parent, key);
    for (size_t name = 0; usage_names[name]; name++) {
        if (has_name(usage, name)) {
            json_add_string(heap, names, NULL, usage_names[name]);
        }
    }
}
