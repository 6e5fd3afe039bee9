// Which C# files of a project are read, and which class each one stands for.
#include "base/hash.h"
#include "import/draft/draft.h"
#include "import/draft/types.h"
#include "import/unity/project.h"

#define PACKAGE_CACHE "Library/PackageCache/"

typedef struct SourceSearch {
    const Import *import;
    const char *root;
    Arena *arena;
    PathList paths;
    Map baking_packages; // those in the cache that have a baker, by package_key
    bool has_baker;      // the file that was skimmed last
} SourceSearch;

// 0 for a file that is not in the cache.
static uint64_t package_key(const char *path) {
    const char *cache = strstr(path, PACKAGE_CACHE);
    const char *package = cache ? cache + strlen(PACKAGE_CACHE) : NULL;
    return package ? hash_bytes(package, strcspn(package, "/"), 0) : 0;
}

static bool is_in_modelled_package(const char *path) {
    const char *package = strstr(path, "com.");
    return package && (package == path || package[-1] == '/') && unity_package_is_modelled(package);
}

static void look_for_baker(void *context, const Source *source) {
    ((SourceSearch *)context)->has_baker = strstr(source->text, "Baker<") != NULL;
}

static void list_file(void *context, const char *path) {
    SourceSearch *search = context;
    const char *whole = arena_format(search->arena, "%s%s", search->root, path);
    input_name(search->import->input, whole);
    if (unity_path_is_hidden(path) || is_in_modelled_package(path)) {
        return;
    }
    array_push(search->arena->heap, &search->paths, arena_string(search->arena, path));
    // The cache is most of a project's code, and few of its packages have anything to do with
    // baking.
    uint64_t package = package_key(path);
    search->has_baker = false;
    if (package && !map_find(&search->baking_packages, package)) {
        unity_skim_file(search->import->input, whole, look_for_baker, search);
    }
    if (search->has_baker) {
        map_insert(&search->baking_packages, package, NULL);
    }
}

// An empty file is good C#, and one that is not text declares nothing.
static void read_file(SourceSearch *search, Declarations *declarations, const char *path) {
    const Workers *workers = search->import->workers;
    Source *source =
        input_open(search->import->input, arena_format(search->arena, "%s%s", search->root, path),
                   (Place){0}, workers->diags);
    if (source && input_decode(source, workers->heap, &(Diags){.arena = search->arena}) &&
        !input_report_conflict(source, 0, workers->diags)) {
        declarations_add_file(
            declarations, path,
            tokens_read(source, workers_main(workers).interner, search->arena->heap));
    }
}

static bool may_be_component(const Declarations *declarations, const Declaration *declaration) {
    if (declaration->kind != DECLARED_CLASS || declaration->outer || declaration->generics.count ||
        declaration_has(declaration, "abstract")) {
        return false;
    }
    const CodeType *base =
        type_foreign_base(declarations, type_of_declaration(declaration, declarations->arena));
    // The source of this base is absent, so its name decides: C# interfaces start with an I.
    return base && !strstr(base->name, "Baker") && base->name[0] != 'I' &&
           !type_is(base, "SystemBase ScriptableObject Editor Attribute");
}

// A file stands for the class of its own name, or else for the first MonoBehaviour in it.
static void assign_scripts(SourceSearch *search, Declarations *declarations, bool by_name,
                           Map *taken) {
    for (size_t i = 0; i < declarations->all.count; i++) {
        Declaration *declaration = declarations->all.items[i];
        for (size_t j = 0; !declaration->script && j < declaration->files.count; j++) {
            const CodeFile *file = declaration->files.items[j];
            const char *stem = file_with_extension(search->arena, file_base_name(file->path), "");
            if (map_find(taken, (uintptr_t)file) ||
                (by_name && !token_is(declaration->name, stem)) ||
                !may_be_component(declarations, declaration)) {
                continue;
            }
            char guid[GUID_LENGTH + 1];
            bool has_guid = unity_read_guid(
                search->import->input,
                arena_format(search->arena, "%s%s.meta", search->root, file->path), guid);
            declaration->script =
                arena_copy(search->arena,
                           &(ScriptFile){stem, has_guid ? arena_string(search->arena, guid) : NULL},
                           sizeof(ScriptFile));
            declaration->script = by_name || has_guid ? declaration->script : NULL;
            map_insert(taken, (uintptr_t)file, NULL);
        }
    }
}

static void list_under_bases(Declarations *declarations, const Declaration *script_class) {
    for (const CodeType *type = type_of_declaration(script_class, declarations->arena);
         type && type->declaration; type = type_base(declarations, type)) {
        Declaration *base = (Declaration *)type->declaration;
        size_t count = base->script_classes.count;
        // A generic class can be in a chain twice, with different arguments.
        if (!count || base->script_classes.items[count - 1] != script_class) {
            array_push(declarations->arena->heap, &base->script_classes, script_class);
        }
    }
}

size_t sources_read_code(Declarations *declarations, const char *root, const Import *import) {
    Arena *arena = declarations->arena;
    SourceSearch search = {
        .import = import, .root = root, .arena = arena, .baking_packages.heap = arena->heap};
    size_t count = 0;
    unity_project_walk(import->input, root, ".cs", list_file, &search);
    for (size_t i = 0; i < search.paths.count; i++) {
        uint64_t package = package_key(search.paths.items[i]);
        if (!package || map_find(&search.baking_packages, package)) {
            read_file(&search, declarations, search.paths.items[i]);
            count++;
        }
    }
    Map taken = {.heap = arena->heap};
    assign_scripts(&search, declarations, true, &taken);
    assign_scripts(&search, declarations, false, &taken);
    for (size_t i = 0; i < declarations->all.count; i++) {
        if (declarations->all.items[i]->script) {
            list_under_bases(declarations, declarations->all.items[i]);
        }
    }
    return count;
}
