#include "passes/schedule.h"

#include "os/os.h"
#include "passes/entity_scope.h"
#include "passes/passes.h"

static const struct {
    const char *name;
    SystemGroup group;
    unsigned needs; // a WITH_ bit, or 0 if every bake has it
    void (*run)(bake_system *system, void *user);
    void (*predict)(PredictedEntity *entity, void *user);
} built_in[] = {
    {"InheritTags", GROUP_TRANSFORM, 0, inherit_tags, predict_inherit_tags},
    {"ResolveUsage", GROUP_TRANSFORM, 0, resolve_usage, predict_resolve_usage},
    {"CollapseToWorld", GROUP_TRANSFORM, 0, collapse_to_world, predict_collapse_to_world},
    {"MeasureMeshes", GROUP_TRANSFORM, WITH_MEASURE_MESHES, measure_meshes, predict_measure_meshes},
    {"LinkGroups", GROUP_FINISH, 0, link_groups, predict_no_change},
    {"CheckAssets", GROUP_FINISH, WITH_CHECK_ASSETS, check_assets, predict_no_change},
    {"AssignCells", GROUP_FINISH, WITH_ASSIGN_CELLS, assign_cells, predict_no_change},
    {"Strip", GROUP_FINISH, 0, strip, predict_no_change},
    {"CheckPoses", GROUP_FINISH, 0, check_poses, predict_no_change},
};

Schedule schedule_create(unsigned optional, Worker *worker) {
    Schedule schedule = {.by_name.heap = worker->arena->heap};
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        if (built_in[i].needs & ~optional) {
            continue;
        }
        System system = {.name = intern_text(worker->interner, built_in[i].name),
                         .group = built_in[i].group,
                         .run = built_in[i].run,
                         .predict = built_in[i].predict,
                         .built_in = true};
        if (schedule.systems.count) {
            Value *values = NEW_ARRAY(worker->arena, Value, 2);
            values[1] = value_from_string(schedule.systems.items[schedule.systems.count - 1].name,
                                          (Place){0});
            values[0] = value_from_items(VALUE_ARRAY, &values[1], 1, (Place){0});
            system.after = values;
        }
        schedule_add(&schedule, system, worker);
    }
    return schedule;
}

void schedule_add(Schedule *schedule, System system, Worker *worker) {
    uint32_t earlier = map_index(&schedule->by_name, system.name->id);
    if (earlier >= schedule->systems.count) {
        map_insert(&schedule->by_name, system.name->id, NULL)->index = schedule->systems.count;
        array_push(schedule->by_name.heap, &schedule->systems, system);
        return;
    }
    if (schedule->systems.items[earlier].built_in) {
        diag_add(worker->diags, CODE_RESERVED_NAME, system.place, "%s is a built-in pass",
                 system.name->text);
    } else {
        diag_add(worker->diags, CODE_DUPLICATE_DEFINITION, system.place,
                 "the system \"%s\" is defined twice", BRIEF(system.name))
            ->related = schedule->systems.items[earlier].place;
    }
    diag_hint(worker->diags, "choose another name");
}

void schedule_run(const Schedule *schedule, Baking *baking, SystemGroup first, SystemGroup last) {
    for (size_t i = 0; i < schedule->systems.count && !scripts_are_stopped(baking->scripts); i++) {
        const System *definition = &schedule->systems.items[i];
        if (definition->group >= first && definition->group <= last) {
            double start = os_seconds();
            bake_system system = {baking, definition, 0};
            if (!definition->updates_scopes) {
                baking_drop_scopes(baking);
            }
            definition->run(&system, definition->user);
            PassRun run = {definition->name, group_names[definition->group], system.changed,
                           os_seconds() - start};
            array_push(baking->workers->heap, &baking->result.passes, run);
        }
    }
}
