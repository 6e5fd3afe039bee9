#include "project/targets.h"

#include "diag/suggest.h"
#include "json/expect.h"

static void add_names(Map *set, Value names) {
    for (uint32_t i = 0; i < names.count; i++) {
        map_insert(set, names.items[i].string->id, NULL);
    }
}

static Target read_target(const Document *home, const Value *definition, Worker *worker) {
    enum { WITHOUT, DROP, INCLUDE, KEY_COUNT };
    static const char *const keys[] = {"without", "drop", "include", NULL};
    Arena *arena = worker->arena;
    const Value *found[KEY_COUNT];
    expect_keys(definition, "a target", keys, found, worker->diags);
    Target target = {.name = definition->key,
                     .home = home,
                     .definition = definition,
                     .include = found[INCLUDE],
                     .ignored.heap = arena->heap,
                     .dropped.heap = arena->heap};
    target.without =
        expect_names(found[WITHOUT], "\"without\"", "a component", arena, worker->diags);
    target.drop = expect_names(found[DROP], "\"drop\"", "a component", arena, worker->diags);
    add_names(&target.ignored, target.without);
    add_names(&target.dropped, target.drop);
    return target;
}

static void add_targets(Targets *targets, const Document *home, Map *by_name, Worker *worker) {
    bool has_any = expect_object(home->targets, "\"targets\"", worker->diags);
    for (uint32_t i = 0; has_any && i < home->targets->count; i++) {
        const Value *definition = &home->targets->items[i];
        MapValue *earlier = map_insert(by_name, definition->key->id, NULL);
        if (earlier->constant) {
            diag_add(worker->diags, CODE_DUPLICATE_DEFINITION, value_key_place(definition),
                     "the target \"%s\" is defined twice", BRIEF(definition->key))
                ->related = value_key_place(earlier->constant);
            diag_hint(worker->diags, "rename or remove one");
            continue;
        }
        earlier->constant = definition;
        Target target = read_target(home, definition, worker);
        add_names(&targets->markers, target.drop);
        array_push(worker->arena->heap, &targets->all, target);
    }
}

static void report_unknown(const Targets *targets, const Library *library, const char *name,
                           Diags *diags) {
    size_t count = targets->all.count;
    diag_add(diags, CODE_UNKNOWN_TARGET,
             count ? value_key_place(targets->all.items[0].home->targets)
                   : source_whole(library->main->source),
             "there is no target \"%s\"", BRIEF_TEXT(name))
        ->hint = "define it under \"targets\", in the scene or in " PROJECT_FILE_NAME;
    const char **names = NEW_ARRAY(diags->arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        names[i] = targets->all.items[i].name->text;
    }
    if (count) {
        suggest_from(diags, name, names);
    }
}

bool targets_read(Targets *targets, Library *library, const char *name, Loader loader,
                  Worker *worker) {
    Map by_name = {.heap = worker->arena->heap};
    *targets =
        (Targets){.markers.heap = worker->arena->heap, .first_added = library->documents.count};
    for (size_t i = 0; i < library->documents.count; i++) {
        add_targets(targets, library->documents.items[i], &by_name, worker);
    }
    if (!name) {
        return true;
    }
    for (size_t i = 0; i < targets->all.count; i++) {
        const Target *target = &targets->all.items[i];
        if (str_is(target->name, name)) {
            targets->chosen = target;
            return library_include(library, target->home, target->include, loader, worker);
        }
    }
    report_unknown(targets, library, name, worker->diags);
    return false;
}

const Str *target_drops(const Target *target, const Node *node) {
    for (uint32_t i = 0; target && target->drop.count && i < node->component_count; i++) {
        const Value *component = &node->components[i];
        if (component_is_present(component) && map_find(&target->dropped, component->key->id)) {
            return component->key;
        }
    }
    return NULL;
}
