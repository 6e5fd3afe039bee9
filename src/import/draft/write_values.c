// A component's value as a baker's "add" has it. A buffer that a loop fills is one expression, so
// the same values can also be written in Lua.
#include <math.h>

#include "import/draft/writer.h"
#include "json/print.h"

typedef struct ValueWriter {
    Evaluator *evaluator;
    Arena *arena;
    const Token *at;
    const Guard *guard; // under which the value is stored
    bool is_lua;
} ValueWriter;

static const char *quoted(Arena *arena, const char *text, size_t length) {
    Text json = {.heap = arena->heap};
    json_string(&json, text, length);
    return text_keep(&json, arena);
}

const char *draft_member(Arena *arena, const char *key, const char *text) {
    return arena_format(arena, "\"%s\": %s", key, quoted(arena, text, strlen(text)));
}

// `parts` has no brackets around it.
static void add_part(Text *parts, const char *part) {
    text_format(parts, parts->length ? ", %s" : "%s", part);
}

static bool is_zero(const Symbol *value) {
    bool is = value->is_constant &&
              (value->kind == SYMBOL_TEXT ? strlen(value->lua) == 2 : value->number == 0);
    for (uint32_t i = 0; i < value->part_count; i++) {
        is &= is_zero(value->parts[i]);
    }
    return is;
}

static const char *write_plain(const ValueWriter *writer, const Symbol *value);

static const char *write_parts(const ValueWriter *writer, const Symbol *vector) {
    Text parts = {.heap = writer->arena->heap};
    for (uint32_t i = 0; i < vector->part_count; i++) {
        add_part(&parts, write_plain(writer, vector->parts[i]));
    }
    return arena_format(writer->arena, writer->is_lua ? "{%s}" : "[%s]",
                        text_keep(&parts, writer->arena));
}

static const char *write_lookup(const ValueWriter *writer, const Symbol *value) {
    Arena *arena = writer->arena;
    const Symbol *fallback = value->authored->fallback;
    bool needs_default = fallback && !is_zero(fallback);
    return arena_format(arena, "{%s%s%s%s}", draft_member(arena, "from", value->authored->from),
                        value->kind == SYMBOL_TEXT ? ", \"asText\": true" : "",
                        needs_default ? ", \"default\": " : "",
                        needs_default ? write_plain(writer, fallback) : "");
}

// Anything but a record.
static const char *write_plain(const ValueWriter *writer, const Symbol *value) {
    Arena *arena = writer->arena;
    bool is_list = value->kind == SYMBOL_VECTOR && value->parts[0]->is_integer;
    if (!writer->is_lua && value->authored && value->authored->from && *value->authored->from &&
        !is_list) {
        return write_lookup(writer, value);
    }
    if (!value->lua) {
        return write_parts(writer, value);
    }
    if (writer->is_lua) {
        return value->lua;
    }
    if (value->is_constant && isfinite(value->number)) {
        return value->kind == SYMBOL_TEXT ? quoted(arena, value->lua + 1, strlen(value->lua) - 2)
                                          : value->lua;
    }
    return symbol_is_self(value) ? "\".\""
           : value->is_constant
               ? (value->number < 0 ? "\"-Infinity\"" : "\"Infinity\"")
               : arena_format(arena, "{%s}", draft_member(arena, "expr", value->lua));
}

// A constant that the field cannot hold came through a conversion that was not followed.
static bool fits_field(const Symbol *value, Form form) {
    int bits = form.kind == FORM_NUMBER && form.is_integer
                   ? (int)strtol(form.field_type + 1, NULL, 10)
                   : 0;
    bool is_signed = bits && form.field_type[0] == 'i';
    double end = ldexp(1, bits - is_signed);
    return !bits || !value->is_constant ||
           (value->number < end && value->number >= (is_signed ? -end : 0));
}

static const char *write_record(const ValueWriter *writer, const Symbol *record, DraftType *type,
                                const char *path);

// Null if the field keeps its default.
static const char *write_field(const ValueWriter *writer, const Symbol *value, DraftField *field,
                               const char *path) {
    Effects *effects = writer->evaluator->effects;
    bool is_set_anyway = field->form.kind == FORM_VECTOR &&
                         (field->form.is_integer || strcmp(field->form.field_type, "quat") == 0);
    if (value->kind == SYMBOL_DEFAULT || (is_zero(value) && !is_set_anyway)) {
        return NULL;
    }
    if (field->form.kind == FORM_NONE) {
        effects_doubt(effects, DOUBT_FIELD_TYPE, writer->at, path);
        return NULL;
    }
    if (field->record) {
        return write_record(writer, value, field->record, path);
    }
    bool is_known = field->form.kind == FORM_ENTITY
                        ? value->kind == SYMBOL_ENTITY && value->lua
                        : value->kind != SYMBOL_UNKNOWN && fits_field(value, field->form);
    if (!is_known) {
        effects_doubt(effects, DOUBT_VALUE, writer->at, path);
        return NULL;
    }
    if (field->form.kind == FORM_ENTITY) {
        field->usage &= value->sure;
        field->is_filled = true;
    }
    if (value->request && guard_common(value->request->guard, writer->guard) == writer->guard) {
        value->request->is_stored = field->usage == value->request->usage;
    }
    return write_plain(writer, value);
}

static const char *write_record(const ValueWriter *writer, const Symbol *record, DraftType *type,
                                const char *path) {
    Arena *arena = writer->arena;
    Text parts = {.heap = arena->heap};
    if (record->kind != SYMBOL_RECORD && record->kind != SYMBOL_DEFAULT && type->fields.count) {
        effects_doubt(writer->evaluator->effects, DOUBT_VALUE, writer->at, path);
    }
    for (size_t i = 0; record->kind == SYMBOL_RECORD && i < type->fields.count; i++) {
        DraftField *field = &type->fields.items[i];
        const Symbol *value = declared_member(writer->evaluator, record, field->name);
        const char *written = write_field(writer, value ? value : &symbol_unknown, field,
                                          arena_format(arena, "%s.%s", path, field->name));
        if (written && strcmp(written, "{}") != 0) {
            add_part(&parts,
                     writer->is_lua
                         ? arena_format(arena, "%s = %s", lua_key(arena, field->name, ""), written)
                         : arena_format(arena, "\"%s\": %s", field->name, written));
        }
    }
    return arena_format(arena, "{%s}", text_keep(&parts, arena));
}

// Whether the item is added once for each item of one list that passes some tests.
static bool is_from_one_loop(const BufferItem *item, const Guard *outer) {
    unsigned loops = 0;
    for (const Guard *guard = item->guard; guard && guard != outer; guard = guard->outer) {
        loops += guard->is_loop;
    }
    return loops == 1 && !guard_find_unknown(item->guard, outer);
}

// Null if they cannot be followed.
static const char *write_items(ValueWriter *writer, const DraftComponent *buffer, DraftType *type) {
    Arena *arena = writer->arena;
    const BufferItem *first = buffer->items.items;
    if (buffer->items.count == 1 && first->guard != buffer->guard) {
        if (!is_from_one_loop(first, buffer->guard) ||
            guard_common(first->guard, buffer->guard) != buffer->guard) {
            return NULL;
        }
        writer->is_lua = true;
        writer->guard = first->guard;
        const char *item = write_record(writer, first->value, type->element, type->name);
        return arena_format(
            arena, "{%s}",
            draft_member(arena, "expr",
                         arena_format(arena, "%s or nil",
                                      guard_apply(arena, first->guard, buffer->guard, item))));
    }
    for (size_t i = 0; i < buffer->items.count; i++) {
        if (buffer->items.items[i].guard != buffer->guard) {
            return NULL;
        }
    }
    Text items = {.heap = arena->heap};
    for (size_t i = 0; i < buffer->items.count; i++) {
        add_part(&items,
                 write_record(writer, buffer->items.items[i].value, type->element, type->name));
    }
    return buffer->is_resized ? NULL : arena_format(arena, "[%s]", text_keep(&items, arena));
}

const char *draft_value(DraftBaker *baker, const DraftComponent *component, DraftType *type) {
    ValueWriter writer = {&baker->evaluator, baker->evaluator.arena, component->at,
                          component->guard, false};
    if (!type->element) {
        return write_record(&writer, component->value, type, type->name);
    }
    bool is_followed = component->value->kind != SYMBOL_UNKNOWN &&
                       (!component->is_resized || component->items.count);
    const char *items = is_followed ? write_items(&writer, component, type) : NULL;
    if (!items) {
        effects_doubt(baker->evaluator.effects, DOUBT_ITEMS, component->at, type->name);
    }
    return items && component->items.count && draft_type_holds_data(type->element)
               ? arena_format(writer.arena, "{\"" BUFFER_FIELD "\": %s}", items)
               : "{}";
}
