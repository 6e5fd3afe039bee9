// A digest of each of a scene's targets, which is the same for two spellings of one definition.
#include "base/hash.h"
#include "review/diff/snapshot.h"

static uint64_t digest_names(Value names, uint64_t seed) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        digest += hash_text(names.items[i].string->text, seed); // their order means nothing
    }
    return digest;
}

static uint64_t digest_document(const Document *document, uint64_t digest, Heap *heap) {
    Document without_names = *document;
    Text text = {.heap = heap};
    without_names.include = NULL; // the files themselves follow
    document_write(&without_names, heap, text_sink(&text));
    digest = hash_bytes(text.data, text.length, digest);
    text_free(&text);
    return digest;
}

// Of what the target adds to the library. A file that cannot be read counts as absent.
static uint64_t digest_includes(Job *job, const Target *target, const Map *in_library) {
    Workers quiet = job->workers;
    quiet.diags = &(Diags){.arena = job->diags.arena};
    Worker worker = workers_main(&quiet);
    Loader loader = loader_create((Import){&job->input, &quiet, job->options.import});
    Library library;
    library_gather(&library, NEW(worker.arena, Document), job->edition, NULL, 0, loader, &worker);
    library_include(&library, target->home, target->include, loader, &worker);
    uint64_t digest = 0;
    for (size_t i = 1; i < library.documents.count; i++) {
        const Document *document = library.documents.items[i];
        if (!map_find(in_library, (uintptr_t)document->source)) {
            digest = digest_document(document, digest, job->heap);
        }
    }
    return digest;
}

void snapshot_read_targets(Snapshot *snapshot, Job *job) {
    Map in_library = {.heap = job->heap}; // a set of sources
    for (size_t i = 0; job->targets.all.count && i < job->library.documents.count; i++) {
        map_insert(&in_library, (uintptr_t)job->library.documents.items[i]->source, NULL);
    }
    snapshot->targets_by_name.heap = job->heap;
    for (size_t i = 0; !job->targets.chosen && i < job->targets.all.count; i++) {
        const Target *target = &job->targets.all.items[i];
        uint64_t digest = digest_names(target->without, 1) + digest_names(target->drop, 2) +
                          digest_includes(job, target, &in_library);
        map_insert(&snapshot->targets_by_name, hash_text(target->name->text, 0), NULL)->index = i;
        array_push(job->heap, &snapshot->targets, (TargetDigest){target->name->text, digest});
    }
}
