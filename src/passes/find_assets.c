// Looking up every value that the world's asset fields hold. The threads list the distinct ones,
// and one thread then goes to the disk for them.
#include "passes/passes.h"
#include "world/components.h"

enum { SEEN_AS_ASSET = 1, SEEN_AS_MESH = 2 };

typedef struct AssetUse {
    const Str *text;
    bool is_mesh;
} AssetUse;

// What one thread has come across.
typedef struct AssetCollector {
    Heap *heap;
    uint8_t *seen; // by Str.id
    ARRAY(AssetUse) uses;
} AssetCollector;

typedef struct AssetSearch {
    const World *world;
    const Type *renderer, *collider;
    bool renderers_only;
    AssetCollector *collectors; // one a thread
} AssetSearch;

static inline void collect(AssetCollector *collector, const Str *text, bool is_mesh) {
    uint8_t as = is_mesh ? SEEN_AS_MESH : SEEN_AS_ASSET;
    if (text && collector->seen[text->id] < as) {
        collector->seen[text->id] = as;
        array_push(collector->heap, &collector->uses, (AssetUse){text, is_mesh});
    }
}

static void collect_element(void *collector, const Field *field, void *element) {
    (void)field;
    collect(collector, field_pointer_read(element), false);
}

static void collect_table(const AssetSearch *search, const Table *table,
                          AssetCollector *collector) {
    const MeshRenderer *renderers = table_column(table, search->renderer);
    const MeshCollider *colliders =
        search->renderers_only ? NULL : table_column(table, search->collider);
    for (uint32_t row = 0; renderers && row < table->count; row++) {
        collect(collector, field_pointer_read(&renderers[row].mesh), true);
    }
    for (uint32_t row = 0; colliders && row < table->count; row++) {
        collect(collector, field_pointer_read(&colliders[row].mesh), true);
    }
    for (uint32_t column = 0; !search->renderers_only && column < table->archetype->count;
         column++) {
        const Type *type = table->archetype->types[column];
        for (uint32_t row = 0; (type->holds & HOLDS_ASSET) && !type->built_in && row < table->count;
             row++) {
            type_visit(type, table->columns[column] + (size_t)row * type->size, HOLDS_ASSET,
                       collect_element, collector, NULL);
        }
    }
}

static void collect_page(void *context, size_t page, unsigned thread) {
    const AssetSearch *search = context;
    for (uint32_t i = 0; i < search->world->pages[page].table_count; i++) {
        collect_table(search, &search->world->pages[page].tables[i], &search->collectors[thread]);
    }
}

static int by_text(const void *left, const void *right) {
    const AssetUse *a = left;
    const AssetUse *b = right;
    return a->text == b->text ? b->is_mesh - a->is_mesh : str_compare(a->text, b->text);
}

void find_assets(const Baking *baking, bool renderers_only) {
    const Workers *workers = baking->workers;
    const Schema *schema = baking->world.schema;
    Heap *scratch = heap_create(workers->heap);
    unsigned threads = pool_size(workers->pool);
    bool has_meshes = result_edition(&baking->result)->meshes_are_assets;
    AssetSearch search = {.world = &baking->world,
                          .renderer = has_meshes ? schema_built_in(schema, "MeshRenderer") : NULL,
                          .collider = schema_built_in(schema, "MeshCollider"),
                          .renderers_only = renderers_only,
                          .collectors = HEAP_NEW(scratch, AssetCollector, threads)};
    for (unsigned i = 0; i < threads; i++) {
        search.collectors[i].heap = scratch;
        search.collectors[i].seen = HEAP_NEW(scratch, uint8_t, strings_id_limit(workers->strings));
    }
    pool_run(workers->pool, baking->world.page_count, collect_page, &search);
    AssetCollector *all = &search.collectors[0];
    for (unsigned i = 1; i < threads; i++) {
        for (size_t j = 0; j < search.collectors[i].uses.count; j++) {
            array_push(scratch, &all->uses, search.collectors[i].uses.items[j]);
        }
    }
    array_sort(&all->uses, by_text); // so that the depfile does not depend on the threads
    for (size_t i = 0; i < all->uses.count; i++) {
        assets_look_up(baking->assets, all->uses.items[i].text, all->uses.items[i].is_mesh);
    }
    heap_destroy(scratch);
}
