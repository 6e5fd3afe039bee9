// Refusing a scene that bakers and systems would take past a limit, before it is laid out.
//
// The instances of a prefab share its nodes, so each distinct node is baked once, on trial, and the
// counts multiply. Only what is certain is counted. A scene that passes is still held to the limits
// as it is baked.
#ifndef BAKE_PASSES_FORECAST_H
#define BAKE_PASSES_FORECAST_H

#include "bakers/baker.h"
#include "passes/schedule.h"

typedef struct ForecastInput {
    Input *files;
    const Node *top; // from prefabs_expand
    const Library *library;
    const Targets *targets;
    const Schema *schema;
    const Bakers *bakers;
    const Schedule *schedule; // sorted
} ForecastInput;

// False, after a diagnostic, if the bake is certain to pass MAX_ENTITIES or MAX_LIST_ELEMENTS.
bool forecast_within_limits(const ForecastInput *input, const Workers *workers);

#endif
