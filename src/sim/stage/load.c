// Entities from the blob, and copies of its prefabs.
#include "bakers/components.h"
#include "sim/stage/stage.h"

typedef struct Columns {
    uint32_t flags;
    const void *of[PART_COUNT];
} Columns;

static Columns columns_of(const Stage *stage, const bake_section *section, uint32_t table) {
    Columns columns = {0};
    for (Part part = 0; part < PART_COUNT; part++) {
        columns.of[part] =
            bake_table_column(section, &bake_section_tables(section)[table], stage->types[part]);
        columns.flags |= columns.of[part] ? HAS(part) : 0;
    }
    return columns;
}

static void fill(Stage *stage, uint32_t entity, const Columns *columns, uint32_t row) {
    const bake_matrix *matrices = columns->of[PART_MATRIX];
    const bake_local_transform *locals = columns->of[PART_LOCAL];
    const bake_matrix *posts = columns->of[PART_POST];
    const Motion *motions = columns->of[PART_MOTION];
    const bake_entity *parents = columns->of[PART_PARENT];
    stage->entities[entity].flags = columns->flags | EXISTS;
    affine_to_floats(&AFFINE_IDENTITY, stage->matrices[entity].value);
    if (matrices) {
        stage->matrices[entity] = matrices[row];
    }
    stage->exact[entity] = (Rigid){vec3_of(&stage->matrices[entity].value[12]), QUAT_IDENTITY};
    if (locals) {
        stage->locals[entity] = locals[row];
        stage->exact[entity] =
            (Rigid){vec3_of(locals[row].position), quat_of(locals[row].rotation)};
    }
    if (posts) {
        stage_set_post(stage, entity, &posts[row]);
    }
    if (motions) {
        *stage_drive(stage, entity) =
            (Drive){entity, vec3_of(motions[row].velocity), vec3_of(motions[row].angular_velocity)};
    }
    if (parents) {
        stage_link(stage, entity, stage_resolve(stage, entity, parents[row]));
        stage->entities[entity].flags |= HAS(PART_PARENT); // a manual entity's may be null
    }
}

static void make_room(Stage *stage, size_t wanted) {
    if (wanted >= NONE / 2) {
        heap_exhausted();
    }
    if (wanted > stage->capacity || !stage->entities) {
        size_t room = wanted + wanted / 4 + 1;
        stage->entities = heap_resize(stage->heap, stage->entities, room * sizeof(Entity));
        stage->matrices = heap_resize(stage->heap, stage->matrices, room * sizeof(bake_matrix));
        stage->locals = heap_resize(stage->heap, stage->locals, room * sizeof *stage->locals);
        stage->exact = heap_resize(stage->heap, stage->exact, room * sizeof(Rigid));
        stage->capacity = (uint32_t)room;
    }
}

static uint32_t number_entity(Stage *stage, bake_entity source, uint32_t instance) {
    stage->entities[stage->count] =
        (Entity){0, source, instance, NONE, NONE, NONE, NONE, NONE, NONE, NONE};
    return stage->count++;
}

static void number_entities(Stage *stage) {
    const bake_blob *blob = stage->blob;
    uint32_t count = blob->header->entity_count;
    make_room(stage, count);
    stage->by_source = heap_alloc(stage->heap, (count + (size_t)1) * sizeof(uint32_t));
    memset(stage->by_source, 0xFF, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < blob->section_count; i++) {
        const bake_section *section = bake_blob_section(blob, i);
        const bake_mover *movers = bake_section_movers(section);
        for (size_t j = 0; j < section->movers.count; j++) {
            if (stage->by_source[movers[j].entity] == NONE) {
                stage->by_source[movers[j].entity] = number_entity(stage, movers[j].entity, NONE);
            }
        }
    }
    for (bake_entity source = 0; source < count; source++) {
        if (stage->by_source[source] == NONE) {
            stage->by_source[source] = number_entity(stage, source, NONE);
        }
    }
}

// No bake writes a loop of Parents, but the reader rules one out only within a section's movers.
static void cut_loops(Stage *stage) {
    uint32_t *reached_from = HEAP_NEW(stage->heap, uint32_t, stage->count + 1);
    for (uint32_t entity = 0; entity < stage->count; entity++) {
        uint32_t at = entity;
        for (; at != NONE && !reached_from[at]; at = stage->entities[at].parent) {
            reached_from[at] = entity + 1;
        }
        if (at != NONE && reached_from[at] == entity + 1) {
            stage_link(stage, at, NONE);
        }
    }
    heap_free(stage->heap, reached_from);
}

// Backwards, so that children, which are put at the front of their list, end up in order.
static void fill_from_blob(Stage *stage) {
    for (uint32_t i = stage->blob->section_count; i-- > 0;) {
        const bake_section *section = bake_blob_section(stage->blob, i);
        Columns *tables = HEAP_NEW(stage->heap, Columns, section->tables.count + 1);
        for (uint32_t table = 0; table < section->tables.count; table++) {
            tables[table] = columns_of(stage, section, table);
        }
        for (uint32_t j = section->entity_count; j-- > 0;) {
            bake_entity source = section->first_entity + j;
            const bake_entity_record *record = bake_section_entity(section, source);
            fill(stage, stage->by_source[source], &tables[record->table], record->row);
        }
        heap_free(stage->heap, tables);
    }
}

Stage *stage_load(const bake_blob *blob, Heap *heap) {
    Stage *stage = HEAP_NEW(heap, Stage, 1);
    stage->heap = stage->arena.heap = stage->copies.heap = stage->spawned.heap = heap;
    stage->blob = blob;
    stage->paths = path_index_create(heap);
    stage->order_is_stale = true;
    for (Part part = 0; part < PART_COUNT; part++) {
        stage->types[part] = part_type(blob, part);
    }
    number_entities(stage);
    fill_from_blob(stage);
    for (uint32_t entity = 0; entity < stage->count; entity++) {
        if (stage_has(stage, entity, PART_LOCAL)) {
            array_push(heap, &stage->movable, entity);
        }
    }
    cut_loops(stage);
    return stage;
}

uint32_t stage_reserve(Stage *stage, uint32_t prefab, const char *name) {
    Indices group = {0};
    Text path = {.heap = stage->heap};
    uint32_t index = (uint32_t)stage->instances.count;
    uint32_t root = stage->count;
    stage_group(stage, prefab, &group);
    make_room(stage, stage->count + group.count);
    array_push(stage->heap, &stage->instances,
               (Instance){name, prefab, root, (uint32_t)group.count, NONE});
    for (size_t i = 0; i < group.count; i++) {
        const Entity *original = &stage->entities[group.items[i]];
        uint32_t entity = number_entity(stage, original->source, index);
        stage->entities[entity].flags = original->flags & ~(EXISTS | HAS(PART_PREFAB));
        stage->matrices[entity] = stage->matrices[group.items[i]];
        stage->exact[entity] = RIGID_IDENTITY;
        if (stage_has(stage, entity, PART_LOCAL)) {
            array_push(stage->heap, &stage->movable, entity);
        }
        map_insert(&stage->copies, map_pair(index, original->source), NULL)->index = entity;
        path.length = 0;
        stage_add_name(stage, entity, &path);
        map_insert(&stage->spawned, bake_key(text_string(&path)), NULL)->index = entity;
    }
    text_free(&path);
    heap_free(stage->heap, group.items);
    return root;
}

void stage_instantiate(Stage *stage, const Instance *instance) {
    uint32_t end = instance->first + instance->count;
    for (uint32_t entity = instance->first; entity < end; entity++) {
        stage_link(stage, entity, NONE);
    }
    for (uint32_t entity = end; entity-- > instance->first;) {
        const bake_section *section = stage_section(stage, entity);
        const bake_entity_record *record =
            bake_section_entity(section, stage->entities[entity].source);
        Columns columns = columns_of(stage, section, record->table);
        columns.flags = (columns.flags & ~HAS(PART_PREFAB)) | TOUCHED;
        fill(stage, entity, &columns, record->row);
        stage_set_flag(stage, entity, EXISTS, true);
    }
}
