// Running the bakers of one object.
#include "bakers/state.h"
#include "diag/suggest.h"
#include "import/import.h"

bake_baker *baker_start(const Baking *baking, const Bakers *bakers, Heap *scratch) {
    bake_baker *baker =
        heap_zeroed(scratch, 1, sizeof *baker + sizeof(Arena)); // padded, as arenas are
    baker->baking = baking;
    baker->bakers = bakers;
    baker->scratch = baker->log.heap = scratch;
    baker->recorder = (DependencyRecorder){.scene = baking->scene,
                                           .sources = baking->input->sources,
                                           .target = baking->targets->chosen,
                                           .heap = scratch,
                                           .recording = baking->cache != NULL,
                                           .local_numbers.heap = scratch,
                                           .scratch.heap = scratch};
    return baker;
}

static void report_no_baker(bake_baker *baker, const Value *component) {
    Diags *diags = baker->worker->diags;
    diag_add(diags, CODE_NO_BAKER, value_key_place(component),
             "no baker takes the component \"%s\"", BRIEF(component->key));
    Suggestion suggestion = {.wanted = component->key->text};
    // Each page of objects has its own first diagnostics, so the search needs a bound too.
    size_t count = suggest_affordable(diags) ? MIN(baker->bakers->all.count, 1000) : 0;
    for (size_t i = 0; i < count; i++) {
        suggest_offer(&suggestion, baker->bakers->all.items[i]->authoring->text);
    }
    if (!suggest_hint(&suggestion, diags)) {
        const Type *type = schema_find(baker->baking->world.schema, component->key);
        diags->list.items[diags->list.count - 1].hint =
            type && type->core_bit
                ? "use the object's \"static\", \"active\" and \"usage\" keys instead"
            : type ? "give its type a \"usage\" to bake it as it stands"
                   : "its data is not in the blob; declare a baker for it";
    }
}

static void report_unused_field(void *context, const Value *member, const char *name) {
    bake_baker *baker = context;
    Diags *diags = baker->worker->diags;
    if (unbaked_is_expected(baker->baking, member->place) || str_is(member->key, SCRIPT_FIELD)) {
        return;
    }
    diag_add(diags, CODE_UNUSED_FIELD, value_key_place(member), "no baker reads %s.%s",
             BRIEF(baker->authoring), name);
    const Type *type = schema_find(baker->baking->world.schema, baker->authoring);
    Suggestion suggestion = {.wanted = member->key->text};
    for (size_t i = 0; suggest_affordable(diags) && i < baker->log.missed.count; i++) {
        suggest_offer(&suggestion, baker->log.missed.items[i]->text);
    }
    for (uint32_t i = 0; type && suggest_affordable(diags) && i < type->field_count; i++) {
        suggest_offer(&suggestion, type->fields[i].name->text);
    }
    if (str_is(member->key, suggestion.best ? suggestion.best : "") ||
        !suggest_hint(&suggestion, diags)) {
        diags->list.items[diags->list.count - 1].hint = "check its spelling, or remove it";
    }
}

// A component says which script it is only if its project has several of that name.
static bool is_of_script(const Value *component, const Str *script) {
    const Value *guid = value_get(component, SCRIPT_FIELD);
    return value_is(component, VALUE_OBJECT) &&
           (!value_is(guid, VALUE_STRING) || guid->string == script);
}

// Scripts of one name share a list, but the first of each goes on the object's own entity.
static void run_script_baker(bake_baker *baker, const Value *component, uint32_t index) {
    const Baker *current = baker->current;
    if (!is_of_script(baker->data, current->script)) {
        return;
    }
    uint32_t earlier = index;
    while (earlier && !is_of_script(&component->items[earlier - 1], current->script)) {
        earlier--;
    }
    EntityHandle own = baker->own;
    baker->own = earlier ? own : 0;
    current->run(baker, current->user);
    baker->own = earlier ? baker->own : own;
}

static void bake_component(bake_baker *baker, const Value *component) {
    bool listed = component->kind == VALUE_ARRAY;
    const Baker *first = map_pointer(&baker->bakers->by_authoring, component->key->id);
    baker->authoring = component->key;
    for (uint32_t i = 0, instances_seen = 0; i < (listed ? component->count : 1); i++) {
        baker->data = listed ? &component->items[i] : component;
        if (baker->data->kind == VALUE_NULL) {
            continue;
        }
        if (!first) {
            if (!map_find(&baker->baking->targets->markers, component->key->id) &&
                !unbaked_is_expected(baker->baking, component->place)) {
                report_no_baker(baker, component);
            }
            return;
        }
        baker->own = instances_seen++ ? NONE : 0;
        read_log_start(&baker->log, baker->data);
        for (baker->current = first; baker->current; baker->current = baker->current->next) {
            if (instances_seen > 1 && baker->current->once) {
                diag_add(baker->worker->diags, CODE_REPEATED_COMPONENT, baker->data->place,
                         "an object may have only one %s", BRIEF(component->key))
                    ->hint = "put the other on a child";
                return;
            }
            if (baker->is_trial && !baker->current->repeatable) {
                baker->trial_is_partial = true;
            } else if (baker->current->script) {
                run_script_baker(baker, component, i);
            } else {
                baker->current->run(baker, baker->current->user);
            }
        }
        read_log_finish(&baker->log, report_unused_field, baker);
    }
}

// An additional entity is numbered among those of its name. So that its path and key are the same
// in every target, the ignored components' bakers run too, and only their entities' names are kept.
static void hold_places_of_ignored(bake_baker *baker, const Value *components, uint32_t count) {
    Worker *worker = baker->worker;
    Worker quiet = *worker;
    quiet.diags = &(Diags){.arena = worker->arena};
    size_t entities = baker->entities.count;
    size_t added = baker->added.count;
    size_t references = baker->references.count;
    size_t actions = baker->actions.count;
    Usage usage = baker->entities.items[0].usage;
    baker->worker = &quiet;
    for (uint32_t i = 0; i < count; i++) {
        if (target_ignores(baker->baking->targets->chosen, components[i].key)) {
            bake_component(baker, &components[i]);
        }
    }
    baker->worker = worker;
    baker->ignored_count = (uint32_t)(baker->entities.count - entities);
    baker->added.count = added;
    baker->references.count = references;
    baker->actions.count = actions;
    baker->entities.items[0].usage = usage;
}

static const ObjectOutput *bake_node(bake_baker *baker, const Node *node, Worker *worker) {
    const Value *components = node_components(node, worker->arena);
    const Target *target = baker->baking->targets->chosen;
    baker->worker = worker;
    baker->files.count = baker->ignored_count = 0;
    baker->entities.count = baker->added.count = baker->references.count = baker->actions.count = 0;
    array_push(baker->scratch, &baker->entities, (PendingEntity){0});
    for (uint32_t i = 0; i < node->component_count; i++) {
        if (!target_ignores(target, components[i].key)) {
            bake_component(baker, &components[i]);
        }
    }
    if (target && baker->entities.count > 1) {
        hold_places_of_ignored(baker, components, node->component_count);
    }
    return baker_finish(baker);
}

const ObjectOutput *baker_run_trial(bake_baker *baker, const Node *node, Worker *worker,
                                    bool *is_whole) {
    baker->is_trial = true;
    baker->trial_is_partial = false;
    const ObjectOutput *baked = bake_node(baker, node, worker);
    *is_whole = !baker->trial_is_partial;
    baker->is_trial = false;
    return baked;
}

const ObjectOutput *baker_run(bake_baker *baker, uint32_t object, Worker *worker) {
    const Scene *scene = baker->baking->scene;
    assert(object < scene->tree.count);
    const Node *node = scene->nodes[object];
    if (node->component_count == 0) {
        return NULL;
    }
    uint64_t hash = (uint64_t)(uintptr_t)node->components * 0x9E3779B97F4A7C15U;
    SharedOutput *shared = &baker->shared_outputs[hash >> (64 - SHARED_OUTPUT_BITS)];
    if (shared->components == node->components && shared->count == node->component_count &&
        (shared->shift == node->components_shift || !shared->baked->extra)) {
        return shared->baked;
    }
    size_t first_diag = worker->diags->list.count;
    recorder_start(&baker->recorder, object, worker);
    const ObjectOutput *baked = bake_node(baker, node, worker);
    for (size_t i = first_diag; i < worker->diags->list.count; i++) {
        worker->diags->list.items[i].subject = scene_subject(scene, object);
    }
    if (!baker->recorder.used && worker->diags->list.count == first_diag) {
        *shared = (SharedOutput){.components = node->components,
                                 .count = node->component_count,
                                 .shift = node->components_shift,
                                 .baked = baked};
    }
    return baked;
}
