// Making the changes of a recording's lines in the world.
#include "sim/recording/recording.h"

// Spawned entities can break the invariants without end, and each finding takes memory.
enum { MAX_FINDINGS = 10000 };

Recording *recording_open(Job *job, const char *path, Heap *heap) {
    RecordingReader *reader = recording_reader_open(&job->input, path, &job->workers, heap);
    const TickChanges *first = reader ? recording_reader_next(reader) : NULL;
    if (reader && !first && !reader->failed) {
        diag_add(&job->diags, CODE_EMPTY_FILE, lines_file(reader->lines),
                 "the recording has no ticks, so there is nothing to verify")
            ->hint = "after its first line, it needs one for each tick";
    }
    if (!first) {
        return NULL;
    }
    Recording *recording = HEAP_NEW(heap, Recording, 1);
    *recording = (Recording){.reader = reader,
                             .changes = first,
                             .tick_limit = NONE,
                             .spare.heap = heap,
                             .unjudged.heap = heap};
    return recording;
}

static void list_as_attachable(Sim *sim, uint32_t entity) {
    RecordedEntity *recorded = &sim->recording->entities.items[entity];
    if (!recorded->is_attachable) {
        recorded->is_attachable = true;
        entity_list_add(sim->world, &sim->recording->attachable, entity);
    }
}

void recording_reset_entity(Sim *sim, uint32_t entity) {
    Recording *recording = sim->recording;
    while (recording->entities.count <= entity) {
        array_push(sim->heap, &recording->entities, (RecordedEntity){0});
    }
    RecordedEntity *recorded = &recording->entities.items[entity];
    recorded->has_attachment =
        entity_baked_component(sim->world, entity, SIM_FRAME_ATTACHMENT) != NULL;
    recorded->attachment = entity_baked_attachment(sim->world, entity);
    if (recorded->has_attachment) {
        list_as_attachable(sim, entity);
    }
}

void recording_start(Sim *sim) {
    for (uint32_t entity = 0; entity < sim->world->count; entity++) {
        recording_reset_entity(sim, entity);
    }
    for (size_t i = 0; i < sim->world->instances.count; i++) {
        array_push(sim->heap, &sim->recording->instances,
                   (RecordedInstance){.name.heap = sim->heap, .is_kept = true});
    }
    sim->recording->changed_fixed = true;
}

static const TickChanges *changes_of_this_tick(const Sim *sim) {
    const TickChanges *changes = sim->recording->changes;
    return changes && changes->tick == sim->tick ? changes : NULL;
}

Place recording_place(const Sim *sim, uint32_t entity) {
    const TickChanges *changes = changes_of_this_tick(sim);
    const RecordedEntity *recorded =
        entity == NONE ? NULL : &sim->recording->entities.items[entity];
    return changes
               ? lines_place(sim->recording->reader->lines, changes->line,
                             recorded && recorded->changed_at == sim->tick ? recorded->offset : 0)
               : (Place){0};
}

Diag *recording_fail(Sim *sim, Code code, const RecordedName *at, const char *format, ...) {
    RecordingReader *reader = sim->recording->reader;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&sim->world->arena, format, arguments);
    va_end(arguments);
    reader->failed = true;
    return diag_add(sim->diags, code,
                    lines_place(reader->lines, sim->recording->changes->line, at->offset), "%s",
                    message);
}

// NONE for null, and after a diagnostic.
static uint32_t find_entity(Sim *sim, const RecordedName *name) {
    uint32_t entity = name->text ? sim_world_find(sim->world, name->text->text) : NONE;
    if (name->text && entity == NONE && !sim->recording->reader->failed) {
        recording_fail(sim, CODE_UNKNOWN_REFERENCE, name,
                       "the blob has no entity \"%s\", and the recording has spawned none",
                       BRIEF(name->text))
            ->hint = "was the recording made from another blob?";
        suggest_entity(sim->world, name->text->text, sim->diags);
    }
    return entity;
}

static void note_change(Sim *sim, uint32_t entity, const EntityChanges *changes) {
    RecordedEntity *recorded = &sim->recording->entities.items[entity];
    if (recorded->changed_at != sim->tick) {
        recorded->changed_at = sim->tick;
        recorded->earlier_local = sim->world->locals[entity];
        recorded->earlier_matrix = sim->world->matrices[entity];
    }
    recorded->offset = changes->path.offset;
    sim->recording->change_count += changes->present || changes->removed;
}

static bool is_in(uint8_t set, RecordedComponent component) {
    return set >> component & 1;
}

// Adds or removes the component as the item says, and returns whether it was added.
static bool set_presence(Sim *sim, uint32_t entity, const EntityChanges *changes,
                         RecordedComponent recorded, SimComponent component) {
    bool had = entity_has(sim->world, entity, component);
    bool has = is_in(changes->present, recorded) || (had && !is_in(changes->removed, recorded));
    if (has != had) {
        sim->world->entities[entity].flags ^= COMPONENT_BIT(component);
        sim->recording->changed_fixed = true;
    }
    return has && !had;
}

static void copy_floats(float *to, const float *from, size_t count) {
    if (from) {
        memcpy(to, from, count * sizeof *to);
    }
}

static void make_movable(Sim *sim, uint32_t entity) {
    SimWorld *world = sim->world;
    RecordedEntity *recorded = &sim->recording->entities.items[entity];
    world->locals[entity] = (bake_local_transform){.scale = 1, .rotation = {0, 0, 0, 1}};
    recorded->earlier_local = world->locals[entity];
    if (!recorded->was_made_movable &&
        !entity_baked_component(world, entity, SIM_LOCAL_TRANSFORM)) {
        recorded->was_made_movable = true;
        entity_list_add(world, &world->movable, entity);
    }
    if (entity_has(world, entity, SIM_STATIC)) {
        sim_raise(sim,
                  (SimFault){.code = CODE_BROKEN_INVARIANT,
                             .entity = entity,
                             .hint = "take \"static\" off it, or leave it where it is"},
                  "it is static, and has been given a LocalTransform");
    }
}

static void change_transforms(Sim *sim, uint32_t entity, const EntityChanges *changes) {
    SimWorld *world = sim->world;
    uint32_t flags_before = world->entities[entity].flags;
    if (set_presence(sim, entity, changes, RECORDED_LOCAL_TRANSFORM, SIM_LOCAL_TRANSFORM)) {
        make_movable(sim, entity);
    }
    if (set_presence(sim, entity, changes, RECORDED_POST_TRANSFORM, SIM_POST_TRANSFORM) ||
        changes->post) {
        bake_matrix post;
        affine_to_floats(&AFFINE_IDENTITY, post.value);
        copy_floats(post.value, changes->post, 16);
        entity_set_post_transform(world, entity, &post);
    }
    set_presence(sim, entity, changes, RECORDED_LOCAL_TO_WORLD, SIM_LOCAL_TO_WORLD);
    set_presence(sim, entity, changes, RECORDED_DISABLED, SIM_DISABLED);
    copy_floats(world->matrices[entity].value, changes->matrix, 16);
    if (entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
        bake_local_transform *local = &world->locals[entity];
        copy_floats(local->position, changes->position, 3);
        copy_floats(local->rotation, changes->rotation, 4);
        copy_floats(&local->scale, changes->scale, 1);
        world->exact[entity] = (Rigid){vec3_of(local->position), quat_of(local->rotation)};
    } else {
        world->exact[entity].position = vec3_of(&world->matrices[entity].value[12]);
        sim->recording->changed_fixed = true;
    }
    if ((flags_before ^ world->entities[entity].flags) &
        (COMPONENT_BIT(SIM_LOCAL_TRANSFORM) | COMPONENT_BIT(SIM_LOCAL_TO_WORLD))) {
        verify_restart_entity(sim, entity);
    }
}

static void change_attachment(Sim *sim, uint32_t entity, const EntityChanges *changes) {
    RecordedEntity *recorded = &sim->recording->entities.items[entity];
    Attachment *attachment = &recorded->attachment;
    if (is_in(changes->removed, RECORDED_ATTACHMENT)) {
        recorded->has_attachment = false;
        *attachment = ATTACHMENT_NONE;
    } else if (is_in(changes->present, RECORDED_ATTACHMENT)) {
        recorded->has_attachment = true;
        list_as_attachable(sim, entity);
        if (changes->container.is_given) {
            attachment->container = find_entity(sim, &changes->container);
        }
        if (changes->attached_position) {
            attachment->pose.position = vec3_of(changes->attached_position);
        }
        if (changes->attached_rotation) {
            attachment->pose.rotation = quat_of(changes->attached_rotation);
        }
    }
}

// Takes the entity from its Parent, if the item changes that. The new one is set once all the
// line's entities have left theirs, since a loop that lasts for only part of a line is none.
static void leave_parent(Sim *sim, uint32_t entity, const EntityChanges *changes) {
    if (is_in(changes->removed, RECORDED_PARENT) ||
        (changes->parent.is_given &&
         find_entity(sim, &changes->parent) != sim->world->entities[entity].parent)) {
        entity_set_parent(sim->world, entity, NONE);
    }
    set_presence(sim, entity, changes, RECORDED_PARENT, SIM_PARENT);
}

static void join_parent(Sim *sim, uint32_t entity, const EntityChanges *changes) {
    SimWorld *world = sim->world;
    uint32_t parent =
        world->entities[entity].parent == NONE ? find_entity(sim, &changes->parent) : NONE;
    bool has_children = world->entities[entity].first_child != NONE;
    uint32_t above = parent;
    while (has_children && above != NONE && above != entity) {
        above = world->entities[above].parent;
    }
    if (above == entity) {
        sim_raise(sim, (SimFault){.code = CODE_BROKEN_INVARIANT, .entity = entity},
                  "its Parent \"%s\" is below it, which makes a loop", entity_name(world, parent));
    } else if (parent != NONE) {
        entity_set_parent(world, entity, parent);
    }
}

// Returns the item's entity, or NONE after a diagnostic.
static uint32_t change_entity(Sim *sim, const EntityChanges *changes) {
    uint32_t entity = find_entity(sim, &changes->path);
    if (entity == NONE) {
        return NONE;
    }
    uint32_t instance = sim->world->entities[entity].instance;
    if (changes->is_back &&
        (instance == NONE || sim->world->instances.items[instance].spawned_at != NONE)) {
        entity_set_flag(sim->world, entity, ENTITY_EXISTS, true);
    }
    if (!entity_exists(sim->world, entity)) {
        if (!changes->is_gone) {
            recording_fail(sim, CODE_UNKNOWN_REFERENCE, &changes->path,
                           "\"%s\" does not exist on tick %u", BRIEF(changes->path.text), sim->tick)
                ->hint = "spawn it with \"prefab\", or bring it back with \"gone\": false";
        }
        return NONE;
    }
    note_change(sim, entity, changes);
    change_transforms(sim, entity, changes);
    change_attachment(sim, entity, changes);
    leave_parent(sim, entity, changes);
    return entity;
}

// The items of a line may come in any order, so each kind of change is made for all of them in
// turn.
bool recording_apply(Sim *sim) {
    Recording *recording = sim->recording;
    const TickChanges *changes = changes_of_this_tick(sim);
    if (!changes) {
        return false;
    }
    const EntityChanges *items = changes->entities;
    const bool *failed = &recording->reader->failed;
    recording->changed_fixed = changes->shift != NULL;
    if (changes->shift) {
        sim->shift = vec3_add(sim->shift, vec3_of(changes->shift));
        sim_world_shift(sim->world, vec3_of(changes->shift));
    }
    for (uint32_t i = 0; i < changes->entity_count && !*failed; i++) {
        if (items[i].prefab.text) {
            recording_spawn(sim, &items[i]);
        }
    }
    array_reserve(sim->heap, &recording->line_entities, changes->entity_count);
    uint32_t *entities = recording->line_entities.items;
    for (uint32_t i = 0; i < changes->entity_count && !*failed; i++) {
        entities[i] = change_entity(sim, &items[i]);
    }
    for (uint32_t i = 0; i < changes->entity_count && !*failed; i++) {
        if (entities[i] != NONE && items[i].parent.text) {
            join_parent(sim, entities[i], &items[i]);
        }
    }
    for (uint32_t i = 0; i < changes->entity_count && !*failed; i++) {
        if (entities[i] != NONE && items[i].is_gone) {
            recording_remove(sim, entities[i]);
        }
    }
    return !*failed;
}

void recording_end_tick(Sim *sim) {
    if (changes_of_this_tick(sim)) {
        sim->recording->changes = recording_reader_next(sim->recording->reader);
    }
}

bool recording_is_over(const Sim *sim) {
    const Recording *recording = sim->recording;
    return !recording->changes || sim->tick >= recording->tick_limit ||
           sim->findings.count >= MAX_FINDINGS;
}

void recording_finish(Sim *sim) {
    const Recording *recording = sim->recording;
    SimFault fault = {.code = CODE_NOT_CHECKED, .entity = NONE};
    if (recording->changes) {
        sim_raise(sim, fault,
                  "the run ends here%s, so the recording was not verified from tick %u on",
                  sim->findings.count >= MAX_FINDINGS ? " with too many findings" : "",
                  recording->changes->tick);
    }
    fault.is_only_note = true;
    if (recording->change_count == 0 && !recording->reader->failed) {
        fault.hint = "only the four transform components and FrameAttachment are looked at";
        sim_raise(sim, fault, "the recording changes no component, so only the blob was verified");
    }
    if (recording->unjudged.count) {
        fault.step = recording->first_unjudged;
        fault.hint =
            "a recording has poses, parents and attachments, but no actions, bodies or processes";
        sim_raise(sim, fault,
                  "%zu of the replay's steps, from this one on, did not run or did not run in full",
                  recording->unjudged.count);
    }
}
