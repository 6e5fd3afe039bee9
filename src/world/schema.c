#include "world/schema.h"

#include "blob/format.h"
#include "diag/suggest.h"
#include "world/encode.h"
#include "json/expect.h"

enum { FEW_FIELDS = 12 };

static CoreType core_named(const Str *name) {
    CoreType core = 0;
    while (core < CORE_COUNT && !str_is(name, core_names[core])) {
        core++;
    }
    return core;
}

static void declare(Schema *schema, const Value *definition, bool built_in, Worker *worker) {
    const Str *name = definition->key;
    Place place = value_key_place(definition);
    const Type *earlier = schema_find(schema, name);
    CoreType core = core_named(name);
    if (!built_in && core != CORE_COUNT && core != CORE_BAKING_ONLY) {
        diag_add(worker->diags, CODE_RESERVED_NAME, place, "the type %s is part of the rules",
                 name->text);
        diag_hint(worker->diags, "use it as it is, or choose another name");
    } else if (earlier && !built_in) {
        diag_add(worker->diags, CODE_DUPLICATE_DEFINITION, place,
                 "the type \"%s\" is defined twice", BRIEF(name))
            ->related = earlier->place;
        diag_hint(worker->diags, "rename or remove one");
    } else if (!earlier) {
        Type *type = NEW(worker->arena, Type);
        *type = (Type){.name = name, .place = place, .built_in = built_in};
        if (built_in && core != CORE_COUNT) {
            type->core_bit = CORE_BIT(core);
            schema->core[core] = type;
        }
        map_insert(&schema->by_name, name->id, NULL)->pointer = type;
        schema->longest_name = MAX(schema->longest_name, name->length);
        array_push(schema->by_name.heap, &schema->types, type);
        array_push(schema->by_name.heap, &schema->definitions, definition);
    }
}

void schema_declare(Schema *schema, const Value *types, bool built_in, Worker *worker) {
    if (expect_object(types, "\"types\"", worker->diags)) {
        for (uint32_t i = 0; i < types->count; i++) {
            declare(schema, &types->items[i], built_in, worker);
        }
    }
}

static int by_wanted_name(const void *name, const void *type) {
    return strcmp(name, (*(const Type *const *)type)->name->text);
}

const Type *schema_built_in(const Schema *schema, const char *name) {
    const Type *const *found = bsearch(name, (const void *)schema->types.items, schema->types.count,
                                       sizeof(Type *), by_wanted_name);
    return found && (*found)->built_in ? *found : NULL;
}

const Type *schema_expect(const Schema *schema, const Str *name, Place place, Diags *diags) {
    const Type *type = schema_find(schema, name);
    if (!type) {
        diag_add(diags, CODE_UNKNOWN_TYPE, place, "unknown type \"%s\"", BRIEF(name));
        Suggestion suggestion = {.wanted = name->text};
        for (size_t i = 0; suggest_affordable(diags) && i < schema->types.count; i++) {
            suggest_offer(&suggestion, schema->types.items[i]->name->text);
        }
        if (!suggest_hint(&suggestion, diags)) {
            diag_hint(diags,
                      "define it under \"types\"; an authoring component is not one by itself");
        }
    }
    return type;
}

static uint32_t field_alignment(const Field *field) {
    return field->is_list  ? 8
           : field->record ? field->record->alignment
                           : blob_kind_alignment(field->kind);
}

static int by_alignment_then_name(const void *left, const void *right) {
    const Field *a = left;
    const Field *b = right;
    int order = compare_u64(field_alignment(b), field_alignment(a));
    return order ? order : str_compare(a->name, b->name);
}

// A broken type goes on as a tag, so that nothing else need look out for it.
static void make_broken(Type *type) {
    *type = (Type){.name = type->name,
                   .place = type->place,
                   .alignment = 1,
                   .defaults = "",
                   .is_authoring = type->is_authoring,
                   .broken = true};
}

static void lay_out(Type *type, uint32_t level, Worker *worker);

// While a type is being laid out it has an alignment but no defaults.
static bool lay_out_record(Type *type, const Field *field, uint32_t level, Worker *worker) {
    Type *record = field->record;
    const char *fault = NULL;
    if (record->alignment && !record->defaults) {
        fault = "makes a type hold itself";
    } else if (level < BLOB_MAX_TYPE_DEPTH) {
        lay_out(record, level + 1, worker);
        fault = record->size == 0 && !record->broken ? "is a tag, which has nothing to hold" : NULL;
    }
    if (!fault && (level >= BLOB_MAX_TYPE_DEPTH || record->depth >= BLOB_MAX_TYPE_DEPTH)) {
        fault = "nests records more than 32 deep";
    }
    if (fault) {
        diag_add(worker->diags, CODE_BAD_TYPE, field->place, "%s.%s %s", BRIEF(type->name),
                 BRIEF(field->name), fault);
        diag_hint(worker->diags, "an \"entity\" field can point to more data");
    }
    type->depth = MAX(type->depth, record->depth + 1);
    return !fault && !record->broken;
}

static uint64_t place_fields(Type *type, Heap *heap) {
    if (type->field_count) {
        qsort(type->fields, type->field_count, sizeof *type->fields, by_alignment_then_name);
        type->alignment = field_alignment(&type->fields[0]);
    }
    type->field_index.heap = heap;
    uint64_t size = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        Field *field = &type->fields[i];
        const Type *record = field->record;
        field->element_size = record ? record->size : blob_kind_size(field->kind);
        field->holds = (record ? record->holds : 0) | (field->is_list ? HOLDS_LIST : 0) |
                       (field->kind == BAKE_KIND_ENTITY ? HOLDS_ENTITY : 0) |
                       (field->kind == BAKE_KIND_STRING ? HOLDS_STRING : 0) |
                       (field->is_asset ? HOLDS_ASSET : 0) | (field->is_key ? HOLDS_KEY : 0);
        field->offset = (uint32_t)size;
        size += field->is_list ? sizeof(bake_list) : field->element_size;
        type->holds |= field->holds;
        if (type->field_count > FEW_FIELDS) {
            map_insert(&type->field_index, field->name->id, NULL)->pointer = field;
        }
    }
    return align_up(size, type->alignment);
}

static void lay_out(Type *type, uint32_t level, Worker *worker) {
    if (type->alignment) {
        return;
    }
    type->alignment = 1;
    bool sound = !type->broken;
    for (uint32_t i = 0; i < type->field_count && sound; i++) {
        sound = !type->fields[i].record || lay_out_record(type, &type->fields[i], level, worker);
    }
    uint64_t size = sound ? place_fields(type, worker->arena->heap) : 0;
    if (size > MAX_TYPE_BYTES) {
        diag_add(worker->diags, CODE_LIMIT, type->place, "the type %s is larger than 64 KiB",
                 BRIEF(type->name));
        diag_hint(worker->diags, "put bulky data in a list");
    }
    type->size = (uint32_t)size;
    if (!sound || size > MAX_TYPE_BYTES || !encode_defaults(type, worker)) {
        make_broken(type);
    }
}

static int by_name(const void *a, const void *b) {
    return str_compare((*(Type *const *)a)->name, (*(Type *const *)b)->name);
}

void schema_finish(Schema *schema, Worker *worker) {
    assert(schema->definitions.count == schema->types.count);
    for (size_t i = 0; i < schema->types.count; i++) {
        type_read(schema->types.items[i], schema->definitions.items[i], schema, worker);
    }
    array_sort(&schema->types, by_name);
    for (size_t i = 0; i < schema->types.count; i++) {
        lay_out(schema->types.items[i], 0, worker);
        schema->types.items[i]->index = (uint32_t)i;
        schema->holds |= schema->types.items[i]->holds;
    }
}
