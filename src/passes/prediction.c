#include "passes/prediction.h"

static PredictedComponent *find(const PredictedEntity *entity, const Type *type) {
    for (size_t i = 0; i < entity->components.count; i++) {
        if (entity->components.items[i].type == type) {
            return &entity->components.items[i];
        }
    }
    return NULL;
}

PredictedComponent predicted_get(const PredictedEntity *entity, const Type *type) {
    const PredictedComponent *found = find(entity, type);
    return found ? *found : (PredictedComponent){type, CERTAINLY_NOT, NULL};
}

void predicted_set(PredictedEntity *entity, const Type *type, Certainty present,
                   const void *value) {
    assert(present == CERTAINLY || !value);
    PredictedComponent component = {type, present, value};
    PredictedComponent *found = find(entity, type);
    if (found) {
        *found = component;
    } else {
        array_push(entity->worker->arena->heap, &entity->components, component);
    }
    entity->possible_core_bits |= present == CERTAINLY_NOT ? 0 : type->core_bit;
}

static Certainty has_any(const PredictedEntity *entity, TypeList list) {
    Certainty any = CERTAINLY_NOT;
    for (uint32_t i = 0; i < list.count; i++) {
        Certainty present = predicted_get(entity, list.types[i]).present;
        any = MAX(any, present);
    }
    return any;
}

static Certainty passes_filter(const PredictedEntity *entity, const FieldFilter *filter) {
    PredictedComponent component = predicted_get(entity, filter->path.type);
    if (!component.value || (filter->path.field.holds & (HOLDS_REFERENCE | HOLDS_LIST))) {
        return MIN(component.present, PERHAPS);
    }
    return filter_holds(filter, component.value, entity->worker) ? CERTAINLY : CERTAINLY_NOT;
}

Certainty predicted_matches(const PredictedEntity *entity, const Query *query) {
    Certainty matches = (Certainty)(CERTAINLY - has_any(entity, query->none));
    Certainty any = query->any.count ? has_any(entity, query->any) : CERTAINLY;
    matches = MIN(matches, any);
    for (uint32_t i = 0; i < query->all.count; i++) {
        Certainty present = predicted_get(entity, query->all.types[i]).present;
        matches = MIN(matches, present);
    }
    for (size_t i = 0; i < query->where.count; i++) {
        Certainty passes = passes_filter(entity, &query->where.items[i]);
        matches = MIN(matches, passes);
    }
    return query->condition ? MIN(matches, PERHAPS) : matches;
}

static void may_gain(PredictedEntity *entity, CoreType core) {
    const Type *type = entity->schema->core[core];
    Certainty present = predicted_get(entity, type).present;
    predicted_set(entity, type, MAX(present, PERHAPS), NULL);
}

void predict_inherit_tags(PredictedEntity *entity, void *user) {
    (void)user;
    for (CoreType core = CORE_STATIC; core <= CORE_PREFAB; core++) {
        if (entity->possible_core_bits & CORE_BIT(core)) {
            may_gain(entity, core);
        }
    }
}

void predict_resolve_usage(PredictedEntity *entity, void *user) {
    (void)user;
    const Type *group = entity->schema->core[CORE_LINKED_ENTITY_GROUP];
    entity->requests_descendants = predicted_get(entity, group).present == CERTAINLY;
}

void predict_collapse_to_world(PredictedEntity *entity, void *user) {
    (void)user;
    for (CoreType core = 0; core < CORE_STATIC; core++) {
        may_gain(entity, core);
    }
    bool may_be_manual = entity->may_become_manual || (entity->usage & USAGE_MANUAL_OVERRIDE);
    if ((entity->usage & USAGE_FLAGS) && !may_be_manual) {
        predicted_set(entity, entity->schema->core[CORE_LOCAL_TO_WORLD], CERTAINLY, NULL);
    }
}

void predict_measure_meshes(PredictedEntity *entity, void *user) {
    const Type *bounds = schema_built_in(entity->schema, "RenderBounds");
    (void)user;
    if (bounds && predicted_get(entity, bounds).present == CERTAINLY_NOT) {
        predicted_set(entity, bounds, PERHAPS, NULL);
    }
}

void predict_no_change(PredictedEntity *entity, void *user) {
    (void)entity;
    (void)user;
}
