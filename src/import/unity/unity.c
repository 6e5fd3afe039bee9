// A Unity scene or prefab as a document. importer.h lists the steps.
#include "base/hash.h"
#include "import/unity/importer.h"
#include "import/unity/subscenes.h"
#include "world/edition.h"
#include "world/world.h"

// With the limit on entities, these bound what a few small files can expand to.
enum { MOST_RECORDS = 4 * MAX_ENTITIES };

void importer_omit_again(Importer *importer, uint32_t omission) {
    importer->omissions.items[omission].count++;
    array_push(importer->scratch->heap, &importer->omission_log, omission);
}

// The index of the omission's kind, which starts with a count of 0.
static uint32_t find_omission(Importer *importer, Omission first) {
    bool added = false;
    MapValue *index = map_insert(&importer->omission_index, hash_text(first.what, 0), &added);
    if (added) {
        index->index = importer->omissions.count;
        first.count = 0;
        array_push(importer->scratch->heap, &importer->omissions, first);
    }
    return (uint32_t)index->index;
}

void importer_add_omissions(Importer *importer, const Omission *omission) {
    uint32_t index = find_omission(importer, *omission);
    importer->omissions.items[index].count += omission->count;
}

static void count_omission(Importer *importer, Code code, Place place, const char *what,
                           const char *hint) {
    Omission omission = {code, what, hint, place, importer->worker.diags->subject, 0};
    importer_omit_again(importer, find_omission(importer, omission));
}

void importer_omit(Importer *importer, Place place, const char *what, const char *hint) {
    count_omission(importer, CODE_NOT_IMPORTED, place, what, hint);
}

bool importer_edition_would(Importer *importer, Place place, const char *action) {
    if (!importer->imports_editor_meaning) {
        count_omission(importer, CODE_EDITION_DIFFERS, place, action, LATER_EDITION_HINT);
    }
    return importer->imports_editor_meaning;
}

bool importer_first_time(Importer *importer, const void *cause) {
    return map_insert(&importer->reported, (uintptr_t)cause, NULL)->index++ == 0;
}

bool importer_first_time_at(Importer *importer, Place place) {
    return map_insert(&importer->reported_places, map_pair(place.source, place.offset), NULL)
               ->index++ == 0;
}

PackageState importer_packages(Importer *importer) {
    if (!importer->packages && importer->root) {
        importer->packages = unity_packages_find(importer->import, importer->root);
    }
    return importer->packages ? importer->packages->state : PACKAGES_UNLISTED;
}

void importer_withhold_last(Importer *importer, const char *guid) {
    Diags *diags = importer->worker.diags;
    Arena *arena = importer->worker.arena;
    array_push(
        arena->heap, &importer->unconfirmed,
        (UnconfirmedLink){arena_string(arena, guid), diags->list.items[--diags->list.count]});
}

bool importer_take_values(Importer *importer, uint64_t values, Place place) {
    if (values > importer->values_left && !importer->failed) {
        diag_add(importer->worker.diags, CODE_LIMIT, place,
                 "the fields expand past what bake-import(7) allows")
            ->hint = "look for a huge Array.size, or for prefabs that multiply";
        importer->failed = true;
    }
    importer->values_left -= importer->failed ? 0 : values;
    return !importer->failed;
}

static void omit_unattached(Importer *importer, const UnityInstance *top) {
    for (size_t i = 0; i < top->file->records.count; i++) {
        const Record *record = top->records[i].record;
        if (record->kind == RECORD_OTHER) {
            links_check(importer, &top->records[i]);
            importer_omit(importer, record->place, "settings and assets kept in the file",
                          "they are on no GameObject");
        }
    }
}

static void report_omissions(const Importer *importer) {
    Diags *diags = importer->worker.diags;
    for (size_t i = 0; i < importer->omissions.count; i++) {
        const Omission *omission = &importer->omissions.items[i];
        Diag *diag =
            diag_add(diags, omission->code, omission->place, "%s %s (%zu)",
                     omission->code == CODE_NOT_IMPORTED ? "not imported:" : LATER_EDITION_WOULD,
                     omission->what, omission->count);
        diag->subject = omission->subject;
        diag->hint = omission->hint;
    }
}

static void list_subscenes(Importer *importer, Document *document) {
    const Import *import = importer->import;
    for (size_t i = 0; i < importer->subscenes.count; i++) {
        array_push(importer->worker.arena->heap, &document->subscenes,
                   importer->subscenes.items[i]);
    }
    document->is_outside_subscenes =
        importer->imports_editor_meaning &&
        (document->subscenes.count ||
         (import->options.is_for_check && importer->root &&
          subscenes_leave_out(import, importer->root, document->source)));
}

static Document *convert_file(Importer *importer, Source *source) {
    FileUse use = file_has_extension(source->path, ".prefab") ? USED_AS_PREFAB : USED_AS_SCENE;
    UnityFile *file = unity_file_load(source, importer->import, use, importer->scratch);
    const UnityInstance *top =
        file && assets_load(importer, file) ? instance_expand(importer, file) : NULL;
    if (!top) {
        return NULL;
    }
    omit_unattached(importer, top);
    Document *document = NEW(importer->worker.arena, Document);
    *document = (Document){.source = source, .has_rules = true, .rules = RULES_UNITY};
    document->top = objects_convert(importer, top, NULL);
    document->settings =
        importer->import->options.keep_saved ? saved_settings(importer, top) : NULL;
    list_subscenes(importer, document);
    linked_add_definitions(importer, document);
    report_omissions(importer);
    document->unconfirmed = importer->unconfirmed;
    return importer->failed ? NULL : document;
}

Importer importer_start(const Import *import) {
    const Workers *workers = import->workers;
    Heap *heap = heap_create(workers->heap);
    return (Importer){.import = import,
                      .imports_editor_meaning =
                          edition_get(import->options.edition)->imports_editor_meaning,
                      .worker = workers_main(workers),
                      .scratch = arenas_create(heap, pool_size(workers->pool)),
                      .assets.heap = heap,
                      .omission_index.heap = heap,
                      .kept_results.heap = heap,
                      .id_text.heap = heap,
                      .applied_changes.heap = heap,
                      .reported.heap = heap,
                      .reported_places.heap = heap,
                      .model_edits.heap = heap,
                      .saved_values.heap = heap,
                      .objects_left = MAX_ENTITIES,
                      .records_left = MOST_RECORDS,
                      .values_left = MAX_UNITY_VALUES};
}

Document *unity_import(Source *source, const Import *import) {
    const Workers *workers = import->workers;
    Importer importer = importer_start(import);
    const char *named = import->options.project;
    importer.root = unity_project_root_of(import, source->path, importer.scratch, workers->diags);
    Subject subject = workers->diags->subject;
    Document *document = named && !importer.root ? NULL : convert_file(&importer, source);
    workers->diags->subject = subject;
    heap_destroy(importer.scratch->heap);
    return document;
}
