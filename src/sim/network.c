#include "sim/network.h"

#include "sim/state_record.h"

void network_create(Sim *sim) {
    const Replay *replay = sim->replay;
    Network *network = sim->network = HEAP_NEW(sim->heap, Network, 1);
    OccupantCopy *copies =
        HEAP_NEW(sim->heap, OccupantCopy, (size_t)sim->occupant_count * replay->process_count + 1);
    network->bytes.heap = sim->heap;
    network->channels = HEAP_NEW(sim->heap, UpdateChannel, sim->occupant_count + 1);
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        network->channels[i].copies = copies + (size_t)i * replay->process_count;
    }
    for (uint32_t process = replay->initial_process_count; process < MAX_PROCESSES; process++) {
        network->joined_at[process] = NONE;
    }
    network_open_all_channels(sim);
}

void network_open_channel(Sim *sim, const Occupant *occupant) {
    index_set_add(sim->heap, &sim->network->open_channels, occupant_index(sim, occupant));
}

void network_open_all_channels(Sim *sim) {
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        network_open_channel(sim, &sim->occupants[i]);
    }
}

uint32_t network_authority(const Sim *sim, uint32_t entity) {
    const Occupant *occupant = sim_occupant(sim, entity);
    return occupant ? occupant->authority : 0;
}

static void fire_attached_changed(Sim *sim, const Occupant *occupant, uint32_t process,
                                  bool attached) {
    assert(process < sim->replay->process_count);
    AttachedValues *events = &network_channel(sim, occupant)->copies[process].events;
    array_push(sim->heap, events, attached);
    sim_event(sim, (SimEvent){.kind = EVENT_ATTACHED_CHANGED,
                              .entity = occupant->entity,
                              .process = process,
                              .value = attached});
}

// Fires, on one process, those of the occupant's first `count` changes that it has not seen yet.
static void fire_changes(Sim *sim, const Occupant *occupant, uint32_t process, size_t count) {
    const UpdateChannel *channel = network_channel(sim, occupant);
    assert(count <= channel->changes.count);
    uint32_t *seen = &channel->copies[process].update.changes;
    while (*seen < count) {
        fire_attached_changed(sim, occupant, process, channel->changes.items[(*seen)++]);
    }
}

void network_attached_changed(Sim *sim, Occupant *occupant, bool attached) {
    AttachedValues *changes = &network_channel(sim, occupant)->changes;
    array_push(sim->heap, changes, attached);
    fire_changes(sim, occupant, occupant->authority, changes->count);
}

// Messages keep their order, so a new authority first fires the changes that were still on their
// way to it.
static void become_authority(Sim *sim, Occupant *occupant, uint32_t worker) {
    assert(worker < sim->replay->worker_count);
    UpdateChannel *channel = network_channel(sim, occupant);
    occupant->authority = worker;
    channel->copies[worker].owns = true;
    channel->copies[worker].blend_end = 0;
    fire_changes(sim, occupant, worker, channel->changes.count);
}

void network_add_occupant(Sim *sim, Occupant *occupant) {
    network_open_channel(sim, occupant);
    network_channel(sim, occupant)->copies[occupant->authority].owns = false;
    become_authority(sim, occupant, container_authority(sim, occupant));
    if (occupant->state.attached) {
        network_attached_changed(sim, occupant, true);
    }
}

void network_note_jump(Sim *sim, Occupant *occupant, Rigid from, bool teleport) {
    OccupantUpdate *next = &network_channel(sim, occupant)->next;
    Rigid shown = next->jumped ? rigid_mul(from, next->jump) : from;
    next->jump = teleport ? RIGID_IDENTITY
                          : rigid_relative(entity_rigid_pose(sim->world, occupant->entity), shown);
    next->jumped = true;
    next->snaps |= teleport;
}

static void receive_update(Sim *sim, const Occupant *occupant, uint32_t process,
                           const OccupantUpdate *update) {
    OccupantCopy *copy = &network_channel(sim, occupant)->copies[process];
    if (copy->owns || update->tick < copy->update.tick) {
        return; // the process was the authority when this was sent, or has been since
    }
    if (update->jumped && copy->update.exists && update->tick > copy->update.tick) {
        Rigid left = update->snaps ? RIGID_IDENTITY : copy_blend_offset(copy, sim->tick - 1);
        copy->offset = rigid_mul(update->jump, left);
        copy->blend_end = sim->tick + BLEND_TICKS - 1;
    }
    fire_changes(sim, occupant, process, update->changes);
    // A process that was the authority for part of a tick may have seen more than the update
    // counts.
    uint32_t seen = copy->update.changes;
    copy->update = *update;
    copy->update.changes = seen;
}

// A late joiner gets the state of the tick on which it joined. After that it gets updates like any
// other process.
static void send_initial_state(Sim *sim, const Occupant *occupant, uint32_t process) {
    const UpdateChannel *channel = network_channel(sim, occupant);
    channel->copies[process].update = channel->delivered;
    if (channel->delivered.exists && channel->delivered.attached) {
        fire_attached_changed(sim, occupant, process, true);
    }
}

// A late joiner's initial state includes the occupants that are gone.
static void open_channels_for_joiners(Sim *sim, uint32_t sent_by) {
    for (uint32_t process = sim->replay->initial_process_count;
         process < sim->replay->process_count; process++) {
        if (sim->network->joined_at[process] == sent_by) {
            network_open_all_channels(sim);
            return;
        }
    }
}

// Delivers the occupant's updates of every tick up to and including `sent_by`.
static void deliver(Sim *sim, const Occupant *occupant, uint32_t sent_by) {
    const Replay *replay = sim->replay;
    const uint32_t *joined_at = sim->network->joined_at;
    UpdateChannel *channel = network_channel(sim, occupant);
    OccupantUpdate *queue = channel->in_flight.items;
    size_t first = channel->first_in_flight;
    for (; first < channel->in_flight.count && queue[first].tick <= sent_by; first++) {
        channel->delivered = queue[first];
        for (uint32_t process = 0; process < replay->process_count; process++) {
            if (process < replay->initial_process_count || joined_at[process] < sent_by) {
                receive_update(sim, occupant, process, &queue[first]);
            }
        }
    }
    // Delivered updates are dropped only once they are most of the queue, which keeps the cost
    // linear.
    if (first > channel->in_flight.count / 2) {
        channel->in_flight.count -= first;
        memmove(queue, queue + first, channel->in_flight.count * sizeof *queue);
        first = 0;
    }
    channel->first_in_flight = first;
    for (uint32_t process = replay->initial_process_count; process < replay->process_count;
         process++) {
        if (joined_at[process] == sent_by) {
            send_initial_state(sim, occupant, process);
        }
    }
}

// Whether `a` tells nothing that the earlier update `b` did not.
static bool repeats_update(const OccupantUpdate *a, const OccupantUpdate *b) {
    return !a->jumped && a->container == b->container && a->authority == b->authority &&
           a->changes == b->changes && a->exists == b->exists && a->attached == b->attached &&
           a->expected_attachment.container == b->expected_attachment.container &&
           affine_distance(&a->world_pose, &b->world_pose) == 0 &&
           affine_distance(&a->pose, &b->pose) == 0 &&
           vec3_reach(vec3_sub(a->velocity, b->velocity)) == 0;
}

static void set_poses(const Sim *sim, const Occupant *occupant, OccupantUpdate *update) {
    const SimWorld *world = sim->world;
    update->world_pose = entity_matrix(world, occupant->entity);
    update->world_pose.origin = vec3_sub(update->world_pose.origin, sim->shift);
    update->expected_attachment = ATTACHMENT_NONE;
    if (update->container == NONE || !entity_is_active(world, occupant->entity)) {
        return;
    }
    Affine container = entity_pose(world, update->container);
    Affine pose = entity_pose(world, occupant->entity);
    update->has_pose = affine_invert(&container, &update->pose);
    update->pose = affine_mul(&update->pose, &pose);
    if (sim->tick > 0 && update->has_pose && entity_is_active(world, update->container)) {
        update->expected_attachment = occupant->expected_attachment;
    }
}

// Queues the occupant's update of this tick, unless nothing has changed.
static void publish(Sim *sim, const Occupant *occupant) {
    UpdateChannel *channel = network_channel(sim, occupant);
    OccupantUpdate update = channel->next;
    update.tick = sim->tick;
    update.container = occupant_entity(occupant->state.container);
    update.authority = occupant->authority;
    update.changes = (uint32_t)channel->changes.count;
    update.exists = entity_exists(sim->world, occupant->entity);
    update.attached = occupant->state.attached;
    set_poses(sim, occupant, &update);
    update.velocity = occupant->state.velocity.linear;
    channel->next.jumped = channel->next.snaps = false;
    channel->copies[occupant->authority].update = update;
    if (!repeats_update(&update, &channel->sent)) {
        channel->sent = update;
        array_push(sim->heap, &channel->in_flight, update);
    }
}

static void send_handover(Sim *sim, Occupant *occupant, uint32_t worker) {
    assert(worker != occupant->authority);
    Network *network = sim->network;
    size_t start = network->bytes.length;
    record_put_state(sim, &occupant->state, &network->bytes);
    Handover handover = {.occupant = occupant,
                         .from = occupant->authority,
                         .to = worker,
                         .start = start,
                         .size = network->bytes.length - start};
    array_push(sim->heap, &network->handovers, handover);
}

void network_send(Sim *sim) {
    if (sim->replay->process_count == 1) {
        return;
    }
    if (sim->replay->latency == 0) {
        open_channels_for_joiners(sim, sim->tick);
    }
    for (EACH_INDEX(i, &sim->network->open_channels)) {
        Occupant *occupant = &sim->occupants[i];
        publish(sim, occupant);
        if (sim->tick == 0 || sim->replay->latency == 0) {
            deliver(sim, occupant, sim->tick);
        }
        uint32_t worker = container_authority(sim, occupant);
        if (worker != occupant->authority && entity_is_active(sim->world, occupant->entity)) {
            send_handover(sim, occupant, worker);
        }
        const UpdateChannel *channel = network_channel(sim, occupant);
        if (!entity_exists(sim->world, occupant->entity) &&
            channel->first_in_flight == channel->in_flight.count) {
            index_set_remove(&sim->network->open_channels, i);
        }
    }
}

static void count_handover(Sim *sim, const Handover *handover) {
    UpdateChannel *channel = network_channel(sim, handover->occupant);
    uint32_t *oldest = &channel->handover_ticks[channel->handover_count % FLAPPING_HANDOVERS];
    if (channel->handover_count++ >= FLAPPING_HANDOVERS && sim->tick - *oldest < FLAPPING_TICKS &&
        !channel->is_flapping) {
        channel->is_flapping = true;
        sim_raise(sim,
                  (SimFault){.code = CODE_HANDOVER_FLAPPING,
                             .entity = handover->occupant->entity,
                             .hint = "keep it away from the border, or raise \"hysteresis\""},
                  "it has changed worker %d times since tick %u, now from \"%s\" to \"%s\"",
                  FLAPPING_HANDOVERS + 1, *oldest, sim->replay->processes[handover->from],
                  sim->replay->processes[handover->to]);
    }
    *oldest = sim->tick;
}

static void receive_handover(Sim *sim, const Handover *handover) {
    assert(handover->start + handover->size <= sim->network->bytes.length);
    Occupant *occupant = handover->occupant;
    const char *start = sim->network->bytes.data + handover->start;
    network_channel(sim, occupant)->copies[handover->from].owns = false;
    OccupantState state = OCCUPANT_STATE_EMPTY;
    RecordReader reader = {.at = start, .end = start + handover->size};
    bool is_valid = record_take_state(sim, &reader, &state);
    occupant_set_state(sim, occupant, &state);
    if (is_valid) {
        occupant->state.settled_at--; // a tick has passed since it was written
    } else {
        sim_raise(sim, (SimFault){.code = CODE_BROKEN_INVARIANT, .entity = occupant->entity},
                  "the record of its handover cannot be read");
        occupant_capture_pose(sim, occupant);
    }
    become_authority(sim, occupant, handover->to);
    count_handover(sim, handover);
    sim_event(sim, (SimEvent){.kind = EVENT_HANDOVER,
                              .entity = occupant->entity,
                              .process = handover->to,
                              .value = handover->from});
}

static void receive_requests(Sim *sim) {
    Network *network = sim->network;
    while (network->first_request < network->requests.count &&
           network->requests.items[network->first_request].due <= sim->tick) {
        const ReplayStep *step = network->requests.items[network->first_request++].step;
        assert(step_status(sim, step)->pending);
        action_run_request(sim, step);
        step_status(sim, step)->pending = false;
        step_check_result(sim, step);
    }
}

void network_receive(Sim *sim) {
    Network *network = sim->network;
    uint32_t latency = sim->replay->latency;
    for (size_t i = 0; i < network->handovers.count; i++) {
        receive_handover(sim, &network->handovers.items[i]);
    }
    network->handovers.count = network->bytes.length = 0;
    if (latency && sim->tick > latency && sim->replay->process_count > 1) {
        open_channels_for_joiners(sim, sim->tick - latency);
        for (EACH_INDEX(i, &network->open_channels)) {
            deliver(sim, &sim->occupants[i], sim->tick - latency);
        }
    }
    receive_requests(sim);
}

void network_drain_requests(Sim *sim) {
    const Network *network = sim->network;
    uint32_t last_tick = sim->tick;
    sim->first_step = sim->end_step;
    while (network->first_request < network->requests.count) {
        sim->tick = network->requests.items[network->first_request].due;
        receive_requests(sim);
    }
    sim->tick = last_tick;
}

Refusal do_request(Sim *sim, const ReplayStep *step) {
    uint32_t sender = step_index(step, STEP_KEY_ON);
    if (sender == NONE ? !entity_exists(sim->world, step->entity)
                       : !process_has(sim, sender, step->entity)) {
        return "only a worker that holds a copy of it can ask";
    }
    if (sim->replay->latency == 0) {
        action_run_request(sim, step);
    } else {
        step_status(sim, step)->pending = true;
        array_push(sim->heap, &sim->network->requests,
                   (PendingRequest){sim->tick + sim->replay->latency, step});
    }
    return NULL;
}

Refusal do_join(Sim *sim, const ReplayStep *step) {
    uint32_t *joined_at = &sim->network->joined_at[step_index(step, STEP_KEY_CLIENT)];
    if (*joined_at != NONE) {
        return "a process of that name is there already";
    }
    *joined_at = sim->tick;
    return NULL;
}
