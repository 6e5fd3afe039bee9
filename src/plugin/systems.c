// The calls of bake/plugin.h for systems: visiting entities, reading them, and asking for the
// changes that edits.c makes.
#include <stdio.h>

#include "language/query.h"
#include "plugin/edits.h"

// What a plugin's `bake_system *` points to: the system on one thread.
typedef struct PluginSystemThread {
    bake_system system;
    PluginSystemRun *run;
    PluginCall call;
    PluginEdits *edits;         // where this thread puts the changes that it asks for
    bool parallel;              // inside a parallel visit
    const Table *batch;         // the table that is being visited; null outside a visit
    bool batch_is_created;      // the batch is in Plugins.created
    ARRAY(const Type *) edited; // the batch's columns that the plugin may have written
    Text path;                  // scratch space for bake_system_path
} PluginSystemThread;

static_assert(offsetof(PluginSystemThread, system) == 0, "thread_of casts one to the other");

// One bake_system_each.
typedef struct QueryVisit {
    const PluginSystemThread *main_thread;
    Query query;
    bake_visit *visit;
    void *user;
    PluginEdits *edits; // in a parallel visit, a list for each page
} QueryVisit;

static PluginSystemThread *thread_of(bake_system *system) {
    return (PluginSystemThread *)(void *)system;
}

static Arena *scratch_of(const PluginSystemThread *thread) {
    return &thread->run->arenas[thread->call.worker->thread];
}

void plugin_run_system(bake_system *system, void *context) {
    const PluginCallback *callback = context;
    Baking *baking = system->baking;
    Worker main_worker = workers_main(baking->workers);
    Heap *scratch = heap_create(baking->workers->heap);
    PluginSystemRun run = {.callback = callback,
                           .baking = baking,
                           .outcomes_known = baking->result.has_outcomes,
                           .scratch = scratch,
                           .arenas = arenas_create(scratch, pool_size(baking->workers->pool)),
                           .changed = HEAP_NEW(scratch, uint8_t, baking->world.count),
                           .created_count = callback->plugins->created.count};
    PluginSystemThread thread = {.system = *system,
                                 .run = &run,
                                 .call = {callback, &main_worker},
                                 .edits = &run.edits,
                                 .path.heap = scratch};
    callback->run_system(&thread.system, callback->user);
    plugin_apply_edits(&run);
    for (uint32_t entity = 0; entity < baking->world.count; entity++) {
        if (run.changed[entity]) {
            system_note_change(system, entity);
        }
    }
    heap_destroy(scratch);
}

// ---- Visits

// Looks up a query's list of names. False after a diagnostic.
static bool read_types(const PluginSystemThread *thread, const char *const *names, TypeList *list) {
    size_t count = 0;
    while (names && names[count]) {
        count++;
    }
    const Type **types = NEW_ARRAY(scratch_of(thread), const Type *, count);
    *list = (TypeList){types, (uint32_t)count};
    bool known = true;
    for (size_t i = 0; i < count; i++) {
        types[i] = plugin_call_type_named(thread->call, names[i]);
        known &= types[i] != NULL;
    }
    return known;
}

// `index` counts the scene's pages, and then those of the entities that systems have created.
static void visit_page(const QueryVisit *each, PluginSystemThread *thread, size_t index) {
    assert(!thread->batch && thread->edited.count == 0);
    const World *scene = &thread->run->baking->world;
    thread->batch_is_created = index >= scene->page_count;
    const Page *page =
        thread->batch_is_created
            ? &thread->run->callback->plugins->created.pages[index - scene->page_count]
            : &scene->pages[index];
    bake_entity created[PAGE_ENTITIES];
    for (uint32_t i = 0; (i = query_next_table(&each->query, page, i)) < page->table_count; i++) {
        const Table *table = &page->tables[i];
        assert(table->count <= PAGE_ENTITIES);
        thread->batch = table;
        for (uint32_t row = 0; thread->batch_is_created && row < table->count; row++) {
            created[row] = table->entities[row] | PLUGIN_CREATED_BIT;
        }
        each->visit(&thread->system, thread->batch_is_created ? created : table->entities,
                    table->count, each->user);
        while (thread->edited.count) {
            const Type *type = thread->edited.items[--thread->edited.count];
            plugin_call_sanitize(thread->call, type, table_column(table, type), table->count);
        }
    }
    thread->batch = NULL;
}

static void visit_page_in_parallel(void *context, size_t index, Worker *worker) {
    const QueryVisit *each = context;
    PluginSystemThread thread = {.system = each->main_thread->system,
                                 .run = each->main_thread->run,
                                 .call = {each->main_thread->call.callback, worker},
                                 .edits = &each->edits[index],
                                 .parallel = true,
                                 .path.heap = each->main_thread->run->scratch};
    visit_page(each, &thread, index);
    text_free(&thread.path);
}

// Joins the pages' edits in page order, so that the result does not depend on the threads.
static void visit_in_parallel(QueryVisit *each, size_t page_count) {
    PluginSystemRun *run = each->main_thread->run;
    each->edits = HEAP_NEW(run->scratch, PluginEdits, page_count);
    workers_run(run->baking->workers, page_count, visit_page_in_parallel, each);
    for (size_t page = 0; page < page_count; page++) {
        for (size_t i = 0; i < each->edits[page].count; i++) {
            array_push(run->scratch, &run->edits, each->edits[page].items[i]);
        }
        heap_free(run->scratch, each->edits[page].items);
    }
    heap_free(run->scratch, each->edits);
}

void bake_system_each(bake_system *system, const bake_query *given, bake_visit *visit, void *user) {
    PluginSystemThread *thread = thread_of(system);
    if (thread->batch) {
        plugin_call_misuse(thread->call,
                           "gather what you need in one visit, and use it in the next",
                           "starts a visit inside a visit");
        return;
    }
    bake_query query;
    plugin_read_struct(&query, sizeof query, given, thread->call.callback->sizes->query);
    QueryVisit each = {.main_thread = thread, .visit = visit, .user = user};
    bool known = read_types(thread, query.all, &each.query.all);
    known &= read_types(thread, query.any, &each.query.any);
    known &= read_types(thread, query.none, &each.query.none);
    if (!known) {
        return;
    }
    plugin_apply_edits(thread->run);
    size_t page_count = (size_t)system->baking->world.page_count +
                        thread->run->callback->plugins->created.page_count;
    if (query.parallel) {
        visit_in_parallel(&each, page_count);
    } else {
        for (size_t page = 0; page < page_count; page++) {
            visit_page(&each, thread, page);
        }
    }
    plugin_apply_edits(thread->run);
}

// ---- Components

// Only on an entity with ManualOverride may a system change a transform component. Reports the
// first entity for which a change to `type` would break that rule, and returns whether there is
// one.
static bool reports_transform_conflict(const PluginSystemThread *thread, const Type *type,
                                       const bake_entity *entities, size_t count, bool adds) {
    const Baking *baking = thread->run->baking;
    const World *world = &baking->world;
    for (size_t i = 0; (type->core_bit & TRANSFORM_BITS) && i < count; i++) {
        uint32_t entity = entities[i];
        if (entity < world->count && !(world->usage[entity] & USAGE_MANUAL_OVERRIDE) &&
            (adds || world_get(world, entity, type))) {
            const System *definition = thread->system.definition;
            report_transform_conflict(baking, entity, "system", definition->name, type,
                                      definition->place, thread->call.worker->diags);
            return true;
        }
    }
    return false;
}

// After a diagnostic, returns zeroed memory that the plugin can safely read and write.
static void *find_column(PluginSystemThread *thread, const bake_type *given, bool to_edit) {
    const Table *batch = thread->batch;
    if (!batch) {
        plugin_call_misuse(thread->call, "columns come from bake_system_each",
                           "asks for a column outside a visit");
        return NULL;
    }
    bake_type wanted = plugin_call_read_type(thread->call, given);
    const Type *type = plugin_call_type(thread->call, wanted);
    void *column = type ? table_column(batch, type) : NULL;
    bool is_scene = !thread->batch_is_created;
    if (!type || (column && to_edit && is_scene &&
                  reports_transform_conflict(thread, type, batch->entities, batch->count, false))) {
        return arena_zeroed(scratch_of(thread), batch->count * wanted.size);
    }
    if (column && to_edit) {
        array_push(thread->run->scratch, &thread->edited, type);
        for (uint32_t row = 0; is_scene && row < batch->count; row++) {
            thread->run->changed[batch->entities[row]] = true;
        }
    }
    return column;
}

const void *bake_system_column(bake_system *system, const bake_type *type) {
    return find_column(thread_of(system), type, false);
}

void *bake_system_edit_column(bake_system *system, const bake_type *type) {
    return find_column(thread_of(system), type, true);
}

const void *bake_system_get(bake_system *system, bake_entity entity, const bake_type *type) {
    const PluginSystemThread *thread = thread_of(system);
    bake_type wanted = plugin_call_read_type(thread->call, type);
    const Type *known = plugin_call_type(thread->call, wanted);
    uint32_t number = 0;
    const World *world = plugin_locate_entity(thread->run, entity, &number);
    if (!known) {
        return arena_zeroed(scratch_of(thread), wanted.size);
    }
    return world ? world_get(world, number, known) : NULL;
}

// ---- What the scene and the passes say of an entity

bake_entity bake_system_parent(bake_system *system, bake_entity entity) {
    const World *world = &system->baking->world;
    return entity < world->count ? world->tree.parents[entity] : NONE;
}

unsigned bake_system_usage(bake_system *system, bake_entity entity) {
    const World *world = &system->baking->world;
    return entity < world->count ? world->usage[entity] & USAGE_FLAGS : USAGE_NONE;
}

// World.outcomes does not show what systems have destroyed or made BakingOnly until
// drop_late_removals runs, which is after the last of a plugin's systems.
static Outcome current_outcome(const World *world, uint32_t entity) {
    for (uint32_t at = entity; at != NONE; at = world->tree.parents[at]) {
        if (world_core_bits(world, at) & CORE_BIT(CORE_BAKING_ONLY)) {
            return OUTCOME_BAKING_ONLY;
        }
    }
    Outcome outcome = world->outcomes[entity];
    bool destroyed = world_table(world, entity) == NULL;
    return destroyed && outcome_in_blob(outcome) ? OUTCOME_STRIPPED : outcome;
}

bake_outcome bake_system_outcome(bake_system *system, bake_entity entity) {
    static const bake_outcome outcomes[] = {[OUTCOME_BAKING_ONLY] = BAKE_OUTCOME_BAKING_ONLY,
                                            [OUTCOME_STRIPPED] = BAKE_OUTCOME_STRIPPED,
                                            [OUTCOME_MANUAL] = BAKE_OUTCOME_MANUAL,
                                            [OUTCOME_NO_TRANSFORM] = BAKE_OUTCOME_NO_TRANSFORM,
                                            [OUTCOME_IMMOBILE] = BAKE_OUTCOME_IMMOBILE,
                                            [OUTCOME_ROOT] = BAKE_OUTCOME_ROOT,
                                            [OUTCOME_CHILD] = BAKE_OUTCOME_CHILD};
    const PluginSystemThread *thread = thread_of(system);
    const World *world = &system->baking->world;
    if (!thread->run->outcomes_known) {
        plugin_call_misuse(thread->call, "put the system in a later group, or after ResolveUsage",
                           "asks for an outcome before ResolveUsage has decided it");
        return BAKE_OUTCOME_NONE;
    }
    return entity < world->count ? outcomes[current_outcome(world, entity)] : BAKE_OUTCOME_NONE;
}

uint32_t bake_system_section(bake_system *system, bake_entity entity) {
    const Baking *baking = system->baking;
    return entity < baking->world.count ? world_section(&baking->world, entity) : NONE;
}

size_t bake_system_path(bake_system *system, bake_entity entity, char *buffer, size_t size) {
    const World *world = &system->baking->world;
    Text *path = &thread_of(system)->path;
    path->length = 0;
    if (entity < world->count) {
        tree_add_path(&world->tree, entity, path);
    }
    snprintf(buffer, size, "%s", text_string(path));
    return path->length;
}

// ---- Changes, values for fields, files and reports

// Queues an edit, with a copy of the plugin's list of entities.
static void defer(PluginSystemThread *thread, PluginEdit edit) {
    edit.entities = arena_copy(scratch_of(thread), edit.entities, edit.count * sizeof(bake_entity));
    array_push(thread->run->scratch, thread->edits, edit);
}

void bake_system_set(bake_system *system, const bake_entity *entities, size_t count,
                     const bake_type *type, const void *values) {
    PluginSystemThread *thread = thread_of(system);
    const Type *known = plugin_call_type(thread->call, plugin_call_read_type(thread->call, type));
    if (!known || reports_transform_conflict(thread, known, entities, count, true)) {
        return;
    }
    void *copy = values ? arena_copy(scratch_of(thread), values, count * known->size) : NULL;
    plugin_call_sanitize(thread->call, known, copy, copy ? count : 0);
    defer(thread, (PluginEdit){.kind = PLUGIN_EDIT_SET,
                               .type = known,
                               .entities = entities,
                               .count = count,
                               .values = copy});
}

void bake_system_remove(bake_system *system, const bake_entity *entities, size_t count,
                        const bake_type *type) {
    PluginSystemThread *thread = thread_of(system);
    bake_type wanted = plugin_call_read_type(thread->call, type);
    const Type *known = plugin_call_type_named(thread->call, wanted.name);
    if (known && !reports_transform_conflict(thread, known, entities, count, false)) {
        defer(thread,
              (PluginEdit){
                  .kind = PLUGIN_EDIT_REMOVE, .type = known, .entities = entities, .count = count});
    }
}

void bake_system_destroy(bake_system *system, const bake_entity *entities, size_t count) {
    defer(thread_of(system),
          (PluginEdit){.kind = PLUGIN_EDIT_DESTROY, .entities = entities, .count = count});
}

bake_entity bake_system_create(bake_system *system) {
    const PluginSystemThread *thread = thread_of(system);
    if (thread->parallel) {
        plugin_call_misuse(thread->call, "their order would depend on the threads",
                           "creates entities in a parallel visit");
        return NONE;
    }
    if (thread->run->created_count == MAX_ENTITIES) {
        plugin_call_misuse(thread->call, "put bulky data in a list",
                           "creates more than 16 million entities");
        return NONE;
    }
    return thread->run->created_count++ | PLUGIN_CREATED_BIT;
}

bake_string bake_system_string(bake_system *system, const char *text) {
    return plugin_call_string(thread_of(system)->call, text);
}

bake_list bake_system_list(bake_system *system, const void *items, size_t count, size_t item_size) {
    return plugin_call_list(thread_of(system)->call, items, count, item_size);
}

void bake_system_depend(bake_system *system, const char *path) {
    PluginSystemThread *thread = thread_of(system);
    if (path && *path) {
        defer(thread, (PluginEdit){.kind = PLUGIN_EDIT_DEPEND,
                                   .path = intern_text(thread->call.worker->interner, path)});
    }
}

__attribute__((format(printf, 5, 0))) static void report(bake_system *system, const char *code,
                                                         bake_severity severity, bake_entity entity,
                                                         const char *format, va_list arguments) {
    const PluginSystemThread *thread = thread_of(system);
    const Baking *baking = system->baking;
    bool authored = entity < baking->world.count;
    Diag *diag = plugin_call_report(thread->call, severity, code,
                                    authored ? result_node(&baking->result, entity)->place
                                             : thread->call.callback->place,
                                    format, arguments);
    diag->subject = authored ? result_subject(&baking->result, entity) : diag->subject;
}

void bake_system_report(bake_system *system, bake_severity severity, bake_entity entity,
                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(system, NULL, severity, entity, format, arguments);
    va_end(arguments);
}

void bake_system_report_as(bake_system *system, const char *code, bake_severity severity,
                           bake_entity entity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(system, code, severity, entity, format, arguments);
    va_end(arguments);
}
