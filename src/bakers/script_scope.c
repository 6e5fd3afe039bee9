#include "bakers/script_scope.h"

#include "bakers/state.h"

static const Str *object_text(const ScriptScope *scope, uint32_t object, ObjectText which) {
    static const SceneQuestion questions[] = {
        [OBJECT_NAME] = QUESTION_NAME, [OBJECT_PATH] = QUESTION_PATH, [OBJECT_ID] = QUESTION_ID};
    return recorder_text(baker_recorder(scope->context), questions[which], object);
}

static uint32_t object_parent(const ScriptScope *scope, uint32_t object) {
    return recorder_object(baker_recorder(scope->context), QUESTION_PARENT, object);
}

static void add_children(const ScriptScope *scope, uint32_t object, Heap *heap, Indices *children) {
    DependencyRecorder *recorder = baker_recorder(scope->context);
    for (uint32_t child = recorder_object(recorder, QUESTION_FIRST_CHILD, object); child != NONE;
         child = recorder_object(recorder, QUESTION_NEXT_SIBLING, child)) {
        array_push(heap, children, child);
    }
}

static Affine object_pose(const ScriptScope *scope, uint32_t object, Quat *rotation) {
    return baker_world_pose(scope->context, object, rotation ? rotation : &(Quat){0});
}

// The component that is being baked is given as `data` is, so that its fields count as read.
static const Value *object_component(const ScriptScope *scope, uint32_t object, const Str *name,
                                     Arena *arena) {
    const Value *component = recorder_component(baker_recorder(scope->context), object, name);
    const Value *data = baker_data(scope->context);
    (void)arena;
    return object == scope->self && data->key == name ? data : component;
}

static uint32_t find_object(const ScriptScope *scope, const Value *reference) {
    return baker_find(scope->context, reference->string->text, reference->place);
}

static uint32_t refer_to(const ScriptScope *scope, uint32_t object, Usage usage) {
    return baker_reference_object(scope->context, object, usage);
}

ScriptScope baker_script_scope(bake_baker *baker, const Type *data_type) {
    static const SceneAccess access = {.text = object_text,
                                       .parent = object_parent,
                                       .add_children = add_children,
                                       .pose = object_pose,
                                       .component = object_component,
                                       .find = find_object,
                                       .refer_to = refer_to};
    return (ScriptScope){.access = &access,
                         .context = baker,
                         .worker = baker->worker,
                         .schema = baker->baking->world.schema,
                         .self = baker_object(baker),
                         .order = baker_object(baker),
                         .log = &baker->log,
                         .data_type = data_type,
                         .has_infinity = baker->current->follows_unity};
}
