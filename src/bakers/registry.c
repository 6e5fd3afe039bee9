// The table of bakers, by name and by authoring component.
#include "bakers/baker.h"
#include "diag/suggest.h"
#include "import/import.h"

void bakers_add_unnamed(Bakers *bakers, Baker baker, Worker *worker) {
    Baker *added = arena_copy(worker->arena, &baker, sizeof baker);
    MapValue *first = map_insert(&bakers->by_authoring, baker.authoring->id, NULL);
    added->next = first->pointer;
    added->order = (uint32_t)bakers->all.count;
    first->pointer = added;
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
    const Str *type_by_guid =
        baker.script
            ? intern_text(worker->interner, arena_format(worker->arena, ABSENT_SCRIPT_PREFIX "%s",
                                                         baker.script->text))
            : baker.authoring;
    if (type_by_guid != baker.authoring) {
        baker.authoring = type_by_guid;
        bakers_add_unnamed(bakers, baker, worker);
    }
}

static int by_name(const void *left, const void *right) {
    const Baker *a = *(const Baker *const *)left;
    const Baker *b = *(const Baker *const *)right;
    int order = str_compare(a->name, b->name);
    return order ? order : compare_u64(a->order, b->order);
}

void bakers_finish(Bakers *bakers) {
    size_t count = bakers->all.count;
    Baker **sorted = HEAP_NEW(bakers->by_name.heap, Baker *, count);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = bakers->all.items[i];
        map_find(&bakers->by_authoring, sorted[i]->authoring->id)->pointer = NULL;
    }
    qsort((void *)sorted, count, sizeof *sorted, by_name);
    for (size_t i = count; i-- > 0;) {
        MapValue *first = map_find(&bakers->by_authoring, sorted[i]->authoring->id);
        sorted[i]->next = first->pointer;
        first->pointer = sorted[i];
    }
    heap_free(bakers->by_name.heap, (void *)sorted);
}

// A name that is like no other may be a component of one of the project's other scenes.
void bakers_check_target(const Bakers *bakers, const Target *target, Diags *diags) {
    for (uint32_t i = 0; i < target->without.count && suggest_affordable(diags); i++) {
        const Value *name = &target->without.items[i];
        Suggestion suggestion = {.wanted = name->string->text};
        for (size_t j = 0;
             !map_find(&bakers->by_authoring, name->string->id) && j < bakers->all.count; j++) {
            suggest_offer(&suggestion, bakers->all.items[j]->authoring->text);
        }
        if (suggestion.best) {
            diag_add(diags, CODE_NO_BAKER, name->place, "no baker takes the component \"%s\"",
                     BRIEF(name->string));
            suggest_hint(&suggestion, diags);
        }
    }
}
