// MeasureMeshes: gives RenderBounds to each entity whose mesh has a known size. One that a baker or
// a system has supplied is left alone, and a skinned mesh gets none, since its joints place it.
#include "passes/passes.h"
#include "world/components.h"

enum { LEAVE, SET_BOUNDS, REMOVE_BOUNDS };

typedef struct MeshMeasuring {
    const Type *renderer, *bounds, *skin;
    ArchetypeChange changes[3];
} MeshMeasuring;

// The bounds that the entity's RenderBounds was last made from. Null if there are none.
static const Box *measured_bounds(const Baking *baking, uint32_t entity) {
    uint32_t number = baking->measured[entity];
    return number ? &baking->assets->values.items[number - 1]->bounds : NULL;
}

static bool is_same_box(const RenderBounds *bounds, const Box *box) {
    bool same = box != NULL;
    for (size_t axis = 0; same && axis < 3; axis++) {
        same = bounds->min[axis] == box->min[axis] && bounds->max[axis] == box->max[axis];
    }
    return same;
}

// Returns whether any of the table's entities is to change.
static bool choose_changes(PageVisit *visit, const MeshMeasuring *measuring, const Table *table) {
    const Baking *baking = visit->baking;
    bool is_skinned = table_column(table, measuring->skin) != NULL;
    const MeshRenderer *renderers = is_skinned ? NULL : table_column(table, measuring->renderer);
    const RenderBounds *bounds = table_column(table, measuring->bounds);
    bool any = false;
    for (uint32_t row = 0; (renderers || bounds) && row < table->count; row++) {
        uint32_t entity = table->entities[row];
        const AssetValue *mesh =
            renderers ? assets_get(baking->assets, field_pointer_read(&renderers[row].mesh)) : NULL;
        uint32_t number = mesh && !box_is_empty(&mesh->bounds) ? mesh->number : 0;
        if (number != baking->measured[entity] &&
            (!bounds || is_same_box(&bounds[row], measured_bounds(baking, entity)))) {
            baking->measured[entity] = number;
            visit->choices[entity - visit->first] = number ? SET_BOUNDS : REMOVE_BOUNDS;
            any = true;
        }
    }
    return any;
}

static void measure_page(PageVisit *visit, void *context) {
    const MeshMeasuring *measuring = context;
    const Page *page = &visit->world->pages[visit->page];
    bool any = false;
    for (uint32_t i = 0; i < page->table_count; i++) {
        any |= choose_changes(visit, measuring, &page->tables[i]);
    }
    if (any) {
        visit_change(visit, measuring->changes);
    }
    for (uint32_t i = 0; any && i < page->table_count; i++) {
        const Table *table = &page->tables[i];
        RenderBounds *bounds = table_column(table, measuring->bounds);
        for (uint32_t row = 0; bounds && row < table->count; row++) {
            if (visit->choices[table->entities[row] - visit->first] == SET_BOUNDS) {
                const Box *box = measured_bounds(visit->baking, table->entities[row]);
                assert(box);
                memcpy(bounds[row].min, box->min, sizeof box->min);
                memcpy(bounds[row].max, box->max, sizeof box->max);
            }
        }
    }
}

void update_render_bounds(bake_system *system) {
    Baking *baking = system->baking;
    MeshMeasuring measuring = {.renderer = schema_built_in(baking->world.schema, "MeshRenderer"),
                               .bounds = schema_built_in(baking->world.schema, "RenderBounds"),
                               .skin = schema_built_in(baking->world.schema, "Skin")};
    if (!measuring.renderer || !measuring.bounds) {
        return;
    }
    measuring.changes[SET_BOUNDS] =
        (ArchetypeChange){.add = {&measuring.bounds, 1}, .filled_by_caller = true};
    measuring.changes[REMOVE_BOUNDS] =
        (ArchetypeChange){.remove = {&measuring.bounds, 1}, .filled_by_caller = true};
    if (!baking->measured) {
        baking->measured = HEAP_NEW(baking->workers->heap, uint32_t, baking->world.count);
    }
    system_visit(system, measure_page, &measuring);
}

void measure_meshes(bake_system *system, void *user) {
    (void)user;
    find_assets(system->baking, true);
    update_render_bounds(system);
}
