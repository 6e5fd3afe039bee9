// Runs a replay and records it for the page's timeline: its events, and samples of the entities
// that change. A long replay or a large scene is sampled less often, which bounds the size of the
// page. A recording's length is not known beforehand, so it is sampled ever less often as it goes
// on.
#include "review/view/shapes.h"
#include "sim/run.h"
#include "json/print.h"

enum { MIN_FRAMES = 4, MAX_FRAMES = 2000, MAX_EVENTS = 50000 };
// These limit the number of frames too. A frame visits every entity, and at worst writes a sample
// for every one that can move.
enum { MAX_SAMPLES = 200000, MAX_ENTITY_VISITS = 50000000 };

// What the page shows of an entity, in a form that memcmp can compare.
typedef struct EntitySample {
    Affine pose; // the basis is kept only for an entity that has a size
    uint32_t flags, parent, container, authority;
    uint64_t attached; // wide, so that there is no padding
} EntitySample;

typedef struct TimelineRecorder {
    View *view;
    SimWorld *world;
    Sim *sim;
    Indices objects;                  // the page's number for each of the world's entities
    ARRAY(EntitySample) last_samples; // by entity
    IndexSet shown;                   // the entities whose last sample is of one that exists
    Text spawned, sampled, shifts, samples, events; // the columns that data.js describes
    uint32_t stride;                                // the ticks between regular frames
    uint32_t frames_per_stride, frames_at_stride;   // a recording's stride doubles after that many
    uint32_t spare_frames; // extra frames left for ticks that have an event
    size_t event_count;
    size_t findings_seen; // those before it are no failures
    bool has_failed;
    Vec3 shift; // the last in `shifts`
} TimelineRecorder;

static uint32_t object_of(const TimelineRecorder *recorder, uint32_t entity) {
    return entity == NONE ? NONE : recorder->objects.items[entity];
}

static void number_baked_objects(TimelineRecorder *recorder) {
    const SimWorld *world = recorder->world;
    for (uint32_t entity = 0; entity < world->blob->header->entity_count; entity++) {
        array_push(world->heap, &recorder->objects, sim_baked_entity(recorder->sim, entity));
    }
}

// Makes room for the entities that the world has gained. The page has them after the baked objects.
static void number_spawned_objects(TimelineRecorder *recorder) {
    View *view = recorder->view;
    const SimWorld *world = recorder->world;
    uint32_t baked_count = world->blob->header->entity_count;
    for (uint32_t entity = (uint32_t)recorder->objects.count; entity < world->count; entity++) {
        array_push(world->heap, &recorder->objects,
                   view->job->result.world->count + entity - baked_count);
        text_char(&recorder->spawned, '[');
        entity_add_name(world, entity, &view->words);
        item_words(view, &recorder->spawned);
        item_index(&recorder->spawned,
                   object_of(recorder, world->by_source[world->entities[entity].source]));
        item_close(&recorder->spawned);
    }
    while (recorder->last_samples.count < world->count) {
        array_push(world->heap, &recorder->last_samples, (EntitySample){0});
    }
}

static bool has_size(const TimelineRecorder *recorder, uint32_t entity) {
    const SimWorld *world = recorder->world;
    return recorder->view
        ->has_size[object_of(recorder, world->by_source[world->entities[entity].source])];
}

// Shifts of the origin are undone, so that static entities stay still on the page.
static EntitySample sample_entity(const TimelineRecorder *recorder, uint32_t entity) {
    const SimWorld *world = recorder->world;
    const Occupant *occupant = sim_occupant(recorder->sim, entity);
    EntitySample sample = {.flags = world->entities[entity].flags &
                                    (ENTITY_EXISTS | COMPONENT_BIT(SIM_DISABLED))};
    if (!entity_exists(world, entity)) {
        return (EntitySample){0};
    }
    Affine pose = entity_matrix(world, entity);
    pose.origin =
        entity_has(world, entity, SIM_LOCAL_TO_WORLD) && !entity_has(world, entity, SIM_PREFAB)
            ? vec3_sub(pose.origin, recorder->sim->shift)
            : (Vec3){NAN, NAN, NAN};
    if (!entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
        // Or else the rounding of each shift would make a new sample of all that is static.
        float rounded[3];
        vec3_to_floats(pose.origin, rounded);
        pose.origin = vec3_of(rounded);
    }
    sample.pose = (Affine){has_size(recorder, entity) ? pose.basis : MAT3_IDENTITY, pose.origin};
    sample.parent = world->entities[entity].parent;
    uint32_t attached_to = entity_attachment(recorder->sim, entity).container;
    sample.container = occupant ? occupant_entity(occupant->state.container) : attached_to;
    sample.authority = occupant ? occupant->authority : NONE;
    sample.attached = attached_to != NONE;
    return sample;
}

// Adds the entity's state, apart from its position, to the view's shared values. Returns its index
// there.
static uint32_t share_entity_state(const TimelineRecorder *recorder, uint32_t entity,
                                   const EntitySample *sample) {
    Text *draft = &recorder->view->draft;
    const Occupant *occupant = sim_occupant(recorder->sim, entity);
    if (!sample->flags) {
        text_put(draft, "null");
        return view_intern(recorder->view);
    }
    text_put(draft, "{\"parent\":");
    item_index(draft, object_of(recorder, sample->parent));
    text_put(draft, sample->flags & COMPONENT_BIT(SIM_DISABLED) ? "\"disabled\":true," : "");
    if (occupant || sample->attached) {
        text_put(draft, sample->attached ? "\"attached\":true,\"container\":" : "\"container\":");
        item_index(draft, object_of(recorder, sample->container));
        text_put(draft, "\"authority\":");
        item_string(draft, sample->authority == NONE
                               ? NULL
                               : recorder->sim->replay->processes[sample->authority]);
    }
    if (has_size(recorder, entity)) {
        text_put(draft, "\"basis\":[");
        item_basis(draft, &sample->pose.basis);
        item_close(draft);
    }
    list_close(draft, '}');
    return view_intern(recorder->view);
}

// The first entity from this one on that a frame has to look at, or NONE. The first frame has all.
static uint32_t next_to_sample(const TimelineRecorder *recorder, uint32_t from) {
    if (recorder->sim->tick == 0) {
        return from < recorder->world->count ? from : NONE;
    }
    uint32_t present = index_set_next(&recorder->world->present, from);
    uint32_t shown = index_set_next(&recorder->shown, from);
    return MIN(present, shown);
}

static void take_frame(TimelineRecorder *recorder) {
    item_index(&recorder->sampled, recorder->sim->tick);
    if (vec3_reach(vec3_sub(recorder->sim->shift, recorder->shift)) > 0) {
        recorder->shift = recorder->sim->shift;
        text_format(&recorder->shifts, "[%u,", recorder->sim->tick);
        item_vector(&recorder->shifts, recorder->shift);
        item_close(&recorder->shifts);
    }
    for (uint32_t entity = next_to_sample(recorder, 0); entity != NONE;
         entity = next_to_sample(recorder, entity + 1)) {
        EntitySample sample = sample_entity(recorder, entity);
        if (recorder->sim->tick > 0 &&
            memcmp((const char *)&sample, (const char *)&recorder->last_samples.items[entity],
                   sizeof sample) == 0) {
            continue;
        }
        recorder->last_samples.items[entity] = sample;
        index_set_put(recorder->world->heap, &recorder->shown, entity, sample.flags != 0);
        item_index(&recorder->samples, recorder->sim->tick);
        item_index(&recorder->samples, object_of(recorder, entity));
        item_vector(&recorder->samples, sample.pose.origin);
        item_index(&recorder->samples, share_entity_state(recorder, entity, &sample));
    }
}

// Adds an event whose text is the view's `words`, and empties those.
static void add_event(TimelineRecorder *recorder, const char *kind, uint32_t entity) {
    if (recorder->event_count++ >= MAX_EVENTS) {
        recorder->view->words.length = 0;
        return;
    }
    text_format(&recorder->events, "[%u,\"%s\",", recorder->sim->tick, kind);
    item_index(&recorder->events, object_of(recorder, entity));
    item_words(recorder->view, &recorder->events);
    item_close(&recorder->events);
}

static void note_step(TimelineRecorder *recorder, const ReplayStep *step) {
    Text *words = &recorder->view->words;
    text_put(words, verb_names[step->verb]);
    for (uint32_t i = 0; i < step->argument_count; i++) {
        const StepArgument *argument = &step->arguments[i];
        if (argument->key != STEP_KEY_ENTITY && argument->key != STEP_KEY_TICK &&
            argument->key != STEP_KEY_DO) {
            text_format(words, "  %s: ", step_key_names[argument->key]);
            json_value(words, argument->value);
        }
    }
    text_put(words, step_status(recorder->sim, step)->refused ? "  (refused)" : "");
    add_event(recorder, "step", step->entity);
}

static void note_event(TimelineRecorder *recorder, const SimEvent *event) {
    const char *const *processes = recorder->sim->replay->processes;
    const Occupant *occupant = sim_occupant(recorder->sim, event->entity);
    Text *words = &recorder->view->words;
    if (event->kind == EVENT_HANDOVER) {
        text_format(words, "from %s to %s", processes[event->value], processes[event->process]);
        add_event(recorder, "handover", event->entity);
    } else if (event->kind == EVENT_CONTAINER) {
        text_put(words, event->value == NONE ? "is in no container" : "is in ");
        if (event->value != NONE) {
            entity_add_name(recorder->world, event->value, words);
        }
        add_event(recorder, "container", event->entity);
    } else if (event->process == occupant->authority) { // other processes only repeat it
        text_put(words, event->value ? "attached" : "detached");
        if (event->value && occupant->state.attached) {
            text_put(words, " to ");
            entity_add_name(recorder->world, occupant->state.container->entity, words);
        }
        text_format(words, " on %s", processes[event->process]);
        add_event(recorder, event->value ? "attach" : "detach", event->entity);
    }
}

// Whether this tick has the first failure, on which the page opens.
static bool finds_first_failure(TimelineRecorder *recorder) {
    const Sim *sim = recorder->sim;
    bool had_failed = recorder->has_failed;
    while (!recorder->has_failed && recorder->findings_seen < sim->findings.count) {
        size_t diag = sim->findings.items[recorder->findings_seen++].diag;
        recorder->has_failed = sim->diags->list.items[diag].severity == SEVERITY_ERROR;
    }
    return recorder->has_failed && !had_failed;
}

static void record_tick(TimelineRecorder *recorder) {
    const Sim *sim = recorder->sim;
    size_t events_before = recorder->event_count;
    number_spawned_objects(recorder);
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        if (sim->replay->steps.items[i].verb != DO_EXPECT && !sim->step_statuses[i].skipped) {
            note_step(recorder, &sim->replay->steps.items[i]);
        }
    }
    for (size_t i = 0; i < sim->events.count; i++) {
        note_event(recorder, &sim->events.items[i]);
    }
    bool is_eventful =
        recorder->event_count > events_before ||
        (sim->findings.count && sim->findings.items[sim->findings.count - 1].tick == sim->tick);
    bool is_first_failure = finds_first_failure(recorder);
    if (sim->tick % recorder->stride == 0 || sim_is_over(sim)) {
        take_frame(recorder);
        if (sim->recording && ++recorder->frames_at_stride == recorder->frames_per_stride) {
            recorder->frames_at_stride = 0;
            recorder->stride = MIN(2 * recorder->stride, MAX_TICKS);
        }
    } else if (is_first_failure) {
        take_frame(recorder);
    } else if (is_eventful && recorder->spare_frames) {
        recorder->spare_frames--;
        take_frame(recorder);
    }
}

// Tells the view which object and tick each of the run's diagnostics is about.
static void locate_findings(const TimelineRecorder *recorder) {
    const Sim *sim = recorder->sim;
    for (size_t i = 0; i < sim->findings.count; i++) {
        const SimFinding *finding = &sim->findings.items[i];
        *view_diagnostic_target(recorder->view, finding->diag) =
            (DiagnosticTarget){object_of(recorder, finding->entity), MIN(finding->tick, sim->tick)};
    }
}

static void add_timeline(TimelineRecorder *recorder) {
    View *view = recorder->view;
    text_format(&view->members,
                "\n\"replay\":{\"ticks\":%u,\"eventsLeftOut\":%zu,\"dt\":", recorder->sim->tick,
                recorder->event_count - MIN(recorder->event_count, MAX_EVENTS));
    json_double(&view->members, recorder->sim->replay->dt);
    text_char(&view->members, ',');
    view_add_column(view, "spawned", &recorder->spawned);
    view_add_column(view, "sampled", &recorder->sampled);
    view_add_column(view, "shifts", &recorder->shifts);
    view_add_column(view, "samples", &recorder->samples);
    view_add_column(view, "events", &recorder->events);
    list_close(&view->members, '}');
    text_char(&view->members, ',');
}

bool view_add_run(View *view, const char *replay, const char *recording) {
    Job *job = view->job;
    RunRequest request = {.blob = &job->blob.view,
                          .scene = source_whole(job->library.main->source),
                          .replay = replay,
                          .recording = recording,
                          .keeps_spawned = true};
    Sim *sim = run_start(job, &request, view->heap);
    if (!sim) {
        return false;
    }
    SimWorld *world = sim->world;
    size_t frames = MIN(MAX_SAMPLES / (world->movable.entities.count + 1),
                        MAX_ENTITY_VISITS / (world->count + 1));
    frames = MAX(MIN(frames, MAX_FRAMES), MIN_FRAMES);
    Text empty = {.heap = view->heap};
    TimelineRecorder recorder = {
        .view = view,
        .world = world,
        .sim = sim,
        .spawned = empty,
        .sampled = empty,
        .shifts = empty,
        .samples = empty,
        .events = empty,
        .stride = recording ? 1 : (uint32_t)MAX((sim->replay->ticks + frames - 1) / frames, 1),
        .frames_per_stride = (uint32_t)(frames / MIN_FRAMES),
        .spare_frames = (uint32_t)frames};
    number_baked_objects(&recorder);
    record_tick(&recorder);
    while (!sim_is_over(sim)) {
        sim_tick(sim);
        record_tick(&recorder);
    }
    sim_finish(sim);
    locate_findings(&recorder);
    add_timeline(&recorder);
    return true;
}
