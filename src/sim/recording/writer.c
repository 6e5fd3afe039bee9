#include "sim/recording/writer.h"

#include "sim/recording/reader.h"
#include "sim/results/results.h"
#include "json/print.h"

// What a recording says of an entity, in a form that memcmp can compare. What it lacks is all
// zeros.
typedef struct WrittenEntity {
    uint32_t flags, parent;
    bake_local_transform local;
    bake_matrix matrix, post;
    struct {
        uint32_t container;
        float position[3], rotation[4];
    } attachment;
} WrittenEntity;

struct RecordingWriter {
    const Sim *sim;
    WrittenEntity *written; // by entity: as of the last line
    Vec3 shift;             // likewise
};

static WrittenEntity entity_now(const Sim *sim, uint32_t entity) {
    const SimWorld *world = sim->world;
    const SimEntity *it = &world->entities[entity];
    if (!entity_exists(world, entity)) {
        return (WrittenEntity){0};
    }
    WrittenEntity now = {.flags = it->flags &
                                  ~(ENTITY_TOUCHED | ENTITY_IN_MOVE | COMPONENT_BIT(SIM_MOTION)),
                         .parent = it->parent,
                         .matrix = world->matrices[entity]};
    if (entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
        now.local = world->locals[entity];
    }
    if (entity_has(world, entity, SIM_POST_TRANSFORM)) {
        now.post = world->posts.items[it->post];
    }
    Attachment attachment = entity_attachment(sim, entity);
    now.attachment.container = attachment.container;
    if (attachment.container != NONE) {
        vec3_to_floats(attachment.pose.position, now.attachment.position);
        quat_to_floats(attachment.pose.rotation, now.attachment.rotation);
    }
    return now;
}

RecordingWriter *recording_writer_start(const Sim *sim, Text *text) {
    RecordingWriter *writer = HEAP_NEW(sim->heap, RecordingWriter, 1);
    *writer = (RecordingWriter){
        .sim = sim, .written = HEAP_NEW(sim->heap, WrittenEntity, sim->world->count + 1)};
    for (uint32_t entity = 0; entity < sim->world->count; entity++) {
        writer->written[entity] = entity_now(sim, entity);
    }
    text_put(text, "{\"format\": \"" RECORDING_FORMAT "\", \"version\": 1, \"dt\": ");
    json_double(text, sim->replay->dt);
    text_put(text, "}\n");
    return writer;
}

static bool differs(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) != 0;
}

// Writes the components that differ from `before`, or all of them if that is null.
static void put_components(const Sim *sim, uint32_t entity, const WrittenEntity *before,
                           const WrittenEntity *now, Text *text) {
    const struct {
        SimComponent component;
        size_t offset, size;
    } parts[] = {{SIM_LOCAL_TRANSFORM, offsetof(WrittenEntity, local), sizeof now->local},
                 {SIM_LOCAL_TO_WORLD, offsetof(WrittenEntity, matrix), sizeof now->matrix},
                 {SIM_PARENT, offsetof(WrittenEntity, parent), sizeof now->parent},
                 {SIM_POST_TRANSFORM, offsetof(WrittenEntity, post), sizeof now->post},
                 {SIM_DISABLED, 0, 0}};
    text_put(text, ", \"components\": {");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        uint32_t bit = COMPONENT_BIT(parts[i].component);
        if (before && !((before->flags ^ now->flags) & bit) &&
            !(now->flags & bit && differs((const char *)before + parts[i].offset,
                                          (const char *)now + parts[i].offset, parts[i].size))) {
            continue;
        }
        json_separator(text);
        if (now->flags & bit) {
            dump_live_component(sim, entity, parts[i].component, text);
        } else {
            text_format(text, "\"%s\": null", sim_component_names[parts[i].component]);
        }
    }
    if (entity_has(sim->world, entity, SIM_FRAME_ATTACHMENT) &&
        (!before || differs(&before->attachment, &now->attachment, sizeof now->attachment))) {
        json_separator(text);
        text_put(text, "\"FrameAttachment\": {\"container\": ");
        entity_add_json_name(sim->world, now->attachment.container, text);
        if (now->attachment.container != NONE) {
            text_put(text, ", \"position\": ");
            json_floats(text, now->attachment.position, 3);
            text_put(text, ", \"rotation\": ");
            json_floats(text, now->attachment.rotation, 4);
        }
        text_char(text, '}');
    }
    text_char(text, '}');
}

// Whether the instance is to be written as spawned. One that is restored is too, if all of it was
// gone, because the reader may have forgotten it.
static bool has_appeared(const RecordingWriter *writer, const SimInstance *instance) {
    bool existed = false;
    bool exists = false;
    for (uint32_t entity = instance->first; entity < instance->first + instance->count; entity++) {
        existed |= writer->written[entity].flags != 0;
        exists |= entity_exists(writer->sim->world, entity);
    }
    return exists && (!existed || instance->spawned_at == writer->sim->tick);
}

// `spawned` is the entity's instance if that has just appeared, or else null.
static void put_entity(RecordingWriter *writer, uint32_t entity, const SimInstance *spawned,
                       bool has_shifted, Text *text) {
    const SimWorld *world = writer->sim->world;
    WrittenEntity *before = &writer->written[entity];
    WrittenEntity now = entity_now(writer->sim, entity);
    bool has_moved = has_shifted && now.flags && !entity_has(world, entity, SIM_PREFAB);
    if (!spawned && !has_moved && !differs(before, &now, sizeof now)) {
        return;
    }
    json_separator(text);
    text_put(text, "{\"path\": ");
    entity_add_json_name(world, entity, text);
    if (spawned && spawned->first == entity) {
        text_put(text, ", \"prefab\": ");
        entity_add_json_name(world, spawned->prefab, text);
    }
    if (!now.flags || (!before->flags && !spawned)) {
        text_put(text, now.flags ? ", \"gone\": false" : ", \"gone\": true");
    }
    if (now.flags) {
        put_components(writer->sim, entity,
                       spawned || has_shifted || !before->flags ? NULL : before, &now, text);
    }
    text_char(text, '}');
    *before = now;
}

void recording_write_tick(RecordingWriter *writer, Text *text) {
    const Sim *sim = writer->sim;
    const SimWorld *world = sim->world;
    size_t start = text->length;
    float shift[3];
    vec3_to_floats(vec3_sub(sim->shift, writer->shift), shift);
    bool has_shifted = vec3_reach(vec3_of(shift)) > 0;
    writer->shift = sim->shift;
    text_format(text, "{\"tick\": %u, ", sim->tick);
    if (has_shifted) {
        text_put(text, "\"shiftOrigin\": ");
        json_floats(text, shift, 3);
        text_put(text, ", ");
    }
    text_put(text, "\"entities\": [");
    size_t empty = text->length;
    // An instance is written whole, since one that appears must list its parts that are gone.
    for (uint32_t entity = index_set_next(&world->present, 0); entity != NONE;) {
        uint32_t index = world->entities[entity].instance;
        const SimInstance *instance = index == NONE ? NULL : &world->instances.items[index];
        const SimInstance *spawned = instance && has_appeared(writer, instance) ? instance : NULL;
        uint32_t end = instance ? instance->first + instance->count : entity + 1;
        for (entity = instance ? instance->first : entity; entity < end; entity++) {
            put_entity(writer, entity, spawned, has_shifted, text);
        }
        entity = index_set_next(&world->present, end);
    }
    bool is_wanted = text->length > empty || has_shifted || sim_is_over(sim);
    text_put(text, "]}\n");
    text->length = is_wanted ? text->length : start;
}
