// Numbered items, each of which is in at most one group. A group has the number of the item that
// owns it. All zeros has no item in any group.
#ifndef BAKE_SIM_GROUPS_H
#define BAKE_SIM_GROUPS_H

#include "base/array.h"

typedef struct GroupLinks {
    uint32_t group, next, previous; // of the item
    uint32_t first;                 // of the group that it owns
} GroupLinks;

typedef ARRAY(GroupLinks) Groups;

// Moves an item to a group, or for NONE out of the one that it is in.
void groups_move(Heap *heap, Groups *groups, uint32_t item, uint32_t group);

// NONE if the item is in no group.
static inline uint32_t group_of(const Groups *groups, uint32_t item) {
    return item < groups->count ? groups->items[item].group : NONE;
}

// NONE if the group is empty.
static inline uint32_t group_first(const Groups *groups, uint32_t group) {
    return group < groups->count ? groups->items[group].first : NONE;
}

// For the head of a `for` loop, in which `item` is each of the group's, in no useful order. The
// loop must not move them.
#define EACH_IN_GROUP(item, groups, group)      \
    uint32_t item = group_first(groups, group); \
    (item) != NONE;                             \
    (item) = (groups)->items[item].next

#endif
