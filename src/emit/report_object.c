// One object's line in the report.
#include "emit/report.h"
#include "emit/values.h"
#include "scene/pose_walk.h"
#include "json/print.h"

enum { DECIMALS = 4, ROTATION_DECIMALS = 6 };

struct ObjectPrinter {
    const Baking *baking;
    const Blob *blob;
    PoseWalk *walk;
    bool *is_transform;  // by the blob's type
    uint32_t *by_number; // world entities; made when a reference is first printed
    Heap *heap;
    // The path of the walk's chain, escaped for JSON, and where each level of it ends.
    Text path, step;
    uint32_t spelled[MAX_TREE_DEPTH + 1];
    size_t ends[MAX_TREE_DEPTH + 1];
    uint32_t spelled_depth;
};

ObjectPrinter *object_printer_create(const Baking *baking, const Blob *blob, Heap *heap) {
    ObjectPrinter *printer = HEAP_NEW(heap, ObjectPrinter, 1);
    printer->baking = baking;
    printer->blob = blob;
    printer->walk =
        pose_walk_create(baking->scene, &baking->world.tree, baking->world.objects, heap);
    printer->heap = printer->path.heap = printer->step.heap = heap;
    printer->is_transform = HEAP_NEW(heap, bool, blob->view.type_count);
    for (uint32_t type = 0; type < blob->view.type_count; type++) {
        printer->is_transform[type] = type_is_transform(&blob->view, type);
    }
    return printer;
}

static void spell_path(ObjectPrinter *printer) {
    const PoseWalk *walk = printer->walk;
    uint32_t depth = MIN(printer->spelled_depth, walk->depth);
    while (depth > 0 && printer->spelled[depth - 1] != walk->levels[depth - 1].index) {
        depth--;
    }
    printer->path.length = depth ? printer->ends[depth - 1] : 0;
    for (; depth < walk->depth; depth++) {
        printer->step.length = 0;
        text_add(&printer->step, "/", depth > 0);
        path_add_label(&printer->step, walk->tree->labels[walk->levels[depth].index]);
        json_escape(&printer->path, printer->step.data, printer->step.length);
        printer->spelled[depth] = walk->levels[depth].index;
        printer->ends[depth] = printer->path.length;
    }
    printer->spelled_depth = depth;
}

static void put_path(const ObjectPrinter *printer, uint32_t entity, Text *text) {
    uint32_t depth = printer->spelled_depth;
    while (depth > 0 && printer->spelled[depth - 1] > entity) {
        depth--;
    }
    if (depth > 0 && printer->spelled[depth - 1] == entity) {
        text_char(text, '"');
        text_add(text, printer->path.data, printer->ends[depth - 1]);
        text_char(text, '"');
    } else {
        size_t start = text->length;
        tree_add_path(printer->walk->tree, entity, text);
        quote_from(text, start);
    }
}

// Paths come from the world, since the blob's names may have been stripped.
static void put_reference(void *context, bake_entity number, Text *text) {
    ObjectPrinter *printer = context;
    if (!printer->by_number) {
        printer->by_number =
            HEAP_NEW(printer->heap, uint32_t, printer->blob->view.header->entity_count);
        for (uint32_t entity = 0; entity < printer->baking->world.count; entity++) {
            if (printer->blob->numbers[entity] != NONE) {
                printer->by_number[printer->blob->numbers[entity]] = entity;
            }
        }
    }
    put_path(printer, printer->by_number[number], text);
}

static void put_numbers(const double *numbers, size_t count, int decimals, Text *text) {
    for (size_t i = 0; i < count; i++) {
        text_add(text, i ? ", " : "[", i ? 2 : 1);
        json_fixed(text, numbers[i], decimals);
    }
    text_char(text, ']');
}

// At a half turn w is only noise, so the first part that shows decides the sign.
static Quat steady_sign(Quat q) {
    const double shows = 0.5e-6;
    double leader = q.w >= shows ? q.w : fabs(q.x) >= shows ? q.x : fabs(q.y) >= shows ? q.y : q.z;
    return leader < 0 ? (Quat){-q.x, -q.y, -q.z, -q.w} : q;
}

static void put_pose(PoseWalk *walk, const Affine *world, Text *text) {
    Quat turn = steady_sign(pose_walk_rotation(walk));
    Mat3 s = mat3_stretch(turn, &world->basis);
    double shear[] = {s.x.y, s.x.z, s.y.x, s.y.z, s.z.x, s.z.y};
    text_put(text, ", \"world\": {\"position\": ");
    put_numbers((double[]){world->origin.x, world->origin.y, world->origin.z}, 3, DECIMALS, text);
    text_put(text, ", \"rotation\": ");
    put_numbers((double[]){turn.x, turn.y, turn.z, turn.w}, 4, ROTATION_DECIMALS, text);
    text_put(text, ", \"scale\": ");
    put_numbers((double[]){s.x.x, s.y.y, s.z.z}, 3, DECIMALS, text);
    if (MAX(vec3_reach((Vec3){shear[0], shear[1], shear[2]}),
            vec3_reach((Vec3){shear[3], shear[4], shear[5]})) >= 0.5e-4) {
        text_put(text, ", \"shear\": ");
        put_numbers(shear, COUNT_OF(shear), DECIMALS, text);
    }
    text_char(text, '}');
}

static void put_components(ObjectPrinter *printer, bake_entity number, Text *text) {
    const bake_blob *blob = &printer->blob->view;
    const bake_section *section = bake_blob_section(blob, bake_blob_section_of(blob, number));
    const bake_entity_record *record = bake_section_entity(section, number);
    const bake_table *table = &bake_section_tables(section)[record->table];
    const bake_column *columns = bake_table_columns(section, table);
    ValuePrinter values = {blob, section, put_reference, printer};
    bool any = false;
    for (uint32_t i = 0; i < table->column_count; i++) {
        if (!printer->is_transform[columns[i].type]) {
            text_put(text, any ? ", " : ", \"components\": {");
            print_named_component(&values, columns[i].type,
                                  (const char *)section + columns[i].data +
                                      (size_t)record->row * columns[i].stride,
                                  text);
            any = true;
        }
    }
    text_add(text, "}", any);
}

static void put_identity(const ObjectPrinter *printer, uint32_t entity, const Node *node,
                         Text *text) {
    const Scene *scene = printer->baking->scene;
    const World *world = &printer->baking->world;
    const Str *id = node_extra(node)->id;
    text_put(text, "{\"path\": ");
    put_path(printer, entity, text);
    if (!id) {
        return;
    }
    text_put(text, ", \"id\": ");
    json_string(text, id->text, id->length);
    uint32_t instance = scene->scopes.items[scene_id_scope(scene, world->objects[entity])].root;
    if (instance != NONE) {
        text_put(text, ", \"instance\": ");
        put_path(printer, world->entities[instance], text);
    }
}

void print_object(ObjectPrinter *printer, uint32_t entity, Text *text) {
    const World *world = &printer->baking->world;
    const PoseLevel *level = pose_walk_to(printer->walk, entity);
    spell_path(printer);
    put_identity(printer, entity, level->node, text);
    text_put(text, ", \"outcome\": \"");
    text_put(text, outcome_names[world->outcomes[entity]]);
    text_put(text, "\", \"reason\": \"");
    text_put(text, reason_names[world->reasons[entity]]);
    text_char(text, '"');
    if (world->usage[entity]) {
        text_put(text, ", \"usage\": ");
        usage_add_json(text, world->usage[entity]);
    }
    const uint32_t *parent = world_get(world, entity, world->schema->core[CORE_PARENT]);
    if (parent && *parent != NONE) {
        text_put(text, ", \"parent\": ");
        put_path(printer, *parent, text);
    }
    const Table *table = world_table(world, entity);
    if (table && table->section) {
        text_put(text, ", \"section\": ");
        text_unsigned(text, table->section);
    }
    put_pose(printer->walk, &level->world, text);
    if (table) {
        put_components(printer, printer->blob->numbers[entity], text);
    }
    text_char(text, '}');
}
