// Finding the containers whose bounds hold a point.
//
// A tree is built once a tick at most. A container that a step adds or moves goes in a small tree
// of its own, and trees of like size are merged, so that many spawns in one tick do not each build
// the whole anew.
#include "base/box_tree.h"
#include "sim/sim.h"

enum { MAX_TREES = 34 }; // each is less than half the size of the one before

// The bounds of some containers, by occupant index. A leaf counts only if its container is active,
// and its ContainerBox.tree is that tree's index.
typedef struct TreeStack {
    BoxTree trees[MAX_TREES];
    uint32_t count;
    Indices waiting; // containers that are yet to go in a tree
    bool is_current; // false if it must be built anew before it is used
    bool is_amended; // a container has changed since then
} TreeStack;

typedef struct ContainerTrees {
    TreeStack immobile, moving;
    uint32_t static_revision; // of the world, when `immobile` was last made to be built anew
    Indices found;            // the result of a search
} ContainerTrees;

static ContainerTrees *trees_of(Sim *sim) {
    if (!sim->container_trees) {
        sim->container_trees = HEAP_NEW(sim->heap, ContainerTrees, 1);
    }
    return sim->container_trees;
}

void container_trees_note(Sim *sim, const Occupant *occupant) {
    if (!occupant || !occupant->as_container) {
        return;
    }
    ContainerTrees *trees = trees_of(sim);
    TreeStack *stack =
        entity_can_move(sim->world, occupant->entity) ? &trees->moving : &trees->immobile;
    occupant->as_container->tree = NONE;
    stack->is_amended = true;
    if (stack->is_current) {
        array_push(sim->heap, &stack->waiting, occupant_index(sim, occupant));
    }
}

void container_trees_note_all(Sim *sim) {
    ContainerTrees *trees = trees_of(sim);
    trees->moving.is_current = false;
    if (trees->static_revision != sim->world->static_revision) {
        trees->static_revision = sim->world->static_revision;
        trees->immobile.is_current = false;
    }
}

bool container_trees_drop_amended(Sim *sim) {
    ContainerTrees *trees = trees_of(sim);
    trees->moving.is_current &= !trees->moving.is_amended;
    trees->immobile.is_current &= !trees->immobile.is_amended;
    return trees->moving.is_amended || trees->immobile.is_amended;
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
            Vec3 center = affine_apply(&box->now, vec3_of(box->component->center));
            Vec3 half = vec3_scale(vec3_of(box->component->size), 0.5);
            box_tree_add(tree, aabb_around(center, &box->now.basis, half, 1e-6), container);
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
    ContainerTrees *trees = sim->container_trees;
    TreeStack *stack = moving ? &trees->moving : &trees->immobile;
    Indices *found = &trees->found;
    if (!stack->is_current) {
        start_anew(sim, stack, moving);
    }
    if (stack->waiting.count) {
        push_tree(sim, stack);
    }
    Aabb point = {{at.x, at.y, at.z}, {at.x, at.y, at.z}};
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

Indices *container_trees_search(Sim *sim, Vec3 at, bool with_moving) {
    ContainerTrees *trees = trees_of(sim);
    trees->found.count = 0;
    search(sim, false, at);
    if (with_moving) {
        search(sim, true, at);
    }
    return &trees->found;
}
