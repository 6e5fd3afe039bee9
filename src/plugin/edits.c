#include "plugin/edits.h"

// What is to happen to the entities of one world.
typedef struct Choices {
    World *world;
    const Change *changes;
    uint8_t *of_entity; // an EditKind, or 0
    bool *page_listed;
    Indices pages;
} Choices;

typedef struct Editor {
    Turn *turn;
    Heap *heap;
    Choices scene, made;
} Editor;

// Gives a page's new entities an empty table, and keeps what its old ones have.
static void refill_page(World *made, size_t page, uint32_t old_count, Arena *scratch,
                        Worker *worker) {
    InitialComponents *births = NEW_ARRAY(scratch, InitialComponents, PAGE_ENTITIES);
    for (uint32_t entity = page_first(page); entity < page_end(made, page); entity++) {
        InitialComponents *birth = &births[entity % PAGE_ENTITIES];
        const Table *table = entity < old_count ? world_table(made, entity) : NULL;
        if (entity >= old_count) {
            birth->archetype = archetype_of(made->archetypes, worker->thread, NULL, 0);
        } else if (table) {
            void **values = NEW_ARRAY(scratch, void *, table->archetype->count);
            for (uint32_t i = 0; i < table->archetype->count; i++) {
                values[i] = world_get(made, entity, table->archetype->types[i]);
            }
            *birth = (InitialComponents){table->archetype, values, 0};
        }
    }
    world_fill_page(made, page, births, worker);
}

static void create_entities(const Turn *turn, Heap *scratch) {
    Plugins *plugins = turn->hook->plugins;
    World *made = &plugins->made;
    uint32_t old_count = made->count;
    if (turn->made_count > plugins->made_capacity) {
        size_t capacity = plugins->made_capacity =
            (uint32_t)align_up(2 * (uint64_t)turn->made_count, PAGE_ENTITIES);
        made->slots = heap_resize(plugins->heap, made->slots, capacity * sizeof(Slot));
        made->pages =
            heap_resize(plugins->heap, made->pages, capacity / PAGE_ENTITIES * sizeof(Page));
    }
    made->schema = plugins->schema;
    made->archetypes = turn->baking->world.archetypes;
    made->count = turn->made_count;
    made->page_count = (made->count + PAGE_ENTITIES - 1) / PAGE_ENTITIES;
    Worker main_worker = workers_main(turn->baking->workers);
    for (size_t page = old_count / PAGE_ENTITIES; page < made->page_count; page++) {
        refill_page(made, page, old_count, &(Arena){.heap = scratch}, &main_worker);
    }
}

static Choices choices_create(World *world, Heap *heap) {
    return (Choices){.world = world,
                     .of_entity = HEAP_NEW(heap, uint8_t, world->count),
                     .page_listed = HEAP_NEW(heap, bool, world->page_count)};
}

static void choose(Editor *editor, const World *world, uint32_t number, EditKind kind) {
    Choices *choices = world == editor->made.world ? &editor->made : &editor->scene;
    choices->of_entity[number] = (uint8_t)kind;
    if (!choices->page_listed[number / PAGE_ENTITIES]) {
        choices->page_listed[number / PAGE_ENTITIES] = true;
        array_push(editor->heap, &choices->pages, number / PAGE_ENTITIES);
    }
}

static void change_page(void *context, size_t index, Worker *worker) {
    const Choices *choices = context;
    uint32_t page = choices->pages.items[index];
    uint8_t *of_page = choices->of_entity + page_first(page);
    world_change_page(choices->world, page, of_page, choices->changes, worker);
    memset(of_page, 0, page_end(choices->world, page) - page_first(page));
    choices->page_listed[page] = false;
}

static void change_tables(Editor *editor, const Change *changes) {
    Choices *both[] = {&editor->scene, &editor->made};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        both[i]->changes = changes;
        workers_run(editor->turn->baking->workers, both[i]->pages.count, change_page, both[i]);
        both[i]->pages.count = 0;
    }
}

static void touch(const Turn *turn, bake_entity entity) {
    if (!(entity & MADE_BIT)) {
        turn->touched[entity] = true;
    }
}

// Sets and removes components of one type.
static void edit_type(Editor *editor, const Edit *edits, size_t count) {
    const Turn *turn = editor->turn;
    const Type *type = edits->type;
    uint32_t number = 0;
    for (const Edit *edit = edits; edit < edits + count; edit++) {
        for (size_t i = 0; i < edit->count; i++) {
            const World *world = turn_locate(turn, edit->entities[i], &number);
            if (world) {
                choose(editor, world, number, edit->kind);
            }
            if (world && (world_get(world, number, type) != NULL) != (edit->kind == EDIT_SET)) {
                touch(turn, edit->entities[i]);
            }
        }
    }
    const Change changes[] = {[EDIT_SET].add = {&type, 1}, [EDIT_REMOVE].remove = {&type, 1}};
    change_tables(editor, changes);
    for (const Edit *edit = edits; type->size && edit < edits + count; edit++) {
        // What was removed and then added again starts from the defaults.
        bool removed = edit->kind == EDIT_REMOVE;
        for (size_t i = 0; (removed || edit->values) && i < edit->count; i++) {
            const World *world = turn_locate(turn, edit->entities[i], &number);
            void *component = world ? world_get(world, number, type) : NULL;
            const void *value =
                removed ? type->defaults : (const char *)edit->values + i * type->size;
            if (component && memcmp(component, value, type->size) != 0) {
                memcpy(component, value, type->size);
                touch(turn, edit->entities[i]);
            }
        }
    }
}

static void destroy(Editor *editor, bake_entity entity) {
    uint32_t root = 0;
    World *world = turn_locate(editor->turn, entity, &root);
    if (world == editor->made.world) {
        choose(editor, world, root, EDIT_DESTROY);
    } else if (world && !editor->scene.of_entity[root]) {
        world->traits[root] |= TRAIT_DESTROYED;
        for (uint32_t number = root; number < world->tree.ends[root];) {
            bool done = editor->scene.of_entity[number] || !world_table(world, number);
            if (!done) {
                choose(editor, world, number, EDIT_DESTROY);
                touch(editor->turn, number);
            }
            number = done ? world->tree.ends[number] : number + 1;
        }
    }
}

// Those without a type go last.
static int by_type(const void *left, const void *right) {
    const Edit *a = left;
    const Edit *b = right;
    int order = compare_u64(a->type ? a->type->index : NONE, b->type ? b->type->index : NONE);
    return order ? order : compare_u64(a->order, b->order);
}

void turn_apply_edits(Turn *turn) {
    World *made = &turn->hook->plugins->made;
    if (turn->edits.count == 0 && turn->made_count == made->count) {
        return;
    }
    Heap *heap = heap_create(turn->scratch);
    if (turn->made_count > made->count) {
        create_entities(turn, heap);
    }
    Editor editor = {turn, heap, choices_create(&turn->baking->world, heap),
                     choices_create(made, heap)};
    Edit *edits = turn->edits.items;
    size_t count = turn->edits.count;
    for (size_t i = 0; i < count; i++) {
        edits[i].order = i;
    }
    array_sort(&turn->edits, by_type);
    size_t next = 0;
    while (next < count && edits[next].type) {
        size_t first = next;
        while (next < count && edits[next].type == edits[first].type) {
            next++;
        }
        edit_type(&editor, edits + first, next - first);
    }
    for (; next < count; next++) {
        if (edits[next].kind == EDIT_DEPEND) {
            baking_depend(turn->baking, edits[next].values);
        }
        for (size_t i = 0; i < edits[next].count; i++) {
            destroy(&editor, edits[next].entities[i]);
        }
    }
    const Change changes[] = {[EDIT_DESTROY].strip = true};
    change_tables(&editor, changes);
    turn->edits.count = 0;
    heap_destroy(heap);
}
