// Reading a replay as a whole: its settings, its processes and the names that it spawns.
#include "diag/suggest.h"
#include "sim/replay/reader.h"
#include "json/expect.h"
#include "json/scan.h"

#define MIN_DT 1e-6
#define MAX_DT 3600.0

enum { VERSION, TICKS, DT, GRAVITY, WORKERS, CLIENTS, LATENCY, HYSTERESIS, STEPS, KEY_COUNT };

Replay replay_default(const Edition *edition) {
    return (Replay){.ticks = 60,
                    .latency = 1,
                    .dt = 1.0 / 60,
                    .hysteresis = edition->hysteresis,
                    .gravity = {0, -9.81, 0},
                    .processes = {"main"},
                    .worker_count = 1,
                    .initial_process_count = 1,
                    .process_count = 1};
}

static void add_process(Replay *replay, const Value *value, Diags *diags) {
    const Str *name = NULL;
    if (!expect_string(value, "a process's name", &name, diags)) {
        return;
    }
    if (replay_find_process(replay, name->text) != NONE) {
        diag_add(diags, CODE_DUPLICATE_DEFINITION, value->place,
                 "there is already a worker or client \"%s\"", BRIEF(name))
            ->hint = "each has a name of its own, and a late joiner is not listed in \"clients\"";
    } else if (replay->process_count == MAX_PROCESSES) {
        diag_add(diags, CODE_LIMIT, value->place, "a replay has at most %d workers and clients",
                 MAX_PROCESSES);
    } else {
        replay->processes[replay->process_count++] = name->text;
    }
}

static void read_processes(Replay *replay, const Value *workers, const Value *clients,
                           Diags *diags) {
    if (expect_array(workers, "workers", diags)) {
        replay->names_workers = true;
        replay->process_count = 0;
        for (uint32_t i = 0; i < workers->count; i++) {
            add_process(replay, &workers->items[i], diags);
        }
        if (workers->count == 0) {
            diag_add(diags, CODE_OUT_OF_RANGE, workers->place, "a replay needs a worker")->hint =
                "leave \"workers\" out for one called \"main\"";
        }
        replay->worker_count = replay->process_count = MAX(replay->process_count, 1);
    }
    uint32_t count = expect_array(clients, "clients", diags) ? clients->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        add_process(replay, &clients->items[i], diags);
    }
    replay->initial_process_count = replay->process_count;
}

void replay_read_dt(const Value *value, double *dt, Diags *diags) {
    if (expect_number(value, "dt", dt, diags) && (*dt < MIN_DT || *dt > MAX_DT)) {
        diag_add(diags, CODE_OUT_OF_RANGE, value->place,
                 "\"dt\" must be from 0.000001 to 3600 seconds");
    }
}

static void read_settings(Replay *replay, const Value *const *found, Diags *diags) {
    int64_t number = 0;
    double gravity[3];
    if (expect_integer(found[LATENCY], "latency", 0, MAX_LATENCY, &number, diags)) {
        replay->latency = (uint32_t)number;
    }
    replay_read_dt(found[DT], &replay->dt, diags);
    if (expect_number(found[HYSTERESIS], "hysteresis", &replay->hysteresis, diags) &&
        replay->hysteresis < 0) {
        diag_add(diags, CODE_OUT_OF_RANGE, found[HYSTERESIS]->place, "\"hysteresis\" is negative");
    }
    if (expect_vector(found[GRAVITY], "gravity", 3, gravity, diags)) {
        replay->gravity = (Vec3){gravity[0], gravity[1], gravity[2]};
    }
    read_processes(replay, found[WORKERS], found[CLIENTS], diags);
}

static uint32_t read_prefab(const ReplayReader *reader, const Value *value) {
    SimWorld *world = reader->world;
    uint32_t prefab =
        value->kind == VALUE_STRING ? sim_world_find_prefab(world, value->string->text) : NONE;
    prefab = prefab == NONE ? replay_read_entity(reader, value, "prefab") : prefab;
    bool is_awaited = prefab == NONE && reader->replay->awaits_names && value->kind == VALUE_STRING;
    if (is_awaited || (prefab != NONE && !entity_has(world, prefab, SIM_PREFAB))) {
        diag_add(reader->diags, CODE_UNKNOWN_PREFAB, value->place, "\"%s\" is not a prefab entity",
                 BRIEF(value->string))
            ->hint = "a prefab is in the blob, as \"@Name\", only if a component refers to it";
        return NONE;
    }
    return prefab;
}

// Reserves the entities of a spawn step. A name may be spawned again after a despawn, but always
// stands for the same prefab.
static void declare_spawn(const ReplayReader *reader, const Value *step) {
    SimWorld *world = reader->world;
    const Value *original = replay_peek(step, "prefab");
    const Value *value = replay_peek(step, "name");
    uint32_t prefab = original ? read_prefab(reader, original) : NONE;
    const Str *name = NULL;
    if (!expect_string(value, "name", &name, reader->diags) || prefab == NONE) {
        return;
    }
    uint32_t holder = sim_world_find(world, name->text);
    uint32_t index = holder == NONE ? NONE : world->entities[holder].instance;
    if (name->length == 0) {
        expect_failed(value, "name", "some text", reader->diags);
    } else if (holder == NONE) {
        sim_world_reserve(world, prefab, name->text);
    } else if (index == NONE || world->instances.items[index].first != holder ||
               world->instances.items[index].prefab != prefab) {
        diag_add(reader->diags, CODE_DUPLICATE_DEFINITION, value->place,
                 "\"%s\" is the path of another entity", BRIEF(name))
            ->hint = "choose another name";
    }
}

// Declares the entity or the client that a step introduces. Steps may be in any order, so this is
// done for all of them before any is read.
static void declare_names(const ReplayReader *reader, const Value *step) {
    const Value *action = replay_peek(step, "do");
    uint32_t verb = value_is(action, VALUE_STRING)
                        ? keyword_find(action->string->text, action->string->length, verb_names)
                        : NONE;
    const Value *client = replay_peek(step, "client");
    if (verb == DO_SPAWN) {
        declare_spawn(reader, step);
    } else if (verb == DO_JOIN && value_is(client, VALUE_STRING) &&
               replay_find_process(reader->replay, client->string->text) == NONE) {
        add_process(reader->replay, client, reader->diags);
    }
}

static int compare_steps(const void *left, const void *right) {
    const ReplayStep *a = left;
    const ReplayStep *b = right;
    return compare_u64(map_pair(a->tick, a->index), map_pair(b->tick, b->index));
}

static void read_steps(const ReplayReader *reader, const Value *steps) {
    Replay *replay = reader->replay;
    for (uint32_t i = 0; i < steps->count; i++) {
        declare_names(reader, &steps->items[i]);
    }
    for (uint32_t i = 0; i < steps->count; i++) {
        ReplayStep step;
        if (replay_read_step(reader, &steps->items[i], &step)) {
            step.index = i;
            // The first step replaces the default length; later ones can only extend it.
            replay->ticks = MAX(replay->steps.count ? replay->ticks : 0, step.until);
            array_push(reader->world->heap, &replay->steps, step);
        }
    }
    array_sort(&replay->steps, compare_steps);
    if (replay->awaits_names) {
        replay_list_steps_by_name(reader);
    }
}

// Reads "ticks". A step after the last tick is an error, since it would seem to pass without
// running.
static void read_length(Replay *replay, const Value *value, Diags *diags) {
    int64_t ticks = 0;
    if (!expect_integer(value, "ticks", 0, MAX_TICKS, &ticks, diags)) {
        return;
    }
    replay->ticks = (uint32_t)ticks;
    for (size_t i = 0; i < replay->steps.count; i++) {
        const ReplayStep *step = &replay->steps.items[i];
        if (step->tick > replay->ticks) {
            Diag *diag = diag_add(diags, CODE_OUT_OF_RANGE, step->place,
                                  "this step comes after the last tick, %u", replay->ticks);
            diag->hint = "raise \"ticks\", or leave it out";
            diag->related = value->place;
        }
    }
}

bool replay_read(Replay *replay, Source *source, SimWorld *world, Scripts *scripts, Worker worker) {
    static const char *const keys[] = {"version", "ticks",   "dt",         "gravity", "workers",
                                       "clients", "latency", "hysteresis", "steps",   NULL};
    Diags *diags = worker.diags;
    size_t faults = diags_count(diags, SEVERITY_ERROR);
    const Value *root = json_read(source, &world->arena, worker.interner, diags);
    const Value *found[KEY_COUNT];
    replay->worker = worker;
    replay->awaited.heap = replay->steps_by_name.heap = world->heap;
    // The version goes first: a newer one may have keys that this one lacks.
    if (!root || !expect_version(value_get(root, "version"), "replay", 1, diags) ||
        !expect_keys(root, "a replay", keys, found, diags)) {
        return false;
    }
    read_settings(replay, found, diags);
    if (expect_array(found[STEPS], "steps", diags)) {
        read_steps(&(ReplayReader){replay, world, scripts, diags}, found[STEPS]);
    }
    read_length(replay, found[TICKS], diags);
    return diags_count(diags, SEVERITY_ERROR) == faults;
}
