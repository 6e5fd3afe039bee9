// Finding the baker classes of a project, and writing an entry for each.
#include "import/unity/baker_scan.h"

#include "base/hash.h"
#include "import/unity/project.h"
#include "json/tree.h"

static const char *const uncertainty_texts[UNCERTAINTY_COUNT] = {
    [UNCERTAINTY_CONDITION] = "what it requests depends on a condition",
    [UNCERTAINTY_VARIABLE] = "what it requests depends on a variable",
    [UNCERTAINTY_OTHER_OBJECT] = "it makes requests for other objects",
    [UNCERTAINTY_NO_REQUEST] = "no request for its own object was found",
    [UNCERTAINTY_BASE_CLASS] = "its base class may make requests too",
};

static const char *const uncertainty_hints[UNCERTAINTY_COUNT] = {
    [UNCERTAINTY_CONDITION] = "its entry has the flags of every branch; split it with \"when\"",
    [UNCERTAINTY_VARIABLE] = "its entry has the flags that the class assigns; check them",
    [UNCERTAINTY_OTHER_OBJECT] = "\"add\" a component whose entity field has that \"usage\"",
    [UNCERTAINTY_NO_REQUEST] = "its entry has None; look in the methods that it calls",
    [UNCERTAINTY_BASE_CLASS] = "add their flags to its entry",
};

typedef struct ProjectScanner {
    const Import *import;
    const char *root;
    cJSON *bakers; // the list in the definitions file
    Map names;
    BakerScan totals;

    Arena *arena; // for one file
    const char *path;
    const Source *source;
} ProjectScanner;

// `class Name<T> : Base<Authoring> {`
typedef struct Class {
    const Token *name, *base, *authoring, *body;
    bool is_generic;
    const struct Class *outer;
    uint32_t depth; // of braces, at its body
} Class;

// The last word of `Unity.Entities.Baker` or `global::Game.Spin`.
static const Token *last_word(const Token *token) {
    while (token_is_word(token) && token_in(token + 1, ".:")) {
        token += token_is(token + 2, ":") ? 3 : 2;
    }
    return token;
}

// It has no body if this is not a declaration.
static Class read_class(const Token *keyword) {
    Class found = {.name = keyword + 1};
    if (!token_is_word(found.name) || token_in(keyword - 1, ":,")) {
        return found; // a constraint: `where T : class`
    }
    found.is_generic = token_is(found.name + 1, "<");
    const Token *colon = NULL;
    const Token *token = found.name;
    for (; token->length && !token_in(token, "{;") && !token_is(token, "class"); token++) {
        colon = !colon && token_is(token, ":") ? token : colon;
    }
    // Past a constraint's `class`, only a generic one gets this far.
    found.body = token_is(token, "{") || token_is(token, "class") ? token : NULL;
    const Token *base = colon ? last_word(colon + 1) : NULL;
    size_t suffix = strlen("Baker");
    if (base && base->length >= suffix && token_is(base + 1, "<") &&
        memcmp(base->text + base->length - suffix, "Baker", suffix) == 0) {
        found.base = base;
        found.authoring = last_word(base + 2);
    }
    return found;
}

static Place place_of(const ProjectScanner *scanner, const Token *token) {
    return source_place(scanner->source, (size_t)(token->text - scanner->source->text));
}

// Most nested ones are called Baker, so they take the name of the class around them too.
static const char *unique_name(ProjectScanner *scanner, const Class *baker) {
    const Token *outer = baker->outer ? baker->outer->name : NULL;
    const char *name = arena_format(scanner->arena, "%.*s%s%.*s", outer ? (int)outer->length : 0,
                                    outer ? outer->text : "", outer ? "." : "",
                                    (int)baker->name->length, baker->name->text);
    size_t earlier = map_insert(&scanner->names, hash_text(name, 0), NULL)->index++;
    return earlier ? arena_format(scanner->arena, "%s#%zu", name, earlier + 1) : name;
}

static void add_uncertainties(ProjectScanner *scanner, cJSON *entry, const char *name,
                              const BakerRequests *requests) {
    Diags *diags = scanner->import->workers->diags;
    cJSON *unsure = NULL;
    for (Uncertainty uncertainty = 0; uncertainty < UNCERTAINTY_COUNT; uncertainty++) {
        if (requests->uncertainties[uncertainty]) {
            unsure = unsure ? unsure : json_add_array(entry, "_unsure");
            json_add_string(scanner->arena->heap, unsure, NULL, uncertainty_texts[uncertainty]);
            diag_add(diags, CODE_UNSURE_BAKER,
                     place_of(scanner, requests->uncertainties[uncertainty]), "unsure of %s: %s",
                     BRIEF_TEXT(name), uncertainty_texts[uncertainty])
                ->hint = uncertainty_hints[uncertainty];
        }
    }
    scanner->totals.unsure_count += unsure != NULL;
}

static void add_usage(Heap *heap, cJSON *entry, Usage usage) {
    Text names = {.heap = heap};
    usage_add_json(&names, usage);
    json_add_raw(entry, "usage", text_string(&names));
}

static void add_baker(ProjectScanner *scanner, const Class *baker) {
    Heap *heap = scanner->arena->heap;
    const char *name = unique_name(scanner, baker);
    BakerRequests requests = requests_read(baker->body, heap);
    requests.uncertainties[UNCERTAINTY_BASE_CLASS] =
        token_is(baker->base, "Baker") ? NULL : baker->base;
    scanner->totals.baker_count++;
    cJSON *entry = json_add_object(scanner->bakers, NULL);
    json_add_string(heap, entry, "name", name);
    json_add_string(heap, entry, "authoring",
                    arena_text(scanner->arena, baker->authoring->text, baker->authoring->length));
    add_usage(heap, entry, requests.usage);
    cJSON *entities = requests.additional.count ? json_add_array(entry, "entities") : NULL;
    for (size_t i = 0; i < requests.additional.count; i++) {
        cJSON *additional = json_add_object(entities, NULL);
        json_add_string(heap, additional, "name", "Additional");
        add_usage(heap, additional, requests.additional.items[i]);
    }
    json_add_string(heap, entry, "_source", scanner->path);
    add_uncertainties(scanner, entry, name, &requests);
}

static void report_generic(const ProjectScanner *scanner, const Class *baker) {
    diag_add(scanner->import->workers->diags, CODE_UNSURE_BAKER, place_of(scanner, baker->name),
             "unsure of %s: it is generic, so it has no entry",
             brief(baker->name->text, baker->name->length).text)
        ->hint = "give each class that derives from it an entry with its flags";
}

static void scan_classes(ProjectScanner *scanner, const Token *token) {
    const Class *outer = NULL;
    for (uint32_t depth = 0; token->length; token++) {
        Class found = token_is(token, "class") ? read_class(token) : (Class){0};
        found.outer = outer;
        found.depth = depth + 1;
        if (found.body && found.base && found.is_generic) {
            report_generic(scanner, &found);
        } else if (found.body && found.base && token_is_word(found.authoring)) {
            add_baker(scanner, &found);
            token = token_closer(found.body + 1);
            token -= !token->length;
        } else if (found.body) {
            outer = arena_copy(scanner->arena, &found, sizeof found);
        } else if (token_is(token, "{")) {
            depth++;
        } else if (token_is(token, "}") && depth) {
            outer = outer && outer->depth == depth ? outer->outer : outer;
            depth--;
        }
    }
}

// Most files have no baker, and are not worth keeping as sources.
static bool may_have_baker(const FileSystem *files, Heap *heap, const char *path) {
    FileData file;
    return files->read(files, path, (ReadOptions){.max_size = MAX_INPUT_BYTES}, heap, &file) != 0 ||
           memmem(file.data, file.size, "Baker", 5) ||
           memmem(file.data, file.size, "B\0a\0k\0e", 7);
}

static void scan_file(void *context, const char *path) {
    ProjectScanner *scanner = context;
    const Workers *workers = scanner->import->workers;
    Input *input = scanner->import->input;
    Arena arena = {.heap = heap_create(workers->heap)};
    const char *whole = arena_format(&arena, "%s%s", scanner->root, path);
    Source *source = may_have_baker(input->files, arena.heap, whole)
                         ? input_open(input, whole, (Place){0}, workers->diags)
                         : NULL;
    scanner->totals.file_count++;
    if (!source) {
        input_name(input, whole);
    } else if (input_decode(source, workers->heap, workers->diags)) {
        scanner->arena = &arena;
        scanner->path = path;
        scanner->source = source;
        scan_classes(scanner, csharp_tokens(arena.heap, source->text, source->size));
        scanner->arena = NULL;
    }
    heap_destroy(arena.heap);
}

BakerScan bakers_scan(const char *folder, const Import *import, Text *json) {
    const Workers *workers = import->workers;
    cJSON *definitions = json_document(workers->heap);
    json_add_string(workers->heap, definitions, "_note",
                    "From a text scan of C# for Baker<T> classes; nothing was compiled. "
                    "Check each baker that has _unsure, and give each its add.");
    ProjectScanner scanner = {.import = import,
                              .root = unity_project_named_root(import->input,
                                                               workers_main(workers).arena, folder,
                                                               workers->diags),
                              .bakers = json_add_array(definitions, "bakers"),
                              .names.heap = workers->heap};
    if (scanner.root) {
        unity_project_walk(import->input, scanner.root, ".cs", scan_file, &scanner);
    }
    json_print(json, definitions, JSON_INDENTED);
    return scanner.totals;
}
