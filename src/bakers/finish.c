// Packing what the bakers of one object did into an ObjectOutput.
#include "bakers/state.h"

static int by_entity_then_type(const void *left, const void *right) {
    const AddedComponent *a = left;
    const AddedComponent *b = right;
    int order =
        compare_u64(map_pair(a->entity, a->type->index), map_pair(b->entity, b->type->index));
    return order ? order : str_compare(a->baker->name, b->baker->name);
}

static void sort_added(bake_baker *baker) {
    AddedComponent *added = baker->added.items;
    if (baker->added.count > 8) {
        array_sort(&baker->added, by_entity_then_type);
    }
    for (size_t i = 1; i < baker->added.count; i++) {
        for (size_t j = i; j > 0 && by_entity_then_type(&added[j - 1], &added[j]) > 0; j--) {
            AddedComponent moved = added[j];
            added[j] = added[j - 1];
            added[j - 1] = moved;
        }
    }
}

static void report_conflict(bake_baker *baker, const AddedComponent *first,
                            const AddedComponent *second) {
    Diag *diag = diag_add(baker->worker->diags, CODE_BAKER_CONFLICT, second->place,
                          "the bakers %s and %s both add %s", BRIEF(first->baker->name),
                          BRIEF(second->baker->name), BRIEF(first->type->name));
    diag->related =
        first->place.offset != second->place.offset ? first->place : first->baker->place;
    diag->hint = "an entity has one of each type";
}

// Packs one entity. Its components start at `*next` in the sorted `added`, and `*next` moves past
// them.
static ObjectOutput *finish_entity(bake_baker *baker, EntityHandle entity, size_t *next) {
    const AddedComponent *added = baker->added.items;
    size_t end = *next;
    while (end < baker->added.count && added[end].entity == entity) {
        end++;
    }
    ObjectOutput *baked =
        arena_alloc(baker->worker->arena, sizeof *baked + (end - *next) * sizeof(void *));
    array_reserve(baker->scratch, &baker->types, end - *next);
    uint32_t count = 0;
    for (size_t i = *next; i < end; i++) {
        if (count && baker->types.items[count - 1] == added[i].type) {
            report_conflict(baker, &added[i - 1], &added[i]);
        } else {
            baker->types.items[count] = added[i].type;
            baked->values[count++] = added[i].value;
        }
    }
    *next = end;
    baked->archetype = archetype_of(baker->baking->world.archetypes, baker->worker->thread,
                                    baker->types.items, count);
    baked->usage = baker->entities.items[entity].usage;
    baked->extra = NULL;
    return baked;
}

// Bakers ran in order of name, so within one component the order of creation is the right one. What
// only a target makes comes last, where it changes no other entity's number.
static int by_authoring(const void *left, const void *right) {
    const PendingEntity *a = left;
    const PendingEntity *b = right;
    int order = compare_u64(a->from_target, b->from_target);
    order = order ? order : str_compare(a->authoring, b->authoring);
    return order ? order : compare_u64(a->handle, b->handle);
}

static const AdditionalEntity *finish_additional(bake_baker *baker, uint32_t count, size_t *next) {
    uint32_t named = count + baker->ignored_count;
    AdditionalEntity *additional = NEW_ARRAY(baker->worker->arena, AdditionalEntity, count);
    Label *labels = NEW_ARRAY(baker->worker->arena, Label, named);
    for (uint32_t i = 0; i < count; i++) {
        additional[i].baked = finish_entity(baker, i + 1, next);
    }
    PendingEntity *entities = baker->entities.items + 1;
    qsort(entities, named, sizeof *entities, by_authoring);
    for (uint32_t i = 0; i < named; i++) {
        labels[i] = (Label){entities[i].name, 0, MARK_ADDITIONAL};
    }
    labels_number(labels, named, &(Map){.heap = baker->scratch});
    for (uint32_t i = 0, rank = 0; i < named; i++) {
        if (entities[i].handle <= count) {
            additional[entities[i].handle - 1].label = labels[i];
            additional[entities[i].handle - 1].rank = rank++;
        }
    }
    return additional;
}

const ObjectOutput *baker_finish(bake_baker *baker) {
    Arena *arena = baker->worker->arena;
    size_t next = 0;
    sort_added(baker);
    ObjectOutput *baked = finish_entity(baker, 0, &next);
    uint32_t additional_count = (uint32_t)baker->entities.count - 1 - baker->ignored_count;
    if (additional_count || baker->references.count || baker->actions.count || baker->files.count ||
        (baked->archetype->holds & HOLDS_REFERENCE)) {
        ObjectOutputExtra *extra = NEW(arena, ObjectOutputExtra);
        extra->additional_count = additional_count;
        extra->additional =
            additional_count ? finish_additional(baker, additional_count, &next) : NULL;
        extra->reference_count = (uint32_t)baker->references.count;
        extra->references = arena_copy(arena, baker->references.items,
                                       baker->references.count * sizeof(BakerReference));
        extra->action_count = (uint32_t)baker->actions.count;
        extra->actions =
            arena_copy(arena, baker->actions.items, baker->actions.count * sizeof(BakerAction));
        extra->file_count = (uint32_t)baker->files.count;
        extra->files =
            arena_copy(arena, (const void *)baker->files.items, baker->files.count * sizeof(Str *));
        baked->extra = extra;
    }
    assert(next == baker->added.count);
    return baked;
}
