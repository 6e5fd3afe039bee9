// --dump: every entity's baked components, with current values for those that a run can change.
#include "inspect/census.h"
#include "inspect/values.h"
#include "sim/results/results.h"
#include "json/print.h"

typedef struct Dumper {
    const Sim *sim;
    uint32_t entity;
    Text *text;
} Dumper;

static void put_entity(const SimWorld *world, uint32_t entity, Text *text) {
    entity_add_json_name(world, entity != NONE && entity_exists(world, entity) ? entity : NONE,
                         text);
}

static void put_reference(void *context, bake_entity reference, Text *text) {
    const Dumper *dumper = context;
    const SimWorld *world = dumper->sim->world;
    put_entity(world, entity_resolve_reference(world, dumper->entity, reference), text);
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

void dump_live_component(const Sim *sim, uint32_t entity, SimComponent component, Text *text) {
    assert(component < SIM_FIRST_CONSTANT);
    const SimWorld *world = sim->world;
    const SimEntity *it = &world->entities[entity];
    text_format(text, "\"%s\": {", sim_component_names[component]);
    if (component == SIM_LOCAL_TO_WORLD || component == SIM_POST_TRANSFORM) {
        const bake_matrix *matrix = component == SIM_POST_TRANSFORM ? &world->posts.items[it->post]
                                                                    : &world->matrices[entity];
        put_floats(text, "\"value\": ", matrix->value, 16);
    } else if (component == SIM_LOCAL_TRANSFORM) {
        const bake_local_transform *local = &world->locals[entity];
        put_floats(text, "\"position\": ", local->position, 3);
        put_floats(text, ", \"rotation\": ", local->rotation, 4);
        text_put(text, ", \"scale\": ");
        json_float(text, local->scale);
    } else if (component == SIM_MOTION) {
        put_vector(text, "\"angularVelocity\": ", world->motions.items[it->motion].angular_degrees);
        put_vector(text, ", \"velocity\": ", world->motions.items[it->motion].velocity);
    } else if (component == SIM_PARENT) {
        text_put(text, "\"value\": ");
        put_entity(world, it->parent, text);
    }
    text_char(text, '}');
}

// The blob may not even have the component's type.
static void put_live_component(Dumper *dumper, SimComponent component) {
    if (entity_has(dumper->sim->world, dumper->entity, component)) {
        json_separator(dumper->text);
        dump_live_component(dumper->sim, dumper->entity, component, dumper->text);
    }
}

// In a dumped FrameAttachment, `container` is an entity of the world and not of the blob, because
// it may have been spawned.
static void put_container(void *context, bake_entity entity, Text *text) {
    put_entity(context, entity, text);
}

static void put_baked_type(Dumper *dumper, uint32_t type) {
    SimWorld *world = dumper->sim->world;
    const Occupant *occupant = sim_occupant(dumper->sim, dumper->entity);
    ValuePrinter printer = {.blob = world->blob,
                            .section = entity_section(world, dumper->entity),
                            .put_entity = put_reference,
                            .context = dumper};
    const void *value =
        bake_section_component(printer.section, world->entities[dumper->entity].source, type);
    FrameAttachment attachment;
    Rigidbody body;
    if (type == world->types[SIM_FRAME_ATTACHMENT] && (occupant || dumper->sim->recording)) {
        Attachment now = entity_attachment(dumper->sim, dumper->entity);
        attachment = *(const FrameAttachment *)value;
        attachment.container = now.container;
        if (now.container != NONE) {
            vec3_to_floats(now.pose.position, attachment.position);
            quat_to_floats(now.pose.rotation, attachment.rotation);
        }
        printer.put_entity = put_container;
        printer.context = world;
        value = &attachment;
    } else if (occupant && type == world->types[SIM_RIGIDBODY] && dumper->sim->tick > 0) {
        body = *occupant->body;
        vec3_to_floats(occupant->state.velocity.linear, body.velocity);
        value = &body;
    } else if (occupant && type == world->types[SIM_CONTAINER] &&
               occupant->as_container->worker != NONE) {
        printer.string = dumper->sim->replay->processes[occupant->as_container->worker];
    }
    json_separator(dumper->text);
    print_named_component(&printer, type, value, dumper->text);
}

// The components that can change and the blob's columns are both in order of name, so the two lists
// are merged.
void dump_components(const Sim *sim, uint32_t entity, Text *text) {
    Dumper *dumper = &(Dumper){sim, entity, text};
    const SimWorld *world = sim->world;
    BlobRow row = blob_row(world->blob, world->entities[dumper->entity].source);
    SimComponent component = 0;
    text_char(text, '{');
    for (uint32_t i = 0; i < row.column_count; i++) {
        uint32_t type = row.columns[i].type;
        const char *name = blob_type_name(world->blob, type);
        while (component < SIM_FIRST_CONSTANT && strcmp(sim_component_names[component], name) < 0) {
            put_live_component(dumper, component++);
        }
        if (component == SIM_FIRST_CONSTANT || world->types[component] != type) {
            put_baked_type(dumper, type);
        }
    }
    while (component < SIM_FIRST_CONSTANT) {
        put_live_component(dumper, component++);
    }
    text_char(text, '}');
}

bool dump_world(const Sim *sim, Sink sink) {
    const SimWorld *world = sim->world;
    const bake_entity *order = blob_authored_order(world->blob, sim->heap);
    Text *text = &(Text){.heap = sim->heap};
    const char *separator = "\n";
    text_put(text, "{\"entities\": [");
    for (uint32_t i = 0; i < world->count; i++) {
        uint32_t entity = i < world->blob->header->entity_count ? world->by_source[order[i]] : i;
        if (!entity_exists(world, entity)) {
            continue;
        }
        const bake_section *section = entity_section(world, entity);
        text_format(text, "%s {\"path\": ", separator);
        put_entity(world, entity, text);
        text_format(text, ", \"section\": %u, \"components\": ", section->id);
        dump_components(sim, entity, text);
        text_char(text, '}');
        separator = ",\n";
        if (!text_spill(text, sink)) {
            return false;
        }
    }
    text_put(text, "\n]}\n");
    return text_flush(text, sink);
}
