// The entities that a recording spawns and removes. An instance that is gone is reused under a new
// name, so that the world grows with what exists at once, and not with the length of the recording.
#include "sim/recording/recording.h"

static bool is_all_gone(const SimWorld *world, const SimInstance *instance) {
    bool is_gone = true;
    for (uint32_t entity = instance->first; entity < instance->first + instance->count; entity++) {
        is_gone &= !entity_exists(world, entity);
    }
    return is_gone;
}

// An instance of the prefab that may be reused, or NONE. One may have come back since it was
// listed.
static uint32_t take_spare(Sim *sim, uint32_t prefab) {
    Recording *recording = sim->recording;
    MapValue *first = map_find(&recording->spare, prefab);
    while (first && first->index != NONE) {
        uint32_t index = (uint32_t)first->index;
        RecordedInstance *recorded = &recording->instances.items[index];
        first->index = recorded->next_spare;
        recorded->is_spare = false;
        if (!recorded->is_kept && is_all_gone(sim->world, &sim->world->instances.items[index])) {
            return index;
        }
    }
    return NONE;
}

static bool is_listed(const SimWorld *world, const SimInstance *instance) {
    return map_index(&world->spawned, bake_key(instance->name)) == instance->first;
}

// A Map cannot drop a key, so the one of names is made anew when it is mostly old ones.
static void drop_old_names(SimWorld *world) {
    if (world->spawned.count < (size_t)2 * world->count + 1024) {
        return;
    }
    Indices listed = {0};
    for (uint32_t i = 0; i < world->instances.count; i++) {
        if (is_listed(world, &world->instances.items[i])) {
            array_push(world->heap, &listed, i);
        }
    }
    map_clear(&world->spawned);
    for (size_t i = 0; i < listed.count; i++) {
        instance_list_names(world, &world->instances.items[listed.items[i]], true);
    }
    heap_free(world->heap, listed.items);
}

// Adds the steps that name any of the instance's entities to Recording.stale_steps. Returns whether
// the replay awaits any of those names.
static bool note_names(Sim *sim, const SimInstance *instance) {
    const Replay *replay = sim->replay;
    Text path = {.heap = sim->heap};
    bool is_awaited = false;
    for (uint32_t i = 0; replay->awaited.count && i < instance->count; i++) {
        path.length = 0;
        entity_add_name(sim->world, instance->first + i, &path);
        uint64_t key = bake_key(text_string(&path));
        const Indices *steps = map_pointer(&replay->steps_by_name, key);
        for (size_t j = 0; steps && j < steps->count; j++) {
            index_set_add(sim->heap, &sim->recording->stale_steps, steps->items[j]);
        }
        is_awaited |= map_find(&replay->awaited, key) != NULL;
    }
    text_free(&path);
    return is_awaited;
}

static void drop_names(Sim *sim, const SimInstance *instance) {
    instance_list_names(sim->world, instance, false);
    note_names(sim, instance);
}

// Returns the index of an instance that now has this name.
static uint32_t name_instance(Sim *sim, uint32_t prefab, const Str *name) {
    Recording *recording = sim->recording;
    SimWorld *world = sim->world;
    uint32_t index = take_spare(sim, prefab);
    if (index == NONE) {
        index = (uint32_t)recording->instances.count;
        array_push(
            sim->heap, &recording->instances,
            (RecordedInstance){.name.heap = sim->heap, .is_kept = recording->keeps_instances});
    } else if (is_listed(world, &world->instances.items[index])) {
        drop_names(sim, &world->instances.items[index]);
    }
    Text *own_name = &recording->instances.items[index].name;
    own_name->length = 0;
    text_add(own_name, name->text, name->length);
    if (index == world->instances.count) {
        sim_world_reserve(world, prefab, text_string(own_name));
    } else {
        world->instances.items[index].name = text_string(own_name);
        instance_list_names(world, &world->instances.items[index], true);
        drop_old_names(world);
    }
    return index;
}

// The instance for an item that has a "prefab". Spawning a name again starts that instance anew.
// NONE after a diagnostic.
static uint32_t choose_instance(Sim *sim, const EntityChanges *changes, uint32_t prefab) {
    SimWorld *world = sim->world;
    uint32_t holder = sim_world_find(world, changes->path.text->text);
    uint32_t index = holder == NONE ? NONE : world->entities[holder].instance;
    const SimInstance *instance = index == NONE ? NULL : &world->instances.items[index];
    bool is_root = instance && instance->first == holder;
    if (is_root && instance->prefab == prefab) {
        return index;
    }
    if (holder != NONE && !(is_root && is_all_gone(world, instance))) {
        recording_fail(sim, CODE_DUPLICATE_DEFINITION, &changes->path,
                       "\"%s\" is the path of another entity", BRIEF(changes->path.text))
            ->hint = "give each spawned entity a path of its own";
        return NONE;
    }
    if (is_root) {
        drop_names(sim, instance);
    }
    index = name_instance(sim, prefab, changes->path.text);
    if (note_names(sim, &world->instances.items[index])) {
        sim->recording->instances.items[index].is_kept = true;
        for (EACH_INDEX(step, &sim->recording->stale_steps)) {
            step_find_entities(&sim->replay->steps.items[step], world);
            index_set_remove(&sim->recording->stale_steps, step);
        }
    }
    return index;
}

void recording_spawn(Sim *sim, const EntityChanges *changes) {
    SimWorld *world = sim->world;
    uint32_t prefab = sim_world_find_prefab(world, changes->prefab.text->text);
    if (prefab == NONE) {
        recording_fail(sim, CODE_UNKNOWN_PREFAB, &changes->prefab, "the blob has no prefab \"%s\"",
                       BRIEF(changes->prefab.text))
            ->hint = "was the recording made from another blob?";
        return;
    }
    uint32_t index = choose_instance(sim, changes, prefab);
    if (index == NONE) {
        return;
    }
    SimInstance *instance = &world->instances.items[index];
    instance->spawned_at = sim->tick;
    sim_world_instantiate(world, instance);
    for (uint32_t entity = instance->first; entity < instance->first + instance->count; entity++) {
        recording_reset_entity(sim, entity);
        verify_restart_entity(sim, entity);
        sim->recording->changed_fixed |= !entity_has(world, entity, SIM_LOCAL_TRANSFORM);
    }
}

// Whether Parents and attachments lead up from an entity to `root`, in at most `most_steps`.
static bool hangs_from(const Sim *sim, uint32_t entity, uint32_t root, size_t most_steps) {
    for (; entity != NONE && entity != root && most_steps > 0; most_steps--) {
        uint32_t container = sim->recording->entities.items[entity].attachment.container;
        entity = container == NONE ? sim->world->entities[entity].parent : container;
    }
    return entity == root;
}

void recording_remove(Sim *sim, uint32_t entity) {
    Recording *recording = sim->recording;
    SimWorld *world = sim->world;
    Indices group = {0};
    entity_linked_group(world, entity, &group);
    for (size_t i = 0; i < group.count; i++) {
        if (hangs_from(sim, group.items[i], entity, group.count)) {
            entity_set_flag(world, group.items[i], ENTITY_EXISTS, false);
        }
    }
    heap_free(sim->heap, group.items);
    uint32_t index = world->entities[entity].instance;
    RecordedInstance *recorded = index == NONE ? NULL : &recording->instances.items[index];
    if (recorded && !recorded->is_spare) {
        uint32_t prefab = world->instances.items[index].prefab;
        recorded->is_spare = true;
        recorded->next_spare = map_index(&recording->spare, prefab);
        map_insert(&recording->spare, prefab, NULL)->index = index;
    }
}
