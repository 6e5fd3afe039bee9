// The calls that a baker makes while it runs.
#include "bakers/state.h"

const Value *baker_data(const bake_baker *baker) {
    return baker->data;
}

const Value *baker_read(bake_baker *baker, const Value *object, const Str *key) {
    return read_log_member(&baker->log, object, key);
}

ReadLog *baker_read_log(bake_baker *baker) {
    return &baker->log;
}

const Baker *baker_current(const bake_baker *baker) {
    return baker->current;
}

bool baker_is_stopped(const bake_baker *baker) {
    return scripts_are_stopped(baker->baking->scripts);
}

Worker *baker_worker(bake_baker *baker) {
    return baker->worker;
}

static void add_request(bake_baker *baker, EntityHandle entity, Usage usage) {
    assert(entity < baker->entities.count);
    baker->entities.items[entity].usage |= USAGE_REQUESTED | usage;
    if (baker->baking->traced) {
        array_push(baker->scratch, &baker->actions,
                   (BakerAction){.entity = entity,
                                 .baker = baker->current,
                                 .place = value_key_place(baker->data),
                                 .usage = usage});
    }
}

EntityHandle baker_create(bake_baker *baker, const Str *name, Usage usage) {
    EntityHandle handle = (EntityHandle)baker->entities.count;
    array_push(baker->scratch, &baker->entities,
               (PendingEntity){.name = name,
                               .authoring = baker->authoring,
                               .handle = handle,
                               .from_target = baker->current->from_target});
    add_request(baker, handle, usage);
    return handle;
}

void baker_request_object(bake_baker *baker, Usage usage) {
    add_request(baker, 0, usage);
}

EntityHandle baker_request(bake_baker *baker, Usage usage) {
    add_request(baker, 0, usage);
    if (baker->own == NONE) {
        baker->own = baker_create(baker, baker->authoring, usage);
    } else if (baker->own != 0) {
        add_request(baker, baker->own, usage);
    }
    return baker->own;
}

static EntityHandle add_reference(bake_baker *baker, const Value *reference, uint64_t file,
                                  Usage usage) {
    const Value *kept = arena_copy(baker->worker->arena, reference, sizeof *reference);
    array_push(baker->scratch, &baker->references,
               (BakerReference){kept, file, baker->current, usage});
    return HANDLE_REFERENCE | (EntityHandle)(baker->references.count - 1);
}

// In Unity a field for a GameObject may hold a model, or a prefab that is in an absent package. The
// importer writes a link to either as `path#fileID`. Unity's fileIDs start at 100000, which tells
// one from the number in a path such as `Crate#2`.
static bool names_unity_asset(const Str *reference) {
    const char *id = strrchr(reference->text, '#');
    return id && reference->text[0] != '#' && reference->text[0] != MARK_PREFAB &&
           strspn(id + 1, "-0123456789") >= strlen("100000");
}

EntityHandle baker_reference(bake_baker *baker, const Value *reference, Usage usage) {
    if (baker->current->follows_unity && names_unity_asset(reference->string)) {
        diag_add(baker->worker->diags, CODE_NOT_IMPORTED, reference->place,
                 "not imported: the objects of %s", BRIEF(reference->string))
            ->hint = "it is a model, or is not in the project, so the reference becomes null";
        return NONE;
    }
    uint64_t file =
        reference_file(baker->recorder.sources, reference->string->text, reference->place);
    return add_reference(baker, reference, file, usage);
}

// A baker's output names no object by number, so the request goes by way of the object's path.
EntityHandle baker_reference_object(bake_baker *baker, uint32_t object, Usage usage) {
    Value path = value_from_string(recorder_text(&baker->recorder, QUESTION_PATH, object),
                                   baker->data->place);
    return add_reference(baker, &path, 0, usage);
}

static uint32_t encode_reference(void *baker, const Value *text, Usage usage) {
    return baker_reference(baker, text, usage);
}

void *baker_add(bake_baker *baker, EntityHandle entity, const Type *type, const Value *fields) {
    assert(baker_may_add_to(baker, entity));
    Place place = value_key_place(baker->data);
    void *value = arena_alloc(baker->worker->arena, type->size);
    // Looking up the references in a default expands it, which a trial is there to avoid.
    bool skips_references = baker->is_trial && type->default_elements > MANY_DEFAULT_ELEMENTS;
    Encoder encoder = {.worker = baker->worker,
                       .reference = skips_references ? NULL : encode_reference,
                       .context = baker,
                       .log = &baker->log,
                       .place = place};
    encode_component(&encoder, type, fields, value);
    for (uint32_t i = 0; type->broken && fields && i < fields->count; i++) {
        read_log_add(&baker->log, fields, i);
    }
    array_push(baker->scratch, &baker->added,
               (AddedComponent){.entity = entity,
                                .type = type,
                                .baker = baker->current,
                                .place = place,
                                .value = value});
    if (type->core_bit & TRANSFORM_BITS) {
        array_push(baker->scratch, &baker->actions,
                   (BakerAction){
                       .entity = entity, .baker = baker->current, .place = place, .added = type});
    }
    return value;
}

bool baker_may_add_to(const bake_baker *baker, EntityHandle entity) {
    return entity < baker->entities.count;
}

size_t baker_added_count(const bake_baker *baker) {
    return baker->added.count;
}

void *baker_added(const bake_baker *baker, size_t index, const Type **type) {
    assert(index < baker->added.count);
    *type = baker->added.items[index].type;
    return baker->added.items[index].value;
}

void baker_depend(bake_baker *baker, const Str *path) {
    array_push(baker->scratch, &baker->files, path);
}

DependencyRecorder *baker_recorder(bake_baker *baker) {
    return &baker->recorder;
}

uint32_t baker_object(const bake_baker *baker) {
    return baker->recorder.own;
}

uint32_t baker_find(bake_baker *baker, const char *reference, Place written_at) {
    if (baker->is_trial) {
        baker->trial_is_partial = true;
        return NONE;
    }
    return recorder_find(&baker->recorder, intern_text(baker->worker->interner, reference),
                         reference_file(baker->recorder.sources, reference, written_at));
}

Affine baker_world_pose(bake_baker *baker, uint32_t object, Quat *rotation) {
    return recorder_pose(&baker->recorder, object, rotation);
}
