// --trace: a line of JSON for each tick, with its events and a hash of its state.
#include <inttypes.h>

#include "base/hash.h"
#include "sim/results/results.h"
#include "sim/state_record.h"
#include "json/print.h"

static void put_entity(const SimWorld *world, const char *key, uint32_t entity, Text *text) {
    text_format(text, ", \"%s\": ", key);
    entity_add_json_name(world, entity, text);
}

static void put_process(const Sim *sim, const char *key, uint32_t process, Text *text) {
    const char *name = sim->replay->processes[process];
    text_format(text, ", \"%s\": ", key);
    json_string(text, name, strlen(name));
}

static void open_event(const Sim *sim, const char *kind, uint32_t entity, Text *text) {
    json_separator(text);
    text_format(text, "{\"event\": \"%s\"", kind);
    put_entity(sim->world, "entity", entity, text);
}

static void put_event(const Sim *sim, const SimEvent *event, Text *text) {
    static const char *const kinds[] = {[EVENT_ATTACHED_CHANGED] = "AttachedChanged",
                                        [EVENT_HANDOVER] = "handover",
                                        [EVENT_CONTAINER] = "container"};
    open_event(sim, kinds[event->kind], event->entity, text);
    if (event->kind == EVENT_ATTACHED_CHANGED) {
        put_process(sim, "on", event->process, text);
        text_put(text, event->value ? ", \"attached\": true" : ", \"attached\": false");
    } else if (event->kind == EVENT_HANDOVER) {
        put_process(sim, "from", event->value, text);
        put_process(sim, "to", event->process, text);
    } else {
        put_entity(sim->world, "container", event->value, text);
    }
    text_char(text, '}');
}

// The hash takes in the entities' numbers and flags, so reordering SimComponent changes every
// trace.
static uint64_t hash_state(const Sim *sim) {
    const SimWorld *world = sim->world;
    uint64_t hash = hash_bytes(world->matrices, world->count * sizeof(bake_matrix), 0);
    for (uint32_t entity = 0; entity < world->count; entity++) {
        const SimEntity *it = &world->entities[entity];
        hash = (hash ^ map_pair(it->flags & ~ENTITY_TOUCHED, it->parent)) * 0x9E3779B97F4A7C15U;
    }
    for (EACH_INDEX(i, &world->movable.present)) {
        uint32_t entity = world->movable.entities.items[i];
        if (entity_exists(world, entity)) {
            hash = hash_bytes(&world->locals[entity], sizeof *world->locals, hash);
        }
    }
    Text bytes = {.heap = sim->heap};
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        bytes.length = 0;
        record_put_state(sim, &sim->occupants[i].state, &bytes);
        hash = hash_bytes(bytes.data, bytes.length, hash + sim->occupants[i].authority);
    }
    text_free(&bytes);
    return hash;
}

void trace_tick(const Sim *sim, Text *text) {
    text_format(text, "{\"tick\": %u, \"hash\": \"%016" PRIx64 "\", \"events\": [", sim->tick,
                hash_state(sim));
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        const ReplayStep *step = &sim->replay->steps.items[i];
        if (step->verb != DO_EXPECT) {
            open_event(sim, "step", step->entity, text);
            text_format(text, ", \"do\": \"%s\", \"result\": %s}", verb_names[step->verb],
                        sim->step_statuses[i].refused ? "false" : "true");
        }
    }
    for (size_t i = 0; i < sim->events.count; i++) {
        put_event(sim, &sim->events.items[i], text);
    }
    text_put(text, "]}\n");
}
