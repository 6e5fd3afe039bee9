#include "emit/schema_types.h"

#include "emit/plan.h"

// The blob's own writer does it, for a world in which one table has every type, so that the two
// cannot disagree on a layout hash.
bake_blob schema_describe(const Schema *schema, Heap *heap) {
    size_t count = schema->types.count;
    Archetype *all = heap_zeroed(heap, 1, sizeof *all + count * sizeof(Type *));
    for (; all->count < count; all->count++) {
        all->types[all->count] = schema->types.items[all->count];
    }
    Table table = {.archetype = all};
    World world = {
        .schema = schema, .page_count = 1, .pages = &(Page){.tables = &table, .table_count = 1}};
    BlobPlan plan = {.world = &world, .scratch = heap};
    plan_types(&plan);
    return (bake_blob){.types = plan.types.data, .type_count = (uint32_t)count};
}
