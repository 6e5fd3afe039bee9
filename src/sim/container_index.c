// A tree is built once a tick at most. A container that a step adds or moves goes in a small tree
// of its own, and trees of like size are merged, so that many spawns in one tick do not each build
// the whole anew.
#include "sim/container_index.h"

enum { MAX_TREES = 34 }; // each is less than half the size of the one before
enum {
    DEEP_NESTING = 16
}; // a search that finds more than this many adds to VolumeOrder.steps_left

// The bounds of some containers, by occupant index. A leaf counts only if its container is active,
// and its ContainerBox.tree is that tree's index.
typedef struct TreeStack {
    BoxTree trees[MAX_TREES];
    uint32_t count;
    Indices waiting; // containers that are yet to go in a tree
    bool is_current; // false if it must be built anew before it is used
    bool is_amended; // a container has changed since then
} TreeStack;

typedef struct ContainerIndex {
    TreeStack immobile, moving;
    uint32_t static_revision; // of the world, when `immobile` was last made to be built anew
    Indices found;            // the result of a search
    VolumeOrder by_volume;
    bool by_volume_is_current;
} ContainerIndex;

static ContainerIndex *index_of(Sim *sim) {
    if (!sim->container_index) {
        sim->container_index = HEAP_NEW(sim->heap, ContainerIndex, 1);
    }
    return sim->container_index;
}

void container_index_note(Sim *sim, const Occupant *occupant) {
    if (!occupant || !occupant->as_container) {
        return;
    }
    ContainerIndex *index = index_of(sim);
    TreeStack *stack =
        entity_can_move(sim->world, occupant->entity) ? &index->moving : &index->immobile;
    occupant->as_container->tree = NONE;
    stack->is_amended = true;
    index->by_volume_is_current = false;
    if (stack->is_current) {
        array_push(sim->heap, &stack->waiting, occupant_index(sim, occupant));
    }
}

void container_index_note_all(Sim *sim) {
    ContainerIndex *index = index_of(sim);
    index->moving.is_current = index->by_volume_is_current = false;
    if (index->static_revision != sim->world->static_revision) {
        index->static_revision = sim->world->static_revision;
        index->immobile.is_current = false;
    }
}

bool container_index_drop_amended(Sim *sim) {
    ContainerIndex *index = index_of(sim);
    index->moving.is_current &= !index->moving.is_amended;
    index->immobile.is_current &= !index->immobile.is_amended;
    return index->moving.is_amended || index->immobile.is_amended;
}

static Aabb bounds_of(const ContainerBox *box) {
    Vec3 center = affine_apply(&box->now, vec3_of(box->component->center));
    Vec3 half = vec3_scale(vec3_of(box->component->size), 0.5);
    return aabb_around(center, &box->now.basis, half, 1e-6);
}

static Aabb point_bounds(Vec3 at) {
    return (Aabb){{at.x, at.y, at.z}, {at.x, at.y, at.z}};
}

bool container_bounds_hold(const ContainerBox *box, Vec3 point) {
    Aabb bounds = bounds_of(box);
    Aabb at = point_bounds(point);
    return aabb_overlap(&bounds, &at);
}

static bool is_in_tree(const Sim *sim, uint32_t container, uint32_t tree) {
    const Occupant *occupant = &sim->occupants[container];
    return occupant->as_container->tree == tree && entity_is_active(sim->world, occupant->entity);
}

// Takes the last tree off the stack, and makes its containers wait for another.
static void pop_tree(Sim *sim, TreeStack *stack) {
    const BoxTree *tree = &stack->trees[--stack->count];
    for (size_t i = 0; i < tree->leaves.count; i++) {
        uint32_t container = tree->leaves.items[i].item;
        if (is_in_tree(sim, container, stack->count)) {
            sim->occupants[container].as_container->tree = NONE;
            array_push(sim->heap, &stack->waiting, container);
        }
    }
}

static void push_tree(Sim *sim, TreeStack *stack) {
    while (stack->count &&
           stack->trees[stack->count - 1].leaves.count <= 2 * stack->waiting.count) {
        pop_tree(sim, stack);
    }
    assert(stack->count < MAX_TREES);
    BoxTree *tree = &stack->trees[stack->count];
    tree->heap = sim->heap;
    box_tree_clear(tree);
    for (size_t i = 0; i < stack->waiting.count; i++) {
        uint32_t container = stack->waiting.items[i];
        ContainerBox *box = sim->occupants[container].as_container;
        if (is_in_tree(sim, container, NONE)) {
            box_tree_add(tree, bounds_of(box), container);
            box->tree = stack->count;
        }
    }
    box_tree_build(tree);
    stack->waiting.count = 0;
    stack->count++;
}

static void start_anew(Sim *sim, TreeStack *stack, bool moving) {
    stack->count = 0;
    stack->waiting.count = 0;
    stack->is_current = true;
    stack->is_amended = false;
    for (EACH_OCCUPANT(occupant, sim)) {
        if (occupant->as_container && entity_can_move(sim->world, occupant->entity) == moving) {
            occupant->as_container->tree = NONE;
            array_push(sim->heap, &stack->waiting, occupant_index(sim, occupant));
        }
    }
}

static void search(Sim *sim, bool moving, Vec3 at) {
    ContainerIndex *index = sim->container_index;
    TreeStack *stack = moving ? &index->moving : &index->immobile;
    Indices *found = &index->found;
    if (!stack->is_current) {
        start_anew(sim, stack, moving);
    }
    if (stack->waiting.count) {
        push_tree(sim, stack);
    }
    Aabb point = point_bounds(at);
    for (uint32_t tree = 0; tree < stack->count; tree++) {
        size_t kept = found->count;
        box_tree_query(&stack->trees[tree], &point, sim->heap, found);
        for (size_t i = kept; i < found->count; i++) {
            if (is_in_tree(sim, found->items[i], tree)) {
                found->items[kept++] = found->items[i];
            }
        }
        found->count = kept;
    }
}

Indices *container_index_search(Sim *sim, Vec3 at, bool with_moving) {
    ContainerIndex *index = index_of(sim);
    index->found.count = 0;
    search(sim, false, at);
    if (with_moving) {
        search(sim, true, at);
    }
    index->by_volume.steps_left += index->found.count > DEEP_NESTING ? index->found.count : 0;
    return &index->found;
}

static int compare_volumes(const void *left, const void *right) {
    const Occupant *a = *(Occupant *const *)left;
    const Occupant *b = *(Occupant *const *)right;
    double volume = a->as_container->volume;
    double other = b->as_container->volume;
    return volume == other ? compare_u64(a->entity, b->entity) : volume < other ? -1 : 1;
}

// Sorting counts as a step for each occupant.
VolumeOrder *container_index_by_volume(Sim *sim) {
    ContainerIndex *index = index_of(sim);
    VolumeOrder *order = &index->by_volume;
    if (!index->by_volume_is_current && order->steps_left > sim->occupant_count) {
        index->by_volume_is_current = true;
        order->steps_left -= sim->occupant_count;
        order->containers.count = 0;
        for (EACH_OCCUPANT(occupant, sim)) {
            if (occupant->as_container && entity_is_active(sim->world, occupant->entity) &&
                !isnan(occupant->as_container->volume)) {
                array_push(sim->heap, &order->containers, occupant);
            }
        }
        array_sort(&order->containers, compare_volumes);
    }
    return index->by_volume_is_current && order->steps_left ? order : NULL;
}
