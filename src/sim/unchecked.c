// A check that never ran must not look like a pass. This file reports the parts of a replay that
// could not have failed.
#include "bakers/baker.h"
#include "diag/suggest.h"
#include "scene/reference.h"
#include "sim/sim.h"

// What the searches for absent objects share.
typedef struct AbsentSearch {
    Finder finder;
    Map instances; // by the key of a name: the first that has it
} AbsentSearch;

static AbsentSearch start_search(Sim *sim) {
    Job *job = sim->job;
    const SimWorld *world = sim->world;
    AbsentSearch search = {
        .finder = finder_start(job->result.scene, workers_main(&job->workers).interner, sim->heap),
        .instances.heap = sim->heap};
    for (size_t i = world->instances.count; i-- > 0;) {
        map_insert(&search.instances, bake_key(world->instances.items[i].name), NULL)->index = i;
    }
    return search;
}

// The reference that a name would be in the scene: a path in a spawned instance is in its prefab.
static const char *authored_name(SimWorld *world, const AbsentSearch *search, const char *name) {
    Text prefix = {.heap = world->heap};
    uint32_t first = NONE;
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        text_add(&prefix, name + prefix.length, (size_t)(slash - name) - prefix.length);
        uint32_t index = map_index(&search->instances, bake_key(text_string(&prefix)));
        first = MIN(first, index);
    }
    text_free(&prefix);
    if (first == NONE) {
        return name;
    }
    const SimInstance *instance = &world->instances.items[first];
    return arena_format(&world->arena, "%s%s", entity_name(world, instance->prefab),
                        name + MIN(strlen(instance->name), strlen(name)));
}

static void report_absent_object(Sim *sim, AbsentSearch *search, const ReplayStep *step) {
    Job *job = sim->job;
    SimFault fault = {.code = CODE_UNKNOWN_REFERENCE, .step = step, .entity = NONE};
    if (!job->has_world) {
        fault.is_only_note = true;
        fault.hint = "simulate the scene, which can tell a stripped object from a misspelt name";
        sim_raise(sim, fault, "the blob has no \"%s\", so this cannot fail",
                  BRIEF_TEXT(step->name));
        return;
    }
    const char *name = authored_name(sim->world, search, step->name);
    Found found = finder_find(&search->finder, NONE, name);
    if (found.object == NONE) {
        Diags hints = {.arena = &sim->world->arena};
        diag_add(&hints, fault.code, step->place, "%s", name);
        search->finder.terse = !suggest_affordable(sim->diags);
        finder_hint(&search->finder, &found, name, &hints);
        fault.hint = hints.list.items[0].hint;
        sim_raise(sim, fault, "the scene never had \"%s\", so this cannot fail",
                  BRIEF_TEXT(step->name));
    }
}

// Whether a name is that of a type, or of a component as it is authored.
static bool is_known_type(const Sim *sim, const Str *name) {
    const Job *job = sim->job;
    bool is_known = bake_blob_find_type(sim->world->blob, name->text) != BAKE_NONE;
    for (size_t i = 0; i < SIM_COMPONENT_COUNT; i++) {
        is_known |= strcmp(name->text, sim_component_names[i]) == 0;
    }
    for (size_t i = 0; i < job->result.unbaked.count; i++) {
        is_known |= job->result.unbaked.items[i].name == name;
    }
    return is_known || (job->has_world && (schema_find(job->schema, name) ||
                                           map_find(&job->bakers->by_authoring, name->id)));
}

static void report_absent_type(Sim *sim, const ReplayStep *step, const Str *name) {
    const Job *job = sim->job;
    Suggestion suggestion = {.wanted = name->text};
    SimFault fault = {.code = CODE_UNKNOWN_TYPE,
                      .step = step,
                      .entity = step->entity,
                      .is_only_note = !job->has_world};
    bool suggests = job->has_world && suggest_affordable(sim->diags);
    for (size_t i = 0; suggests && i < job->schema->types.count; i++) {
        suggest_offer(&suggestion, job->schema->types.items[i]->name->text);
    }
    if (suggestion.best) {
        fault.hint = arena_format(&sim->world->arena, "did you mean \"%s\"?", suggestion.best);
    }
    sim_raise(sim, fault, "%s type \"%s\", so this cannot fail",
              job->has_world ? "the scene never had a" : "the blob has no", BRIEF(name));
}

static void report_absent_names(Sim *sim, AbsentSearch *search, const ReplayStep *step) {
    const StepArgument *lacks = step_get(step, STEP_KEY_LACKS);
    if (step->entity == NONE && !step_flag(step, STEP_KEY_EXISTS, true)) {
        report_absent_object(sim, search, step);
    }
    for (uint32_t i = 0; lacks && i < lacks->value->count; i++) {
        if (!is_known_type(sim, lacks->value->items[i].string)) {
            report_absent_type(sim, step, lacks->value->items[i].string);
        }
    }
}

static SimFault not_checked(const ReplayStep *step) {
    return (SimFault){.code = CODE_NOT_CHECKED, .step = step, .entity = step->entity};
}

// The names are looked at last, since a recording may spawn them on any tick.
void unchecked_report(Sim *sim) {
    const ReplayStep *steps = sim->replay->steps.items;
    uint32_t last_tick = sim->tick;
    AbsentSearch search = start_search(sim);
    for (size_t i = 0; i < sim->end_step; i++) {
        sim->tick = steps[i].tick;
        if (steps[i].verb == DO_EXPECT) {
            report_absent_names(sim, &search, &steps[i]);
        }
    }
    sim->tick = last_tick;
    for (size_t i = 0; i < sim->active_expectations.count; i++) {
        const ReplayStep *step = &steps[sim->active_expectations.items[i]];
        sim_raise(sim, not_checked(step),
                  "the run ends here, so this expectation was not checked from tick %u until %u",
                  sim->tick + 1, step->until);
    }
    size_t left = sim->replay->steps.count - sim->end_step;
    if (left) {
        const ReplayStep *first = &steps[sim->end_step];
        sim_raise(sim, not_checked(first),
                  "the run ends here, so %zu step%s from tick %u on never ran", left, plural(left),
                  first->tick);
    }
}
