// --trace
#include <inttypes.h>

#include "base/hash.h"
#include "sim/record.h"
#include "sim/results/results.h"
#include "json/print.h"

static void put_entity(const Stage *stage, const char *key, uint32_t entity, Text *text) {
    text_format(text, ", \"%s\": ", key);
    stage_add_json_name(stage, entity, text);
}

static void put_process(const Sim *sim, const char *key, uint32_t process, Text *text) {
    const char *name = sim->replay->processes[process];
    text_format(text, ", \"%s\": ", key);
    json_string(text, name, strlen(name));
}

static void open_event(const Sim *sim, const char *kind, uint32_t entity, Text *text) {
    text_put(text, text->data[text->length - 1] == '[' ? "" : ", ");
    text_format(text, "{\"event\": \"%s\"", kind);
    put_entity(sim->stage, "entity", entity, text);
}

static void put_event(const Sim *sim, const Event *event, Text *text) {
    static const char *const kinds[] = {"AttachedChanged", "handover", "container"};
    open_event(sim, kinds[event->kind], event->entity, text);
    if (event->kind == EVENT_ATTACHED_CHANGED) {
        put_process(sim, "on", event->process, text);
        text_put(text, event->value ? ", \"attached\": true" : ", \"attached\": false");
    } else if (event->kind == EVENT_HANDOVER) {
        put_process(sim, "from", event->value, text);
        put_process(sim, "to", event->process, text);
    } else {
        put_entity(sim->stage, "container", event->value, text);
    }
    text_char(text, '}');
}

static uint64_t hash_state(const Sim *sim) {
    const Stage *stage = sim->stage;
    uint64_t hash = hash_bytes(stage->matrices, stage->count * sizeof(bake_matrix), 0);
    for (uint32_t entity = 0; entity < stage->count; entity++) {
        const Entity *it = &stage->entities[entity];
        hash = (hash ^ map_pair(it->flags & ~TOUCHED, it->parent)) * 0x9E3779B97F4A7C15U;
    }
    for (size_t i = 0; i < stage->movable.count; i++) {
        if (stage_exists(stage, stage->movable.items[i])) {
            hash = hash_bytes(&stage->locals[stage->movable.items[i]], sizeof *stage->locals, hash);
        }
    }
    Text bytes = {.heap = sim->heap};
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        bytes.length = 0;
        record_put_hold(sim, &sim->riders[i].hold, &bytes);
        hash = hash_bytes(bytes.data, bytes.length, hash + sim->riders[i].authority);
    }
    text_free(&bytes);
    return hash;
}

void trace_tick(const Sim *sim, Text *text) {
    text_format(text, "{\"tick\": %u, \"hash\": \"%016" PRIx64 "\", \"events\": [", sim->tick,
                hash_state(sim));
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        const Step *step = &sim->replay->steps.items[i];
        if (step->verb != DO_EXPECT) {
            open_event(sim, "step", step->entity, text);
            text_format(text, ", \"do\": \"%s\", \"result\": %s}", verb_names[step->verb],
                        sim->verdicts[i].refused ? "false" : "true");
        }
    }
    for (size_t i = 0; i < sim->events.count; i++) {
        put_event(sim, &sim->events.items[i], text);
    }
    text_put(text, "]}\n");
}
