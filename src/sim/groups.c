#include "sim/groups.h"

void groups_move(Heap *heap, Groups *groups, uint32_t item, uint32_t group) {
    assert(item != NONE);
    if (group_of(groups, item) == group) {
        return;
    }
    while (groups->count <= item || (group != NONE && groups->count <= group)) {
        array_push(heap, groups, (GroupLinks){NONE, NONE, NONE, NONE});
    }
    GroupLinks *all = groups->items;
    GroupLinks *it = &all[item];
    if (it->previous != NONE) {
        all[it->previous].next = it->next;
    } else if (it->group != NONE) {
        all[it->group].first = it->next;
    }
    if (it->next != NONE) {
        all[it->next].previous = it->previous;
    }
    it->group = group;
    it->previous = it->next = NONE;
    if (group != NONE) {
        it->next = all[group].first;
        all[group].first = item;
    }
    if (it->next != NONE) {
        all[it->next].previous = item;
    }
}
