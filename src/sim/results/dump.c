// --dump: the blob's components, with those that a run changes put in their place.
#include "inspect/census.h"
#include "inspect/values.h"
#include "sim/results/results.h"
#include "json/print.h"

typedef struct Dumper {
    const Sim *sim;
    uint32_t entity;
    Text text;
} Dumper;

static void put_entity(const Stage *stage, uint32_t entity, Text *text) {
    stage_add_json_name(stage, entity != NONE && stage_exists(stage, entity) ? entity : NONE, text);
}

static void put_reference(void *context, bake_entity reference, Text *text) {
    const Dumper *dumper = context;
    const Stage *stage = dumper->sim->stage;
    put_entity(stage, stage_resolve(stage, dumper->entity, reference), text);
}

static void put_floats(Text *text, const char *before, const float *numbers, size_t count) {
    text_put(text, before);
    json_floats(text, numbers, count);
}

static void put_vector(Text *text, const char *before, Vec3 vector) {
    float floats[3];
    vec3_to_floats(vector, floats);
    put_floats(text, before, floats, 3);
}

static void separate(Text *text) {
    text_put(text, text->data[text->length - 1] == '{' ? "" : ", ");
}

// These may be on an entity although the blob has no such type.
static void put_live_part(Dumper *dumper, Part part) {
    const Stage *stage = dumper->sim->stage;
    const Entity *it = &stage->entities[dumper->entity];
    Text *text = &dumper->text;
    if (!stage_has(stage, dumper->entity, part)) {
        return;
    }
    separate(text);
    text_format(text, "\"%s\": {", part_names[part]);
    if (part == PART_MATRIX || part == PART_POST) {
        const bake_matrix *matrix =
            part == PART_POST ? &stage->posts.items[it->post] : &stage->matrices[dumper->entity];
        put_floats(text, "\"value\": ", matrix->value, 16);
    } else if (part == PART_LOCAL) {
        const bake_local_transform *local = &stage->locals[dumper->entity];
        put_floats(text, "\"position\": ", local->position, 3);
        put_floats(text, ", \"rotation\": ", local->rotation, 4);
        text_put(text, ", \"scale\": ");
        json_float(text, local->scale);
    } else if (part == PART_MOTION) {
        put_vector(text, "\"angularVelocity\": ", stage->drives.items[it->drive].degrees);
        put_vector(text, ", \"velocity\": ", stage->drives.items[it->drive].velocity);
    } else if (part == PART_PARENT) {
        text_put(text, "\"value\": ");
        put_entity(stage, it->parent, text);
    }
    text_char(text, '}');
}

// Its container may be an entity that the blob has no number for.
static void put_container(void *context, bake_entity entity, Text *text) {
    put_entity(context, entity, text);
}

static void put_baked_type(Dumper *dumper, uint32_t type) {
    Stage *stage = dumper->sim->stage;
    const Rider *rider = sim_rider(dumper->sim, dumper->entity);
    ValuePrinter printer = {.blob = stage->blob,
                            .section = stage_section(stage, dumper->entity),
                            .put_entity = put_reference,
                            .context = dumper};
    const void *value =
        bake_section_component(printer.section, stage->entities[dumper->entity].source, type);
    FrameAttachment attachment;
    Rigidbody body;
    if (rider && type == stage->types[PART_ATTACHMENT]) {
        attachment = *rider->fastener;
        attachment.container = rider->hold.attached ? rider->hold.container->entity : BAKE_NONE;
        if (rider->hold.attached) {
            vec3_to_floats(rider->hold.attachment.position, attachment.position);
            quat_to_floats(rider->hold.attachment.rotation, attachment.rotation);
        }
        printer.put_entity = put_container;
        printer.context = stage;
        value = &attachment;
    } else if (rider && type == stage->types[PART_BODY] && dumper->sim->tick > 0) {
        body = *rider->body;
        vec3_to_floats(rider->hold.velocity.linear, body.velocity);
        value = &body;
    } else if (rider && type == stage->types[PART_CONTAINER] && rider->zone->worker != NONE) {
        printer.string = dumper->sim->replay->processes[rider->zone->worker];
    }
    separate(&dumper->text);
    print_named_component(&printer, type, value, &dumper->text);
}

// The live parts and the blob's types are both in order of name, so they are merged.
static void put_components(Dumper *dumper) {
    const Stage *stage = dumper->sim->stage;
    BlobRow row = blob_row(stage->blob, stage->entities[dumper->entity].source);
    Part part = 0;
    for (uint32_t i = 0; i < row.column_count; i++) {
        uint32_t type = row.columns[i].type;
        const char *name = blob_type_name(stage->blob, type);
        while (part < PART_FIRST_FIXED && strcmp(part_names[part], name) < 0) {
            put_live_part(dumper, part++);
        }
        if (part == PART_FIRST_FIXED || stage->types[part] != type) {
            put_baked_type(dumper, type);
        }
    }
    while (part < PART_FIRST_FIXED) {
        put_live_part(dumper, part++);
    }
}

bool dump_stage(const Sim *sim, Sink sink) {
    const Stage *stage = sim->stage;
    const bake_entity *order = blob_authored_order(stage->blob, sim->heap);
    Dumper dumper = {sim, NONE, {.heap = sim->heap}};
    Text *text = &dumper.text;
    const char *separator = "\n";
    text_put(text, "{\"entities\": [");
    for (uint32_t i = 0; i < stage->count; i++) {
        dumper.entity = i < stage->blob->header->entity_count ? stage->by_source[order[i]] : i;
        if (!stage_exists(stage, dumper.entity)) {
            continue;
        }
        const bake_section *section = stage_section(stage, dumper.entity);
        text_format(text, "%s {\"path\": ", separator);
        put_entity(stage, dumper.entity, text);
        text_format(text, ", \"section\": %u, \"components\": {", section->id);
        put_components(&dumper);
        text_put(text, "}}");
        separator = ",\n";
        if (!text_spill(text, sink)) {
            return false;
        }
    }
    text_put(text, "\n]}\n");
    return text_flush(text, sink);
}
