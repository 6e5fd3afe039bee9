#include "baking/baking.h"

void baking_depend(Baking *baking, const Str *path) {
    baking->declared_files.heap = baking->workers->heap;
    if (!map_insert(&baking->declared_files, path->id, NULL)->index++) {
        input_declare(baking->input, path->text);
    }
}

void baking_request(Baking *baking, Request request) {
    assert(request.entity < baking->world.count);
    if (baking->world.tags[request.entity] & TAG_DROPPED) {
        return;
    }
    baking->world.usage[request.entity] |= USAGE_REQUESTED | request.usage;
    if (baking->traced) {
        array_push(baking->workers->heap, &baking->result.requests, request);
    }
}

void report_transform_conflict(const Baking *baking, uint32_t entity, const char *who,
                               const Str *name, const Type *type, Place defined_at, Diags *diags) {
    Diag *diag = result_report(&baking->result, diags, CODE_TRANSFORM_CONFLICT, entity,
                               "the %s %s changes %s on an entity without ManualOverride", who,
                               BRIEF(name), type->name->text);
    diag->related = defined_at;
    diag->hint = "usage flags decide the transform components; request ManualOverride to take over";
}
