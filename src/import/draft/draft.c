// Finding a project's baker classes, and the components that each one takes.
#include "import/draft/draft.h"

#include "import/draft/writer.h"
#include "import/unity/project.h"

// The built-in components that an importer makes of Unity's own, each with the profile of the
// package that bakes it. Nothing bakes those of PROFILE_COUNT.
static const struct {
    const char *name;
    Profile profile;
} built_ins[] = {
    {"Animated", PROFILE_COUNT},         {"Camera", PROFILE_COUNT},
    {"Light", PROFILE_GRAPHICS},         {"MeshRenderer", PROFILE_GRAPHICS},
    {"Rigidbody", PROFILE_PHYSICS},      {"BoxCollider", PROFILE_PHYSICS},
    {"SphereCollider", PROFILE_PHYSICS}, {"CapsuleCollider", PROFILE_PHYSICS},
    {"MeshCollider", PROFILE_PHYSICS},
};

typedef struct Drafter {
    const Import *import;
    const char *root;
    DraftContext context;
    Worker worker;
    Arena *arena;
    Declarations declarations;
    Map parsed;
    ARRAY(DraftBaker *) bakers;
    DraftTotals totals;
    bool has_entities;
} Drafter;

static void read_manifest(void *context, const char *path) {
    Drafter *drafter = context;
    int folder = (int)strlen(path) - (int)strlen(UNITY_MANIFEST);
    if (folder < 0 || strcmp(path + folder, UNITY_MANIFEST) != 0 || unity_path_is_hidden(path) ||
        strstr(path, "Library/")) {
        return;
    }
    const char *root = arena_format(drafter->arena, "%s%.*s", drafter->root, folder, path);
    UnityPackages packages = *unity_packages_find(drafter->import, root);
    unity_packages_add_locked(drafter->import, root, &packages);
    drafter->has_entities |= packages.has_entities;
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++) {
        drafter->totals.has_profile[profile] |= packages.has_profile[profile];
    }
}

static bool is_baked_already(const Drafter *drafter, const char *component) {
    return map_find(drafter->context.baked, intern_text(drafter->worker.interner, component)->id) !=
           NULL;
}

static bool is_built_in(const Drafter *drafter, const char *name) {
    return map_index(drafter->context.types, intern_text(drafter->worker.interner, name)->id) ==
           true;
}

// Most nested ones are called Baker, so they take the name of the class around them too. One that
// had a built-in component's name would replace its baker, which is meant only for a script's.
static const char *name_baker(const Drafter *drafter, const Declaration *baker,
                              const ScriptFile *script) {
    if (script && is_built_in(drafter, script->component)) {
        return script->component;
    }
    return baker->outer
               ? arena_format(drafter->arena, "%s.%s", baker->outer->name->text, baker->name->text)
           : is_built_in(drafter, baker->name->text)
               ? arena_format(drafter->arena, "%s.Baker", baker->name->text)
               : baker->name->text;
}

// `component` is null if the importer makes none for the class that the baker takes.
static void add_baker(Drafter *drafter, const CodeType *type, const CodeType *authoring,
                      const char *component) {
    if (component && is_baked_already(drafter, component)) {
        return;
    }
    const Declaration *own = type->declaration;
    const ScriptFile *script =
        authoring && authoring->declaration ? authoring->declaration->script : NULL;
    const CodeType *base = type_foreign_base(&drafter->declarations, type);
    Effects *effects = NEW(drafter->arena, Effects);
    effects->arena = drafter->arena;
    DraftBaker *baker = NEW(drafter->arena, DraftBaker);
    *baker = (DraftBaker){.name = name_baker(drafter, own, script),
                          .component = component,
                          .guid = script ? script->guid : NULL,
                          .source = own->files.items[0]->path,
                          .evaluator = {.declarations = &drafter->declarations,
                                        .arena = drafter->arena,
                                        .effects = effects,
                                        .parsed = &drafter->parsed,
                                        .baker = type}};
    array_push(drafter->arena->heap, &drafter->bakers, baker);
    if (!component) {
        effects_doubt(effects, DOUBT_AUTHORING, own->name, authoring ? authoring->name : NULL);
        return;
    }
    if (!type_is(base, "Baker")) {
        effects_doubt(effects, DOUBT_BASE_CLASS, own->base->last, base->name);
    }
    evaluate_baker(&baker->evaluator, authoring,
                   &(Token){.text = intern_text(drafter->worker.interner, "Bake")->text});
}

static bool bakes_derived_types(const Drafter *drafter, const CodeType *type) {
    bool does = false;
    for (; type && type->declaration; type = type_base(&drafter->declarations, type)) {
        does |= declaration_has(type->declaration, "BakeDerivedTypes");
    }
    return does;
}

// One of Unity's own classes, which may be several components.
static void add_for_foreign_class(Drafter *drafter, const CodeType *type,
                                  const CodeType *authoring) {
    const char *names = components_of_class(authoring, drafter->arena);
    if (!names || (strchr(names, ' ') && !bakes_derived_types(drafter, type))) {
        add_baker(drafter, type, authoring, NULL);
        return;
    }
    for (const char *at = names; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        add_baker(drafter, type, authoring, arena_text(drafter->arena, at, length));
        at += length;
    }
}

static void add_if_baker(Drafter *drafter, const Declaration *declaration) {
    const Declarations *declarations = &drafter->declarations;
    const CodeType *type = type_of_declaration(declaration, drafter->arena);
    const CodeType *base =
        declaration->kind == DECLARED_CLASS ? type_foreign_base(declarations, type) : NULL;
    if (!base || !file_has_extension(base->name, "Baker") ||
        (!base->argument_count && !type_is(base, "GameObjectBaker")) ||
        declaration->generics.count || declaration_has(declaration, "abstract") ||
        declaration_has(declaration, "DisableAutoCreation")) {
        return;
    }
    const CodeType *authoring = base->arguments[0];
    if (!authoring || !authoring->declaration) {
        add_for_foreign_class(drafter, type, authoring);
        return;
    }
    const ScriptFile *script = authoring->declaration->script;
    if (!declaration_has(authoring->declaration, "abstract")) {
        add_baker(drafter, type, authoring, script ? script->component : authoring->name);
    }
    if (!bakes_derived_types(drafter, type)) {
        return;
    }
    for (size_t i = 0; i < authoring->declaration->script_classes.count; i++) {
        const Declaration *other = authoring->declaration->script_classes.items[i];
        if (other != authoring->declaration) {
            add_baker(drafter, type, type_of_declaration(other, drafter->arena),
                      other->script->component);
        }
    }
}

// Each takes the place of a built-in baker, by having its name.
static void write_switched_off(const Drafter *drafter, cJSON *list) {
    Heap *heap = drafter->arena->heap;
    for (size_t i = 0; drafter->has_entities && i < COUNT_OF(built_ins); i++) {
        const char *name = built_ins[i].name;
        bool has_script = false;
        for (size_t j = 0; j < drafter->bakers.count; j++) {
            has_script |= strcmp(drafter->bakers.items[j]->name, name) == 0;
        }
        if (has_script || is_baked_already(drafter, name) ||
            (built_ins[i].profile != PROFILE_COUNT &&
             drafter->totals.has_profile[built_ins[i].profile])) {
            continue;
        }
        cJSON *entry = json_add_object(list, NULL);
        json_add_string(heap, entry, "name", name);
        json_add_string(heap, entry, "authoring", name);
        json_add_bool(entry, "usage", false);
        json_add_string(
            heap, entry, "_note",
            "None of the project's packages bakes this. Remove the entry to have it in the blob.");
    }
}

static void write_draft(Drafter *drafter, Text *json) {
    Heap *heap = drafter->arena->heap;
    DraftWriter writer = {.declarations = &drafter->declarations,
                          .worker = &drafter->worker,
                          .arena = drafter->arena,
                          .defined = drafter->context.types,
                          .by_declaration.heap = heap,
                          .type_names.heap = heap,
                          .baker_names.heap = heap};
    draft_types_reserve_names(&writer);
    for (size_t i = 0; i < drafter->bakers.count; i++) {
        draft_baker_write(&writer, drafter->bakers.items[i], NULL);
    }
    cJSON *definitions = json_document(heap);
    json_add_string(
        heap, definitions, "_note",
        "From a text scan of C# for Baker<T> classes; nothing was compiled. Check each baker that has _unsure.");
    draft_types_write(&writer, definitions);
    cJSON *list = json_add_array(definitions, "bakers");
    for (size_t i = 0; i < drafter->bakers.count; i++) {
        draft_baker_write(&writer, drafter->bakers.items[i], list);
        drafter->totals.unsure_count += draft_baker_report(&writer, drafter->bakers.items[i]);
    }
    write_switched_off(drafter, list);
    drafter->totals.baker_count = drafter->bakers.count;
    json_print(json, definitions, JSON_INDENTED);
}

DraftTotals draft_bakers(const char *folder, DraftContext context, const Import *import,
                         Text *json) {
    Heap *heap = heap_create(import->workers->heap);
    Arena arena = {.heap = heap};
    Drafter drafter = {
        .import = import,
        .root = unity_project_named_root(import->input, &arena, folder, import->workers->diags),
        .context = context,
        .worker = workers_main(import->workers),
        .arena = &arena,
        .declarations = {.arena = &arena, .by_name.heap = heap, .files.heap = heap},
        .parsed.heap = heap};
    if (drafter.root) {
        unity_project_walk(import->input, drafter.root, "manifest.json", read_manifest, &drafter);
        drafter.totals.file_count = sources_read_code(&drafter.declarations, drafter.root, import);
    }
    for (size_t i = 0; i < drafter.declarations.all.count; i++) {
        add_if_baker(&drafter, drafter.declarations.all.items[i]);
    }
    write_draft(&drafter, json);
    heap_destroy(heap);
    return drafter.totals;
}
