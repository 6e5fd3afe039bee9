// CheckAssets: reports each asset field that names nothing, or what it must not. It also brings
// RenderBounds up to date, since a system may have changed a mesh.
#include "passes/passes.h"
#include "world/components.h"

// Finding where a value was written takes a search of its object, so a long list of faults gets
// only its first ones placed.
enum { MOST_PLACED_IN_COMPONENT = 64 };

typedef struct AssetCheck {
    const Type *renderer, *bounds;
    bool any_fault;
    uint8_t **unmeasured; // for each thread, by index in Assets.values: an entity lacks its bounds
} AssetCheck;

// The component whose assets are being checked.
typedef struct CheckedAssets {
    PageVisit *visit;
    uint32_t entity;
    unsigned searches, reported;
    bool is_imported; // the last value that was searched for
} CheckedAssets;

static bool has_allowed_extension(const Field *field, const AssetValue *value) {
    bool allowed = !field->extensions || !value->file;
    for (uint32_t i = 0; !allowed && i < field->extensions->count; i++) {
        allowed = file_has_extension(value->file->name, field->extensions->items[i].string->text);
    }
    return allowed;
}

static AssetFault wrong_extension(const Field *field, Arena *arena) {
    Text hint = {.heap = arena->heap};
    for (uint32_t i = 0; i < field->extensions->count; i++) {
        text_put(&hint, i == 0                             ? "this field takes "
                        : i + 1 < field->extensions->count ? ", "
                                                           : " or ");
        text_put(&hint, field->extensions->items[i].string->text);
    }
    return (AssetFault){CODE_BAD_ASSET, "has the wrong extension", text_keep(&hint, arena)};
}

// Where the value is written: on the entity's object, in the field's default, or in the
// definitions.
static const Value *find_written(const CheckedAssets *checked, const Field *field,
                                 const Str *text) {
    const BakeResult *result = &checked->visit->baking->result;
    const Library *library = result->scene->library;
    const Value *written =
        node_find_string(result_node(result, checked->entity), text, checked->visit->worker->arena);
    written = written ? written : value_find_string(field->default_value, text);
    for (size_t i = 0; !written && i < library->documents.count; i++) {
        const Document *document = library->documents.items[i];
        const Value *definitions[] = {document->bakers, document->systems, document->types};
        for (size_t j = 0; !written && j < COUNT_OF(definitions); j++) {
            written = value_find_string(definitions[j], text);
        }
    }
    return written;
}

static void check_value(void *context, const Field *field, void *element) {
    CheckedAssets *checked = context;
    const Baking *baking = checked->visit->baking;
    Diags *diags = checked->visit->worker->diags;
    const AssetValue *value = assets_get(baking->assets, field_pointer_read(element));
    if (!value || (!value->fault.problem && has_allowed_extension(field, value))) {
        return;
    }
    const Value *written = NULL;
    if (checked->searches++ < MOST_PLACED_IN_COMPONENT) {
        written = find_written(checked, field, value->text);
        checked->is_imported = written && written->names_asset;
    }
    if (checked->is_imported) {
        return; // its importer answers for it
    }
    AssetFault fault = value->fault.code == CODE_BAD_ASSET || has_allowed_extension(field, value)
                           ? value->fault
                           : wrong_extension(field, diags->arena);
    Diag *diag = result_report(&baking->result, diags, fault.code, checked->entity,
                               "the asset \"%s\" %s", BRIEF(value->text), fault.problem);
    diag->place = written ? written->place : diag->place;
    diag->hint = fault.hint;
    checked->reported++;
}

static bool limits_extensions(const Type *type) {
    bool limits = false;
    for (uint32_t i = 0; (type->holds & HOLDS_ASSET) && i < type->field_count; i++) {
        limits |= type->fields[i].extensions || type->fields[i].record;
    }
    return limits;
}

static void check_column(PageVisit *visit, const AssetCheck *check, const Table *table,
                         const Type *type) {
    const Assets *assets = visit->baking->assets;
    bool lacks_bounds =
        type == check->renderer && check->bounds && !table_column(table, check->bounds);
    char *values = table_column(table, type);
    bool may_be_faulty = check->any_fault || limits_extensions(type);
    for (uint32_t row = 0; (may_be_faulty || lacks_bounds) && row < table->count; row++) {
        void *component = values + (size_t)row * type->size;
        CheckedAssets checked = {.visit = visit, .entity = table->entities[row]};
        type_visit(type, component, HOLDS_ASSET, check_value, &checked, NULL);
        const Str *mesh =
            lacks_bounds ? field_pointer_read(&((const MeshRenderer *)component)->mesh) : NULL;
        if (mesh && !checked.reported && outcome_in_blob(visit->world->outcomes[checked.entity]) &&
            box_is_empty(&assets_get(assets, mesh)->bounds)) {
            check->unmeasured[visit->worker->thread][assets_get(assets, mesh)->number - 1] = true;
        }
    }
}

static void check_page(PageVisit *visit, void *check) {
    const Page *page = &visit->world->pages[visit->page];
    for (const Table *table = page->tables; table < page->tables + page->table_count; table++) {
        for (uint32_t i = 0; i < table->archetype->count; i++) {
            if (table->archetype->types[i]->holds & HOLDS_ASSET) {
                check_column(visit, check, table, table->archetype->types[i]);
            }
        }
    }
}

static void note_unmeasured(const Baking *baking, const AssetCheck *check) {
    const Assets *assets = baking->assets;
    const Str *first = NULL;
    uint32_t count = 0;
    for (size_t i = 0; i < assets->values.count; i++) {
        bool is_unmeasured = false;
        for (unsigned thread = 0; thread < pool_size(baking->workers->pool); thread++) {
            is_unmeasured |= check->unmeasured[thread][i];
        }
        first = is_unmeasured && count++ == 0 ? assets->values.items[i]->text : first;
    }
    if (first) {
        diag_add(baking->workers->diags, CODE_UNMEASURED_MESH,
                 source_whole(baking->scene->library->main->source),
                 "%u %s no known size, and so no RenderBounds", count,
                 count == 1 ? "mesh has" : "meshes have");
        diag_hint(baking->workers->diags, "%s \"%s\"", count == 1 ? "it is" : "the first is",
                  BRIEF(first));
    }
}

void check_assets(bake_system *system, void *user) {
    Baking *baking = system->baking;
    const Assets *assets = baking->assets;
    Heap *scratch = heap_create(baking->workers->heap);
    unsigned threads = pool_size(baking->workers->pool);
    (void)user;
    find_assets(baking, false);
    update_render_bounds(system);
    heap_free(baking->workers->heap, baking->measured);
    baking->measured = NULL;
    AssetCheck check = {.renderer = schema_built_in(baking->world.schema, "MeshRenderer"),
                        .bounds = schema_built_in(baking->world.schema, "RenderBounds"),
                        .unmeasured = HEAP_NEW(scratch, uint8_t *, threads)};
    for (unsigned i = 0; i < threads; i++) {
        check.unmeasured[i] = HEAP_NEW(scratch, uint8_t, assets->values.count);
    }
    for (size_t i = 0; i < assets->values.count; i++) {
        check.any_fault |= assets->values.items[i]->fault.problem != NULL;
    }
    system_visit(system, check_page, &check);
    note_unmeasured(baking, &check);
    heap_destroy(scratch);
}
