// Copying components into a game's structs. It goes a field at a time down a run of values, so a
// column or a list costs one search for each name. Layout hashes are not trusted: a blob can claim
// any.
#include "runtime/loader.h"
#include "runtime/number.h"
#include "runtime/prefab.h"

typedef struct Copier {
    const bake_loader *loader;
    const bake_section *section;
    bake_copy_status status; // the worst so far
} Copier;

// `count` values in the blob, and the places in the game that they go to.
typedef struct CopyRun {
    const char *from;
    size_t from_stride;
    char *to;
    size_t to_stride;
    size_t count;
} CopyRun;

static void fall_short(Copier *copier, bake_copy_status status) {
    copier->status = status > copier->status ? status : copier->status;
}

// Null, which is recorded, if the game has no memory to give.
static char *take_storage(Copier *copier, size_t count, size_t size) {
    const bake_loader *loader = copier->loader;
    bool can_ask = loader->storage && (size == 0 || count <= SIZE_MAX / size);
    char *memory = can_ask ? (char *)loader->storage(loader->user, count * size) : NULL;
    if (!memory) {
        fall_short(copier, BAKE_COPY_NO_STORAGE);
    }
    return memory;
}

// The size in the game of a member or, for a list, of one element.
static size_t element_size(const bake_member *member) {
    switch (member->kind) {
    case BAKE_KIND_STRING:
        return sizeof(const char *);
    case BAKE_KIND_ENTITY:
        return member->flags & BAKE_MEMBER_WIDE ? sizeof(uint64_t) : sizeof(uint32_t);
    case BAKE_KIND_RECORD:
        return member->record->size;
    default:
        return blob_kind_size(member->kind);
    }
}

// Whether the field's bytes mean the same in the game.
static bool is_verbatim(const bake_blob_field *field, const bake_member *member) {
    return field->kind == member->kind && field->kind < BAKE_KIND_STRING && !member->enum_count;
}

static bool kinds_agree(const bake_blob_field *field, const bake_member *member) {
    return field->is_list == ((member->flags & BAKE_MEMBER_LIST) != 0) &&
           (field->kind == member->kind ||
            (runtime_kind_is_number(field->kind) && runtime_kind_is_number(member->kind)));
}

// ---- One value

static void copy_string(Copier *copier, bake_string string, const char **to) {
    size_t length = 0;
    const char *text = bake_section_string(copier->section, string, &length);
    if (length == 0 || !copier->loader->storage) {
        *to = text;
        return;
    }
    char *memory = take_storage(copier, length + 1, 1);
    if (memory) {
        *to = (const char *)memcpy(memory, text, length + 1);
    }
}

static uint64_t game_id(const bake_loader *loader, bake_entity target) {
    uint32_t index = runtime_prefab_index(loader->prefab, target);
    if (index != BAKE_NONE && loader->instance) {
        return loader->instance[index];
    }
    return loader->remap ? loader->remap(loader->user, target, loader_key_of(loader, target))
                         : target;
}

// What the game's enum has for a value of the field. At least `member->enum_count` if nothing.
static uint64_t game_enum_value(const bake_blob *blob, const bake_blob_field *field,
                                const bake_member *member, const char *from) {
    uint64_t value = UINT64_MAX;
    runtime_convert_number(field->kind, from, BAKE_KIND_U64, &value);
    const char *name = bake_blob_enum_name(blob, field, value);
    if (!name || (value < member->enum_count && strcmp(member->enum_names[value], name) == 0)) {
        return value;
    }
    value = 0;
    while (value < member->enum_count && strcmp(member->enum_names[value], name) != 0) {
        value++;
    }
    return value;
}

static bool copy_number(const bake_blob *blob, const bake_blob_field *field,
                        const bake_member *member, const char *from, char *to) {
    if (!member->enum_count) {
        return runtime_convert_number(field->kind, from, member->kind, to);
    }
    uint64_t value = game_enum_value(blob, field, member, from);
    return value < member->enum_count &&
           runtime_convert_number(BAKE_KIND_U64, &value, member->kind, to);
}

// ---- Runs of values

static void copy_records(Copier *copier, const bake_blob_type *type, const bake_struct *game_type,
                         CopyRun run);

static void copy_elements(Copier *copier, const bake_blob_field *field, const bake_member *member,
                          CopyRun run) {
    const bake_blob *blob = copier->loader->blob;
    if (field->kind == BAKE_KIND_RECORD) {
        copy_records(copier, bake_blob_type_at(blob, field->record), member->record, run);
        return;
    }
    size_t size = element_size(member);
    bool verbatim = is_verbatim(field, member);
    for (size_t i = 0; i < run.count; i++) {
        const char *from = run.from + i * run.from_stride;
        char *to = run.to + i * run.to_stride;
        if (verbatim) {
            memcpy(to, from, size);
        } else if (field->kind == BAKE_KIND_STRING) {
            copy_string(copier, *BLOB_AT(bake_string, from, 0), (const char **)(void *)to);
        } else if (field->kind == BAKE_KIND_ENTITY) {
            uint64_t id = game_id(copier->loader, *BLOB_AT(bake_entity, from, 0));
            memcpy(to, &id, size);
        } else if (!copy_number(blob, field, member, from, to)) {
            fall_short(copier, BAKE_COPY_MISMATCH);
        }
    }
}

// Gives each place in the game the value at `defaults`, or zeros if that is null.
static void fill_defaults(CopyRun run, const void *defaults) {
    for (size_t i = 0; run.to_stride && i < run.count; i++) {
        if (defaults) {
            memcpy(run.to + i * run.to_stride, defaults, run.to_stride);
        } else {
            memset(run.to + i * run.to_stride, 0, run.to_stride);
        }
    }
}

static void copy_list(Copier *copier, const bake_blob_field *field, const bake_member *member,
                      bake_list list, bake_array *to) {
    static const char *const empty_string = "";
    CopyRun run = {NULL, bake_blob_element_size(copier->loader->blob, field), NULL,
                   element_size(member), 0};
    run.from = (const char *)bake_section_list(copier->section, list, &run.count);
    if (run.count == 0 || (!copier->loader->storage && is_verbatim(field, member))) {
        to->items = run.count ? run.from : NULL;
        to->count = run.count;
        return;
    }
    run.to = take_storage(copier, run.count, run.to_stride);
    if (run.to) {
        fill_defaults(run, member->kind == BAKE_KIND_RECORD   ? member->record->defaults
                           : member->kind == BAKE_KIND_STRING ? (const void *)&empty_string
                                                              : NULL);
        copy_elements(copier, field, member, run);
        to->items = run.to;
        to->count = run.count;
    }
}

// Fields mostly keep their order, so the search starts at index `likely`. Null if there is none.
static const bake_blob_field *find_field(const bake_blob *blob, const bake_blob_type *type,
                                         const char *name, uint32_t likely) {
    const bake_blob_field *fields = bake_blob_fields(blob, type);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const bake_blob_field *field = &fields[(likely + i) % type->field_count];
        if (strcmp(bake_blob_text(blob, field->name), name) == 0) {
            return field;
        }
    }
    return NULL;
}

// The game's structs already hold their defaults.
static void copy_records(Copier *copier, const bake_blob_type *type, const bake_struct *game_type,
                         CopyRun run) {
    for (uint32_t index = 0; index < game_type->member_count; index++) {
        const bake_member *member = &game_type->members[index];
        const bake_blob_field *field = find_field(copier->loader->blob, type, member->name, index);
        if (!field) {
            continue;
        }
        CopyRun values = {run.from + field->offset, run.from_stride, run.to + member->offset,
                          run.to_stride, run.count};
        if (!kinds_agree(field, member)) {
            fall_short(copier, BAKE_COPY_MISMATCH);
        } else if (!field->is_list) {
            copy_elements(copier, field, member, values);
        } else {
            for (size_t i = 0; i < run.count; i++) {
                copy_list(copier, field, member,
                          *BLOB_AT(bake_list, values.from, i * run.from_stride),
                          (bake_array *)(void *)(values.to + i * run.to_stride));
            }
        }
    }
}

static bake_copy_status copy_rows(const bake_loader *loader, const bake_section *section,
                                  const bake_table *table, uint32_t first_row, uint32_t row_count,
                                  const bake_struct *game_type, void *copies) {
    uint32_t type_index = bake_blob_find_type(loader->blob, game_type->name);
    const char *column = (const char *)bake_table_column(section, table, type_index);
    if (!column) {
        return BAKE_COPY_ABSENT;
    }
    const bake_blob_type *type = bake_blob_type_at(loader->blob, type_index);
    Copier copier = {loader, section, BAKE_COPY_OK};
    CopyRun run = {column + (size_t)first_row * type->size, type->size, (char *)copies,
                   game_type->size, row_count};
    fill_defaults(run, game_type->defaults);
    copy_records(&copier, type, game_type, run);
    return copier.status;
}

bake_copy_status bake_copy_component(const bake_loader *loader, bake_entity entity,
                                     const bake_struct *type, void *copy) {
    const bake_section *section = loader_section_of(loader, entity);
    if (!section) {
        return BAKE_COPY_ABSENT;
    }
    const bake_entity_record *record = bake_section_entity(section, entity);
    return copy_rows(loader, section, &bake_section_tables(section)[record->table], record->row, 1,
                     type, copy);
}

bake_copy_status bake_copy_column(const bake_loader *loader, const bake_section *section,
                                  const bake_table *table, const bake_struct *type, void *copies) {
    return copy_rows(loader, section, table, 0, table->row_count, type, copies);
}
