// AssignCells: gives a section to each entity that has none written on or above it, by the rules of
// bake-project(5).
//
// What moves as one is a *unit*: a group's entities that have no written section, or one such
// entity that is in no group. A unit is known by its group's first entity, or by its only one.
#include "baking/shapes.h"
#include "passes/entity_groups.h"
#include "passes/passes.h"
#include "world/cells.h"

// What decides the section of a group, or of some of its entities.
typedef struct GroupFacts {
    Box bounds;
    uint32_t group;
    uint32_t light;   // the first directional light, or NONE
    uint32_t written; // the first entity with a written section, or NONE
    bool written_differ, is_prefab;
} GroupFacts;

typedef struct Placement {
    uint32_t section;
    SectionReason reason;
    uint32_t other; // as in SectionCause
} Placement;

// An entity field that leads into a unit from outside it.
typedef struct UnitReference {
    uint32_t from_unit; // NONE if `from` has a written section, and so never moves
    uint32_t from, to;
} UnitReference;

typedef ARRAY(UnitReference) UnitReferences;

typedef struct PageFindings {
    ARRAY(GroupFacts) facts;
    UnitReferences references;
} PageFindings;

typedef struct CellAssigner {
    Baking *baking;
    World *world;
    Heap *scratch;
    ShapeTypes shapes;
    const Type *light;
    EntityGroups groups;
    Placement *placements; // by group
    PageFindings *pages;
} CellAssigner;

static bool has_written_section(const CellAssigner *assigner, uint32_t entity) {
    return scene_context(assigner->baking->scene, assigner->world->objects[entity])->has_section;
}

static uint32_t unit_of(const CellAssigner *assigner, uint32_t entity) {
    uint32_t group = assigner->groups.group_of[entity];
    return has_written_section(assigner, entity) ? NONE
           : group == NONE                       ? entity
                                                 : assigner->groups.firsts.items[group];
}

// ---- Placing each unit by itself

static GroupFacts no_facts(uint32_t group) {
    return (GroupFacts){.bounds = BOX_EMPTY, .group = group, .light = NONE, .written = NONE};
}

static void add_facts(const World *world, GroupFacts *sum, const GroupFacts *more) {
    box_add(&sum->bounds, more->bounds.min, more->bounds.max);
    sum->written_differ |=
        more->written_differ || (sum->written != NONE && more->written != NONE &&
                                 world->sections[sum->written] != world->sections[more->written]);
    sum->written = MIN(sum->written, more->written);
    sum->light = MIN(sum->light, more->light);
    sum->is_prefab |= more->is_prefab;
}

// As floor, which is a slow call on a baseline x86-64.
static int32_t round_down(double number) {
    int32_t whole = (int32_t)number;
    return whole - (number < whole);
}

static inline Placement place_by_bounds(const Box *bounds, double cell_size) {
    if (box_is_empty(bounds)) {
        return (Placement){0, SECTION_NO_POSITION, NONE};
    }
    Vec3 min = vec3_of(bounds->min);
    Vec3 max = vec3_of(bounds->max);
    if (MAX(max.x - min.x, max.z - min.z) > 2 * cell_size) {
        return (Placement){0, SECTION_TOO_WIDE, NONE};
    }
    double x = (min.x + max.x) / 2 / cell_size;
    double z = (min.z + max.z) / 2 / cell_size;
    if (MIN(x, z) < -CELL_REACH || MAX(x, z) >= CELL_REACH) {
        return (Placement){0, SECTION_OFF_GRID, NONE};
    }
    return (Placement){cell_section(round_down(x), round_down(z)), SECTION_CELL, NONE};
}

static inline Placement place(const CellAssigner *assigner, const GroupFacts *facts) {
    if (facts->is_prefab) {
        return (Placement){0, SECTION_PREFAB, NONE};
    }
    if (facts->light != NONE) {
        return (Placement){0, SECTION_DIRECTIONAL_LIGHT, facts->light};
    }
    if (facts->written != NONE) {
        return facts->written_differ ? (Placement){0, SECTION_SPLIT, facts->written}
                                     : (Placement){assigner->world->sections[facts->written],
                                                   SECTION_JOINED, facts->written};
    }
    return place_by_bounds(&facts->bounds, assigner->baking->result.cell_size);
}

static inline void set_placement(const CellAssigner *assigner, uint32_t entity,
                                 Placement placement) {
    SectionCause *causes = assigner->baking->result.section_causes;
    uint32_t group = assigner->groups.group_of[entity];
    assigner->world->sections[entity] = placement.section;
    if (causes) {
        causes[entity] =
            (SectionCause){placement.reason, placement.other,
                           group == NONE ? NONE : assigner->groups.firsts.items[group]};
    }
}

// An entity with no shape counts as its origin.
static GroupFacts facts_of_row(const CellAssigner *assigner, const ShapeColumns *shapes,
                               const Light *lights, const Table *table, uint32_t row) {
    uint32_t entity = table->entities[row];
    GroupFacts facts = no_facts(assigner->groups.group_of[entity]);
    facts.is_prefab = table->archetype->core_bits & CORE_BIT(CORE_PREFAB);
    if (has_written_section(assigner, entity)) {
        facts.written = entity;
    } else if (lights && lights[row].kind == LIGHT_DIRECTIONAL) {
        facts.light = entity;
    } else if (shapes->local_to_world) {
        const float *origin = &shapes->local_to_world[row].value[12];
        shapes_add(shapes, row, &facts.bounds);
        if (box_is_empty(&facts.bounds)) {
            box_add(&facts.bounds, origin, origin);
        }
    }
    return facts;
}

// Places the entities that are in no group, and gathers the facts of the others.
static void measure_table(const CellAssigner *assigner, const Table *table, PageFindings *found) {
    ShapeColumns shapes = shape_columns_find(&assigner->shapes, table);
    const Light *lights = table_column(table, assigner->light);
    for (uint32_t row = 0; row < table->count; row++) {
        if (!outcome_in_blob(assigner->world->outcomes[table->entities[row]])) {
            continue;
        }
        GroupFacts facts = facts_of_row(assigner, &shapes, lights, table, row);
        GroupFacts *last = found->facts.count ? &found->facts.items[found->facts.count - 1] : NULL;
        if (last && last->group == facts.group) {
            add_facts(assigner->world, last, &facts);
        } else if (facts.group != NONE) {
            array_push(assigner->scratch, &found->facts, facts);
        } else if (facts.written == NONE) {
            set_placement(assigner, table->entities[row], place(assigner, &facts));
        }
    }
}

static void place_groups(CellAssigner *assigner) {
    size_t count = assigner->groups.firsts.count;
    GroupFacts *sums = HEAP_NEW(assigner->scratch, GroupFacts, count);
    for (uint32_t group = 0; group < count; group++) {
        sums[group] = no_facts(group);
    }
    for (uint32_t page = 0; page < assigner->world->page_count; page++) {
        for (size_t i = 0; i < assigner->pages[page].facts.count; i++) {
            const GroupFacts *facts = &assigner->pages[page].facts.items[i];
            add_facts(assigner->world, &sums[facts->group], facts);
        }
    }
    assigner->placements = HEAP_NEW(assigner->scratch, Placement, count);
    for (uint32_t group = 0; group < count; group++) {
        assigner->placements[group] = place(assigner, &sums[group]);
    }
}

// ---- References

typedef struct ReferenceLister {
    const CellAssigner *assigner;
    UnitReferences *references;
    uint32_t from;
} ReferenceLister;

static void list_reference(void *context, const Field *field, void *element) {
    const ReferenceLister *lister = context;
    const CellAssigner *assigner = lister->assigner;
    uint32_t to = *(const uint32_t *)element;
    (void)field;
    if (to < assigner->world->count && outcome_in_blob(assigner->world->outcomes[to])) {
        uint32_t from_unit = unit_of(assigner, lister->from);
        uint32_t to_unit = unit_of(assigner, to);
        if (to_unit != NONE && to_unit != from_unit) {
            array_push(assigner->scratch, lister->references,
                       (UnitReference){from_unit, lister->from, to});
        }
    }
}

static void list_references(const CellAssigner *assigner, const Table *table, PageFindings *found) {
    for (uint32_t column = 0; column < table->archetype->count; column++) {
        const Type *type = table->archetype->types[column];
        for (uint32_t row = 0;
             (type->holds & HOLDS_ENTITY) && !type->baking_only && row < table->count; row++) {
            ReferenceLister lister = {assigner, &found->references, table->entities[row]};
            if (outcome_in_blob(assigner->world->outcomes[lister.from])) {
                type_visit(type, table->columns[column] + (size_t)row * type->size, HOLDS_ENTITY,
                           list_reference, &lister, NULL);
            }
        }
    }
}

static uint32_t section_so_far(const CellAssigner *assigner, uint32_t entity) {
    uint32_t group = assigner->groups.group_of[entity];
    return group == NONE || has_written_section(assigner, entity)
               ? assigner->world->sections[entity]
               : assigner->placements[group].section;
}

// If the reference crosses sections, moves its target's unit to section 0 and adds it to `moved`.
static void keep_reachable(const CellAssigner *assigner, UnitReference reference, Indices *moved) {
    uint32_t section = section_so_far(assigner, reference.to);
    if (section == 0 || section == section_so_far(assigner, reference.from)) {
        return;
    }
    uint32_t group = assigner->groups.group_of[reference.to];
    Placement placement = {0, SECTION_REFERENCED, reference.from};
    if (group == NONE) {
        set_placement(assigner, reference.to, placement);
    } else {
        assigner->placements[group] = placement;
    }
    array_push(assigner->scratch, moved, unit_of(assigner, reference.to));
}

static int by_source(const void *left, const void *right) {
    const UnitReference *a = left;
    const UnitReference *b = right;
    int order = compare_u64(a->from_unit, b->from_unit);
    return order ? order : compare_u64(map_pair(a->from, a->to), map_pair(b->from, b->to));
}

static void keep_all_reachable(const CellAssigner *assigner) {
    UnitReferences all = {0};
    for (uint32_t page = 0; page < assigner->world->page_count; page++) {
        for (size_t i = 0; i < assigner->pages[page].references.count; i++) {
            array_push(assigner->scratch, &all, assigner->pages[page].references.items[i]);
        }
    }
    array_sort(&all, by_source);
    Map first_of_unit = {.heap = assigner->scratch};
    Indices moved = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || all.items[i].from_unit != all.items[i - 1].from_unit) {
            map_insert(&first_of_unit, all.items[i].from_unit, NULL)->index = i;
        }
        keep_reachable(assigner, all.items[i], &moved);
    }
    for (size_t next = 0; next < moved.count; next++) {
        uint32_t unit = moved.items[next];
        for (size_t i = map_index(&first_of_unit, unit);
             i < all.count && all.items[i].from_unit == unit; i++) {
            keep_reachable(assigner, all.items[i], &moved);
        }
    }
}

// ---- The pass

static void examine_page(void *context, size_t page, unsigned thread) {
    const CellAssigner *assigner = context;
    PageFindings found = {0};
    (void)thread;
    for (uint32_t i = 0; i < assigner->world->pages[page].table_count; i++) {
        measure_table(assigner, &assigner->world->pages[page].tables[i], &found);
        list_references(assigner, &assigner->world->pages[page].tables[i], &found);
    }
    assigner->pages[page] = found;
}

static void finish_page(PageVisit *visit, void *context) {
    const CellAssigner *assigner = context;
    for (uint32_t entity = visit->first; entity < visit->end; entity++) {
        uint32_t group = assigner->groups.group_of[entity];
        if (has_written_section(assigner, entity)) {
            continue;
        }
        if (group != NONE) {
            set_placement(assigner, entity, assigner->placements[group]);
        }
        visit->choices[entity - visit->first] = visit->world->sections[entity] != 0;
    }
}

void assign_cells(bake_system *system, void *user) {
    Baking *baking = system->baking;
    World *world = &baking->world;
    Heap *scratch = heap_create(baking->workers->heap);
    (void)user;
    system->baking->result.has_cells = true;
    CellAssigner assigner = {.baking = baking,
                             .world = world,
                             .scratch = scratch,
                             .shapes = shape_types_find(&baking->result),
                             .light = schema_built_in(world->schema, "Light"),
                             .groups = entity_groups_find(world, scratch),
                             .pages = HEAP_NEW(scratch, PageFindings, world->page_count)};
    if (baking->traced) {
        baking->result.section_causes = HEAP_NEW(baking->workers->heap, SectionCause, world->count);
    }
    pool_run(baking->workers->pool, world->page_count, examine_page, &assigner);
    place_groups(&assigner);
    keep_all_reachable(&assigner);
    system_visit(system, finish_page, &assigner);
    heap_destroy(scratch);
}
