// Warnings about outcomes that the author is unlikely to have meant.
#include "bakers/output.h"
#include "baking/keys.h"
#include "passes/passes.h"

bool warning_is_about_baking(Code code) {
    return code == CODE_LEFT_BEHIND || code == CODE_STATIC_DYNAMIC || code == CODE_MANUAL_PARENT ||
           code == CODE_IGNORED_FLAGS || code == CODE_POSE_DRIFT || code == CODE_DROPPED_REFERENCE;
}

void warn_of_outcome(const Baking *baking, uint32_t entity, unsigned carry_flags, Diags *diags) {
    const World *world = &baking->world;
    Usage usage = world->usage[entity];
    bool would_follow =
        !(usage & USAGE_WORLD_SPACE) && !result_is_additional(&baking->result, entity);
    if (world->reasons[entity] == REASON_STATIC) {
        if (would_follow && (carry_flags & CARRY_MOVES)) {
            result_report(&baking->result, diags, CODE_LEFT_BEHIND, entity,
                          "a static object under a moving one will be left behind")
                ->hint = "clear \"static\" on it and above it, so that it rides along";
        }
        if ((usage & USAGE_DYNAMIC) && !(usage & USAGE_FROM_PROFILE)) {
            result_report(&baking->result, diags, CODE_STATIC_DYNAMIC, entity,
                          "the object asks for Dynamic, but is static and cannot move")
                ->hint = "clear \"static\" on it and above it, or move it out of the static object";
        }
    } else if (would_follow && (carry_flags & CARRY_UNDER_MANUAL) &&
               world->outcomes[entity] >= OUTCOME_IMMOBILE) {
        result_report(&baking->result, diags, CODE_MANUAL_PARENT, entity,
                      "the object will not follow its ancestor that has ManualOverride")
            ->hint = "request WorldSpace for it if that is meant";
    }
}

void warn_of_ignored_flags(const Baking *baking, uint32_t entity, Diags *diags) {
    Usage flags = baking->world.usage[entity] & USAGE_FLAGS & (Usage)~USAGE_MANUAL_OVERRIDE;
    unsigned wanted = (flags ? CORE_BIT(CORE_LOCAL_TO_WORLD) : 0) |
                      (flags & USAGE_DYNAMIC ? CORE_BIT(CORE_LOCAL_TRANSFORM) : 0);
    if (wanted & ~world_core_bits(&baking->world, entity)) {
        Text names = {.heap = diags->arena->heap};
        usage_add_text(&names, flags);
        result_report(&baking->result, diags, CODE_IGNORED_FLAGS, entity,
                      "%s is requested, but ignored under ManualOverride", text_string(&names))
            ->hint = "have a baker add the transform components, or drop ManualOverride";
        text_free(&names);
    }
}

static void report_unstable_key(const BakeResult *result, uint32_t entity, uint32_t step,
                                Diags *diags) {
    const Edition *edition = result_edition(result);
    Diag *diag = result_report(
        result, diags, CODE_UNSTABLE_KEY, entity,
        "the key of this Persistent entity depends on the order of siblings called \"%s\"",
        BRIEF(result->world->tree.labels[step].name));
    diag->is_new_finding = true;
    diag_hint(diags, "give %s %sa name of its own", result_path(result, step, diags->arena),
              step == entity || edition->keys_start_at_ids ? "an \"id\", or " : "");
}

void warn_of_unstable_keys(const Baking *baking, Diags *diags) {
    const World *world = &baking->world;
    const Type *persistent = schema_built_in(world->schema, "Persistent");
    ChildFinder finder = {.index.heap = diags->arena->heap};
    for (uint32_t page = 0; page < world->page_count; page++) {
        bool any = false;
        for (uint32_t i = 0; i < world->pages[page].table_count; i++) {
            any |= table_column(&world->pages[page].tables[i], persistent) != NULL;
        }
        for (uint32_t entity = page_first(page); any && entity < page_end(world, page); entity++) {
            // A game gives keys to the copies of a prefab entity that it spawns.
            bool is_saved = world_get(world, entity, persistent) &&
                            !(world->tags[entity] & CORE_BIT(CORE_PREFAB));
            uint32_t step =
                is_saved ? key_find_numbered_step(&baking->result, &finder, entity) : NONE;
            if (step != NONE) {
                report_unstable_key(&baking->result, entity, step, diags);
            }
        }
    }
    map_clear(&finder.index);
}

void warn_of_waste(const Baking *baking, bool any_entity, Diags *diags) {
    const Library *library = baking->scene->library;
    for (size_t i = 0; i < library->prefabs.count; i++) {
        const Prefab *prefab = library->prefabs.items[i];
        if (!prefab->used && !prefab->definition.imported && prefab->home == library->main) {
            Text path = {.heap = diags->arena->heap};
            path_add_label(&path, (Label){prefab->definition.name, 1, MARK_PREFAB});
            Diag *diag = diag_add(diags, CODE_UNUSED_PREFAB, prefab->definition.place,
                                  "the prefab \"%s\" is not used", BRIEF(prefab->definition.name));
            diag->subject.path = text_string(&path);
            diag->hint =
                "make an instance of it, refer to it from a component, give it \"export\": true, or remove it";
        }
    }
    if (!any_entity && !unbaked_is_expected(baking, source_whole(library->main->source))) {
        diag_add(diags, CODE_EMPTY_SCENE, library->main->top->place, "the scene bakes to nothing")
            ->hint = baking->world.count
                         ? "nothing requests any object: give one a \"usage\" or a component"
                         : "it has no objects";
    }
}
