#include "bakers/references.h"

#include "bakers/output.h"

// The handles of one object.
typedef struct ObjectHandles {
    const World *world;
    EntityFinder *finder;
    uint32_t owner;
    const ObjectOutputExtra *extra;
    Indices referenced;
} ObjectHandles;

EntityFinder entity_finder_start(const BakeResult *result, Interner *interner, Heap *heap) {
    return (EntityFinder){
        result, finder_start(result->scene, interner, heap), {.index.heap = heap}, NULL};
}

// Says what the next edition would make of a path that is written in a prefab's file. If the path
// has named nothing, that is the hint of the error.
static void compare_with_own_file(EntityFinder *finder, uint32_t from, const Value *reference,
                                  uint64_t file, const Found *found, Diags *diags) {
    const BakeResult *result = finder->result;
    Found own;
    if (!finder_find_in_file(&finder->objects, result->world->objects[from],
                             reference->string->text, file, &own) ||
        own.object == found->object) {
        return;
    }
    if (found->object != NONE) {
        diag_add(diags, CODE_AMBIGUOUS_PATH, reference->place,
                 "\"%s\" leads to an object of the outer scene, not to this prefab's own",
                 BRIEF(reference->string))
            ->subject = result_subject(result, from);
    }
    diag_hint(diags, "in edition 2 it starts at this file's top; an #id or a path that starts with "
                     "../ stays inside the prefab in every edition");
}

uint32_t entity_look_up(EntityFinder *finder, uint32_t from, const char *reference, uint64_t file,
                        Found *found) {
    const World *world = finder->result->world;
    *found = finder_find_written(&finder->objects, from == NONE ? NONE : world->objects[from],
                                 reference, file);
    uint32_t entity = found->object == NONE ? NONE : world->entities[found->object];
    return entity != NONE && found->additional.name
               ? tree_find_child(&world->tree, &finder->entities, entity, found->additional)
               : entity;
}

uint32_t entity_find(EntityFinder *finder, uint32_t from, const Value *reference, uint64_t file,
                     Diags *diags) {
    const BakeResult *result = finder->result;
    const char *text = reference->string->text;
    Found found;
    uint32_t entity = entity_look_up(finder, from, text, file, &found);
    const Str *prefab = entity == NONE ? reference_prefab(&finder->objects, text) : NULL;
    bool has_no_entity = prefab && library_prefab(result->scene->library, prefab) &&
                         !map_find(&result->scene->prefabs, prefab->id);
    if (entity == NONE && !has_no_entity) {
        Diag *diag = diag_add(diags, CODE_UNKNOWN_REFERENCE, reference->place,
                              "the reference \"%s\" names nothing", BRIEF(reference->string));
        diag->subject = from == NONE ? diag->subject : result_subject(result, from);
        if (found.start == NONE) {
            finder_hint(&finder->objects, &found, text, diags);
        } else {
            diag->hint =
                "the prefab's file has that object, but this instance removes or renames it";
        }
    }
    if (from != NONE && !result_edition(result)->paths_start_in_prefab_file) {
        compare_with_own_file(finder, from, reference, file, &found, diags);
    }
    return entity;
}

uint64_t entity_key(EntityFinder *finder, uint32_t entity) {
    if (!finder->keys) {
        finder->keys = key_walk_create(finder->result, finder->entities.index.heap);
    }
    return key_walk_to(finder->keys, entity);
}

static uint32_t handle_to_entity(const ObjectHandles *handles, uint32_t handle) {
    uint32_t index = handle & ~HANDLE_REFERENCE;
    if (handle & HANDLE_REFERENCE) {
        return index < handles->referenced.count ? handles->referenced.items[index] : NONE;
    }
    return index <= handles->extra->additional_count
               ? entity_of_handle(handles->world, handles->owner, handles->extra, index)
               : NONE;
}

// A key field holds 0, the handle of a reference, or a whole key that a plugin has written.
static void replace_handle(void *context, const Field *field, void *element) {
    const ObjectHandles *handles = context;
    uint64_t *key = element;
    if (!field->is_key) {
        *(uint32_t *)element = handle_to_entity(handles, *(uint32_t *)element);
    } else if (*key && *key <= NONE) {
        uint32_t entity = handle_to_entity(handles, (uint32_t)*key);
        *key = entity == NONE ? 0 : entity_key(handles->finder, entity);
    }
}

static void replace_handles(ObjectHandles *handles, Arena *arena) {
    for (EntityHandle handle = 0; handle <= handles->extra->additional_count; handle++) {
        uint32_t entity = entity_of_handle(handles->world, handles->owner, handles->extra, handle);
        const Archetype *archetype = world_table(handles->world, entity)->archetype;
        for (uint32_t i = 0; i < archetype->count; i++) {
            const Type *type = archetype->types[i];
            if (type->holds & HOLDS_REFERENCE) {
                type_visit(type, world_get(handles->world, entity, type), HOLDS_REFERENCE,
                           replace_handle, handles, arena);
            }
        }
    }
}

// Traces requests, and reports transform components on entities that are not manual. That is known
// only once every request is in.
static void review_actions(Baking *baking, uint32_t owner, const ObjectOutputExtra *extra) {
    for (uint32_t i = 0; i < extra->action_count; i++) {
        const BakerAction *action = &extra->actions[i];
        uint32_t entity = entity_of_handle(&baking->world, owner, extra, action->entity);
        if (!action->added) {
            baking_request(baking, (Request){.entity = entity,
                                             .from = NONE,
                                             .kind = REQUEST_BAKER,
                                             .usage = action->usage,
                                             .baker = action->baker->name,
                                             .place = action->place});
        } else if (!(baking->world.usage[entity] & USAGE_MANUAL_OVERRIDE)) {
            report_transform_conflict(baking, entity, "baker", action->baker->name, action->added,
                                      action->baker->place, baking->workers->diags);
        }
    }
}

void references_resolve(Baking *baking, const BakerOutput *output) {
    Worker main_worker = workers_main(baking->workers);
    EntityFinder finder =
        entity_finder_start(&baking->result, main_worker.interner, output->scratch);
    ObjectHandles handles = {.world = &baking->world, .finder = &finder};
    for (size_t i = 0; i < output->with_extra.count; i++) {
        uint32_t object = output->with_extra.items[i];
        handles.owner = baking->world.entities[object];
        handles.extra = output->of_object.items[object]->extra;
        handles.referenced.count = 0;
        for (uint32_t j = 0; j < handles.extra->reference_count; j++) {
            const BakerReference *reference = &handles.extra->references[j];
            uint32_t target = entity_find(&finder, handles.owner, reference->text, reference->file,
                                          main_worker.diags);
            array_push(output->scratch, &handles.referenced, target);
            if (target != NONE && !output->baking_only.items[object]) {
                baking_request(baking, (Request){.entity = target,
                                                 .from = handles.owner,
                                                 .kind = REQUEST_REFERENCE,
                                                 .usage = reference->usage,
                                                 .baker = reference->baker->name,
                                                 .place = reference->text->place});
            }
        }
        replace_handles(&handles, main_worker.arena);
    }
    for (size_t i = 0; i < output->with_extra.count; i++) {
        uint32_t object = output->with_extra.items[i];
        review_actions(baking, baking->world.entities[object],
                       output->of_object.items[object]->extra);
    }
}
