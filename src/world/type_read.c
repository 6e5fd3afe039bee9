// A type's definition, as a scene writes it.
#include "blob/format.h"
#include "diag/suggest.h"
#include "world/schema.h"
#include "json/expect.h"

enum { FEW_NAMES = 16 };

static void report_unsuited(const Value *option, const char *needs, Diags *diags) {
    diag_add(diags, CODE_BAD_TYPE, value_key_place(option), "\"%s\" does not suit this field",
             option->key->text);
    diag_hint(diags, "it needs %s", needs);
}

// The field types that are stored as another kind.
enum { STORED_AS_STRING, STORED_AS_U64 };
static const char *const stored_type_names[] = {
    [STORED_AS_STRING] = "asset", [STORED_AS_U64] = "key", NULL};

// They came after release 1.0, so a scene's own type of the same name outranks them.
static bool read_stored_type(Field *field, const Str *name, const Type *owner,
                             const Schema *schema) {
    uint32_t which = keyword_find(name->text, name->length, stored_type_names);
    if (which == NONE || (!owner->built_in && schema_find(schema, name))) {
        return false;
    }
    field->is_asset = which == STORED_AS_STRING;
    field->is_key = which == STORED_AS_U64;
    field->kind = field->is_asset ? BAKE_KIND_STRING : BAKE_KIND_U64;
    return true;
}

static bool read_kind(Field *field, const Type *owner, const Value *spelled, const Schema *schema,
                      Worker *worker) {
    const Str *name = NULL;
    if (!expect_string(spelled, "a field's type", &name, worker->diags)) {
        return false;
    }
    field->is_list = name->length > 2 && strcmp(name->text + name->length - 2, "[]") == 0;
    name = intern(worker->interner, name->text, name->length - (field->is_list ? 2 : 0));
    if (read_stored_type(field, name, owner, schema)) {
        return true;
    }
    uint32_t kind = keyword_find(name->text, name->length, kind_names);
    // A user's "Entity" is theirs; only the exact spelling of a kind outranks a type.
    bool exact = kind != NONE && str_is(name, kind_names[kind]);
    field->record = exact ? NULL : map_pointer(&schema->by_name, name->id);
    field->kind = field->record ? BAKE_KIND_RECORD : (bake_kind)kind;
    if (field->record || kind != NONE) {
        return true;
    }
    schema_expect(schema, name, spelled->place, worker->diags);
    Suggestion suggestion = {.wanted = name->text};
    suggest_offer_all(&suggestion, kind_names);
    suggest_offer_all(&suggestion, stored_type_names);
    suggestion.best = str_is(name, "float")    ? "f32"
                      : str_is(name, "double") ? "f64"
                      : str_is(name, "int")    ? "i32"
                                               : suggestion.best;
    if (strstr(name->text, "[]")) {
        diag_hint(worker->diags,
                  "for a list of lists, use a list of records that each hold a list");
    } else {
        suggest_hint(&suggestion, worker->diags);
    }
    return false;
}

static const Value *read_bound(const Field *field, const Value *bound, Worker *worker) {
    double checked = 0;
    if (bound && (field->kind == BAKE_KIND_BOOL || field->kind > BAKE_KIND_MAT4 || field->is_key)) {
        report_unsuited(bound, "a number or a vector", worker->diags);
    } else if (bound && expect_number(bound, "a bound", &checked, worker->diags)) {
        Value *number = NEW(worker->arena, Value);
        value_as_number(bound, number);
        return number;
    }
    return NULL;
}

static void read_enum(Field *field, const Value *names, Worker *worker) {
    if (!names || !expect_array(names, "\"enum\"", worker->diags)) {
        return;
    }
    bool is_integer = blob_kind_is_integer(field->kind) && !field->is_key;
    uint32_t bits =
        is_integer ? 8 * blob_kind_size(field->kind) - blob_kind_is_signed(field->kind) : 32;
    if ((!is_integer && field->kind != BAKE_KIND_STRING) || names->count == 0 ||
        (bits < 32 && names->count > 1U << bits)) {
        report_unsuited(names, "at least one name, and an integer wide enough for all",
                        worker->diags);
        return;
    }
    Map seen = {.heap = worker->arena->heap};
    for (uint32_t i = 0; i < names->count; i++) {
        const Str *name = NULL;
        bool added = true;
        if (expect_string(&names->items[i], "an enum's name", &name, worker->diags)) {
            map_insert(&seen, name->id, &added)->index = i;
        }
        if (name && !added) {
            diag_add(worker->diags, CODE_BAD_TYPE, names->items[i].place,
                     "the enum lists \"%s\" twice", BRIEF(name));
            diag_hint(worker->diags, "keep one of them");
        }
    }
    if (names->count > FEW_NAMES) {
        field->name_index = arena_copy(worker->arena, &seen, sizeof seen);
    } else {
        map_clear(&seen);
    }
    field->names = names;
}

static void read_extensions(Field *field, const Value *given, Worker *worker) {
    if (!given) {
        return;
    }
    Value names =
        expect_names(given, "\"extensions\"", "an extension", worker->arena, worker->diags);
    bool have_dots = names.count > 0;
    for (uint32_t i = 0; i < names.count; i++) {
        have_dots &= names.items[i].string->text[0] == '.';
    }
    if (!field->is_asset || !have_dots) {
        report_unsuited(
            given, field->is_asset ? "at least one, each with its dot, as in \".wav\"" : "an asset",
            worker->diags);
    }
    field->extensions = arena_copy(worker->arena, &names, sizeof names);
}

static void read_field(Field *field, const Type *owner, const Value *definition,
                       const Schema *schema, Worker *worker) {
    enum { TYPE, DEFAULT, REQUIRED, MIN_KEY, MAX_KEY, ENUM, USAGE, EXTENSIONS, KEY_COUNT };
    static const char *const keys[] = {"type", "default", "required",   "min", "max",
                                       "enum", "usage",   "extensions", NULL};
    Diags *diags = worker->diags;
    *field = (Field){.name = definition->key, .place = value_key_place(definition)};
    if (definition->kind != VALUE_OBJECT) {
        read_kind(field, owner, definition, schema, worker);
        return;
    }
    const Value *found[KEY_COUNT];
    expect_keys(definition, "a field", keys, found, diags);
    if (found[ENUM] && !found[TYPE]) {
        field->kind = found[ENUM]->count <= 256 ? BAKE_KIND_U8 : BAKE_KIND_U32;
    } else if (!expect_present(found[TYPE], definition, "a field", "type", diags) ||
               !read_kind(field, owner, found[TYPE], schema, worker)) {
        return;
    }
    field->default_value = found[DEFAULT];
    field->min = read_bound(field, found[MIN_KEY], worker);
    field->max = read_bound(field, found[MAX_KEY], worker);
    if (field->min && field->max && value_compare_numbers(field->min, field->max) > 0) {
        report_unsuited(found[MAX_KEY], "to be at least \"min\"", diags);
    }
    expect_bool(found[REQUIRED], "\"required\"", &field->required, diags);
    field->refuses_null = schema->required_refuses_null && field->required &&
                          field_is_reference(field) && !field->is_list;
    read_enum(field, found[ENUM], worker);
    if (field->names && (field->min || field->max)) {
        report_unsuited(found[field->min ? MIN_KEY : MAX_KEY], "a number that is not an enum",
                        diags);
    }
    if (found[USAGE] && expect_usage(found[USAGE], &field->usage, diags) &&
        !field_is_reference(field)) {
        report_unsuited(found[USAGE], "an entity or a key", diags);
    }
    read_extensions(field, found[EXTENSIONS], worker);
}

void type_read(Type *type, const Value *definition, const Schema *schema, Worker *worker) {
    enum { FIELDS, USAGE, BAKING_ONLY, KEY_COUNT };
    static const char *const keys[] = {"fields", "usage", "bakingOnly", NULL};
    Diags *diags = worker->diags;
    size_t faults_before = diags->list.count;
    const Value *found[KEY_COUNT];
    expect_keys(definition, "a type", keys, found, diags);
    expect_usage(found[USAGE], &type->usage, diags);
    type->is_authoring = found[USAGE] != NULL;
    expect_bool(found[BAKING_ONLY], "\"bakingOnly\"", &type->baking_only, diags);
    if (expect_object(found[FIELDS], "\"fields\"", diags)) {
        type->field_count = found[FIELDS]->count;
        type->fields = NEW_ARRAY(worker->arena, Field, type->field_count);
        for (uint32_t i = 0; i < type->field_count; i++) {
            read_field(&type->fields[i], type, &found[FIELDS]->items[i], schema, worker);
        }
    }
    type->broken = diags->list.count > faults_before;
}
