// Filling the world with the blob's entities, and with copies of its prefabs.
#include "sim/world/world.h"
#include "world/components.h"

// The columns of one table of the blob, for the components that the simulator knows.
typedef struct TableColumns {
    uint32_t flags; // a bit for each column that the table has
    const void *of[SIM_FLAGGED_COUNT];
} TableColumns;

static TableColumns columns_of(const SimWorld *world, const bake_section *section, uint32_t table) {
    TableColumns columns = {0};
    for (SimComponent component = 0; component < SIM_FLAGGED_COUNT; component++) {
        columns.of[component] = bake_table_column(section, &bake_section_tables(section)[table],
                                                  world->types[component]);
        columns.flags |= columns.of[component] ? COMPONENT_BIT(component) : 0;
    }
    return columns;
}

// Gives an entity the baked values in one row of a table.
static void fill(SimWorld *world, uint32_t entity, const TableColumns *columns, uint32_t row) {
    const bake_matrix *matrices = columns->of[SIM_LOCAL_TO_WORLD];
    const bake_local_transform *locals = columns->of[SIM_LOCAL_TRANSFORM];
    const bake_matrix *posts = columns->of[SIM_POST_TRANSFORM];
    const Motion *baked_motions = columns->of[SIM_MOTION];
    const bake_entity *parents = columns->of[SIM_PARENT];
    world->entities[entity].flags = columns->flags | ENTITY_EXISTS;
    entity_note_existence(world, entity);
    affine_to_floats(&AFFINE_IDENTITY, world->matrices[entity].value);
    if (matrices) {
        world->matrices[entity] = matrices[row];
    }
    world->exact[entity] = (Rigid){vec3_of(&world->matrices[entity].value[12]), QUAT_IDENTITY};
    if (locals) {
        world->locals[entity] = locals[row];
        world->exact[entity] =
            (Rigid){vec3_of(locals[row].position), quat_of(locals[row].rotation)};
    }
    if (posts) {
        entity_set_post_transform(world, entity, &posts[row]);
    }
    if (baked_motions) {
        *entity_ensure_motion(world, entity) =
            (SimMotion){.entity = entity,
                        .velocity = vec3_of(baked_motions[row].velocity),
                        .angular_degrees = vec3_of(baked_motions[row].angular_velocity)};
    }
    if (parents) {
        entity_set_parent(world, entity, entity_resolve_reference(world, entity, parents[row]));
        // An entity with a manual transform can have a Parent whose value is null.
        world->entities[entity].flags |= COMPONENT_BIT(SIM_PARENT);
    }
}

static void make_room(SimWorld *world, size_t wanted) {
    if (wanted >= NONE / 2) {
        heap_exhausted();
    }
    if (wanted > world->capacity || !world->entities) {
        size_t room = wanted + wanted / 4 + 1;
        world->entities = heap_resize(world->heap, world->entities, room * sizeof(SimEntity));
        world->matrices = heap_resize(world->heap, world->matrices, room * sizeof(bake_matrix));
        world->locals = heap_resize(world->heap, world->locals, room * sizeof *world->locals);
        world->exact = heap_resize(world->heap, world->exact, room * sizeof(Rigid));
        world->capacity = (uint32_t)room;
    }
}

static uint32_t add_entity(SimWorld *world, bake_entity source, uint32_t instance) {
    assert(world->count < world->capacity);
    world->entities[world->count] = (SimEntity){.source = source,
                                                .instance = instance,
                                                .parent = NONE,
                                                .first_child = NONE,
                                                .next_sibling = NONE,
                                                .previous_sibling = NONE,
                                                .post = NONE,
                                                .motion = NONE,
                                                .occupant = NONE};
    return world->count++;
}

// Adds the blob's entities: first each section's movers, in their order, and then the rest.
static void number_entities(SimWorld *world) {
    const bake_blob *blob = world->blob;
    uint32_t count = blob->header->entity_count;
    make_room(world, count);
    world->by_source = heap_alloc(world->heap, (count + (size_t)1) * sizeof(uint32_t));
    memset(world->by_source, 0xFF, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < blob->section_count; i++) {
        const bake_section *section = bake_blob_section(blob, i);
        const bake_mover *movers = bake_section_movers(section);
        for (size_t j = 0; j < section->movers.count; j++) {
            if (world->by_source[movers[j].entity] == NONE) {
                world->by_source[movers[j].entity] = add_entity(world, movers[j].entity, NONE);
            }
        }
    }
    for (bake_entity source = 0; source < count; source++) {
        if (world->by_source[source] == NONE) {
            world->by_source[source] = add_entity(world, source, NONE);
        }
    }
}

// Breaks any loop of Parents. No bake writes one, but a damaged blob can have one: the blob reader
// checks only within each section's movers.
static void cut_loops(SimWorld *world) {
    uint32_t *reached_from = HEAP_NEW(world->heap, uint32_t, world->count + 1);
    for (uint32_t entity = 0; entity < world->count; entity++) {
        uint32_t at = entity;
        for (; at != NONE && !reached_from[at]; at = world->entities[at].parent) {
            reached_from[at] = entity + 1;
        }
        if (at != NONE && reached_from[at] == entity + 1) {
            entity_set_parent(world, at, NONE);
        }
    }
    heap_free(world->heap, reached_from);
}

// Goes backwards because each child is put at the front of its parent's list, which leaves the
// children in order.
static void fill_from_blob(SimWorld *world) {
    for (uint32_t i = world->blob->section_count; i-- > 0;) {
        const bake_section *section = bake_blob_section(world->blob, i);
        TableColumns *tables = HEAP_NEW(world->heap, TableColumns, section->tables.count + 1);
        for (uint32_t table = 0; table < section->tables.count; table++) {
            tables[table] = columns_of(world, section, table);
        }
        for (uint32_t j = section->entity_count; j-- > 0;) {
            bake_entity source = section->first_entity + j;
            const bake_entity_record *record = bake_section_entity(section, source);
            fill(world, world->by_source[source], &tables[record->table], record->row);
        }
        heap_free(world->heap, tables);
    }
}

SimWorld *sim_world_load(const bake_blob *blob, Heap *heap) {
    SimWorld *world = HEAP_NEW(heap, SimWorld, 1);
    world->heap = world->arena.heap = world->copies.heap = world->spawned.heap = heap;
    world->blob = blob;
    world->paths = path_index_create(heap);
    world->order_is_stale = true;
    for (SimComponent component = 0; component < SIM_COMPONENT_COUNT; component++) {
        world->types[component] = sim_component_type(blob, component);
    }
    number_entities(world);
    fill_from_blob(world);
    for (uint32_t entity = 0; entity < world->count; entity++) {
        if (entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
            entity_list_add(world, &world->movable, entity);
        }
    }
    cut_loops(world);
    return world;
}

uint32_t sim_world_reserve(SimWorld *world, uint32_t prefab, const char *name) {
    assert(entity_has(world, prefab, SIM_PREFAB));
    Indices group = {0};
    uint32_t index = (uint32_t)world->instances.count;
    uint32_t root = world->count;
    entity_linked_group(world, prefab, &group);
    make_room(world, world->count + group.count);
    array_push(world->heap, &world->instances,
               (SimInstance){.name = name,
                             .prefab = prefab,
                             .first = root,
                             .count = (uint32_t)group.count,
                             .spawned_at = NONE});
    for (size_t i = 0; i < group.count; i++) {
        const SimEntity *original = &world->entities[group.items[i]];
        uint32_t entity = add_entity(world, original->source, index);
        world->entities[entity].flags =
            original->flags & ~(ENTITY_EXISTS | COMPONENT_BIT(SIM_PREFAB));
        world->matrices[entity] = world->matrices[group.items[i]];
        world->exact[entity] = RIGID_IDENTITY;
        if (entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
            entity_list_add(world, &world->movable, entity);
        }
        map_insert(&world->copies, map_pair(index, original->source), NULL)->index = entity;
    }
    instance_list_names(world, &world->instances.items[index], true);
    heap_free(world->heap, group.items);
    return root;
}

void sim_world_instantiate(SimWorld *world, const SimInstance *instance) {
    uint32_t end = instance->first + instance->count;
    for (uint32_t entity = instance->first; entity < end; entity++) {
        entity_set_parent(world, entity, NONE);
    }
    for (uint32_t entity = end; entity-- > instance->first;) {
        const bake_section *section = entity_section(world, entity);
        const bake_entity_record *record =
            bake_section_entity(section, world->entities[entity].source);
        TableColumns columns = columns_of(world, section, record->table);
        columns.flags = (columns.flags & ~COMPONENT_BIT(SIM_PREFAB)) | ENTITY_TOUCHED;
        fill(world, entity, &columns, record->row);
        entity_set_flag(world, entity, ENTITY_EXISTS, true);
    }
}
