// The methods of Unity's Baker that request entities and add components, recorded as effects.
#include "import/draft/evaluator.h"

// The argument at this place, or the one with this label. Null if there is neither.
static const Symbol *argument_of(const Call *call, uint32_t index, const char *label) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Token *written = call->written[i]->label;
        if (written ? token_among(written, label) : i == index) {
            return call->arguments[i];
        }
    }
    return NULL;
}

// ---- Requests

static DraftRequest *add_request(Evaluator *evaluator, const Guard *guard, const Symbol *target,
                                 Usage usage) {
    // A request for null asks nothing, so a test that the target is there adds nothing either.
    if (guard && guard->test->kind == SYMBOL_BOOL && guard->test->subject &&
        strcmp(guard->test->subject->lua, target->lua) == 0) {
        guard = guard->outer;
    }
    DraftRequest *request =
        arena_copy(evaluator->arena, &(DraftRequest){guard, target, usage, false}, sizeof *request);
    array_push(evaluator->arena->heap, &evaluator->effects->requests, request);
    return request;
}

// Flags that vary are requested one by one, each under a test for it. `flags` may be null, which
// is what the overloads without flags mean by Dynamic.
static const Symbol *request(Evaluator *evaluator, const Symbol *target, const Symbol *flags,
                             const Token *at) {
    Arena *arena = evaluator->arena;
    flags =
        flags ? symbol_convert(arena, flags, (Form){.kind = FORM_NUMBER, .is_integer = true}, false)
              : symbol_number(arena, USAGE_DYNAMIC, true);
    if (target->kind == SYMBOL_DEFAULT) {
        return &symbol_default;
    }
    if (target->kind == SYMBOL_UNKNOWN && target->subject && !target->item) { // so it may be any
        add_request(evaluator, guard_add(arena, evaluator->guard, &symbol_unknown, at),
                    target->subject, flags->sure);
        return &symbol_unknown;
    }
    if (target->kind != SYMBOL_OBJECT && !(target->kind == SYMBOL_ENTITY && target->lua)) {
        effects_doubt(evaluator->effects, DOUBT_TARGET, at, NULL);
        return &symbol_unknown;
    }
    if (flags->kind != SYMBOL_NUMBER) {
        effects_doubt(evaluator->effects, DOUBT_FLAGS, at, NULL);
    }
    Symbol entity = {.kind = SYMBOL_ENTITY,
                     .lua = target->lua,
                     .is_compound = target->is_compound,
                     .authored = target->authored,
                     .sure = flags->sure};
    entity.request = add_request(evaluator, evaluator->guard, target, flags->sure);
    for (int flag = 1; flag <= USAGE_FLAGS; flag <<= 1) {
        if (flags->possible & ~flags->sure & flag) {
            const Symbol *bit = symbol_binary(arena, "&", flags, symbol_number(arena, flag, true));
            const Symbol *test = symbol_binary(arena, "!=", bit, symbol_number(arena, 0, true));
            add_request(evaluator, guard_add(arena, evaluator->guard, test, at), target,
                        (Usage)flag);
        }
    }
    return symbol_keep(arena, entity);
}

static const Symbol *request_own(Evaluator *evaluator, const Symbol *flags, const Token *at) {
    return request(evaluator, object_self(evaluator, NULL), flags, at);
}

static const Symbol *get_entity(Evaluator *evaluator, const Call *call) {
    bool is_own =
        call->count == 0 || (call->count == 1 && call->arguments[0]->kind != SYMBOL_OBJECT &&
                             call->arguments[0]->kind != SYMBOL_ENTITY);
    if (is_own) {
        return request_own(evaluator, call->count ? call->arguments[0] : NULL, call->name);
    }
    const Symbol *target = argument_of(call, 0, "authoring entity");
    const Symbol *flags = argument_of(call, 1, "flags");
    if (target && target->created && flags) {
        target->created->usage |= flags->sure;
        return target;
    }
    return request(evaluator, target ? target : &symbol_unknown, flags, call->name);
}

static const Symbol *own_entity_unrequested(Evaluator *evaluator, const Call *call) {
    (void)call;
    return symbol_keep(evaluator->arena, (Symbol){.kind = SYMBOL_ENTITY, .lua = SELF});
}

static const Symbol *register_prefab(Evaluator *evaluator, const Call *call) {
    return request(evaluator, call->count ? call->arguments[0] : &symbol_unknown,
                   symbol_number(evaluator->arena, USAGE_NONE, true), call->name);
}

static const Symbol *create_entity(Evaluator *evaluator, const Call *call) {
    const Symbol *flags = argument_of(call, 0, "transformUsageFlags");
    const Symbol *baking_only = argument_of(call, 1, "bakingOnlyEntity");
    const Symbol *name = argument_of(call, 2, "entityName");
    bool has_name = name && name->kind == SYMBOL_TEXT && name->is_constant && strlen(name->lua) > 2;
    DraftEntity *entity = NEW(evaluator->arena, DraftEntity);
    *entity = (DraftEntity){
        .guard = evaluator->guard,
        .name = has_name ? arena_text(evaluator->arena, name->lua + 1, strlen(name->lua) - 2)
                         : "Additional",
        .usage = flags ? flags->sure : USAGE_DYNAMIC,
        .is_baking_only = baking_only && baking_only->is_constant && baking_only->number != 0};
    entity->is_followed =
        guard_test(evaluator->arena, evaluator->guard, NULL)->kind == SYMBOL_BOOL &&
        (!flags || flags->is_constant) && (!baking_only || baking_only->is_constant);
    if (!entity->is_followed && !entity->is_baking_only) {
        effects_doubt(evaluator->effects, DOUBT_ENTITIES, call->name, NULL);
    }
    array_push(evaluator->arena->heap, &evaluator->effects->entities, entity);
    return symbol_keep(evaluator->arena, (Symbol){.kind = SYMBOL_ENTITY, .created = entity});
}

static const Symbol *create_entities(Evaluator *evaluator, const Call *call) {
    effects_doubt(evaluator->effects, DOUBT_ENTITIES, call->name, NULL);
    return &symbol_unknown;
}

// ---- Components

// The overloads that take no entity mean the baker's own, as Dynamic.
static const Symbol *entity_of(Evaluator *evaluator, const Call *call, bool takes_value) {
    bool is_given =
        call->count && (call->arguments[0]->kind == SYMBOL_ENTITY || call->count > takes_value ||
                        (call->type_count && call->arguments[0]->kind == SYMBOL_UNKNOWN));
    return is_given ? call->arguments[0] : request_own(evaluator, NULL, call->name);
}

// The record of a component, which is made if the entity does not have it yet. It is not among the
// effects if it cannot be in the draft.
static DraftComponent *find_component(Evaluator *evaluator, const Call *call, const Symbol *entity,
                                      const CodeType *type) {
    Effects *effects = evaluator->effects;
    for (size_t i = 0;
         type && (entity->created || symbol_is_self(entity)) && i < effects->components.count;
         i++) {
        DraftComponent *known = effects->components.items[i];
        if (known->entity == entity->created && known->type->declaration == type->declaration &&
            known->type->name == type->name) {
            return known;
        }
    }
    DraftComponent *component = NEW(evaluator->arena, DraftComponent);
    *component = (DraftComponent){
        .guard = evaluator->guard, .at = call->name, .entity = entity->created, .type = type};
    if (entity->created && (entity->created->is_baking_only || !entity->created->is_followed)) {
        return component;
    }
    if (!entity->created && !symbol_is_self(entity)) {
        effects_doubt(effects, DOUBT_ENTITIES, call->name, NULL);
    } else if (!type) {
        effects_doubt(effects, DOUBT_COMPONENT, call->name, NULL);
    } else {
        array_push(evaluator->arena->heap, &effects->components, component);
    }
    return component;
}

static const Symbol *add_component(Evaluator *evaluator, const Call *call) {
    Arena *arena = evaluator->arena;
    const Symbol *entity = entity_of(evaluator, call, true);
    const Symbol *last = call->count ? call->arguments[call->count - 1] : entity;
    const Symbol *value = last == entity ? &symbol_default : last;
    const CodeType *type = call->type_count ? call->types[0] : value->type;
    DraftComponent *component = find_component(evaluator, call, entity, type);
    value = as_type(evaluator, value, type);
    if (component->value) {
        const Symbol *test =
            guard_test(arena, evaluator->guard, guard_common(evaluator->guard, component->guard));
        value = choose(evaluator, test, value, component->value);
        component->guard = guard_either(arena, component->guard, evaluator->guard);
    }
    component->value = value;
    return &symbol_unknown;
}

static const Symbol *buffer_of(Evaluator *evaluator, const Call *call, const Symbol *entity,
                               const CodeType *type) {
    DraftComponent *component = find_component(evaluator, call, entity, type);
    component->guard = guard_either(evaluator->arena, component->guard, evaluator->guard);
    component->is_buffer = true;
    component->value = component->value ? component->value : &symbol_default;
    return symbol_keep(evaluator->arena, (Symbol){.kind = SYMBOL_BUFFER, .component = component});
}

static const Symbol *add_buffer(Evaluator *evaluator, const Call *call) {
    return buffer_of(evaluator, call, entity_of(evaluator, call, false), call->types[0]);
}

// Null unless the struct has just one field.
static const Member *only_field(const Declaration *declaration) {
    const Member *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < declaration->members.count; i++) {
        if (declaration->members.items[i]->kind == MEMBER_FIELD &&
            !declaration->members.items[i]->is_static) {
            found = declaration->members.items[i];
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

void buffer_add(Evaluator *evaluator, const Symbol *buffer, const Symbol *item) {
    DraftComponent *component = buffer->component;
    // Through Reinterpret, an item is the value of the element's only field.
    const Symbol *element = as_type(evaluator, &symbol_default, component->type);
    const Member *only = buffer->is_reinterpreted && element->kind == SYMBOL_RECORD
                             ? only_field(element->type->declaration)
                             : NULL;
    BufferItem added = {evaluator->guard,
                        only ? with_field(evaluator, element, only->name->text, item)
                             : as_type(evaluator, item, component->type)};
    array_push(evaluator->arena->heap, &component->items, added);
}

static const Symbol *append_to_buffer(Evaluator *evaluator, const Call *call) {
    const Symbol *item = call->count ? call->arguments[call->count - 1] : &symbol_unknown;
    buffer_add(evaluator,
               buffer_of(evaluator, call, entity_of(evaluator, call, true),
                         call->type_count ? call->types[0] : item->type),
               item);
    return &symbol_unknown;
}

static const Symbol *set_enabled(Evaluator *evaluator, const Call *call) {
    const Symbol *enabled = call->count ? call->arguments[call->count - 1] : &symbol_unknown;
    if (!enabled->is_constant || enabled->number == 0) {
        effects_doubt(evaluator->effects, DOUBT_DISABLED, call->name,
                      call->types[0] ? call->types[0]->name : NULL);
    }
    return &symbol_unknown;
}

static const Symbol *first_argument(Evaluator *evaluator, const Call *call) {
    (void)evaluator;
    return call->count ? call->arguments[0] : &symbol_unknown;
}

const Symbol *baker_call(Evaluator *evaluator, const Call *call) {
    static const struct {
        const char *names;
        const Symbol *(*run)(Evaluator *evaluator, const Call *call);
    } methods[] = {
        {"GetEntity AddTransformUsageFlags", get_entity},
        {"GetEntityWithoutDependency", own_entity_unrequested},
        {"RegisterPrefabForBaking", register_prefab},
        {"CreateAdditionalEntity", create_entity},
        {"CreateAdditionalEntities", create_entities},
        {"AddComponent AddComponentObject AddSharedComponent AddSharedComponentManaged SetComponent SetSharedComponent SetSharedComponentManaged",
         add_component},
        {"AddBuffer SetBuffer", add_buffer},
        {"AppendToBuffer", append_to_buffer},
        {"SetComponentEnabled", set_enabled},
        {"DependsOn", first_argument},
    };
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (token_among(call->name, methods[i].names)) {
            return methods[i].run(evaluator, call);
        }
    }
    return NULL;
}

const Symbol *buffer_call(Evaluator *evaluator, const Call *call) {
    DraftComponent *component = call->target->component;
    if (token_is(call->name, "Reinterpret")) {
        return symbol_keep(
            evaluator->arena,
            (Symbol){.kind = SYMBOL_BUFFER, .component = component, .is_reinterpreted = true});
    }
    if (token_is(call->name, "Add") && call->count == 1) {
        buffer_add(evaluator, call->target, call->arguments[0]);
    } else if (token_among(call->name, "Resize ResizeUninitialized")) {
        component->is_resized = true;
    } else if (!token_is(call->name, "EnsureCapacity")) {
        component->value = &symbol_unknown;
    }
    return &symbol_unknown;
}

// The character controller's package has each game's own baker call this.
const Symbol *package_call(Evaluator *evaluator, const Call *call) {
    if (type_is(call->target->type, "KinematicCharacterUtilities") &&
        token_is(call->name, "BakeCharacter")) {
        request_own(evaluator,
                    symbol_number(evaluator->arena, USAGE_DYNAMIC | USAGE_WORLD_SPACE, true),
                    call->name);
    }
    return NULL; // its components are still unknown
}
