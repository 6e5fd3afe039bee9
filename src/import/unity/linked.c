// The prefabs that scripts link to, which a document gets as definitions.
//
// Every file that leads to a prefab needs it converted. A check of many files does that once, on
// its own, and shares the result if it is the same whichever file it is for.
#include "base/hash.h"
#include "import/unity/importer.h"

// What converting one linked prefab adds to an import.
typedef struct SharedPrefab {
    const Node *top;
    ARRAY(const char *) links; // the GUIDs of the prefabs that it links to
    ARRAY(Omission) omissions;
    UnconfirmedLinks unconfirmed;
    uint64_t objects, records, values; // as the limits count them
} SharedPrefab;

typedef struct ShareRequest {
    const Importer *importer;
    const char *guid;
} ShareRequest;

static void list_prefab(Importer *importer, Asset *asset) {
    if (!asset->is_linked) {
        asset->is_linked = true;
        array_push(importer->scratch->heap, &importer->definitions, asset);
    }
}

UnityInstance *linked_expand(Importer *importer, Asset *asset, Place named_at) {
    if (asset->as_definition || importer->failed) {
        return asset->as_definition;
    }
    Diags *diags = importer->worker.diags;
    Subject subject = diags->subject;
    bool was_in_definition = importer->in_definition;
    size_t noted = importer->omission_log.count + importer->unconfirmed.count;
    diags->subject = (Subject){0};
    importer->in_definition = true;
    UnityFile *file = asset_load_prefab(importer, asset, named_at);
    asset->as_definition = file ? instance_expand(importer, file) : NULL;
    importer->failed |= !asset->as_definition;
    importer->in_definition = was_in_definition;
    diags->subject = subject;
    // These are noted only when the import first comes to the prefab.
    importer->depends_on_order |=
        importer->omission_log.count + importer->unconfirmed.count > noted;
    list_prefab(importer, asset);
    return asset->as_definition;
}

// Null if the result could depend on what else an import has read.
static const SharedPrefab *convert_alone(Importer *alone, const char *guid) {
    Asset *asset = asset_find(alone, guid);
    const Importer start = *alone;
    alone->in_definition = true;
    if (!linked_expand(alone, asset, (Place){0})) {
        return NULL;
    }
    Arena *arena = alone->worker.arena;
    SharedPrefab *shared = NEW(arena, SharedPrefab);
    shared->objects = start.objects_left - alone->objects_left;
    shared->records = start.records_left - alone->records_left;
    shared->top = objects_convert(alone, asset->as_definition, asset->path);
    shared->values = start.values_left - alone->values_left;
    shared->unconfirmed = alone->unconfirmed;
    for (size_t i = 0; i < alone->definitions.count; i++) {
        array_push(arena->heap, &shared->links,
                   arena_string(arena, alone->definitions.items[i]->guid));
    }
    for (size_t i = 0; i < alone->omissions.count; i++) {
        Omission omission = alone->omissions.items[i];
        omission.what = arena_string(arena, omission.what);
        array_push(arena->heap, &shared->omissions, omission);
    }
    bool is_silent = !alone->failed && alone->worker.diags->list.count == 0;
    return is_silent && !alone->depends_on_order ? shared : NULL;
}

static const void *parse_shared(Source *no_source, Input *input, const Workers *workers,
                                const void *arguments) {
    const ShareRequest *request = arguments;
    (void)no_source;
    Heap *heap = heap_create(workers->heap);
    Diags unreported = {0};
    Workers own = workers_create(heap, workers->pool, workers->strings, &unreported);
    unreported.arena = &own.arenas[0];
    Import import = {input, &own, request->importer->import->options};
    Importer alone = importer_start(&import);
    alone.root = request->importer->root;
    const SharedPrefab *shared = convert_alone(&alone, request->guid);
    heap_destroy(shared ? alone.scratch->heap : heap);
    return shared;
}

// Null if the prefab must be converted in this import.
static const SharedPrefab *find_shared(const Importer *importer, const Asset *asset) {
    const Import *import = importer->import;
    if (!import->options.is_one_of_many || import->options.keep_saved) {
        return NULL;
    }
    ParseRequest request = {
        .parse = parse_shared,
        .arguments = &(ShareRequest){importer, asset->guid},
        .variant = hash_text(asset->disk_path, hash_text(importer->root, import->options.edition)),
        .reads_other_files = true,
        .interns = true,
        .retention = RETAIN_IF_ROOM};
    const SharedPrefab *shared = input_parse(import->input, NULL, &request, import->workers);
    // At a limit, converting again finds the place to report.
    return shared && shared->objects <= importer->objects_left &&
                   shared->records <= importer->records_left &&
                   shared->values <= importer->values_left
               ? shared
               : NULL;
}

static const Node *use_shared(Importer *importer, const Asset *asset, const SharedPrefab *shared) {
    if (!asset->as_definition) {
        importer->objects_left -= shared->objects;
        importer->records_left -= shared->records;
    }
    importer->values_left -= shared->values;
    for (size_t i = 0; i < shared->links.count; i++) {
        list_prefab(importer, asset_find(importer, shared->links.items[i]));
    }
    for (size_t i = 0; i < shared->omissions.count; i++) {
        importer_add_omissions(importer, &shared->omissions.items[i]);
    }
    for (size_t i = 0; i < shared->unconfirmed.count; i++) {
        const UnconfirmedLink *link = &shared->unconfirmed.items[i];
        if (importer_first_time_at(importer, link->diag.place)) {
            array_push(importer->worker.arena->heap, &importer->unconfirmed, *link);
        }
    }
    return shared->top;
}

// Converting one prefab may find links to more.
void linked_add_definitions(Importer *importer, Document *document) {
    importer->in_definition = true;
    for (size_t i = 0; i < importer->definitions.count && !importer->failed; i++) {
        Asset *asset = importer->definitions.items[i];
        const SharedPrefab *shared = find_shared(importer, asset);
        if (!shared && !linked_expand(importer, asset, source_whole(document->source))) {
            return;
        }
        const Node *top = shared ? use_shared(importer, asset, shared)
                                 : objects_convert(importer, asset->as_definition, asset->path);
        const Node *root = top->child_count == 1 ? top->children[0] : top;
        array_push(importer->worker.arena->heap, &document->prefabs,
                   (PrefabDefinition){asset->path, root->place, root, true});
    }
}
