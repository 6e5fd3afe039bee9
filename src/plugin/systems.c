// The public face of passes/system.h.
#include "language/query.h"
#include "plugin/edits.h"

// What a plugin's `bake_system *` points to: the system on one thread.
typedef struct Actor {
    bake_system system;
    Turn *turn;
    Caller caller;
    Edits *edits;
    bool parallel;
    const Table *batch; // during a visit
    bool batch_is_made;
    ARRAY(const Type *) edited; // columns of the batch
} Actor;

// One bake_system_each.
typedef struct Tour {
    const Actor *main_worker;
    Query query;
    bake_visit *visit;
    void *user;
    Edits *edits; // by page, if it is parallel
} Tour;

static Actor *actor_of(bake_system *system) {
    return (Actor *)(void *)system;
}

static Arena *scratch_of(const Actor *actor) {
    return &actor->turn->arenas[actor->caller.worker->thread];
}

void hook_run_system(bake_system *system, void *context) {
    const Hook *hook = context;
    Baking *baking = system->baking;
    Worker main_worker = workers_main(baking->workers);
    Heap *scratch = heap_create(baking->workers->heap);
    Turn turn = {.hook = hook,
                 .baking = baking,
                 .scratch = scratch,
                 .arenas = arenas_create(scratch, pool_size(baking->workers->pool)),
                 .touched = HEAP_NEW(scratch, uint8_t, baking->world.count),
                 .made_count = hook->plugins->made.count};
    Actor actor = {
        .system = *system, .turn = &turn, .caller = {hook, &main_worker}, .edits = &turn.edits};
    hook->run_system(&actor.system, hook->user);
    turn_apply_edits(&turn);
    for (uint32_t entity = 0; entity < baking->world.count; entity++) {
        if (turn.touched[entity]) {
            system_note_change(system, entity);
        }
    }
    heap_destroy(scratch);
}

// ---- Visits

// False after a diagnostic.
static bool read_types(const Actor *actor, const char *const *names, TypeList *list) {
    size_t count = 0;
    while (names && names[count]) {
        count++;
    }
    const Type **types = NEW_ARRAY(scratch_of(actor), const Type *, count);
    *list = (TypeList){types, (uint32_t)count};
    bool known = true;
    for (size_t i = 0; i < count; i++) {
        types[i] = caller_type_named(actor->caller, names[i]);
        known &= types[i] != NULL;
    }
    return known;
}

// The pages of the entities that systems made come after the scene's.
static void visit_page(const Tour *tour, Actor *actor, size_t index) {
    const World *scene = &actor->turn->baking->world;
    actor->batch_is_made = index >= scene->page_count;
    const Page *page = actor->batch_is_made
                           ? &actor->turn->hook->plugins->made.pages[index - scene->page_count]
                           : &scene->pages[index];
    bake_entity made[PAGE_ENTITIES];
    for (uint32_t i = 0; i < page->table_count; i++) {
        const Table *table = actor->batch = &page->tables[i];
        if (!query_takes_table(&tour->query, table)) {
            continue;
        }
        for (uint32_t row = 0; actor->batch_is_made && row < table->count; row++) {
            made[row] = table->entities[row] | MADE_BIT;
        }
        tour->visit(&actor->system, actor->batch_is_made ? made : table->entities, table->count,
                    tour->user);
        while (actor->edited.count) {
            const Type *type = actor->edited.items[--actor->edited.count];
            caller_tidy(actor->caller, type, table_column(table, type), table->count);
        }
    }
    actor->batch = NULL;
}

static void visit_page_in_parallel(void *context, size_t index, Worker *worker) {
    const Tour *tour = context;
    Actor actor = {.system = tour->main_worker->system,
                   .turn = tour->main_worker->turn,
                   .caller = {tour->main_worker->caller.hook, worker},
                   .edits = &tour->edits[index],
                   .parallel = true};
    visit_page(tour, &actor, index);
}

static void tour_in_parallel(Tour *tour, size_t page_count) {
    Turn *turn = tour->main_worker->turn;
    tour->edits = HEAP_NEW(turn->scratch, Edits, page_count);
    workers_run(turn->baking->workers, page_count, visit_page_in_parallel, tour);
    for (size_t page = 0; page < page_count; page++) {
        for (size_t i = 0; i < tour->edits[page].count; i++) {
            array_push(turn->scratch, &turn->edits, tour->edits[page].items[i]);
        }
        heap_free(turn->scratch, tour->edits[page].items);
    }
    heap_free(turn->scratch, tour->edits);
}

void bake_system_each(bake_system *system, const bake_query *query, bake_visit *visit, void *user) {
    Actor *actor = actor_of(system);
    if (actor->batch) {
        caller_misuse(actor->caller, "gather what you need in one visit, and use it in the next",
                      "starts a visit inside a visit");
        return;
    }
    Tour tour = {.main_worker = actor, .visit = visit, .user = user};
    bool known = read_types(actor, query->all, &tour.query.all);
    known &= read_types(actor, query->any, &tour.query.any);
    known &= read_types(actor, query->none, &tour.query.none);
    if (!known) {
        return;
    }
    turn_apply_edits(actor->turn);
    size_t page_count =
        (size_t)system->baking->world.page_count + actor->turn->hook->plugins->made.page_count;
    if (query->parallel) {
        tour_in_parallel(&tour, page_count);
    } else {
        for (size_t page = 0; page < page_count; page++) {
            visit_page(&tour, actor, page);
        }
    }
    turn_apply_edits(actor->turn);
}

// ---- Reading and writing

// Reports the first of these entities whose transform components are not the system's to change.
static bool meddles(const Actor *actor, const Type *type, const bake_entity *entities, size_t count,
                    bool adds) {
    const Baking *baking = actor->turn->baking;
    const World *world = &baking->world;
    for (size_t i = 0; (type->core_bit & TRANSFORM_BITS) && i < count; i++) {
        uint32_t entity = entities[i];
        if (entity < world->count && !(world->usage[entity] & USAGE_MANUAL_OVERRIDE) &&
            (adds || world_get(world, entity, type))) {
            const System *definition = actor->system.definition;
            report_transform_conflict(baking, entity, "system", definition->name, type,
                                      definition->place, actor->caller.worker->diags);
            return true;
        }
    }
    return false;
}

static void *find_column(Actor *actor, const bake_type *wanted, bool to_edit) {
    const Table *batch = actor->batch;
    if (!batch) {
        caller_misuse(actor->caller, "columns come from bake_system_each",
                      "asks for a column outside a visit");
        return NULL;
    }
    const Type *type = caller_type(actor->caller, wanted);
    void *column = type ? table_column(batch, type) : NULL;
    bool is_scene = !actor->batch_is_made;
    if (!type || (column && to_edit && is_scene &&
                  meddles(actor, type, batch->entities, batch->count, false))) {
        return arena_zeroed(scratch_of(actor), batch->count * wanted->size);
    }
    if (column && to_edit) {
        array_push(actor->turn->scratch, &actor->edited, type);
        for (uint32_t row = 0; is_scene && row < batch->count; row++) {
            actor->turn->touched[batch->entities[row]] = true;
        }
    }
    return column;
}

const void *bake_system_column(bake_system *system, const bake_type *type) {
    return find_column(actor_of(system), type, false);
}

void *bake_system_edit_column(bake_system *system, const bake_type *type) {
    return find_column(actor_of(system), type, true);
}

const void *bake_system_get(bake_system *system, bake_entity entity, const bake_type *type) {
    const Actor *actor = actor_of(system);
    const Type *known = caller_type(actor->caller, type);
    uint32_t number = 0;
    const World *world = turn_locate(actor->turn, entity, &number);
    if (!known) {
        return arena_zeroed(scratch_of(actor), type->size);
    }
    return world ? world_get(world, number, known) : NULL;
}

bake_entity bake_system_parent(bake_system *system, bake_entity entity) {
    const World *world = &system->baking->world;
    return entity < world->count ? world->tree.parents[entity] : NONE;
}

static void defer(Actor *actor, Edit edit) {
    edit.entities = arena_copy(scratch_of(actor), edit.entities, edit.count * sizeof(bake_entity));
    array_push(actor->turn->scratch, actor->edits, edit);
}

void bake_system_set(bake_system *system, const bake_entity *entities, size_t count,
                     const bake_type *type, const void *values) {
    Actor *actor = actor_of(system);
    const Type *known = caller_type(actor->caller, type);
    if (!known || meddles(actor, known, entities, count, true)) {
        return;
    }
    void *copy = values ? arena_copy(scratch_of(actor), values, count * known->size) : NULL;
    caller_tidy(actor->caller, known, copy, copy ? count : 0);
    defer(actor, (Edit){EDIT_SET, known, entities, count, copy, 0});
}

void bake_system_remove(bake_system *system, const bake_entity *entities, size_t count,
                        const bake_type *type) {
    Actor *actor = actor_of(system);
    const Type *known = caller_type_named(actor->caller, type->name);
    if (known && !meddles(actor, known, entities, count, false)) {
        defer(actor, (Edit){EDIT_REMOVE, known, entities, count, NULL, 0});
    }
}

void bake_system_destroy(bake_system *system, const bake_entity *entities, size_t count) {
    defer(actor_of(system), (Edit){.kind = EDIT_DESTROY, .entities = entities, .count = count});
}

bake_entity bake_system_create(bake_system *system) {
    const Actor *actor = actor_of(system);
    if (actor->parallel) {
        caller_misuse(actor->caller, "their order would depend on the threads",
                      "creates entities in a parallel visit");
        return NONE;
    }
    if (actor->turn->made_count == MAX_ENTITIES) {
        caller_misuse(actor->caller, "put bulky data in a list",
                      "creates more than 16 million entities");
        return NONE;
    }
    return actor->turn->made_count++ | MADE_BIT;
}

bake_string bake_system_string(bake_system *system, const char *text) {
    return caller_string(actor_of(system)->caller, text);
}

bake_list bake_system_list(bake_system *system, const void *items, size_t count, size_t item_size) {
    return caller_list(actor_of(system)->caller, items, count, item_size);
}

void bake_system_depend(bake_system *system, const char *path) {
    Actor *actor = actor_of(system);
    if (path && *path) {
        defer(actor, (Edit){.kind = EDIT_DEPEND,
                            .values = intern_text(actor->caller.worker->interner, path)});
    }
}

void bake_system_report(bake_system *system, bake_severity severity, bake_entity entity,
                        const char *format, ...) {
    const Actor *actor = actor_of(system);
    const Baking *baking = system->baking;
    bool authored = entity < baking->world.count;
    va_list arguments;
    va_start(arguments, format);
    Diag *diag = caller_report(actor->caller, severity,
                               authored ? result_node(&baking->result, entity)->place
                                        : actor->caller.hook->place,
                               format, arguments);
    va_end(arguments);
    diag->subject = authored ? result_subject(&baking->result, entity) : diag->subject;
}
