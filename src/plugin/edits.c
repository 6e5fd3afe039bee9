#include "plugin/edits.h"

// What is to happen to the entities of one world.
typedef struct WorldChanges {
    World *world;
    const ArchetypeChange *changes; // by PluginEditKind
    uint8_t *choices;               // for each entity, a PluginEditKind or 0
    bool *page_listed;              // for each page, whether it is in `pages`
    Indices pages;                  // the pages with a choice that is not 0
} WorldChanges;

// The state of one plugin_apply_edits.
typedef struct Editor {
    PluginSystemRun *run;
    Heap *heap;
    WorldChanges scene, created;
} Editor;

// Gives a page's new entities an empty table, and keeps the components of its old entities.
static void refill_page(World *created, size_t page, uint32_t old_count, Arena *scratch,
                        Worker *worker) {
    InitialComponents *initial = NEW_ARRAY(scratch, InitialComponents, PAGE_ENTITIES);
    for (uint32_t entity = page_first(page); entity < page_end(created, page); entity++) {
        InitialComponents *components = &initial[entity % PAGE_ENTITIES];
        const Table *table = entity < old_count ? world_table(created, entity) : NULL;
        if (entity >= old_count) {
            components->archetype = archetype_of(created->archetypes, worker->thread, NULL, 0);
        } else if (table) {
            void **values = NEW_ARRAY(scratch, void *, table->archetype->count);
            for (uint32_t i = 0; i < table->archetype->count; i++) {
                values[i] = world_get(created, entity, table->archetype->types[i]);
            }
            *components = (InitialComponents){.archetype = table->archetype, .values = values};
        }
    }
    world_fill_page(created, page, initial, worker);
}

static void create_entities(const PluginSystemRun *run, Heap *scratch) {
    Plugins *plugins = run->callback->plugins;
    World *created = &plugins->created;
    uint32_t old_count = created->count;
    assert(old_count < run->created_count && run->created_count <= MAX_ENTITIES);
    if (run->created_count > plugins->created_capacity) {
        size_t capacity = align_up(2 * (uint64_t)run->created_count, PAGE_ENTITIES);
        plugins->created_capacity = (uint32_t)capacity;
        created->slots = heap_resize(plugins->heap, created->slots, capacity * sizeof(TableRow));
        created->pages =
            heap_resize(plugins->heap, created->pages, capacity / PAGE_ENTITIES * sizeof(Page));
    }
    created->schema = plugins->schema;
    created->archetypes = run->baking->world.archetypes;
    created->count = run->created_count;
    created->page_count = (created->count + PAGE_ENTITIES - 1) / PAGE_ENTITIES;
    Worker main_worker = workers_main(run->baking->workers);
    for (size_t page = old_count / PAGE_ENTITIES; page < created->page_count; page++) {
        refill_page(created, page, old_count, &(Arena){.heap = scratch}, &main_worker);
    }
}

static WorldChanges world_changes_create(World *world, Heap *heap) {
    return (WorldChanges){.world = world,
                          .choices = HEAP_NEW(heap, uint8_t, world->count),
                          .page_listed = HEAP_NEW(heap, bool, world->page_count)};
}

static void schedule_change(Editor *editor, const World *world, uint32_t number,
                            PluginEditKind kind) {
    WorldChanges *pending = world == editor->created.world ? &editor->created : &editor->scene;
    assert(world == pending->world && number < world->count);
    pending->choices[number] = (uint8_t)kind;
    if (!pending->page_listed[number / PAGE_ENTITIES]) {
        pending->page_listed[number / PAGE_ENTITIES] = true;
        array_push(editor->heap, &pending->pages, number / PAGE_ENTITIES);
    }
}

static void change_page(void *context, size_t index, Worker *worker) {
    const WorldChanges *pending = context;
    uint32_t page = pending->pages.items[index];
    uint8_t *page_choices = pending->choices + page_first(page);
    world_change_page(pending->world, page, page_choices, pending->changes, worker);
    memset(page_choices, 0, page_end(pending->world, page) - page_first(page));
    pending->page_listed[page] = false;
}

// Makes the scheduled changes in both worlds, and leaves none scheduled.
static void change_tables(Editor *editor, const ArchetypeChange *changes) {
    WorldChanges *both[] = {&editor->scene, &editor->created};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        both[i]->changes = changes;
        workers_run(editor->run->baking->workers, both[i]->pages.count, change_page, both[i]);
        both[i]->pages.count = 0;
    }
}

static void mark_changed(const PluginSystemRun *run, bake_entity entity) {
    if (!(entity & PLUGIN_CREATED_BIT)) {
        run->changed[entity] = true;
    }
}

// Sets and removes components of one type.
static void edit_type(Editor *editor, const PluginEdit *edits, size_t count) {
    const PluginSystemRun *run = editor->run;
    const Type *type = edits->type;
    uint32_t number = 0;
    for (const PluginEdit *edit = edits; edit < edits + count; edit++) {
        assert(edit->type == type);
        assert(edit->kind == PLUGIN_EDIT_SET || edit->kind == PLUGIN_EDIT_REMOVE);
        for (size_t i = 0; i < edit->count; i++) {
            const World *world = plugin_locate_entity(run, edit->entities[i], &number);
            if (!world) {
                continue;
            }
            schedule_change(editor, world, number, edit->kind);
            bool has_type = world_get(world, number, type) != NULL;
            if (has_type != (edit->kind == PLUGIN_EDIT_SET)) {
                mark_changed(run, edit->entities[i]);
            }
        }
    }
    const ArchetypeChange changes[] = {
        [PLUGIN_EDIT_SET].add = {&type, 1}, [PLUGIN_EDIT_REMOVE].remove = {&type, 1}};
    change_tables(editor, changes);
    for (const PluginEdit *edit = edits; type->size && edit < edits + count; edit++) {
        // What was removed and then added again starts from the defaults.
        bool removed = edit->kind == PLUGIN_EDIT_REMOVE;
        for (size_t i = 0; (removed || edit->values) && i < edit->count; i++) {
            const World *world = plugin_locate_entity(run, edit->entities[i], &number);
            void *component = world ? world_get(world, number, type) : NULL;
            const void *value =
                removed ? type->defaults : (const char *)edit->values + i * type->size;
            if (component && memcmp(component, value, type->size) != 0) {
                memcpy(component, value, type->size);
                mark_changed(run, edit->entities[i]);
            }
        }
    }
}

// Schedules the removal of an entity and, if it is one of the scene's, of its descendants.
static void destroy(Editor *editor, bake_entity entity) {
    uint32_t root = 0;
    World *world = plugin_locate_entity(editor->run, entity, &root);
    if (world == editor->created.world) {
        schedule_change(editor, world, root, PLUGIN_EDIT_DESTROY);
    } else if (world && !editor->scene.choices[root]) {
        world->tags[root] |= TAG_DESTROYED;
        for (uint32_t number = root; number < world->tree.ends[root];) {
            bool done = editor->scene.choices[number] || !world_table(world, number);
            if (!done) {
                schedule_change(editor, world, number, PLUGIN_EDIT_DESTROY);
                mark_changed(editor->run, number);
            }
            number = done ? world->tree.ends[number] : number + 1;
        }
    }
}

// Edits without a type go last.
static int by_type(const void *left, const void *right) {
    const PluginEdit *a = left;
    const PluginEdit *b = right;
    int order = compare_u64(a->type ? a->type->index : NONE, b->type ? b->type->index : NONE);
    return order ? order : compare_u64(a->order, b->order);
}

void plugin_apply_edits(PluginSystemRun *run) {
    World *created = &run->callback->plugins->created;
    if (run->edits.count == 0 && run->created_count == created->count) {
        return;
    }
    Heap *heap = heap_create(run->scratch);
    if (run->created_count > created->count) {
        create_entities(run, heap);
    }
    Editor editor = {.run = run,
                     .heap = heap,
                     .scene = world_changes_create(&run->baking->world, heap),
                     .created = world_changes_create(created, heap)};
    PluginEdit *edits = run->edits.items;
    size_t count = run->edits.count;
    for (size_t i = 0; i < count; i++) {
        edits[i].order = i;
    }
    array_sort(&run->edits, by_type);
    size_t next = 0;
    while (next < count && edits[next].type) {
        size_t first = next;
        while (next < count && edits[next].type == edits[first].type) {
            next++;
        }
        edit_type(&editor, edits + first, next - first);
    }
    for (; next < count; next++) {
        if (edits[next].kind == PLUGIN_EDIT_DEPEND) {
            baking_depend(run->baking, edits[next].path);
        }
        for (size_t i = 0; i < edits[next].count; i++) {
            destroy(&editor, edits[next].entities[i]);
        }
    }
    const ArchetypeChange changes[] = {[PLUGIN_EDIT_DESTROY].strip = true};
    change_tables(&editor, changes);
    run->edits.count = 0;
    heap_destroy(heap);
}
