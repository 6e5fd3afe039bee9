// The table of bakers, by name and by authoring component.
#include "bakers/baker.h"

void bakers_add_unnamed(Bakers *bakers, Baker baker, Worker *worker) {
    Baker *added = arena_copy(worker->arena, &baker, sizeof baker);
    MapValue *first = map_insert(&bakers->by_authoring, baker.authoring->id, NULL);
    Baker *before = NULL;
    for (added->next = first->pointer;
         added->next && str_compare(added->next->name, baker.name) <= 0;) {
        before = added->next;
        added->next = before->next;
    }
    if (before) {
        before->next = added;
    } else {
        first->pointer = added;
    }
    array_push(bakers->by_name.heap, &bakers->all, added);
}

void bakers_add(Bakers *bakers, Baker baker, Worker *worker) {
    const Baker *earlier = map_pointer(&bakers->by_name, baker.name->id);
    if (earlier) {
        diag_add(worker->diags, CODE_DUPLICATE_DEFINITION, baker.place,
                 "the baker \"%s\" is defined twice", BRIEF(baker.name))
            ->related = earlier->place;
        diag_hint(worker->diags, "rename or remove one");
        return;
    }
    bakers_add_unnamed(bakers, baker, worker);
    map_insert(&bakers->by_name, baker.name->id, NULL)->constant =
        bakers->all.items[bakers->all.count - 1];
}
