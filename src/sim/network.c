#include "sim/network.h"

#include "sim/record.h"

enum { BLEND_TICKS = 3 };

void network_create(Sim *sim) {
    const Replay *replay = sim->replay;
    Network *network = sim->network = HEAP_NEW(sim->heap, Network, 1);
    Copy *copies = HEAP_NEW(sim->heap, Copy, (size_t)sim->rider_count * replay->process_count + 1);
    network->bytes.heap = sim->heap;
    network->channels = HEAP_NEW(sim->heap, Channel, sim->rider_count + 1);
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        network->channels[i].copies = copies + (size_t)i * replay->process_count;
    }
    for (uint32_t process = replay->founder_count; process < MAX_PROCESSES; process++) {
        network->joined_at[process] = NONE;
    }
}

uint32_t network_authority(const Sim *sim, uint32_t entity) {
    const Rider *rider = sim_rider(sim, entity);
    return rider ? rider->authority : 0;
}

static void fire(Sim *sim, const Rider *rider, uint32_t process, bool attached) {
    Flags *events = &network_channel(sim, rider)->copies[process].events;
    array_push(sim->heap, events, attached);
    sim_event(sim, (Event){EVENT_ATTACHED_CHANGED, rider->entity, process, attached});
}

// Fires those of the first `count` changes that the process has not seen.
static void fire_changes(Sim *sim, const Rider *rider, uint32_t process, size_t count) {
    const Channel *channel = network_channel(sim, rider);
    uint32_t *seen = &channel->copies[process].news.changes;
    while (*seen < count) {
        fire(sim, rider, process, channel->changes.items[(*seen)++]);
    }
}

void network_announce(Sim *sim, Rider *rider, bool attached) {
    Flags *changes = &network_channel(sim, rider)->changes;
    array_push(sim->heap, changes, attached);
    fire_changes(sim, rider, rider->authority, changes->count);
}

// Messages keep their order, so a new authority first hears whatever was still on its way.
static void take_over(Sim *sim, Rider *rider, uint32_t worker) {
    Channel *channel = network_channel(sim, rider);
    rider->authority = worker;
    channel->copies[worker].owns = true;
    channel->copies[worker].blend_end = 0;
    fire_changes(sim, rider, worker, channel->changes.count);
}

void network_admit(Sim *sim, Rider *rider) {
    network_channel(sim, rider)->copies[rider->authority].owns = false;
    take_over(sim, rider, container_authority(rider));
    if (rider->hold.attached) {
        network_announce(sim, rider, true);
    }
}

void network_note_jump(Sim *sim, Rider *rider, Rigid from, bool teleport) {
    News *next = &network_channel(sim, rider)->next;
    Rigid shown = next->jumped ? rigid_mul(from, next->jump) : from;
    next->jump =
        teleport ? RIGID_IDENTITY : rigid_relative(stage_rigid(sim->stage, rider->entity), shown);
    next->jumped = true;
    next->snaps |= teleport;
}

static Rigid offset_at(const Copy *copy, uint32_t tick) {
    if (tick >= copy->blend_end) {
        return RIGID_IDENTITY;
    }
    double left = (double)(copy->blend_end - tick) / BLEND_TICKS;
    Quat q = copy->offset.rotation;
    return (Rigid){
        vec3_scale(copy->offset.position, left),
        quat_normalize((Quat){q.x * left, q.y * left, q.z * left, 1 + (q.w - 1) * left})};
}

Affine network_shown(const Sim *sim, const Copy *copy) {
    Affine pose = copy->news.pose;
    pose.origin = vec3_add(pose.origin, sim->shift);
    if (sim->tick < copy->blend_end) {
        Rigid target = rigid_from_affine(&pose);
        Rigid shown = rigid_mul(target, offset_at(copy, sim->tick));
        Mat3 turn = quat_matrix(quat_mul(shown.rotation, quat_conjugate(target.rotation)));
        pose = (Affine){mat3_mul(&turn, &pose.basis), shown.position};
    }
    return pose;
}

static void hear(Sim *sim, const Rider *rider, uint32_t process, const News *news) {
    Copy *copy = &network_channel(sim, rider)->copies[process];
    if (copy->owns || news->tick < copy->news.tick) {
        return; // it was the authority when this was sent, or has been since
    }
    if (news->jumped && copy->news.exists && news->tick > copy->news.tick) {
        Rigid left = news->snaps ? RIGID_IDENTITY : offset_at(copy, sim->tick - 1);
        copy->offset = rigid_mul(news->jump, left);
        copy->blend_end = sim->tick + BLEND_TICKS - 1;
    }
    fire_changes(sim, rider, process, news->changes);
    uint32_t seen = copy->news.changes; // more, if it was the authority for part of a tick
    copy->news = *news;
    copy->news.changes = seen;
}

// A late joiner is sent the state of the tick on which it joined, and then the news like anyone.
static void welcome(Sim *sim, const Rider *rider, uint32_t process) {
    const Channel *channel = network_channel(sim, rider);
    channel->copies[process].news = channel->delivered;
    if (channel->delivered.exists && channel->delivered.attached) {
        fire(sim, rider, process, true);
    }
}

// Delivers the news of every tick up to `sent_by`.
static void deliver(Sim *sim, const Rider *rider, uint32_t sent_by) {
    const Replay *replay = sim->replay;
    const uint32_t *joined_at = sim->network->joined_at;
    Channel *channel = network_channel(sim, rider);
    News *queue = channel->under_way.items;
    size_t first = channel->first_under_way;
    for (; first < channel->under_way.count && queue[first].tick <= sent_by; first++) {
        channel->delivered = queue[first];
        for (uint32_t process = 0; process < replay->process_count; process++) {
            if (process < replay->founder_count || joined_at[process] < sent_by) {
                hear(sim, rider, process, &queue[first]);
            }
        }
    }
    if (first > channel->under_way.count / 2) {
        channel->under_way.count -= first;
        memmove(queue, queue + first, channel->under_way.count * sizeof *queue);
        first = 0;
    }
    channel->first_under_way = first;
    for (uint32_t process = replay->founder_count; process < replay->process_count; process++) {
        if (joined_at[process] == sent_by) {
            welcome(sim, rider, process);
        }
    }
}

static bool is_old_news(const News *a, const News *b) {
    return !a->jumped && a->container == b->container && a->authority == b->authority &&
           a->changes == b->changes && a->exists == b->exists && a->attached == b->attached &&
           affine_distance(&a->pose, &b->pose) == 0 &&
           vec3_reach(vec3_sub(a->velocity, b->velocity)) == 0;
}

static void publish(Sim *sim, const Rider *rider) {
    Channel *channel = network_channel(sim, rider);
    News news = channel->next;
    news.tick = sim->tick;
    news.container = rider_entity(rider->hold.container);
    news.authority = rider->authority;
    news.changes = (uint32_t)channel->changes.count;
    news.exists = stage_exists(sim->stage, rider->entity);
    news.attached = rider->hold.attached;
    news.pose = affine_from_floats(sim->stage->matrices[rider->entity].value);
    news.pose.origin = vec3_sub(news.pose.origin, sim->shift);
    news.velocity = rider->hold.velocity.linear;
    channel->next.jumped = channel->next.snaps = false;
    channel->copies[rider->authority].news = news;
    if (!is_old_news(&news, &channel->sent)) {
        channel->sent = news;
        array_push(sim->heap, &channel->under_way, news);
    }
}

static void send_handover(Sim *sim, Rider *rider, uint32_t worker) {
    Network *network = sim->network;
    size_t start = network->bytes.length;
    record_put_hold(sim, &rider->hold, &network->bytes);
    array_push(sim->heap, &network->handovers,
               (Handover){rider, rider->authority, worker, start, network->bytes.length - start});
}

void network_send(Sim *sim) {
    for (uint32_t i = 0; sim->replay->process_count > 1 && i < sim->rider_count; i++) {
        Rider *rider = &sim->riders[i];
        publish(sim, rider);
        if (sim->tick == 0 || sim->replay->latency == 0) {
            deliver(sim, rider, sim->tick);
        }
        uint32_t worker = container_authority(rider);
        if (worker != rider->authority && stage_is_active(sim->stage, rider->entity)) {
            send_handover(sim, rider, worker);
        }
    }
}

static void receive_handover(Sim *sim, const Handover *handover) {
    Rider *rider = handover->rider;
    const char *start = sim->network->bytes.data + handover->start;
    network_channel(sim, rider)->copies[handover->from].owns = false;
    rider->hold = HOLD_EMPTY;
    if (record_take_hold(sim, &(Unread){start, start + handover->size, false}, &rider->hold)) {
        rider->hold.settled_at--; // a tick has passed since it was written
    } else {
        sim_raise(sim, (Fault){.code = CODE_BROKEN_INVARIANT, .entity = rider->entity},
                  "the record of its handover cannot be read");
        rider_note_pose(sim, rider);
    }
    take_over(sim, rider, handover->to);
    sim_event(sim, (Event){EVENT_HANDOVER, rider->entity, handover->to, handover->from});
}

void network_receive(Sim *sim) {
    Network *network = sim->network;
    uint32_t latency = sim->replay->latency;
    for (size_t i = 0; i < network->handovers.count; i++) {
        receive_handover(sim, &network->handovers.items[i]);
    }
    network->handovers.count = network->bytes.length = 0;
    bool news_is_due = latency && sim->tick > latency && sim->replay->process_count > 1;
    for (uint32_t i = 0; news_is_due && i < sim->rider_count; i++) {
        deliver(sim, &sim->riders[i], sim->tick - latency);
    }
    while (network->first_request < network->requests.count &&
           network->requests.items[network->first_request].due <= sim->tick) {
        const Step *step = network->requests.items[network->first_request++].step;
        action_answer(sim, step);
        sim_verdict(sim, step)->pending = false;
        sim_judge(sim, step);
    }
}

Refusal do_request(Sim *sim, const Step *step) {
    uint32_t sender = step_index(step, WORD_ON);
    if (sender != NONE && sender >= sim->replay->worker_count) {
        return "only a worker can send a request";
    }
    if (sim->replay->latency == 0) {
        action_answer(sim, step);
    } else {
        sim_verdict(sim, step)->pending = true;
        array_push(sim->heap, &sim->network->requests,
                   (Request){sim->tick + sim->replay->latency, step});
    }
    return NULL;
}

Refusal do_join(Sim *sim, const Step *step) {
    uint32_t *joined_at = &sim->network->joined_at[step_index(step, WORD_CLIENT)];
    if (*joined_at != NONE) {
        return "a process of that name is there already";
    }
    *joined_at = sim->tick;
    return NULL;
}
