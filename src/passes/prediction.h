// What can be told of one entity's components before the world exists. forecast.c starts with what
// the bakers add, and each system's `predict` then does to it what the system's `run` would.
#ifndef BAKE_PASSES_PREDICTION_H
#define BAKE_PASSES_PREDICTION_H

#include "language/query.h"

// In this order, MIN is "and" and MAX is "or".
typedef enum Certainty { CERTAINLY_NOT, PERHAPS, CERTAINLY } Certainty;

typedef struct PredictedComponent {
    const Type *type;
    Certainty present;
    const void *value; // null if it is unknown. The entities in it mean nothing
} PredictedComponent;

typedef struct PredictedEntity {
    const Schema *schema;
    Worker *worker; // its arena holds the components, and its diagnostics are discarded
    ARRAY(PredictedComponent) components;
    Usage usage;                 // the requests that are certain
    bool may_become_manual;      // a reference to it could request ManualOverride
    unsigned possible_core_bits; // those that it may inherit, or may have had at any time
    bool requests_descendants;   // ResolveUsage certainly finds a LinkedEntityGroup on it
} PredictedEntity;

PredictedComponent predicted_get(const PredictedEntity *entity, const Type *type);
void predicted_set(PredictedEntity *entity, const Type *type, Certainty present, const void *value);
Certainty predicted_matches(const PredictedEntity *entity, const Query *query);

// The `predict` functions of the built-in passes.
void predict_inherit_tags(PredictedEntity *entity, void *user);
void predict_resolve_usage(PredictedEntity *entity, void *user);
void predict_collapse_to_world(PredictedEntity *entity, void *user);
void predict_measure_meshes(PredictedEntity *entity, void *user);
// For the passes of the group Finish, whose effects forecast.c counts by itself.
void predict_no_change(PredictedEntity *entity, void *user);

#endif
