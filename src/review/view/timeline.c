// A replay, recorded: its events, and samples of whatever has changed. A long replay or a large
// scene is sampled less often, which bounds the size of the page.
#include "review/view/view.h"
#include "sim/sim.h"
#include "json/print.h"

enum { LEAST_FRAMES = 4, MOST_FRAMES = 2000, MOST_EVENTS = 50000 };
// Frames are counted as if every entity that can move does so, and every one must be looked at.
enum { MOST_SAMPLES = 200000, MOST_LOOKS = 50000000 };

// What the page shows of an entity, in a form that memcmp can compare.
typedef struct Look {
    bake_matrix matrix; // only a container's basis is kept
    uint32_t flags, parent, container, authority, attached;
} Look;

typedef struct Recorder {
    View *view;
    Stage *stage;
    Sim *sim;
    uint32_t *objects; // the page's number for each of the stage's entities
    Look *looks;       // as last sampled
    Text spawned, sampled, samples, events;
    uint32_t stride;       // in ticks
    uint32_t spare_frames; // for ticks on which something happens
    size_t event_count;
} Recorder;

static uint32_t object_of(const Recorder *recorder, uint32_t entity) {
    return entity == NONE ? NONE : recorder->objects[entity];
}

static void number_objects(Recorder *recorder) {
    View *view = recorder->view;
    const Stage *stage = recorder->stage;
    uint32_t count = view->job->result.world->count;
    for (uint32_t object = 0; object < count; object++) {
        if (view->job->blob.numbers[object] != NONE) {
            recorder->objects[stage->by_source[view->job->blob.numbers[object]]] = object;
        }
    }
    for (uint32_t entity = 0; entity < stage->count; entity++) {
        if (stage->entities[entity].instance != NONE) {
            recorder->objects[entity] = count++;
            text_char(&recorder->spawned, '[');
            stage_add_name(stage, entity, &view->words);
            item_words(view, &recorder->spawned);
            item_index(&recorder->spawned,
                       object_of(recorder, stage->by_source[stage->entities[entity].source]));
            item_close(&recorder->spawned);
        }
    }
}

// Shifts of the origin are undone, so that the scenery stays still.
static Look look_at(const Recorder *recorder, uint32_t entity) {
    const Stage *stage = recorder->stage;
    const Rider *rider = sim_rider(recorder->sim, entity);
    Look look = {.flags = stage->entities[entity].flags & (EXISTS | HAS(PART_DISABLED))};
    if (!stage_exists(stage, entity)) {
        return (Look){0};
    }
    Affine pose = affine_from_floats(stage->matrices[entity].value);
    pose.origin = stage_has(stage, entity, PART_MATRIX) && !stage_has(stage, entity, PART_PREFAB)
                      ? vec3_sub(pose.origin, recorder->sim->shift)
                      : (Vec3){NAN, NAN, NAN};
    pose.basis = rider && rider->zone ? pose.basis : MAT3_IDENTITY;
    affine_to_floats(&pose, look.matrix.value);
    look.parent = stage->entities[entity].parent;
    look.container = rider ? rider_entity(rider->hold.container) : NONE;
    look.authority = rider ? rider->authority : NONE;
    look.attached = rider && rider->hold.attached;
    return look;
}

static uint32_t share_standing(const Recorder *recorder, uint32_t entity, const Look *look,
                               const Affine *pose) {
    Text *draft = &recorder->view->draft;
    const Rider *rider = sim_rider(recorder->sim, entity);
    if (!look->flags) {
        text_put(draft, "null");
        return view_share(recorder->view);
    }
    text_put(draft, "{\"parent\":");
    item_index(draft, object_of(recorder, look->parent));
    text_put(draft, look->flags & HAS(PART_DISABLED) ? "\"disabled\":true," : "");
    if (rider) {
        text_put(draft, look->attached ? "\"attached\":true,\"container\":" : "\"container\":");
        item_index(draft, object_of(recorder, look->container));
        text_put(draft, "\"authority\":");
        item_string(draft, look->authority == NONE
                               ? NULL
                               : recorder->sim->replay->processes[look->authority]);
    }
    if (rider && rider->zone) {
        text_put(draft, "\"box\":[");
        item_box(draft, rider->zone->shape, pose);
        item_close(draft);
    }
    list_close(draft, '}');
    return view_share(recorder->view);
}

static void take_frame(Recorder *recorder) {
    item_index(&recorder->sampled, recorder->sim->tick);
    for (uint32_t entity = 0; entity < recorder->stage->count; entity++) {
        Look look = look_at(recorder, entity);
        if (recorder->sim->tick > 0 &&
            memcmp((const char *)&look, (const char *)&recorder->looks[entity], sizeof look) == 0) {
            continue;
        }
        Affine pose = affine_from_floats(look.matrix.value);
        recorder->looks[entity] = look;
        item_index(&recorder->samples, recorder->sim->tick);
        item_index(&recorder->samples, object_of(recorder, entity));
        item_vector(&recorder->samples, pose.origin);
        item_index(&recorder->samples, share_standing(recorder, entity, &look, &pose));
    }
}

// Takes what is in the view's `words`.
static void add_event(Recorder *recorder, const char *kind, uint32_t entity) {
    if (recorder->event_count++ >= MOST_EVENTS) {
        recorder->view->words.length = 0;
        return;
    }
    text_format(&recorder->events, "[%u,\"%s\",", recorder->sim->tick, kind);
    item_index(&recorder->events, object_of(recorder, entity));
    item_words(recorder->view, &recorder->events);
    item_close(&recorder->events);
}

static void note_step(Recorder *recorder, const Step *step) {
    Text *words = &recorder->view->words;
    text_put(words, verb_names[step->verb]);
    for (uint32_t i = 0; i < step->argument_count; i++) {
        const Argument *argument = &step->arguments[i];
        if (argument->word != WORD_ENTITY && argument->word != WORD_TICK &&
            argument->word != WORD_DO) {
            text_format(words, "  %s: ", word_names[argument->word]);
            json_value(words, argument->value);
        }
    }
    text_put(words, sim_verdict(recorder->sim, step)->refused ? "  (refused)" : "");
    add_event(recorder, "step", step->entity);
}

static void note_event(Recorder *recorder, const Event *event) {
    const char *const *processes = recorder->sim->replay->processes;
    const Rider *rider = sim_rider(recorder->sim, event->entity);
    Text *words = &recorder->view->words;
    if (event->kind == EVENT_HANDOVER) {
        text_format(words, "from %s to %s", processes[event->value], processes[event->process]);
        add_event(recorder, "handover", event->entity);
    } else if (event->kind == EVENT_CONTAINER) {
        text_put(words, event->value == NONE ? "is in no container" : "is in ");
        if (event->value != NONE) {
            stage_add_name(recorder->stage, event->value, words);
        }
        add_event(recorder, "container", event->entity);
    } else if (event->process == rider->authority) { // the others only hear of it
        text_put(words, event->value ? "attached" : "detached");
        if (event->value && rider->hold.attached) {
            text_put(words, " to ");
            stage_add_name(recorder->stage, rider->hold.container->entity, words);
        }
        text_format(words, " on %s", processes[event->process]);
        add_event(recorder, event->value ? "attach" : "detach", event->entity);
    }
}

static void record_tick(Recorder *recorder) {
    const Sim *sim = recorder->sim;
    size_t events_before = recorder->event_count;
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        if (sim->replay->steps.items[i].verb != DO_EXPECT) {
            note_step(recorder, &sim->replay->steps.items[i]);
        }
    }
    for (size_t i = 0; i < sim->events.count; i++) {
        note_event(recorder, &sim->events.items[i]);
    }
    bool is_eventful =
        recorder->event_count > events_before ||
        (sim->findings.count && sim->findings.items[sim->findings.count - 1].tick == sim->tick);
    if (sim->tick % recorder->stride == 0 || sim->tick == sim->replay->ticks) {
        take_frame(recorder);
    } else if (is_eventful && recorder->spare_frames) {
        recorder->spare_frames--;
        take_frame(recorder);
    }
}

static void blame_findings(const Recorder *recorder) {
    const Sim *sim = recorder->sim;
    Map by_path = {.heap = sim->heap}; // since finding a path can take a scan
    for (size_t i = 0; i < sim->findings.count; i++) {
        const SimFinding *finding = &sim->findings.items[i];
        const char *path = sim->diags->list.items[finding->diag].subject.path;
        uint32_t entity = NONE;
        if (path) {
            bool added = false;
            MapValue *known = map_insert(&by_path, bake_key(path), &added);
            known->index = added ? stage_find(recorder->stage, path) : known->index;
            entity = (uint32_t)known->index;
        }
        *view_blame(recorder->view, finding->diag) =
            (Blame){object_of(recorder, entity), finding->tick};
    }
}

static void add_recording(Recorder *recorder) {
    View *view = recorder->view;
    text_format(&view->members, "\n\"replay\":{\"ticks\":%u,\"eventsLeftOut\":%zu,\"dt\":",
                recorder->sim->replay->ticks,
                recorder->event_count - MIN(recorder->event_count, MOST_EVENTS));
    json_double(&view->members, recorder->sim->replay->dt);
    text_char(&view->members, ',');
    view_add_column(view, "spawned", &recorder->spawned);
    view_add_column(view, "sampled", &recorder->sampled);
    view_add_column(view, "samples", &recorder->samples);
    view_add_column(view, "events", &recorder->events);
    list_close(&view->members, '}');
    text_char(&view->members, ',');
}

bool view_add_replay(View *view, Source *source) {
    Job *job = view->job;
    Stage *stage = stage_load(&job->blob.view, view->heap);
    Replay replay = replay_default();
    if (!replay_read(&replay, source, stage, &job->diags)) {
        return false;
    }
    size_t frames = MIN(MOST_SAMPLES / (stage->movable.count + 1), MOST_LOOKS / (stage->count + 1));
    frames = MAX(MIN(frames, MOST_FRAMES), LEAST_FRAMES);
    SimOptions options = {.pool = job->workers.pool,
                          .strict = job->options.strict,
                          .scene = source_whole(job->library.main->source)};
    Text empty = {.heap = view->heap};
    Recorder recorder = {view,
                         stage,
                         sim_start(stage, &replay, &job->diags, options),
                         HEAP_NEW(view->heap, uint32_t, stage->count + 1),
                         HEAP_NEW(view->heap, Look, stage->count + 1),
                         empty,
                         empty,
                         empty,
                         empty,
                         .stride = (uint32_t)MAX((replay.ticks + frames - 1) / frames, 1),
                         .spare_frames = (uint32_t)frames};
    number_objects(&recorder);
    for (record_tick(&recorder); recorder.sim->tick < replay.ticks; record_tick(&recorder)) {
        sim_tick(recorder.sim);
    }
    sim_finish(recorder.sim);
    blame_findings(&recorder);
    add_recording(&recorder);
    return true;
}
